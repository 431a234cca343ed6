"""Mistakes in a closed formula. Each form is the values that it changes, by key."""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import product
from typing import Any

from refreg.errors import Error
from refreg.exact.distributions import two_sided_p
from refreg.exact.linear import dot
from refreg.exact.values import Undefined, defined, nearest_float, sqrt
from refreg.moments import Moments
from refreg.oracle.judging.claims import Key, Replay, Targets
from refreg.oracle.mistakes.catalogue import Catalogue
from refreg.regression import Fit
from refreg.rows import Sample
from refreg.summary import squared_error

Changes = Mapping[Key, Any]

FITS = Catalogue[Fit, Changes]()
COLUMNS = Catalogue[Moments, Changes]()  # keys end in the numbers of their columns
SCORES = Catalogue[Moments, Changes]()  # of the predictions and then y

FOLLOWS: Key = ("and whatever follows from these",)


def replay_of(changes: Changes, targets: Targets) -> Replay:
    """The changed values. The others are right, unless they follow from the changed ones."""

    def replay(key: Key) -> float | None:
        if key in changes:
            value = changes[key]() if callable(changes[key]) else changes[key]
            return None if isinstance(value, Undefined) else nearest_float(value)
        target = None if FOLLOWS in changes else targets(key)
        return target.nearest if target else None

    return replay


def _line(model: Fit, beta: Sequence[Any]) -> Changes:
    changes: dict[Key, Any] = {("coefficients", j): b for j, b in enumerate(beta)}
    for i, point in enumerate(model.points):
        changes["predictions", i] = dot(beta, model.design.expand(point))
    return changes | {FOLLOWS: True}


def _is_line(model: Fit) -> bool:
    return model.design.intercept and len(model.terms) == 2 and not model.aliased


def _through_the_means(model: Fit, slope: Fraction) -> Changes:
    xbar, ybar = (defined(model.moments.mean(i)) for i in (0, 1))
    return _line(model, [ybar - slope * xbar, slope])


@FITS.mistake(
    "mixed-divisors",
    "The slope is a covariance over a variance, but one divides by n and the other by n − 1.",
    "Use one divisor for both: in NumPy, cov divides by n − 1 and var by n.",
)
def _(model: Fit) -> Iterator[Changes]:
    if _is_line(model) and model.n > 1:
        ratio = Fraction(model.n, model.n - 1)
        yield from (_through_the_means(model, model.slope * r) for r in (ratio, 1 / ratio))


@FITS.mistake(
    "x-and-y-swapped",
    "This is the line of x on y: the covariance is divided by the variance of y.",
    "Divide by the variance of x, and check the order of the arguments.",
)
def _(model: Fit) -> Iterator[Changes]:
    if _is_line(model) and model.sst:
        slope = model.moments.scatter(0, 1) / model.sst
        xbar, ybar = (defined(model.moments.mean(i)) for i in (0, 1))
        yield from (_line(model, [xbar - slope * ybar, slope]), _through_the_means(model, slope))


@FITS.mistake(
    "no-intercept",
    "The model is forced through the origin.",
    "Add a column of ones, or take the means from x and y first.",
)
def _(model: Fit) -> Iterator[Changes]:
    if model.design.intercept:
        try:
            design = model.design._replace(intercept=False)
            slopes = Fit(Sample(design, model.moments), model.ridge).beta
        except Error:
            return
        yield _line(model, [0, *slopes])
        if _is_line(model):
            yield _through_the_means(model, slopes[0])


@FITS.mistake(
    "standardized-coefficients",
    "The coefficients are still on the scale of the standardized data.",
    "Divide each slope by its column's standard deviation, then recompute the intercept.",
)
def _(model: Fit) -> Iterator[Changes]:
    moments = model.moments
    if model.design.intercept and model.n > 1 and model.sst:
        for ddof in (0, 1):
            *spreads, sy = (defined(moments.stdev(i, ddof)) for i in range(len(moments.names)))
            slopes = [beta * s for beta, s in zip(model.beta[1:], spreads, strict=True)]
            yield _line(model, [moments.mean(-1), *slopes])
            yield _line(model, [0, *(slope / sy for slope in slopes)])


