"""Runs of descent for the eye: their pictures, and the slides of a lesson."""

from collections.abc import Callable, Sequence

from refreg.descent.portrait import Portrait, sampled
from refreg.descent.run import Trace
from refreg.views.document import Block, Chart, Heading, Inline, Options, Slide, Stepper, Working
from refreg.views.equations import Equation, Symbol
from refreg.views.presenters.ground_charts import Ground, Runner
from refreg.views.presenters.model_chart import Model
from refreg.views.presenters.pace_charts import Pace
from refreg.views.presenters.progress_charts import COLOURS, Progress
from refreg.views.presenters.steps import (
    loss_symbol,
    standing,
    start,
    stated_rate,
    updates,
    velocity_symbol,
)
from refreg.views.rendering import pick

SLIDES = 100  # over all the runs, unless every step is asked for
MOST_SLIDES = 500
ON_A_SLIDE = 3
MOST_LINES = 12

Picture = Callable[[Runner, int | None], Chart]


class Lesson:
    """One run, or the same descent at several rates."""

    def __init__(self, runs: Sequence[Trace], options: Options) -> None:
        count = MOST_SLIDES if options.all else max(30, SLIDES // len(runs))
        self._stops = [sampled(run.path.last, count) for run in runs]
        self.runners = [
            Runner(Portrait(run, stops), colour, ["rate ", stated_rate(run)])
            for run, stops, colour in zip(runs, self._stops, COLOURS, strict=False)
        ]
        self._pictures = pick(self._possible(), options.plot)

    def _possible(self) -> dict[str, Picture]:
        """The pictures that suit the problem, the most telling first."""
        ground, progress = Ground(self.runners), Progress(self.runners)
        portrait, run, pace = ground.first, ground.run, Pace(self.runners)
        suited: list[tuple[Picture, object]] = []
        if run.data and len(run.data.sample.design.predictors) == 1:
            suited.append((Model(self.runners, run.data).line, True))
        suited += [
            (ground.curve, len(run.names) == 1),
            (ground.contours, len(run.names) == 2 or portrait.directions[1:]),
            (progress.cost, True),
            (progress.digits, run.steps.replay),
            (pace.directions, portrait.directions[1:]),
            (pace.rate, portrait.directions),
            (progress.parameters, True),
        ]
        return {picture.__name__: picture for picture, suits in suited if suits}

    def charts(self, first: int = 0, most: int | None = None) -> list[Block]:
        return [draw(self.runners[0], None) for draw in self._pictures[first:most]]

    def stepper(self) -> Stepper:
        pairs = zip(self.runners, self._stops, strict=True)
        return Stepper([(r.label, [self._slide(r, k) for k in stops]) for r, stops in pairs])

    def further(self) -> list[Block]:
        """The pictures for which a slide has no room."""
        charts = self.charts(ON_A_SLIDE)
        return [Heading("More views of the run"), *charts] if charts else []

    def _slide(self, runner: Runner, step: int) -> Slide:
        charts = [draw(runner, step) for draw in self._pictures[:ON_A_SLIDE]]
        return Slide(step, charts, _board(runner.portrait.run, step))


def _board(run: Trace, step: int) -> list[tuple[Inline, Working]]:
    """How the run got here, and what it finds: all that the next step is worked from."""
    moves = [update.equation for update in updates(run, step)] if step else start(run)
    return [
        (_rule(run) if step else "The start", _working(moves)),
        (f"At step {step:,}", _working(standing(run, step))),
    ]


def _rule(run: Trace) -> Inline:
    """The update in symbols, above the same in numbers."""
    loss, rate, mu = loss_symbol(run), Symbol("rate"), Symbol("μ")
    w, b, slope = Symbol("w"), Symbol("b"), Symbol("gradient")
    if len(run.names) == 1 and not run.data:
        w, b, slope = Symbol(run.names[0]), velocity_symbol(run, ""), Symbol(loss.name + "′")
    if not run.momentum:
        return ["The move: ", w, " ← ", w - rate * slope]
    direction = slope + mu * b if run.nesterov else b
    return ["The move: ", b, " ← ", mu * b + slope, ", then ", w, " ← ", w - rate * direction]


def _working(equations: Sequence[Equation]) -> Working:
    lines, half = [[equation] for equation in equations], MOST_LINES // 2
    return Working(lines if len(lines) <= MOST_LINES else [*lines[:half], [], *lines[1 - half :]])
