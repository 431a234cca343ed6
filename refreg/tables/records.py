"""Text to records, through the csv module or a split that is proved to give the same."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import repeat
from operator import add, itemgetter
from typing import Any, NamedTuple

from refreg.errors import Error, counted
from refreg.tables.source import MAX_LINE


class Record(NamedTuple):
    line: int
    cells: list[str]


class OpenQuote(Error):
    """The text ends inside a quoted cell, of the record that starts on this line."""

    def __init__(self, source: str, line: int) -> None:
        super().__init__(source, line)
        self.line = line

    def __str__(self) -> str:
        return "{}, line {}: a quote is never closed".format(*self.args)


class Piece(NamedTuple):
    """Whole records, and all that a process with no access to the file needs to read them."""

    text: str
    line: int
    source: str
    delimiter: str
    width: int
    positions: Sequence[int]  # of the wanted columns

    def records(self) -> Iterator[Record]:
        """The records that are not empty, each as wide as the table."""
        for record in records(self.text, self.delimiter, self.source, self.line):
            if len(record.cells) < self.width or any(map(str.strip, record.cells[self.width :])):
                raise Error(
                    f"{self.source}, line {record.line} has {counted(len(record.cells), 'cell')}"
                    f" where the table has {counted(self.width, 'column')}"
                )
            yield record

    def columns(self) -> list[Sequence[str]]:
        """The cells of the wanted columns, perhaps with their padding."""
        if cells := _regular_cells(self.text, self.delimiter, self.width):
            return [cells[position :: self.width + 1] for position in self.positions]
        rows = _regular_rows(self.text, self.delimiter, self.width)
        rows = rows or [cells for _, cells in self.records()]
        return [list(map(itemgetter(position), rows)) for position in self.positions]


def records(text: str, delimiter: str, source: str, line: int = 1) -> Iterator[Record]:
    """Each record that is not empty, with the line that it starts on.

    >>> list(records('a, "b\\nc"\\n,\\n1,2\\n', ",", "notes"))
    [Record(line=1, cells=['a', 'b\\nc']), Record(line=4, cells=['1', '2'])]
    """
    lines, done = _lines(text, delimiter), 0
    reader = _reader(lines, delimiter, strict=False)
    try:
        for cells in reader:
            if cells and reader.line_num == len(lines):  # it has swallowed the empty last line
                raise OpenQuote(source, line + done)
            if reader.line_num > done + 1:
                _check_quotes(lines[done : reader.line_num], delimiter)
            if any(map(str.strip, cells)):
                yield Record(line + done, cells)
            done = reader.line_num
    except csv.Error:
        raise Error(
            f"{source}, line {line + done}: a quote is never closed,"
            f" or a cell has over {csv.field_size_limit():,} characters"
        ) from None


def whole_records(
    blocks: Iterable[str], delimiter: str, source: str, line: int
) -> Iterator[tuple[str, int]]:
    """The text cut between records only, each part with the number of its first line."""
    text = ""
    for block in blocks:
        text += block
        if cut := _sure_boundary(text, delimiter) or _last_boundary(text, delimiter, source, line):
            yield text[:cut], line
            text, line = text[cut:], line + text.count("\n", 0, cut)
        if len(text) > MAX_LINE:
            raise Error(f"{source}, line {line} starts a row of over {MAX_LINE:,} characters")
    if text:
        list(records(text, delimiter, source, line))  # which raises if a quote is left open
        yield text, line


def _sure_boundary(text: str, delimiter: str) -> int:
    """The end of one of the last lines, if a glance shows that no quoted cell is open there."""
    end = len(text)
    for _ in range(4):
        # A last quote that can neither open a cell nor be doubled closes one, or is plain text.
        last = text.rfind('"', 0, end)
        if last < 0 or text[max(last - 1, 0)].strip() not in ("", '"', delimiter):
            return end
        end = text.rfind("\n", 0, last) + 1
    return 0


def _last_boundary(text: str, delimiter: str, source: str, line: int) -> int:
    try:
        for _ in records(text, delimiter, source, line):
            pass
    except OpenQuote as quote:
        return len(text) - len(text.split("\n", quote.line - line)[-1])
    return len(text)


def _lines(text: str, delimiter: str) -> list[str]:
    lines = text.split("\n")
    return [line.replace("\t", " ").strip() for line in lines] if delimiter == " " else lines


def _reader(lines: Iterable[str], delimiter: str, strict: bool) -> Any:
    ended = map(add, lines, repeat("\n"))
    return csv.reader(ended, delimiter=delimiter, skipinitialspace=True, strict=strict)


def _check_quotes(lines: Iterable[str], delimiter: str) -> None:
    """A stray quote would swallow rows up to the next quote, and that one seldom ends a cell."""
    padding = re.compile(rf'" +(?={re.escape(delimiter)}|$)')
    list(_reader((padding.sub('"', line) for line in lines), delimiter, strict=True))


def _regular_rows(text: str, delimiter: str, width: int) -> list[list[str]] | None:
    """The records, if all are as wide and none is empty but for its delimiters."""
    with suppress(csv.Error):
        rows = list(filter(None, _reader(_lines(text, delimiter), delimiter, strict=True)))
        if set(map(len, rows)) == {width} and all(map(str.strip, map(itemgetter(0), rows))):
            return rows
    return None


def _regular_cells(text: str, delimiter: str, width: int) -> list[str] | None:
    """Every cell in one list, with a \\0 after each row, if all rows are as wide and none empty."""
    if '"' in text:
        return None
    lines = text.count("\n")
    if delimiter == " ":
        cells = text.replace("\n", " \0 ").split()
        if not text.replace("\t", "").replace("\n", "").isprintable():
            return None  # split() knows more kinds of space than the plain path does
    else:
        cells = text.replace("\n", f"{delimiter}\0{delimiter}").split(delimiter)
        cells.pop()
    if len(cells) != lines * (width + 1) or cells[width :: width + 1].count("\0") != lines:
        return None
    return cells if all(map(str.strip, cells[:: width + 1])) else None
