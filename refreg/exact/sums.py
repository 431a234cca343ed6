"""The tuned door from numbers to sums: a column becomes integers over one denominator."""

import math
from collections.abc import Sequence
from fractions import Fraction
from operator import mul
from typing import Any, NamedTuple

from refreg.errors import Error
from refreg.exact.reading import Floats, to_fraction


class Column(NamedTuple):
    """The numbers integers[i] / denominator."""

    integers: Sequence[int]
    denominator: int = 1

    def fractions(self) -> list[Fraction]:
        return [Fraction(integer, self.denominator) for integer in self.integers]

    def total(self) -> Fraction:
        return Fraction(sum(self.integers), self.denominator)

    def times(self, other: "Column") -> "Column":
        products = list(map(mul, self.integers, other.integers))
        return Column(products, self.denominator * other.denominator)

    def power(self, exponent: int) -> "Column":
        if exponent == 1:
            return self
        return Column([i**exponent for i in self.integers], self.denominator**exponent)


def to_column(
    values: Sequence[Any], floats: Floats = "binary", name: str = "x", offset: int = 0
) -> Column:
    """Any numbers, exactly. An error gives the position, counted from `offset`.

    >>> to_column([1, "0.5", 0.25])
    Column(integers=[4, 2, 1], denominator=4)
    """
    kinds = set(map(type, values))
    if kinds <= {int}:
        return Column(values)
    if kinds == {float} and floats == "binary" and (column := _scaled_floats(values)):
        return column
    fractions = []
    for position, value in enumerate(values, offset):
        try:
            fractions.append(to_fraction(value, floats))
        except Error as error:
            raise Error(f"{name}[{position}]: {error}") from None
    return over_one_denominator(fractions)


def over_one_denominator(fractions: Sequence[Fraction | int]) -> Column:
    common = math.lcm(*{fraction.denominator for fraction in fractions})
    return Column([f.numerator * (common // f.denominator) for f in fractions], common)


def cross_products(left: Sequence[Column], right: Sequence[Column]) -> list[list[Fraction]]:
    """Σ left[i]·right[j] for every i and j, where that is symmetric: XᵀX, or (WX)ᵀX."""
    lower = [
        [
            Fraction(sum(map(mul, a.integers, b.integers)), a.denominator * b.denominator)
            for b in right[: i + 1]
        ]
        for i, a in enumerate(left)
    ]
    return [[lower[max(i, j)][min(i, j)] for j in range(len(left))] for i in range(len(left))]


def _scaled_floats(values: Sequence[float]) -> Column | None:
    """One power of two makes every float whole, unless that overflows or one is not finite."""
    smallest = min(filter(None, map(abs, values)), default=1.0)
    shift = max(53 - math.frexp(smallest)[1], 0)
    try:
        return Column(list(map(int, map((2.0**shift).__mul__, values))), 1 << shift)
    except (OverflowError, ValueError):
        return None
