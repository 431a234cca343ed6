"""Enclosures: arithmetic on a pair of decimals that always holds the true value between them."""

from __future__ import annotations

from collections.abc import Callable
from decimal import ROUND_CEILING, ROUND_FLOOR, Context, Decimal

from refreg.errors import Error
from refreg.exact.rounding import Exact, context, round_digits

ZERO = Decimal(0)


class TooWide(ArithmeticError):
    """An enclosure reaches outside an operation's domain; more digits may cure it."""


class Interval:
    """Every operation rounds `low` down and `high` up, to `digits` significant digits.

    >>> 1 / Interval.around(3, 4)
    Interval(0.3333, 0.3334)
    """

    __slots__ = ("digits", "down", "high", "low", "up")

    def __init__(self, low: Decimal, high: Decimal, digits: int) -> None:
        self.low, self.high, self.digits = low, high, digits
        self.down, self.up = context(digits, ROUND_FLOOR), context(digits, ROUND_CEILING)

    @classmethod
    def around(cls, value: Exact | Interval, digits: int) -> Interval:
        low, high = (value.low, value.high) if isinstance(value, Interval) else (value, value)
        return cls(
            round_digits(low, digits, ROUND_FLOOR),
            round_digits(high, digits, ROUND_CEILING),
            digits,
        )

    def __repr__(self) -> str:
        return f"Interval({self.low}, {self.high})"

    def __contains__(self, value: Exact) -> bool:
        return self.low <= value <= self.high

    @property
    def width(self) -> Decimal:
        return self.up.subtract(self.high, self.low)

    def has_digits(self, digits: int) -> bool:
        """Whether the width is at most 10^−digits of the value's size."""
        return self.width <= self.down.scaleb(abs(self).low, -digits)

    def _like(self, other: Exact | Interval) -> Interval:
        return other if isinstance(other, Interval) else Interval.around(other, self.digits)

    def _between(self, low: Decimal, high: Decimal) -> Interval:
        # The hot path of every long run: skip looking the contexts up again.
        new = object.__new__(Interval)
        new.low, new.high, new.digits, new.down, new.up = low, high, self.digits, self.down, self.up
        return new

    def __neg__(self) -> Interval:
        return self._between(self.high.copy_negate(), self.low.copy_negate())

    def __abs__(self) -> Interval:
        if self.low >= ZERO:
            return self
        if self.high <= ZERO:
            return -self
        return self._between(ZERO, max(self.high, self.low.copy_negate()))

    def __add__(self, other: Exact | Interval) -> Interval:
        other = self._like(other)
        return self._between(self.down.add(self.low, other.low), self.up.add(self.high, other.high))

    def __sub__(self, other: Exact | Interval) -> Interval:
        other = self._like(other)
        return self._between(
            self.down.subtract(self.low, other.high), self.up.subtract(self.high, other.low)
        )

    def __rsub__(self, other: Exact) -> Interval:
        return self._like(other) - self

    def __mul__(self, other: Exact | Interval) -> Interval:
        other = self._like(other)
        a, b, c, d = self.low, self.high, other.low, other.high
        down, up = self.down.multiply, self.up.multiply
        if a >= ZERO:
            return self._between(down(a if c >= ZERO else b, c), up(b if d >= ZERO else a, d))
        if b <= ZERO:
            return self._between(down(a if d >= ZERO else b, d), up(b if c >= ZERO else a, c))
        return self._between(min(down(a, d), down(b, c)), max(up(a, c), up(b, d)))

    __radd__ = __add__
    __rmul__ = __mul__

    def __truediv__(self, other: Exact | Interval) -> Interval:
        other = self._like(other)
        if other.high < ZERO:
            return -self / -other
        if other.low <= ZERO:
            raise TooWide
        return self._between(
            self.down.divide(self.low, other.high if self.low >= ZERO else other.low),
            self.up.divide(self.high, other.low if self.high >= ZERO else other.high),
        )

    def __rtruediv__(self, other: Exact) -> Interval:
        return self._like(other) / self

    def __pow__(self, exponent: int) -> Interval:
        if exponent <= 1:
            return self if exponent == 1 else 1 / self**-exponent if exponent else self._like(1)
        half = abs(self ** (exponent // 2))
        return half * half * self if exponent % 2 else half * half

    def sqrt(self) -> Interval:
        if self.high < ZERO:
            raise Error("a negative number has no square root")
        return self._between(max(self.low, ZERO), self.high)._increasing(Context.sqrt)

    def exp(self) -> Interval:
        return self._increasing(Context.exp)

    def ln(self) -> Interval:
        if self.low <= ZERO:
            raise TooWide
        return self._increasing(Context.ln)

    def _increasing(self, function: Callable[[Context, Decimal], Decimal]) -> Interval:
        # Decimal's sqrt, exp and ln round to nearest whatever the context says: widen by a unit.
        nearest = context(self.digits)
        low = function(nearest, self.low)
        high = low if self.low == self.high else function(nearest, self.high)
        # A low of 0 is √0, ln 1 or an exp that underflowed: a true bound as it stands.
        return self._between(low and nearest.next_minus(low), nearest.next_plus(high))
