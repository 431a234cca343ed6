"""Candidate lines side by side: the best is the one with the least sum of squared errors."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

from refreg.errors import Error, quoted
from refreg.exact.formulas import read_formula
from refreg.exact.values import Rational
from refreg.least_squares import LeastSquares
from refreg.result import Result
from refreg.rows import Design, Rows, Sample
from refreg.summary import squared_error


class Candidate(NamedTuple):
    line: str  # as it was typed
    coefficients: tuple[Rational, ...]  # the constant first
    sse: Rational

    def at(self, x: Fraction) -> Rational:
        return Rational(sum(c * x**k for k, c in enumerate(self.coefficients)))


class Comparison(Result):
    """Lines, or polynomials, in one predictor, each with its SSE on the same points."""

    presenter = "candidates"
    _fields = ("response", "predictor", "n", "dropped", "lines", "best", "floats")

    def __init__(self, rows: Rows, lines: Sequence[str]) -> None:
        if len(rows.names) != 2:
            raise Error("candidate lines need one predictor: choose it with -x")
        if not lines:
            raise Error("there is no line to score: give one, such as 1.5x-0.5")
        self.predictor, self.response = rows.names
        polynomials = [_coefficients(line, *rows.names) for line in lines]
        degree = max(2, *map(len, polynomials)) - 1
        self.moments = rows.total(Design((self.predictor,), self.response, degree).summarize)
        if not self.moments.n:
            raise Error("there are no data")
        self.rows, self.n = rows, self.moments.n
        self.dropped, self.floats = rows.dropped, rows.floats
        padding = [Rational(0)] * degree
        self.lines = [
            Candidate(line, beta, squared_error(self.moments, [*beta, *padding][: degree + 1]))
            for line, beta in zip(lines, polynomials, strict=True)
        ]

    @property
    def best(self) -> list[str]:
        """The lines that share the least SSE."""
        least = min(line.sse for line in self.lines)
        return [line.line for line in self.lines if line.sse == least]

    @property
    def least_squares(self) -> LeastSquares | None:
        """The straight line that no other beats, unless x is constant."""
        if not self.moments.scatter(0, 0):
            return None
        design = Design((self.predictor,), self.response)
        return LeastSquares(Sample(design, self.moments.select([0, -1])))

    def terms(self) -> Iterator[tuple[Rational, Rational, list[Rational]]]:
        """Each point, with its (y − ŷ)² under each line."""
        for x, y in self.rows:
            yield Rational(x), Rational(y), [Rational((y - c.at(x)) ** 2) for c in self.lines]


def _coefficients(line: str, predictor: str, response: str) -> tuple[Rational, ...]:
    if not isinstance(line, str):
        raise Error(f"a line is a formula, such as '1.5x-0.5', not {quoted(line)}")
    polynomial, variables, left = read_formula(line, (predictor,))
    if len(variables) > 1:
        raise Error(f"the line {quoted(line)} has more than one variable: write it in x")
    inputs = ("x", predictor.casefold())
    if left.casefold() in inputs and left not in (response, "f", "y"):
        raise Error(f"the line {quoted(line)} gives x: write what it predicts, as in y = 2x")
    for name in variables:
        if name == response and name.casefold() not in inputs:
            raise Error(f"the line {quoted(line)} uses the value that it predicts: write it in x")
        if len(name) > 1 and name.casefold() not in inputs:  # such as another column, or x2 for x^2
            raise Error(f"{quoted(name)} is not the predictor of these lines: write them in x")
    by_power = {monomial[0][1] if monomial else 0: c for monomial, c in polynomial.terms.items()}
    return tuple(Rational(by_power.get(k, 0)) for k in range(polynomial.degree + 1))
