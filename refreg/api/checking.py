"""Grading someone's own numbers against a result."""

import numbers
import os
import re
from collections.abc import Iterator
from typing import Any

from refreg.descent.run import Trace
from refreg.errors import Error, quoted
from refreg.oracle.checking.fields import MAX_LENGTH
from refreg.oracle.checking.runs import check_run
from refreg.oracle.checking.values import check_values
from refreg.oracle.checking.verdict import Check
from refreg.oracle.targets import find_precision
from refreg.points import is_collection
from refreg.regression import Fit
from refreg.summary import Summary
from refreg.tables.source import Source

FILE_NAME = r"-|[^=\s,\[\]]*\.[A-Za-z]{2,4}"


def check(
    result: Trace | Fit | Summary,
    answers: Any,
    *,
    precision: str = "float64",
    encoding: str | None = None,
) -> Check:
    """Grade answers: named values, values in order, rows of steps, printed text, or a file of it.

    A value counts to as many digits as it prints with.

    >>> import refreg
    >>> model = refreg.fit([2, 3, 5, 6, 9], [3, 8, 7, 14, 18])
    >>> check(model, {"slope": 2.033, "intercept": -0.17}).status
    'passed'
    >>> check(model, {"slope": 2.5417}).mistake
    'mixed-divisors'
    """
    text = _file_text(answers, encoding) if is_file(answers) else "\n".join(_lines(answers))
    if isinstance(result, Trace):
        return check_run(result, text, find_precision(precision))
    if isinstance(result, Fit | Summary):
        return check_values(result, text, find_precision(precision))
    raise Error("answers are checked against the result of one trace, fit or stats")


def is_file(answers: object) -> bool:
    if isinstance(answers, str):
        return os.path.exists(answers) or bool(re.fullmatch(FILE_NAME, answers))
    return isinstance(answers, os.PathLike)


def _file_text(path: str | os.PathLike[str], encoding: str | None) -> str:
    source = Source(path, encoding)
    if source.size > MAX_LENGTH:
        raise Error(f"{source.name} is larger than {MAX_LENGTH:,} bytes")
    return "".join(source.blocks())


def _lines(value: Any, label: str = "", depth: int = 0) -> Iterator[str]:
    """Python's values as a program would print them, so that there is one reader."""
    if depth > 4:
        raise Error("the answers are nested too deeply")
    head = f"{label} = " if label else ""
    if hasattr(value, "items") and getattr(value, "ndim", 2) == 2:
        for key, entry in value.items():
            yield from _lines(entry, f"{label} {key}".strip(), depth + 1)
    elif hasattr(value, "items") and not all(isinstance(key, int) for key, _ in value.items()):
        yield from _lines(dict(value.items()), label, depth + 1)  # a pandas Series, by name
    elif isinstance(value, str | numbers.Number) or not is_collection(value):
        yield head + _text(value)
    elif not any(map(is_collection, entries := list(value))):
        yield f"{head}[{' '.join(map(_text, entries))}]"
    else:
        for entry in entries:
            yield " ".join(_lines(entry, label, depth + 1))


def _text(value: Any) -> str:
    if not isinstance(value, str) and not hasattr(value, "__float__"):
        raise Error(f"{quoted(value)} in the answers is not a number")
    return str(value)
