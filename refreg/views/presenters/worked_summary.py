"""Mean, variance, covariance and correlation, as on a blackboard."""

from collections.abc import Iterator
from itertools import combinations

from refreg.exact.values import Undefined, Value, defined
from refreg.moments import Moments
from refreg.summary import Summary
from refreg.views.document import Block, Document, Heading, Options, Paragraph, Table, Working
from refreg.views.equations import Constant, Equation, Expression, SquareRoot, Summation, Symbol
from refreg.views.presenters.phrases import given, reasons, some_rows
from refreg.views.presenters.summary import FEW_COLUMNS, charts
from refreg.working import deviation_rows

N = Symbol("n")


def present(summary: Summary, options: Options) -> Document:
    names = [name for name in summary.names if summary.columns[name].n]
    blocks = [block for name in names for block in _column(summary, name, options)]
    if len(names) <= FEW_COLUMNS or options.all:
        blocks += [b for x, y in combinations(names, 2) for b in _pair(summary, x, y, options)]
    else:
        blocks.append(Paragraph("The pairs are left out: choose fewer columns, or add --all."))
    return Document("Statistics", [*blocks, *(charts(summary) if options.draws else [])])


def letter(i: int, accent: str = "") -> Symbol:
    """Column 0 is x, and column 1 is y."""
    return Symbol("xy"[i], accent=accent)


def scatter_symbol(i: int, j: int) -> Symbol:
    return Symbol("S" + "xy"[i] + "xy"[j])


def mean_line(moments: Moments, i: int) -> Equation:
    numbers = given(moments.sums[i]) / moments.n
    return Equation(letter(i, "bar"), Summation(letter(i)) / N, numbers, defined(moments.mean(i)))


def scatter_line(moments: Moments, i: int, j: int) -> Equation:
    """Sxy = Σxy − ΣxΣy/n."""

    def times(a: Expression, b: Expression) -> Expression:
        return a**2 if i == j else a * b

    x, y, sx, sy = letter(i), letter(j), given(moments.sums[i]), given(moments.sums[j])
    formula = Summation(times(x, y)) - times(Summation(x), Summation(y)) / N
    numbers = given(moments.products[i][j]) - times(sx, sy) / moments.n
    return Equation(scatter_symbol(i, j), formula, numbers, moments.scatter(i, j))


def spread_line(moments: Moments, i: int, j: int, ddof: int) -> list[Equation]:
    """A variance or covariance, if there is one."""
    name = ("variance" if i == j else "covariance") + (" ÷ (n − 1)" if ddof else " ÷ n")
    formula = scatter_symbol(i, j) / (N - 1 if ddof else N)
    numbers = Constant(moments.scatter(i, j)) / (moments.n - ddof)
    return _line(name, formula, numbers, moments.covariance(i, j, ddof))


def _line(name: str, formula: Expression, numbers: Expression, value: Value) -> list[Equation]:
    return [] if isinstance(value, Undefined) else [Equation(Symbol(name), formula, numbers, value)]


def _gap(i: int) -> Expression:
    return letter(i) - letter(i, "bar")


def _known_as(name: str, i: int) -> str:
    return name if name == letter(i).name else f"{name} ({letter(i).name})"


def _column(summary: Summary, name: str, options: Options) -> Iterator[Block]:
    m, column, i = summary.moments(name, name), summary.columns[name], int(name == "y")
    x, sxx = letter(i), scatter_symbol(i, i)
    yield Heading([f"The mean and variance of {_known_as(name, i)}, with n = ", m.n])
    yield Working([[mean_line(m, i)]])
    yield Table(
        ["", x, _gap(i), _gap(i) ** 2],
        some_rows(deviation_rows(summary.rows_with(name), m), m.n, options, numbered=True),
        [["Σ", given(m.sums[i]), 0, given(m.scatter(i, i))]],
    )
    yield Paragraph(["The last total is ", sxx, ". Two plain sums give it too:"])
    lines = [scatter_line(m, i, i), *spread_line(m, i, i, 0), *spread_line(m, i, i, 1)]
    if not isinstance(column.variance, Undefined):
        numbers = SquareRoot(column.variance)
        lines += _line("stdev ÷ (n − 1)", SquareRoot(sxx / (N - 1)), numbers, column.stdev)
    yield Working([[line] for line in lines])
    yield from reasons([column.variance])


def _pair(summary: Summary, x: str, y: str, options: Options) -> Iterator[Block]:
    m = summary.moments(x, y)
    names = f"{_known_as(x, 0)} and {_known_as(y, 1)}"
    yield Heading([f"The covariance and correlation of {names}, with n = ", m.n])
    if m.n > 1:
        yield Table(
            ["", letter(0), letter(1), _gap(0), _gap(1), _gap(0) * _gap(1)],
            some_rows(deviation_rows(summary.rows_with(x, y), m), m.n, options, numbered=True),
            [["Σ", *map(given, m.sums), 0, 0, given(m.scatter(0, 1))]],
        )
        lines = [scatter_line(m, i, j) for i, j in [(0, 0), (1, 1), (0, 1)]]
        lines += spread_line(m, 0, 1, 1) + _correlation_line(m)
        yield Working([[line] for line in lines])
    yield from reasons([m.correlation(0, 1)])


def _correlation_line(m: Moments) -> list[Equation]:
    formula = scatter_symbol(0, 1) / SquareRoot(scatter_symbol(0, 0) * scatter_symbol(1, 1))
    numbers = Constant(m.scatter(0, 1)) / SquareRoot(Constant(m.scatter(0, 0)) * m.scatter(1, 1))
    return _line("correlation", formula, numbers, m.correlation(0, 1))
