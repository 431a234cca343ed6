"""A run as its pictures see it. These numbers only place ink: no figure is read from them."""

from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal
from fractions import Fraction
from functools import cached_property
from itertools import pairwise
from math import isqrt
from typing import NamedTuple

from refreg.descent.directions import Direction, extremes
from refreg.descent.run import Trace
from refreg.descent.terrain import Pair, Range, decimal, ellipse, level_lines, near, tangent
from refreg.exact.linear import Matrix, Symmetric, Vector, apply, dot, transpose
from refreg.exact.rounding import round_digits
from refreg.exact.values import Undefined

SAMPLES = 300
GROWTH = 4  # how far a run may spread before the window is drawn back
MOST_SCENES = 12
MOST_TERMS = 30  # for which the principal directions are worth finding
RINGS = 5  # inside the highest point of the run, and as many outside
ASPECT = Fraction(3, 2)


def sampled(last: int, count: int) -> list[int]:
    """About so many steps: every one at first, and then ever further apart.

    >>> sampled(3, 8), sampled(1000, 8)
    ([0, 1, 2, 3], [0, 1, 2, 3, 4, 16, 63, 250, 1000])
    """
    if last <= count:
        return list(range(last + 1))
    half = count // 2
    later = (half * (last / half) ** (i / half) for i in range(half))
    rounded = {int(round_digits(round(k), 2)) for k in later}
    return sorted({*range(half), *(k for k in rounded if k < last), last})


class Scene(NamedTuple):
    """A window on the run, which serves up to a step."""

    until: int
    window: Sequence[Range]


