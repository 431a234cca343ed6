"""Choosing a tidy rate, for a run that names none."""

import math
from collections.abc import Iterator
from fractions import Fraction
from itertools import count, islice, pairwise

from refreg.descent.objectives import Batches, Curve
from refreg.descent.problems import Problem
from refreg.descent.quadratic import curvatures
from refreg.descent.rule import Rule
from refreg.exact.linear import Vector
from refreg.exact.rounding import round_digits
from refreg.exact.values import nearest_float

NO_HINT = Fraction(1, 5)  # the bound where the diagonal says nothing of the curvature
TRIAL_STEPS = 100


def tidy_rate(problem: Problem, start: Vector, momentum: Fraction) -> Fraction:
    """1, 2 or 5 times a power of ten: on a quadratic, the largest below 1/(largest curvature)."""
    objective = problem.objective
    if isinstance(objective, Curve) and problem.degree > 2:
        return next(_tidy_rates(_falling_rate(objective, start) * (1 - momentum) * Fraction(5, 4)))
    parts = objective.batches if isinstance(objective, Batches) else [objective]
    spectra = [curvatures(part.hessian() or [], problem.scales) for part in parts]
    # No curvature is more than the trace, and the largest is at least its share of the trace.
    traces = [sum(abs(s.h[i][i]) / s.m[i][i] for i in range(len(s))) for s in spectra]
    if len(parts) > 1 and max(traces):
        return next(_tidy_rates((1 - momentum) / max(traces)))
    rates = _tidy_rates(Fraction(len(start), max(traces)) if max(traces) else NO_HINT)
    return next(rate for rate in rates if spectra[0].under(1 / rate).definite)


def _tidy_rates(bound: Fraction) -> Iterator[Fraction]:
    """Those below the bound, largest first."""
    powers = (Fraction(10) ** k for k in count(round_digits(bound, 3).adjusted(), -1))
    return (rate for power in powers for m in (5, 2, 1) if (rate := m * power) < bound)


def _falling_rate(curve: Curve, start: Vector) -> Fraction:
    """Nothing can be proved here, so try rates out in floats until the value only falls."""
    point = dict(zip(curve.names, start, strict=True))
    steepness = max(
        sum(abs(partial.derivative(name)(point)) for name in curve.names)
        for partial in curve.partials
    )
    rates = list(islice(_tidy_rates(1 / max(Fraction(steepness), Fraction(1))), 18))
    floats, first = curve.converted(nearest_float), list(map(nearest_float, start))

    def falls(rate: Fraction) -> bool:
        states = islice(Rule(floats, nearest_float(rate)).states(first), TRIAL_STEPS)
        values = pairwise(floats.value(state.point) for state in states)
        return all(math.isfinite(b) and (b <= a or math.isclose(a, b)) for a, b in values)

    return next(filter(falls, rates), rates[0])
