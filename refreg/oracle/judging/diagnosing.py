"""Naming the mistake behind a run's failures."""

import math
from collections import defaultdict
from collections.abc import Sequence
from functools import cache

from refreg.oracle.cases import Case
from refreg.oracle.judging.claims import Evidence, Key, Replay
from refreg.oracle.judging.grading import Graded
from refreg.oracle.judging.replays import Form, evidence_of, replays
from refreg.oracle.operations import OPERATIONS, row_count
from refreg.oracle.targets import Precision, Slack, Target

WITNESSES = 80  # the golden cases of one operation, and some random ones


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
        if form not in forms:
            return not answered[i].miss
        return evidence.agrees_with(forms[form]) or (
            "losses" in OPERATIONS[answered[i].op].values
            and _as_unsteady(evidence, answered[i].case, form, forms[form]).agrees_with(forms[form])
        )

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


def _as_unsteady(evidence: Evidence, case: Case, form: Form, replay: Replay) -> Evidence:
    """With the allowances of the mistaken run. It magnifies its own rounding as it does a nudge
    to its start, and a parameter that has run away drowns the last digits of the others."""
    e, start = Slack(row_count(case.inputs), evidence.precision).e, case.inputs["start"]
    nudge = e * max(map(abs, start))
    start = [w + nudge / (j + 1) for j, w in enumerate(start)]
    nudged = replays(case.op, {**case.inputs, "start": start}, evidence.targets)[form]

    def target(key: Key) -> Target | None:
        if not (usual := evidence.targets(key)):
            return None
        point = (abs(replay(("points", key[1], j)) or 0.0) for j in range(len(start)))
        more = abs((nudged(key) or 0.0) - (replay(key) or 0.0)) + e * max(point)
        return usual._replace(allowance=usual.allowance + more) if math.isfinite(more) else usual

    return evidence._replace(targets=target)
