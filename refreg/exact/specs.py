"""Format specs, as floats take them, for numbers that round themselves."""

import re
from decimal import Decimal
from typing import Protocol

from refreg.errors import Error, quoted
from refreg.exact.rounding import UNROUNDED, figures, positional

SPEC = (
    r"(?s)(?:(?P<fill>.)?(?P<align>[<>=^]))?(?P<sign>[-+ ]?)(?P<z>z?)(?P<keep>#?)(?P<zeros>0?)"
    r"(?P<width>[0-9]*)(?P<group>[,_]?)(?:\.(?P<precision>[0-9]+))?(?P<kind>[eEfFgG%]?)"
)


class Roundable(Protocol):
    def rounded(self, digits: int) -> Decimal: ...
    def to_places(self, places: int) -> Decimal: ...


def format_number(number: Roundable, spec: str) -> str:
    """format(number, spec). With neither a precision nor a type, the digits are those of str()."""
    match = re.fullmatch(SPEC, spec)
    if not match:
        raise Error(f"{quoted(spec)} is not a format for a number")
    kind, precision = match["kind"], match["precision"]
    if kind or precision:
        body = _body(number, kind.lower() or "g", int(precision or 6), bool(match["keep"]))
        negative = number.rounded(1) < 0 and not (match["z"] and not body.strip("0.%"))
    else:
        body, negative = str(number).lstrip("-"), str(number).startswith("-")
    sign = "-" if negative else match["sign"].strip("-")
    fill = match["fill"] or match["zeros"] or " "
    align, width = match["align"] or ("=" if match["zeros"] else ">"), int(match["width"] or 0)
    rest = body.lstrip("0123456789")
    whole = body.removesuffix(rest)
    if match["group"]:
        room = width - len(sign + rest) if (fill, align) == ("0", "=") else 0
        whole = format(Decimal(whole), f"0{max(room, 1)},f").replace(",", match["group"])
    body = whole + (rest.upper() if kind.isupper() else rest)
    if align == "=":
        return sign + body.rjust(width - len(sign), fill)
    return format(sign + body, f"{fill}{align}{width or ''}")


def _body(number: Roundable, kind: str, precision: int, keep: bool) -> str:
    if kind in "f%":
        shift = 2 * (kind == "%")
        value = UNROUNDED.scaleb(number.to_places(precision + shift), shift)
        text, suffix = format(value.copy_abs(), "f"), "%" * (kind == "%")
    else:
        count = precision + 1 if kind == "e" else max(precision, 1)
        digits, exponent = figures(number.rounded(count), count if keep or kind == "e" else 1)
        if kind == "g" and -4 <= exponent < count:
            text, suffix = positional(digits, exponent), ""
        else:
            text, suffix = positional(digits, 0), f"e{exponent:+03}"
    return text + "." * (keep and "." not in text) + suffix
