"""From paths and a user's options to files whose layout is known."""

import os
from collections.abc import Sequence
from contextlib import closing
from typing import NamedTuple

from refreg.errors import Error, quoted, unknown
from refreg.exact.reading import read_whole
from refreg.tables.cells import Mark
from refreg.tables.layout import ONE_COLUMN, Hints, Layout, find_layout
from refreg.tables.source import Source

DELIMITERS = {"comma": ",", "semicolon": ";", "tab": "\t", "space": " ", "none": ONE_COLUMN}
MARKS: dict[str | None, Mark | None] = {"point": ".", "comma": ",", ".": ".", ",": ",", None: None}


class File(NamedTuple):
    source: Source
    layout: Layout


def read_hints(delimiter: str | None, decimal: str | None, header: object, skip: object) -> Hints:
    """
    >>> read_hints("tab", "comma", None, "2")
    Hints(delimiter='\\t', decimal=',', header=None, skip=2)
    """
    if delimiter is not None:
        delimiter = DELIMITERS.get(delimiter, str(delimiter).replace("\\t", "\t"))
        if len(delimiter) != 1 or delimiter.isalnum() or delimiter in '"\r\n\0.-+':
            raise Error(f"{quoted(delimiter)} is no delimiter: give one sign, tab, space or none")
    if decimal not in MARKS:
        raise unknown("decimal mark", decimal, ["point", "comma"])
    if not isinstance(header, bool | None):  # pandas' header=0 means the opposite of False
        raise Error("header must be True or False; skip says how many lines come before it")
    return Hints(delimiter, MARKS[decimal], header, read_whole(skip, "skip", 0, 10**9))


def open_files(
    paths: Sequence[str | os.PathLike[str]], encoding: str | None, hints: Hints
) -> list[File]:
    """The files that are not empty. Each has its own layout, and all have the same columns."""
    if not paths:
        raise Error("there is no file to read")
    if paths.count("-") > 1:
        raise Error("standard input can be given only once")
    sources = [Source(path, encoding) for path in paths]
    files = [File(source, layout) for source in sources if (layout := _layout(source, hints))]
    if not files:
        raise Error(f"{sources[0].name} is empty" + " after the skipped lines" * bool(hints.skip))
    for source, layout in files:
        if odd := set(layout.names) ^ set(files[0].layout.names):
            both = f"{files[0].source.name} and {source.name}"
            raise Error(f"only one of {both} has a column {quoted(min(odd))}")
    return files


def _layout(source: Source, hints: Hints) -> Layout | None:
    with closing(source.blocks(hints.skip)) as blocks:
        text = next(blocks, "") + next(blocks, "")  # skipping may leave little of the first
        try:
            layout = find_layout(text, hints)
        except Error as error:
            raise Error(f"{source.name}, {error}") from None
        if not layout and (text.strip() or any(map(str.strip, blocks))):
            raise Error(f"{source.name} starts with no table: is a quote left open?")
        return layout
