"""Where a run goes: along its curve, or across its contours.

Each picture is drawn for one step of one run, or with no step for all the runs whole.
"""

from collections.abc import Sequence
from fractions import Fraction
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from refreg.descent.portrait import Portrait
from refreg.descent.terrain import Range, root
from refreg.exact.rounding import round_digits
from refreg.views.chart.scales import number_label
from refreg.views.document import Axis, Chart, Colour, Inline, Layer
from refreg.views.equations import Constant, Equation, Symbol
from refreg.views.presenters.steps import labels, loss_symbol

NUMBERED = 6  # the first steps, which carry their numbers
MOST_TANGENTS = 8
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
        caption = (
            self._zoom(runner, step) or "Each step goes downhill, by the rate times the slope."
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
            if self.first.is_valley and runner.portrait.goal and not runner.portrait.blows_up:
                ahead = [(*points[steps[-1]], *runner.portrait.goal)]
                layers.append(Layer("segments", ahead, "still to go", "ink", dashed=True))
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
            flat, steep = (each.curvature for each in self.first.directions)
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


def _slopes(runner: Runner, step: int | None, across: Range, up: Range, name: str) -> list[Layer]:
    """The tangents so far, the hops between them, and the step in hand."""
    portrait, colour = runner.portrait, runner.colour
    inside = [k for k in runner.upto(step) if k <= portrait.scene(step).until]
    now = [k for k in inside if k == step]
    reach = portrait.scene(step).until  # one step further is drawn, on its way out of the picture
    at = {k: portrait.on_curve(k) for k in runner.upto(step)[: portrait.steps.index(reach) + 2]}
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
