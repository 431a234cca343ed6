"""The directions that repeated multiplication by a matrix can reach from one vector."""

from collections.abc import Iterable
from fractions import Fraction

from refreg.exact.linear import Matrix, Vector, apply, identity, integer_matrix, transpose
from refreg.exact.sums import over_one_denominator

PRIME = 2**61 - 1


class Span:
    """A subspace in reduced echelon form: a vector's entries at the pivots are its coordinates."""

    def __init__(self, vectors: Iterable[Vector] = (), prime: int | None = None) -> None:
        self._prime = prime
        self._rows: dict[int, Vector] = {}
        for vector in vectors:
            self.add(vector)

    def __len__(self) -> int:
        return len(self._rows)

    @property
    def basis(self) -> list[Vector]:
        return list(self._rows.values())

    def coordinates(self, vector: Vector) -> list[Fraction]:
        return [vector[pivot] for pivot in self._rows]

    def add(self, vector: Vector) -> Vector | None:
        """Widen the span. Returns the new direction, if there is one."""
        for known, row in self._rows.items():
            vector = self._less(vector, vector[known], row)
        vector = self._tidy(vector)
        pivot = next((i for i, entry in enumerate(vector) if entry), None)
        if pivot is None:
            return None
        factor = pow(vector[pivot], -1, self._prime) if self._prime else Fraction(1, vector[pivot])
        new = self._tidy([factor * entry for entry in vector])
        self._rows = {i: self._less(row, row[pivot], new) for i, row in self._rows.items()}
        self._rows[pivot] = new
        return new

    def _less(self, vector: Vector, times: Fraction, row: Vector) -> Vector:
        if not times:
            return vector
        return self._tidy([a - times * b for a, b in zip(vector, row, strict=True)])

    def _tidy(self, vector: Vector) -> Vector:
        return [entry % self._prime for entry in vector] if self._prime else vector


def reachable(matrix: Matrix, vector: Vector) -> Span:
    """The span of v, Av, A²v, ...

    >>> len(reachable([[2, 1], [1, 2]], [1, -1])), len(reachable([[2, 1], [1, 2]], [1, 0]))
    (1, 2)
    """
    matrix, vector = integer_matrix(matrix)[0], over_one_denominator(vector).integers
    # The exact vectors grow long. Modulo a prime they stay short and span no more, so if they
    # fill a space that certainly holds the answer, that space is the answer.
    least = len(_grown(Span(prime=PRIME), matrix, vector))
    if least == len(vector):
        return Span(identity(least))
    widest = Span([vector, *transpose(matrix)])
    return widest if len(widest) == least else _grown(Span(), matrix, vector)


def _grown(span: Span, matrix: Matrix, vector: Vector) -> Span:
    while new := span.add(vector):
        vector = apply(matrix, new)
    return span
