"""Is it numerically sound? Offsets, scales and near-degenerate fits."""

from refreg.oracle.making import twists
from refreg.oracle.making.draws import power_of_ten, short
from refreg.oracle.making.recipes.table import (
    EVERY_RUN,
    FITS,
    LISTS,
    MODELS,
    MOMENTA,
    ONE,
    PAIRS,
    RUN,
    RUNS,
    SPREADS,
    STATIC,
    Y4,
    Table,
    X,
    Y,
    as_rows,
    floats,
)

TABLE = Table("hard")
drawn, given = TABLE.drawn, TABLE.given

# One recipe a line or two reads as the table that it is.
# fmt: off
for power in (4, 6, 9):
    drawn(f"offset-1e{power}", STATIC, "Raw sums that cancel, or a rank cut-off.",
          offset=power_of_ten(power), y_offset=power_of_ten(power - 1))
drawn("negative-offset", ONE + PAIRS, "Cancellation below zero.", offset=-3e7, y_offset=5e7)
drawn("offset-y", PAIRS + "score fit ridge cost", "Only x is centred.", y_offset=1e8)
drawn("long-offset", SPREADS + PAIRS, "Blocks merged by raw sums.",
      n=(1030, 1090), shape="whole", offset=1e7, y_digits=2)
drawn("far-first", SPREADS + "line", "The first value taken for the centre.",
      n=(150, 190), shape="whole", offset=1e6, twist=twists.far_first)
drawn("cancelling", "mean", "A sum in single precision.", twist=twists.cancelling)
drawn("tiny-scale", STATIC, "An absolute threshold for zero.",
      scale=1e-20, y_scale=1e-25, p=(1, 2))
drawn("huge-scale", STATIC, "Narrow integers or single precision.",
      scale=1e20, y_scale=1e25, p=(1, 2))
drawn("mixed-scales", MODELS + "cost", "A rank cut-off drops a column in small units.",
      p=(3, 3), n=(9, 14), twist=twists.scales(7, 0, -7))
for power in (4, 7):
    drawn(f"collinear-1e-{power}", MODELS, "The normal equations, or a rank cut-off.",
          p=(2, 3), n=(9, 14), twist=twists.alike(power_of_ten(-power)), penalty=(1e-12, 1e-11))
drawn("collinear-close-fit", FITS, "Unstable orthogonalization, as in plain Gram–Schmidt.",
      p=(1, 1), n=(16, 22), shape="positive", twist=twists.powers(7), noise=1e-9, y_digits=17)
drawn("powers-of-years", "fit weighted_fit", "A rank cut-off on a polynomial.",
      p=(1, 1), n=(20, 30), shape="index", offset=1990.0, twist=twists.powers(3))
drawn("near-perfect", "correlation line score " + FITS, "SSE or a standard error from 1 − r².",
      noise=1e-7, y_digits=17)
drawn("perfect", "correlation line score " + FITS, "A root of a negative rounding error.",
      noise=0, shape="whole", y_digits=12)
drawn("tiny-p", "line " + FITS, "A p-value from 1 − cdf, or with a floor.",
      n=(40, 60), noise=0.05, y_digits=6)
drawn("vanishing-p", "line fit", "A p-value flushed to 0 too soon.",
      n=(90, 110), p=(1, 1), noise=0.05, y_digits=6)
given("light-rows", "weighted_fit", "Light rows dropped, though they alone set the slope.",
      rows=as_rows(X), y=Y, weights=[1e6, 1e-6, 3e-6, 2e-6, 1e-6])
drawn("tiny-weights", "weighted_fit", "A threshold below which a weight counts as 0.",
      weights=lambda draw: short(draw.between(1e-20, 9e-20), 2))
drawn("spike", "rolling", "A window that remembers a value that has left.", twist=twists.spike)
drawn("uneven-weights", "weighted_fit", "Light rows lost beside heavy ones.", n=(12, 18),
      weights=lambda draw: power_of_ten(draw.whole(-6, 6)))
drawn("close-cost", "cost", "A cost from expanded sums.",
      noise=0, slopes=(0, 0), y_offset=1e7, start=0)
drawn("close-cost", RUNS, "Losses from expanded sums.",
      p=(1, 1), y_offset=1e7, warm=1e-3, steps=(1, 1))
