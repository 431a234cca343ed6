"""refreg stats: mean, variance, covariance and correlation."""

import argparse

from refreg.api.basics import stats
from refreg.cli.arguments import Parser
from refreg.cli.data import add_data_options, data_arguments
from refreg.cli.output import emit
from refreg.errors import Error
from refreg.views.rendering import EXTENSIONS

EXAMPLES = """
refreg stats -x 2,3,5,6,9 --explain
refreg stats -x 2,3,5,6,9 -y 3,8,7,14,18
refreg stats homes.csv -x size,age,price
"""


def configure(parser: Parser) -> None:
    parser.add_argument("files", nargs="*", metavar="FILE", help="the data; - is standard input")
    add_data_options(parser)
    parser.add_argument("--explain", action="store_true", help="show the worked solution")
    parser.add_argument("--all", action="store_true", help="show every row of a long table")
    parser.add_output_options(list(EXTENSIONS))


def run(arguments: argparse.Namespace) -> int:
    source = data_arguments(arguments, arguments.files)
    given = {name: values for name in "xy" if (values := source.pop(name)) is not None}
    if arguments.files:
        names = [n for v in given.values() for n in (v if isinstance(v, list) else [v])]
        summary = stats(names or None, **source)
    elif given:
        summary = stats(given)
    else:
        raise Error("there are no data: give a file, or values such as -x 1,2,3")
    emit(summary, arguments, arguments.files)
    return 0
