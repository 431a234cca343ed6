"""The short formulas, against `statistics` on Fractions and against their definitions."""

import random
import statistics
from fractions import Fraction

import pytest

import refreg
from refreg import Error, Moments
from refreg.rows import HeldRows
from refreg.spread import histogram


@pytest.mark.parametrize("offset", [0, 1e9, 1e-300])
def test_against_plain_fractions(offset):
    rng = random.Random(1)
    x, y = ([offset + rng.random() * (offset or 1) ** 0.5 for _ in range(30)] for _ in "xy")
    xs, ys = list(map(Fraction, x)), list(map(Fraction, y))
    xbar, ybar = statistics.mean(xs), statistics.mean(ys)
    sxy = sum((a - xbar) * (b - ybar) for a, b in zip(xs, ys, strict=True))
    sse = sum((a - b) ** 2 for a, b in zip(xs, ys, strict=True))
    assert (refreg.mean(x), refreg.covariance(x, y)) == (xbar, sxy / 29)
    assert refreg.variance(x) == statistics.variance(xs)
    assert float(refreg.stdev(x)) == statistics.stdev(xs)
    spreads = statistics.variance(xs) * statistics.variance(ys)
    assert refreg.correlation(x, y) ** 2 == (sxy / 29) ** 2 / spreads
    assert refreg.sse(y, x) == sse
    assert refreg.r_squared(y, x) == 1 - sse / (30 * statistics.pvariance(ys))
    assert refreg.moving_average(x, 7) == [sum(xs[i : i + 7]) / 7 for i in range(24)]
    for ddof, variance in enumerate([statistics.pvariance(xs), statistics.variance(xs)]):
        squares = [(a - xbar) * abs(a - xbar) / variance for a in xs]
        assert [z * abs(z) for z in refreg.standardize(x, ddof)] == squares


@pytest.mark.parametrize(
    ("function", "arguments", "cause"),
    [
        (refreg.mean, [[]], "at least one data point"),
        (refreg.variance, [[1]], "at least 2 data points"),
        (refreg.stdev, [[1, float("inf")]], r"x\[1\]"),
        (refreg.covariance, [[1, 2], [1]], "unequal lengths"),
        (refreg.correlation, [[1, 2], [3, 3]], "y is constant"),
        (refreg.standardize, [[3, 3]], "constant"),
        (refreg.standardize, [[]], "at least 1 data point"),
        (refreg.moving_average, [[1, 2], 3], "at least 3 data points"),
        (refreg.r_squared, [[3, 3], [1, 2]], "y is constant"),
        (refreg.sse, [[], []], "no data"),
        (Moments.from_sums, [2, [10], [[49]]], "no 2 rows have these sums"),
    ],
)
def test_an_undefined_answer_raises(function, arguments, cause):
    with pytest.raises(Error, match=cause):
        function(*arguments)


def test_a_histogram_has_round_bins_closed_on_the_left():
    rows = HeldRows(["x"], [["-0.5", "-0.1", 0, "0.49", "1.2"]])
    assert histogram(rows, 0, 5) == [(-0.5, 0, 2), (0, 0.5, 2), (0.5, 1, 0), (1, 1.5, 1)]


def test_an_absurdly_long_number_is_refused_like_any_other():
    with pytest.raises(Error, match="window must be a whole number from 1 to"):
        refreg.moving_average([1], "1e5000")
    with pytest.raises(Error, match="not a very long number"):
        refreg.mean(10**5000)
