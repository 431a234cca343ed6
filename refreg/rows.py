"""Data as the textbook sees it: named columns of exact numbers, a chunk at a time."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import partial
from itertools import combinations_with_replacement
from typing import Any, NamedTuple

from refreg.errors import Error, quoted
from refreg.exact.reading import Floats, check_floats
from refreg.exact.sums import Column, to_column
from refreg.moments import Moments

Summarize = Callable[[Sequence[Column]], Moments]

CHUNK_ROWS = 4096  # one extreme value lengthens the integers of its own chunk only
MAX_TERMS = 200
MAX_POWER_BITS = 20_000
MAX_SYSTEM_BITS = 10**7  # terms × the bits of every Σx², which bounds the work of solving


class Rows(ABC):
    """Rows that can be passed over more than once, and are the same each time."""

    names: tuple[str, ...]
    dropped: int = 0  # rows left out for a missing cell; known after a pass
    floats: Floats | None = None  # how floats were read, where there could be any

    @abstractmethod
    def chunks(self) -> Iterator[Sequence[Column]]:
        """The rows in order: each chunk has one Column for each name."""

    def total(self, summarize: Summarize) -> Moments:
        """One pass, adding up the moments of every chunk."""
        parts = map(summarize, self.chunks())
        return sum(parts, next(parts, None) or summarize([Column([])] * len(self.names)))

    def moments(self) -> Moments:
        return self.total(partial(Moments.of, self.names))

    def pairs(self) -> dict[tuple[int, int], Moments]:
        """For i ≤ j, the moments of columns i and j over the rows that have both."""
        moments = self.moments()
        every = combinations_with_replacement(range(len(self.names)), 2)
        return {pair: moments.select(pair) for pair in every}

    def __iter__(self) -> Iterator[tuple[Fraction, ...]]:
        for chunk in self.chunks():
            yield from zip(*(column.fractions() for column in chunk), strict=True)


class HeldRows(Rows):
    """Columns in memory. They are copied, so a result never sees the caller's later changes."""

    def __init__(
        self, names: Sequence[str], columns: Sequence[Sequence[Any]], floats: Floats = "binary"
    ) -> None:
        self.names, self.floats = tuple(names), check_floats(floats)
        self._columns = [tuple(column) for column in columns]
        self._length = len(self._columns[0])
        for name, column in zip(names, self._columns, strict=True):
            if len(column) != self._length:
                raise Error(
                    f"unequal lengths: {quoted(names[0])} has {self._length:,} values"
                    f" and {quoted(name)} has {len(column):,}"
                )

    def chunks(self) -> Iterator[Sequence[Column]]:
        for start in range(0, self._length, CHUNK_ROWS):
            yield [
                to_column(column[start : start + CHUNK_ROWS], self.floats or "binary", name, start)
                for name, column in zip(self.names, self._columns, strict=True)
            ]


class Design(NamedTuple):
    """How a row (its predictors, then the response, then any weight) becomes a model's terms."""

    predictors: tuple[str, ...]
    response: str
    degree: int = 1
    intercept: bool = True
    weights: str | None = None

    @property
    def columns(self) -> tuple[str, ...]:
        """The names of the terms other than the intercept: x, x^2, ..."""
        powers = range(1, self.degree + 1)
        return tuple(x if k == 1 else f"{x}^{k}" for x in self.predictors for k in powers)

    @property
    def terms(self) -> tuple[str, ...]:
        return ("intercept",) * self.intercept + self.columns

    @property
    def has_one_slope(self) -> bool:
        return len(self.columns) == 1

    def checked(self) -> "Design":
        if not self.predictors:
            raise Error("there is no predictor: a fit needs a column of numbers besides y")
        if len(self.predictors) * self.degree > MAX_TERMS:
            raise Error(f"a model may have at most {MAX_TERMS} terms besides the intercept")
        if twice := [term for term in self.terms if self.terms.count(term) > 1]:
            raise Error(f"two terms are called {quoted(twice[0])}: rename one, or leave it out")
        return self

    def expand(self, point: Sequence[Fraction]) -> list[Fraction]:
        """The value of each term at a point."""
        powers = [x**k for x in point for k in range(1, self.degree + 1)]
        return [Fraction(1)] * self.intercept + powers

    def summarize(self, chunk: Sequence[Column]) -> Moments:
        """The moments of the columns and, last, of the response."""
        count = len(self.predictors)
        if self.degree > 1 and self.degree * max(map(_bits, chunk[:count])) > MAX_POWER_BITS:
            raise Error(f"powers up to {self.degree} of these numbers are too long to work with")
        powers = [x.power(k) for x in chunk[:count] for k in range(1, self.degree + 1)]
        weights = None if self.weights is None else chunk[count + 1]
        return Moments.of((*self.columns, self.response), [*powers, chunk[count]], weights)


class Sample(NamedTuple):
    """What a model is fitted to. A sample made from published sums has no rows."""

    design: Design
    moments: Moments
    rows: Rows | None = None

    def normal_equations(self) -> tuple[list[list[Fraction]], list[Fraction], Fraction]:
        """XᵀX, Xᵀy and yᵀy."""
        *rows, (*xty, yty) = self.moments.gram(self.design.intercept)
        squares = (abs(row[j].numerator) | row[j].denominator for j, row in enumerate(rows))
        if len(rows) * sum(square.bit_length() for square in squares) > MAX_SYSTEM_BITS:
            raise Error(f"{len(rows)} terms with numbers as long as these are too much to solve")
        return [row[:-1] for row in rows], xty, yty


def _bits(column: Column) -> int:
    return max([column.denominator, *map(abs, column.integers)]).bit_length()
