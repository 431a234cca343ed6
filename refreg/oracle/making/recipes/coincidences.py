"""Data that are special, or nearly so, where a short cut or a tolerance goes wrong.

A gap of 1e-10 is below the tolerances that people choose, and well above the allowances.
"""

from refreg.oracle.making import twists
from refreg.oracle.making.draws import short
from refreg.oracle.making.recipes.table import (
    EVERY_RUN,
    LISTS,
    MODELS,
    ONE,
    PAIRS,
    RUN,
    RUNS,
    SPREADS,
    STATIC,
    TEXTBOOK,
    Table,
    X,
    Y,
    as_rows,
    floats,
)

TABLE = Table("basic")
drawn, given = TABLE.drawn, TABLE.given

# One recipe a line or two reads as the table that it is.
# fmt: off
drawn("nearly-standard", SPREADS + "standardize " + PAIRS + "ridge cost",
      "Data taken as already standardized.", p=(1, 1), twist=twists.standardized(0), nudge=1e-10)
drawn("sample-standard", "variance standardize", "Data taken as already standardized.",
      twist=twists.standardized(1))
drawn("nearly-centred", ONE + "standardize " + PAIRS + "fit ridge", "A small mean taken for 0.",
      p=(1, 1), shape="centred", nudge=1e-10)
drawn("nearly-whole", ONE + PAIRS + "score " + LISTS + "fit",
      "Values rounded when they are close to whole.",
      n=(6, 8), p=(1, 1), shape="whole", y_shape="whole", nudge=1e-10)
drawn("nearly-tied", ONE + PAIRS + "score " + LISTS + "fit", "Close values taken for equal.",
      n=(7, 9), p=(1, 1), shape="plateaus", nudge=1e-10, window=(2, 3))
drawn("nearly-even", "variance rolling " + PAIRS + "fit", "Spacing taken for even.",
      n=(6, 8), p=(1, 1), shape="index", nudge=1e-10)
given("even-at-the-ends", "variance line fit", "Spacing taken for even from a few gaps.",
      x=(x := floats(1, 2, 3, 3.5, 5, 6, 7)), rows=as_rows(x), y=floats(2, 1, 4, 6, 5, 9, 8))
drawn("nearly-zeros", ONE + PAIRS + "score standardize fit cost",
      "Small entries dropped, as if sparse.",
      p=(1, 1), shape="sparse", nudge=1e-10)
drawn("nearly-orthogonal", MODELS, "Small products of columns taken for 0.",
      n=(8, 8), p=(2, 2), twist=twists.factorial, nudge=1e-10)
drawn("close-to-one", "correlation", "A correlation rounded to 1.", noise=5e-5, slopes=(1, 2),
      y_digits=12)
drawn("close-to-minus-one", "correlation", "A correlation rounded to −1.",
      noise=5e-5, slopes=(-2, -1), y_digits=12)
given("nearly-unrelated", "covariance correlation ridge", "A weak relation taken for none.",
      x=(x := floats(1, 2, 3, 4, 5)), rows=as_rows(x), y=floats(2, 1, 4, 1, 2.000000001),
      penalty=1.0)
given("nearly-the-mean", "score", "An R² near 0 taken for 0.", y=Y, predicted=[10.0001] * 5)
given("same-columns", "covariance correlation", "A short cut when y is x.", x=X, y=X)
given("same-values", PAIRS + "score", "Columns compared by their sums, or as sets.",
      x=X, y=floats(2, 6, 3, 5, 9), predicted=X)
given("opposite", "score", "A floor under R², or a lost sign.", y=Y, predicted=[-9 * y for y in Y])
drawn("plateaus", STATIC + "cost descent minibatch", "A row skipped when it repeats the last.",
      n=(9, 12), p=(1, 1), shape="plateaus", y_shape="plateaus", window=(3, 3), steps=(3, 3))
drawn("palindrome", ONE + PAIRS + "score " + LISTS + "fit", "Equal ends taken for constant data.",
      n=(7, 7), p=(1, 1), shape="palindrome", y_shape="palindrome", window=(3, 3))
drawn("zeros-at-the-ends", STATIC + "cost descent minibatch", "Zeros trimmed as padding.",
      n=(8, 9), p=(1, 1), shape="padded", y_shape="padded", window=(2, 2), size=(2, 2),
      steps=(3, 3))
for ops, y_shape in ((ONE + LISTS + "covariance correlation score", "codes"), ("line fit", None)):
    drawn("codes", ops, "Values such as −1 and −999 taken for missing.",
          n=(9, 9), p=(1, 1), shape="codes", y_shape=y_shape, noise=3000, window=(6, 7))
drawn("binary", ONE + PAIRS + "score standardize " + MODELS + "cost descent",
      "0s and 1s taken for classes.",
      p=(1, 1), shape="dummy", y_shape="dummy", n=(7, 12), steps=(2, 2))
drawn("both-rising", PAIRS + "score " + MODELS + "minibatch", "A short cut for sorted rows.",
      p=(1, 1), shape="rising", y_shape="rising", steps=(3, 3))
