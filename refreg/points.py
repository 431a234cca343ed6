"""A value for each of some names, however the user chose to give them."""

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
        values = list(point) if _has_parts(point) else [point]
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
    if isinstance(points, str | Mapping) or not _has_parts(points):
        return [] if points is None else [points]
    items = list(points)
    flat = size > 1 and items and not any(map(_has_parts, items))
    return [points if hasattr(points, "keys") else items] if flat else items


def match_name(name: str, names: Sequence[str], kind: str) -> str:
    """The name as written, or else the only one that differs from it in letter case alone."""
    if name in names:
        return name
    alike = [other for other in names if other.casefold() == name.casefold()]
    if len(alike) != 1:
        raise unknown(kind, name, names)
    return alike[0]


def _has_parts(value: object) -> bool:
    return isinstance(value, Iterable) and getattr(value, "shape", None) != ()


def _split(text: str, what: str) -> list[str] | dict[str, str]:
    parts = text.strip().strip("[]").split(",")
    if "=" not in text:
        return parts
    pairs = [part.rpartition("=") for part in parts]
    named = {name.strip(): value for name, equals, value in pairs if equals}
    if len(named) < len(parts):
        raise Error(f"{what} must name each value once, as in x=1,y=2, or name none")
    return named
