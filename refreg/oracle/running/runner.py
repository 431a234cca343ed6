"""Asking a program. Whatever it does fails one case, and a fresh process takes the next."""

import json
import sys
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path

from refreg.errors import Error, counted
from refreg.oracle.cases import Case
from refreg.oracle.running.process import Process
from refreg.oracle.running.protocol import ANSWERS, MAX_REPLY, Reply, read_reply, request

PATIENCE = 3  # stalls in a row before we stop asking: each costs a whole timeout
LAST_WORDS = 1.0  # seconds for a process to finish once its input has ended
STALLS = ("hang", "unflushed")


class Program:
    """A command that speaks the protocol. Call it with a case; close it when done."""

    def __init__(self, command: Sequence[str], timeout: float) -> None:
        self.command, self.timeout = command, timeout
        self.start_up = max(10.0, 2 * timeout)  # more time, for the first reply of a process
        self.errors = self.version = ""
        self.patience, self._cancelled = PATIENCE, False
        self._process: Process | None = None
        self._answered: set[str] = set()
        self._stalls: Counter[str] = Counter()  # in a row, by operation
        self._faults: Counter[str] = Counter()

    def __call__(self, case: Case) -> Reply:
        if reason := self._hopeless(case.op):
            return Reply("unasked", note=reason)
        reply = self._exchange(case)
        if reply.kind in ANSWERS:
            self._answered.add(case.op)
            self._stalls[case.op] = 0
        else:
            self._faults[case.op] += 1
            self._stalls[case.op] += reply.kind in STALLS
        return reply

    def close(self, grace: float = LAST_WORDS) -> str:
        process, self._process = self._process, None
        if not process:
            return ""
        ending = process.stop(grace)
        self.errors = process.errors or self.errors
        return ending

    def cancel(self) -> None:
        """From another thread: ask it nothing more, and cut short the wait for its reply."""
        self._cancelled = True
        if process := self._process:
            process.stop()

    def start(self) -> float:
        """Start the process, and say how much longer its first reply may take."""
        self._process = Process(self.command)
        return self.start_up

    def _hopeless(self, op: str) -> str:
        if self._cancelled:
            raise Error("the run was cancelled")
        if not self._answered and self._stalls.total() >= self.patience:
            return f"it gave no reply to its first {counted(self.patience, 'request')}"
        if self._stalls[op] >= self.patience:
            return f"it stalled on {op} {counted(self.patience, 'time')} in a row"
        if op not in self._answered and self._faults[op] >= 2 * PATIENCE:
            return f"none of its first {2 * PATIENCE} replies to {op} could be read"
        return ""

    def _exchange(self, case: Case) -> Reply:
        seconds = self.timeout + (0 if self._process else self.start())
        process = self._running()
        process.send(request(case))
        line = process.line(seconds)
        if line is None:
            reply = self._stall(case, seconds)
        elif not line:
            ending = self.close()
            reply = Reply("crash", note=_with_last_words(ending, process.errors))
        elif len(line) > MAX_REPLY:
            reply = Reply("flood", note=f"it wrote over {MAX_REPLY >> 20} MB without ending a line")
        else:
            reply = read_reply(line, case)
        if reply.kind not in ANSWERS:
            self.close(grace=0)  # its replies may now be out of step with our requests
        return reply

    def _stall(self, case: Case, seconds: float) -> Reply:
        """A reply that was waiting in a buffer comes out when the input ends."""
        process = self._running()
        process.send("")
        line = None if self._answered else process.line(min(self.timeout, LAST_WORDS))
        if not line or read_reply(line, case).kind not in ANSWERS:
            return Reply("hang", note=f"no reply came within {seconds:g} s")
        self.start_up = min(self.start_up, self.timeout)
        return Reply("unflushed", note="its reply came only when its input ended")

    def _running(self) -> Process:
        if not self._process:
            raise RuntimeError("the program has not been started")
        return self._process


class PythonProgram(Program):
    """Python functions or a built-in adapter, in refreg.oracle.calling.child.

    The child first says whether its code loaded. If not, `start` raises an Error with the reason.
    """

    def __init__(self, job: Mapping[str, object], timeout: float) -> None:
        # The child must find this very refreg, and no file of the user's in place of `json`.
        home = str(Path(__file__).resolve().parents[3])
        script = (
            "import sys; sys.path.insert(0, sys.argv[1]); import refreg; del sys.path[0];"
            " from refreg.oracle.calling.child import main; main(sys.argv[2])"
        )
        super().__init__([sys.executable, "-B", "-P", "-c", script, home, json.dumps(job)], timeout)
        self.start_up *= 6 if "adapter" in job else 1  # a large library on a cold disk

    def start(self) -> float:
        seconds = self.timeout + super().start()
        process = self._running()
        line = process.line(seconds)
        greeting = json.loads(line) if line else {}
        if "version" in greeting:
            self.version = greeting["version"]
            return 0
        ending = self.close(grace=0 if line is None else LAST_WORDS)
        if line is None:
            raise Error(f"the code was still loading after {seconds:g} s: does it loop on import?")
        reason = f"the code would not load: {_with_last_words(ending, process.errors)}"
        raise Error(greeting.get("error", reason))


def _with_last_words(ending: str, errors: str) -> str:
    return f"{ending}, after writing: {errors.splitlines()[-1][:200]}" if errors else ending
