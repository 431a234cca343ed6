"""The one number grammar, for cells, options, formulas and golden files."""

import math
import numbers
import re
from decimal import Decimal
from fractions import Fraction
from typing import Any, Literal

from refreg.errors import Error, quoted, unknown

Floats = Literal["binary", "decimal"]

MAX_DIGITS = 4000
MAX_EXPONENT = 5000
MAX_COUNT = 10**18

FULL_WIDTH = {code + 0xFEE0: code for code in range(0x21, 0x7F)}  # as Japanese keyboards type

UNSIGNED = r"(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?"
NUMBER = re.compile(rf"\s*([-+−]?)({UNSIGNED})(?:\s*/\s*({UNSIGNED}))?\s*")


def read_number(text: str) -> Fraction:
    """The number written: a decimal, with or without an exponent, or a ratio of two.

    >>> read_number("0.02"), read_number("-1e-3"), read_number("1/3")
    (Fraction(1, 50), Fraction(-1, 1000), Fraction(1, 3))
    """
    match = NUMBER.fullmatch(text) or NUMBER.fullmatch(in_ascii(text))
    if not match:
        raise Error(f"{quoted(text)} is not a {'finite ' * _is_infinite(text)}number")
    sign, above, below = match.groups()
    value = _read_unsigned(above)
    if below:
        divisor = _read_unsigned(below)
        if not divisor:
            raise Error(f"{quoted(text)} divides by zero")
        value /= divisor
    return value if sign in ("", "+") else -value


def in_ascii(text: str) -> str:
    """A typeset minus and, unless ASCII digits are mixed in, the digits of any other script.

    >>> in_ascii("－１２．５"), in_ascii("٤٢"), in_ascii("10²")
    ('-12.5', '42', '10²')
    """
    if text.isascii():
        return text
    if not re.search("[0-9]", text):
        text = re.sub(r"\d", lambda digit: str(int(digit[0])), text.translate(FULL_WIDTH))
    return text.replace("–", "-")


def read_whole(value: object, name: str, least: int = 0, most: int | None = None) -> int:
    """A count, which may be written like any other number.

    >>> read_whole("1e12", "steps")
    1000000000000
    """
    number = read_option(value, name)
    if most is None and number > MAX_COUNT:
        most = MAX_COUNT
    if number.denominator != 1 or number < least or (most is not None and number > most):
        span = f"of at least {least:,}" if most is None else f"from {least:,} to {most:,}"
        raise Error(f"{name} must be a whole number {span}")
    return number.numerator


def read_option(value: object, name: str, floats: Floats = "decimal") -> Fraction:
    """One number, with its name in any error."""
    try:
        return to_fraction(value, floats)
    except Error as error:
        raise Error(f"{name}: {error}") from None


def check_floats(floats: Floats) -> Floats:
    if floats not in ("binary", "decimal"):
        raise unknown("reading of floats", floats, ["binary", "decimal"])
    return floats


def to_fraction(value: Any, floats: Floats = "binary") -> Fraction:
    """Any kind of number, exactly. A float is its binary value, or the decimal that it prints as.

    >>> to_fraction(0.1), to_fraction(0.1, "decimal")
    (Fraction(3602879701896397, 36028797018963968), Fraction(1, 10))
    """
    if isinstance(value, numbers.Rational):
        # A NumPy integer would keep its fixed width inside the Fraction, and overflow there.
        whole = type(value.numerator) is int
        return Fraction(value) if whole else Fraction(int(value.numerator))
    if isinstance(value, str | Decimal):
        return read_number(str(value))
    if isinstance(value, numbers.Real) and hasattr(value, "as_integer_ratio"):
        if value != value or abs(value) == math.inf:
            raise Error(f"{value} is not a finite number")
        if floats == "decimal":
            return read_number(str(value))
        return Fraction(*value.as_integer_ratio())
    if getattr(value, "shape", None) == () and type(item := value.item()) is not type(value):
        return to_fraction(item, floats)  # a NumPy boolean, or an array of no dimensions
    if hasattr(value, "enclosure"):
        raise Error(f"{value:.6g}… is not known to be rational: round it first, with float()")
    raise Error(f"{quoted(value)} is not a number")


def _read_unsigned(text: str) -> Fraction:
    digits, _, exponent = text.lower().partition("e")
    if len(digits) > MAX_DIGITS + ("." in digits):
        raise Error(f"{quoted(text)} has more than {MAX_DIGITS:,} digits")
    exponent = exponent.lstrip("+-0")
    if len(exponent) > 9 or int(exponent or 0) > MAX_EXPONENT:
        raise Error(f"{quoted(text)} has an exponent beyond ±{MAX_EXPONENT:,}")
    return Fraction(Decimal(text))  # unlike int(), this ignores the limit on integer digits


def _is_infinite(text: str) -> bool:
    return text.strip().lstrip("+-").lower() in ("nan", "inf", "infinity")
