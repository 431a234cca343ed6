"""What sets the pace on a quadratic: its principal directions, and the rate."""

from collections.abc import Sequence
from fractions import Fraction
from functools import cache, cached_property

from refreg.descent.portrait import SAMPLES, Portrait, sampled
from refreg.descent.terrain import Range
from refreg.views.document import Axis, Chart, Colour, Inline, Layer
from refreg.views.presenters.ground_charts import Runner, roughly
from refreg.views.presenters.progress_charts import step_axis, titled

DIRECTIONS: Sequence[tuple[str, Colour]] = (("flattest direction", "purple"), ("steepest", "blue"))
FURTHEST = 4  # times the first distance: a direction that swings wider is followed no further


class Pace:
    def __init__(self, runners: Sequence[Runner]) -> None:
        self.runners, self.first = runners, runners[0].portrait
        self._directions = cache(_directions)

    def directions(self, runner: Runner, step: int | None) -> Chart:
        chart = self._directions(runner.portrait)
        marks = [
            Layer("marks", [(step, each.left(step))], colour=colour, framed=False)
            for each, (_, colour) in zip(runner.portrait.directions, DIRECTIONS, strict=True)
            if step is not None
        ]
        title = titled(chart.title, runner, self.runners)
        return chart._replace(title=title, layers=[*chart.layers, *marks])

    def rate(self, runner: Runner, step: int | None) -> Chart:
        marks = []
        for each in self.runners:
            rate, faint = each.portrait.run.rate, step is not None and each is not runner
            kept = max(direction.kept(rate) for direction in self.first.directions)
            marks.append(Layer("marks", [(rate, kept, each.label)], "", each.colour, faint=faint))
        return self._every_rate._replace(layers=[*self._every_rate.layers, *marks])

    @cached_property
    def _every_rate(self) -> Chart:
        """The share of the distance that a step keeps, in each direction."""
        directions, quadratic = self.first.directions, self.first.run.quadratic
        assert quadratic
        critical = quadratic.boundary / directions[-1].curvature
        highest = max(critical * 7 / 5, *(r.portrait.run.rate * 11 / 10 for r in self.runners))
        corners = [rate for each in directions if (rate := 1 / each.curvature) < highest]
        rates = sorted({*Range(Fraction(0), highest).spaced(200), *corners, critical})
        top = max(1.2, directions[-1].kept(highest))
        layers = [
            Layer("band", [(critical, 0, top), (highest, 0, top)], "diverges", "red"),
            Layer("segments", [(0, 1, highest, 1)], colour="grey", dashed=True),
        ]
        for each, (name, colour) in zip(directions, DIRECTIONS[-len(directions) :], strict=True):
            line = [(rate, each.kept(rate)) for rate in rates]
            layers.append(Layer("line", line, name if directions[1:] else "", colour))
        axes = Axis("rate"), Axis("distance kept by a step")
        return Chart("rate", "What the rate does", *axes, layers, _about_rate(self.first))


def _directions(portrait: Portrait) -> Chart:
    """Each direction by itself: on past the end of the run, until both are done."""
    last, (flat, steep) = portrait.run.path.last, portrait.directions
    ends = flat.done_by, steep.done_by
    steps = sampled(max(last, 1, *ends) if all(ends) else max(last, 1), SAMPLES)
    horizon = next((k for k in steps if abs(steep.left(k)) > FURTHEST and not all(ends)), steps[-1])
    lines = [[(k, each.left(k)) for k in steps if k <= horizon] for each in (flat, steep)]
    layers = [Layer("line", line, *style) for line, style in zip(lines, DIRECTIONS, strict=True)]
    up = Range.of([Fraction(0), Fraction(1), *(share for line in lines for _, share in line)])
    if horizon > last:
        beyond = [(k, *up) for k in (max(last, horizon > SAMPLES), horizon)]
        layers.insert(0, Layer("band", beyond, f"past step {last:,}", "grey"))
    ratio = roughly(steep.curvature / flat.curvature)
    caption: Inline = [
        f"The steepest direction curves about {ratio} times as sharply as the flattest.",
        " It caps the rate, so the flattest crawls." * portrait.is_valley,
    ]
    axes = step_axis(horizon, SAMPLES), Axis("share of the way left", span=up)
    return Chart("directions", "Two directions, two speeds", *axes, layers, caption)


def _about_rate(portrait: Portrait) -> str:
    if portrait.directions[1:]:
        return "One rate must serve both directions, and the higher of the two lines sets the pace."
    if portrait.run.momentum:
        return "Lower is faster. Momentum moves the best rate, and the highest that converges."
    return "Lower is faster. To the left of the dip a step falls short; to the right it overshoots."
