"""Where results and notes go."""

import argparse
import contextlib
import io
import os
import stat
import sys
from collections.abc import Iterable
from typing import TextIO

from refreg.errors import Error, counted, quoted
from refreg.result import Result
from refreg.views.document import Options
from refreg.views.rendering import EXTENSIONS, checked, render

STANDARD_OUTPUT = (None, "-", "/dev/stdout", "/dev/fd/1")
OTHER_EXTENSIONS = {".htm": "html", ".markdown": "markdown"}


def view_options(arguments: argparse.Namespace) -> Options:
    """What the command line asks to see."""
    wishes = {name: getattr(arguments, name) for name in ("digits", "plot", "explain", "all")}
    console = sys.stdout if arguments.output in STANDARD_OUTPUT else None
    return checked(Options(_format(arguments), encoding=_encoding(console), **wishes))


def _format(arguments: argparse.Namespace) -> str:
    """The format named, else the one that the output file's extension implies."""
    extension = os.path.splitext(arguments.output or "")[1].lower()
    if arguments.format or not extension:
        return str(arguments.format or ("svg" if arguments.plot else "text"))
    known = {EXTENSIONS[name]: name for name in arguments.formats}
    chosen = known.get(extension) or OTHER_EXTENSIONS.get(extension)
    if chosen not in arguments.formats:
        raise Error(
            f"this command writes {', '.join(known)}, not {quoted(extension)}:"
            " change the extension or add --format"
        )
    return str(chosen)


def _encoding(stream: TextIO | None) -> str:
    return getattr(stream, "encoding", None) or "utf-8"


def emit(result: Result, arguments: argparse.Namespace, inputs: Iterable[str] = ()) -> None:
    """Show the result, or save it. `inputs` are the files that it must not replace."""
    options = view_options(arguments)
    text = render(result, options)
    if arguments.output not in STANDARD_OUTPUT:
        save(text, arguments.output, inputs)
        note(f"Wrote {arguments.output}")
    else:
        if options.format != "text" and isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8")  # it is a file, whatever the console speaks
        show(text, sys.stdout)
    if options.format in ("csv", "svg") and (dropped := getattr(result, "dropped", 0)):
        note(f"Dropped {counted(dropped, 'row')} for a missing value")  # these have no place for it


def show(text: str, stream: TextIO | None) -> None:
    """Write text, spelling out what the console cannot show. A reader may leave at any time."""
    from refreg.views.writers.text import legible

    if stream is None:  # closed before the start
        return
    try:
        stream.write(legible(text, _encoding(stream)))
        stream.flush()
    except OSError as error:
        # Python flushes once more on exit: give that somewhere to go.
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
        if not isinstance(error, BrokenPipeError):  # after which the exit status still counts
            raise Error(f"cannot write the output: {error.strerror}") from None


def note(text: str) -> None:
    from refreg.views.writers.text import printable

    show(printable(text) + "\n", sys.stderr)


def save(text: str, path: str, inputs: Iterable[str] = ()) -> None:
    """Replace the file in one move, so that a failure leaves the older one whole."""
    try:
        old = os.stat(path) if os.path.exists(path) else None
        if old and not stat.S_ISREG(old.st_mode):  # a device or a pipe is written to, not replaced
            with open(path, "wb") as file:
                file.write(text.encode())
        elif old and any(_is_file(source, old) for source in inputs):
            raise Error(f"{quoted(path)} is an input: choose another name for the output")
        elif old and not os.access(path, os.W_OK):
            raise Error(f"cannot write {quoted(path, 200)}: it is read-only")
        else:
            _replace(os.path.realpath(path), text.encode(), old)
    except OSError as error:
        raise Error(f"cannot write {quoted(path, 200)}: {error.strerror}") from None


def _is_file(source: str, file: os.stat_result) -> bool:
    with contextlib.suppress(OSError, ValueError):
        return os.path.samestat(os.stat(0 if source == "-" else source), file)
    return False


def _replace(target: str, content: bytes, old: os.stat_result | None) -> None:
    draft = os.path.join(os.path.dirname(target), f".refreg-{os.urandom(6).hex()}.tmp")
    try:
        with open(draft, "xb") as file:
            if old:
                os.chmod(draft, stat.S_IMODE(old.st_mode))
            file.write(content)
        os.replace(draft, target)
    finally:
        with contextlib.suppress(FileNotFoundError):
            os.remove(draft)
