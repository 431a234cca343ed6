"""The rows of a price table, in order of date."""

import math
from collections.abc import Callable, Mapping, Sequence
from datetime import date, datetime
from functools import partial
from itertools import islice
from typing import NamedTuple

from refreg.errors import Error, quoted
from refreg.exact.sums import Column
from refreg.labelling import Prices
from refreg.tables.cells import is_missing
from refreg.tables.columns import Cells
from refreg.tables.dates import is_date, read_dates
from refreg.tables.frame import Frame
from refreg.tables.jobs import Reading
from refreg.tables.records import Piece
from refreg.tables.roles import Roles
from refreg.tables.table import Table

Period = tuple[datetime, datetime]


class Unsorted(NamedTuple):
    """Every row as it came: the text of its date, and its numbers, with 0 for a missing one."""

    labels: Sequence[str]
    columns: Mapping[str, Column]
    incomplete: set[int]
    where: Callable[[int], str]  # how an error names a row


def file_rows(table: Table, roles: Roles) -> Unsorted:
    def where(row: int) -> str:
        every = ((piece, each) for piece in table.pieces([]) for each in piece.records())
        piece, record = next(islice(every, row, None))
        several = len({piece.source for piece in table.pieces([])}) > 1
        return f"{piece.source}, " * several + f"line {record.line}"

    names = [*roles.numbers, *filter(None, (roles.date, roles.time))]
    pieces = list(table.map(partial(_read_piece, table.settled(roles.numbers)), names))
    dates, *times = (
        [text for _, texts in pieces for text in texts[j]] for j in range(1 + bool(roles.time))
    )
    columns, incomplete = {}, set()
    for j, name in enumerate(roles.numbers):
        parts = [cells[j] for cells, _ in pieces]
        columns[name] = _joined([part.column for part in parts])
        incomplete |= _absent(parts)
    return Unsorted(_labels(dates, *times), columns, incomplete, where)


def frame_rows(frame: Frame, roles: Roles) -> Unsorted:
    chunks = list(frame.rows(roles.numbers).chunks())
    columns = {name: _joined([c[j] for c in chunks]) for j, name in enumerate(roles.numbers)}
    dates, *times = map(frame.texts, filter(None, (roles.date, roles.time)))
    if odd := {len(labels) for labels in (dates, *times)} - {len(columns[roles.target].integers)}:
        raise Error(
            f"unequal lengths: there are {min(odd):,} dates, and {quoted(roles.target)} has"
            f" {len(columns[roles.target].integers):,} values"
        )
    return Unsorted(_labels(dates, *times), columns, set(), f"{roles.date}[{{}}]".format)


def in_order(source: Unsorted, roles: Roles, period: Period, order: str | None) -> Prices:
    """The complete rows of the period, oldest first. A row keeps the date on its own clock."""
    dated = [i for i, label in enumerate(source.labels) if not is_missing(label)]
    read = _stamps(source, dated, order)
    local = {i: s.replace(tzinfo=None) if s.tzinfo else s for i, s in zip(dated, read, strict=True)}
    # Zones order the rows, if all have one: an hour repeats when the clocks go back.
    instants = dict(zip(dated, read, strict=True)) if all(s.tzinfo for s in read) else local
    chosen = [i for i, stamp in local.items() if period[0] <= stamp <= period[1]]
    if local and not chosen:
        first, last = min(local.values()).date(), max(local.values()).date()
        raise Error(f"no row is in that period: the dates run from {first} to {last}")
    complete = [i for i in chosen if i not in source.incomplete]
    rows = _distinct(source, sorted(complete, key=instants.__getitem__), instants)
    picked = {
        name: Column([c.integers[i] for i in rows], c.denominator)
        for name, c in source.columns.items()
    }
    return Prices(
        _dates([local[i] for i in rows]),
        roles.target,
        picked[roles.target],
        {name: picked[name] for name in roles.features},
        roles.date,
        dropped=len(source.labels) - len(dated) + len(chosen) - len(complete),
        repeated=len(complete) - len(rows),
    )


def _stamps(source: Unsorted, rows: list[int], order: str | None) -> list[datetime]:
    labels = [source.labels[i] for i in rows]
    try:
        return read_dates(labels, order, lambda k: source.where(rows[k]))
    except Error as error:
        if any(map(is_date, labels[:10])):
            raise
        raise Error(f"{error} (--date names the column of dates)") from None


def _distinct(source: Unsorted, rows: list[int], instants: Mapping[int, datetime]) -> list[int]:
    """Where two downloads overlap, rows repeat. Rows that disagree are not ours to choose from."""
    kept = rows[:1]
    for row in rows[1:]:
        if instants[row] != instants[kept[-1]]:
            kept.append(row)
        elif any(values[row] != values[kept[-1]] for values, _ in source.columns.values()):
            raise Error(
                f"{source.where(kept[-1])} and {source.where(row)} give different prices for"
                f" {quoted(source.labels[row])}: keep one series, with one row for each date"
            )
    return kept


def _dates(stamps: list[datetime]) -> Sequence[date]:
    """Times of day matter only if some day has several rows."""
    days = [stamp.date() for stamp in stamps]
    return days if len(set(days)) == len(days) else stamps


def _labels(dates: list[str], times: Sequence[str] = ()) -> list[str]:
    if not times or len(set(dates)) == len(dates):
        return dates
    return [day if is_missing(day) else f"{day} {at}" for day, at in zip(dates, times, strict=True)]


def _read_piece(reading: Reading, piece: Piece) -> tuple[list[Cells], list[list[str]]]:
    labels = piece._replace(positions=piece.positions[len(reading.names) :]).columns()
    return reading.cells(piece), [list(map(str.strip, texts)) for texts in labels]


def _joined(parts: Sequence[Column]) -> Column:
    common = math.lcm(*(part.denominator for part in parts))
    integers: list[int] = []
    for values, scale in parts:
        integers += values if scale == common else map((common // scale).__mul__, values)
    return Column(integers, common)


def _absent(parts: Sequence[Cells]) -> set[int]:
    rows, start = set(), 0
    for column, present in parts:
        rows |= {i for i, there in enumerate(present or (), start) if not there}
        start += len(column.integers)
    return rows
