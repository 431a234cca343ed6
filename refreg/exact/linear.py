"""Exact linear algebra on lists. Solving a system is the second tuned door."""

import math
from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import cached_property, reduce
from itertools import chain
from operator import add, mul
from typing import TYPE_CHECKING, Any, NamedTuple

from refreg.exact.intervals import Interval
from refreg.exact.sums import Column, mirrored, over_one_denominator

if TYPE_CHECKING:
    from refreg.exact.lifting import Lifting

LIFT_FROM, RESIDUES_FROM = 16, 32  # rows; below that, elimination is quicker
WHOLE_FROM = 6  # entries in a vector, from which it pays to work in integers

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
    return _dots([vector], matrix)[0]


def transpose(matrix: Matrix) -> list[list[Scalar]]:
    return [list(column) for column in zip(*matrix, strict=True)]


def multiply(a: Matrix, b: Matrix) -> list[list[Scalar]]:
    return _dots(a, transpose(b))


def _dots(vectors: Matrix, rows: Matrix) -> list[list[Scalar]]:
    """Each vector with each row. Long rows of fractions are quicker over one denominator."""
    if not rows or len(rows[0]) < WHOLE_FROM or not _are_fractions(chain(*vectors, *rows)):
        return [[dot(row, vector) for row in rows] for vector in vectors]
    whole = list(map(over_one_denominator, rows))
    return [
        [Fraction(sum(map(mul, a, b)), below * under) for b, under in whole]
        for a, below in map(over_one_denominator, vectors)
    ]


def _are_fractions(entries: Iterable[Scalar]) -> bool:
    kinds = set(map(type, entries)) - {int}
    return bool(kinds) and all(issubclass(kind, Fraction) for kind in kinds)


def identity(size: int) -> list[list[Fraction]]:
    return [[Fraction(i == j) for j in range(size)] for i in range(size)]


def integer_matrix(matrix: Matrix) -> tuple[list[list[int]], int]:
    """A square matrix as integers, and their one denominator."""
    size = len(matrix)
    integers, denominator = over_one_denominator([entry for row in matrix for entry in row])
    return [list(integers[i * size : (i + 1) * size]) for i in range(size)], denominator


class Elimination(NamedTuple):
    """What is left of a symmetric matrix of integers, eliminated without fractions (Bareiss)."""

    rows: list[list[int]]  # the upper triangle: each entry is a minor, so every division is exact
    independent: list[int]
    determinant: int  # of the independent columns
    semidefinite: bool

    @classmethod
    def of(cls, matrix: Sequence[Sequence[int]]) -> "Elimination":
        rows, previous = [list(row) for row in matrix], 1
        independent: list[int] = []
        for k, above in enumerate(rows):
            pivot = above[k]
            if pivot < 0 or (pivot == 0 and any(above[k:])):
                return cls(rows, independent, previous, False)
            if pivot:
                independent.append(k)
                for i in range(k + 1, len(rows)):
                    rows[i][i:] = [
                        (pivot * entry - above[i] * upper) // previous
                        for entry, upper in zip(rows[i][i:], above[i:], strict=True)
                    ]
                previous = pivot
        return cls(rows, independent, previous, True)

    def solve(self, target: Sequence[int]) -> Column:
        reduced = self._reduced(target)
        scaled = [0] * len(reduced)  # the solution times the determinant, whole by Cramer's rule
        for k in reversed(self.independent):
            row = self.rows[k]
            scaled[k] = (self.determinant * reduced[k] - dot(row, scaled)) // row[k]
        return Column(scaled, self.determinant)

    def form(self, target: Sequence[int]) -> Fraction:
        """bᵀA⁻¹b, which is what eliminating A takes from the corner of A bordered by b."""
        reduced, corner, previous = self._reduced(target), 0, 1
        for k in self.independent:
            corner = (self.rows[k][k] * corner + reduced[k] ** 2) // previous
            previous = self.rows[k][k]
        return Fraction(corner, self.determinant)

    def _reduced(self, target: Sequence[int]) -> list[int]:
        reduced, previous = list(target), 1
        for k in self.independent:
            row = self.rows[k]
            for i in range(k + 1, len(reduced)):
                reduced[i] = (row[k] * reduced[i] - row[i] * reduced[k]) // previous
            previous = row[k]
        return reduced


