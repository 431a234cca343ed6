"""How far a float run of descent can drift from the exact one.

Each step adds a rounding error δ, which every later step multiplies by its step matrix A. So
step k is within e·Σⱼ |Aₖ₋₁⋯Aⱼ|·δⱼ. The absolute value comes after the product: taken before, it
would grow without limit on runs that converge.
"""

import math
from itertools import islice
from operator import add

from refreg.descent.objectives import Batches, Curve, Objective, SquaredLoss
from refreg.descent.rule import Rule, State
from refreg.exact.linear import Matrix, Vector, apply, dot, identity, multiply, transpose
from refreg.oracle.targets import Slack


class Drift:
    """Bounds for a run of any rule. They need few digits, so they follow it in floats.

    >>> from fractions import Fraction
    >>> from refreg.exact.polynomials import Polynomial
    >>> square = Curve(Polynomial.from_coefficients([3, 0, 10]), ["x"])
    >>> [f"{b:.0e}" for b in Drift(Rule(square, Fraction(1, 50)), [10], 5, Slack(0)).at(5)]
    ['1e-13']
    """

    def __init__(self, rule: Rule, start: Vector, steps: int, slack: Slack) -> None:
        self.rule, self.slack, self.size = rule.converted(float), slack, len(start)
        self.states = list(islice(self.rule.states(list(map(float, start))), steps + 1))
        self.matrices = [self._matrix(state, k) for k, state in enumerate(self.states[:-1])]
        self.errors = [self._flat(State.at_rest([abs(w) for w in self.states[0].point]))]
        for k, state in enumerate(self.states[:-1]):
            self.errors.append(self._error(state, k))

    def at(self, step: int) -> list[float]:
        """The allowance of each parameter after so many steps."""
        units = identity(len(self.errors[0]))[: self.size]
        carried = [list(map(float, unit)) for unit in units]  # the product of the later matrices
        bounds = [0.0] * self.size
        for k in range(step, -1, -1):
            added = apply([list(map(abs, row)) for row in carried], self.errors[k])
            bounds = [bound + more for bound, more in zip(bounds, added, strict=True)]
            carried = multiply(carried, self.matrices[k - 1]) if k else carried
        return [self.slack.e * bound for bound in bounds]

    def at_most(self, step: int, reach: Vector) -> list[float]:
        """A wider bound that takes no steps, for a quadratic whose parameters stay within `reach`.

        With every δ at its largest, only S = Σ|Aʲ| is needed, and S(2m) ≤ S(m) + |Aᵐ|·S(m).
        """
        slopes = gradient_sizes(self.rule.objective, reach)
        total = self._error(State(reach, [g / (1 - self.rule.momentum) for g in slopes]), 0)
        power = self.matrices[0]
        for _ in range(step.bit_length()):
            more = apply([list(map(abs, row)) for row in power], total)
            total, power = list(map(add, total, more)), multiply(power, power)
        return [self.slack.e * bound for bound in total[: self.size]]

    def _flat(self, state: State) -> list[float]:
        return [*state.point, *(state.velocity if self.rule.momentum else ())]

    def _matrix(self, state: State, step: int) -> Matrix:
        """What the rule itself does to a small change in each part of the state."""
        rule, size = self.rule, self.size
        bowl = SquaredLoss(
            _in_use(rule.objective, step).curvature(state.point), [0.0] * size, 0.0, 0.5
        )
        linear = Rule(bowl, rule.rate, rule.momentum, rule.nesterov, rule.scales)
        parts = range(len(self._flat(state)))
        units = ([float(i == j) for j in range(2 * size)] for i in parts)
        return transpose([self._flat(linear.advance(State(u[:size], u[size:]))) for u in units])

    def _error(self, state: State, step: int) -> list[float]:
        """δ: the step itself, with every term made positive, and a floor for underflow.

        The point counts with its latest error, which is all there is where a step lands on 0.
        """
        rule, floor = self.rule, self.slack.precision.least
        point, velocity = ([abs(part) + floor for part in parts] for parts in state)
        point = [w + self.slack.e * d for w, d in zip(point, self.errors[step], strict=False)]
        gradient = [g + floor for g in gradient_sizes(rule.objective, point, step)]
        velocity = list(rule.velocity(velocity, gradient))
        away = [-d for d in rule.direction(velocity, gradient)]
        return self._flat(State(rule.move(point, away), velocity))


def gradient_sizes(objective: Objective, point: Vector, step: int = 0) -> list[float]:
    """The gradient on absolute values, which is what its rounding error is relative to."""
    point, objective = list(map(abs, point)), _in_use(objective, step)
    if isinstance(objective, Curve):
        return objective.converted(abs).gradient(point)
    lengths = column_lengths(objective)
    reach = dot(lengths, point) + math.sqrt(objective.yty)
    return [2 * objective.scale * length * reach for length in lengths]


def column_lengths(loss: SquaredLoss) -> list[float]:
    return [math.sqrt(row[j]) for j, row in enumerate(loss.xtx)]


def _in_use(objective: Objective, step: int) -> Curve | SquaredLoss:
    if isinstance(objective, Batches):
        objective = objective.batches[step % len(objective.batches)]
    if not isinstance(objective, Curve | SquaredLoss):
        raise TypeError(f"no bound is known for {type(objective).__name__}")
    return objective
