"""How a run gets on: its cost, its parameters and its correct digits, step by step."""

from collections.abc import Sequence
from functools import cache

from refreg.descent.portrait import Portrait
from refreg.descent.remedies import looks_flat
from refreg.descent.run import Trace
from refreg.descent.terrain import Range, near
from refreg.exact.values import Undefined
from refreg.views.document import Axis, Chart, Colour, Inline, Layer
from refreg.views.equations import Constant
from refreg.views.presenters.ground_charts import LABEL_DIGITS, Runner
from refreg.views.presenters.steps import labels, loss_symbol

LONG_RUN = 2000  # past this many steps, they go on a log axis
WIDE_RANGE = 1000  # and so does a cost that changes by this factor
FIRST_FEW = 5
STAGES = (20, 200)
COLOURS: Sequence[Colour] = ("orange", "green", "purple", "red", "sky", "ink", "grey", "blue")


def step_axis(last: int, long: int = LONG_RUN) -> Axis:
    log = last > long
    return Axis("step" + " (log scale)" * log, log, (int(log), max(last, 1)))


def titled(title: Inline, runner: Runner, runners: Sequence[Runner]) -> Inline:
    """A picture with room for one run says which of several it shows."""
    return [title, ", at ", runner.label] if runners[1:] else title


class Progress:
    def __init__(self, runners: Sequence[Runner]) -> None:
        self.runners, self.run = runners, runners[0].portrait.run
        self._last = max(each.portrait.run.path.last for each in runners)
        self._costs, self._values = cache(self._find_costs), cache(self._find_values)

    def _steps(self, step: int | None) -> Axis:
        """Early in a long run the axis stops short, or its first steps would all be in one spot."""
        early = (k for k in STAGES if step is not None and step <= k <= self._last // 3)
        return step_axis(next(early, self._last))

    def _among_others(self, runner: Runner) -> list[int]:
        """A run that blows up would flatten the rest, so beside them it is cut short."""
        all_do = all(each.portrait.blows_up for each in self.runners)
        return runner.upto(FIRST_FEW if runner.portrait.blows_up and not all_do else None)

    def _find_costs(self, chosen: Portrait | None) -> tuple[Axis, list[Layer]]:
        layers = []
        for each in self.runners:
            steps = each.upto(None) if each.portrait is chosen else self._among_others(each)
            line = [(k, each.portrait.losses[k]) for k in steps]
            label = each.label if self.runners[1:] else ""
            layers.append(Layer("path", line, label, each.colour, faint=bool(chosen)))
        low, high = Range.of(near(loss) for layer in layers for _, loss in layer.items)
        log = low > 0 and high > WIDE_RANGE * low
        if not isinstance(least := self.run.least_loss, Undefined) and (least > 0 or not log):
            rule = [(k, least) for k in (0, 1, max(self._last, 1))]
            layers.insert(0, Layer("line", rule, "least", "blue", dashed=True))
        return Axis([loss_symbol(self.run), " (log scale)" * log], log), layers

    def cost(self, runner: Runner, step: int | None) -> Chart:
        run = runner.portrait.run
        axis, layers = self._costs(None if step is None else runner.portrait)
        if step is not None:
            so_far = [(k, runner.portrait.losses[k]) for k in runner.upto(step)]
            now = [(*so_far[-1], Constant(run[step].loss, LABEL_DIGITS))]
            layers = [*layers, Layer("path", so_far, "", runner.colour, framed=False)]
            layers.append(Layer("marks", now, "", runner.colour, framed=False))
        caption = "" if step is None and self.runners[1:] else _about_cost(run)
        return Chart("cost", "The cost, step by step", self._steps(step), axis, layers, caption)

    def _find_values(self, portrait: Portrait) -> list[Layer]:
        named = zip(labels(self.run).values(), COLOURS, strict=False)
        return [
            Layer("path", [(k, values[i]) for k, values in portrait.values.items()], *style)
            for i, style in enumerate(named)
        ]

    def parameters(self, runner: Runner, step: int | None) -> Chart:
        (name, *others), layers = labels(self.run).values(), self._values(runner.portrait)
        axis = Axis(["standardized " * bool(self.run.scaling), "value" if others else name])
        title = titled("The parameters" if others else name, runner, self.runners)
        if step is not None:
            here = zip(runner.portrait.values[step], COLOURS, strict=False)
            layers = [*layers, *(Layer("marks", [(step, w)], "", colour) for w, colour in here)]
        elif not others and self.runners[1:]:
            title, layers = name, list(map(self._one_value, self.runners))
        more = f"The first {len(COLOURS)} of {len(others) + 1}." * (len(others) >= len(COLOURS))
        return Chart("parameters", [title, ", step by step"], self._steps(step), axis, layers, more)

    def _one_value(self, runner: Runner) -> Layer:
        line = [(k, runner.portrait.values[k][0]) for k in self._among_others(runner)]
        return Layer("path", line, runner.label, runner.colour)

    def digits(self, runner: Runner, step: int | None) -> Chart:
        layers = []
        for each in self.runners:
            counts = ((k, each.portrait.run[k].correct_digits) for k in each.upto(step))
            known = ((k, digits) for k, digits in counts if digits is not None)
            layers.append(Layer("path", known, each.label, each.colour))
        axis = Axis("correct digits", span=(0, 17))
        return Chart("digits", "The same loop in floats", self._steps(step), axis, layers)


def _about_cost(run: Trace) -> str:
    if run.verdict == "converges" and looks_flat(run):
        return "It goes flat long before the end: the cost hardly changes along a valley floor."
    if run.verdict == "diverges" and not isinstance(run.least_loss, Undefined):
        return "A cost that goes on climbing means that the rate is too high."
    if run.verdict == "cycles":
        return "The run swings for ever, so the cost never settles at its least."
    if run.momentum or run.batch:
        cause = "momentum" if run.momentum else "mini-batches"
        return f"With {cause}, the cost need not fall at every step."
    return ""
