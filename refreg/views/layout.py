"""Where tables and lines of working break, in every format. All are measured as plain text."""

import unicodedata
from collections.abc import Sequence
from itertools import zip_longest
from operator import add
from typing import NamedTuple

from refreg.exact.values import Rational, Real, Undefined
from refreg.views.document import Inline, Table, Working
from refreg.views.equations import Constant, Equation
from refreg.views.notation import Notation

GAP = 4  # between equations that stand side by side
MOST_STAGGER = 4  # numbers of very different sizes read better flush right


def width(text: str) -> int:
    """Columns on a terminal: two for 価, none for a combining mark.

    >>> width("価格"), width("x̄")
    (4, 1)
    """
    if "\n" in text:
        return max(map(width, text.split("\n")))
    if text.isascii():
        return len(text)
    marks = ("Mn", "Me")
    wide = ("W", "F")
    return sum(
        0 if unicodedata.category(c) in marks else 1 + (unicodedata.east_asian_width(c) in wide)
        for c in text
    )


def is_number(cell: Inline) -> bool:
    return isinstance(cell, int | Rational | Real | Constant)


class Column:
    """A table's column, its title first. `padding` after each cell lines up the decimal points."""

    def __init__(self, cells: Sequence[Inline], ruler: Notation) -> None:
        self.cells, self.texts = cells, list(map(ruler.inline, cells))
        numbers = [i for i, cell in enumerate(cells) if i and is_number(cell)]
        self.numeric = bool(numbers) or any(isinstance(cell, Undefined) for cell in cells)
        tails = {i: len(self.texts[i].lstrip("≈~−-0123456789,")) for i in numbers}
        longest, sizes = max(tails.values(), default=0), list(map(width, self.texts))
        self.padding = [longest - tails.get(i, longest) for i in range(len(cells))]
        self.width = max(map(add, sizes, self.padding))
        if self.width > max(sizes) + MOST_STAGGER:
            self.padding, self.width = [0] * len(cells), max(sizes)


def columns(table: Table, ruler: Notation) -> list[Column]:
    every = zip_longest(table.header, *table.rows, *table.totals, fillvalue="")
    return [Column(cells, ruler) for cells in every]


def parts(table: Sequence[Column], limit: int) -> list[list[Column]]:
    """A table cut into as few as fit a page, of even widths, each with the first column."""
    found = _filled(table, limit)
    while (
        found[1:] and limit > 0 and len(tighter := _filled(table, limit := limit - 3)) == len(found)
    ):
        found = tighter
    return found if table else []


def _filled(table: Sequence[Column], limit: int) -> list[list[Column]]:
    found = [list(table[:2])]
    for column in table[2:]:
        if sum(each.width + 3 for each in [*found[-1], column]) - 3 > limit:
            found.append([table[0]])
        found[-1].append(column)
    return found


class Cell(NamedTuple):
    """Pieces of working, in a format's markup. A row's last cell may run over later columns."""

    pieces: list[str]
    width: int
    opens: bool = False  # whether it starts an equation or a remark

    def __or__(self, other: "Cell") -> "Cell":
        return Cell(self.pieces + other.pieces, self.width + other.width, self.opens)


EMPTY = Cell([], 0)
Item = list[list[Cell]]  # the terms of each side


def arranged(working: Working, notation: Notation, ruler: Notation, limit: int) -> list[list[Cell]]:
    """Rows of cells, as neat as the width allows.

    At best every relation lines up; failing that the first of each equation does; failing
    that each equation takes as many rows as it needs. A gap is a row with no cells.
    """
    lines = [[_item(each, notation, ruler) for each in line] for line in working.lines]
    for most in (None, 2):
        rows = _side_by_side(lines, most)
        if _extent(rows) <= limit:
            return rows
    indent = max((_joined(i[0]).width for line in lines for i in line if i[1:]), default=0)
    indent = min(indent, limit // 3)
    return [row for line in lines for item in line or [[]] for row in _folded(item, indent, limit)]


def column_widths(rows: Sequence[Sequence[Cell]]) -> list[int]:
    """The room for each column, with the gap after it. Last cells ask for none."""
    return [
        max(cell.width + GAP * after.opens for cell, after in pairs)
        for pairs in (
            [(row[k], row[k + 1]) for row in rows if len(row) > k + 1]
            for k in range(max(map(len, rows), default=0) - 1)
        )
    ]


def _item(item: Inline, notation: Notation, ruler: Notation) -> Item:
    def sides(writer: Notation) -> list[list[str]]:
        if isinstance(item, Equation):
            return [list(map(writer.formula, side)) for side in writer.sides(item)]
        return [[writer.inline(item)]]

    measured = sides(ruler)
    written = measured if notation is ruler else sides(notation)
    return [
        [Cell([term], width(text)) for term, text in zip(*side, strict=True)]
        for side in zip(written, measured, strict=True)
    ]


def _joined(cells: Sequence[Cell]) -> Cell:
    return Cell([piece for cell in cells for piece in cell.pieces], sum(c.width for c in cells))


def _side_by_side(lines: list[list[Item]], most: int | None) -> list[list[Cell]]:
    """Each item in a cell for each side, or in at `most` so many."""
    counts = [min(max(map(len, each)), most or 99) for each in zip_longest(*lines, fillvalue=[])]
    rows = []
    for line in lines:
        row: list[Cell] = []
        for item, count in zip(line, counts, strict=False):
            sides = list(map(_joined, item))
            cells = [*sides[: count - 1], _joined(sides[count - 1 :]), *[EMPTY] * count][:count]
            row += [cells[0]._replace(opens=True), *cells[1:]]
        while row and not row[-1].pieces:
            row.pop()
        rows.append(row)
    return rows


def _extent(rows: list[list[Cell]]) -> int:
    widths = column_widths(rows)
    return max((sum(widths[: len(row) - 1]) + row[-1].width for row in rows if row), default=0)


def _folded(item: Item, indent: int, limit: int) -> list[list[Cell]]:
    """One equation, broken before a relation where it can be, and else between terms."""
    if not item:
        return [[]]
    if len(item) > 1 and _joined(item[0]).width <= indent:
        rows, sides = [[_joined(item[0])._replace(opens=True), EMPTY]], item[1:]
    else:
        rows, sides = [[EMPTY._replace(opens=True)]], item
    for side in sides:
        for i, term in enumerate(side):
            needed = term.width if i else _joined(side).width
            room = limit - indent * (len(rows[-1]) > 1) - rows[-1][-1].width
            if needed > room and rows[-1][-1].pieces:
                rows.append([EMPTY, EMPTY])
            rows[-1][-1] |= term
    return rows
