"""argparse, taught that a value may start with a minus, and the options of every command."""

import argparse
import sys
from collections.abc import Sequence
from functools import partial
from typing import Any, NoReturn

from refreg.cli.output import show
from refreg.errors import Error

VALUE = "\x00"  # no real argument can hold this, so it marks those that only look like options


class Parser(argparse.ArgumentParser):
    def __init__(self, command: str, job: str, examples: str) -> None:
        self._short_options = {"-h"}
        super().__init__(
            prog=f"refreg {command}",
            description=job[0].upper() + job[1:] + ".",
            epilog="examples:\n" + "\n".join(f"  {line}" for line in examples.strip().splitlines()),
            # A fixed width spares the start of every command the import of shutil.
            formatter_class=partial(argparse.RawDescriptionHelpFormatter, width=100),
            allow_abbrev=False,
        )
        self.register("type", None, lambda text: text.removeprefix(VALUE))

    def add_argument(self, *names: str, **settings: Any) -> argparse.Action:
        self._short_options.update(names)
        return super().add_argument(*names, **settings)

    def add_output_options(self, formats: Sequence[str]) -> None:
        self.set_defaults(formats=formats, plot=None, explain=False, all=False)
        self.add_argument("--format", choices=formats, help="default: text, or as -o's extension")
        self.add_argument("-o", "--output", metavar="FILE", help="write the result to this file")
        self.add_argument("--digits", metavar="N", help="significant digits to show")
        if "svg" in formats:
            self.add_argument("--plot", metavar="NAME", help="the picture to draw, or several: a,b")

    def read(self, argv: list[str]) -> argparse.Namespace:
        """The arguments. Whatever follows `--` is left whole in `rest`, if the command has one."""
        cut = argv.index("--") if "--" in argv else len(argv)
        marked = [VALUE + word if self._is_value(word) else word for word in argv[:cut]]
        rest = argv[cut + 1 :]
        if twice := [option for option in ("-x", "-y") if marked.count(option) > 1]:
            self.error(f"{twice[0]} is given twice: several columns are written -x a,b")
        if self.get_default("rest") is None:
            return self.parse_args(marked + [VALUE + word for word in rest])
        return self.parse_args(marked, argparse.Namespace(rest=rest))

    def _is_value(self, word: str) -> bool:
        return word[:1] == "-" and word[:2] != "--" and word not in self._short_options

    def print_help(self, file: Any = None) -> None:
        show(self.format_help(), file or sys.stdout)

    def error(self, message: str) -> NoReturn:
        raise Error(f"{message.replace(VALUE, '')} (see `{self.prog} --help`)")
