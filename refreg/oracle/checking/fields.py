"""Printed text as fields: a label, and the rows of numbers that stand under it."""

import csv
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from refreg.errors import Error, quoted
from refreg.oracle.checking.typed import GROUPED, NUMBER, Typed, read_typed, tidied

MAX_LENGTH = 20_000_000
MAX_NUMBERS = 1_000_000
MAX_LABEL = 200

Rows = list[list[Typed]]


class Field(NamedTuple):
    label: str
    rows: Rows  # all of one width
    line: int = 0  # the same for fields that were printed side by side

    @property
    def values(self) -> list[Typed]:
        return [value for row in self.rows for value in row]


class Run(NamedTuple):
    """Numbers with no word between them."""

    before: str  # all the text since the number before
    values: list[Typed]
    depths: list[int]  # how few brackets are open between each number and the next
    closed: list[bool]  # and whether a bracket or a colon parts them


def read_fields(text: str, names: Sequence[str], knows: Callable[[str], bool]) -> list[Field]:
    """Lines that look alike are read as one table. `knows` tells a header from a title.

    >>> fields = read_fields("k,w\\n0,1\\n1,.6\\ntheta: [2 3]", [], bool)
    >>> [(label, len(rows), len(rows[0])) for label, rows, _ in fields]
    [('k', 2, 1), ('w', 2, 1), ('theta', 1, 2)]
    """
    if len(text) > MAX_LENGTH:
        raise Error(f"the answers are longer than {MAX_LENGTH:,} characters")
    text = tidied(text, names)
    _refuse_holes(text, knows)
    alike: defaultdict[object, list[list[Field]]] = defaultdict(list)
    for line in _headed(_lines(_runs(text, names)), knows):
        alike[tuple((label, len(rows), len(rows[0])) for label, rows, _ in line)].append(line)
    if not alike:
        raise Error("there is no number in the answers")
    return [
        Field(first.label, [field.values for field in (first, *more)] if more else first.rows, i)
        for i, lines in enumerate(alike.values())
        for first, *more in zip(*lines, strict=True)
    ]


def _numbers(text: str, names: Sequence[str]) -> Iterator[tuple[str, Typed]]:
    """Each number, after the text that leads up to it. Digits in a name are no number."""
    odd = sorted((name for name in names if re.search(NUMBER, name)), key=len, reverse=True)
    skipped = "|".join([*map(re.escape, odd), r"(?<=\w)\[\d+\](?= ?[=:,;])"])
    labelled = re.compile(rf"{skipped}|(?P<number>{GROUPED}|{NUMBER})")
    bare, gap, count = re.compile(f"(?P<number>{NUMBER})"), list[str](), 0
    for line in text.splitlines(keepends=True):
        end = 0
        for match in (labelled if re.search(r"[^\W\deE]|[=:]", line) else bare).finditer(line):
            if match["number"]:
                if (count := count + 1) > MAX_NUMBERS:
                    raise Error(f"the answers hold more than {MAX_NUMBERS:,} numbers")
                yield "".join([*gap, line[end : match.start()]]), read_typed(match["number"])
                gap, end = [], match.end()
        gap.append(line[end:])


def _runs(text: str, names: Sequence[str]) -> list[Run]:
    """A run ends at a word, or with its line unless a bracket is open."""
    runs: list[Run] = []
    depth = 0
    for gap, value in _numbers(text, names):
        wordy = re.match(r"(?s).*[\w<±]", gap)
        signs = re.findall(r"[][()\n]", gap[wordy.end() :] if wordy else gap)
        changes = ((sign in "[(") - (sign in "])") for sign in signs)
        depths = list(
            accumulate(changes, lambda a, b: max(a + b, 0), initial=0 if wordy else depth)
        )
        if wordy or not runs or ("\n", 0) in zip(signs, depths, strict=False):
            runs.append(Run(gap, [value], [], []))
        else:
            runs[-1].values.append(value)
            runs[-1].depths.append(min(depths))
            runs[-1].closed.append(any(sign in gap for sign in "[]():"))
        depth = depths[-1]
    return runs


