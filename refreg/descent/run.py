"""A run of gradient descent: its steps, where it is heading, and how far it has got."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple, overload

from refreg.descent.enclosing import narrow
from refreg.descent.jumping import Jump
from refreg.descent.marching import March
from refreg.descent.problems import DataProblem, Problem
from refreg.descent.quadratic import Quadratic, Verdict
from refreg.descent.rates import tidy_rate
from refreg.descent.replay import Replay
from refreg.descent.rule import Rule
from refreg.descent.steps import Step, Steps
from refreg.errors import Error
from refreg.exact.linear import Vector, dot
from refreg.exact.reading import Floats, read_option
from refreg.exact.values import Number, Rational, Undefined, Value, as_number
from refreg.points import read_point
from refreg.result import Result

CONVERGED = Fraction(1, 10**6)  # the relative error, in every parameter, of a converged run


class Settings(NamedTuple):
    """Everything about a run but its problem. With no rate, a tidy one is chosen."""

    start: Vector  # on the original scale
    rate: Fraction | None
    steps: int
    momentum: Fraction = Fraction(0)
    nesterov: bool = False
    accuracy: Fraction | None = None  # for `steps_needed`
    predict_at: Sequence[Vector] = ()
    replay: bool = False
    floats: Floats = "decimal"
    pinned: Sequence[str] = ()  # the conventions that were asked for, which a check insists on


class Trace(Result, Sequence[Step]):
    """A lazy sequence of steps, from step 0, with what can be proved about the run."""

    presenter = "trace"

    def __init__(self, problem: Problem, settings: Settings) -> None:
        self.problem, self.settings, self.names = problem, settings, problem.names
        self.data = problem if isinstance(problem, DataProblem) else None
        self.scaling = self.data.scaling if self.data else None
        self.floats = settings.floats
        self._start = self.scaling.centred(settings.start) if self.scaling else settings.start
        self.rate = Rational(settings.rate or tidy_rate(problem, self._start, settings.momentum))
        self.momentum, self.nesterov = Rational(settings.momentum), settings.nesterov
        self.rule = Rule(problem.objective, self.rate, self.momentum, self.nesterov, problem.scales)
        hessian = problem.objective.hessian()
        self.quadratic = Quadratic(self.rule, hessian, self._start) if hessian else None
        self._jump = self.quadratic and Jump(self.quadratic, settings.steps)
        self.path = self._jump or March(
            self.rule,
            self._start,
            settings.steps,
            problem.degree,
            problem.operations,
            problem.period,
        )
        self.steps = Steps(self.path, self.names, self.scaling)
        if settings.replay:
            start = list(Step(self.steps, 0).moving.point.values())
            self.steps.replay = Replay(problem, self.rule, start, self.path.last)
        self._fields = (
            *("rate", "momentum", "nesterov", "floats"),
            *(("loss", "n", "dropped", "batch", "predictions") if self.data else ()),
            *("verdict", "overshoots", "converged", "optimum", "least_loss", "distance"),
            *("critical_rate", "best_rate", "condition_number", "steps_needed"),
            *("exact_until", "stopped", "steps"),
        )

    def __reduce__(self) -> tuple[type[Trace], tuple[Problem, Settings]]:
        return Trace, (self.problem, self.settings)  # the steps are worked out again when wanted

    def __len__(self) -> int:
        return len(self.steps)

    @overload
    def __getitem__(self, index: int) -> Step: ...
    @overload
    def __getitem__(self, index: slice) -> list[Step]: ...
    def __getitem__(self, index: int | slice) -> Step | list[Step]:
        return self.steps[index]

    def __iter__(self) -> Iterator[Step]:
        return iter(self.steps)

    # What was run

    @property
    def loss(self) -> str | None:
        return self.data.loss.name if self.data else None

    @property
    def n(self) -> int:
        return self.data.sample.moments.n if self.data else 0

    @property
    def dropped(self) -> int:
        return self.data.sample.rows.dropped if self.data and self.data.sample.rows else 0

    @property
    def batch(self) -> int | None:
        return self.data.batch if self.data else None

    @property
    def exact_until(self) -> int:
        """The last step in fractions. Later ones are Reals, known through enclosures."""
        return self.path.exact_until

    @property
    def stopped(self) -> str | None:
        """Why the run ends before the step that was asked for, if it does."""
        return self.path.stopped

    def predict(self, point: object, step: int = -1) -> Number:
        """ŷ at one point, on the line of the last step, or of another."""
        if not self.data:
            raise Error("only descent on data has a line to predict with")
        design = self.data.sample.design
        terms = design.expand(read_point(point, design.predictors, "the point", self.floats))
        weights = self.scaling.on_centred(terms) if self.scaling else terms
        return self.path.along(self[step].step, weights)

    @property
    def predictions(self) -> list[Number]:
        return [self.predict(point) for point in self.settings.predict_at]

    def best_prediction(self, point: Vector) -> Value:
        """ŷ at the optimum, to set beside the run's own."""
        if not self.data or isinstance(self.optimum, Undefined):
            return self.unproved
        return as_number(dot(self.data.sample.design.expand(point), list(self.optimum.values())))

    # Where it is heading

    @property
    def verdict(self) -> Verdict:
        if self.quadratic:
            return self.quadratic.verdict
        if isinstance(self.path, March) and (cycle := self.path.repeats_every):
            points = {tuple(step.point.values()) for step in self[-cycle:]}
            return "converges" if len(points) == 1 else "cycles"
        return "unknown"

    @property
    def unproved(self) -> Undefined:
        where = "with mini-batches" if self.data else "beyond degree 2"
        return Undefined(f"this cannot be worked out {where}")

    @property
    def overshoots(self) -> bool | None:
        return self.quadratic.overshoots if self.quadratic else None

    @property
    def critical_rate(self) -> Value:
        """Every rate below this converges, from any start."""
        return self.quadratic.critical_rate if self.quadratic else self.unproved

    @property
    def best_rate(self) -> Value:
        return self.quadratic.best_rate if self.quadratic else self.unproved

    @cached_property
    def _bowl(self) -> Quadratic | None:
        """Mini-batches have no one Hessian, but the loss of all the rows has."""
        if self.quadratic or not self.data:
            return self.quadratic
        rule = Rule(self.data.whole, self.rate, scales=self.data.scales)
        return Quadratic(rule, self.data.whole.hessian(), self._start)

    @property
    def condition_number(self) -> Value:
        return self._bowl.condition_number if self._bowl else self.unproved

    @property
    def has_many_optima(self) -> bool:
        singular = self._bowl and not self._bowl.curvature.signs.definite
        return bool(singular) and not isinstance(self._optimum, Undefined)

    @property
    def _optimum(self) -> Vector | Undefined:
        return self._bowl.optimum if self._bowl else self.unproved

    @property
    def optimum(self) -> Mapping[str, Number] | Undefined:
        best = self._optimum
        return best if isinstance(best, Undefined) else self._on_original_scale(best)

    @property
    def standardized_optimum(self) -> Mapping[str, Number] | None:
        if not self.scaling or isinstance(self._optimum, Undefined):
            return None
        return dict(zip(self.names, self.scaling.standardized(self._optimum), strict=True))

    @property
    def limit(self) -> Mapping[str, Number] | None:
        """Where a converging run ends up, which may be a saddle rather than a minimum."""
        if self.verdict != "converges":
            return None
        if self.quadratic and self.quadratic.stationary:
            return self._on_original_scale(self.quadratic.stationary)
        return self[-1].point

    @property
    def least_loss(self) -> Value:
        best = self._optimum
        return best if isinstance(best, Undefined) else Rational(self.problem.whole.value(best))

    def _on_original_scale(self, point: Vector) -> dict[str, Number]:
        values = self.scaling.original(point) if self.scaling else map(Rational, point)
        return dict(zip(self.names, values, strict=True))

    # How far it has got

    def distance_at(self, step: int) -> Value:
        """From a step to the optimum (or the saddle), on the scale on which descent moves."""
        if self._jump and self.quadratic and self.quadratic.stationary:
            return self._jump.distance(self[step].step)
        return self._optimum if isinstance(self._optimum, Undefined) else self.unproved

    @cached_property
    def distance(self) -> Value:
        return self.distance_at(-1)

    @cached_property
    def converged(self) -> bool | None:
        """Whether the last step has six digits of each parameter of the limit; None if unknown.

        A parameter whose limit is 0 is measured against the distance at the start. Momentum can
        carry a run through its limit, so then two later steps must be as near.
        """
        if not (limit := self.limit):
            return None if self.verdict == "unknown" else False
        first = self.distance_at(0)
        span = Rational(0) if isinstance(first, Undefined) else first
        later = (1, int(1 / (1 - self.momentum))) if self._jump and self.momentum else ()
        points = (Step(self.steps, self.path.last + j).point for j in (0, *later))
        return all(
            abs(narrow(w) - narrow(goal)).low <= abs(narrow(goal or span) * CONVERGED).high
            for point in points
            for w, goal in zip(point.values(), limit.values(), strict=True)
        )

    def steps_to(self, accuracy: object) -> int | Undefined:
        """The first step that is within this distance of the limit."""
        distance = read_option(accuracy, "accuracy", self.floats)
        if distance <= 0:
            raise Error("accuracy must be above 0")
        return self._first_within(Rational(distance))

    @cached_property
    def steps_needed(self) -> int | Undefined:
        """The step that reaches the accuracy asked for, else a hundredth of the distance left."""
        if self.settings.accuracy is not None:
            return self.steps_to(self.settings.accuracy)
        if isinstance(self.distance, Undefined):
            return self.distance
        return self._first_within(as_number(self.distance / 100))

    def _first_within(self, distance: Number) -> int | Undefined:
        if not self._jump:
            return self.unproved
        if self.verdict != "converges":
            return Undefined(f"the run {self.verdict}")
        return self._jump.first_within(distance)


class Race(Result):
    """The same descent at several rates."""

    presenter = "race"
    _fields = ("runs",)

    def __init__(self, runs: Sequence[Trace]) -> None:
        self.runs = list(runs)
