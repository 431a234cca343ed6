"""Changes to the predictors once they are drawn."""

import math
from collections.abc import Callable
from fractions import Fraction

from refreg.exact.linear import dot, total, transpose
from refreg.oracle.making.draws import Draw, power_of_ten, short

Columns = list[list[float]]
Twist = Callable[[Draw, Columns], Columns]


def spike(draw: Draw, columns: Columns) -> Columns:
    """One huge value, early on."""
    columns[0][draw.whole(0, 1)] = short(draw.signed(1, 9)) * power_of_ten(draw.whole(9, 17))
    return columns


def far_first(draw: Draw, columns: Columns) -> Columns:
    """The first row lies far from the others, so it makes a poor stand-in for their mean."""
    return [[draw.between(0, 1), *column[1:]] for column in columns]


def cancelling(draw: Draw, columns: Columns) -> Columns:
    return [
        [*(value * 1e6 for value in c[:2]), *c[2:-2], -1e6 * c[0], -1e6 * c[1]] for c in columns
    ]


def scales(*exponents: int) -> Twist:
    """Each predictor in units of its own."""
    return lambda draw, columns: [
        [short(value * power_of_ten(exponent), 15) for value in column]
        for column, exponent in zip(columns, exponents, strict=False)
    ]


def alike(gap: float) -> Twist:
    """The last predictor differs from the first by only so much. With 0 it is a copy."""
    return lambda draw, columns: [
        *columns[:-1],
        [short(a + gap * b, 15) for a, b in zip(columns[0], columns[-1], strict=True)],
    ]


def powers(degree: int) -> Twist:
    def twist(draw: Draw, columns: Columns) -> Columns:
        return [[float(Fraction(x) ** k) for x in columns[0]] for k in range(1, degree + 1)]

    return twist


def last_column(value: Callable[[list[float]], float]) -> Twist:
    """One more predictor, which is a function of the others."""
    return lambda draw, columns: [*columns, list(map(value, transpose(columns)))]


def first_twice(draw: Draw, columns: Columns) -> Columns:
    return [columns[0], *columns]


def ones_first(draw: Draw, columns: Columns) -> Columns:
    return [[1.0] * len(columns[0]), *columns]


def level_shift(draw: Draw, columns: Columns) -> Columns:
    """The first half lies far above the second."""
    return [[value + 1e9 * (2 * i < len(c)) for i, value in enumerate(c)] for c in columns]


def factorial(draw: Draw, columns: Columns) -> Columns:
    """Columns of ±1, which are orthogonal if the rows number a high enough power of 2."""
    return [[1.0 - 2 * (i >> j & 1) for i in range(len(c))] for j, c in enumerate(columns)]


def standardized(ddof: int) -> Twist:
    def scores(column: list[float]) -> list[float]:
        mean = total(column) / len(column)
        centred = [value - mean for value in column]
        spread = math.sqrt(dot(centred, centred) / (len(column) - ddof))
        return [short(value / spread, 15) for value in centred]

    return lambda draw, columns: list(map(scores, columns))
