"""Mistakes in a descent loop."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cache, partial

from refreg.descent.objectives import Batches, Objective, SquaredLoss
from refreg.descent.rule import Rule, State
from refreg.exact.linear import Matrix, Vector, apply, dot, transpose
from refreg.exact.values import nearest_float
from refreg.oracle.mistakes.catalogue import Catalogue
from refreg.oracle.mistakes.looping import Altered, Loop

LOOPS = Catalogue[Loop, Loop]()
HALF = Fraction(1, 2)


def _in_turns(order: str) -> type[Rule]:
    class InTurns(Rule):
        def advance(self, state: State, step: int = 0) -> State:
            first, *rest = range(len(state.point))
            turns = [[first], *([j] for j in rest)] if "singly" in order else [[first], rest]
            for turn in turns[:: -1 if "backwards" in order else 1]:
                parts = zip(state, super().advance(state, step), strict=True)
                state = State(
                    *([new[j] if j in turn else w for j, w in enumerate(old)] for old, new in parts)
                )
            return state

    return InTurns


@LOOPS.mistake(
    "sequential-update",
    "One parameter was updated first, and the next one's gradient saw its new value.",
    "Compute every gradient from the old point, then update them all.",
)
def _(loop: Loop) -> Iterator[Loop]:
    for order in ("singly", "singly, backwards", "in two", "in two, backwards"):
        yield loop.with_rule(_in_turns(order))


@LOOPS.mistake(
    "wrong-sign",
    "The step goes up the gradient, as it does when the residual is written y − ŷ and subtracted.",
    "Use the residual ŷ − y, and subtract rate·gradient.",
)
def _(loop: Loop) -> Iterator[Loop]:
    yield loop.with_gradient(lambda gradient: [-g for g in gradient])


def _scaled(loop: Loop, *factors: Fraction | int) -> Iterator[Loop]:
    """The gradient multiplied by each factor: alone, and with the loss."""
    for factor in factors:
        times = partial(lambda factor, gradient: [factor * g for g in gradient], factor)
        yield from (loop.with_gradient(times), loop.with_gradient(times, factor))


@LOOPS.mistake(
    "factor-of-two",
    "The gradient is twice, or half, the derivative of this loss.",
    "Differentiating a square gives a 2, which only a ½ in the loss cancels.",
)
def _(loop: Loop) -> Iterator[Loop]:
    return _scaled(loop, 2, HALF)


@LOOPS.mistake(
    "sum-for-mean",
    "The gradient is n times too large: it is summed over the rows and never divided by n.",
    "Divide it by the number of rows.",
)
def _(loop: Loop) -> Iterator[Loop]:
    return _scaled(loop, *[loop.n] * bool(loop.n))


@LOOPS.mistake(
    "extra-mean",
    "The gradient is divided by n once too often.",
    "Divide by n once for a mean loss, and not at all for a sum.",
)
def _(loop: Loop) -> Iterator[Loop]:
    return _scaled(loop, *([Fraction(1, loop.n)] if loop.n else []))


@LOOPS.mistake(
    "divides-by-columns",
    "The gradient is divided by the number of columns where the number of rows belongs.",
    "Take n from the rows, as in len(y).",
)
def _(loop: Loop) -> Iterator[Loop]:
    return _scaled(loop, *([Fraction(loop.n, len(loop.start))] if loop.n else []))


@LOOPS.mistake(
    "loss-on-another-scale",
    "The loss that is reported is a multiple of the one that the steps descend.",
    "Use the same ½ and the same 1/n in the loss as in its gradient.",
)
def _(loop: Loop) -> Iterator[Loop]:
    for two in (1, 2, HALF) if loop.n else ():
        for rows in (1, loop.n, Fraction(1, loop.n))[two == 1 :]:
            yield loop.with_gradient(list, two * rows)


@LOOPS.mistake(
    "gradient-not-reset",
    "Each step's gradient is added onto the last one's.",
    "Set the gradient to zero at the start of every step (in PyTorch, zero_grad).",
)
def _(loop: Loop) -> Iterator[Loop]:
    # A total that is divided by n in place carries over an nth of itself.
    for kept in (1, Fraction(1, loop.n or 1)) if not loop.rule.momentum else ():
        yield loop._replace(rule=Rule(loop.rule.objective, loop.rule.rate, kept))


@LOOPS.mistake(
    "stale-residuals",
    "Every step uses the gradient at the start: it, or the residuals, are computed only once.",
    "Recompute the predictions and the gradient inside the loop.",
)
def _(loop: Loop) -> Iterator[Loop]:
    first = cache(lambda step: loop.rule.gradient(loop.start, step))
    period = len(getattr(loop.rule.objective, "batches", "1"))
    yield loop.with_objective(lambda base: Altered(base, lambda f, w, k: first(k % period)))


@LOOPS.mistake(
    "broadcast-residuals",
    "A column of shape (n, 1) minus a vector of shape (n,) made an n × n table of residuals.",
    "Give the predictions and y the same shape, as ravel() does.",
)
def _(loop: Loop) -> Iterator[Loop]:
    def every_pair(loss: SquaredLoss) -> SquaredLoss:
        ybar = loss.xty[0] / loss.xtx[0][0]  # each x now meets every y
        return loss._replace(xty=[total * ybar for total in loss.xtx[0]])

    if loop.has_intercept:
        yield loop.with_sums(every_pair)
        yield next(_scaled(loop.with_sums(every_pair), loop.n))  # summed, and divided by n alone


@LOOPS.mistake(
    "x-missing",
    "The slope's gradient is the intercept's: the residuals are not multiplied by x.",
    "Multiply each residual by its x before summing.",
)
def _(loop: Loop) -> Iterator[Loop]:
    if loop.has_intercept:
        yield loop.with_gradient(lambda gradient: [gradient[0]] * len(gradient))


@LOOPS.mistake(
    "squared-error-as-gradient",
    "The gradient is built from the squared residuals.",
    "The square belongs to the loss: its derivative has the residual itself.",
)
def _(loop: Loop) -> Iterator[Loop]:
    sample = loop.sample
    if not sample or not (rows := sample.rows) or isinstance(loop.rule.objective, Batches):
        return

    @cache
    def columns() -> Matrix:
        table = ([*sample.design.expand(row[:-1]), row[-1]] for row in rows)
        return transpose([list(map(nearest_float, row)) for row in table])

    def slope(loss: Objective, point: Vector, step: int) -> Sequence[float]:
        assert isinstance(loss, SquaredLoss)
        if not all(abs(w) < float("inf") for w in point):
            return point
        squares = [r * r for r in apply(transpose(columns()), [*point, -1])]
        return [2 * loss.scale * dot(squares, x) for x in columns()[:-1]]

    yield loop.with_objective(lambda base: Altered(base, slope, affine=False))


@LOOPS.mistake(
    "intercept-updated-twice",
    "The intercept takes the same step more than once, as it does inside a loop over parameters.",
    "Update it once a step.",
)
def _(loop: Loop) -> Iterator[Loop]:
    if loop.has_intercept:
        yield loop.with_gradient(lambda g: [2 * g[0], *g[1:]])
        yield loop.with_gradient(lambda g: [len(g) * g[0], *g[1:]])


@LOOPS.mistake(
    "intercept-not-updated",
    "The intercept never moves from its start.",
    "Update it too: its gradient is the same sum, without the x.",
)
def _(loop: Loop) -> Iterator[Loop]:
    if loop.has_intercept:
        yield loop.with_gradient(lambda g: [0 * g[0], *g[1:]])


@LOOPS.mistake(
    "integer-division",
    "Nothing moves: the gradient is multiplied by 0, which is what 1/n is in integers.",
    "Write 1.0/n, and check that the update is assigned.",
)
def _(loop: Loop) -> Iterator[Loop]:
    return _scaled(loop, *[0] * bool(loop.n))


@LOOPS.mistake(
    "error-adds",
    "The error is written y + ŷ.",
    "The error is the difference, ŷ − y.",
)
def _(loop: Loop) -> Iterator[Loop]:
    if loop.sample:
        added = loop.with_sums(lambda loss: loss._replace(xty=[-s for s in loss.xty]))
        yield added
        right = loop.rule.objective  # or only in the loss that is reported
        yield added.with_objective(lambda base: Altered(base, lambda f, w, k: right.gradient(w, k)))
