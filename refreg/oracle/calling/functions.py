"""Plain Python functions as an implementation: calling them, and what their errors mean."""

import os
import sys
import traceback
import warnings
from collections.abc import Callable, Mapping
from functools import partial
from importlib import import_module
from importlib.util import find_spec
from typing import Any

from refreg.errors import Error, quoted
from refreg.oracle.calling.returned import as_shape_says, by_depth, by_name
from refreg.oracle.calling.shapes import Unsuited, bare, value_of
from refreg.oracle.calling.signatures import shape_for
from refreg.oracle.cases import Case
from refreg.oracle.operations import Inputs, Operation, find_operation
from refreg.oracle.running.protocol import Reply, reply_in

Function = Callable[..., Any]

_HERE = os.path.dirname(__file__)
_LIBRARIES = (sys.prefix, sys.base_prefix)


class Functions:
    """A function for each of some operations, alone or with a call shape, called in this process.

    >>> Functions({"mean": (lambda a, b: a[0] + b, "(x, 2) -> mean")}).answer("mean", {"x": [1.0]})
    {'values': {'mean': 3.0}, 'unsaid': 'function'}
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
        self._array = _numpy("array") if arrays else None
        self._unsaid = {"function", *self.shape.withheld, *["shape"] * (not shape)}

    @property
    def unsaid(self) -> str:
        return " ".join(sorted(self._unsaid))

    def values(self, inputs: Inputs) -> dict[str, Any]:
        """Code that cannot work on lists, such as `X @ theta`, gets arrays from then on."""
        try:
            return self._values(inputs)
        except Exception as error:
            if self._array or not _may_want_arrays(error):
                raise
        self._array = _numpy("array")
        self._unsaid.add("arrays")
        try:
            return self._values(inputs)
        except Exception as error:
            if _may_want_arrays(error):  # so that was not the trouble
                self._array = None
                self._unsaid.remove("arrays")
            raise

    def _values(self, inputs: Inputs) -> dict[str, Any]:
        result = self._result(inputs)
        self._unsaid = (
            self._unsaid - {"result"} if result is not None else self._unsaid | {"result"}
        )
        if self.shape.results and result is not None:
            return as_shape_says(result, self.shape)
        if (named := by_name(result, self.op)) or isinstance(result, Mapping):
            return named
        self._unsaid.add("names")
        return by_depth(result, self.op, inputs)

    def _result(self, inputs: Inputs) -> Any:
        """A method that returns nothing, as `fit` often does, leaves its results in its object."""
        first, *others = self.shape.calls
        value = partial(self._fresh, inputs)
        result = first.made(self.function, value)
        for call in others:
            returned = call.made(getattr(result, call.method), value)
            result = result if returned is None else returned
        return result

    def _fresh(self, inputs: Inputs, word: str) -> Any:
        """A copy, so that a function that changes its arguments harms no other case."""
        value = value_of(bare(word), inputs)
        if not isinstance(value, list):
            return value
        if array := self._array if word == bare(word) else _numpy("matrix"):
            return array(value, dtype=float)
        return [entry.copy() if isinstance(entry, list) else entry for entry in value]


def described(error: BaseException) -> str:
    """An exception in one line, with the last place in the user's own code that it passed."""
    text = " ".join(str(error).split())[:200]
    every = traceback.extract_tb(error.__traceback__)[1:]
    frames = [frame for frame in every if not frame.filename.startswith(("<", _HERE))]
    frames = [f for f in frames if not f.filename.startswith(_LIBRARIES)] or frames
    file = frames[-1].filename.replace("\\", "/").rpartition("/")[2] if frames else ""
    place = f" ({file}, line {frames[-1].lineno})" if file else ""
    return f"{type(error).__name__}{': ' * bool(text)}{text}{place}"


def _may_want_arrays(error: Exception) -> bool:
    """A list lacks `@` and `.T`; and `2 * x` repeats it, after which NumPy's shapes disagree."""
    misshapen = isinstance(error, ValueError) and "shapes" in str(error)
    return (misshapen or isinstance(error, TypeError | AttributeError)) and bool(find_spec("numpy"))


def _numpy(name: str) -> Function:
    try:
        function: Function = getattr(import_module("numpy"), name)
    except ImportError:
        raise Error("arrays need NumPy, which is not installed") from None
    return function
