"""The options that say where the data are."""

import argparse
from typing import Any

from refreg.cli.arguments import Parser


def add_data_options(parser: Parser) -> None:
    """Everything but the files themselves, which each command declares in its own words."""
    parser.add_argument("-x", metavar="X", help="columns of the file, or the values: 1,2,3")
    parser.add_argument("-y", metavar="Y", help="a column of the file, or the values")


def data_arguments(arguments: argparse.Namespace, files: list[str]) -> dict[str, Any]:
    """The `x`, `y` and `data` to pass to a function of the API."""
    x, y = (None if text is None else text.split(",") for text in (arguments.x, arguments.y))
    return {"x": x, "y": y, "data": None}
