"""Where a run goes: along its curve, across its contours, and among its data.

Each picture is drawn for one step of one run, or with no step for all the runs whole.
"""

from collections.abc import Sequence
from fractions import Fraction
from functools import cache, cached_property
from itertools import pairwise
from typing import NamedTuple

from refreg.descent.portrait import Portrait, near
from refreg.descent.problems import DataProblem
from refreg.descent.terrain import Range, root
from refreg.exact.linear import dot
from refreg.exact.rounding import round_digits
from refreg.exact.values import Number, Undefined
from refreg.spread import evenly, extent
from refreg.views.chart.scales import number_label
from refreg.views.document import Axis, Chart, Colour, Inline, Layer
from refreg.views.equations import Constant, Equation, Symbol
from refreg.views.presenters.steps import labels, loss_symbol

NUMBERED = 6  # the first steps, which carry their numbers
MOST_TANGENTS = 8
FEW_ROWS = 40
OFF_THE_PICTURE = "The run has left the picture."


class Runner(NamedTuple):
    """A run, as it is known in every picture."""

    portrait: Portrait
    colour: Colour
    label: Inline

    def upto(self, step: int | None) -> list[int]:
        return [k for k in self.portrait.steps if step is None or k <= step]


class Ground:
    """What does not move is made once, and shared by every slide."""

    def __init__(self, runners: Sequence[Runner]) -> None:
        self.runners, self.first = runners, runners[0].portrait
        self.run = self.first.run
        self._curve, self._contours = cache(self._find_curve), cache(self._find_contours)

    def _window(self, runner: Runner, step: int | None) -> tuple[Range, ...]:
        if step is not None or len(self.runners) == 1:
            return tuple(runner.portrait.scene(step).window)
        seen = [
            each.portrait.points[k]
            for each in self.runners
            for k in each.upto(1 if each.portrait.blows_up else None)
        ]
        return tuple(self.first.window([*seen, *filter(None, [self.first.goal])]))

    def _zoom(self, runner: Runner, step: int | None) -> str:
        scene = runner.portrait.scene(step)
        if step is None:
            return ""
        if step > scene.until:
            return OFF_THE_PICTURE
        return (
            ""
            if scene is runner.portrait.scenes[0]
            else "Mind the axes: the view has been drawn back."
        )

    # One parameter

    def _find_curve(self, across: Range) -> tuple[list[Layer], Range]:
        samples, up = self.first.curve(across)
        layers = [Layer("line", samples, colour="blue")]
        if goal := self.first.goal:
            layers.append(Layer("marks", [(goal[0], self.first.height(goal))], "minimum", "blue"))
        return layers, up

    def curve(self, runner: Runner, step: int | None) -> Chart:
        (across,) = self._window(runner, step)
        ground, up = self._curve(across)
        (name,) = labels(self.run).values()
        if step is None and len(self.runners) > 1:
            layers = [
                Layer("path", map(each.portrait.on_curve, each.upto(None)), each.label, each.colour)
                for each in self.runners
            ]
        else:
            layers = _slopes(runner, step, across, up, name)
        caption = self._zoom(runner, step) or (
            "Each step goes against the slope of the tangent, by the rate times that slope."
        )
        axes = Axis(Symbol(name), span=across), Axis(loss_symbol(self.run), span=up)
        return Chart("curve", "Down the curve", *axes, [*ground, *layers], caption)

    # Two parameters, or two directions among more

    def _find_contours(self, portrait: Portrait, window: tuple[Range, ...]) -> list[Layer]:
        layers = [Layer("contours", list(portrait.contours(window)), colour="blue", faint=True)]
        if portrait.goal:
            best = "least squares" if self.run.data else "minimum"
            layers.append(Layer("marks", [portrait.goal], best, "blue"))
        return layers

    def contours(self, runner: Runner, step: int | None) -> Chart:
        window = self._window(runner, step)
        layers = list(self._contours(runner.portrait, window))
        for each in self.runners if step is None else [runner]:
            points, steps = each.portrait.points, each.upto(step)
            layers.append(Layer("path", [points[k] for k in steps], each.label, each.colour))
        if step is not None or len(self.runners) == 1:
            points, steps = runner.portrait.points, runner.upto(step)
            hops = [(*points[a], *points[b]) for a, b in pairwise(steps[-2:] if step else [])]
            ends = {0: "start", steps[-1]: f"step {steps[-1]:,}" if steps[-1] else "start"}
            layers.append(Layer("arrows", hops, colour=runner.colour))
            layers.append(
                Layer("marks", [(*points[k], t) for k, t in ends.items()], "", runner.colour)
            )
        square = self.first.is_square(window)
        axes = [Axis(name, span=span) for name, span in zip(self._axis_names, window, strict=True)]
        caption = self._zoom(runner, step) or self._about_contours(square)
        title: Inline = ["Across the contours of ", loss_symbol(self.run)]
        return Chart("contours", title, axes[0], axes[1], layers, caption, square)

    @property
    def _axis_names(self) -> list[str]:
        if self.first.projected:
            return ["along the flattest direction", "along the steepest"]
        return [
            name + " (standardized)" * bool(self.run.scaling) for name in labels(self.run).values()
        ]

    def _about_contours(self, square: bool) -> Inline:
        said: list[Inline] = []
        if self.first.projected:
            said += [f"A slice through {len(self.run.names)} dimensions. "]
        if self.first.is_valley:
            flat, steep = self.first.curvatures
            length = number_label(round_digits(root(steep / flat), 2))
            return [
                said,
                "The valley is about ",
                length,
                " times as long as it is wide",
                "" if square else " (the axes differ in scale)",
                ". Descent finds its floor soon, and then has little slope to follow.",
            ]
        if self.run.momentum:
            return [said, "Momentum carries each step on in the direction of the last."]
        if self.run.batch:
            return [said, "These are the contours of all the rows; each step sees only its batch."]
        return [
            said,
            "Each step leaves its contour at a right angle."
            if square
            else "The axes differ in scale.",
        ]

    # The model among its data

    @cached_property
    def _cloud(self) -> tuple[list[Fraction], Range, list[Layer]]:
        """Where to draw a model, the heights worth showing, and the data under it."""
        assert self.run.data
        rows = self.run.data.sample.rows
        asked = [point[0] for point in self.run.settings.predict_at]
        if rows:
            across, up = extent(rows.chunks(), 0, asked), list(extent(rows.chunks(), 1))
            layers = [Layer("dots", (chunk[:2] for chunk in rows.chunks()), "data", "blue")]
        else:
            (x, y), (wide, tall) = zip(*(_spread(self.run.data, i) for i in (0, -1)), strict=True)
            across, up = Range.of([x - wide, x + wide, *asked]), [y - tall, y + tall]
            layers = [Layer("marks", [(x, y)], "mean of the data", "blue")]
        xs = evenly(*across)
        xs = xs if self.run.data.sample.design.degree > 1 else [xs[0], xs[-1]]
        if not isinstance(best := self.run.optimum, Undefined):
            line = self._model(xs, list(best.values()))
            layers.append(Layer("line", line, "least squares", "ink", dashed=True))
            up += [y for _, y in line]
        up += [y for _, y in self._model(xs, list(self.run[0].point.values()))]
        return xs, Range.of(up), layers

    def _model(
        self, xs: Sequence[Fraction], point: Sequence[Number]
    ) -> list[tuple[Fraction, Fraction]]:
        assert self.run.data
        weights, expand = list(map(near, point)), self.run.data.sample.design.expand
        return [(x, dot(weights, expand([x]))) for x in xs]

    def line(self, runner: Runner, step: int | None) -> Chart:
        assert self.run.data
        xs, up, ground = self._cloud
        layers = list(ground)
        for each in self.runners if step is None else [runner]:
            run, (*earlier, now) = each.portrait.run, each.upto(step)
            trail = earlier[:MOST_TANGENTS] if step is not None or len(self.runners) == 1 else []
            lines = [self._model(xs, list(run[k].point.values())) for k in [*trail, now]]
            layers.append(Layer("contours", lines[:-1], colour=each.colour, faint=True))
            layers += self._residuals(each, now) if step is not None else []
            label = each.label if step is None and len(self.runners) > 1 else f"step {now:,}"
            layers.append(Layer("line", lines[-1], label, each.colour))
            predicted = [(p[0], run.predict(p, now)) for p in run.settings.predict_at]
            layers.append(Layer("marks", [(x, y, y) for x, y in predicted], colour=each.colour))
        design = self.run.data.sample.design
        axes = Axis(design.predictors[0], span=(xs[0], xs[-1])), Axis(design.response, span=up)
        shape = "line" if design.degree == 1 else "curve"
        caption = (
            f"Each point of the other pictures is a whole {shape} here. The faint ones came first."
        )
        return Chart("line", f"The {shape} among the data", *axes, layers, caption)

    def _residuals(self, runner: Runner, step: int) -> list[Layer]:
        rows = self.run.data and self.run.data.sample.rows
        if not rows or self.run.n > FEW_ROWS:
            return []
        xs, ys = zip(*(row[:2] for row in rows), strict=True)
        model = self._model(xs, list(runner.portrait.run[step].point.values()))
        segments = [(x, y, *fitted) for x, y, fitted in zip(xs, ys, model, strict=True)]
        if not (size := self.run.batch):
            return [Layer("segments", segments, "errors", "grey")]
        first = step % self.run.problem.period * size
        return [Layer("segments", segments[first : first + size], "next batch", "grey")]


