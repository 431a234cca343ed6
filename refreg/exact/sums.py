"""The tuned door from numbers to sums: a column becomes integers over one denominator."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from decimal import Decimal
from fractions import Fraction
from functools import cache
from itertools import starmap
from numbers import Rational, Real
from operator import countOf, mul
from typing import Any, NamedTuple

from refreg.errors import Error
from refreg.exact.reading import Floats, to_fraction

# Packing columns side by side pays from this many on, up to so many at once and so long.
PACK_FROM, PACK_AT_ONCE, PACK_BITS = 5, 16, 400
UNSIGNED = bytes(range(128)) * 2

Integers = Sequence[Sequence[int]]


class Column(NamedTuple):
    """The numbers integers[i] / denominator."""

    integers: Sequence[int]
    denominator: int = 1

    def fractions(self) -> list[Fraction]:
        return [Fraction(integer, self.denominator) for integer in self.integers]

    def total(self) -> Fraction:
        return Fraction(sum(self.integers), self.denominator)

    def times(self, other: "Column") -> "Column":
        products = list(map(mul, self.integers, other.integers))
        return Column(products, self.denominator * other.denominator)

    def power(self, exponent: int) -> "Column":
        if exponent <= 1:
            return self if exponent else Column([1] * len(self.integers))
        return Column([i**exponent for i in self.integers], self.denominator**exponent)


def to_column(
    values: Sequence[Any], floats: Floats = "binary", name: str = "x", offset: int = 0
) -> Column:
    """Any numbers, exactly. An error gives the position, counted from `offset`.

    >>> to_column([1, "0.5", 0.25])
    Column(integers=[4, 2, 1], denominator=4)
    """
    kind = type(values[0]) if len(values) else int
    kinds = {kind} if countOf(map(type, values), kind) == len(values) else set(map(type, values))
    if kinds == {int}:
        return Column(values)
    try:
        if kinds == {float} and floats == "binary" and (column := _scaled_floats(values)):
            return column
        if floats == "decimal" and kinds <= {int, float}:
            return _from_ratios([Decimal(repr(value)).as_integer_ratio() for value in values])
        if floats == "binary" and all(map(_is_float_or_int, kinds)):
            return _from_ratios([value.as_integer_ratio() for value in values])
    except (ValueError, OverflowError, AttributeError):
        pass  # the plain path will read it, or say where it cannot
    fractions = []
    for position, value in enumerate(values, offset):
        try:
            fractions.append(to_fraction(value, floats))
        except Error as error:
            raise Error(f"{name}[{position}]: {error}") from None
    return over_one_denominator(fractions)


def over_one_denominator(fractions: Sequence[Fraction | int]) -> Column:
    return _from_ratios([(fraction.numerator, fraction.denominator) for fraction in fractions])


def sums_and_products(
    left: Sequence[Column], right: Sequence[Column]
) -> tuple[list[Fraction], list[list[Fraction]]]:
    """Each Σ left[i], and each Σ left[i]·right[j] where that is symmetric: XᵀX, or (WX)ᵀX.

    >>> columns = [Column([1, 2]), Column([1, -3], 2)]
    >>> sums, products = sums_and_products(columns, columns)
    >>> sums, products[1]
    ([Fraction(3, 1), Fraction(-1, 1)], [Fraction(-5, 2), Fraction(5, 2)])
    """
    sums, triangle = _lower_triangle([a.integers for a in left], [b.integers for b in right])
    lower = [
        [
            Fraction(total, a.denominator * b.denominator)
            for total, b in zip(row, right, strict=False)
        ]
        for a, row in zip(left, triangle, strict=True)
    ]
    return list(map(Fraction, sums, [a.denominator for a in left])), mirrored(lower)


def mirrored(lower: list[list[Any]]) -> list[list[Any]]:
    """The symmetric matrix with this lower triangle."""
    return [row + [below[i] for below in lower[i + 1 :]] for i, row in enumerate(lower)]


def unpacked(packed: int, width: int, count: int) -> Iterator[int]:
    """The c's of Σ cₖ·2^(width·k), lowest first, given that each |c| < 2^(width − 1).

    >>> list(unpacked(-3 + (5 << 8), 8, 2))
    [-3, 5]
    """
    half, mask = 1 << (width - 1), (1 << width) - 1
    for _ in range(count):
        packed += half
        yield (packed & mask) - half
        packed >>= width


def _lower_triangle(left: Integers, right: Integers) -> tuple[Iterable[int], list[list[int]]]:
    """Σa·(b·2^w + c) = (Σab)·2^w + Σac: one long product does the work of many (Kronecker)."""
    width = _width(left, right) if len(left) >= PACK_FROM else PACK_BITS
    if width >= PACK_BITS or (width < 64 and hasattr(math, "sumprod")):
        return map(sum, left), [[_dot(a, b) for b in right[: i + 1]] for i, a in enumerate(left)]
    same, sums = left == right, list[int]()
    lower: list[list[int]] = [[] for _ in left]
    for start in range(0, len(left), PACK_AT_ONCE):
        block = right[start : start + PACK_AT_ONCE]
        own, others = left[start:], () if same else block
        total, *products = _row_loop(len(own), len(others))(zip(*own, *others, strict=True), width)
        sums += _highest_first(total, width, len(block))
        for i, packed in enumerate(products):
            lower[start + i] += _highest_first(packed, width, min(i + 1, len(block)))
    return sums if same else map(sum, left), lower


def _highest_first(packed: int, width: int, count: int) -> list[int]:
    return [*unpacked(packed, width, count)][::-1]


@cache
def _row_loop(lefts: int, rights: int) -> Callable[[Iterable[Sequence[int]], int], Sequence[int]]:
    """The loop over rows, with its inner loop over columns written out: up to a third quicker.

    A row is the a's, then the b's unless they are the same. For two columns it comes to this:

        for a0, a1, b0, b1 in rows:
            packed = b0;                      sum0 += a0 * packed
            packed = (packed << width) + b1;  sum1 += a1 * packed
            total += packed
    """
    a, sums = [f"a{i}" for i in range(lefts)], [f"sum{i}" for i in range(lefts)]
    b = [f"b{i}" for i in range(rights)]
    lines = [f"total = {' = '.join(sums)} = 0", f"for {', '.join(a + b)}, in rows:"]
    for i in range(lefts):
        if i < PACK_AT_ONCE:
            lines.append(f"  packed = {'(packed << width) + ' * bool(i)}{(b or a)[i]}")
        lines.append(f"  {sums[i]} += {a[i]} * packed")
    lines += ["  total += packed", f"return total, {', '.join(sums)}"]
    scope: dict[str, Any] = {}
    exec("\n  ".join(["def loop(rows, width):", *lines]), scope)
    return scope["loop"]  # type: ignore[no-any-return]


def _width(left: Integers, right: Integers) -> int:
    """Bits enough for any Σab with its sign: |Σab| ≤ ‖a‖‖b‖, and one more covers their rounding.

    For integers, |Σa| ≤ Σa² too.
    """
    try:
        norm = max(starmap(math.hypot, left))
        other = norm if left == right else max(starmap(math.hypot, right))
        return int(norm * other).bit_length() + 2
    except (OverflowError, ValueError):
        return PACK_BITS


def _plain_dot(a: Sequence[int], b: Sequence[int]) -> int:
    return sum(map(mul, a, b))


_dot = getattr(math, "sumprod", _plain_dot)  # from Python 3.12, and fastest within 64 bits


def _is_float_or_int(kind: type) -> bool:
    """NumPy's integers, alone or inside a Fraction, would keep their fixed width."""
    return kind is int or (issubclass(kind, Real) and not issubclass(kind, Rational))


