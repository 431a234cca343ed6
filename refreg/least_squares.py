"""Least squares: the normal equations XᵀXβ = Xᵀy, solved exactly."""

from collections.abc import Iterable, Mapping
from fractions import Fraction
from functools import cached_property
from typing import TypeVar

from refreg.errors import Error, counted, quoted
from refreg.exact.linear import Symmetric, dot
from refreg.exact.reading import read_option
from refreg.exact.values import Rational, Undefined
from refreg.points import read_point
from refreg.rows import Sample
from refreg.summary import explained_share

T = TypeVar("T")

ALIASED = Undefined("aliased: this column is an exact combination of earlier ones")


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

    @property
    def weighted(self) -> bool:
        return self.design.weights is not None or self.moments.weight != self.n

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
