"""The first records of a file as one delimiter parts them: which are data, and which the header."""

import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from itertools import islice, takewhile

from refreg.errors import Error
from refreg.tables.cells import is_missing, marks
from refreg.tables.records import Record, records
from refreg.tables.units import is_unit_row

HEAD_ROWS = 100
MAX_COLUMNS = 10_000

_FAULT = re.compile(r"#[A-Z/0]+[!?]|(?i:[-+]?inf(inity)?$)")
# A comment is not a column called #, a rank such as #1, or a spreadsheet's #N/A or #DIV/0!.
_COMMENT = re.compile(rf"(?!{_FAULT.pattern})#(?![,;\t|0-9]|N/A)|sep=.$|\s*$")
_GLUED = re.compile(r"[,;\t|]-?[0-9]|[0-9][;\t|]|[,;]$")  # a word with a delimiter left in it


class Head:
    """A typical row has `length` cells, of which the first `width` are in use."""

    def __init__(self, text: str, first_line: int, delimiter: str) -> None:
        self.delimiter = delimiter
        lines = text.split("\n")
        self._comments = list(takewhile(_COMMENT.match, lines))
        self._lines = lines[len(self._comments) :]
        self.rows = self._parsed(self._lines, first_line + len(self._comments))
        # Titles come first and may hold numbers too, so the later rows say what data are like.
        with_numbers = [cells for _, cells in self.rows if any(map(marks, cells))]
        self.body = with_numbers[len(with_numbers) // 2 :]
        lengths = Counter(map(len, self.body or [cells for _, cells in self.rows]))
        self.length = max(lengths, key=lambda length: (lengths[length], length), default=0)
        self.typical = [cells for cells in self.body if len(cells) == self.length]
        self.width = max(map(filled, self.typical), default=self.length)
        columns = enumerate(zip(*self.typical, strict=True))
        self.numeric = [j for j, cells in columns if any(map(marks, cells))]

    @cached_property
    def words(self) -> list[str]:
        """The cells of the data that are no numbers."""
        return [cell for cells in self.typical for cell in cells if cell and not marks(cell)]

    @property
    def is_parted(self) -> bool:
        """Whether most rows come apart alike."""
        return self.length > 1 and 2 * len(self.typical) >= len(self.body)

    @property
    def is_named(self) -> bool:
        return self.header is not None and self.fits(self.header.cells)

    @property
    def starts_parted(self) -> bool:
        """Whether a row of numbers comes apart as the first row does, whatever the others do."""
        count = len(self.rows[0].cells) if self.rows else 0
        return count > 1 and any(
            len(cells) == count and all(map(marks, cells)) for _, cells in self.rows
        )

    def merit(self) -> tuple[float, ...]:
        """How well the delimiter explains the text. Commas and spaces also occur inside cells."""
        table, rare = self.is_parted and bool(self.body), self.delimiter not in ", "
        rows, glued = max(len(self.typical), 1), sum(map(bool, map(_GLUED.search, self.words)))
        clean = 2 * glued <= rows
        return table, self.is_parted, clean, self.is_named, rare, -len(self.words) / rows

    @cached_property
    def header(self) -> Record | None:
        above = takewhile(lambda row: not self._is_data(row.cells), self.rows)
        wordy = [row for row in above if self._is_wordy(row.cells)]
        fitting = [row for row in wordy if self.fits(row.cells)]
        fresh = list(filter(self._starts_afresh, fitting[1:]))
        found = fresh[-1:] or fitting[:1] or wordy[-1:]
        return found[0] if found else self._unusual_header()

    def lacks_index(self, names: Sequence[str]) -> bool:
        """R and pandas print no name over the labels of their rows."""
        if not self.typical or len(names) != self.width - 1:
            return False
        labels = [cells[0] for cells in self.typical]
        first = int(labels[0]) if re.fullmatch("[0-9]{1,9}", labels[0]) else 0
        counted = labels == [str(first + k) for k in range(len(labels))]
        indents = sum(line[:1] == " " for line in self._lines[:HEAD_ROWS])
        indented = self.delimiter != " " or indents == 1
        # Between commas, one cell too many is more likely to come from a comma inside a number.
        plain = self.delimiter != "," and indented and (counted or 0 not in self.numeric)
        in_quotes = all(line.startswith('"') for line in self._lines[:2])
        return (plain or in_quotes) and len(set(labels)) == len(labels)

    def fits(self, names: Sequence[str]) -> bool:
        """Whether these could name every column of numbers."""
        named = all(j < len(names) and names[j] for j in self.numeric if j)
        return (named and filled(names) <= self.length) or self.lacks_index(names)

    def is_title(self, cells: Sequence[str]) -> bool:
        """Words alone on a line, where a row of data would have more or would have a number."""
        alone = self.width > 1 and filled(cells) == 1 and (len(cells) == 1 or 0 in self.numeric)
        return is_rule(cells) or (alone and not marks(cells[0]) and not is_missing(cells[0]))

    def _parsed(self, lines: Sequence[str], first_line: int) -> list[Record]:
        rows = []
        with suppress(Error):  # the pass over the data will report it
            every = records("\n".join([*lines, ""]), self.delimiter, "", first_line)
            for line, cells in islice(every, HEAD_ROWS):
                rows.append(Record(line, [cell.strip() for cell in cells[: MAX_COLUMNS + 1]]))
        return rows

    def _is_data(self, cells: Sequence[str]) -> bool:
        if len(cells) < self.width:
            return False
        values = [cells[j] for j in self.numeric if not is_missing(cells[j])]
        return bool(values) and all(map(marks, values))

    def _is_wordy(self, cells: Sequence[str]) -> bool:
        title = filled(cells) == 1 and not (self.delimiter == " " and self.lacks_index(cells))
        if (self.width > 1 and (title or cells[0].endswith(":"))) or is_rule(cells):
            return False
        over = [cells[j] for j in self.numeric if j < len(cells)] or cells
        faulty = all(_FAULT.match(cell) or is_missing(cell) for cell in over)
        return not (faulty or any(map(marks, cells)))

    def _starts_afresh(self, row: Record) -> bool:
        """Words under a header are units or faulty data, unless an empty line comes between."""
        apart = all(other.line != row.line - 1 for other in self.rows)
        return apart and bool(self.body) and not is_unit_row(row.cells, self.numeric)

    def _unusual_header(self) -> Record | None:
        """pandas numbers the columns that have no names, and NumPy puts names in a comment."""
        if not self.rows:
            return None
        line, cells = self.rows[0]
        if cells == ["", *map(str, range(self.length - 1))]:
            return self.rows[0]
        last = [comment for comment in self._comments[-1:] if comment.startswith("#")]
        for _, names in self._parsed([*(comment.lstrip("# ") for comment in last), *last], 0):
            if len(names) == self.length and self._is_wordy(names) and any(map(marks, cells)):
                return Record(line - 1, names)
        return None


def filled(cells: Sequence[str]) -> int:
    """How many cells there are before any empty ones at the end."""
    return next((j for j in range(len(cells), 0, -1) if cells[j - 1]), 0)


def is_rule(cells: Sequence[str]) -> bool:
    return all(re.fullmatch(r"[-=_:+ ]{3,}|", cell) for cell in cells)
