"""Rational, Real, Root and Undefined, as a user meets them."""

import copy
import decimal
import itertools
import math
import pickle
import random
import sys
from decimal import Decimal
from fractions import Fraction

import pytest

import refreg
from refreg import Error, Rational, Real, Undefined
from refreg.exact.intervals import Interval
from refreg.exact.values import Unresolved, sqrt

ROOT_2, ROOT_8 = sqrt(Fraction(2)), sqrt(Fraction(8))
LAYOUTS = [
    "",
    "12",
    "012",
    "<12",
    "*^13",
    "=+12",
    " ",
    "+014,",
    "_",
    "z",
    "#",
    "z#09",
    "x<09",
    "0=9,",
]
BODIES = ["f", ".0f", ".2f", ".25f", "e", ".0e", ".3E", "g", ".0g", ".3g", ".17G", "%", ".1%", "F"]
SPECS = ["".join(parts) for parts in itertools.product(LAYOUTS, BODIES)]
FLOATS = [0.0, 1.0, -0.5, 2.5, 0.125, -0.0009765625, 99.5, 999.9375, 100.0, -1234567.75, 2.0**70]


def opaque(value):
    """A Real that does not know that it is rational."""
    return Real(lambda digits: Interval.around(Fraction(value) / 3, digits) * 3)


@pytest.mark.parametrize("value", [*FLOATS, 2.0**-30])
def test_format_specs_are_those_of_float(value):
    for spec in SPECS + [layout + body for layout in LAYOUTS for body in (".1", ".3", ".12")]:
        assert format(Rational(value), spec) == format(value, spec), spec


@pytest.mark.skipif(sys.version_info < (3, 12), reason="Fraction takes format specs from 3.12")
def test_format_specs_are_those_of_fraction():
    rng = random.Random(1)
    for spec in SPECS:
        value = Fraction(rng.randint(-(10**9), 10**9), rng.randint(1, 10**9))
        value *= Fraction(10) ** rng.randint(-8, 8)
        if not spec.startswith(
            ("x<0", "0=")
        ):  # Fraction refuses one and groups no zeros in the other
            assert format(Rational(value), spec) == format(value, spec), spec


def test_format_specs_with_no_digits_lay_out_the_fraction():
    value = Rational(-1234, 56789)
    assert (f"{value}", f"{value:>13}") == ("-1234/56789", "  -1234/56789")
    assert f"{value:,}" == "-1,234/56,789"
    with pytest.raises(Error, match="not a format"):
        format(value, "d")


def test_a_real_formats_as_the_number_it_encloses():
    for value, spec in itertools.product([Fraction(-22, 7), Fraction(10**9, 13)], SPECS[::3]):
        assert format(opaque(value), spec) == format(Rational(value), spec)


def test_values_past_the_limit_on_integer_digits():
    limit, long = sys.get_int_max_str_digits(), Rational(10**5000 + 1, 3)
    assert str(long) == "1" + "0" * 4999 + "1/3"
    assert repr(long) == "Rational(1" + "0" * 4999 + "1, 3)"
    assert f"{long:.1f}" == "3" * 5000 + ".7"
    assert f"{long:,.0f}" == "33" + ",333" * 1665 + ",334"
    assert f"{Rational(1 / long):.3e}" == "3.000e-5000"
    assert f"{sqrt(long):.5e}" == "5.77350e+2499"
    assert f"{ROOT_2:.5000f}".replace(".", "")[:4990] == str(Decimal(math.isqrt(2 * 10**9978)))
    assert pickle.loads(pickle.dumps(long)) == copy.deepcopy(long) == long
    assert sys.get_int_max_str_digits() == limit


def test_roots_round_correctly():
    rng = random.Random(2)
    for _ in range(200):
        square, digits = Fraction(rng.getrandbits(60), rng.getrandbits(60)), rng.randint(1, 60)
        rounded = sqrt(square).rounded(digits)
        half = Fraction(10) ** (rounded.adjusted() - digits + 1) / 2
        assert (Fraction(rounded) - half) ** 2 < square < (Fraction(rounded) + half) ** 2
        value = rng.uniform(0, 10) * 10.0 ** rng.randint(-300, 300)
        assert float(sqrt(Fraction(value))) == math.sqrt(value)  # which IEEE 754 rounds correctly


@pytest.mark.parametrize(("side", "text"), [(-1, "1.2"), (1, "1.3")])
def test_a_root_a_hair_from_a_tie(side, text):
    assert f"{sqrt(Fraction(25, 16) + Fraction(side, 10**500)):.1f}" == text


def test_a_root_a_hair_from_a_tie_of_floats():
    tie = 1 + Fraction(1, 2**53)
    assert float(sqrt(tie**2 + Fraction(1, 10**200))) == 1 + 2**-52
    assert float(sqrt(tie**2 - Fraction(1, 10**200))) == 1


