"""What a fit says about the population, if its errors are independent and normal."""

from collections.abc import Callable, Iterable
from fractions import Fraction
from functools import reduce, wraps
from typing import Any, NamedTuple

from refreg.exact.distributions import f_tail, pi, two_sided_p
from refreg.exact.intervals import Interval
from refreg.exact.values import (
    Number,
    Rational,
    Real,
    Undefined,
    Value,
    as_number,
    derived,
    signed_root,
)

PERFECT = Undefined("the fit is perfect, so there is no error to compare with")


class Bounds(NamedTuple):
    low: Value
    high: Value


class Source(NamedTuple):
    """One line of an analysis of variance."""

    df: int
    sum_of_squares: Rational
    mean_square: Rational | Undefined


class Anova(NamedTuple):
    regression: Source
    residual: Source
    total: Source


def where_defined(formula: Callable[..., Value]) -> Callable[..., Value]:
    """A formula on an undefined value is undefined, for the same reason."""

    @wraps(formula)
    def guarded(*values: Any) -> Value:
        return next((v for v in values if isinstance(v, Undefined)), None) or formula(*values)

    return guarded


@where_defined
def t_value(beta: Fraction, variance: Fraction) -> Value:
    """β / √var(β)."""
    return signed_root(beta * abs(beta) / variance) if variance else PERFECT


@where_defined
def p_value(beta: Fraction, variance: Fraction, df: int) -> Value:
    """The chance of a t this far from 0, were the true coefficient 0."""
    return two_sided_p(beta * beta / variance, df) if variance else PERFECT


def bounds(centre: Any, error: Any, t: Any) -> Bounds:
    """centre ∓ t·error."""
    end = where_defined(lambda centre, error, t, sign: as_number(centre + sign * error * t))
    return Bounds(end(centre, error, t, -1), end(centre, error, t, 1))


@where_defined
def adjusted_share(residual_variance: Fraction, share: Fraction, total: Source) -> Value:
    """Adjusted R² = 1 − s² / (SST/df). It exists only where R², the `share`, does."""
    return Rational(1 - residual_variance * total.df / total.sum_of_squares)


@where_defined
def f_ratio(explained: Fraction, unexplained: Fraction) -> Value:
    """The regression's mean square over the residuals'."""
    return Rational(explained / unexplained) if unexplained else PERFECT


f_p_value = where_defined(f_tail)


def log_likelihood(sse: Fraction, n: int, log_weights: Number) -> Value:
    """(Σ ln w − n·(ln(2π·SSE/n) + 1)) / 2, at the most likely σ² = SSE/n."""
    if not sse:
        return Undefined("the fit is perfect, so the likelihood has no maximum")
    spread = derived(Interval.ln, 2 * Real(pi) * sse / n)
    return as_number((log_weights - n * (spread + 1)) / 2)


@where_defined
def information_criterion(log_likelihood: Real, rank: int, price: int | Real) -> Value:
    """−2·log-likelihood, plus a price for each coefficient and for σ."""
    return as_number(price * (rank + 1) - 2 * log_likelihood)


def log_of_product(factors: Callable[[], Iterable[Fraction]], digits: int) -> Interval:
    """Σ ln f, for the cost of one logarithm."""
    return reduce(Interval.__mul__, factors(), Interval.around(1, digits)).ln()
