"""What an answer is held against: an exact value, and how far from it sound code may land."""

import math
from collections.abc import Iterable, Iterator, Mapping
from decimal import ROUND_CEILING
from fractions import Fraction
from typing import Any, NamedTuple, TypeAlias

from refreg.errors import unknown
from refreg.exact.intervals import Interval
from refreg.exact.rounding import round_digits
from refreg.exact.values import Number, Real, Undefined, as_number, enclose

BOUND_DIGITS = 9  # bounds are enclosures, which neither overflow nor differ between platforms


class Precision(NamedTuple):
    name: str
    unit: float  # the largest relative error of one rounding
    least: float  # the least normal number
    largest: float


PRECISIONS = {
    "float64": Precision("float64", 2.0**-53, 2.0**-1022, 2.0**1023),
    "float32": Precision("float32", 2.0**-24, 2.0**-126, 2.0**127),
}
FLOAT64 = PRECISIONS["float64"]


def find_precision(name: str) -> Precision:
    if name not in PRECISIONS:
        raise unknown("precision", name, PRECISIONS)
    return PRECISIONS[name]


class Target(NamedTuple):
    nearest: float
    allowance: float
    exact: Number | None = None  # absent once stored: grading needs only the other two

    def admits(self, got: float) -> bool:
        return abs(got - self.nearest) <= self.allowance


# None stands for a value that rounding leaves no digit of. It is not graded.
Expected: TypeAlias = "Target | Undefined | list[Any] | None"
Expectations: TypeAlias = dict[str, Expected]


class Slack(NamedTuple):
    """How much rounding to forgive. `basic` also forgives what the textbook formulas lose.

    >>> Slack(rows=28).e == 2**-46
    True
    """

    rows: int
    precision: Precision = FLOAT64
    basic: bool = False

    @property
    def e(self) -> float:
        """Sound code gives the exact answer for columns that differ by this share of their norm."""
        return (100 + self.rows) * self.precision.unit

    def leaves_digits(self, bounds: Iterable[float], reach: float) -> bool:
        """Whether errors within these bounds spare two digits of a run that gets this large."""
        return all(bound <= reach / 100 + self.precision.least for bound in bounds)

    def times(self, amount: Interval) -> Interval:
        return amount * size(self.e)

    def target(self, value: Fraction | int | Real | Undefined, bound: Interval | float) -> Expected:
        """The value with its allowance: the bound rounded up to two digits, and above underflow."""
        if isinstance(value, Undefined):
            return value
        high = bound.high if isinstance(bound, Interval) else Fraction(bound)
        allowance = max(float(round_digits(high, 2, ROUND_CEILING)), self.precision.least)
        try:
            nearest = float(value) + 0.0  # never −0.0
        except OverflowError:
            return Undefined("the value is too large for a float")
        fits = abs(nearest) + allowance < self.precision.largest
        return Target(nearest, allowance, as_number(value)) if fits else None


def size(value: Fraction | int | float | Real) -> Interval:
    """|value|, to the few digits that a bound needs."""
    return abs(enclose(Fraction(value) if isinstance(value, float) else value, BOUND_DIGITS))


def norm(square: Fraction | int) -> Interval:
    return size(square).sqrt()


def is_small(share: Interval) -> bool:
    """Whether a relative change is small enough for a first-order bound to hold."""
    return share.high < Fraction(1, 100)


def leaves(value: Any) -> Iterator[Any]:
    """The entries of a number, a list or a list of lists."""
    if isinstance(value, list):
        for entry in value:
            yield from leaves(entry)
    else:
        yield value


def gradable(expected: Mapping[str, Expected]) -> Expectations:
    """Only the values that have digits to check throughout."""
    return {name: value for name, value in expected.items() if None not in leaves(value)}


def digits_within(error: float, value: float) -> float | None:
    """How many leading digits of a value an error of this size leaves alone.

    >>> digits_within(0.001, 10.0), digits_within(50.0, 10.0)
    (4.0, 0.0)
    """
    if not value or not error:
        return None
    kept = math.log10(abs(value)) - math.log10(error)
    return round(kept, 1) if kept > 0 else 0.0
