"""What descent on a quadratic will do, decided exactly and without taking a step.

Along each principal direction, of curvature λ, the distance to the optimum obeys its own small
recurrence. Without momentum it is multiplied by 1 − rate·λ, so it shrinks just when
0 < rate·λ < 2. A direction in which the first gradient is zero is never stirred at all.
"""

from fractions import Fraction
from functools import cached_property
from typing import Literal

from refreg.descent.rule import Rule
from refreg.exact.intervals import Interval
from refreg.exact.linear import Matrix, Symmetric, Vector, apply, dot, multiply, transpose
from refreg.exact.spans import Span, reachable
from refreg.exact.spectra import Spectrum
from refreg.exact.values import Number, Rational, Real, Undefined, Value, as_number, enclose, sqrt

Verdict = Literal["converges", "cycles", "diverges", "unknown"]

NO_MINIMUM = Undefined("the function is unbounded below, so it has no minimum")


def curvatures(hessian: Matrix, scales: Vector | None) -> Spectrum:
    """The curvatures as descent feels them, once each parameter's rate is scaled."""
    every = range(len(hessian))
    metric = [[Fraction(i == j) / (scales[i] if scales else 1) for j in every] for i in every]
    return Spectrum(hessian, metric)


class Quadratic:
    """One rule, from one start, on an objective whose Hessian is constant."""

    def __init__(self, rule: Rule, hessian: Matrix, start: Vector) -> None:
        self.rule, self.hessian, self.start = rule, hessian, start
        self.scales = rule.scales or [1] * len(start)
        self.first_gradient = rule.objective.gradient(start)
        self.curvature = curvatures(hessian, rule.scales)
        self._scaled_hessian = transpose([self.scaled(row) for row in hessian])
        self.stirred = reachable(self._scaled_hessian, self.scaled(self.first_gradient))
        self.stirred_curvature = self.curvature.within(self.stirred.basis)

    def scaled(self, gradient: Vector) -> list[Fraction]:
        return [scale * g for scale, g in zip(self.scales, gradient, strict=True)]

    @property
    def boundary(self) -> Fraction:
        """The rate·λ at which a direction stops shrinking: 2 without momentum."""
        mu = Fraction(self.rule.momentum)
        return 2 * (1 + mu) / (1 + 2 * mu if self.rule.nesterov else 1)

    def verdict_at(self, rate: Fraction) -> Verdict:
        if not self.stirred_curvature.signs.definite:
            return "diverges"
        room = self.stirred_curvature.under(self.boundary / rate)
        return "converges" if room.definite else "cycles" if room.semidefinite else "diverges"

    @cached_property
    def verdict(self) -> Verdict:
        return self.verdict_at(self.rule.rate)

    @cached_property
    def overshoots(self) -> bool:
        """Whether it passes the optimum in some direction: when rate·λ > 1, without momentum."""
        mu = Fraction(self.rule.momentum)
        damped = ((1 - mu) / (1 + mu)) ** 2 if self.rule.nesterov else 1 + mu - 2 * sqrt(mu)
        bound, stirred = damped / self.rule.rate, self.stirred_curvature
        if not isinstance(bound, Real):
            return not stirred.under(bound).semidefinite
        # No tie is possible: were this bound an eigenvalue, its larger conjugate would be too.
        return not stirred.under(Fraction(0)).semidefinite and stirred.largest > bound

    @cached_property
    def fragile(self) -> bool:
        """Whether the run stays bounded only because an unstable direction is never stirred."""
        room = self.curvature.under(self.boundary / self.rule.rate)
        stable = self.curvature.signs.semidefinite and room.semidefinite
        return self.verdict != "diverges" and not stable

    @cached_property
    def stationary(self) -> list[Fraction] | None:
        """The point of zero gradient in the directions that the run can move in, if any."""
        stirred, whole = self.stirred_curvature, len(self.stirred) == len(self.start)
        pull = self.first_gradient if whole else apply(self.stirred.basis, self.first_gradient)
        if stirred.signs.definite:
            way = stirred.signs.solve(pull)
        elif (square := Symmetric(multiply(stirred.h, stirred.h))).definite:
            way = square.solve(apply(stirred.h, pull))
        else:
            return None
        if not whole:
            way = [dot([row[i] for row in self.stirred.basis], way) for i in range(len(self.start))]
        return [w - d for w, d in zip(self.start, way, strict=True)]

    @property
    def optimum(self) -> list[Fraction] | Undefined:
        """The minimum. Where there are many, the one that is nearest to the start."""
        if self.stationary is None or not self.curvature.signs.semidefinite:
            return NO_MINIMUM
        return self.stationary

    @cached_property
    def critical_rate(self) -> Value:
        if isinstance(self.optimum, Undefined):
            return self.optimum
        if not self.curvature.signs.independent:
            return Undefined("the function is constant")
        return as_number(self.boundary / self.curvature.largest)

    @cached_property
    def condition_number(self) -> Value:
        """The largest curvature over the smallest."""
        if not self.curvature.signs.definite:
            flat = Undefined("the Hessian is singular: the function is flat in some direction")
            return flat if self.curvature.signs.semidefinite else NO_MINIMUM
        return as_number(self.curvature.largest / self.curvature.smallest)

    @cached_property
    def best_rate(self) -> Value:
        """The rate at which the steepest and the flattest curved direction shrink alike."""
        if isinstance(self.critical_rate, Undefined):
            return self.critical_rate
        curved, mu = self.curvature, self.rule.momentum
        if not curved.signs.definite:
            curved = curved.within(Span(transpose(self._scaled_hessian)).basis)
        if mu and self.rule.nesterov:
            return _best_nesterov_rate(curved.smallest, curved.largest, mu)
        if len(curved) == 2:  # their sum is rational even where the two curvatures are not
            return Rational(2 * (1 + mu), curved.operator[0][0] + curved.operator[1][1])
        return as_number(2 * (1 + mu) / (curved.smallest + curved.largest))

    @property
    def ratio(self) -> Rational | None:
        """What each step multiplies the distance by, where one number says it all."""
        if len(self.stirred) != 1 or self.rule.momentum:
            return None
        return Rational(1 - self.rule.rate * self.stirred_curvature.operator[0][0])


def _best_nesterov_rate(smallest: Number, largest: Number, mu: Fraction) -> Number:
    """There is no formula, so bisect for the rate that balances the two extreme directions."""
    if isinstance(smallest, Rational) and isinstance(largest, Rational) and smallest == largest:
        return Rational(1 / largest)

    def shrinkage(kept: Interval) -> Interval:
        """The larger size among the roots of z² − (1 + μ)·kept·z + μ·kept."""
        half, product = abs(kept) * (1 + mu) / 2, kept * mu
        spread = half**2 - product
        if spread.high < 0:
            return product.sqrt()
        return half + spread.sqrt()

    def bisected(digits: int) -> Interval:
        flat, steep = enclose(smallest, digits), enclose(largest, digits)
        low, high = Fraction((1 / steep).low), Fraction((2 / steep).high)
        for _ in range(4 * digits):
            rate = (low + high) / 2
            lag = shrinkage(1 - flat * rate) - shrinkage(1 - steep * rate)
            if 0 in lag:
                break
            low, high = (rate, high) if lag.low > 0 else (low, rate)
        return Interval(enclose(low, digits).low, enclose(high, digits).high, digits)

    return Real(bisected)
