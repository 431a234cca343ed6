"""A forecast by least squares, and tests of it in which the model never sees the future.

    rows:   |------- training -------|-- horizon --|---- test ----|-- horizon --|
                                        left out                     no label yet

The last training label is the last close before the test begins. So every test forecast
could have been made on its day, from what was known by then.
"""

from __future__ import annotations

import datetime
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import count, pairwise
from typing import NamedTuple, overload

from refreg.errors import Error, counted
from refreg.exact.sums import Column
from refreg.exact.values import Rational, Undefined, Value
from refreg.labelling import Labelled, Model, Prices, Score
from refreg.leaks import Leaks
from refreg.moments import Moments
from refreg.result import Result
from refreg.schedule import DAY, coming, holes
from refreg.summary import window_means

FOLDS = 10
RECENT_ROWS = 15


def held_out(labelled: int) -> int:
    """The size of a test: 20%, rounded up.

    >>> held_out(153)
    31
    """
    return -(-labelled // 5)


def rows_needed(features: int, horizon: int) -> int:
    """The fewest rows that leave one training row for each term.

    >>> rows_needed(5, 30)
    75
    """
    before_test = features + 1 + horizon
    return horizon + next(n for n in count(before_test * 5 // 4) if n - held_out(n) >= before_test)


def walk_forward(labelled: int, horizon: int, terms: int) -> list[range]:
    """Equal stretches that end at the last label, less any with little to train on.

    A model with hardly more rows than terms is so wild that its errors would drown the rest.

    >>> walk_forward(66, 30, 6)
    [range(48, 54), range(54, 60), range(60, 66)]
    """
    size = max(labelled // (FOLDS + 1), 1)
    starts = range(labelled - FOLDS * size, labelled, size)
    fair = [start for start in starts if start - horizon >= 3 * terms] or starts[-1:]
    return [range(start, start + size) for start in fair]


class Stretch(NamedTuple):
    """Consecutive rows."""

    n: int
    first: datetime.date
    last: datetime.date


class Point(NamedTuple):
    date: datetime.date
    value: Rational
    based_on: datetime.date  # the one row whose features give this value
    no_change: Rational  # that row's close


class Trial:
    """A model scored on some rows, having been trained on those that end `horizon` before them."""

    _fields = ("train", "test", "r_squared", "rmse", "baseline_rmse", "beats_baseline")

    def __init__(self, labelled: Labelled, rows: range, pieces: Mapping[range, Moments]) -> None:
        training = range(rows.start - labelled.horizon)
        self.rows, self.model = rows, Model(labelled, _total(pieces, training))
        self.train, self.test = (_stretch(labelled.prices, part) for part in (training, rows))
        self.score = score = self.model.score(_total(pieces, rows))
        self.r_squared, self.beats_baseline = score.r_squared, score.beats_baseline
        self.rmse, self.baseline_rmse = score.rmse, score.baseline_rmse


class Backtest:
    """Trials one after another, with their errors pooled."""

    _fields = ("n", "rmse", "baseline_rmse", "beats_baseline", "wins", "folds")

    def __init__(self, folds: Sequence[Trial]) -> None:
        self.folds, self.wins = folds, sum(fold.beats_baseline for fold in folds)
        pooled = Score._make(map(sum, zip(*(fold.score for fold in folds), strict=True)))
        self.n, self.beats_baseline = pooled.n, pooled.beats_baseline
        self.rmse, self.baseline_rmse = pooled.rmse, pooled.baseline_rmse


class Close(NamedTuple):
    date: datetime.date
    close: Rational
    moving_average: Rational | Undefined


class History(Sequence[Close]):
    """Each close with the mean of the window that ends on it, worked out when asked for."""

    def __init__(self, prices: Prices, window: int) -> None:
        self._prices, self._window = prices, window

    def __len__(self) -> int:
        return len(self._prices.dates)

    def __iter__(self) -> Iterator[Close]:
        return iter(self[:])

    @overload
    def __getitem__(self, index: int) -> Close: ...
    @overload
    def __getitem__(self, index: slice) -> list[Close]: ...
    def __getitem__(self, index: int | slice) -> Close | list[Close]:
        rows = range(len(self))[index]
        return (
            self._closes(range(rows, rows + 1))[0] if isinstance(rows, int) else self._closes(rows)
        )

    def _closes(self, rows: range) -> list[Close]:
        prices, window = self._prices, self._window
        first = max(min(rows, default=0) - window + 1, 0)
        closes = prices.closes.integers[first : max(rows, default=0) + 1]
        enough = len(closes) >= window
        means = window_means(Column(closes, prices.closes.denominator), window) if enough else []
        by_row = dict(enumerate(means, first + window - 1))
        early = Undefined(f"a window of {window:,} requires {counted(window, 'close')}")
        return [Close(prices.dates[i], prices.close(i), by_row.get(i, early)) for i in rows]

    def shown(self, every: bool) -> list[Close]:
        return self[:] if every else self[-RECENT_ROWS:]


class Forecast(Result):
    """The next `horizon` closes, and how the same method did on closes that are known."""

    presenter = "forecast"
    _fields = (
        *("n", "dropped", "repeated", "holes", "date_column", "target", "features"),
        *("horizon", "unit", "window", "train", "test", "separate_forecasts"),
        *("r_squared", "rmse", "baseline_r_squared", "baseline_rmse", "beats_baseline"),
        *("coefficients", "standardized_coefficients", "final_coefficients"),
        *("twins", "backtest", "leaks", "history", "forecast"),
    )

    def __init__(self, prices: Prices, horizon: int, window: int, seed: int | None = None) -> None:
        """With a seed, the result also shows the leaks."""
        _check_length(prices, horizon)
        self.prices, self.horizon, self.window, self._seed = prices, horizon, window, seed
        self.n, self.dropped, self.repeated = len(prices.dates), prices.dropped, prices.repeated
        self.date_column, self.target = prices.date_column, prices.target
        self.features, self.history = tuple(prices.features), History(prices, window)
        self.holes = holes(prices.dates)
        self.unit, self._coming = coming(prices.dates, horizon)

        self._labelled = labelled = Labelled(prices, horizon)
        test = range(labelled.n - held_out(labelled.n), labelled.n)
        self._folds = walk_forward(labelled.n, horizon, len(labelled.design.terms))
        self._pieces = _pieces(labelled, [test, *self._folds])

        self.trial = trial = Trial(labelled, test, self._pieces)
        self.train, self.test, self.beats_baseline = trial.train, trial.test, trial.beats_baseline
        self.r_squared, self.rmse = trial.r_squared, trial.rmse
        self.baseline_rmse = trial.baseline_rmse
        self.baseline_r_squared = trial.score.baseline_r_squared
        self.separate_forecasts = max(round(len(test) / horizon), 1)  # neighbours overlap

    @property
    def coefficients(self) -> Mapping[str, Value]:
        """Those that were tested, from the training rows alone."""
        return self.trial.model.coefficients

    @property
    def standardized_coefficients(self) -> Mapping[str, Value]:
        return self.trial.model.standardized_coefficients

    @property
    def final_coefficients(self) -> Mapping[str, Value]:
        """Those behind the forecast, from every labelled row."""
        return self._final.coefficients

    @cached_property
    def _whole(self) -> Moments:
        return _total(self._pieces, range(self._labelled.n))

    @cached_property
    def _final(self) -> Model:
        return Model(self._labelled, self._whole)

    @cached_property
    def forecast(self) -> list[Point]:
        return self._points(self._final, range(self._labelled.n, self.n), self._coming)

    @cached_property
    def test_forecast(self) -> list[Point]:
        """What the trained model predicted for each close of the test."""
        rows = self.trial.rows
        return self._points(self.trial.model, rows, self.prices.dates[rows.start + self.horizon :])

    def _points(self, model: Model, rows: range, dates: Sequence[datetime.date]) -> list[Point]:
        return [
            Point(day, model.predict(row), self.prices.dates[row], self.prices.close(row))
            for row, day in zip(rows, dates, strict=True)
        ]

    @cached_property
    def backtest(self) -> Backtest:
        return Backtest([Trial(self._labelled, rows, self._pieces) for rows in self._folds])

    @cached_property
    def twins(self) -> tuple[str, str] | None:
        """Two columns that nearly duplicate each other in any of the models."""
        models = [self.trial.model, self._final, *(fold.model for fold in self.backtest.folds)]
        return next((pair for model in models for pair in model.twins()), None)

    @cached_property
    def leaks(self) -> Leaks | None:
        if self._seed is None:
            return None
        dates = self._coming
        if self.unit == "weekday":  # the tutorial counts off days, weekends and all
            dates = [self.prices.dates[-1] + (k + 1) * DAY for k in range(self.horizon)]
        return Leaks(self._labelled, self._whole, self.test.n, self._seed, dates)


def _check_length(prices: Prices, horizon: int) -> None:
    rows, features = len(prices.dates), len(prices.features)
    if rows < (needed := rows_needed(features, horizon)):
        possible = [h for h in range(1, min(horizon, rows)) if rows_needed(features, h) <= rows]
        raise Error(
            f"a forecast {counted(horizon, 'row')} ahead from {counted(features, 'column')} needs"
            f" at least {needed:,} rows, not {rows:,}"
            + f" (after dropping {prices.dropped:,} with a missing value)" * bool(prices.dropped)
            + (f": add rows, or try --horizon {possible[-1]}" if possible else "")
        )


def _pieces(labelled: Labelled, tests: Iterable[range]) -> dict[range, Moments]:
    """The one pass. Cut wherever a test or its training ends, every refit is a sum of pieces."""
    cuts = {0}.union(*((t.start - labelled.horizon, t.start, t.stop) for t in tests))
    return {range(a, b): labelled.moments(range(a, b)) for a, b in pairwise(sorted(cuts))}


def _total(pieces: Mapping[range, Moments], rows: range) -> Moments:
    first, *rest = (moments for piece, moments in pieces.items() if piece.start in rows)
    return sum(rest, first)


def _stretch(prices: Prices, rows: range) -> Stretch:
    return Stretch(len(rows), prices.dates[rows[0]], prices.dates[rows[-1]])
