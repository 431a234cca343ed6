"""Forecasting prices."""

from datetime import datetime
from typing import Any

from refreg.api.inputs import chosen, named_columns, table_of
from refreg.errors import Error, quoted
from refreg.exact.reading import Floats, read_whole
from refreg.forecasting import Forecast
from refreg.leaks import MAX_SEED
from refreg.points import is_collection
from refreg.tables.dates import read_period
from refreg.tables.frame import Frame
from refreg.tables.prices import Period, file_rows, frame_rows, in_order
from refreg.tables.roles import find_roles

MAX_HORIZON = 100_000


def forecast(
    data: Any,
    *,
    x: Any = None,
    y: Any = None,
    date: Any = None,
    horizon: object = 30,
    window: object = 14,
    start: object = None,
    end: object = None,
    date_order: str | None = None,
    show_leaks: bool = False,
    seed: object = None,
    floats: Floats = "binary",
) -> Forecast:
    """The next `horizon` closes, with an honest test of the method against "no change".

    `data` is a path, a Table, a mapping of columns or a DataFrame, whose index may hold the
    dates. `date`, `y` (the close) and `x` (the features) name columns, and are otherwise found by
    their names. Rows from `start` to `end` are used. A `seed` implies `show_leaks`.

    >>> days = [f"2024-01-{day:02}" for day in (2, 3, 4, 5, 8, 9, 10, 11, 12)]
    >>> result = forecast({"Date": days, "Close": range(100, 109)}, horizon=2)
    >>> [(str(point.date), int(point.value)) for point in result.forecast], result.beats_baseline
    ([('2024-01-15', 109), ('2024-01-16', 110)], True)
    """
    ahead, width = read_whole(horizon, "horizon", 1, MAX_HORIZON), read_whole(window, "window", 1)
    leaky = read_whole(seed or 0, "seed", 0, MAX_SEED) if show_leaks or seed is not None else None
    period = _period(start, end, date_order)
    table = table_of(_with_index(data) or data, floats)
    dated, target = (None if name is None else table.find(name) for name in (date, y))
    roles = find_roles(table.names, table.numeric, dated, target, chosen(x, table))
    rows = frame_rows(table, roles) if isinstance(table, Frame) else file_rows(table, roles)
    return Forecast(in_order(rows, roles, period, date_order), ahead, width, leaky)


def _period(start: object, end: object, order: str | None) -> Period:
    first = datetime.min if start is None else read_period(start, "--from", order)[0]
    last = datetime.max if end is None else read_period(end, "--to", order)[1]
    if first > last:
        raise Error(f"the period starts on {first.date()}, after it ends on {last.date()}")
    return first, last


def _with_index(data: Any) -> dict[str, Any]:
    """Columns in memory. A Series is one close, and an index that is no row count is a column."""
    is_series = hasattr(data, "items") and getattr(data, "ndim", 2) == 1
    named = named_columns(data.to_frame("Close") if is_series else data)
    pairs = [(_flat(name), values) for name, values in named]
    index: Any = getattr(data, "index", None)
    if hasattr(index, "dtype") and (index.name or index.dtype.kind not in "iu"):
        name = str(index.name or "index")
        pairs[:0] = [] if name in dict(pairs) else [(name, index)]
    columns = {}
    for name, values in pairs:
        if name in columns or not is_collection(values):
            problem = "is repeated" if name in columns else "is not a sequence"
            raise Error(f"the column {quoted(name)} {problem}")
        columns[name] = values if hasattr(values, "__len__") else list(values)
    return columns


def _flat(name: object) -> str:
    """yfinance names a column ("Close", "AAPL")."""
    return " ".join(map(str, name)).strip() if isinstance(name, tuple) else str(name)
