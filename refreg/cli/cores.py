"""What the command line adds for a large file: every core, and a sign of life."""

import os
import signal
import sys
from collections.abc import Callable
from concurrent.futures import Executor, Future, ProcessPoolExecutor
from functools import cache
from multiprocessing import parent_process
from threading import Thread
from typing import Any

MAX_WORKERS = 32  # one process reads for all, and feeds about this many


@cache
def all_cores(most: int) -> Executor | None:
    """A pool that lasts until this process ends, or None where there cannot be a useful one."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    workers = min(cores or 1, most, MAX_WORKERS)
    try:
        return _Pool(workers, initializer=_serve_parent) if workers > 1 else None
    except (OSError, NotImplementedError):  # a sandbox with no semaphores
        return None


def terminal_progress() -> Callable[[float], None] | None:
    return _show_progress if sys.stderr.isatty() else None


class _Pool(ProcessPoolExecutor):
    def submit(self, job: Any, /, *arguments: Any, **options: Any) -> Future[Any]:
        """A worker may be born here, and must not hear Ctrl-C before it has learnt to ignore it."""
        if not hasattr(signal, "pthread_sigmask"):
            return super().submit(job, *arguments, **options)
        before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
        try:
            return super().submit(job, *arguments, **options)
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _show_progress(share: float) -> None:
    sys.stderr.write(f"Reading {share:4.0%}\r" if share < 1 else f"{'':12}\r")
    sys.stderr.flush()


def _serve_parent() -> None:
    """Leave Ctrl-C to the parent, and end when it does, however it does."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    Thread(target=_outlive_nobody, daemon=True).start()


def _outlive_nobody() -> None:
    if parent := parent_process():
        parent.join()
        os._exit(1)
