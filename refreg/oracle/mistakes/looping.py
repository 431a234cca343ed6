"""A descent loop with one piece replaced, and the numbers that it then prints."""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from functools import cache, cached_property
from typing import NamedTuple

from refreg.descent.objectives import Batches, Convert, Objective, SquaredLoss
from refreg.descent.rule import Rule, State
from refreg.exact.linear import Matrix, Scalar, Vector, identity, transpose
from refreg.exact.orbits import Orbit
from refreg.exact.values import nearest_float
from refreg.oracle.judging.claims import Key
from refreg.rows import Sample

STEPPED = 200  # further than this, jump if the loop allows it
MAX_STEPPED = 20_000


class Altered(NamedTuple):
    """An objective with another gradient, or a multiple of its value."""

    base: Objective
    slope: Callable[[Objective, Vector, int], Vector]
    factor: Fraction | int = 1
    affine: bool = True

    def value(self, point: Vector) -> Scalar:
        return self.factor * self.base.value(point)

    def gradient(self, point: Vector, step: int = 0) -> list[Scalar]:
        return list(self.slope(self.base, point, step))

    def hessian(self) -> Matrix | None:
        return self.base.hessian() if self.affine else None

    def converted(self, convert: Convert) -> Altered:
        return self._replace(base=self.base.converted(convert))


class Loop(NamedTuple):
    """A rule from a start. On data it has a sample, of which a step uses `n` rows."""

    rule: Rule
    start: Vector
    sample: Sample | None = None
    n: int = 0

    @property
    def has_intercept(self) -> bool:
        return bool(self.sample and self.sample.design.intercept)

    def with_rule(self, kind: type[Rule] = Rule, objective: Objective | None = None) -> Loop:
        old = self.rule
        rule = kind(objective or old.objective, old.rate, old.momentum, old.nesterov)
        return self._replace(rule=rule)

    def with_objective(self, change: Callable[[Objective], Objective]) -> Loop:
        return self.with_rule(objective=change(self.rule.objective))

    def with_gradient(self, change: Callable[[Vector], Vector], factor: Fraction | int = 1) -> Loop:
        """`change` takes the right gradient to the one used. `factor` multiplies the loss."""
        return self.with_objective(
            lambda base: Altered(base, lambda f, w, k: change(f.gradient(w, k)), factor)
        )

    def with_sums(self, change: Callable[[SquaredLoss], SquaredLoss]) -> Loop:
        def changed(objective: Objective) -> Objective:
            if isinstance(objective, Batches):
                return Batches(changed(objective.whole), list(map(changed, objective.batches)))
            return change(objective) if isinstance(objective, SquaredLoss) else objective

        return self.with_objective(changed)


class Printed:
    """A loop's numbers, in floats: a Replay."""

    def __init__(self, loop: Loop) -> None:
        self.loop, self.point = loop, cache(self._point)
        self._states: list[State] = []

    def __call__(self, key: Key) -> float | None:
        kind, step, *index = key
        if (point := self.point(step)) is None:
            return float("nan")  # too far to replay, so nothing may be said to match it
        if kind == "points":
            return float(point[index[0]])
        if kind == "gradients":
            return float(self._floats.gradient(point, step)[index[0]])
        return self._loss(point)

    @cached_property
    def _floats(self) -> Rule:
        return self.loop.rule.converted(nearest_float)

    def _loss(self, point: Vector) -> float:
        """Exactly, where it can be: the sums of a good fit cancel."""
        try:
            return nearest_float(Fraction(self.loop.rule.objective.value([*map(Fraction, point)])))
        except (OverflowError, ValueError):
            return float("nan")

    def _point(self, step: int) -> Vector | None:
        if step > STEPPED and self.loop.rule.objective.hessian():
            if self._orbit.within_range_until(step) < step:
                return None
            return [float(w.low) for w in self._orbit.enclosed(step, 40)[: len(self.loop.start)]]
        if step > MAX_STEPPED:
            return None
        states = self._states or [State.at_rest(list(map(nearest_float, self.loop.start)))]
        while len(states) <= step:
            states.append(self._floats.advance(states[-1], len(states) - 1))
        self._states = states
        return states[step].point

    @cached_property
    def _orbit(self) -> Orbit:
        """The step as a matrix on (point, velocity, 1), read off the rule."""
        size = len(self.loop.start)

        def stepped(state: Vector) -> list[Fraction]:
            point, velocity = self.loop.rule.advance(State(state[:size], state[size:]))
            return [*point, *velocity]

        constant = stepped([Fraction(0)] * 2 * size)
        columns = [
            [*(a - b for a, b in zip(stepped(unit), constant, strict=True)), 0]
            for unit in identity(2 * size)
        ]
        return Orbit(transpose([*columns, [*constant, 1]]), [*self.loop.start, *[0] * size, 1])
