"""`refreg verify`: grade an implementation."""

import argparse
import contextlib
import os
import signal
import sys
import threading
from collections.abc import Iterator
from typing import Any

from refreg.api.verifying import grade_class, read_specs, select, verify
from refreg.cli.arguments import Parser
from refreg.cli.output import STANDARD_OUTPUT, emit, note, save, show, view_options
from refreg.errors import Error, counted, quoted
from refreg.oracle.calling.adapters import ADAPTERS
from refreg.oracle.exam import TIMEOUT
from refreg.oracle.gradebook import Gradebook, is_class
from refreg.oracle.operations import find_operation
from refreg.oracle.report import Report
from refreg.oracle.running.protocol import request
from refreg.oracle.running.stored import answers_text, expected_failures_text
from refreg.oracle.running.templates import LANGUAGES, template
from refreg.oracle.selection import in_turns

EXAMPLES = """
refreg verify statistics
refreg verify variance=mymodule:var line=homework.py:fit_line
refreg verify descent='hw.py:gradientDescent(X1, y, start, rate, steps) -> final, losses'
refreg verify line='submissions/*.py:fit_line' --level basic -o grades.csv
refreg verify --template javascript > adapter.js
refreg verify --level basic,hard --random 1000 -- node adapter.js
refreg verify --suite 1 --expected-failures known.txt -o report.xml -- ./adapter
"""

CHOICE = ("only", "level", "cases", "suite", "random", "seed", "precision")


def configure(parser: Parser) -> None:
    add = parser.add_argument
    what = f"OPERATION=module:function, or one of {', '.join(ADAPTERS)}; or -- COMMAND"
    add("what", nargs="*", metavar="WHAT", help=what)
    add("--only", action="append", metavar="OP,…", help="these operations; a skipped one fails")
    add("--level", action="append", metavar="L,…", help="of basic, hard and edge (default: all)")
    add("--case", action="append", dest="cases", metavar="ID", help="this case alone")
    add("--suite", metavar="N", help="only the cases of this suite version and earlier")
    add("--random", default=0, metavar="N", help="add fresh cases, and shrink those that fail")
    add("--seed", default=0, metavar="S", help="of the random cases (default: 0)")
    add("--precision", default="float64", metavar="P", help="float64 (default) or float32")
    add("--timeout", default=TIMEOUT, metavar="S", help=f"seconds a case (default: {TIMEOUT})")
    add("--numpy", action="store_true", help="give Python functions arrays in place of lists")
    add("--loss", metavar="NAME", help="grade every case under this one loss")
    add("--strict", action="store_true", help="accept no convention but those of the operations")
    add("--feedback", metavar="DIR", help="for a class: a page a file (default: beside -o)")
    add("--expected-failures", metavar="FILE", help="ids that may fail, and must")
    add("--save-failures", metavar="FILE", help="write such a file from this run")
    add("--requests", metavar="FILE", help="write the requests, and grade nothing")
    add("--answers", metavar="FILE", help="grade a file of replies")
    add("--save-answers", metavar="FILE", help="write such a file from this run")
    add("--template", metavar="LANGUAGE", help=f"print an adapter in {', '.join(LANGUAGES)}")
    add("--all", action="store_true", help="show every group of failures")
    parser.add_output_options(["text", "json", "csv", "markdown", "html", "junit"])
    parser.set_defaults(rest=[])


def run(arguments: argparse.Namespace) -> int:
    choice = {name: getattr(arguments, name) for name in CHOICE}
    if arguments.template is not None or arguments.requests is not None:
        return _export(arguments, choice)
    implementation, functions = _subject(arguments.what, arguments.rest)
    specs = read_specs(functions)
    _check_outputs(arguments, is_class(specs))  # a slip here should not cost a whole run
    options = ("timeout", "numpy", "loss", "strict", "expected_failures")
    settings = choice | functions | {name: getattr(arguments, name) for name in options}
    with _tidy_termination():
        if is_class(specs) and not implementation and not arguments.answers:
            return _grade(grade_class(**settings), arguments)
        report = verify(implementation, answers=arguments.answers, **settings)
    sources = [spec.source for spec in specs.values()]
    sources += [f"{name.replace('.', '/')}.py" for name in sources]
    inputs = [*sources, *arguments.rest, *filter(None, [arguments.answers])]
    _keep(report, arguments, inputs)
    emit(report, arguments, [*inputs, *filter(None, [arguments.expected_failures])])
    return 0 if report else 1


