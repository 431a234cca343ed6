"""The arithmetic of a run: its formulas, and each step with its numbers substituted."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from refreg.descent.objectives import Loss
from refreg.descent.problems import FormulaProblem
from refreg.descent.run import Trace
from refreg.descent.steps import Step
from refreg.exact.polynomials import Polynomial
from refreg.exact.values import Number, Rational
from refreg.views.document import Inline
from refreg.views.equations import (
    Call,
    Constant,
    Equation,
    Expression,
    Operand,
    Product,
    Quotient,
    Slash,
    Sum,
    Summation,
    Symbol,
    expression,
    linear_combination,
    partial_derivative,
)
from refreg.views.figures import figure

MOST_TERMS = 3  # a longer gradient is given as its value
SHORT_SUM = 10**6
RATE_DIGITS = 40
RESIDUAL = Symbol("y", accent="hat") - Symbol("y")


class Update(NamedTuple):
    """name = numbers substituted = value."""

    name: Symbol
    worked: Expression
    value: Number

    @property
    def equation(self) -> Equation:
        return Equation(self.name, self.worked, self.value)


def is_line(run: Trace) -> bool:
    return bool(run.data and run.data.sample.design.has_one_slope)


def labels(run: Trace) -> dict[str, str]:
    """What each parameter is called on the page: a line has an intercept and a slope."""
    return {name: name for name in run.names} | ({run.names[-1]: "slope"} if is_line(run) else {})


def loss_symbol(run: Trace) -> Symbol:
    if isinstance(run.problem, FormulaProblem):
        return Symbol(run.problem.formula.name)
    loss = run.problem.loss
    return Symbol("½" * loss.halved + ("MSE" if loss.averaged else "SSE"))


def stated_rate(run: Trace) -> Constant:
    """In full if it can be: the rates that are compared near a boundary differ in a late digit."""
    return Constant(run.rate, RATE_DIGITS if figure(run.rate, RATE_DIGITS).exact else None)


def velocity_symbol(run: Trace, name: str, step: int | str = "") -> Symbol:
    letter = "velocity" if "b" in run.names else "b"
    return Symbol(letter if len(run.names) == 1 else f"{letter}[{labels(run)[name]}]", step)


def written(polynomial: Polynomial, values: Mapping[str, Operand]) -> Expression:
    """The polynomial with symbols, or with numbers, in place of its variables."""
    return linear_combination(
        [
            (factor, [expression(values[name]) ** power for name, power in monomial])
            for monomial, factor in polynomial.terms.items()
        ]
    )


def loss_formula(run: Trace) -> Equation:
    if isinstance(run.problem, FormulaProblem):
        symbols = {name: Symbol(name) for name in run.names}
        function = Call(loss_symbol(run), list(symbols.values()))
        return Equation(function, written(run.problem.formula.polynomial, symbols))
    return Equation(loss_symbol(run), _scaled(run.problem.loss, 1, Summation(RESIDUAL**2)))


def model_formula(run: Trace) -> Equation:
    """ŷ = intercept + slope·x, or with many terms their sum in general."""
    parts = [Product([symbol, *column]) for symbol, column in _parameters(run)]
    if not is_line(run):
        return Equation(Symbol("y", accent="hat"), Sum([*parts[:-1], Summation(parts[-1])]))
    return Equation(Symbol("y", accent="hat"), Sum(parts))


def gradient_formulas(run: Trace) -> list[Equation]:
    problem, loss = run.problem, loss_symbol(run)
    if isinstance(problem, FormulaProblem):
        symbols = {name: Symbol(name) for name in run.names}
        slopes = [written(partial, symbols) for partial in problem.objective.partials]
        if len(symbols) == 1:
            return [Equation(Call(Symbol(loss.name + "′"), [*symbols.values()]), slopes[0])]
        pairs = zip(symbols.values(), slopes, strict=True)
        return [Equation(partial_derivative(loss, symbol), slope) for symbol, slope in pairs]
    parameters = _parameters(run)
    from_sums = _from_sums(run, [symbol for symbol, _ in parameters])
    return [
        Equation(
            partial_derivative(loss, symbol),
            _scaled(problem.loss, 2, Summation(Product([RESIDUAL, *column]))),
            *from_sums[i : i + 1],
        )
        for i, (symbol, column) in enumerate(parameters)
    ]


def updates(run: Trace, k: int) -> list[Update]:
    """How step k comes from step k − 1: any velocities, then the parameters."""
    before, after = run[k - 1].moving, run[k].moving
    slopes = _gradients(run, run[k - 1])
    lines, directions = [], dict(slopes)
    if before.velocity and after.velocity:
        for name in run.names:
            worked = _plus(Constant(run.momentum) * before.velocity[name], slopes[name])
            lines.append(Update(velocity_symbol(run, name, k), worked, after.velocity[name]))
            directions[name] = Constant(after.velocity[name])
            if run.nesterov:
                directions[name] = Sum(
                    [before.gradient[name], Constant(run.momentum) * after.velocity[name]]
                )
    for name, label in labels(run).items():
        worked = Constant(before.point[name]) - Constant(run.rate) * directions[name]
        lines.append(Update(Symbol(label, k), worked, after.point[name]))
    return lines


def start(run: Trace) -> list[Equation]:
    point = run[0].moving.point
    return [Equation(Symbol(label, 0), point[name]) for name, label in labels(run).items()]


def standing(run: Trace, k: int) -> list[Equation]:
    """The loss and the gradient at step k, with the point's numbers in them, if short."""
    step, problem, loss = run[k], run.problem, loss_symbol(run)
    height: list[Operand] = [loss, step.loss]
    if isinstance(problem, FormulaProblem) and _is_plain(step):
        polynomial = problem.formula.polynomial
        height[1:1] = [written(polynomial, step.point)] * (len(polynomial.terms) <= MOST_TERMS)
    equations = [Equation(*height)]
    for (name, label), slope in zip(
        labels(run).items(), _gradients(run, step).values(), strict=True
    ):
        alone = len(run.names) == 1 and not run.data
        symbol = (
            Symbol(loss.name + "′") if alone else partial_derivative(loss, Symbol(label), Slash)
        )
        worked = [] if isinstance(slope, Constant) else [slope]
        equations.append(Equation(symbol, *worked, step.moving.gradient[name]))
    return equations


