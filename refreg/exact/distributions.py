"""Tails and quantiles of Student's t and Fisher's F, enclosed at any precision.

P(F > f) is the incomplete beta ratio I_x(a, b), with a and b half the degrees of freedom below
and above, x = 1/(1 + odds), odds = f·b/a and y = 1 − x. Each sum and continued fraction here has
positive terms only, so what is left out has a simple bound, which becomes part of the enclosure.
The time grows with the degrees of freedom above, and hardly with those below or with 1/p.
"""

from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache, partial
from itertools import count

from refreg.exact.intervals import Interval, TooWide
from refreg.exact.linear import Scalar
from refreg.exact.values import Number, Rational, Real, sqrt

EXACT_BITS = 4000  # a tail that is rational is given as such, up to about this length
ROUGH_DIGITS = 32  # the search for a quantile starts at no more than this precision
NEWTON_STEPS = 200


def pi(digits: int) -> Interval:
    return _gamma_ratio(1, digits + 5) ** -2


def two_sided_p(t_squared: Fraction, df: int) -> Number:
    """P(|T| > t), for Student's t.

    >>> f"{two_sided_p(Fraction(4), 10):.6f}", f"{two_sided_p(Fraction(10**6), 10**6):.3e}"
    ('0.073388', '1.134e-150518')
    """
    return f_tail(t_squared, 1, df)


@lru_cache(maxsize=64)
def t_quantile(level: Fraction, df: int) -> Number:
    """The t for which P(|T| ≤ t) = level.

    >>> f"{t_quantile(Fraction(95, 100), 10):.10f}"
    '2.2281388520'
    """
    square = f_quantile(level, 1, df)
    # With few degrees of freedom t² may be a short fraction, and an interval may then end on 0.
    short = Fraction(square.enclosure(23)[0]).limit_denominator(10**7)
    return sqrt(short if _rational_tail(short / df, 1, df) == 1 - level else square)


@lru_cache(maxsize=64)  # the p of one slope and that of its F then share their work
def f_tail(f: Fraction, above: int, below: int) -> Number:
    """P(F > f), with `above` and `below` degrees of freedom.

    >>> f_tail(Fraction(3), 2, 4), f"{f_tail(Fraction(3), 3, 5):.6f}"
    (Rational(4, 25), '0.133855')
    """
    odds = Fraction(f) * above / below
    if (exact := _rational_tail(odds, above, below)) is not None:
        return Rational(exact)
    return Real(partial(_enclosed_tail, odds, above, below))


def f_quantile(level: Fraction, above: int, below: int) -> Real:
    """The f for which P(F ≤ f) = level.

    >>> f"{f_quantile(Fraction(95, 100), 3, 10):.10f}"
    '3.7082648190'
    """
    return Real(partial(_enclosed_quantile, 1 - level, above, below))


def _enclosed_tail(odds: Fraction, above: int, below: int, digits: int) -> Interval:
    return _tail(odds, above, below, digits)[0]


def _enclosed_quantile(wanted: Fraction, above: int, below: int, digits: int) -> Interval:
    guess = _newton(wanted, above, below, digits)
    margin = Fraction(1, 10**digits)
    ends = (guess * (1 - margin)).low, (guess * (1 + margin)).high
    # The guess is not trusted. The tail falls, so these two comparisons are the proof.
    larger, smaller = (_tail(end, above, below, guess.digits)[0] - wanted for end in ends)
    if not larger.low > 0 > smaller.high:
        raise TooWide
    return Interval(*ends, guess.digits) * below / above


