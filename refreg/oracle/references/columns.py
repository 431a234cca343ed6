"""Statistics of one column or two."""

from collections.abc import Sequence
from fractions import Fraction

from refreg.errors import Error
from refreg.exact.intervals import Interval
from refreg.exact.sums import Column, to_column
from refreg.exact.values import Undefined
from refreg.moments import Moments
from refreg.oracle.targets import Expectations, Expected, Slack, is_small, norm, size
from refreg.summary import explained_share, squared_error, window_sums, z_scores

Floats = Sequence[float]


def moments_of(**columns: Floats) -> Moments:
    return Moments.of(list(columns), [to_column(column) for column in columns.values()])


def shift(moments: Moments, i: int, slack: Slack) -> Interval:
    """e‖x‖: how far rounding may move a column."""
    return slack.times(norm(moments.products[i][i]))


def blur(moments: Moments, i: int, slack: Slack) -> Interval:
    """That shift as a share of the column's spread, √Sxx."""
    sxx = moments.scatter(i, i)
    return shift(moments, i, slack) / norm(sxx) if sxx else size(0)


def square_bound(length: Interval, change: Interval) -> Interval:
    """How far ‖v‖² can move when v moves by `change`."""
    return (2 * length + change) * change


def mean_target(moments: Moments, i: int, slack: Slack) -> Expected:
    return slack.target(moments.mean(i), shift(moments, i, slack) / norm(moments.n or 1))


def covariance_target(moments: Moments, i: int, j: int, slack: Slack, ddof: int = 1) -> Expected:
    if not is_small(blur(moments, i, slack) + blur(moments, j, slack)):
        return None
    dx, dy = shift(moments, i, slack), shift(moments, j, slack)
    bound = dx * norm(moments.scatter(j, j)) + dy * norm(moments.scatter(i, i)) + dx * dy
    return slack.target(moments.covariance(i, j, ddof), bound / max(moments.n - ddof, 1))


def stdev_target(moments: Moments, i: int, slack: Slack, ddof: int = 1) -> Expected:
    if not is_small(blur(moments, i, slack)):
        return None
    bound = shift(moments, i, slack) / norm(max(moments.n - ddof, 1))
    return slack.target(moments.stdev(i, ddof), bound)


def correlation_target(moments: Moments, i: int, j: int, slack: Slack) -> Expected:
    bound = blur(moments, i, slack) + blur(moments, j, slack)
    return slack.target(moments.correlation(i, j), bound) if is_small(bound) else None


def r_squared_target(
    sse: Fraction, sse_bound: Interval, sst: Fraction, yty: Fraction, slack: Slack
) -> Expected:
    """R² = 1 − SSE/SST moves with both sums, and is itself rounded."""
    share = explained_share(sse, sst)
    if isinstance(share, Undefined):
        return share
    y_blur = slack.times(norm(yty / sst))
    bound = sse_bound / size(sst) + 2 * y_blur * size(sse / sst) + size(slack.e)
    return slack.target(share, bound) if is_small(y_blur) else None


def mean(slack: Slack, x: Floats) -> Expectations:
    return {"mean": mean_target(moments_of(x=x), 0, slack)}


def variance(slack: Slack, x: Floats, ddof: int = 1) -> Expectations:
    moments = moments_of(x=x)
    return {
        "variance": covariance_target(moments, 0, 0, slack, ddof),
        "stdev": stdev_target(moments, 0, slack, ddof),
    }


def covariance(slack: Slack, x: Floats, y: Floats) -> Expectations:
    return {"covariance": covariance_target(moments_of(x=x, y=y), 0, 1, slack)}


def correlation(slack: Slack, x: Floats, y: Floats) -> Expectations:
    return {"correlation": correlation_target(moments_of(x=x, y=y), 0, 1, slack)}


def standardize(slack: Slack, x: Floats) -> Expectations:
    try:
        scores = z_scores(to_column(x))
    except Error as error:
        return {"z": Undefined(str(error))}
    share = blur(moments_of(x=x), 0, slack)
    if not is_small(share):
        return {}
    return {"z": [slack.target(z, 2 * share * (1 + size(z))) for z in scores]}


def rolling(slack: Slack, x: Floats, window: int) -> Expectations:
    """A running total is the right formula, but remembers values that have left the window."""
    try:
        windows = _windows(to_column(x), window)
    except Error as error:
        return dict.fromkeys(["mean", "variance"], Undefined(str(error)))
    whole, means, variances = moments_of(x=x), [], []
    for moments in windows:
        seen = whole if slack.basic else moments
        change = shift(seen, 0, slack)
        means.append(slack.target(moments.mean(0), change / norm(window)))
        bound = square_bound(norm(seen.scatter(0, 0)), change) / max(window - 1, 1)
        variances.append(slack.target(moments.variance(0), bound))
    return {"mean": means, "variance": variances if window > 1 else variances[0]}


def _windows(x: Column, window: int) -> list[Moments]:
    sums, squares = (window_sums(column, window).fractions() for column in (x, x.power(2)))
    pairs = zip(sums, squares, strict=True)
    return [Moments(["x"], window, Fraction(window), [s], [[ss]]) for s, ss in pairs]


def score(slack: Slack, y: Floats, predicted: Floats) -> Expectations:
    moments = moments_of(predicted=predicted, y=y)
    if not moments.n:
        return dict.fromkeys(["mse", "r_squared"], Undefined("there are no data"))
    sse = squared_error(moments, [Fraction(0), Fraction(1)])
    bound = square_bound(norm(sse), shift(moments, 0, slack) + shift(moments, 1, slack))
    sst, yty = moments.scatter(1, 1), moments.products[1][1]
    return {
        "sse": slack.target(sse, bound),
        "mse": slack.target(sse / moments.n, bound / moments.n),
        "r_squared": r_squared_target(sse, bound, sst, yty, slack),
    }
