"""Checking the values of a fit, or of some columns' statistics."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from functools import cache
from itertools import islice, product
from typing import Any, NamedTuple, cast

from refreg.errors import Error, counted, quoted, unknown
from refreg.exact.values import Rational, Undefined
from refreg.oracle.checking.fields import read_fields
from refreg.oracle.checking.known import KnownFit, KnownSummary
from refreg.oracle.checking.typed import Typed
from refreg.oracle.checking.verdict import Check, Forms, Reading
from refreg.oracle.judging.claims import Claim, Evidence, Key
from refreg.oracle.judging.observations import (
    SINGLE_PRECISION,
    common_ratio,
    dropped_column,
    lost_to_offset,
)
from refreg.oracle.mistakes.formulas import replay_of
from refreg.oracle.targets import FLOAT64, Precision, Target
from refreg.regression import Fit
from refreg.summary import Summary, squared_error

Known = KnownFit | KnownSummary

MAX_LAYOUTS = 64


class Layout(NamedTuple):
    claims: list[Claim]
    conventions: list[str]


def check_values(result: Fit | Summary, text: str, precision: Precision = FLOAT64) -> Check:
    known = _known(result, precision)
    named, ignored = _by_label(known, text)
    layouts = list(islice(_layouts(known, named), MAX_LAYOUTS))
    check = Check(result, lambda p: _readings(_known(result, p), layouts), precision, ignored)
    if not check and not check.causes:
        check.remarks += islice(filter(None, _observed(result, check)), 1)
    if not check and isinstance(result, Fit):
        check.remarks += _excess(result, check)
    return check


def _known(result: Fit | Summary, precision: Precision) -> Known:
    if isinstance(result, Fit):
        return KnownFit(result, precision)
    return KnownSummary(result, precision)


def _readings(known: Known, layouts: Sequence[Layout]) -> list[Reading]:
    @cache
    def targets(key: Key) -> Target | None:
        found = known.expected(key)
        if isinstance(found, Undefined):
            return Target(math.nan, 0.0, cast(Any, found))  # so that the report gives the reason
        return found if isinstance(found, Target) else None

    @cache
    def forms() -> Forms:
        return [(mistake, replay_of(changes, targets)) for mistake, changes in known.forms()]

    def name(key: Key) -> tuple[str, None]:
        return known.name(key), None

    return [
        Reading(Evidence(claims, targets, known.precision), said, forms, name)
        for claims, said in layouts
    ]


def _by_label(known: Known, text: str) -> tuple[dict[str, list[Typed]], list[str]]:
    """The numbers of each label, where "" has all that name no value; and the labels set aside."""
    named: defaultdict[str, list[Typed]] = defaultdict(list)
    ignored = []
    for field in read_fields(text, known.columns, lambda label: bool(known.read(label)[0])):
        if known.is_vague(field.label):
            named[""] += field.values
        elif known.read(field.label)[0]:
            named[field.label] += field.values
        elif known.is_aside(field.label):
            ignored.append(field.label)
        elif field.label.casefold() in known.aliases:
            raise Error(f"say which value of {quoted(field.label)} this is, as in mean(x)=5")
        else:
            raise unknown("value", field.label, [*known.aliases, *known.kinds])
    if not named:
        raise Error(f"{quoted(ignored[0])} cannot be graded: give {', '.join(known.kinds)}")
    return named, ignored


def _layouts(known: Known, named: dict[str, list[Typed]]) -> Iterator[Layout]:
    options = [
        _fitting(known, known.choices(*known.read(label)), values, label)
        for label, values in named.items()
        if label
    ]
    if "" in named:
        taken = {claim.key for first, *_ in options for claim in first.claims}
        left = ([key for key in keys if key not in taken] for keys in known.unnamed())
        options.append(_fitting(known, left, named[""], ""))
    for chosen in product(*options):
        claims = [claim for layout in chosen for claim in layout.claims]
        yield Layout(claims, list(dict.fromkeys(s for each in chosen for s in each.conventions)))


def _fitting(
    known: Known, choices: Iterable[list[Key]], values: Sequence[Typed], label: str
) -> list[Layout]:
    """The layouts of one label's numbers: each list of that length, in each of its orders."""
    every = list(choices)
    found = [
        Layout(list(map(Typed.claim, values, order)), said)
        for keys in every
        if len(keys) == len(values)
        for order, said in known.orders(keys)
    ]
    if found:
        return found
    if label and not every[0]:
        needs = "a prediction needs --predict, and a covariance or correlation two columns"
        raise Error(f"there is no {quoted(label)} here: {needs}")
    what = f"{quoted(label)} has" if label else "the answers have"
    raise Error(
        f"{what} {counted(len(values), 'number')} where {len(every[0])} belong:"
        " name each value, as in slope=2.03 or mean(x)=5"
    )


def _coefficients(check: Check) -> dict[int, Claim]:
    return {claim.key[1]: claim for claim in check.claims if claim.key[0] == "coefficients"}


def _observed(result: Fit | Summary, check: Check) -> Iterator[str | None]:
    """What may be known where no mistake in the catalogue fits, the most telling first."""
    evidence = check.reading.evidence
    if isinstance(result, Fit):
        yield dropped_column(result, _coefficients(check))
        columns = [result.moments.select([i]) for i in range(len(result.design.columns))]
    else:
        columns = [result.moments(name, name) for name in result.names]
    yield (ratio := common_ratio(evidence)) and f"Every wrong value is {ratio} times the right one."
    yield SINGLE_PRECISION * check.is_single
    yield lost_to_offset(evidence, columns)


def _excess(model: Fit, check: Check) -> list[str]:
    """How much worse than the least-squares line a whole line is."""
    got = _coefficients(check)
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
