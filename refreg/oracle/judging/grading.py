"""One reply against one case."""

import math
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, NamedTuple

from refreg.exact.linear import dot
from refreg.exact.values import Undefined
from refreg.oracle.cases import Case
from refreg.oracle.judging.conventions import Conventions
from refreg.oracle.mistakes.catalogue import Mistake
from refreg.oracle.operations import OPERATIONS
from refreg.oracle.running.protocol import Reply
from refreg.oracle.targets import Expected, Target, digits_within, leaves

IMPLIED = {"points": "final", "coefficients": "fitted"}


class Miss(NamedTuple):
    """A value that is not what it should be."""

    kind: str  # "inexact", "not finite", "length" or "undefined"
    value: str  # such as points[2][0]
    expected: float | Undefined  # for a list of the wrong length, the right length
    got: float
    allowance: float = 0.0
    digits_right: float | None = None
    digits_attainable: float | None = None  # by any sound code


@dataclass
class Graded:
    """A case, the reply to it and the verdict. `causes.explain` fills in the cause."""

    case: Case
    reply: Reply
    status: str  # "passed", "failed" or "skipped"
    graded: Collection[str] = ()  # the values that were compared
    miss: Miss | None = None  # the first
    note: str = ""
    cause: str | None = None
    causes: Sequence[Mistake] = ()  # every known mistake that gives this very answer
    conventions: Conventions = field(default_factory=Conventions)
    as_set: bool = True  # or else the case was put under another loss, or from zeros
    shrunk: "Graded | None" = None  # the same failure on fewer rows

    _fields = (
        "id",
        "op",
        "level",
        "status",
        "mistake",
        "mistakes",
        "cause",
        "note",
        "graded",
        "miss",
    )
    id = property(lambda self: self.case.id)
    op = property(lambda self: self.case.op)
    level = property(lambda self: self.case.level)
    mistakes = property(lambda self: [mistake.name for mistake in self.causes])
    mistake = property(lambda self: next(iter(self.mistakes), None))


def grade(case: Case, reply: Reply, offered: Collection[str] = ()) -> Graded:
    """`offered` names the values that the implementation gives when it does answer.

    >>> case = Case("a", "mean", "basic", "", 1, {}, {"mean": Target(2.0, 1e-14)})
    >>> grade(case, Reply("values", {"mean": 2.002})).miss.digits_right
    3.0
    """
    if reply.kind == "skip":
        return Graded(case, reply, "skipped", note=reply.note)
    if reply.kind not in ("values", "refused"):
        return Graded(case, reply, "failed", note=reply.note)
    if declines(reply) and (excuses := undefined_values(case, offered or reply.values)):
        return Graded(case, reply, "passed", excuses)
    if reply.kind == "refused":
        # A p-value with no digits left may well have been a division by zero.
        if lost := {*offered} - {*_comparable(case, offered), "losses"}:
            return Graded(case, reply, "skipped", note=f"{min(lost)} cannot be graded here")
        return Graded(case, reply, "failed", note=reply.note)
    if not (comparable := _comparable(case, reply.values)):
        return Graded(case, reply, "skipped", note="none of its values can be graded here")
    miss = next((m for name in comparable for m in _value_misses(case, name, reply.values)), None)
    return Graded(case, reply, "failed" if miss else "passed", comparable, miss)


def declines(reply: Reply) -> bool:
    """Whether it refuses, in words or by giving nothing finite."""
    return reply.kind == "refused" or (bool(reply.values) and not _has_finite(reply.values))


def undefined_values(case: Case, offered: Collection[str] = ()) -> list[str]:
    """The values that excuse a refusal. Code that gives only a slope must fit two points."""
    names = [name for name, value in case.expected.items() if isinstance(value, Undefined)]
    names += ["coefficients", "std_errors", "p_values"] * ("fitted" in case.expected)
    return [name for name in names if name in offered or not offered]


def misses(name: str, expected: Expected, got: Any) -> Iterator[Miss]:
    """Every way in which a number, or a list of them, differs from what is expected."""
    if isinstance(expected, Undefined):
        for number in filter(math.isfinite, leaves(got)):
            yield Miss("undefined", name, expected, number)
    elif isinstance(expected, Target):
        if not expected.admits(got):
            yield _inexact(name, expected, got)
    elif expected is not None and len(expected) != len(got):
        yield Miss("length", name, len(expected), len(got))
    else:
        for i, (wanted, entry) in enumerate(zip(expected or (), got, strict=False)):
            yield from misses(f"{name}[{i}]", wanted, entry)


def _inexact(name: str, target: Target, got: float) -> Miss:
    right = digits_within(abs(got - target.nearest), target.nearest)
    attainable = digits_within(target.allowance, target.nearest)
    kind = "inexact" if math.isfinite(got) else "not finite"
    return Miss(kind, name, target.nearest, got, target.allowance, right, attainable)


def _has_finite(values: Mapping[str, Any]) -> bool:
    return any(map(math.isfinite, leaves(list(values.values()))))


def _comparable(case: Case, given: Collection[str]) -> list[str]:
    """The values that the case can grade, directly or by what they imply."""
    known = {*case.expected, *(name for name in IMPLIED if IMPLIED[name] in case.expected)}
    return [name for name in OPERATIONS[case.op].values if name in given and name in known]


def _value_misses(case: Case, name: str, values: Mapping[str, Any]) -> Iterable[Miss]:
    """A long run is graded on its last point, and coefficients that are not unique on their ŷ."""
    got, inputs = values[name], case.inputs
    if name in case.expected:
        return misses(name, case.expected[name], got)
    if name == "points":
        if len(got) != inputs["steps"] + 1:
            return [Miss("length", name, inputs["steps"] + 1, len(got))]
        return misses(f"points[{inputs['steps']}]", case.expected["final"], got[-1])
    if not any(map(math.isfinite, got)):
        return []
    rows = [[1.0] * (case.op != "origin_fit") + row for row in inputs["rows"]]
    if len(got) != len(rows[0]):
        return [Miss("length", name, len(rows[0]), len(got))]
    return misses("fitted", case.expected["fitted"], _fitted(got, rows))


def _fitted(coefficients: list[float], rows: list[list[float]]) -> list[float]:
    """Exact, so that huge coefficients cannot hide. R marks a column that it drops with NA."""
    beta = [Fraction(b) if math.isfinite(b) else 0 for b in coefficients]
    fitted = (dot(beta, [*map(Fraction, row)]) for row in rows)
    return [float(value) if abs(value) < 2**1023 else math.inf for value in fitted]
