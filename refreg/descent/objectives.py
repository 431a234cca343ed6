"""What descent minimizes. Each objective gives a value and a gradient, in any number type."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple, Protocol

from refreg.errors import unknown
from refreg.exact.linear import Matrix, Scalar, Vector, apply, dot
from refreg.exact.polynomials import Polynomial
from refreg.rows import Sample

Convert = Callable[[Fraction], Scalar]


class Objective(Protocol):
    def value(self, point: Vector) -> Scalar: ...

    def gradient(self, point: Vector, step: int = 0) -> list[Scalar]:
        """The slope at a point. Only mini-batches look at the step."""

    def hessian(self) -> Matrix | None:
        """The curvature, if it is the same at every point and step."""

    def converted(self, convert: Convert) -> Objective:
        """The same objective with its constants in another number type."""


class Curve:
    """A polynomial in one or more variables."""

    def __init__(
        self,
        polynomial: Polynomial,
        names: Sequence[str],
        partials: Sequence[Polynomial] | None = None,
    ) -> None:
        self.polynomial, self.names = polynomial, names
        self.partials = partials or [polynomial.derivative(name) for name in names]

    def value(self, point: Vector) -> Scalar:
        return self.polynomial(dict(zip(self.names, point, strict=True)))

    def gradient(self, point: Vector, step: int = 0) -> list[Scalar]:
        named = dict(zip(self.names, point, strict=True))
        return [partial(named) for partial in self.partials]

    def hessian(self) -> Matrix | None:
        return None if self.polynomial.degree > 2 else self.curvature([0] * len(self.names))

    def curvature(self, point: Vector, step: int = 0) -> Matrix:
        """The Hessian at one point."""
        return [slope.gradient(point) for slope in self._slopes]

    @cached_property
    def _slopes(self) -> list[Curve]:
        return [Curve(partial, self.names) for partial in self.partials]

    def converted(self, convert: Convert) -> Curve:
        partials = [partial.converted(convert) for partial in self.partials]
        return Curve(self.polynomial.converted(convert), self.names, partials)


class Loss(NamedTuple):
    """A multiple of the sum of squared errors."""

    name: str
    halved: bool
    averaged: bool

    def scale(self, n: int) -> Fraction:
        return Fraction(1, (2 if self.halved else 1) * (n if self.averaged else 1))


LOSSES = {
    loss.name: loss
    for loss in [
        Loss("sse", halved=False, averaged=False),
        Loss("half-sse", halved=True, averaged=False),
        Loss("mse", halved=False, averaged=True),
        Loss("half-mse", halved=True, averaged=True),
    ]
}


def find_loss(name: str) -> Loss:
    if name not in LOSSES:
        raise unknown("loss", name, LOSSES)
    return LOSSES[name]


class SquaredLoss(NamedTuple):
    """scale·Σ(ŷ − y)², from the sums alone: a step costs the same for any number of rows."""

    xtx: Matrix
    xty: Vector
    yty: Scalar
    scale: Scalar

    @classmethod
    def of(cls, sample: Sample, loss: Loss) -> SquaredLoss:
        return cls(*sample.normal_equations(), loss.scale(sample.moments.n))

    def value(self, point: Vector) -> Scalar:
        """Σ(Xw − y)² = wᵀXᵀXw − 2wᵀXᵀy + yᵀy."""
        pull = [a - 2 * b for a, b in zip(apply(self.xtx, point), self.xty, strict=True)]
        return self.scale * (dot(point, pull) + self.yty)

    def gradient(self, point: Vector, step: int = 0) -> list[Scalar]:
        """2Xᵀ(Xw − y) = 2(XᵀXw − Xᵀy)."""
        twice = 2 * self.scale
        return [twice * (a - b) for a, b in zip(apply(self.xtx, point), self.xty, strict=True)]

    def hessian(self) -> Matrix:
        return [[2 * self.scale * entry for entry in row] for row in self.xtx]

    def curvature(self, point: Vector, step: int = 0) -> Matrix:
        return self.hessian()

    def converted(self, convert: Convert) -> SquaredLoss:
        xtx = [list(map(convert, row)) for row in self.xtx]
        return SquaredLoss(
            xtx, list(map(convert, self.xty)), convert(self.yty), convert(self.scale)
        )


class Batches(NamedTuple):
    """Each step follows the gradient of the next batch. The loss is that of all the rows."""

    whole: Objective
    batches: Sequence[Objective]

    def value(self, point: Vector) -> Scalar:
        return self.whole.value(point)

    def gradient(self, point: Vector, step: int = 0) -> list[Scalar]:
        return self.batches[step % len(self.batches)].gradient(point)

    def hessian(self) -> Matrix | None:
        return self.whole.hessian() if len(self.batches) == 1 else None

    def curvature(self, point: Vector, step: int = 0) -> Matrix:
        """The Hessian of the batch that this step follows."""
        return self.batches[step % len(self.batches)].hessian() or []

    def converted(self, convert: Convert) -> Batches:
        return Batches(self.whole.converted(convert), [b.converted(convert) for b in self.batches])
