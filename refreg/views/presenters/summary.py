"""Each column's statistics, and each pair's."""

from collections.abc import Iterator, Mapping
from itertools import combinations

from refreg.exact.values import Value
from refreg.spread import histogram
from refreg.summary import Summary
from refreg.views.document import (
    Axis,
    Block,
    Chart,
    Document,
    Heading,
    Inline,
    Layer,
    Options,
    Table,
)
from refreg.views.presenters.phrases import narrow, reasons, shown

FEW_COLUMNS = 4  # more than these have their pairs set out as squares, and only the first drawn
SQUARE_DIGITS = 4


def present(summary: Summary, options: Options) -> Document:
    if options.explain:
        from refreg.views.presenters import worked_summary

        return worked_summary.present(summary, options)
    rows: list[list[Inline]] = [[name, *column] for name, column in summary.columns.items()]
    header = ["column", "n", "mean", "variance ÷ (n − 1)", "variance ÷ n", "stdev ÷ (n − 1)"]
    blocks = [*narrow(Table(header, rows), 4, options), *_pairs(summary), *_reasons(summary)]
    sheet = Table(["column", "n", "mean", "variance", "population_variance", "stdev"], rows)
    return Document("Statistics", [*blocks, *(charts(summary) if options.draws else [])], sheet)


def _pairs(summary: Summary) -> Iterator[Block]:
    if len(summary.names) > FEW_COLUMNS:
        yield from _square("Correlation", summary, summary.correlation)
        yield from _square("Covariance ÷ (n − 1)", summary, summary.covariance)
        if len({n for row in summary.pair_n.values() for n in row.values()}) > 1:
            yield from _square("Rows that have both columns", summary, summary.pair_n)
    elif len(summary.names) > 1:
        tables = summary.pair_n, summary.covariance, summary.correlation
        yield Table(
            ["pair", "n", "covariance ÷ (n − 1)", "correlation"],
            [[f"{a}, {b}", *(t[a][b] for t in tables)] for a, b in combinations(summary.names, 2)],
        )


def _square(
    title: str, summary: Summary, table: Mapping[str, Mapping[str, Value | int]]
) -> list[Block]:
    rows: list[list[Inline]] = [
        [a, *(v if isinstance(v, int) else shown(v, SQUARE_DIGITS) for v in row.values())]
        for a, row in table.items()
    ]
    return [Heading(title), Table(["", *summary.names], rows)]


def _reasons(summary: Summary) -> list[Block]:
    pairs = [summary.correlation[a][b] for a, b in combinations(summary.names, 2)]
    return reasons([*(column.variance for column in summary.columns.values()), *pairs])


def charts(summary: Summary) -> Iterator[Chart]:
    """A histogram of each of the first few columns, and the last of them against the others."""
    names = [name for name in summary.names if summary.columns[name].n][:FEW_COLUMNS]
    yield from (_histogram(summary, name) for name in names)
    yield from (_scatter(summary, name, names[-1]) for name in names[:-1])


def _histogram(summary: Summary, name: str) -> Chart:
    n, mean, _, _, stdev = summary.columns[name]
    bins = histogram(summary.rows_with(name), 0, n)
    outline = [corner for a, b, size in bins for corner in [(a, 0), (a, size), (b, size), (b, 0)]]
    top = max(each.size for each in bins)
    layers = [
        Layer("band", [(x, 0, size) for x, size in outline], colour="blue"),
        Layer("line", outline, colour="blue"),
        Layer("segments", [(mean, 0, mean, top)], ["mean ", mean], "orange", dashed=True),
    ]
    caption: Inline = ["n = ", n, *([", stdev ", stdev] if n > 1 else [])]
    return Chart("histogram", f"Histogram of {name}", Axis(name), Axis("rows"), layers, caption)


def _scatter(summary: Summary, x: str, y: str) -> Chart:
    means = summary.moments(x, y)
    layers = [
        Layer("dots", summary.rows_with(x, y).chunks(), "data", "blue"),
        Layer("marks", [(means.mean(0), means.mean(1))], "means", "orange"),
    ]
    caption: Inline = ["correlation ", summary.correlation[x][y]]
    return Chart("scatter", f"{y} against {x}", Axis(x), Axis(y), layers, caption)
