"""Grading an implementation."""

import os
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any

from refreg.descent.objectives import find_loss
from refreg.errors import Error, unknown
from refreg.exact.reading import read_option, read_whole
from refreg.oracle.calling.adapters import ADAPTERS
from refreg.oracle.calling.shapes import Spec
from refreg.oracle.cases import SUITE
from refreg.oracle.exam import TIMEOUT, Exam
from refreg.oracle.gradebook import Gradebook, grade_files
from refreg.oracle.operations import LEVELS, OPERATIONS
from refreg.oracle.report import Report
from refreg.oracle.running.stored import read_expected_failures
from refreg.oracle.selection import Selection, find_cases
from refreg.oracle.targets import find_precision

Names = str | Iterable[str] | None  # a list, or text with commas
File = str | os.PathLike[str]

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
    strict: bool = False,
    answers: File | None = None,
    expected_failures: File | Iterable[str] | None = None,
    **functions: Any,
) -> Report:
    """Grade a library by name, a command as a list of words, saved answers, or functions.

    Each function is given under its operation's name. A callable runs in this process; text such
    as "module:name" or "file.py:name" runs in a child, where `timeout` applies. A call shape may
    follow that text, or go with a callable as (function, shape).

    >>> def variance(x):
    ...     return (sum(v * v for v in x) - sum(x) ** 2 / len(x)) / (len(x) - 1)
    >>> report = verify(variance=variance)
    >>> report.ok, report.operations[0].verdict
    (False, 'right formula, loses digits')
    """
    if [bool(implementation), bool(functions), answers is not None].count(True) != 1:
        raise Error("name one thing to verify: a library, a command, functions or saved answers")
    if (numpy and not functions) or (loss and answers is not None):
        raise Error("--numpy is for Python functions, and --loss for code that can be asked anew")
    choice = {"level": level, "cases": cases, "suite": suite, "random": random, "seed": seed}
    exam = _exam(functions, only, timeout, numpy, loss, strict, precision=precision, **choice)
    exam = exam._replace(known=known_failures(expected_failures))
    if answers is not None:
        return exam.of_answers(os.fspath(answers))
    if any(not isinstance(function, str) for function in functions.values()):
        return exam.of_functions(functions)
    if functions:
        return exam.of_program(*exam.child(read_specs(functions)))
    if isinstance(implementation, str):
        if _names(implementation, "library", ADAPTERS) != [implementation]:
            raise Error("name one library at a time")
        return exam.of_library(implementation)
    if not isinstance(implementation, Sequence):
        raise Error("give a function under its operation's name, as in verify(variance=f)")
    return exam.of_command([os.fspath(word) for word in implementation])


def grade_class(
    *, expected_failures: File | Iterable[str] | None = None, **options: Any
) -> Gradebook:
    """Grade every file that a pattern matches, as in `line="submissions/*.py:fit_line"`.

    The other options are those of `verify`. Each file runs in a process of its own.
    """
    functions = {op: options.pop(op) for op in list(options) if op in OPERATIONS}
    if not functions:
        raise Error('name the files under an operation, as in line="submissions/*.py:fit_line"')
    exam = _exam(functions, **options)._replace(known=known_failures(expected_failures))
    return grade_files(exam, read_specs(functions))


def read_specs(functions: Mapping[str, str]) -> dict[str, Spec]:
    return {op: Spec.read(str(text)) for op, text in functions.items()}


def _exam(
    functions: Collection[str],
    only: Names = None,
    timeout: object = TIMEOUT,
    numpy: bool = False,
    loss: str | None = None,
    strict: bool = False,
    **choice: Any,
) -> Exam:
    required = _names(only, "operation", OPERATIONS)
    ops = required or _names(list(functions) or None, "operation", OPERATIONS)
    loss = loss and find_loss(loss).name
    return Exam(select(ops or None, **choice), required, (), numpy, loss, strict, _seconds(timeout))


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
    return Selection(
        _names(only, "operation", OPERATIONS) or list(OPERATIONS),
        _names(level, "level", LEVELS) or LEVELS,
        None if suite is None else read_whole(suite, "suite", 1, SUITE),
        _split(cases, "case"),
        read_whole(random, "random", 0, MAX_RANDOM),
        read_whole(seed, "seed", 0, 10**18),
        find_precision(precision),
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
