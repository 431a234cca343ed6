"""Which columns of a price table are which, going by the names that the usual sources use."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from refreg.errors import Error, quoted

# Each list is in order of preference, and spelled as `_keys` spells: letters only, in lower case.
DATES = (
    "date datetime tradedate tradingdate timestamp gmttime localtime datum fecha data дата"
    " 日付 年月日 日時 取引日 日期 交易日期 날짜 일자 day week month time opentime"
)
CLOSES = (
    "close closelast closing schluss schlusskurs cierre clôture fechamento chiusura zamkniecie"
    " 終値 收盘 收盘价 收盤價 종가 last price settle zuletzt último ultimo dernier"
    " adjclose adjustedclose closeadj adjusted 調整後終値 終値調整値"
)
OTHERS = (
    "open high low volume vol opening totalvolume sharestraded"
    " eröffnung erster hoch tief volumen apertura máximo mínimo abertura máxima mínima"
    " massimo minimo ouverture ouv plushaut plusbas otwarcie najwyzszy najnizszy wolumen"
    " 始値 高値 安値 出来高 売買高 开盘 开盘价 最高 最高价 最低 最低价 成交量"
    " 開盤價 最高價 最低價 시가 고가 저가 거래량"
)


class Roles(NamedTuple):
    date: str
    target: str
    features: tuple[str, ...]
    time: str | None  # a second column that tells one day's rows apart

    @property
    def numbers(self) -> list[str]:
        return list(dict.fromkeys([*self.features, self.target]))


def find_roles(
    names: Sequence[str],
    numeric: Sequence[str],
    date: str | None = None,
    target: str | None = None,
    features: Sequence[str] = (),
) -> Roles:
    """Whatever was not chosen is found by its name.

    >>> find_roles(["Day", "IBM.Open", "IBM.Close", "IBM.Split"], ["IBM.Open", "IBM.Close"])
    Roles(date='Day', target='IBM.Close', features=('IBM.Open', 'IBM.Close'), time=None)
    """
    if not numeric:
        raise Error("there are no prices: no column holds a number")
    if date is None:
        texts = [name for name in names if name not in numeric]
        date = _best(_keys(names), DATES, texts if len(texts) == 1 else [], "date", "--date")
    keys = _keys([name for name in numeric if name != date])
    if target is None:
        target = _best(keys, CLOSES, [], "close", "-y")
    if twice := [name for name in features if features.count(name) > 1]:
        raise Error(f"-x names {quoted(twice[0])} twice")
    if date in (target, *features):
        raise Error(f"{quoted(date)} is the date, so it cannot be a price as well")
    known = f"{CLOSES} {OTHERS}".split()
    usual = (name for name in names if name == target or keys.get(name) in known)
    times = (name for name, key in _keys(names).items() if key == "time" and name != date)
    return Roles(date, target, tuple(features or usual), next(times, None))


def _keys(names: Sequence[str]) -> dict[str, str]:
    """Names without what varies among sources: <CLOSE>, 4. close, Close Price (USD), IBM.Close."""
    plain = (unicodedata.normalize("NFKC", name).lower() for name in names)
    words = [re.findall(r"[^\W\d_]+", re.sub(r"(?<=\w)\s*[(\[].*", "", name)) for name in plain]
    vocabulary = set(f"{DATES} {CLOSES} {OTHERS}".split())
    shared = set.intersection(*map(set, words)) - vocabulary if len(words) > 1 else set()
    keys = ("".join(word for word in each if word not in shared) for each in words)
    return {name: key.removesuffix("price") or key for name, key in zip(names, keys, strict=True)}


def _best(keys: Mapping[str, str], known: str, otherwise: list[str], what: str, option: str) -> str:
    matches = ([name for name in keys if keys[name] == word] for word in known.split())
    found = next(filter(None, matches), otherwise)
    if len(found) != 1:
        choices = [*map(quoted, found or keys)]
        among = f" (one of {', '.join(choices[:12])}{', …' * (len(choices) > 12)})" * bool(choices)
        raise Error(f"which column is the {what}? Name it with {option}{among}")
    return found[0]