def step_lines(run: Trace, k: int) -> list[list[Inline]]:
    """The lines of one step, with the loss beside the last of them."""
    equations = [update.equation for update in updates(run, k)] if k else start(run)
    lines: list[list[Inline]] = [[equation] for equation in equations]
    lines[-1].append(Equation(loss_symbol(run), run[k].loss))
    return lines


def _gradients(run: Trace, step: Step) -> dict[str, Expression]:
    """Each slope with the point's numbers in it, where that is exact and short enough to read."""
    problem, point = run.problem, step.moving.point
    slopes: dict[str, Expression] = {n: Constant(g) for n, g in step.moving.gradient.items()}
    if not _is_plain(step):
        return slopes
    if isinstance(problem, FormulaProblem):
        for name, partial in zip(run.names, problem.objective.partials, strict=True):
            if len(partial.terms) <= MOST_TERMS:
                slopes[name] = written(partial, point)
    elif all(abs(s) < SHORT_SUM for row in (*problem.whole.xtx, problem.whole.xty) for s in row):
        slopes |= zip(run.names, _from_sums(run, list(point.values())), strict=False)
    return slopes


def _from_sums(run: Trace, point: Sequence[Operand]) -> list[Expression]:
    """A line's gradient in terms of the data's sums, where they can be written out in full."""
    if not run.data or not is_line(run) or run.batch or run.scaling:
        return []
    rows = [[*row, -target] for row, target in zip(*run.data.whole[:2], strict=True)]
    if not all(figure(Rational(s), None).exact for row in rows for s in row):
        return []
    factors = [*([w] for w in point), []]
    combined = (linear_combination(list(zip(row, factors, strict=True))) for row in rows)
    return [_scaled(run.data.loss, 2, inside, run.n) for inside in combined]


def _is_plain(step: Step) -> bool:
    """Whether the point's numbers are exact, and short enough to substitute."""
    return all(
        isinstance(w, Rational) and figure(w, None, 7, fractions=True).exact
        for w in step.moving.point.values()
    )


def _plus(first: Expression, rest: Expression) -> Expression:
    terms: Sequence[Expression] = rest.terms if isinstance(rest, Sum) else [rest]
    return Sum([first, *terms])


def _parameters(run: Trace) -> list[tuple[Symbol, list[Symbol]]]:
    """A model's parameters, each with the column that it multiplies. wⱼ stands for many."""
    x = "z" if run.scaling else "x"
    last = (Symbol("slope"), [Symbol(x)]) if is_line(run) else (Symbol("w", "j"), [Symbol(x, "j")])
    return [(Symbol("intercept"), []), last] if "intercept" in run.names else [last]


def _scaled(loss: Loss, times: int, body: Expression, n: Operand | None = None) -> Expression:
    """times·scale·body, with the scale as people write it: 2, 1/n, 1/(2n)."""
    above, two = (1, times == 1) if loss.halved else (times, False)
    count = Symbol("n") if n is None else n
    below = [*([2] if two else []), *([count] if loss.averaged else [])]
    if below:
        return Quotient(above, Product(below) if len(below) > 1 else below[0]) * body
    return body if above == 1 else Constant(above) * body
