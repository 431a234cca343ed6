"""One layer of a chart: its items as decimals, and then as shapes."""

import math
from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from functools import lru_cache
from itertools import chain, groupby, islice, pairwise
from typing import Any, NamedTuple

from refreg.exact.sums import Column, to_column
from refreg.views.chart.scales import Scale, coordinate
from refreg.views.chart.thinning import Box, Point, between, crowd, thinned
from refreg.views.document import Layer

FEW = 1500  # dots that are drawn one by one
SHADES = 6


class Shape(NamedTuple):
    """An item: its points, and a mark's label or the number of dots that it stands for."""

    points: list[tuple[Decimal, Decimal]]
    note: Any = None


class Frame(NamedTuple):
    """Where on the page the two scales lie."""

    x: Scale
    y: Scale
    box: Box

    def place(self, point: tuple[Decimal, Decimal]) -> Point:
        left, top, right, bottom = self.box
        across, up = self.x.share(point[0]), self.y.share(point[1])
        return left + across * (right - left), bottom - up * (bottom - top)


def pairs(kind: str, item: Sequence[Any]) -> Sequence[Sequence[Any]]:
    match kind:
        case "contours":
            return item
        case "band":
            return [item[:2], item[::2]]
        case "segments" | "arrows":
            return [item[:2], item[2:]]
    return [item[:2]]


def read(layer: Layer, logs: tuple[bool, bool]) -> tuple[list[Shape], list[set[type]]]:
    """The layer's shapes, and the types of its x and of its y."""
    types: list[set[type]] = [set(), set()]

    def shapes(items: Iterable[Sequence[Any]]) -> Iterator[Shape]:
        for item in items:
            points: list[Any] = []
            for x, y in pairs(layer.kind, item):
                types[0].add(type(x))
                types[1].add(type(y))
                points.append((coordinate(x, logs[0]), coordinate(y, logs[1])))
            if not any(x is None or y is None for x, y in points):
                yield Shape(points, item[2] if layer.kind == "marks" and item[2:] else None)

    if layer.kind != "dots":
        return list(shapes(layer.items)), types
    items, first, count = iter(layer.items), [], 0
    while count <= FEW and (item := next(items, None)) is not None:
        first.append(item)
        count += len(item[0].integers) if isinstance(item[0], Column) else 1
    if count <= FEW:
        return list(shapes(_rows(first))), types
    chunks = chain(first, items)
    if any(logs) or not isinstance(first[0][0], Column):
        chunks = chain(_chunks(shapes(_rows(chunks))))
    exact: Any = lru_cache(None)(coordinate)
    cells = crowd(chunk for chunk in chunks if chunk[0].integers)
    return [Shape([(exact(x), exact(y))], n) for x, y, n in cells], types


def _rows(items: Iterable[Sequence[Any]]) -> Iterator[Sequence[Any]]:
    for x, y in items:
        yield from (
            zip(x.fractions(), y.fractions(), strict=True) if isinstance(x, Column) else [(x, y)]
        )


def _chunks(shapes: Iterator[Shape]) -> Iterator[Sequence[Any]]:
    while batch := [shape.points[0] for shape in islice(shapes, FEW)]:
        yield [to_column(values) for values in zip(*batch, strict=True)]


class Painting(NamedTuple):
    svg: str
    ink: list[Point]  # places that a label had better not cover


