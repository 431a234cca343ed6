"""Is the formula right? Ordinary data of many shapes and sizes."""

from refreg.oracle.making import plans, twists
from refreg.oracle.making.draws import short
from refreg.oracle.making.recipes.table import (
    BOWL,
    EVERY_RUN,
    FITS,
    LISTS,
    MODELS,
    MOMENTA,
    ONE,
    PAIRS,
    RUNS,
    STATIC,
    TEXTBOOK,
    Table,
    Y,
    as_rows,
    floats,
)

TABLE = Table("basic")
drawn, given = TABLE.drawn, TABLE.given

# One recipe a line or two reads as the table that it is.
# fmt: off
given("five-points", STATIC + "cost " + RUNS, "A wrong formula, on data to check by hand.",
      **TEXTBOOK)
drawn("decimals", STATIC + "cost", "Truncation, or rounding in mid-calculation.")
drawn("whole-numbers", STATIC + "cost descent", "Integer division.",
      shape="whole", y_shape="whole")
drawn("full-precision", ONE + PAIRS + "standardize fit", "Inputs read to too few digits.",
      shape="full", y_digits=17)
drawn("negative", STATIC + "cost " + RUNS, "A stray absolute value, or a start from 0.",
      shape="negative", slopes=(0.5, 2))
drawn("falling-line", PAIRS + "fit", "A lost sign, as in r = √r².", slopes=(-2, -0.5))
drawn("ties", STATIC + "cost descent minibatch", "Repeated values or rows dropped.",
      shape="ties", y_shape="ties", n=(14, 20), p=(1, 1))
drawn("zeros", STATIC + "cost " + RUNS, "Zeros taken for missing values.",
      shape="sparse", y_shape="sparse", n=(12, 18))
drawn("descending", ONE + "rolling " + PAIRS, "Reliance on rising order.", shape="falling")
drawn("ascending", "variance rolling line", "A short cut for sorted data.", shape="rising")
drawn("evenly-spaced", "variance line fit", "A short cut for evenly spaced x.",
      shape="index", p=(1, 1))
drawn("centred", ONE + "standardize " + PAIRS + "fit descent", "Division by a mean of zero.",
      shape="centred", n=(8, 12))
drawn("outlier", STATIC + "cost descent", "Values clipped or trimmed.",
      shape="outlier", n=(24, 32), p=(1, 2), noise=8, window=(15, 20))
drawn("two-rows", ONE + "standardize covariance correlation score cost descent",
      "A demand for more rows than are needed.", n=(2, 2))
drawn("three-rows", "variance " + PAIRS + FITS, "One degree of freedom mishandled.",
      n=(3, 3), p=(1, 1))
drawn("thousands", STATIC + "cost descent", "A cap on size, or narrow integers.",
      scale=100, y_scale=1e4, p=(1, 2))
drawn("thousandths", STATIC + "cost descent", "An epsilon added, or rounding to fixed places.",
      scale=1e-2, y_scale=1e-4, p=(1, 2))
drawn("unrelated", PAIRS + "score " + FITS, "R² clipped at 0, or a large p-value wrong.",
      y_shape="plain", n=(10, 16))
drawn("tight-fit", "correlation line score " + FITS, "A good fit taken for a perfect one.",
      noise=0.4)
drawn("fifty-rows", ONE + LISTS + PAIRS + "score " + MODELS, "A normal curve in place of t.",
      n=(41, 59), noise=12, window=(30, 38))
drawn("hundreds-of-rows", ONE + PAIRS + "score " + MODELS + "cost " + RUNS,
      "A remainder lost by blocks or an unrolled loop.",
      n=(257, 299), p=(1, 2), shape="trend", noise=20, y_digits=3, size=(64, 100))
drawn("thousands-of-rows",
      "population_variance covariance origin_fit weighted_fit ridge cost descent",
      "Partial results merged wrongly, or only a sample read.",
      n=(2053, 2053), p=(1, 1), shape="trend", y_shape="whole", y_digits=2,
      weights=lambda draw: draw.whole(1, 9) / 2)
drawn("thousand-rows", "rolling momentum nesterov minibatch", "Another path for long inputs.",
      n=(1031, 1031), p=(1, 1), shape="trend", noise=30, y_digits=2, window=(1005, 1015),
      size=(290, 330), steps=(5, 5))
