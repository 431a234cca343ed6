"""The steps of a run, each worked out when it is looked at."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple, TypeVar, overload

from refreg.descent.jumping import Jump
from refreg.descent.marching import March
from refreg.descent.problems import Scaling
from refreg.descent.replay import Replay, correct_digits
from refreg.errors import Error
from refreg.exact.linear import identity
from refreg.exact.values import Number

T = TypeVar("T")

SHORT_RUN = 20
LAST_STEP = 10**18
MAX_LISTED = 100_000


class Position(NamedTuple):
    """What the update rule works on. The velocity is the one that led here."""

    point: Mapping[str, Number]
    gradient: Mapping[str, Number]
    velocity: Mapping[str, Number] | None


class Step:
    """The state after `step` updates. `point` and `gradient` are always on the original scale."""

    def __init__(self, steps: Steps, step: int) -> None:
        self.step, self._steps, self._path = step, steps, steps.path
        optional = {
            "velocity": steps.path.rule.momentum,
            "standardized": steps.scaling,
            "float_point": steps.replay,
            "correct_digits": steps.replay,
        }
        present = [name for name, wanted in optional.items() if wanted]
        self._fields = ("step", "point", "gradient", "loss", *present)

    def __repr__(self) -> str:
        values = ", ".join(f"{name}: {value:.10g}" for name, value in self.point.items())
        return f"<step {self.step}: {values}>"

    def _named(self, values: Sequence[T]) -> dict[str, T]:
        return dict(zip(self._steps.names, values, strict=True))

    @cached_property
    def point(self) -> Mapping[str, Number]:
        point, scaling = self._path.point(self.step), self._steps.scaling
        if scaling:
            point[0] = self._path.along(self.step, scaling.on_centred(identity(len(point))[0]))
        return self._named(point)

    @cached_property
    def gradient(self) -> Mapping[str, Number]:
        """Of the loss at this point; with mini-batches, of the batch that comes next."""
        return self._on_original_scale(self._path.gradient(self.step))

    @cached_property
    def velocity(self) -> Mapping[str, Number] | None:
        momentum = self._path.rule.momentum
        return self._on_original_scale(self._path.velocity(self.step)) if momentum else None

    @cached_property
    def loss(self) -> Number:
        return self._path.loss(self.step)

    @cached_property
    def standardized(self) -> Position | None:
        """The same step, as a loop over standardized x sees it."""
        if not (scaling := self._steps.scaling):
            return None
        path, k = self._path, self.step
        velocity = scaling.standardized_gradient(path.velocity(k)) if path.rule.momentum else None
        return Position(
            self._named(scaling.standardized(path.point(k))),
            self._named(scaling.standardized_gradient(path.gradient(k))),
            self._named(velocity) if velocity else None,
        )

    @property
    def moving(self) -> Position | Step:
        """The numbers that the next update is worked from."""
        return self.standardized or self

    @cached_property
    def float_point(self) -> Mapping[str, float] | None:
        """Where the binary64 loop is, on the scale of `moving`."""
        point = self._steps.replay and self._steps.replay.point(self.step)
        return self._named(point) if point else None

    @property
    def correct_digits(self) -> int | None:
        """Those of the float loop's worst parameter."""
        if not self.float_point:
            return None
        return min(map(correct_digits, self.float_point.values(), self.moving.point.values()))

    def _on_original_scale(self, gradient: list[Number]) -> dict[str, Number]:
        scaling = self._steps.scaling
        return self._named(scaling.original_gradient(gradient) if scaling else gradient)


class Steps(Sequence[Step]):
    """Step 0 is the start, and step k follows k updates."""

    def __init__(
        self, path: Jump | March, names: Sequence[str], scaling: Scaling | None = None
    ) -> None:
        self.path, self.names, self.scaling = path, names, scaling
        self.replay: Replay | None = None
        self._step = lru_cache(1024)(lambda k: Step(self, k))

    def __repr__(self) -> str:
        return f"<steps 0 to {self.path.last:,}>"

    def __len__(self) -> int:
        return self.path.last + 1

    @overload
    def __getitem__(self, index: int) -> Step: ...
    @overload
    def __getitem__(self, index: slice) -> list[Step]: ...
    def __getitem__(self, index: int | slice) -> Step | list[Step]:
        if isinstance(index, slice):
            return list(self._listed(range(len(self))[index]))
        if not -len(self) <= index < len(self):
            why = f": {self.path.stopped}" if self.path.stopped else ""
            raise IndexError(f"the run ends at step {self.path.last:,}{why}")
        return self._step(index % len(self))

    def shown(self, all: bool = False) -> Iterator[Step]:
        """The first steps, the last, and a spread of round numbers between; or every one."""
        return self._listed(range(len(self)) if all else spread(self.path.last))

    def _listed(self, numbers: Sequence[int]) -> Iterator[Step]:
        if len(numbers) > MAX_LISTED + 1:
            raise Error(f"at most {MAX_LISTED:,} steps can be listed one by one")
        return map(self._step, numbers)


def spread(last: int) -> list[int]:
    """
    >>> spread(1000)
    [0, 1, 2, 3, 4, 5, 10, 20, 50, 100, 200, 500, 1000]
    """
    if last <= SHORT_RUN:
        return list(range(last + 1))
    leading = (1, 2, 5) if last <= 2000 else (1,)
    round_numbers = [m * 10**k for k in range(1, len(str(last))) for m in leading]
    return [*range(6), *(k for k in round_numbers if k < last), last]
