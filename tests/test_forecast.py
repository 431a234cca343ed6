import csv
import json
import random
from datetime import date, datetime, timedelta
from fractions import Fraction

import pytest

import refreg
from refreg.forecasting import rows_needed
from refreg.leaks import permutation
from refreg.tables.roles import find_roles

COMTURE = "prices/yfinance_3row_3844.T.csv"


def weekdays(count, first=date(2021, 1, 4)):
    days = (first + timedelta(k) for k in range(2 * count + 7))
    return [day for day in days if day.weekday() < 5][:count]


def walk(rows=120, seed=1):
    """A random walk in whole cents."""
    rng, close, table = random.Random(seed), 10_000, []
    for day in weekdays(rows):
        opened, close = close + rng.randint(-40, 40), close + rng.randint(-150, 160)
        table.append((day, opened, close, rng.randint(1000, 9000)))
    return dict(
        zip(["Date", "Open", "Close", "Volume"], map(list, zip(*table, strict=True)), strict=True)
    )


def lines(columns):
    return [",".join(map(str, row)) for row in [columns, *zip(*columns.values(), strict=True)]]


@pytest.fixture
def save(tmp_path):
    def saved(rows, name="prices.csv"):
        (tmp_path / name).write_text("\n".join(rows) + "\n", encoding="utf-8")
        return tmp_path / name

    return saved


def numbers(result):
    return result.coefficients, result.r_squared, result.backtest.rmse, result.forecast


def test_a_case_small_enough_to_work_by_hand():
    # Training pairs (1, 2), (2, 4), (4, 5) give 3/2 + 13/14·x; (5, 3) is left out.
    # The test is (3, 6).
    result = refreg.forecast({"day": weekdays(6), "close": [1, 2, 4, 5, 3, 6]}, horizon=1, window=2)
    assert result.coefficients == {"intercept": Fraction(3, 2), "close": Fraction(13, 14)}
    assert (result.rmse, result.baseline_rmse, result.beats_baseline) == (Fraction(12, 7), 3, True)
    # All five pairs: x̄ = 3, ȳ = 4, Sxy = 3, Sxx = 10.
    assert result.forecast == [(date(2021, 1, 12), Fraction(49, 10), date(2021, 1, 11), 6)]
    assert [close.moving_average for close in result.history[1:]] == [1.5, 3, 4.5, 4, 4.5]
    assert isinstance(result.history[0].moving_average, refreg.Undefined)


@pytest.mark.parametrize(
    ("end", "sizes", "r_squared", "errors"),
    [
        ("2019-06-30", (183, 92, 31), "-34.12", ("522.1", "291.5")),
        ("2019-12-31", (307, 191, 56), "0.36", ("158.2", "289.4")),
    ],
)
def test_comture(data, end, sizes, r_squared, errors):
    result = refreg.forecast(data / COMTURE, start="2018-10-01", end=end)
    assert (result.n, result.train.n, result.test.n) == sizes
    assert f"{result.r_squared:.2f}" == r_squared
    assert (f"{result.rmse:.1f}", f"{result.baseline_rmse:.1f}") == errors


@pytest.mark.parametrize(
    ("name", "rows", "dropped", "target", "features", "first"),
    [
        ("investing_com_KRX_Semiconductor", 1855, 0, "Price", 5, "2021-02-24"),
        ("kabuoji3_7203_2019", 241, 0, "終値", 6, "2019-12-31"),
        ("nasdaq_com_AAPL", 1257, 0, "Close/Last", 5, "2023-11-23"),
        ("stooq_aapl_us_d", 1000, 0, "Close", 5, "2024-03-04"),
        ("yahoo_classic_AAPL", 256, 0, "Close", 6, "2018-09-11"),
        ("yahoo_null_rows_N225", 1222, 20, "Close", 6, "2020-05-11"),
        ("yfinance_3row_3844.T", 2951, 0, "Close", 6, "2024-12-25"),
        ("yfinance_history_AAPL", 76, 0, "Close", 5, "2025-06-19"),
    ],
)
def test_files_as_they_are_downloaded(cli, data, name, rows, dropped, target, features, first):
    encoding = ["--encoding", "shift_jis"] * name.startswith("kabuoji")
    out = cli("forecast", data / f"prices/{name}.csv", "--format", "json", *encoding).out
    got = json.loads(out)
    assert (got["n"], got["dropped"], got["target"]) == (rows, dropped, target)
    assert len(got["features"]) == features
    expected = weekdays(30, date.fromisoformat(first))
    assert [point["date"] for point in got["forecast"]] == list(map(str, expected))


