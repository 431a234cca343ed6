"""Plain Python functions as an implementation: how they are called, and what they may return."""

import inspect
import traceback
import warnings
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from refreg.errors import Error, quoted
from refreg.exact.values import Undefined
from refreg.oracle.cases import Case
from refreg.oracle.operations import Inputs, Operation, find_operation
from refreg.oracle.protocol import Reply, reply_in

Function = Callable[..., Any]


class Functions:
    """A function for each of some operations, called in this process.

    `loss` is the loss of those that have no parameter for it.

    >>> Functions({"mean": lambda x: sum(x) / len(x)}).answer("mean", {"x": [1.0, 2.0]})
    {'values': {'mean': 1.5}}
    """

    def __init__(
        self, functions: Mapping[str, Function], arrays: bool = False, loss: str | None = None
    ) -> None:
        self.functions, self.loss = functions, loss
        self._array = _numpy_array() if arrays else None
        self._passed = {op: _passed(find_operation(op), f, loss) for op, f in functions.items()}

    def __call__(self, case: Case) -> Reply:
        return reply_in(self.answer(case.op, case.inputs), case.op)

    def answer(self, op: str, inputs: Inputs) -> dict[str, Any]:
        """The reply, without its id."""
        if op not in self.functions:
            return {"skip": "not implemented"}
        if "loss" not in self._passed[op] and inputs.get("loss", self.loss) != self.loss:
            return {"skip": f"its loss is {self.loss}"}
        arguments = [self._fresh(inputs[name]) for name in self._passed[op]]
        try:
            with warnings.catch_warnings(action="ignore"):
                result = _plain(self.functions[op](*arguments), find_operation(op).values)
        except (ValueError, ArithmeticError) as error:
            return {"refused": described(error)}
        except NotImplementedError as error:
            return {"skip": described(error)}
        except (Exception, SystemExit) as error:
            return {"error": described(error)}
        return {"values": _named(result, find_operation(op))}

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
    frames = [f for f in traceback.extract_tb(error.__traceback__)[1:] if f.filename[0] != "<"]
    file = frames[-1].filename.replace("\\", "/").rpartition("/")[2] if frames else ""
    place = f" ({file}, line {frames[-1].lineno})" if file else ""
    return f"{type(error).__name__}{': ' * bool(text)}{text}{place}"


def _passed(op: Operation, function: Function, loss: str | None) -> list[str]:
    """The inputs that a function is called with. It gets `loss` only by naming it in its place."""
    names = [name for name in op.inputs if name != "loss"]
    if not callable(function):
        raise Error(f"{op.name} needs a function, not {quoted(function)}")
    try:
        signature = inspect.signature(function)
    except ValueError:  # written in C
        return names
    if "loss" in op.inputs and "loss" in [*signature.parameters][2:3]:
        names = list(op.inputs)
    try:
        signature.bind(*names)
    except TypeError:
        takes = ", ".join(signature.parameters)
        raise Error(f"{op.name} is called with ({', '.join(names)}), not ({takes})") from None
    if len(names) < len(op.inputs) and not loss:
        raise Error(f"say which loss the function for {op.name} uses, as in --loss half-mse")
    return names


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
