"""From whatever holds a user's data to rows of exact numbers."""

from collections.abc import Iterable, Sequence, Set
from typing import Any

from refreg.errors import Error, quoted
from refreg.exact.reading import Floats, read_whole
from refreg.moments import Moments, predictor_names
from refreg.points import match_name
from refreg.rows import Design, HeldRows, Rows, Sample

Named = list[tuple[str, Sequence[Any]]]


def load_sample(
    x: Any,
    y: Any,
    *,
    data: Any = None,
    weights: Any = None,
    degree: object = 1,
    intercept: bool = True,
    floats: Floats = "binary",
) -> Sample:
    """One pass over the data of a model. `x` alone may be Moments, whose last column is y."""
    powers = read_whole(degree, "degree", 1, 100)
    if isinstance(x, Moments):
        if powers > 1 or any(other is not None for other in (y, data, weights)):
            raise Error("moments are a whole data set: they take no y, weights or degree")
        return Sample(Design(x.names[:-1], x.names[-1], 1, intercept).checked(), x)
    rows = model_rows(x, y, data=data, weights=weights, floats=floats)
    *predictors, response = rows.names if weights is None else rows.names[:-1]
    weighted_by = None if weights is None else rows.names[-1]
    design = Design(tuple(predictors), response, powers, intercept, weighted_by).checked()
    return Sample(design, rows.total(design.summarize), rows)


def model_rows(
    x: Any, y: Any, *, data: Any = None, weights: Any = None, floats: Floats = "binary"
) -> Rows:
    """The predictors, the response and any weights. With `data`, the three name its columns."""
    if data is None:
        if x is None or y is None:
            raise Error("a model needs both x and y")
        extra = [] if weights is None else [one_column(weights, "weights")]
        return held([*columns_of(x), one_column(y, "y"), *extra], floats)
    columns = dict(columns_of(data))
    others = [y if y is not None else list(columns)[-1], *([] if weights is None else [weights])]
    last = [match_name(str(name), list(columns), "column") for name in others]
    first = _chosen(x, list(columns)) or [name for name in columns if name not in last]
    return held([(name, columns[name]) for name in first + last], floats)


def column_rows(x: Any, *, data: Any = None, floats: Floats = "binary") -> Rows:
    """Columns with no response among them. With `data`, `x` names them."""
    if data is None:
        return held(columns_of(x), floats)
    columns = dict(columns_of(data))
    return held([(name, columns[name]) for name in _chosen(x, list(columns)) or columns], floats)


def held(columns: Named, floats: Floats) -> HeldRows:
    if not columns:
        raise Error("there are no data")
    return HeldRows([name for name, _ in columns], [values for _, values in columns], floats)


def columns_of(x: Any) -> Named:
    """Numbers, rows, a mapping of columns, a NumPy array or a DataFrame."""
    if hasattr(x, "items") and getattr(x, "ndim", 2) == 2:
        return [(str(name), _listed(values, str(name))) for name, values in x.items()]
    items = _listed(x, "x")
    if not items or not _is_collection(items[0]):
        return [(_name_of(x, "x"), items)]
    width = len(items[0])
    for position, row in enumerate(items):
        if not _is_collection(row) or len(row) != width:
            raise Error(f"x[{position}] is not a row of {width} values, as x[0] is")
    if hasattr(items[0], "keys"):
        raise Error("x holds a mapping for each row: give one mapping of columns instead")
    return list(zip(predictor_names(width), zip(*items, strict=True), strict=True))


def one_column(values: Any, name: str) -> tuple[str, Sequence[Any]]:
    items = _listed(values, name)
    if getattr(values, "shape", ())[1:] == (1,):
        items = [item for (item,) in items]
    return _name_of(values, name), items


def _chosen(x: Any, names: list[str]) -> list[str]:
    wanted = [] if x is None else x if _is_collection(x) else [x]
    return [match_name(str(name), names, "column") for name in wanted]


def _name_of(values: Any, default: str) -> str:
    name = getattr(values, "name", None)  # a pandas Series knows its own
    return name if isinstance(name, str) else default


def _is_collection(value: Any) -> bool:
    scalar = isinstance(value, str | bytes) or getattr(value, "shape", None) == ()
    return isinstance(value, Iterable) and not scalar


def _listed(values: Any, name: str) -> Sequence[Any]:
    values = values.to_numpy() if hasattr(values, "to_numpy") else values
    if not _is_collection(values) or isinstance(values, Set) or hasattr(values, "keys"):
        raise Error(f"{name} must be a sequence of numbers, not {quoted(values)}")
    if hasattr(values, "tolist"):
        dtype = str(getattr(values, "dtype", ""))
        if dtype.startswith(("datetime", "timedelta")):
            raise Error(f"{name} holds dates or times, not numbers")
        # tolist() is fast, but would make a float32 that prints as 0.1 print as 0.10000000149.
        if dtype not in ("float16", "float32"):
            values = values.tolist()
    return values if isinstance(values, list | tuple) else list(values)
