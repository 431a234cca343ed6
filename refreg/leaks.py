"""The scores that tutorials report for a forecast, which the future has leaked into."""

from collections.abc import Iterator, Sequence
from datetime import date
from itertools import accumulate
from random import Random
from typing import NamedTuple

from refreg.exact.values import Number, Rational, Undefined, Value
from refreg.labelling import Labelled, Model, Score
from refreg.moments import Moments

MAX_SEED = 2**32 - 1
SEEDS = 100
SHUFFLED_ROWS = 500_000  # a long series gets fewer seeds, and its scores vary less among them


class Leak(NamedTuple):
    """One way to cheat: its score at the chosen seed, and the range of R² over the seeds."""

    r_squared: Value
    rmse: Number
    baseline_rmse: Number
    lowest: Value
    highest: Value


class Guess(NamedTuple):
    date: date
    value: Rational


class Leaks:
    """A random fifth of the rows is scored, by a model fitted to the rest or to that same fifth."""

    _fields = ("seed", "seeds", "random_split", "scored_rows", "forecast")

    def __init__(
        self, labelled: Labelled, whole: Moments, size: int, seed: int, dates: Sequence[date]
    ) -> None:
        self.seed, self.seeds = seed, min(SEEDS, max(SHUFFLED_ROWS // labelled.n, 3))
        fifths = [
            labelled.moments(permutation(labelled.n, each)[:size])
            for each in [seed, *range(self.seeds)]
        ]
        self.random_split = _leak([Model(labelled, whole - f).score(f) for f in fifths])
        self.scored_rows = _leak([Model(labelled, f).score(f) for f in fifths])
        model = Model(labelled, fifths[0])
        self.forecast = [
            Guess(day, model.predict(row)) for row, day in enumerate(dates, labelled.n)
        ]


def _leak(scores: list[Score]) -> Leak:
    chosen, *others = scores
    shares = [share for score in others if not isinstance(share := score.r_squared, Undefined)]
    ends = (extreme(shares) if shares else others[0].r_squared for extreme in (min, max))
    return Leak(chosen.r_squared, chosen.rmse, chosen.baseline_rmse, *ends)


def permutation(n: int, seed: int) -> list[int]:
    """NumPy's RandomState(seed).permutation(n), so a seed splits as scikit-learn's random_state.

    >>> permutation(10, 0)
    [2, 8, 4, 9, 1, 6, 7, 3, 0, 5]
    """
    order, words = list(range(n)), _twister(seed)
    for i in range(n - 1, 0, -1):
        mask = (1 << i.bit_length()) - 1
        while (j := next(words) & mask) > i:
            pass
        order[i], order[j] = order[j], order[i]
    return order


def _twister(seed: int) -> Iterator[int]:
    """Python has NumPy's Mersenne Twister, but would fill its state from the seed another way."""
    state = accumulate(
        range(1, 624), lambda s, i: (1812433253 * (s ^ s >> 30) + i) & MAX_SEED, initial=seed
    )
    generator = Random()
    generator.setstate((3, (*state, 624), None))
    while True:
        yield generator.getrandbits(32)