def _tables(values: list[Typed], depths: list[int], closed: list[bool]) -> list[Rows]:
    """Cut at the outermost brackets: pieces of one width are rows, and others stand apart."""
    outer = min(depths, default=0)
    cuts = [i + 1 for i, depth in enumerate(depths) if depth == outer and closed[i]]
    spans = list(pairwise([0, *cuts, len(values)]))
    if not cuts or len(spans) == len(values):
        return [[values]]
    if len({b - a for a, b in spans}) == 1:
        return [[values[a:b] for a, b in spans]]
    if outer > 9:
        raise Error("the answers are nested too deeply")
    pieces = (_tables(values[a:b], depths[a : b - 1], closed[a : b - 1]) for a, b in spans)
    return [table for piece in pieces for table in piece]


def _lines(runs: Sequence[Run]) -> list[tuple[str, list[Field]]]:
    """Each line's fields, after the last line of words above it, if there is a new one."""
    lines: list[tuple[str, list[Field]]] = []
    for run in runs:
        *above, own = run.before.split("\n")
        if above or not lines or re.search(r"\},? ?\{", own):
            headings = above[bool(lines) :]  # the first is the end of the line before
            lines.append((next((h for h in reversed(headings) if re.search(r"\w", h)), ""), []))
        first, *others = _tables(run.values, run.depths, run.closed)
        lines[-1][1].extend([Field(_trimmed(own), first), *(Field("", rows) for rows in others)])
    return lines


def _trimmed(label: str) -> str:
    found = re.search(r"[\w<±](?:.*[\w)\]'′<])?", label[-MAX_LABEL:])
    return found[0] if found else ""


def _headed(
    lines: Sequence[tuple[str, list[Field]]], knows: Callable[[str], bool]
) -> Iterator[list[Field]]:
    """A heading names the columns below it, or else the bare numbers below it, or is a title."""
    label, headers, has_names = "", list[list[str]](), False
    for heading, line in lines:
        if heading:
            introduces = re.search(r"^\$|[:=][ [(]{0,9}$", heading.strip())
            label = _trimmed(heading) if introduces or knows(heading) else ""
            headers = [] if introduces else [h for h in _splits(heading) if any(map(knows, h))]
            has_names = bool(line[0].label)  # as the first row has, or has not
        if (has_names or not line[0].label) and (cells := _as_row(line, headers)):
            yield cells
        elif line[0].label:
            label, headers = "", []
            yield line
        else:
            yield [line[0]._replace(label=label), *line[1:]]


def _as_row(line: Sequence[Field], headers: Sequence[list[str]]) -> list[Field]:
    """Each number under its column's name and its row's, if a header fits the line."""
    if any(field.rows[1:] for field in line) or any(field.label for field in line[1:]):
        return []
    name, values = line[0].label, [value for field in line for value in field.values]
    indexed = [] if name else [["", *header] for header in headers]  # an index has no name
    header = next((h for h in (*headers, *indexed) if len(h) == len(values)), [])
    return [Field(f"{name} {k}".strip(), [[v]]) for k, v in zip(header, values, strict=False)]


def _splits(header: str) -> list[list[str]]:
    """The names in a header, for each way in which they could be separated."""
    header = header.strip(" |│#")
    words = r"(?i)(?<!std)(?<!std\.) +(?!value)"
    return [_cells(header, header), re.split(r" {2,}", header), re.split(words, header)]


def _cells(line: str, header: str) -> list[str]:
    """A line cut at the header's delimiter, if it has one."""
    delimiter = next((sign for sign in "\t;|│," if sign in header), None)
    if not delimiter or len(line) > csv.field_size_limit():
        return []
    cells = next(csv.reader([line.strip(" |│#")], delimiter=delimiter), [])
    named = header.rstrip(" |│" + delimiter).strip(" |│#").count(delimiter) + 1
    return [cell.strip() for cell in cells[:named]]


def _refuse_holes(text: str, knows: Callable[[str], bool]) -> None:
    """A cell that is no number would shift the others under the wrong names."""
    header, names = "", list[str]()
    for line in text.splitlines():
        cells = _cells(line, header) if names else []
        if cells[1:] and any(re.fullmatch(r"[-−]?\d[\d., ]*", cell) for cell in cells):
            for name, cell in zip(names, cells, strict=False):
                if name and not re.fullmatch(NUMBER, cell):
                    raise Error(f"{quoted(cell)} under {quoted(name)} is not a plain number")
        elif re.search(r"\w", line):
            labels = [] if re.search(NUMBER, line) else _cells(line, line)
            header, names = line, [label * knows(label) for label in labels]
