"""Checking the numbers that a descent loop printed."""

import math
from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

from refreg.descent.objectives import LOSSES
from refreg.descent.problems import DataProblem
from refreg.descent.run import Trace
from refreg.errors import Error
from refreg.exact.linear import Matrix, dot
from refreg.exact.values import Undefined
from refreg.oracle.checking.histories import Histories, Layout
from refreg.oracle.checking.truth import Truth, on_z, viewed
from refreg.oracle.checking.typed import read_blocks
from refreg.oracle.checking.verdict import Check, Forms, Reading
from refreg.oracle.claims import Evidence, Key, Replay
from refreg.oracle.observations import SINGLE_PRECISION, common_ratio
from refreg.oracle.targets import FLOAT64, PRECISIONS, Precision

MAX_STEPS = 10**18


class Variant(NamedTuple):
    """The run under one choice of the conventions that change its numbers."""

    run: Trace
    truth: Truth
    back: Matrix | None  # from the standardized scale, if the parameters are printed on the other
    conventions: list[str]

    def forms(self) -> Forms:
        return ((mistake, partial(self._viewed, replay)) for mistake, replay in self.truth.forms)

    def _viewed(self, replay: Replay, key: Key) -> float | None:
        if not self.back or key[0] != "points":
            return replay(key)
        point = [replay(("points", key[1], i)) for i in range(len(self.back))]
        return float(dot(point, self.back[key[2]]))


def check_run(run: Trace, text: str, precision: Precision = FLOAT64) -> Check:
    if run.settings.rate is None:
        raise Error("give the rate that your loop uses: no other can be checked against")
    slope = bool(run.data and len(run.data.sample.design.columns) == 1)
    names = [*run.names[:-1], "slope"] if slope else run.names
    histories = Histories(run.names, slope, run.settings.steps)
    layouts = histories.layouts(read_blocks(text, run.names))
    steps = [{claim.key[1] for claim in layout.claims} for layout in layouts]
    last, asked = min(max(map(max, steps)) + 1, MAX_STEPS), max(map(len, steps))

    def name(key: Key) -> tuple[str, int]:
        return names[key[2]] if key[0] == "points" else "loss", key[1]

    def reading(variant: Variant, layout: Layout) -> Reading:
        evidence = Evidence(layout.claims, partial(viewed, variant.truth, variant.back), precision)
        return Reading(
            evidence, variant.conventions + layout.conventions, variant.forms, name, variant
        )

    variants = list(_variants(run, last, asked, precision))
    check = Check(
        run, [reading(v, layout) for v in variants for layout in layouts], histories.ignored
    )
    variant, end = check.reading.source, check.reading.evidence.claims[-1].key[1]
    check.result = Trace(variant.run.problem, variant.run.settings._replace(steps=end))
    check.remarks += (
        _about_the_run(check.result, check) if check else _about_the_numbers(check, run, text)
    )
    return check


def _variants(run: Trace, steps: int, asked: int, precision: Precision) -> Iterator[Variant]:
    settings = run.settings._replace(steps=steps, replay=False)
    if not (data := run.data):
        longer = Trace(run.problem, settings)
        yield Variant(longer, Truth(longer, precision, asked), None, [])
        return
    losses = [data.loss] if "loss" in settings.pinned else LOSSES.values()
    ddofs: Sequence[int | None] = [None]
    if data.scaling:
        ddofs = [data.scaling.ddof] if "ddof" in settings.pinned else [0, 1]
    for loss in losses:
        for ddof in ddofs:
            problem = DataProblem(data.sample, loss, ddof=ddof, batch=data.batch, steps=steps)
            said = [f"The loss is {loss.name}."] * (len(losses) > 1)
            said += [f"Standardizing divides by {'n − 1' if ddof else 'n'}."] * (len(ddofs) > 1)
            other = Trace(problem, settings)
            if ddof is None:
                yield Variant(other, Truth(other, precision, asked), None, said)
                continue
            for as_given in (False, True)[: 1 + any(settings.start[1:])]:
                z, back, magnified = on_z(other, problem, as_given)
                truth = Truth(z, precision, asked, magnified)
                start = said + ["The start is on the standardized scale."] * as_given
                shown = z if as_given else other
                yield Variant(shown, truth, None, [*start, "The parameters are standardized."])
                yield Variant(
                    shown, truth, back, [*start, "The parameters are on the original scale."]
                )


def _about_the_run(run: Trace, check: Check) -> list[str]:
    """Two frequent complaints that are no bugs."""
    if run.verdict in ("diverges", "cycles") or "blows" in (run.stopped or ""):
        bottomless = run.quadratic and isinstance(run.optimum, Undefined)
        why = "the function has no minimum" if bottomless else "the rate is too large"
        if any(math.isfinite(claim.got) for claim in check.reading.evidence.claims):
            return [f"The code is right, but {why}."]
        return [f"Right code overflows here too: {why}. To check the code, give its first steps."]
    return ["The code is right, but the run has not converged."] * (run.converged is False)


def _about_the_numbers(check: Check, run: Trace, text: str) -> list[str]:
    """What is known, where no mistake in the catalogue fits."""
    if check.causes:
        return []
    evidence = check.reading.evidence
    if evidence.precision is FLOAT64 and _passes(run, text, PRECISIONS["float32"]):
        return [SINGLE_PRECISION]
    for shift, word in ((-1, "fewer"), (1, "more")):
        moved = [c._replace(key=(c.key[0], c.key[1] + shift, *c.key[2:])) for c in evidence.claims]
        graded = moved[0].key[1] >= 0 and all(evidence.targets(claim.key) for claim in moved)
        if graded and not evidence._replace(claims=moved).first_wrong:
            return [f"These are the right numbers for one step {word}."]
    if not math.isfinite(evidence.claims[-1].got):
        return ["The exact run stays finite here. Print the first few steps to see where it parts."]
    return _ratios(evidence)


def _ratios(evidence: Evidence) -> list[str]:
    if ratio := common_ratio(evidence):
        return [f"Every wrong value is {ratio} times the right one."]
    moves, targets = [], {}
    for claim in (c for c in evidence.claims if c.key[:2] == ("points", 1)):
        start, after = (evidence.targets(("points", k, claim.key[2])) for k in (0, 1))
        if start and after:
            moves.append(claim._replace(got=claim.got - start.nearest))
            targets[claim.key] = after._replace(nearest=after.nearest - start.nearest)
    ratio = common_ratio(Evidence(moves, targets.get), least=1)
    return [f"The first step is {ratio} times as long as it should be."] if ratio else []


def _passes(run: Trace, text: str, precision: Precision) -> bool:
    try:
        return bool(check_run(run, text, precision))
    except Error:
        return False
