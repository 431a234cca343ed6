"""Documents as Markdown, with GitHub's tables, and lines of working as displayed mathematics."""

import re

from refreg.views.document import Block, Document, Heading, Options, Paragraph, Table, Working
from refreg.views.layout import columns, width
from refreg.views.writers.latex import Display, aligned
from refreg.views.writers.text import TextNotation, block_text, one_line, printable

# An underscore inside a word is no emphasis. The last three would become links.
MARKUP = re.compile(r"[\\`*\[\]|~$#]|(?<![^\W_])_|_(?![^\W_])|:(?=//)|(?<=www)\.|@")
ENTITIES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;"})
LIST_MARKER = re.compile(r"^(\d*)((?<=\d)[.)](?= |$)|(?<!\d)[-+=])")


class MarkdownNotation(TextNotation):
    def text(self, words: str) -> str:
        return MARKUP.sub(r"\\\g<0>", printable(words)).translate(ENTITIES)

    def code(self, words: str) -> str:
        return self.text(words) if re.search("[`|]", words) else f"`{printable(words)}`"

    def formula(self, markup: str) -> str:
        return self.text(one_line(markup))


class SharedMath(Display):
    """Mathematics that every renderer reads alike. They differ on escapes, so it can have none."""

    portable = True

    def text(self, words: str) -> str:
        self.portable &= not re.search(r"[\\`*\[\]$#%&_{}<>^~]", words)
        return printable(words)

    def code(self, words: str) -> str:
        return self.text(words)

    def overhanging(self, markup: str) -> str:
        return markup  # renderers do not agree on \rlap

    def word(self, name: str) -> str:
        if re.fullmatch(r"[a-zA-Z0-9]+(_[a-zA-Z0-9]+)+", name):
            return r"\mathrm{" + name.replace("_", r"\_") + "}"
        return super().word(name)


def write(document: Document, options: Options) -> str:
    notation = MarkdownNotation(options.digits)
    return "\n\n".join(filter(None, (_block(b, notation) for b in document.blocks))) + "\n"


def _block(block: Block, notation: MarkdownNotation) -> str:
    match block:
        case Heading():
            return "## " + notation.inline(block.text)
        case Paragraph():
            return LIST_MARKER.sub(r"\1\\\2", notation.inline(block.text).lstrip())
        case Table():
            return _table(block, notation)
        case Working() if block.lines:
            return _working(block, notation.digits)
    return ""


def _table(table: Table, notation: MarkdownNotation) -> str:
    padded = []
    for column in columns(table, notation):
        cut = 1 + len(table.rows)
        texts = column.texts[:cut] + [text and f"**{text.strip()}**" for text in column.texts[cut:]]
        size = max(3, *map(width, texts))
        gaps = [(text, " " * (size - width(text))) for text in texts]
        title, *cells = [gap + text if column.numeric else text + gap for text, gap in gaps]
        padded.append([title, "-" * (size - 1) + (":" if column.numeric else "-"), *cells])
    return "\n".join(f"| {' | '.join(row)} |" for row in zip(*padded, strict=True))


def _working(working: Working, digits: int | None) -> str:
    notation = SharedMath(digits)
    mathematics = aligned(working, notation, "alignedat")
    if notation.portable:
        return f"$$\n{mathematics}\n$$"
    text = block_text(working, TextNotation(digits))
    fence = "```" + max(re.findall("`+", text), default="")
    return f"{fence}text\n{text}\n{fence}"
