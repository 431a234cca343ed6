"""Means, variances and the other short formulas."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from refreg.api.inputs import check_alignment, column_rows, held, one_column, read
from refreg.errors import Error
from refreg.exact.reading import Floats, check_floats, read_whole
from refreg.exact.sums import Column, to_column
from refreg.exact.values import Number, Rational, defined
from refreg.moments import Moments
from refreg.rows import Rows
from refreg.summary import Summary, explained_share, squared_error, window_means, z_scores


def mean(x: Any, *, floats: Floats = "binary") -> Rational:
    """
    >>> mean([1, 2, 4])
    Rational(7, 3)
    """
    return defined(_moments(floats, x=x).mean(0))


def variance(x: Any, ddof: int = 1, *, floats: Floats = "binary") -> Rational:
    """Σ(x − x̄)² / (n − ddof).

    >>> variance([2, 3, 5, 6, 9]), variance([2, 3, 5, 6, 9], ddof=0)
    (Rational(15, 2), Rational(6, 1))
    """
    return defined(_moments(floats, x=x).variance(0, read_whole(ddof, "ddof")))


def stdev(x: Any, ddof: int = 1, *, floats: Floats = "binary") -> Number:
    """The square root of the variance, which rounds correctly to any digits.

    >>> f"{stdev([1, 3]):.20f}"
    '1.41421356237309504880'
    """
    return defined(_moments(floats, x=x).stdev(0, read_whole(ddof, "ddof")))


def covariance(x: Any, y: Any, ddof: int = 1, *, floats: Floats = "binary") -> Rational:
    """Σ(x − x̄)(y − ȳ) / (n − ddof).

    >>> covariance([2, 3, 5, 6, 9], [3, 8, 7, 14, 18])
    Rational(61, 4)
    """
    return defined(_moments(floats, x=x, y=y).covariance(0, 1, read_whole(ddof, "ddof")))


def correlation(x: Any, y: Any, *, floats: Floats = "binary") -> Number:
    """Pearson's r.

    >>> correlation([1, 2, 3, 4], [4, 3, 2, 1])
    Rational(-1, 1)
    """
    return defined(_moments(floats, x=x, y=y).correlation(0, 1))


def standardize(x: Any, ddof: int = 0, *, floats: Floats = "binary") -> list[Number]:
    """(x − x̄) / s for each x, where s² is the variance over n − ddof.

    >>> standardize([10, 30])
    [Rational(-1, 1), Rational(1, 1)]
    """
    return z_scores(_column(x, floats), read_whole(ddof, "ddof"))


def moving_average(x: Any, window: int, *, floats: Floats = "binary") -> list[Rational]:
    """The mean of each full window.

    >>> moving_average([1e17, 1, 2, 4], 3)[-1]
    Rational(7, 3)
    """
    return window_means(_column(x, floats), read_whole(window, "window", 1))


def sse(y: Any, predicted: Any, *, floats: Floats = "binary") -> Rational:
    """Σ(y − ŷ)².

    >>> sse([1, 2, 3], [1, 2.5, 4])
    Rational(5, 4)
    """
    return _errors(y, predicted, floats)[0]


def r_squared(y: Any, predicted: Any, *, floats: Floats = "binary") -> Rational:
    """1 − Σ(y − ŷ)² / Σ(y − ȳ)².

    >>> r_squared([1, 2, 3], [1, 2.5, 4])
    Rational(3, 8)
    """
    return defined(explained_share(*_errors(y, predicted, floats)))


def stats(x: Any = None, *, data: Any = None, floats: Floats = "binary") -> Summary:
    """The mean and spread of each column, and the covariance and correlation of each pair.

    >>> stats({"a": [1, 2, 3], "b": [2, 4, 7]}).covariance["a"]["b"]
    Rational(5, 2)
    """
    data = read(data) if isinstance(data, str) else data  # standard input opens only once
    rows = column_rows(x, data=data, floats=floats)
    return Summary(rows, partial(_reread, data))


def moments_of(x: Any = None, *, data: Any = None, floats: Floats = "binary") -> Moments:
    """The exact sums of some columns, to add to others with + or to hand to `fit`.

    >>> moments_of({"x": [1, 2], "y": [2, 4]}) + moments_of({"x": [3], "y": [7]})
    <Moments of x, y over 3 rows>
    """
    return column_rows(x, data=data, floats=floats).moments()


def _reread(data: Any, names: Sequence[str]) -> Rows:
    return column_rows(names, data=data)


def _moments(floats: Floats, /, **columns: Any) -> Moments:
    check_alignment(*columns.values())
    return held([one_column(values, name) for name, values in columns.items()], floats).moments()


def _column(x: Any, floats: Floats) -> Column:
    name, values = one_column(x, "x")
    return to_column(values, check_floats(floats), name)


def _errors(y: Any, predicted: Any, floats: Floats) -> tuple[Rational, Rational]:
    """SSE and SST."""
    moments = _moments(floats, predicted=predicted, y=y)
    if not moments.n:
        raise Error("there are no data")
    return squared_error(moments, [Rational(0), Rational(1)]), moments.scatter(1, 1)