drawn("five-thousand-rows", "mean variance correlation line score fit",
      "Unequal blocks given equal weight.",
      n=(5121, 5121), p=(1, 1), shape="trend", y_shape="whole", y_digits=2)
drawn("16-rows", ONE + PAIRS + "score fit cost", "A slip when blocks divide evenly.",
      n=(16, 16), p=(1, 1), noise=8, y_digits=3)
drawn("large-whole-numbers", ONE + PAIRS + "score", "Squares that overflow an integer.",
      shape="whole", y_shape="whole", scale=1e9, y_scale=1e9, n=(12, 15))
drawn("fractions", ONE + PAIRS + "score fit", "Values below 1 taken for shares.",
      shape="positive", y_shape="positive", scale=0.1, y_scale=0.1)
drawn("outlying-y", "line score fit cost descent", "A robust loss in place of squares.",
      y_shape="outlier", n=(24, 32), p=(1, 1))
drawn("far-outlier", "variance standardize", "A z-score capped.",
      shape="whole", n=(120, 130), twist=twists.spike)
given("no-slope", PAIRS + "fit", "A slope of exactly 0 mishandled.",
      x=(x := floats(1, 2, 3, 4, 5)), rows=as_rows(x), y=floats(2, 1, 4, 1, 2))
given("mirrored", "covariance correlation", "A lost sign, as in r = √r².",
      x=floats(1, 2, 3, 4), y=floats(4, 3, 2, 1))
given("level-y", "origin_fit", "A centred R² without an intercept.",
      rows=as_rows(floats(1, 2, 3, 4)), y=floats(10, 11, 10, 11))
given("exact", "score", "An error of 0 mishandled.", y=Y, predicted=Y)
given("one-guess", "score", "R² taken from a correlation.", y=Y, predicted=[12.0] * 5)
drawn("long", "rolling", "State lost part of the way along.",
      n=(1031, 1039), shape="whole", window=(5, 5))
given("thousand-rows", "standardize", "The mean or spread of a sample of the rows.",
      x=floats(*[3, 9] * 259, *[11, 17] * 259))  # its scores are short, which keeps the file small
drawn("two-columns", MODELS + "cost", "Columns swapped, or fitted one at a time.", p=(2, 2))
drawn("many-columns", MODELS + "cost", "Columns past the first few ignored.",
      p=(11, 13), n=(36, 44), noise=9)
drawn("many-columns", RUNS, "Columns past the first few ignored.",
      p=(17, 18), n=(3, 3), shape="whole", size=(2, 2), steps=(121, 125), pace=(0.005, 0.01))
drawn("twenty-columns", "fit", "Another path for wide inputs.",
      p=(21, 22), n=(70, 80), noise=12)
drawn("dummies", MODELS, "A 0/1 column taken for the intercept.", shape="dummy", n=(14, 20))
drawn("window-2", "rolling", "An off-by-one window.", window=(2, 2))
drawn("one-window", "rolling", "The only window lost.", n=(7, 7), window=(7, 7))
drawn("whole-weights", "weighted_fit", "Weights counted as repeated rows.",
      weights=lambda draw: float(draw.whole(1, 6)))
drawn("small-weights", "weighted_fit", "Weights rescaled, or small ones dropped.",
      weights=lambda draw: short(draw.between(1e-4, 9e-4), 2))
drawn("large-weights", "weighted_fit", "Weights capped.",
      weights=lambda draw: short(draw.between(1e5, 9e5), 2))
drawn("equal-weights", "weighted_fit", "Equal weights ignored.", weights=lambda draw: 2.5)
drawn("no-penalty", "ridge", "A penalty of 0 replaced by a default.", penalty=(0, 0))
drawn("light-penalty", "ridge", "A small penalty ignored.", penalty=(1e-5, 1e-4))
drawn("heavy-penalty", "ridge", "A penalized intercept.", penalty=(1e3, 1e4))
drawn("crushing-penalty", "ridge", "A penalty capped.", penalty=(1e9, 1e10))
drawn("wide", "ridge", "More columns than rows.", n=(4, 5), p=(6, 8), penalty=(20, 60))
drawn("twin-columns", "ridge", "A repeated column dropped.", twist=twists.first_twice)
for loss in ("sse", "half-sse", "mse", "half-mse"):
    drawn(loss, "cost " + RUNS, "A wrong factor of 2 or n.", loss=loss, n=(7, 7), size=(3, 5))
