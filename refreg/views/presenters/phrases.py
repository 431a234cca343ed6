"""What the reports on data have in common: their opening, their tables of rows, their models."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from itertools import islice
from typing import Any

from refreg.errors import counted
from refreg.exact.values import Undefined, Value, as_number
from refreg.least_squares import LeastSquares
from refreg.oracle.mistakes.catalogue import Mistake
from refreg.regression import Fit
from refreg.rows import Design
from refreg.views.document import Block, Code, Inline, Options, Paragraph, Table
from refreg.views.equations import Constant, Equation, Expression, Symbol, linear_combination
from refreg.views.figures import figure
from refreg.views.layout import columns, parts
from refreg.views.writers.text import INDENT, WIDTH, TextNotation

SHORT_TABLE = 20  # a table this short is shown whole
FIRST_ROWS = 5  # of a longer one
LONG_DIGITS = 20

X, Y, Y_HAT = Symbol("x"), Symbol("y"), Symbol("y", accent="hat")


def listed(words: Sequence[str], joint: str = "and") -> str:
    """
    >>> listed(["a"]), listed(["a", "b", "c"])
    ('a', 'a, b and c')
    """
    return f"{', '.join(words[:-1])} {joint} {words[-1]}" if len(words) > 1 else words[0]


def over_rows(n: int, dropped: int) -> str:
    note = f" ({dropped:,} dropped for a missing value)" if dropped else ""
    return f"over {counted(n, 'row')}{note}"


def model_title(model: LeastSquares) -> str:
    design = model.design
    few = len(design.predictors) == 1 or len(listed(design.predictors)) <= 32
    predictors = listed(design.predictors) if few else counted(len(design.predictors), "column")
    method = "Ridge regression" if model.ridge else "Least squares"
    weights = "" if design.weights in (None, "weights") else f" by {design.weights}"
    phrases = [
        f"{method} of {design.response} on {predictors}",
        f"to degree {design.degree}" * (design.degree > 1),
        "with no intercept" * (not design.intercept),
        f"weighted{weights}" * model.weighted,
        over_rows(model.n, model.dropped),
    ]
    return ", ".join(filter(None, phrases))


def percent(fit: Fit) -> Inline:
    return [given(fit.level * 100), "%"]


def term_factors(design: Design) -> list[list[Expression]]:
    """What each coefficient multiplies: nothing, x, x², ..."""
    powers = [[Symbol(x) ** k] for x in design.predictors for k in range(1, design.degree + 1)]
    return [[], *powers] if design.intercept else powers


def model_equation(design: Design, coefficients: Iterable[Fraction]) -> Equation:
    terms = list(zip(coefficients, term_factors(design), strict=False))
    return Equation(Y_HAT, linear_combination(terms))


def shown(value: Value, digits: int) -> Inline:
    """A value to the digits that suit it."""
    return value if isinstance(value, Undefined) else Constant(value, digits)


def given(value: Fraction | int) -> Constant:
    """A datum, or a sum of data: in full, unless that is very long."""
    return Constant(value, LONG_DIGITS if figure(as_number(value), LONG_DIGITS).exact else None)


def some_rows(
    rows: Iterable[Sequence[Any]], n: int, options: Options, numbered: bool = False
) -> list[list[Inline]]:
    """Rows of numbers: all of a short table, and the start of a long one."""
    whole = options.all or n <= SHORT_TABLE or options.format == "csv"
    cells: list[list[Inline]] = [
        [*[f"{i:,}"] * numbered, *map(given, row)]
        for i, row in enumerate(islice(rows, None if whole else FIRST_ROWS), 1)
    ]
    return cells if whole or not cells else [*cells, ["⋮"] * len(cells[0])]


def narrow(table: Table, cut: int, options: Options) -> list[Table]:
    """The table whole or, if that is too wide to read, as two that share its first column."""
    if len(parts(columns(table, TextNotation(options.digits)), WIDTH - len(INDENT))) == 1:
        return [table]
    cut %= len(table.header)  # some rows are short
    halves = (lambda row: row[:cut]), (lambda row: [row[0], *row[cut:]])
    tables = [Table(half(table.header), list(map(half, table.rows))) for half in halves]
    return [each for each in tables if len(each.header) > 1]


def reasons(values: Iterable[object]) -> list[Block]:
    """A sentence for each reason that some of these values are undefined."""
    distinct = dict.fromkeys(value.reason for value in values if isinstance(value, Undefined))
    return [Paragraph(f"Undefined: {reason}.") for reason in distinct]


def diagnosis(mistake: Mistake) -> Paragraph:
    return Paragraph([Code(mistake.name), f": {mistake.cause} {mistake.cure}"])
