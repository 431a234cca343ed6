"""Every kind of case, and the bug that it is there to catch.

A released recipe never changes, because its cases' ids and inputs are a promise. To add one, give
it a new name and `since` the next suite version.
"""

from typing import Any, NamedTuple

from refreg.oracle.making import plans
from refreg.oracle.making.draws import power_of_ten, short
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


RECIPES: list[Recipe] = []

SPREADS = "variance population_variance "
ONE = "mean " + SPREADS
LISTS = "rolling standardize "
PAIRS = "covariance correlation line "
FITS = "fit origin_fit weighted_fit "
MODELS = FITS + "ridge "
RUNS = "descent momentum nesterov minibatch "
STATIC = ONE + LISTS + PAIRS + "score " + MODELS


def drawn(level: str, name: str, ops: str, shows: str, since: int = 1, **plan: Any) -> None:
    RECIPES.append(Recipe(level, name, ops.split(), shows, Plan(**plan), {}, since))


def given(level: str, name: str, ops: str, shows: str, since: Any = 1, **inputs: Any) -> None:
    RECIPES.append(Recipe(level, name, ops.split(), shows, None, inputs, since))


def _floats(*values: float, scale: float = 1, offset: float = 0) -> list[float]:
    return [short(value * scale, 15) + offset for value in values]


def _rows(*columns: list[float]) -> list[list[float]]:
    return [list(row) for row in zip(*columns, strict=True)]


X, Y = _floats(2, 3, 5, 6, 9), _floats(3, 8, 7, 14, 18)
Y4 = _floats(1, 3, 2, 5)
RUN: dict[str, Any] = {"rows": _rows(X), "y": Y, "loss": "half-mse", "start": [0.0, 0.0]}
RUN |= {"rate": 0.01, "steps": 3, "momentum": 0.9, "size": 2, "point": [1.0, 2.0]}
TEXTBOOK = RUN | {"x": X, "window": 3, "predicted": _floats(4, 6, 10, 12, 19), "penalty": 2.0}
TEXTBOOK |= {"weights": _floats(1, 2, 3, 2, 4)}
BOWL: dict[str, Any] = {"polynomial": [3.0, 0.0, 10.0], "start": 10.0, "steps": 5}

# One recipe a line or two reads as the table that it is.
# fmt: off
B = "basic"
given(B, "five-points", STATIC + "cost " + RUNS, "A wrong formula, on data to check by hand.",
      **TEXTBOOK)
drawn(B, "decimals", STATIC + "cost", "Truncation, or rounding in mid-calculation.")
drawn(B, "whole-numbers", STATIC + "cost descent", "Integer division.",
      shape="whole", y_shape="whole")
drawn(B, "full-precision", ONE + PAIRS + "standardize fit", "Inputs read to too few digits.",
      shape="full", y_digits=17)
drawn(B, "negative", STATIC + "cost " + RUNS, "A stray absolute value, or a start from 0.",
      shape="negative", slopes=(0.5, 2))
drawn(B, "falling-line", PAIRS + "fit", "A lost sign, as in r = √r².", slopes=(-2, -0.5))
drawn(B, "ties", STATIC + "cost descent minibatch", "Repeated values or rows dropped.",
      shape="ties", y_shape="ties", n=(14, 20), p=(1, 1))
drawn(B, "zeros", STATIC + "cost " + RUNS, "Zeros taken for missing values.",
      shape="sparse", y_shape="sparse", n=(12, 18))
drawn(B, "descending", ONE + "rolling " + PAIRS, "Reliance on rising order.", shape="falling")
drawn(B, "ascending", "variance rolling line", "A short cut for sorted data.", shape="rising")
drawn(B, "evenly-spaced", "variance line fit", "A short cut for evenly spaced x.",
      shape="index", p=(1, 1))
drawn(B, "centred", ONE + "standardize " + PAIRS + "fit descent", "Division by a mean of zero.",
      shape="centred", n=(8, 12))
