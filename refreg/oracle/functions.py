"""Plain Python functions as an implementation: how they are called, and what they may return."""

import traceback
import warnings
from collections.abc import Callable, Iterable, Mapping
from importlib.util import find_spec
from typing import Any

from refreg.errors import Error, quoted
from refreg.exact.values import Undefined
from refreg.oracle.cases import Case
from refreg.oracle.operations import Inputs, Operation, find_operation
from refreg.oracle.protocol import Reply, reply_in
from refreg.oracle.shapes import Unsuited, shape_for

Function = Callable[..., Any]


class Functions:
    """A function for each of some operations, alone or with a call shape, called in this process.

    >>> Functions({"mean": (lambda a, b: a[0] + b, "(x, 2) -> mean")}).answer("mean", {"x": [1.0]})
    {'values': {'mean': 3.0}, 'unsaid': ''}
    """

    def __init__(
        self, functions: Mapping[str, Function | tuple[Function, str]], arrays: bool = False
    ) -> None:
        shaped = {op: f if isinstance(f, tuple) else (f, "") for op, f in functions.items()}
        self._calls = {op: _Call(find_operation(op), *pair, arrays) for op, pair in shaped.items()}

    def __call__(self, case: Case) -> Reply:
        return reply_in(self.answer(case.op, case.inputs), case.op)

    def answer(self, op: str, inputs: Inputs) -> dict[str, Any]:
        """The reply, without its id."""
        if op not in self._calls:
            return {"skip": "not implemented"}
        call = self._calls[op]
        try:
            with warnings.catch_warnings(action="ignore"):
                return {"values": call.values(inputs), "unsaid": call.unsaid}
        except Unsuited as reason:
            return {"skip": str(reason)}
        except NotImplementedError as error:
            return {"skip": described(error)}
        except (Exception, SystemExit) as error:
            refuses = isinstance(error, ValueError | ArithmeticError)
            return {"refused" if refuses else "error": described(error), "unsaid": call.unsaid}


class _Call:
    """One function, and what has been learnt of it."""

    def __init__(self, op: Operation, function: Function, shape: str, arrays: bool) -> None:
        if not callable(function):
            raise Error(f"{op.name} needs a function, not {quoted(function)}")
        self.op, self.function, self.shape = op, function, shape_for(op, function, shape)
        self._array = _numpy_array() if arrays else None
        self._takes_lists = False
        self._unsaid = {*self.shape.withheld, *["shape"] * (not shape)}

    @property
    def unsaid(self) -> str:
        return " ".join(sorted(self._unsaid))

    def values(self, inputs: Inputs) -> dict[str, Any]:
        result = self._result(inputs)
        if not (names := self.shape.results):
            plain = _plain(result, self.op.values)
            self._unsaid |= set() if isinstance(plain, dict) else {"names"}
            return _named(plain, self.op)
        parts = list(result) if len(names) > 1 and isinstance(result, Iterable) else [result]
        if len(parts) != len(names):
            raise TypeError(f"its shape names {len(names)} results, and it returned {len(parts)}")
        plain = [None if name == "_" else _plain(p) for name, p in zip(names, parts, strict=True)]
        return self.shape.named(list(map(_without_columns, plain)))

    def _result(self, inputs: Inputs) -> Any:
        """Code that cannot work on lists, such as `X @ theta`, gets arrays from then on."""
        positional, keywords = self.shape.bound(inputs, self._fresh)
        try:
            result = self.function(*positional, **keywords)
        except (TypeError, AttributeError):
            if self._array or self._takes_lists or not find_spec("numpy"):
                raise
            self._array = _numpy_array()
            try:
                result = self._result(inputs)
            except (TypeError, AttributeError):
                self._array = None  # so that was not the trouble
                raise
            self._unsaid.add("arrays")
        self._takes_lists = not self._array
        return result

    def _fresh(self, value: Any) -> Any:
        """A copy, so that a function that changes its arguments harms no other case."""
        if not isinstance(value, list):
            return value
        if self._array:
            return self._array(value, dtype=float)
        return [entry.copy() if isinstance(entry, list) else entry for entry in value]


def described(error: BaseException) -> str:
    """An exception in one line, with the place that raised it."""
    text = " ".join(str(error).split())[:200]
    every = traceback.extract_tb(error.__traceback__)[1:]
    frames = [frame for frame in every if not frame.filename.startswith(("<", __file__))]
    file = frames[-1].filename.replace("\\", "/").rpartition("/")[2] if frames else ""
    place = f" ({file}, line {frames[-1].lineno})" if file else ""
    return f"{type(error).__name__}{': ' * bool(text)}{text}{place}"


def _numpy_array() -> Function:
    try:
        import numpy
    except ImportError:
        raise Error("arrays need NumPy, which is not installed") from None
    array: Function = numpy.array
    return array


def _plain(value: Any, names: Iterable[str] = ()) -> Any:
    """Floats in lists and tuples; and a dictionary, if the value has any of these names."""
    if names and isinstance(value, Mapping):
        return {str(name): _plain(entry) for name, entry in value.items()}
    found = {name: getattr(value, name) for name in names if hasattr(value, name)}
    if found := {name: _plain(entry) for name, entry in found.items() if not callable(entry)}:
        return found
    if hasattr(value, "tolist"):
        value = value.tolist()
    if value is None or isinstance(value, Undefined):
        return None
    if isinstance(value, Iterable) and not isinstance(value, str | bytes):
        entries = map(_plain, value.values() if isinstance(value, Mapping) else value)
        return (tuple if names and isinstance(value, tuple) else list)(entries)
    is_number = hasattr(value, "__float__") and not isinstance(value, bool)
    return float(value) if is_number else f"<{type(value).__name__}>"


def _named(result: Any, op: Operation) -> dict[str, Any]:
    """Each part of a result takes the first name that is left for something of its depth."""
    if isinstance(result, dict):
        return result
    if op.name != "rolling":  # whose [[mean], [variance]] of one window looks just the same
        result = _without_columns(result)
    whole = next((name for name, depth in op.values.items() if depth == _depth(result)), None)
    several = isinstance(result, tuple) and len(result) <= len(op.values) and _depth(result) > 1
    if isinstance(result, list | tuple) and (several or not whole or _is_ragged(result)):
        named: dict[str, Any] = {}
        for part in result:
            left = (n for n, depth in op.values.items() if depth == _depth(part) and n not in named)
            named[next(left, "")] = part
        if "" not in named:
            return named
    first = next(iter(op.values))
    name = first if result is None else whole or first
    return {name: list(result) if isinstance(result, tuple) else result}


def _without_columns(value: Any) -> Any:
    """A column vector, as NumPy code often keeps its coefficients, is a list."""
    if isinstance(value, tuple):
        return tuple(map(_without_columns, value))
    if _depth(value) > 1 and all(isinstance(row, list) and len(row) == 1 for row in value):
        return [row[0] for row in value]
    return [_without_columns(part) for part in value] if _depth(value) > 2 else value


def _depth(value: Any) -> int:
    return 1 + max(map(_depth, value), default=0) if isinstance(value, list | tuple) else 0


def _is_ragged(parts: Iterable[Any]) -> bool:
    return len(set(map(_depth, parts))) > 1
