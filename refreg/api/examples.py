"""Running the worked examples, and recomputing their golden files."""

from typing import Any

from refreg.api.fitting import compare_lines, fit
from refreg.api.tracing import trace
from refreg.errors import Error, quoted, unknown
from refreg.moments import Moments
from refreg.oracle import golden
from refreg.oracle.examples import EXAMPLES, Example
from refreg.views.document import Options
from refreg.views.plain import plain


def example_arguments(name: str, command: str) -> dict[str, Any]:
    """An example's inputs, from its golden file. Another command borrows only its data."""
    cases = {case["id"]: case for case in golden.load("examples")}
    if name not in cases:
        raise unknown("example", name, cases)
    arguments = _arguments(cases[name]["inputs"])
    if cases[name]["command"] == command:
        return arguments
    if "x" not in arguments or (command not in ("fit", "trace") and "y" not in arguments):
        raise Error(f"the example {quoted(name)} is for `refreg {cases[name]['command']}`")
    shared = ("x", "y", "predict") if command in ("fit", "trace") else ("x", "y")
    return {key: value for key, value in arguments.items() if key in shared}


def files() -> dict[str, str]:
    """The text of each file, by its path inside the golden folder."""
    return {
        f"examples/{topic}.json": golden.dumps("examples", map(_record, examples))
        for topic, examples in EXAMPLES.items()
    }


def _arguments(inputs: dict[str, Any]) -> dict[str, Any]:
    arguments = dict(inputs)
    if "moments" in arguments:
        arguments["x"] = Moments.from_sums(**arguments.pop("moments"))
    return arguments


def _record(example: Example) -> dict[str, Any]:
    expected = plain(_expected(example.command, _arguments(example.inputs)), Options())
    fields = {
        name: getattr(example, name) for name in ("id", "shows", "since", "command", "inputs")
    }
    return fields | {"expected": expected}


def _expected(command: str, arguments: dict[str, Any]) -> dict[str, Any]:
    """A fixed choice of values, so that a new field in a result changes no golden file."""
    if command == "sse":
        scored = compare_lines(**arguments)
        terms = zip(*(squares for _, _, squares in scored.terms()), strict=True)
        pairs = zip(scored.lines, terms, strict=True)
        lines = [{"line": line.line, "terms": each, "sse": line.sse} for line, each in pairs]
        return {"lines": lines, "best": scored.best}
    if command == "fit":
        return _picked(fit(**arguments), "coefficients std_errors sse r_squared predictions")
    run = trace(**arguments)
    fields = "verdict overshoots critical_rate condition_number optimum"
    numbers = range(len(run)) if len(run) <= 6 else [0, 1, len(run) - 1]
    step_fields = "step point gradient loss" + " float_point" * run.settings.replay
    steps = [_picked(run[k], step_fields) for k in numbers]
    return _picked(run, fields + " predictions" * bool(run.data)) | {"steps": steps}


def _picked(result: object, names: str) -> dict[str, Any]:
    return {name: getattr(result, name) for name in names.split()}