drawn("offset", "cost minimize " + RUNS, "Single precision, or a floor under the rate.",
      offset=1e6, y_offset=1e5, p=(1, 1), steps=(3, 3))
drawn("mixed-scales", RUNS, "Columns standardized on the quiet.",
      p=(2, 2), twist=twists.scales(4, -4), start=1e-4, steps=(2, 2))
drawn("tiny-scale", "cost minimize " + RUNS, "Small numbers flushed to zero.",
      y_scale=1e-40, start=1e-40, p=(1, 1), steps=(3, 3))
drawn("huge-scale", "cost minimize " + RUNS, "Large numbers taken for divergence.",
      y_scale=1e40, p=(1, 1), steps=(3, 3))
given("timestamps", "line fit", "Raw sums that cancel, or a rank cut-off.",
      x=(x := floats(0, 1, 2, 3, offset=1.7e9)), rows=as_rows(x), y=Y4)
given("small-column", "fit", "A rank cut-off drops a real column.",
      rows=as_rows(floats(1, 2, 3, 4, 5, scale=1e6), floats(0, 1, 0, 1, 0)),
      y=floats(1, 12, 3, 14, 5))
given("nano-x", "line fit", "Standard errors from a pseudo-inverse of XᵀX.",
      x=(x := floats(1, 2, 3, 4, scale=1e-9)), rows=as_rows(x), y=Y4)
given("almost-straight", "line", "A standard error from 1 − r².",
      x=floats(1, 2, 3, 4, 5), y=[100.0, 200.0000001, 299.9999999, 400.0, 500.0])
given("hundred-million", ONE, "Single precision.", x=floats(1, 2, 3, offset=1e8))
given("left-the-window", "rolling", "A window that remembers a value that has left.",
      x=[1e17, 1.0, 2.0, 4.0], window=3)
given("at-the-minimum", "cost descent", "A cost from expanded sums.",
      **RUN | {"y": [2e6 + 0.1, 3e6 - 0.2, 5e6 + 0.1, 6e6, 9e6 + 0.1]}
      | {"point": [0.0, 1e6], "start": [0.0, 1e6]})
for name, power in (("tiny", 15), ("huge", -15)):
    drawn(f"{name}-slope", PAIRS + MODELS, "A coefficient flushed or capped, or y lost beside x.",
          p=(1, 1), scale=power_of_ten(power), y_scale=power_of_ten(-power))
drawn("close-fit", "line score " + FITS, "An R² rounded to 1, or a small SSE taken for 0.",
      p=(1, 1), noise=5e-5, y_digits=12)
drawn("offset-1e11", ONE + LISTS + "covariance correlation", "A small spread taken for none.",
      n=(6, 8), offset=1e11)
drawn("offset-x", PAIRS + "fit ridge", "Only y is centred.", p=(1, 1), offset=-1e8)
drawn("lever", PAIRS + "fit ridge cost", "A far row clipped or dropped.", p=(1, 1),
      twist=twists.spike)
drawn("level-shift", SPREADS + "rolling", "A centre fixed once, from the first values.",
      n=(10, 12), window=(3, 4), twist=twists.level_shift)
drawn("huge-weights", "weighted_fit", "Weights capped, or held in an integer.",
      p=(1, 1), weights=lambda draw: short(draw.between(1e20, 9e20), 2))
for power in (6, 10, 14):
    drawn(f"weights-about-1e-{power}", "weighted_fit", "The rows below a threshold dropped.",
          n=(12, 16), p=(1, 1), weights=lambda draw, k=power: power_of_ten(draw.whole(-3, 3) - k))
drawn("runaway", EVERY_RUN, "A stop, or a cap, once the loss has long been rising.",
      n=(4, 6), p=(1, 1), pace=(1.5, 1.8), steps=(121, 125))
drawn("five-thousand-steps", MOMENTA + "minibatch", "State reset or flushed on a long run.",
      n=(3, 3), p=(1, 1), size=(2, 2), steps=(5050, 5150), pace=(1e-5, 3e-5), momentum=(0.3, 0.6))
drawn("huge-columns", "cost " + RUNS, "A floor under the rate, or small parameters flushed.",
      n=(4, 6), p=(1, 1), scale=1e15, steps=(2, 2))
# fmt: on
