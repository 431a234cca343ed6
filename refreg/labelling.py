"""A price series as a regression: each row is labelled with the close some rows later."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from fractions import Fraction
from functools import cached_property
from itertools import combinations
from operator import truediv
from typing import NamedTuple

from refreg.exact.linear import Symmetric, dot
from refreg.exact.sums import Column, over_one_denominator
from refreg.exact.values import Number, Rational, Undefined, Value, as_number, defined, sqrt
from refreg.moments import Moments
from refreg.rows import Design, Sample
from refreg.summary import explained_share, squared_error

# Of 1 − r². Open and Close stay far above it; columns that differ by rounding alone fall below.
TWINS = Fraction(1, 10**8)


class Prices(NamedTuple):
    """Rows in order of date. The dates are datetimes only if some day has several rows."""

    dates: Sequence[date]
    target: str
    closes: Column
    features: dict[str, Column]
    date_column: str = "date"
    dropped: int = 0  # rows left out for a missing cell
    repeated: int = 0  # rows left out as exact copies of another

    def close(self, row: int) -> Rational:
        return Rational(self.closes.integers[row], self.closes.denominator)


class Score(NamedTuple):
    """Squared errors on some rows: of the model, of "no change", and of those rows' own mean."""

    n: int
    sse: Fraction
    baseline_sse: Fraction
    sst: Fraction

    @property
    def r_squared(self) -> Rational | Undefined:
        return explained_share(self.sse, self.sst)

    @property
    def baseline_r_squared(self) -> Rational | Undefined:
        return explained_share(self.baseline_sse, self.sst)

    @property
    def rmse(self) -> Number:
        return sqrt(self.sse / self.n)

    @property
    def baseline_rmse(self) -> Number:
        return sqrt(self.baseline_sse / self.n)

    @property
    def beats_baseline(self) -> bool:
        return self.sse < self.baseline_sse


class Labelled:
    """The rows whose later close is known. Their moments hold the features, close and label."""

    def __init__(self, prices: Prices, horizon: int) -> None:
        self.prices, self.horizon = prices, horizon
        self.design = Design(tuple(prices.features), "label").checked()
        self.n = len(prices.dates) - horizon
        labels = Column(prices.closes.integers[horizon:], prices.closes.denominator)
        self._columns = [*prices.features.values(), prices.closes, labels]

    def moments(self, rows: Sequence[int]) -> Moments:
        picked = [Column([values[i] for i in rows], scale) for values, scale in self._columns]
        return Moments.of((*self.design.predictors, "close", "label"), picked)


class Model:
    """Least squares on some labelled rows. It is given their moments, and can see nothing else."""

    def __init__(self, labelled: Labelled, moments: Moments) -> None:
        self.labelled, self.n = labelled, moments.n
        self._seen = _without_close(moments)
        xtx, xty, _ = Sample(labelled.design, self._seen).normal_equations()
        system = Symmetric(xtx)
        self._independent, self._beta = system.independent, system.solve(xty)
        self.rank = len(self._independent)

    @cached_property
    def coefficients(self) -> dict[str, Value]:
        return self._by_term(map(Rational, self._beta))

    @cached_property
    def standardized_coefficients(self) -> dict[str, Value]:
        """For z = (x − x̄)/s, a slope β becomes β·s and the intercept ȳ. No prediction changes."""
        slopes = enumerate(self._beta[1:])
        scaled = [as_number(defined(self._seen.stdev(j, ddof=0)) * beta) for j, beta in slopes]
        return self._by_term([self._seen.mean(-1), *scaled])

    def _by_term(self, values: Iterable[Value]) -> dict[str, Value]:
        return {
            term: value if j in self._independent else self._why_unused(j - 1)
            for j, (term, value) in enumerate(zip(self.labelled.design.terms, values, strict=True))
        }

    def _why_unused(self, j: int) -> Undefined:
        if not self._seen.scatter(j, j):
            return Undefined("constant on the training rows")
        for i in range(j):
            if self._seen.select([i, i]).products == self._seen.select([i, j]).products:
                return Undefined(f"equal to {self._seen.names[i]} on the training rows")
        return Undefined("an exact combination of earlier columns on the training rows")

    def twins(self) -> Iterator[tuple[str, str]]:
        """Pairs that differ by little but rounding, as Close and Adj Close do between dividends."""
        seen = self._seen
        for i, j in combinations((term - 1 for term in self._independent[1:]), 2):
            if 1 - seen.scatter(i, j) ** 2 / (seen.scatter(i, i) * seen.scatter(j, j)) < TWINS:
                yield seen.names[i], seen.names[j]

    def predict(self, row: int) -> Rational:
        """The close expected `horizon` rows after this one."""
        columns = self.labelled.prices.features.values()
        weights, denominator = self._on_integers
        return Rational(dot(weights, [1, *(values[row] for values, _ in columns)]), denominator)

    @cached_property
    def _on_integers(self) -> Column:
        """β for the columns' integers, over one denominator: a long test has many predictions."""
        scales = [1, *(scale for _, scale in self.labelled.prices.features.values())]
        return over_one_denominator(list(map(truediv, self._beta, scales)))

    def score(self, moments: Moments) -> Score:
        """The errors on some rows. The baseline is the line 0 + 1·close."""
        sse = squared_error(_without_close(moments), self._beta)
        baseline = squared_error(moments.select([-2, -1]), [Fraction(0), Fraction(1)])
        return Score(moments.n, sse, baseline, moments.scatter(-1, -1))


def _without_close(moments: Moments) -> Moments:
    return moments.select([*range(len(moments.names) - 2), -1])