drawn("from-zero", "cost minimize " + RUNS, "A start of 0 replaced by a default.", start=0)
drawn("one-step", EVERY_RUN, "One step too many or too few.", steps=(1, 1))
drawn("steep", "cost minimize " + RUNS, "A gradient clipped or normalized.", y_scale=1e6)
drawn("flat", "cost minimize " + RUNS, "An early stop on a small gradient or change.",
      y_scale=1e-9, start=1e-9)
drawn("overshooting", EVERY_RUN, "A step cut short when it overshoots.",
      pace=(0.85, 0.98), p=(1, 1), steps=(6, 8))
drawn("diverging", EVERY_RUN, "A rate lowered, or a stop, when the loss rises.",
      pace=(1.6, 2.2), p=(1, 1), steps=(5, 7))
drawn("thirty-steps", EVERY_RUN, "A rate that decays, or a thinned history.",
      steps=(26, 34), p=(1, 1), pace=(0.02, 0.05))
drawn("hundred-steps", "minimize descent", "A history cut short.",
      steps=(103, 109), p=(1, 1), pace=(0.002, 0.005))
drawn("large-rate", RUNS, "A rate capped at 1.", scale=1e-2, loss="half-mse", pace=(0.7, 0.9),
      p=(1, 1), steps=(3, 3))
drawn("hundreds-of-steps", EVERY_RUN, "A cap on steps, or state reset on the way.",
      steps=(210, 290), p=(1, 2), pace=(2e-4, 8e-4))
drawn("converged", EVERY_RUN, "A stop short of the minimum.",
      steps=(150, 200), p=(1, 1), pace=(0.2, 0.4), momentum=(0.3, 0.6))
drawn("thousand-steps", EVERY_RUN, "A cap of 1,000 steps, or a step counter that wraps.",
      steps=(1050, 1150), n=(5, 5), size=(2, 2), p=(1, 1), pace=(1e-4, 3e-4), momentum=(0.3, 0.6))
drawn("ten-thousand-steps", "minimize descent", "A cap of 10,000 steps.",
      steps=(10050, 10150), n=(4, 4), p=(1, 1), pace=(1e-5, 3e-5))
drawn("no-momentum", MOMENTA, "A momentum of 0 replaced.", momentum=(0, 0))
drawn("heavy-momentum", MOMENTA, "Momentum capped, damped or restarted.",
      momentum=(0.97, 0.99), steps=(12, 15), p=(1, 1))
drawn("one-row-batches", "minibatch", "Rows shuffled.", size=(1, 1), steps=(14, 16), p=(1, 1))
drawn("even-batches", "minibatch", "An empty last batch.", n=(6, 6), size=(3, 3), steps=(5, 5))
drawn("last-row-alone", "minibatch", "A short batch dropped, padded or averaged over `size`.",
      n=(7, 7), size=(3, 3), steps=(7, 7), loss="mse")
drawn("oversized-batch", "minibatch", "A batch larger than the data.", size=(20, 30), loss="mse")
given("parabola", "minimize", "A wrong sign or derivative.", **BOWL, rate=0.02)
given("one-jump", "minimize", "A stop at a gradient of 0.", **BOWL, rate=0.05)
given("cycle", "minimize", "A stop when the value does not change.", **BOWL, rate=0.1)
given("two-wells", "minimize", "Powers miscounted where a coefficient is 0.",
      polynomial=floats(0, 0, -2, 0, 1, 0), start=-0.3, rate=0.05, steps=8)
drawn("straight", "minimize", "A polynomial with no square.", degree=1)
for degree in (3, 4, 6):
    drawn(f"degree-{degree}", "minimize", "Higher terms lost, or read in reverse order.",
          degree=degree, pace=(0.05, 0.2), steps=(6, 9))
