"""The layout of a formula: brackets, signs, and = or ≈. Each format supplies only its spelling."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from itertools import pairwise

from refreg.exact.values import Rational, Real, Undefined
from refreg.views.document import Code, Inline
from refreg.views.equations import (
    Call,
    Constant,
    Equation,
    Expression,
    Grid,
    Negation,
    Power,
    Product,
    Quotient,
    Slash,
    SquareRoot,
    Sum,
    Summation,
    Symbol,
)
from refreg.views.figures import Figure, figure

# How tightly a piece holds together. It is bracketed where something tighter is needed.
SUM, QUOTIENT, PRODUCT, POWER, ATOM = range(5)


class Notation(ABC):
    """One fold over an expression. Every method returns text in the format's own markup."""

    stacks = True  # whether a quotient is drawn over a bar, and so needs no brackets

    def __init__(self, digits: int | None = None, default: int | None = None) -> None:
        self.digits, self.default = digits, default  # the reader's; and for numbers that name none
        self._rounded = False

    @abstractmethod
    def text(self, words: str) -> str:
        """Words, which may be a user's, escaped so that they stay words."""

    def code(self, words: str) -> str:
        return self.text(words)

    def formula(self, markup: str) -> str:
        """What `write` gave, made fit to stand among words."""
        return markup

    @abstractmethod
    def number(self, text: str) -> str:
        """An unsigned decimal, perhaps with an exponent: 3.6 or 8.7e-969."""

    @abstractmethod
    def symbol(self, symbol: Symbol) -> str: ...

    @abstractmethod
    def operator(self, sign: str, spaced: bool = False) -> str:
        """One of + − · / = ≈ Σ and the comma."""

    @abstractmethod
    def row(self, parts: Sequence[str]) -> str: ...

    @abstractmethod
    def brackets(self, inside: str) -> str: ...

    @abstractmethod
    def fraction(self, above: str, below: str) -> str: ...

    @abstractmethod
    def power(self, base: str, exponent: int) -> str: ...

    @abstractmethod
    def root(self, inside: str) -> str: ...

    @abstractmethod
    def grid(self, rows: Sequence[Sequence[str]]) -> str: ...

    def inline(self, text: Inline) -> str:
        """Words, numbers and formulas, one after another."""
        match text:
            case str():
                return self.text(text)
            case int():
                return self.text(f"{text:,}".replace("-", "−"))
            case Undefined():
                return self.text("undefined")
            case Rational() | Real():
                return self.value(Constant(text))
            case Constant():
                return self.value(text)
            case Expression():
                return self.formula(self.write(text))
            case Code():
                return self.code(text.text)
        return "".join(map(self.inline, text))

    def value(self, constant: Constant) -> str:
        """A number on its own, in a sentence or a table: marked if it is rounded."""
        text, exact = figure(constant.value, self.digits, constant.digits or self.default)
        return self.text("≈" * (not exact) + text.replace("-", "−", text[0] == "-"))

    def write(self, node: Expression, needs: int = SUM) -> str:
        text, holds = self._laid_out(node)
        return text if holds >= needs else self.brackets(text)

    def terms(self, node: Expression) -> list[str]:
        """A formula in the pieces between which a line may break."""
        if not isinstance(node, Sum):
            return [self.write(node)]
        return [self.write(node.terms[0]), *map(self._added, node.terms[1:])]

    def sides(self, equation: Equation) -> list[list[str]]:
        """The terms of each side. A later side opens with ≈ next to a rounded number, else =."""
        written: list[list[str]] = []
        was_rounded = False
        *earlier, last = equation.sides
        is_fraction = isinstance(last, Constant) and "/" in self._figure(last).text
        if is_fraction and earlier[1:] and _is_in_lowest_terms(earlier[-1]):
            earlier.pop()  # or it would read 7/3 = 7/3
        for side in (*earlier, last):
            self._rounded = False
            first, *rest = self.terms(side)
            sign = "≈" if self._rounded or was_rounded else "="
            written.append([self._related(sign, first) if written else first, *rest])
            was_rounded = self._rounded
        if is_fraction and isinstance(last, Constant):
            text, exact = figure(last.value, self.digits, last.digits)
            written.append([self._related("=" if exact else "≈", self._signed(text)[0])])
        return written

    def _related(self, sign: str, side: str) -> str:
        return self.row([self.operator(sign, True), side])

    def _figure(self, constant: Constant) -> Figure:
        digits = constant.digits or self.default
        return figure(constant.value, self.digits, digits, fractions=True)

    def _signed(self, text: str) -> tuple[str, int]:
        above, _, below = text.lstrip("-").partition("/")
        if below:
            written = self.fraction(self.number(above), self.number(below))
            holds = PRODUCT if self.stacks else QUOTIENT
        else:
            written, holds = self.number(above), PRODUCT if "e" in above else ATOM
        return (
            (self.row([self.operator("−"), written]), SUM) if text[0] == "-" else (written, holds)
        )

    def _laid_out(self, node: Expression) -> tuple[str, int]:
        match node:
            case Constant():
                text, exact = self._figure(node)
                self._rounded |= not exact
                return self._signed(text)
            case Symbol():
                return self.symbol(node), ATOM
            case Sum(terms=[only]):
                return self._laid_out(only)
            case Sum():
                return self.row(self.terms(node)), SUM
            case Negation():
                return self.row([self.operator("−"), self.write(node.inside, QUOTIENT)]), SUM
            case Product():
                return self._product(node.factors), PRODUCT
            case Quotient() if self.stacks and not isinstance(node, Slash):
                return self.fraction(self.write(node.above), self.write(node.below)), PRODUCT
            case Quotient():
                below = self.write(node.below, PRODUCT if _is_differential(node.below) else POWER)
                above = self.write(node.above, PRODUCT)
                return self.row([above, self.operator("/"), below]), QUOTIENT
            case Power():
                return self.power(self.write(node.inside, ATOM), node.exponent), POWER
            case SquareRoot():
                return self.root(self.write(node.inside, SUM if self.stacks else ATOM)), POWER
            case Summation():
                return self.row([self.operator("Σ"), self.write(node.inside, PRODUCT)]), PRODUCT
            case Call():
                commas = [[self.operator(","), self.write(each)] for each in node.arguments]
                inside = self.row([part for pair in commas for part in pair][1:])
                return self.row([self.write(node.function, ATOM), self.brackets(inside)]), ATOM
            case Grid():
                return self.grid([[self.write(cell) for cell in row] for row in node.rows]), ATOM
            case Equation():
                return self.row([term for side in self.sides(node) for term in side]), SUM
        raise TypeError(f"no notation for {type(node).__name__}")

    def _added(self, term: Expression) -> str:
        sign, size = ("−", term.inside) if isinstance(term, Negation) else ("+", term)
        return self._related(sign, self.write(size, QUOTIENT))

    def _product(self, factors: Sequence[Expression]) -> str:
        parts = [self.write(factors[0], PRODUCT)]
        for before, factor in pairwise(factors):
            if not _adjoin(before, factor):
                parts.append(self.operator("·"))
            parts.append(self.write(factor, PRODUCT))
        return self.row(parts)


def _is_in_lowest_terms(node: Expression) -> bool:
    match node:
        case Quotient(above=Constant(value=Rational() as a), below=Constant(value=Rational() as b)):
            return a.denominator == 1 and (a / b).denominator == b
    return False


def _is_differential(node: Expression) -> bool:
    first = node.factors[0] if isinstance(node, Product) else node
    return isinstance(first, Symbol) and first.name == "∂"


def _adjoin(left: Expression, right: Expression) -> bool:
    """Whether two factors read well with no dot between them, as 2x and xy do."""
    if _is_differential(left) or isinstance(right, Grid):
        return True
    before, after = (side.inside if isinstance(side, Power) else side for side in (left, right))
    if any(isinstance(side, Symbol) and len(side.name) > 1 for side in (before, after)):
        return False
    if isinstance(after, Sum):  # (x − x̄)(y − ȳ), but 0.02·(3 + 4)
        return isinstance(before, Sum) and isinstance(after.terms[0], Symbol)
    return isinstance(after, Symbol | Summation) and not isinstance(before, Summation)
