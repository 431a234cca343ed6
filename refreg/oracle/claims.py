"""Somebody's numbers, one at a time, and whether a replayed computation accounts for them."""

import math
from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from refreg.oracle.targets import FLOAT64, Precision, Target

Key = tuple[Any, ...]  # such as ("points", step, parameter), ("losses", step) or ("sse",)
Replay = Callable[[Key], float | None]  # None where it says nothing about that value
Targets = Callable[[Key], Target | None]  # None where the value cannot be graded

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
            return not (abs(self.got) < HUGE or abs(value) < HUGE)
        off = abs(value - self.got)
        outwards = abs(value) > abs(self.got) and value * math.copysign(1, self.got) > 0
        return off <= self.unit / 2 + allowance or (outwards and off < self.unit - allowance)


class Evidence(NamedTuple):
    """Claims about one problem, earliest first, and what they should have been."""

    claims: Sequence[Claim]
    targets: Targets
    precision: Precision = FLOAT64

    def is_right(self, claim: Claim) -> bool:
        target = self.targets(claim.key)
        return target is None or claim.fits(target.nearest, target.allowance)

    @property
    def first_wrong(self) -> Claim | None:
        return next((claim for claim in self.claims if not self.is_right(claim)), None)

    def agrees_with(self, replay: Replay) -> bool:
        """A replay must match to within a sliver of its own distance from the truth.

        A fixed tolerance would let any mistake that also converges explain any small error.
        """
        distances: defaultdict[str, float] = defaultdict(float)
        for claim in self.claims:
            target, kind = self.targets(claim.key), claim.key[0]
            if target is None or (value := replay(claim.key)) is None:
                continue
            if math.isfinite(distance := abs(value - target.nearest)):
                distances[kind] = max(distances[kind], distance)
            sliver = math.sqrt(self.precision.unit) * distances[kind]
            if not claim.fits(value, target.allowance + sliver):
                return False
        return True

    def is_explained_by(self, replay: Replay) -> bool:
        """Whether it agrees, and on a wrong number. Too much ends in nan for that to count."""
        return self.agrees_with(replay) and any(
            math.isfinite(claim.got) and not self.is_right(claim) and replay(claim.key) is not None
            for claim in self.claims
        )
