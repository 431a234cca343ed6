"""The same descent at several rates: each in full, then side by side."""

from functools import partial

from refreg.descent.run import Race
from refreg.exact.values import Undefined
from refreg.views.document import Block, Document, Heading, Inline, Options, Paragraph, Table
from refreg.views.presenters import trace, verdicts
from refreg.views.presenters.steps import labels, loss_symbol, stated_rate


def present(race: Race, options: Options) -> Document:
    first = race.runs[0]
    if options.format == "csv":
        sheets = [(run.rate, trace.sheet(run, options)) for run in race.runs]
        rows = [[rate, *row] for rate, sheet in sheets for row in sheet.rows]
        return Document(trace.title(first), [], Table(["rate", *sheets[0][1].header], rows))
    opening, side_by_side = trace.opening(first, rate=False), partial(summary, race)
    return trace.illustrated(
        race.runs, options, opening, partial(_each, race, options), side_by_side
    )


def _each(race: Race, options: Options) -> list[Block]:
    blocks: list[Block] = []
    for run in race.runs:
        blocks += [Heading(["Rate ", stated_rate(run)]), *trace.steps(run, options)]
        blocks += trace.closing(run, options)
    return blocks + [Heading("Side by side")] * (options.format != "html")


def summary(race: Race) -> list[Block]:
    first = race.runs[0]
    named = labels(first) if len(first.names) <= 2 else {}
    rows: list[list[Inline]] = [
        [
            stated_rate(run),
            run.path.last,
            *map(run[-1].point.__getitem__, named),
            run[-1].loss,
            verdicts.headline(run),
        ]
        for run in race.runs
    ]
    table = Table(["rate", "steps", *named.values(), loss_symbol(first), "verdict"], rows)
    if isinstance(first.critical_rate, Undefined):
        return [table]
    return [
        table,
        Paragraph(["Critical rate ", first.critical_rate, "; fastest rate ", first.best_rate, "."]),
    ]
