"""The regression report: a least-squares model, and how far it can be trusted."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cached_property, partial
from math import prod
from typing import NamedTuple

from refreg import inference
from refreg.errors import Error
from refreg.exact.distributions import t_quantile
from refreg.exact.intervals import Interval
from refreg.exact.linear import Vector, apply, dot
from refreg.exact.reading import read_option
from refreg.exact.values import Rational, Real, Undefined, Value, derived, sqrt
from refreg.inference import Anova, Bounds, Source, where_defined
from refreg.least_squares import LeastSquares
from refreg.residuals import NO_ROWS, Residuals
from refreg.result import Result
from refreg.rows import Rows, Sample

LEAST_LEVEL = Fraction(1, 1000)

SATURATED = Undefined("no degrees of freedom are left: there are as many terms as points")
SHRUNK = Undefined("ridge biases the coefficients, so the formulas of least squares do not hold")
UNDETERMINED = Undefined("the point breaks the relation that the aliased columns have in the data")

root = where_defined(sqrt)
times = where_defined(lambda a, b: Rational(a * b))


class Prediction(NamedTuple):
    point: Mapping[str, Rational]
    value: Rational
    std_error: Value
    confidence_interval: Bounds  # for the mean of y at this point
    prediction_interval: Bounds  # for one new y, of weight 1


class Fit(LeastSquares, Result):
    """A fitted model with its whole report. Each figure is computed when it is first asked for.

    `points` are where the report predicts, and `level` is that of every interval.
    """

    presenter = "fit"
    _fields = (
        *("response", "predictors", "weights", "ridge", "n", "dropped", "rank", "df", "aliased"),
        *("coefficients", "std_errors", "t_values", "p_values", "level", "confidence_intervals"),
        *("sse", "r_squared", "adjusted_r_squared", "residual_std", "anova", "f_statistic"),
        *("f_p_value", "log_likelihood", "aic", "bic", "predictions", "prediction_intervals"),
        "floats",
    )

    def __init__(
        self,
        sample: Sample,
        ridge: object = 0,
        points: Iterable[object] = (),
        level: object = Fraction(95, 100),
    ) -> None:
        self.level = Rational(read_option(level, "level"))
        if not LEAST_LEVEL <= self.level < 1:
            raise Error("level must be at least 0.001 and below 1, as 0.95 is")
        super().__init__(sample, ridge)
        self.predictors, self.response = self.design.predictors, self.design.response
        self.weights, self.points = self.design.weights, list(map(self.read, points))

    @property
    def df(self) -> int:
        """The residuals' degrees of freedom."""
        return self.n - self.rank

    @cached_property
    def residual_variance(self) -> Rational | Undefined:
        """s² = SSE / (n − rank)."""
        return SHRUNK if self.ridge else Rational(self.sse / self.df) if self.df else SATURATED

    @property
    def residual_std(self) -> Value:
        return root(self.residual_variance)

    @cached_property
    def _variances(self) -> list[Value]:
        """s²·(XᵀX)⁻¹ⱼⱼ."""
        if isinstance(self.residual_variance, Undefined):
            return [self.residual_variance] * len(self.terms)
        return [times(self.residual_variance, entry) for entry in self.system.inverse_diagonal]

    @cached_property
    def std_errors(self) -> Mapping[str, Value]:
        return self._by_term(map(root, self._variances))

    @cached_property
    def t_values(self) -> Mapping[str, Value]:
        return self._by_term(map(inference.t_value, self.beta, self._variances))

    @cached_property
    def p_values(self) -> Mapping[str, Value]:
        pairs = zip(self.beta, self._variances, strict=True)
        return self._by_term(inference.p_value(*pair, self.df) for pair in pairs)

    @cached_property
    def critical_t(self) -> Value:
        """How many standard errors an interval reaches to each side."""
        variance = self.residual_variance
        return variance if isinstance(variance, Undefined) else t_quantile(self.level, self.df)

    @cached_property
    def confidence_intervals(self) -> Mapping[str, Bounds]:
        return {
            term: inference.bounds(beta, self.std_errors[term], self.critical_t)
            for term, beta in self.coefficients.items()
        }

    @cached_property
    def anova(self) -> Anova | Undefined:
        """SST, split into what the predictors explain and what they leave."""
        if self.ridge:
            return SHRUNK
        slopes, explained = self.rank - self.design.intercept, Rational(self.sst - self.sse)
        return Anova(
            Source(slopes, explained, Rational(explained / slopes)),
            Source(self.df, self.sse, self.residual_variance),
            Source(slopes + self.df, self.sst, Rational(self.sst / (slopes + self.df))),
        )

    @property
    def adjusted_r_squared(self) -> Value:
        if isinstance(self.anova, Undefined):
            return self.anova
        return inference.adjusted_share(self.residual_variance, self.r_squared, self.anova.total)

    @cached_property
    def f_statistic(self) -> Value:
        if isinstance(self.anova, Undefined):
            return self.anova
        return inference.f_ratio(self.anova.regression.mean_square, self.residual_variance)

    @cached_property
    def f_p_value(self) -> Value:
        return inference.f_p_value(self.f_statistic, self.rank - self.design.intercept, self.df)

    @cached_property
    def log_likelihood(self) -> Value:
        if self.ridge:
            return SHRUNK
        if not self.weighted:
            return inference.log_likelihood(self.sse, self.n, Rational(0))
        if (rows := self.sample.rows) is None:
            return NO_ROWS
        log_weights = Real(partial(inference.log_of_product, partial(_weight_products, rows)))
        return inference.log_likelihood(self.sse, self.n, log_weights)

    @cached_property
    def aic(self) -> Value:
        return inference.information_criterion(self.log_likelihood, self.rank, 2)

    @cached_property
    def bic(self) -> Value:
        log_n = derived(Interval.ln, self.n)
        return inference.information_criterion(self.log_likelihood, self.rank, log_n)

    def prediction(self, point: object) -> Prediction:
        """ŷ at one point, with its two intervals."""
        values = self.read(point)
        terms = self.design.expand(values)
        y, spread = Rational(dot(self.beta, terms)), self._spread(terms)
        error = root(times(self.residual_variance, spread))
        wider = spread if isinstance(spread, Undefined) else 1 + spread
        return Prediction(
            dict(zip(self.predictors, map(Rational, values), strict=True)),
            y,
            error,
            inference.bounds(y, error, self.critical_t),
            inference.bounds(y, root(times(self.residual_variance, wider)), self.critical_t),
        )

    def _spread(self, terms: Vector) -> Fraction | Undefined:
        """xᵀ(XᵀX)⁻¹x: the variance of ŷ, in units of σ²."""
        solution = self.system.solve(terms)
        if self.aliased and apply(self.xtx, solution) != terms:
            return UNDETERMINED
        return Fraction(dot(terms, solution))

    @property
    def predictions(self) -> list[Rational]:
        return list(map(self.predict, self.points))

    @cached_property
    def prediction_intervals(self) -> Sequence[Prediction]:
        return list(map(self.prediction, self.points))

    @cached_property
    def diagnostics(self) -> Residuals:
        """Every row with its ŷ, residual and leverage: a result of its own, from a second pass."""
        return Residuals(self)

    @property
    def fitted(self) -> Sequence[Rational] | Undefined:
        return self.diagnostics.fitted if self.sample.rows else NO_ROWS

    @property
    def residuals(self) -> Sequence[Rational] | Undefined:
        return self.diagnostics.residuals if self.sample.rows else NO_ROWS

    @property
    def leverage(self) -> Sequence[Rational] | Undefined:
        return self.diagnostics.leverage if self.sample.rows else NO_ROWS


def _weight_products(rows: Rows) -> Iterator[Fraction]:
    """The weights other than 0, multiplied a few at a time while the integers are short."""
    for *_, weights in rows.chunks():
        used = list(filter(None, weights.integers))
        for start in range(0, len(used), 32):
            batch = used[start : start + 32]
            yield Fraction(prod(batch), weights.denominator ** len(batch))
