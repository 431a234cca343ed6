"""Fitting a model, and scoring lines that someone proposes."""

from collections.abc import Sequence
from typing import Any

from refreg.api.inputs import load_sample, model_rows
from refreg.candidates import Comparison
from refreg.exact.reading import Floats, read_option
from refreg.regression import Fit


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

    >>> model = fit([2, 3, 5, 6, 9], [3, 8, 7, 14, 18])
    >>> model.slope, model.intercept
    (Rational(61, 30), Rational(-1, 6))
    """
    sample = load_sample(
        x, y, data=data, weights=weights, degree=degree, intercept=intercept, floats=floats
    )
    return Fit(sample, read_option(ridge, "ridge", floats), predict, level)


def compare_lines(
    x: Any = None,
    y: Any = None,
    lines: Sequence[str] = (),
    *,
    data: Any = None,
    floats: Floats = "binary",
) -> Comparison:
    """The SSE of each candidate line on the same points.

    >>> compare_lines([1, 2, 3, 4, 5], [1, 2, 3, 4, 5], ["1.5x - 0.5", "x"]).best
    ['x']
    """
    typed = [lines] if isinstance(lines, str) else lines
    return Comparison(model_rows(x, y, data=data, floats=floats), typed)