def test_arithmetic_on_roots_stays_exact():
    assert repr(ROOT_2 * ROOT_8) == "Rational(4, 1)"
    assert repr(ROOT_8 - 2 * ROOT_2) == repr(ROOT_2 * 0) == "Rational(0, 1)"
    assert sqrt(Fraction(18)) == ROOT_2 + ROOT_8
    assert (ROOT_2**2, ROOT_2**-2, (-ROOT_2) ** 3, abs(-ROOT_2)) == (2, 0.5, -ROOT_8, +ROOT_2)
    assert 1 / ROOT_2 == ROOT_2 / 2 == 0 - (-ROOT_2) / Fraction(2)
    assert len({ROOT_2, ROOT_8 / 2, pickle.loads(pickle.dumps(ROOT_2))}) == 1
    with pytest.raises(ZeroDivisionError):
        ROOT_2 / 0


def test_other_arithmetic():
    assert f"{(1 + sqrt(Fraction(5))) / 2:.20f}" == "1.61803398874989484820"
    assert f"{(3 - ROOT_2) ** 2:.12f}" == "2.514718625761"  # 11 − 6√2
    assert (ROOT_2 + 1.0, opaque(9) ** 0.5, ROOT_2**2.0) == (
        math.sqrt(2) + 1,
        3.0,
        math.sqrt(2) ** 2,
    )
    assert (round(ROOT_8), round(ROOT_8, 2)) == (3, Fraction(283, 100))
    assert (int(ROOT_8), int(-ROOT_8), int(ROOT_2 * 10**20)) == (2, -2, 141421356237309504880)
    with pytest.raises(TypeError):
        opaque(2) ** "2"
    with pytest.raises(Error, match="negative"):
        sqrt(1 - ROOT_2).rounded(3)


def test_comparisons():
    assert 1 < ROOT_2 < Fraction(3, 2) < ROOT_2 + 1 < Decimal("2.5") < math.inf
    assert math.sqrt(2) > ROOT_2  # the nearest float is a little too large
    assert math.nan != ROOT_2 and ROOT_2 != "√2"
    assert opaque(1) < 1 + Fraction(1, 10**2000)
    with pytest.raises(Unresolved, match="may be equal"):
        assert opaque(1) == 1


def test_a_real_on_a_tie_or_at_zero():
    assert f"{opaque('0.25'):.1f}" in ("0.2", "0.3")
    zero = opaque(1) - 1
    assert (f"{zero:.3f}", float(zero)) == ("0.000", 0)
    with pytest.raises(Unresolved):
        zero.rounded(3)


def test_a_real_beyond_floats():
    assert float(opaque(Fraction(1, 10**400))) == 0
    with pytest.raises(OverflowError):
        float(opaque(10**400))
    low, high = opaque(10**400).enclosure(50)
    assert low < 10**400 < high and Fraction(high) - Fraction(low) <= 10**350


def test_a_real_beyond_decimals_never_passes_for_zero():
    with pytest.raises(Unresolved):
        Real(lambda digits: Interval.around(Fraction(1, 10), digits) ** 10**19).rounded(4)


def test_undefined_gives_its_reason():
    value = Undefined("x is constant")
    assert (str(value), f"{value:.3f}") == ("undefined: x is constant", "undefined")
    assert f"{value:>12.3f}" == "   undefined"
    with pytest.raises(Error, match="x is constant"):
        float(value)


def test_the_global_decimal_context_is_neither_read_nor_changed():
    def report(y):
        model = refreg.fit([2, 3, 5, 6, 9, 11.5], y, weights=[1, 2, 3, 1, 1, 0.5], predict=4)
        values = model.slope, model.residual_std, model.p_values["x"], model.aic
        texts = [format(value, spec) for value in values for spec in ("", ",.9f", ".9e", ".1%")]
        texts += [model.render(name) for name in ("text", "json", "svg")]
        return [*texts, *map(float, values), model.aic > 1.5, refreg.stats(y).render("html")]

    signals = list(decimal.DefaultContext.flags)
    hostile = decimal.Context(1, decimal.ROUND_UP, -1, 1, 0, 1, [], signals)
    y = [Decimal("3.25"), 8, 7, 14, 18, "1234.5"]
    with decimal.localcontext(hostile) as context:
        before, found = repr(context), report(y)
        assert repr(context) == before
    assert found == report(y)


def test_arithmetic_on_a_rational_still_prints_and_formats():
    third, plain = Rational(1, 3), Fraction(1, 2)
    assert f"{100 * third:.1f} {plain - third:.3f} {round(-third, 2):.2f}" == "33.3 0.167 -0.33"
    assert len(str(third**10_000)) == 4774
    assert (type(plain), type(third * 0.5), type(round(third))) == (Fraction, float, int)


def test_floor_and_ceiling_have_every_digit():
    big, below = ROOT_2 * 10**30, math.isqrt(2 * 10**60)
    assert (math.floor(big), math.ceil(big), math.trunc(big)) == (below, below + 1, below)
    assert (math.floor(-big), math.ceil(-big), int(-big)) == (-below - 1, -below, -below)


def test_a_real_is_refused_as_data_with_the_cure():
    for call in (refreg.mean, lambda z: refreg.fit(data={"z": z, "w": [3, 1, 2], "y": [1, 2, 4]})):
        with pytest.raises(Error, match="round it first"):
            call(refreg.standardize([1, 2, 4]))
