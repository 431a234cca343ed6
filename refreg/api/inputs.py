"""From whatever holds a user's data to rows of exact numbers."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator, Sequence, Set
from typing import TYPE_CHECKING, Any

from refreg.errors import Error, quoted
from refreg.exact.reading import Floats, read_whole
from refreg.moments import Moments, predictor_names
from refreg.points import is_collection
from refreg.rows import MAX_TERMS, Design, HeldRows, Rows, Sample

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from refreg.tables.frame import Frame
    from refreg.tables.table import Table

Named = list[tuple[str, Sequence[Any]]]


def read(
    *paths: str | os.PathLike[str],
    encoding: str | None = None,
    delimiter: str | None = None,
    decimal: str | None = None,
    header: bool | None = None,
    skip: int = 0,
    executor: Executor | None = None,
    progress: Callable[[float], object] | None = None,
) -> Table:
    """One or several files as one table, to pass as `data`. "-" is standard input.

    Whatever of the layout is not given is found from each file. An `executor` shares out every
    pass over the rows, and `progress` is called with the share done.

    >>> from tempfile import TemporaryDirectory
    >>> with TemporaryDirectory() as folder:
    ...     with open(f"{folder}/homes.csv", "w") as file:
    ...         print("town;size;price", "Ely;50;1,5", "Rye;80;2,25", sep="\\n", file=file)
    ...     read(file.name).numeric
    ('size', 'price')
    """
    from refreg.tables.opening import open_files, read_hints
    from refreg.tables.table import Table

    if odd := [path for path in paths if not _is_path(path)]:
        raise Error(f"{quoted(odd[0])} is not the path of a file")
    hints = read_hints(delimiter, decimal, header, skip)
    return Table(open_files(paths, encoding, hints), hints.decimal, executor, progress)


def table_of(data: Any, floats: Floats = "binary") -> Table | Frame:
    """A path, several paths, a Table, a mapping of columns, rows, an array or a DataFrame."""
    from refreg.tables.frame import Frame
    from refreg.tables.table import Table

    if isinstance(data, Table):
        return data
    if _is_path(data):
        return read(data)
    if hasattr(data, "readline"):
        raise Error("data is an open file: give its path instead")
    data = list(data) if isinstance(data, Iterator) else data  # such as Path.glob's
    if isinstance(data, list | tuple) and data and all(map(_is_path, data)):
        return read(*data)
    named = [(str(name), values) for name, values in named_columns(data)]
    return Frame(named or columns_of(data), _listed, floats)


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
    if intercept not in (True, False):
        raise Error(f"intercept must be True or False, not {quoted(intercept)}")
    intercept = bool(intercept)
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
            raise Error("a model needs both x and y" + " (a table goes in data=)" * _is_table(x))
        check_alignment(x, y, weights)
        extra = [] if weights is None else [one_column(weights, "weights")]
        return held([*columns_of(x), one_column(y, "y"), *extra], floats)
    table = table_of(data, floats)
    predictors, weighted = chosen(x, table), chosen(weights, table)
    response = chosen(y, table) or [_last_column(table.names, predictors, weighted)]
    if len(response) > 1 or len(weighted) > 1:
        raise Error(f"{'y' if len(response) > 1 else 'weights'} must name one column")
    if x is None:
        if not table.numeric:
            raise Error("there are no data: no column holds numbers")
        if y is None and response[0] not in table.numeric:
            raise Error(
                f"the last column, {quoted(response[0])}, holds no numbers to fit: name one with -y"
            )
        predictors = [name for name in table.numeric if name not in response + weighted]
    return table.rows(predictors + response + weighted)


def column_rows(x: Any, *, data: Any = None, floats: Floats = "binary") -> Rows:
    """Columns with no response among them. With `data`, `x` names them."""
    if data is None:
        if not named_columns(x):
            return held(columns_of(x), floats)
        x, data = None, x
    table = table_of(data, floats)
    names = list(dict.fromkeys(chosen(x, table))) or table.numeric
    if len(names) > MAX_TERMS + 1:
        raise Error(f"at most {MAX_TERMS + 1} columns can be used at once: choose some with -x")
    return table.rows(names)


def held(columns: Named, floats: Floats) -> HeldRows:
    if not columns:
        raise Error("there are no data")
    return HeldRows([name for name, _ in columns], [values for _, values in columns], floats)


def named_columns(data: Any) -> list[tuple[Any, Any]]:
    """The columns of a mapping, a DataFrame or a NumPy array with named fields. Else none."""
    if hasattr(data, "items") and getattr(data, "ndim", 2) == 2:
        if not (pairs := list(data.items())):
            raise Error("there are no data")
        check_alignment(*(values for _, values in pairs))
        return pairs
    fields = getattr(getattr(data, "dtype", None), "names", None)
    return [(name, data[name]) for name in fields or ()]


def check_alignment(*columns: Any) -> None:
    """Values pair up by position, and pandas' users expect them to by label: the two must agree."""
    indexes = [each.index for each in columns if hasattr(getattr(each, "index", None), "equals")]
    for other in indexes[1:]:
        if not other.equals(indexes[0]) and set(other) == set(indexes[0]):
            raise Error(
                "two columns have the same index in different orders:"
                " align them with sort_index(), or pair them by position with to_numpy()"
            )


