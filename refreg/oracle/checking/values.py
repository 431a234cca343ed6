"""Checking the values of a fit, or of some columns' statistics."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cache
from itertools import islice, product
from typing import Any

from refreg.errors import Error, counted, quoted, unknown
from refreg.exact.values import Rational, Undefined
from refreg.oracle.checking.histories import Layout, is_parameter
from refreg.oracle.checking.known import KnownFit, KnownSummary
from refreg.oracle.checking.typed import Typed, read_blocks
from refreg.oracle.checking.verdict import Check, Forms, Reading
from refreg.oracle.claims import Evidence, Key
from refreg.oracle.conventions import SLOPE_FIRST
from refreg.oracle.mistakes.formulas import replay_of
from refreg.oracle.observations import (
    SINGLE_PRECISION,
    common_ratio,
    dropped_column,
    lost_to_offset,
)
from refreg.oracle.targets import FLOAT64, PRECISIONS, Precision, Target
from refreg.regression import Fit
from refreg.summary import Summary, squared_error

Known = KnownFit | KnownSummary

MAX_LAYOUTS = 64


def check_values(result: Fit | Summary, text: str, precision: Precision = FLOAT64) -> Check:
    known = (
        KnownFit(result, precision) if isinstance(result, Fit) else KnownSummary(result, precision)
    )

    @cache
    def targets(key: Key) -> Target | None:
        found: Any = known.expected(key)
        return Target(math.nan, 0.0, found) if isinstance(found, Undefined) else found  # type: ignore[arg-type]

    @cache
    def forms() -> Forms:
        return [(mistake, replay_of(changes, targets)) for mistake, changes in known.forms()]

    readings = [
        Reading(Evidence(claims, targets, precision), said, forms, lambda k: (known.name(k), None))
        for claims, said in islice(_layouts(known, text), MAX_LAYOUTS)
    ]
    check = Check(result, readings, [])
    if not check and not check.causes:
        check.remarks += _observed(result, text, check.reading.evidence)
    if not check and isinstance(result, Fit):
        check.remarks += _excess(result, check)
    return check


def _layouts(known: Known, text: str) -> Iterator[Layout]:
    named: defaultdict[str, list[Typed]] = defaultdict(list)
    for series in (series for block in read_blocks(text, known.columns) for series in block):
        kind, mentioned = known.read(series.label)
        vague = not series.label or (not kind and not mentioned and is_parameter(series))
        if not kind and not vague:
            raise unknown("value", series.label, [*known.aliases, *known.kinds])
        named["" if vague else series.label] += series.values
    unnamed = named.pop("", [])
    options = [_fitting(known.choices(*known.read(label)), named[label], label) for label in named]  # type: ignore[arg-type]
    if unnamed:
        taken = {claim.key for first, *_ in options for claim in first.claims}
        left = ([key for key in keys if key not in taken] for keys in known.unnamed())
        options.append(_fitting(left, unnamed, ""))
    turns = isinstance(known, KnownFit) and known.model.design.intercept
    for chosen in product(*options):
        said = list(dict.fromkeys(word for layout in chosen for word in layout.conventions))
        if turns or not said:
            yield Layout([claim for layout in chosen for claim in layout.claims], said)


def _fitting(choices: Iterator[list[Key]], values: Sequence[Typed], label: str) -> list[Layout]:
    """The layouts of one label's numbers: each list of that length, also with its first last."""
    every = list(choices)
    found = []
    for keys in (keys for keys in every if len(keys) == len(values)):
        found.append(Layout(list(map(Typed.claim, values, keys)), []))
        if len(keys) > 1 and keys[0][1:] == (0,) and keys[0][0] != "predictions":
            found.append(Layout(list(map(Typed.claim, values, keys[1:] + keys[:1])), [SLOPE_FIRST]))
    if not found:
        if not every[0] and label:
            raise Error(f"there is no {quoted(label)} here: a prediction needs --predict")
        what = f"{quoted(label)} has" if label else "the answers have"
        raise Error(
            f"{what} {counted(len(values), 'number')} where {len(every[0])} belong:"
            " name each value, as in slope=2.03 or mean(x)=5"
        )
    return found


def _observed(result: Fit | Summary, text: str, evidence: Evidence) -> list[str]:
    """What is known, where no mistake in the catalogue fits."""
    if isinstance(result, Fit):
        got = {claim.key[1]: claim for claim in evidence.claims if claim.key[0] == "coefficients"}
        if dropped := dropped_column(result, got):
            return [dropped]
    if ratio := common_ratio(evidence):
        return [f"Every wrong value is {ratio} times the right one."]
    if evidence.precision is FLOAT64 and _passes(result, text, PRECISIONS["float32"]):
        return [SINGLE_PRECISION]
    if isinstance(result, Fit):
        columns = [result.moments.select([i]) for i in range(len(result.design.columns))]
    else:
        columns = [result.moments(name, name) for name in result.names]
    return list(filter(None, [lost_to_offset(evidence, columns)]))


def _passes(result: Fit | Summary, text: str, precision: Precision) -> bool:
    try:
        return bool(check_values(result, text, precision))
    except Error:
        return False


def _excess(model: Fit, check: Check) -> list[str]:
    """How much worse than the least-squares line a whole line is."""
    claims = check.reading.evidence.claims
    got = {claim.key[1]: claim for claim in claims if claim.key[0] == "coefficients"}
    if len(got) < len(model.terms) or all(map(check.reading.evidence.is_right, got.values())):
        return []
    if model.ridge or not all(math.isfinite(claim.got) for claim in got.values()):
        return []
    beta = [Fraction(got[j].got) for j in sorted(got)]
    sse = squared_error(model.moments, [Fraction(0)] * (not model.design.intercept) + beta)
    share = Rational(100 * (sse / model.sse - 1)) if model.sse else None
    above = f"{share:.2g}% above" if share and share < 100 else "against"
    said = f"Its SSE is {Rational(sse):.7g}, {above} the least, {model.sse:.7g}."
    unfinished = " If it comes from gradient descent, that run has not converged."
    return [said + unfinished * (not check.causes and not check.remarks)]
