"""How one number is written: its digits, and whether they are all of it."""

from typing import NamedTuple

from refreg.exact.rounding import decimal_text
from refreg.exact.values import Number, Rational, Unresolved

DEFAULT_DIGITS = 10
WHOLE_DIGITS = 20  # by default a whole number this short is never rounded
SHORT_FRACTION = 100_000


class Figure(NamedTuple):
    text: str  # in ASCII: "-2.5", "8.73e-969" or "61/30"
    exact: bool


def figure(
    value: Number, digits: int | None, default: int | None = None, *, fractions: bool = False
) -> Figure:
    """A number to the user's `digits`, else to those that suit it. It is rounded only once.

    >>> figure(Rational(18, 5), None), figure(Rational(2, 3), 3)
    (Figure(text='3.6', exact=True), Figure(text='0.667', exact=False))
    """
    count = digits or default or DEFAULT_DIGITS
    if isinstance(value, Rational):
        if value.denominator == 1 and abs(value) < 10**WHOLE_DIGITS and not digits:
            return Figure(str(value), True)
        rounded = value.rounded(count)
        exact = rounded.as_integer_ratio() == value.as_integer_ratio()
        short = max(abs(value.numerator), value.denominator) < SHORT_FRACTION
        if fractions and short and not exact and 10**20 % value.denominator:
            return Figure(str(value), True)
    else:
        try:
            rounded = value.rounded(count)
        except Unresolved:
            return Figure("0", False)  # closer to 0 than thousands of digits can tell
        exact = value.enclosure(count) == (rounded, rounded)
    return Figure(decimal_text(rounded, count, padded=not exact), exact)
