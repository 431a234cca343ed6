"""refreg fit: least squares, with the full regression report."""

import argparse

from refreg.api.fitting import fit
from refreg.cli.arguments import Parser
from refreg.cli.checking import add_check_options, emit_or_check
from refreg.cli.examples import add_source_options, source_arguments
from refreg.points import typed_values
from refreg.views.rendering import EXTENSIONS

EXAMPLES = """
refreg fit -x 2,3,5,6,9 -y 3,8,7,14,18 --explain
refreg fit homes.csv -x size -y price --predict 1500
refreg fit homes.csv -x size,age -y price --predict size=1500,age=20 --level 0.99
refreg fit homes.csv -x size -y price --degree 2 -o fit.svg
refreg fit homes.csv -x size -y price --check slope=263.089,intercept=-0.101
"""


def configure(parser: Parser) -> None:
    add = parser.add_argument
    add("files", nargs="*", metavar="FILE", help="the data; - is standard input")
    add_source_options(parser)
    add("--degree", default=1, metavar="N", help="fit a polynomial in each predictor")
    add("--no-intercept", action="store_true", help="make the model pass through the origin")
    add("--weights", metavar="W", help="a column of the file, or the values")
    add("--ridge", default=0, metavar="L", help="add L times the sum of squared slopes to the SSE")
    add("--predict", action="append", default=[], metavar="X", help="one point; repeat for more")
    add("--level", default="0.95", metavar="P", help="of every interval (default: 0.95)")
    view = parser.add_mutually_exclusive_group().add_argument
    view("--explain", action="store_true", help="show the worked solution")
    view("--residuals", action="store_true", help="list each row's residual and leverage")
    add("--all", action="store_true", help="show every row of a long table")
    add_check_options(parser)
    parser.add_output_options(list(EXTENSIONS))


def run(arguments: argparse.Namespace) -> int:
    source, weights = source_arguments(arguments, arguments.files, "fit"), arguments.weights
    source["weights"] = weights if arguments.files else typed_values(weights)
    source["predict"] = arguments.predict or source.get("predict", ())
    model = fit(
        **source,
        degree=arguments.degree,
        intercept=not arguments.no_intercept,
        ridge=arguments.ridge,
        level=arguments.level,
    )
    result = model.diagnostics if arguments.residuals else model
    return emit_or_check(result, arguments, arguments.files)
