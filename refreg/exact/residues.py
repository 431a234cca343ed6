"""The diagonal of a large inverse, from its remainders modulo many short primes.

det(A) and each det(A)·A⁻¹ᵢᵢ is a principal minor: a positive integer, at most the product of A's
diagonal. So remainders modulo primes whose product is larger determine them all.
"""

import math
import struct
from collections.abc import Iterator, Sequence
from operator import mul

from refreg.exact.sums import Column, Integers


def inverse_diagonal(matrix: Integers) -> Column:
    """A⁻¹ᵢᵢ for a symmetric, positive definite matrix of integers.

    >>> inverse_diagonal([[2, 1], [1, 3]])
    Column(integers=[3, 2], denominator=5)
    """
    size, bound = len(matrix), math.prod(row[i] for i, row in enumerate(matrix))
    primes = _primes_below(math.isqrt(2**64 // (size + 4)))  # a row's sums then fit 64 bits
    minors, modulus = [0] * (size + 1), 1
    while modulus <= bound:
        if remainders := _minors_modulo(matrix, prime := next(primes)):
            reciprocal = pow(modulus, -1, prime)  # the Chinese remainder theorem
            pairs = zip(minors, remainders, strict=True)
            minors = [m + (r - m % prime) * reciprocal % prime * modulus for m, r in pairs]
            modulus *= prime
    return Column(minors[1:], minors[0])


def _minors_modulo(matrix: Integers, prime: int) -> list[int] | None:
    """det(A), then each det(A)·A⁻¹ᵢᵢ. None if the prime divides a pivot.

    Elimination takes [A | I] to [U | M], and A⁻¹ᵢᵢ = Σₖ Mₖᵢ²/Uₖₖ. U lies on and above the diagonal
    and M on and below it, so a row of U + M holds both. It is packed in one integer.
    """
    size, determinant = len(matrix), 1
    layout = struct.Struct(f"<{size}Q")

    def packed(values: Sequence[int]) -> int:
        return int.from_bytes(layout.pack(*values), "little")

    rows: list[int] = []
    factors: list[list[int]] = [[] for _ in matrix]  # of the rows above, to add to each row
    diagonal: list[int] = []
    for k, given in enumerate(matrix):
        total = sum(map(mul, factors[k], rows), packed([a % prime for a in given]))
        row = [a % prime for a in layout.unpack(total.to_bytes(layout.size, "little"))]
        if not row[k]:
            return None
        determinant, reciprocal = determinant * row[k] % prime, pow(row[k], -1, prime)
        for below, entry in zip(factors[k + 1 :], row[k + 1 :], strict=True):
            below.append(-entry * reciprocal % prime)
        diagonal = [d + m * m * reciprocal for d, m in zip(diagonal, row, strict=False)]
        diagonal.append(reciprocal)
        row[k] += 1
        rows.append(packed(row))
    return [determinant, *(determinant * d % prime for d in diagonal)]


def _primes_below(top: int) -> Iterator[int]:
    """Below 3,215,031,751, the strong test to the bases 2, 3, 5 and 7 passes primes only.

    Of the form 4k + 3, a number passes to a base if that to the power 2k + 1 is ±1.
    """
    for n in range(top // 4 * 4 - 1, 7, -4):
        if all(pow(base, n // 2, n) in (1, n - 1) for base in (2, 3, 5, 7)):
            yield n
