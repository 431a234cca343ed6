"""A quadratic's principal directions. Along each, descent moves as if there were no other."""

import cmath
from fractions import Fraction

from refreg.descent.enclosing import narrow
from refreg.descent.jumping import Jump
from refreg.descent.objectives import SquaredLoss
from refreg.descent.quadratic import Quadratic
from refreg.descent.rule import Rule
from refreg.descent.terrain import near, root
from refreg.exact.linear import Vector, apply, dot, transpose
from refreg.exact.spectra import Spectrum
from refreg.exact.values import Rational

NEARLY_THERE = Rational(1, 200)


class Direction:
    """The same rule on curvature·u²/2, from u = 1. The run itself starts `distance` away."""

    def __init__(self, rule: Rule, curvature: Fraction, distance: Fraction) -> None:
        self.curvature, self.distance = curvature, distance
        parabola = SquaredLoss([[curvature]], [Fraction(0)], Fraction(0), Fraction(1, 2))
        self._rule = Rule(parabola, rule.rate, rule.momentum, rule.nesterov)
        self._alone = Quadratic(self._rule, [[curvature]], [Fraction(1)])
        self._jump = Jump(self._alone, 0)

    def left(self, step: int) -> Fraction:
        """The share of the way that is still to go: negative, past the optimum."""
        (share,) = self._jump.point(step)
        # Each squaring of the step costs digits, and a flat direction may take 1e60 steps.
        return near(narrow(share, 64 if step < 2**60 else 256 if step < 2**130 else 1024).high)

    @property
    def done_by(self) -> int:
        """The step at which it is nearly there; 0 if it never is."""
        step = self._alone.verdict == "converges" and self._jump.first_within(NEARLY_THERE)
        return int(step) if isinstance(step, int) else 0

    def kept(self, rate: Fraction) -> float:
        """The share of the distance that a step at this rate keeps, in the long run.

        With p = rate·curvature, it is the larger root of z² − (1 + μ − p)·z + μ, or for Nesterov
        of z² − (1 + μ)(1 − p)·z + μ(1 − p).
        """
        mu, p = float(self._rule.momentum), float(min(rate * self.curvature, Fraction(10**100)))
        nesterov = self._rule.nesterov
        total, product = ((1 + mu) * (1 - p), mu * (1 - p)) if nesterov else (1 + mu - p, mu)
        return max(abs(total + sign * cmath.sqrt(total**2 - 4 * product)) / 2 for sign in (1, -1))


def extremes(quadratic: Quadratic) -> list[Direction]:
    """The flattest and the steepest direction that the run stirs, if both curve upwards."""
    spectrum, best = quadratic.stirred_curvature, quadratic.stationary
    if not spectrum or not spectrum.signs.definite or not best:
        return []
    offset = [w - goal for w, goal in zip(quadratic.start, best, strict=True)]

    def direction(of: Spectrum) -> Direction:
        inside = _leading(of, quadratic.stirred.coordinates(offset))
        v = apply(transpose(quadratic.stirred.basis), inside)
        weights = apply(quadratic.curvature.m, v)
        curvature = dot(v, apply(quadratic.hessian, v)) / dot(v, weights)
        distance = abs(dot(weights, offset)) / root(dot(v, weights))
        return Direction(quadratic.rule, near(curvature), near(distance))

    flattest = [Spectrum(spectrum.m, spectrum.h)] if len(spectrum) > 1 else []
    return [direction(each) for each in [*flattest, spectrum]]


def _leading(spectrum: Spectrum, vector: Vector) -> Vector:
    """The eigenvector of the largest λ, by inverse iteration from just above it."""
    gap = spectrum.under(Fraction(spectrum.largest.enclosure(12)[1]) * (1 + Fraction(1, 10**12)))
    for _ in range(4):
        solved = gap.solve(apply(spectrum.m, vector))
        vector = [near(entry / max(map(abs, solved))) for entry in solved]
    return vector