drawn("settled", EVERY_RUN, "A stop once the gradient is a small share of the first.",
      n=(4, 6), p=(1, 1), shape="plain", scale=0.2, pace=(0.5, 0.7), momentum=(0.2, 0.4),
      steps=(170, 190))
drawn("settled-on-a-line", RUNS, "A stop once the loss is a small share of the first.",
      n=(4, 6), p=(1, 1), shape="whole", scale=0.2, noise=0, pace=(0.5, 0.7), steps=(190, 210),
      momentum=(0.5, 0.6))
drawn("creeping", EVERY_RUN, "A floor under the rate, or a stop when the loss hardly changes.",
      p=(1, 1), pace=(1e-11, 9e-11), steps=(3, 3))
drawn("huge-rate", EVERY_RUN, "A rate capped, or a step cut to a trusted length.",
      n=(7, 8), p=(1, 1), scale=0.1, loss="half-mse", pace=(1e3, 9e3), steps=(2, 2))
drawn("faint-momentum", MOMENTA, "A small momentum taken for none.",
      p=(1, 1), momentum=(1e-9, 9e-9), steps=(3, 3))
drawn("momentum-0.999", MOMENTA, "Momentum capped, or old gradients forgotten.",
      n=(4, 6), p=(1, 1), momentum=(0.999, 0.999), pace=(1e-3, 9e-3), steps=(130, 160))
drawn("momentum-near-1", MOMENTA, "Momentum capped just below 1.",
      p=(1, 1), momentum=(0.999991, 0.999999), steps=(3, 3))
drawn("far-start", "cost " + EVERY_RUN, "Parameters clipped.", p=(1, 1), start=1e9, n=(7, 9),
      steps=(2, 2))
drawn("wide", "cost " + RUNS, "Rows and columns swapped when there are more columns.",
      n=(3, 3), p=(4, 4), size=(2, 2), steps=(121, 125), pace=(0.005, 0.01))
drawn("square", "ridge cost " + RUNS, "Rows and columns swapped when they are as many.",
      n=(6, 6), p=(6, 6), size=(4, 4), steps=(121, 125), pace=(0.005, 0.01))
drawn("seventy-columns", "ridge cost", "Columns lost past a block of 32 or 64.",
      n=(3, 3), p=(66, 70), shape="whole", penalty=(100, 300))
drawn("one-spare-row", FITS, "One degree of freedom mishandled.", n=(4, 4), p=(2, 2))
drawn("256-rows", ONE + PAIRS + "score fit cost minibatch", "A full last block lost.",
      n=(256, 256), p=(1, 1), shape="whole", noise=20, y_digits=2, size=(128, 128), steps=(3, 3))
drawn("200-rows", ONE + PAIRS + "score", "A slip when blocks of 10 or 100 divide evenly.",
      n=(200, 200), shape="whole", noise=20, y_digits=2)
drawn("129-rows", "origin_fit weighted_fit ridge cost " + RUNS, "A last block of one row lost.",
      n=(129, 129), p=(1, 1), shape="whole", noise=20, y_digits=2, size=(64, 64), steps=(3, 3))
drawn("window-32", "rolling", "A ring buffer that wraps wrongly.",
      n=(67, 69), shape="whole", window=(32, 32))
drawn("two-windows", "rolling", "The last window lost.", n=(9, 9), window=(8, 8))
drawn("whole-batch", "minibatch", "An empty batch after the only one.",
      n=(6, 6), p=(1, 1), size=(6, 6), steps=(3, 3))
drawn("all-but-one", "minibatch", "A short batch joined to the one before.",
      n=(12, 12), p=(1, 1), size=(11, 11), steps=(4, 4), loss="half-mse")
drawn("many-batches", "minibatch", "A batch counter that wraps too soon.",
      n=(67, 69), p=(1, 1), shape="whole", y_digits=2, size=(1, 1), steps=(121, 125),
      pace=(1e-3, 3e-3))
drawn("faint-penalty", "ridge", "A floor under the penalty.", penalty=(2e-9, 9e-9), p=(1, 1))
drawn("degree-12", "minimize", "A cap on the degree.", degree=12, start=1, pace=(0.05, 0.2))
drawn("medley", STATIC + "cost " + EVERY_RUN, "A slip that needs two unusual things at once.",
      vary=plans.medley)
# fmt: on
