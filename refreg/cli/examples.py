"""`--example`: a worked example in place of the user's own data."""

import argparse
from typing import Any

from refreg.cli.arguments import Parser
from refreg.cli.data import add_data_options, data_arguments
from refreg.errors import Error


def add_source_options(parser: Parser) -> None:
    add_data_options(parser)
    parser.add_argument("--example", metavar="NAME", help="a worked example: `refreg golden list`")


def source_arguments(
    arguments: argparse.Namespace, files: list[str], command: str
) -> dict[str, Any]:
    """The API's arguments for the example or the data. Other options then change them."""
    if arguments.example is None:
        return data_arguments(arguments, files)
    from refreg.api.examples import example_arguments

    if files or arguments.x is not None or arguments.y is not None:
        raise Error("--example brings its own formula or data")
    return example_arguments(arguments.example, command)
