"""Polynomials as people type them. A formula is parsed, and never evaluated as code."""

import re
from fractions import Fraction
from typing import NamedTuple

from refreg.errors import Error, quoted
from refreg.exact.polynomials import Polynomial
from refreg.exact.reading import FULL_WIDTH, UNSIGNED, read_number

MAX_LENGTH = 10_000
MAX_NESTING = 50
MAX_DEGREE = 100
MAX_TERMS = 1_000
MAX_VARIABLES = 50
MAX_COEFFICIENT_BITS = 40_000
MAX_PRODUCTS = 50_000  # of one term with another, while expanding the whole formula

SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹⁻"
SPELLINGS = str.maketrans(
    "−–×·⋅÷[]{}₀₁₂₃₄₅₆₇₈₉" + SUPERSCRIPTS, "--***/()()0123456789" + "0123456789-"
)
PARTS = dict(zip("½⅓⅔¼¾", ["1/2", "1/3", "2/3", "1/4", "3/4"], strict=True))
LETTERS = rf"[^\W\d_{SUPERSCRIPTS}₀-₉{''.join(PARTS)}]+"
NAME = rf"{LETTERS}(?:_(?:{LETTERS}|[0-9]+))*[0-9₀-₉]*"
TOKEN = re.compile(rf"(?P<number>{UNSIGNED})|(?P<name>{NAME})|(?P<power>[{SUPERSCRIPTS}]+)|\*\*|\S")
NOT_POLYNOMIAL = r"(?i)a?(sin|cos|tan)|exp|log|ln|sqrt|abs|.*π|(pi|nan|inf|min|max)$"
SHORT_GREEK = ("mu", "nu", "xi", "eta", "rho", "tau", "phi", "chi", "psi")


class Formula(NamedTuple):
    """A polynomial, the order of its variables, and the name on the left of its equals sign."""

    polynomial: Polynomial
    variables: tuple[str, ...]
    name: str = "f"


class Token(NamedTuple):
    kind: str  # "number", "name", "end", or the operator itself
    text: str
    position: int


def read_formula(text: str, known: tuple[str, ...] = ()) -> Formula:
    """Up to three letters in a row are a product, unless `known` or declared: `f(age) = age^2`.

    >>> read_formula("f(x) = 10x² + 3").polynomial({"x": 6})
    Fraction(363, 1)
    >>> read_formula("3y^2 - xy").variables
    ('x', 'y')
    """
    try:
        if len(text) > MAX_LENGTH:
            raise Error(f"it is longer than {MAX_LENGTH:,} characters")
        plain = text.translate(FULL_WIDTH)
        name, declared, start = _read_head(plain)
        tokens = _tokens(plain, start, declared, known)
        used = {token.text for token in tokens if token.kind == "name"}
        if declared and (stray := used - set(declared)):
            raise Error(f"{quoted(min(stray))} is not among the variables on its left")
        variables = declared or tuple(sorted(used, key=_natural_order))
        if len(variables) > MAX_VARIABLES:
            raise Error(f"it has more than {MAX_VARIABLES} variables")
        return Formula(_Parser(tokens).whole(), variables, name)
    except Error as error:
        raise Error(f"cannot read the formula {quoted(text)}: {error}") from None


def _read_head(text: str) -> tuple[str, tuple[str, ...], int]:
    """The name and variables in `f(x, y) =` or `y =`, and where the rest begins."""
    head = "=" in text and re.match(rf"\s*({NAME})\s*(?:\(([^()=]*)\)\s*)?=", text)
    if not head:
        return "f", (), 0
    declared = [name.strip() for name in head[2].split(",")] if head[2] else []
    if not all(re.fullmatch(NAME, name) for name in declared) or len({*declared}) < len(declared):
        raise Error("its variables need distinct names, as in f(x, y) =")
    return head[1], tuple(name.translate(SPELLINGS) for name in declared), head.end()


def _tokens(
    text: str, start: int, declared: tuple[str, ...], known: tuple[str, ...]
) -> list[Token]:
    tokens = []
    for match in TOKEN.finditer(text, start):
        word, at = match[0].translate(SPELLINGS), match.start()
        if match["name"]:
            called = text.startswith("(", match.end())
            names = [word] if word in known else _names(word, declared, called)
            tokens += [Token("name", name, at) for name in names]
        elif match["power"]:
            tokens += [Token("^", match[0], at), Token("number", word, at)]
        elif word in PARTS:
            tokens.append(Token("number", PARTS[word], at))
        else:
            kind = "number" if match["number"] else "^" if word == "**" else word
            tokens.append(Token(kind, match[0], at))
    return [*tokens, Token("end", "", len(text))]


