"""`refreg golden`: the worked examples and the cases that implementations are graded on."""

import argparse
from collections.abc import Mapping
from pathlib import Path

from refreg.cli.arguments import Parser
from refreg.cli.output import emit, note, save
from refreg.errors import Error, counted, quoted, unknown
from refreg.oracle import golden
from refreg.oracle.shelf import Comparison, Listing, Shown, contents

EXAMPLES = """
refreg golden list variance/
refreg golden show line/timestamps
refreg golden export tests/golden
refreg golden check
refreg golden rebuild golden
"""

ACTIONS = ("list", "show", "export", "check", "rebuild")


def configure(parser: Parser) -> None:
    actions = "list [TEXT], show ID, export DIR, check [DIR] or rebuild DIR"
    parser.add_argument("action", nargs="?", default="list", metavar="ACTION", help=actions)
    parser.add_argument(
        "name", nargs="?", default="", metavar="NAME", help="the text, id or folder"
    )
    parser.add_argument("--all", action="store_true", help="show every input and value")
    parser.add_output_options(["text", "json", "csv", "markdown"])


def run(arguments: argparse.Namespace) -> int:
    action, name = arguments.action, arguments.name
    if action not in ACTIONS:
        raise unknown("action", action, ACTIONS)
    if not name and action not in ("list", "check"):
        raise Error(f"`golden {action}` needs {'an id' if action == 'show' else 'a folder'}")
    if action == "check":
        if name and not Path(name).is_dir():
            raise Error(f"{quoted(name, 200)} is not a folder")
        comparison = Comparison(Path(name) if name else golden.folder(), _recomputed())
        emit(comparison, arguments)
        return 1 if comparison.differences else 0
    if action in ("list", "show"):
        emit(Listing(name) if action == "list" else Shown(name), arguments)
    else:
        _write(Path(name), _shipped(Path(name)) if action == "export" else _recomputed())
    return 0


def _recomputed() -> dict[str, str]:
    from refreg.api import examples
    from refreg.oracle.making import suite

    return examples.files() | suite.files()


def _shipped(target: Path) -> dict[str, str]:
    """The files as installed, provided that they replace nothing different."""
    shipped, present = contents(golden.folder()), contents(target)
    if not shipped:
        raise Error(f"no golden files in {golden.folder()}: reinstall refreg")
    for name in (name for name in shipped if present.get(name, shipped[name]) != shipped[name]):
        raise Error(
            f"{quoted(target / name, 200)} exists and differs: move it, or export elsewhere"
        )
    return {name: content.decode() for name, content in shipped.items()}


def _write(folder: Path, texts: Mapping[str, str]) -> None:
    for name, text in texts.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        save(text, str(folder / name))
    note(f"Wrote {counted(len(texts), 'file')} to {folder}")
