"""The plain binary64 loop, replayed beside the exact run."""

from __future__ import annotations

import math
import sys
from collections.abc import Sequence
from decimal import Decimal
from itertools import islice, repeat
from operator import add, mul, sub
from typing import NamedTuple

from refreg.descent.objectives import Batches, Convert, Objective
from refreg.descent.problems import DataProblem, Problem
from refreg.descent.rule import Rule, State
from refreg.exact.linear import Scalar, Vector, dot, total
from refreg.exact.values import Number, Real, Unresolved, enclose, nearest_float

MAX_WORK = 50_000_000  # cells of data visited; a step without rows counts as STEP_WORK of them
STEP_WORK = 50
ALL_DIGITS = 17


class RowLoss(NamedTuple):
    """scale·Σ(ŷ − y)² as a program computes it: row by row, at every step."""

    columns: Sequence[Vector]
    y: Vector
    scale: Scalar

    def _residuals(self, point: Vector) -> list[Scalar]:
        predicted = map(mul, repeat(point[0]), self.columns[0])
        for w, column in zip(point[1:], self.columns[1:], strict=True):
            predicted = map(add, predicted, map(mul, repeat(w), column))
        return list(map(sub, predicted, self.y))

    def value(self, point: Vector) -> Scalar:
        return self.scale * total(r * r for r in self._residuals(point))

    def gradient(self, point: Vector, step: int = 0) -> list[Scalar]:
        residuals = self._residuals(point)
        return [2 * self.scale * dot(residuals, column) for column in self.columns]

    def hessian(self) -> None:
        return None

    def converted(self, convert: Convert) -> RowLoss:
        columns = [list(map(convert, column)) for column in self.columns]
        return RowLoss(columns, list(map(convert, self.y)), convert(self.scale))


class Replay:
    """The float loop's points, from `start` on the scale on which that loop moves."""

    def __init__(self, problem: Problem, rule: Rule, start: Sequence[Number], steps: int) -> None:
        rule, work = rule.converted(nearest_float), STEP_WORK + problem.operations
        self.by_rows = isinstance(problem, DataProblem) and bool(problem.sample.rows)
        self._factors = [1.0] * len(start)
        if isinstance(problem, DataProblem) and self.by_rows:
            rule.objective, rule.scales = _row_objective(problem), None
            work += (problem.batch or problem.sample.moments.n) * len(start)
        elif rule.scales:  # with no rows to standardize, the loop runs on centred sums
            self._factors = [1 / math.sqrt(scale) for scale in rule.scales]
        first = [nearest_float(w) / factor for w, factor in zip(start, self._factors, strict=True)]
        self._points: list[Vector] = []
        self.stuck_after: int | None = None
        previous: State | None = None
        self._rule = rule
        for state in islice(rule.states(first), min(steps, MAX_WORK // work) + 1):
            if previous and _is_stuck(previous, state, rule) and problem.period == 1:
                while self._points[1:] and self._points[-2] == self._points[-1]:
                    self._points.pop()  # the velocity took longer than the point to settle
                self.stuck_after = len(self._points) - 1
                break
            self._points.append(state.point)
            previous = state
        self.last = steps if self.stuck_after is not None else len(self._points) - 1

    @property
    def why_stuck(self) -> str:
        point = self._points[-1]
        if not all(map(math.isfinite, point)):
            return "it has overflowed"
        if not any(self._rule.gradient(point, 0)):
            return "its gradient comes out as exactly 0"
        if 0 < max(map(abs, point)) < sys.float_info.min:
            return "floats end at 5e-324, and each update rounds to nothing"
        return "each update is too small to change the last bit"

    def point(self, k: int) -> list[float] | None:
        """None where the loop was not run that far."""
        if k > self.last:
            return None
        return list(map(mul, self._points[min(k, len(self._points) - 1)], self._factors))


def correct_digits(got: float, exact: Number) -> int:
    """How many leading digits are right: the relative error is below 10 to minus this many.

    >>> from refreg import Rational
    >>> correct_digits(3.6000000000000005, Rational(18, 5))
    15
    """
    if not math.isfinite(got):
        return 0
    try:
        if isinstance(exact, Real):
            exact.enclosure(2 * ALL_DIGITS)
    except Unresolved:
        return 0 if got else ALL_DIGITS
    truth = enclose(exact, 2 * ALL_DIGITS)
    if 0 in truth:
        return 0 if got else ALL_DIGITS
    error = abs((truth - Decimal.from_float(got)) / truth).high
    return min(max(-error.adjusted() - 1, 0), ALL_DIGITS) if error else ALL_DIGITS


def _is_stuck(before: State, after: State, rule: Rule) -> bool:
    if all(map(math.isnan, before.point)):
        return True
    return before.point == after.point and (not rule.momentum or before.velocity == after.velocity)


def _row_objective(problem: DataProblem) -> Objective:
    design, rows = problem.sample.design, problem.sample.rows or ()
    table = [list(map(nearest_float, [*design.expand(row[:-1]), row[-1]])) for row in rows]
    *columns, y = map(list, zip(*table, strict=True))
    if problem.scaling:
        for j, (mean, stdev) in enumerate(
            zip(problem.scaling.means, problem.scaling.stdevs, strict=True), 1
        ):
            centre, spread = nearest_float(mean), nearest_float(stdev) or math.nan
            columns[j] = [(x - centre) / spread for x in columns[j]]

    def part(rows: slice) -> RowLoss:
        return RowLoss([c[rows] for c in columns], y[rows], float(problem.loss.scale(len(y[rows]))))

    size = problem.batch or len(y)
    return Batches(part(slice(None)), [part(slice(i, i + size)) for i in range(0, len(y), size)])
