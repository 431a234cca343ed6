"""The pictures of a fit."""

from collections.abc import Iterator, Sequence

from refreg.exact.sums import Column
from refreg.regression import Fit
from refreg.rows import Rows
from refreg.spread import evenly, extent
from refreg.views.document import Axis, Chart, Layer
from refreg.views.presenters.phrases import Y_HAT, model_equation, percent
from refreg.views.presenters.residuals import residual_chart

FEW_ROWS = 40  # up to this many, each residual is drawn from its point to the model


def charts(fit: Fit) -> list[Chart]:
    """With one predictor, the model among its data. With more, y against ŷ."""
    if fit.sample.rows is None:
        return []
    draw = _model_among_data if len(fit.predictors) == 1 else _observed_against_fitted
    return [draw(fit, fit.sample.rows), residual_chart(fit.diagnostics)]


def _model_among_data(fit: Fit, rows: Rows) -> Chart:
    xs = evenly(*extent(rows.chunks(), 0, (x for (x,) in fit.points)))
    curve = list(zip(xs, map(fit.prediction, xs), strict=True))
    label = model_equation(fit.design, fit.beta) if len(fit.terms) <= 2 else "model"
    layers = [
        *_residual_segments(fit, rows),
        Layer("dots", (chunk[:2] for chunk in rows.chunks()), "data", "blue"),
        Layer("line", [(x, p.value) for x, p in curve], label, "orange"),
    ]
    if fit.sse and not fit.ridge:
        band = [(x, *p.confidence_interval) for x, p in curve]
        layers.insert(0, Layer("band", band, [percent(fit), " band for the mean"], "orange"))
    layers += _predicted(fit)
    title = f"{fit.response} against {fit.predictors[0]}"
    return Chart("fit", title, Axis(fit.predictors[0]), Axis(fit.response), layers)


def _residual_segments(fit: Fit, rows: Rows) -> Iterator[Layer]:
    if fit.n <= FEW_ROWS and fit.sse:
        segments = ((x, y, x, fit.predict(x)) for x, y, *_ in rows)
        yield Layer("segments", segments, "residuals", "grey")


def _predicted(fit: Fit) -> Iterator[Layer]:
    pairs = [(x, each) for (x,), each in zip(fit.points, fit.prediction_intervals, strict=True)]
    if pairs and fit.sse and not fit.ridge:
        bars = [(x, p.prediction_interval.low, x, p.prediction_interval.high) for x, p in pairs]
        yield Layer("segments", bars, [percent(fit), " interval for a new y"], "green")
    if pairs:
        yield Layer("marks", [(x, p.value, p.value) for x, p in pairs], "predicted", "green")


def _observed_against_fitted(fit: Fit, rows: Rows) -> Chart:
    def pairs() -> Iterator[Sequence[Column]]:
        for (fitted, _), chunk in zip(fit.diagnostics.chunks(), rows.chunks(), strict=True):
            yield fitted, chunk[len(fit.predictors)]

    diagonal = [(y, y) for y in extent(fit.diagnostics.chunks(), 0, fit.predictions)]
    layers = [Layer("dots", pairs(), "data", "blue"), Layer("line", diagonal, "y = ŷ", "orange")]
    if fit.points:
        layers.append(Layer("marks", [(y, y, y) for y in fit.predictions], "predicted", "green"))
    return Chart(
        "fit",
        f"{fit.response} against its fitted value",
        Axis(["fitted value ", Y_HAT]),
        Axis(fit.response),
        layers,
        "The closer the points lie to the line, the more the predictors explain.",
    )