@FITS.mistake(
    "prediction-without-mean",
    "The prediction is β(x − x̄), which leaves out ȳ.",
    "Predict ȳ + β(x − x̄).",
)
def _(model: Fit) -> Iterator[Changes]:
    if model.design.intercept:
        ybar = defined(model.moments.mean(-1))
        short = _line(model, [model.intercept - ybar, *model.beta[1:]])
        yield {key: value for key, value in short.items() if key[0] == "predictions"}
        yield short


SWAPPED = (
    "r-squared-swapped",
    "R² is taken about the predictions' mean: y and the predictions have changed places.",
    "Pass the observed values first, as in r2_score(y, predicted).",
)


@FITS.mistake(*SWAPPED)
def _(model: Fit) -> Iterator[Changes]:
    if model.design.intercept and (explained := model.sst - model.sse):
        yield {("r_squared",): 1 - model.sse / explained}


@SCORES.mistake(*SWAPPED)
def _(moments: Moments) -> Iterator[Changes]:
    if spread := moments.scatter(0, 0):
        yield {("r_squared",): 1 - squared_error(moments, [Fraction(0), Fraction(1)]) / spread}


@FITS.mistake(
    "centred-r-squared",
    "R² is taken about ȳ, although the model has no intercept.",
    "Without an intercept, compare the SSE with Σy².",
)
def _(model: Fit) -> Iterator[Changes]:
    if not model.design.intercept and (spread := model.moments.scatter(-1, -1)):
        yield {("r_squared",): 1 - model.sse / spread}


@FITS.mistake(
    "wrong-degrees-of-freedom",
    "The residual variance divides the SSE by the wrong count.",
    "Divide by n minus the number of coefficients, the intercept included.",
)
def _(model: Fit) -> Iterator[Changes]:
    if isinstance(model.residual_variance, Undefined) or model.aliased or not model.sse:
        return
    for df in (model.n, model.n - 1, model.df + 1, model.df - 1):
        for tail_df in (model.df, df):
            yield _with_divisor(model, df, tail_df) if df else {FOLLOWS: True}


def _with_divisor(model: Fit, df: int, tail_df: int) -> Changes:
    variance = model.sse / df
    changes: dict[Key, Any] = {("residual_std",): sqrt(variance)}
    for j, (beta, entry) in enumerate(zip(model.beta, model.system.inverse_diagonal, strict=True)):
        error, t_squared = sqrt(variance * entry), beta**2 / (variance * entry)
        changes["std_errors", j], changes["t_values", j] = error, beta / error
        changes["p_values", j] = lambda t_squared=t_squared: two_sided_p(t_squared, tail_df)
    return changes


@COLUMNS.mistake(
    "wrong-divisor",
    "The sum of squares is divided by n where n − 1 belongs, or the other way round.",
    "The unbiased variance divides by n − 1 (ddof=1), the population's by n (ddof=0).",
)
def _(moments: Moments) -> Iterator[Changes]:
    changes: dict[Key, Any] = {}
    for i, j in product(range(len(moments.names)), repeat=2):
        changes["covariance", i, j] = moments.covariance(i, j, 0)
        for prefix, other in (("", 0), ("population_", 1)):
            changes[prefix + "variance", i] = moments.variance(i, other)
            changes[prefix + "stdev", i] = moments.stdev(i, other)
    yield changes


@COLUMNS.mistake(
    "correlation-without-sign",
    "The correlation is taken as √r², which is never negative.",
    "Divide the covariance by the two standard deviations, so that it keeps its sign.",
)
def _(moments: Moments) -> Iterator[Changes]:
    pairs = product(range(len(moments.names)), repeat=2)
    known = {
        pair: r for pair in pairs if not isinstance(r := moments.correlation(*pair), Undefined)
    }
    yield {("correlation", *pair): abs(r) for pair, r in known.items()}