class Symmetric:
    """A symmetric matrix. A column that depends on earlier ones is passed over.

    Everything but `semidefinite` and `definite` assumes that the matrix is semidefinite.

    >>> system = Symmetric([[2, 4, 1], [4, 8, 2], [1, 2, 1]])
    >>> system.independent, system.solve([3, 6, 2])
    ([0, 2], [Fraction(1, 1), Fraction(0, 1), Fraction(1, 1)])
    """

    def __init__(self, matrix: Matrix) -> None:
        # Row and column i are scaled alike, so that one column's long numbers stay its own.
        self._scales = scales = [_root_scale(row[i].denominator) for i, row in enumerate(matrix)]
        lower = [
            [
                (entry.numerator * a * b, entry.denominator)
                for entry, b in zip(row[: i + 1], scales, strict=False)
            ]
            for i, (row, a) in enumerate(zip(matrix, scales, strict=True))
        ]
        self._common = common = math.lcm(
            *{d // math.gcd(n, d) for row in lower for n, d in row if n % d}
        )
        self._rows = mirrored([[n * common // d for n, d in row] for row in lower])

    @cached_property
    def _elimination(self) -> Elimination:
        return Elimination.of(self._rows)

    @cached_property
    def _lifting(self) -> "Lifting | None":
        if len(self._rows) < LIFT_FROM:
            return None
        from refreg.exact.lifting import Lifting

        return Lifting.of(self._rows)

    @cached_property
    def independent(self) -> list[int]:
        return list(range(len(self._rows))) if self._lifting else self._elimination.independent

    @property
    def semidefinite(self) -> bool:
        return self._elimination.semidefinite if self._clearly is None else self._clearly

    @property
    def definite(self) -> bool:
        if self._clearly is None:
            return len(self._elimination.independent) == len(self._rows)
        return self._clearly

    @cached_property
    def _clearly(self) -> bool | None:
        """Definite, or not even semidefinite, if intervals show it for less than exact minors."""
        bits = sum(row[i].bit_length() for i, row in enumerate(self._rows))
        precisions = [d for d in (128, 512) if bits > 32 * d and len(self._rows) >= LIFT_FROM]
        tries = (_has_positive_pivots(self._rows, digits) for digits in precisions)
        return next((found for found in tries if found is not None), None)

    def solve(self, target: Vector) -> list[Fraction]:
        """The solution that gives 0 to each dependent column, if there is any solution."""
        integers, denominator = over_one_denominator(list(map(mul, target, self._scales)))
        lifted = self._lifting and self._lifting.solve(integers)
        solution, divisor = lifted or self._elimination.solve(integers)
        pairs = zip(solution, self._scales, strict=True)
        return [Fraction(s * scale * self._common, divisor * denominator) for s, scale in pairs]

    @cached_property
    def inverse(self) -> list[list[Fraction]]:
        """The inverse on the independent columns, with zeros for the others."""
        return [self.solve(unit) for unit in identity(len(self._rows))]

    @cached_property
    def inverse_diagonal(self) -> list[Fraction]:
        kept, diagonal = self.independent, [Fraction(0)] * len(self._rows)
        if len(kept) < RESIDUES_FROM:
            every = range(len(self._rows))
            found = [self._elimination.form([int(i == j) for i in every]) for j in kept]
        else:
            from refreg.exact.residues import inverse_diagonal

            found = inverse_diagonal([[self._rows[i][j] for j in kept] for i in kept]).fractions()
        for j, entry in zip(kept, found, strict=True):
            diagonal[j] = entry * (self._scales[j] ** 2 * self._common)
        return diagonal


def _has_positive_pivots(matrix: Sequence[Sequence[int]], digits: int) -> bool | None:
    """Elimination in intervals. None if it meets a pivot that could be 0."""
    rows = [[Interval.around(entry, digits) for entry in row[i:]] for i, row in enumerate(matrix)]
    while rows:
        (pivot, *above), *rows = rows
        if pivot.low <= 0:
            return False if pivot.high < 0 else None
        for i, row in enumerate(rows):
            factor = above[i] / pivot
            rows[i] = [entry - factor * upper for entry, upper in zip(row, above[i:], strict=True)]
    return True


def _root_scale(denominator: int) -> int:
    """About the root of a denominator of Σx², if it is that of floats or decimals."""
    twos = (denominator & -denominator).bit_length() - 1
    fives = round(math.log(math.gcd(denominator, 5 ** denominator.bit_length()), 5))
    scale: int = 2 ** ((twos + 1) // 2) * 5 ** ((fives + 1) // 2)
    return scale
