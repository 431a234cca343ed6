"""What a Python function returned, as the values of its operation."""

import dataclasses
from collections.abc import Iterable, Mapping
from typing import Any

from refreg.exact.values import Undefined
from refreg.oracle.calling.shapes import PARTS, Shape
from refreg.oracle.operations import Inputs, Operation
from refreg.oracle.targets import leaves


def as_shape_says(result: Any, shape: Shape) -> dict[str, Any]:
    """The results that follow `->`: by their names if it has them all, and otherwise in order."""
    fields = {name: field or name for name, field in shape.results if name != "_"}
    found = _fields(result, fields.values())
    if not (missing := [field for field in fields.values() if field not in found]):
        return _assembled({name: found[field] for name, field in fields.items()}, shape)
    if any(field for _, field in shape.results):
        raise LookupError(f"its result has no {missing[0]}")
    parts = _in_order(result) if shape.results[1:] else [result]
    if len(parts) != (count := len(shape.results)):
        raise LookupError(f"its shape names {count} results, and it returned {len(parts)}")
    pairs = zip(shape.results, parts, strict=True)
    return _assembled({name: _plain(part) for (name, _), part in pairs if name != "_"}, shape)


def by_name(result: Any, op: Operation) -> dict[str, Any]:
    """Every entry of a mapping, so that a misspelt one is seen; of an object, what it has of ours.

    >>> from refreg.oracle.operations import OPERATIONS
    >>> by_name({"coefficients": [[1], [2]]}, OPERATIONS["fit"])
    {'coefficients': [1.0, 2.0]}
    """
    found = _fields(result, result if isinstance(result, Mapping) else op.values)
    return {name: _shaped(value, op.values.get(name, 0)) for name, value in found.items()}


def by_depth(result: Any, op: Operation, inputs: Inputs) -> dict[str, Any]:
    """Each part of a result takes the first name that is left for something of its depth."""
    if isinstance(result, tuple) or dataclasses.is_dataclass(result):
        parts = [_squeezed(_plain(part), inputs) for part in _in_order(result)]
        parts = _joined([p for p in parts if p != [] or inputs.get("steps") != 0], op, inputs)
        several = len(parts) <= len(op.values) and _depth(parts) > 1
    else:
        parts, several = _squeezed(_plain(result), inputs), False
    if parts == [] and inputs.get("steps") == 0:  # a history from step 1, of no steps
        return {}
    if "cost" in op.values and _depth(parts) == 1 == len(parts):
        return {"cost": parts}  # the 1 × 1 matrix eᵀe
    whole = next((name for name, depth in op.values.items() if depth == _depth(parts)), None)
    ragged = isinstance(parts, list) and len(set(map(_depth, parts))) > 1
    if isinstance(parts, list) and (several or ragged or not whole):
        named = _dealt(parts, op)
        if len(named) == len(parts) or (named and ragged):  # as in (z, mean, stdev)
            return named
    return {(parts is not None and whole) or next(iter(op.values)): parts}


def _dealt(parts: list[Any], op: Operation) -> dict[str, Any]:
    """Up to the first part for which no name is left. A lone number may be the last loss."""
    named: dict[str, Any] = {}
    for part in parts:
        names = [name for name, depth in op.values.items() if depth == _depth(part)]
        names += ["losses"] * ("losses" in op.values and bool(named) and not names)
        if not (left := [name for name in names if name not in named]):
            break
        named[left[0]] = part
    return named


def _joined(parts: list[Any], op: Operation, inputs: Inputs) -> list[Any]:
    """w and b, returned apart, are one list. Which comes first is a convention."""
    rows, pair = inputs.get("rows"), [list(leaves(part)) for part in parts[:2]]
    terms = len(rows[0]) + 1 if rows and op.name != "origin_fit" else 0
    if terms and sorted(map(len, pair)) == [1, terms - 1]:
        return [pair[0] + pair[1], *parts[2:]]
    return parts


def _assembled(named: Mapping[str, Any], shape: Shape) -> dict[str, Any]:
    """With an intercept and slopes as one list. Each of its points is in the order they are."""
    depths, apart = shape.op.values, [name for name in named if name not in shape.op.values]
    values = {name: _shaped(v, depths[name]) for name, v in named.items() if name in depths}
    if apart:
        values[shape.whole] = list(leaves([named[part] for part in PARTS if part in named]))
        if apart[0] != "intercept" and _depth(values.get("points")) == 2:
            values["points"] = [point[-1:] + point[:-1] for point in values["points"]]
    return values


def _fields(result: Any, names: Iterable[Any]) -> dict[str, Any]:
    if isinstance(result, Mapping):
        return {str(name): _plain(result[name]) for name in names if name in result}
    found = {name: getattr(result, name) for name in names if hasattr(result, name)}
    return {name: _plain(value) for name, value in found.items() if not callable(value)}


def _in_order(result: Any) -> list[Any]:
    if dataclasses.is_dataclass(result):
        return [getattr(result, field.name) for field in dataclasses.fields(result)]
    if hasattr(result, "squeeze"):
        result = _plain(result.squeeze())
    if isinstance(result, Mapping):
        return list(result.values())
    return list(result) if isinstance(result, Iterable) else [result]


def _plain(value: Any) -> Any:
    """Floats in lists. Whatever is no number becomes the name of its type."""
    if hasattr(value, "A1") and 1 in value.shape:  # a numpy.matrix has two axes, even as a vector
        value = value.A1
    for method in ("to_numpy", "tolist"):
        value = getattr(value, method)() if hasattr(value, method) else value
    if value is None or isinstance(value, Undefined):
        return None
    if isinstance(value, Iterable) and not isinstance(value, str | bytes):
        return list(map(_plain, _entries(value)))
    is_number = hasattr(value, "__float__") and not isinstance(value, bool)
    return float(value) if is_number else f"<{type(value).__name__}>"


def _entries(values: Iterable[Any]) -> list[Any]:
    """Without their step numbers, if they are a history such as {0: a} or [(0, a)]."""
    entries = list(values.values() if isinstance(values, Mapping) else values)
    if entries and all(isinstance(entry, tuple | list) and len(entry) == 2 for entry in entries):
        steps, seconds = zip(*entries, strict=True)
        counts = all(type(step) is int for step in steps) and steps == tuple(sorted({*steps}))
        if counts and type(seconds[0]) is not int:
            return list(seconds)
    return entries


def _shaped(value: Any, depth: int) -> Any:
    """Without the axes of length 1 that make it deeper than this."""
    if _depth(value) <= depth:
        return value
    if len(value) == 1 and depth < 2:
        return _shaped(value[0], depth)
    return [_shaped(entry, depth - 1) for entry in value] if depth else value


def _squeezed(value: Any, inputs: Inputs) -> Any:
    """A row or a column is a list, unless one window or one step would look just the same."""
    if "window" in inputs or _depth(value) < 2:
        return value
    flat = _shaped(value, 1)
    is_history = inputs.get("steps", 2) <= len(value) == 1 < len(flat)
    return flat if _depth(flat) == 1 and not is_history else _shaped(value, 2)


def _depth(value: Any) -> int:
    return 1 + max(map(_depth, value), default=0) if isinstance(value, list) else 0
