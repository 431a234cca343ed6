"""Seeded numbers that are the same on every platform and in every version of Python.

Python promises that of `Random.random` alone, so everything here is built from it with exactly
specified arithmetic: no `gauss`, `sum`, `**` or `math.exp`.
"""

from collections.abc import Callable, Sequence
from random import Random
from typing import TypeVar

T = TypeVar("T")


class Draw:
    """
    >>> Draw("any text").whole(1, 100) == Draw("any text").whole(1, 100)
    True
    """

    def __init__(self, seed: str) -> None:
        self.unit = Random(seed).random

    def between(self, low: float, high: float) -> float:
        return low + (high - low) * self.unit()

    def whole(self, low: int, high: int) -> int:
        return low + int((high - low + 1) * self.unit())

    def pick(self, choices: Sequence[T]) -> T:
        return choices[self.whole(0, len(choices) - 1)]

    def bell(self) -> float:
        """Roughly normal, with a standard deviation of 1."""
        return 2 * (self.unit() + self.unit() + self.unit()) - 3

    def signed(self, low: float, high: float) -> float:
        return self.pick([-1, 1]) * self.between(low, high)


def short(value: float, digits: int = 4) -> float:
    """A number as someone would type it."""
    return float(f"{value:.{digits}g}") + 0.0


def power_of_ten(exponent: int) -> float:
    return float(f"1e{exponent}")


def _each(value: Callable[[Draw], float]) -> Callable[[Draw, int], list[float]]:
    return lambda draw, n: [value(draw) for _ in range(n)]


def _with_outlier(draw: Draw, n: int) -> list[float]:
    column = SHAPES["plain"](draw, n)
    column[draw.whole(0, n - 1)] = short(draw.signed(60, 90))
    return column


def _centred(draw: Draw, n: int) -> list[float]:
    half = SHAPES["plain"](draw, n // 2)
    return [*half, *[0.0] * (n % 2), *(-value for value in half)]


def _plateaus(draw: Draw, n: int) -> list[float]:
    levels = SHAPES["plain"](draw, n)
    return [levels[i // 3] for i in range(n)]


def _palindrome(draw: Draw, n: int) -> list[float]:
    column = SHAPES["plain"](draw, n)
    return [column[min(i, n - 1 - i)] for i in range(n)]


def _codes(draw: Draw, n: int) -> list[float]:
    """Numbers that some files use for a missing value."""
    codes, first = [-1.0, 99.0, -999.0, 999.0, -99.0, 9999.0, -9999.0], draw.whole(0, 6)
    return [codes[(first + i) % len(codes)] for i in range(n - 2)] + SHAPES["plain"](draw, 2)


# Columns, most with a spread of a few units, before any scale or offset.
SHAPES: dict[str, Callable[[Draw, int], list[float]]] = {
    "plain": _each(lambda draw: short(draw.between(-3, 9))),
    "positive": _each(lambda draw: short(draw.between(0.1, 9))),
    "negative": _each(lambda draw: short(draw.between(-9, -0.1))),
    "whole": _each(lambda draw: float(draw.whole(0, 12))),
    "ties": _each(lambda draw: draw.pick([-1.5, 2.2, 2.2, 7.0])),
    "sparse": _each(lambda draw: draw.pick([0.0, short(draw.between(-3, 9))])),
    "dummy": _each(lambda draw: float(draw.whole(0, 1))),
    "full": _each(lambda draw: draw.between(-3, 9)),
    "rising": lambda draw, n: sorted(SHAPES["plain"](draw, n)),
    "falling": lambda draw, n: sorted(SHAPES["plain"](draw, n), reverse=True),
    "index": lambda draw, n: [float(i) for i in range(n)],
    "trend": lambda draw, n: [short(8 * i / n + draw.bell(), 2) for i in range(n)],
    "outlier": _with_outlier,
    "centred": _centred,
    "plateaus": _plateaus,
    "palindrome": _palindrome,
    "padded": lambda draw, n: [0.0, 0.0, *SHAPES["plain"](draw, n - 3), 0.0],
    "codes": _codes,
}