@pytest.mark.parametrize("horizon", [1, 7, 30])
def test_test_period_prices_change_no_trained_coefficient(horizon):
    prices = walk(200)
    honest = refreg.forecast(prices, horizon=horizon)

    def changed_from(row):
        scrambled = {
            name: values if name == "Date" else values[:row] + [3 * v + 1 for v in values[row:]]
            for name, values in prices.items()
        }
        return refreg.forecast(scrambled, horizon=horizon)

    first = prices["Date"].index(honest.test.first)
    changed = changed_from(first)
    assert changed.coefficients == honest.coefficients
    assert changed.standardized_coefficients == honest.standardized_coefficients
    assert changed.rmse != honest.rmse
    assert changed_from(first - 1).coefficients != honest.coefficients  # no row is wasted
    for k, fold in enumerate(honest.backtest.folds):
        other = changed_from(prices["Date"].index(fold.test.first)).backtest.folds[k]
        assert other.model.coefficients == fold.model.coefficients


@pytest.mark.parametrize(("rows", "horizon"), [(150, 30), (333, 5)])
def test_every_figure_agrees_with_scikit_learn(rows, horizon):
    pytest.importorskip("sklearn")
    import numpy as np
    from sklearn.linear_model import LinearRegression
    from sklearn.model_selection import TimeSeriesSplit, train_test_split
    from sklearn.preprocessing import StandardScaler

    prices = walk(rows)
    result = refreg.forecast(prices, horizon=horizon, seed=42)
    every = np.array([prices[name] for name in ("Open", "Close", "Volume")], float).T
    x, y = every[:-horizon], every[horizon:, 1]

    def fitted(part):
        return LinearRegression().fit(x[part], y[part])

    def close(ours, theirs):
        return np.allclose(np.array(ours, float), theirs, rtol=1e-8, atol=0)

    size = int(np.ceil(len(y) / 5))
    train, test = np.arange(len(y) - size - horizon), np.arange(len(y) - size, len(y))
    scaled = LinearRegression().fit(StandardScaler().fit_transform(x[train]), y[train])
    assert close([*result.standardized_coefficients.values()], [scaled.intercept_, *scaled.coef_])
    assert close(result.r_squared, fitted(train).score(x[test], y[test]))
    assert close(result.baseline_rmse**2, np.mean((x[test, 1] - y[test]) ** 2))
    assert close([p.value for p in result.test_forecast], fitted(train).predict(x[test]))
    assert close([p.value for p in result.forecast], fitted(slice(None)).predict(every[-horizon:]))

    folds = result.backtest.folds
    splits = TimeSeriesSplit(len(folds), test_size=len(y) // 11, gap=horizon).split(x)
    errors = [fitted(a).predict(x[b]) - y[b] for a, b in splits]
    assert close([fold.rmse**2 for fold in folds], np.mean(np.square(errors), axis=1))
    assert close(result.backtest.rmse**2, np.mean(np.square(errors)))

    def leaky(seed):
        a, b = train_test_split(np.arange(len(y)), test_size=0.2, random_state=seed)
        return fitted(a).score(x[b], y[b]), fitted(b).score(x[b], y[b]), fitted(b)

    leaks, scores = result.leaks, [leaky(seed)[:2] for seed in range(100)]
    for k, leak in enumerate([leaks.random_split, leaks.scored_rows]):
        expected = leaky(42)[k], np.min(scores, axis=0)[k], np.max(scores, axis=0)[k]
        assert close([leak.r_squared, leak.lowest, leak.highest], expected)
    assert close([p.value for p in leaks.forecast], leaky(42)[2].predict(every[-horizon:]))


def test_a_seed_shuffles_as_numpy_does():
    np = pytest.importorskip("numpy")
    for n, seed in [(1, 0), (257, 42), (2000, 2**32 - 1)]:
        assert permutation(n, seed) == np.random.RandomState(seed).permutation(n).tolist()


def test_leaks_flatter_a_random_walk(cli, save):
    result = refreg.forecast(walk(250, seed=4), horizon=10, show_leaks=True)
    leaks = result.leaks
    assert result.r_squared < leaks.random_split.lowest < leaks.scored_rows.lowest
    assert {point.date.weekday() for point in leaks.forecast} == set(range(7))
    assert refreg.forecast(walk()).leaks is None
    out = cli("forecast", save(lines(walk())), "--seed", 7).out
    assert "seed 7" in out and "fitted on the scored rows" in out


def test_the_order_of_rows_and_repeats_of_them_do_not_matter(save):
    header, *rows = lines(walk())
    random.Random(0).shuffle(rows)
    result = refreg.forecast([save([header, *rows[:70]]), save([header, *rows[60:]], "more.csv")])
    assert numbers(result) == numbers(refreg.forecast(walk()))
    assert (result.n, result.repeated) == (120, 10)


def test_missing_values_are_dropped_and_counted_within_the_period(save):
    rows, clean = lines(walk(130)), lines(walk(130))
    for row, blank in [(3, "{},null,null,null"), (50, "{},1,2,"), (60, ",1,2,3")]:
        rows[row], clean[row] = blank.format(rows[row][:10]), ""
    result = refreg.forecast(save(rows), start="2021-01-11")
    assert (result.n, result.dropped) == (123, 2)
    assert numbers(result) == numbers(refreg.forecast(save(clean, "clean.csv"), start="2021-01-11"))


def test_a_long_file_is_read_whole_whatever_the_decimals_of_each_piece(save):
    prices = walk(6000)
    prices["Close"][-5:] = [f"{close}.125" for close in prices["Close"][-5:]]
    rows = lines(prices)
    rows.insert(5500, "2020-01-01,NA,1,1")
    result = refreg.forecast(save(rows))
    assert (numbers(result), result.dropped) == (numbers(refreg.forecast(prices)), 1)


def test_equal_and_constant_columns_are_named_and_change_nothing():
    prices = walk()
    more = refreg.forecast(prices | {"Adj Close": prices["Close"], "High": [7] * 120})
    assert more.coefficients["Adj Close"].reason.startswith("equal to Close")
    assert more.coefficients["High"].reason.startswith("constant")
    assert more.forecast == refreg.forecast(prices).forecast
    assert more.twins is None


def test_columns_that_differ_by_rounding_are_named():
    prices = walk()
    result = refreg.forecast(prices | {"Adj Close": [f"{c / 1.037:.4f}" for c in prices["Close"]]})
    assert result.twins == ("Close", "Adj Close")
    assert "Close and Adj Close move together" in str(result).replace("\n", " ")


def test_a_flat_series_ties_and_a_tie_is_no_win():
    result = refreg.forecast({"date": weekdays(80), "close": [5] * 80}, window=200, seed=0)
    assert (result.rmse, result.baseline_rmse, result.beats_baseline) == (0, 0, False)
    assert isinstance(result.r_squared, refreg.Undefined)
    assert {point.value for point in result.forecast} == {5}
    assert "did not beat" in str(result) and "<svg" in result.render("svg")


def test_the_rows_asked_for_are_enough_and_no_fewer_are():
    for horizon in (1, 2, 5, 30):
        needed = rows_needed(3, horizon)
        assert refreg.forecast(walk(needed), horizon=horizon).train.n == 4
        with pytest.raises(refreg.Error, match=f"at least {needed} rows, not {needed - 1}"):
            refreg.forecast(walk(needed - 1), horizon=horizon)
    with pytest.raises(refreg.Error, match="try --horizon 15"):
        refreg.forecast(walk(40))
    assert refreg.forecast(walk(40), horizon=15).train.n == 5


def test_bars_with_the_time_in_a_column_of_its_own(save):
    prices = walk()
    stamps = [(f"{day:%Y%m%d}", f"{hour}3000") for day in weekdays(30) for hour in range(10, 14)]
    days, times = zip(*stamps, strict=True)
    table = {"<DATE>": days, "<TIME>": times, "<CLOSE>": prices["Close"]}
    result = refreg.forecast(save(lines(table)), horizon=2)
    assert result.r_squared == refreg.forecast(prices, x="Close", horizon=2).r_squared
    assert [p.date for p in result.forecast] == [datetime(2021, 2, 15, h, 30) for h in (10, 11)]


def test_the_hour_that_repeats_in_autumn_is_no_duplicate():
    clocks = ["00:00-04", "00:30-04", "01:00-04", "01:30-04", "01:00-05", "01:30-05", "02:00-05"]
    table = {"time": [f"2024-11-03 {clock}:00" for clock in clocks], "close": range(7)}
    assert [close.close for close in refreg.forecast(table, horizon=1).history] == [*range(7)]


def test_frames():
    pd = pytest.importorskip("pandas")
    expected = numbers(refreg.forecast(walk()))
    frame = pd.DataFrame(walk()).assign(Date=lambda frame: pd.to_datetime(frame.Date))
    indexed = frame.set_index("Date")
    tokyo = indexed.tz_localize("Asia/Tokyo").rename_axis(None)
    for each in (frame, frame[::-1], indexed, tokyo, indexed.to_period("D")):
        assert numbers(refreg.forecast(each)) == expected
    tickers = pd.concat({"IBM": indexed}, axis=1).swaplevel(axis=1)
    assert numbers(refreg.forecast(tickers))[1:] == expected[1:]
    assert (
        refreg.forecast(indexed.Close.rename("IBM")).forecast
        == refreg.forecast(walk(), x="close").forecast
    )
    assert refreg.forecast(indexed, end=pd.Timestamp("2021-05-31")).n == 106
    with pytest.raises(refreg.Error, match=r"Close\[0\]: nan"):
        refreg.forecast(indexed.assign(Close=indexed.Close.shift()))


def test_a_result_never_sees_later_changes():
    prices = walk()
    result = refreg.forecast(prices)
    prices["Close"][-1] = 0
    assert result.forecast == refreg.forecast(walk()).forecast


@pytest.mark.parametrize(
    ("header", "target", "features"),
    [
        ("Date,Adj Close,Close,Dividends,Volume", "Close", "Adj Close,Close,Volume"),
        ("timestamp,1. open,4. close,split", "4. close", "1. open,4. close"),
        ("Date,Open Price,Close Price,Prev Close", "Close Price", "Open Price,Close Price"),
        ("Datum,Eröffnung,Schlusskurs,Umsatz", "Schlusskurs", "Eröffnung,Schlusskurs"),
        ("when,Adj Close**,Change %", "Adj Close**", "Adj Close**"),
        ("Date,Close (USD),Open", "Close (USD)", "Close (USD),Open"),
    ],
)  # fmt: skip
def test_columns_are_found_by_name(header, target, features):
    names = header.split(",")
    assert find_roles(names, names[1:])[:3] == (names[0], target, tuple(features.split(",")))


@pytest.mark.parametrize(
    ("edit", "options", "message"),
    [
        ({0: "Date,a,b,c"}, [], "which column is the close? Name it with -y"),
        ({0: "Date,Close A,Close B,c"}, [], "Name it with -y"),
        ({9: "2021-01-04,1,2,3"}, [], "line 2 and line 10 give different prices for '2021-01-04'"),
        ({9: "2021-02-30,1,2,3"}, [], "line 10: '2021-02-30' is not a date"),
        ({9: "2021-01-14,1,two,3"}, [], "line 10, column 'Close'"),
        ({}, ["--from", "2030"], "the dates run from 2021-01-04 to 2021-06-18"),
        ({}, ["--from", "2021-03", "--to", "2021-02"], "after it ends"),
        ({}, ["--to", "03/04/2021"], "--date-order"),
        ({}, ["--horizon", "0"], "horizon must be a whole number"),
        ({}, ["--horizon", "99999"], "needs at least"),
        ({}, ["--seed", "-1"], "seed must be a whole number"),
        ({}, ["-x", "Open,open"], "twice"),
        ({}, ["-x", "Date"], "is the date"),
        ({}, ["--date", "Volume"], "--date"),
    ],
)
def test_bad_input_gets_one_line(cli, save, edit, options, message):
    rows = [edit.get(i, row) for i, row in enumerate(lines(walk()))]
    status, out, err = cli("forecast", save(rows), *options)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert message in err


def test_a_table_without_dates_or_prices_says_so(save):
    with pytest.raises(refreg.Error, match="there are no prices"):
        refreg.forecast(save(["Date,Close"]))
    with pytest.raises(refreg.Error, match="Name it with --date"):
        refreg.forecast({"close": range(99), "open": range(99)})
    with pytest.raises(refreg.Error, match="unequal lengths"):
        refreg.forecast({"date": weekdays(98), "close": range(99)})


def test_json_and_csv_hold_the_same_forecast(cli, save):
    file, result = save(lines(walk())), refreg.forecast(walk())
    got = json.loads(cli("forecast", file, "--format", "json").out)
    sheet = list(csv.DictReader(cli("forecast", file, "--format", "csv").out.splitlines()))
    assert got["rmse"]["float"] == float(result.rmse)
    assert [row["date"] for row in sheet] == [point["date"] for point in got["forecast"]]
    expected = [point["value"]["float"] for point in got["forecast"]]
    assert [float(row["value"]) for row in sheet] == pytest.approx(expected, rel=1e-15)
    assert len(cli("forecast", file, "--format", "csv", "--all").out.splitlines()) == 1 + 120 + 30


def test_the_plot_shows_closes_average_and_both_forecasts():
    svg = refreg.forecast(walk(), window=9, show_leaks=True).render("svg", plot="forecast")
    assert all(label in svg for label in ("Close", "9-day moving average", "tutorial"))


def test_a_fault_in_one_of_several_files_names_that_file(tmp_path):
    for name, close in [("old", 5), ("new", 6)]:
        (tmp_path / name).write_text(f"Date,Close\n2024-01-02,{close}\n")
    with pytest.raises(refreg.Error, match=r"old', line 2 and .*new', line 2 give different"):
        refreg.forecast([tmp_path / "old", tmp_path / "new"])
