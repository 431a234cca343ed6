"""From a failure on random data to the same failure on a few rows of short numbers."""

from collections.abc import Callable, Iterator
from typing import Any

from refreg.oracle.cases import Case
from refreg.oracle.judging.causes import symptom
from refreg.oracle.judging.grading import Graded, undefined_values
from refreg.oracle.making.draws import short
from refreg.oracle.making.suite import fair_case
from refreg.oracle.operations import PER_ROW, Inputs, row_count
from refreg.oracle.targets import Precision

ATTEMPTS = 120


def shrink(failure: Graded, examine: Callable[[Case], Graded], precision: Precision) -> Graded:
    """Keep any simplification that still fails in the same way, until none does."""
    best, simpler = failure, _simpler(failure.case.inputs)
    for _ in range(ATTEMPTS):
        if (inputs := next(simpler, None)) is None:
            break
        case = fair_case(failure.case, inputs)
        if not case or undefined_values(case) != undefined_values(failure.case):
            continue  # it would show something else
        attempt = examine(case.at(precision))
        if attempt.status == "failed" and symptom(attempt) == symptom(failure):
            best, simpler = attempt, _simpler(inputs)
    return best


def _simpler(inputs: Inputs) -> Iterator[Inputs]:
    """Smaller counts; then runs of rows left out, longest first; then fewer digits."""
    for name, least in (("steps", 1), ("window", 2), ("size", 1)):
        now = inputs.get(name, 0)
        fewer = sorted({least, now // 2, now - 1})
        yield from ({**inputs, name: count} for count in fewer if least <= count < now)
    columns, n = {name: inputs[name] for name in PER_ROW if name in inputs}, row_count(inputs)
    for run in (n >> halvings for halvings in range(1, n.bit_length())):
        for start in range(0, n, run):
            yield {**inputs, **{name: c[:start] + c[start + run :] for name, c in columns.items()}}
    for digits in (1, 2, 3):
        if (rounded := {name: _rounded(c, digits) for name, c in columns.items()}) != columns:
            yield {**inputs, **rounded}


def _rounded(value: Any, digits: int) -> Any:
    return [_rounded(v, digits) for v in value] if isinstance(value, list) else short(value, digits)