drawn(B, "outlier", STATIC + "cost descent", "Values clipped or trimmed.",
      shape="outlier", n=(24, 32), p=(1, 2), noise=8, window=(15, 20))
drawn(B, "two-rows", ONE + "standardize covariance correlation score cost descent",
      "A demand for more rows than are needed.", n=(2, 2))
drawn(B, "three-rows", "variance " + PAIRS + FITS, "One degree of freedom mishandled.",
      n=(3, 3), p=(1, 1))
drawn(B, "thousands", STATIC + "cost descent", "A cap on size, or narrow integers.",
      scale=100, y_scale=1e4, p=(1, 2))
drawn(B, "thousandths", STATIC + "cost descent", "An epsilon added, or rounding to fixed places.",
      scale=1e-2, y_scale=1e-4, p=(1, 2))
drawn(B, "unrelated", PAIRS + "score " + FITS, "R² clipped at 0, or a large p-value wrong.",
      y_shape="plain", n=(10, 16))
drawn(B, "tight-fit", "correlation line score " + FITS, "A good fit taken for a perfect one.",
      noise=0.4)
drawn(B, "fifty-rows", ONE + LISTS + PAIRS + "score " + MODELS, "A normal curve in place of t.",
      n=(41, 59), noise=12, window=(30, 38))
drawn(B, "hundreds-of-rows", ONE + PAIRS + "score " + MODELS + "cost " + RUNS,
      "A remainder lost by blocks or an unrolled loop.",
      n=(257, 299), p=(1, 2), shape="trend", noise=20, y_digits=3, size=(64, 100))
drawn(B, "thousands-of-rows", "variance origin_fit weighted_fit ridge cost descent",
      "Partial results merged wrongly, or only a sample read.",
      n=(2051, 2199), p=(1, 1), shape="trend", noise=40, y_digits=2)
drawn(B, "thousand-rows", "rolling momentum nesterov minibatch", "Another path for long inputs.",
      n=(1027, 1039), p=(1, 1), shape="trend", noise=30, y_digits=2, window=(1005, 1015),
      size=(290, 330), steps=(5, 5))
drawn(B, "five-thousand-rows", ONE + PAIRS + "score fit", "Unequal blocks given equal weight.",
      n=(5003, 5099), p=(1, 1), shape="trend", noise=60, y_digits=2)
for rows in (16, 128):
    drawn(B, f"{rows}-rows", ONE + PAIRS + "score fit cost", "A slip when blocks divide evenly.",
          n=(rows, rows), p=(1, 1), noise=8, y_digits=3)
drawn(B, "large-whole-numbers", ONE + PAIRS + "score", "Squares that overflow an integer.",
      shape="whole", y_shape="whole", scale=1e9, y_scale=1e9, n=(12, 15))
drawn(B, "fractions", ONE + PAIRS + "score fit", "Values below 1 taken for shares.",
      shape="positive", y_shape="positive", scale=0.1, y_scale=0.1)
drawn(B, "outlying-y", "line score fit cost descent", "A robust loss in place of squares.",
      y_shape="outlier", n=(24, 32), p=(1, 1))
drawn(B, "far-outlier", "variance standardize", "A z-score capped.",
      shape="whole", n=(120, 130), twist=plans.spike)
given(B, "no-slope", PAIRS + "fit", "A slope of exactly 0 mishandled.",
      x=(x := _floats(1, 2, 3, 4, 5)), rows=_rows(x), y=_floats(2, 1, 4, 1, 2))
given(B, "mirrored", "covariance correlation", "A lost sign, as in r = √r².",
      x=_floats(1, 2, 3, 4), y=_floats(4, 3, 2, 1))
given(B, "level-y", "origin_fit", "A centred R² without an intercept.",
      rows=_rows(_floats(1, 2, 3, 4)), y=_floats(10, 11, 10, 11))
