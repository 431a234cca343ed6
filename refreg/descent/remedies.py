"""What is wrong with a run that gets nowhere, and what would help."""

from refreg.descent.enclosing import narrow
from refreg.descent.objectives import LOSSES
from refreg.descent.problems import DataProblem
from refreg.descent.run import Trace
from refreg.errors import Error
from refreg.exact.values import Undefined


def looks_flat(run: Trace) -> bool:
    """Whether 99% of the loss that can go had gone by half time, with most of the way left."""
    least, first, left = run.least_loss, run.distance_at(0), run.distance
    if isinstance(least, Undefined) or isinstance(first, Undefined) or isinstance(left, Undefined):
        return False
    steps = 0, run.path.last // 2, run.path.last
    whole, *later = (narrow(run[k].loss) - narrow(least) for k in steps)
    far = narrow(left).low > (narrow(first) / 2).high
    return far and all((100 * excess).high < whole.low for excess in later)


def converging_losses(run: Trace) -> list[str]:
    """The losses under which this rate would converge: each only rescales the rate."""
    if not run.data or not run.quadratic:
        return []
    rate, verdict_at = run.rate / run.data.loss.scale(run.n), run.quadratic.verdict_at
    return [s.name for s in LOSSES.values() if verdict_at(rate * s.scale(run.n)) == "converges"]


def standardized(run: Trace) -> Trace | None:
    """The same descent on standardized x, at a tidy rate, where that is possible."""
    if not run.data or run.scaling or run.batch:
        return None
    try:
        problem = DataProblem(run.data.sample, run.data.loss, ddof=0)
    except Error:
        return None
    return Trace(problem, run.settings._replace(rate=None, steps=0, replay=False, accuracy=None))
