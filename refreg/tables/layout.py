"""Where a file's table starts, what parts its cells, and what its columns are called."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import dropwhile, takewhile
from typing import NamedTuple

from refreg.errors import Error, quoted
from refreg.moments import predictor_names
from refreg.tables.cells import SCALES, Mark, is_missing, marks
from refreg.tables.head import MAX_COLUMNS, Head, filled, is_rule
from refreg.tables.records import Record
from refreg.tables.units import is_unit_row

DELIMITERS = "\t;|, "
ONE_COLUMN = "\x1f"  # a delimiter that no text holds
NO_NAME = re.compile(r"(Unnamed: [0-9.]+|\.\.\.[0-9]+)?")  # as pandas and readr call such a column


class Hints(NamedTuple):
    """What the user said of a file. The rest is found from the file itself."""

    delimiter: str | None = None
    decimal: Mark | None = None
    header: bool | None = None
    skip: int = 0


class Layout(NamedTuple):
    delimiter: str
    skip: int  # lines before the data
    names: tuple[str, ...]
    indexed: int  # how many of the first columns have no name: they number or label the rows
    sample: list[list[str]]  # the first rows of data


def find_layout(text: str, hints: Hints) -> Layout | None:
    """The layout that the start of a file shows, after any lines to skip. None if it is empty.

    >>> find_layout("Homes\\nsize;price\\n(m²);(€)\\n50;1,5\\n", Hints())
    Layout(delimiter=';', skip=3, names=('size', 'price'), indexed=0, sample=[['50', '1,5']])
    """
    head = _best_head(_without_nist_preamble(text), hints)
    if not head.rows:
        return None
    if head.length > MAX_COLUMNS:
        raise Error(f"line {head.rows[-1].line}: a table may have at most {MAX_COLUMNS:,} columns")
    rows = list(dropwhile(lambda row: head.is_title(row.cells), head.rows)) or head.rows
    if hints.header is False:
        return _unnamed(head, head.rows)
    header = rows[0] if hints.header else head.header
    if not (hints.delimiter or hints.decimal):
        _refuse_packed_rows(head, header)
    if header:
        _refuse_table_above(head, header)
        return _named(head, header)
    _refuse_doubtful_start(head, rows)
    return _unnamed(head, rows)


def index_columns(names: Sequence[str]) -> int:
    """A table that is saved, read and saved again gains an index each time.

    >>> index_columns(["", "Unnamed: 0", "x", "y"])
    2
    """
    return len(list(takewhile(NO_NAME.fullmatch, names[:-1])))


def _best_head(text: str, hints: Hints) -> Head:
    if hints.delimiter:
        return Head(text, hints.skip + 1, hints.delimiter)
    whole = Head(text, hints.skip + 1, ONE_COLUMN)
    heads = [Head(text, hints.skip + 1, each) for each in DELIMITERS if each in text]
    best = max(heads, key=Head.merit, default=whole)
    if best.is_parted and (best.body or not whole.body):
        return whole if best.body and _is_one_column(best, whole, hints) else best
    return next((head for head in heads if head.starts_parted and not hints.decimal), whole)


def _is_one_column(parted: Head, whole: Head, hints: Hints) -> bool:
    """Lines such as 12 %, 1,5 and 1 234 come apart, yet may each be a single number."""
    if not all(marks(parted.delimiter.join(cells)) for cells in parted.body) or not whole.body:
        return False
    if parted.words or parted.is_named:
        return bool(parted.words)
    if hints.decimal == "," == parted.delimiter:
        return True
    named = whole.header in parted.rows  # by a name that stays in one piece
    if named and any(len(cells) == 1 and marks(cells[0]) for _, cells in parted.rows):
        return True
    if named or any(re.fullmatch("0[0-9]+", cells[-1]) for _, cells in parted.rows):
        sign = "space" if parted.delimiter == " " else "comma"
        raise Error(
            f"line {whole.rows[-1].line}: {quoted(whole.rows[-1].cells[0])} could be one number or"
            f" several: add --delimiter none or --delimiter {sign}"
        )
    return False


def _unnamed(head: Head, rows: Sequence[Record]) -> Layout:
    width = max(head.width, *(filled(cells) for _, cells in rows if len(cells) == head.length), 1)
    names = (*predictor_names(width - 1), "y") if width > 1 else ("x",)
    return Layout(head.delimiter, rows[0].line - 1, names, 0, [cells for _, cells in rows])


def _named(head: Head, header: Record) -> Layout:
    names = [""] * head.lacks_index(header.cells) + header.cells
    below = [row for row in head.rows if row.line > header.line]
    indexed = index_columns(names)
    if below and names[0] in ("", "Price") and below[0].cells[0] == "Ticker":
        names, indexed = _yfinance_names(names, below), 1
    while below and (is_rule(below[0].cells) or is_unit_row(below[0].cells, head.numeric)):
        del below[0]
    _refuse_second_header(head, names, below)
    sample = [cells for _, cells in below]
    names = names[: max(map(filled, [names, *sample]))]  # a delimiter may end every line
    last = max(row for row in [header, *head.rows] if not below or row.line < below[0].line)
    skip = last.line + "".join(last.cells).count("\n")
    return Layout(
        head.delimiter, below[0].line - 1 if below else skip, _distinct(names), indexed, sample
    )


def _yfinance_names(names: Sequence[str], below: list[Record]) -> list[str]:
    """Under the names come the tickers and the name of the index: take those rows away."""
    tickers, fields = below.pop(0).cells[1:], names[1:]
    if len(set(tickers)) > 1:
        fields = [" ".join(pair) for pair in zip(fields, tickers, strict=False)]
    has_name = below and filled(below[0].cells) == 1 and below[0].cells[0].isalpha()
    return [below.pop(0).cells[0] if has_name else "", *fields]


def _refuse_packed_rows(head: Head, header: Record | None) -> None:
    """The pair (1,2), or 1,2 under the one name x,y, would pass for a number such as 1.2."""
    cells = [cells[0] for cells in head.typical]
    if head.width == 1 and cells and all("," in cell for cell in cells):
        names = header and re.search(r"\S,\S", header.cells[0])
        if names or all(cell.startswith("(") for cell in cells):
            raise Error(
                f"line {head.rows[-1].line}: {quoted(head.rows[-1].cells[0])} could be a row packed"
                " into one cell: remove the signs around it, or add --decimal if it is one number"
            )


def _refuse_table_above(head: Head, header: Record) -> None:
    """A title may hold a number or two, but rows of numbers alone are data, and would be lost."""
    above = [row for row in head.rows if row.line < header.line]
    if sum(filled(cells) > 1 and all(map(marks, filter(None, cells))) for _, cells in above) > 1:
        raise Error(
            f"line {header.line} starts a second table: keep one in a file,"
            f" or add --skip {header.line - 1} to use this one"
        )


def _refuse_second_header(head: Head, names: Sequence[str], below: Sequence[Record]) -> None:
    """Words where every number should be: faulty data, unless the header was only a title."""
    for line, cells in below[:1]:
        words = [
            j
            for j, cell in enumerate(cells[: len(names)])
            if not marks(cell) and not is_missing(cell)
        ]
        if head.numeric and set(head.numeric) <= set(words):
            j = head.numeric[0]
            raise Error(
                f"line {line}, column {quoted(names[j])}: {quoted(cells[j])} is not a number"
                f" (if this line names the columns, add --skip {line - 1})"
            )


def _refuse_doubtful_start(head: Head, rows: Sequence[Record]) -> None:
    """A first row that is unlike the rest may be a header with numbers in it, or faulty data."""
    line, first = rows[0]
    columns = list(zip(*(cells for _, cells in rows if len(cells) == len(first)), strict=True))
    advice = "add --header yes if this line names the columns, or --header no"
    for j, (cell, *rest) in enumerate(columns):
        dates = rest and all(map(_has_digit, rest)) and not _has_digit(cell)
        if (dates or j in head.numeric) and not marks(cell) and not is_missing(cell):
            raise Error(f"line {line}, column {j + 1}: {quoted(cell)} is not a number; {advice}")
    numeric = [cells for j, cells in enumerate(columns) if j in head.numeric and len(cells) > 1]
    unlike = _are_unlike(_is_year, numeric) or _are_unlike(_has_scale, numeric)
    places = [
        cell == str(j) and all("." in c for c in rest) for j, (cell, *rest) in enumerate(numeric)
    ]
    if len(numeric) > 1 and (unlike or (all(places) and len(rows) > 3)):
        raise Error(f"line {line} holds numbers that could be names: {advice}")
    if len(rows) == 2 and len(numeric) > 2 and first[0].isalpha() and 0 not in head.numeric:
        raise Error(
            f"line {line} could be a column laid on its side: transpose the table, or {advice}"
        )


def _are_unlike(has_form: Callable[[str], bool], columns: Sequence[Sequence[str]]) -> bool:
    """Whether the first cell of each column has a form that none below it has."""
    return all(has_form(cell) and not any(map(has_form, rest)) for cell, *rest in columns)


def _without_nist_preamble(text: str) -> str:
    """NIST's reference files say which line their data start on, and name them after `Data:`."""
    stated = re.search(r"^ +Data +[:(] ?lines +([1-9][0-9]) to +[0-9]", text[:2000], re.MULTILINE)
    if not stated:
        return text
    *preamble, data = text.split("\n", int(stated[1]) - 1)
    names = [line.removeprefix("Data:") for line in preamble if line.startswith("Data:")]
    return "\n" * (len(preamble) - 1) + "".join(names[-1:]) + "\n" + data


def _has_digit(cell: str) -> bool:
    return any(map(str.isdecimal, cell))


def _is_year(cell: str) -> bool:
    return bool(re.fullmatch("(19|20)[0-9]{2}", cell))


def _has_scale(cell: str) -> bool:
    """As the names 5K, 2B and 90% have."""
    return cell[-1:] in SCALES.keys() - {""}


def _distinct(names: Sequence[str]) -> tuple[str, ...]:
    """A name that is empty or repeated gains its column's position."""
    names = [" ".join(name.split()) or f"column {j}" for j, name in enumerate(names, 1)]
    while len(counts := Counter(names)) < len(names):
        names = [f"{name} ({j})" if counts[name] > 1 else name for j, name in enumerate(names, 1)]
    return tuple(names)
