"""From values of any size to a share of an axis, and the round numbers along it."""

import math
from collections.abc import Iterator
from datetime import date
from decimal import ROUND_FLOOR, Decimal
from fractions import Fraction
from itertools import count
from typing import Any, NamedTuple

from refreg.exact.rounding import context, decimal_text, figures, round_digits
from refreg.exact.values import Real, Undefined, Unresolved

WIDE = context(400)  # enough to keep the detail of data at an offset of 1e300
REAL_DIGITS = 40
TICK_DIGITS = 6  # past these, ticks count from a round origin
FAR = 1e9  # in lengths of the axis: anything further off is as good as infinite
MARGIN = 0.04

Tick = tuple[float, str]  # the share of the way along the axis, and the label


def coordinate(value: Any, log: bool = False) -> Decimal | None:
    """A value as a decimal, or its logarithm. None where it has no place on the axis."""
    if isinstance(value, Undefined):
        return None
    if isinstance(value, date):
        return Decimal(value.toordinal())
    if isinstance(value, Real):
        try:
            value = value.rounded(REAL_DIGITS)
        except Unresolved:
            value = 0
    if isinstance(value, Fraction):
        value = round_digits(value, WIDE.prec)
    number = WIDE.create_decimal(value)
    if not number.is_finite() or (log and number <= 0):
        return None
    if not log:
        return number
    power = number.adjusted()
    return WIDE.add(power, WIDE.create_decimal(math.log10(WIDE.scaleb(number, -power))))


class Scale(NamedTuple):
    """Values, less `origin` and in units of 10^`shift`, are ordinary floats from low to high."""

    kind: str  # linear, whole, log or date
    origin: Decimal
    shift: int
    low: float
    high: float

    def share(self, value: Decimal) -> float:
        place = float(WIDE.scaleb(WIDE.subtract(value, self.origin), -self.shift))
        return max(-FAR, min(FAR, (place - self.low) / (self.high - self.low)))

    def value(self, place: float) -> Decimal:
        return WIDE.add(WIDE.scaleb(WIDE.create_decimal(place), self.shift), self.origin)

    def widened(self, times: float) -> "Scale":
        more = (times - 1) * (self.high - self.low) / 2
        return self._replace(low=self.low - more, high=self.high + more)

    @property
    def offset(self) -> str:
        """What to add to the axis's label, where its ticks count from an origin."""
        if not self.origin or self.kind in ("log", "date"):
            return ""
        return f" {'−' if self.origin > 0 else '+'} {number_label(self.origin.copy_abs())}"

    def choices(self) -> Iterator[list[Tick]]:
        """Ways to tick the axis, from the densest on."""
        if self.kind == "date":
            return self._dates()
        return self._powers() if self.kind == "log" else self._multiples()

    def _steps(self, whole: bool) -> Iterator[list[int]]:
        for step in (m * 10**k for k in count() for m in (1, 2, 5)):
            if not whole or WIDE.scaleb(step, self.shift) >= 1:
                first, last = math.ceil(self.low / step), math.floor(self.high / step)
                yield [k * step for k in range(first, last + 1)]

    def _multiples(self) -> Iterator[list[Tick]]:
        for places in self._steps(self.kind == "whole"):
            values = [WIDE.scaleb(place, self.shift) for place in places]
            size = max((value.adjusted() for value in values if value), default=0)
            yield [
                (self.share(self.value(place)), number_label(value, size))
                for place, value in zip(places, values, strict=True)
            ]

    def _powers(self) -> Iterator[list[Tick]]:
        low, high = (self.value(end) for end in (self.low, self.high))
        if WIDE.subtract(high, low) < 3:  # too few powers of ten, so tick between them
            least, most = (context(40).power(10, end) for end in (low, high))
            powers = range(math.floor(low), math.ceil(high) + 1)
            between = [WIDE.scaleb(m, k) for k in powers for m in (1, 2, 5)]
            if len(ticks := self._placed(between)) > 2:
                yield ticks
            else:
                even = scale(least, most, "linear", tight=True)
                yield from (self._placed(list(map(even.value, p))) for p in even._steps(False))
        for places in self._steps(True):
            yield self._placed([WIDE.scaleb(1, int(self.value(place))) for place in places])

    def _placed(self, values: list[Decimal]) -> list[Tick]:
        size = max((value.adjusted() for value in values), key=abs, default=0)
        logs = ((coordinate(value, log=True), number_label(value, size)) for value in values)
        ticks = [(self.share(log), label) for log, label in logs if log is not None]
        return [tick for tick in ticks if 0 <= tick[0] <= 1]

    def _dates(self) -> Iterator[list[Tick]]:
        first = max(math.ceil(self.value(self.low)), 1)
        last = min(math.floor(self.value(self.high)), date.max.toordinal())

        def ticks(days: list[date], length: int) -> list[Tick]:
            shown = (day for day in days if first <= day.toordinal() <= last)
            return [(self.share(Decimal(d.toordinal())), d.isoformat()[:length]) for d in shown]

        for step in (1, 2, 7, 14) if last - first < 100 else ():
            yield ticks(
                [date.fromordinal(k) for k in range(first, last + 1) if k % step == 1 % step], 10
            )
        years = range(date.fromordinal(first).year, date.fromordinal(last).year + 1)
        for step in (1, 2, 3, 6):
            yield ticks([date(year, month, 1) for year in years for month in range(1, 13, step)], 7)
        for step in (m * 10**k for k in count() for m in (1, 2, 5)):
            yield ticks([date(year, 1, 1) for year in years if not year % step], 4)


def scale(low: Decimal, high: Decimal, kind: str, *, tight: bool = False) -> Scale:
    """An axis that holds both values, with a margin unless it is tight.

    >>> axis = scale(Decimal(10**30), Decimal(10**30 + 8), "linear", tight=True)
    >>> axis.share(Decimal(10**30 + 2)), axis.offset
    (0.25, ' − 1e30')
    """
    if low == high:
        small = kind in ("date", "log") or not low or (kind == "whole" and low.adjusted() < 6)
        reach = Decimal(1) if small else WIDE.scaleb(1, low.adjusted() - 1)
        low, high = WIDE.subtract(low, reach), WIDE.add(high, reach)
    shift = WIDE.subtract(high, low).adjusted() - 1
    origin = Decimal(0)
    if max(low.copy_abs(), high.copy_abs()).adjusted() - shift > TICK_DIGITS:
        origin = round_digits(high, high.adjusted() - shift - 1, ROUND_FLOOR)
    first, last = (float(WIDE.scaleb(WIDE.subtract(end, origin), -shift)) for end in (low, high))
    margin = 0 if tight else MARGIN * (last - first)
    return Scale(kind, origin, shift, first - margin, last + margin)


def number_label(value: Decimal, size: int | None = None) -> str:
    """In full where the axis's largest value, of power `size`, is of an everyday length.

    >>> [number_label(Decimal(text)) for text in ("-25000", "0.050", "3e12")]
    ['−25,000', '0.05', '3e12']
    """
    if not value:
        return "0"
    digits, power = figures(value)
    size = power if size is None else size
    if value == 1 or -4 <= size < max(7, len(digits)):
        text = f"{WIDE.normalize(value):{',' * (size >= 4)}f}"  # a year takes no comma
    else:
        text = f"{decimal_text(WIDE.scaleb(value, -power), len(digits))}e{power}"
    return text.replace("-", "−")
