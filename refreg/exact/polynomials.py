"""Polynomials in named variables, with exact coefficients."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from fractions import Fraction
from functools import reduce
from operator import mul

from refreg.exact.linear import Scalar, total

Monomial = tuple[tuple[str, int], ...]  # x²y is (("x", 2), ("y", 1)); the constant is ()


class Polynomial:
    """A sum of coefficient·monomial, kept in the order in which it was written.

    >>> x = Polynomial.variable("x")
    >>> (x * x * Polynomial.constant(10)).derivative("x")({"x": 3})
    Fraction(60, 1)
    """

    def __init__(self, terms: Iterable[tuple[Monomial, Scalar]] = ()) -> None:
        collected: dict[Monomial, Scalar] = {}
        for monomial, factor in terms:
            collected[monomial] = collected[monomial] + factor if monomial in collected else factor
        self.terms = {monomial: factor for monomial, factor in collected.items() if factor}

    @classmethod
    def constant(cls, value: Fraction | int) -> Polynomial:
        return cls([((), Fraction(value))])

    @classmethod
    def variable(cls, name: str) -> Polynomial:
        return cls([(((name, 1),), Fraction(1))])

    @classmethod
    def from_coefficients(cls, coefficients: Iterable[Fraction], name: str = "x") -> Polynomial:
        """A polynomial in one variable, constant term first."""
        return cls((((name, k),) if k else (), c) for k, c in enumerate(coefficients))

    @property
    def degree(self) -> int:
        return max((sum(power for _, power in monomial) for monomial in self.terms), default=0)

    def __add__(self, other: Polynomial) -> Polynomial:
        return Polynomial([*self.terms.items(), *other.terms.items()])

    def __neg__(self) -> Polynomial:
        return self.converted(lambda factor: -factor)

    def __mul__(self, other: Polynomial) -> Polynomial:
        return Polynomial(
            (tuple(sorted((Counter(dict(m)) + Counter(dict(n))).items())), a * b)
            for m, a in self.terms.items()
            for n, b in other.terms.items()
        )

    def derivative(self, name: str) -> Polynomial:
        return Polynomial(
            (tuple((v, k - (v == name)) for v, k in monomial if (v, k) != (name, 1)), a * power)
            for monomial, a in self.terms.items()
            if (power := dict(monomial).get(name))
        )

    def converted(self, convert: Callable[[Fraction], Scalar]) -> Polynomial:
        """The same polynomial with coefficients of another number type."""
        return Polynomial((monomial, convert(a)) for monomial, a in self.terms.items())

    def __call__(self, point: Mapping[str, Scalar]) -> Scalar:
        return total(
            reduce(mul, (_power(point[name], power) for name, power in monomial), a)
            for monomial, a in self.terms.items()
        )


def _power(base: Scalar, exponent: int) -> Scalar:
    # For floats ** differs between platforms, and raises where a product gives infinity.
    return reduce(mul, [base] * exponent) if isinstance(base, float) else base**exponent
