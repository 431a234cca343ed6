"""A run in words: where it is heading, how far it has got, and what would help."""

from collections.abc import Mapping, Sequence
from fractions import Fraction

from refreg.descent.marching import March
from refreg.descent.run import Trace
from refreg.errors import counted
from refreg.exact.rounding import decimal_text, round_digits
from refreg.exact.values import Number, Real, Undefined, Value, as_number
from refreg.views.document import Code, Inline
from refreg.views.equations import Constant, Equation, Symbol
from refreg.views.presenters.steps import labels, loss_symbol

ROUGH = 4  # digits, for a figure that only gives a sense of size
ILL_CONDITIONED = 100
MOST_NAMED = 4


def sentences(run: Trace) -> list[Inline]:
    """One entry a paragraph; the verdict comes first."""
    paragraphs = [verdict(run), _fragility(run), _progress(run), _cure(run), _ending(run)]
    return [paragraph for paragraph in paragraphs if paragraph]


def advice(run: Trace) -> list[Inline]:
    """The same, for someone whose own loop took these steps."""
    return [said for said in (verdict(run), _progress(run), _cure(run)) if said]


def verdict(run: Trace) -> Inline:
    if not run.quadratic:
        return _described(run)
    return [_outcome(run), " ", _rates(run)]


def headline(run: Trace) -> str:
    """The verdict in two or three words."""
    swings = run.verdict == "converges" and run.overshoots
    return "converges, overshooting" if swings else run.verdict


def listed(parts: Sequence[Inline], last: str = ", ") -> list[Inline]:
    joints = [", "] * (len(parts) - 2) + [last]
    return [*parts[:1], *([joint, part] for joint, part in zip(joints, parts[1:], strict=False))]


def point_text(run: Trace, point: Mapping[str, Number]) -> Inline:
    return listed([Equation(Symbol(label), point[name]) for name, label in labels(run).items()])


def steps_text(count: int) -> str:
    """A count of steps, rounded where it is too long to take in."""
    if count < 10**6:
        return counted(count, "step")
    return f"about {decimal_text(round_digits(count, 2), 2)} steps"


def _rough(value: Value) -> Inline:
    return value if isinstance(value, Undefined) else Constant(value, ROUGH)


def _size(ratio: Fraction) -> Inline:
    return Constant(abs(ratio))


def _place(run: Trace, point: Mapping[str, Number]) -> Inline:
    if len(point) <= MOST_NAMED:
        return point_text(run, point)
    return "the least-squares solution" if run.data else "the point in the table"


def _outcome(run: Trace) -> Inline:
    assert run.quadratic
    ratio, stirred = run.quadratic.ratio, run.quadratic.stirred_curvature
    if run.limit:
        place = _place(run, run.limit)
        if not stirred:
            return ["Stays at ", place, ": the gradient is zero there."]
        if ratio == 0:
            return ["Converges to ", place, ": it arrives in one step."]
        swing = ", overshooting" + " each time" * (ratio is not None) if run.overshoots else ""
        pace: Inline = [": each step keeps ", _size(ratio), " of the distance"] if ratio else ""
        return ["Converges to ", place, swing, pace, "."]
    if run.verdict == "cycles":
        return "Cycles: it swings from side to side for ever, and gets no nearer."
    if not stirred.signs.definite:
        return "Diverges: the function falls without end, and the run follows it down."
    if ratio:
        return ["Diverges: each step overshoots, to ", _size(ratio), " times the distance."]
    return "Diverges: in the steepest direction each swing is wider than the last."


def _rates(run: Trace) -> Inline:
    critical, best = run.critical_rate, run.best_rate
    if isinstance(critical, Undefined):
        return "No rate can help." if run.verdict == "diverges" else ""
    said: list[Inline] = ["Any rate below ", critical, " converges"]
    if len(run.names) > 1:
        said += ["; the fastest is ", best]
    others = run.converging_losses if run.verdict != "converges" else []
    if others:
        options = listed([Code(f"--loss {name}") for name in others], " or ")
        said += [". This rate would converge with ", options]
    return [said, "."]


