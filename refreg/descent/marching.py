"""Where there is no short cut, step by step: in fractions first, and then in enclosures.

Beyond degree 2 the exact digits multiply at every step, and an enclosure may widen at every
step. So the working precision is raised until the whole run can be followed, or a limit is met.
"""

from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from itertools import islice

from refreg.descent.enclosing import MAX_EXPONENT, EnclosedRun
from refreg.descent.rule import Rule, State
from refreg.errors import Error
from refreg.exact.intervals import Interval
from refreg.exact.linear import Scalar, Vector, dot
from refreg.exact.values import Number, Rational, Real

EXACT_BITS = 40_000  # in the loss at one step
EXACT_WORK = 1_000_000  # bits, over all the exact steps
GOOD_DIGITS = 64  # that the enclosures must still have at the last step
MAX_DIGITS = 4096
MAX_WORK = 1_500_000  # operations on short numbers, in one pass
MAX_STEPS = 100_000


class March:
    """The steps of a run. A step costs about `operations`, and repeats after `period` batches."""

    def __init__(
        self, rule: Rule, start: Vector, steps: int, degree: int, operations: int, period: int = 1
    ) -> None:
        self.rule, self._operations = rule, operations + 4 * len(start)
        self.repeats_every: int | None = None
        self.stopped: str | None = None
        self._exact = self._exact_states(start, steps, degree, period)
        self._passes: dict[int, EnclosedRun] = {}
        self._at = lru_cache(64)(self._find)
        self.exact_until = self.last = steps if self.repeats_every else len(self._exact) - 1
        if self.last < steps:
            self._survey(steps)

    def along(self, k: int, weights: Vector) -> Number:
        return self._numbers(k, 1, lambda _, state: [dot(state.point, weights)])[0]

    def point(self, k: int) -> list[Number]:
        return self._numbers(k, self._size, lambda _, state: state.point)

    def velocity(self, k: int) -> list[Number]:
        return self._numbers(k, self._size, lambda _, state: state.velocity)

    def gradient(self, k: int) -> list[Number]:
        return self._numbers(k, self._size, lambda rule, state: rule.gradient(state.point, k))

    def loss(self, k: int) -> Number:
        return self._numbers(k, 1, lambda rule, state: [rule.objective.value(state.point)])[0]

    @property
    def _size(self) -> int:
        return len(self._exact[0].point)

    def _exact_states(self, start: Vector, steps: int, degree: int, period: int) -> list[State]:
        states: list[State] = []
        seen: dict[object, int] = {}
        work = 0
        for k, state in enumerate(islice(self.rule.states(start), steps + 1)):
            carried = (*state.point, *(state.velocity if self.rule.momentum else ()))
            if (first := seen.setdefault((k % period, carried), k)) < k:
                self.repeats_every = k - first
                break
            states.append(state)
            bits = max((abs(w.numerator) | w.denominator).bit_length() for w in carried)
            work += (bits + 100) * self._operations // 10
            if bits * degree**2 > EXACT_BITS or work > EXACT_WORK:
                break
        return states

    def _survey(self, steps: int) -> None:
        """Find the precision that follows the run furthest."""
        digits, first = 2 * GOOD_DIGITS, self.exact_until
        self._digits = digits
        while True:
            reach = min(steps, MAX_STEPS, first + self._affordable(digits))
            attempt = self._pass(digits)
            reached, blew_up = attempt.follow(reach, GOOD_DIGITS)
            if reached >= self.last:
                self.last, self._digits = reached, digits
            if blew_up or reached == reach or digits == MAX_DIGITS:
                break
            # Digits are lost at a steady pace, which says how many the rest of the way needs.
            pace = (digits - GOOD_DIGITS) / (reached - first + 1)
            while digits < MAX_DIGITS and (digits := min(digits * 5 // 4, MAX_DIGITS)):
                if digits - GOOD_DIGITS > 1.2 * pace * min(steps - first, self._affordable(digits)):
                    break
        if blew_up:
            self.stopped = f"it blows up, past 1e{MAX_EXPONENT}"
        elif self.last < steps and digits > 2 * GOOD_DIGITS:
            self.stopped = f"each step uses up digits, and {self._digits:,} last no longer"
        elif self.last < steps:
            self.stopped = "there is no short cut here, and more steps would take too long"

    def _affordable(self, digits: int) -> int:
        return int(MAX_WORK / self._operations / (1 + (digits / 1000) ** 2))

    def _pass(self, digits: int) -> EnclosedRun:
        if digits not in self._passes:
            self._passes[digits] = EnclosedRun(self.rule, self._exact[-1], self.exact_until, digits)
        return self._passes[digits]

    def _find(self, k: int, digits: int) -> tuple[Rule, State]:
        return self._pass(digits).rule, self._pass(digits).state(k)

    def _numbers(
        self, k: int, count: int, read: Callable[[Rule, State], Sequence[Scalar]]
    ) -> list[Number]:
        if k <= self.exact_until:
            return [Rational(value) for value in read(self.rule, self._exact_at(k))]
        values = lru_cache(8)(lambda step, digits: read(*self._at(step, digits)))
        first, usual = self.exact_until, self._digits

        def enclosure(i: int, digits: int) -> Interval:
            working = usual + (digits if digits > GOOD_DIGITS else 0)
            known = Interval.around(values(k, usual)[i], digits)
            if working == usual:
                return known
            too_far = k - first > self._affordable(working)
            # A settling run's gradient shrinks at a steady pace. If the usual digits had lost sight
            # of it this early, so many more will have lost it by step k.
            early = first + (k - first) * usual * 3 // (4 * working)
            if 0 in known and (too_far or 0 in Interval.around(values(early, usual)[i], usual)):
                return known
            if too_far:
                raise Error(f"step {k:,} cannot be followed to so many digits: ask for fewer")
            return Interval.around(values(k, working)[i], digits)

        return [Real(partial(enclosure, i)) for i in range(count)]

    def _exact_at(self, k: int) -> State:
        """Past the last that was stored, the run goes round its cycle."""
        beyond, cycle = k - len(self._exact), self.repeats_every
        return self._exact[beyond % cycle - cycle if cycle and beyond >= 0 else k]