given(B, "exact", "score", "An error of 0 mishandled.", y=Y, predicted=Y)
given(B, "one-guess", "score", "R² taken from a correlation.", y=Y, predicted=[12.0] * 5)
drawn(B, "long", "standardize rolling", "State lost part of the way along.",
      n=(261, 279), shape="trend")
drawn(B, "thousand-rows", "standardize", "The mean or spread of a sample of the rows.",
      n=(1027, 1039), shape="trend")
drawn(B, "two-columns", MODELS + "cost", "Columns swapped, or fitted one at a time.", p=(2, 2))
drawn(B, "many-columns", MODELS + "cost " + RUNS, "Columns past the first few ignored.",
      p=(11, 13), n=(36, 44), noise=9, steps=(2, 2))
drawn(B, "twenty-columns", "fit ridge cost", "Another path for wide inputs.",
      p=(21, 22), n=(70, 80), noise=12)
drawn(B, "dummies", MODELS, "A 0/1 column taken for the intercept.", shape="dummy", n=(14, 20))
drawn(B, "window-2", "rolling", "An off-by-one window.", window=(2, 2))
drawn(B, "one-window", "rolling", "The only window lost.", n=(7, 7), window=(7, 7))
drawn(B, "whole-weights", "weighted_fit", "Weights counted as repeated rows.",
      weights=lambda draw: float(draw.whole(1, 6)))
drawn(B, "small-weights", "weighted_fit", "Weights rescaled, or small ones dropped.",
      weights=lambda draw: short(draw.between(1e-4, 9e-4), 2))
drawn(B, "large-weights", "weighted_fit", "Weights capped.",
      weights=lambda draw: short(draw.between(1e5, 9e5), 2))
drawn(B, "equal-weights", "weighted_fit", "Equal weights ignored.", weights=lambda draw: 2.5)
drawn(B, "no-penalty", "ridge", "A penalty of 0 replaced by a default.", penalty=(0, 0))
drawn(B, "light-penalty", "ridge", "A small penalty ignored.", penalty=(1e-5, 1e-4))
drawn(B, "heavy-penalty", "ridge", "A penalized intercept.", penalty=(1e3, 1e4))
drawn(B, "crushing-penalty", "ridge", "A penalty capped.", penalty=(1e9, 1e10))
drawn(B, "wide", "ridge", "More columns than rows.", n=(4, 5), p=(6, 8), penalty=(20, 60))
drawn(B, "twin-columns", "ridge", "A repeated column dropped.", twist=plans.first_twice)
for loss in ("sse", "half-sse", "mse", "half-mse"):
    drawn(B, loss, "cost " + RUNS, "A wrong factor of 2 or n.", loss=loss, n=(7, 7), size=(3, 5))
drawn(B, "from-zero", "cost minimize " + RUNS, "A start of 0 replaced by a default.", start=0)
drawn(B, "one-step", "minimize " + RUNS, "One step too many or too few.", steps=(1, 1))
drawn(B, "steep", "cost minimize " + RUNS, "A gradient clipped or normalized.", y_scale=1e6)
drawn(B, "flat", "cost minimize " + RUNS, "An early stop on a small gradient or change.",
      y_scale=1e-9, start=1e-9)
drawn(B, "overshooting", "minimize " + RUNS, "A step cut short when it overshoots.",
      pace=(0.85, 0.98), p=(1, 1), steps=(6, 8))
drawn(B, "diverging", "minimize " + RUNS, "A rate lowered, or a stop, when the loss rises.",
      pace=(1.6, 2.2), p=(1, 1), steps=(5, 7))
drawn(B, "thirty-steps", "minimize " + RUNS, "A rate that decays, or a thinned history.",
      steps=(26, 34), p=(1, 1), pace=(0.02, 0.05))
drawn(B, "hundred-steps", "minimize descent", "A history cut short.",
      steps=(103, 109), p=(1, 1), pace=(0.002, 0.005))
