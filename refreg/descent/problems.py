"""What a run descends on: a formula, or a model's loss on data."""

from collections.abc import Iterator
from fractions import Fraction
from functools import cached_property
from itertools import islice

from refreg.descent.objectives import Batches, Curve, Loss, Objective, SquaredLoss
from refreg.errors import Error, quoted
from refreg.exact.formulas import Formula
from refreg.exact.linear import Vector, dot
from refreg.exact.sums import over_one_denominator
from refreg.exact.values import Number, Rational, as_number, defined, sqrt
from refreg.moments import Moments
from refreg.rows import Sample


class FormulaProblem:
    """A polynomial to minimize."""

    scales = None
    period = 1

    def __init__(self, formula: Formula) -> None:
        if not formula.variables:
            raise Error("the formula has no variable to descend on")
        self.formula, self.names = formula, formula.variables
        self.objective = self.whole = Curve(formula.polynomial, self.names)
        self.degree = formula.polynomial.degree
        terms = [monomial for partial in self.objective.partials for monomial in partial.terms]
        self.operations = sum(1 + sum(2 * k.bit_length() - 1 for _, k in term) for term in terms)


class Scaling:
    """Between a model on x and the same model on z = (x − x̄)/s.

    The run itself is on centred x, where nothing is irrational: there the intercept is already
    the standardized one, and each slope is still the original one.
    """

    def __init__(self, moments: Moments, ddof: int) -> None:
        columns = range(len(moments.names) - 1)
        self.ddof = ddof
        self.means = [defined(moments.mean(i)) for i in columns]
        self.variances = [defined(moments.variance(i, ddof)) for i in columns]
        if 0 in self.variances:
            name = moments.names[self.variances.index(Rational(0))]
            raise Error(f"{quoted(name)} is constant, so it cannot be standardized")
        self.stdevs = [sqrt(variance) for variance in self.variances]
        self.rate_scales = [Fraction(1), *(1 / variance for variance in self.variances)]

    def centred(self, point: Vector) -> list[Fraction]:
        return [point[0] + dot(self.means, point[1:]), *point[1:]]

    def on_centred(self, weights: Vector) -> list[Fraction]:
        """The weights on a centred point that give what these give on the original one."""
        pairs = zip(weights[1:], self.means, strict=True)
        return [weights[0], *(weight - weights[0] * mean for weight, mean in pairs)]

    def original(self, point: Vector) -> list[Number]:
        return [as_number(point[0] - dot(self.means, point[1:])), *map(as_number, point[1:])]

    def original_gradient(self, gradient: Vector) -> list[Number]:
        pairs = zip(gradient, [0, *self.means], strict=True)
        return [as_number(g + mean * gradient[0]) for g, mean in pairs]

    def standardized(self, point: Vector) -> list[Number]:
        return [as_number(w * s) for w, s in zip(point, [1, *self.stdevs], strict=True)]

    def standardized_gradient(self, gradient: Vector) -> list[Number]:
        return [as_number(g / s) for g, s in zip(gradient, [1, *self.stdevs], strict=True)]


class DataProblem:
    """The loss of a linear model. `ddof` standardizes x; `batch` rows are used at each step."""

    degree = 2

    def __init__(
        self,
        sample: Sample,
        loss: Loss,
        *,
        ddof: int | None = None,
        batch: int | None = None,
        steps: int = 0,
    ) -> None:
        n = sample.moments.n
        if not n:
            raise Error("there are no data")
        if ddof is not None and not sample.design.intercept:
            raise Error("standardizing moves x to its mean, which needs an intercept")
        self.sample, self.loss, self.names = sample, loss, sample.design.terms
        self.batch = batch if batch and batch < n else None
        if self.batch and not sample.rows:
            raise Error("mini-batches need the rows, and only their sums are known")
        self.period, self._steps = -(-n // (self.batch or n)), steps
        self.operations = 2 * len(self.names) * (len(self.names) + 1)
        self.scaling = None if ddof is None else Scaling(sample.moments, ddof)
        self.scales = self.scaling.rate_scales if self.scaling else None
        self.whole = self._loss_on(sample.moments)

    @cached_property
    def objective(self) -> Objective:
        if not self.batch:
            return self.whole
        return Batches(self.whole, list(islice(self._batches(), self._steps + 2)))

    def _batches(self) -> Iterator[SquaredLoss]:
        rows = iter(self.sample.rows or ())
        while batch := list(islice(rows, self.batch)):
            columns = [over_one_denominator(column) for column in zip(*batch, strict=True)]
            yield self._loss_on(self.sample.design.summarize(columns))

    def _loss_on(self, moments: Moments) -> SquaredLoss:
        if self.scaling:
            moments = moments.rescaled([*self.scaling.means, Fraction(0)])
        return SquaredLoss.of(Sample(self.sample.design, moments), self.loss)


Problem = FormulaProblem | DataProblem
