"""Which cases a run asks."""

from collections.abc import Iterable, Sequence
from itertools import chain, zip_longest
from typing import NamedTuple

from refreg.errors import Error, unknown
from refreg.oracle.cases import Case, golden_cases
from refreg.oracle.operations import LEVELS, OPERATIONS
from refreg.oracle.targets import FLOAT64, Precision


class Selection(NamedTuple):
    ops: Sequence[str] = tuple(OPERATIONS)
    levels: Sequence[str] = LEVELS
    suite: int | None = None  # the newest version to take cases from
    ids: Sequence[str] = ()
    random: int = 0
    seed: int = 0
    precision: Precision = FLOAT64

    def fixed(self) -> list[Case]:
        """The cases that are named, or else the golden ones.

        >>> [case.id for case in Selection(["mean"], ["edge"]).fixed()][:2]
        ['mean/empty', 'mean/one-row']
        """
        cases = [case for case in find_cases(self.ids) if self._admits(case)]
        if not cases:
            raise Error("these options leave no case to run")
        return [case.at(self.precision) for case in cases]

    def fresh(self, ops: Iterable[str]) -> list[Case]:
        """The random cases, shared among these operations."""
        if not self.random:
            return []
        from refreg.oracle.making.suite import random_cases

        cases = random_cases(self.random, self.seed, list(ops), self.levels)
        return [case.at(self.precision) for case in cases]

    def _admits(self, case: Case) -> bool:
        recent = self.suite is not None and case.since > self.suite
        return case.op in self.ops and case.level in self.levels and not recent


def find_cases(ids: Iterable[str]) -> list[Case]:
    """The golden or random cases with these ids; with no ids, every golden case."""
    known = {case.id: case for case in golden_cases()}
    return [known.get(name) or _random(name, known) for name in dict.fromkeys(ids) or known]


def _random(name: str, known: Iterable[str]) -> Case:
    if "@" not in name:
        raise unknown("case", name, known)
    from refreg.oracle.making.suite import random_case

    return random_case(name)


def in_turns(cases: Sequence[Case]) -> list[Case]:
    """A case of each operation in turn, so that a run cut short has still tried them all."""
    queues = ([case for case in cases if case.op == op] for op in OPERATIONS)
    return [case for case in chain(*zip_longest(*queues)) if case]
