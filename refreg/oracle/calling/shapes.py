"""Call shapes: how to call a function that was not written for us, without editing it."""

import ast
import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple, Self

from refreg.errors import Error, quoted, unknown
from refreg.oracle.operations import Inputs, Operation

OPTIONAL = ("loss", "start")  # a function may have its own loss, and may start from zeros
PARTS = ("intercept", "slope", "slopes")


class Spec(NamedTuple):
    """Where a function is, and its shape if that is given."""

    source: str
    name: str
    shape: str

    @classmethod
    def read(cls, text: str) -> Self:
        """
        >>> Spec.read("hw (2).py:fit(x, y) -> slope, _")
        Spec(source='hw (2).py', name='fit', shape='(x, y) -> slope, _')
        """
        if not (match := re.fullmatch(r"(?s)(.+):\s*([\w.]+)\s*((?:\(|->).*)?", text)):
            raise Error(f"{quoted(text, 80)} names no function: write module:name or file.py:name")
        return cls(match[1], match[2], match[3] or "")

    def __str__(self) -> str:
        return f"{self.source}:{self.name}{self.shape}"


class Unsuited(Exception):
    """A case cannot be put in this shape."""


def _rows(inputs: Inputs) -> list[list[float]]:
    return list(inputs["rows"]) if "rows" in inputs else [[x] for x in inputs["x"]]


def _only(values: list[float]) -> float:
    if len(values) != 1:
        raise Unsuited("the function takes one predictor")
    return values[0]


def _point(inputs: Inputs) -> list[float]:
    return list(inputs["start" if "start" in inputs else "point"])


# Each word of a shape that is no input by that name: which inputs it carries, and how it is made.
DERIVED: Mapping[str, tuple[str, Callable[[Inputs], Any]]] = {
    "rows": ("x", _rows),
    "X": ("rows x", _rows),
    "X1": ("rows x", lambda inputs: [[1.0, *row] for row in _rows(inputs)]),
    "x": ("rows", lambda inputs: list(map(_only, _rows(inputs)))),
    "pairs": ("rows x y", lambda i: [[_only(r), y] for r, y in zip(_rows(i), i["y"], strict=True)]),
    "y_column": ("y", lambda inputs: [[y] for y in inputs["y"]]),
    "n": ("", lambda inputs: len(inputs["y" if "y" in inputs else "x"])),
    "start": ("point", _point),
    "start_column": ("start point", lambda inputs: [[w] for w in _point(inputs)]),
    "intercept": ("start point", lambda inputs: _point(inputs)[0]),
    "slope": ("start point", lambda inputs: _only(_point(inputs)[1:])),
    "slopes": ("start point", lambda inputs: _point(inputs)[1:]),
}


class Call(NamedTuple):
    """Each argument is a word or a constant in a list, under its position or its keyword."""

    method: str  # of what the call before it gave; empty in the first
    arguments: Mapping[int | str, str | list[object]]

    def __str__(self) -> str:
        words = (
            f"{place}=" * isinstance(place, str)
            + (word if isinstance(word, str) else repr(word[0]))
            for place, word in self.arguments.items()
        )
        return f".{self.method}" * bool(self.method) + f"({', '.join(words)})"

    def made(self, function: Callable[..., Any], value: Callable[[str], Any]) -> Any:
        """The result of the call, given the value of each word."""
        given = {k: value(w) if isinstance(w, str) else w[0] for k, w in self.arguments.items()}
        keywords = {place: v for place, v in given.items() if isinstance(place, str)}
        return function(*(v for place, v in given.items() if isinstance(place, int)), **keywords)


class Shape(NamedTuple):
    op: Operation
    calls: Sequence[Call]
    results: Sequence[tuple[str, str]] = ()  # each name, and the field that holds it, if said

    @classmethod
    def read(cls, op: Operation, text: str, parameters: Sequence[str] = ()) -> Self:
        """From text such as `(X1, y, start, lr=rate, steps=steps) -> final, losses`, never run.

        With no arguments it passes the inputs in order, and `loss` only to a parameter so named.
        """
        calls, _, results = text.partition("->")
        usual = (name for name in op.inputs if name != "loss" or "loss" in parameters[2:3])
        calls = calls.strip() or f"({', '.join(usual)})"
        try:
            made = _calls(ast.parse("f" + calls[:1000], mode="eval").body)
        except (SyntaxError, ValueError, TypeError, RecursionError, MemoryError):
            raise Error(f"{quoted(text, 60)} is no call shape, as (x, y) -> slope, _ is") from None
        return cls(op, made, re.findall(r"([^\s,()=]+)(?:\s*=\s*(\w+))?", results)).checked()

    def __str__(self) -> str:
        return "".join(map(str, self.calls))

    @property
    def words(self) -> list[str]:
        given = (word for call in self.calls for word in call.arguments.values())
        return [bare(word) for word in given if isinstance(word, str)]

    @property
    def withheld(self) -> list[str]:
        """The inputs that it does not pass in any form."""
        carried = [w if w in self.op.inputs else DERIVED[w][0] for w in self.words]
        return [name for name in self.op.inputs if name not in " ".join(carried).split()]

    @property
    def whole(self) -> str:
        """The value that an intercept and slopes make up, if there is one."""
        lists = (name for name in ("final", "coefficients", "gradient") if self.op.values.get(name))
        return next(lists, "")

    def checked(self) -> Self:
        known = words_for(self.op)
        for word in self.words:
            if word not in known:
                raise unknown(f"argument of {self.op.name}", word, known)
        for name, _ in self.results:
            if name not in (allowed := [*self.op.values, *PARTS * bool(self.whole), "_"]):
                raise unknown(f"value of {self.op.name}", name, allowed)
        if missing := [name for name in self.withheld if name not in OPTIONAL]:
            raise Error(f"the shape for {self.op.name} must pass {', '.join(missing)}")
        return self


def words_for(op: Operation) -> list[str]:
    sources = {name for name, depth in op.inputs.items() if depth}
    derived = (w for w, (needs, _) in DERIVED.items() if not needs or sources & {*needs.split()})
    return [*op.inputs, *(w for w in derived if w != "pairs" or "y" in op.inputs)]


def bare(word: str) -> str:
    """
    >>> bare("matrix(X1)"), bare("rate")
    ('X1', 'rate')
    """
    return re.sub(r"^matrix\((\w+)\)$", r"\1", word)


def value_of(word: str, inputs: Inputs) -> Any:
    return inputs[word] if word in inputs else DERIVED[word][1](inputs)


def _calls(node: ast.expr) -> list[Call]:
    """Of `f(…)`, or of `f(…).method(…)`."""
    if not isinstance(node, ast.Call):
        raise ValueError
    given = [*enumerate(node.args), *((k.arg or "", k.value) for k in node.keywords)]
    arguments: dict[Any, Any] = {place: _argument(value) for place, value in given}
    if isinstance(node.func, ast.Name):
        return [Call("", arguments)]
    if not isinstance(node.func, ast.Attribute):
        raise ValueError
    return [*_calls(node.func.value), Call(node.func.attr, arguments)]


def _argument(node: ast.expr) -> str | list[object]:
    text = ast.unparse(node)
    return text if isinstance(node, ast.Name) or bare(text) != text else [ast.literal_eval(node)]
