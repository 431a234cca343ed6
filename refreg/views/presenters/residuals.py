"""Each row of a fit, with its residual and leverage."""

from refreg.residuals import Residuals
from refreg.spread import extent
from refreg.views.document import Axis, Chart, Document, Heading, Inline, Layer, Options, Table
from refreg.views.presenters.phrases import Y_HAT, given, model_title


def present(result: Residuals, options: Options) -> Document:
    title = model_title(result.model)
    charts = [residual_chart(result)] if options.draws else []
    if options.format == "svg":
        return Document(title, charts)
    columns = zip(result.rows, result.fitted, result.residuals, result.leverage, strict=True)
    rows: list[list[Inline]] = [[*map(given, row), *others] for row, *others in columns]
    table = Table([*result.rows.names, "fitted", "residual", "leverage"], rows)
    return Document(title, [Heading(title), *charts, table])


def residual_chart(result: Residuals) -> Chart:
    low, high = extent(result.chunks(), 0)
    return Chart(
        "residuals",
        "Residuals",
        Axis(["fitted value ", Y_HAT]),
        Axis("y − ŷ"),
        [
            Layer("dots", result.chunks(), colour="blue"),
            Layer("line", [(low, 0), (high, 0)], colour="orange"),
        ],
        "A curve here means that the model lacks a term; a fan, that the errors vary in size.",
    )
