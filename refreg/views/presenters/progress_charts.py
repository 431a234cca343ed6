"""How a run gets on: its cost and parameters step by step, and what sets its pace."""

from collections.abc import Sequence
from fractions import Fraction
from functools import cache, cached_property

from refreg.descent.portrait import SAMPLES, Portrait, sampled
from refreg.descent.run import Trace
from refreg.descent.terrain import Range, near
from refreg.exact.rounding import round_digits
from refreg.exact.values import Undefined
from refreg.views.chart.scales import number_label
from refreg.views.document import Axis, Chart, Colour, Inline, Layer
from refreg.views.equations import Constant
from refreg.views.presenters.ground_charts import Runner
from refreg.views.presenters.steps import labels, loss_symbol

LONG_RUN = 2000  # past this many steps, they go on a log axis
WIDE_RANGE = 1000  # and so does a cost that changes by this factor
COLOURS: Sequence[Colour] = ("orange", "green", "purple", "red", "sky", "ink", "grey", "blue")
DIRECTIONS: dict[str, Colour] = {"flattest direction": "purple", "steepest": "blue"}
ROUGH = 4


def step_axis(last: int, long: int = LONG_RUN) -> Axis:
    log = last > long
    return Axis("step" + " (log scale)" * log, log, (int(log), max(last, 1)))


class Progress:
    def __init__(self, runners: Sequence[Runner]) -> None:
        self.runners, self.run = runners, runners[0].portrait.run
        self._steps = step_axis(max(each.portrait.run.path.last for each in runners))
        self._costs, self._values = cache(self._find_costs), cache(self._find_values)
        self._directions = cache(_directions)

    def _find_costs(self, faint: bool) -> tuple[Axis, list[Layer]]:
        lines = [list(r.portrait.losses.items()) for r in self.runners]
        low, high = Range.of(near(loss) for line in lines for _, loss in line)
        layers = [
            Layer("path", line, r.label if len(lines) > 1 else "", r.colour, faint=faint)
            for r, line in zip(self.runners, lines, strict=True)
        ]
        log = low > 0 and high > WIDE_RANGE * low
        if not isinstance(least := self.run.least_loss, Undefined) and (least > 0 or not log):
            rule = [(k, least) for k in self._steps.span or ()]
            layers.insert(0, Layer("line", rule, "least possible", "blue", dashed=True))
        return Axis([loss_symbol(self.run), " (log scale)" * log], log), layers

    def cost(self, runner: Runner, step: int | None) -> Chart:
        run, (axis, layers) = runner.portrait.run, self._costs(step is not None)
        if step is not None:
            so_far = [(k, runner.portrait.losses[k]) for k in runner.upto(step)]
            now = [(*so_far[-1], Constant(run[step].loss, ROUGH + 1))]
            layers = [*layers, Layer("path", so_far, "", runner.colour, framed=False)]
            layers.append(Layer("marks", now, "", runner.colour, framed=False))
        caption = _about_cost(run) if step is not None or len(self.runners) == 1 else ""
        return Chart("cost", "The cost, step by step", self._steps, axis, layers, caption)

    def _find_values(self, portrait: Portrait) -> list[Layer]:
        """A path for each parameter. With only one, it takes the colour of its run."""
        styles: list[tuple[Inline, Colour]] = list(
            zip(labels(self.run).values(), COLOURS, strict=False)
        )
        if len(styles) == 1:
            styles = [(r.label, r.colour) for r in self.runners if r.portrait is portrait]
        return [
            Layer("path", [(k, values[i]) for k, values in portrait.values.items()], *style)
            for i, style in enumerate(styles)
        ]

    def parameters(self, runner: Runner, step: int | None) -> Chart:
        names = list(labels(self.run).values())
        if names[1:]:
            axis = Axis("standardized value" if self.run.scaling else "value")
            title = self._titled("The parameters, step by step", runner)
        else:
            axis, title = Axis(names[0]), f"{names[0]}, step by step"
        shown = self.runners if step is None and not names[1:] else [runner]
        layers = [layer for each in shown for layer in self._values(each.portrait)]
        if step is not None:
            here = runner.portrait.values[step]
            pairs = zip(here, layers, strict=False)
            layers += [Layer("marks", [(step, w)], "", layer.colour) for w, layer in list(pairs)]
        more = f"The first {len(COLOURS)} of {len(names)}." * (len(names) > len(COLOURS))
        return Chart("parameters", title, self._steps, axis, layers, more)

    def _titled(self, title: str, runner: Runner) -> Inline:
        """A picture with room for one run says which of several it shows."""
        return [title, ", at ", runner.label] if len(self.runners) > 1 else title

    def directions(self, runner: Runner, step: int | None) -> Chart:
        chart = self._directions(runner.portrait)
        if step is None:
            return chart._replace(title=self._titled(str(chart.title), runner))
        marks = [
            Layer("marks", [(step, each.left(step))], "", colour)
            for each, colour in zip(runner.portrait.directions, DIRECTIONS.values(), strict=True)
        ]
        return chart._replace(layers=[*chart.layers, *marks])

    @cached_property
    def _rate(self) -> Chart:
        """The share of the distance that a step keeps, at every rate."""
        directions = self.runners[0].portrait.directions
        curvatures = [each.curvature for each in directions]
        assert self.run.quadratic
        critical = self.run.quadratic.boundary / curvatures[-1]
        fastest = max(each.portrait.run.rate for each in self.runners)
        across = Range(Fraction(0), max(critical * Fraction(7, 5), fastest * Fraction(11, 10)))
        corners = [1 / c for c in curvatures if 1 / c < across.high]
        rates = sorted({*across.spaced(200), *corners, critical})
        styles: dict[str, Colour] = DIRECTIONS if curvatures[1:] else {"": "blue"}
        lines = [[(rate, each.kept(rate)) for rate in rates] for each in directions]
        top = max(1.2, lines[-1][-1][1])
        beyond = [(rate, 0, top) for rate in (critical, across.high)]
        layers = [
            Layer("band", beyond, "diverges", "red"),
            Layer("segments", [(0, 1, across.high, 1)], colour="grey", dashed=True),
            *(
                Layer("line", line, *style)
                for line, style in zip(lines, styles.items(), strict=True)
            ),
        ]
        axes = Axis("rate"), Axis("distance kept by a step")
        caption = _about_rate(self.run, len(directions))
        return Chart("rate", "What the rate does", *axes, layers, caption)

    def rate(self, runner: Runner, step: int | None) -> Chart:
        marks = []
        for each in self.runners:
            rate, faint = each.portrait.run.rate, step is not None and each is not runner
            kept = max(direction.kept(rate) for direction in each.portrait.directions)
            marks.append(Layer("marks", [(rate, kept, each.label)], "", each.colour, faint=faint))
        return self._rate._replace(layers=[*self._rate.layers, *marks])

    def digits(self, runner: Runner, step: int | None) -> Chart:
        layers = []
        for each in self.runners:
            counts = ((k, each.portrait.run[k].correct_digits) for k in each.upto(None))
            known = ((k, digits) for k, digits in counts if digits is not None)
            layers.append(Layer("path", known, each.label, each.colour))
        return Chart(
            "digits",
            "The same loop in floats",
            self._steps,
            Axis("correct digits", span=(0, 17)),
            layers,
        )


