"""The golden suite inside a test suite of your own.

>>> import statistics
>>> assert_verified(variance=statistics.variance, level="basic,hard").failed
0
"""

from collections.abc import Callable, Iterable
from typing import Any

from refreg.api.verifying import File, Names, known_failures, select, verify
from refreg.oracle.cases import Case
from refreg.oracle.causes import explain
from refreg.oracle.examining import Examiner
from refreg.oracle.functions import Functions
from refreg.oracle.report import Report, Subject

__all__ = ["assert_case", "assert_verified", "cases"]


def assert_verified(*implementation: Any, **options: Any) -> Report:
    """As `refreg.verify`, but a run that fails raises AssertionError with the report."""
    __tracebackhide__ = True
    report = verify(*implementation, **options)
    if not report:
        raise AssertionError(f"\n{report}")
    return report


def cases(
    only: Names = None,
    *,
    level: Names = None,
    suite: object = None,
    precision: str = "float64",
    expected_failures: File | Iterable[str] = (),
) -> list[Any]:
    """Golden cases for `pytest.mark.parametrize`, under their ids. An unexpected pass fails.

    >>> cases("variance")[0].id
    'variance/five-points'
    """
    import pytest

    known = known_failures(expected_failures)
    xfail = pytest.mark.xfail(reason="expected failure", raises=AssertionError, strict=True)
    return [
        pytest.param(case, id=case.id, marks=[xfail] * (case.id in known))
        for case in select(only, level, suite=suite, precision=precision).fixed()
        if case.expected
    ]


def assert_case(
    case: Case, function: Callable[..., Any], *, numpy: bool = False, loss: str | None = None
) -> None:
    """Grade a function on one of `cases()`. The test is skipped if there is nothing to grade.

    Each case is a test apart, so only the loss of a function that is not told it may be its own.

    >>> assert_case(cases("mean")[0].values[0], lambda x: sum(x) / len(x))
    """
    __tracebackhide__ = True
    result = Examiner(Functions({case.op: function}, numpy), loss=loss, strict=True).grade_one(case)
    if result.status == "skipped":
        from unittest import SkipTest  # which pytest honours too

        raise SkipTest(result.note)
    if result.status == "failed":
        explain([result])
        subject = Subject.of_functions({case.op: function}, {"numpy": numpy, "loss": loss})
        raise AssertionError(f"\n{Report(subject, [result])}")
