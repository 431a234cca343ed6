"""A fit as on a blackboard: each line is formula = numbers substituted = result."""

from collections.abc import Iterator
from itertools import count

from refreg.exact.values import Undefined, defined
from refreg.regression import Fit
from refreg.views.document import Block, Document, Heading, Options, Paragraph, Table, Working
from refreg.views.equations import (
    Constant,
    Equation,
    Expression,
    Product,
    Summation,
    Symbol,
    linear_combination,
    partial_derivative,
)
from refreg.views.presenters import fit_charts, worked_system
from refreg.views.presenters.phrases import (
    Y_HAT,
    X,
    Y,
    given,
    model_equation,
    model_title,
    reasons,
    some_rows,
)
from refreg.views.presenters.worked_summary import (
    N,
    letter,
    mean_line,
    scatter_line,
    scatter_symbol,
    spread_line,
)
from refreg.working import error_slopes, expanded_error, product_rows, product_totals

ALPHA, BETA, Q, SSE = map(Symbol, ["α", "β", "Q", "SSE"])
SXY, SYY = scatter_symbol(0, 1), scatter_symbol(1, 1)
RESIDUAL = Y - (ALPHA + BETA * X)


def present(fit: Fit, options: Options) -> Document:
    plain = len(fit.terms) == 2 and fit.design.intercept and not fit.ridge and not fit.weighted
    steps = _line(fit, options) if plain else worked_system.steps(fit, options)
    numbers = count(1)
    blocks = [
        Heading([f"{next(numbers)}. ", b.text]) if isinstance(b, Heading) else b for b in steps
    ]
    charts = fit_charts.charts(fit) if options.draws else []
    title = model_title(fit)
    return Document(title, [Heading(title), *blocks, *charts])


def _line(fit: Fit, options: Options) -> Iterator[Block]:
    yield from _sums(fit, options)
    yield from _error(fit)
    yield from _normal_equations(fit)
    yield from _spreads(fit)
    yield from _solution(fit)
    yield from _predictions(fit)
    yield from _quality(fit)


def _sums(fit: Fit, options: Options) -> Iterator[Block]:
    rows, names = fit.sample.rows, (*fit.predictors, fit.response)
    meaning = f", x is {names[0]} and y is {names[1]}" * (names != ("x", "y"))
    yield Heading("The sums")
    yield Paragraph(["Here n = ", fit.n, meaning, "."])
    yield Table(
        ["", X, Y, X**2, X * Y, Y**2],
        some_rows(product_rows(rows) if rows else [], fit.n, options, numbered=True),
        [["Σ", *map(given, product_totals(fit.moments))]],
    )


def _error(fit: Fit) -> Iterator[Block]:
    powers: list[list[Expression]] = [[], [ALPHA], [BETA], [ALPHA**2], [ALPHA, BETA], [BETA**2]]
    expanded = linear_combination(list(zip(expanded_error(fit.moments), powers, strict=True)))
    yield Heading("The error to make least")
    yield Paragraph(["A line ", Equation(Y_HAT, ALPHA + BETA * X), " has the squared error"])
    yield Working([[Equation(Q, Summation(RESIDUAL**2), expanded)]])
    yield Paragraph("Q is a bowl. At its lowest point it is flat along both α and β:")
    insides = RESIDUAL, X * RESIDUAL
    slopes = [list(zip(row, [[ALPHA], [BETA], []], strict=True)) for row in error_slopes(fit)]
    yield Working(
        [
            [
                Equation(
                    partial_derivative(Q, by),
                    -Product([2, Summation(inside)]),
                    linear_combination(slope),
                    0,
                )
            ]
            for by, inside, slope in zip((ALPHA, BETA), insides, slopes, strict=True)
        ]
    )


def _normal_equations(fit: Fit) -> Iterator[Block]:
    general = [
        Equation(N * ALPHA + BETA * Summation(X), Summation(Y)),
        Equation(ALPHA * Summation(X) + BETA * Summation(X**2), Summation(X * Y)),
    ]
    yield Heading("The normal equations")
    yield Working(
        [
            [formula, Equation(linear_combination([(a, [ALPHA]), (b, [BETA])]), given(target))]
            for formula, (a, b), target in zip(general, fit.xtx, fit.xty, strict=True)
        ]
    )
    yield Paragraph(
        "The first says that α = ȳ − βx̄. Put that into the second, and it becomes β·Sxx = Sxy,"
        " where Sxx = Σ(x − x̄)² and Sxy = Σ(x − x̄)(y − ȳ)."
    )


def _spreads(fit: Fit) -> Iterator[Block]:
    m = fit.moments
    yield Heading("The means, the variance of x, and the covariance")
    lines = [mean_line(m, 0), mean_line(m, 1), scatter_line(m, 0, 0), scatter_line(m, 0, 1)]
    yield Working([[line] for line in lines])
    yield Working([spread_line(m, 0, j, ddof) for j, ddof in [(0, 0), (0, 1), (1, 1)]])


def _solution(fit: Fit) -> Iterator[Block]:
    m = fit.moments
    xbar, ybar = (Constant(defined(m.mean(i))) for i in (0, 1))
    ratio = Constant(defined(m.covariance(0, 1))) / defined(m.variance(0))
    formula = letter(1, "bar") - BETA * letter(0, "bar")
    yield Heading("The slope and the intercept")
    yield Paragraph("The slope is Sxy/Sxx, which is covariance over variance: n − 1 cancels.")
    yield Working(
        [
            [Equation(BETA, Symbol("covariance") / Symbol("variance"), ratio, fit.slope)],
            [Equation(ALPHA, formula, ybar - Constant(fit.slope) * xbar, fit.intercept)],
        ]
    )
    yield Working([[model_equation(fit.design, fit.beta)]])


def _predictions(fit: Fit) -> Iterator[Block]:
    xbar, ybar = (Constant(defined(fit.moments.mean(i))) for i in (0, 1))
    formula = letter(1, "bar") + BETA * (X - letter(0, "bar"))
    lines = [
        [Equation(Y_HAT, formula, ybar + Constant(fit.slope) * (given(x) - xbar), y)]
        for (x,), y in zip(fit.points, fit.predictions, strict=True)
    ]
    yield Heading("Prediction")
    yield Paragraph("The line passes through (x̄, ȳ), so start there and follow the slope:")
    yield Working(lines or [[Equation(Y_HAT, formula, ybar + Constant(fit.slope) * (X - xbar))]])


def _quality(fit: Fit) -> Iterator[Block]:
    numbers = Constant(fit.sst) - Constant(fit.slope) * fit.moments.scatter(0, 1)
    lines = [scatter_line(fit.moments, 1, 1), Equation(SSE, SYY - BETA * SXY, numbers, fit.sse)]
    if not isinstance(fit.r_squared, Undefined):
        lines.append(worked_system.share_line(fit, SYY))
    yield Heading("How well it fits")
    yield Working([[line] for line in lines])
    yield from reasons([fit.r_squared])
