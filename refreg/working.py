"""The steps between the sums and the answer, as one takes them by hand."""

from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

from refreg.least_squares import LeastSquares
from refreg.moments import Moments
from refreg.regression import Fit
from refreg.rows import Rows


class WorkedFit(Fit):
    """A fit that shows itself as a worked solution."""

    presenter = "worked_fit"


class Reduction(NamedTuple):
    """Equation `row`, after `factor` times the pivot's equation was taken from it."""

    row: int
    factor: Fraction
    entries: list[Fraction]  # the coefficient of each unknown, then the right-hand side


def normal_equations(model: LeastSquares) -> list[list[Fraction]]:
    """Each equation's coefficients, then its right-hand side."""
    return [[*row, target] for row, target in zip(model.matrix, model.xty, strict=True)]


def elimination(model: LeastSquares) -> tuple[dict[int, list[Reduction]], list[list[Fraction]]]:
    """Gaussian elimination: what each pivot does to the equations below, and the triangle left."""
    rows, stages = normal_equations(model), {}
    for k in model.system.independent:
        stages[k] = [_reduced(rows, i, k) for i in range(k + 1, len(rows))]
        rows[k + 1 :] = [reduction.entries for reduction in stages[k]]
    return stages, rows


def _reduced(rows: list[list[Fraction]], i: int, k: int) -> Reduction:
    factor = rows[i][k] / rows[k][k]
    return Reduction(i, factor, [a - factor * b for a, b in zip(rows[i], rows[k], strict=True)])


def expanded_error(moments: Moments) -> list[Fraction]:
    """Σ(y − (α + βx))² multiplied out: the coefficients of 1, α, β, α², αβ and β²."""
    (n, sx, sy), (_, sxx, sxy), (_, _, syy) = moments.gram()
    return [syy, -2 * sy, -2 * sxy, n, 2 * sx, sxx]


def error_slopes(model: LeastSquares) -> list[list[Fraction]]:
    """Each ∂Q/∂β = 2(XᵀXβ − Xᵀy): the coefficient of each unknown, then the constant."""
    return [[*(2 * a for a in row), -2 * b] for *row, b in normal_equations(model)]


def product_rows(rows: Rows) -> Iterator[list[Fraction]]:
    """x, y, x², xy and y²."""
    return ([x, y, x * x, x * y, y * y] for x, y in rows)


def product_totals(moments: Moments) -> list[Fraction]:
    return [*moments.sums, *moments.products[0], moments.products[1][1]]


def deviation_rows(rows: Rows, moments: Moments) -> Iterator[list[Fraction]]:
    """For one column x, x − x̄ and its square; for two x, y, x − x̄, y − ȳ and their product."""
    means = [total / moments.n for total in moments.sums]
    for values in rows:
        gaps = [value - mean for value, mean in zip(values, means, strict=False)]
        yield [*values, *gaps, gaps[0] * gaps[-1]]
