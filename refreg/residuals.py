"""A model beside each of its rows: ŷ, the residual y − ŷ, and the leverage."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cached_property, partial, reduce
from itertools import repeat
from operator import add, mul

from refreg.errors import Error
from refreg.exact.linear import integer_matrix
from refreg.exact.sums import Column, over_one_denominator
from refreg.exact.values import Rational, Undefined
from refreg.least_squares import LeastSquares
from refreg.result import Result

NO_ROWS = Undefined("this needs the rows, and the fit was made from their sums")


class Residuals(Result):
    """A second pass, over every row that was used. Residuals are not scaled by their weights."""

    presenter = "residuals"
    _fields = ("n", "dropped", "fitted", "residuals", "leverage")

    def __init__(self, model: LeastSquares) -> None:
        if model.sample.rows is None:
            raise Error(NO_ROWS.reason)
        self.model, self.rows = model, model.sample.rows
        self.n, self.dropped = model.n, model.dropped

    def chunks(self) -> Iterator[tuple[Column, Column]]:
        """ŷ and y − ŷ."""
        for chunk in self.rows.chunks():
            fitted = _combination(self.model.beta, self._terms(chunk))
            yield fitted, _combination([1, -1], [chunk[len(self.model.design.predictors)], fitted])

    @cached_property
    def fitted(self) -> list[Rational]:
        return [value for fitted, _ in self.chunks() for value in _rationals(fitted)]

    @cached_property
    def residuals(self) -> list[Rational]:
        return [value for _, residuals in self.chunks() for value in _rationals(residuals)]

    @cached_property
    def leverage(self) -> list[Rational]:
        """h = w·xᵀ(XᵀWX)⁻¹x: how far ŷ moves when this row's y moves by 1."""
        inverse, denominator = integer_matrix(self.model.system.inverse)
        leverage = []
        for chunk in self.rows.chunks():
            terms = self._terms(chunk)
            products = [
                _combination(row, terms).times(x) for row, x in zip(inverse, terms, strict=True)
            ]
            h = _combination([Fraction(1, denominator)] * len(terms), products)
            leverage += _rationals(h if self.model.design.weights is None else h.times(chunk[-1]))
        return leverage

    def _terms(self, chunk: Sequence[Column]) -> list[Column]:
        """The columns of X."""
        design = self.model.design
        predictors, powers = chunk[: len(design.predictors)], range(1, design.degree + 1)
        ones = [chunk[0].power(0)] * design.intercept
        return ones + [x.power(k) for x in predictors for k in powers]


def _combination(factors: Sequence[Fraction | int], columns: Sequence[Column]) -> Column:
    """Σ factor·column, row by row."""
    scaled = [Fraction(f, column.denominator) for f, column in zip(factors, columns, strict=True)]
    integers, denominator = over_one_denominator(scaled)
    terms = [map(mul, repeat(f), c.integers) for f, c in zip(integers, columns, strict=True)]
    return Column(list(reduce(partial(map, add), terms)), denominator)


def _rationals(column: Column) -> list[Rational]:
    return [Rational(integer, column.denominator) for integer in column.integers]
