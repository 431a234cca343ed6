"""From paths and options to a table."""

import os
from collections.abc import Sequence

from refreg.errors import Error, quoted, unknown
from refreg.tables.cells import Mark
from refreg.tables.layout import ONE_COLUMN, find_layout
from refreg.tables.records import whole_records
from refreg.tables.source import Source
from refreg.tables.table import File

DELIMITER_NAMES = {
    "comma": ",",
    "semicolon": ";",
    "tab": "\t",
    "\\t": "\t",
    "space": " ",
    "none": ONE_COLUMN,
}
MARK_NAMES: dict[str, Mark] = {"point": ".", "comma": ",", ".": ".", ",": ","}


def open_files(
    paths: Sequence[str | os.PathLike[str]],
    encoding: str | None,
    delimiter: str | None,
    decimal: Mark | None,
    header: bool | None,
    skip: int,
) -> list[File]:
    """The files that are not empty, each with its own layout."""
    if not paths:
        raise Error("there is no file to read")
    if paths.count("-") > 1:
        raise Error("standard input can be given only once")
    files = []
    for path in paths:
        source = Source(path, encoding)
        text, line = next(whole_records(source.blocks(), ONE_COLUMN, source.name, skip), ("", 1))
        layout = find_layout(text, source.name, line - 1, delimiter, header, decimal)
        if layout.names:
            files.append(File(source, layout))
        elif any(map(str.strip, list(source.blocks())[1:])):
            raise Error(f"{source.name} has no table near its start: add --skip")
    if not files:
        raise Error(f"{source.name} is empty")
    return files


def read_delimiter(name: str | None) -> str | None:
    if name is None or name in DELIMITER_NAMES:
        return name and DELIMITER_NAMES[name]
    if not isinstance(name, str) or len(name) != 1 or name.isalnum() or name in '"\r\n\0.-+':
        raise Error(f"{quoted(name)} cannot be a delimiter: give one sign, tab, space or none")
    return name


def read_mark(name: str | None) -> Mark | None:
    if name is not None and name not in MARK_NAMES:
        raise unknown("decimal mark", name, ["point", "comma"])
    return None if name is None else MARK_NAMES[name]
