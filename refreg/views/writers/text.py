"""Documents as text for a terminal."""

import textwrap
import unicodedata
from collections.abc import Sequence
from itertools import zip_longest

from refreg.exact.values import Rational, Real, Undefined
from refreg.views.document import (
    Block,
    Code,
    Document,
    Heading,
    Inline,
    Options,
    Paragraph,
    Table,
    Working,
)
from refreg.views.equations import Constant, Equation, Expression, Symbol
from refreg.views.notation import Notation

WIDTH = 100
INDENT = "  "
UNBROKEN = "\x00"  # a space at which no line may break; users' control characters never get here
SUBSCRIPTS = str.maketrans("0123456789ijk", "₀₁₂₃₄₅₆₇₈₉ᵢⱼₖ")
SUPERSCRIPTS = str.maketrans("0123456789-", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻")
ACCENTS = {"": "", "bar": "\u0304", "hat": "\u0302"}


class TextNotation(Notation):
    stacks = False

    def number(self, text: str) -> str:
        return text

    def symbol(self, symbol: Symbol) -> str:
        name = unicodedata.normalize("NFC", printable(symbol.name) + ACCENTS[symbol.accent])
        subscript = printable(symbol.subscript)
        if not subscript:
            return name
        lowered = all(ord(character) in SUBSCRIPTS for character in subscript)
        return name + (subscript.translate(SUBSCRIPTS) if lowered else f"[{subscript}]")

    def operator(self, sign: str, spaced: bool = False) -> str:
        return f" {sign} " if spaced else ", " if sign == "," else sign

    def row(self, parts: Sequence[str]) -> str:
        return "".join(parts)

    def brackets(self, inside: str) -> str:
        return f"({inside})"

    def fraction(self, above: str, below: str) -> str:
        return f"{above}/{below}"

    def power(self, base: str, exponent: int) -> str:
        return base + str(exponent).translate(SUPERSCRIPTS)

    def root(self, inside: str) -> str:
        return "√" + inside

    def grid(self, rows: Sequence[Sequence[str]]) -> str:
        return "[" + "; ".join(", ".join(row) for row in rows) + "]"


def write(document: Document, options: Options) -> str:
    notation = TextNotation(options.digits)
    blocks = (_lines(block, notation) for block in document.blocks)
    text = "\n\n".join("\n".join(line.rstrip() for line in lines) for lines in blocks if lines)
    return text.replace(UNBROKEN, " ") + "\n"


def printable(text: str) -> str:
    """A user's text, with nothing in it that a terminal would obey."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() else " " if c.isspace() else ascii(c)[1:-1] for c in text)


def width(text: str) -> int:
    """Columns on a terminal: two for 価, none for a combining mark."""
    if text.isascii():
        return len(text)
    marks = ("Mn", "Me")
    wide = ("W", "F")
    return sum(
        0 if unicodedata.category(c) in marks else 1 + (unicodedata.east_asian_width(c) in wide)
        for c in text
    )


def _inline(text: Inline, notation: Notation) -> str:
    match text:
        case str():
            return printable(text)
        case int():
            return f"{text:,}"
        case Undefined():
            return "undefined"
        case Rational() | Real():
            return notation.value(Constant(text))
        case Constant():
            return notation.value(text)
        case Expression():
            return notation.write(text).replace(" ", UNBROKEN)
        case Code():
            return printable(text.text).replace(" ", UNBROKEN)
    return "".join(_inline(part, notation) for part in text)


def _lines(block: Block, notation: Notation) -> list[str]:
    match block:
        case Heading():
            return [_inline(block.text, notation)]
        case Paragraph():
            text = _inline(block.text, notation)
            return textwrap.wrap(text, WIDTH, break_long_words=False, break_on_hyphens=False)
        case Table():
            return _table(block, notation)
        case Working():
            return _working(block, notation)
    return []


def _pad(text: str, size: int, right: bool = False) -> str:
    gap = " " * (size - width(text))
    return gap + text if right else text + gap


def _table(table: Table, notation: Notation) -> list[str]:
    body = [*table.rows, *table.totals]
    columns = []
    for title, *cells in zip_longest(table.header, *body, fillvalue=""):
        right = any(isinstance(c, int | Rational | Real | Undefined | Constant) for c in cells)
        texts = [_inline(cell, notation) for cell in (title, *cells)]
        size = max(map(width, texts))
        columns.append([_pad(text, size, right) for text in texts])
    lines = ["   ".join(row) for row in zip(*columns, strict=True)]
    if table.totals:
        lines.insert(1 + len(table.rows), "─" * width(lines[0]))
    return [INDENT + line for line in (lines if table.header else lines[1:])]


def _working(working: Working, notation: Notation) -> list[str]:
    """Equations in one column line up on their relations; those side by side stand apart."""
    lines = [""] * len(working.lines)
    for column in zip_longest(*working.lines, fillvalue=""):
        split = [
            [f"{sign} {side}".lstrip() for sign, side in notation.sides(item)]
            if isinstance(item, Equation)
            else [_inline(item, notation)]
            for item in column
        ]
        for sides in zip_longest(*split, fillvalue=""):
            size = max(map(width, sides))
            lines = [f"{line}{_pad(side, size)} " for line, side in zip(lines, sides, strict=True)]
        lines = [line + "   " for line in lines]
    return [
        INDENT + (line if items else "⋮") for line, items in zip(lines, working.lines, strict=True)
    ]
