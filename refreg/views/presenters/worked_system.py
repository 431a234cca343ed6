"""The worked solution of any other model: matrices, elimination and substitution."""

from collections.abc import Iterator, Sequence
from fractions import Fraction

from refreg.exact.values import Undefined, defined
from refreg.regression import Fit
from refreg.views.document import Block, Heading, Inline, Options, Paragraph, Table, Working
from refreg.views.equations import (
    Constant,
    Equation,
    Expression,
    Grid,
    Product,
    Sum,
    Summation,
    Symbol,
    linear_combination,
    partial_derivative,
)
from refreg.views.presenters.phrases import (
    Y_HAT,
    Y,
    given,
    model_equation,
    reasons,
    some_rows,
    term_factors,
)
from refreg.working import Reduction, elimination, normal_equations

FEW_TERMS = 6  # the elimination of a larger model is shown only on request

SSE, SST, W, PENALTY = map(Symbol, ["SSE", "SST", "w", "λ"])


def steps(fit: Fit, options: Options) -> Iterator[Block]:
    yield from _data(fit, options)
    yield from _error(fit)
    yield from _normal_equations(fit)
    if len(fit.terms) <= FEW_TERMS or options.all:
        yield from _solution(fit)
    else:
        yield Heading("The solution")
        yield Paragraph("Elimination, whose steps --all shows, gives")
        yield Working([[Equation(*pair)] for pair in zip(_unknowns(fit), fit.beta, strict=True)])
    yield Working([[model_equation(fit.design, fit.beta)]])
    yield from _predictions(fit)
    yield from _quality(fit)


def share_line(fit: Fit, total: Symbol) -> Equation:
    one = Constant(1)
    numbers = one - Constant(fit.sse) / fit.sst
    return Equation(Symbol("R") ** 2, one - SSE / total, numbers, defined(fit.r_squared))


def _unknowns(fit: Fit) -> list[Symbol]:
    """β₀ is always the intercept."""
    return [Symbol("β", j + (not fit.design.intercept)) for j in range(len(fit.terms))]


def _weighted(fit: Fit, *factors: Expression) -> Expression:
    return Summation(Product([W] * fit.weighted + [*factors]))


def _transposed(fit: Fit, left: str, right: str) -> Symbol:
    return Symbol(f"{left}ᵀ{'W' * fit.weighted}{right}")


def _data(fit: Fit, options: Options) -> Iterator[Block]:
    design, rows, count = fit.design, fit.sample.rows, len(fit.predictors)
    yield Heading("The data")
    yield Paragraph(
        [
            "X has n = ",
            fit.n,
            " rows and a column for each term.",
            f" y is {fit.response}." * (fit.response != "y"),
            " W has the weights w on its diagonal." * fit.weighted,
        ]
    )
    if rows:
        expanded = ([*design.expand(row[:count]), *row[count:]] for row in rows)
        header = ["", *fit.terms, "y", *["w"] * fit.weighted]
        yield Table(header, some_rows(expanded, fit.n, options, numbered=True))


def _error(fit: Fit) -> Iterator[Block]:
    pairs = zip(_unknowns(fit), term_factors(fit.design), strict=True)
    model = Sum([Product([beta, *factors]) for beta, factors in pairs])
    beta, q = Symbol("β", "j"), Symbol("Q")
    error = _weighted(fit, (Y - Y_HAT) ** 2)
    slope = -Product([2, _weighted(fit, Symbol("x", "j"), Y - Y_HAT)])
    if fit.ridge:
        error, slope = error + PENALTY * Summation(beta**2), slope + Product([2, PENALTY, beta])
    yield Heading("The error to make least")
    yield Working([[Equation(Y_HAT, model)], [Equation(q, error)]])
    yield Paragraph("At its lowest point Q is flat along each βⱼ, whose column of X is xⱼ:")
    yield Working([[Equation(partial_derivative(q, beta), slope, 0)]])
    if fit.ridge:
        spared = " The penalty leaves out the intercept β₀." * fit.design.intercept
        yield Paragraph(["Here ", Equation(PENALTY, given(fit.ridge)), ".", spared])


