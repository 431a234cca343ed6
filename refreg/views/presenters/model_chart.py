"""The model that a run is moving, among its data."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import cache, cached_property

from refreg.descent.portrait import Portrait
from refreg.descent.problems import DataProblem
from refreg.descent.terrain import Pair, Range, near, root
from refreg.exact.linear import dot
from refreg.exact.values import Number, Undefined
from refreg.spread import evenly, extent
from refreg.views.document import Axis, Chart, Layer
from refreg.views.presenters.ground_charts import Runner

TRAIL = 8  # the first steps stay in view, faintly
FEW_ROWS = 40  # up to this many, each error is drawn


class Model:
    """For data with one predictor. Where only their sums are known, the mean stands for them."""

    def __init__(self, runners: Sequence[Runner], data: DataProblem) -> None:
        self.runners, self.run = runners, runners[0].portrait.run
        self.design, self.moments, self.rows = data.sample
        self._trail = cache(self._find_trail)

    def _extent(self, column: int) -> tuple[Fraction, Fraction]:
        if self.rows:
            return extent(self.rows.chunks(), column)
        mean = self.moments.sums[column] / self.moments.n
        reach = 2 * root(self.moments.scatter(column, column) / self.moments.n)
        return mean - reach, mean + reach

    @cached_property
    def _xs(self) -> list[Fraction]:
        xs = evenly(*Range.of([*self._extent(0), *(x for (x,) in self.run.settings.predict_at)]))
        return xs[::2] if self.design.degree > 1 else [xs[0], xs[-1]]

    def _through(self, xs: Sequence[Fraction], point: Mapping[str, Number]) -> list[Pair]:
        weights = list(map(near, point.values()))
        return [(x, dot(weights, self.design.expand([x]))) for x in xs]

    @cached_property
    def _ground(self) -> tuple[list[Layer], Range]:
        """What stays still, and the heights that hold it and the start."""
        if self.rows:
            layers = [Layer("dots", (chunk[:2] for chunk in self.rows.chunks()), "data", "blue")]
        else:
            mean = [self.moments.sums[column] / self.moments.n for column in (0, -1)]
            layers = [Layer("marks", [mean], "mean of the data", "blue")]
        seen = self._through(self._xs, self.run[0].point)
        if not isinstance(self.run.optimum, Undefined):
            seen += (best := self._through(self._xs, self.run.optimum))
            layers.append(Layer("line", best, "least squares", "ink", dashed=True))
        return layers, Range.of([*self._extent(-1), *(y for _, y in seen)])

    def _find_trail(self, portrait: Portrait, count: int) -> Layer:
        lines = [self._through(self._xs, portrait.run[k].point) for k in range(count)]
        colour = next(each.colour for each in self.runners if each.portrait is portrait)
        return Layer("contours", lines, colour=colour, faint=True)

    def line(self, runner: Runner, step: int | None) -> Chart:
        (ground, up), alone = self._ground, step is not None or len(self.runners) == 1
        layers = list(ground)
        for each in [runner] if alone else self.runners:
            run, now = each.portrait.run, each.upto(step)[-1]
            if alone:
                layers += [self._trail(each.portrait, min(now, TRAIL)), *self._errors(each, now)]
            label = f"step {now:,}" if alone else each.label
            layers.append(
                Layer("line", self._through(self._xs, run[now].point), label, each.colour)
            )
            predicted = [(x, run.predict(x, now)) for (x,) in run.settings.predict_at]
            layers.append(Layer("marks", [(x, y, y) for x, y in predicted], colour=each.colour))
        across = Axis(self.design.predictors[0], span=(self._xs[0], self._xs[-1]))
        shape = "line" if self.design.degree == 1 else "curve"
        title = f"The {shape} among the data"
        caption = f"Each step gives a new {shape}. The faint ones are the first few." * alone
        return Chart("line", title, across, Axis(self.design.response, span=up), layers, caption)

    def _errors(self, runner: Runner, step: int) -> list[Layer]:
        if not self.rows or self.run.n > FEW_ROWS:
            return []
        xs, ys = zip(*self.rows, strict=True)
        model = self._through(xs, runner.portrait.run[step].point)
        segments = [(x, y, *fitted) for x, y, fitted in zip(xs, ys, model, strict=True)]
        if not (size := self.run.batch):
            return [Layer("segments", segments, "errors", "grey")]
        first = step % self.run.problem.period * size
        return [Layer("segments", segments[first : first + size], "next batch", "grey")]
