"""A child process that cannot block us, fill our memory or outlive us."""

import contextlib
import os
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from queue import Empty, Queue
from threading import Thread

from refreg.errors import Error, quoted
from refreg.oracle.running.protocol import MAX_REPLY

KEPT_ERRORS = 2000  # bytes, from the end of its standard error
GLANCE = 0.1  # seconds between looks at whether it is still alive


class Process:
    """Threads tend the three pipes, since only they can wait on one on every platform."""

    def __init__(self, command: Sequence[str]) -> None:
        pipe = subprocess.PIPE
        try:
            self._child = subprocess.Popen(
                command, stdin=pipe, stdout=pipe, stderr=pipe, start_new_session=True
            )
        except OSError as error:
            raise Error(f"cannot run {quoted(command[0], 200)}: {error.strerror}") from None
        self._requests: Queue[bytes] = Queue()
        self._lines: Queue[bytes] = Queue(maxsize=1)  # a flood waits in its pipe
        self._errors, self._stopped = b"", False
        self._threads = [_started(job) for job in (self._write, self._read, self._read_errors)]

    @property
    def errors(self) -> str:
        return self._errors.decode(errors="replace").strip()

    def send(self, text: str) -> None:
        """Empty text ends its input."""
        self._requests.put(text.encode())

    def line(self, seconds: float) -> bytes | None:
        """Its next line that is not blank: empty once it has ended, and None if time runs out."""
        deadline, ended = time.monotonic() + seconds, False
        while (left := deadline - time.monotonic()) > 0:
            try:
                line = self._lines.get(timeout=min(left, GLANCE))
            except Empty:
                if ended:  # a child of its own may be holding the pipe open
                    return b""
                ended = self._child.poll() is not None
            else:
                if not line.isspace() or len(line) > MAX_REPLY:
                    return line
        return None

    def stop(self, grace: float = 0) -> str:
        """End it and all that it started, and say how it ended."""
        self.send("")
        with contextlib.suppress(subprocess.TimeoutExpired):
            self._child.wait(grace)
        status, self._stopped = self._child.returncode, True
        with contextlib.suppress(OSError):
            if sys.platform == "win32":
                self._child.kill()
            else:
                os.killpg(self._child.pid, signal.SIGKILL)
        self._child.wait()
        with contextlib.suppress(Empty):
            self._lines.get_nowait()  # the reader may be waiting to hand one over
        self._threads[-1].join(1)
        if status is None:
            return "it closed its output"
        return f"it exited with status {status}" if status >= 0 else f"signal {-status} ended it"

    def _write(self) -> None:
        if pipe := self._child.stdin:
            with contextlib.suppress(OSError), pipe:
                for text in iter(self._requests.get, b""):
                    pipe.write(text)
                    pipe.flush()

    def _read(self) -> None:
        if pipe := self._child.stdout:
            with pipe:
                line = b"\n"
                while line and not self._stopped:
                    line = pipe.readline(MAX_REPLY + 1)
                    if not self._stopped:
                        self._lines.put(line)

    def _read_errors(self) -> None:
        if pipe := self._child.stderr:
            with pipe:
                while piece := os.read(pipe.fileno(), 65536):
                    self._errors = (self._errors + piece)[-KEPT_ERRORS:]


def _started(job: Callable[[], None]) -> Thread:
    thread = Thread(target=job, daemon=True)
    thread.start()
    return thread
