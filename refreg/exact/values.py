"""The three kinds of answer: Rational, Real and Undefined."""

from __future__ import annotations

import contextlib
import math
import operator
from collections.abc import Callable, Iterator
from decimal import Decimal
from fractions import Fraction
from functools import partial
from itertools import repeat
from typing import Any, NoReturn, TypeVar

from refreg.errors import Error
from refreg.exact.intervals import Interval, TooWide
from refreg.exact.rounding import decimal_text, integer_text, round_digits, round_places

T = TypeVar("T")

SPARE_DIGITS = 3000  # how far past the digits asked for a Real works before it gives up


class Unresolved(Error):
    """A Real lies too close to zero, or to another number, to be told from it."""


class Rational(Fraction):
    """An exact result: a Fraction that prints and formats at any size, on every Python.

    >>> f"{Rational(2, 3)} is {Rational(2, 3):.20f}"
    '2/3 is 0.66666666666666666667'
    """

    __slots__ = ()

    def __str__(self) -> str:
        above = integer_text(self.numerator)
        return above if self.denominator == 1 else f"{above}/{integer_text(self.denominator)}"

    def __repr__(self) -> str:
        return f"Rational({integer_text(self.numerator)}, {integer_text(self.denominator)})"

    def __format__(self, spec: str, /) -> str:
        from refreg.exact.specs import format_number

        return format_number(self, spec)

    def rounded(self, digits: int) -> Decimal:
        """The value to so many significant digits, half to even."""
        return round_digits(self, digits)

    def to_places(self, places: int) -> Decimal:
        """The value to so many places after the point, half to even."""
        return round_places(self, places)

    def enclosure(self, digits: int) -> tuple[Decimal, Decimal]:
        """Bounds on the value that are at most 10^−digits of it apart."""
        box = Interval.around(self, digits + 1)
        return box.low, box.high


def _staying_rational(method: Callable[..., Any]) -> Callable[..., Any]:
    """Fraction's operators return a plain Fraction, and 100·R² must still print and format."""

    def apply(*operands: Any) -> Any:
        result = method(*operands)
        if type(result) is Fraction:
            result.__class__ = Rational  # it is new, and nobody else holds it
        return result

    return apply


for _name in ("add", "sub", "mul", "truediv"):
    setattr(Rational, f"__r{_name}__", _staying_rational(getattr(Fraction, f"__r{_name}__")))
for _name in ("add", "sub", "mul", "truediv", "pow", "neg", "abs", "round"):
    setattr(Rational, f"__{_name}__", _staying_rational(getattr(Fraction, f"__{_name}__")))


def _arithmetic(operation: Callable[[Any, Any], Any]) -> tuple[Callable[[Real, Any], Any], ...]:
    """An operator and its reflection. As with Fraction, a float makes the result a float."""

    def apply(a: Any, b: Any) -> Any:
        if isinstance(a, float) or isinstance(b, float):
            return operation(float(a), float(b))
        if not all(isinstance(side, int | Fraction | Real) for side in (a, b)):
            return NotImplemented
        return _combined(operation, a, b)

    return apply, lambda b, a: apply(a, b)


def _comparison(operation: Callable[[int, int], bool]) -> Callable[[Real, Any], Any]:
    def compare(a: Real, b: Any) -> Any:
        if isinstance(b, float) and not math.isfinite(b):
            return operation(0, b)  # type: ignore[arg-type]
        if not isinstance(b, int | float | Fraction | Decimal | Real):
            return NotImplemented
        return operation(_order(a, b if isinstance(b, Real) else Fraction(b)), 0)

    return compare


