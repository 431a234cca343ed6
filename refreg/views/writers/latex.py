"""Documents as LaTeX, which pdfLaTeX and LuaLaTeX both compile whatever the names in it."""

import re
import unicodedata
from collections.abc import Sequence

from refreg.views.document import (
    Block,
    Document,
    Heading,
    Inline,
    Options,
    Paragraph,
    Table,
    Working,
)
from refreg.views.equations import Constant, Expression, Symbol
from refreg.views.layout import Cell, Column, arranged, columns, parts
from refreg.views.notation import Notation
from refreg.views.spelling import greek_name
from refreg.views.writers.text import TextNotation, printable

WIDTH = 100  # about what fits across the page, in characters

PREAMBLE = r"""\documentclass[fleqn]{article}
\usepackage[margin=2cm]{geometry}
\usepackage{amsmath,booktabs,iftex,longtable}
% \glyph is a letter that the font may lack. Its code point then stands in for it.
\ifPDFTeX
  \usepackage[T1]{fontenc}
  \usepackage{lmodern}
  \newcommand\glyph[2]{[U+#1]}
\else
  \newcommand\glyph[2]{\iffontchar\font"#1 #2\else[U+#1]\fi}
\fi
\setcounter{MaxMatrixCols}{250}
\setcounter{LTchunksize}{250}
\setlength\parindent{0pt}
\setlength\parskip{1ex}
\setlength\LTleft{1em}
\setlength\mathindent{1em}
\allowdisplaybreaks
\raggedright
\begin{document}"""

ESCAPES = {c: "\\" + c for c in "#$%&_{}"} | {c: f"{{{c}}}" for c in "[]*-`'"}
ESCAPES |= {"\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}"}
ESCAPES |= {"…": r"\dots{}", "–": "--", "—": "---", "‘": "`", "’": "'", "“": "``", "”": "''"}
SIGNS = {"−": "-", "′": "{}'", "″": "{}''", "‖": r"\|", "½": r"\tfrac12", "√": r"\surd "}
SIGNS |= {"ŷ": r"\hat y", "ȳ": r"\bar y", "ᵀ": r"{}^{\top}", "⋮": r"\vdots ", "⋯": r"\cdots "}
SIGNS |= {c: rf"\{greek_name(c)} " for c in "αβγδεζηθικλμνξπρστυφχψω"}
SIGNS |= {
    sign: rf"\{name} "
    for sign, name in re.findall(
        r"(\S)(\w+)",
        "·cdot ×times ÷div ≈approx ≤le ≥ge ≠ne ±pm →to ←gets ⇒Rightarrow ∞infty ∂partial"
        " ∇nabla ΣSigma ΔDelta",
    )
}
PLAIN_LETTERS = "ÆæØøßÐðÞþŁłŒœĐđı£€¥¢§°µ¡¿«»"  # these and accented letters are in every font
TOKEN = re.compile("(?P<above>[⁰¹²³⁴-⁹⁻ᵏ]+)|(?P<below>[₀-₉ᵢⱼₖ₊₋]+)|[a-zA-Z]\u0304|[a-zA-Z]\u0302|.")
ACCENTS = {"\u0304": "bar", "\u0302": "hat"}
WIDE_ACCENTS = {"bar": "overline", "hat": "widehat"}


def _sign(token: re.Match[str]) -> str | None:
    """The mathematics that a character stands for, if it stands for any."""
    if token.lastgroup:
        script = unicodedata.normalize("NFKC", token[0]).replace("−", "-")
        return "{}" + ("^" if token["above"] else "_") + f"{{{script}}}"
    return rf"\{ACCENTS[token[0][1]]} {token[0][0]}" if token[0][1:] else SIGNS.get(token[0])


def _escaped(token: re.Match[str]) -> str:
    if sign := _sign(token):
        return f"${{{sign.strip()}}}$"
    c = token[0]
    accented = c <= "ž" and len(unicodedata.normalize("NFD", c)) == 2
    if c in ESCAPES or c.isascii() or accented or c in PLAIN_LETTERS:
        return ESCAPES.get(c, c)
    return rf"\glyph{{{ord(c):04X}}}{{{c}}}"


def _group(markup: str) -> str:
    return markup if len(markup) == 1 else f"{{{markup}}}"


