"""Documents as text for a terminal."""

import re
import unicodedata
from collections.abc import Callable, Sequence

from refreg.views.document import Block, Document, Heading, Options, Paragraph, Table, Working
from refreg.views.equations import Symbol
from refreg.views.layout import Column, arranged, column_widths, columns, parts, width
from refreg.views.notation import Notation

WIDTH = 100
WIDEST_TABLE = 120  # a table reads so much better whole that it may run a little over
INDENT = "  "
UNBROKEN = "\x00"  # a space at which no line may break; users' control characters never get here
SUBSCRIPTS = str.maketrans("0123456789ijk", "₀₁₂₃₄₅₆₇₈₉ᵢⱼₖ")
SUPERSCRIPTS = str.maketrans("0123456789-", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻")
ACCENTS = {"": "", "bar": "\u0304", "hat": "\u0302"}


class TextNotation(Notation):
    """A matrix takes several lines, so a piece of markup is a box of text."""

    stacks = False

    def __init__(
        self, digits: int | None = None, encoding: str = "utf-8", default: int | None = None
    ) -> None:
        super().__init__(digits, default)
        self.encoding = encoding

    def text(self, words: str) -> str:
        return legible(printable(words), self.encoding)

    def code(self, words: str) -> str:
        return self.formula(printable(words))

    def formula(self, markup: str) -> str:
        return legible(markup, self.encoding).replace(" ", UNBROKEN)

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
        return beside(parts)

    def brackets(self, inside: str) -> str:
        return beside(["(", inside, ")"])

    def fraction(self, above: str, below: str) -> str:
        return beside([above, "/", below])

    def power(self, base: str, exponent: int) -> str:
        top, *rest = base.split("\n")
        return "\n".join([top + str(exponent).translate(SUPERSCRIPTS), *rest])

    def root(self, inside: str) -> str:
        return "√" + inside

    def grid(self, rows: Sequence[Sequence[str]]) -> str:
        cells = [[legible(cell, self.encoding) for cell in row] for row in rows]
        sizes = [max(map(width, column)) for column in zip(*cells, strict=True)]
        lines = ["  ".join(map(_right, row, sizes)) for row in cells]
        ends = ["⎡⎤", *["⎢⎥"] * (len(lines) - 2), "⎣⎦"] if lines[1:] else ["[]"]
        return "\n".join(
            f"{a} {line} {b}" for line, (a, b) in zip(lines, map(tuple, ends), strict=True)
        )


def write(document: Document, options: Options) -> str:
    notation = TextNotation(options.digits, options.encoding)
    blocks = (block_text(block, notation) for block in document.blocks)
    return "\n\n".join(filter(None, blocks)) + "\n"


def block_text(block: Block, notation: TextNotation) -> str:
    lines = "\n".join(_lines(block, notation)).replace(UNBROKEN, " ").split("\n")
    return "\n".join(map(str.rstrip, lines))


def printable(text: str) -> str:
    """A user's text, with nothing in it that a terminal would obey."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() else " " if c.isspace() else ascii(c)[1:-1] for c in text)


def legible(text: str, encoding: str) -> str:
    if encoding == "utf-8":
        return text
    from refreg.views.spelling import spelled

    return spelled(text, encoding)


def one_line(text: str) -> str:
    """Text as this notation wrote it, for a place outside the terminal."""
    return text.replace(UNBROKEN, " ").replace("\n", " ")


def beside(boxes: Sequence[str]) -> str:
    """Boxes of text from left to right, with their middles level."""
    joined = "".join(boxes)
    if "\n" not in joined:
        return joined
    height = 1 + max(box.count("\n") for box in boxes)
    lines = [""] * height
    for box in boxes:
        own, size = [""] * ((height - 1 - box.count("\n")) // 2) + box.split("\n"), width(box)
        lines = [line + _left(own[i] if i < len(own) else "", size) for i, line in enumerate(lines)]
    return "\n".join(lines)


def _left(text: str, size: int) -> str:
    return beside([text, " " * (size - width(text))])


def _right(text: str, size: int) -> str:
    return beside([" " * (size - width(text)), text])


def _lines(block: Block, notation: TextNotation) -> list[str]:
    match block:
        case Heading():
            return [notation.inline(block.text)]
        case Paragraph():
            return wrapped(notation.inline(block.text))
        case Table():
            pages = parts(columns(block, notation), WIDEST_TABLE - len(INDENT))
            return [line for page in pages for line in ["", *_table(block, page, notation)]][1:]
        case Working():
            return _working(block, notation)
    return []


def wrapped(text: str, limit: float = WIDTH, size: Callable[[str], float] = width) -> list[str]:
    """Lines of at most that size. None ends or begins at a sign between two terms."""
    first, *words = re.split("(?<![=≈+−÷×]) (?![=≈+−÷×] )", text)
    lines = [first]
    for word in words:
        if word and size(f"{lines[-1]} {word}") > limit:
            lines.append(word)
        else:
            lines[-1] += " " + word
    return lines


def _table(table: Table, page: Sequence[Column], notation: Notation) -> list[str]:
    padded = []
    for column in page:
        align, size = _right if column.numeric else _left, column.width
        cells = zip(column.texts, column.padding, strict=True)
        padded.append([align(text + " " * pad, size) for text, pad in cells])
    lines = ["   ".join(row) for row in zip(*padded, strict=True)]
    if table.totals:
        lines.insert(1 + len(table.rows), notation.text("─") * width(lines[0]))
    return [INDENT + line for line in (lines if table.header else lines[1:])]


def _working(working: Working, notation: Notation) -> list[str]:
    rows = arranged(working, notation, notation, WIDTH - len(INDENT))
    sizes = [*column_widths(rows), 0]
    lines: list[str] = []
    for row in rows:
        cells = [_left(beside(cell.pieces), size) for cell, size in zip(row, sizes, strict=False)]
        line = beside([INDENT, *(cells or [notation.text("⋮")])])
        lines += ["", line] if lines and "\n" in line + lines[-1] else [line]
    return lines
