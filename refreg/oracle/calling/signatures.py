"""Whether a call shape fits a function, and the one to suggest if it does not."""

import inspect
import os
import re
from collections.abc import Callable
from types import MethodType
from typing import Any

from refreg.errors import Error
from refreg.oracle.calling.shapes import Call, Shape, words_for
from refreg.oracle.operations import Operation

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


def shape_for(op: Operation, function: Callable[..., Any], text: str) -> Shape:
    """The shape that was given, or else the usual one. One that does not fit is an error.

    >>> from refreg.oracle.operations import OPERATIONS
    >>> print(shape_for(OPERATIONS["cost"], lambda rows, y, theta: 0, ""))
    (rows, y, point)
    """
    try:
        signature = inspect.signature(function)
    except ValueError:  # written in C
        return Shape.read(op, text)
    shape = Shape.read(op, text, [*signature.parameters])
    guess, call = _guessed(op, signature), shape.calls[0]
    pairs = zip(call.arguments.values(), guess, strict=False)
    muddled = not text and any(a != b and {a, b} <= {"start", "rate", "steps"} for a, b in pairs)
    if _binds(signature, call) and not muddled:
        return shape
    name = getattr(function, "__name__", "f")
    raise Error(
        f"{op.name} is called with {call}, but {name} takes ({', '.join(signature.parameters)}):"
        f" give its shape, such as {op.name}='{_suggestion(op, function)}'"
    )


def _binds(signature: inspect.Signature, call: Call) -> bool:
    keywords = {place: 0 for place in call.arguments if isinstance(place, str)}
    try:
        signature.bind(*[0] * (len(call.arguments) - len(keywords)), **keywords)
    except TypeError:
        return False
    return True


def _suggestion(op: Operation, function: Any) -> str:
    """For a class that can `fit`, or for a method, an object is made first."""

    def call(name: str, target: Any) -> str:
        return f"{name}({', '.join(_guessed(op, inspect.signature(target)))})"

    name = getattr(function, "__qualname__", "f").rpartition("<locals>.")[2]
    made, (owner, _, method) = "", name.rpartition(".")
    if inspect.isclass(function) and inspect.isfunction(fit := getattr(function, "fit", None)):
        made, name, function = call(name, function) + ".", "fit", fit
    elif owner and [*inspect.signature(function).parameters][:1] == ["self"]:
        made, name = f"{owner}().", method
    code = getattr(inspect.unwrap(function), "__code__", None)
    file = os.path.relpath(code.co_filename) if code else "FILE"
    return f"{file}:{made}{call(name, MethodType(function, op) if made else function)}"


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
    elif "start" not in guesses:  # whoever makes the start makes the ones
        guesses = ["X" if word == "X1" else word for word in guesses]
    left = Shape(op, [Call("", dict(enumerate(filter(None, guesses))))]).withheld
    spare = iter(name for name in left if name != "loss")
    return [word or next(spare, "None") for word in guesses]
