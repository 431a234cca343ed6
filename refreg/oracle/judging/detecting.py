"""Which conventions an implementation keeps, judged from its answers to a few easy cases.

This only proposes. Every case is then graded under the one proposal, at its own allowance.
"""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import product
from typing import Any

from refreg.oracle.cases import Case, golden_cases
from refreg.oracle.judging.claims import Claim, Replay
from refreg.oracle.judging.conventions import Conventions
from refreg.oracle.judging.replays import Form, claims_of, is_run, loop_for, replays, targets_of
from refreg.oracle.mistakes.looping import Printed
from refreg.oracle.operations import row_count
from refreg.oracle.references.runs import LISTED_STEPS

Answered = tuple[Case, Mapping[str, Any]]

PROBES = 4
NEAR = 1e-4  # wide enough for single precision


def probes(op: str) -> list[Case]:
    """Small, ordinary cases, those of a few steps first. Some may be skipped or refused."""
    easy = (case for case in golden_cases() if case.op == op and case.level == "basic")
    small = (c for c in easy if row_count(c.inputs) in (0, *range(5, 21)))
    short = (c for c in small if 2 <= c.inputs.get("steps", 2) <= LISTED_STEPS)
    return sorted(short, key=lambda case: case.inputs.get("steps", 0) > 8)


def detect(options: Iterable[Conventions], answers: Sequence[Answered]) -> tuple[Conventions, bool]:
    """The plainest conventions under which the answers are right, and True. Else, with False,
    those under which they are a known mistake, or those that come nearest."""
    ranked = sorted(options, key=lambda conventions: sum(map(bool, conventions)))

    @cache
    def claims(conventions: Conventions) -> list[list[Claim]]:
        return [_claims(conventions, case, values) for case, values in answers]

    @cache
    def computed(conventions: Conventions, faulty: bool) -> list[Mapping[Form | None, Replay]]:
        return [_replays(conventions, case, faulty) for case, _ in answers]

    def errors(conventions: Conventions, form: Form | None = None) -> Iterator[float]:
        setting = Conventions(
            conventions.loss, conventions.from_zeros, start_too=conventions.start_too
        )
        for listed, forms in zip(claims(conventions), computed(setting, bool(form)), strict=True):
            yield from (_error(claim, forms.get(form)) for claim in listed)

    for conventions in ranked:
        if not any(errors(conventions)):
            return conventions, bool(answers)
    # Where a gradient and its loss disagree, either could be blamed: the catalogue's order decides.
    for form, conventions in product(computed(Conventions(ranked[0].loss), True)[0], ranked):
        if not any(errors(conventions, form)):
            return conventions, False

    def badness(conventions: Conventions) -> tuple[int, int, float]:
        found = list(errors(conventions))
        return -found.count(0), sum(map(bool, conventions)), sum(found)

    return min(ranked, key=badness), False


def _claims(conventions: Conventions, case: Case, values: Mapping[str, Any]) -> list[Claim]:
    """A history of the wrong length counts as one wrong number."""
    understood = conventions.understood(case, values)
    histories = understood.keys() & {"points", "losses"}
    misfits = [name for name in histories if len(understood[name]) != case.inputs["steps"] + 1]
    known = targets_of(case)
    listed = claims_of(case, {k: v for k, v in understood.items() if k not in misfits})
    return [c for c in listed if known(c.key)] + [Claim((), math.nan)] * len(misfits)


def _replays(conventions: Conventions, case: Case, faulty: bool) -> Mapping[Any, Replay]:
    inputs, targets = conventions.as_computed(case.inputs), targets_of(case)
    if faulty:
        return replays(case.op, inputs, targets)
    if is_run(case.op):
        return {None: Printed(loop_for(case.op, inputs))}
    return {None: lambda key: getattr(targets(key), "nearest", None)}


def _error(claim: Claim, replay: Replay | None) -> float:
    """0 if it matches, and otherwise up to 1."""
    if not claim.key or not replay:
        return 1.0
    if (value := replay(claim.key)) is None or claim.fits(value, NEAR * abs(value) + 1e-12):
        return 0.0
    error = abs(claim.got - value) / (abs(claim.got) + abs(value))
    return error if math.isfinite(error) else 1.0
