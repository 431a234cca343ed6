"""Call shapes: how to call a function that was not written for us, without editing it."""

import ast
import inspect
import os
import re
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple, Self

from refreg.errors import Error, quoted, unknown
from refreg.oracle.operations import Inputs, Operation

OPTIONAL = ("loss", "start")  # a function may have its own loss, and may start from zeros
PARTS = ("intercept", "slope", "slopes")

# What homework calls things, for suggesting a shape.
USUAL_NAMES = {
    "X1": r"X|X_?[b1]|design",
    "rows": r"rows|features|inputs",
    "x": r"(?i)xs?|x_\w+",
    "y": r"(?i)ys?|y_(?!pred|hat)\w+|targets?|labels?",
    "predicted": r"(?i)y_?(pred|hat)\w*|pred\w*",
    "pairs": r"data|points",
    "start": r"(?i)(init(ial)?_?)?(theta|beta|params?|coefs?|point|start)s?(_?(0|in|init))?",
    "slopes": r"(?i)(init(ial)?_?)?w(eights?)?(_?(in|init))?",
    "slope": r"(?i)(init(ial)?_?|starting_)?(m|slope)(_?(in|init|now|current))?",
    "intercept": r"(?i)(init(ial)?_?|starting_)?(b|c|bias|intercept)(_?(in|init|now|current))?",
    "rate": r"(?i)alpha|eta|lr|l|\w*rate|step_?size",
    "steps": r"(?i)\w*(iter\w*|epochs?|steps)",
    "size": r"(?i)\w*batch\w*|size",
    "momentum": r"(?i)mu|gamma|momentum",
    "penalty": r"(?i)lam\w*|penalty|l2",
}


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


class Shape(NamedTuple):
    """Each argument is a word or a constant in a list, under its position or its keyword."""

    op: Operation
    arguments: Mapping[int | str, str | list[object]]
    results: list[str]  # empty if they are to be told by their own shapes

    @classmethod
    def read(cls, op: Operation, text: str) -> Self:
        """From text such as `(X1, y, start, lr=rate, steps=steps) -> final, losses`, never run."""
        call, _, results = text.partition("->")
        call = call.strip() or str(cls.usual(op, []))
        try:
            node = ast.parse("f" + call[:1000], mode="eval").body
            if not isinstance(node, ast.Call) or not isinstance(node.func, ast.Name):
                raise ValueError
            given = [*enumerate(node.args), *((k.arg or "", k.value) for k in node.keywords)]
            arguments: dict[Any, Any] = {
                place: word.id if isinstance(word, ast.Name) else [ast.literal_eval(word)]
                for place, word in given
            }
        except (SyntaxError, ValueError, TypeError, RecursionError, MemoryError):
            raise Error(f"{quoted(text, 60)} is no call shape, as (x, y) -> slope, _ is") from None
        return cls(op, arguments, re.findall(r"[^\s,()]+", results)).checked()

    @classmethod
    def usual(cls, op: Operation, parameters: list[str]) -> Self:
        """The inputs in order. `loss` is left out, unless the function asks for it in its place."""
        names = [name for name in op.inputs if name != "loss" or parameters[2:3] == ["loss"]]
        return cls(op, dict(enumerate(names)), [])

    def __str__(self) -> str:
        words = (
            f"{place}=" * isinstance(place, str)
            + (word if isinstance(word, str) else repr(word[0]))
            for place, word in self.arguments.items()
        )
        return f"({', '.join(words)})"

    @property
    def withheld(self) -> list[str]:
        """The inputs that it does not pass in any form."""
        words = [word for word in self.arguments.values() if isinstance(word, str)]
        carried = [w if w in self.op.inputs else DERIVED[w][0] for w in words]
        return [name for name in self.op.inputs if name not in " ".join(carried).split()]

    def checked(self) -> Self:
        known = words_for(self.op)
        for word in self.arguments.values():
            if isinstance(word, str) and word not in known:
                raise unknown(f"argument of {self.op.name}", word, known)
        for name in self.results:
            if name not in (allowed := [*self.op.values, *PARTS * bool(self._whole), "_"]):
                raise unknown(f"value of {self.op.name}", name, allowed)
        if missing := [name for name in self.withheld if name not in OPTIONAL]:
            raise Error(f"the shape for {self.op.name} must pass {', '.join(missing)}")
        return self

    def bound(
        self, inputs: Inputs, fresh: Callable[[Any], Any]
    ) -> tuple[list[Any], dict[str, Any]]:
        def value(word: str | list[object]) -> Any:
            if not isinstance(word, str):
                return word[0]
            return fresh(inputs[word] if word in inputs else DERIVED[word][1](inputs))

        values = {place: value(word) for place, word in self.arguments.items()}
        keywords = {place: v for place, v in values.items() if isinstance(place, str)}
        return [v for place, v in values.items() if isinstance(place, int)], keywords

    def named(self, parts: list[Any]) -> dict[str, Any]:
        """The results by name, with an intercept and slopes joined into one list."""
        named = {name: part for name, part in zip(self.results, parts, strict=True) if name != "_"}
        if self._whole and named.keys() & set(PARTS):
            pieces = [named.pop(part) for part in PARTS if part in named]
            named[self._whole] = [w for p in pieces for w in (p if isinstance(p, list) else [p])]
        return named

    @property
    def _whole(self) -> str:
        lists = (name for name in ("final", "coefficients", "gradient") if self.op.values.get(name))
        return next(lists, "")


