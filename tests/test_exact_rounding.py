"""Rounding and enclosures, against plain Fraction arithmetic and mpmath."""

import math
import operator
import random
from decimal import ROUND_CEILING, ROUND_FLOOR, ROUND_HALF_EVEN, Decimal
from fractions import Fraction

import mpmath
import pytest

from refreg.exact.intervals import Interval, TooWide
from refreg.exact.rounding import decimal_text, round_digits, round_places

MODES = {ROUND_HALF_EVEN: round, ROUND_FLOOR: math.floor, ROUND_CEILING: math.ceil}


def plainly_rounded(value, digits, whole):
    unit = Fraction(10) ** int(math.log10(abs(value.numerator)) - math.log10(value.denominator))
    unit /= 10 ** (digits + 2)
    while abs(value) / unit >= 10**digits:
        unit *= 10
    return whole(value / unit) * unit


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("bits", [8, 200, 2100, 20_000])
def test_rounding_short_and_long_fractions(mode, bits):
    rng = random.Random(bits)
    for _ in range(40):
        above, below = (rng.getrandbits(rng.choice([8, bits])) + 1 for _ in range(2))
        value, digits = Fraction(rng.choice([-1, 1]) * above, below), rng.randint(1, 40)
        assert round_digits(value, digits, mode) == plainly_rounded(value, digits, MODES[mode])


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("tie", [125, 135, 995, 100, 1000, -125, -135, -995, -100])
@pytest.mark.parametrize("scale", [-900, 0, 900])
def test_a_tie_and_a_hair_to_each_side(mode, tie, scale):
    for hair in (-1, 0, 1):
        value = (tie + Fraction(hair, 7**1000)) * Fraction(10) ** scale
        assert round_digits(value, 2, mode) == plainly_rounded(value, 2, MODES[mode])


@pytest.mark.parametrize(
    ("value", "places", "text"),
    [("0.125", 2, "0.12"), ("0.135", 2, "0.14"), ("-2.5", 0, "-2"), ("1250", -2, "1.2E+3")],
)
def test_places_round_half_to_even(value, places, text):
    assert round_places(Fraction(value), places) == Decimal(text)
    assert round_places(Decimal(value), places) == Decimal(text)


@pytest.mark.parametrize(
    ("value", "text"),
    [
        ("0", "0"),
        ("1.23E+2", "123"),
        ("1.23E+3", "1.23e3"),
        ("-1E-5", "-0.00001"),
        ("1E-6", "1e-6"),
    ],
)
def test_zeros_never_pass_for_digits(value, text):
    assert decimal_text(Decimal(value), 3) == text


def random_box(rng):
    """A rough enclosure, which may straddle 0, and some of the numbers in it."""
    low, high = sorted(Decimal(rng.randint(-9999, 9999)).scaleb(rng.randint(-3, 0)) for _ in "ab")
    inside = [Fraction(low), Fraction(high), (Fraction(low) + Fraction(high)) / 2]
    return Interval(low, high, 4), inside + [Fraction(0)] * (low < 0 < high)


@pytest.mark.parametrize("operation", [operator.add, operator.sub, operator.mul, operator.truediv])
def test_arithmetic_is_the_tightest_that_encloses(operation):
    rng = random.Random(1)
    for _ in range(300):
        (a, xs), (b, ys) = random_box(rng), random_box(rng)
        if operation is operator.truediv and 0 in b:
            with pytest.raises(TooWide):
                a / b
            continue
        results, box = [operation(x, y) for x in xs for y in ys], operation(a, b)
        assert box.low == round_digits(min(results), 4, ROUND_FLOOR)
        assert box.high == round_digits(max(results), 4, ROUND_CEILING)
        assert operation(xs[0] / 3, ys[0]) in operation(xs[0] / 3, b)


def test_powers_and_sizes_enclose():
    rng = random.Random(2)
    for _ in range(200):
        box, xs = random_box(rng)
        k = rng.randint(0 if 0 in box else -5, 9)
        assert all(x**k in box**k and abs(x) in abs(box) and -x in -box for x in xs)
        assert k % 2 or (box**k).low >= 0


@pytest.mark.parametrize("name", ["sqrt", "exp", "ln"])
def test_functions_enclose(name):
    rng = random.Random(3)
    for _ in range(100):
        value = Fraction(rng.randint(1, 10**6), rng.randint(10**3, 10**6))
        box = getattr(Interval.around(value, rng.randint(2, 30)), name)()
        with mpmath.workdps(60):
            truth = getattr(mpmath, name)(mpmath.mpf(value.numerator) / value.denominator)
            assert Decimal(str(truth)) in box


def test_domains():
    around_zero = Interval(Decimal(-1), Decimal(4), 5)
    with pytest.raises(TooWide):
        around_zero.ln()
    assert around_zero.sqrt().low == 0
    assert 2 in around_zero.sqrt()


def test_a_tiny_power_does_not_become_zero():
    box = Interval.around(Fraction(3, 5), 40) ** 10**12
    with mpmath.workdps(60):
        assert Decimal(str((mpmath.mpf(3) / 5) ** 10**12)) in box
    assert box.has_digits(25)