def _newton(wanted: Fraction, above: int, below: int, digits: int) -> Interval:
    """Odds near those with this tail. ln tail is concave in ln odds, so any start will do."""
    rough = digits <= ROUGH_DIGITS
    start = Fraction(above, below) if rough else _newton(wanted, above, below, digits // 2)
    odds = Interval.around(start, digits + 20)
    for _ in range(NEWTON_STEPS):
        tail, slope = _tail(odds.low, above, below, odds.digits)
        step = (tail / wanted).ln() * tail / slope
        odds = Interval.around((step.exp() * odds.low).low, odds.digits)
        if step.low.adjusted() < -digits // 2 - 5:  # the next would be about this one's square
            break
    return odds


def _tail(ratio: Fraction | Decimal, above: int, below: int, digits: int) -> tuple[Interval, ...]:
    """I_x(a, b), and the slope xᵃyᵇ/B(a, b) at which it falls against ln odds."""
    # The power costs as many digits as `below` has, and the series up to a quarter of them all.
    odds = Interval.around(ratio, digits + digits // 4 + below.bit_length() // 3 + 5)
    x, y = 1 / (1 + odds), odds / (1 + odds)
    power = x.sqrt() ** below
    if above % 2 == 0:
        return _raised(power, power * y * below / 2, y, 2, above, below)
    slope = power * y.sqrt() * _gamma_ratio(below, odds.digits) * _gamma_ratio(1, odds.digits)
    if (4 * y).high < 1 and (y * below).high < digits:
        tail = 1 - 2 * slope * _central_series(y, below)
    else:
        tail = 2 * slope / (y * below) * _tail_fraction(odds, below)
    return _raised(tail, slope, y, 1, above, below)


def _raised(
    tail: Scalar, slope: Scalar, y: Scalar, start: int, above: int, below: int
) -> tuple[Scalar, Scalar]:
    """From b = start/2 up to above/2, by I_x(a, b + 1) = I_x(a, b) + xᵃyᵇ/(b·B(a, b))."""
    for twice_b in range(start, above, 2):
        tail, slope = tail + slope * 2 / twice_b, slope * y * (below + twice_b) / twice_b
    return tail, slope


def _rational_tail(odds: Fraction, above: int, below: int) -> Fraction | None:
    """With whole b the tail is xᵃ times a polynomial; and I_x(a, b) = 1 − I_y(b, a)."""
    if not odds or (odds == 1 and above == below):
        return 1 / (1 + odds)
    if above == below == 1 and odds in (3, Fraction(1, 3)):  # 1 − 2·arctan(√odds)/π, at 60° and 30°
        return Fraction(1 if odds == 3 else 2, 3)
    if (above + below) * (odds.numerator + odds.denominator).bit_length() > EXACT_BITS:
        return None
    if above % 2 == 0:
        power = sqrt(1 / (1 + odds)) ** below
        if isinstance(power, Fraction):
            y = odds / (1 + odds)
            return Fraction(_raised(power, power * y * below / 2, y, 2, above, below)[0])
    elif below % 2 == 0 and (other := _rational_tail(1 / odds, below, above)) is not None:
        return 1 - other
    return None


def _central_series(y: Interval, below: int) -> Interval:
    """₂F₁(a + ½, 1; 3/2; y), for y < ¼."""
    total = term = Interval.around(1, y.digits)
    for k in count(1):
        ratio = y * (below + 2 * k - 1) / (2 * k + 1)
        term *= ratio
        total += term
        if (2 * ratio).high < 1 and term.high.adjusted() < total.low.adjusted() - y.digits:
            break
    # The ratios move steadily towards y, so they stay below ½ and the rest is below the last term.
    return total + term * _unit(y.digits)


def _tail_fraction(odds: Interval, below: int) -> Interval:
    """₂F₁(½, 1; a + 1; −1/odds), by Gauss's continued fraction."""

    def numerator(k: int) -> Interval:
        return k * (below + k - 1) / (odds * ((below + 2 * k - 2) * (below + 2 * k)))

    return _continued_fraction(numerator, odds.digits)


@lru_cache(maxsize=256)
def _gamma_ratio(twice_a: int, digits: int) -> Interval:
    """Γ(a + ½)/Γ(a), which is 1/√π at a = ½.

    With s = 4a − 1, four times its square is Brouncker's s + 1²/(2s + 3²/(2s + 5²/(2s + …))).
    That converges fast for large a, and Γ(a + 1) = aΓ(a) leads back down from there.
    """
    large = twice_a + 2 * max(digits - twice_a // 2, 0)
    s = Interval.around(2 * large - 1, digits)
    scale = (2 * s) ** 2
    rest = _continued_fraction(lambda k: (2 * k + 1) ** 2 / scale, digits)
    ratio = (s + rest / (2 * s)).sqrt() / 2
    for k in range(twice_a, large, 2):
        ratio = ratio * k / (k + 1)
    return ratio


def _continued_fraction(numerator: Callable[[int], Interval], digits: int) -> Interval:
    """1/(1 + c₁/(1 + c₂/(1 + …))). Each c is positive, so what is cut off lies in [0, 1]."""
    one, numerators = Interval.around(1, digits), list(map(numerator, range(1, 9)))
    while True:
        value = _unit(digits)
        for c in reversed(numerators):
            value = one / (one + c * value)
        depth = len(numerators)
        if value.has_digits(digits - 4) or depth > 4 * digits:
            return value
        numerators += map(numerator, range(depth + 1, 2 * depth + 1))


def _unit(digits: int) -> Interval:
    return Interval(Decimal(0), Decimal(1), digits)
