"""What is known of failures that no mistake explains."""

import math
from collections.abc import Iterator, Sequence

from refreg.oracle.judging.claims import Claim, Evidence, Key
from refreg.oracle.judging.diagnosing import WITNESSES
from refreg.oracle.judging.grading import Graded, grade
from refreg.oracle.judging.observations import (
    SINGLE_PRECISION,
    common_ratio,
    dropped_column,
    offset_digits,
)
from refreg.oracle.judging.replays import evidence_of, model_for
from refreg.oracle.operations import OPERATIONS
from refreg.oracle.references.columns import moments_of
from refreg.oracle.targets import FLOAT64, PRECISIONS, Precision, Target

NEEDS_A_SHAPE = (
    "If the function takes a column of ones, one plain x, or returns other things,"
    " give its call shape, as in name(X1, y, …) -> …"
)
UNREADABLE = "Its result does not hold these values. A call shape says what it is: name -> …"
RETURNS_NOTHING = "It returns None: return the result, rather than print it."
FROM_ZEROS = "It is given no start, so it is graded as if it began from zeros."
STOPS_EARLY = "Its history ends early. If a tolerance stops the loop, take every step instead."
MISREAD = "What is read as {0} is the right {1}. If that is meant, say so: name -> {1}"


def remarks(
    shown: Graded, group: Sequence[Graded], every: Sequence[Graded], precision: Precision
) -> list[str]:
    """What is known of a group of failures that no mistake explains. `every` is its operation's."""
    if shown.causes:
        return []
    basic = [result for result in every if result.level == "basic" and result.status != "skipped"]
    if of_the_call := next(_of_the_call(shown, basic), None):
        return [of_the_call]
    if _stops_early(shown, basic):
        return [STOPS_EARLY]
    if not shown.miss or shown.miss.kind == "length":
        return []
    found = _in_common(basic, precision) if shown.level == "basic" else _offsets(group)
    model = model_for(shown.op, shown.case.inputs)
    claims = evidence_of(shown.case, shown.reply.values).claims
    got = {claim.key[1]: claim for claim in claims if claim.key[0] == "coefficients"}
    said = (model and dropped_column(model, got)) or next(found, None)
    if isinstance(said, str):
        return [said]
    return [FROM_ZEROS] * (shown.conventions.from_zeros and shown.level == "basic")


def _of_the_call(shown: Graded, basic: Sequence[Graded]) -> Iterator[str]:
    """Where a Python function may be right, and called or read wrongly."""
    unsaid = shown.reply.unsaid
    if "result" in unsaid and shown.miss:
        yield RETURNS_NOTHING
    if "function" in unsaid and shown.cause == "garbage":
        yield UNREADABLE
    if "names" in unsaid and len(shown.reply.values) == 1 and shown.miss and basic:
        (read,) = shown.reply.values
        depths = OPERATIONS[shown.op].values
        for name in (name for name in depths if name != read and depths[name] == depths[read]):
            if all(_passes_as(result, read, name) for result in basic):
                yield MISREAD.format(read, name)
    if "shape" in unsaid and "rows" in OPERATIONS[shown.op].inputs and _is_misfit(shown):
        passes = any(result.status == "passed" for result in basic)
        if not passes and 2 * sum(map(_is_misfit, basic)) > len(basic):
            yield NEEDS_A_SHAPE


def _is_misfit(result: Graded) -> bool:
    """Whether it raised an error, or gave a list of the wrong length."""
    return (
        result.miss.kind == "length" if result.miss else result.reply.kind in ("refused", "error")
    )


def _stops_early(shown: Graded, basic: Sequence[Graded]) -> bool:
    """Whether a history is short here, though it is whole in other runs."""
    lengths = (len(shown.reply.values[n]) for n in ("points", "losses") if n in shown.reply.values)
    is_short = any(1 < length <= shown.case.inputs["steps"] for length in lengths)
    return is_short and 2 * sum(result.status == "passed" for result in basic) > len(basic)


def _passes_as(result: Graded, read: str, name: str) -> bool:
    values = result.reply.values
    renamed = result.reply._replace(values={name: values.get(read)})
    return read in values and grade(result.case, renamed).status != "failed"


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
    bounds = ((abs(c.got - targets[c.key].nearest), targets[c.key].allowance) for c in wrong)
    shares = sorted(error / allowed if allowed else math.inf for error, allowed in bounds)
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