class Real:
    """A number known through enclosures, as tight as anyone asks for.

    `enclose(digits)` works at that precision and returns an Interval that holds the value.
    It need not be tight: the precision rises until it is.

    >>> f"{Real(lambda digits: Interval.around(2, digits).ln()):.30f}"
    '0.693147180559945309417232121458'
    """

    spare_digits: float = SPARE_DIGITS

    def __init__(self, enclose: Callable[[int], Interval]) -> None:
        self._enclose = enclose
        self._best: Interval | None = None

    def __reduce__(self) -> tuple[type[Real], tuple[object]]:
        return Real, (self._enclose,)

    def interval(self, digits: int) -> Interval:
        """An enclosure worked out at this precision, to build other Reals from."""
        if self._best is None or self._best.digits < digits:
            self._best = Interval.around(self._enclose(digits), digits)
        return Interval.around(self._best, digits)

    def _tightening(self, digits: int) -> Iterator[Interval]:
        # Powers of two, so that Reals with a common source share its cached work.
        working = max(1 << (digits + 8).bit_length(), self._best.digits if self._best else 32)
        while True:
            with contextlib.suppress(TooWide):
                yield self.interval(working)
            if working > digits + self.spare_digits:
                raise Unresolved(f"{working:,} digits of working cannot tell this value from 0")
            working *= 2

    def _settled(self, rounding: Callable[[Decimal], T], digits: int) -> T:
        for box in self._tightening(digits):
            if rounding(box.low) == rounding(box.high):
                break
            if self.spare_digits < math.inf and box.has_digits(2 * digits + 20):
                break  # it may lie exactly on a tie, and either neighbour is within a unit
        return rounding(box.low)

    def enclosure(self, digits: int) -> tuple[Decimal, Decimal]:
        """Bounds on the value that are at most 10^−digits of it apart."""
        box = next(box for box in self._tightening(digits) if box.has_digits(digits))
        return box.low, box.high

    def rounded(self, digits: int) -> Decimal:
        """The value to so many significant digits."""
        value = self._settled(lambda end: round_digits(end, digits), digits)
        if not value:
            self.enclosure(digits)  # a true 0 passes, and one below Decimal's range is Unresolved
        return value

    def to_places(self, places: int) -> Decimal:
        """The value to so many places after the point."""
        size = abs(next(self._tightening(1))).high
        digits = len(round_places(size, places).as_tuple().digits)
        return self._settled(lambda end: round_places(end, places), digits)

    def __float__(self) -> float:
        nearest = self._settled(float, 17)
        if math.isinf(nearest):
            raise OverflowError("the value is too large for a float")
        return nearest

    def __round__(self, places: int | None = None) -> int | Rational:
        return int(self.to_places(0)) if places is None else Rational(self.to_places(places))

    def __str__(self) -> str:
        return decimal_text(self.rounded(30), 30, padded=True)

    def __repr__(self) -> str:
        return f"Real(≈{self})"

    def __format__(self, spec: str, /) -> str:
        from refreg.exact.specs import format_number

        return format_number(self, spec)

    def __bool__(self) -> bool:
        return bool(self.rounded(1))

    def __floor__(self) -> int:
        nearest = int(self.to_places(0))
        return nearest - bool(self < nearest)

    def __ceil__(self) -> int:
        return -as_number(-self).__floor__()

    def __int__(self) -> int:
        return math.floor(self) if self > 0 else math.ceil(self)

    __trunc__ = __int__

    def __pos__(self) -> Real:
        return self

    def __neg__(self) -> Any:
        return self * -1

    def __abs__(self) -> Real:
        return derived(abs, self)

    def __pow__(self, exponent: int | float | Fraction) -> Any:
        if isinstance(exponent, float | Fraction):
            return float(self) ** exponent
        return self._power(operator.index(exponent))

    def _power(self, exponent: int) -> Number:
        return Real(partial(_enclosed_power, self, exponent))

    __add__, __radd__ = _arithmetic(operator.add)
    __sub__, __rsub__ = _arithmetic(operator.sub)
    __mul__, __rmul__ = _arithmetic(operator.mul)
    __truediv__, __rtruediv__ = _arithmetic(operator.truediv)
    __eq__, __lt__, __le__ = map(_comparison, (operator.eq, operator.lt, operator.le))
    __gt__, __ge__ = map(_comparison, (operator.gt, operator.ge))


class Root(Real):
    """An irrational ±√q. It never lies on a tie, so it always rounds correctly."""

    spare_digits = math.inf

    def __init__(self, signed_square: Fraction) -> None:
        self.signed_square = signed_square
        self._best = None

    def _enclose(self, digits: int) -> Interval:
        size = Interval.around(abs(self.signed_square), digits).sqrt()
        return size if self.signed_square > 0 else -size

    def __reduce__(self) -> tuple[type[Root], tuple[Fraction]]:
        return Root, (self.signed_square,)

    def __hash__(self) -> int:
        return hash((Root, self.signed_square))

    def __abs__(self) -> Real:
        return Root(abs(self.signed_square))

    def _power(self, exponent: int) -> Number:
        square = self.signed_square**exponent
        return signed_root(square if exponent % 2 else abs(square))


class Undefined:
    """The absence of an answer, with the reason in words."""

    def __init__(self, reason: str) -> None:
        self.reason = reason

    def __float__(self) -> NoReturn:
        raise Error(f"the value is {self}")

    def __str__(self) -> str:
        return f"undefined: {self.reason}"

    def __repr__(self) -> str:
        return f"Undefined({self.reason!r})"

    def __format__(self, spec: str, /) -> str:
        from refreg.exact.specs import format_word

        return format_word("undefined", spec) if spec else str(self)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Undefined) and self.reason == other.reason

    def __hash__(self) -> int:
        return hash(self.reason)


