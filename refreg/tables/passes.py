"""The passes over some columns of a table: for their sums, or for the rows themselves."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING, TypeVar

from refreg.errors import Error, quoted
from refreg.exact.sums import Column
from refreg.moments import Moments
from refreg.rows import Rows, Summarize
from refreg.tables.jobs import Pairs, Reading
from refreg.tables.records import Piece

if TYPE_CHECKING:
    from refreg.tables.table import Table

T = TypeVar("T")
Job = Callable[[Reading, Piece], tuple[T, int]]  # a piece's result, and its count of dropped rows


class TableRows(Rows):
    def __init__(self, table: Table, names: Sequence[str]) -> None:
        if not names:
            raise Error("there are no data: no column holds numbers")
        self.names, self._table = tuple(names), table
        self._proved: Reading | None = None  # one that a whole pass has borne out

    def chunks(self) -> Iterator[Sequence[Column]]:
        reading, dropped = self._proved or self._table.settled(self.names), 0
        # Not by the caller's executor, which may have been shut down by now.
        for columns, count in self._table.mapper(reading.complete, self._table.pieces(self.names)):
            dropped += count
            if columns[0].integers:
                yield columns
        self._proved, self.dropped = reading, dropped

    def total(self, summarize: Summarize) -> Moments:
        moments = self._added(partial(Reading.total, summarize=summarize), Moments.__add__)
        if (dropped := self.dropped) and not moments.n:
            pairs = self.pairs()
            empty = (name for j, name in enumerate(self.names) if not pairs[j, j].n)
            where = next((f": {quoted(name)} has none" for name in empty), "")
            raise Error(f"no row is left once {dropped:,} that lack a value are dropped{where}")
        return moments

    def pairs(self) -> Pairs:
        return self._added(Reading.pairs, lambda a, b: {pair: a[pair] + b[pair] for pair in a})

    def _added(self, job: Job[T], add: Callable[[T, T], T]) -> T:
        """The first rows nearly always show the decimal marks, so look further only on an error."""
        guess = self._table.guessed(self.names)
        try:
            return self._attempt(guess, job, add)
        except Error:
            if (settled := self._table.settled(self.names)) == guess:
                raise
        return self._attempt(settled, job, add)

    def _attempt(self, reading: Reading, job: Job[T], add: Callable[[T, T], T]) -> T:
        total, dropped = job(reading, Piece("", 1, "", ",", 1, [0] * len(self.names)))  # no rows
        for part, count in self._table.map(partial(job, reading), self.names):
            total, dropped = add(total, part), dropped + count
        self._proved, self.dropped = reading, dropped
        return total