drawn(B, "large-rate", RUNS, "A rate capped at 1.", scale=1e-2, loss="half-mse", pace=(0.7, 0.9))
drawn(B, "hundreds-of-steps", "minimize " + RUNS, "A cap on steps, or state reset on the way.",
      steps=(210, 290), p=(1, 2), pace=(2e-4, 8e-4))
drawn(B, "converged", "minimize " + RUNS, "A stop short of the minimum.",
      steps=(150, 200), p=(1, 1), pace=(0.2, 0.4), momentum=(0.3, 0.6))
drawn(B, "thousand-steps", "minimize " + RUNS, "A cap of 1,000 steps.",
      steps=(1050, 1150), p=(1, 1), pace=(1e-4, 3e-4), momentum=(0.3, 0.6))
drawn(B, "ten-thousand-steps", "minimize descent", "A cap of 10,000 steps.",
      steps=(10050, 10150), n=(5, 5), p=(1, 1), pace=(1e-5, 3e-5))
drawn(B, "no-momentum", "momentum nesterov", "A momentum of 0 replaced.", momentum=(0, 0))
drawn(B, "heavy-momentum", "momentum nesterov", "Momentum capped, damped or restarted.",
      momentum=(0.97, 0.99), steps=(12, 15), p=(1, 1))
drawn(B, "one-row-batches", "minibatch", "Rows shuffled.", size=(1, 1), steps=(14, 16), p=(1, 1))
drawn(B, "even-batches", "minibatch", "An empty last batch.", n=(6, 6), size=(3, 3), steps=(5, 5))
drawn(B, "last-row-alone", "minibatch", "A short batch dropped, padded or averaged over `size`.",
      n=(7, 7), size=(3, 3), steps=(7, 7), loss="mse")
drawn(B, "oversized-batch", "minibatch", "A batch larger than the data.", size=(20, 30), loss="mse")
given(B, "parabola", "minimize", "A wrong sign or derivative.", **BOWL, rate=0.02)
given(B, "one-jump", "minimize", "A stop at a gradient of 0.", **BOWL, rate=0.05)
given(B, "cycle", "minimize", "A stop when the value does not change.", **BOWL, rate=0.1)
given(B, "two-wells", "minimize", "Powers miscounted where a coefficient is 0.",
      polynomial=_floats(0, 0, -2, 0, 1, 0), start=-0.3, rate=0.05, steps=8)
drawn(B, "straight", "minimize", "A polynomial with no square.", degree=1)
for degree in (3, 4, 6):
    drawn(B, f"degree-{degree}", "minimize", "Higher terms lost, or read in reverse order.",
          degree=degree, pace=(0.05, 0.2), steps=(6, 9))

H = "hard"
for power in (4, 6, 9):
    drawn(H, f"offset-1e{power}", STATIC, "Raw sums that cancel, or a rank cut-off.",
          offset=power_of_ten(power), y_offset=power_of_ten(power - 1))
drawn(H, "negative-offset", ONE + PAIRS, "Cancellation below zero.", offset=-3e7, y_offset=5e7)
drawn(H, "offset-y", PAIRS + "score fit ridge cost", "Only x is centred.", y_offset=1e8)
drawn(H, "long-offset", SPREADS + PAIRS, "Blocks merged by raw sums.",
      n=(1030, 1090), shape="whole", offset=1e7, y_digits=2)
drawn(H, "far-first", SPREADS + "line", "The first value taken for the centre.",
      n=(150, 190), shape="whole", offset=1e6, twist=plans.far_first)
drawn(H, "cancelling", "mean", "A sum in single precision.", twist=plans.cancelling)
drawn(H, "tiny-scale", STATIC, "An absolute threshold for zero.", scale=1e-20, y_scale=1e-25)
drawn(H, "huge-scale", STATIC, "Narrow integers or single precision.", scale=1e20, y_scale=1e25)
drawn(H, "mixed-scales", MODELS + "cost", "A rank cut-off drops a column in small units.",
      p=(3, 3), n=(9, 14), twist=plans.scales(7, 0, -7))
