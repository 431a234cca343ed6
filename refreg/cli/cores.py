"""What the command line adds for a large file: every core, and a sign of life.

Workers are forked for one pass and fed through pipes. That needs no thread, and starts and ends
sooner than a ProcessPoolExecutor, which serves where there is no fork.
"""

import os
import pickle
import select
import signal
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, suppress
from functools import partial
from typing import Any, BinaryIO

from refreg.errors import Error
from refreg.tables.jobs import WORKER_LOST, Job, Mapper, in_order
from refreg.tables.records import Piece

MAX_WORKERS = 32  # one process reads for all, and feeds about this many


def all_cores(most: int) -> Mapper:
    """A `map` that shares its work among at most so many processes."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    count = min(cores or 1, most, MAX_WORKERS)
    return map if count < 2 else partial(_forked if hasattr(os, "fork") else _pooled, count)


def terminal_progress() -> Callable[[float], None] | None:
    return _show_progress if sys.stderr.isatty() else None


class _Worker:
    """A copy of this process that does the job to each piece it is sent, until its pipe closes."""

    def __init__(self, job: Job, cleanup: ExitStack) -> None:
        (requests, self._requests), (self._replies, replies) = _pipe(cleanup), _pipe(cleanup)
        # Ctrl-C is for the parent alone: the copy is born deaf to it, and stays so.
        before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
        try:
            if not (pid := os.fork()):
                self._serve(job, requests, replies)
            cleanup.callback(_end, pid)
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, before)
        requests.close()
        replies.close()

    def fileno(self) -> int:
        return self._replies.fileno()

    def send(self, number: int, piece: Piece) -> None:
        _write((number, piece), self._requests)

    def receive(self) -> Any:
        """The piece's number, and the job's result or exception."""
        return pickle.load(self._replies)

    def _serve(self, job: Job, requests: BinaryIO, replies: BinaryIO) -> None:
        try:
            self._requests.close()
            self._replies.close()
            while True:
                number, piece = pickle.load(requests)
                try:
                    outcome = job(piece)
                except Exception as error:
                    outcome = error
                _write((number, outcome), replies)
        finally:
            os._exit(0)


def _forked(count: int, job: Job, pieces: Iterable[Piece]) -> Iterator[Any]:
    with ExitStack() as cleanup:
        workers: list[_Worker] = []
        with suppress(OSError):  # the system allows no more processes
            while len(workers) < count:
                workers.append(_Worker(job, cleanup))
        try:
            yield from _shared(workers, pieces) if workers else map(job, pieces)
        except (EOFError, BrokenPipeError, pickle.UnpicklingError):
            raise Error(WORKER_LOST) from None


def _shared(workers: list[_Worker], pieces: Iterable[Piece]) -> Iterator[Any]:
    """Each piece goes to whoever is idle. Results, and so errors, come in the order of the file."""
    numbered, idle, busy, due = enumerate(pieces), workers.copy(), list[_Worker](), 0
    early: dict[int, Any] = {}
    ahead = next(numbered, None)
    while ahead or early or busy:
        if ahead and idle and len(early) < 2 * len(workers):
            busy.append(idle.pop())
            busy[-1].send(*ahead)
            ahead = next(numbered, None)
        elif due in early:
            outcome, due = early.pop(due), due + 1
            if isinstance(outcome, Exception):
                raise outcome
            yield outcome
        else:  # the oldest that is ready, so that few results wait here
            idle.append(select.select(busy, [], [])[0][0])
            busy.remove(idle[-1])
            early.update([idle[-1].receive()])


def _pooled(count: int, job: Job, pieces: Iterable[Piece]) -> Iterator[Any]:
    from concurrent.futures import ProcessPoolExecutor

    deaf: Any = {"initializer": signal.signal, "initargs": (signal.SIGINT, signal.SIG_IGN)}
    with ProcessPoolExecutor(count, **deaf) as pool:
        yield from in_order(pool, job, pieces)


def _pipe(cleanup: ExitStack) -> tuple[BinaryIO, BinaryIO]:
    """Its two ends. Writing is unbuffered, so that closing never has anything left to fail on."""
    out, into = os.pipe()
    return cleanup.enter_context(open(out, "rb")), cleanup.enter_context(open(into, "wb", 0))


def _write(message: object, pipe: BinaryIO) -> None:
    rest = memoryview(pickle.dumps(message))
    while rest:
        rest = rest[pipe.write(rest) :]


def _end(pid: int) -> None:
    with suppress(ProcessLookupError, ChildProcessError):  # as when SIGCHLD is ignored
        os.kill(pid, signal.SIGKILL)
        os.waitpid(pid, 0)


def _show_progress(share: float) -> None:
    sys.stderr.write(f"Reading {share:4.0%}\r" if share < 1 else f"{'':12}\r")
    sys.stderr.flush()
