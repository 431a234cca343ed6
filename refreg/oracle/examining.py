"""A whole run: ask, find the conventions, grade, explain, and shrink what random cases found."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import islice, takewhile

from refreg.descent.objectives import LOSSES
from refreg.oracle.cases import Case, golden_cases
from refreg.oracle.judging.causes import explain
from refreg.oracle.judging.conventions import Conventions, possible
from refreg.oracle.judging.grading import Graded, grade
from refreg.oracle.operations import OPERATIONS
from refreg.oracle.running.protocol import Ask, Reply
from refreg.oracle.selection import Selection, in_turns
from refreg.oracle.targets import FLOAT64, Precision

UNSHRUNK = ("hang", "unflushed", "flood", "not asked", "no answer")  # each attempt costs too much
NO_DIGITS = Reply("skip", note="this precision or loss leaves nothing to check")
USUAL = Conventions()
QUICK = 150  # rows and steps together


class Examiner:
    """Grades one implementation, and remembers its values and conventions for each operation.

    `live` says that it can answer other inputs than those set. `loss` puts every case under that
    one. `strict` allows no convention of order, history or divisor.
    """

    def __init__(
        self,
        ask: Ask,
        precision: Precision = FLOAT64,
        *,
        live: bool = True,
        loss: str | None = None,
        strict: bool = False,
    ) -> None:
        self.ask, self.precision, self.live = ask, precision, live
        self.loss, self.strict = loss, strict
        self.witnesses: list[Graded] = []  # easy cases, asked only to explain a failure
        self.offered: defaultdict[str, set[str]] = defaultdict(set)
        self.conventions: dict[str, Conventions] = {}
        self._probed: set[str] = set()
        self._own_loss = loss
        self._is_alone = False  # whether the cases are too few to show its conventions

    def run(self, selection: Selection) -> list[Graded]:
        self._is_alone = bool(selection.ids)
        results = self.grade_all(selection.fixed())
        implemented = {result.op for result in results if result.reply.kind != "skip"}
        fresh = self.grade_all(selection.fresh(op for op in selection.ops if op in implemented))
        if any(result.reply.kind == "missing" for result in fresh):  # --requests asks for them all
            fresh = self.grade_all(selection.fresh(selection.ops))
        results += fresh
        self.explain(results)
        if self.live:
            self._shrink_groups(results)
        return results

    def explain(self, results: Sequence[Graded]) -> None:
        """A few cases can mislead, so a wrong number is seen beside its operation's easy ones."""
        wrong, asked = {r.op for r in results if r.miss}, {result.id for result in results}
        easy = (c for c in golden_cases() if c.op in wrong and c.level == "basic")
        unasked = (c for c in easy if c.id not in asked and c.size[0] < QUICK)
        self.witnesses = self.grade_all([case.at(self.precision) for case in unasked])
        explain([*results, *self.witnesses], self.precision)

    def grade_all(self, cases: Sequence[Case]) -> list[Graded]:
        asked = {}
        for case in in_turns(cases):
            asked[case.id] = self._asked(case)
            reply = asked[case.id][-1]
            if case.op not in self.conventions and self._is_in_doubt(case, reply):
                self._detect(case.op, reply)
        results = []
        for case in cases:
            kept, put, reply = asked[case.id]
            if kept != self.conventions.get(case.op, USUAL):  # one convention holds throughout
                kept, put, reply = self._asked(case)
            results.append(self._graded(put, reply))
            results[-1].conventions, results[-1].as_set = kept, put.inputs == case.inputs
        return results

    def grade_one(self, case: Case) -> Graded:
        return self.grade_all([case])[0]

    def _asked(self, case: Case) -> tuple[Conventions, Case, Reply]:
        """The case in the implementation's terms, and the reply in ours."""
        kept = self.conventions.get(case.op, USUAL)
        put = kept.translated(case, self.precision)
        reply = (
            self.ask(put._replace(inputs=kept.handed(put.inputs))) if put.expected else NO_DIGITS
        )
        self.offered[case.op].update(reply.values)
        return kept, put, reply._replace(values=kept.understood(put, reply.values))

    def _detect(self, op: str, reply: Reply) -> None:
        if "loss" in reply.unsaid:
            self._find_own_loss(op)
        unsaid = [*reply.unsaid, *["loss"] * self._is_pinned(op)]
        every = possible(op, unsaid, [self._own_loss] if self._own_loss else LOSSES, self.live)
        options = [each for each in every if not (self.strict and each.is_optional)]
        self.conventions[op] = self._likeliest(op, options) if options[1:] else options[0]

    def _find_own_loss(self, op: str) -> None:
        """A cost and its descent must agree, whichever of them this run has cases for."""
        for earlier in takewhile(op.__ne__, OPERATIONS):
            unseen = "loss" in OPERATIONS[earlier].inputs and earlier not in self.conventions
            if unseen and not self._own_loss:
                self.grade_all([_first_case(earlier)])

    def _likeliest(self, op: str, options: Sequence[Conventions]) -> Conventions:
        from refreg.oracle.judging.detecting import PROBES, detect, probes

        pinned = {"loss": self.loss} if self._is_pinned(op) else {}
        asked = ((c, self.ask(c._replace(inputs={**c.inputs, **pinned}))) for c in probes(op))
        answers = islice(((case, reply.values) for case, reply in asked if reply.values), PROBES)
        found, is_sure = detect(options, list(answers))
        if is_sure and found.loss:
            self._own_loss = found.loss
        return found

    def _is_pinned(self, op: str) -> bool:
        return bool(self.loss) and "loss" in OPERATIONS[op].inputs

    def _is_in_doubt(self, case: Case, reply: Reply) -> bool:
        """Whether a convention could matter: it is not told everything, or a number is wrong."""
        untold = {"loss", "start"} & {*reply.unsaid}
        alone = self._is_alone and reply.values
        return bool(untold or alone or self._is_pinned(case.op) or grade(case, reply).miss)

    def _graded(self, case: Case, reply: Reply) -> Graded:
        """A refusal is judged by the values that it withholds. An easy case shows which."""
        unsure = reply.kind == "refused" and not self.offered[case.op]
        if unsure and case.op not in self._probed:
            self._probed.add(case.op)
            self._asked(_first_case(case.op))
        return grade(case, reply, self.offered[case.op])

    def _shrink_groups(self, results: Sequence[Graded]) -> None:
        """Shrink the smallest random failure of each operation and cause."""
        found = [r for r in results if "@" in r.id and r.cause and r.cause not in UNSHRUNK]
        smallest = {(r.op, r.cause): r for r in sorted(found, key=prominence, reverse=True)}
        for failure in smallest.values():
            from refreg.oracle.judging.shrinking import shrink

            failure.shrunk = shrink(failure, self.grade_one, self.precision)


def _first_case(op: str) -> Case:
    return next(case for case in golden_cases() if case.op == op)


def prominence(failure: Graded) -> tuple[bool, bool, tuple[int, int]]:
    """The failure to show first: a basic one and an explained one if there is any; the smallest."""
    return failure.level != "basic", not failure.causes, (failure.shrunk or failure).case.size
