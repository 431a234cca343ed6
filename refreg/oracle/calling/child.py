"""The process in which other people's Python runs, behind the same protocol as any program."""

import importlib
import importlib.util
import json
import os
import signal
import sys
from collections.abc import Mapping
from functools import cache
from operator import attrgetter
from threading import Thread
from time import sleep
from types import ModuleType
from typing import Any, TextIO

from refreg.errors import Error, quoted, unknown
from refreg.oracle.calling.functions import Function, Functions, described


def main(job: str) -> None:
    requests, replies = _private_pipes()
    Thread(target=_end_with, args=[os.getppid()], daemon=True).start()
    try:
        functions, version = _load(json.loads(job))
    except Error as error:
        return _send(replies, {"error": str(error)})
    _send(replies, {"version": version})
    for line in requests:
        request = json.loads(line)
        _send(replies, {"id": request["id"], **functions.answer(request["op"], request["inputs"])})
    return None


def _private_pipes() -> tuple[TextIO, TextIO]:
    """Keep the protocol's pipes to ourselves: `print` goes to stderr, and `input` finds nothing."""
    pipes = os.fdopen(os.dup(0), encoding="utf-8"), os.fdopen(os.dup(1), "w", encoding="utf-8")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    os.environ["MPLBACKEND"] = "Agg"  # a plot opens no window to wait on
    del sys.argv[1:]
    return pipes


def _end_with(parent: int) -> None:
    """If refreg is killed outright, nobody else is left to end an endless loop."""
    if sys.platform != "win32":
        while os.getppid() == parent:
            sleep(0.5)
        os.killpg(os.getpid(), signal.SIGKILL)


def _send(replies: TextIO, message: Mapping[str, Any]) -> None:
    print(json.dumps(message), file=replies, flush=True)


def _load(job: Mapping[str, Any]) -> tuple[Functions, str]:
    if "adapter" in job:
        from refreg.oracle.calling.adapters import load_adapter

        return load_adapter(job["adapter"])
    specs = job["functions"].items()
    functions = {op: (_function(source, name), shape) for op, (source, name, shape) in specs}
    return Functions(functions, job["arrays"]), ""


def _function(source: str, name: str) -> Function:
    module = _module(source)
    try:
        function: Function = attrgetter(name)(module)
    except AttributeError:
        known = [key for key, value in vars(module).items() if callable(value) and key[0] != "_"]
        missing = Error(f"{quoted(source, 80)} defines no function")
        raise (unknown("function", name, known) if known else missing) from None
    return function


@cache
def _module(source: str) -> ModuleType:
    if source.endswith(".py") and not os.path.isfile(source):
        raise Error(f"{quoted(source, 200)}: no such file")
    try:
        if source.endswith(".py"):
            return _from_file(source)
        sys.path.insert(0, os.getcwd())
        return importlib.import_module(source)
    except EOFError:
        raise Error(f"{quoted(source, 80)} would not load: it waits for input") from None
    except BaseException as error:  # even sys.exit()
        raise Error(f"{quoted(source, 80)} would not load: {described(error)}") from None


def _from_file(path: str) -> ModuleType:
    """It is not `__main__`. Its neighbours come last, so a classmate's numpy.py hides nothing."""
    sys.path += [os.path.dirname(os.path.abspath(path)), os.getcwd()]
    name = f"_graded_{len(sys.modules)}"
    spec = importlib.util.spec_from_file_location(name, path)
    if not spec or not spec.loader:
        raise ImportError("it is not Python source")
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module
