"""Documents as one page that needs nothing else, or as a fragment for a notebook."""

from collections.abc import Sequence
from importlib.resources import files
from itertools import groupby

from refreg.views.chart.drawing import DARK, HEIGHT, PEN, WIDTH, Painter
from refreg.views.document import (
    Block,
    Chart,
    Document,
    Heading,
    Options,
    Paragraph,
    Slide,
    Stepper,
    Table,
    Working,
)
from refreg.views.layout import Cell, Column, arranged, columns
from refreg.views.writers.mathml import MathML, tag
from refreg.views.writers.text import TextNotation

LINE_WIDTH = 104
SLIDE_WIDTHS = [460, 400, 400]  # the first picture tells most


def asset(name: str) -> str:
    return (files("refreg.views") / "assets" / name).read_text(encoding="utf-8")


def write(document: Document, options: Options) -> str:
    page = Page(options.digits)
    stepped = any(isinstance(block, Stepper) for block in document.blocks)
    blocks, heading = list(document.blocks), Heading(document.title)
    if blocks and isinstance(first := blocks[0], Heading):
        heading, blocks = first, blocks[1:]
    body = page.blocks(blocks)
    return asset("page.html").format(
        title=page.notation.text(document.title),
        heading=page.notation.inline(heading.text),
        style=asset("blocks.css") + asset("page.css").replace("/* dark charts */", DARK),
        kind="lesson" if stepped else "report",
        body=body,
        legend=" The sign ≈ marks what is rounded." * ("≈" in body),
        script=tag("script", "\n" + asset("lesson.js")) if stepped else "",
    )


def fragment(document: Document) -> str:
    """For a page that is not ours: no script, no id, and no style that reaches outside it."""
    body = Page(None).blocks(document.blocks)
    # Told to ignore it, the notebook's MathJax does not take a name with $ in it for a formula.
    classes = 'class="refreg tex2jax_ignore mathjax_ignore"'
    return tag("div", tag("style", asset("blocks.css")), body, attributes=classes)


class Page:
    def __init__(self, digits: int | None) -> None:
        self.notation, self.ruler = MathML(digits), TextNotation(digits)
        self.painter = Painter(digits)

    def blocks(self, blocks: Sequence[Block]) -> str:
        """Charts that follow each other share a row."""
        written = []
        for pictures, group in groupby(blocks, lambda block: isinstance(block, Chart)):
            html = "\n".join(map(self._block, group))
            written.append(tag("div", html, attributes='class="charts"') if pictures else html)
        return "\n".join(written)

    def _block(self, block: Block) -> str:
        match block:
            case Heading():
                return tag("h2", self.notation.inline(block.text))
            case Paragraph():
                return tag("p", self.notation.inline(block.text))
            case Table():
                return _scrolling(self._table(block))
            case Working():
                return _scrolling(self._working(block))
            case Chart():
                return "".join(self._figure(block))
            case Stepper():
                return self._stepper(block)

    def _table(self, table: Table) -> str:
        cells = (self._column(column) for column in columns(table, self.ruler))
        header, *rows = [tag("tr", *row) for row in zip(*cells, strict=True)] or [""]
        head = tag("thead", header) if table.header else ""
        foot = tag("tfoot", *rows[len(table.rows) :]) if table.totals else ""
        return tag("table", head, tag("tbody", "\n".join(rows[: len(table.rows)])), foot)

    def _column(self, column: Column) -> list[str]:
        written = []
        for i, (cell, pad) in enumerate(zip(column.cells, column.padding, strict=True)):
            # Padding lines up the decimal points. A missing point is narrower than a digit.
            room = pad - 0.55 * ("." not in column.texts[i])
            spacer = f'<span style="margin-left:{room:g}ch"></span>' if pad else ""
            kind = 'class="number"' * column.numeric
            written.append(
                tag("td" if i else "th", self.notation.inline(cell), spacer, attributes=kind)
            )
        return written

    def _working(self, working: Working) -> str:
        rows = arranged(working, self.notation, self.ruler, LINE_WIDTH)
        count = max(map(len, rows), default=0)
        lines = (tag("tr", *_cells(row or [Cell(["⋮"], 1)], count)) for row in rows)
        return tag("table", "\n".join(lines), attributes='class="working" role="presentation"')

    def _figure(self, chart: Chart, wide: int = WIDTH) -> list[str]:
        title = self.notation.text(self.painter.words(chart.title))
        view = f'viewBox="0 0 {wide} {HEIGHT}" role="img" aria-label="{title}"'
        caption = tag("figcaption", self.notation.inline(chart.caption)) if chart.caption else ""
        opening = f'<figure style="flex-grow:{wide}"><svg {view} {PEN}>'
        return [opening, *self.painter.pieces(chart, wide), f"</svg>{caption}</figure>"]

    def _slide(self, slide: Slide) -> list[str]:
        widths = SLIDE_WIDTHS if slide.charts[2:] else [WIDTH] * 2
        figures = [piece for pieces in map(self._figure, slide.charts, widths) for piece in pieces]
        parts = (
            tag("div", tag("h3", self.notation.inline(title)), self._block(working))
            for title, working in slide.board
        )
        board = tag("div", *parts, attributes='class="board"')
        return ['<div class="charts">', *figures, "</div>", board]

    def _stepper(self, stepper: Stepper) -> str:
        """Every slide is drawn here. Each piece is stored once, and the script only joins them."""
        import json

        pieces: dict[str, int] = {}
        runs = [
            [
                {
                    "step": f"{slide.step:,}",
                    "pieces": [pieces.setdefault(p, len(pieces)) for p in self._slide(slide) if p],
                }
                for slide in slides
            ]
            for _, slides in stepper.runs
        ]
        data = json.dumps(
            {"pieces": list(pieces), "runs": runs}, ensure_ascii=False, separators=(",", ":")
        )
        switch = "".join(
            tag(
                "label",
                f'<input type="radio" name="run" value="{i}">',
                tag("span", self.notation.inline(label)),
            )
            for i, (label, _) in enumerate(stepper.runs)
        )
        return asset("stepper.html").format(
            switch=tag("fieldset", switch, attributes='aria-label="Run"') if runs[1:] else "",
            slide="".join(self._slide(stepper.runs[0][1][-1])),
            data=data.replace("</", "<\\/"),
        )


def _cells(row: Sequence[Cell], count: int) -> list[str]:
    written = []
    for i, cell in enumerate(row):
        kind = 'class="opens"' * (cell.opens and i > 0)
        span = f' colspan="{count - i}"' * (i == len(row) - 1 < count - 1)
        written.append(tag("td", "<wbr>".join(cell.pieces), attributes=(kind + span).strip()))
    return written


def _scrolling(table: str) -> str:
    return tag("div", table, attributes='class="scroll"')
