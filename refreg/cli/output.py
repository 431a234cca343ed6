"""Where results and notes go."""

import argparse
import os
import sys
from collections.abc import Iterable
from typing import TextIO

from refreg.errors import Error, quoted
from refreg.result import Result
from refreg.views.document import Options
from refreg.views.rendering import EXTENSIONS, render


def view_options(arguments: argparse.Namespace) -> Options:
    """The format is the one named, else the one that the output file's extension implies."""
    chosen = arguments.format
    if not chosen and arguments.output not in (None, "-"):
        extension = os.path.splitext(arguments.output)[1].lower()
        known = {EXTENSIONS[name]: name for name in arguments.formats} | {"": "text"}
        if extension not in known:
            raise Error(
                f"this command writes {', '.join(filter(None, known))}, not {quoted(extension)}:"
                " change the extension or add --format"
            )
        chosen = known[extension]
    default = "svg" if arguments.plot else "text"
    wishes = {name: getattr(arguments, name) for name in Options._fields if name != "format"}
    return Options(chosen or default, **wishes)


def emit(result: Result, arguments: argparse.Namespace, inputs: Iterable[str] = ()) -> None:
    """Show the result, or save it. `inputs` are the files that it must not replace."""
    text = render(result, view_options(arguments))
    if arguments.output in (None, "-"):
        show(text, sys.stdout)
    else:
        save(text, arguments.output, inputs)
        note(f"Wrote {arguments.output}")


def show(text: str, stream: TextIO) -> None:
    stream.write(text)


def note(text: str) -> None:
    from refreg.views.writers.text import printable

    show(printable(text) + "\n", sys.stderr)


def save(text: str, path: str, inputs: Iterable[str] = ()) -> None:
    """Replace the file in one move, so that a failure leaves the older one whole."""
    target = os.path.realpath(path)
    sources = filter(os.path.exists, inputs)
    if os.path.exists(target) and any(os.path.samefile(source, target) for source in sources):
        raise Error(f"{quoted(path)} is an input: choose another name for the output")
    draft = f"{target}.{os.getpid()}.tmp"
    try:
        with open(draft, "x", encoding="utf-8", newline="") as file:
            file.write(text)
        os.replace(draft, target)
    except OSError as error:
        raise Error(f"cannot write {quoted(path, 200)}: {error.strerror}") from None
    finally:
        if os.path.exists(draft):
            os.remove(draft)