def painted(layer: Layer, shapes: Sequence[Shape], frame: Frame) -> Painting:
    """The layer in SVG, in the current colour."""
    box, lines = frame.box, [list(map(frame.place, shape.points)) for shape in shapes]
    points = [line[0] for line in lines if line]
    inside = [point for point in points if box.holds(*point)]
    match layer.kind:
        case "dots" if shapes and shapes[0].note:
            return Painting(_shaded(points, [shape.note for shape in shapes], box), inside)
        case "dots":
            size, opacity = (8, 0.85) if len(inside) < 60 else (5, 0.55)
            return Painting(spots(inside, size, opacity), inside)
        case "marks":
            return Painting(marks(inside), inside)
        case "band":
            outline = thinned(points) + thinned(line[1] for line in reversed(lines))
            return Painting(area(box.polygon(outline)), [])
        case "line" | "path":
            lines = [thinned(points)]
    visible = [piece for line in lines for piece in box.pieces(line)]
    if layer.kind == "arrows":
        visible += [_head(*line) for line in visible if math.dist(*line) > 14]
    svg = stroke(visible, layer)
    if layer.kind == "contours":
        rings = [line for line in lines if line[3:] and line[0] == line[-1]]
        for i, ring in enumerate(rings, 1):
            svg += area(box.polygon(ring), 0.16 * (i / len(rings)) ** 3)
    if (layer.kind == "path" and len(points) <= 130) or (layer.kind == "line" and len(points) == 1):
        svg += spots(inside, 7 if len(points) < 30 else 4.5)
    return Painting(svg, [] if layer.kind == "contours" else _along(visible))


def stroke(lines: Sequence[Sequence[Point]], layer: Layer) -> str:
    long = sum(map(len, lines)) > 400
    thick = {"contours": 1, "segments": 1.5, "path": 2}.get(layer.kind, 1.25 if long else 2.5)
    dashes = ' stroke-dasharray="5 6"' * layer.dashed
    return _path("".join(map(_through, lines)), f'stroke-width="{thick}"{dashes}')


def spots(points: Iterable[Point], size: float, opacity: float = 1) -> str:
    """A line of no length, with round ends, is the shortest way to write a dot."""
    moves = "".join(dict.fromkeys(f"M{_xy(point)}h0" for point in points))
    return _path(moves, f'stroke-width="{size:.3g}"' + f' opacity="{opacity:.2g}"' * (opacity < 1))


def marks(points: Sequence[Point]) -> str:
    return f'<g class="paper" color="#fff">{spots(points, 14)}</g>{spots(points, 11)}'


def area(outline: Sequence[Point], opacity: float = 0.18) -> str:
    return _path(_through(outline), f'fill="currentColor" stroke="none" opacity="{opacity:.3f}"')


def _shaded(points: Sequence[Point], counts: Sequence[int], box: Box) -> str:
    """A crowd, darker where there are more. A lone outlier still shows."""
    most = math.log(max(counts) + 1)
    shades = [(int(SHADES * math.log(n) / most), p) for n, p in zip(counts, points, strict=True)]
    return "".join(
        spots((p for _, p in group if box.holds(*p)), 5, 0.3 + 0.65 * shade / (SHADES - 1))
        for shade, group in groupby(sorted(shades), lambda pair: pair[0])
    )


def _head(start: Point, end: Point) -> list[Point]:
    """An arrow's barbs, short of its end so that a mark there leaves them in view."""
    angle = math.atan2(end[1] - start[1], end[0] - start[0])

    def back(point: Point, length: float, turn: float) -> Point:
        return point[0] - length * math.cos(angle + turn), point[1] - length * math.sin(
            angle + turn
        )

    tip = back(end, 7, 0)
    return [back(tip, 9, 0.5), tip, back(tip, 9, -0.5)]


def _along(lines: Iterable[Sequence[Point]]) -> list[Point]:
    return [
        between(a, b, i / count)
        for line in lines
        for a, b in pairwise(line)
        for count in [1 + int(math.dist(a, b)) // 8]
        for i in range(count)
    ]


def _xy(point: Point) -> str:
    return f"{round(point[0], 1):g} {round(point[1], 1):g}"


def _through(points: Sequence[Point]) -> str:
    return "M" + " ".join(map(_xy, points)) if points else ""


def _path(moves: str, attributes: str) -> str:
    return f'<path d="{moves}" {attributes}/>' if moves else ""
