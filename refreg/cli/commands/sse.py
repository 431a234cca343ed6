"""refreg sse: candidate lines side by side."""

import argparse

from refreg.api.fitting import compare_lines
from refreg.cli.arguments import Parser
from refreg.cli.examples import add_source_options, source_arguments
from refreg.cli.output import emit
from refreg.views.rendering import EXTENSIONS

EXAMPLES = """
refreg sse -x 1,2,3,4,5 -y 1,2,3,4,5 --line "1.5x-0.5" --line x --line "0.5x+0.5"
refreg sse homes.csv -x size -y price --line "260x" --line "280x-43000" -o lines.svg
"""


def configure(parser: Parser) -> None:
    add = parser.add_argument
    add("files", nargs="*", metavar="FILE", help="the data; - is standard input")
    add_source_options(parser)
    add("--line", action="append", default=[], help="a formula in x; repeat for more")
    add("--all", action="store_true", help="show every row of a long table")
    parser.add_output_options(list(EXTENSIONS))


def run(arguments: argparse.Namespace) -> int:
    source = source_arguments(arguments, arguments.files, "sse")
    source["lines"] = [*source.get("lines", ()), *arguments.line]
    emit(compare_lines(**source), arguments, arguments.files)
    return 0
