"""Where a run goes: along its curve, or across its contours.

Each picture is drawn for one step of one run, or with no step for all the runs whole.
"""

from collections.abc import Iterator, Sequence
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

NUMBERED = 6  # the first steps, which keep their names and their tangents
MOST_HOPS = 40
LABEL_DIGITS = 5


class Runner(NamedTuple):
    """A run, as it is known in every picture."""

    portrait: Portrait
    colour: Colour
    label: Inline

    def upto(self, step: int | None) -> list[int]:
        return [k for k in self.portrait.steps if step is None or k <= step]

    def in_sight(self, step: int | None) -> list[int]:
        """Those steps, as far as one past the window: the run is seen on its way out."""
        return self.upto(step)[: self.portrait.steps.index(self.portrait.scene(step).until) + 2]


def roughly(ratio: Fraction) -> str:
    return number_label(round_digits(ratio, 2))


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
        if step is None and self.runners[1:]:
            layers = [
                Layer(
                    "path",
                    map(each.portrait.on_curve, each.in_sight(None)),
                    each.label,
                    each.colour,
                )
                for each in self.runners
            ]
        else:
            layers = _slopes(runner, step, across, up, name)
        caption = (
            _about_view(runner, step) or "The steeper the slope, the harder the push downhill."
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
            path = [each.portrait.points[k] for k in each.in_sight(step)]
            layers.append(Layer("path", path, each.label, each.colour))
        if step is not None or not self.runners[1:]:
            layers += _ends(runner, step)
        square = self.first.is_square(window)
        axes = [Axis(name, span=span) for name, span in zip(self._axis_names, window, strict=True)]
        caption = _about_view(runner, step) or _about_contours(runner.portrait, square)
        if self.first.projected:
            caption = f"A slice through {len(self.run.names)} dimensions. {caption}"
        title: Inline = ["Across the contours of ", loss_symbol(self.run)]
        return Chart("contours", title, axes[0], axes[1], layers, caption, square)

    @property
    def _axis_names(self) -> list[str]:
        if self.first.projected:
            return ["along the flattest direction", "along the steepest"]
        return [
            name + " (standardized)" * bool(self.run.scaling) for name in labels(self.run).values()
        ]


def _slopes(runner: Runner, step: int | None, across: Range, up: Range, name: str) -> list[Layer]:
    """The tangents so far, the hops between them, and the step in hand."""
    portrait, colour = runner.portrait, runner.colour
    at = {k: portrait.on_curve(k) for k in runner.in_sight(step)}
    hops = [(*a, *b) for a, b in pairwise(at.values())]
    inside = [k for k in at if k <= portrait.scene(step).until]
    earlier = [k for k in inside[:NUMBERED] if k != step]
    tangents = [[*a, *b] for a, b in (portrait.tangent(k, across, up) for k in earlier)]
    named: list[tuple[Fraction, Fraction, Inline]] = [(*at[k], Symbol(name, k)) for k in earlier]
    layers = [
        Layer("segments", tangents, "tangents" * (step is None), colour, faint=step is not None),
        Layer("segments", hops[NUMBERED:MOST_HOPS], colour="ink", faint=True),
        Layer("arrows", hops[:NUMBERED], colour="ink", faint=True),
    ]
    if step in inside:
        (value,) = portrait.run[step].moving.point.values()
        named.insert(0, (*at[step], Equation(Symbol(name, step), Constant(value, LABEL_DIGITS))))
        layers.append(Layer("line", portrait.tangent(step, across, up), "tangent", colour))
        layers.append(Layer("arrows", hops[-1:], colour="ink"))
    return [*layers, Layer("dots", [*at.values()], "", colour), Layer("marks", named, "", colour)]


def _ends(runner: Runner, step: int | None) -> Iterator[Layer]:
    """The last hop, the way still to go along a valley, and the marks at either end."""
    portrait, steps = runner.portrait, runner.in_sight(step)
    points = [portrait.points[k] for k in steps]
    if step and points[1:]:
        yield Layer("arrows", [(*points[-2], *points[-1])], colour=runner.colour)
    if portrait.is_valley and portrait.goal and not portrait.blows_up:
        yield Layer("segments", [(*points[-1], *portrait.goal)], "still to go", "ink", dashed=True)
    marks = [(*points[-1], f"step {steps[-1]:,}"), (*points[0], "start")]
    yield Layer("marks", marks if steps[-1] else marks[1:], colour=runner.colour)


def _about_view(runner: Runner, step: int | None) -> str:
    scenes = runner.portrait.scenes
    if step is None or step <= scenes[0].until:
        return ""
    if step > scenes[-1].until:
        return "The run has left the picture."
    return "Mind the axes: the view has been drawn back."


def _about_contours(portrait: Portrait, square: bool) -> str:
    scale = "" if square else " The axes differ in scale."
    if portrait.is_valley:
        flat, steep = (each.curvature for each in portrait.directions)
        shape = f"The valley is about {roughly(root(steep / flat))} times as long as it is wide"
        if portrait.run.verdict == "converges":
            return f"{shape}, and its floor has hardly any slope to follow.{scale}"
        return f"{shape}, and this rate is too high for its steep sides.{scale}"
    if portrait.run.momentum:
        return "Momentum carries each step on in the direction of the last." + scale
    if portrait.run.batch:
        return "These are the contours of all the rows; each step sees only its batch." + scale
    return scale.strip() or "Each step leaves its contour at a right angle."
