"""A chart as SVG: title, legend, axes, layers and labels, none of which overlap."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import date
from decimal import Decimal
from html import escape
from itertools import cycle, pairwise, product
from typing import Any

from refreg.views.chart.layers import (
    Frame,
    Painting,
    Shape,
    area,
    marks,
    painted,
    read,
    spots,
    stroke,
)
from refreg.views.chart.scales import Scale, Tick, coordinate, scale
from refreg.views.chart.thinning import Box, Point
from refreg.views.document import Axis, Chart, Inline, Layer
from refreg.views.layout import width
from refreg.views.writers.text import TextNotation, one_line

WIDTH, HEIGHT = 500, 370
SIZE, LINE = 14, 20  # of the type
LABEL_DIGITS = 7

# After Okabe and Ito's palette for colour-blind readers: on light paper, and on dark.
COLOURS = {
    "blue": ("#0072b2", "#4aa3f0"),
    "orange": ("#e09000", "#f7bd45"),
    "green": ("#009e73", "#12b585"),
    "purple": ("#cc79a7", "#d98cc4"),
    "red": ("#c04000", "#ee6430"),
    "sky": ("#56b4e9", "#c4ecff"),
    "ink": ("#1c2330", "#e9edf4"),
    "grey": ("#667085", "#9aa5b8"),
    "rule": ("#e6e9ef", "#2b3342"),
    "paper": ("#fff", "#171c26"),
}
DARK = "".join(f".chart .{name}{{color:{dark}}}" for name, (_, dark) in COLOURS.items())
PEN = (
    'class="chart" fill="none" stroke="currentColor" stroke-linecap="round"'
    f' stroke-linejoin="round" font-size="{SIZE}"'
    ' font-family="Inter,system-ui,Segoe UI,Helvetica,Arial,sans-serif"'
)


def coloured(colour: str, svg: str, faint: bool = False) -> str:
    """The attribute serves every viewer; the class lets a dark page override it."""
    opacity = ' opacity=".35"' * faint
    return svg and f'<g class="{colour}" color="{COLOURS[colour][0]}"{opacity}>{svg}</g>'


def lettered(text: str, x: float, y: float, attributes: str = "") -> str:
    place = f'x="{x:.0f}" y="{y:.0f}" fill="currentColor" stroke="none" {attributes}'
    return f"<text {place.strip()}>{escape(text)}</text>"


def length(text: str, size: float = SIZE) -> float:
    """About the room that text takes, erring on the wide side."""
    slim = sum(map(text.count, " ,.:;'()[]|ijlrtf"))
    broad = sum(c.isupper() or c in "mw%@&" for c in text)
    return size * (0.6 * width(text) - 0.26 * slim + 0.2 * broad)


def fitted(text: str, room: float, size: float = SIZE) -> str:
    text = text[:200]
    while length(text, size) > room and len(text) > 1:
        text = text[:-2] + "…"
    return text


class Painter:
    """Draws charts. It remembers its layers, since the frames of a lesson share most of them."""

    def __init__(self, digits: int | None = None) -> None:
        self._notation = TextNotation(digits, default=LABEL_DIGITS)
        self._read: dict[Any, tuple[list[Shape], list[set[type]], Layer]] = {}
        self._painted: dict[tuple[int, Frame], Painting] = {}

    def words(self, text: Inline) -> str:
        return one_line(self._notation.inline(text))

    def pieces(self, chart: Chart, wide: int = WIDTH) -> list[str]:
        """The chart's elements, HEIGHT high, for a parent that has the attributes in PEN."""
        colours = _colours(chart.layers)
        legend, top = self._legend(chart.layers, colours, wide)
        x, y = (self._scale(chart, k) for k in (0, 1))
        labels = self.words(chart.x.label), self.words(chart.y.label)
        frame, axes = _axes(x, y, top, wide, *labels)
        if chart.square:
            frame, axes = _axes(*_squared(frame), top, wide, *labels)
        title = fitted(self.words(chart.title), wide - 16, 17)
        heading = coloured("ink", lettered(title, 8, 20, 'font-size="16" font-weight="600"'))
        paintings = [self._painting(chart, layer, frame) for layer in chart.layers]
        layers = map(coloured, colours, (p.svg for p in paintings), (k.faint for k in chart.layers))
        return [heading + legend, axes, *layers, self._labels(chart, frame, paintings)]

    def _shapes(self, chart: Chart, layer: Layer) -> tuple[list[Shape], list[set[type]]]:
        key = id(layer), (chart.x.log, chart.y.log)
        if key not in self._read:
            self._read[key] = *read(layer, key[1]), layer  # held, so that its id stays its own
        return self._read[key][:2]

    def _painting(self, chart: Chart, layer: Layer, frame: Frame) -> Painting:
        if (key := (id(layer), frame)) not in self._painted:
            self._painted[key] = painted(layer, self._shapes(chart, layer)[0], frame)
        return self._painted[key]

    def _scale(self, chart: Chart, k: int) -> Scale:
        axis: Axis = (chart.x, chart.y)[k]
        types = set(map(type, axis.span or ()))
        values = [v for end in axis.span or () if (v := coordinate(end, axis.log)) is not None]
        for layer in chart.layers if not axis.span else ():
            if layer.framed:
                shapes, seen = self._shapes(chart, layer)
                values += [point[k] for shape in shapes for point in shape.points]
                types |= seen[k]
        dates = any(issubclass(each, date) for each in types)
        kind = "log" if axis.log else "date" if dates else "whole" if types == {int} else "linear"
        return scale(min(values, default=Decimal(0)), max(values, default=Decimal(1)), kind)

    def _legend(
        self, layers: Sequence[Layer], colours: Sequence[str], wide: int
    ) -> tuple[str, float]:
        """Entries flow under the title. Also where the plot may begin."""
        entries = [pair for pair in zip(layers, colours, strict=True) if pair[0].label != ""]
        svg, x, y = "", 8.0, 43.0
        for shown, (layer, colour) in enumerate(entries):
            text = fitted(self.words(layer.label), wide - 48)
            if x + 26 + length(text) > wide:
                x, y = 8, y + LINE
            if y > HEIGHT / 3:
                return svg + coloured(
                    "grey", lettered(f"and {len(entries) - shown} more", x, y)
                ), y + 16
            svg += coloured(colour, _swatch(layer, x, y - 4.5), layer.faint)
            svg += coloured("ink", lettered(text, x + 26, y))
            x += 38 + length(text)
        return svg, y + 16

    def _labels(self, chart: Chart, frame: Frame, paintings: Sequence[Painting]) -> str:
        """Each goes where it covers least ink. One with no room at all is left out."""
        spots = [
            (frame.place(shape.points[0]), shape.note)
            for layer in chart.layers
            if layer.kind == "marks"
            for shape in self._shapes(chart, layer)[0]
        ]
        taken = [Box(x - 6, y - 6, x + 6, y + 6) for (x, y), _ in spots]
        noted = [(at, note) for at, note in spots if note is not None and frame.box.holds(*at)]
        ink = Counter((int(x) // 6, int(y) // 6) for p in paintings if noted for x, y in p.ink)
        halos = words = ""
        labelled: list[Point] = []
        for at, note in noted[:60]:
            if any(math.dist(at, other) < 16 for other in labelled):
                continue  # a second label so near could not be told from the first
            text = fitted(self.words(note), frame.box.right - frame.box.left - 20)
            inside = (b for b in _places(at, length(text)) if _within(b, frame.box))
            if free := [box for box in inside if not any(map(box.meets, taken))]:
                taken.append(box := min(free, key=lambda box: _covered(box, ink)))
                labelled.append(at)
                middle = (box.left + box.right) / 2
                word = lettered(text, middle, box.bottom - 4, 'text-anchor="middle"')
                halos += word.replace('stroke="none"', 'stroke-width="4" aria-hidden="true"', 1)
                words += word
        return coloured("paper", halos) + coloured("ink", words)


def _colours(layers: Sequence[Layer]) -> list[str]:
    named = {layer.colour for layer in layers}
    palette = list(COLOURS)[:8]
    spare = cycle([colour for colour in palette if colour not in named] or palette)
    return [layer.colour or next(spare) for layer in layers]


def _swatch(layer: Layer, x: float, y: float) -> str:
    match layer.kind:
        case "dots":
            return spots([(x + 10, y)], 8, 0.85)
        case "marks":
            return marks([(x + 10, y)])
        case "band":
            return area([(x, y - 6), (x + 20, y - 6), (x + 20, y + 6), (x, y + 6)])
    return stroke([[(x + 1, y), (x + 19, y)]], layer) + spots([(x + 10, y)], 7) * (
        layer.kind == "path"
    )


def _axes(
    x: Scale, y: Scale, top: float, wide: int, x_label: str, y_label: str
) -> tuple[Frame, str]:
    bottom, right = HEIGHT - 44, wide - 12
    up = next(t for t in y.choices() if _apart(t, bottom - top, 36))
    left = 34 + max((length(text) for _, text in up), default=0)
    across = next(t for t in x.choices() if _apart(t, right - left, _widest(t) + 22))
    rules = words = ""
    for share, text in up:
        at = bottom - share * (bottom - top)
        rules += f"M{left:.1f} {at:.1f}H{right}"
        words += lettered(text, left - 6, at + 4, 'text-anchor="end"')
    for share, text in across:
        at = left + share * (right - left)
        rules += f"M{at:.1f} {top:.0f}V{bottom}"
        if at + length(text) / 2 <= wide:
            words += lettered(text, at, bottom + 17, 'text-anchor="middle"')
    x_label = fitted(x_label, right - left - length(x.offset)) + x.offset
    y_label = fitted(y_label, bottom - top - length(y.offset)) + y.offset
    turned = 'text-anchor="middle" transform="rotate(-90)"'
    titles = lettered(x_label, (left + right) / 2, HEIGHT - 7, 'text-anchor="middle"')
    titles += lettered(y_label, -(top + bottom) / 2, 17, turned)
    edge = f'<path d="M{left:.1f} {top:.0f}V{bottom}H{right}" opacity=".5"/>'
    svg = coloured("rule", f'<path d="{rules}"/>') + coloured("grey", edge + words)
    return Frame(x, y, Box(left, top, right, bottom)), svg + coloured("ink", titles)


def _squared(frame: Frame) -> tuple[Scale, Scale]:
    """The scales, one of them widened until a unit is as long on both."""
    x, y, (left, top, right, bottom) = frame
    lengths = (x.high - x.low) / (right - left), (y.high - y.low) / (bottom - top)
    ratio = lengths[0] / lengths[1] * 10.0 ** (x.shift - y.shift)
    return x.widened(max(1, 1 / ratio)), y.widened(max(1, ratio))


def _widest(ticks: Sequence[Tick]) -> float:
    return max([24, *(length(text) for _, text in ticks)])


def _apart(ticks: Sequence[Tick], room: float, least: float) -> bool:
    return all((b - a) * room >= least for (a, _), (b, _) in pairwise(ticks))


def _places(at: Point, size: float) -> Iterator[Box]:
    """Boxes about a point, the best first."""
    ways = [(1, -1), (-1, -1), (0, -1), (1, 0), (-1, 0), (1, 1), (-1, 1), (0, 1)]
    for gap, (across, down) in product((7, 15), ways):
        x = at[0] + across * (gap + size / 2 + 2 * (not down))
        y = at[1] + down * (gap + 7 + 2 * (not across))
        yield Box(x - size / 2, y - 8, x + size / 2, y + 8)


def _within(box: Box, frame: Box) -> bool:
    return frame.holds(box.left, box.top + 6) and frame.holds(box.right - 6, box.bottom)


def _covered(box: Box, ink: Counter[tuple[int, int]]) -> int:
    across, down = (range(int(a) // 6, int(b) // 6 + 1) for a, b in (box[::2], box[1::2]))
    return sum(cell in ink for cell in product(across, down))
