"""A run as a program would set it up, and what each of its numbers may be."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cache, cached_property

from refreg.descent.objectives import Curve
from refreg.descent.problems import DataProblem
from refreg.descent.run import Trace
from refreg.descent.steps import spread
from refreg.exact.linear import Matrix, Vector, dot, identity
from refreg.exact.sums import Column
from refreg.exact.values import Number, nearest_float
from refreg.oracle.judging.claims import HUGE, Key, Replay
from refreg.oracle.mistakes.catalogue import Mistake
from refreg.oracle.mistakes.descent import LOOPS
from refreg.oracle.mistakes.looping import Loop, Printed
from refreg.oracle.references.drift import Drift, gradient_sizes
from refreg.oracle.references.runs import loss_target
from refreg.oracle.targets import Expected, Precision, Slack, Target
from refreg.rows import Design, Rows, Sample

FINE_WORK = 200_000  # steps walked back, over all the steps that are asked about
FINE_STEPS = 20_000
SHORT = 60  # most readings fail within so many steps, and need no more of the run


class Standardized(Rows):
    """The columns of z themselves."""

    def __init__(self, design: Design, source: Rows, means: Vector, stdevs: Vector) -> None:
        self.design, self.source, self.means, self.stdevs = design, source, means, stdevs
        self.names = (*design.columns, design.response)

    def chunks(self) -> Iterator[Sequence[Column]]:
        for *predictors, y in self.source.chunks():
            powers = [x.power(k) for x in predictors for k in range(1, self.design.degree + 1)]
            yield [*map(_standardized, powers, self.means, self.stdevs), y]


def _standardized(x: Column, mean: Fraction, s: Fraction) -> Column:
    shift, below = mean.numerator * x.denominator, x.denominator * mean.denominator
    integers = [(i * mean.denominator - shift) * s.denominator for i in x.integers]
    return Column(integers, below * s.numerator)


def on_z(run: Trace, problem: DataProblem, start_as_given: bool) -> tuple[Trace, Matrix, float]:
    """A standardized run as plain descent on z; the way back to the original scale; and how much
    forming z magnifies the rounding of x."""
    scaling, sample = problem.scaling, problem.sample
    assert scaling
    stdevs = [Fraction(s.rounded(40)) for s in scaling.stdevs]  # no float can notice the cut
    units = [Fraction(1), *stdevs]
    moments = sample.moments.rescaled([*scaling.means, Fraction(0)], [*stdevs, Fraction(1)])
    rows = sample.rows and Standardized(sample.design, sample.rows, scaling.means, stdevs)
    z = Sample(Design(sample.design.columns, sample.design.response), moments, rows)
    start = run.settings.start
    if not start_as_given:
        start = [w * s for w, s in zip(scaling.centred(start), units, strict=True)]
    back = [[w / s for w, s in zip(row, units, strict=True)] for row in identity(len(start))]
    back[0] = [Fraction(1), *(-mean / s for mean, s in zip(scaling.means, stdevs, strict=True))]
    plain = DataProblem(z, problem.loss, batch=problem.batch, steps=run.settings.steps)
    magnified = 1 + max(map(abs, back[0][1:]))
    return Trace(plain, run.settings._replace(start=start)), back, nearest_float(magnified)


def loop_of(run: Trace) -> Loop:
    sample = run.data.sample if run.data else None
    return Loop(run.rule, run.settings.start, sample, run.batch or run.n)


class Truth:
    """Targets for a run's numbers. `asked` is how many of its steps will be looked at."""

    def __init__(self, run: Trace, precision: Precision, asked: int, magnified: float = 1) -> None:
        self.run, self.loop = run, loop_of(run)
        self.slack = Slack(int(min((100 + run.n) * magnified, 1e300)) - 100, precision)
        last = run.path.last
        self._fine = not run.quadratic or (last <= FINE_STEPS and asked * last <= FINE_WORK)
        self.target, self._bounds = cache(self._target), cache(self._find_bounds)
        self._near = cache(lambda k: list(map(rough, run[k].point.values())))

    @cached_property
    def forms(self) -> list[tuple[Mistake, Replay]]:
        return [(mistake, Printed(loop)) for (mistake, _), loop in LOOPS.forms(self.loop)]

    def _target(self, key: Key) -> Target | None:
        _, k, *index = key
        if k > self.run.path.last:  # a run that blew up has long since overflowed
            return Target(math.inf, 0.0) if "blows" in (self.run.stopped or "") else None
        step, near = self.run[k], self._near(k)
        exact = list(step.point.values())[index[0]] if index else step.loss
        if max(map(abs, near)) > min(HUGE, math.sqrt(self.slack.precision.largest)):
            # A run that grows keeps its leading digits, until it overflows.
            share = min(self.slack.e * 100 * k, 0.01)
            nearest = rough(exact)
            return Target(nearest, abs(nearest) * share if math.isfinite(nearest) else 0.0, exact)
        if (bounds := self._bounds(k)) is None:
            return None
        if index:
            found = self.slack.target(exact, bounds[index[0]])
        elif isinstance(whole := self.run.problem.whole, Curve):
            found = self._curve_value(whole, exact, near, bounds)
        else:
            found = loss_target(whole, exact, near, bounds, self.slack)
        return found if isinstance(found, Target) else None

    def _curve_value(self, curve: Curve, exact: Number, point: Vector, bounds: Vector) -> Expected:
        sizes = [abs(w) + bound for w, bound in zip(point, bounds, strict=True)]
        floats = curve.converted(nearest_float)
        own = self.slack.e * floats.converted(abs).value(sizes)
        bound = own + dot(gradient_sizes(floats, sizes), bounds)
        return self.slack.target(exact, bound) if math.isfinite(bound) else None

    def _find_bounds(self, k: int) -> Vector | None:
        """None where rounding may have taken every digit."""
        reach = [max(map(abs, ws)) for ws in zip(*map(self._near, spread(k)), strict=True)]
        if k <= SHORT:
            bounds = self._short_drift.at(k)
        else:
            bounds = self._long_drift.at(k) if self._fine else self._short_drift.at_most(k, reach)
        return bounds if self.slack.leaves_digits(bounds, max(reach)) else None

    @cached_property
    def _short_drift(self) -> Drift:
        steps = min(SHORT, self.run.path.last)
        return Drift(self.run.rule, self.loop.start, steps, self.slack)

    @cached_property
    def _long_drift(self) -> Drift:
        return Drift(self.run.rule, self.loop.start, self.run.path.last, self.slack)


def rough(value: Number) -> float:
    try:
        return nearest_float(value)
    except ValueError:  # too near to 0 to be told from it
        return 0.0
