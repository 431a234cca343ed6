"""A run in words: where it is heading, how far it has got, and what would help."""

from collections.abc import Mapping, Sequence
from fractions import Fraction

from refreg.descent import remedies
from refreg.descent.enclosing import narrow
from refreg.descent.marching import March
from refreg.descent.run import Trace
from refreg.errors import counted
from refreg.exact.linear import total
from refreg.exact.rounding import decimal_text, round_digits
from refreg.exact.values import Number, Real, Undefined, Value, sqrt
from refreg.views.document import Code, Inline
from refreg.views.equations import Constant, Equation, Symbol
from refreg.views.presenters.steps import labels, loss_symbol

ROUGH = 4  # digits, for a figure that only gives a sense of size
ILL_CONDITIONED = 100
MOST_NAMED = 4
NEARLY_ONE = Fraction(1, 10**4)  # a factor this near to 1 is given by its difference


def sentences(run: Trace) -> list[Inline]:
    """One entry a paragraph; the verdict comes first."""
    paragraphs = (verdict(run), _fragility(run), _progress(run), _cure(run), _ending(run))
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


def _steps(run: Trace, count: int, noun: str = "step") -> str:
    """A count, rounded where it is too long to take in. Swings make any count a rough one."""
    if count < 10**6:
        return "about " * bool(run.momentum) + counted(count, noun)
    return f"about {decimal_text(round_digits(count, 2), 2)} {noun}s"


def _rough(value: Value | Fraction) -> Inline:
    return value if isinstance(value, Undefined) else Constant(value, ROUGH)


def _place(run: Trace, point: Mapping[str, Number]) -> Inline:
    if len(point) <= MOST_NAMED:
        return listed([Equation(Symbol(label), point[name]) for name, label in labels(run).items()])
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
        return ["Converges to ", place, swing, _pace(abs(ratio)) if ratio else "", "."]
    if not stirred.signs.definite:
        return "Diverges: the run goes off in a direction in which the function falls without end."
    unstirred = len(stirred) < len(run.names)
    where = f"in the steepest direction{' that it moves in' * unstirred} " * (len(stirred) > 1)
    if run.verdict == "cycles":
        return f"Cycles: {where}it swings from side to side for ever, and never settles."
    if not ratio:
        return f"Diverges: {where}the swings grow without end."
    if abs(ratio) - 1 < NEARLY_ONE:
        return [
            "Diverges: each step overshoots, adding ",
            _rough(abs(ratio) - 1),
            " of the distance.",
        ]
    return ["Diverges: each step overshoots, to ", Constant(abs(ratio)), " times the distance."]


def _pace(kept: Fraction) -> Inline:
    share = (
        ["removes only ", _rough(1 - kept)] if 1 - kept < NEARLY_ONE else ["keeps ", Constant(kept)]
    )
    return [": each step ", *share, " of the distance"]


def _rates(run: Trace) -> Inline:
    if isinstance(run.critical_rate, Undefined):
        return "There is no minimum for any rate to find." if run.verdict == "diverges" else ""
    said: list[Inline] = ["Any rate below ", run.critical_rate, " converges"]
    if len(run.names) > 1:
        said += ["; the fastest is ", run.best_rate]
    others = remedies.converging_losses(run) if run.verdict != "converges" else []
    if others:
        options = listed([Code(f"--loss {name}") for name in others], " or ")
        said += [". This rate would converge with ", options]
    return [said, "."]


def _fragility(run: Trace) -> Inline:
    if not run.quadratic or not run.quadratic.fragile:
        return ""
    if isinstance(run.optimum, Undefined):
        cause = "That point is no minimum" if run.limit else "There is no minimum"
        cause += ": the function falls away in a direction"
    else:
        cause = "The rate is above the critical one, but only for a direction"
    return (
        f"{cause} in which this start has no gradient. Exact arithmetic never stirs it;"
        " a rounding error would, and a loop in floats may blow up."
    )


def _progress(run: Trace) -> Inline:
    last, accuracy = run.path.last, run.settings.accuracy
    if not run.quadratic or not run.limit:
        if accuracy and isinstance(run.steps_needed, Undefined):
            return f"There is no count of the steps to that accuracy: {run.steps_needed.reason}."
        return ""
    after, away = f"After {counted(last, 'step')} it", [_rough(run.distance), " away. "]
    is_there = not isinstance(run.distance, Real) and run.distance == 0
    said: list[Inline]
    if run.converged:
        said = [] if is_there else [f"{after} is ", *away]
    elif is_there:
        said = [f"{after} is at that very point, but momentum will carry it past. "]
    else:
        flat = ", although its cost curve is flat" * remedies.looks_flat(run)
        said = [f"{after} has not converged{flat}: it is still ", *away]
    if accuracy is None and (run.converged or is_there):
        return said
    said += ["Coming within ", Constant(accuracy)] if accuracy else ["Cutting that a hundredfold"]
    if isinstance(needed := run.steps_needed, Undefined):
        return [said, f" is out of reach: {needed.reason}."]
    if accuracy:
        return [said, f" takes {_steps(run, needed)} from the start."]
    return [said, f" takes {_steps(run, needed - last, 'more step')}."]


def _cure(run: Trace) -> Inline:
    """Why it is slow, and for data what standardizing would do."""
    if len(run.names) == 1:
        return ""
    if run.has_many_optima:
        shown = ": the one shown is the nearest to the start" * bool(run.limit or run.data)
        scale = ", on the standardized scale" * bool(run.scaling)
        return f"The Hessian is singular, so many points are equally good{shown}{scale}."
    if not run.quadratic or isinstance(ratio := run.condition_number, Undefined):
        return ""
    said: list[Inline] = ["The condition number, steepest curvature over flattest, is "]
    said += [_rough(ratio), "."]
    if run.converged or ratio.rounded(ROUGH) < ILL_CONDITIONED:
        return said
    crawls = " A rate that is safe in the steep direction crawls in the flat one."
    return [said, crawls, _standardizing(run, ratio)]


def _standardizing(run: Trace, ratio: Number) -> Inline:
    """Nothing, unless it would make the valley much rounder."""
    cured = remedies.standardized(run)
    if not cured or isinstance(better := cured.condition_number, Undefined):
        return ""
    needed, roundness = cured.steps_needed, Fraction(better.rounded(ROUGH))
    if isinstance(needed, Undefined) or ratio.rounded(ROUGH) <= 10 * roundness:
        return ""
    command = Code(f"--standardize --rate {decimal_text(cured.rate.rounded(1), 1)}")
    effect = "cures it" if roundness < ILL_CONDITIONED else "helps"
    said: list[Inline] = [" ", command, f" {effect}: the condition number becomes ", _rough(better)]
    return [said, f", and a hundredfold cut takes {_steps(run, needed)}."]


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
    first, last = (narrow(run[k].loss) for k in (0, -1))
    change = "fell" if last.high < first.low else "rose" if last.low > first.high else "went"
    said += [f" In {counted(run.path.last, 'step')} ", loss_symbol(run), f" {change} from "]
    said += [_rough(run[0].loss), " to ", _rough(run[-1].loss)]
    if isinstance(run.least_loss, Fraction):
        return [said, "; the least possible is ", _rough(run.least_loss), "."]
    slopes = [_rough(sqrt(total(g**2 for g in run[k].gradient.values()))) for k in (0, -1)]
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
