"""Vectors of intervals, multiplied in integers: several times quicker than interval by interval."""

from __future__ import annotations

from collections.abc import Iterable
from decimal import Decimal
from functools import cached_property
from operator import add, mul, sub

from refreg.exact.intervals import Interval
from refreg.exact.linear import WHOLE_FROM, dot

MAX_DIGITS = 600  # of the integer that stands for an end
MAX_EXPONENT = 10**17  # leaves room for a square within what a Decimal can hold


class _Whole:
    """Entry i lies within (middles[i] ± radii[i]) · 10^exponent / 2."""

    def __init__(self, lows: list[int], highs: list[int], exponent: int) -> None:
        self.middles, self.radii = list(map(add, lows, highs)), list(map(sub, highs, lows))
        self.sizes, self.exponent = list(map(abs, self.middles)), exponent
        self.reaches = list(map(add, self.sizes, self.radii))


class Box(list[Interval]):
    """A vector of intervals of one precision, never changed once it is made."""

    def dot(self, other: Box) -> Interval:
        """(a ± r)(b ± s) lies within ab ± (|a|s + r(|b| + s)), and those sums are exact.

        >>> halves = Box([Interval.around(1, 4) / 2] * 9)
        >>> halves.dot(halves)
        Interval(2.250, 2.250)
        """
        a, b = self._whole, other._whole
        if not a or not b:
            plain: Interval = dot(self, other)
            return plain
        middle = sum(map(mul, a.middles, b.middles))
        radius = sum(map(mul, a.sizes, b.radii)) + sum(map(mul, a.radii, b.reaches))
        first, exponent = self[0], a.exponent + b.exponent - 2  # as 1/4 is 25/100
        low = first.down.scaleb(25 * (middle - radius), exponent)
        return Interval(low, first.up.scaleb(25 * (middle + radius), exponent), first.digits)

    @cached_property
    def _whole(self) -> _Whole | None:
        """None if the entries differ too much in size for one power of ten to serve them all."""
        if len(self) < WHOLE_FROM:
            return None
        ends = [end for entry in self for end in (entry.low, entry.high)]
        sizes = list(map(Decimal.adjusted, filter(None, ends))) or [0]
        exponent = min(sizes) - self[0].digits
        if max(sizes) - exponent > MAX_DIGITS or abs(exponent) > MAX_EXPONENT:
            return None
        down, up = self[0].down, self[0].up
        # Rounded to their digits and scaled so, the ends are whole.
        lows = [int(down.scaleb(end, -exponent)) for end in ends[::2]]
        highs = [int(up.scaleb(end, -exponent)) for end in ends[1::2]]
        return _Whole(lows, highs, exponent)


def applied(rows: Iterable[Box], vector: Box) -> Box:
    return Box(row.dot(vector) for row in rows)


def squared(rows: list[Box]) -> list[Box]:
    columns = list(map(Box, zip(*rows, strict=True)))
    return [applied(columns, row) for row in rows]
