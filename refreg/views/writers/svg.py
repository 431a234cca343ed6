"""A document's charts as one picture, two to a row, on light or dark paper as the reader likes."""

from html import escape

from refreg.errors import Error
from refreg.views.chart.drawing import (
    DARK,
    HEIGHT,
    LINE,
    PEN,
    WIDTH,
    Painter,
    coloured,
    length,
    lettered,
)
from refreg.views.document import Chart, Document, Options
from refreg.views.writers.text import wrapped

MARGIN = 14


def write(document: Document, options: Options) -> str:
    charts = [block for block in document.blocks if isinstance(block, Chart)]
    if not charts:
        raise Error("this result has no picture: choose another format")
    painter, panels, top = Painter(options.digits), [], MARGIN
    for first in range(0, len(charts), 2):
        row = [_panel(chart, painter) for chart in charts[first : first + 2]]
        for i, (svg, _) in enumerate(row):
            place = f"{MARGIN + i * (WIDTH + MARGIN)} {top}"
            panels.append(f'<g transform="translate({place})">\n{svg}\n</g>')
        top += max(height for _, height in row) + MARGIN
    across = MARGIN + min(len(charts), 2) * (WIDTH + MARGIN)
    size = f'width="{across}" height="{top}"'
    view = f'viewBox="0 0 {across} {top}"'
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" {size} {view} role="img" {PEN}>',
        f"<title>{escape(painter.words(document.title))}</title>",
        f"<style>@media (prefers-color-scheme:dark){{{DARK}}}</style>",
        coloured("paper", f'<rect {size} rx="8" fill="currentColor" stroke="none"/>'),
        *panels,
    ]
    return "\n".join([*lines, "</svg>\n"])


def _panel(chart: Chart, painter: Painter) -> tuple[str, int]:
    """A chart with its caption, and their height."""
    caption = painter.words(chart.caption)
    lines = wrapped(caption, WIDTH - 16, length) if caption else []
    words = "".join(lettered(line, 8, HEIGHT + LINE * (i + 1)) for i, line in enumerate(lines))
    svg = "\n".join(filter(None, [*painter.pieces(chart), coloured("grey", words)]))
    return svg, HEIGHT + LINE * len(lines) + 4
