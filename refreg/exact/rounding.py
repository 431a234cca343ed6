"""Rounding once, from the exact value, without the global decimal context."""

import decimal
from decimal import ROUND_HALF_EVEN, Context, Decimal
from fractions import Fraction
from functools import lru_cache

from refreg.errors import Error

Exact = int | Fraction | Decimal

MAX_PLACES = 1_000_000


@lru_cache(maxsize=256)
def context(digits: int, rounding: str = ROUND_HALF_EVEN) -> Context:
    """Arithmetic to so many digits, over the widest exponents: 0.6^(10¹²) must not become 0."""
    if digits < 1:
        raise Error("a number needs at least one digit")
    traps = [decimal.InvalidOperation, decimal.DivisionByZero, decimal.Overflow]
    return Context(digits, rounding, decimal.MIN_EMIN, decimal.MAX_EMAX, 1, 0, [], traps)


UNROUNDED = context(decimal.MAX_PREC)


def round_digits(value: Exact, digits: int, rounding: str = ROUND_HALF_EVEN) -> Decimal:
    """The value to so many significant digits.

    >>> round_digits(Fraction(2, 3), 4)
    Decimal('0.6667')
    """
    if isinstance(value, Decimal):
        return context(digits, rounding).plus(value)
    above, below = value.numerator, value.denominator
    size = max(above.bit_length(), below.bit_length())
    if size < 2000:
        return context(digits, rounding).divide(above, below)
    # Converting a long integer takes quadratic time, so divide first. A last digit that says
    # whether anything was left over makes the short quotient round as the whole one would.
    shift = digits + 3 - (above.bit_length() - below.bit_length()) * 301029996 // 10**9
    quotient, rest = divmod(above * 10 ** max(shift, 0), below * 10 ** max(-shift, 0))
    return context(digits, rounding).scaleb(10 * quotient + bool(rest), -shift - 1)


def round_places(value: Exact, places: int) -> Decimal:
    """The value to so many places after the point, half to even."""
    if not isinstance(value, Decimal):
        return UNROUNDED.scaleb(round(value * Fraction(10) ** places), -places)
    if value.adjusted() > MAX_PLACES:
        raise Error("the number is too long to write without an exponent")
    return UNROUNDED.quantize(value, UNROUNDED.scaleb(1, -places))


def integer_text(value: int) -> str:
    """str(value), also past Python's limit on integer digits."""
    return str(Decimal(value))


def figures(value: Decimal, least: int = 1) -> tuple[str, int]:
    """The significant digits, padded with zeros to `least`, and the first one's power of ten."""
    digits = "".join(map(str, value.as_tuple().digits)).rstrip("0")
    return digits.ljust(least, "0"), value.adjusted() if value else 0


def positional(digits: str, exponent: int) -> str:
    """
    >>> positional("125", 1), positional("125", 4), positional("125", -2)
    ('12.5', '12500', '0.0125')
    """
    if exponent < 0:
        return "0." + "0" * (-exponent - 1) + digits
    whole, fraction = digits[: exponent + 1], digits[exponent + 1 :]
    return whole.ljust(exponent + 1, "0") + ("." + fraction if fraction else "")


def decimal_text(value: Decimal, digits: int, *, padded: bool = False) -> str:
    """A value already rounded to `digits`, with an exponent where zeros would pass for digits.

    >>> decimal_text(Decimal("3.60"), 6), decimal_text(Decimal("1.5e-12"), 6, padded=True)
    ('3.6', '1.50000e-12')
    """
    shown, exponent = figures(value, digits if padded else 1)
    sign = "-" if value < 0 else ""
    if -5 <= exponent < digits:
        return sign + positional(shown, exponent)
    return f"{sign}{positional(shown, 0)}e{exponent}"
