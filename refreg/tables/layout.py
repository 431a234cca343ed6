"""Where a file's table starts, what parts its cells, and what its columns are called."""

import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from itertools import islice, pairwise
from typing import NamedTuple

from refreg.errors import Error, quoted
from refreg.moments import predictor_names
from refreg.tables.cells import is_missing, marks
from refreg.tables.records import Record, records
from refreg.tables.units import is_unit_row

DELIMITERS = "\t;|, "
ONE_COLUMN = "\x1f"  # a delimiter that no text holds
HEAD_ROWS = 100
MAX_COLUMNS = 10_000


class Layout(NamedTuple):
    delimiter: str
    skip: int  # lines before the data
    names: tuple[str, ...]
    indexed: bool  # the first column has no name: it numbers or labels the rows
    sample: list[list[str]]  # the first rows of data


def find_layout(
    text: str,
    source: str,
    skip: int,
    delimiter: str | None,
    header: bool | None,
    decimal: str | None,
) -> Layout:
    """The layout that the start of a file shows, given the number of lines before `text`.

    >>> find_layout("Homes\\nsize;price\\n(m²);(€)\\n50;1,5\\n", "homes", 0, None, None, None)
    Layout(delimiter=';', skip=3, names=('size', 'price'), indexed=False, sample=[['50', '1,5']])
    """
    text = _without_nist_preamble(text)
    heads = [Head(text, source, skip, each) for each in delimiter or DELIMITERS]
    head = max(heads, key=Head.merit)
    if not delimiter:
        head = _or_one_column(head, Head(text, source, skip, ONE_COLUMN), decimal)
    return head.layout(header)


