"""A whole run: ask, grade, explain, and shrink what random cases found."""

from collections import defaultdict
from collections.abc import Sequence

from refreg.oracle.cases import Case, golden_cases
from refreg.oracle.causes import explain
from refreg.oracle.grading import Graded, grade
from refreg.oracle.protocol import Ask, Reply
from refreg.oracle.selection import Selection, in_turns

UNSHRUNK = ("hang", "unflushed", "flood", "not asked", "no answer")  # each attempt costs too much
NO_DIGITS = Reply("skip", note="this precision leaves no digit to check")


class Examiner:
    """Grades one implementation, and remembers which values it gives for each operation."""

    def __init__(self, ask: Ask) -> None:
        self.ask = ask
        self.offered: defaultdict[str, set[str]] = defaultdict(set)
        self._probed: set[str] = set()

    def run(self, selection: Selection, live: bool = True) -> list[Graded]:
        """`live` says that it can answer inputs other than those of the selection."""
        results = self.grade_all(selection.fixed())
        implemented = {result.op for result in results if result.reply.kind != "skip"}
        ops = [op for op in selection.ops if op in implemented or not live]
        results += self.grade_all(selection.fresh(ops))
        explain(results)
        if live:
            self._shrink_groups(results, selection)
        return results

    def grade_all(self, cases: Sequence[Case]) -> list[Graded]:
        replies = {case.id: self._reply(case) for case in in_turns(cases)}
        return [self._graded(case, replies[case.id]) for case in cases]

    def grade_one(self, case: Case) -> Graded:
        return self._graded(case, self._reply(case))

    def _reply(self, case: Case) -> Reply:
        reply = self.ask(case) if case.expected else NO_DIGITS
        self.offered[case.op].update(reply.values)
        return reply

    def _graded(self, case: Case, reply: Reply) -> Graded:
        """A refusal is judged by the values that it withholds. An easy case shows which."""
        unsure = reply.kind == "refused" and not self.offered[case.op]
        if unsure and case.op not in self._probed:
            self._probed.add(case.op)
            self._reply(next(easy for easy in golden_cases() if easy.op == case.op))
        return grade(case, reply, self.offered[case.op])

    def _shrink_groups(self, results: Sequence[Graded], selection: Selection) -> None:
        """Shrink the smallest random failure of each operation and cause."""
        found = [r for r in results if "@" in r.id and r.cause and r.cause not in UNSHRUNK]
        smallest = {(r.op, r.cause): r for r in sorted(found, key=prominence, reverse=True)}
        for failure in smallest.values():
            from refreg.oracle.shrinking import shrink

            failure.shrunk = shrink(failure, self.grade_one, selection.precision)


def prominence(failure: Graded) -> tuple[bool, tuple[int, int]]:
    """The failure to show first: a basic one if there is any, and the smallest."""
    return failure.level != "basic", (failure.shrunk or failure).case.size
