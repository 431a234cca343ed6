"""What the golden files hold, and whether they are as refreg would write them."""

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from refreg.errors import unknown
from refreg.oracle import golden
from refreg.result import Result


class Entry(NamedTuple):
    id: str
    kind: str
    level: str | None
    since: int
    shows: str


class Listing(Result):
    """Every example and case whose id holds some text."""

    presenter = "golden"
    _fields = ("cases",)

    def __init__(self, text: str = "") -> None:
        self.cases = [
            Entry(record["id"], kind, record.get("level"), record["since"], record["shows"])
            for kind in golden.KINDS
            for record in golden.load(kind)
            if text in record["id"]
        ]
        if not self.cases:
            raise unknown("id", text, _records())


class Shown(Result):
    """One example or case. Its JSON is its record."""

    presenter = "golden"

    def __init__(self, name: str) -> None:
        records = _records()
        if "@" in name:
            from refreg.oracle.making.suite import random_case

            records[name] = random_case(name).record()
        if name not in records:
            raise unknown("id", name, records)
        self.record, self._fields = records[name], tuple(records[name])
        vars(self).update(self.record)


class Comparison(Result):
    """The files in a folder against their recomputed texts, byte for byte."""

    presenter = "golden"
    _fields = ("status", "checked", "differences")

    def __init__(self, folder: Path, texts: Mapping[str, str]) -> None:
        found = contents(folder)
        wanted = {name: text.encode() for name, text in texts.items()}
        self.checked = len(wanted)
        self.differences = {
            name: "missing" if name not in found else "differs" if name in wanted else "unknown"
            for name in sorted(found.keys() | wanted.keys())
            if found.get(name) != wanted.get(name)
        }
        self.status = "failed" if self.differences else "passed"


def contents(folder: Path) -> dict[str, bytes]:
    """The golden files in a folder, by their paths within it.

    >>> "cases/mean.json" in contents(golden.folder())
    True
    """
    patterns = ["schema.json", *(f"{kind}/*.json" for kind in golden.KINDS)]
    paths = sorted(path for pattern in patterns for path in folder.glob(pattern))
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def _records() -> dict[str, golden.Record]:
    return {record["id"]: record for kind in golden.KINDS for record in golden.load(kind)}
