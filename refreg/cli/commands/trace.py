"""refreg trace: gradient descent, step by step."""

import argparse
import os
from typing import Any

from refreg.api.tracing import compare_rates, trace
from refreg.cli.arguments import Parser
from refreg.cli.checking import add_check_options, emit_or_check
from refreg.cli.examples import add_source_options, source_arguments
from refreg.descent.objectives import LOSSES
from refreg.errors import Error, quoted
from refreg.exact.formulas import read_formula

EXAMPLES = """
refreg trace
refreg trace "10x^2+3" --start 10 --rate 0.02,0.08,0.13 -o lesson.html
refreg trace "x^2+3y^2-xy" --start x=1,y=2 --rate 0.1 --momentum 0.9 --walk
refreg trace -x 2,3,5,6,9 -y 3,8,7,14,18 --loss half-mse --rate 0.01 --steps 1e6
refreg trace homes.csv -x size -y price --standardize --steps 20 --predict 1500
refreg trace --example houses
refreg trace homes.csv -x size -y price --rate 1e-12 --steps 1000 --check printed.txt
"""

# Options that go to the API under their own names, if they are given.
PASSED_ON = (
    *("start", "rate", "steps", "momentum", "nesterov", "loss", "batch", "standardize", "ddof"),
    *("degree", "intercept", "predict", "accuracy", "replay"),
)


def configure(parser: Parser) -> None:
    add = parser.add_argument
    flag: dict[str, Any] = {"action": "store_true", "default": None}
    add("subject", nargs="*", metavar="FORMULA|FILE", help="default: 10x^2+3")
    add("--start", help="10, or 1,2 or x=1,y=2 (default: 10; 1 beyond degree 2; 0 for data)")
    add("--rate", help="the learning rate, or several to compare (default: a tidy one)")
    add("--steps", metavar="N", help="how many updates, up to 1e18 (default: 5)")
    add("--momentum", metavar="MU", help="at least 0 and below 1")
    add("--nesterov", **flag, help="Nesterov's form of momentum")
    add("--accuracy", metavar="D", help="count the steps to come within D of the optimum")
    add_source_options(parser)
    add("--loss", choices=LOSSES, help="for data (default: sse)")
    add("--batch", metavar="N", help="mini-batches of N rows, in order")
    add("--standardize", **flag, help="descend on standardized x")
    add("--ddof", metavar="0|1", help="standardize with the variance ÷ (n − ddof) (default: 0)")
    add("--degree", metavar="N", help="add the powers of each x up to N")
    add("--no-intercept", dest="intercept", action="store_false", default=None, help="fix it at 0")
    add("--predict", action="append", metavar="X", help="a point for the last step's line")
    add("--float", dest="replay", **flag, help="replay the binary64 loop beside the exact run")
    add("--all", action="store_true", help="show every step of a long run")
    add("--walk", action="store_true", help="step through the run in the terminal")
    add("--quiz", action="store_true", help="ask for each value before showing it")
    add_check_options(parser)
    parser.add_output_options(["text", "json", "csv", "markdown", "latex", "svg", "html"])


def run(arguments: argparse.Namespace) -> int:
    options, files = _problem(arguments)
    given = {name: getattr(arguments, name) for name in PASSED_ON}
    options |= {name: value for name, value in given.items() if value is not None}
    rates = options.pop("rate").split(",") if "rate" in options else [None]
    if arguments.walk or arguments.quiz:
        from refreg.cli.walking import interact

        others = (rates[1:], arguments.output, arguments.plot, arguments.check, "-" in files)
        if any(others) or arguments.format not in (None, "text"):
            raise Error(
                "--walk and --quiz show one rate as text, and need standard input for themselves"
            )
        return interact(trace(rate=rates[0], **options), arguments)
    if len(rates) > 1:
        return emit_or_check(compare_rates(rates=rates, **options), arguments, files)
    return emit_or_check(trace(rate=rates[0], **options), arguments, files)


def _problem(arguments: argparse.Namespace) -> tuple[dict[str, Any], list[str]]:
    """What to descend on, as arguments of the API, and the files that it comes from."""
    words: list[str] = arguments.subject
    names_columns = arguments.x is not None or arguments.y is not None
    if not (words or names_columns or arguments.example):
        return {}, []
    if not (names_columns or arguments.example) and _is_formula(" ".join(words), words[0]):
        return {"formula": " ".join(words)}, []
    return source_arguments(arguments, words, "trace"), words


def _is_formula(text: str, path: str) -> bool:
    try:
        read_formula(text)
    except Error:
        extension = os.path.splitext(path)[1][1:]
        if path == "-" or os.path.exists(path) or (extension.isalpha() and len(extension) > 1):
            return False
        raise
    if os.path.isfile(path):
        raise Error(f"{quoted(text)} is both a formula and a file: write ./{path} for the file")
    return True
