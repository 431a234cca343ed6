"""t and F tails and quantiles to 50 digits, against mpmath and closed forms."""

import random
from decimal import Decimal
from fractions import Fraction

import mpmath
import pytest
from mpmath import mpf
from precise import agrees, real, tail

from refreg import Rational
from refreg.exact.distributions import f_quantile, f_tail, pi, t_quantile, two_sided_p


@pytest.fixture(autouse=True)
def precision():
    with mpmath.workdps(90):
        yield


def test_random_tails():
    rng = random.Random(1)
    for _ in range(150):
        above, below = rng.choice([1, 1, rng.randint(2, 200)]), round(10 ** rng.uniform(0, 3))
        f = Fraction(10 ** rng.uniform(-4, 4))
        assert agrees(f_tail(f, above, below), tail(real(f), above, below)), (f, above, below)


@pytest.mark.parametrize("df", [1, 2, 3, 21611, 10**6, 10**6 + 1, 10**12])
@pytest.mark.parametrize("square", ["1e-200", "1", "63.9", "64.1", "1000", "13900", "1e9", "1e900"])
def test_extreme_tails_of_t(square, df):
    assert agrees(two_sided_p(Fraction(square), df), tail(mpf(square), 1, df))


@pytest.mark.parametrize("above", [2, 7, 199, 200])
@pytest.mark.parametrize("f", ["0.01", "1", "1.3", "80", "1e6"])
def test_extreme_tails_of_f(f, above):
    assert agrees(f_tail(Fraction(f), above, 10**6), tail(mpf(f), above, 10**6))


def test_even_a_rough_enclosure_holds_the_tail():
    rng = random.Random(2)
    for _ in range(150):
        f, below = Fraction(10 ** rng.uniform(-2, 2.5)), 2 * rng.randint(0, 200) + 1
        above = rng.choice([1, 3, 9])
        box = f_tail(f, above, below)._enclose(rng.randint(1, 8))  # before it is rounded outwards
        assert Decimal(str(tail(real(f), above, below))) in box


@pytest.mark.parametrize(
    ("f", "above", "below", "p"),
    [(0, 1, 9, 1), (1, 1, 1, "1/2"), (1, 7, 7, "1/2"), ("2/3", 1, 2, "1/2"), (19, 2, 2, "1/20")],
)
def test_a_rational_tail_is_exact(f, above, below, p):
    assert repr(f_tail(Fraction(f), above, below)) == repr(Rational(p))


def test_a_thousand_digits():
    with mpmath.workdps(1030):
        assert agrees(
            two_sided_p(Fraction(5), 1), 2 * mpmath.acot(mpmath.sqrt(5)) / mpmath.pi, 1000
        )
        assert Decimal(str(mpmath.pi)) in pi(1000)
        assert pi(1000).has_digits(1000)


@pytest.mark.parametrize("alpha", ["0.999", "0.5", "0.05", "1e-12", "1e-3000"])
@pytest.mark.parametrize(
    ("above", "below"), [(1, 1), (1, 2), (1, 30), (1, 10**6), (200, 10**6), (5, 3)]
)
def test_quantiles_invert_the_tails(alpha, above, below):
    low, high = f_quantile(1 - Fraction(alpha), above, below).enclosure(50)
    assert tail(real(low), above, below) > mpf(alpha) > tail(real(high), above, below)


def test_quantiles_of_t_in_closed_form():
    level = mpf(95) / 100
    assert agrees(t_quantile(Fraction(95, 100), 1), mpmath.tan(mpmath.pi * level / 2))
    assert agrees(t_quantile(Fraction(95, 100), 2), level * mpmath.sqrt(2 / (1 - level**2)))
    assert float(t_quantile(Fraction(1, 2), 1)) == 1


def test_tails_and_quantiles_with_a_closed_form_are_exact():
    assert [two_sided_p(t2, 1) for t2 in (Fraction(3), Fraction(1, 3))] == [
        Fraction(1, 3),
        Fraction(2, 3),
    ]
    assert t_quantile(Fraction(2, 3), 1) ** 2 == 3
    assert t_quantile(Fraction(95, 100), 2) ** 2 == Fraction(722, 39)  # t² = 2L²/(1 − L²)
    assert t_quantile(Fraction(1, 3), 2) == Fraction(1, 2)
