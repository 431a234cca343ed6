"""Choose the command, run it, and turn whatever happens into an exit status."""

import gc
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from refreg import __version__
from refreg.errors import Error, unknown

COMMANDS = {
    "trace": "gradient descent, step by step, on a formula or on data",
    "fit": "least squares, with the full regression report",
    "stats": "mean, variance, covariance and correlation",
    "sse": "candidate lines side by side",
    "forecast": "forecast daily prices, and test the forecast honestly",
    "verify": "grade an implementation, in any language",
    "golden": "list, show, export or check the golden files",
}

HELP = """\
usage: refreg COMMAND [options]

The exact reference for least squares and gradient descent.

commands:
{commands}

examples:
  refreg trace
  refreg trace "x^2+3y^2-xy" --start x=1,y=2 --rate 0.1
  refreg fit -x 2,3,5,6,9 -y 3,8,7,14,18 --explain
  refreg fit homes.csv -x size -y price --predict 1500
  refreg verify statistics

`refreg COMMAND --help` lists a command's options, and `refreg --version` prints the version.
Exit status: 0 done, 1 a check failed, 2 bad input or usage."""


def main(argv: Sequence[str] | None = None) -> int:
    """With no `argv`, this is the whole program."""
    if argv is not None:
        return _status(list(argv))
    # Searching the imports for garbage, as they load and again at exit, is a tenth of a short run.
    gc.set_threshold(50_000)
    try:
        return _status(sys.argv[1:])
    finally:
        gc.freeze()


def _status(argv: list[str]) -> int:
    try:
        status = _run(argv)
        print(end="", flush=True)
        return status
    except BrokenPipeError:
        # The reader has seen enough. Python flushes once more on exit: give that somewhere to go.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except KeyboardInterrupt:
        return 130
    except Error as error:
        return _refuse(str(error))
    except OSError as error:
        return _refuse(f"{error.filename!r}: {error.strerror}" if error.filename else str(error))


def _run(argv: list[str]) -> int:
    name = argv[0] if argv else "--help"
    if name in ("-h", "--help", "help"):
        print(HELP.format(commands="\n".join(f"  {c:10}{job}" for c, job in COMMANDS.items())))
        return 0
    if name == "--version":
        print(f"refreg {__version__}")
        return 0
    if name not in COMMANDS:
        raise unknown("command", name, COMMANDS)
    from refreg.cli.arguments import Parser

    command = import_module(f"refreg.cli.commands.{name}")
    parser = Parser(name, COMMANDS[name], command.EXAMPLES)
    command.configure(parser)
    status: int = command.run(parser.read(argv[1:]))
    return status


def _refuse(message: str) -> int:
    from refreg.cli.output import note

    note(f"refreg: {message}")
    return 2