Number = Rational | Real
Value = Rational | Real | Undefined


def defined(value: T | Undefined) -> T:
    """The value, for a call whose whole answer it is: an undefined one raises its reason."""
    if isinstance(value, Undefined):
        raise Error(value.reason)
    return value


def as_number(value: int | Fraction | Real) -> Number:
    """The result of some arithmetic, as one of the types that results have."""
    return value if isinstance(value, Rational | Real) else Rational(value)


def nearest_float(value: Fraction | Real) -> float:
    """As float(), but overflowing to an infinity as float arithmetic does."""
    try:
        return float(value)
    except OverflowError:
        return math.inf if value > 0 else -math.inf


def enclose(value: int | Fraction | Real, digits: int) -> Interval:
    return value.interval(digits) if isinstance(value, Real) else Interval.around(value, digits)


def derived(operation: Callable[..., Interval], *values: int | Fraction | Real) -> Real:
    """An operation on enclosures, as a Real. Unlike a lambda, it can be pickled and compared.

    >>> f"{derived(Interval.ln, 2):.5f}"
    '0.69315'
    """
    return Real(partial(_enclosed, operation, *values))


def _enclosed(operation: Callable[..., Interval], *arguments: Any) -> Interval:
    *values, digits = arguments
    return operation(*map(enclose, values, repeat(digits)))


def _enclosed_power(base: Real, exponent: int, digits: int) -> Interval:
    return base.interval(digits) ** exponent


def _same_recipe(a: Any, b: Any) -> bool:
    """Whether two values are made in the same way of the same numbers, and so are equal."""
    if type(a) is type(b) is Real:
        return a is b or _same_recipe(a._enclose, b._enclose)
    if type(a) is type(b) is partial:
        parts = zip((a.func, *a.args), (b.func, *b.args), strict=False)
        return len(a.args) == len(b.args) and all(_same_recipe(*pair) for pair in parts)
    return Real not in (type(a), type(b)) and bool(a == b)


def sqrt(value: Fraction | Real) -> Number:
    """The square root: a Rational if there is one.

    >>> sqrt(Fraction(9, 4)), f"{sqrt(Fraction(2)):.10f}"
    (Rational(3, 2), '1.4142135624')
    """
    if isinstance(value, Real):
        return derived(Interval.sqrt, value)
    if value < 0:
        raise Error("a negative number has no square root")
    return signed_root(value)


def signed_root(square: Fraction) -> Number:
    """√|square|, with the sign of `square`."""
    above, below = math.isqrt(abs(square.numerator)), math.isqrt(square.denominator)
    if above * above == abs(square.numerator) and below * below == square.denominator:
        return Rational(above if square > 0 else -above, below)
    return Root(square)


def _signed_square(value: int | Fraction | Real) -> Fraction | None:
    if isinstance(value, Real):
        return value.signed_square if isinstance(value, Root) else None
    return Fraction(value) * abs(Fraction(value))


def _combined(operation: Callable[[Any, Any], Any], a: Any, b: Any) -> Number:
    """a + b, a − b, a·b or a/b, kept exact where that is easy to see."""
    a_is_zero, b_is_zero = (not isinstance(side, Real) and side == 0 for side in (a, b))
    if operation in (operator.mul, operator.truediv):
        if a_is_zero or b_is_zero:
            return Rational(operation(0, 0 if b_is_zero else Fraction(1)))
        if isinstance(a, Root) or isinstance(b, Root):
            squares = _signed_square(a), _signed_square(b)
            if None not in squares:
                return signed_root(operation(*squares))
    elif b_is_zero:
        return as_number(a)
    elif a_is_zero:
        return as_number(b * operation(0, 1))
    elif isinstance(a, Root) and isinstance(b, Root) and isinstance(ratio := b / a, Rational):
        return as_number(a * operation(1, ratio))
    if operation is operator.sub and _same_recipe(a, b):
        return Rational(0)
    return derived(operation, a, b)


def _order(a: Real, b: Fraction | Real) -> int:
    """The sign of a − b. A tie that neither roots nor recipes can prove is Unresolved."""
    first, second = _signed_square(a), _signed_square(b)
    if first is not None and second is not None:
        return (first > second) - (first < second)
    try:
        gap = as_number(a - b).rounded(1)
    except Unresolved:
        raise Unresolved(
            f"the two values agree to {SPARE_DIGITS:,} digits and may be equal"
        ) from None
    return (gap > 0) - (gap < 0)
