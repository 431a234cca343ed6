"""The ground that descent walks on, as a picture needs it: windows, tangents and contours."""

import math
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Sequence
from decimal import Decimal
from fractions import Fraction
from itertools import pairwise, product
from typing import NamedTuple, Self

from refreg.descent.enclosing import narrow
from refreg.exact.linear import Matrix, Vector
from refreg.exact.rounding import Exact, context, round_digits
from refreg.exact.values import Number, Real

Pair = tuple[Fraction, Fraction]
Height = Callable[[Vector], Fraction]

DIGITS = 40
MAX_EXPONENT = 1000
TANGENT = 0.2  # half its length, as a share of the window
CIRCLE = [
    (Fraction(f"{math.cos(angle):.6f}"), Fraction(f"{math.sin(angle):.6f}"))
    for angle in map(math.radians, range(0, 361, 4))
]
SHARES_BELOW = (0.02, 0.05, 0.1, 0.17, 0.26, 0.36, 0.48, 0.6, 0.73, 0.86)  # each contour


class Range(NamedTuple):
    low: Fraction
    high: Fraction

    @classmethod
    def of(cls, values: Iterable[Fraction]) -> Self:
        listed = list(values)
        return cls(min(listed), max(listed))

    @property
    def size(self) -> Fraction:
        return self.high - self.low

    def at(self, share: Fraction) -> Fraction:
        return self.low + share * self.size

    def resized(self, size: Fraction) -> "Range":
        """The range of this size about the same middle.

        >>> print(*Range(Fraction(0), Fraction(2)).resized(Fraction(4)))
        -1 3
        """
        more = (size - self.size) / 2
        return Range(self.low - more, self.high + more)

    def spaced(self, count: int) -> list[Fraction]:
        return [self.at(Fraction(i, count)) for i in range(count + 1)]


def decimal(value: Number | Exact) -> Decimal:
    return round_digits(narrow(value).high if isinstance(value, Real) else value, DIGITS)


def near(value: Number | Exact) -> Fraction:
    """A short fraction close to the value. Past any picture's reach it stops growing."""
    close = decimal(value)
    if abs(close.adjusted()) <= MAX_EXPONENT:
        return Fraction(close)
    return Fraction(0 if close.adjusted() < 0 else 10**MAX_EXPONENT * (1 if close > 0 else -1))


def root(value: Fraction) -> Fraction:
    """A square root, to more digits than a picture can show."""
    return Fraction(round_digits(value, 30).sqrt(context(30)))


def tangent(point: Pair, slope: Fraction, across: Range, up: Range) -> list[Pair]:
    """The ends of a tangent that looks as long however steep it is."""
    reach = Fraction(TANGENT) * across.size / root(1 + (slope * across.size / up.size) ** 2 / 2)
    return [(point[0] + dx, point[1] + slope * dx) for dx in (-reach, reach)]


def ellipse(hessian: Matrix, centre: Vector, level: Fraction) -> list[Pair]:
    """A bowl's contour: the offsets u from its centre at which uᵀHu is the level.

    Completing the square, that is a·(x + by/a)² + (d − b²/a)·y²: a circle, sheared.
    """
    (a, b), (_, d) = hessian
    wide, tall = root(level / a), root(level / (d - b * b / a))
    lean = near(b / a * tall)
    return [(centre[0] + wide * c - lean * s, centre[1] + tall * s) for c, s in CIRCLE]


def level_lines(height: Height, across: Range, up: Range, cells: int) -> Iterator[list[Pair]]:
    """Any function's contours, by marching squares: a short line for each cell that one crosses."""
    xs, ys = ([near(v - r.low) + r.low for v in r.spaced(cells)] for r in (across, up))
    grid = [[((x, y), height((x, y))) for y in ys] for x in xs]
    heights = sorted(h for column in grid for _, h in column)
    levels = sorted({heights[int(share * len(heights))] for share in SHARES_BELOW})
    for i, j in product(range(cells), repeat=2):
        corners = [grid[i][j], grid[i + 1][j], grid[i + 1][j + 1], grid[i][j + 1], grid[i][j]]
        low, high = Range.of(h for _, h in corners)
        for level in levels[bisect_left(levels, low) : bisect_left(levels, high)]:
            cuts = list(_crossings(corners, level))
            yield from (cuts[k : k + 2] for k in range(0, len(cuts), 2))


def _crossings(corners: Sequence[tuple[Pair, Fraction]], level: Fraction) -> Iterator[Pair]:
    for (p, a), (q, b) in pairwise(corners):
        if (a > level) != (b > level):
            share = near((level - a) / (b - a))
            yield p[0] + share * (q[0] - p[0]), p[1] + share * (q[1] - p[1])
