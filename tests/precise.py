"""mpmath as a second opinion on refreg's numbers. The caller sets its precision."""

from fractions import Fraction

import mpmath
from mpmath import mpf


def real(value):
    return (
        mpf(value.numerator) / value.denominator if isinstance(value, Fraction) else mpf(str(value))
    )


def agrees(value, truth, digits=50):
    return abs(real(value.rounded(digits + 2)) - truth) <= abs(truth) / mpf(10) ** digits


def tail(f, above, below):
    """P(F > f): mpmath's incomplete beta or, where its series is too slow, its quadrature."""
    a, b, odds = mpf(below) / 2, mpf(above) / 2, f * above / below
    if below <= 1000 or odds > 0.25:
        return mpmath.betainc(a, b, 0, 1 / (1 + odds), regularized=True)
    if a * odds < 600:
        with mpmath.extradps(280):  # what the subtraction cancels
            return 1 - mpmath.betainc(b, a, 0, odds / (1 + odds), regularized=True)
    start = mpmath.log1p(odds)  # the integral over x = exp(−start − u/a)

    def density(u):
        return mpmath.exp(-u) * (mpmath.expm1(-start - u / a) / mpmath.expm1(-start)) ** (b - 1)

    front = mpmath.exp(-a * start) * (odds / (1 + odds)) ** (b - 1) / (a * mpmath.beta(a, b))
    return front * mpmath.quad(density, [0, 30, 400])
