from datetime import UTC, date, datetime, timedelta

import pytest

from refreg.errors import Error
from refreg.schedule import coming, holes
from refreg.tables.dates import read_dates, read_period


def days(*cells, order=None):
    return [str(stamp.date()) for stamp in read_dates(cells, order)]


SPELLINGS = """2020-01-31|2020/1/31|2020.01.31|2020. 1. 31.|20200131|20200131.0|31.01.2020|31/1/2020
    |1/31/2020|01-31-2020|1/31/20|Jan 31, 2020|January 31st, 2020|31 Jan 2020|31-Jan-20|31JAN2020
    |Jan. 31 2020|2020-Jan-31|Fri, 31 Jan 2020 00:00:00 GMT|Friday, January 31, 2020|2020年1月31日
    |２０２０年０１月３１日（金）|2020년 1월 31일|20年1月31日|31. Januar 2020|31 janv. 2020
    |31 de enero de 2020|Fri Jan 31 16:00:00 EST 2020|2020-01-31 23:30:00-05:00|'2020-01-31
    |2020-01-31T00:00:00+09:00|1/31/2020 12:00:00 AM|1580428800|1580428800000|2020/01/31(金)
    |2020–01–31"""


@pytest.mark.parametrize("text", SPELLINGS.split("|"))
def test_spellings_of_one_day(text):
    assert days(text) == ["2020-01-31"]


@pytest.mark.parametrize(
    ("text", "iso"),
    [
        ("1/31/2020 4:05 pm", "2020-01-31T16:05:00"),
        ("1/31/2020 12:05 a.m.", "2020-01-31T00:05:00"),
        ("1/31/2020 12:05PM", "2020-01-31T12:05:00"),
        ("31.01.2020 16:05:07,25", "2020-01-31T16:05:07.250000"),
        ("31.01.2020 16:05:07.000 GMT-0330", "2020-01-31T16:05:07-03:30"),
        ("2020/01/31T16:05Z", "2020-01-31T16:05:00+00:00"),
        ("2020-01-31 9:05 UTC", "2020-01-31T09:05:00+00:00"),
        ("20200131T160507", "2020-01-31T16:05:07"),
        ("2020年1月31日 16:05", "2020-01-31T16:05:00"),
        ("1601011200000", "2020-09-25T05:20:00+00:00"),  # fromisoformat would say the year 1601
    ],
)
def test_times_and_zones(text, iso):
    assert read_dates([text])[0].isoformat() == iso


@pytest.mark.parametrize(
    "pattern",
    ["%d/%m/%Y", "%m/%d/%Y", "%d.%m.%y", "%m-%d-%y", "%y/%m/%d", "%d-%b-%y", "%B %d, %Y", "%Y%m%d"],
)
@pytest.mark.parametrize("first", [date(1998, 11, 2), date(2011, 3, 1), date(2020, 1, 2)])
def test_a_column_decides_its_own_order(pattern, first):
    truth = [first + timedelta(k) for k in range(90)]
    for rows in (truth, truth[::-1]):
        assert days(*(day.strftime(pattern) for day in rows)) == list(map(str, rows))


def test_an_ambiguous_column_names_the_option():
    monthly = [f"01/{month:02}/{year}" for year in (2019, 2020) for month in range(1, 13)]
    with pytest.raises(Error, match="--date-order dmy for 2019-02-01 or mdy for 2019-01-02"):
        read_dates(monthly)
    assert days(*monthly, order="dmy")[-2] == "2020-11-01"
    assert days(*monthly, order="mdy")[-2] == "2020-01-11"


def test_a_column_sorted_as_text_is_not_taken_for_year_first():
    cells = sorted(f"{day:02}/{month:02}/20" for month in (3, 4) for day in range(1, 29))
    with pytest.raises(Error, match="ambiguous"):
        read_dates(cells)


def test_an_order_leaves_alone_what_shows_its_own():
    cells = "2020-03-04", "Mar 4, 2020", "04-Mar-20", "20200304", "03042020", "3/4/2020"
    assert days(*cells, order="mdy") == ["2020-03-04"] * 6
    assert days("200304", "20-Mar-04", order="ymd") == ["2020-03-04"] * 2


def test_two_digit_years_run_on_through_the_century():
    years = range(1928, 2025)
    assert days(*(f"1/31/{year % 100:02}" for year in years)) == [f"{y}-01-31" for y in years]
    assert days("1/31/62", "1/31/63") == ["1962-01-31", "1963-01-31"]


