"""A value for each of some names, however the user chose to give them."""

import re
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from typing import Any

from refreg.errors import Error, counted, quoted, unknown
from refreg.exact.reading import Floats, read_option


def read_point(point: Any, names: Sequence[str], what: str, floats: Floats) -> list[Fraction]:
    """One number, numbers in order, a mapping by name, or any of these as text.

    >>> read_point("y=2, x=1/2", ["x", "y"], "start", "decimal")
    [Fraction(1, 2), Fraction(2, 1)]
    """
    if isinstance(point, str):
        point = _split(point, what)
    if hasattr(point, "iterrows"):
        raise Error(f"{what} is a table: give one row of it, or pass it to fit as predict=")
    if hasattr(point, "iloc") and set(map(str, point.index)) > set(names):
        point = {key: value for key, value in point.items() if str(key) in names}  # a frame's row
    if hasattr(point, "keys"):
        given = {
            match_name(str(key), names, f"name in {what}"): point[key] for key in list(point.keys())
        }
        if len(given) < len(point):
            raise Error(f"{what} gives one name twice")
        if missing := [name for name in names if name not in given]:
            raise Error(f"{what} has no value for {quoted(missing[0])}")
        values = [given[name] for name in names]
    else:
        values = list(point) if is_collection(point) else [point]
    if len(values) != len(names):
        wanted = f"{counted(len(names), 'value')} ({', '.join(map(quoted, names))})"
        raise Error(f"{what} needs {wanted}, not {len(values)}")
    return [read_option(value, what, floats) for value in values]


def several_points(points: Any, size: int) -> list[Any]:
    """Points of `size` values each, from a list of them or from one alone.

    >>> several_points([1, 2], 1), several_points([1, 2], 2), several_points("a=1,b=2", 2)
    ([1, 2], [[1, 2]], ['a=1,b=2'])
    """
    if hasattr(points, "iterrows"):
        return [row for _, row in points.astype(object).iterrows()]
    if isinstance(points, Mapping) or not is_collection(points):
        return [] if points is None else [points]
    items = list(points)
    flat = size > 1 and items and not any(is_collection(i) or isinstance(i, str) for i in items)
    return [points if hasattr(points, "keys") else items] if flat else items


def match_name(name: str, names: Sequence[str], kind: str) -> str:
    """The name as written, or else the only one that differs from it in letter case alone."""
    if name in names:
        return name
    alike = [other for other in names if other.casefold() == name.casefold()]
    if len(alike) != 1:
        raise unknown(kind, name, names)
    return alike[0]


def is_collection(value: object) -> bool:
    single = isinstance(value, str | bytes) or getattr(value, "shape", None) == ()
    return isinstance(value, Iterable) and not single


def typed_values(text: str | None) -> list[str] | None:
    """A column as typed on a command line: 1,2,3 or 1 2 3 or [1, 2, 3] or R's c(1, 2, 3).

    >>> typed_values("c(1, 2,3)"), typed_values("1 2")
    (['1', ' 2', '3'], ['1', '2'])
    """
    if text is None:
        return None
    text = re.sub(r"^(\[|c?\()|,?[])]?$", "", text.strip())
    if text and not re.search(r"\b\d", text):
        raise Error(f"{quoted(text)} holds no numbers: if it names a column, give the file too")
    spaced = re.split(r",\s+", text)
    grouped = [part for part in spaced if re.fullmatch(r"-?[1-9]\d?\d?(,\d{3})+(\.\d*)?", part)]
    if (grouped and len(spaced) > 1) or re.search(r"\b[1-9]\d?\d?,0\d\d\b", text):
        raise Error(f"a comma in {quoted(text)} could mark thousands: write 1200, not 1,200")
    return text.split("," if "," in text else None)


def _split(text: str, what: str) -> list[str] | dict[str, str]:
    parts = text.strip().strip("[]").split(",")
    if "=" not in text:
        return parts
    pairs = [part.rpartition("=") for part in parts]
    named = {name.strip(): value for name, equals, value in pairs if equals}
    if len(named) < len(parts):
        raise Error(f"{what} must name each value once, as in x=1,y=2, or name none")
    return named
