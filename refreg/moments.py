"""The sums that one pass over the rows leaves behind. Nearly every answer is a formula on them."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from fractions import Fraction
from operator import add, sub, truediv
from typing import Any

from refreg.errors import Error, counted
from refreg.exact.linear import Symmetric
from refreg.exact.reading import read_option, read_whole
from refreg.exact.sums import Column, mirrored, sums_and_products
from refreg.exact.values import Rational, Undefined, Value, signed_root, sqrt


class Moments:
    """For some named columns: n, the total weight, each Σx and each Σxy.

    Moments add exactly, so pieces of a data set give the same total in any order.

    >>> first = Moments.of(["x"], [Column([1, 2])])
    >>> (first + Moments.of(["x"], [Column([6])])).variance(0)
    Rational(7, 1)
    """

    def __init__(
        self,
        names: Sequence[str],
        n: int,
        weight: Fraction,
        sums: Sequence[Fraction],
        products: Sequence[Sequence[Fraction]],
    ) -> None:
        self.names, self.n, self.weight = tuple(names), n, weight
        self.sums, self.products = tuple(sums), tuple(map(tuple, products))

    @classmethod
    def of(
        cls, names: Sequence[str], columns: Sequence[Column], weights: Column | None = None
    ) -> Moments:
        """The moments of some rows. A row of zero weight does not count towards n."""
        n, weighted = len(columns[0].integers), columns
        if weights is not None:
            if (least := min(weights.integers, default=0)) < 0:
                raise Error(f"a weight is negative: {Rational(least, weights.denominator):.10g}")
            n -= weights.integers.count(0)
            weighted = [column.times(weights) for column in columns]
        weight = Fraction(n) if weights is None else weights.total()
        return cls(names, n, weight, *sums_and_products(weighted, columns))

    @classmethod
    def from_sums(
        cls,
        n: object,
        sums: Sequence[object],
        products: Sequence[Sequence[object]],
        names: Sequence[str] | None = None,
    ) -> Moments:
        """Moments from published figures: n, each Σx, and the table of each Σxy.

        >>> Moments.from_sums(5, [25, 50], [[155, 311], [311, 642]]).covariance(0, 1)
        Rational(61, 4)
        """
        count, size = read_whole(n, "n", 1), len(sums)
        names = names or ([*predictor_names(size - 1), "y"] if size > 1 else ["x"])
        if {len(names), len(products), *map(len, products)} != {size}:
            raise Error(f"{size} sums need {size} names and {size} × {size} products")
        table = [[read_option(product, "products") for product in row] for row in products]
        moments = cls(names, count, Fraction(count), [read_option(s, "sums") for s in sums], table)
        if moments.products != tuple(zip(*table, strict=True)):
            raise Error("the products must be symmetric: Σxy is Σyx")
        gram = Symmetric(moments.gram())
        if not gram.semidefinite or len(gram.independent) > count:
            raise Error(f"no {counted(count, 'row')} have these sums: were they rounded?")
        return moments

    def __add__(self, other: Moments) -> Moments:
        return self._combined(other, add) if isinstance(other, Moments) else NotImplemented

    def __sub__(self, part: Moments) -> Moments:
        """The moments of the other rows, given those of some of these rows."""
        return self._combined(part, sub) if isinstance(part, Moments) else NotImplemented

    def _combined(self, other: Moments, by: Callable[[Any, Any], Any]) -> Moments:
        if self.names != other.names:
            raise Error("only moments of the same columns can be added or subtracted")
        if (n := by(self.n, other.n)) < 0:
            raise Error(f"cannot take {counted(other.n, 'row')} from {self.n}")
        rows = enumerate(zip(self.products, other.products, strict=True), 1)
        products = mirrored([[*map(by, a[:count], b)] for count, (a, b) in rows])
        sums = [*map(by, self.sums, other.sums)]
        return Moments(self.names, n, by(self.weight, other.weight), sums, products)

    def __radd__(self, other: int) -> Moments:
        return self if other == 0 else NotImplemented  # sum() starts from 0

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Moments) and vars(self) == vars(other)

    def __repr__(self) -> str:
        return f"<Moments of {', '.join(self.names)} over {counted(self.n, 'row')}>"

    def select(self, columns: Sequence[int]) -> Moments:
        """The moments of some of the columns."""
        products = [[self.products[i][j] for j in columns] for i in columns]
        names, sums = [self.names[i] for i in columns], [self.sums[i] for i in columns]
        return Moments(names, self.n, self.weight, sums, products)

    def rescaled(self, origins: Sequence[Fraction], units: Sequence[Fraction] = ()) -> Moments:
        """The moments of (x − origin)/unit, from Σ(x − a)(y − b) = Σxy − aΣy − bΣ(x − a)."""
        every, units = range(len(self.names)), units or [Fraction(1)] * len(self.names)
        sums = [self.sums[i] - origins[i] * self.weight for i in every]

        def product(i: int, j: int) -> Fraction:
            shifted = self.products[i][j] - origins[i] * self.sums[j] - origins[j] * sums[i]
            return shifted / (units[i] * units[j])

        products = [[product(i, j) for j in every] for i in every]
        return Moments(self.names, self.n, self.weight, [*map(truediv, sums, units)], products)

    def gram(self, ones: bool = True) -> list[list[Fraction]]:
        """Every column's product with every other, after a leading column of ones."""
        if not ones:
            return [list(row) for row in self.products]
        rows = [[total, *row] for total, row in zip(self.sums, self.products, strict=True)]
        return [[self.weight, *self.sums], *rows]

    def mean(self, i: int) -> Rational | Undefined:
        if not self.n:
            return Undefined("a mean requires at least one data point")
        return Rational(self.sums[i] / self.weight)

    def scatter(self, i: int, j: int) -> Rational:
        """Σ(x − x̄)(y − ȳ) = Σxy − ΣxΣy/n: ruinous in floats, exact here."""
        return Rational(self.products[i][j] - self.sums[i] * self.sums[j] / (self.weight or 1))

    def covariance(self, i: int, j: int, ddof: int = 1) -> Rational | Undefined:
        if self.n <= ddof:
            what = "variance" if i == j else "covariance"
            return Undefined(f"{what} requires at least {counted(ddof + 1, 'data point')}")
        return Rational(self.scatter(i, j) / (self.n - ddof))

    def variance(self, i: int, ddof: int = 1) -> Rational | Undefined:
        return self.covariance(i, i, ddof)

    def stdev(self, i: int, ddof: int = 1) -> Value:
        variance = self.variance(i, ddof)
        return variance if isinstance(variance, Undefined) else sqrt(variance)

    def correlation(self, i: int, j: int) -> Value:
        """Sxy / √(Sxx·Syy)."""
        if self.n < 2:
            return Undefined("correlation requires at least 2 data points")
        sxx, sxy, syy = self.scatter(i, i), self.scatter(i, j), self.scatter(j, j)
        if not sxx or not syy:
            return Undefined(f"{self.names[j if sxx else i]} is constant, so it has no correlation")
        return signed_root(sxy * abs(sxy) / (sxx * syy))


def predictor_names(count: int) -> list[str]:
    """What columns are called when nobody named them."""
    return ["x"] if count == 1 else [f"x{i + 1}" for i in range(count)]
