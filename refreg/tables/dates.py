"""A column of dates, however they are spelled. One order of day, month and year serves them all."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta, timezone
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from refreg.errors import Error, quoted, unknown
from refreg.schedule import month_end

ORDERS = ("dmy", "mdy", "ymd")
LAST_SHORT_YEAR = 2049  # the newest two-digit year of a column is read as 1950 to 2049

# English, German, French, Spanish, Italian, Portuguese and Dutch, without their accents.
MONTHS = [
    "january januar janner janvier enero gennaio janeiro januari",
    "february februar fevrier febrero febbraio fevereiro februari",
    "march marz mrz mars marzo marco maart mrt",
    "april avril abril aprile",
    "may mai mayo maggio maio mei",
    "june juni juin junio giugno junho",
    "july juli juillet julio luglio julho",
    "august aout agosto augustus",
    "september septembre septiembre settembre setembro",
    "october oktober octobre octubre ottobre outubro",
    "november novembre noviembre novembro",
    "december dezember decembre diciembre dicembre dezembro",
]
FILLER = re.compile(
    r"\b(?:(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?|of|de|at)\b"
    r"|(?<=\d)(?:st|nd|rd|th|er)\b|\(\w{1,3}\)|\w曜日"
)
CLOCK = re.compile(
    r"(?:(?<=\d)t|(?<![\d:]))(?P<hour>\d\d?):(?P<minute>\d\d)"
    r"(?::(?P<second>\d\d)(?:[.,](?P<part>\d+))?)?"
    r"\s*(?:(?P<half>[ap])\.?m\b\.?)?\s*(?P<zone>[a-z]{1,4}\b)?\s*"
    r"(?:(?P<sign>[-+])(?P<hours>\d\d?):?(?P<minutes>\d\d)?)?"
)
DAY_AND_HOUR = re.compile(r"(19|20)\d\d(0[1-9]|1[0-2])[0-3]\d[0-2]\d([0-5]\d){0,2}")
YEAR_FIRST = re.compile(r"(\d+)\s*[年년]\s*(\d+)\s*[月월]\s*(?:(\d+)\s*[日일])?")


class Day(NamedTuple):
    """A date as written: a year below 100 still lacks its century, and a month may lack its day."""

    year: int
    month: int
    day: int | None


class Written(NamedTuple):
    """What one cell can mean."""

    days: dict[str, Day]  # by order, for each order that makes it a date
    clock: time


def read_dates(
    cells: Sequence[object], order: str | None = None, where: Callable[[int], str] = "[{}]".format
) -> list[datetime]:
    """Texts, dates or datetimes as datetimes. `where` names a position in an error.

    >>> [str(stamp) for stamp in read_dates(["03/04/2020", "13/04/2020 4:30 PM"])]
    ['2020-04-03 00:00:00', '2020-04-13 16:30:00']
    """
    if order not in (None, *ORDERS):
        raise unknown("date order", order, ORDERS)
    texts = [str(cell).strip() for cell in cells]
    if all(map(DAY_AND_HOUR.fullmatch, texts)):  # one alone could be Unix time, a column hardly
        texts = [f"{text[:8]} {text[8:]:0<4}" for text in texts]
    if all(text[4:8:3] == "--" for text in texts):
        with suppress(ValueError):
            return list(map(datetime.fromisoformat, texts))
    column = [_written(text, order) for text in texts]
    readings = {each: _stamps(column, each) for each in _possible(column, texts, order, where)}
    return _likeliest(readings, texts, where)


def read_period(value: object, name: str, order: str | None = None) -> tuple[datetime, datetime]:
    """The first and last instants, by the local clock, of a year, a month, a day or a moment.

    >>> str(read_period("Feb 2020", "--to")[1])
    '2020-02-29 23:59:59.999999'
    """
    text = str(value).strip()
    if re.fullmatch(r"[1-9][0-9]{3}", text):
        return datetime(int(text), 1, 1), datetime.combine(date(int(text), 12, 31), time.max)
    first = read_dates([text], order, lambda _: name)[0].replace(tzinfo=None)
    if CLOCK.search(text) or first.time() != time.min:
        return first, first
    whole_month = any(day.day is None for day in _written(text, order).days.values())
    return first, datetime.combine(month_end(first) if whole_month else first, time.max)


def is_date(text: str) -> bool:
    """
    >>> is_date("03/04/2020"), is_date("AAPL")
    (True, False)
    """
    return bool(_written(text, None).days)


def _possible(
    column: Sequence[Written], texts: Sequence[str], order: str | None, where: Callable[[int], str]
) -> list[str]:
    """The orders that make a date of every cell."""
    orders, decider = [order] if order else list(ORDERS), 0
    for i, (days, _) in enumerate(column):
        left = [each for each in orders if each in days]
        if not left:
            problem = f"{where(i)}: {quoted(texts[i])}"
            if not days:
                raise Error(f"{problem} is not a date{_hint(texts[i])}")
            if order:
                raise Error(f"{problem} is not a date in the order {order}")
            raise Error(
                f"{problem} and {quoted(texts[decider])} ({where(decider)})"
                " put the day and month in different orders"
            )
        if left != orders:
            orders, decider = left, i
    return orders


def _hint(text: str) -> str:
    if re.fullmatch(r"\d{5}([.,]\d+)?", text):  # its day 0 depends on the workbook
        return ": if it is a spreadsheet's day number, format the column as dates and save it again"
    if re.fullmatch(r"\d{6}", text):
        return ": if it is one of six digits, give --date-order, such as ymd"
    return " such as 2020-01-31"


def _likeliest(
    readings: dict[str, list[datetime]], texts: Sequence[str], where: Callable[[int], str]
) -> list[datetime]:
    """The only reading; or the only one that runs in order, if it also spans the least time."""
    first, *others = readings.values()
    if all(other == first for other in others):
        return first
    days = {order: list(map(datetime.toordinal, stamps)) for order, stamps in readings.items()}
    spans = {order: max(numbers) - min(numbers) for order, numbers in days.items()}
    ordered = [order for order, ns in days.items() if sorted(ns) in (ns, ns[::-1])]
    if len(ordered) == 1 and spans[ordered[0]] == min(spans.values()):
        return readings[ordered[0]]
    i = next(i for i, stamp in enumerate(first) if any(other[i] != stamp for other in others))
    choices = " or ".join(f"{order} for {stamps[i].date()}" for order, stamps in readings.items())
    raise Error(f"{where(i)}: {quoted(texts[i])} is ambiguous: give --date-order {choices}")


def _stamps(column: Sequence[Written], order: str) -> list[datetime]:
    days = [cell.days[order] for cell in column]
    years = _full_years({day.year for day in days if day.year < 100})
    return [
        datetime.combine(date(years.get(year, year), month, day or 1), cell.clock)
        for (year, month, day), cell in zip(days, column, strict=True)
    ]


def _full_years(short: set[int]) -> dict[int, int]:
    """On a dial of 100 years, the column ends where its longest gap begins: 28 … 99, 00 … 24."""
    dial = [*sorted(short), min(short, default=0) + 100]
    newest, _ = max(pairwise(dial), key=lambda pair: pair[1] - pair[0], default=(0, 0))
    last = LAST_SHORT_YEAR - (LAST_SHORT_YEAR - newest) % 100
    return {year: last - (last - year) % 100 for year in short}


def _written(text: str, order: str | None) -> Written:
    text = unicodedata.normalize("NFKC", text[:100]).lower().lstrip("'")
    try:
        if stamp := _machine_stamp(text):
            day = Day(stamp.year, stamp.month, stamp.day)
            return Written(dict.fromkeys(ORDERS, day), stamp.timetz())
        if clock := CLOCK.search(text):
            rest = f"{text[: clock.start()]} {text[clock.end() :]}"
            return Written(_days(rest, order), _clock(clock))
        return Written(_days(text, order), time.min)
    except ValueError:
        return Written({}, time.min)


def _machine_stamp(text: str) -> datetime | None:
    """Unix time in seconds or milliseconds, or ISO without punctuation: 20200131T1530."""
    if match := re.fullmatch(r"(\d{9,10})(\d{3})?(?:\.0)?", text):
        elapsed = timedelta(seconds=int(match[1]), milliseconds=int(match[2] or 0))
        return datetime(1970, 1, 1, tzinfo=UTC) + elapsed
    if re.fullmatch(r"(\d{8}|\d{4}-\d\d-\d\d)[t ]\d{4}(\d\d)?z?", text):
        return datetime.fromisoformat(text.upper())
    return None


def _clock(match: re.Match[str]) -> time:
    hour, zone = int(match["hour"]), None
    if match["half"] and hour <= 12:
        hour = hour % 12 + 12 * (match["half"] == "p")
    if match["sign"] or match["zone"] in ("z", "utc", "gmt"):
        offset = timedelta(hours=int(match["hours"] or 0), minutes=int(match["minutes"] or 0))
        zone = timezone(-offset if match["sign"] == "-" else offset)
    microseconds = int((match["part"] or "")[:6].ljust(6, "0"))
    return time(hour, int(match["minute"]), int(match["second"] or 0), microseconds, zone)


@lru_cache(maxsize=64)  # the rows of one day differ in their clocks alone
def _days(text: str, order: str | None) -> dict[str, Day]:
    days = {}
    for each in ORDERS:
        with suppress(ValueError):
            day = _day(_fields(text), each, each == order)
            # A year without its century is a leap year if that year of this century is.
            date(day.year + 2000 * (day.year < 100), day.month, 1 if day.day is None else day.day)
            days[each] = day
    return days


@lru_cache(maxsize=1)
def _fields(text: str) -> list[str]:
    """The numbers and words of a date. Where the units are written, they lead: 年, 2020, 1, 31."""
    text = FILLER.sub(" ", text).strip()
    if match := YEAR_FIRST.fullmatch(text):
        return ["年", *filter(None, match.groups())]
    bare = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", text))
    return re.findall(r"\d+|[^\W\d]+|[^-‐–−/.,\s]", re.sub(r"^(\d{8})\.0$", r"\1", bare))


def _day(fields: list[str], order: str, stated: bool) -> Day:
    """The date that the fields make in this order, unless they show an order of their own."""
    if len(fields) == 1 and (len(fields[0]) == 8 or (stated and len(fields[0]) == 6)):
        plainly_iso = re.fullmatch(r"(19|20)\d\d(0\d|1[0-2])\d\d", fields[0])
        fields = _cut(fields[0], order if stated and not plainly_iso else "ymd")
    named = [field.isalpha() for field in fields]
    if fields[:1] == ["年"]:
        fields, order = fields[1:], "ymd"
    elif fields and len(fields[0]) == 4 and not named[0]:
        order = "ymd"
    elif len(fields) == 2 and len(fields[1]) == 4:
        order = "my"
    elif any(named) and not (stated and order == "ymd" and len(fields[-1]) == 2):
        order = "mdy" if named[0] else "dmy"
    part = dict(zip(order, fields, strict=False))
    year = part.get("y", "")
    if len(fields) != len(part) or "m" not in part or not re.fullmatch(r"\d\d|[1-9]\d{3}", year):
        raise ValueError(fields)
    if len(part.get("d", "")) > 2 or ("d" not in part and len(year) == 2):
        raise ValueError(fields)
    return Day(int(year), _month(part["m"]), int(part["d"]) if "d" in part else None)


def _cut(digits: str, order: str) -> list[str]:
    pattern = "".join("(.+)" if unit == "y" else "(..)" for unit in order)
    return list(re.findall(pattern, digits)[0])


@lru_cache(maxsize=256)
def _month(field: str) -> int:
    """A number, or three letters or more that begin the name of one month only."""
    if len(field) < 3:
        return int(field)
    (number,) = (i for i, names in enumerate(MONTHS, 1) if f" {field}" in f" {names}")
    return number