class Portrait:
    """The run on a line or in a plane. More parameters are seen along two principal directions."""

    def __init__(self, run: Trace, also: Sequence[int] = ()) -> None:
        self.run = run
        count = max(40, min(SAMPLES, 30_000 // (run.problem.operations + 1)))
        self.steps = sorted({*sampled(run.path.last, count), *also})
        self.projected = len(run.names) > 2
        self._units = [Fraction(1), *map(near, run.scaling.stdevs)] if run.scaling else None

    @cached_property
    def points(self) -> Mapping[int, Sequence[Fraction]]:
        if self.projected:
            return {
                k: [each.distance * each.left(k) for each in self.directions] for k in self.steps
            }
        return {k: list(map(near, values)) for k, values in self.values.items()}

    @cached_property
    def losses(self) -> Mapping[int, Decimal]:
        return {k: decimal(self.run[k].loss) for k in self.steps}

    @cached_property
    def values(self) -> Mapping[int, Sequence[Decimal]]:
        """The parameters, on the scale on which descent moves."""
        return {k: list(map(decimal, self.run[k].moving.point.values())) for k in self.steps}

    @cached_property
    def goal(self) -> Sequence[Fraction] | None:
        if self.projected:
            return [Fraction(0)] * 2
        best = self.run.standardized_optimum or self.run.optimum
        return None if isinstance(best, Undefined) else list(map(near, best.values()))

    def height(self, point: Vector) -> Fraction:
        if self._units:
            point = [w / unit for w, unit in zip(point, self._units, strict=True)]
        return Fraction(self.run.problem.whole.value(point))

    @cached_property
    def directions(self) -> list[Direction]:
        """The flattest and the steepest that the run moves in; one, if they are the same."""
        quadratic = self.run.quadratic
        return extremes(quadratic) if quadratic and len(self.run.names) <= MOST_TERMS else []

    @property
    def is_valley(self) -> bool:
        curvatures = [each.curvature for each in self.directions]
        return bool(curvatures) and curvatures[-1] > 25 * curvatures[0]

    # The window

    @cached_property
    def scenes(self) -> list[Scene]:
        """One window, unless the run blows up: then it is drawn back, a few times over."""
        seen = [self.points[0], *([self.goal] if self.goal else [])]
        scenes: list[Scene] = []
        room = _room([*seen, *(self.points[k] for k in self.steps[1:2])])
        for before, k in pairwise(self.steps):
            wider = _bounds([*seen, self.points[k]])
            if self.blows_up and any(a.size > most for a, most in zip(wider, room, strict=True)):
                scenes.append(Scene(before, self.window(seen)))
                if len(scenes) == MOST_SCENES or max(a.size for a in wider) > 10**99 * max(room):
                    return scenes
                room = _room([*seen, self.points[k]])
            seen = [*transpose(wider)]
        return [*scenes, Scene(self.steps[-1], self.window(seen))]

    @cached_property
    def blows_up(self) -> bool:
        if self.run.verdict != "unknown":
            return self.run.verdict == "diverges"
        sizes = [max(abs(near(w)) for w in self.values[k]) for k in self.steps]
        first, last = (abs(near(self.losses[self.steps[i]])) for i in (0, -1))
        return sizes[-1] > 20 * max(sizes[:3]) and last > 20 * first

    def scene(self, step: int | None) -> Scene:
        """The window for a step; for the run as a whole, the one that holds its first few."""
        step = min(self.steps[-1], 5 if self.run.quadratic else 1) if step is None else step
        return next((each for each in self.scenes if step <= each.until), self.scenes[-1])

    def window(self, points: Sequence[Vector]) -> list[Range]:
        """Room for these points, and for enough of the ground to show its shape."""
        if self.goal and (len(self.goal) == 1 or not self.run.data or self.run.scaling):
            beyond, goal = Fraction(1, len(self.goal)), self.goal  # some of the far side, too
            points = [
                *points,
                *([g + beyond * (g - w) for g, w in zip(goal, p, strict=True)] for p in points),
            ]
        elif not self.goal and len(points[0]) == 1:
            points = [*points, *self._turns(_bounds(points)[0])]
        axes = _bounds(points)
        reach = max(axis.size for axis in axes) or max(map(abs, points[0])) or Fraction(2)
        if len(axes) == 1:
            return [axes[0].resized(reach * Fraction(6, 5))]
        margin = Fraction(6, 5) if self.goal else Fraction(2)
        if not self.is_square(axes):
            return [axis.resized(axis.size * Fraction(7, 5)) for axis in axes]
        tall = margin * (max(axes[0].size / ASPECT, axes[1].size) or reach)
        return [axes[0].resized(tall * ASPECT), axes[1].resized(tall)]

    def is_square(self, axes: Sequence[Range]) -> bool:
        """Whether both axes can be to one scale, and still show the run."""
        small, large = sorted(axis.size for axis in axes)
        return not small or large < 12 * small

    def _turns(self, seen: Range) -> Iterator[list[Fraction]]:
        """Nearby hills and valleys of a curve, so that the other valley is in the picture."""
        reach = 6 * (max(seen.size, *map(abs, seen)) or Fraction(1))
        slope = self.run.problem.whole.gradient
        signs = [(x, slope([x])[0] > 0) for x in seen.resized(reach).spaced(120)]
        for (a, rising), (b, still) in pairwise(signs):
            if rising != still:
                yield from ([a - reach / 40], [b + reach / 40])

    # The ground

    def curve(self, across: Range) -> tuple[list[Pair], Range]:
        """The function of one parameter, and the heights worth showing."""
        samples = [(x, self.height([x])) for x in across.resized(across.size * 11 / 10).spaced(160)]
        inner = Range.of(y for _, y in samples[18:-18])
        return samples, inner.resized(inner.size * Fraction(11, 10) or Fraction(2))

    def on_curve(self, step: int) -> Pair:
        return self.points[step][0], near(self.losses[step])

    def tangent(self, step: int, across: Range, up: Range) -> list[Pair]:
        slope = self.run.problem.whole.gradient(self.points[step])[0]
        return tangent(self.on_curve(step), slope, across, up)

    def contours(self, window: Sequence[Range]) -> Iterator[list[Pair]]:
        if (bowl := self._bowl) and self.goal:
            inside = [p for p in self.points.values() if _holds(window, p)]
            offsets = [[w - g for w, g in zip(p, self.goal, strict=True)] for p in inside]
            heights = [dot(d, apply(bowl, d)) for d in offsets]
            corner = [axis.size / 4 for axis in window]
            top = max(dot(corner, apply(bowl, corner)) / 4, *heights, 0)
            levels = [top * Fraction(k, RINGS) ** 2 for k in range(2 * RINGS, 0, -1)]
            if heights and self.is_valley and heights[-1] < levels[-1]:
                levels += [heights[-1] * size**2 for size in (2, 1, Fraction(1, 2))]
            return (ellipse(bowl, self.goal, level) for level in levels if level)
        across, up = (axis.resized(axis.size * Fraction(5, 4)) for axis in window)
        cells = max(8, min(64, isqrt(150_000 // (self.run.problem.operations + 1))))
        return level_lines(self.height, across, up, cells)

    @property
    def _bowl(self) -> Matrix | None:
        """The Hessian in the picture's coordinates, if its contours are ellipses."""
        if self.projected:
            flat, steep = self.directions
            return [[flat.curvature, 0], [0, steep.curvature]]
        hessian, (s, t) = self.run.problem.whole.hessian(), self._units or [Fraction(1)] * 2
        if not hessian or not Symmetric(hessian).definite:
            return None
        (a, b), (_, d) = hessian
        return [[a / (s * s), b / (s * t)], [b / (s * t), d / (t * t)]]


def _bounds(points: Sequence[Vector]) -> list[Range]:
    return [Range.of(values) for values in zip(*points, strict=True)]


def _room(points: Sequence[Vector]) -> list[Fraction]:
    sizes = [max(axis.size, abs(w)) for axis, w in zip(_bounds(points), points[0], strict=True)]
    return [GROWTH * max(size, max(sizes) / 500) for size in sizes]


def _holds(window: Sequence[Range], point: Vector) -> bool:
    return all(axis.low <= w <= axis.high for axis, w in zip(window, point, strict=True))
