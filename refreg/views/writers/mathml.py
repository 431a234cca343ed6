"""Words as HTML, and formulas as the MathML that every current browser sets."""

import re
from collections.abc import Sequence
from html import escape

from refreg.views.document import Inline
from refreg.views.equations import Equation, Symbol
from refreg.views.notation import Notation
from refreg.views.writers.text import printable

OPERATORS = {
    "Σ": '<mo largeop="false" lspace="0.1em" rspace="0.1em">∑</mo>',
    "/": '<mo lspace="0" rspace="0">/</mo>',
}
ACCENTS = {"bar": "‾", "hat": "ˆ"}


def tag(name: str, *inside: str, attributes: str = "") -> str:
    return f"<{name}{attributes and ' ' + attributes}>{''.join(inside)}</{name}>"


class MathML(Notation):
    """Each method returns one element, so that it can be a child of any other."""

    def text(self, words: str) -> str:
        return escape(printable(words))

    def code(self, words: str) -> str:
        return tag("code", self.text(words))

    def formula(self, markup: str) -> str:
        return tag("math", markup)

    def inline(self, text: Inline) -> str:
        """A browser never breaks a formula, so each term of an equation is one of its own."""
        if isinstance(text, Equation):
            return "<wbr>".join(self.formula(term) for side in self.sides(text) for term in side)
        return super().inline(text)

    def number(self, text: str) -> str:
        digits, _, exponent = text.partition("e")
        if not exponent:
            return tag("mn", digits)
        power = self.power(tag("mn", "10"), int(exponent))
        times = tag("mo", "×", attributes='lspace="0" rspace="0"')
        return power if digits == "1" else self.row([tag("mn", digits), times, power])

    def _name(self, name: str) -> str:
        """Letters in italics with their signs, as in f′ or XᵀX; a word upright."""
        if name.replace(",", "").isdecimal():
            return tag("mn", name)
        if re.search(r"[^\W\dᵀ²ΣΔ]{2}| ", name) or len(name) > 8:
            return tag("mi", self.text(name))
        parts: list[str] = []
        for c in name:
            if parts and c in "ᵀ²":
                parts[-1] = tag("msup", parts[-1], tag("mn", "T" if c == "ᵀ" else "2"))
            else:
                upright = 'mathvariant="normal"' * (c in "∇ΣΔ")
                parts.append(tag("mi", self.text(c), attributes=upright))
        return self.row(parts)

    def symbol(self, symbol: Symbol) -> str:
        name = self._name(symbol.name)
        if symbol.accent:
            accent = tag("mo", ACCENTS[symbol.accent], attributes='stretchy="false"')
            name = tag("mover", name, accent, attributes='accent="true"')
        return tag("msub", name, self._name(symbol.subscript)) if symbol.subscript else name

    def operator(self, sign: str, spaced: bool = False) -> str:
        if spaced:  # also where it opens a piece of a long line
            return tag("mo", sign, attributes='form="infix"')
        return OPERATORS.get(sign) or tag("mo", sign)

    def row(self, parts: Sequence[str]) -> str:
        return parts[0] if len(parts) == 1 else tag("mrow", *parts)

    def brackets(self, inside: str) -> str:
        rigid = 'stretchy="false"' * (not re.search("<m(frac|table)", inside))
        return self.row(
            [tag("mo", "(", attributes=rigid), inside, tag("mo", ")", attributes=rigid)]
        )

    def fraction(self, above: str, below: str) -> str:
        return tag("mfrac", above, below)

    def power(self, base: str, exponent: int) -> str:
        return tag("msup", base, tag("mn", str(exponent).replace("-", "−")))

    def root(self, inside: str) -> str:
        return tag("msqrt", inside)

    def grid(self, rows: Sequence[Sequence[str]]) -> str:
        table = tag("mtable", *(tag("mtr", *(tag("mtd", cell) for cell in row)) for row in rows))
        return self.row([tag("mo", "["), table, tag("mo", "]")])
