"""When the next rows of a series will fall, judging by when its last ones did."""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence
from datetime import date, datetime, timedelta
from itertools import count, islice, pairwise
from typing import NamedTuple, TypeVar

from refreg.errors import Error, counted

T = TypeVar("T", bound=Hashable)

DAY = timedelta(days=1)
WEEKDAYS = {0, 1, 2, 3, 4}
RECENT_DAYS = 120  # markets change their hours, so only so many days are consulted


class Schedule(NamedTuple):
    unit: str  # what one row is: "weekday", "day", "week", "month", ...
    dates: list[date]


class Gap(NamedTuple):
    before: date
    after: date


def coming(stamps: Sequence[date], rows: int) -> Schedule:
    """The dates of the next rows. Holidays are not known.

    >>> coming([date(2020, 1, 30), date(2020, 1, 31)], 2)
    Schedule(unit='weekday', dates=[datetime.date(2020, 2, 3), datetime.date(2020, 2, 4)])
    """
    try:
        unit, dates = _continued(stamps)
        return Schedule(unit, list(islice(dates, rows)))
    except (OverflowError, ValueError):
        raise Error(f"{counted(rows, 'row')} after {stamps[-1]} is past the year 9999") from None


def holes(stamps: Sequence[date]) -> list[Gap]:
    """Stretches with no row that are too long for holidays: two weeks, and two usual steps."""
    limit = max(14 * DAY, 1.9 * _usual_step(stamps))
    return [Gap(before, after) for before, after in pairwise(stamps) if after - before > limit]


def month_end(day: date) -> date:
    """
    >>> month_end(date(2020, 2, 3))
    datetime.date(2020, 2, 29)
    """
    if day.month == 12:
        return day.replace(day=31)
    return day.replace(month=day.month + 1, day=1) - DAY


def _continued(stamps: Sequence[date]) -> tuple[str, Iterator[date]]:
    last = stamps[-1]
    if isinstance(last, datetime):
        return "bar", _bars([stamp for stamp in stamps if isinstance(stamp, datetime)])
    recent = stamps[-RECENT_DAYS:]
    step = _usual_step(recent)
    if step.days >= 28 and abs(step.days - 30.44 * (months := round(step.days / 30.44))) < 5:
        unit = {1: "month", 3: "quarter", 12: "year"}.get(months, "period")
        return unit, _months(recent, months)
    if step.days >= 5:
        return "week" if step.days == 7 else "period", (last + k * step for k in count(1))
    week = _open_days(recent)
    unit = "weekday" if week == WEEKDAYS else "day" if len(week) == 7 else "trading day"
    return unit, _days(last + DAY, week)


def _usual_step(stamps: Sequence[date]) -> timedelta:
    steps = sorted(after - before for before, after in pairwise(stamps))
    return steps[(len(steps) - 1) // 2]


def _usual(values: Iterable[T], often: float) -> set[T]:
    return {value for value, times in Counter(values).items() if times >= often}


def _open_days(days: Sequence[date]) -> set[int]:
    """Monday to Friday, unless the rows keep another week, such as Sunday to Thursday."""
    weeks = ((days[-1] - days[0]).days + 1) / 7
    usual = _usual((day.weekday() for day in days), weeks / 2)
    if weeks < 2:  # too short to show that a weekday is closed
        return WEEKDAYS | usual
    return usual or WEEKDAYS | {day.weekday() for day in days}


def _days(first: date, week: set[int]) -> Iterator[date]:
    return (day for k in count() if (day := first + k * DAY).weekday() in week)


def _months(recent: Sequence[date], step: int) -> Iterator[date]:
    """On the month's last day if that is the habit, else on the most common day of the month."""
    ((usual, _),) = Counter(day.day for day in recent).most_common(1)
    ends = sum((month_end(day) - day).days < 3 for day in recent) > 0.9 * len(recent)
    for k in count(1):
        year, month = divmod(12 * recent[-1].year + recent[-1].month - 1 + k * step, 12)
        end = month_end(date(year, month + 1, 1))
        yield end if ends else end.replace(day=min(usual, end.day))


def _bars(stamps: Sequence[datetime]) -> Iterator[date]:
    """Several rows a day: at the usual times on the open days, else at the usual interval."""
    last = stamps[-1]
    recent = [stamp for stamp in stamps if stamp > last - RECENT_DAYS * DAY]
    days = sorted({stamp.date() for stamp in recent})
    times = sorted(_usual((stamp.time() for stamp in recent), max(2, len(days) / 2)))
    if len(days) < 3 or len(times) * len(days) < len(recent) / 2:
        return (last + k * step for step in [_usual_step(stamps)] for k in count(1))
    slots = (datetime.combine(day, at) for day in _days(days[-1], _open_days(days)) for at in times)
    return (slot for slot in slots if slot > last)
