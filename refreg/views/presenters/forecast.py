"""A forecast: the verdict first, then the evidence for it, then the numbers."""

from collections.abc import Iterator
from datetime import date

from refreg.errors import counted
from refreg.exact.values import Undefined, Value
from refreg.forecasting import Forecast, Stretch, Trial
from refreg.leaks import Leak, Leaks
from refreg.views.document import Block, Document, Heading, Inline, Options, Paragraph, Table
from refreg.views.equations import Constant
from refreg.views.presenters.forecast_charts import average_name, charts

SCORE_DIGITS, PRICE_DIGITS = 4, 6
LAST_CLOSES = 5
FEW_FORECASTS = 30  # fewer separate ones than this, and luck can easily decide a test


def present(result: Forecast, options: Options) -> Document:
    title = f"Forecast of {result.target}, {counted(result.horizon, result.unit)} ahead"
    blocks: list[Block] = [
        Heading(title),
        Paragraph(" ".join(_data(result))),
        Paragraph(_verdict(result)),
        *(charts(result, options.all) if options.draws else []),
        *_test(result),
        *_backtest(result),
        *(_leaks(result, result.leaks) if result.leaks else []),
        *_coefficients(result),
        *_history(result, options.all),
        *_forecast(result),
    ]
    return Document(title, blocks, _sheet(result, options.all) if options.format == "csv" else None)


def _short(value: Value, digits: int = SCORE_DIGITS) -> Inline:
    """So many digits, but all those before the point: 12346 reads better than 1.235e4."""
    if isinstance(value, Undefined):
        return value
    whole = value.rounded(digits).adjusted() + 1
    return Constant(value, max(digits, whole if whole <= 12 else 0))


def _price(value: Value) -> Inline:
    return _short(value, PRICE_DIGITS)


def _data(result: Forecast) -> Iterator[str]:
    dates = result.prices.dates
    yield f"{counted(result.n, 'row')}, by {result.date_column}, from {dates[0]} to {dates[-1]}."
    later = f"{result.target} {counted(result.horizon, 'row')} later"
    yield f"From each row's {', '.join(result.features)}, the model predicts {later}."
    if result.dropped:
        yield f"Dropped: {counted(result.dropped, 'row')} with a missing value."
    if result.repeated:
        yield f"Left out: {counted(result.repeated, 'repeated row')}."
    if result.holes:
        before, after = result.holes[0]
        more = f" (the first of {len(result.holes):,} such gaps)" * (len(result.holes) > 1)
        yield f"No row lies between {before} and {after}{more}, so labels there reach further."


def _verdict(result: Forecast) -> Inline:
    backtest, separate = result.backtest, result.separate_forecasts
    outcome = "beat" if result.beats_baseline else "did not beat"
    words: list[Inline] = [
        f'On the test the model {outcome} "no change", the guess that {result.target} stays where'
        " it is: its RMSE was ",
        *(_short(result.rmse), " against ", _short(result.baseline_rmse), ". "),
        f"In the back-test it won {backtest.wins} of {counted(len(backtest.folds), 'round')},"
        f" and {'came' if backtest.beats_baseline else 'did not come'} out ahead overall. ",
        "One test proves little: it covers one stretch of one series",
    ]
    if separate < FEW_FORECASTS and separate < result.test.n:
        words.append(f", and its {result.test.n:,} forecasts overlap, so that they amount to")
        words.append(f" about {counted(separate, 'separate attempt')}")
    return [*words, ". ", _advice(result)]


def _advice(result: Forecast) -> str:
    if result.beats_baseline and result.backtest.beats_baseline:
        return "Two wins on the same data may still be luck, and say nothing of trading costs."
    if result.beats_baseline or result.backtest.beats_baseline:
        return "The two checks disagree, so the win may well be luck."
    return "Nothing here gives a reason to prefer this forecast to the last close."


def _test(result: Forecast) -> Iterator[Block]:
    def row(name: str, stretch: Stretch) -> list[Inline]:
        return [name, stretch.n, str(stretch.first), str(stretch.last)]

    yield Heading("Test on the last 20%")
    yield Table(
        ["", "rows", "from", "to"], [row("training", result.train), row("test", result.test)]
    )
    scores: list[list[Inline]] = [
        ["model", _short(result.r_squared), _short(result.rmse)],
        ["no change", _short(result.baseline_r_squared), _short(result.baseline_rmse)],
    ]
    yield Table(["", "R²", "RMSE"], scores)
    yield Paragraph(" ".join(_test_notes(result)))


def _test_notes(result: Forecast) -> Iterator[str]:
    yield f"Between training and test, {counted(result.horizon, 'row')} went unused, so that every"
    yield "training label was known before the test began."
    if isinstance(result.r_squared, Undefined):
        yield "The test's closes are all the same, so there is no R²."
    elif result.r_squared < 0:
        yield "R² below 0 is worse than guessing the mean of the test's closes."
    if result.train.n < 3 * (rank := result.trial.model.rank):
        yield f"With {counted(result.train.n, 'training row')} for {counted(rank, 'coefficient')},"
        yield "the model mostly fits noise: give it more rows or fewer columns."


