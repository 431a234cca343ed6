"""The line protocol: one JSON object a line, each way."""

import json
import math
from collections.abc import Callable, Collection, Mapping
from typing import Any, NamedTuple

from refreg.errors import quoted, unknown
from refreg.oracle.cases import Case
from refreg.oracle.operations import OPERATIONS

MAX_REPLY = 8 * 2**20  # bytes in one line
MAX_NOTE = 400
ANSWERS = ("values", "skip", "refused", "error")


class Reply(NamedTuple):
    """`kind` is one of the protocol's answers, or the way in which no answer came."""

    kind: str
    values: Mapping[str, Any] = {}  # floats, nested as deeply as the operation says
    note: str = ""
    unsaid: Collection[str] = ()  # what a Python function was not told, or did not say

    def line(self, case_id: str) -> str:
        """A reply that reads back as the same verdict."""
        kind = self.kind if self.kind in ANSWERS else "error"
        content = _strict(dict(self.values)) if kind == "values" else self.note
        return json.dumps({"id": case_id, kind: content}, allow_nan=False) + "\n"


Ask = Callable[[Case], Reply]


class Malformed(Exception):
    """A reply breaks the protocol. That fails its case, and the run goes on."""


def request(case: Case) -> str:
    """
    >>> print(request(Case("mean/a", "mean", "basic", "", 1, {"x": [3.0]}, {})), end="")
    {"id": "mean/a", "op": "mean", "inputs": {"x": [3.0]}}
    """
    return json.dumps({"id": case.id, "op": case.op, "inputs": case.inputs}) + "\n"


def parse(line: bytes) -> dict[str, Any]:
    """The object on a line. Every number becomes a float, however many digits it has."""
    try:
        message = json.loads(line.decode("utf-8-sig"), parse_int=float)
    except (ValueError, RecursionError):
        message = None
    if not isinstance(message, dict):
        text = line[:200].decode(errors="replace").strip()
        raise Malformed(f"it wrote {quoted(text, 60)}, which is not a JSON object")
    return message


def read_reply(line: bytes, case: Case) -> Reply:
    """What a line says of a case. Only an unknown value name raises: it is a slip in the adapter.

    >>> case = Case("a", "mean", "basic", "", 1, {}, {})
    >>> read_reply(b'{"id": "a", "values": {"mean": null}}', case).values
    {'mean': nan}
    """
    try:
        message = parse(line)
    except Malformed as error:
        return Reply("garbage", note=str(error))
    if message.get("id") != case.id:
        return Reply("garbage", note=f"its reply has the id {quoted(message.get('id'), 60)}")
    return reply_in(message, case.op)


def reply_in(message: Mapping[str, Any], op: str) -> Reply:
    return _reply(message, op)._replace(unsaid=str(message.get("unsaid", "")).split())


def _reply(message: Mapping[str, Any], op: str) -> Reply:
    kinds = [kind for kind in ANSWERS if message.get(kind) is not None]
    if len(kinds) != 1:
        return Reply("garbage", note='a reply needs one of "values", "skip" and "refused"')
    if kinds != ["values"]:
        return Reply(kinds[0], note=str(message[kinds[0]])[:MAX_NOTE])
    try:
        return Reply("values", _values(message["values"], op))
    except Malformed as error:
        return Reply("garbage", note=str(error))


def _values(values: object, op: str) -> dict[str, Any]:
    depths = OPERATIONS[op].values
    if not isinstance(values, dict):
        raise Malformed(f'"values" must be an object, such as {{"{next(iter(depths))}": …}}')
    for name in values.keys() - depths.keys():
        raise unknown(f"value of {op}", name, depths)
    return {name: _nested(value, depths[name], name) for name, value in values.items()}


def _nested(value: Any, depth: int, name: str) -> Any:
    """Floats at this depth. R and NumPy blur a number with a list of one, and so do we."""
    entries = value if isinstance(value, list) else [value]
    if depth:
        return [_nested(entry, depth - 1, name) for entry in entries]
    if len(entries) != 1 or isinstance(entries[0], list | dict | bool):
        raise Malformed(f"{name} holds {quoted(value)} where a number belongs")
    try:
        return math.nan if entries[0] in (None, "NA") else float(entries[0])
    except (ValueError, TypeError):
        raise Malformed(f"{name} holds {quoted(value)}, which is not a number") from None


def _strict(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: _strict(entry) for name, entry in value.items()}
    if isinstance(value, list):
        return [_strict(entry) for entry in value]
    return value if math.isfinite(value) else str(value)
