"""The options that say where the data are."""

from __future__ import annotations

import argparse
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from refreg.cli.arguments import Parser
from refreg.points import typed_values

if TYPE_CHECKING:
    from refreg.tables.table import Table

LARGE = 1_500_000  # bytes, below which more processes cost more than they save


def add_data_options(parser: Parser) -> None:
    """Everything but the files themselves, which each command declares in its own words."""
    parser.add_argument("-x", metavar="X", help="columns of the file, or the values: 1,2,3")
    parser.add_argument("-y", metavar="Y", help="a column of the file, or the values")
    add_file_options(parser)


def add_file_options(parser: Parser) -> None:
    option = parser.add_argument_group("reading a file (seldom needed)").add_argument
    option("--encoding", metavar="NAME", help="default: UTF-8")
    option("--delimiter", metavar="SIGN", help="comma, semicolon, tab, space, none, or a sign")
    option("--decimal", metavar="MARK", help="point or comma: which is the decimal mark")
    option("--header", choices=["yes", "no"], help="whether the first row names the columns")
    option("--skip", metavar="N", default=0, help="lines to ignore at the top")


def data_arguments(arguments: argparse.Namespace, files: list[str]) -> dict[str, Any]:
    """The `x`, `y` and `data` to pass to a function of the API."""
    x, y = arguments.x, arguments.y
    if not files:
        return {"x": typed_values(x), "y": typed_values(y), "data": None}
    table = open_table(arguments, files)
    return {"x": None if x is None else _names(x, table.names), "y": y, "data": table}


def open_table(arguments: argparse.Namespace, files: list[str]) -> Table:
    from refreg.api.inputs import read

    options = {name: getattr(arguments, name) for name in ("encoding", "delimiter", "decimal")}
    header = arguments.header and arguments.header == "yes"
    table = read(*files, header=header, skip=arguments.skip, **options)
    if table.size > LARGE:
        from refreg.cli.cores import all_cores, terminal_progress

        table.mapper, table.progress = all_cores(2 * table.size // LARGE), terminal_progress()
    return table


def _names(text: str, names: Sequence[str]) -> list[str]:
    """Split at commas, but for those inside a column's name.

    >>> _names("age,Size, m²", ["size, m²", "age"])
    ['age', 'Size, m²']
    """
    parts, known = text.split(","), {name.casefold() for name in names}
    found = []
    while parts:
        runs = (
            n for n in range(len(parts), 1, -1) if ",".join(parts[:n]).strip().casefold() in known
        )
        count = next(runs, 1)
        found.append(",".join(parts[:count]))
        del parts[:count]
    return found