for power in (4, 7):
    drawn(H, f"collinear-1e-{power}", MODELS, "The normal equations, or a rank cut-off.",
          p=(2, 3), n=(9, 14), twist=plans.alike(power_of_ten(-power)), penalty=(1e-12, 1e-11))
drawn(H, "collinear-close-fit", FITS, "Unstable orthogonalization, as in plain Gram–Schmidt.",
      p=(1, 1), n=(16, 22), shape="positive", twist=plans.powers(7), noise=1e-9, y_digits=17)
drawn(H, "powers-of-years", "fit weighted_fit", "A rank cut-off on a polynomial.",
      p=(1, 1), n=(20, 30), shape="index", offset=1990.0, twist=plans.powers(3))
drawn(H, "near-perfect", "correlation line score " + FITS, "SSE or a standard error from 1 − r².",
      noise=1e-7, y_digits=17)
drawn(H, "perfect", "correlation line score " + FITS, "A root of a negative rounding error.",
      noise=0, shape="whole", y_digits=12)
drawn(H, "tiny-p", "line " + FITS, "A p-value from 1 − cdf, or with a floor.",
      n=(40, 60), noise=0.05, y_digits=6)
drawn(H, "vanishing-p", "line fit", "A p-value flushed to 0 too soon.",
      n=(90, 110), p=(1, 1), noise=0.05, y_digits=6)
given(H, "light-rows", "weighted_fit", "Light rows dropped, though they alone set the slope.",
      rows=_rows(X), y=Y, weights=[1e6, 1e-6, 3e-6, 2e-6, 1e-6])
drawn(H, "tiny-weights", "weighted_fit", "A threshold below which a weight counts as 0.",
      weights=lambda draw: short(draw.between(1e-20, 9e-20), 2))
drawn(H, "spike", "rolling", "A window that remembers a value that has left.", twist=plans.spike)
drawn(H, "uneven-weights", "weighted_fit", "Light rows lost beside heavy ones.", n=(12, 18),
      weights=lambda draw: power_of_ten(draw.whole(-6, 6)))
drawn(H, "close-cost", "cost", "A cost from expanded sums.",
      noise=0, slopes=(0, 0), y_offset=1e7, start=0)
drawn(H, "offset", "cost minimize " + RUNS, "Single precision, or a floor under the rate.",
      offset=1e6, y_offset=1e5)
drawn(H, "mixed-scales", RUNS, "Columns standardized on the quiet.",
      p=(2, 2), twist=plans.scales(4, -4), start=1e-4)
drawn(H, "tiny-scale", "cost minimize " + RUNS, "Small numbers flushed to zero.",
      y_scale=1e-40, start=1e-40)
drawn(H, "huge-scale", "cost minimize " + RUNS, "Large numbers taken for divergence.", y_scale=1e40)
given(H, "timestamps", "line fit", "Raw sums that cancel, or a rank cut-off.",
      x=(x := _floats(0, 1, 2, 3, offset=1.7e9)), rows=_rows(x), y=Y4)
given(H, "small-column", "fit", "A rank cut-off drops a real column.",
      rows=_rows(_floats(1, 2, 3, 4, 5, scale=1e6), _floats(0, 1, 0, 1, 0)),
      y=_floats(1, 12, 3, 14, 5))
given(H, "nano-x", "line fit", "Standard errors from a pseudo-inverse of XᵀX.",
      x=(x := _floats(1, 2, 3, 4, scale=1e-9)), rows=_rows(x), y=Y4)
given(H, "almost-straight", "line", "A standard error from 1 − r².",
      x=_floats(1, 2, 3, 4, 5), y=[100.0, 200.0000001, 299.9999999, 400.0, 500.0])
given(H, "hundred-million", ONE, "Single precision.", x=_floats(1, 2, 3, offset=1e8))
given(H, "left-the-window", "rolling", "A window that remembers a value that has left.",
      x=[1e17, 1.0, 2.0, 4.0], window=3)
