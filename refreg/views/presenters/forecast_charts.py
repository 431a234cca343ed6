"""The pictures of a forecast."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from refreg.errors import counted
from refreg.forecasting import RECENT_ROWS, Forecast
from refreg.leaks import Leaks
from refreg.views.document import Axis, Chart, Kind, Layer

LEAST_PAST = 90
FEW_POINTS = 45  # up to so many, each gets a dot


def average_name(result: Forecast) -> str:
    unit = "day" if result.unit.endswith("day") else result.unit
    return f"{result.window}-{unit} moving average"


def charts(result: Forecast, every: bool) -> Iterator[Chart]:
    yield _forecast(result, every)
    yield _test(result)
    if result.leaks:
        yield _tutorial(result, result.leaks)


def _chart(result: Forecast, name: str, title: str, layers: list[Layer], caption: str) -> Chart:
    x = Axis("bars from the last row" if result.unit == "bar" else "")
    return Chart(name, title, x, Axis(result.target), layers, caption)


def _placed(
    result: Forecast, rows: Sequence[Sequence[Any]], field: int = 1, ahead: bool = False
) -> Iterable[tuple[Any, Any]]:
    """One field of the last rows, or of those ahead. Bars are counted, which skips the nights."""
    counts = enumerate(rows, 1 if ahead else 1 - len(rows))
    return ((count if result.unit == "bar" else row[0], row[field]) for count, row in counts)


def _kind(points: int) -> Kind:
    return "path" if points <= FEW_POINTS else "line"


def _forecast(result: Forecast, every: bool) -> Chart:
    past = result.history[0 if every else -max(LEAST_PAST, 3 * result.horizon) :]
    kind = _kind(result.horizon)
    layers = [Layer("line", _placed(result, past), result.target, "green")]
    if result.window < result.n:
        layers.append(Layer("line", _placed(result, past, 2), average_name(result), "blue"))
    if result.leaks:
        leaky = _placed(result, result.leaks.forecast, ahead=True)
        layers.append(Layer(kind, leaky, "tutorial's forecast", "purple", dashed=True))
    layers.append(Layer(kind, _placed(result, result.forecast, ahead=True), "forecast", "orange"))
    title = f"{result.target}, and a forecast {counted(result.horizon, result.unit)} ahead"
    outcome = "beat" if result.beats_baseline else "did not beat"
    caption = f'On the test this method {outcome} "no change".'
    return _chart(result, "forecast", title, layers, caption)


def _test(result: Forecast) -> Chart:
    def predicted(field: int) -> Iterator[tuple[Any, Any]]:
        yield from _placed(result, result.test_forecast, field)  # only if this chart is drawn

    kind = _kind(result.test.n)
    layers = [
        Layer(kind, predicted(3), "no change", "grey", dashed=True),
        Layer(kind, _placed(result, result.history[-result.test.n :]), result.target, "green"),
        Layer(kind, predicted(1), "model", "orange"),
    ]
    title = "The test: what was forecast, and what happened"
    caption = f"Each forecast was made {counted(result.horizon, 'row')} before its date."
    return _chart(result, "test", title, layers, caption)


def _tutorial(result: Forecast, leaks: Leaks) -> Chart:
    ahead = _placed(result, leaks.forecast, ahead=True)
    layers = [
        Layer("path", _placed(result, result.history[-RECENT_ROWS:]), result.target, "green"),
        Layer(_kind(result.horizon), ahead, "tutorial's forecast", "orange"),
    ]
    weekends = ", and dated on weekends too" * (result.unit == "weekday")
    caption = f"Fitted on a random 20% of the rows (seed {leaks.seed}){weekends}."
    return _chart(result, "tutorial", "The tutorial's picture", layers, caption)
