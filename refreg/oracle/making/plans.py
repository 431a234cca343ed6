"""From a plan, which says what kind of data to draw, to the inputs of any operation."""

from collections.abc import Callable
from fractions import Fraction
from functools import cached_property
from typing import Any, NamedTuple

from refreg.descent.objectives import LOSSES
from refreg.errors import Error
from refreg.exact.linear import dot, total, transpose
from refreg.least_squares import LeastSquares
from refreg.oracle.making.draws import SHAPES, Draw, power_of_ten, short
from refreg.oracle.making.twists import Twist
from refreg.oracle.operations import OPERATIONS, Inputs
from refreg.oracle.references.columns import moments_of
from refreg.oracle.references.fits import sample_of

Span = tuple[int, int]

TAME = 40  # how much of a sum of squares may cancel in a `basic` case


class Plan(NamedTuple):
    """A pair is a range to draw from."""

    n: Span = (6, 12)
    p: Span = (1, 3)  # predictors, for operations that take rows
    shape: str = "plain"
    scale: float = 1.0
    offset: float = 0.0
    twist: Twist | None = None
    nudge: float = 0.0  # how far each x is then moved, to be only nearly special
    slopes: tuple[float, float] | None = None  # by default, either sign
    noise: float = 3.0
    y_shape: str | None = None  # y drawn on its own, with no relation to x
    y_scale: float = 1.0
    y_offset: float = 0.0
    y_digits: int = 4
    window: Span = (2, 5)
    weights: Callable[[Draw], float] = lambda draw: short(draw.between(0.2, 5), 2)
    penalty: tuple[float, float] = (0.5, 30)
    loss: str | None = None
    start: float = 2.0  # the size of the starting point; 0 starts from zeros
    warm: float = 0.0  # if not 0, the start is instead about this far from the minimum
    pace: tuple[float, float] = (0.1, 0.6)  # the rate, as a share of one that surely converges
    steps: Span = (3, 5)
    momentum: tuple[float, float] = (0.3, 0.95)
    size: Span = (2, 5)
    degree: int = 2
    vary: Callable[[Draw], "Plan"] | None = None  # draws the plan itself


class Drawn:
    """One draw from a plan. It has an attribute for each input of each operation."""

    def __init__(self, plan: Plan, op: str, draw: Draw) -> None:
        plan = plan.vary(draw) if plan.vary else plan
        self.plan, self.op, self.draw = plan, op, draw
        self.n = draw.whole(*plan.n)
        count = draw.whole(*plan.p) if "rows" in OPERATIONS[op].inputs else 1
        self.bare = [SHAPES[plan.shape](draw, self.n) for _ in range(count)]
        columns = [[_placed(v, plan.scale, plan.offset) for v in column] for column in self.bare]
        columns = plan.twist(draw, columns) if plan.twist else columns
        if plan.nudge:
            columns = [[self._nudged(value, plan.nudge) for value in c] for c in columns]
        self.x, self.rows = columns[0], transpose(columns)
        self.loss = plan.loss or draw.pick(list(LOSSES))
        self.window, self.steps, self.size = (
            draw.whole(*span) for span in (plan.window, plan.steps, plan.size)
        )
        self.penalty = short(draw.between(*plan.penalty) * plan.scale * plan.scale, 2)
        self.momentum = short(draw.between(*plan.momentum), 2 if plan.momentum[1] <= 0.99 else 6)

    def inputs(self) -> Inputs:
        return {name: getattr(self, name) for name in OPERATIONS[self.op].inputs}

    def _nudged(self, value: float, gap: float) -> float:
        return short(value + gap * self.draw.between(1, 9), 13)

    @cached_property
    def _signal(self) -> list[float]:
        draw, span = self.draw, self.plan.slopes
        slopes = [short(draw.between(*span) if span else draw.signed(0.5, 2), 2) for _ in self.bare]
        level = 0 if self.op == "origin_fit" and self.plan.noise < 1 else draw.whole(-4, 6)
        return [level + dot(slopes, row) for row in transpose(self.bare)]

    def _response(self, values: list[float]) -> list[float]:
        plan = self.plan
        return [_placed(short(v, plan.y_digits), plan.y_scale, plan.y_offset) for v in values]

    @cached_property
    def y(self) -> list[float]:
        if self.plan.y_shape:
            return self._response(SHAPES[self.plan.y_shape](self.draw, self.n))
        return self._response([v + self.plan.noise * self.draw.bell() for v in self._signal])

    @property
    def predicted(self) -> list[float]:
        return self._response(self._signal)

    @property
    def weights(self) -> list[float]:
        return [self.plan.weights(self.draw) for _ in range(self.n)]

    @property
    def start(self) -> Any:
        if self.plan.warm:
            point = [self._nudged(w, self.plan.warm) for w in self._minimum()]
            return point[0] if self.op == "minimize" else point
        sizes = [1.0, *(1 / (self.plan.scale + abs(self.plan.offset)) for _ in self.rows[0])]
        point = [short(self.plan.start * self.draw.signed(0.2, 1) * s, 2) for s in sizes]
        return point[0] + self.plan.offset if self.op == "minimize" else point

    point = start

    def _minimum(self) -> list[float]:
        if self.op == "minimize":
            return [-self.polynomial[1] / (2 * self.polynomial[2])]
        return list(map(float, LeastSquares(sample_of(self.rows, self.y)).beta))

    @cached_property
    def polynomial(self) -> list[float]:
        """A bowl with its bottom near the offset. Higher terms are small beside the square."""
        draw, plan = self.draw, self.plan
        square = draw.between(1, 10)
        terms = [draw.signed(1, 5), draw.signed(0.5, 3) - 2 * square * plan.offset, square]
        terms += [draw.between(0.1, 0.5) / (k * k) for k in range(1, plan.degree - 1)]
        digits = 17 if plan.offset else 3
        return [short(term * plan.y_scale, digits) for term in terms[: plan.degree + 1]]

    @property
    def rate(self) -> float:
        """A share of 2/trace(H), which is at most the critical rate."""
        if self.op == "minimize":
            curvature = 2 * self.polynomial[min(2, self.plan.degree)]
        else:
            count = min(self.size, self.n) if self.op == "minibatch" else self.n
            mean_square = total(1 + dot(row, row) for row in self.rows) / self.n
            curvature = 2 * float(LOSSES[self.loss].scale(count)) * count * mean_square
        return short(self.draw.between(*self.plan.pace) * 2 / abs(curvature), 2)


