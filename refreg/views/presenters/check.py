"""The verdict on someone's numbers: what is wrong first, and why."""

from refreg.descent.run import Trace
from refreg.errors import counted
from refreg.oracle.checking.verdict import Check, Compared
from refreg.views.document import Block, Code, Document, Heading, Inline, Options, Paragraph, Table
from refreg.views.equations import Constant
from refreg.views.presenters import verdicts
from refreg.views.presenters.phrases import diagnosis, listed

SHOWN = 12
CONTEXT = 4  # values before the first wrong one


def present(check: Check, options: Options) -> Document:
    values = check.values if options.all or options.format == "csv" else _some(check.values)
    blocks: list[Block] = [Heading(_headline(check)), _table(values, len(check.values))]
    blocks += map(diagnosis, check.causes)
    if len(check.causes) > 1:
        blocks.append(Paragraph("Each of these gives your numbers, so they cannot be told apart."))
    blocks += map(Paragraph, check.remarks)
    if check and check.remarks and isinstance(check.result, Trace):
        blocks += map(Paragraph, verdicts.advice(check.result))
    if check.doubt:
        names, more = listed(check.doubt.mistakes[:4], "or"), check.doubt.more_digits
        told = f"Give {counted(more, 'more digit')} to tell them apart."
        blocks.append(Paragraph(f"With so few digits, {names} would look the same. {told}"))
    if notes := [
        *check.conventions,
        *(f"Not graded: {listed(check.ignored)}." for _ in check.ignored[:1]),
    ]:
        blocks.append(Paragraph(["How your numbers were read. ", " ".join(notes)]))
    return Document(_headline(check), blocks)


def _headline(check: Check) -> str:
    graded = [value for value in check.values if value.status != "skipped"]
    wrong = [value for value in graded if value.status == "failed"]
    if not wrong:
        few = {1: "the value is", 2: "both values are"}
        every = few.get(len(graded), f"all {len(graded):,} values are")
        skipped = len(check.values) - len(graded)
        return f"Passed: {every} right{f', and {skipped:,} cannot be graded' * bool(skipped)}."
    at = "" if wrong[0].step is None else f" at step {wrong[0].step:,}"
    if len(wrong) == 1:
        return f"FAILED: {wrong[0].name} is wrong{at}."
    return f"FAILED: {len(wrong):,} of {len(graded):,} values are wrong, first {wrong[0].name}{at}."


def _some(values: list[Compared]) -> list[Compared]:
    """Those about the first wrong one; or, if all are right, the first and the last."""
    wrong = next((i for i, value in enumerate(values) if value.status == "failed"), None)
    if len(values) <= SHOWN:
        return values
    if wrong is None:
        return values[: SHOWN // 2] + values[-SHOWN // 2 :]
    return values[max(wrong - CONTEXT, 0) :][:SHOWN]


def _table(values: list[Compared], count: int) -> Table:
    stepped = values[0].step is not None
    rows: list[list[Inline]] = [
        [*[value.step or 0] * stepped, value.name, Code(value.got), _expected(value), _mark(value)]
        for value in values
    ]
    if count > len(values):
        rows.append([*[""] * stepped, "⋮", f"{count - len(values):,} more"])
    return Table([*["step"] * stepped, "value", "yours", "exact", ""], rows)


def _expected(value: Compared) -> Inline:
    """To a few more digits than were typed, so that the difference shows."""
    if value.expected is None or not hasattr(value.expected, "rounded"):
        return value.expected or ""
    typed = sum(c.isdigit() for c in value.got.lower().partition("e")[0].lstrip("-−0."))
    return Constant(value.expected, min(max(typed + 2, 7), 20))


def _mark(value: Compared) -> str:
    if value.status != "failed":
        return "right" if value.status == "passed" else "not graded: rounding leaves no digit"
    close = value.digits_right and value.digits_right >= 3
    return f"WRONG after {int(value.digits_right or 0)} digits" if close else "WRONG"
