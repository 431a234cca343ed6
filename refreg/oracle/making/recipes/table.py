"""What a recipe is, and the names and data that the tables of them share."""

from typing import Any, NamedTuple

from refreg.oracle.making.draws import short
from refreg.oracle.making.plans import Plan
from refreg.oracle.operations import Inputs


class Recipe(NamedTuple):
    level: str
    name: str
    ops: list[str]
    shows: str
    plan: Plan | None  # None if the inputs are given
    given: Inputs
    since: int = 1


class Table(list[Recipe]):
    """Recipes of one level, in the order of their cases."""

    def __init__(self, level: str) -> None:
        self.level = level

    def drawn(self, name: str, ops: str, shows: str, since: int = 1, **plan: Any) -> None:
        self.append(Recipe(self.level, name, ops.split(), shows, Plan(**plan), {}, since))

    def given(self, name: str, ops: str, shows: str, since: Any = 1, **inputs: Any) -> None:
        self.append(Recipe(self.level, name, ops.split(), shows, None, inputs, since))


SPREADS = "variance population_variance "
ONE = "mean " + SPREADS
LISTS = "rolling standardize "
PAIRS = "covariance correlation line "
FITS = "fit origin_fit weighted_fit "
MODELS = FITS + "ridge "
RUNS = "descent momentum nesterov minibatch "
EVERY_RUN = "minimize " + RUNS
MOMENTA = "momentum nesterov "
STATIC = ONE + LISTS + PAIRS + "score " + MODELS


def floats(*values: float, scale: float = 1, offset: float = 0) -> list[float]:
    return [short(value * scale, 15) + offset for value in values]


def as_rows(*columns: list[float]) -> list[list[float]]:
    return [list(row) for row in zip(*columns, strict=True)]


X, Y = floats(2, 3, 5, 6, 9), floats(3, 8, 7, 14, 18)
Y4 = floats(1, 3, 2, 5)
RUN: dict[str, Any] = {"rows": as_rows(X), "y": Y, "loss": "half-mse", "start": [0.0, 0.0]}
RUN |= {"rate": 0.01, "steps": 3, "momentum": 0.9, "size": 2, "point": [1.0, 2.0]}
TEXTBOOK = RUN | {"x": X, "window": 3, "predicted": floats(4, 6, 10, 12, 19), "penalty": 2.0}
TEXTBOOK |= {"weights": floats(1, 2, 3, 2, 4)}
BOWL: dict[str, Any] = {"polynomial": [3.0, 0.0, 10.0], "start": 10.0, "steps": 5}
