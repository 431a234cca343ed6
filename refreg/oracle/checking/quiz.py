"""Judging one value of one step, worked by hand from the step before."""

from functools import cached_property

from refreg.descent.rule import State
from refreg.descent.run import Trace
from refreg.exact.values import Number, nearest_float
from refreg.oracle.checking.truth import loop_of, on_z, rough
from refreg.oracle.checking.typed import read_typed
from refreg.oracle.judging.claims import Claim
from refreg.oracle.mistakes.catalogue import Mistake
from refreg.oracle.mistakes.descent import LOOPS
from refreg.oracle.mistakes.looping import Loop

LEAST_DIGITS = 3  # 3 is no answer to 3.6, though it is 3.6 cut short
SHOWN_ERROR = 1e-8  # the numbers in a question are themselves rounded


class Quiz:
    """The values of a step are numbered as they are worked: any velocities, then the parameters."""

    def __init__(self, run: Trace) -> None:
        self.run = run

    def is_right(self, k: int, i: int, answer: str) -> bool:
        return self._fits(answer, k, i, rough(self._values(k)[i]))

    def mistakes(self, k: int, i: int, answer: str) -> list[Mistake]:
        """Those that give this answer, when made in this one step."""
        before = self.run[k - 1].moving
        carried = before.velocity or self.run[max(k - 2, 0)].moving.gradient
        velocity = [rough(b) * (k > 1) for b in carried.values()]
        state = State([rough(w) for w in before.point.values()], velocity)
        found = []
        for (mistake, _), loop in LOOPS.forms(self._loop):
            after = loop.rule.converted(nearest_float).advance(state, k - 1)
            values = [*(after.velocity if self.run.momentum else ()), *after.point]
            if self._fits(answer, k, i, float(values[i])):
                found.append(mistake)
        return list(dict.fromkeys(found))

    @cached_property
    def _loop(self) -> Loop:
        data = self.run.data
        return loop_of(on_z(self.run, data, False)[0] if data and data.scaling else self.run)

    def _values(self, k: int) -> list[Number]:
        step = self.run[k].moving
        return [*(step.velocity or {}).values(), *step.point.values()]

    def _fits(self, answer: str, k: int, i: int, value: float) -> bool:
        got, unit, _ = read_typed(answer)
        operands = abs(rough(self._values(k - 1)[i])) + abs(value)
        finest = abs(got) / 10 ** (LEAST_DIGITS - 1)
        return Claim((), got, min(unit, finest)).fits(value, SHOWN_ERROR * operands)
