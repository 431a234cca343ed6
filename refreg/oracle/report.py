"""What a run found."""

import shlex
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from copy import copy
from functools import cached_property
from typing import NamedTuple, Self

from refreg.oracle.examining import prominence
from refreg.oracle.judging.causes import CAUSES, NUMERICAL
from refreg.oracle.judging.grading import Graded, Miss
from refreg.oracle.mistakes.catalogue import Mistake
from refreg.oracle.operations import LEVELS, OPERATIONS, Inputs
from refreg.oracle.targets import PRECISIONS
from refreg.result import Result

EXPECTED_FAILURE = "expected failure"
GIVEN_ARRAYS = "It was given NumPy arrays, as it would not take lists."


class Subject(NamedTuple):
    """What was graded, and how to grade it again."""

    name: str
    words: Sequence[str] = ()  # of `refreg verify`; or, for functions in hand, of a call
    in_python: bool = False

    @classmethod
    def of_functions(cls, functions: Mapping[str, object], options: Mapping[str, object]) -> Self:
        words = [f"{op}={_as_typed(function)}" for op, function in functions.items()]
        more = [f"{name}={value!r}" for name, value in options.items() if value]
        return cls(", ".join(words), [*words, *more], in_python=True)

    def reproduce(self, case_id: str) -> str:
        if self.in_python:
            return f"refreg.verify({', '.join(self.words)}, cases={case_id!r})"
        return shlex.join(["refreg", "verify", "--case", case_id, *self.words])


def _as_typed(function: object) -> str:
    if isinstance(function, tuple):
        return f"({_as_typed(function[0])}, {function[1]!r})"
    return name if (name := getattr(function, "__name__", "")).isidentifier() else "f"


class Tally(NamedTuple):
    passed: int
    failed: int
    skipped: int

    @classmethod
    def of(cls, results: Sequence[Graded]) -> Self:
        counts = Counter(result.status for result in results)
        return cls(*(counts[status] for status in cls._fields))


class Verdict(NamedTuple):
    op: str
    verdict: str
    levels: dict[str, Tally]
    graded: list[str]  # the values that were compared
    mistakes: list[str]
    conventions: list[str]  # its departures from the table, in words

    @property
    def whole(self) -> bool:
        return {*self.graded} >= {*OPERATIONS[self.op].values}


class Group(NamedTuple):
    """The failures of one operation that have one cause, and the smallest of them."""

    op: str
    cause: str
    cases: int
    id: str
    shows: str
    inputs: Inputs
    shrunk: bool
    miss: Miss | None
    note: str
    mistakes: Sequence[Mistake]
    remarks: list[str]  # what is known, where no mistake fits
    reproduce: str


class Report(Result):
    """True if the run succeeded: something was graded, and nothing failed or was left out."""

    presenter = "report"
    _fields = (
        *("implementation", "suite", "precision", "ok", "passed", "failed", "skipped"),
        *("expected_failures", "problems", "operations", "failures", "cases", "stderr"),
    )

    def __init__(
        self,
        subject: Subject,
        cases: Sequence[Graded],
        precision: str = "float64",
        required: Collection[str] = (),
        known: Collection[str] = (),
        witnesses: Sequence[Graded] = (),
    ) -> None:
        """`required` operations must not be skipped. `known` holds the ids expected to fail."""
        self.subject, self.implementation, self.cases = subject, subject.name, cases
        self.precision, self.required, self.stderr = precision, required, ""
        self._seen = [*map(copy, cases), *witnesses]  # as they were, expected or not
        self.suite = max(result.case.since for result in cases)
        for result in cases:
            if result.id in known:
                _expect_failure(result)
        self.passed, self.failed, self.skipped = Tally.of(cases)
        self.expected_failures = sum(map(_is_known, cases))

    @property
    def ok(self) -> bool:
        return not self.failed and not self.problems

    def __bool__(self) -> bool:
        return self.ok

    @property
    def problems(self) -> list[str]:
        """What fails the run, apart from its cases."""
        graded = {verdict.op for verdict in self.operations}
        if not graded:
            return ["Nothing was graded."]
        return [f"{op} was asked for, but skipped." for op in self.required if op not in graded]

    @property
    def unimplemented(self) -> list[str]:
        asked = {result.op for result in self.cases} - {verdict.op for verdict in self.operations}
        return [op for op in OPERATIONS if op in asked]

    @cached_property
    def operations(self) -> list[Verdict]:
        """A verdict for each operation that was graded."""
        by_op = {op: [result for result in self.cases if result.op == op] for op in OPERATIONS}
        graded = {r.op for r in self.cases if r.status != "skipped" or r.cause}
        return [_verdict(op, results) for op, results in by_op.items() if op in graded]

    @cached_property
    def failures(self) -> list[Group]:
        groups = defaultdict(list)
        for result in self.cases:
            if result.status == "failed":
                groups[result.op, result.cause or ""].append(result)
        ranked = sorted(groups, key=lambda key: min(map(_gravity, groups[key])))
        return [self._group(cause, groups[op, cause]) for op, cause in ranked]

    def _group(self, cause: str, failures: Sequence[Graded]) -> Group:
        from refreg.oracle.judging.remarks import remarks

        first = min(failures, key=prominence)
        shown, command = first.shrunk or first, self.subject.reproduce(first.id)
        case, shrunk = shown.case, shown is not first
        every = [result for result in self._seen if result.op == case.op]
        known = remarks(first, failures, every, PRECISIONS[self.precision])
        return Group(
            *(case.op, cause, len(failures), case.id, case.shows, case.inputs, shrunk),
            *(shown.miss, shown.note, first.causes, known, command),
        )


def _expect_failure(result: Graded) -> None:
    """A known failure is set aside, and keeps its cause. One that has been mended fails."""
    if result.status == "failed":
        result.status, result.note = "skipped", EXPECTED_FAILURE
    elif result.status == "passed":
        result.status, result.cause = "failed", "unexpected pass"


def _is_known(result: Graded) -> bool:
    return result.status == "skipped" and result.cause is not None


def _gravity(failure: Graded) -> tuple[int, int]:
    """What to mend first: the lowest level, and within it the earliest cause."""
    return LEVELS.index(failure.level), list(CAUSES).index(failure.cause or "")


def _verdict(op: str, results: Sequence[Graded]) -> Verdict:
    at = {level: [result for result in results if result.level == level] for level in LEVELS}
    levels = {level: Tally.of(found) for level, found in at.items() if found}
    compared = {name for result in results for name in result.graded}
    names = [name for name in OPERATIONS[op].values if name in compared]
    mistakes = list(dict.fromkeys(name for result in results for name in result.mistakes))
    conventions = results[0].conventions.in_words() if compared else []
    conventions += [GIVEN_ARRAYS] * any("arrays" in result.reply.unsaid for result in results)
    return Verdict(op, _in_words(results, levels), levels, names, mistakes, conventions)


def _in_words(results: Sequence[Graded], levels: dict[str, Tally]) -> str:
    failures = [result for result in results if result.status == "failed"]
    if not failures:
        return "as expected" if any(map(_is_known, results)) else "passes"
    if named := next((failure.mistakes for failure in failures if failure.causes), None):
        return " or ".join(named)
    first = min(failures, key=_gravity)
    if first.level == "hard" and first.cause in NUMERICAL:
        right = "basic" in levels and levels["basic"].passed
        return "right formula, loses digits" if right else "loses digits"
    if first.level == "edge" and first.cause != "unexpected pass":
        return "fails only at the edge" if len(levels) > 1 else "fails at the edge"
    return first.cause or ""