class LatexNotation(Notation):
    def text(self, words: str) -> str:
        escaped = TOKEN.sub(_escaped, printable(words))
        return re.sub(r"(?<=\w)\{([-'])\}(?=\w)", r"\1", escaped)  # alone, they join nothing

    def code(self, words: str) -> str:
        return rf"\texttt{{{self.text(words)}}}"

    def formula(self, markup: str) -> str:
        return f"${markup}$"

    def number(self, text: str) -> str:
        digits, _, exponent = text.partition("e")
        times = "" if digits == "1" else digits + r"{\times}"
        return f"{times}10^{{{exponent}}}" if exponent else digits

    def word(self, name: str) -> str:
        return rf"\text{{{self.text(name)}}}"

    def _name(self, name: str) -> str:
        """Letters in italics with their signs, as in f′ or XᵀX; a word upright."""
        tokens = [_sign(token) or token[0] for token in TOKEN.finditer(name)]
        letters = "".join(token if len(token) == 1 else " " for token in tokens)
        if re.search("[^a-zA-Z0-9 -]|[a-zA-Z]{2}", letters) or " " in name:
            return self.word(name)
        return "".join(tokens)

    def symbol(self, symbol: Symbol) -> str:
        name = self._name(symbol.name)
        if symbol.accent:
            accent = WIDE_ACCENTS[symbol.accent] if r"\text" in name else symbol.accent
            name = rf"\{accent}{{{name}}}"
        return f"{_group(name)}_{{{self._name(symbol.subscript)}}}" if symbol.subscript else name

    def operator(self, sign: str, spaced: bool = False) -> str:
        written = r"\sum " if sign == "Σ" else SIGNS.get(sign, sign)
        if sign == "−" and not spaced:
            return "{-}"
        return f" {written.strip()} " if spaced else written

    def row(self, parts: Sequence[str]) -> str:
        return "".join(parts)

    def brackets(self, inside: str) -> str:
        tall = re.search(r"\\(frac|sum|sqrt|begin)", inside)
        return rf"\left({inside}\right)" if tall else f"({inside})"

    def fraction(self, above: str, below: str) -> str:
        return rf"\frac{{{above}}}{{{below}}}"

    def power(self, base: str, exponent: int) -> str:
        return f"{_group(base)}^{{{exponent}}}"

    def root(self, inside: str) -> str:
        return rf"\sqrt{{{inside}}}"

    def grid(self, rows: Sequence[Sequence[str]]) -> str:
        return r"\begin{bmatrix}" + r" \\ ".join(map(" & ".join, rows)) + r"\end{bmatrix}"


class Display(LatexNotation):
    """Inside displayed mathematics, where it is the words that need marking."""

    def inline(self, text: Inline) -> str:
        if isinstance(text, list | Expression) and not isinstance(text, Constant):
            return super().inline(text)
        return rf"\text{{{super().inline(text)}}}"

    def formula(self, markup: str) -> str:
        return markup

    def overhanging(self, markup: str) -> str:
        return rf"\rlap{{$\displaystyle{{}}{markup}$}}"


def write(document: Document, options: Options) -> str:
    blocks = (_block(block, options.digits) for block in document.blocks)
    text = "\n\n".join([PREAMBLE, *filter(None, blocks), "\\end{document}\n"])
    return text.replace("\n\n\\begin{alignat*}", "\n\\begin{alignat*}")  # or it gets an empty line


def _block(block: Block, digits: int | None) -> str:
    notation = LatexNotation(digits)
    match block:
        case Heading():
            return rf"\subsection*{{{notation.inline(block.text)}}}"
        case Paragraph():
            return notation.inline(block.text)
        case Table():
            pages = parts(columns(block, TextNotation(digits)), WIDTH)
            return "\n".join(_table(block, page, notation) for page in pages)
        case Working() if block.lines:
            return aligned(block, Display(digits), "alignat*")
    return ""


def _table(table: Table, page: Sequence[Column], notation: Notation) -> str:
    rows = zip(*(column.cells for column in page), strict=True)
    header, *lines = [" & ".join(map(notation.inline, row)) + r" \\" for row in rows]
    if table.totals:
        lines.insert(len(table.rows), r"\midrule")
    alignment = "".join("r" if column.numeric else "l" for column in page)
    head = [header, r"\midrule"] if table.header else []
    body = [r"\toprule", *head, *lines, r"\bottomrule"]
    return "\n".join([rf"\begin{{longtable}}{{{alignment}}}", *body, r"\end{longtable}"])


def aligned(working: Working, notation: Display, environment: str) -> str:
    """Lines of working in one of amsmath's environments that set columns close together."""
    rows = arranged(working, notation, TextNotation(notation.digits), WIDTH)
    count = max(1, *map(len, rows))
    body = " \\\\\n".join("&" + " && ".join(_cells(row, count, notation)) for row in rows)
    return f"\\begin{{{environment}}}{{{count}}}\n{body}\n\\end{{{environment}}}"


def _cells(row: Sequence[Cell], count: int, notation: Display) -> list[str]:
    cells = [r"\qquad " * (c.opens and i > 0) + "".join(c.pieces) for i, c in enumerate(row)]
    if 0 < len(cells) < count:  # it runs on over the columns that this row leaves empty
        cells[-1] = notation.overhanging(cells[-1])
    return cells or [r"\vdots"]