def _directions(portrait: Portrait) -> Chart:
    """Each principal direction by itself, on past the end of the run until it is done."""
    last = portrait.run.path.last
    ends = [each.done_by for each in portrait.directions]
    horizon = max(last, 1, *ends) if all(ends) else max(last, 1)
    steps = sampled(horizon, SAMPLES)
    lines = [[(k, each.left(k)) for k in steps] for each in portrait.directions]
    low, high = Range.of([Fraction(0), *(share for line in lines for _, share in line)])
    up = Range(max(low, Fraction(-3)), min(high, Fraction(3)))
    axis = step_axis(horizon, SAMPLES)
    layers = [
        Layer("line", line, *style) for line, style in zip(lines, DIRECTIONS.items(), strict=True)
    ]
    if horizon > last:
        layers.insert(
            0,
            Layer(
                "band",
                [(k, *up) for k in (max(last, axis.log), horizon)],
                f"past step {last:,}",
                "grey",
            ),
        )
    flat, steep = (each.curvature for each in portrait.directions)
    caption: Inline = [
        "The steepest direction curves about ",
        number_label(round_digits(steep / flat, 2)),
        " times as sharply as the flattest.",
        " It caps the rate, so the flattest crawls." * portrait.is_valley,
    ]
    title = "Two directions, two speeds"
    return Chart("directions", title, axis, Axis("share of the way left", span=up), layers, caption)


def _about_cost(run: Trace) -> str:
    if run.verdict == "converges" and run.looks_flat:
        return "It goes flat long before the end: the cost hardly changes along a valley floor."
    if run.verdict == "diverges" and not isinstance(run.least_loss, Undefined):
        return "A cost that goes on climbing means that the rate is too high."
    if run.verdict == "cycles":
        return "The run repeats itself, so the cost never settles at its least."
    if run.momentum or run.batch:
        cause = "momentum" if run.momentum else "mini-batches"
        return f"With {cause}, the cost need not fall at every step."
    return ""


def _about_rate(run: Trace, directions: int) -> str:
    if directions > 1:
        return "One rate must serve both directions, and the higher of the two lines sets the pace."
    if run.momentum:
        return "Lower is faster. Along the dip the run swings about the minimum."
    return "Lower is faster. To the left of the dip a step falls short; to the right it overshoots."
