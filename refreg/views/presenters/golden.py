"""The golden files: a list of them, one record, or the outcome of a check."""

from collections.abc import Iterator
from typing import Any

from refreg.errors import counted
from refreg.oracle.shelf import Comparison, Listing, Shown
from refreg.views.document import Block, Code, Document, Heading, Inline, Options, Paragraph, Table
from refreg.views.presenters.report import input_lines

SHOWN_VALUES = 30


def present(result: Listing | Shown | Comparison, options: Options) -> Document:
    if isinstance(result, Listing):
        rows = [[entry.id, entry.level or "example", entry.shows] for entry in result.cases]
        return Document("Golden files", [Table(["id", "level", "shows"], rows)])
    if isinstance(result, Shown):
        return Document(result.record["id"], list(_record(result.record, options.all)))
    if result.differences:
        changed = Table(["file", "state"], list(result.differences.items()))
        return Document(
            "Golden files", [Paragraph("These are not as refreg computes them:"), changed]
        )
    same = (
        f"All {counted(result.checked, 'golden file')} are as refreg computes them, byte for byte."
    )
    return Document("Golden files", [Paragraph(same)])


def _record(record: dict[str, Any], whole: bool) -> Iterator[Block]:
    kind = record.get("level") or f"an example of refreg {record['command']}"
    yield Heading(f"{record['id']} ({kind}, since suite {record['since']})")
    yield Paragraph(record["shows"])
    yield Table([], [[Code(line)] for line in input_lines(record["inputs"], whole)])
    rows = list(_values("", record["expected"]))
    header = ["value", "expected", "allowance"][: max(map(len, rows), default=0)]
    yield Table(header, rows if whole else rows[:SHOWN_VALUES])
    if not whole and len(rows) > SHOWN_VALUES:
        yield Paragraph([f"{len(rows) - SHOWN_VALUES:,} more: add ", Code("--all"), "."])


def _values(path: str, value: Any) -> Iterator[list[Inline]]:
    if isinstance(value, list):
        for i, entry in enumerate(value):
            yield from _values(f"{path}[{i}]", entry)
    elif not isinstance(value, dict):
        yield [path, str(value)]
    elif "undefined" in value:
        yield [path, f"undefined: {value['undefined']}"]
    elif "decimal" in value:
        short = value["exact"] and len(value["exact"]) <= 30
        allowance = [f"{value['allowance']:g}"] if "allowance" in value else []
        yield [path, value["exact"] if short else f"≈{value['decimal']}", *allowance]
    else:
        for name, entry in value.items():
            yield from _values(f"{path}.{name}".lstrip("."), entry)
