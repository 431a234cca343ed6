"""Fitting a model, and scoring lines that someone proposes."""

from collections.abc import Iterable
from typing import Any

from refreg.api.inputs import column_rows, load_sample, model_rows
from refreg.candidates import Comparison
from refreg.exact.reading import Floats, read_option
from refreg.moments import Moments
from refreg.points import is_collection, several_points
from refreg.regression import Fit
from refreg.summary import WorkedSummary
from refreg.working import WorkedFit


def fit(
    x: Any = None,
    y: Any = None,
    *,
    data: Any = None,
    degree: int = 1,
    intercept: bool = True,
    weights: Any = None,
    ridge: Any = 0,
    predict: Any = (),
    level: Any = "0.95",
    floats: Floats = "binary",
) -> Fit:
    """The least-squares model of y on x. With `data`, x, y and weights name its columns.

    `predict` is a point, or a list of them, for the report; `level` is that of its intervals.

    >>> model = fit([2, 3, 5, 6, 9], [3, 8, 7, 14, 18])
    >>> model.slope, model.intercept
    (Rational(61, 30), Rational(-1, 6))
    """
    sample = load_sample(
        x, y, data=data, weights=weights, degree=degree, intercept=intercept, floats=floats
    )
    points = several_points(predict, len(sample.design.predictors))
    return Fit(sample, read_option(ridge, "ridge", floats), points, level)


def explain(
    x: Any = None, y: Any = None, *, floats: Floats = "decimal", **options: Any
) -> WorkedFit | WorkedSummary:
    """The worked solution of `fit`, with its options, or of `stats` if there is only x.

    Floats are read as typed, so that 0.1 is a tenth on the blackboard too.

    >>> print(explain([2, 3, 5, 6, 9], [3, 8, 7, 14, 18]))  # doctest: +ELLIPSIS
    Least squares of y on x, over 5 rows
    ...61/30...
    """
    if y is None and not options and not isinstance(x, Moments):
        return WorkedSummary(column_rows(x, floats=floats))
    model = fit(x, y, floats=floats, **options)
    return WorkedFit(model.sample, model.ridge, model.points, model.level)


def compare_lines(
    x: Any = None,
    y: Any = None,
    lines: Iterable[str] = (),
    *,
    data: Any = None,
    floats: Floats = "binary",
) -> Comparison:
    """The SSE of each candidate line on the same points.

    >>> compare_lines([1, 2, 3, 4, 5], [1, 2, 3, 4, 5], ["1.5x - 0.5", "x"]).best
    ['x']
    """
    typed: list[Any] = list(lines) if is_collection(lines) else [lines]
    return Comparison(model_rows(x, y, data=data, floats=floats), typed)