def words_for(op: Operation) -> list[str]:
    sources = {name for name, depth in op.inputs.items() if depth}
    derived = (w for w, (needs, _) in DERIVED.items() if not needs or sources & {*needs.split()})
    return [*op.inputs, *(w for w in derived if w != "pairs" or "y" in op.inputs)]


def shape_for(op: Operation, function: Callable[..., Any], text: str) -> Shape:
    """The shape that was given, or else the usual one. One that does not fit is an error."""
    try:
        signature = inspect.signature(function)
    except ValueError:  # written in C
        return Shape.read(op, text) if text else Shape.usual(op, [])
    shape = Shape.read(op, text) if text else Shape.usual(op, [*signature.parameters])
    guess = _guessed(op, signature)
    try:
        keywords = {place: 0 for place in shape.arguments if isinstance(place, str)}
        signature.bind(*[0] * (len(shape.arguments) - len(keywords)), **keywords)
        pairs = zip(shape.arguments.values(), guess, strict=False)
        if text or not any(a != b and {a, b} <= {"start", "rate", "steps"} for a, b in pairs):
            return shape
    except TypeError:
        pass
    name = getattr(function, "__name__", "f")
    file = (
        os.path.relpath(function.__code__.co_filename) if inspect.isfunction(function) else "FILE"
    )
    raise Error(
        f"{op.name} is called with {shape}, but {name} takes ({', '.join(signature.parameters)}):"
        f" give its shape, such as {op.name}='{file}:{name}({', '.join(guess)})'"
    )


def _guessed(op: Operation, signature: inspect.Signature) -> list[str]:
    """A word for each parameter, by its name, else the first input that nothing has taken."""
    known, parameters = words_for(op), signature.parameters.values()
    guesses = []
    for p in (p for p in parameters if p.kind in (p.POSITIONAL_ONLY, p.POSITIONAL_OR_KEYWORD)):
        usual = (
            w for w, names in USUAL_NAMES.items() if w in known and re.fullmatch(names, p.name)
        )
        word = p.name if p.name in op.inputs else next(usual, "")
        if not word and p.default is not p.empty:
            break
        guesses.append(word)
    if "intercept" in guesses:  # kept apart, so there is no column of ones
        apart = {"X1": "X", "slopes": "slope" if "x" in guesses else "slopes"}
        guesses = [apart.get(word, word) for word in guesses]
    elif "slopes" in guesses:
        guesses = ["start" if word == "slopes" else word for word in guesses]
    left = Shape(op, dict(enumerate(filter(None, guesses))), []).withheld
    spare = iter(name for name in left if name != "loss")
    return [word or next(spare, "None") for word in guesses]