given(H, "at-the-minimum", "cost descent", "A cost from expanded sums.",
      **RUN | {"y": [2e6 + 0.1, 3e6 - 0.2, 5e6 + 0.1, 6e6, 9e6 + 0.1]}
      | {"point": [0.0, 1e6], "start": [0.0, 1e6]})

E = "edge"
given(E, "empty", ONE + PAIRS + "score", "An answer from no data.", x=[], y=[], predicted=[])
given(E, "one-row", ONE + "standardize " + PAIRS + "score cost descent", "Division by n − 1 = 0.",
      **RUN | {"x": [2.5], "y": [4.0], "predicted": [3.0], "rows": [[2.5]]})
for name, x in (("constant", [3.0] * 3), ("constant-0.1", [0.1] * 3), ("all-zero", [0.0] * 3)):
    given(E, f"{name}-x", ONE + LISTS + PAIRS, "Constant x unnoticed, as when its mean rounds.",
          x=x, y=_floats(1, 2, 4), window=2)
for name, y in (("constant", [3.0] * 5), ("constant-0.11", [0.11] * 5)):
    given(E, f"{name}-y", PAIRS + "score fit weighted_fit ridge", "An R² or r for constant y.",
          **TEXTBOOK | {"y": y})
given(E, "two-points", "line fit", "A standard error with no degrees of freedom.",
      x=[1.0, 3.0], rows=[[1.0], [3.0]], y=[2.0, 7.0])
drawn(E, "saturated", "fit weighted_fit", "A standard error with n = p.", n=(4, 4), p=(3, 3))
drawn(E, "twin-columns", FITS, "A repeated column.", twist=plans.first_twice, shape="whole")
drawn(E, "sum-of-columns", FITS, "A dependent column that rounding hides.",
      p=(2, 2), shape="whole", twist=plans.last_column(lambda row: row[0] + 3 * row[1]))
drawn(E, "dummy-trap", "fit weighted_fit", "Dummies that add up to the intercept.",
      p=(1, 1), shape="dummy", n=(12, 14), twist=plans.last_column(lambda row: 1 - row[0]))
drawn(E, "zero-column", MODELS + "descent", "Division by a column's norm of 0.",
      twist=plans.last_column(lambda row: 0.0))
drawn(E, "constant-column", "fit ridge", "A second intercept.",
      twist=plans.last_column(lambda row: 0.1))
drawn(E, "wide", "fit origin_fit", "More columns than rows.", n=(3, 3), p=(4, 4))
given(E, "zero-weight", "weighted_fit", "A row of no weight counted as a degree of freedom.",
      **TEXTBOOK | {"weights": _floats(1, 0, 3, 2, 4)})
given(E, "window-1", "rolling", "A variance of one value.", x=X, window=1)
given(E, "window-too-long", "rolling", "A partial window.", x=X, window=6)
for power in (100, -100):
    drawn(E, f"scale-1e{power}", "variance " + PAIRS + "score fit", "Sxx·Syy out of range.",
          scale=power_of_ten(power), y_scale=power_of_ten(power))
for power in (170, -170):
    drawn(E, f"scale-1e{power}", ONE + "standardize correlation line", "Squares out of range.",
          scale=power_of_ten(power), y_scale=power_of_ten(power))
given(E, "near-overflow", "mean", "A sum that overflows.", x=[7e307, 8e307, 6e307, 7e307])
drawn(E, "no-steps", "minimize " + RUNS, "A step taken though none was asked for.", steps=(0, 0))
drawn(E, "no-rate", "minimize " + RUNS, "A rate of 0 replaced by a default.", pace=(0, 0))
given(E, "constant", "minimize", "An empty derivative.", **BOWL | {"polynomial": [3.0]}, rate=0.1)
given(E, "underflow", "minimize", "Trouble below the least normal float.",
      **BOWL | {"steps": 400}, rate=0.045)
# fmt: on
