"""Where a column's values lie: what a picture of it needs to know."""

from collections import Counter
from collections.abc import Iterable, Sequence
from fractions import Fraction
from math import floor, isqrt
from typing import NamedTuple

from refreg.exact.rounding import round_digits
from refreg.exact.sums import Column
from refreg.rows import Rows

CURVE_POINTS = 121
MOST_BINS = 50


class Bin(NamedTuple):
    low: Fraction  # belongs to the bin
    high: Fraction  # belongs to the next
    size: int


def extent(
    chunks: Iterable[Sequence[Column]], column: int, also: Iterable[Fraction] = ()
) -> tuple[Fraction, Fraction]:
    """The least and the greatest, of a column's values and some others."""
    ends = list(also)
    for chunk in chunks:
        if integers := chunk[column].integers:
            ends += [Fraction(end(integers), chunk[column].denominator) for end in (min, max)]
    return min(ends), max(ends)


def evenly(low: Fraction, high: Fraction) -> list[Fraction]:
    """Enough points from low to high to draw a curve through. One value is given some room."""
    if low == high:
        low, high = low - 1, high + 1
    return [low + (high - low) * k / (CURVE_POINTS - 1) for k in range(CURVE_POINTS)]


def histogram(rows: Rows, column: int, n: int) -> list[Bin]:
    """About √n bins of a round width, each starting at a multiple of it."""
    low, high = extent(rows.chunks(), column)
    width = _round_width((high - low) / min(isqrt(n) + 2, MOST_BINS) or Fraction(1))
    sizes: Counter[int] = Counter()
    for chunk in rows.chunks():
        integers, denominator = chunk[column]
        above, below = (width * denominator).as_integer_ratio()
        sizes.update(integer * below // above for integer in integers)
    every = range(floor(low / width), floor(high / width) + 1)
    return [Bin(k * width, (k + 1) * width, sizes[k]) for k in every]


def _round_width(least: Fraction) -> Fraction:
    """1, 2 or 5 times a power of ten."""
    unit = Fraction(10) ** round_digits(least, 3).adjusted()
    return next(unit * step for step in (1, 2, 5, 10) if unit * step >= least)
