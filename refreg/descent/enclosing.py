"""Following a run in enclosures of one precision.

Put straight through the rule, x − rate·f′(x) would widen at every step, because an interval
forgets that the two x are the same. So only one corner of the box takes the step, and the rest
follows by the mean value theorem: a run that contracts then contracts its enclosure too.
"""

from functools import partial
from typing import cast

from refreg.descent.objectives import Batches, Curve, SquaredLoss
from refreg.descent.rule import Rule, State
from refreg.exact.intervals import ZERO, Interval
from refreg.exact.linear import Matrix, Vector, dot, identity, transpose
from refreg.exact.values import Number, enclose

CHECKPOINT = 64
MAX_EXPONENT = 10**6
ROUGH_DIGITS = 18  # enough for a derivative, which only ever multiplies a width

_roughly = partial(Interval.around, digits=ROUGH_DIGITS)


def narrow(value: Number, digits: int = 64) -> Interval:
    """An enclosure with a dozen digits, or else a tiny one: a settled run may never yield them."""
    box = enclose(value, digits)
    if digits < 1000 and not box.has_digits(12) and box.width.adjusted() > -digits // 2:
        return narrow(value, 4 * digits)
    return box


class EnclosedRun:
    """The steps from `first` on, with a checkpoint now and then to go back to."""

    def __init__(self, rule: Rule, state: State, first: int, digits: int) -> None:
        convert = partial(Interval.around, digits=digits)
        self.rule, self._rough, self._first = (
            rule.converted(convert),
            rule.converted(_roughly),
            first,
        )
        state = State(*(list(map(convert, part)) for part in state))
        self._checkpoints, self._cursor = [state], (first, state)
        self._units = [list(map(_roughly, row)) for row in identity(len(state.point))]
        self._zeros = [_roughly(0)] * len(state.point)

    def state(self, k: int) -> State:
        nearest = min((k - self._first) // CHECKPOINT, len(self._checkpoints) - 1)
        step, state = self._first + nearest * CHECKPOINT, self._checkpoints[nearest]
        if step < self._cursor[0] <= k:
            step, state = self._cursor
        while step < k:
            step, state = step + 1, self._advance(state, step)
            if step == self._first + len(self._checkpoints) * CHECKPOINT:
                self._checkpoints.append(state)
        self._cursor = step, state
        return state

    def follow(self, reach: int, digits: int) -> tuple[int, bool]:
        """The last step up to `reach` that keeps so many digits, and whether it blew up there."""
        for k in range(self._first + 1, reach + 1):
            point = self.state(k).point
            width, size = max(w.width for w in point), max(abs(w).low for w in point)
            if width and not (size and width.adjusted() < size.adjusted() - digits):
                return k - 1, False
            if size and size.adjusted() > MAX_EXPONENT:
                return k, k < reach
        return reach, False

    def _advance(self, state: State, step: int) -> State:
        corner = State(*([Interval(w.low, w.low, w.digits) for w in part] for part in state))
        moved = self.rule.advance(corner, step)
        carried = [*state.point, *(state.velocity if self.rule.momentum else ())]
        widths = [_roughly(Interval(ZERO, w.width, ROUGH_DIGITS)) for w in carried]
        slopes = self._derivatives(list(map(_roughly, state.point)), step)

        def widened(part: Vector, columns: Matrix) -> list[Interval]:
            return [w + dot(row, widths) for w, row in zip(part, transpose(columns), strict=True)]

        point = widened(moved.point, [slope.point for slope in slopes])
        if not self.rule.momentum:
            return State(point, self._zeros)
        return State(point, widened(moved.velocity, [slope.velocity for slope in slopes]))

    def _derivatives(self, box: Vector, step: int) -> list[State]:
        """How a step answers to each coordinate. The rule is linear in all but the gradient."""
        rule, zeros = self._rough, self._zeros
        hessian = cast(Curve | SquaredLoss | Batches, rule.objective).curvature(box, step)
        pairs = zip(self._units, hessian, strict=True)
        slopes = [rule.follow(State(unit, zeros), column) for unit, column in pairs]
        if rule.momentum:
            slopes += [rule.follow(State(zeros, unit), zeros) for unit in self._units]
        return slopes
