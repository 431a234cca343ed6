"""The one table of operations. It drives the cases, the schema and every kind of grading."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, NamedTuple

from refreg.errors import unknown
from refreg.oracle.references import columns, fits, runs
from refreg.oracle.targets import FLOAT64, Expectations, Precision, Slack, gradable

Inputs = Mapping[str, Any]

LEVELS = ("basic", "hard", "edge")
PER_ROW = ("x", "y", "predicted", "rows", "weights")  # the inputs that have an entry for each row


class Operation(NamedTuple):
    """Inputs and values in their order, each with its depth: 0 a number, 1 a list, 2 rows."""

    name: str
    inputs: Mapping[str, int]
    values: Mapping[str, int]
    reference: Callable[..., Expectations]

    def expect(
        self, inputs: Inputs, level: str = "hard", precision: Precision = FLOAT64
    ) -> Expectations:
        """The exact values for any inputs, each with its allowance.

        >>> mean = OPERATIONS["mean"].expect({"x": [1.0, 2.0, 4.0]})["mean"]
        >>> mean.exact, mean.allowance
        (Rational(7, 3), 3.1e-14)
        """
        slack = Slack(row_count(inputs), precision, level == "basic")
        return gradable(self.reference(slack, **inputs))


def _depths(names: str) -> dict[str, int]:
    return {name.rstrip("[]"): name.count("[") for name in names.split()}


_DATA = "rows[][] y[]"
_FIT = "coefficients[] std_errors[] p_values[] sse r_squared rank"
_DESCENT = f"{_DATA} loss start[] rate steps"
_RUN = "points[][] final[] losses[]"
_TABLE: list[tuple[str, str, str, Callable[..., Expectations]]] = [
    ("mean", "x[]", "mean", columns.mean),
    ("variance", "x[]", "variance stdev", columns.variance),
    ("population_variance", "x[]", "variance stdev", partial(columns.variance, ddof=0)),
    ("covariance", "x[] y[]", "covariance", columns.covariance),
    ("correlation", "x[] y[]", "correlation", columns.correlation),
    ("rolling", "x[] window", "mean[] variance[]", columns.rolling),
    ("standardize", "x[]", "z[]", columns.standardize),
    ("score", "y[] predicted[]", "sse mse r_squared", columns.score),
    ("line", "x[] y[]", "intercept slope r_squared slope_std_error p_value", fits.line),
    ("fit", _DATA, _FIT, fits.fit),
    ("origin_fit", _DATA, _FIT, partial(fits.fit, intercept=False)),
    ("weighted_fit", f"{_DATA} weights[]", _FIT, fits.fit),
    ("ridge", f"{_DATA} penalty", "coefficients[]", fits.ridge),
    ("cost", f"{_DATA} loss point[]", "cost gradient[]", runs.cost),
    ("minimize", "polynomial[] start rate steps", "points[] final", runs.minimize),
    ("descent", _DESCENT, _RUN, runs.descent),
    ("momentum", f"{_DESCENT} momentum", _RUN, runs.descent),
    ("nesterov", f"{_DESCENT} momentum", _RUN, partial(runs.descent, nesterov=True)),
    ("minibatch", f"{_DESCENT} size", _RUN, runs.descent),
]
OPERATIONS = {
    name: Operation(name, _depths(inputs), _depths(values), reference)
    for name, inputs, values, reference in _TABLE
}


def find_operation(name: str) -> Operation:
    if name not in OPERATIONS:
        raise unknown("operation", name, OPERATIONS)
    return OPERATIONS[name]


def row_count(inputs: Inputs) -> int:
    return max((len(inputs[name]) for name in PER_ROW if name in inputs), default=0)