def _check_outputs(arguments: argparse.Namespace, for_a_class: bool) -> None:
    chosen = view_options(arguments).format
    if for_a_class and (chosen == "junit" or arguments.save_answers or arguments.save_failures):
        raise Error("JUnit, --save-answers and --save-failures are for one implementation")
    for path in filter(None, (arguments.output, arguments.save_answers, arguments.save_failures)):
        if not os.path.isdir(os.path.dirname(path) or "."):
            raise Error(f"cannot write {quoted(path, 200)}: its folder does not exist")
    if arguments.feedback and not for_a_class:
        raise Error("--feedback is for a class, such as line='submissions/*.py:fit_line'")


def _grade(book: Gradebook, arguments: argparse.Namespace) -> int:
    emit(book, arguments, [submission.file for submission in book.files])
    _feedback(book, arguments)
    return 0 if book else 1


def _feedback(book: Gradebook, arguments: argparse.Namespace) -> None:
    """A page for each file, under its path within the class's folder."""
    folder, output = arguments.feedback, arguments.output
    if not folder and output not in STANDARD_OUTPUT and os.path.isfile(output):
        folder = f"{os.path.splitext(output)[0]}-feedback"
    if not folder:
        return
    paths = [os.path.abspath(submission.file) for submission in book.files]
    root = os.path.commonpath(list(map(os.path.dirname, paths)))
    for submission, path in zip(book.files, paths, strict=True):
        page = os.path.join(folder, os.path.relpath(path, root).removesuffix(".py") + ".html")
        os.makedirs(os.path.dirname(page), exist_ok=True)
        save(submission.render("html"), page, filter(None, [output]))
    note(f"Wrote {counted(len(paths), 'feedback page')} in {folder}")


def _subject(words: list[str], command: list[str]) -> tuple[Any, dict[str, Any]]:
    """A library's name or a command, and the functions by operation."""
    functions: dict[str, str] = {}
    for op, _, spec in (word.partition("=") for word in words if "=" in word):
        if functions.setdefault(find_operation(op).name, spec) != spec:
            raise Error(f"two functions are given for {op}")
    names = [word for word in words if "=" not in word]
    if names and (names[1:] or command or any(sign in names[0] for sign in "./:")):
        raise Error(
            f"{quoted(' '.join(names), 60)} is not one library: put a command after --,"
            " and write a function as OPERATION=file.py:name"
        )
    return names[0] if names else command, functions


def _export(arguments: argparse.Namespace, choice: dict[str, Any]) -> int:
    others = [arguments.what, arguments.rest, arguments.answers]
    if any(others) or None not in (arguments.template, arguments.requests):
        raise Error("--template and --requests each stand alone: they grade nothing")
    if arguments.template is not None:
        _write(template(arguments.template), arguments.output or "-")
        return 0
    selection = select(**choice)
    cases = in_turns([*selection.fixed(), *selection.fresh(selection.ops)])
    _write("".join(request(case) for case in cases if case.expected), arguments.requests)
    return 0


def _keep(report: Report, arguments: argparse.Namespace, inputs: list[str]) -> None:
    if arguments.save_answers:
        known = filter(None, [arguments.expected_failures])
        _write(answers_text(report.cases), arguments.save_answers, *inputs, *known)
    if arguments.save_failures:
        failures = [case for case in report.cases if case.cause not in (None, "unexpected pass")]
        _write(expected_failures_text(failures), arguments.save_failures, *inputs)


def _write(text: str, path: str, *inputs: str) -> None:
    if path == "-":
        show(text, sys.stdout)
    else:
        save(text, path, inputs)
        note(f"Wrote {path}")


@contextlib.contextmanager
def _tidy_termination() -> Iterator[None]:
    """If a CI job is cancelled, leave by way of `finally`, which ends the child."""
    names = ("SIGTERM", "SIGHUP") if threading.current_thread() is threading.main_thread() else ()
    signals = [getattr(signal, name) for name in names if hasattr(signal, name)]
    signals = [number for number in signals if signal.getsignal(number) is signal.SIG_DFL]
    for number in signals:
        signal.signal(number, lambda number, _: sys.exit(128 + number))
    try:
        yield
    finally:
        for number in signals:
            signal.signal(number, signal.SIG_DFL)
