"""A run of descent: what is minimized, the steps, and the verdict."""

from collections.abc import Callable, Sequence
from itertools import pairwise

from refreg.descent.run import Trace
from refreg.descent.steps import Step
from refreg.errors import counted
from refreg.exact.values import Rational, Undefined
from refreg.views.document import (
    Block,
    Code,
    Document,
    Heading,
    Inline,
    Options,
    Paragraph,
    Table,
    Working,
)
from refreg.views.equations import Equation, Symbol
from refreg.views.presenters import verdicts
from refreg.views.presenters.steps import (
    gradient_formulas,
    is_line,
    labels,
    loss_formula,
    loss_symbol,
    model_formula,
    stated_rate,
    step_lines,
)

Blocks = Callable[[], list[Block]]


def present(run: Trace, options: Options) -> Document:
    if options.format == "csv":
        return Document(title(run), [], sheet(run, options))
    return illustrated(
        [run], options, opening(run), lambda: steps(run, options), lambda: closing(run, options)
    )


def illustrated(
    runs: Sequence[Trace], options: Options, first: list[Block], middle: Blocks, last: Blocks
) -> Document:
    """The words, with whatever pictures the format can show. A page has them step by step."""
    name = title(runs[0])
    if not options.draws:
        return Document(name, [*first, *middle(), *last()])
    from refreg.views.presenters.lesson import Lesson

    lesson = Lesson(runs, options)
    if options.format == "svg":
        return Document(name, lesson.charts(most=None if options.plot else 4))
    if options.format == "notebook":
        return Document(name, [*first, *lesson.charts(most=3), *middle(), *last()])
    heading, *rule = first
    blocks = [heading, lesson.stepper(), Heading("What happens"), *last(), *lesson.further()]
    return Document(name, [*blocks, Heading("The working"), *rule, *middle()])


def title(run: Trace) -> str:
    return "Gradient descent" + (f" on {run.data.sample.design.response}" if run.data else "")


def opening(run: Trace, *, rate: bool = True) -> list[Block]:
    """The loss, its gradient, and the rule."""
    formulas = [[formula] for formula in gradient_formulas(run)]
    blocks: list[Block] = [Heading(["Minimize ", loss_formula(run)])]
    if run.data:
        blocks.append(Paragraph(_data(run)))
    return [*blocks, Working(formulas), Paragraph(_rule(run, rate))]


def steps(run: Trace, options: Options) -> list[Block]:
    """The arithmetic, with a gap where steps are left out and a mark where fractions end."""
    shown = [step.step for step in run.steps.shown(options.all)]
    blocks: list[Block] = []
    lines: list[list[Inline]] = step_lines(run, 0)
    for previous, k in pairwise(shown):
        if previous <= run.exact_until < k:
            blocks, lines = [Working(lines), Paragraph("From here on the steps are enclosed:")], []
        elif previous < k - 1 and previous < 10:
            lines.append([])
        elif len(run.names) > 1 or run.momentum:
            lines.append([""])  # a step of several lines stands apart
        lines += step_lines(run, k)
    return [*blocks, Working(lines)]


def closing(run: Trace, options: Options) -> list[Block]:
    words = [Paragraph(sentence) for sentence in verdicts.sentences(run)]
    return [*_results(run), *words, *_predictions(run), *_replay(run, options)]


def sheet(run: Trace, options: Options) -> Table:
    """Every step of a run of ordinary length, and a spread of a longer one."""
    listed = list(run.steps.shown(options.all or len(run) <= 10_001))
    return Table(list(_cells(run, run[0])), [list(_cells(run, step).values()) for step in listed])


def _cells(run: Trace, step: Step) -> dict[str, Inline]:
    cells: dict[str, Inline] = {"step": step.step}
    groups = {"": step.point, "gradient ": step.gradient, "velocity ": step.velocity}
    groups["standardized "] = step.standardized.point if step.standardized else None
    for prefix, values in groups.items():
        for name, value in (values or {}).items():
            taken = not prefix and name in ("step", "loss")
            cells[f"point {name}" if taken else prefix + name] = value
        cells.setdefault("loss", step.loss)
    if run.steps.replay:
        floats = step.float_point or {}
        cells |= {f"float {name}": repr(floats[name]) if floats else "" for name in run.names}
        cells["correct digits"] = "" if step.correct_digits is None else step.correct_digits
    return cells


