"""refreg stats: mean, variance, covariance and correlation."""

import argparse

from refreg.api.basics import stats
from refreg.cli.arguments import Parser
from refreg.cli.checking import add_check_options, emit_or_check
from refreg.cli.examples import add_source_options, source_arguments
from refreg.errors import Error
from refreg.views.rendering import EXTENSIONS

EXAMPLES = """
refreg stats -x 2,3,5,6,9 --explain
refreg stats -x 2,3,5,6,9 -y 3,8,7,14,18
refreg stats homes.csv -x size,age,price
refreg stats -x 2,3,5,6,9 --check mean=5,variance=6
"""


def configure(parser: Parser) -> None:
    parser.add_argument("files", nargs="*", metavar="FILE", help="the data; - is standard input")
    add_source_options(parser)
    parser.add_argument("--explain", action="store_true", help="show the worked solution")
    parser.add_argument("--all", action="store_true", help="show every row of a long table")
    add_check_options(parser)
    parser.add_output_options(list(EXTENSIONS))


def run(arguments: argparse.Namespace) -> int:
    source = source_arguments(arguments, arguments.files, "stats")
    given = {name: values for name in "xy" if (values := source.pop(name)) is not None}
    if arguments.files:
        names = [n for v in given.values() for n in (v if isinstance(v, list) else [v])]
        summary = stats(names or None, **source)
    elif given:
        summary = stats(given)
    else:
        raise Error("there are no data: give a file, or values such as -x 1,2,3")
    return emit_or_check(summary, arguments, arguments.files)
