"""The golden suite inside a test suite of your own.

>>> import statistics
>>> assert_verified(variance=statistics.variance, level="basic,hard").failed
0
"""

from collections.abc import Callable, Iterable
from typing import Any

from refreg.api.verifying import File, Names, known_failures, select, verify
from refreg.descent.objectives import find_loss
from refreg.oracle.calling.functions import Functions
from refreg.oracle.cases import Case
from refreg.oracle.examining import Examiner
from refreg.oracle.report import Report, Subject
from refreg.oracle.targets import FLOAT64, Precision

__all__ = ["assert_case", "assert_verified", "cases"]


class _Case(Case):
    """A case that knows the precision that it was set at."""

    precision: Precision = FLOAT64

    @classmethod
    def of(cls, case: Case, precision: Precision) -> "_Case":
        made = cls(*case)
        made.precision = precision
        return made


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
    selection = select(only, level, suite=suite, precision=precision)
    return [
        pytest.param(
            _Case.of(case, selection.precision), id=case.id, marks=[xfail] * (case.id in known)
        )
        for case in selection.fixed()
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
    precision = getattr(case, "precision", FLOAT64)
    loss = loss and find_loss(loss).name
    examiner = Examiner(Functions({case.op: function}, numpy), precision, loss=loss, strict=True)
    result = examiner.grade_one(case)
    if result.status == "skipped":
        from unittest import SkipTest  # which pytest honours too

        raise SkipTest(result.note)
    if result.status == "failed":
        examiner.explain([result])
        options = {"numpy": numpy, "loss": loss, "strict": True}
        options["precision"] = precision is not FLOAT64 and precision.name
        subject = Subject.of_functions({case.op: function}, options)
        report = Report(subject, [result], precision.name, witnesses=examiner.witnesses)
        raise AssertionError(f"\n{report}")
