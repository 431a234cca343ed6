"""Checking the numbers that a descent loop printed."""

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import partial
from typing import NamedTuple

from refreg.descent.objectives import LOSSES
from refreg.descent.problems import DataProblem
from refreg.descent.remedies import converging_losses
from refreg.descent.run import Trace
from refreg.descent.steps import LAST_STEP
from refreg.errors import Error
from refreg.exact.linear import Matrix, dot
from refreg.exact.values import Undefined, as_number
from refreg.oracle.checking.histories import AS_HISTORY, Layout, Printout
from refreg.oracle.checking.truth import Truth, on_z, rough
from refreg.oracle.checking.verdict import Check, Forms, Reading
from refreg.oracle.judging.claims import Evidence, Key, Replay
from refreg.oracle.judging.observations import SINGLE_PRECISION, common_ratio
from refreg.oracle.targets import FLOAT64, Precision, Target

MAX_LINES = 50_000
# Without one step matrix, each line's allowance walks back through every step before it.
MAX_WALK = 100_000
MAX_WORK = 5_000_000


class Variant(NamedTuple):
    """The run under one choice of the conventions that change its numbers."""

    run: Trace
    truth: Truth
    back: Matrix | None  # from the standardized scale, if the parameters are printed on the other
    conventions: list[str]

    def reading(self, layout: Layout) -> Reading:
        evidence = Evidence(layout, self.target, self.truth.slack.precision)
        said = self.conventions + layout.conventions
        return Reading(evidence, said, self.forms, self.name, AS_HISTORY in said, self.run)

    def name(self, key: Key) -> tuple[str, int]:
        kind, step, *index = key
        if not index:
            return "loss" if kind == "losses" else kind, step
        data, names = self.run.data, self.run.names
        is_slope = data and data.sample.design.has_one_slope and index[0] == len(names) - 1
        return "slope" if is_slope else names[index[0]], step

    def target(self, key: Key) -> Target | None:
        if not (mixture := self._mixture(key)):
            return self.truth.target(key)
        parts = [part for each in mixture if (part := self.truth.target(each))]
        if len(parts) < len(mixture):
            return None
        if not all(math.isfinite(part.nearest) for part in parts):
            return Target(math.inf, 0.0)
        weights = list(mixture.values())
        exact = as_number(dot([part.exact for part in parts], weights))
        allowance = dot([part.allowance for part in parts], list(map(abs, weights)))
        return Target(rough(exact), allowance, exact)

    def forms(self) -> Forms:
        return ((mistake, partial(self._replayed, replay)) for mistake, replay in self.truth.forms)

    def _replayed(self, replay: Replay, key: Key) -> float | None:
        mixture = self._mixture(key)
        return float(dot([*map(replay, mixture)], [*mixture.values()])) if mixture else replay(key)

    def _mixture(self, key: Key) -> dict[Key, Fraction]:
        """A number on another scale than the loop's own, as a weighted sum of the loop's."""
        kind, step, *index = key
        if kind in LOSSES and (data := self.run.data):
            return {("losses", step): LOSSES[kind].scale(self.run.n) / data.loss.scale(self.run.n)}
        row = self.back[index[0]] if self.back and index else ()
        return {("points", step, i): weight for i, weight in enumerate(row)}


def check_run(run: Trace, text: str, precision: Precision = FLOAT64) -> Check:
    if run.settings.rate is None:
        raise Error("give the rate that your loop uses: no other can be checked against")
    printout = Printout(text, run)
    layouts = printout.layouts()
    steps = [history.steps for layout in layouts for history in layout.histories]
    last, asked = min(max(each[-1] for each in steps) + 1, LAST_STEP), max(map(len, steps))

    _refuse_too_much(run, last, asked)

    def readings(precision: Precision) -> list[Reading]:
        variants = _variants(run, last, asked, precision)
        return [variant.reading(layout) for variant in variants for layout in layouts]

    check = Check(run, readings, precision, printout.ignored)
    meant = check.reading.run or run
    check.result = Trace(meant.problem, meant.settings._replace(steps=check.claims[-1].key[1]))
    if check:
        check.remarks += _about_the_run(check.result, check)
    elif not check.causes:
        check.remarks += [SINGLE_PRECISION] if check.is_single else _about_the_numbers(check, run)
    return check


def _refuse_too_much(run: Trace, last: int, asked: int) -> None:
    if asked > MAX_LINES:
        raise Error(f"at most {MAX_LINES:,} steps are graded: give the first ones and the last")
    if (run.batch or not run.quadratic) and (last > MAX_WALK + 1 or asked * last > MAX_WORK):
        raise Error(
            f"with batches or beyond degree 2, the last step may be {MAX_WALK:,}, and that times"
            f" the number of lines {MAX_WORK:,}: give fewer steps"
        )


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
        if any(math.isfinite(claim.got) for claim in check.claims):
            return [f"The code is right, but {why}."]
        if "loss" not in run.settings.pinned and (calmer := converging_losses(run)):
            raise Error(
                f"right code overflows here under {run.loss} but not under {calmer[0]}:"
                " give --loss, or the first few steps"
            )
        return [f"Right code overflows here too: {why}. To check the code, give its first steps."]
    return ["The code is right, but the run has not converged."] * (run.converged is False)


def _about_the_numbers(check: Check, run: Trace) -> list[str]:
    """What is known, where no mistake in the catalogue fits."""
    evidence, claims = check.reading.evidence, check.claims
    for shift, word in ((-1, "fewer"), (1, "more")):
        moved = [c._replace(key=(c.key[0], c.key[1] + shift, *c.key[2:])) for c in claims]
        if (
            moved[0].key[1] >= 0
            and check.reading._replace(evidence=evidence._replace(claims=moved)).passes
        ):
            return [f"These are the right numbers for one step {word}."]
    if run.batch and all(evidence.is_right(claim) for claim in claims if claim.key[0] == "points"):
        raise Error(
            "these losses are not those of all the rows, and those of a batch cannot be graded:"
            " give the parameters alone"
        )
    if not math.isfinite(claims[-1].got):
        return ["The exact run stays finite here. Print the first few steps to see where it parts."]
    return _ratios(evidence) or _assumed(check, run)


def _assumed(check: Check, run: Trace) -> list[str]:
    """Right code fails too if it is held against another run than its own."""
    if check.wrong != check.claims[0]:
        return []
    steps = "--steps, " * (check.claims[0].key[1] >= run.settings.steps - 1)
    scaling = " (--standardize leaves y alone)" * bool(run.data and run.data.scaling)
    return [
        f"Even the first value is wrong. Are {steps}--start and --rate those of your loop"
        f"{f', and its data scaled alike{scaling}' if run.data else ''}?"
    ]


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
