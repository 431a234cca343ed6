"""One or several files as named columns, read a piece at a time whenever rows are wanted."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, partial
from typing import TYPE_CHECKING, TypeVar

from refreg.errors import Error
from refreg.points import match_name
from refreg.rows import Rows
from refreg.tables.cells import Mark, marks
from refreg.tables.jobs import Mapper, Reading, evidence, in_order, survey
from refreg.tables.opening import File
from refreg.tables.passes import TableRows
from refreg.tables.records import Piece, whole_records

if TYPE_CHECKING:
    from concurrent.futures import Executor

T = TypeVar("T")

DATE_NAME = re.compile("(?i:(?<![a-z])(date|datum|day)(?![a-z]))|Date(?![a-z])|日付")
DATE_NUMBER = re.compile(
    r"(19|20)[0-9]{2}(0[1-9]|1[0-2])[0-3][0-9]|[2-5][0-9]{4}(\.[0-9]+)?|[0-3]?[0-9]/[0-3]?[0-9]"
)
SUMMARIES = "(?:grand |sub)?totals?|sum|summe|gesamt|somme|average|avg|mean|mittelwert|合計|平均"
TOTAL = re.compile(rf'(?i)[\s,;|"]*+({SUMMARIES}):?"?[\t,;| ]++(?![^\W\d])')
FOOT_ROWS = 6  # a total may have a count, a minimum and so on below it


class Table:
    """What `refreg.read` returns: pass it as `data`. It holds no rows, so any size will do."""

    def __init__(
        self,
        files: Sequence[File],
        decimal: Mark | None = None,
        executor: "Executor | None" = None,
        progress: Callable[[float], object] | None = None,
    ) -> None:
        self._files, self.executor, self.progress = files, executor, progress
        self.mapper: Mapper = map  # for any pass that no executor takes
        self.size = sum(file.source.size for file in files)
        self.names = files[0].layout.names
        self._marks: dict[str, Mark] = dict.fromkeys(self.names, decimal) if decimal else {}

    def __repr__(self) -> str:
        return f"<Table of {', '.join(self.names)}>"

    def __getstate__(self) -> dict[str, object]:
        """Without what belongs to this process."""
        return vars(self) | {"executor": None, "mapper": map, "progress": None}

    def find(self, name: object) -> str:
        """The column of this name, else of this name in any letter case, else at this position."""
        return find_column(name, self.names)

    @cached_property
    def numeric(self) -> tuple[str, ...]:
        """The columns that have a number anywhere in them, but for an index and dates."""
        names = [
            name for name in self.names[self._files[0].layout.indexed :] if not self._is_date(name)
        ]
        found = {name for name in names if self._shown[name]}
        if rest := [name for name in names if name not in found]:
            for results in self.map(survey, rest):
                found.update(name for name, result in zip(rest, results, strict=True) if result)
        return tuple(name for name in names if name in found)

    def rows(self, names: Sequence[object]) -> Rows:
        """These columns, without the rows in which one of them is missing."""
        return TableRows(self, [self.find(name) for name in names])

    def map(self, job: Callable[[Piece], T], names: Sequence[str]) -> Iterator[T]:
        """One pass: the job's result on each piece, in order."""
        mapper = partial(in_order, self.executor) if self.executor else self.mapper
        return mapper(job, self.pieces(names))

    def guessed(self, names: Sequence[str]) -> Reading:
        """The decimal marks known so far. A cell that a guess could misread raises an error."""
        known = [self._marks.get(name) or self._first_mark(self._shown[name]) for name in names]
        return Reading(names, [mark or self._usual_mark for mark in known])

    def settled(self, names: Sequence[str]) -> Reading:
        """The decimal marks, after looking as far down each column as it takes."""
        unknown = [
            name for name, mark in zip(*self.guessed(names), strict=True) if mark not in (".", ",")
        ]
        for results in self.map(survey, unknown) if unknown else ():
            for name, result in zip(unknown, results, strict=True):
                if mark := self._first_mark(result):
                    self._marks.setdefault(name, mark)
            if self._marks.keys() >= set(unknown):
                break
        return self.guessed(names)

    def pieces(self, names: Sequence[str]) -> Iterator[Piece]:
        """The text of the data, from every file in turn."""
        done = 0
        try:
            for source, (delimiter, skip, own, _, _) in self._files:
                positions = [own.index(name) for name in names]
                blocks, text = source.blocks(skip), ""
                for text, line in whole_records(blocks, delimiter, source.name, skip + 1):
                    yield Piece(text, line, source.name, delimiter, len(own), positions)
                    done += len(text)
                    if self.progress:
                        self.progress(min(done / self.size, 0.99))
                if text:
                    _refuse_total_row(text, line, source.name)
        finally:
            if self.progress:
                self.progress(1)

    @cached_property
    def _sample(self) -> dict[str, list[str]]:
        layout = next((f.layout for f in self._files if f.layout.sample), self._files[0].layout)
        return {
            name: [row[j] for row in layout.sample if j < len(row)]
            for j, name in enumerate(layout.names)
        }

    @cached_property
    def _shown(self) -> dict[str, list[str]]:
        return {name: evidence(cells) for name, cells in self._sample.items()}

    @cached_property
    def _usual_mark(self) -> Mark:
        """1.234 is what it seems, unless the file has the look of a land of decimal commas."""
        shown = {mark for found in self._shown.values() for mark in found}
        semicolons = any(file.layout.delimiter == ";" for file in self._files)
        return "doubted" if "," in shown or (semicolons and "." not in shown) else "assumed"

    def _first_mark(self, found: Sequence[str]) -> Mark | None:
        """One file's decimal comma says nothing of 1.234 in a file that was saved another way."""
        first = next((mark for mark in found if len(mark) == 1), None)
        alike = first == "," and len({file.layout.delimiter for file in self._files}) == 1
        return "." if first == "." else "," if alike else None

    def _is_date(self, name: str) -> bool:
        """20240131, 1/15 and a spreadsheet's 45322 are numbers too, so the name must agree."""
        numbers = list(filter(marks, self._sample[name]))
        return bool(numbers and DATE_NAME.search(name)) and all(map(DATE_NUMBER.fullmatch, numbers))


def find_column(name: object, names: Sequence[str]) -> str:
    """
    >>> [find_column(name, ["Size", "2", "price"]) for name in ("size", 2, 3)]
    ['Size', '2', 'price']
    """
    if str(name) in names:
        return str(name)
    text = " ".join(str(name).split())  # as a header's names are tidied
    positions = {str(position): each for position, each in enumerate(names, 1)}
    if text not in names and text in positions:
        return positions[text]
    return match_name(text, names, "column")


def _refuse_total_row(text: str, line: int, source: str) -> None:
    """A row at the foot labelled Total is no observation, unless other rows have that label too."""
    lines = text.rstrip('\n\t,; "').rsplit("\n", FOOT_ROWS)
    for row in lines[-FOOT_ROWS:]:
        if (label := TOTAL.match(row)) and text.count(label[1]) == 1:
            line += text.count("\n", 0, text.index(label[1]))
            raise Error(f"{source}, line {line} is a row of totals or means: remove or rename it")