def medley(draw: Draw) -> Plan:
    """Shapes, scales and settings in any combination."""
    rate, penalty = power_of_ten(-draw.whole(0, 6)), power_of_ten(draw.whole(-6, 6))
    return Plan(
        n=(5, draw.pick([8, 12, 40])),
        p=(1, 2),
        shape=draw.pick(list(SHAPES)),
        y_shape=draw.pick([None, draw.pick(list(SHAPES))]),
        scale=power_of_ten(draw.whole(-2, 2)),
        y_scale=power_of_ten(draw.whole(-4, 4)),
        window=(2, 12),
        penalty=(penalty, 9 * penalty),
        start=draw.pick([0, 2, 1000]),
        pace=(rate / 10, rate),
        steps=(1, 5),
        momentum=draw.pick([(0, 0), (0.01, 0.99), (0.99, 0.9999)]),
        size=(1, 9),
    )


def _placed(value: float, scale: float, offset: float) -> float:
    return (value if scale == 1 else short(value * scale, 15)) + offset


def is_tame(op: str, inputs: Inputs) -> bool:
    """Whether little cancels, so that even raw sums and the normal equations keep their digits.

    >>> is_tame("variance", {"x": [1.0, 2.0]}), is_tame("variance", {"x": [1001.0, 1002.0]})
    (True, False)
    """
    if op == "mean" or {"loss", "polynomial"} & set(inputs):
        return True
    columns = moments_of(**{name: inputs[name] for name in ("x", "y") if name in inputs})
    every = range(len(columns.names))
    if any(columns.products[i][i] >= TAME * columns.scatter(i, i) for i in every):
        return False
    return _fits_tamely(op, inputs) if op == "line" or "rows" in inputs else True


def _fits_tamely(op: str, inputs: Inputs) -> bool:
    rows = inputs.get("rows") or [[x] for x in inputs["x"]]
    sample = sample_of(rows, inputs["y"], inputs.get("weights"), op != "origin_fit")
    try:
        model = LeastSquares(sample, Fraction(inputs.get("penalty", 0)))
    except Error:
        return False
    diagonal = [row[j] for j, row in enumerate(model.matrix)]
    inflation = max(a * b for a, b in zip(diagonal, model.system.inverse_diagonal, strict=True))
    steady = not model.aliased and inflation < TAME and model.yty < TAME * TAME * model.sse
    return steady and (op == "ridge" or not _has_faint_t(model))


def _has_faint_t(model: LeastSquares) -> bool:
    """The usual route to a p-value, through df/(df + t²), rounds a tiny t away."""
    pairs = zip(model.beta, model.system.inverse_diagonal, strict=True)
    return any(0 < beta * beta * 10**6 < model.sse * inverse for beta, inverse in pairs)