drawn("both-falling", "standardize score " + MODELS + "cost minibatch", "Reliance on rising order.",
      p=(1, 1), shape="falling", y_shape="falling", steps=(3, 3))
given("meets-the-mean", ONE + PAIRS + "score " + LISTS + MODELS,
      "A row skipped when it equals the mean so far.",
      **TEXTBOOK | {"x": (x := floats(4, 1, 7, 4, 4)), "rows": as_rows(x)}
      | {"y": floats(5, 1, 8, 6, 5)})
for name, sign in (("high", 1), ("low", -1)):
    given(f"{name}-last", ONE + "standardize", "Values clipped on one side.",
          x=floats(*[0, 1, 2] * 13, 900, scale=sign))
drawn("ones-first", "origin_fit ridge cost descent", "A column of ones taken for the intercept.",
      p=(1, 1), twist=twists.ones_first, n=(7, 12), steps=(2, 2))
drawn("nearly-equal-weights", "weighted_fit", "Close weights taken for equal.",
      p=(1, 1), weights=lambda draw: short(1 + 1e-9 * draw.signed(1, 9), 12))
for name, weights in (
    ("unit", [1] * 5),
    ("share", [0.125, 0.25, 0.0625, 0.5, 0.0625]),
    ("mean-1", [1, 0.5, 2, 0.5, 1]),
):
    given(f"{name}-weights", "weighted_fit", "Weights told apart by their sum, or by their ends.",
          **TEXTBOOK | {"weights": floats(*weights)})

# On these numbers zeros and ties come about exactly. Nesterov lands when rate·(1 + μ) is ½.
EXACT = RUN | {"rows": as_rows(floats(-1, 1) * 4), "y": floats(1, 3) * 4, "loss": "mse"}
EXACT |= {"rate": 0.5, "momentum": 0.25, "steps": 4}
for ops, rate in (("descent momentum", 0.5), ("nesterov", 0.4)):
    given("through-the-minimum", ops, "A stop at a gradient or a loss of 0, in mid-run.",
          **EXACT | {"rate": rate})
    given("one-part-at-rest", ops, "A parameter skipped, or a stop, when its gradient is 0.",
          **EXACT | {"rows": as_rows(floats(-0.5, 0.5) * 4), "rate": rate})
given("through-zero", RUNS, "A parameter of 0 frozen, or a change of sign stopped.",
      **EXACT | {"start": [-2.0, 0.0], "rate": 0.25, "steps": 3})
given("cycle", RUNS, "A stop when the loss or a point repeats.",
      **EXACT | {"rate": 1.0, "momentum": 0.0, "steps": 3})
given("one-batch-fits", "minibatch", "A stop, or a step not counted, at a batch's gradient of 0.",
      **EXACT | {"y": floats(1, 3, 4, 2) * 2, "start": [2.0, 1.0], "rate": 0.125})
given("no-gradient", "cost " + RUNS, "Division by a gradient of 0, or a history cut short.",
      **EXACT | {"y": floats(0, 2, 2, 4) * 2, "start": [2.0, 1.0], "point": [2.0, 1.0], "steps": 2})
given("some-rows-fit", "cost descent", "Rows with no error left out of the count.",
      **RUN | {"point": [-1.0, 2.0], "start": [-1.0, 2.0], "steps": 4}
      | {"y": floats(3, 8, 9, 14, 17)})
drawn("warm-start", "cost " + EVERY_RUN, "A stop when the loss, the step or the gradient is small.",
      p=(1, 1), warm=1e-8, pace=(0.02, 0.05), steps=(3, 3), size=(12, 12))
drawn("long-plateau", EVERY_RUN, "A stop, or a lower rate, after many steps with no gain.",
      n=(4, 6), p=(1, 1), warm=1e-7, steps=(125, 135), size=(6, 6), pace=(2e-3, 5e-3),
      momentum=(0.3, 0.6))
for name, shows, polynomial, start in (
    ("hilltop", "A step away from a gradient of 0.", (0, 0, -2, 0, 1), 0),
    ("off-the-hilltop", "A stop at a small gradient that would grow.", (1, 0, -2, 0, 1), 1e-12),
    ("dome", "A stop, or a turn, where the curve bends down.", (1, 2, -3), 1),
    ("falling-cubic", "The sign of a leading or odd term lost.", (0, -1, 0, -1), -2),
    ("one-term", "Powers miscounted where a coefficient is 0.", (0, 0, 0, 0, 1), 1),
    ("faint-term", "A small leading coefficient trimmed.", (1, -2, 3, 1e-11), 4),
    ("high-floor", "A stop when the value hardly changes.", (1e15, -2, 3), 4),
    ("through-zero", "A point of 0 taken for the end.", (0, 4, 2), 1),
):
    given(name, "minimize", shows, polynomial=floats(*polynomial), start=float(start), rate=0.125,
          steps=3)
# fmt: on