def _names(word: str, declared: tuple[str, ...], called: bool) -> list[str]:
    """The variables that a run of letters stands for."""
    if word in declared:
        return [word]
    if re.match(NOT_POLYNOMIAL, word) or not word.isidentifier() or (called and len(word) > 3):
        raise Error(f"{quoted(word)} is not part of a polynomial")
    letters = word.rstrip("0123456789")
    product = all(letter in declared for letter in letters) if declared else len(letters) <= 3
    if not product or "_" in word or letters in SHORT_GREEK:
        return [word]
    return [*letters[:-1], word[len(letters) - 1 :]]


def _natural_order(name: str) -> tuple[str, int, str]:
    """x2 before x10."""
    return name.rstrip("0123456789").lower(), len(name), name


class _Parser:
    """Recursive descent, one method for each level of precedence."""

    def __init__(self, tokens: list[Token]) -> None:
        self.tokens = tokens[::-1]
        self.depth = self.products = 0

    def take(self, *kinds: str) -> Token | None:
        return self.tokens.pop() if self.tokens[-1].kind in kinds else None

    def unexpected(self, wanted: str) -> Error:
        token = self.tokens[-1]
        if token.kind == "end":
            return Error(f"expected {wanted} at the end")
        return Error(
            f"expected {wanted} at character {token.position + 1}, not {quoted(token.text)}"
        )

    def whole(self) -> Polynomial:
        result = self.sum()
        if not self.take("end"):
            raise self.unexpected("an operator")
        return result

    def sum(self) -> Polynomial:
        terms = list(self.product().terms.items())
        while self.tokens[-1].kind in ("+", "-"):
            terms += self.product().terms.items()
        return _within_limits(Polynomial(terms))

    def product(self) -> Polynomial:
        result = self.signed()
        while (operator := self.take("*", "/")) or self.tokens[-1].kind in ("name", "("):
            factor = self.signed()
            if operator and operator.kind == "/":
                factor = _reciprocal(factor)
            result = self.times(result, factor)
        return result

    def signed(self) -> Polynomial:
        self.depth += 1
        if self.depth > MAX_NESTING:
            raise Error(f"it is nested more than {MAX_NESTING} deep")
        if sign := self.take("+", "-"):
            result = self.signed() if sign.kind == "+" else -self.signed()
        else:
            result = self.atom()
            if self.take("^"):
                result = self.power(result, self.signed())
        self.depth -= 1
        return result

    def atom(self) -> Polynomial:
        if token := self.take("number"):
            return Polynomial.constant(read_number(token.text))
        if token := self.take("name"):
            return Polynomial.variable(token.text)
        if not self.take("("):
            raise self.unexpected("a number or a variable")
        inside = self.sum()
        if not self.take(")"):
            raise self.unexpected("')'")
        return inside

    def power(self, base: Polynomial, exponent: Polynomial) -> Polynomial:
        count = None if exponent.degree else Fraction(exponent({}))
        if count is None or count.denominator != 1:
            raise Error("an exponent must be a whole number")
        if abs(count) * base.degree > MAX_DEGREE or abs(count) > MAX_COEFFICIENT_BITS:
            raise Error(f"its degree is above {MAX_DEGREE}, or an exponent is too large")
        base = _reciprocal(base) if count < 0 else base
        result = Polynomial.constant(1)
        for bit in f"{abs(count.numerator):b}":
            result = self.times(result, result)
            if bit == "1":
                result = self.times(result, base)
        return result

    def times(self, a: Polynomial, b: Polynomial) -> Polynomial:
        self.products += len(a.terms) * len(b.terms) * (1 + (_bits(a) + _bits(b)) // 1000)
        if self.products > MAX_PRODUCTS:
            raise Error("it expands to too many terms")
        return _within_limits(a * b)


def _reciprocal(divisor: Polynomial) -> Polynomial:
    if divisor.degree:
        raise Error("a polynomial cannot divide by a variable")
    if not divisor.terms:
        raise Error("it divides by zero")
    return Polynomial.constant(1 / divisor({}))


def _bits(polynomial: Polynomial) -> int:
    sizes = (abs(a.numerator) | a.denominator for a in polynomial.terms.values())
    return int(max(sizes, default=0)).bit_length()


def _within_limits(polynomial: Polynomial) -> Polynomial:
    if polynomial.degree > MAX_DEGREE:
        raise Error(f"its degree is above {MAX_DEGREE}")
    if len(polynomial.terms) > MAX_TERMS:
        raise Error(f"it expands to more than {MAX_TERMS:,} terms")
    if _bits(polynomial) > MAX_COEFFICIENT_BITS:
        raise Error("a coefficient is too long")
    return polynomial
