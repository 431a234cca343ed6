"""The report of `verify`: a verdict for each operation, then the failures by cause."""

from collections.abc import Iterator, Sequence
from typing import Any

from refreg.errors import counted
from refreg.exact.values import Undefined
from refreg.oracle.judging.causes import CAUSES
from refreg.oracle.judging.grading import Miss
from refreg.oracle.operations import LEVELS, Inputs
from refreg.oracle.report import Group, Report, Tally, Verdict
from refreg.views.document import Block, Code, Document, Heading, Inline, Options, Paragraph, Table
from refreg.views.presenters.phrases import diagnosis

SHOWN_GROUPS = 3
WIDTH = 84
ERROR_LINES = 4


def present(report: Report, options: Options) -> Document:
    title = f"{report.implementation}: {'passed' if report.ok else 'FAILED'}"
    whole = options.all
    shown = report.failures if whole else _varied(report.failures)
    blocks: list[Block] = [Heading(title), Paragraph(_totals(report)), *_verdicts(report)]
    for group in shown:
        blocks += _failure(group, whole)
    if hidden := len(report.failures) - len(shown):
        more = f"{counted(hidden, 'more group')} of failures: add "
        blocks.append(Paragraph([more, Code("--all"), " to see every one."]))
    if report.stderr and (options.all or any(not group.miss for group in shown)):
        lines = report.stderr.splitlines()[0 if options.all else -ERROR_LINES :]
        blocks.append(Table(["Its standard error ends:"], [[Code(line[:200])] for line in lines]))
    fields = ("id", "level", "status", "cause", "mistake")
    cells = [[getattr(case, name) or "" for name in fields] for case in report.cases]
    return Document(title, blocks, Table(fields, cells))


def _totals(report: Report) -> str:
    known = report.expected_failures
    counts = f"{report.passed:,} passed, {report.failed:,} failed"
    counts += f", {counted(known, 'expected failure')}" * bool(known)
    setting = f"suite {report.suite}, {report.precision}"
    return " ".join(
        [f"{counts}, {report.skipped - known:,} skipped ({setting}).", *report.problems]
    )


def _verdicts(report: Report) -> Iterator[Block]:
    levels = [level for level in LEVELS if any(level in v.levels for v in report.operations)]
    if report.operations:
        rows = [_row(verdict, levels) for verdict in report.operations]
        yield Table(["operation", *levels, "verdict", "graded"], rows)
    for verdict in report.operations:
        if verdict.conventions:
            yield Paragraph(
                f"{verdict.op} has conventions of its own. {' '.join(verdict.conventions)}"
            )
    if report.unimplemented:
        yield Paragraph(f"Skipped: {', '.join(report.unimplemented)}.")


def _row(verdict: Verdict, levels: Sequence[str]) -> list[Inline]:
    tallies = (verdict.levels.get(level, Tally(0, 0, 0)) for level in levels)
    scores = [f"{t.passed}/{t.passed + t.failed}" if t.passed + t.failed else "–" for t in tallies]
    names = ", ".join(verdict.graded)
    return [
        verdict.op,
        *scores,
        verdict.verdict,
        "all" if verdict.whole and "," in names else names,
    ]


def _varied(groups: Sequence[Group]) -> list[Group]:
    """The first few, with each cause shown once before any is shown twice."""
    causes = [group.cause for group in groups]
    ranked = sorted(range(len(groups)), key=lambda i: causes[:i].count(causes[i]))
    return [groups[i] for i in sorted(ranked[:SHOWN_GROUPS])]


def _failure(group: Group, whole: bool) -> list[Block]:
    rows: list[list[Inline]] = [["case", group.id + ", shrunk" * group.shrunk]]
    rows += [
        ["" if i else "inputs", Code(t)] for i, t in enumerate(input_lines(group.inputs, whole))
    ]
    if found := finding(group.miss, group.note):
        rows.append(["found", found])
    if group.miss and (digits := _digits(group.miss)):
        rows.append(["digits", digits])
    rows.append(["rerun", Code(group.reproduce)])
    summary = f"{group.op}: {group.cause}, in {counted(group.cases, 'case')}."
    advice = [] if group.mistakes else group.remarks or [CAUSES[group.cause]]
    return [
        Paragraph(" ".join([summary, *advice])),
        *map(diagnosis, group.mistakes),
        Table([], rows),
    ]


def finding(miss: Miss | None, note: str) -> str:
    """What went wrong, in a line."""
    if not miss:
        return note
    if isinstance(miss.expected, Undefined):
        return f"{miss.value} = {_number(miss.got)}, but {miss.expected.reason}"
    if miss.kind == "length":
        return f"{miss.value} has length {miss.got}, expected {miss.expected}"
    allowed = f" ± {miss.allowance:g}" * bool(miss.allowance)
    return f"{miss.value} = {_number(miss.got)}, expected {_number(miss.expected)}{allowed}"


def _digits(miss: Miss) -> str:
    if miss.kind != "inexact" or miss.digits_right is None or miss.digits_attainable is None:
        return ""
    return f"{miss.digits_right:.1f} right, of at least {miss.digits_attainable:.1f} attainable"


def input_lines(inputs: Inputs, whole: bool) -> list[str]:
    """As many on a line as fit. A long list is cut, unless the reader asked for it all."""
    lines = [""]
    for name, value in inputs.items():
        text = f"{name} = {_number(value)}"
        if len(text) > WIDTH and isinstance(value, list) and not whole:
            text = f"{text[: text.rindex(',', 0, WIDTH - 16)]}, … ({len(value):,} in all)"
        if lines[-1] and len(lines[-1] + text) + 3 > WIDTH:
            lines.append("")
        lines[-1] += "   " * bool(lines[-1]) + text
    return lines


def _number(value: Any) -> str:
    """A float in the shortest digits that name it, which are those of the protocol."""
    if isinstance(value, list):
        return f"[{', '.join(map(_number, value))}]"
    return str(value).removesuffix(".0")
