"""What is done to one piece of a file, in this process or in any other."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import combinations_with_replacement, compress
from typing import TYPE_CHECKING, Any, NamedTuple

from refreg.errors import Error, quoted
from refreg.exact.sums import Column
from refreg.moments import Moments
from refreg.rows import Summarize
from refreg.tables.cells import Mark, marks, read_cell
from refreg.tables.columns import Cells, bare_rows, read_column
from refreg.tables.records import Piece, Record

if TYPE_CHECKING:
    from concurrent.futures import Executor, Future

Job = Callable[[Piece], Any]
Mapper = Callable[[Job, Iterable[Piece]], Iterator[Any]]  # `map`, or one that shares out the work
Pairs = dict[tuple[int, int], Moments]

IN_FLIGHT = 32  # pieces handed out and not yet collected, which bounds the memory of a pass
WORKER_LOST = "a worker process ended before its work was done"
_ZEROS_AND_ONES = bytes.maketrans(b"23456789", b"1" * 8)


class Reading(NamedTuple):
    """The wanted columns, and the decimal mark of each."""

    names: Sequence[str]
    marks: Sequence[Mark]

    def values(self, piece: Piece, record: Record) -> list[Fraction | None]:
        """The plain path, a cell at a time. It alone raises errors, as it knows where it is."""
        values = []
        for name, mark, position in zip(self.names, self.marks, piece.positions, strict=False):
            try:
                values.append(read_cell(record.cells[position], mark))
            except Error as error:
                raise Error(
                    f"{piece.source}, line {record.line}, column {quoted(name)}: {error}"
                ) from None
        return values

    def cells(self, piece: Piece) -> list[Cells]:
        try:
            quick = bare_rows(piece, self.marks)
            return quick or list(map(read_column, piece.columns(), self.marks))
        except Error:
            for record in piece.records():
                self.values(piece, record)
            raise

    def complete(self, piece: Piece) -> tuple[list[Column], int]:
        """The rows with no missing cell, and how many others there are."""
        cells = self.cells(piece)
        columns = _where_present(cells)
        return columns, len(cells[0].column.integers) - len(columns[0].integers)

    def total(self, piece: Piece, summarize: Summarize) -> tuple[Moments, int]:
        columns, dropped = self.complete(piece)
        return summarize(columns), dropped

    def pairs(self, piece: Piece) -> tuple[Pairs, int]:
        """For i ≤ j, the moments over the rows that have both columns."""
        cells = self.cells(piece)
        every = Moments.of(self.names, [column for column, _ in cells])
        gaps = [[k for k, there in enumerate(present or ()) if not there] for _, present in cells]
        pairs = {}
        for i, j in combinations_with_replacement(range(len(cells)), 2):
            pairs[i, j] = every.select([i, j])
            if lost := {*gaps[i], *gaps[j]}:
                pairs[i, j] = _without(pairs[i, j], [cells[i].column, cells[j].column], lost)
        return pairs, len(set().union(*gaps))


def survey(piece: Piece) -> list[list[str]]:
    """For each wanted column, what `evidence` finds."""
    return [evidence(cells) for cells in piece.columns()]


def evidence(cells: Sequence[str]) -> list[str]:
    """The decimal marks that the numbers among the cells allow, in order of first appearance.

    >>> evidence(["none", "1,234", "7", "0,5"])
    ['.,', ',']
    """
    # Beyond zero or not, a digit matters only in telling 1/2020 from a ratio: one sample will do.
    text = "\0".join(cells).encode()
    shapes = (text if b"/" in text else text.translate(_ZEROS_AND_ONES)).split(b"\0")
    samples = dict(zip(shapes, cells, strict=False)).values()
    return list(dict.fromkeys(filter(None, map(marks, samples))))


def in_order(executor: "Executor", job: Job, pieces: Iterable[Piece]) -> Iterator[Any]:
    """Like Executor.map, but without reading the whole file ahead."""
    from concurrent.futures import BrokenExecutor

    waiting: deque[Future[Any]] = deque()
    try:
        for piece in pieces:
            waiting.append(executor.submit(job, piece))
            while waiting and (len(waiting) > IN_FLIGHT or waiting[0].done()):
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()
    except BrokenExecutor:
        raise Error(WORKER_LOST) from None
    finally:
        for future in waiting:
            future.cancel()


def _where_present(cells: Sequence[Cells]) -> list[Column]:
    masks = [present for _, present in cells if present]
    if not masks:
        return [column for column, _ in cells]
    keep = list(map(all, zip(*masks, strict=True)))
    return [Column(list(compress(c.integers, keep)), c.denominator) for c, _ in cells]


def _without(whole: Moments, columns: Sequence[Column], rows: set[int]) -> Moments:
    """Missing cells are few, so taking their rows away is quicker than adding up the others."""
    lost = [Column([integers[k] for k in rows], denominator) for integers, denominator in columns]
    return whole - Moments.of(whole.names, lost)
