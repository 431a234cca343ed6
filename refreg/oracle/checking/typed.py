"""A number as it was typed, and printed text without what only looks like one."""

import re
from collections.abc import Sequence
from decimal import Decimal
from functools import partial
from typing import NamedTuple

from refreg.errors import Error, quoted
from refreg.exact.reading import UNSIGNED, read_number
from refreg.exact.values import nearest_float
from refreg.oracle.judging.claims import Claim, Key

SIZE = rf"(?>{UNSIGNED}(?:/{UNSIGNED})?)"
GROUPED = r"(?<![^=:\s])(?<![\d,]\s)[-−]?[1-9]\d{0,2}(?:,\d{3})++(?:\.\d+)?(?![\d\])]|,\d)"
NUMBER = rf"(?<![\w.^])[-+−]?(?:{SIZE}%?|(?i:nan|inf(?:inity)?)\b)(?!\w|\.\d)"
COUNT = r"\d{1,3}(?:,\d{3}){1,6}(?![\d.])|\d{1,19}"
STEP = r"(?:step|iter|iteration|epoch)"

NOISE = (
    r"\x1b\[[\d;]*m",  # colour
    r"\b\d{4}[-/]\d\d[-/]\d\d(?:T|\b)|(?<!\d)\d\d:\d\d:\d\d(?:[.,]\d+)?",  # a logger's clock
    r"^\S+:\d+: \w*Warning: .*(?:\n  \S.*)?",  # with the line of source that Python quotes
    r"^.*[\d*]x(?:\^|\*\*|²).*",  # a formula
    r"^ *\d+/\d+ (?:\[[=>.]+\]|━+)|\(\d+%\)|^\d\d% .*",  # progress, and quartiles
    r"(?:np\.|numpy\.)?\b(?:float\d*|int\d+|array|matrix|tensor|c)(?=\()",
    r"\b(?:dtype|grad_fn|requires_grad|device)[=:] ?[^\s,)]+|Parameter containing:",
    r"\.\.\. \d+ more items?|^In \[\d+\]:|^Out\[\d+\]:",  # JavaScript, and notebooks
    r"^ *\[(?:1|\d+,)\]|\[,\d+\]|^\d+-element.*",  # R and Julia
    r"^[ ,]+0[ ,]+1(?:[ ,]+\d)*$|^\[\d+ rows x.*|^(?:Name|Length): .*",  # pandas
    r"\(n(?: ?[-−] ?1)?\)|(?<=\b[fJ])\([-\d.e, [\]]{1,80}\)",  # variance (n − 1), f(3.6)
)
REWRITES = (
    ("(?m)" + "|".join(NOISE), ""),
    (r"\n *\[\d+\](?= +[-\d])", ""),  # R wraps a long vector
    (r"(?m)^\[(\d+)/\d+\]", r"step \1"),
    (rf"(?i)\b({STEP}\W{{0,4}}(?:{COUNT})) ?(?:/|of) ?(?:{COUNT})", r"\1"),
    (rf"(?i)\b(?:(?:after|in|for) ({COUNT})|(\d{{1,19}})(?:st|nd|rd|th)) {STEP}s?\b", r"step \1\2"),
    (r"(?i)\b(theta|beta|ddof)[ =](\d)(?=\)| *[=:]| +[a-z])", r"\1\2"),
    (r"(?i)\b(first|last) \d+ (?=[a-z])", r"\1 "),
    (r"([\d\]]\.?,?\s{1,9})\.\.\.(?=[-+\d.,e\s\[]{1,400}\])", r"\1 the rest: ["),  # NumPy's gap
)


class Typed(NamedTuple):
    got: float
    unit: float  # the place value of its last digit
    text: str

    def claim(self, key: Key) -> Claim:
        return Claim(key, *self)


def read_typed(text: str) -> Typed:
    """
    >>> read_typed("263.089"), read_typed("61/30").unit, read_typed("87%").unit
    (Typed(got=263.089, unit=0.001, text='263.089'), 0.0, 0.01)
    """
    plain, shift = text.replace("−", "-").replace(",", "").rstrip("%"), 2 * text.endswith("%")
    if plain.lstrip("+-")[:1].isalpha():
        return Typed(float(plain), 0.0, text)
    value = nearest_float(read_number(plain) / 100 if shift else read_number(plain))
    unit = 0.0 if "/" in plain else float(f"1e{int(Decimal(plain).as_tuple().exponent) - shift}")
    return Typed(value, unit, text)


def tidied(text: str, terms: Sequence[str]) -> str:
    """The text with a label before each number that has one.

    >>> tidied("After 1,000 epochs: tensor(0.5)", []), tidied("y = 2x - 3", ["intercept", "x"])
    ('step 1,000: (0.5)', 'y = \\nx=2 intercept=-3')
    """
    text = _with_points("\n".join(text.splitlines()))
    if terms and terms[0] == "intercept":
        variable = "|".join(map(re.escape, sorted([*terms[1:], "x", "x1"], key=len, reverse=True)))
        term = rf"([-+−]?) ?([-−]?)({SIZE})(?: ?[*·×]? ?({variable})(?![\w=:]))?"
        equation = rf"(?im)(?:^|(?<=[=:] )|(?<==))(?! ){term}(?: ?(?=[-+−]){term})+"
        text = re.sub(equation, partial(_term_by_term, re.compile(term, re.I), terms), text)
    for pattern, replacement in REWRITES:
        text = re.sub(pattern, replacement, text)
    return text


def _with_points(text: str) -> str:
    """Numbers as a spreadsheet saves them, with thousands marked or decimal commas, made plain."""
    if re.search(r"\d\.\d", text):
        return re.sub(r'"-?\d{1,3}(?:,\d{3})+(?:\.\d+)?"', lambda m: m[0].replace(",", ""), text)
    text = re.sub(r'"([-−]?\d+),(\d+(?:[eE][-+]?\d+)?)"', r"\1.\2", text)
    if re.search(r"\d[;\t]|\d [;\t]", text):
        return re.sub(r"(?<=\d),(?=\d)", ".", text)
    if unsure := re.search(r"[=:] ?([-−]?\d+,\d+)(?![\d,])", text):
        raise Error(f"{quoted(unsure[1])} could mean several things: write a decimal point")
    return text


def _term_by_term(term: re.Pattern[str], terms: Sequence[str], equation: re.Match[str]) -> str:
    parts = term.findall(equation[0])
    if not any(name for *_, name in parts):
        return equation[0]
    known, written = {name.casefold() for name in terms}, []
    for sign, own_sign, size, name in parts:
        label = "intercept" if not name else name if name.casefold() in known else "slope"
        written.append(f"{label}={'-' * ((sign not in '+') != bool(own_sign))}{size}")
    return "\n" + " ".join(written)
