"""Describing columns: centre, spread, and how they move together."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

from refreg.errors import Error, counted
from refreg.exact.linear import apply, dot
from refreg.exact.sums import Column
from refreg.exact.values import Number, Rational, Undefined, Value, defined, signed_root
from refreg.moments import Moments
from refreg.result import Result
from refreg.rows import Rows


class ColumnSummary(NamedTuple):
    n: int
    mean: Value
    variance: Value  # ÷ (n − 1)
    population_variance: Value  # ÷ n
    stdev: Value  # of the variance ÷ (n − 1)


class Summary(Result):
    """Each column's statistics and each pair's, over the rows that have them."""

    presenter = "summary"
    _fields = ("columns", "covariance", "correlation", "pair_n", "floats")

    def __init__(self, rows: Rows, reread: Callable[[Sequence[str]], Rows] | None = None) -> None:
        """Where cells may be missing, `reread` gives the rows that have just some columns."""
        self.rows, self.names, self.floats = rows, rows.names, rows.floats
        self._pairs, self._reread = rows.pairs(), reread
        if not any(pair.n for pair in self._pairs.values()):
            raise Error("there are no data")

    def moments(self, a: str, b: str) -> Moments:
        """The moments of two columns, in this order."""
        i, j = self.names.index(a), self.names.index(b)
        return self._pairs[i, j] if i <= j else self._pairs[j, i].select([1, 0])

    def rows_with(self, *names: str) -> Rows:
        """Some of the columns, over the rows that have them."""
        if self._reread and len({pair.n for pair in self._pairs.values()}) > 1:
            return self._reread(names)
        return _Chosen(self.rows, names)

    @cached_property
    def columns(self) -> Mapping[str, ColumnSummary]:
        alone = {name: self.moments(name, name) for name in self.names}
        return {
            name: ColumnSummary(m.n, m.mean(0), m.variance(0), m.variance(0, ddof=0), m.stdev(0))
            for name, m in alone.items()
        }

    @cached_property
    def covariance(self) -> Mapping[str, Mapping[str, Value]]:
        return {a: {b: self.moments(a, b).covariance(0, 1) for b in self.names} for a in self.names}

    @cached_property
    def correlation(self) -> Mapping[str, Mapping[str, Value]]:
        return {
            a: {b: self.moments(a, b).correlation(0, 1) for b in self.names} for a in self.names
        }

    @cached_property
    def pair_n(self) -> Mapping[str, Mapping[str, int]]:
        return {a: {b: self.moments(a, b).n for b in self.names} for a in self.names}


class WorkedSummary(Summary):
    """A summary that shows itself as a worked solution."""

    presenter = "worked_summary"


class _Chosen(Rows):
    def __init__(self, rows: Rows, names: Sequence[str]) -> None:
        self.names, self._rows = tuple(names), rows

    def chunks(self) -> Iterator[Sequence[Column]]:
        positions = [self._rows.names.index(name) for name in self.names]
        return ([chunk[i] for i in positions] for chunk in self._rows.chunks())


def z_scores(x: Column, ddof: int = 0) -> list[Number]:
    """(x − x̄) / s for each x."""
    moments = Moments.of(["x"], [x])
    if not defined(moments.variance(0, ddof)):
        raise Error("x is constant, so it cannot be standardized")
    n, total = moments.n, sum(x.integers)
    gaps = [n * integer - total for integer in x.integers]  # x − x̄, in a unit that cancels
    squares = dot(gaps, gaps)
    return [signed_root(Fraction(gap * abs(gap) * (n - ddof), squares)) for gap in gaps]


def window_sums(x: Column, window: int) -> Column:
    """The sum of each full window, as a difference of running totals: exact, so none lingers."""
    if len(x.integers) < window:
        raise Error(f"a window of {window:,} requires at least {counted(window, 'data point')}")
    running = [0, *accumulate(x.integers)]
    return Column([b - a for a, b in zip(running, running[window:], strict=False)], x.denominator)


def window_means(x: Column, window: int) -> list[Rational]:
    sums = window_sums(x, window)
    return [Rational(total, sums.denominator * window) for total in sums.integers]


def squared_error(moments: Moments, coefficients: Sequence[Fraction]) -> Rational:
    """Σ(y − ŷ)² for ŷ = β₀ + β₁x₁ + …, where y is the last column."""
    weights = [*coefficients, Fraction(-1)]  # on the columns, these give ŷ − y
    return Rational(dot(weights, apply(moments.gram(), weights)))


def explained_share(sse: Fraction, sst: Fraction) -> Rational | Undefined:
    """R² = 1 − SSE/SST."""
    if not sst:
        return Undefined("y is constant, so there is no variation to explain")
    return Rational(1 - sse / sst)
