"""Gradient descent on a formula or on data."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import Any

from refreg.descent.marching import MAX_STEPS as MAX_BATCHES
from refreg.descent.objectives import find_loss
from refreg.descent.problems import DataProblem, FormulaProblem, Problem
from refreg.descent.run import Race, Settings, Trace
from refreg.descent.steps import LAST_STEP
from refreg.errors import Error
from refreg.exact.formulas import read_formula
from refreg.exact.reading import Floats, check_floats, read_option, read_whole
from refreg.points import read_point

DEFAULT_FORMULA = "10x^2+3"
DEFAULT_RATE = "0.02"
MAX_RATES = 8


def trace(
    formula: str | None = None,
    *,
    x: Any = None,
    y: Any = None,
    data: Any = None,
    start: Any = None,
    rate: Any = None,
    steps: Any = 5,
    momentum: Any = 0,
    nesterov: bool = False,
    loss: str | None = None,
    batch: Any = None,
    standardize: bool = False,
    ddof: Any = None,
    degree: Any = None,
    intercept: bool = True,
    predict: Iterable[Any] = (),
    accuracy: Any = None,
    replay: bool = False,
    floats: Floats = "decimal",
) -> Trace:
    """Descend on a polynomial, or on the loss of a linear model of y on x.

    >>> run = trace("10x^2+3", start=10, rate=0.02, steps=5)
    >>> run[1].point["x"], run.verdict
    (Rational(6, 1), 'converges')
    >>> trace(x=[2, 3, 5, 6, 9], y=[3, 8, 7, 14, 18], loss="half-mse", rate=0.01)[1]
    <step 1: intercept: 0.1, x: 0.622>
    """
    check_floats(floats)
    count = read_whole(steps, "steps", 0, LAST_STEP)
    if ddof is not None and not standardize:
        raise Error("ddof is the divisor in standardizing, so it needs standardize")
    problem: Problem
    if x is None and y is None and data is None:
        for_data = (loss, batch, degree, standardize or None, None if intercept else 0)
        if any(option is not None for option in for_data) or list(predict):
            raise Error("loss, batch, standardize, degree, intercept and predict need data")
        problem, points = _formula_problem(formula), []
        rate = DEFAULT_RATE if rate is None and formula is None else rate
        first = [Fraction(10 if problem.degree <= 2 else 1)] * len(problem.names)
    elif formula is not None:
        raise Error("descend on a formula or on data, not both")
    else:
        from refreg.api.inputs import load_sample

        degree = 1 if degree is None else degree
        sample = load_sample(x, y, data=data, degree=degree, intercept=intercept, floats=floats)
        problem = DataProblem(
            sample,
            find_loss(loss or "sse"),
            ddof=read_whole(ddof or 0, "ddof", 0, 1) if standardize else None,
            batch=None if batch is None else read_whole(batch, "batch", 1),
            steps=min(count, MAX_BATCHES),
        )
        first = [Fraction(0)] * len(problem.names)
        points = [read_point(p, sample.design.predictors, "the point", floats) for p in predict]
    settings = Settings(
        first if start is None else _read_start(start, problem, floats),
        None if rate is None else _read_positive(rate, "rate", floats),
        count,
        _read_momentum(momentum, nesterov, floats),
        nesterov,
        None if accuracy is None else _read_positive(accuracy, "accuracy", floats),
        points,
        replay,
        floats,
        [name for name, given in (("loss", loss), ("ddof", ddof)) if given is not None],
    )
    return Trace(problem, settings)


def compare_rates(formula: str | None = None, *, rates: Sequence[Any], **options: Any) -> Race:
    """The same descent at each rate. The other options are those of `trace`.

    >>> [run.verdict for run in compare_rates("10x^2+3", rates=[0.02, 0.1, 0.13]).runs]
    ['converges', 'cycles', 'diverges']
    """
    if not 1 <= len(rates) <= MAX_RATES:
        raise Error(f"from 1 to {MAX_RATES} rates can be compared")
    first = trace(formula, rate=rates[0], **options)
    others = [_read_positive(rate, "rate", first.floats) for rate in rates[1:]]
    return Race([first, *(Trace(first.problem, first.settings._replace(rate=r)) for r in others)])


def _formula_problem(formula: object) -> FormulaProblem:
    if not isinstance(formula, str | None):
        raise Error("the formula must be text, such as '10x^2+3'; give data as x= and y=")
    return FormulaProblem(read_formula(DEFAULT_FORMULA if formula is None else formula))


def _read_start(start: Any, problem: Problem, floats: Floats) -> list[Fraction]:
    """One number serves for every parameter, and a line's one slope may be called just that."""
    names = list(problem.names)
    if isinstance(start, str):
        named, single = "slope" in start.lower(), not {",", "="} & set(start)
    else:
        named = hasattr(start, "keys") and "slope" in start
        single = not isinstance(start, Iterable)
    if single:
        return read_point(start, names[:1], "start", floats) * len(names)
    if named and isinstance(problem, DataProblem) and problem.sample.design.has_one_slope:
        names[-1] = names[-1] if "slope" in names[-1].lower() else "slope"
    return read_point(start, names, "start", floats)


def _read_positive(value: object, name: str, floats: Floats) -> Fraction:
    number = read_option(value, name, floats)
    if number <= 0:
        raise Error(f"{name} must be above 0")
    return number


def _read_momentum(value: object, nesterov: bool, floats: Floats) -> Fraction:
    momentum = read_option(value, "momentum", floats)
    if not 0 <= momentum < 1:
        raise Error("momentum must be at least 0 and below 1")
    if nesterov and not momentum:
        raise Error("Nesterov's method needs a momentum above 0, such as 0.9")
    return momentum
