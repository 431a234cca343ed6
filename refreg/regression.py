"""Least squares: the normal equations XᵀXβ = Xᵀy, solved exactly."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from math import prod
from typing import NamedTuple, TypeVar

from refreg import inference
from refreg.errors import Error, counted, quoted
from refreg.exact.distributions import t_quantile
from refreg.exact.linear import Symmetric, Vector, apply, dot
from refreg.exact.reading import read_option
from refreg.exact.values import Rational, Undefined, Value, sqrt
from refreg.inference import Anova, Bounds, Source, where_defined
from refreg.points import read_point
from refreg.result import Result
from refreg.rows import Rows, Sample
from refreg.summary import explained_share

T = TypeVar("T")

LEAST_LEVEL = Fraction(1, 1000)

ALIASED = Undefined("aliased: this column is an exact combination of earlier ones")
SATURATED = Undefined("no degrees of freedom are left: there are as many terms as points")
SHRUNK = Undefined("ridge biases the coefficients, so the formulas of least squares do not hold")
UNDETERMINED = Undefined("the point breaks the relation that the aliased columns have in the data")
NO_ROWS = Undefined("this needs the rows, and the fit was made from their sums")

root = where_defined(sqrt)
times = where_defined(lambda a, b: Rational(a * b))


class Prediction(NamedTuple):
    point: Mapping[str, Rational]
    value: Rational
    std_error: Value
    confidence_interval: Bounds  # for the mean of y at this point
    prediction_interval: Bounds  # for one new y, of weight 1


class LeastSquares:
    """The coefficients that make Σw(y − ŷ)² + ridge·Σβ² least. The intercept is not penalized."""

    def __init__(self, sample: Sample, ridge: object = 0) -> None:
        self.sample, self.ridge = sample, Rational(read_option(ridge, "ridge"))
        if self.ridge < 0:
            raise Error("ridge must not be negative")
        self.design, self.moments, rows = sample
        self.terms, self.n = self.design.terms, self.moments.n
        self.dropped, self.floats = (rows.dropped, rows.floats) if rows else (0, None)
        least = 1 + (self.design.intercept and not self.ridge)
        if self.n < least:
            raise Error(f"a fit requires at least {counted(least, 'data point')}, not {self.n}")
        self.xtx, self.xty, self.yty = sample.normal_equations()
        self.system = Symmetric(self.matrix)
        if len(self.system.independent) < least:
            state = "constant" if self.design.intercept else "always 0"
            only, *others = self.design.predictors
            who = "every predictor" if others else quoted(only)
            raise Error(f"{who} is {state}, so no slope can be found")
        self.beta = self.system.solve(self.xty)  # 0 for an aliased term

    @property
    def matrix(self) -> list[list[Fraction]]:
        """XᵀX, with the penalty added along its diagonal."""
        rows = [row.copy() for row in self.xtx]
        for j in range(self.design.intercept, len(rows)):
            rows[j][j] += self.ridge
        return rows

    @cached_property
    def rank(self) -> int:
        return len((Symmetric(self.xtx) if self.ridge else self.system).independent)

    @cached_property
    def aliased(self) -> list[str]:
        return [term for j, term in enumerate(self.terms) if j not in self.system.independent]

    def _by_term(self, values: Iterable[T]) -> dict[str, T | Undefined]:
        return dict(zip(self.terms, values, strict=True)) | dict.fromkeys(self.aliased, ALIASED)

    @cached_property
    def coefficients(self) -> Mapping[str, Rational | Undefined]:
        return self._by_term(map(Rational, self.beta))

    @property
    def intercept(self) -> Rational:
        return Rational(self.beta[0] if self.design.intercept else 0)

    @property
    def slope(self) -> Rational:
        if len(self.design.columns) > 1:
            raise Error("this model has several slopes: see its coefficients")
        return Rational(self.beta[-1])

    @cached_property
    def sse(self) -> Rational:
        """At the optimum, Σ(y − ŷ)² = yᵀy − βᵀXᵀy − ridge·Σβ²."""
        slopes = self.beta[self.design.intercept :]
        penalty = self.ridge * dot(slopes, slopes) if self.ridge else 0
        return Rational(self.yty - dot(self.beta, self.xty) - penalty)

    @property
    def sst(self) -> Rational:
        """The squared error of the model with no predictor: about ȳ, or about 0."""
        return self.moments.scatter(-1, -1) if self.design.intercept else Rational(self.yty)

    @property
    def r_squared(self) -> Rational | Undefined:
        return explained_share(self.sse, self.sst)

    def predict(self, point: object) -> Rational:
        """ŷ at one point: a number, or a value for each predictor, in order or by name."""
        return Rational(dot(self.beta, self.design.expand(self.read(point))))

    def read(self, point: object) -> list[Fraction]:
        return read_point(point, self.design.predictors, "the point", self.floats or "binary")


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
        rows = self.sample.rows
        if self.ridge:
            return SHRUNK
        if self.weights is None or rows is None:
            if self.moments.weight != self.n:
                return NO_ROWS
            return inference.log_likelihood(self.sse, self.n, Rational(0))
        log_weights = inference.log_of_product(lambda: _weight_products(rows))
        return inference.log_likelihood(self.sse, self.n, log_weights)

    @cached_property
    def aic(self) -> Value:
        return inference.information_criterion(self.log_likelihood, self.rank, 2)

    @cached_property
    def bic(self) -> Value:
        log_n = inference.log_of_product(lambda: [self.n])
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


def _weight_products(rows: Rows) -> Iterator[Fraction]:
    """The weights other than 0, multiplied a few at a time while the integers are short."""
    for *_, weights in rows.chunks():
        used = list(filter(None, weights.integers))
        for start in range(0, len(used), 32):
            batch = used[start : start + 32]
            yield Fraction(prod(batch), weights.denominator ** len(batch))
