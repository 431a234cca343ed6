"""Text to records, through the csv module or a split that is proved to give the same."""

import csv
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from refreg.errors import Error, counted
from refreg.tables.source import MAX_LINE


class Record(NamedTuple):
    line: int
    cells: list[str]


class OpenQuote(Error):
    """The text ends inside a quoted cell."""

    line = 0  # on which its record starts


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
        rows = [cells for _, cells in self.records()]
        return [[row[position] for row in rows] for position in self.positions]


def records(text: str, delimiter: str, source: str, line: int = 1) -> Iterator[Record]:
    """Each record that is not empty, with the line that it starts on.

    >>> list(records('a, "b\\nc"\\n,\\n1,2\\n', ",", "notes"))
    [Record(line=1, cells=['a', 'b\\nc']), Record(line=4, cells=['1', '2'])]
    """
    lines = text.split("\n")  # the last is empty, and only a quote left open can swallow it
    if delimiter == " ":
        lines = [one.replace("\t", " ").strip() for one in lines]
    reader = csv.reader((one + "\n" for one in lines), delimiter=delimiter, skipinitialspace=True)
    start = line
    try:
        for cells in reader:
            if cells and reader.line_num == len(lines):
                error = OpenQuote(f"{source}, line {start}: a quote is never closed")
                error.line = start
                raise error
            if any(map(str.strip, cells)):
                yield Record(start, cells)
            start = line + reader.line_num
    except csv.Error:
        raise Error(
            f"{source}, line {start}: a quote is never closed,"
            f" or a cell has over {csv.field_size_limit():,} characters"
        ) from None


def whole_records(
    blocks: Iterable[str], delimiter: str, source: str, line: int
) -> Iterator[tuple[str, int]]:
    """The text cut between records only, each part with the number of its first line."""
    text = ""
    for block in blocks:
        text += block
        if cut := _last_boundary(text, delimiter, source, line):
            yield text[:cut], line
            text, line = text[cut:], line + text.count("\n", 0, cut)
        if len(text) > MAX_LINE:
            raise Error(f"{source}, line {line} starts a row of over {MAX_LINE:,} characters")
    if text:
        yield text, line


def _last_boundary(text: str, delimiter: str, source: str, line: int) -> int:
    # A last quote that can neither open a cell nor be doubled closes one, or is plain text.
    last = text.rfind('"')
    if last < 0 or text[max(last - 1, 0)].strip() not in ("", '"', delimiter):
        return len(text)
    try:
        for _ in records(text, delimiter, source, line):
            pass
    except OpenQuote as quote:
        return len(text) - len(text.split("\n", quote.line - line)[-1])
    return len(text)


def _regular_cells(text: str, delimiter: str, width: int) -> list[str] | None:
    """Every cell in one list, with a \\0 after each row, if all rows are as wide and none empty."""
    if '"' in text:
        return None
    lines = text.count("\n")
    if delimiter == " ":
        cells = text.replace("\n", " \0 ").split() if text.isascii() else []
    else:
        cells = text.replace("\n", f"{delimiter}\0{delimiter}").split(delimiter)
        cells.pop()
    if len(cells) != lines * (width + 1) or cells[width :: width + 1].count("\0") != lines:
        return None
    return cells if all(map(str.strip, cells[:: width + 1])) else None
