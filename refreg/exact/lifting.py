"""Solving a large system one base-p digit at a time (Dixon), which keeps the numbers short.

With C = A⁻¹ mod p, the lowest digit of x is d = Cb mod p, and the others solve Ax′ = (b − Ad)/p.
A fraction can be told from enough of its digits. The answer is proved before it is given.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from operator import mul

from refreg.exact.sums import Column, unpacked

PRIME = 2**60 - 93  # the largest that fits two of CPython's 30-bit digits


class Packed:
    """A symmetric matrix with each row in one integer, so that it takes n products to apply."""

    def __init__(self, rows: Sequence[Sequence[int]]) -> None:
        self.largest = max(max(map(abs, row)) for row in rows)
        self._width = (self.largest * PRIME * len(rows)).bit_length() + 1
        self._rows = [_packed(row, self._width) for row in rows]

    def apply(self, digits: Sequence[int]) -> list[int]:
        return list(unpacked(sum(map(mul, self._rows, digits)), self._width, len(digits)))


class Lifting:
    """A symmetric matrix of integers, and its inverse modulo the prime."""

    def __init__(self, rows: Sequence[Sequence[int]], inverse: Sequence[Sequence[int]]) -> None:
        self._matrix, self._inverse = Packed(rows), Packed(inverse)
        # No principal minor of a semidefinite matrix exceeds the product of its diagonal.
        self._minors = math.prod(abs(row[i]) or 1 for i, row in enumerate(rows))

    @classmethod
    def of(cls, rows: Sequence[Sequence[int]]) -> Lifting | None:
        """None unless the prime shows the matrix to be invertible."""
        inverse = _inverse_modulo_prime(rows)
        return cls(rows, inverse) if inverse else None

    def solve(self, target: Sequence[int]) -> Column | None:
        """x with Ax = b, or None if it cannot be proved.

        >>> Lifting.of([[2, 1], [1, 3]]).solve([1, 0])
        Column(integers=[3, -1], denominator=5)
        """
        size, row_sum = sum(map(abs, target)) + 1, len(target) * self._matrix.largest
        bound = size * self._minors  # on the numerators and on their denominator
        x, rest, modulus = self._digits(target, 4 * bound * row_sum)
        # b − Ax = modulus·rest, so by symmetry x gives bᵀA⁻¹b to twice as many digits as it has.
        form = sum(map(mul, target, x)) + modulus * sum(map(mul, x, rest))
        denominator = _denominator(form, modulus**2, size * bound)
        numerators: list[int] = []
        for value in x:
            numerator = _nearest_zero(value * denominator, modulus)
            if abs(numerator) > bound:  # bᵀA⁻¹b happened to cancel a factor
                factor = _denominator(numerator, modulus, bound)
                numerators, denominator = [n * factor for n in numerators], denominator * factor
                numerator = _nearest_zero(numerator * factor, modulus)
                if not 0 < denominator <= bound:
                    return None
            numerators.append(numerator)
        # A·numerators − denominator·b is a multiple of the modulus. If it is smaller, it is 0.
        proved = 0 < denominator < (modulus - row_sum * max(map(abs, numerators))) // size
        return Column(numerators, denominator) if proved else None

    def _digits(self, target: Sequence[int], least: int) -> tuple[list[int], list[int], int]:
        """x, r and a power m of the prime above `least`, such that Ax + m·r = b."""
        rest, places, modulus = list(target), [], 1
        while modulus <= least:
            digits = [d % PRIME for d in self._inverse.apply([r % PRIME for r in rest])]
            rest = [(r - a) // PRIME for r, a in zip(rest, self._matrix.apply(digits), strict=True)]
            places.append(digits)
            modulus *= PRIME
        x = places.pop()
        for digits in reversed(places):
            x = [high * PRIME + digit for high, digit in zip(x, digits, strict=True)]
        return x, rest, modulus


def _inverse_modulo_prime(matrix: Sequence[Sequence[int]]) -> list[list[int]] | None:
    """Gauss-Jordan on packed rows. Each step drops a column of A and gains one of the inverse."""
    size = len(matrix)
    width = (size * PRIME**2).bit_length() + 2
    rows, lowest = [_packed([a % PRIME for a in row], width) for row in matrix], (1 << width) - 1
    for k in range(size):
        pivot, *others = unpacked(rows[k], width, size)
        if not pivot % PRIME:
            return None
        reciprocal = pow(pivot, -1, PRIME)
        scaled = _packed([a * reciprocal % PRIME for a in (*others, 1)], width)
        rows = [(row >> width) + -(row & lowest) % PRIME * scaled for row in rows]
        rows[k] = scaled
    return [[a % PRIME for a in unpacked(row, width, size)] for row in rows]


def _denominator(value: int, modulus: int, bound: int) -> int:
    """The d for which value·d is congruent to a number within the bound, by Euclid's algorithm."""
    a, b, s, t = modulus, value % modulus, 0, 1
    while b > bound:
        quotient, remainder = divmod(a, b)
        a, b, s, t = b, remainder, t, s + quotient * t
    return t


def _nearest_zero(value: int, modulus: int) -> int:
    half = modulus >> 1
    return (value + half) % modulus - half


def _packed(values: Sequence[int], width: int) -> int:
    packed = 0
    for value in reversed(values):
        packed = (packed << width) + value
    return packed
