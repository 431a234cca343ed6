"""One cell as people write it: $1,234.50, 12,5 %, (3), 36.24K, NA."""

import re
from fractions import Fraction
from typing import Literal

from refreg.errors import Error, quoted
from refreg.exact.reading import NUMBER, in_ascii, read_number

# A column's decimal mark. Until the column shows it, a point is either assumed or in doubt.
Mark = Literal[".", ",", "assumed", "doubted"]

MISSING = frozenset(["", "na", "n/a", "#n/a", "nan", "null", "?"])
SCALES: dict[str, Fraction | int] = {
    "": 1,
    "%": Fraction(1, 100),
    "k": 10**3,
    "K": 10**3,
    "M": 10**6,
    "B": 10**9,
}

_CURRENCY = r"(?:(?:US|[ACR]|HK|NZ)?\$|[¢£¥\u20a0-\u20c0￥＄円])"
_DRESSED = re.compile(
    rf"(?P<before>[-+−(]?)(?:{_CURRENCY}\s?)?(?P<after>[-+−(]?)"
    r"(?P<digits>[.,]?[0-9](?:[0-9.,'’]|\s(?=[0-9]))*+)(?P<exponent>[eE][-+]?[0-9]++)?"
    rf"(?P<scale>\s?%|[kKMB]|)(?:\s?{_CURRENCY})?(?P<close>\)?)"
)
_THREES = r"[1-9][0-9]{{0,2}}([{}'’\s])(?:[0-9]{{3}}\1)*[0-9]{{3}}"
_LAKHS = r"[1-9][0-9]?(?:,[0-9]{2})+,[0-9]{3}"
_DIGITS = {
    ".": re.compile(rf"(?:[0-9]*|{_THREES.format(',')}|{_LAKHS})(?:\.[0-9]*)?"),
    ",": re.compile(rf"(?:[0-9]*|{_THREES.format('.')})(?:,[0-9]+)?"),
}
_YEAR = "(19|20)[0-9]{2}"
_DATE = re.compile(rf"0[0-9]/[0-9]+|[0-9]+/0[0-9]|1?[0-9]/{_YEAR}|{_YEAR}/([0-9][0-9]?|{_YEAR})")


def is_missing(cell: str) -> bool:
    return cell.strip().lower() in MISSING


def marks(cell: str) -> str:
    """The decimal marks with which the cell is a number.

    >>> marks("1.5"), marks("1.234,5"), marks("1,234"), marks("12"), marks("2020-01-02")
    ('.', ',', '.,', '.,', '')
    """
    cell = in_ascii(cell.strip())
    parts = _DRESSED.fullmatch(cell)
    if not parts:
        ratio = NUMBER.fullmatch(cell) and not _DATE.fullmatch(cell)
        return "" if not ratio else "." if "." in cell else ".,"
    signs = parts["before"] + parts["after"]
    if len(signs) > 1 or (signs == "(") != bool(parts["close"]):
        return ""
    found = "".join(mark for mark, form in _DIGITS.items() if form.fullmatch(parts["digits"]))
    if parts["exponent"] and (written := re.sub("[^.,]", "", cell)):
        return written if written in found else ""  # nobody groups the thousands of a mantissa
    thousands = "," in cell and cell.lstrip("-+−(")[0] in "$£¥"  # as in $1,234
    return "." if thousands and found == ".," else found


def read_cell(cell: str, mark: Mark) -> Fraction | None:
    """The number in a cell, or None if it is missing.

    >>> read_cell("($1,234.50)", "."), read_cell("12,5 %", ","), read_cell("NA", ".")
    (Fraction(-2469, 2), Fraction(1, 8), None)
    """
    cell = in_ascii(cell.strip())
    if is_missing(cell):
        return None
    point = _decimal_mark(cell, mark)
    parts = _DRESSED.fullmatch(cell)
    if not parts:
        return read_number(cell)
    digits = re.sub(f"[^0-9{point}]", "", parts["digits"]).replace(",", ".")
    value = read_number(digits + (parts["exponent"] or "")) * SCALES[parts["scale"].strip()]
    return value if parts["before"] + parts["after"] in ("", "+") else -value


def _decimal_mark(cell: str, mark: Mark) -> str:
    possible = marks(cell)
    if not possible:
        finite = "finite " * (cell.lstrip("+-").lower() in ("inf", "infinity"))
        raise Error(f"{quoted(cell)} is not a {finite}number")
    if mark in (".", ","):
        if mark not in possible:
            raise Error(f"{quoted(cell)} is not a number where the decimal mark is {mark!r}")
        return mark
    doubted = mark == "doubted" or "€" in cell
    if "," in cell or "." not in possible or (doubted and "." in cell and "," in possible):
        raise Error(
            f"{quoted(cell)} could hold a decimal mark or a thousands separator:"
            " add --decimal point or --decimal comma"
        )
    return "."