def columns_of(x: Any) -> Named:
    """Numbers, rows, a mapping of columns, a NumPy array or a DataFrame."""
    if named := named_columns(x):
        return [(str(name), _listed(values, str(name))) for name, values in named]
    items = _listed(x, "x")
    if not items or not _is_row(items[0]):
        return [(_name_of(x, "x"), items)]
    width = len(items[0])
    plain = set(map(type, items)) <= {list, tuple} and set(map(len, items)) == {width}
    for position, row in enumerate(() if plain else items):
        if not _is_row(row) or len(row) != width:
            raise Error(f"x[{position}] is not a row of {width} values, as x[0] is")
    if hasattr(items[0], "keys"):
        raise Error("x holds a mapping for each row: give one mapping of columns instead")
    return list(zip(predictor_names(width), zip(*items, strict=True), strict=True))


def one_column(values: Any, name: str) -> tuple[str, Sequence[Any]]:
    items = _listed(values, name)
    if getattr(values, "shape", ())[1:] == (1,):
        items = [item for (item,) in items]
    return _name_of(values, name), items


def chosen(names: Any, table: Table | Frame) -> list[str]:
    """The columns that one name or position, or several, stand for."""
    wanted = [] if names is None else names if is_collection(names) else [names]
    return [table.find(name) for name in wanted]


def _last_column(names: Sequence[str], predictors: list[str], weights: list[str]) -> str:
    """The response when none is named. If the last column is x, only one other can be meant."""
    free = [name for name in names if name not in weights]
    if free and free[-1] in predictors:
        free = [name for name in free if name not in predictors]
        free *= len(free) == 1
    if not free:
        raise Error("the last column is taken already, so name the column of y with -y")
    return free[-1]


def _is_path(value: Any) -> bool:
    return isinstance(value, str | os.PathLike)


def _name_of(values: Any, default: str) -> str:
    name = getattr(values, "name", None)  # a pandas Series knows its own
    return name if isinstance(name, str) else default


def _is_row(value: Any) -> bool:
    return is_collection(value) and hasattr(value, "__len__")


def _is_table(value: Any) -> bool:
    return _is_path(value) or hasattr(value, "numeric") or hasattr(value, "columns")


def _listed(values: Any, name: str) -> Sequence[Any]:
    values = values.to_numpy() if hasattr(values, "to_numpy") else values
    if not is_collection(values) or isinstance(values, Set) or hasattr(values, "keys"):
        hint = " (a file goes in data=)" * _is_table(values)
        raise Error(f"{name} must be a sequence of numbers, not {quoted(values)}{hint}")
    if hasattr(values, "tolist"):
        dtype = str(getattr(values, "dtype", ""))
        if dtype.startswith(("datetime", "timedelta")):
            raise Error(f"{name} holds dates or times, not numbers")
        # tolist() is fast, but would make a float32 that prints as 0.1 print as 0.10000000149.
        if dtype not in ("float16", "float32"):
            values = values.tolist()
    return values if isinstance(values, list | tuple) else list(values)