def _data(run: Trace) -> Inline:
    assert run.data
    design = run.data.sample.design
    said: list[Inline] = ["Here ", model_formula(run)]
    if design.response != "y":
        said += [f", y is {design.response}"]
    if design.columns != ("x",):
        said += [", x is " if is_line(run) else ", the xⱼ are ", ", ".join(design.columns)]
    said += [f", and the sum is over {counted(run.n, 'row')}"]
    said += [f" ({run.dropped:,} more dropped for a missing value)." if run.dropped else "."]
    if run.scaling:
        standard = (Symbol("x") - Symbol("x", accent="bar")) / Symbol("s")
        divisor = "(n − 1)" if run.scaling.ddof else "n"
        said += [" The steps are on the standardized scale: ", Equation(Symbol("z"), standard)]
        said += [f", where s² is the variance ÷ {divisor}."]
    return said


def _rule(run: Trace, rate: bool) -> Inline:
    whom = labels(run)[run.names[0]] if len(run.names) == 1 else "every parameter at once"
    if not run.momentum:
        said: list[Inline] = [f"Each step takes rate·gradient from {whom}"]
    else:
        direction = "(gradient + μ·velocity)" if run.nesterov else "velocity"
        said = ["Each step sets the velocity to μ·velocity + gradient, with "]
        said += [Equation(Symbol("μ"), run.momentum), f", then takes rate·{direction} from {whom}"]
    if run.batch:
        said += [f", using the next {counted(run.batch, 'row')} in order"]
    if not rate:
        return [said, "."]
    said += [". The rate is ", stated_rate(run)]
    if run.settings.rate is None:
        why = "small enough to converge" if run.verdict == "converges" else "cautious"
        said += [f": none was given, so this one was chosen as tidy and {why}"]
    return [said, "."]


def _results(run: Trace) -> list[Block]:
    """Where a model ended beside where it should end, on each scale."""
    goal = run.limit or run.optimum
    if isinstance(goal, Undefined) or not (run.data or len(run.names) > verdicts.MOST_NAMED):
        return []
    last, best = run[-1], "least squares" if run.data else "stationary point"
    columns = [(f"step {last.step:,}", last.point), (best, goal)]
    if last.standardized and run.standardized_optimum:
        columns += [("standardized", last.standardized.point), (best, run.standardized_optimum)]
    rows: list[list[Inline]] = [
        [label, *(values[name] for _, values in columns)] for name, label in labels(run).items()
    ]
    losses: list[Inline] = [loss_symbol(run), last.loss, run.least_loss]
    return [Table(["", *(name for name, _ in columns)], rows, [losses] if run.data else [])]


def _predictions(run: Trace) -> list[Block]:
    if not run.data:
        return []
    blocks: list[Block] = []
    best = "that least-squares solution" if run.has_many_optima else "least squares"
    for point, value in zip(run.settings.predict_at, run.predictions, strict=True):
        pairs = zip(run.data.sample.design.predictors, point, strict=True)
        where = verdicts.listed([Equation(Symbol(name), Rational(x)) for name, x in pairs])
        said: list[Inline] = ["At ", where, f", step {run.path.last:,} predicts ", value]
        blocks.append(Paragraph([said, f"; {best} predicts ", run.best_prediction(point), "."]))
    return blocks


def _replay(run: Trace, options: Options) -> list[Block]:
    """The float loop beside the truth."""
    if not (replay := run.steps.replay):
        return []
    rows: list[list[Inline]] = []
    for step in run.steps.shown(options.all):
        for i, (name, label) in enumerate(labels(run).items() if step.float_point else ()):
            assert step.float_point
            got, digits = Code(repr(step.float_point[name])), step.correct_digits or 0
            row: list[Inline] = [step.step, label, step.moving.point[name], got, digits]
            rows.append(row if i == 0 else ["", *row[1:-1], ""])
    how = "on the sums" if run.data and not replay.by_rows else "row by row" if run.data else ""
    said = [f"The same loop in binary64{', ' * bool(how)}{how}, as a program would print it."]
    if replay.stuck_after is not None:
        said.append(
            f"It stops moving after {counted(replay.stuck_after, 'update')}: {replay.why_stuck}."
        )
    elif replay.last < run.path.last:
        said.append(f"It was run for {counted(replay.last, 'step')}: more would take too long.")
    header = ["step", "", "exact", "binary64", "correct digits"]
    return [Heading("In floats"), Paragraph(" ".join(said)), Table(header, rows)]
