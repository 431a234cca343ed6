"""`--check`, which `trace`, `fit` and `stats` share."""

import argparse
from collections.abc import Sequence
from typing import Any

from refreg.cli.arguments import Parser
from refreg.cli.output import emit
from refreg.errors import Error


def add_check_options(parser: Parser) -> None:
    add = parser.add_argument_group("grading your own numbers").add_argument
    add("--check", metavar="ANSWERS", help="values, named or in order, or a file of printed output")
    add("--precision", metavar="P", help="of your code: float64 (default) or float32")


def emit_or_check(result: Any, arguments: argparse.Namespace, files: Sequence[str]) -> int:
    """Show the result or, with --check, the verdict on the user's numbers. Returns the status."""
    if arguments.check is None:
        if arguments.precision:
            raise Error("--precision is that of the numbers given to --check")
        emit(result, arguments, files)
        return 0
    from refreg.api.checking import check

    if arguments.check == "-" and "-" in files:
        raise Error("standard input can hold the data or the answers, but not both")
    precision = arguments.precision or "float64"
    verdict = check(result, arguments.check, precision=precision, encoding=arguments.encoding)
    emit(verdict, arguments, [*files, arguments.check])
    return 0 if verdict else 1
