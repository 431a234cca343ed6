"""Least squares, by the first-order bound for a change in each column."""

from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property

from refreg.errors import Error
from refreg.exact.distributions import two_sided_p
from refreg.exact.intervals import Interval
from refreg.exact.linear import dot, transpose
from refreg.exact.values import Rational, Undefined, Value
from refreg.moments import predictor_names
from refreg.oracle.references.columns import Floats, r_squared_target, square_bound
from refreg.oracle.targets import Expectations, Expected, Slack, Target, is_small, norm, size
from refreg.regression import SATURATED, Fit
from refreg.rows import Design, HeldRows, Sample


class FitTargets:
    """A fit's values with their allowances, for G = XᵀX and the residual r.

    Ridge is least squares with a row of √penalty for each slope, so G and r include those rows.
    """

    def __init__(self, model: Fit, slack: Slack) -> None:
        self.model, self.slack, self.inverse = model, slack, model.system.inverse
        self.lengths = [norm(row[j]) for j, row in enumerate(model.matrix)]  # ‖xⱼ‖
        self.reaches = [norm(row[j]) for j, row in enumerate(self.inverse)]  # √(G⁻¹)ⱼⱼ
        self.residual = norm(model.yty - dot(model.beta, model.xty))
        self.rho = slack.times(norm(model.yty) + dot([*map(size, model.beta)], self.lengths))
        self.tilt: Interval = slack.times(dot(self.reaches, self.lengths))  # of the columns' span

    @cached_property
    def bounds(self) -> list[Interval]:
        """√(G⁻¹)ⱼⱼ·ρ + e‖r‖·Σ|(G⁻¹)ⱼₖ|·‖xₖ‖ for each coefficient."""
        pull = self.slack.times(self.residual)
        return [
            reach * self.rho + pull * dot([*map(size, row)], self.lengths)
            for reach, row in zip(self.reaches, self.inverse, strict=True)
        ]

    @cached_property
    def coefficients(self) -> list[Expected]:
        return list(map(self.slack.target, self.model.beta, self.bounds))

    @cached_property
    def std_errors(self) -> list[Expected]:
        bounds = [bound / norm(self.model.df or 1) for bound in self.bounds]
        return list(map(self.slack.target, self.model.std_errors.values(), bounds))

    @property
    def p_values(self) -> list[Expected]:
        exact = self.model.p_values.values()
        return list(map(self._p_value, exact, self.coefficients, self.std_errors))

    def _p_value(self, p: Value, beta: Expected, error: Expected) -> Expected:
        """p at both ends of t's interval, and a little for the distribution's own rounding."""
        if not isinstance(beta, Target) or not isinstance(error, Target):
            return error if isinstance(error, Undefined) else None
        if error.allowance > error.nearest / 10:
            return None
        low = max(abs(beta.nearest) - beta.allowance, 0) / (error.nearest + error.allowance)
        high = (abs(beta.nearest) + beta.allowance) / (error.nearest - error.allowance)
        ends = [float(two_sided_p(Fraction(t) ** 2, self.model.df)) for t in (low, high)]
        spread = max(ends[0] - float(p), float(p) - ends[1])
        cancelled = self.slack.basic  # 1 − cdf is the right formula, and loses a tiny p
        return self.slack.target(p, spread + self.slack.e * (100 * ends[0] + cancelled))

    @property
    def quality(self) -> Expectations:
        """The values that are the same for every best set of coefficients."""
        model, bound = self.model, square_bound(self.residual, self.rho)
        return {
            "sse": self.slack.target(model.sse, bound),
            "r_squared": r_squared_target(model.sse, bound, model.sst, model.yty, self.slack),
            "rank": Target(float(model.rank), 0.0, Rational(model.rank)),
        }

    def fitted(self, rows: Sequence[Floats]) -> list[Expected]:
        bound = self.rho + self.tilt * self.residual
        return [self.slack.target(self.model.predict(row), bound) for row in rows]


def sample_of(
    rows: Sequence[Floats], y: Floats, weights: Floats | None = None, intercept: bool = True
) -> Sample:
    names = predictor_names(len(rows[0]) if rows else 1)
    design = Design(tuple(names), "y", 1, intercept, None if weights is None else "weights")
    columns = [*(transpose(rows) or [[]]), y, *([] if weights is None else [weights])]
    held = HeldRows([*names, "y", "weights"][: len(columns)], columns)
    return Sample(design, held.total(design.summarize), held)


def line(slack: Slack, x: Floats, y: Floats) -> Expectations:
    try:
        targets = FitTargets(Fit(sample_of([[value] for value in x], y)), slack)
    except Error as error:
        names = ["intercept", "slope", "slope_std_error", "p_value"]
        return dict.fromkeys(names, Undefined(str(error)))
    if not is_small(targets.tilt):
        return {}
    return {
        "intercept": targets.coefficients[0],
        "slope": targets.coefficients[1],
        "r_squared": targets.quality["r_squared"],
        "slope_std_error": targets.std_errors[1],
        "p_value": targets.p_values[1],
    }


def fit(
    slack: Slack,
    rows: Sequence[Floats],
    y: Floats,
    weights: Floats | None = None,
    intercept: bool = True,
) -> Expectations:
    """Where many coefficients are best, `fitted` holds the ŷ that they all imply."""
    targets = FitTargets(Fit(sample_of(rows, y, weights, intercept)), slack)
    if not is_small(targets.tilt):
        return {}
    if targets.model.aliased:
        return {"fitted": targets.fitted(rows), **targets.quality}
    return {
        "coefficients": targets.coefficients,
        "std_errors": targets.std_errors if targets.model.df else SATURATED,
        "p_values": targets.p_values if targets.model.df else SATURATED,
        **targets.quality,
    }


def ridge(slack: Slack, rows: Sequence[Floats], y: Floats, penalty: float) -> Expectations:
    targets = FitTargets(Fit(sample_of(rows, y), Fraction(penalty)), slack)
    unique = is_small(targets.tilt) and not targets.model.aliased
    return {"coefficients": targets.coefficients} if unique else {}
