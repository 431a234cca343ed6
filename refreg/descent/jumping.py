"""On a quadratic a step is a matrix, so its powers jump straight to any step."""

from fractions import Fraction
from functools import cached_property

from refreg.descent.quadratic import Quadratic
from refreg.descent.rule import State
from refreg.exact.linear import Matrix, Vector, apply, dot, identity, multiply, transpose
from refreg.exact.orbits import Form, Orbit
from refreg.exact.values import Number, Undefined, enclose, sqrt

MAX_NEEDED_BITS = 201
TIE_DIGITS = 1024  # distances that so many digits cannot tell apart count as equal


class Jump:
    """The steps of a run on a quadratic.

    The state is kept as its offset from a stationary point, in the stirred directions only, so
    that a tiny distance keeps its digits. Where there is no such point, the offset is from the
    start, and a last coordinate that is always 1 carries the drift.
    """

    def __init__(self, quadratic: Quadratic, steps: int) -> None:
        self.quadratic, self.rule = quadratic, quadratic.rule
        self._drifts = quadratic.stationary is None
        self._origin = quadratic.stationary or quadratic.start
        self._moving = len(quadratic.stirred)
        self._size = self._moving * (2 if self.rule.momentum else 1) + self._drifts
        units = [self._offset(unit) for unit in identity(self._size)]
        every = range(len(self._origin))
        self._points = [[unit.point[i] for unit in units] for i in every]
        self._velocities = [[unit.velocity[i] for unit in units] for i in every]
        start = self._coordinates(State.at_rest(quadratic.start), 1)
        self._orbit = Orbit(self._step_matrix(units), start)
        self.last = self._orbit.within_range_until(steps)
        self.stopped = "its numbers outgrow any exponent" if self.last < steps else None

    @property
    def exact_until(self) -> int:
        return self._orbit.exact_until(self.last)

    def along(self, k: int, weights: Vector) -> Number:
        """weights·point at step k."""
        return self._from_origin(
            k, apply(transpose(self._points), weights), dot(weights, self._origin)
        )

    def point(self, k: int) -> list[Number]:
        pairs = zip(self._points, self._origin, strict=True)
        return [self._from_origin(k, row, origin) for row, origin in pairs]

    def velocity(self, k: int) -> list[Number]:
        return [self._orbit.linear(k, row) for row in self._velocities]

    def gradient(self, k: int) -> list[Number]:
        return [self._orbit.linear(k, row) for row in self._gradients]

    def loss(self, k: int) -> Number:
        return self._orbit.quadratic(k, self._rise, self.rule.objective.value(self._origin))

    def distance(self, k: int) -> Number:
        """From step k to the stationary point, on the scale on which descent moves."""
        return sqrt(self._orbit.quadratic(k, self._metric, Fraction(0)))

    def first_within(self, distance: Number) -> int | Undefined:
        """The first step of a converging run that is this near to its limit.

        Momentum can swing through the limit, so a few later steps must be that near too.
        """
        mu = self.rule.momentum
        later = [*range(0, 8 * (stride := 1 + int(1 / (1 - mu)) // 2), stride), 1] if mu else [0]
        digits = 64

        def is_within(k: int) -> bool:
            nonlocal digits  # once the enclosures have grown too wide, they are for later steps too
            while True:
                squared = self._metric.enclosed(self._orbit.enclosed(k, digits), digits)
                gap = squared - enclose(distance, digits) ** 2
                if 0 not in gap or digits >= TIE_DIGITS:
                    return gap.low <= 0
                digits *= 2

        def is_near(k: int) -> bool:
            return all(is_within(k + j) for j in later)

        if not self._size or is_near(0):
            return 0
        top = next((j for j in range(MAX_NEEDED_BITS) if is_near(2**j)), None)
        if top is None:
            return Undefined("it would take more than 1e60 steps")
        far = (1 << top) // 2
        for j in reversed(range(top - 1)):  # one bit at a time, so each try costs one product
            far += 0 if is_near(far + 2**j) else 2**j
        return far + 1

    def _from_origin(self, k: int, row: Vector, origin: Fraction) -> Number:
        if self._drifts:  # inside the orbit, an origin that cancels can be seen to
            return self._orbit.linear(k, [*row[:-1], origin])
        return self._orbit.linear(k, row, origin)

    def _offset(self, coordinates: Vector) -> State:
        """The change of point and velocity that some coordinates stand for."""
        basis, scales, moving = self.quadratic.stirred.basis, self.quadratic.scales, self._moving
        columns = [[row[i] for row in basis] for i in range(len(scales))]
        speeds = coordinates[moving : 2 * moving] if self.rule.momentum else [0] * moving
        velocity = [Fraction(b) / s for b, s in zip(apply(columns, speeds), scales, strict=True)]
        return State(apply(columns, coordinates[:moving]), velocity)

    def _coordinates(self, state: State, one: int) -> list[Fraction]:
        stirred = self.quadratic.stirred
        offset = [w - origin for w, origin in zip(state.point, self._origin, strict=True)]
        speeds = stirred.coordinates(self.quadratic.scaled(state.velocity))
        extra = [Fraction(one)] * self._drifts
        return stirred.coordinates(offset) + (speeds if self.rule.momentum else []) + extra

    def _step_matrix(self, units: list[State]) -> Matrix:
        """Read off the one update rule, by giving it each unit offset in turn."""

        def stepped(offset: State) -> list[Fraction]:
            point = [origin + w for origin, w in zip(self._origin, offset.point, strict=True)]
            return self._coordinates(self.rule.advance(State(point, offset.velocity)), 1)

        columns = [stepped(unit) for unit in units]
        if self._drifts:
            *others, drift = columns
            columns = [[a - b for a, b in zip(each, drift, strict=True)] for each in others]
            columns.append(drift)
        return transpose(columns)

    @cached_property
    def _gradients(self) -> Matrix:
        rows = multiply(self.quadratic.hessian, self._points)
        if self._drifts:
            for row, first in zip(rows, self.quadratic.first_gradient, strict=True):
                row[-1] = first
        return rows

    @cached_property
    def _rise(self) -> Form:
        """f(w) − f(origin) = (w − origin)·(the mean of the gradients at the two points)."""
        halves = [[Fraction(entry, 2) for entry in row] for row in self._gradients]
        if self._drifts:
            for row in halves:
                row[-1] *= 2
        return Form(multiply(transpose(self._points), halves))

    @cached_property
    def _metric(self) -> Form:
        weighted = multiply(self.quadratic.curvature.m, self._points)
        return Form(multiply(transpose(self._points), weighted))
