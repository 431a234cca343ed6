"""Does it know when there is no answer?"""

from refreg.oracle.making import twists
from refreg.oracle.making.draws import power_of_ten
from refreg.oracle.making.recipes.table import (
    BOWL,
    EVERY_RUN,
    FITS,
    LISTS,
    MODELS,
    ONE,
    PAIRS,
    RUN,
    TEXTBOOK,
    Table,
    X,
    floats,
)

TABLE = Table("edge")
drawn, given = TABLE.drawn, TABLE.given

# One recipe a line or two reads as the table that it is.
# fmt: off
given("empty", ONE + PAIRS + "score", "An answer from no data.", x=[], y=[], predicted=[])
given("one-row", ONE + "standardize " + PAIRS + "score cost descent", "Division by n − 1 = 0.",
      **RUN | {"x": [2.5], "y": [4.0], "predicted": [3.0], "rows": [[2.5]]})
for name, x in (("constant", [3.0] * 3), ("constant-0.1", [0.1] * 3), ("all-zero", [0.0] * 3)):
    given(f"{name}-x", ONE + LISTS + PAIRS, "Constant x unnoticed, as when its mean rounds.",
          x=x, y=floats(1, 2, 4), window=2)
for name, y in (("constant", [3.0] * 5), ("constant-0.11", [0.11] * 5)):
    given(f"{name}-y", PAIRS + "score fit weighted_fit ridge", "An R² or r for constant y.",
          **TEXTBOOK | {"y": y})
given("two-points", "line fit", "A standard error with no degrees of freedom.",
      x=[1.0, 3.0], rows=[[1.0], [3.0]], y=[2.0, 7.0])
drawn("saturated", "origin_fit", "Rows and columns swapped when n = p.", n=(3, 3), p=(3, 3))
drawn("saturated", "fit weighted_fit", "A standard error with n = p.", n=(4, 4), p=(3, 3))
drawn("twin-columns", FITS, "A repeated column.", twist=twists.first_twice, shape="whole")
drawn("sum-of-columns", FITS, "A dependent column that rounding hides.",
      p=(2, 2), shape="whole", twist=twists.last_column(lambda row: row[0] + 3 * row[1]))
drawn("dummy-trap", "fit weighted_fit", "Dummies that add up to the intercept.",
      p=(1, 1), shape="dummy", n=(12, 14), twist=twists.last_column(lambda row: 1 - row[0]))
drawn("zero-column", MODELS + "descent", "Division by a column's norm of 0.",
      p=(1, 1), steps=(2, 2), twist=twists.last_column(lambda row: 0.0))
drawn("constant-column", "fit ridge", "A second intercept.",
      twist=twists.last_column(lambda row: 0.1))
drawn("wide", "fit origin_fit", "More columns than rows.", n=(3, 3), p=(4, 4))
given("zero-weight", "weighted_fit", "A row of no weight counted as a degree of freedom.",
      **TEXTBOOK | {"weights": floats(1, 0, 3, 2, 4)})
drawn("some-zero-weights", "weighted_fit", "Rows of no weight counted, or given some.",
      n=(12, 16), p=(1, 2), weights=lambda draw: draw.pick([0.0, 0.5, 1.0, 2.5]))
drawn("mask", "weighted_fit", "Weights of 0 and 1 ignored.",
      n=(12, 16), p=(1, 1), weights=lambda draw: float(draw.whole(0, 1)))
given("window-1", "rolling", "A variance of one value.", x=X, window=1)
given("window-too-long", "rolling", "A partial window.", x=X, window=6)
for power in (100, -100):
    drawn(f"scale-1e{power}", "variance " + PAIRS + "score fit", "Sxx·Syy out of range.",
          scale=power_of_ten(power), y_scale=power_of_ten(power))
for power in (170, -170):
    drawn(f"scale-1e{power}", ONE + "standardize correlation line", "Squares out of range.",
          scale=power_of_ten(power), y_scale=power_of_ten(power))
given("near-overflow", "mean", "A sum that overflows.", x=[7e307, 8e307, 6e307, 7e307])
drawn("no-steps", EVERY_RUN, "A step taken though none was asked for.", steps=(0, 0))
drawn("no-rate", EVERY_RUN, "A rate of 0 replaced by a default.",
      pace=(0, 0), p=(1, 1), steps=(2, 2))
given("constant", "minimize", "An empty derivative.", **BOWL | {"polynomial": [3.0]}, rate=0.1)
given("underflow", "minimize", "Trouble below the least normal float.",
      **BOWL | {"steps": 400}, rate=0.045)
# fmt: on
