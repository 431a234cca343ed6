"""Named columns that are already in memory, chosen by the same rules as a file's."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import cached_property
from numbers import Number
from typing import Any

from refreg.errors import Error, quoted
from refreg.exact.reading import Floats, to_fraction
from refreg.exact.values import Real
from refreg.rows import HeldRows, Rows
from refreg.tables.layout import index_columns
from refreg.tables.table import find_column


class Frame:
    """A column is listed only when it is wanted, so the others may hold anything."""

    def __init__(
        self,
        columns: Sequence[tuple[str, Any]],
        listed: Callable[[Any, str], Sequence[Any]],
        floats: Floats,
    ) -> None:
        self.names = tuple(name for name, _ in columns)
        if not self.names:
            raise Error("there are no data")
        name, count = Counter(self.names).most_common(1)[0]
        if count > 1:
            raise Error(f"two columns are called {quoted(name)}")
        self._columns, self._listed, self._floats = dict(columns), listed, floats

    def find(self, name: object) -> str:
        return find_column(name, self.names)

    @cached_property
    def numeric(self) -> tuple[str, ...]:
        """All but the text, the dates and a saved index. With no rows, the type must tell."""
        names = self.names[index_columns(self.names) :]
        return tuple(name for name in names if name != "Unnamed: 0" and self._holds_numbers(name))

    def rows(self, names: Sequence[str]) -> Rows:
        if not names:
            raise Error("there are no data: no column holds numbers")
        return HeldRows(names, [self._values(name) for name in names], self._floats)

    def texts(self, name: str) -> list[str]:
        """A column of labels, such as dates."""
        return list(map(str, self._columns[name]))

    def _values(self, name: str) -> Sequence[Any]:
        values = self._columns[name] = self._listed(self._columns[name], name)  # an iterator ends
        return values

    def _holds_numbers(self, name: str) -> bool:
        kind = getattr(getattr(self._columns[name], "dtype", None), "kind", None)
        if kind not in (None, "O", "U"):
            return kind in "biuf"
        values = self._values(name)
        return any(map(_is_number, values)) or not (values or kind)


def _is_number(value: Any) -> bool:
    try:
        to_fraction(value)
    except Error:
        return isinstance(value, Number | Real)  # such as NaN: to be refused, and not left out
    return True