def _from_ratios(ratios: Sequence[tuple[int, int]]) -> Column:
    denominators = {denominator for _, denominator in ratios}
    common = math.lcm(*denominators)
    factors = {denominator: common // denominator for denominator in denominators}
    return Column([numerator * factors[denominator] for numerator, denominator in ratios], common)


def _least_exponent(values: Sequence[float]) -> int:
    """At most the `frexp` exponent of every value but 0, and at most 2 below the least."""
    if len(values) > 100:
        import struct

        # A float32's first byte is its sign and ⌊(exponent + 126)/2⌋. Rounding may have added 1.
        with suppress(OverflowError):
            halves = struct.pack(f">{len(values)}f", *values)[::4].translate(UNSIGNED)
            if half := next(half for half in range(128) if half in halves):
                return 2 * half - 127
    smallest = min(map(abs, values)) or min(filter(None, map(abs, values)), default=1.0)
    return math.frexp(smallest)[1]


def _scaled_floats(values: Sequence[float]) -> Column | None:
    """One power of two makes every float whole, unless that overflows or one is not finite."""
    shift = max(53 - _least_exponent(values), 0)
    try:
        scale = 2.0**shift
        return Column([(value * scale).__trunc__() for value in values], 1 << shift)
    except (OverflowError, ValueError):
        return None
