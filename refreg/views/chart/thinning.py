"""Keeping only what the eye can see, so that a million points make a small file."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import groupby, pairwise
from typing import NamedTuple

from refreg.exact.sums import Column

CELLS = 160  # at most, along each axis of a crowd

Point = tuple[float, float]


class Bins:
    """Equal cells along one axis, which double in size whenever the values outgrow them."""

    def __init__(self, first: Column) -> None:
        self.anchor = self.low = self.high = Fraction(first.integers[0], first.denominator)
        self.size = Fraction(0)

    def make_room(self, column: Column) -> int:
        """How many times the cells had to double."""
        self.low = min(self.low, Fraction(min(column.integers), column.denominator))
        self.high = max(self.high, Fraction(max(column.integers), column.denominator))
        needed = (self.high - self.low) / CELLS
        doublings = (-(-needed // self.size) - 1).bit_length() if self.size else 0
        self.size = self.size * 2**doublings or needed
        return doublings

    def indices(self, column: Column) -> list[int]:
        if not self.size:
            return [0] * len(column.integers)
        per, start = 1 / (self.size * column.denominator), self.anchor / self.size
        times, less = per.numerator * start.denominator, start.numerator * per.denominator
        over = per.denominator * start.denominator
        return [(n * times - less) // over for n in column.integers]

    def middle(self, index: int) -> Fraction:
        return self.anchor + self.size * (2 * index + 1) / 2


def crowd(chunks: Iterable[Sequence[Column]]) -> list[tuple[Fraction, Fraction, int]]:
    """The middle of each occupied cell, with the number of points in it. One pass.

    >>> [count for _, _, count in crowd([(Column([0, 1, 1000]), Column([5, 5, 5]))])]
    [2, 1]
    """
    counts: Counter[tuple[int, int]] = Counter()
    axes: list[Bins] = []
    for xs, ys in chunks:
        x, y = axes = axes or [Bins(xs), Bins(ys)]
        across, up = x.make_room(xs), y.make_room(ys)
        if across or up:
            finer, counts = counts, Counter()
            for (i, j), count in finer.items():
                counts[i >> across, j >> up] += count
        counts.update(zip(x.indices(xs), y.indices(ys), strict=True))
    at = [{i: axis.middle(i) for i in {key[k] for key in counts}} for k, axis in enumerate(axes)]
    return [(at[0][i], at[1][j], count) for (i, j), count in sorted(counts.items())]


def thinned(points: Iterable[Point]) -> list[Point]:
    """Of the points that follow each other in one pixel's column: the ends and the extremes."""
    kept = []
    for _, column in groupby(points, lambda point: int(point[0])):
        run = list(column)
        heights = [y for _, y in run]
        chosen = {0, heights.index(min(heights)), heights.index(max(heights)), len(run) - 1}
        kept += [run[i] for i in sorted(chosen)]
    return kept


def between(a: Point, b: Point, share: float) -> Point:
    return a[0] + share * (b[0] - a[0]), a[1] + share * (b[1] - a[1])


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    def holds(self, x: float, y: float) -> bool:
        return self.left - 1 <= x <= self.right + 1 and self.top - 1 <= y <= self.bottom + 1

    def meets(self, other: "Box") -> bool:
        apart = other.left >= self.right or other.right <= self.left
        return not (apart or other.top >= self.bottom or other.bottom <= self.top)

    def polygon(self, outline: list[Point]) -> list[Point]:
        """The part of a shape that is inside: it is cut along each edge in turn."""
        for k, edge, side in zip((0, 1, 0, 1), self, (1, 1, -1, -1), strict=True):
            whole, outline = outline, []
            for a, b in pairwise(whole + whole[:1]):
                here, there = side * (a[k] - edge), side * (b[k] - edge)
                outline += [a] * (here >= 0)
                if here * there < 0:
                    outline.append(between(a, b, here / (here - there)))
        return outline

    def pieces(self, line: Sequence[Point]) -> Iterator[list[Point]]:
        """The parts of a line that are inside."""
        piece: list[Point] = []
        for start, end in pairwise(line):
            if part := self._cut(start, end):
                if piece and piece[-1] != part[0]:
                    yield piece
                    piece = []
                piece += part[bool(piece) :]
        if piece:
            yield piece

    def _cut(self, a: Point, b: Point) -> list[Point]:
        if self.holds(*a) and self.holds(*b):
            return [a, b]
        enters, leaves = 0.0, 1.0
        for start, end, low, high in zip(a, b, self[:2], self[2:], strict=True):
            if start != end:
                one, other = sorted((edge - start) / (end - start) for edge in (low, high))
                enters, leaves = max(enters, one), min(leaves, other)
            elif not low <= start <= high:
                return []
        along = [between(a, b, share) for share in (enters, leaves)]
        ends = [a if self.holds(*a) else along[0], b if self.holds(*b) else along[1]]
        return ends if enters < leaves else []
