"""From the ways in which some numbers could be meant, to one verdict on them."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from itertools import islice
from typing import Any, NamedTuple

from refreg.descent.run import Trace
from refreg.errors import Error
from refreg.exact.values import Number
from refreg.oracle.judging.claims import Claim, Evidence, Key, Replay
from refreg.oracle.mistakes.catalogue import Mistake
from refreg.oracle.targets import FLOAT64, PRECISIONS, Precision, digits_within
from refreg.result import Result

SINGLE_BLUR = 1e-5  # a mistake made in single precision is this near to its replay

Forms = Iterable[tuple[Mistake, Replay]]


class Reading(NamedTuple):
    """One way to understand the numbers: what each stands for, and under which conventions."""

    evidence: Evidence
    conventions: Sequence[str]  # in words; the usual ones go without saying
    forms: Callable[[], Forms]  # every mistake, replayed under these conventions
    name: Callable[[Key], tuple[str, int | None]]  # what a key is called, and its step
    unlikely: bool = False  # taken only if it passes, or a mistake explains it
    run: Trace | None = None  # under these conventions

    @property
    def is_graded(self) -> bool:
        return any(self.evidence.targets(claim.key) for claim in self.evidence.claims)

    @property
    def is_whole(self) -> bool:
        return all(self.evidence.targets(claim.key) for claim in self.evidence.claims)

    @property
    def passes(self) -> bool:
        return self.evidence.first_wrong is None and self.is_graded

    @property
    def distance(self) -> float:
        """How unlike the truth it is: 0 if all is right, and up to 1 for each of its numbers."""
        sampled = list(islice(self.evidence.claims, 24))
        return sum(map(self._error, sampled)) / len(sampled)

    def _error(self, claim: Claim) -> float:
        target = self.evidence.targets(claim.key)
        if target is None or self.evidence.is_right(claim):
            return 0.0
        off = abs(claim.got - target.nearest) / (abs(claim.got) + abs(target.nearest))
        return 0.5 + off / 2 if math.isfinite(off) else 1.0

    def mistakes(self, rivals: Sequence[Evidence]) -> list[Mistake]:
        """`rivals` hold the same claims against other conventions. A replay must stand out from
        each of their truths: a scaled gradient is often just right code for another loss."""
        found = (
            mistake
            for mistake, replay in self.forms()
            if self.evidence.is_explained_by(replay) and all(e.agrees_with(replay) for e in rivals)
        )
        return list(dict.fromkeys(found))


Readings = Callable[[Precision], Sequence[Reading]]  # with the most usual first


class Compared(NamedTuple):
    name: str
    step: int | None
    got: str  # as it was typed
    expected: Number | None
    allowance: float | None
    status: str  # "passed", "failed" or "skipped"
    digits_right: float | None


class Doubt(NamedTuple):
    """Mistakes that fit the typed digits as well as the right answer does."""

    mistakes: list[str]
    more_digits: int


class Check(Result):
    """True if every number that could be graded is right. Its JSON adds to that of `result`."""

    presenter = "check"

    def __init__(
        self, result: Result, readings: Readings, precision: Precision, ignored: Sequence[str]
    ) -> None:
        self.result, self.ignored = result, list(ignored)
        self.remarks: list[str] = []
        every = readings(precision)
        self.reading, self.causes = _best(every)
        self.is_single = False  # whether it fails as binary64, but would pass as binary32
        if precision is FLOAT64 and not self.causes and not self.reading.passes:
            self.is_single = any(r.passes and r.is_whole for r in readings(_usual_single(result)))
            if not self.is_single:
                self.reading, self.causes = _explained(every, SINGLE_BLUR) or (self.reading, [])
        self.conventions = list(self.reading.conventions)
        self.claims = list(self.reading.evidence.claims)
        self.wrong = self.reading.evidence.first_wrong
        if not any(value.status != "skipped" for value in self.values):
            raise Error("nothing can be graded: rounding leaves no digit of these values")
        self._fields = (
            *("status", "mistake", "mistakes", "first_wrong_step", "conventions", "remarks"),
            *("doubt", "ignored", "values", *result._fields),
        )

    def __getattr__(self, name: str) -> Any:
        if name in vars(self).get("_fields", ()):
            return getattr(self.result, name)
        raise AttributeError(f"a check has no attribute {name!r}")

    def __bool__(self) -> bool:
        return self.wrong is None

    @property
    def status(self) -> str:
        return "passed" if self else "failed"

    @property
    def mistakes(self) -> list[str]:
        return [mistake.name for mistake in self.causes]

    @property
    def mistake(self) -> str | None:
        return self.causes[0].name if self.causes else None

    @property
    def first_wrong_step(self) -> int | None:
        return self.reading.name(self.wrong.key)[1] if self.wrong else None

    @cached_property
    def values(self) -> list[Compared]:
        return list(map(self._compared, self.claims))

    @cached_property
    def doubt(self) -> Doubt | None:
        if not self:
            return None
        evidence, needed = self.reading.evidence, dict[str, int]()
        for mistake, replay in self.reading.forms():
            if evidence.agrees_with(replay) and (digits := _telling_digits(evidence, replay)):
                needed[mistake.name] = max(digits, needed.get(mistake.name, 0))
        return Doubt(list(needed), max(needed.values())) if needed else None

    def _compared(self, claim: Claim) -> Compared:
        evidence, (name, step) = self.reading.evidence, self.reading.name(claim.key)
        if (target := evidence.targets(claim.key)) is None:
            return Compared(name, step, claim.text, None, None, "skipped", None)
        right = evidence.is_right(claim)
        digits = None if right else digits_within(abs(claim.got - target.nearest), target.nearest)
        status = "passed" if right else "failed"
        return Compared(name, step, claim.text, target.exact, target.allowance, status, digits)


def _best(readings: Sequence[Reading]) -> tuple[Reading, list[Mistake]]:
    """The first that is right; else the first that a mistake explains; else the least wrong."""
    if right := next((reading for reading in readings if reading.passes), None):
        return right, []
    graded = [reading for reading in readings if reading.is_graded] or readings
    return _explained(graded) or (min(graded, key=lambda r: (r.unlikely, round(r.distance, 2))), [])


def _explained(
    readings: Sequence[Reading], blur: float = 0.0
) -> tuple[Reading, list[Mistake]] | None:
    """The first reading that a mistake explains, and every mistake that explains any."""
    blurred = [r._replace(evidence=r.evidence._replace(blur=blur)) for r in readings]
    rivals: defaultdict[int, list[Evidence]] = defaultdict(list)
    for reading in blurred:
        rivals[id(reading.evidence.claims)].append(reading.evidence)
    if any(reading.passes for reading in blurred):
        return None
    found = [(r, causes) for r in blurred if (causes := r.mistakes(rivals[id(r.evidence.claims)]))]
    every = dict.fromkeys(mistake for _, causes in found for mistake in causes)
    return (found[0][0], list(every)) if found else None


def _usual_single(result: Result) -> Precision:
    """Binary32 as it usually errs, by √n roundings, where an allowance is for the worst n."""
    single, n = PRECISIONS["float32"], getattr(result, "n", 0)
    return single._replace(unit=single.unit * (100 + math.sqrt(n)) / (100 + n))


def _telling_digits(evidence: Evidence, replay: Replay) -> int | None:
    """How many more typed digits would tell a replay from the truth, if any would."""
    needed = []
    for claim in evidence.claims:
        target, value = evidence.targets(claim.key), replay(claim.key)
        if target and value is not None and claim.unit:
            gap = abs(value - target.nearest)
            if 10 * target.allowance < gap < math.inf:
                needed.append(max(1, math.ceil(math.log10(2 * claim.unit) - math.log10(gap))))
    return min(needed, default=None)