def _spread(data: DataProblem, column: int) -> tuple[Fraction, Fraction]:
    """The mean, and two standard deviations."""
    moments = data.sample.moments
    return moments.sums[column] / moments.n, 2 * root(moments.scatter(column, column) / moments.n)


def _slopes(runner: Runner, step: int | None, across: Range, up: Range, name: str) -> list[Layer]:
    """The tangents so far, the hops between them, and the step in hand."""
    portrait, colour = runner.portrait, runner.colour
    steps = runner.upto(portrait.scene(None).until if step is None else step)
    inside = [k for k in steps if k <= portrait.scenes[-1].until]
    now = [k for k in inside if k == step]
    at = {k: portrait.on_curve(k) for k in runner.upto(step)}
    hops = [(*a, *b) for a, b in pairwise(at.values())]
    earlier = [k for k in inside[:MOST_TANGENTS] if k != step]
    tangents = [[*a, *b] for a, b in (portrait.tangent(k, across, up) for k in earlier)]
    named: list[tuple[Fraction, Fraction, Inline]] = [
        (
            *at[k],
            Equation(
                Symbol(name, k), Constant(portrait.run[k].moving.point[portrait.run.names[0]], 5)
            ),
        )
        for k in now
    ]
    named += [(*at[k], Symbol(name, k)) for k in earlier[:NUMBERED]]
    return [
        Layer("segments", tangents, "" if now else "tangents", colour, faint=step is not None),
        Layer("segments", hops[NUMBERED:], colour="ink", faint=True),
        Layer("arrows", hops[:NUMBERED], "", "ink", faint=True),
        *(Layer("line", portrait.tangent(k, across, up), "tangent", colour) for k in now),
        Layer("arrows", hops[-1:] if now else [], colour="ink"),
        Layer("dots", list(at.values()), colour=colour),
        Layer("marks", named, colour=colour),
    ]
