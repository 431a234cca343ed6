"""Format specs, as floats take them, for numbers that round themselves."""

import re
from decimal import Decimal

from refreg.errors import Error, quoted
from refreg.exact.rounding import UNROUNDED, figures, positional
from refreg.exact.values import Number, Unresolved

SPEC = (
    r"(?s)(?:(?P<fill>.)?(?P<align>[<>=^]))?(?P<sign>[-+ ]?)(?P<z>z?)(?P<keep>#?)(?P<zeros>0?)"
    r"(?P<width>[0-9]*)(?P<group>[,_]?)(?:\.(?P<precision>[0-9]+))?(?P<kind>[eEfFgG%]?)"
)


def format_number(number: Number, spec: str) -> str:
    """format(number, spec). With neither a precision nor a type, the digits are those of str()."""
    match = _read(spec)
    kind, precision = match["kind"], match["precision"]
    if kind or precision:
        body = _body(number, kind.lower(), int(precision or 6), bool(match["keep"]))
        negative = _is_negative(number) and not (match["z"] and not body.strip("0.%"))
    else:
        body, negative = str(number).lstrip("-"), str(number).startswith("-")
    sign = "-" if negative else match["sign"].strip("-")
    fill = match["fill"] or match["zeros"] or " "
    align, width = match["align"] or ("=" if match["zeros"] else ">"), int(match["width"] or 0)
    rest = body.lstrip("0123456789")
    whole = body.removesuffix(rest)
    if match["group"]:
        rest = "/" + _grouped(rest[1:], 1, match["group"]) if rest[:1] == "/" else rest
        room = width - len(sign + rest) if (fill, align) == ("0", "=") else 0
        whole = _grouped(whole, max(room, 1), match["group"])
    body = whole + (rest.upper() if kind.isupper() else rest)
    if align == "=":
        return sign + body.rjust(width - len(sign), fill)
    return format(sign + body, f"{fill}{align}{width or ''}")


def format_word(word: str, spec: str) -> str:
    """A word in the room that a number would take, so that a table keeps its columns."""
    match = _read(spec)
    align = (match["align"] or ">").replace("=", ">")
    return format(word, f"{match['fill'] or ' '}{align}{match['width']}")


def _read(spec: str) -> re.Match[str]:
    match = re.fullmatch(SPEC, spec)
    if not match:
        raise Error(f"{quoted(spec)} is not a format for a number")
    return match


def _is_negative(number: Number) -> bool:
    try:
        return number.rounded(1) < 0
    except Unresolved:
        return False  # its digits are all zeros


def _grouped(digits: str, width: int, separator: str) -> str:
    return format(Decimal(digits), f"0{width},f").replace(",", separator)


def _body(number: Number, kind: str, precision: int, keep: bool) -> str:
    if kind in ("f", "%"):
        shift = 2 * (kind == "%")
        value = UNROUNDED.scaleb(number.to_places(precision + shift), shift)
        text, suffix = format(value.copy_abs(), "f"), "%" * (kind == "%")
    else:
        count = precision + 1 if kind == "e" else max(precision, 1)
        digits, exponent = figures(number.rounded(count), count if keep or kind == "e" else 1)
        places = 0 if kind else 1  # no type is g with at least one digit after the point
        if kind != "e" and -4 <= exponent < count - places:
            text, suffix = positional(digits.ljust(exponent + 1 + places, "0"), exponent), ""
        else:
            text, suffix = positional(digits, 0), f"e{exponent:+03}"
    return text + "." * (keep and "." not in text) + suffix
