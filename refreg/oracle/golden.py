"""The golden files: where they are, and how they are written and read."""

import json
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from refreg.errors import Error

FORMAT = 1
KINDS = ("examples", "cases")
_WIDTH = 100

Record = dict[str, Any]


def folder() -> Path:
    """A wheel holds the files inside the package, and a checkout beside it.

    >>> folder().name
    'golden'
    """
    package = Path(__file__).resolve().parent.parent
    inside = package / "golden"
    return inside if inside.is_dir() else package.parent / "golden"


def dumps(kind: str, cases: Iterable[Mapping[str, Any]], **header: object) -> str:
    """The text of a golden file: a field a line, so that a diff shows what changed.

    >>> print(dumps("examples", [{"id": "one", "x": ["1", "2"]}], title="Few"), end="")
    {
     "format": 1,
     "kind": "examples",
     "title": "Few",
     "cases": [{"id": "one", "x": ["1", "2"]}]
    }
    """
    return _laid_out({"format": FORMAT, "kind": kind, **header, "cases": list(cases)}, "") + "\n"


def _laid_out(value: object, margin: str) -> str:
    """JSON on one line if it fits or is only numbers; otherwise an entry a line."""
    line = json.dumps(value, ensure_ascii=False, allow_nan=False)
    if (margin and len(margin + line) <= _WIDTH) or '"' not in line:
        return line
    inner = margin + " "
    if isinstance(value, dict):
        entries = [f"{_laid_out(key, inner)}: {_laid_out(v, inner)}" for key, v in value.items()]
    elif isinstance(value, list | tuple):
        entries = [_laid_out(entry, inner) for entry in value]
    else:
        return line
    return f"{line[0]}\n{inner}" + f",\n{inner}".join(entries) + f"\n{margin}{line[-1]}"


def load(kind: str) -> list[Record]:
    """Every case of one kind, "examples" or "cases", in the order of the files' names."""
    cases = [case for path in sorted((folder() / kind).glob("*.json")) for case in read(path, kind)]
    if not cases:
        raise Error(f"no golden {kind} in {folder()}: reinstall refreg")
    return cases


def read(path: Path, kind: str) -> list[Record]:
    """The cases of one file, which must be of this kind and in a format that we know."""
    try:
        content = json.loads(path.read_text(encoding="utf-8"))
    except ValueError as error:
        raise Error(f"{path} is not JSON: {error}") from None
    if not isinstance(content, dict) or content.get("kind") != kind or "cases" not in content:
        raise Error(f"{path} is not a file of golden {kind}")
    require_format(content.get("format"), path)
    return list(content["cases"])


def require_format(version: object, source: object) -> None:
    """Every release reads the formats before it, and says so of one that it cannot know."""
    if not isinstance(version, int | float) or not version >= 1:
        raise Error(f"{source} must give its format as a number, such as {FORMAT}")
    if version not in range(1, FORMAT + 1):
        raise Error(
            f"{source} has format {version:.0f}, and this refreg reads up to {FORMAT}: upgrade"
        )
