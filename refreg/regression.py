"""Least squares: the normal equations XᵀXβ = Xᵀy, solved exactly."""

from collections.abc import Iterable, Mapping
from functools import cached_property

from refreg.errors import Error, counted, quoted
from refreg.exact.linear import Symmetric, dot
from refreg.exact.values import Rational, Undefined, Value, defined, sqrt
from refreg.points import read_point
from refreg.result import Result
from refreg.rows import Sample
from refreg.summary import explained_share


class Fit(Result):
    """The coefficients that make Σ(y − ŷ)² least, and what follows from them."""

    presenter = "fit"
    _fields = ("n", "dropped", "rank", "coefficients", "std_errors", "sse", "r_squared")

    def __init__(self, sample: Sample) -> None:
        self.sample = sample
        self.design, self.moments, rows = sample
        self.terms, self.n = self.design.terms, self.moments.n
        self.dropped, self.floats = (rows.dropped, rows.floats) if rows else (0, None)
        least = 1 + self.design.intercept
        if self.n < least:
            raise Error(f"a fit requires at least {counted(least, 'data point')}, not {self.n}")
        xtx, self._xty, self._yty = sample.normal_equations()
        self._system = Symmetric(xtx)
        self.rank = len(self._system.independent)
        if self.rank < least:
            names = ", ".join(map(quoted, self.design.predictors))
            raise Error(f"{names} is constant, so no slope can be found")
        self._beta = self._system.solve(self._xty)

    def _by_term(self, values: Iterable[Value]) -> dict[str, Value]:
        aliased = Undefined("aliased: this column is an exact combination of earlier ones")
        return {
            term: value if j in self._system.independent else aliased
            for j, (term, value) in enumerate(zip(self.terms, values, strict=True))
        }

    @cached_property
    def coefficients(self) -> Mapping[str, Value]:
        return self._by_term(map(Rational, self._beta))

    @property
    def intercept(self) -> Rational:
        return Rational(self._beta[0] if self.design.intercept else 0)

    @property
    def slope(self) -> Rational:
        if len(self.design.columns) > 1:
            raise Error("this model has several slopes: see its coefficients")
        return Rational(self._beta[-1])

    @cached_property
    def sse(self) -> Rational:
        """At the optimum, Σ(y − ŷ)² = yᵀy − βᵀXᵀy."""
        return Rational(self._yty - dot(self._beta, self._xty))

    @property
    def sst(self) -> Rational:
        """The squared error of the model with no predictor: about ȳ, or about 0."""
        return self.moments.scatter(-1, -1) if self.design.intercept else Rational(self._yty)

    @property
    def r_squared(self) -> Rational | Undefined:
        return explained_share(self.sse, self.sst)

    @property
    def residual_variance(self) -> Rational | Undefined:
        if self.n == self.rank:
            return Undefined("no degrees of freedom are left: there are as many terms as points")
        return Rational(self.sse / (self.n - self.rank))

    @property
    def residual_std(self) -> Value:
        variance = self.residual_variance
        return variance if isinstance(variance, Undefined) else sqrt(variance)

    @cached_property
    def std_errors(self) -> Mapping[str, Value]:
        """√(s²·(XᵀX)⁻¹ⱼⱼ)."""
        if isinstance(self.residual_variance, Undefined):
            return self._by_term(self.residual_variance for _ in self.terms)
        variance = defined(self.residual_variance)
        return self._by_term(sqrt(variance * entry) for entry in self._system.inverse_diagonal)

    def predict(self, point: object) -> Rational:
        """ŷ at one point: a number, or a value for each predictor, in order or by name."""
        values = read_point(point, self.design.predictors, "the point", self.floats or "binary")
        return Rational(dot(self._beta, self.design.expand(values)))