class Head:
    """The first records of a file, as one delimiter parts them."""

    def __init__(self, text: str, source: str, skip: int, delimiter: str) -> None:
        self.source, self.delimiter = source, delimiter
        lines = text.split("\n")
        notes = next(
            i
            for i, line in enumerate([*lines, "."])
            if not re.match(r"#(?![,;\t|]|N/A)|\s*$", line)
        )
        self._comment = lines[notes - 1].lstrip("# ") if notes else ""
        self._quoted = any(line.startswith('"') for line in lines[notes + 1 : notes + 2])
        self.rows = self._parse("\n".join(lines[notes:]), skip + notes + 1)
        # Titles come first and may hold numbers too, so the later rows say what the data are like.
        with_numbers = [row.cells for row in self.rows if any(map(marks, row.cells))]
        self.body = with_numbers[len(with_numbers) // 2 :]
        lengths = Counter(len(cells) for cells in self.body or [row.cells for row in self.rows])
        self.length = max(lengths, key=lambda n: (lengths[n], n), default=0)
        self.typical = [cells for cells in self.body if len(cells) == self.length]
        self.numeric = [
            j for j in range(self.length) if any(marks(cells[j]) for cells in self.typical)
        ]
        self.width = max(map(_filled, self.typical), default=self.length)
        self.header = self._find_header()

    def _parse(self, text: str, line: int) -> list[Record]:
        rows: list[Record] = []
        with suppress(Error):  # the pass over the data will report it
            for row in islice(records(text, self.delimiter, self.source, line), HEAD_ROWS):
                if len(row.cells) > MAX_COLUMNS:
                    return [Record(row.line, [""] * (MAX_COLUMNS + 1))]
                rows.append(Record(row.line, [cell.strip() for cell in row.cells]))
        return rows

    def merit(self) -> tuple[int, ...]:
        """How well the delimiter explains the text: 1,5;2,5 has a semicolon, and 1, 2 a comma."""
        words = [cell for cells in self.typical for cell in cells if cell and not marks(cell)]
        parted = self.length > 1 and 2 * len(self.typical) >= len(self.body)
        parted &= sum(word[-1] in ",;" for word in words) < max(len(self.typical), 1)
        fits = self.header is not None and self._fits(self.header.cells)
        text = len(words) // max(len(self.typical), 1)
        return parted and bool(self.body), parted, fits, self.delimiter not in ", ", -text

    def _is_data(self, cells: list[str]) -> bool:
        values = [cells[j] for j in self.numeric if j < len(cells) and not is_missing(cells[j])]
        return len(cells) >= self.width and bool(values) and all(map(marks, values))

    def _is_wordy(self, cells: list[str]) -> bool:
        title = self.width > 1 and (_filled(cells) == 1 or cells[0].endswith(":"))
        return not (
            title or _is_rule(cells) or any(map(marks, cells)) or all(map(is_missing, cells))
        )

    def _lacks_index(self, cells: list[str]) -> bool:
        """R and pandas print no name over their row labels."""
        labels = [row[0] for row in self.typical]
        counts = all(map(str.isdecimal, labels)) and all(
            len(a) < 19 > len(b) and int(a) + 1 == int(b) for a, b in pairwise(labels)
        )
        plain = self.delimiter != "," and (counts or 0 not in self.numeric)
        return (
            len(cells) == self.width - 1 > 0
            and (self._quoted or plain)
            and len(set(labels)) == len(labels)
        )

    def _fits(self, cells: list[str]) -> bool:
        named = all(j < len(cells) and cells[j] for j in self.numeric if j)
        return (named and _filled(cells) <= self.length) or self._lacks_index(cells)

    def _find_header(self) -> Record | None:
        start = next(
            (i for i, row in enumerate(self.rows) if self._is_data(row.cells)), len(self.rows)
        )
        wordy = [row for row in self.rows[:start] if self._is_wordy(row.cells)]
        fitting = [row for row in wordy if self._fits(row.cells)]
        # Words under a header are units or faulty data. Only an empty line makes a fresh start.
        taken = {row.line for row in self.rows}
        fresh = [
            row
            for row in fitting[1:]
            if row.line - 1 not in taken and self.body and not is_unit_row(row.cells, self.numeric)
        ]
        if found := fresh[-1:] or fitting[:1] or wordy[-1:]:
            return found[0]
        if self.rows and self.rows[0].cells == ["", *map(str, range(self.length - 1))]:
            return self.rows[0]  # pandas numbers the columns that have no names
        for _, cells in self._parse(self._comment + "\n", 0):  # and NumPy puts names in a comment
            if self.rows and len(cells) == self.length and self._is_wordy(cells):
                return Record(self.rows[0].line - 1, cells)
        return None

    def layout(self, header: bool | None) -> Layout:
        if self.length > MAX_COLUMNS:
            raise Error(f"{self.source} has more than {MAX_COLUMNS:,} columns")
        if not self.rows:
            return Layout(self.delimiter, 0, (), False, [])
        names = self.header if header is None else self.rows[0] if header else None
        if names:
            return self._under(names)
        rows = self.rows
        if header is None:
            rows = rows[
                next((i for i, row in enumerate(rows) if not self._is_title(row.cells)), 0) :
            ]
            self._refuse_numbers_as_names(rows)
        width = self.width
        made = [*predictor_names(width - 1), "y"] if width > 1 else ["x"]
        return Layout(
            self.delimiter, rows[0].line - 1, tuple(made), False, [row.cells for row in rows]
        )

    def _is_title(self, cells: list[str]) -> bool:
        alone = self.width > 1 and _filled(cells) == 1 and (len(cells) == 1 or 0 in self.numeric)
        return _is_rule(cells) or (alone and not marks(cells[0]) and not is_missing(cells[0]))

    def _refuse_numbers_as_names(self, rows: Sequence[Record]) -> None:
        """A first row that is unlike the rest may be a header with numbers in it, or faulty data."""
        (line, first), rest = (
            rows[0],
            [row.cells for row in rows[1:] if len(row.cells) == len(rows[0].cells)],
        )
        advice = "add --header yes if this line names the columns, or --header no"
        for j, cell in enumerate(first):
            dated = (
                rest
                and all(re.search("[0-9]", cells[j]) for cells in rest)
                and not re.search("[0-9]", cell)
            )
            if not (marks(cell) or is_missing(cell)) and (j in self.numeric or dated):
                raise Error(
                    f"{self.source}, line {line}, column {j + 1}: {quoted(cell)} is not a number; {advice}"
                )
        years = [j for j in self.numeric if j < len(first) and _is_year(first[j])]
        if (
            rest
            and len(years) == len(self.numeric) > 1
            and not any(_is_year(cells[j]) for cells in rest for j in years)
        ):
            raise Error(f"{self.source}, line {line} holds years: {advice}")

    def _under(self, header: Record) -> Layout:
        names = [""] * self._lacks_index(header.cells) + header.cells
        below = [row for row in self.rows if row.line > header.line]
        last = header.line + sum(cell.count("\n") for cell in header.cells)
        if (
            below and below[0].cells[0] == "Ticker"
        ):  # yfinance: Price, Ticker, then the index's name
            tickers, names[0] = below.pop(0), ""
            last = tickers.line
            if len(set(tickers.cells[1:])) > 1:
                names = [f"{a} {b}" if a else a for a, b in zip(names, tickers.cells, strict=False)]
            if below and _filled(below[0].cells) == 1 and below[0].cells[0].isalpha():
                last, (names[0], *_) = below.pop(0)
        while below and (_is_rule(below[0].cells) or is_unit_row(below[0].cells, self.numeric)):
            last = below.pop(0).line
        names = names[: max([_filled(names), *(_filled(row.cells) for row in below)])]
        indexed = len(names) > 1 and names[0] in ("", "Unnamed: 0")
        return Layout(self.delimiter, last, _distinct(names), indexed, [row.cells for row in below])


def _or_one_column(parted: Head, whole: Head, decimal: str | None) -> Head:
    """Under one name, 1,5 and 1 234 may each be a single number."""
    if not parted.merit()[0]:
        return whole if whole.body or not parted.merit()[1] else parted
    named = parted.header and parted._fits(parted.header.cells)
    if named or len(whole.body) < len(parted.body):
        return parted
    if any(not marks(cell) for cells in parted.typical for cell in cells):
        return whole  # 12 %
    if not whole.header or whole.header.line < whole.rows[0].line:
        return parted
    if decimal == "," or any(len(cells) == 1 for cells in parted.body):
        return whole
    raise Error(
        f"{whole.source}, line {whole.header.line} has one name, and {quoted(whole.body[0][0])} could"
        " be one number or several: add --delimiter none or --delimiter"
        f" {'comma' if parted.delimiter == ',' else 'space'}"
    )


def _without_nist_preamble(text: str) -> str:
    """NIST's reference files say which line their data start on, and name them after `Data:`."""
    stated = re.search(r"^ +Data +[:(] ?lines +([0-9]{2}) to +[0-9]+", text[:2000], re.MULTILINE)
    if not stated:
        return text
    *preamble, data = text.split("\n", int(stated[1]) - 1)
    names = [line[5:] for line in preamble if line.startswith("Data:")][-1:]
    return "\n" * (len(preamble) - 1) + "".join(names) + "\n" + data


def _filled(cells: Sequence[str]) -> int:
    """How many cells there are before any empty ones at the end."""
    return max((j + 1 for j, cell in enumerate(cells) if cell), default=0)


def _is_rule(cells: Sequence[str]) -> bool:
    return all(re.fullmatch(r"[-=_:+ ]{3,}|", cell) for cell in cells)


def _is_year(cell: str) -> bool:
    return bool(re.fullmatch("(19|20)[0-9]{2}", cell))


def _distinct(names: Sequence[str]) -> tuple[str, ...]:
    """A name that is empty or repeated gains its column's position."""
    names = [" ".join(name.split()) or f"column {j}" for j, name in enumerate(names, 1)]
    while len(counts := Counter(names)) < len(names):
        names = [f"{name} ({j})" if counts[name] > 1 else name for j, name in enumerate(names, 1)]
    return tuple(names)
