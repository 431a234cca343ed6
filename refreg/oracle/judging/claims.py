"""Somebody's numbers, one at a time, and whether a replayed computation accounts for them."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable
from itertools import islice
from typing import Any, NamedTuple

from refreg.oracle.targets import FLOAT64, Precision, Target

Key = tuple[Any, ...]  # such as ("points", step, parameter), ("losses", step) or ("sse",)
Replay = Callable[[Key], float | None]  # None where it says nothing about that value
Targets = Callable[[Key], Target | None]  # None where the value cannot be graded

TELLING_DIGITS = 3  # with fewer, one of the many replays will match by chance
HUGE = 1e140  # beyond this a product or two overflows, and inf or nan is what floats give


class Claim(NamedTuple):
    """A number. `unit` is the place value of its last typed digit, and 0 if it was not typed."""

    key: Key
    got: float
    unit: float = 0.0
    text: str = ""

    def fits(self, value: float, allowance: float) -> bool:
        """Whether the value, give or take the allowance, rounds or is cut short to this.

        >>> [Claim((), 0.1, 0.1).fits(value, 1e-15) for value in (0.04, 0.05, 0.19, 0.2)]
        [False, True, True, False]
        """
        if not math.isfinite(self.got) or not math.isfinite(value):
            return not (math.isfinite(self.got) or abs(value) < HUGE)
        off = abs(value - self.got)
        outwards = abs(value) > abs(self.got) and value * math.copysign(1, self.got) > 0
        return off <= self.unit / 2 + allowance or (outwards and off < self.unit - allowance)


class Evidence(NamedTuple):
    """Claims about one problem, earliest first, and what they should have been."""

    claims: Iterable[Claim]  # which can be gone through again and again
    targets: Targets
    precision: Precision = FLOAT64
    blur: float = 0.0  # a share of each number that is forgiven besides

    def is_right(self, claim: Claim) -> bool:
        target = self.targets(claim.key)
        return target is None or self._fits(claim, target.nearest, target.allowance)

    def _fits(self, claim: Claim, value: float, allowance: float) -> bool:
        return claim.fits(value, allowance + self.blur * abs(claim.got))

    @property
    def first_wrong(self) -> Claim | None:
        return next((claim for claim in self.claims if not self.is_right(claim)), None)

    def agrees_with(self, replay: Replay) -> bool:
        """A replay must match to within a sliver of its own distance from the truth.

        A fixed tolerance would let any mistake that also converges explain any small error.
        And a truth that has run away lends neither its distance nor its allowance to small numbers.
        """
        first = [claim for claim in islice(self.claims, 6) if math.isfinite(claim.got)]
        distances: defaultdict[str, float] = defaultdict(float)
        for claim in self.claims:
            target, kind = self.targets(claim.key), claim.key[0]
            if target is None or (value := replay(claim.key)) is None:
                continue
            reach = max([abs(value), *(abs(c.got) for c in first if c.key[0] == kind)])
            if math.isfinite(value):
                distances[kind] = max(distances[kind], min(reach, abs(value - target.nearest)))
            share = reach / abs(target.nearest) if abs(target.nearest) > 10 * reach > 0 else 1
            sliver = math.sqrt(self.precision.unit) * distances[kind]
            if not self._fits(claim, value, target.allowance * share + sliver):
                return False
        return True

    def is_explained_by(self, replay: Replay) -> bool:
        """Whether it agrees, and on enough wrong digits. Too much ends in nan for that to count."""
        if not self.agrees_with(replay):
            return False
        digits = 0.0
        for claim in self.claims:
            if math.isfinite(claim.got) and not self.is_right(claim):
                digits += _shared_digits(claim, replay(claim.key))
            if digits >= TELLING_DIGITS:
                return True
        return False


def _shared_digits(claim: Claim, value: float | None) -> float:
    """How many digits a claim has in common with a value that fits it."""
    if value is None:
        return 0
    if claim.unit <= abs(claim.got) * 1e-9 or math.isclose(
        claim.got, value, abs_tol=claim.unit * 1e-9
    ):
        return math.inf
    return max(0, math.log10(abs(claim.got) / claim.unit + 0.5) // 1 + 1)
