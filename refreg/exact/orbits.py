"""Aᵏv for any k, by repeated squaring: exact while the digits are affordable, then enclosed."""

from __future__ import annotations

import math
from fractions import Fraction
from functools import cache, lru_cache

from refreg.exact.intervals import Interval
from refreg.exact.linear import Matrix, Vector, apply, dot, integer_matrix, multiply, transpose
from refreg.exact.spans import reachable
from refreg.exact.sums import Column, over_one_denominator
from refreg.exact.values import Number, Rational, Real

EXACT_BITS = 32_000  # in an entry of a small matrix; a large one gets fewer
MAX_EXPONENT = 10**17  # leaves room for a square within what a Decimal can hold
SUSPICIOUS_DIGITS = 256


class Orbit:
    """The vectors v, Av, A²v, ..., and numbers read off them.

    >>> Orbit([[1, 1], [1, 0]], [1, 0]).linear(90, [0, 1])
    Rational(2880067194370816120, 1)
    """

    def __init__(self, matrix: Matrix, start: Vector) -> None:
        self.matrix, self.start = matrix, start
        self._exact_squares = [integer_matrix(matrix)]
        self._squares: dict[int, list[Matrix]] = {}
        self._exact = lru_cache(256)(self._find_exact)
        self.enclosed = lru_cache(1024)(self._find_enclosed)
        self._seen_through = cache(self._find_seen_through)

    def exact_until(self, k: int) -> int:
        """The last step up to k that is known exactly."""
        squares, limit = self._exact_squares, EXACT_BITS * 4 // max(len(self.start), 4)
        while len(squares) < k.bit_length() and 2 * _bits(*squares[-1]) <= limit:
            squares.append(_squared(*squares[-1]))
        return min(k, (1 << len(squares)) - 1)

    def within_range_until(self, k: int) -> int:
        """The last step up to k whose exponents can still be written down."""
        if k * _bits(*self._exact_squares[0]) * len(self.start) > MAX_EXPONENT:
            for j in range(k.bit_length()):
                sizes = [abs(entry).high for row in self._square(j, 64) for entry in row]
                if max(sizes) and abs(max(sizes).adjusted()) > MAX_EXPONENT:
                    return (1 << j) - 1
        return k

    def linear(self, k: int, weights: Vector, constant: Fraction | int = 0) -> Number:
        """constant + weights·Aᵏv."""
        if not any(weights):
            return Rational(constant)
        if self.exact_until(k) == k:
            (a, below), (b, under) = over_one_denominator(weights), self._exact(k)
            return Rational(Fraction(dot(a, b), below * under) + constant)

        def enclose(digits: int) -> Interval:
            # When many digits do not suffice, a large part of Aᵏv is cancelling: leave it out.
            orbit, row = (
                self._seen_through(tuple(weights))
                if digits > SUSPICIOUS_DIGITS
                else (self, weights)
            )
            value: Interval = dot(orbit.enclosed(k, digits), row) + constant
            return value

        return Real(enclose)

    def quadratic(self, k: int, form: Matrix, constant: Fraction) -> Number:
        """constant + uᵀ·form·u, for u = Aᵏv."""
        if not any(map(any, form)):
            return Rational(constant)
        if self.exact_until(k) == k:
            (whole, below), (u, under) = integer_matrix(form), self._exact(k)
            return Rational(Fraction(dot(u, apply(whole, u)), below * under**2) + constant)
        return Real(lambda digits: _form(form, self.enclosed(k, digits)) + constant)

    def _find_exact(self, k: int) -> Column:
        if not k:
            return over_one_denominator(self.start)
        matrix, below = self._exact_squares[(k & -k).bit_length() - 1]
        vector, under = self._exact(k & (k - 1))
        return Column(apply(matrix, vector), below * under)

    def _find_enclosed(self, k: int, digits: int) -> list[Interval]:
        if not k:
            return [Interval.around(entry, digits) for entry in self.start]
        square = self._square((k & -k).bit_length() - 1, digits)
        return apply(square, self.enclosed(k & (k - 1), digits))

    def _square(self, j: int, digits: int) -> Matrix:
        """A to the power 2ʲ."""
        if digits not in self._squares:
            first = [[Interval.around(entry, digits) for entry in row] for row in self.matrix]
            self._squares[digits] = [first]
        squares = self._squares[digits]
        while len(squares) <= j:
            squares.append(multiply(squares[-1], squares[-1]))
        return squares[j]

    def _find_seen_through(self, weights: tuple[Fraction, ...]) -> tuple[Orbit, Vector]:
        """The least orbit that gives the same weights·Aᵏv, and its weights."""
        backwards = transpose(self.matrix)
        seen = reachable(backwards, weights)
        matrix = [seen.coordinates(apply(backwards, row)) for row in seen.basis]
        return Orbit(matrix, apply(seen.basis, self.start)), seen.coordinates(weights)


def _form(form: Matrix, vector: list[Interval]) -> Interval:
    value: Interval = dot(vector, apply(form, vector))
    return value


def _bits(matrix: list[list[int]], denominator: int) -> int:
    return max([denominator, *(abs(entry) for row in matrix for entry in row)]).bit_length()


def _squared(matrix: list[list[int]], denominator: int) -> tuple[list[list[int]], int]:
    square = multiply(matrix, matrix)
    # Cancelling keeps a periodic orbit short for ever. Once it is long, nothing would cancel.
    short = _bits(matrix, denominator) < 1000
    common = math.gcd(denominator**2, *(entry for row in square for entry in row)) if short else 1
    return [[entry // common for entry in row] for row in square], denominator**2 // common
