"""Costs, gradients and runs of descent."""

import math
from collections.abc import Sequence
from fractions import Fraction
from functools import cache

from refreg.descent.jumping import Jump
from refreg.descent.marching import March
from refreg.descent.objectives import Batches, Curve, SquaredLoss, find_loss
from refreg.descent.quadratic import Quadratic
from refreg.descent.rule import Rule
from refreg.exact.linear import dot
from refreg.exact.polynomials import Polynomial
from refreg.exact.values import Number
from refreg.oracle.references.columns import Floats, square_bound
from refreg.oracle.references.drift import Drift, column_lengths, gradient_sizes
from refreg.oracle.references.fits import sample_of
from refreg.oracle.targets import Expectations, Expected, Slack, size

LISTED_STEPS = 120  # longer runs are graded on where they end


def loss_target(
    loss: SquaredLoss, value: Number, point: Floats, moved: Floats, slack: Slack
) -> Expected:
    """The loss at a point that may itself be off by `moved`."""
    rough = loss.converted(float)
    change = [slack.e * abs(w) + more for w, more in zip(point, moved, strict=True)]
    rho = slack.e * math.sqrt(rough.yty) + dot(column_lengths(rough), change)
    residual = (size(float(value)) / size(loss.scale)).sqrt()
    return slack.target(value, square_bound(residual, size(rho)) * size(loss.scale))


def cost(slack: Slack, rows: Sequence[Floats], y: Floats, loss: str, point: Floats) -> Expectations:
    objective, exact = _squared_loss(rows, y, loss), list(map(Fraction, point))
    bounds = [2 * slack.e * g for g in gradient_sizes(objective.converted(float), point)]
    return {
        "cost": loss_target(objective, objective.value(exact), point, [0] * len(point), slack),
        "gradient": list(map(slack.target, objective.gradient(exact), bounds)),
    }


def minimize(
    slack: Slack, polynomial: Floats, start: float, rate: float, steps: int
) -> Expectations:
    rule, terms = Rule(curve_of(polynomial), Fraction(rate)), len(polynomial)
    run = RunTargets(March(rule, [Fraction(start)], steps, max(terms - 1, 1), 4 * terms), slack)
    points = [run.point(k)[0] for k in range(steps + 1)] if steps <= LISTED_STEPS else None
    return {"points": points, "final": run.point(steps)[0]}


def descent(
    slack: Slack,
    rows: Sequence[Floats],
    y: Floats,
    loss: str,
    start: Floats,
    rate: float,
    steps: int,
    momentum: float = 0.0,
    size: int | None = None,
    nesterov: bool = False,
) -> Expectations:
    whole, period = _squared_loss(rows, y, loss), -(-len(y) // (size or len(y)))
    rule = Rule(objective_of(rows, y, loss, size), Fraction(rate), Fraction(momentum), nesterov)
    first = list(map(Fraction, start))
    exact: March | Jump
    if period == 1 and steps > LISTED_STEPS:
        exact = Jump(Quadratic(rule, whole.hessian(), first), steps)
    else:
        exact = March(rule, first, steps, 2, 2 * len(start) ** 2, period)
    run = RunTargets(exact, slack)
    if steps > LISTED_STEPS:
        return {"final": run.point(steps)}
    return {
        "points": [run.point(k) for k in range(steps + 1)],
        "final": run.point(steps),
        "losses": [run.loss(whole, k) for k in range(steps + 1)],
    }


class RunTargets:
    """Each step's values with their allowances. `exact` holds the run's true steps."""

    def __init__(self, exact: March | Jump, slack: Slack) -> None:
        self.exact, self.slack, self.start = exact, slack, exact.point(0)
        self.drift = Drift(exact.rule, self.start, exact.last, slack)
        self._bounds = cache(self._checked_bounds)

    def point(self, step: int) -> list[Expected]:
        if (bounds := self._bounds(step)) is None:
            return [None] * len(self.start)
        return list(map(self.slack.target, self.exact.point(step), bounds))

    def loss(self, loss: SquaredLoss, step: int) -> Expected:
        if (bounds := self._bounds(step)) is None:
            return None
        point = self.drift.states[step].point
        return loss_target(loss, self.exact.loss(step), point, bounds, self.slack)

    def _checked_bounds(self, step: int) -> list[float] | None:
        """None where the run has lost its digits, or its squares would overflow."""
        if step > self.exact.last:
            return None
        bounds, precision = self.drift.at(step), self.slack.precision
        reach = max(abs(w) for state in self.drift.states[: step + 1] for w in state.point)
        lost = not self.slack.leaves_digits(bounds, reach)
        return None if lost or reach > math.sqrt(precision.largest) / 2**20 else bounds


def curve_of(polynomial: Floats) -> Curve:
    return Curve(Polynomial.from_coefficients(map(Fraction, polynomial)), ["x"])


def objective_of(
    rows: Sequence[Floats], y: Floats, loss: str, size: int | None
) -> SquaredLoss | Batches:
    whole = _squared_loss(rows, y, loss)
    cuts = [slice(i, i + size) for i in range(0, len(y), size)] if size else []
    batches = [_squared_loss(rows[cut], y[cut], loss) for cut in cuts]
    return Batches(whole, batches) if batches[1:] else whole


def _squared_loss(rows: Sequence[Floats], y: Floats, loss: str) -> SquaredLoss:
    return SquaredLoss.of(sample_of(rows, y), find_loss(loss))
