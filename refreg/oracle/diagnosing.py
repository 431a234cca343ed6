"""Naming the mistake behind a run's failures, or else saying what is known of them."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache

from refreg.oracle.claims import Claim, Evidence, Key, Replay
from refreg.oracle.grading import Graded
from refreg.oracle.observations import SINGLE_PRECISION, common_ratio, dropped_column, offset_digits
from refreg.oracle.operations import OPERATIONS
from refreg.oracle.references.columns import moments_of
from refreg.oracle.replays import Form, evidence_of, model_for, replays
from refreg.oracle.targets import FLOAT64, PRECISIONS, Precision, Target

WITNESSES = 80  # the golden cases of one operation, and some random ones
NEEDS_A_SHAPE = (
    "If the function takes a column of ones, one plain x, or returns other things,"
    " give its call shape, as in name(X1, y, …) -> …"
)


def name_mistakes(results: Sequence[Graded], precision: Precision) -> None:
    """A mistake is named only if one form of it gives every easy answer, right or wrong."""
    by_op = defaultdict(list)
    for result in results:
        if result.reply.kind == "values" and not (result.miss and result.miss.kind == "length"):
            by_op[result.op].append(result)
    for answered in by_op.values():
        if any(result.miss for result in answered):
            _name(answered, precision)


def _name(answered: Sequence[Graded], precision: Precision) -> None:
    @cache
    def tried(i: int) -> tuple[Evidence, dict[Form, Replay]]:
        case = answered[i].case
        evidence = evidence_of(case, answered[i].reply.values, precision)
        return evidence, replays(case.op, case.inputs, evidence.targets)

    def agrees(i: int, form: Form) -> bool:
        evidence, forms = tried(i)
        return evidence.agrees_with(forms[form]) if form in forms else not answered[i].miss

    level = min(result.level for result in answered if result.miss)  # basic, then edge, then hard
    easy = [i for i, r in enumerate(answered) if r.level == "basic" or r.level == level != "edge"]
    witnesses = sorted(
        easy[:WITNESSES], key=lambda i: (not answered[i].miss, answered[i].case.size)
    )
    if not witnesses or not answered[witnesses[0]].miss:
        return
    telling = (
        form
        for i in witnesses[:5]
        for form, replay in tried(i)[1].items()
        if tried(i)[0].is_explained_by(replay)
    )
    found = [form for form in dict.fromkeys(telling) if all(agrees(i, form) for i in witnesses)]
    for i, result in enumerate(answered):
        if found and result.miss and result.miss.kind != "undefined":
            result.causes = list(dict.fromkeys(form[0] for form in found if agrees(i, form)))


def remarks(
    shown: Graded, group: Sequence[Graded], every: Sequence[Graded], precision: Precision
) -> list[str]:
    """What is known of a group of failures that no mistake explains. `every` is its operation's."""
    if shown.causes:
        return []
    basic = [result for result in every if result.level == "basic" and result.status != "skipped"]
    if not shown.miss or shown.miss.kind == "length":
        hopeless = (
            all(result.status == "failed" for result in basic) and "shape" in shown.reply.unsaid
        )
        return [NEEDS_A_SHAPE] * (hopeless and "rows" in OPERATIONS[shown.op].inputs)
    found = _in_common(basic, precision) if shown.level == "basic" else _offsets(group)
    model = model_for(shown.op, shown.case.inputs)
    claims = evidence_of(shown.case, shown.reply.values).claims
    got = {claim.key[1]: claim for claim in claims if claim.key[0] == "coefficients"}
    said = (model and dropped_column(model, got)) or next(found, None)
    return [said] if isinstance(said, str) else []


def _in_common(basic: Sequence[Graded], precision: Precision) -> Iterator[str]:
    """What holds of the answers to every well-conditioned case."""
    claims: list[Claim] = []
    targets: dict[Key, Target] = {}
    for result in basic[:WITNESSES]:
        evidence = evidence_of(result.case, result.reply.values)
        for claim in evidence.claims:
            if target := evidence.targets(claim.key):
                claims.append(claim._replace(key=(result.id, *claim.key)))
                targets[claims[-1].key] = target
    evidence = Evidence(claims, targets.get)
    wrong = [claim for claim in claims if not evidence.is_right(claim)]
    if not wrong or not all(math.isfinite(claim.got) for claim in wrong):
        return
    if ratio := common_ratio(evidence):
        yield f"Every wrong value is {ratio} times the right one."
    for places in range(11) if len(wrong) > 4 else ():
        unit = 10.0**-places
        fits = (c._replace(unit=unit).fits(*targets[c.key][:2]) for c in wrong)
        if all(round(claim.got, places) == claim.got for claim in wrong) and all(fits):
            yield f"The answers are right, but rounded to {places} places: return them whole."
    wider = PRECISIONS["float32"].unit / FLOAT64.unit
    shares = sorted(abs(c.got - targets[c.key].nearest) / targets[c.key].allowance for c in wrong)
    most = 2 * sum(result.status == "failed" for result in basic) > len(basic)
    if precision is FLOAT64 and most and shares[-1] < wider < 1e4 * shares[len(shares) // 2]:
        yield SINGLE_PRECISION


def _offsets(group: Sequence[Graded]) -> Iterator[str]:
    """Whether it fails only far from zero, and the worse the further."""
    points = []
    for result in group[:WITNESSES]:
        inputs = result.case.inputs
        columns = [inputs[name] for name in ("x", "y") if name in inputs]
        columns += zip(*inputs.get("rows", []), strict=True)
        offset = offset_digits(moments_of(x=column) for column in columns)
        points.append((offset, (result.miss and result.miss.digits_right) or 0.0))
    (near, kept), (far, left) = min(points), max(points)
    if near >= 2 and far >= near + 1 and kept > left:
        yield (
            f"It loses digits as the data move from zero: {kept:.0f} are right at 1e{near:.0f}"
            f" times their spread, and {left:.0f} at 1e{far:.0f}. Subtract the mean first."
        )