def _fragility(run: Trace) -> Inline:
    if not run.quadratic or not run.quadratic.fragile:
        return ""
    if isinstance(run.optimum, Undefined):
        cause = "That point is no minimum: the function falls away in a direction"
    else:
        cause = "The rate is above the critical one, but only for a direction"
    return (
        f"{cause} in which this start has no gradient. Exact arithmetic never stirs it;"
        " a rounding error would, and a loop in floats may blow up."
    )


def _progress(run: Trace) -> Inline:
    if not run.quadratic or not run.limit:
        return ""
    last, needed, accuracy = run.path.last, run.steps_needed, run.settings.accuracy
    said: list[Inline] = []
    if not run.converged:
        flat = ", although its cost curve is flat" if run.looks_flat else ""
        said += [f"After {counted(last, 'step')} it has not converged{flat}: it is still "]
        said += [_rough(run.distance), " away. "]
    elif isinstance(run.distance, Real) or run.distance:
        said += [f"After {counted(last, 'step')} it is ", _rough(run.distance), " away. "]
    if accuracy is not None:
        goal: Inline = ["Coming within ", Constant(accuracy)]
    elif not run.converged:
        goal = "Cutting that a hundredfold"
    else:
        return said
    if isinstance(needed, Undefined):
        return [said, goal, f" is out of reach: {needed.reason}."]
    if accuracy is None:
        return [said, goal, f" takes {steps_text(needed - last).replace(' step', ' more step')}."]
    return [said, goal, f" takes {steps_text(needed)} from the start."]


def _cure(run: Trace) -> Inline:
    """Why it is slow, and for data what standardizing would do."""
    if len(run.names) == 1 or not run.quadratic or isinstance(run.optimum, Undefined):
        return ""
    ratio = run.condition_number
    if isinstance(ratio, Undefined):
        return "The Hessian is singular, so many points are equally good: this one is the nearest."
    said: list[Inline] = ["The condition number, steepest curvature over flattest, is "]
    said += [_rough(ratio), "."]
    if run.converged or ratio.rounded(ROUGH) < ILL_CONDITIONED:
        return said
    said += [" A rate that is safe in the steep direction crawls in the flat one."]
    cured = run.standardized_run
    if cured and isinstance(needed := cured.steps_needed, int):
        better = cured.condition_number
        if not isinstance(better, Undefined) and better.rounded(ROUGH) < as_number(
            ratio / 10
        ).rounded(ROUGH):
            command = f"--standardize --rate {decimal_text(cured.rate.rounded(1), 1)}"
            said += [" ", Code(command), " cures it: the condition number becomes ", _rough(better)]
            said += [f", and a hundredfold cut takes {steps_text(needed)}."]
    return said


def _described(run: Trace) -> Inline:
    """Where nothing can be proved, what the run did."""
    assert isinstance(run.path, March)
    if run.limit:
        return ["Converges to ", _place(run, run.limit), ": it lands there exactly, and stays."]
    if cycle := run.path.repeats_every:
        return f"Cycles: it comes back to exactly the same point every {counted(cycle, 'step')}."
    where = "with mini-batches" if run.data else "beyond degree 2"
    said: list[Inline] = [f"Verdict unknown: {where}, convergence cannot be decided in advance."]
    if not run.path.last:
        return said
    first, last = (run[k].loss.rounded(30) for k in (0, -1))
    change = "fell" if last < first else "rose" if last > first else "went"
    said += [f" In {counted(run.path.last, 'step')} ", loss_symbol(run), f" {change} from "]
    said += [_rough(run[0].loss), " to ", _rough(run[-1].loss)]
    if isinstance(run.least_loss, Fraction):
        return [said, "; the least possible is ", _rough(run.least_loss), "."]
    slopes = [_rough(run.gradient_length(k)) for k in (0, -1)]
    return [said, ", and the size of the gradient went from ", slopes[0], " to ", slopes[1], "."]


def _ending(run: Trace) -> Inline:
    said = []
    if run.exact_until < run.path.last:
        said.append(
            f"Steps up to {run.exact_until:,} are exact fractions. Later ones are enclosed between"
            " proven bounds, so every digit shown still holds."
        )
    if run.stopped:
        said.append(
            f"The run ends at step {run.path.last:,} of {run.settings.steps:,}: {run.stopped}."
        )
    return " ".join(said)
