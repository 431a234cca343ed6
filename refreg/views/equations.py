"""Formulas as small trees, which can be evaluated as well as printed."""

from __future__ import annotations

import math
from collections.abc import Sequence
from fractions import Fraction
from typing import Any, TypeAlias

from refreg.errors import Error
from refreg.exact.values import Real, as_number, sqrt

Operand: TypeAlias = "Expression | int | Fraction | Real"


class Expression:
    """Python's operators build the tree: `Symbol("x") - Constant(2) * 3`."""

    def evaluate(self) -> Any:
        """The exact value of a tree that holds no symbol."""
        raise Error("only numbers can be evaluated")

    def __add__(self, other: Operand) -> Expression:
        return Sum([*(self.terms if isinstance(self, Sum) else [self]), other])

    def __sub__(self, other: Operand) -> Expression:
        return self + Negation(other)

    def __neg__(self) -> Expression:
        return Negation(self)

    def __mul__(self, other: Operand) -> Expression:
        return Product([self, other])

    def __truediv__(self, other: Operand) -> Expression:
        return Quotient(self, other)

    def __pow__(self, exponent: int) -> Expression:
        return self if exponent == 1 else Power(self, exponent)


def expression(operand: Operand) -> Expression:
    return operand if isinstance(operand, Expression) else Constant(operand)


class Constant(Expression):
    """A number. `digits` is how many suit it, unless the user asks for others."""

    def __init__(self, value: int | Fraction | Real, digits: int | None = None) -> None:
        self.value, self.digits = as_number(value), digits

    def evaluate(self) -> Any:
        return self.value


class Symbol(Expression):
    """A name, which may be a user's text: x, x₁, x̄ (accent "bar") or ŷ (accent "hat")."""

    def __init__(self, name: str, subscript: int | str = "", accent: str = "") -> None:
        if isinstance(subscript, int) and subscript >= 10_000:  # too many small digits to count
            subscript = f"{subscript:,}"
        self.name, self.subscript, self.accent = name, str(subscript), accent


class Sum(Expression):
    def __init__(self, terms: Sequence[Operand]) -> None:
        self.terms = [expression(term) for term in terms] or [Constant(0)]

    def evaluate(self) -> Any:
        return sum(term.evaluate() for term in self.terms)


class Product(Expression):
    def __init__(self, factors: Sequence[Operand]) -> None:
        self.factors: list[Expression] = []
        for factor in map(expression, factors):
            self.factors += factor.factors if isinstance(factor, Product) else [factor]

    def evaluate(self) -> Any:
        return math.prod(factor.evaluate() for factor in self.factors)


class Quotient(Expression):
    def __init__(self, above: Operand, below: Operand) -> None:
        self.above, self.below = expression(above), expression(below)

    def evaluate(self) -> Any:
        return self.above.evaluate() / self.below.evaluate()


class Slash(Quotient):
    """A quotient that stays on one line in every format."""


class Around(Expression):
    """A node with one expression inside it."""

    def __init__(self, inside: Operand) -> None:
        self.inside = expression(inside)


class Negation(Around):
    def evaluate(self) -> Any:
        return -self.inside.evaluate()


class SquareRoot(Around):
    def evaluate(self) -> Any:
        return sqrt(self.inside.evaluate())


class Summation(Around):
    """Σ, over the rows."""


class Power(Around):
    def __init__(self, base: Operand, exponent: int) -> None:
        super().__init__(base)
        self.exponent = exponent

    def evaluate(self) -> Any:
        return self.inside.evaluate() ** self.exponent


class Call(Expression):
    """f(x, y)."""

    def __init__(self, function: Expression, arguments: Sequence[Operand]) -> None:
        self.function, self.arguments = function, list(map(expression, arguments))


class Grid(Expression):
    """A matrix."""

    def __init__(self, rows: Sequence[Sequence[Operand]]) -> None:
        self.rows = [list(map(expression, row)) for row in rows]


class Equation(Expression):
    """formula = numbers substituted = result. Writers put ≈ wherever they round."""

    def __init__(self, *sides: Operand) -> None:
        self.sides = list(map(expression, sides))


def partial_derivative(of: Expression, by: Expression, form: type[Quotient] = Quotient) -> Quotient:
    return form(Product([Symbol("∂"), of]), Product([Symbol("∂"), by]))


def linear_combination(terms: Sequence[tuple[Fraction | Real, Sequence[Operand]]]) -> Expression:
    """Σ coefficient·factors as people write it: no 1·x, no + −2x, no term of 0."""
    written: list[Expression] = []
    for coefficient, factors in terms:
        if coefficient:
            size: Any = abs(coefficient)
            unit = factors and not isinstance(size, Real) and size == 1
            parts = [*factors] if unit else [size, *factors]
            term = Product(parts) if len(parts) > 1 else expression(parts[0])
            written.append(Negation(term) if coefficient < 0 else term)
    return written[0] if len(written) == 1 else Sum(written)
