"""Eigenvalues without solving for them: c lies above them all just when cM − H is definite."""

from __future__ import annotations

from decimal import ROUND_CEILING, ROUND_FLOOR
from fractions import Fraction
from functools import cached_property

from refreg.exact.intervals import Interval
from refreg.exact.linear import Matrix, Symmetric, Vector, apply, dot, multiply, transpose
from refreg.exact.rounding import round_digits
from refreg.exact.sums import over_one_denominator
from refreg.exact.values import Number, Rational, Real, as_number


class Spectrum:
    """The λ for which Hv = λMv, where H is symmetric and M is positive definite.

    >>> Spectrum([[2, 1], [1, 2]], [[1, 0], [0, 1]]).largest
    Rational(3, 1)
    """

    def __init__(self, h: Matrix, m: Matrix) -> None:
        self.h, self.m = h, m

    def __len__(self) -> int:
        return len(self.h)

    def within(self, basis: Matrix) -> Spectrum:
        """The part that belongs to the directions spanned by these vectors."""
        if len(basis) == len(self):
            return self
        h, m = (multiply(basis, multiply(each, transpose(basis))) for each in (self.h, self.m))
        return Spectrum(h, m)

    def under(self, bound: Fraction) -> Symmetric:
        """Definite if every λ < bound; semidefinite if every λ ≤ bound."""
        pairs = zip(self.h, self.m, strict=True)
        return Symmetric([[bound * m - h for h, m in zip(*pair, strict=True)] for pair in pairs])

    @cached_property
    def signs(self) -> Symmetric:
        """Definite if every λ > 0; semidefinite if every λ ≥ 0."""
        return Symmetric(self.h)

    @cached_property
    def largest(self) -> Number:
        """The largest λ, which must be positive."""
        if len(self) == 1:
            return Rational(self.h[0][0], self.m[0][0])
        bracket = _Bracket(self)
        # A rational eigenvalue of a matrix of integers is whole, so there is one candidate.
        # Among many columns it is not worth more than a few dozen digits to look for it.
        unit = over_one_denominator([entry for row in self.operator for entry in row]).denominator
        digits = min(
            int(bracket.high * unit).bit_length() // 3 + 2, max(4000 // len(self) ** 2, 20)
        )
        bracket.narrow(digits)
        candidate = Fraction(int(bracket.high * unit), unit)
        if candidate >= bracket.low:
            gap = self.under(candidate)
            if gap.semidefinite and not gap.definite:
                return Rational(candidate)
        return Real(bracket.narrow)

    @cached_property
    def smallest(self) -> Number:
        """The smallest λ, where all are positive."""
        return as_number(1 / Spectrum(self.m, self.h).largest)

    @cached_property
    def operator(self) -> Matrix:
        """M⁻¹H, whose eigenvalues these are."""
        return multiply(Symmetric(self.m).inverse, self.h)


class _Bracket:
    """low ≤ λ < high. Inverse iteration only proposes the ends; exact arithmetic proves them."""

    def __init__(self, spectrum: Spectrum) -> None:
        self.spectrum = spectrum
        h, m = spectrum.h, spectrum.m
        self.low = max(Fraction(0), *(Fraction(h[i][i], m[i][i]) for i in range(len(h))))
        self.high = Fraction(round_digits(2 * self.low or 1, 2))
        growth = 4
        while not (gap := spectrum.under(self.high)).definite:
            self.low, self.high, growth = self.high, self.high * growth, growth**2
        self.gap = gap
        self.vector: Vector = [Fraction(1, i + 2) for i in range(len(h))]

    def narrow(self, digits: int) -> Interval:
        leap = Fraction(1, 64)
        while self.high - self.low > self.low / 10**digits:
            quotient = round_digits(self._rayleigh(digits + 10), digits + 3, ROUND_FLOOR)
            self.low = max(self.low, Fraction(quotient))
            reach = max((self.high - self.low) * leap, self.low / 10 ** (digits + 1))
            guess = Fraction(round_digits(self.low + reach, digits + 3, ROUND_CEILING))
            if (gap := self.spectrum.under(guess)).definite:
                self.high, self.gap, leap = guess, gap, leap**3
            else:
                self.low, leap = guess, Fraction(1, 2)
        low, high = (Interval.around(end, digits) for end in (self.low, self.high))
        return Interval(low.low, high.high, digits)

    def _rayleigh(self, digits: int) -> Fraction:
        """vᵀHv / vᵀMv, which no v can push above the largest λ."""
        h, m = self.spectrum.h, self.spectrum.m
        for _ in range(3):
            solved = self.gap.solve(apply(m, self.vector))
            longest = max(map(abs, solved))
            self.vector = v = [round(entry / longest * 10**digits) for entry in solved]
        return Fraction(dot(v, apply(h, v)), dot(v, apply(m, v)))
