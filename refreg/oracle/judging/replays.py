"""A case and its answer in the catalogue's terms: claims, targets, and every mistake replayed."""

from collections.abc import Iterator, Mapping
from fractions import Fraction
from typing import Any

from refreg.descent.rule import Rule
from refreg.errors import Error
from refreg.exact.linear import Vector
from refreg.oracle.cases import Case
from refreg.oracle.judging.claims import Claim, Evidence, Key, Replay, Targets
from refreg.oracle.judging.conventions import Filled
from refreg.oracle.mistakes.catalogue import Mistake
from refreg.oracle.mistakes.descent import LOOPS
from refreg.oracle.mistakes.formulas import COLUMNS, FITS, SCORES, replay_of
from refreg.oracle.mistakes.looping import Loop, Printed
from refreg.oracle.operations import OPERATIONS, Inputs
from refreg.oracle.references.columns import moments_of
from refreg.oracle.references.fits import sample_of
from refreg.oracle.references.runs import curve_of, objective_of
from refreg.oracle.targets import FLOAT64, Precision, Target
from refreg.regression import Fit

Form = tuple[Mistake, int]

KEYS: Mapping[str, Key] = {
    "intercept": ("coefficients", 0),
    "slope": ("coefficients", 1),
    "slope_std_error": ("std_errors", 1),
    "p_value": ("p_values", 1),
    "cost": ("losses", 0),
    "gradient": ("gradients", 0),
    "covariance": ("covariance", 0, 1),
    "correlation": ("correlation", 0, 1),
}


def keyed(case: Case, values: Mapping[str, Any]) -> Iterator[tuple[Key, Any]]:
    """Each single value of an answer, or of what is expected, under its key."""

    def walk(key: Key, value: Any) -> Iterator[tuple[Key, Any]]:
        if isinstance(value, list):
            for i, entry in enumerate(value):
                yield from walk((*key, i), entry)
        else:
            yield (*key, 0) if case.op == "minimize" else key, value

    for name, value in values.items():
        key = ("points", case.inputs["steps"]) if name == "final" else KEYS.get(name, (name,))
        if case.op.endswith("variance") and case.op != "covariance":
            key = (case.op.removesuffix("variance") + name, 0)
        yield from walk(key, value)


def claims_of(case: Case, values: Mapping[str, Any]) -> list[Claim]:
    return [Claim(key, got) for key, got in keyed(case, values) if not isinstance(got, Filled)]


def targets_of(case: Case) -> Targets:
    return {key: each for key, each in keyed(case, case.expected) if isinstance(each, Target)}.get


def evidence_of(case: Case, values: Mapping[str, Any], precision: Precision = FLOAT64) -> Evidence:
    return Evidence(claims_of(case, values), targets_of(case), precision)


def is_run(op: str) -> bool:
    return bool(OPERATIONS[op].inputs.keys() & {"loss", "rate"})


def loop_for(op: str, inputs: Inputs) -> Loop:
    start = inputs.get("start", inputs.get("point"))
    rate, momentum = (Fraction(inputs.get(name, 0)) for name in ("rate", "momentum"))
    if op == "minimize":
        return Loop(Rule(curve_of(inputs["polynomial"]), rate), [Fraction(start)])
    rows, y, size = inputs["rows"], inputs["y"], inputs.get("size")
    rule = Rule(objective_of(rows, y, inputs["loss"], size), rate, momentum, op == "nesterov")
    exact: Vector = list(map(Fraction, start))
    return Loop(rule, exact, sample_of(rows, y), min(size or len(y), len(y)))


def model_for(op: str, inputs: Inputs) -> Fit | None:
    if op != "line" and "coefficients" not in OPERATIONS[op].values:
        return None
    rows = inputs["rows"] if "rows" in inputs else [[x] for x in inputs["x"]]
    try:
        sample = sample_of(rows, inputs["y"], inputs.get("weights"), op != "origin_fit")
        return Fit(sample, Fraction(inputs.get("penalty", 0)))
    except Error:
        return None


def replays(op: str, inputs: Inputs, targets: Targets) -> dict[Form, Replay]:
    """What each form of each mistake would answer."""
    if is_run(op):
        return {form: Printed(loop) for form, loop in LOOPS.forms(loop_for(op, inputs))}
    if model := model_for(op, inputs):
        changed = FITS.forms(model)
    elif op == "score":
        changed = SCORES.forms(moments_of(predicted=inputs["predicted"], y=inputs["y"]))
    elif op.endswith("variance") or op == "correlation":
        changed = COLUMNS.forms(moments_of(**inputs))
    else:
        return {}
    return {form: replay_of(changes, targets) for form, changes in changed}
