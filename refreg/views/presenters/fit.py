"""The regression report."""

from collections.abc import Iterator, Sequence

from refreg.exact.values import Undefined, Value
from refreg.inference import Bounds
from refreg.regression import UNDETERMINED, Fit
from refreg.views.document import (
    Block,
    Document,
    Heading,
    Inline,
    Options,
    Paragraph,
    Table,
    Working,
)
from refreg.views.equations import Equation, Symbol
from refreg.views.presenters.phrases import (
    Y_HAT,
    given,
    listed,
    model_equation,
    model_title,
    narrow,
    percent,
    shown,
)

ERROR_DIGITS = 6
TEST_DIGITS = 4  # of t and p
FORMULA_TERMS = 3  # a longer model reads better as the table


def present(fit: Fit, options: Options) -> Document:
    if options.explain:
        from refreg.views.presenters import worked_fit

        return worked_fit.present(fit, options)
    title = model_title(fit)
    blocks = [Heading(title), *_model(fit, options), *_quality(fit)]
    blocks += [*_predictions(fit, options), *_notes(fit)]
    if options.draws:
        from refreg.views.presenters.fit_charts import charts

        blocks[2:2] = charts(fit)
    return Document(title, blocks, _sheet(fit))


def _known(values: Sequence[object]) -> bool:
    return not all(isinstance(value, Undefined) for value in values)


def _ends(centre: Value, error: Value, bounds: Bounds) -> list[Inline]:
    """An interval's ends, to enough digits to tell them apart."""
    digits = ERROR_DIGITS
    if not isinstance(centre, Undefined) and not isinstance(error, Undefined) and error:
        size = centre.rounded(1).adjusted()
        digits = max(digits, size - error.rounded(1).adjusted() + 3, (size + 1) * (size < 9))
    return [shown(end, min(digits, 20)) for end in bounds]


def _without_empty_columns(header: Sequence[Inline], rows: Sequence[Sequence[Inline]]) -> Table:
    kept = [i for i, column in enumerate(zip(*rows, strict=True)) if _known(column)]
    return Table([header[i] for i in kept], [[row[i] for i in kept] for row in rows])


def _model(fit: Fit, options: Options) -> Iterator[Block]:
    penalty = [Equation(Symbol("λ"), given(fit.ridge))] if fit.ridge else []
    formula = [model_equation(fit.design, fit.beta)] if len(fit.terms) <= FORMULA_TERMS else []
    yield Working([[equation] for equation in formula + penalty])
    header: list[Inline] = [
        "term",
        "estimate",
        "std. error",
        "t",
        "p",
        [percent(fit), " from"],
        "to",
    ]
    table = _without_empty_columns(header, [_coefficient(fit, term) for term in fit.terms])
    rows = [[row[0], "aliased"] if row[0] in fit.aliased else row for row in table.rows]
    yield from narrow(Table(table.header, rows), -2, options)


def _coefficient(fit: Fit, term: str) -> list[Inline]:
    beta, error = fit.coefficients[term], fit.std_errors[term]
    tests = [shown(values[term], TEST_DIGITS) for values in (fit.t_values, fit.p_values)]
    ends = _ends(beta, error, fit.confidence_intervals[term])
    return [term, beta, shown(error, ERROR_DIGITS), *tests, *ends]


def _measures(fit: Fit) -> list[tuple[str, Value, str]]:
    about = "ȳ" if fit.design.intercept else "0, as there is no intercept"
    squares = "Σw(y − ŷ)²" if fit.weighted else "Σ(y − ŷ)²"
    return [
        ("SSE", fit.sse, squares),
        ("residual std. dev.", fit.residual_std, f"√(SSE ÷ (n − {fit.rank}))"),
        ("R²", fit.r_squared, f"the share explained of y's variation about {about}"),
        ("adjusted R²", fit.adjusted_r_squared, ""),
        ("log-likelihood", fit.log_likelihood, ""),
        ("AIC", fit.aic, f"{fit.rank + 1} parameters, counting σ"),
        ("BIC", fit.bic, ""),
    ]


def _quality(fit: Fit) -> Iterator[Block]:
    # Their sizes have nothing in common, so these values go as text, not aligned on their points.
    yield Table([], [[name, [v], note] for name, v, note in _measures(fit) if _known([v])])
    if isinstance(fit.anova, Undefined):
        return
    test = [shown(fit.f_statistic, ERROR_DIGITS), shown(fit.f_p_value, TEST_DIGITS)]
    tested = _known(test)
    yield Table(
        ["source", "df", "sum of squares", "mean square", *["F", "p"] * tested],
        [["regression", *fit.anova.regression, *test * tested], ["residual", *fit.anova.residual]],
        [["total", *fit.anova.total]],
    )


def _predictions(fit: Fit, options: Options) -> Iterator[Block]:
    if not fit.points:
        return
    few = len(fit.predictors) <= 2
    rows: list[list[Inline]] = [
        [
            *(map(given, point.values()) if few else [i]),
            y,
            *_ends(y, error, mean),
            *_ends(y, error, new),
        ]
        for i, (point, y, error, mean, new) in enumerate(fit.prediction_intervals, 1)
    ]
    names = fit.predictors if few else ["point"]
    table = _without_empty_columns([*names, Y_HAT, "mean from", "to", "new y from", "to"], rows)
    intervals: list[Inline] = [
        ", with ",
        percent(fit),
        " intervals for the mean of y and for one new y",
    ]
    yield Heading(["Predictions", *intervals * (len(table.header) > len(names) + 1)])
    yield from narrow(table, -2, options)


def _notes(fit: Fit) -> Iterator[Block]:
    if fit.aliased:
        yield Paragraph(
            f"Aliased: {listed(fit.aliased)}. Such a column is an exact combination of those"
            " before it, so the data cannot tell their effects apart, and it is left out."
        )
    if any(each.std_error == UNDETERMINED for each in fit.prediction_intervals):
        yield Paragraph(
            f"Where a prediction has no interval, {UNDETERMINED.reason}."
            " Its ŷ would change with the order of the columns."
        )
    yield from _missing(fit)


def _missing(fit: Fit) -> list[Block]:
    """What the report leaves out, and why."""
    term = next(term for term in fit.terms if term not in fit.aliased)
    values = {"standard errors": fit.std_errors[term], "t": fit.t_values[term]}
    values |= {"p": fit.p_values[term], "F": fit.f_statistic}
    values |= {name: value for name, value, _ in _measures(fit)}
    names: dict[str, list[str]] = {}
    for name, value in values.items():
        if isinstance(value, Undefined):
            names.setdefault(value.reason, []).append(name)
    return [Paragraph(f"No {listed(which, 'or')}: {why}.") for why, which in names.items()]


def _sheet(fit: Fit) -> Table:
    columns = fit.coefficients, fit.std_errors, fit.t_values, fit.p_values
    return Table(
        ["term", "estimate", "std_error", "t_value", "p_value", "low", "high"],
        [[t, *(column[t] for column in columns), *fit.confidence_intervals[t]] for t in fit.terms],
    )