def _backtest(result: Forecast) -> Iterator[Block]:
    def row(fold: Trial) -> list[Inline]:
        stretch: list[Inline] = [
            str(fold.test.first),
            str(fold.test.last),
            fold.test.n,
            fold.train.n,
        ]
        errors = _short(fold.rmse), _short(fold.baseline_rmse)
        return [*stretch, *errors, "yes" if fold.beats_baseline else "no"]

    backtest = result.backtest
    pooled = _short(backtest.rmse), _short(backtest.baseline_rmse)
    total: list[Inline] = [
        "all",
        "",
        backtest.n,
        "",
        *pooled,
        "yes" if backtest.beats_baseline else "no",
    ]
    header = ["from", "to", "rows", "trained on", "RMSE", "no change", "won"]
    yield Heading("Walk-forward back-test: a refit before each round, on earlier rows only")
    yield Table(header, list(map(row, backtest.folds)), [total])
    if result.twins:
        yield Paragraph(
            f"On the rows behind some of these fits, {' and '.join(result.twins)} move together"
            " almost exactly. Such a fit leans on their rounding, and can miss wildly once they"
            " part, as after a dividend. To leave one out, name the other columns with -x."
        )


def _leaks(result: Forecast, leaks: Leaks) -> Iterator[Block]:
    def row(name: str, leak: Leak) -> list[Inline]:
        scores = leak.r_squared, leak.lowest, leak.highest, leak.rmse, leak.baseline_rmse
        return [name, *map(_short, scores)]

    honest: list[Inline] = ["honest test", _short(result.r_squared), "", ""]
    honest += map(_short, (result.rmse, result.baseline_rmse))
    rows = [
        honest,
        row("random split", leaks.random_split),
        row("fitted on the scored rows", leaks.scored_rows),
    ]
    yield Heading("The tutorial's scores, which leak")
    yield Table(["", "R²", "lowest", "highest", "RMSE", "no change"], rows)
    yield Paragraph(
        f"The random 20% is drawn with seed {leaks.seed}, as scikit-learn's random_state draws it."
        f" Lowest and highest are R² over seeds 0 to {leaks.seeds - 1}."
    )
    yield Paragraph(
        "A random split is inflated because each scored row has neighbours in training, from"
        " before and after it, with nearly the same prices and label. Its R² also takes credit"
        " for the whole series' spread: knowing the price level is enough to score well."
    )
    yield Paragraph(
        "Fitting on the scored rows is inflated further: least squares picks the coefficients"
        " with the highest R² on those very rows, so the score is no test at all."
    )
    yield Paragraph(
        "The tutorial also standardizes before it splits. That changes no prediction of least"
        " squares, but would leak into ridge or a descent cut short."
    )


def _coefficients(result: Forecast) -> Iterator[Block]:
    terms = result.standardized_coefficients.items()
    yield Heading("Standardized coefficients, from the training rows")
    yield Table([], [[term, _short(value), _remark(value)] for term, value in terms])
    yield Paragraph(
        "Each is the change in the forecast for one standard deviation (÷ n) of its column. Prices"
        " of one day move together, so theirs can be large and cancel: they rank nothing."
    )


def _remark(value: Value) -> str:
    return f"unused: {value.reason}" if isinstance(value, Undefined) else ""


def _history(result: Forecast, every: bool) -> Iterator[Block]:
    closes = result.history[0 if every else -LAST_CLOSES :]
    rows = [[str(day), _price(close), _price(mean)] for day, close, mean in closes]
    yield Heading("Closes" if every else "Last closes")
    yield Table(["date", result.target, average_name(result)], rows)


def _forecast(result: Forecast) -> Iterator[Block]:
    header: list[Inline] = ["date", "forecast", "based on", "no change"]
    rows = [
        [str(day), _price(value), str(based_on), _price(close)]
        for day, value, based_on, close in result.forecast
    ]
    yield Heading(f"Forecast, refitted on all {result.n - result.horizon:,} labelled rows")
    yield Table(header, rows)
    yield Paragraph(
        "Holidays are not known, so a date may be off by those that fall before it. Each value"
        " comes from the one row that it is based on and ignores every later close, so the ups"
        " and downs only echo those rows."
    )


def _sheet(result: Forecast, every: bool) -> Table:
    """The forecast; with `every`, the closes before it as well."""

    def cells(*values: date | Value) -> list[Inline]:
        return [value.isoformat() if isinstance(value, date) else value for value in values]

    header = ["date", "value", "based_on", "no_change"]
    rows = [cells(*point) for point in result.forecast]
    if not every:
        return Table(header, rows)
    past = [[*cells(day), "", "", "", close, mean] for day, close, mean in result.history[:]]
    return Table([*header, "close", "moving_average"], past + [[*row, "", ""] for row in rows])
