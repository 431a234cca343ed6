"""Candidate lines, with each point's squared error under each."""

from collections.abc import Iterator

from refreg.candidates import Candidate, Comparison
from refreg.errors import counted
from refreg.rows import Design
from refreg.spread import evenly, extent
from refreg.views.document import (
    Axis,
    Block,
    Chart,
    Document,
    Heading,
    Inline,
    Layer,
    Options,
    Paragraph,
    Table,
)
from refreg.views.equations import Equation
from refreg.views.presenters.phrases import given, listed, model_equation, over_rows, some_rows


def present(result: Comparison, options: Options) -> Document:
    title = (
        f"Squared errors (y − ŷ)² of {counted(len(result.lines), 'line')} for {result.response}"
        f" on {result.predictor}, {over_rows(result.n, result.dropped)}"
    )
    sheet = Table(["line", "sse"], [[line.line, line.sse] for line in result.lines])
    if options.format == "csv":
        return Document(title, [sheet])
    terms = Table(
        [result.predictor, result.response, *map(_equation, result.lines)],
        some_rows(([x, y, *squares] for x, y, squares in result.terms()), result.n, options),
        [["SSE", "", *(given(line.sse) for line in result.lines)]],
    )
    charts = [_chart(result)] if options.draws else []
    return Document(title, [Heading(title), *charts, terms, *_verdict(result)])


def _equation(line: Candidate) -> Equation:
    return model_equation(Design(("x",), "y", len(line.coefficients)), line.coefficients)


def _verdict(result: Comparison) -> Iterator[Block]:
    best = [line for line in result.lines if line.line in result.best]
    sse, optimum = best[0].sse, result.least_squares
    sentences: list[Inline] = []
    if len(best) > 1:
        sentences = [f"{listed(result.best)} tie for the best, with SSE ", given(sse), ". "]
    elif len(result.lines) > 1:
        sentences = ["The best is ", _equation(best[0]), ", with SSE ", given(sse), ". "]
    if optimum and optimum.sse < sse:
        line = model_equation(Design(("x",), "y"), optimum.beta)
        sentences += ["Least squares does better: ", line, " has SSE ", given(optimum.sse), "."]
    elif optimum:
        sentences += ["No straight line does better."]
    yield Paragraph(sentences)


def _chart(result: Comparison) -> Chart:
    xs = evenly(*extent(result.rows.chunks(), 0))
    lines = [
        Layer("line", [(x, line.at(x)) for x in xs], [_equation(line), ", SSE ", line.sse])
        for line in result.lines
    ]
    layers = [Layer("dots", result.rows.chunks(), "data", "grey"), *lines]
    return Chart("lines", "Candidate lines", Axis(result.predictor), Axis(result.response), layers)
