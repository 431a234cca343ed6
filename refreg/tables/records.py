"""Text to records, through the csv module or a split that is proved to give the same."""

import csv
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from refreg.errors import Error, counted
from refreg.tables.source import MAX_LINE


class Record(NamedTuple):
    line: int
    cells: list[str]


class Piece(NamedTuple):
    """Whole records, and all that a process with no access to the file needs to read them."""

    text: str
    line: int
    source: str
    delimiter: str
    width: int
    positions: Sequence[int] = ()  # of the wanted columns

    def records(self) -> Iterator[Record]:
        """The records that are not empty, each as wide as the table."""
        for line, cells in records(self.text, self.delimiter, self.source, self.line):
            if len(cells) < self.width or any(map(str.strip, cells[self.width :])):
                raise Error(
                    f"{self.source}, line {line} has {counted(len(cells), 'cell')}"
                    f" where the table has {counted(self.width, 'column')}"
                )
            yield Record(line, cells)

    def columns(self) -> list[Sequence[str]]:
        """The cells of the wanted columns, perhaps with their padding."""
        if found := _split(self.text, self.delimiter, self.width):
            cells, step = found
            return [cells[position::step] for position in self.positions]
        rows = [cells for _, cells in self.records()]
        return [[row[position] for row in rows] for position in self.positions]


def records(text: str, delimiter: str, source: str, line: int = 1) -> Iterator[Record]:
    """Each record that is not empty, with the line that it starts on.

    >>> list(records('a, "b\\nc"\\n,\\n1,2\\n', ",", "notes"))
    [Record(line=1, cells=['a', 'b\\nc']), Record(line=4, cells=['1', '2'])]
    """
    lines = text.split("\n")
    if delimiter == " ":
        lines = [one.replace("\t", " ").strip() for one in lines]
    # After the last line comes an empty one, which only a quote left open can swallow.
    reader = csv.reader([one + "\n" for one in lines], delimiter=delimiter, skipinitialspace=True)
    start = line
    try:
        for cells in reader:
            if cells and reader.line_num == len(lines):
                raise OpenQuote(f"{source}, line {start}: a quote is never closed")
            if any(map(str.strip, cells)):
                yield Record(start, cells)
            start = line + reader.line_num
    except csv.Error as error:
        raise Error(
            f"{source}, line {start}: a cell is too long, or its quote is never closed ({error})"
        ) from None


class OpenQuote(Error):
    """The text ends inside a quoted cell."""


def whole_records(
    blocks: Iterable[str], delimiter: str, source: str, skip: int
) -> Iterator[tuple[str, int]]:
    """The text after `skip` lines, cut between records only, each part with its first line."""
    text, line = "", skip + 1
    for block in blocks:
        if skip:
            block, skip = "".join(block.split("\n", skip)[skip:]), max(skip - block.count("\n"), 0)
        text += block
        cut = _last_boundary(text, delimiter, source, line)
        if cut:
            yield text[:cut], line
            text, line = text[cut:], line + text.count("\n", 0, cut)
        if len(text) > MAX_LINE:
            raise Error(f"{source}, line {line} starts a row of over {MAX_LINE:,} characters")
    if text:
        yield text, line


def _last_boundary(text: str, delimiter: str, source: str, line: int) -> int:
    # A last quote that follows a letter or digit either closes its cell or is plain text.
    last = text.rfind('"')
    if last < 0 or (text[last - 1].isalnum() and last):
        return len(text)
    start = line
    try:
        for record in records(text, delimiter, source, line):
            start = record.line
    except OpenQuote:
        return len(text) - len(text.split("\n", start - line)[-1])
    return len(text)


def _split(text: str, delimiter: str, width: int) -> tuple[list[str], int] | None:
    """Every cell in one list, if each line is one record, none empty, and all are as wide."""
    if '"' in text:
        return None
    lines = text.count("\n")
    if delimiter == " ":
        cells = text.replace("\n", " \0 ").split() if text.isascii() else []
    else:
        cells = text.replace("\n", f"{delimiter}\0{delimiter}").split(delimiter)[:-1]
    step = width + 1
    if len(cells) != lines * step or cells[width::step].count("\0") != lines:
        return None
    return (cells, step) if all(map(str.strip, cells[::step])) else None