def test_months_fall_on_their_first_day():
    assert days("2020-01", "Feb 2020", "03/2020", "2020年4月") == [f"2020-0{m}-01" for m in "1234"]


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        (["2020-01-31", "2020-02-30"], r"\[1\]: '2020-02-30' is not a date"),
        (["13/01/2020", "01/14/2020"], r"'13/01/2020' \(\[0\]\) put the day and month"),
        (["43861"], "spreadsheet's day number"),
        (["201001"], "--date-order"),
        *(([text], "is not a date") for text in ["Jan-20", "1/31", "jui 3 2020", "Total", "12.5"]),
        *(([text], "is not a date") for text in ["1/31/2020 25:00", "0/1/2020", "9" * 9999, ""]),
    ],
)
def test_what_is_no_date(cells, message):
    with pytest.raises(Error, match=message):
        read_dates(cells)


def test_objects_are_read_too():
    stamp = datetime(2020, 1, 31, 9, tzinfo=UTC)
    assert read_dates([date(2020, 1, 30), stamp]) == [datetime(2020, 1, 30), stamp]


@pytest.mark.parametrize(
    ("text", "first", "last"),
    [
        ("2019", "2019-01-01 00:00", "2019-12-31 23:59"),
        ("2019-06", "2019-06-01 00:00", "2019-06-30 23:59"),
        ("2019-06-28", "2019-06-28 00:00", "2019-06-28 23:59"),
        ("2019-06-28 10:30", "2019-06-28 10:30", "2019-06-28 10:30"),
        ("2019-06-28 00:00", "2019-06-28 00:00", "2019-06-28 00:00"),
    ],
)
def test_periods(text, first, last):
    assert [str(end)[:16] for end in read_period(text, "--to")] == [first, last]


def span(first, last, week=range(7)):
    first, last = date.fromisoformat(first), date.fromisoformat(last)
    every = (first + timedelta(k) for k in range((last - first).days + 1))
    return [day for day in every if day.weekday() in week]


@pytest.mark.parametrize(
    ("past", "unit", "expected"),
    [
        (span("2020-01-01", "2020-01-30", range(5)), "weekday", "01-31 02-03 02-04"),
        (span("2020-01-01", "2020-01-30"), "day", "01-31 02-01 02-02"),
        (span("2020-01-01", "2020-01-29", [6, 0, 1, 2, 3]), "trading day", "01-30 02-02 02-03"),
        (span("2019-10-01", "2020-01-31", [4]), "week", "02-07 02-14 02-21"),
        ([date(2019, m, 1) for m in range(1, 13)], "month", "01-01 02-01 03-01"),
        ([date(2019, 9, 30), date(2019, 10, 31), date(2019, 11, 29), date(2019, 12, 31)],
         "month", "01-31 02-29 03-31"),
        ([date(2019, m, 15) for m in (1, 4, 7, 10)], "quarter", "01-15 04-15 07-15"),
        ([date(2019, 12, 28), *span("2020-01-01", "2020-01-31", range(5))],
         "weekday", "02-03 02-04 02-05"),
    ],
)  # fmt: skip
def test_the_schedule_follows_the_rows(past, unit, expected):
    assert coming(past, 3) == (unit, [date.fromisoformat(f"2020-{d}") for d in expected.split()])


def test_bars_keep_the_hours_of_the_market():
    week = span("2020-01-13", "2020-01-31", range(5))
    bars = [datetime(2020, 1, day.day, hour) for day in week for hour in (9, 10, 11)]
    expected = [datetime(2020, 1, 31, 11), datetime(2020, 2, 3, 9), datetime(2020, 2, 3, 10)]
    assert coming(bars[:-1], 3).dates == expected
    assert coming(bars[:3], 1).dates == [datetime(2020, 1, 13, 12)]


def test_a_holiday_is_no_hole_but_a_missing_month_is():
    rows = span("2019-04-01", "2019-04-26") + span("2019-05-07", "2019-05-31") + [date(2019, 7, 1)]
    assert holes(rows) == [(date(2019, 5, 31), date(2019, 7, 1))]


def test_the_calendar_has_an_end():
    with pytest.raises(Error, match="past the year 9999"):
        coming(span("9999-12-01", "9999-12-30"), 30)


@pytest.mark.parametrize("clock", ["09", "0900", "090000"])
def test_a_day_and_hour_run_together_are_no_unix_time(clock):
    assert read_dates([f"20200102{clock}", f"20200103{clock}"])[1] == datetime(2020, 1, 3, 9)
    assert read_dates(["2020010209", "2020096609"])[0].year == 2034
