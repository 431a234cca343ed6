"""The pictures of a forecast."""

from collections.abc import Iterator

from refreg.errors import counted
from refreg.forecasting import RECENT_ROWS, Forecast
from refreg.leaks import Leaks
from refreg.views.document import Axis, Chart, Kind, Layer

LEAST_PAST = 90


def average_name(result: Forecast) -> str:
    unit = "day" if result.unit.endswith("day") else result.unit
    return f"{result.window}-{unit} moving average"


def charts(result: Forecast, every: bool) -> Iterator[Chart]:
    yield _forecast(result, every)
    yield _test(result)
    if result.leaks:
        yield _tutorial(result, result.leaks)


def _chart(result: Forecast, name: str, title: str, layers: list[Layer], caption: str) -> Chart:
    return Chart(name, title, Axis(), Axis(result.target), layers, caption)


def _forecast(result: Forecast, every: bool) -> Chart:
    past = result.history[0 if every else -max(LEAST_PAST, 3 * result.horizon) :]
    ahead: Kind = "path" if result.horizon <= 60 else "line"
    layers = [
        Layer("line", ((day, close) for day, close, _ in past), result.target, "green"),
        Layer("line", ((day, mean) for day, _, mean in past), average_name(result), "blue"),
        Layer(ahead, (point[:2] for point in result.forecast), "forecast", "orange"),
    ]
    if result.leaks:
        layers.append(Layer(ahead, result.leaks.forecast, "tutorial's forecast", "purple", True))
    title = f"{result.target} and the next {counted(result.horizon, result.unit)}"
    outcome = "beat" if result.beats_baseline else "did not beat"
    caption = f'On the test this method {outcome} "no change". Holidays are not known.'
    return _chart(result, "forecast", title, layers, caption)


def _test(result: Forecast) -> Chart:
    points, actual = result.test_forecast, result.history[-result.test.n :]
    kind: Kind = "path" if len(points) < RECENT_ROWS else "line"
    layers = [
        Layer(kind, (close[:2] for close in actual), result.target, "green"),
        Layer(kind, ((point.date, point.no_change) for point in points), "no change", "grey", True),
        Layer(kind, (point[:2] for point in points), "model", "orange"),
    ]
    title = "The test: what was forecast, and what happened"
    caption = f"Each forecast was made {counted(result.horizon, 'row')} before its date."
    return _chart(result, "test", title, layers, caption)


def _tutorial(result: Forecast, leaks: Leaks) -> Chart:
    closes = (close[:2] for close in result.history[-RECENT_ROWS:])
    layers = [
        Layer("path", closes, result.target, "green"),
        Layer("path", leaks.forecast, "tutorial's forecast", "orange"),
    ]
    caption = (
        f"Fitted on a random 20% of the rows (seed {leaks.seed}), and dated on weekends too."
        " Its shape is an echo of the last rows."
    )
    return _chart(result, "tutorial", "The tutorial's picture", layers, caption)
