"""refreg forecast: forecast daily prices, and test the forecast honestly."""

import argparse

from refreg.api.forecasts import forecast
from refreg.cli.arguments import Parser
from refreg.cli.data import add_file_options, data_arguments
from refreg.cli.output import emit
from refreg.tables.dates import ORDERS
from refreg.views.rendering import EXTENSIONS

EXAMPLES = """
refreg forecast prices.csv
refreg forecast prices.csv --horizon 5 --from 2023 -x Close,Volume
refreg forecast prices.csv --show-leaks -o forecast.html
refreg forecast prices.csv --plot test -o test.svg
"""
PASSED_ON = ("date", "horizon", "window", "start", "end", "date_order", "show_leaks", "seed")


def configure(parser: Parser) -> None:
    option = parser.add_argument
    option("files", nargs="+", metavar="FILE", help="prices by date; - is standard input")
    option("--horizon", metavar="N", default=30, help="rows to look ahead (default: 30)")
    option("--window", metavar="N", default=14, help="rows in the moving average (default: 14)")
    option("--from", dest="start", metavar="DATE", help="first year, month or day to use")
    option("--to", dest="end", metavar="DATE", help="last year, month or day to use")
    option("--date", metavar="COLUMN", help="the dates (default: found by name)")
    option("--date-order", choices=ORDERS, help="how to read a date such as 03/04/05")
    option("-y", metavar="COLUMN", help="what to forecast (default: the close)")
    option("-x", metavar="COLUMNS", help="the features (default: the prices and the volume)")
    option("--show-leaks", action="store_true", help="add the tutorial's inflated scores")
    option("--seed", metavar="N", help="which random split the leaks use (default: 0)")
    option("--all", action="store_true", help="show and draw every close")
    add_file_options(parser)
    parser.add_output_options(list(EXTENSIONS))


def run(arguments: argparse.Namespace) -> int:
    options = {name: getattr(arguments, name) for name in PASSED_ON}
    result = forecast(**data_arguments(arguments, arguments.files), **options)
    emit(result, arguments, arguments.files)
    return 0
