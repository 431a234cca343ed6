"""JSON: one walk over a result."""

import json
import math
from collections.abc import Iterable, Mapping
from fractions import Fraction
from typing import Any

from refreg.exact.reading import MAX_DIGITS
from refreg.exact.values import Number, Rational, Real, Undefined, Unresolved, as_number
from refreg.views.document import Options
from refreg.views.figures import figure

JSON_DIGITS = 30
TOO_LONG = 10**MAX_DIGITS  # so that whatever is written can be read back


def to_json(result: object, options: Options) -> str:
    return json.dumps(plain(result, options), indent=2, allow_nan=False) + "\n"


def plain(value: Any, options: Options) -> Any:
    """Dictionaries, lists and scalars. Results and named tuples give the attributes in _fields."""
    if isinstance(value, Undefined):
        return {"undefined": value.reason}
    if isinstance(value, Fraction | Real):
        return _number(as_number(value), options.digits or JSON_DIGITS)
    if isinstance(value, float):
        return value if math.isfinite(value) else str(value)
    if value is None or isinstance(value, str | int):
        return value
    if hasattr(value, "isoformat"):
        return value.isoformat()
    if hasattr(value, "_fields"):
        return {name: plain(getattr(value, name), options) for name in value._fields}
    if isinstance(value, Mapping):
        return {str(key): plain(item, options) for key, item in value.items()}
    if hasattr(value, "shown"):  # a sequence too long to list unless the reader asks for it all
        value = value.shown(options.all)
    if isinstance(value, Iterable):
        return [plain(item, options) for item in value]
    raise TypeError(f"{type(value).__name__} has no JSON form")


def _number(value: Number, digits: int) -> dict[str, Any]:
    short = isinstance(value, Rational) and max(map(abs, value.as_integer_ratio())) < TOO_LONG
    try:
        nearest = float(value)
    except OverflowError:
        nearest = None
    except Unresolved as error:
        return {"undefined": str(error)}
    decimal = figure(value, digits).text
    return {"exact": str(value) if short else None, "decimal": decimal, "float": nearest}
