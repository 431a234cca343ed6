"""Grading an implementation."""

import os
import shlex
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any

from refreg.descent.objectives import find_loss
from refreg.errors import Error, unknown
from refreg.exact.reading import read_option, read_whole
from refreg.oracle.adapters import ADAPTERS
from refreg.oracle.cases import SUITE
from refreg.oracle.examining import Examiner
from refreg.oracle.functions import Functions
from refreg.oracle.operations import LEVELS, OPERATIONS
from refreg.oracle.protocol import Ask
from refreg.oracle.report import Report, Subject
from refreg.oracle.runner import Program, PythonProgram
from refreg.oracle.selection import Selection, find_cases
from refreg.oracle.stored import SavedAnswers, read_expected_failures
from refreg.oracle.targets import PRECISIONS

Names = str | Iterable[str] | None  # a list, or text with commas
File = str | os.PathLike[str]

TIMEOUT = 10
MAX_TIMEOUT = 86_400
MAX_RANDOM = 100_000


def verify(
    implementation: str | Sequence[File] | None = None,
    /,
    *,
    only: Names = None,
    level: Names = None,
    cases: Names = None,
    suite: object = None,
    random: object = 0,
    seed: object = 0,
    precision: str = "float64",
    timeout: object = TIMEOUT,
    numpy: bool = False,
    loss: str | None = None,
    answers: File | None = None,
    expected_failures: File | Iterable[str] | None = None,
    **functions: Any,
) -> Report:
    """Grade a library by name, a command as a list of words, saved answers, or functions.

    Each function is given under its operation's name. A callable runs in this process; text such
    as "module:name" or "file.py:name" runs in a child, where `timeout` applies.

    >>> def variance(x):
    ...     return (sum(v * v for v in x) - sum(x) ** 2 / len(x)) / (len(x) - 1)
    >>> report = verify(variance=variance)
    >>> report.ok, report.operations[0].verdict
    (False, 'right formula, loses digits')
    """
    if [bool(implementation), bool(functions), answers is not None].count(True) != 1:
        raise Error("name one thing to verify: a library, a command, functions or saved answers")
    required = _names(only, "operation", OPERATIONS)
    ops = required or _names(list(functions) or None, "operation", OPERATIONS)
    selection = select(ops or None, level, cases, suite, random, seed, precision)
    known, seconds = known_failures(expected_failures), _seconds(timeout)
    settings = {"precision": precision, "numpy": numpy, "loss": loss and find_loss(loss).name}
    settings = {name: value for name, value in settings.items() if value and value != "float64"}
    ask: Ask
    if answers is not None:
        path = os.fspath(answers)
        ask, subject = SavedAnswers(path), Subject(path, [*_words(settings), "--answers", path])
    elif any(not isinstance(function, str) for function in functions.values()):
        ask, subject = Functions(functions, numpy, loss), Subject.of_functions(functions, settings)
    else:
        settings |= {} if seconds == TIMEOUT else {"timeout": f"{seconds:g}"}
        ask, subject = _program(implementation, functions, settings, seconds)
    try:
        results = Examiner(ask).run(selection, live=answers is None)
    finally:
        if isinstance(ask, Program):
            ask.close()
    version, errors = (ask.version, ask.errors) if isinstance(ask, Program) else ("", "")
    subject = subject._replace(name=f"{subject.name} {version}".strip())
    return Report(subject, results, precision, required, known, errors)


def select(
    only: Names = None,
    level: Names = None,
    cases: Names = None,
    suite: object = None,
    random: object = 0,
    seed: object = 0,
    precision: str = "float64",
) -> Selection:
    """The choice of cases that these options of `verify` make.

    >>> select("line,mean", "hard")[:2]
    (['mean', 'line'], ['hard'])
    """
    if precision not in PRECISIONS:
        raise unknown("precision", precision, PRECISIONS)
    return Selection(
        _names(only, "operation", OPERATIONS) or list(OPERATIONS),
        _names(level, "level", LEVELS) or LEVELS,
        None if suite is None else read_whole(suite, "suite", 1, SUITE),
        _split(cases, "case"),
        read_whole(random, "random", 0, MAX_RANDOM),
        read_whole(seed, "seed", 0, 10**18),
        PRECISIONS[precision],
    )


def _split(names: Names, kind: str) -> list[str]:
    given = [names] if isinstance(names, str) else names or ()
    found = [name.strip() for text in given for name in str(text).split(",") if name.strip()]
    if names is not None and not found:
        raise Error(f"no {kind} is named: an empty choice would run nothing")
    return found


def _names(names: Names, kind: str, choices: Collection[str]) -> list[str]:
    chosen = _split(names, kind)
    for name in chosen:
        if name not in choices:
            raise unknown(kind, name, choices)
    return [name for name in choices if name in chosen]


def _seconds(timeout: object) -> float:
    seconds = read_option(timeout, "timeout")
    if not 0 < seconds <= MAX_TIMEOUT:
        raise Error(f"timeout must be above 0 and at most {MAX_TIMEOUT:,} seconds")
    return float(seconds)


def known_failures(source: File | Iterable[str] | None) -> set[str]:
    """The ids in a file or a list. One that names no case is an error, since it excuses nothing."""
    if isinstance(source, str | os.PathLike):
        source = read_expected_failures(os.fspath(source))
    ids = list(source or ())
    return {case.id for case in find_cases(ids)} if ids else set()


def _program(
    implementation: str | Sequence[File] | None,
    specs: Mapping[str, str],
    settings: Mapping[str, Any],
    seconds: float,
) -> tuple[Program, Subject]:
    """The process to ask, and the words that name it on the command line."""
    job: dict[str, object]
    if not specs and {"numpy", "loss"} & set(settings):
        raise Error("--numpy and --loss are for Python functions, such as line=file.py:name")
    if specs:
        names = [f"{op}={spec}" for op, spec in specs.items()]
        job = {"functions": specs, "arrays": "numpy" in settings, "loss": settings.get("loss")}
    elif isinstance(implementation, str):
        names, job = _names(implementation, "library", ADAPTERS), {"adapter": implementation}
        if names != [implementation]:
            raise Error("name one library at a time")
    elif isinstance(implementation, Sequence):
        command = [os.fspath(word) for word in implementation]
        subject = Subject(shlex.join(command), [*_words(settings), "--", *command])
        return Program(command, seconds), subject
    else:
        raise Error("give a function under its operation's name, as in verify(variance=f)")
    return PythonProgram(job, seconds), Subject(" ".join(names), [*_words(settings), *names])


def _words(settings: Mapping[str, Any]) -> list[str]:
    pairs = ([f"--{name}", value] for name, value in settings.items())
    return [word for pair in pairs for word in pair if word is not True]
