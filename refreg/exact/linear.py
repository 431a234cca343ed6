"""Exact linear algebra on lists. Solving a system is the second tuned door."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import cached_property, reduce
from operator import add, mul
from typing import Any

from refreg.exact.sums import over_one_denominator

Scalar = Any  # an int, a Fraction, a float or an Interval: whatever can be added and multiplied
Vector = Sequence[Scalar]
Matrix = Sequence[Vector]


def total(terms: Iterable[Scalar]) -> Scalar:
    """The sum from left to right: sum() compensates floats on some versions of Python only."""
    terms = iter(terms)
    return reduce(add, terms, next(terms, 0))


def dot(a: Vector, b: Vector) -> Scalar:
    return total(map(mul, a, b))


def apply(matrix: Matrix, vector: Vector) -> list[Scalar]:
    return [dot(row, vector) for row in matrix]


def transpose(matrix: Matrix) -> list[list[Scalar]]:
    return [list(column) for column in zip(*matrix, strict=True)]


def multiply(a: Matrix, b: Matrix) -> list[list[Scalar]]:
    columns = transpose(b)
    return [apply(columns, row) for row in a]


def identity(size: int) -> list[list[Fraction]]:
    return [[Fraction(i == j) for j in range(size)] for i in range(size)]


def integer_matrix(matrix: Matrix) -> tuple[list[list[int]], int]:
    """A square matrix as integers, and their one denominator."""
    size = len(matrix)
    integers, denominator = over_one_denominator([entry for row in matrix for entry in row])
    return [list(integers[i * size : (i + 1) * size]) for i in range(size)], denominator


class Symmetric:
    """A symmetric matrix, eliminated in column order without fractions (Bareiss).

    A column that depends on earlier ones meets a pivot of zero and is passed over.
    Everything but `semidefinite` and `definite` assumes that the matrix is semidefinite.

    >>> system = Symmetric([[2, 4, 1], [4, 8, 2], [1, 2, 1]])
    >>> system.independent, system.solve([3, 6, 2])
    ([0, 2], [Fraction(1, 1), Fraction(0, 1), Fraction(1, 1)])
    """

    def __init__(self, matrix: Matrix) -> None:
        rows, self._denominator = integer_matrix(matrix)
        self._rows = rows
        self.independent: list[int] = []
        self.semidefinite = True
        previous = 1
        for k, above in enumerate(rows):
            pivot = above[k]
            if pivot < 0 or (pivot == 0 and any(above[k:])):
                self.semidefinite = False
                break
            if pivot:
                self.independent.append(k)
                for i in range(k + 1, len(rows)):
                    # Each entry is a minor of the matrix, so the division leaves no remainder.
                    rows[i][i:] = [
                        (pivot * entry - above[i] * upper) // previous
                        for entry, upper in zip(rows[i][i:], above[i:], strict=True)
                    ]
                previous = pivot
        self._determinant = previous

    @property
    def definite(self) -> bool:
        return len(self.independent) == len(self._rows)

    def solve(self, target: Vector) -> list[Fraction]:
        """The solution that gives 0 to each dependent column, if there is any solution."""
        integers, denominator = over_one_denominator(target)
        reduced, previous = list(integers), 1
        for k in self.independent:
            row = self._rows[k]
            for i in range(k + 1, len(reduced)):
                reduced[i] = (row[k] * reduced[i] - row[i] * reduced[k]) // previous
            previous = row[k]
        scaled = [0] * len(reduced)  # the solution times the determinant, whole by Cramer's rule
        for k in reversed(self.independent):
            row = self._rows[k]
            scaled[k] = (self._determinant * reduced[k] - dot(row, scaled)) // row[k]
        return [Fraction(s * self._denominator, self._determinant * denominator) for s in scaled]

    @cached_property
    def inverse(self) -> list[list[Fraction]]:
        """The inverse on the independent columns, with zeros for the others."""
        return [self.solve(unit) for unit in identity(len(self._rows))]

    @cached_property
    def inverse_diagonal(self) -> list[Fraction]:
        return [row[i] for i, row in enumerate(self.inverse)]