def _normal_equations(fit: Fit) -> Iterator[Block]:
    left = _transposed(fit, "X", "X").name
    left = f"({left} + λD)" if fit.ridge else left
    diagonal = " D has a 1 on its diagonal for each penalized term." * bool(fit.ridge)
    yield Heading("The normal equations")
    yield Paragraph(
        f"Together these say {left}β = {_transposed(fit, 'X', 'y').name}."
        f" Each entry is a sum over the rows, of one column times another.{diagonal}"
    )
    if len(fit.terms) <= FEW_TERMS:
        matrix = Grid([list(map(given, row)) for row in fit.matrix])
        unknowns, target = Grid([[b] for b in _unknowns(fit)]), Grid([[given(t)] for t in fit.xty])
        yield Working([[Equation(matrix * unknowns, target)]])
    else:
        rows = zip(fit.terms, normal_equations(fit), strict=True)
        yield Table(["", *fit.terms, "y"], [[term, *map(given, row)] for term, row in rows])


def _equation(fit: Fit, entries: Sequence[Fraction]) -> Equation:
    *factors, target = entries
    terms = [(factor, [beta]) for factor, beta in zip(factors, _unknowns(fit), strict=True)]
    return Equation(linear_combination(terms), target)


def _solution(fit: Fit) -> Iterator[Block]:
    unknowns, (stages, triangle) = _unknowns(fit), elimination(fit)
    yield Heading("Elimination")
    rows = enumerate(normal_equations(fit), 1)
    yield Working([[f"({i})", _equation(fit, row)] for i, row in rows])
    for k, unknown in enumerate(unknowns):
        if k not in stages:
            aliased = f"({k + 1}) says nothing: {fit.terms[k]} is aliased, so set "
            yield Paragraph([aliased, Equation(unknown, 0), "."])
        elif stages[k]:
            yield Paragraph([f"Use ({k + 1}) to clear ", unknown, " from the equations below it:"])
            yield Working([[_move(r, k), _equation(fit, r.entries)] for r in stages[k]])
    yield Heading("Substitution, from the last equation up")
    yield Working([[_substitution(fit, k, triangle[k])] for k in reversed(stages)])


def _move(reduction: Reduction, pivot: int) -> Inline:
    row, sign = f"({reduction.row + 1})", " + " if reduction.factor < 0 else " − "
    size = Constant(abs(reduction.factor), 6) * Symbol(f"({pivot + 1})")
    return [row, sign, size] if reduction.factor else row


def _substitution(fit: Fit, k: int, entries: Sequence[Fraction]) -> Equation:
    *factors, target = entries
    known = [(-a, [beta]) for a, beta in zip(factors[k + 1 :], fit.beta[k + 1 :], strict=True)]
    rest = linear_combination([(target, []), *known])
    return Equation(_unknowns(fit)[k], rest / factors[k], fit.beta[k])


def _predictions(fit: Fit) -> Iterator[Block]:
    lines = []
    for point, y in zip(fit.points, fit.predictions, strict=True):
        powers = [[given(x) ** k] for x in point for k in range(1, fit.design.degree + 1)]
        factors = [[], *powers] if fit.design.intercept else powers
        lines.append(
            [Equation(Y_HAT, linear_combination([*zip(fit.beta, factors, strict=True)]), y)]
        )
    if lines:
        yield Heading("Prediction")
        yield Working(lines)


def _quality(fit: Fit) -> Iterator[Block]:
    yty = _transposed(fit, "y", "y")
    formula = yty - _transposed(fit, "βᵀX", "y")
    terms: list[tuple[Fraction, list[Expression]]] = [(fit.yty, [])]
    terms += [(-beta, [given(target)]) for beta, target in zip(fit.beta, fit.xty, strict=True)]
    if fit.ridge:
        formula -= PENALTY * Summation(Symbol("β", "j") ** 2)
        terms += [(-fit.ridge, [Constant(beta) ** 2]) for beta in fit.beta[fit.design.intercept :]]
    total = Equation(SST, yty, fit.sst)
    if fit.design.intercept:
        count = Summation(W) if fit.weighted else Symbol("n")
        numbers = given(fit.yty) - given(fit.xty[0]) ** 2 / given(fit.moments.weight)
        total = Equation(SST, yty - _weighted(fit, Y) ** 2 / count, numbers, fit.sst)
    lines = [Equation(SSE, formula, linear_combination(terms), fit.sse), total]
    if not isinstance(fit.r_squared, Undefined):
        lines.append(share_line(fit, SST))
    yield Heading("How well it fits")
    yield Working([[line] for line in lines])
    yield from reasons([fit.r_squared])
