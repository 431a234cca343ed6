"""Ways of doing it differently that are not mistakes, and putting a case in their terms."""

import math
from collections.abc import Collection, Iterator, Mapping
from fractions import Fraction
from functools import lru_cache
from itertools import product, starmap
from json import dumps, loads
from typing import Any, NamedTuple

from refreg.descent.objectives import LOSSES
from refreg.oracle.cases import Case
from refreg.oracle.operations import OPERATIONS, Inputs, row_count
from refreg.oracle.targets import Expected, Precision, Target

SLOPE_FIRST = "The slope comes before the intercept."
TERMS = ("coefficients", "std_errors", "p_values", "gradient", "final")  # lists with one for each
SPARSE = 5  # a sampled history holds at most one step in this many


class History(NamedTuple):
    """Which of the steps from 0 a history holds. Of a sample, only the first is known."""

    steps: slice
    words: str
    sampled: bool = False


HISTORIES = {
    "": History(slice(None), ""),
    "from 1": History(slice(1, None), "starts at step 1"),
    "before": History(slice(-1), "ends before the last update"),
    "end": History(slice(-1, None), "holds only the last"),
    "before end": History(slice(-2, -1), "holds only the one before the last update"),
    "some": History(slice(1), "leaves steps out, so only step 0 is graded", True),
    "some from 1": History(slice(1, 2), "leaves steps out, so only step 1 is graded", True),
}


class Filled(float):
    """The right value, standing in for an entry that a history leaves out."""


class Conventions(NamedTuple):
    """How an implementation of one operation departs from the table. The defaults do not."""

    loss: str | None = None  # the one it always uses, since it is not told which
    from_zeros: bool = False  # since it is given no start
    slope_first: bool = False  # in what it returns
    start_too: bool = False
    points: str = ""  # of HISTORIES
    losses: str = ""
    ddof: int = 0

    @property
    def is_optional(self) -> bool:
        """Whether it departs in more than what a function was never told."""
        return self != Conventions(self.loss, self.from_zeros)

    def in_words(self) -> list[str]:
        said = {
            f"The loss is {self.loss}.": self.loss,
            "It starts from zeros.": self.from_zeros,
            SLOPE_FIRST: self.slope_first,
            f"Its history of points {HISTORIES[self.points].words}.": self.points,
            f"Its history of losses {HISTORIES[self.losses].words}.": self.losses,
            "Standardizing divides by n − 1.": self.ddof,
        }
        return [sentence for sentence, holds in said.items() if holds]

    def translated(self, case: Case, precision: Precision) -> Case:
        """The case under its own loss and start. The rate changes so that the steps do not."""
        if self.from_zeros and case.expected:
            case = _recomputed(case, precision, start=_zeros(case.inputs["start"]))
        if self.loss in (None, case.inputs.get("loss")):
            return case
        if not (n := row_count(case.inputs)) or not case.expected:
            return case._replace(expected={})
        own, set_for = LOSSES[str(self.loss)], LOSSES[case.inputs["loss"]]
        batch = min(case.inputs.get("size", n), n)
        inputs = {**case.inputs, "loss": self.loss}
        if "rate" in inputs:
            inputs["rate"] *= float(set_for.scale(batch) / own.scale(batch))
        if n % batch and own.averaged != set_for.averaged:
            return _recomputed(case, precision, **inputs)  # the short last batch steps otherwise
        factor = own.scale(n) / set_for.scale(n)
        scaled = {
            k: _times(v, factor) for k, v in case.expected.items() if k not in ("points", "final")
        }
        return case._replace(inputs=inputs, expected=case.expected | scaled)

    def handed(self, inputs: Inputs) -> Inputs:
        """The inputs in the order in which it takes them."""
        names = ("start", "point") if self.start_too else ()
        return {name: [*v[1:], v[0]] if name in names else v for name, v in inputs.items()}

    def as_computed(self, inputs: Inputs) -> Inputs:
        """What it works on if it is handed these inputs unchanged."""
        changed = {**inputs, "loss": self.loss} if self.loss else dict(inputs)
        for name in changed.keys() & {"start", "point"}:
            if self.from_zeros:
                changed[name] = _zeros(changed[name])
            elif self.start_too:
                changed[name] = _last_first(changed[name])
        return changed

    def understood(self, case: Case, values: Mapping[str, Any]) -> dict[str, Any]:
        """Its answer, in the order and on the scale of the table."""
        found = dict(values)
        if self.slope_first:
            found = dict(starmap(_intercept_first, found.items()))
        for name, kind in (("points", self.points), ("losses", self.losses)):
            # The first of a sample says too little to stand alone.
            if kind and name in found and len(found) > HISTORIES[kind].sampled:
                found[name] = _completed(found[name], name, HISTORIES[kind], case)
        if self.ddof and "z" in found and (n := len(found["z"])) > 1:
            found["z"] = [z * math.sqrt(n / (n - 1)) for z in found["z"]]
        return found


def possible(
    op: str, unsaid: Collection[str], losses: Collection[str], live: bool
) -> Iterator[Conventions]:
    """The conventions that code could have. `unsaid` is what a function leaves open."""
    operation, zeros = OPERATIONS[op], "start" in unsaid
    has_terms = op != "origin_fit" and any(operation.values.get(name) for name in TERMS)
    orders = [(False, False)]
    orders += [(True, False)] * (has_terms or (op == "line" and "names" in unsaid))
    orders += [(True, True)] * (live and "loss" in operation.inputs and not zeros)
    choices = product(
        [*losses] if "loss" in unsaid else [None],
        orders,
        [*HISTORIES][:3] if "points" in operation.values else [""],
        HISTORIES if "losses" in operation.values else [""],
        [0, 1] if op == "standardize" else [0],
    )
    for loss, (slope_first, start_too), points, history, ddof in choices:
        yield Conventions(loss, zeros, slope_first, start_too, points, history, ddof)


def _recomputed(case: Case, precision: Precision, **changes: Any) -> Case:
    return _solved(dumps(case._replace(inputs={**case.inputs, **changes}, expected={})), precision)


@lru_cache(1024)  # a class of submissions shares the work
def _solved(record: str, precision: Precision) -> Case:
    case = Case(*loads(record))
    return case.with_inputs(case.inputs).at(precision)


def _zeros(like: Any) -> Any:
    return [0.0] * len(like) if isinstance(like, list) else 0.0


def _last_first(values: list[float]) -> list[float]:
    return values[-1:] + values[:-1]


def _intercept_first(name: str, value: Any) -> tuple[str, Any]:
    if name == "points":
        return name, list(map(_last_first, value))
    swapped = {"intercept": "slope", "slope": "intercept"}
    return swapped.get(name, name), _last_first(value) if name in TERMS else value


def _times(expected: Expected, factor: Fraction) -> Expected:
    if isinstance(expected, Target):
        return Target(expected.nearest * factor, expected.allowance * factor)
    return [_times(each, factor) for each in expected] if isinstance(expected, list) else expected


def _completed(given: list[Any], name: str, history: History, case: Case) -> list[Any]:
    """With the steps that it leaves out filled in. A long run has only its last point to go by."""
    steps = case.inputs["steps"]
    whole: list[Any] = _filled(case.expected.get(name, []))
    whole = whole or [_filled(case.expected.get("final", []) if name == "points" else None)] * (
        steps + 1
    )
    is_sample = history.sampled and len(given) <= 1 + steps // SPARSE
    whole[history.steps] = given[:1] if is_sample else given
    return whole


def _filled(expected: Any) -> Any:
    if isinstance(expected, list):
        return list(map(_filled, expected))
    return Filled(getattr(expected, "nearest", math.nan))
