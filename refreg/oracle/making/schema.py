"""The JSON Schema of the golden files, from the table of operations."""

from typing import Any

from refreg.descent.objectives import LOSSES
from refreg.oracle.golden import FORMAT, KINDS
from refreg.oracle.operations import LEVELS, OPERATIONS, Operation

Schema = dict[str, Any]

TEXT, NUMBER = {"type": "string"}, {"type": "number"}
COUNT = {"type": "integer", "minimum": 0}
VERSION = {"type": "integer", "minimum": 1}
SCALARS: dict[str, Schema] = {"loss": {"enum": list(LOSSES)}}
SCALARS |= dict.fromkeys(["window", "steps", "size"], COUNT)


def schema() -> Schema:
    """
    >>> schema()["required"]
    ['format', 'kind', 'cases']
    """
    entry = _having(id=TEXT, shows=TEXT, since=VERSION)
    graded = _having(op={"enum": list(OPERATIONS)}, level={"enum": list(LEVELS)})
    graded["allOf"] = list(map(_operation, OPERATIONS.values()))
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "A golden file of refreg",
        **_having(format={"const": FORMAT}, kind={"enum": list(KINDS)}, cases=_nested(entry, 1)),
        "if": _having(kind={"const": "cases"}),
        "then": _having(suite=VERSION, cases=_nested(graded, 1)),
        "$defs": {
            "undefined": _having(undefined=TEXT),
            "target": _having(
                exact={"type": ["string", "null"], "pattern": "^-?[0-9]+(/[0-9]+)?$"},
                decimal=TEXT,
                float=NUMBER,
                allowance={**NUMBER, "minimum": 0},
            ),
        },
    }


def _operation(op: Operation) -> Schema:
    inputs = {name: _nested(SCALARS.get(name, NUMBER), depth) for name, depth in op.inputs.items()}
    depths = {**op.values, **({"fitted": 1} if "rank" in op.values else {})}
    expected = {
        name: {"oneOf": [_nested({"$ref": "#/$defs/target"}, depth), {"$ref": "#/$defs/undefined"}]}
        for name, depth in depths.items()
    }
    closed = {"additionalProperties": False}
    return {
        "if": _having(op={"const": op.name}),
        "then": _having(
            inputs=_having(**inputs) | closed,
            expected={"type": "object", "properties": expected, "minProperties": 1} | closed,
        ),
    }


def _having(**properties: Schema) -> Schema:
    return {"type": "object", "required": list(properties), "properties": properties}


def _nested(entry: Schema, depth: int) -> Schema:
    return {"type": "array", "items": _nested(entry, depth - 1)} if depth else entry
