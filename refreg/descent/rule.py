"""The update rule, written once for fractions, enclosures and floats alike."""

from collections.abc import Iterator
from itertools import count
from typing import NamedTuple, Self

from refreg.descent.objectives import Convert, Objective
from refreg.exact.linear import Scalar, Vector


class State(NamedTuple):
    point: Vector
    velocity: Vector

    @classmethod
    def at_rest(cls, point: Vector) -> Self:
        return cls(point, [0] * len(point))


class Rule:
    """w ← w − rate·direction. Each piece is a method, so that a mistake can replace just one.

    `scales` multiplies each parameter's rate: dividing by the variances is what makes descent
    on centred x the same as descent on standardized x, with no square root.
    """

    def __init__(
        self,
        objective: Objective,
        rate: Scalar,
        momentum: Scalar = 0,
        nesterov: bool = False,
        scales: Vector | None = None,
    ) -> None:
        self.objective, self.rate, self.scales = objective, rate, scales
        self.momentum, self.nesterov = momentum, nesterov

    def gradient(self, point: Vector, step: int) -> Vector:
        return self.objective.gradient(point, step)

    def velocity(self, velocity: Vector, gradient: Vector) -> Vector:
        """b ← μb + g."""
        if not self.momentum:
            return gradient
        return [self.momentum * b + g for b, g in zip(velocity, gradient, strict=True)]

    def direction(self, velocity: Vector, gradient: Vector) -> Vector:
        """b, or for Nesterov g + μb: the velocity one update further on."""
        return self.velocity(velocity, gradient) if self.nesterov else velocity

    def move(self, point: Vector, direction: Vector) -> Vector:
        """Every parameter at once, each from the old point."""
        if self.scales:
            direction = [scale * d for scale, d in zip(self.scales, direction, strict=True)]
        return [w - self.rate * d for w, d in zip(point, direction, strict=True)]

    def advance(self, state: State, step: int = 0) -> State:
        """The state at step + 1."""
        return self.follow(state, self.gradient(state.point, step))

    def follow(self, state: State, gradient: Vector) -> State:
        velocity = self.velocity(state.velocity, gradient)
        return State(self.move(state.point, self.direction(velocity, gradient)), velocity)

    def states(self, start: Vector) -> Iterator[State]:
        """Steps 0, 1, 2 and so on."""
        state = State.at_rest(start)
        for step in count():
            yield state
            state = self.advance(state, step)

    def converted(self, convert: Convert) -> Self:
        """The same rule in another number type, such as `float`."""
        momentum = self.momentum and convert(self.momentum)
        scales = self.scales and list(map(convert, self.scales))
        objective = self.objective.converted(convert)
        return type(self)(objective, convert(self.rate), momentum, self.nesterov, scales)
