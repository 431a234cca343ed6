"""Aᵏv for any k, by repeated squaring: exact while the digits are affordable, then enclosed."""

from __future__ import annotations

import math
import numbers
from fractions import Fraction
from functools import cache, cached_property, lru_cache

from refreg.exact.boxes import MAX_EXPONENT, Box, applied, squared
from refreg.exact.intervals import Interval
from refreg.exact.linear import Matrix, Vector, apply, dot, integer_matrix, multiply, transpose
from refreg.exact.spans import reachable
from refreg.exact.sums import Column, over_one_denominator
from refreg.exact.values import Number, Rational, Real

EXACT_BITS = 32_000  # in an entry of a small matrix; a large one gets fewer
SUSPICIOUS_DIGITS = 256


class Form:
    """uᵀ·matrix·u, for many u."""

    def __init__(self, matrix: Matrix) -> None:
        self.matrix = matrix
        self._rows = cache(lambda digits: [_box(row, digits) for row in matrix])

    @cached_property
    def whole(self) -> tuple[list[list[int]], int]:
        return integer_matrix(self.matrix)

    def enclosed(self, u: Box, digits: int) -> Interval:
        return u.dot(applied(self._rows(digits), u))


class Orbit:
    """The vectors v, Av, A²v, ..., and numbers read off them.

    >>> Orbit([[1, 1], [1, 0]], [1, 0]).linear(90, [0, 1])
    Rational(2880067194370816120, 1)
    """

    def __init__(self, matrix: Matrix, start: Vector) -> None:
        self.matrix, self.start = matrix, start
        self._exact_squares = [integer_matrix(matrix)]
        self._exact_bits = _bits(*self._exact_squares[0])  # of the last of them
        self._squares: dict[int, list[list[Box]]] = {}
        self._exact = lru_cache(256)(self._find_exact)
        self.enclosed = lru_cache(1024)(self._find_enclosed)
        self._seen_through = cache(self._find_seen_through)

    def exact_until(self, k: int) -> int:
        """The last step up to k that is known exactly."""
        squares, limit = self._exact_squares, EXACT_BITS * 4 // max(len(self.start), 4)
        while len(squares) < k.bit_length() and 2 * self._exact_bits <= limit:
            squares.append(_squared(*squares[-1]))
            self._exact_bits = _bits(*squares[-1])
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
            return Rational(self._ratio(dot(a, b), below, under) + constant)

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

    def quadratic(self, k: int, form: Form, constant: Fraction) -> Number:
        """constant + uᵀ·form·u, for u = Aᵏv."""
        if not any(map(any, form.matrix)):
            return Rational(constant)
        if self.exact_until(k) == k:
            (whole, below), (u, under) = form.whole, self._exact(k)
            return Rational(self._ratio(dot(u, apply(whole, u)), below, under**2) + constant)
        return Real(lambda digits: form.enclosed(self.enclosed(k, digits), digits) + constant)

    def _ratio(self, above: int, short: int, long: int) -> Fraction:
        """above / (short·long), where each prime of `long` divides a denominator of A or of v."""
        primes = short * self._exact_squares[0][1] * self._exact(0).denominator
        return lowest_terms(above, short * long, primes)

    def _find_exact(self, k: int) -> Column:
        if not k:
            return over_one_denominator(self.start)
        matrix, below = self._exact_squares[(k & -k).bit_length() - 1]
        vector, under = self._exact(k & (k - 1))
        return Column(apply(matrix, vector), below * under)

    def _find_enclosed(self, k: int, digits: int) -> Box:
        if not k:
            return _box(self.start, digits)
        square = self._square((k & -k).bit_length() - 1, digits)
        return applied(square, self.enclosed(k & (k - 1), digits))

    def _square(self, j: int, digits: int) -> list[Box]:
        """A to the power 2ʲ."""
        if digits not in self._squares:
            self._squares[digits] = [[_box(row, digits) for row in self.matrix]]
        squares = self._squares[digits]
        while len(squares) <= j:
            squares.append(squared(squares[-1]))
        return squares[j]

    def _find_seen_through(self, weights: tuple[Fraction, ...]) -> tuple[Orbit, Vector]:
        """The least orbit that gives the same weights·Aᵏv, and its weights."""
        backwards = transpose(self.matrix)
        seen = reachable(backwards, weights)
        matrix = [seen.coordinates(apply(backwards, row)) for row in seen.basis]
        return Orbit(matrix, apply(seen.basis, self.start)), seen.coordinates(weights)


@numbers.Rational.register
class _Coprime:
    """Fraction takes any Rational's word that it is in lowest terms."""

    def __init__(self, numerator: int, denominator: int) -> None:
        self.numerator, self.denominator = numerator, denominator


def lowest_terms(above: int, below: int, primes: int) -> Fraction:
    """above/below without a gcd of long numbers, given a multiple of each prime of `below`.

    >>> lowest_terms(3 * 2**70, 10**70, 10) == Fraction(3, 5**70)
    True
    """
    while (common := math.gcd(primes, above % primes, below % primes)) > 1:
        above, below, primes = above // common, below // common, common**2
    return Fraction(_Coprime(above, below))  # type: ignore[call-overload, no-any-return]


def _box(vector: Vector, digits: int) -> Box:
    return Box(Interval.around(entry, digits) for entry in vector)


def _bits(matrix: list[list[int]], denominator: int) -> int:
    return max([denominator, *(abs(entry) for row in matrix for entry in row)]).bit_length()


def _squared(matrix: list[list[int]], denominator: int) -> tuple[list[list[int]], int]:
    square = multiply(matrix, matrix)
    # Cancelling keeps a periodic orbit short for ever. Once it is long, nothing would cancel.
    short = _bits(matrix, denominator) < 1000
    common = math.gcd(denominator**2, *(entry for row in square for entry in row)) if short else 1
    return [[entry // common for entry in row] for row in square], denominator**2 // common
