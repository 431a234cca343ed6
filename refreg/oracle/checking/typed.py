"""Numbers out of whatever was typed or printed, each with its label and its typed precision."""

import csv
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple

from refreg.descent.replay import nearest_float
from refreg.errors import Error
from refreg.exact.reading import UNSIGNED, read_number
from refreg.oracle.claims import Claim, Key

MAX_LENGTH = 20_000_000
MAX_NUMBERS = 1_000_000

GROUPED = r"(?<=[=:\s])(?<![\d,]\s)\d{1,3}(?:,\d{3})++(?:\.\d+)?(?![\d\])]|,\d)"  # cost: 1,483.9
FRACTION = rf"{UNSIGNED}(?:/{UNSIGNED})?"
NUMBER = rf"(?<![\w.^])[-+−]?(?:{FRACTION}|(?i:nan|inf(?:inity)?)\b)(?![\w²]|\.\d)"
COUNTER = r"(?i)\b((?:step|iter|iteration|epoch)\W{0,4}\d[\d,]*)\s?(?:/|of)\s?\d+"  # epoch 3/10
WRAPPING = (
    r"(?:np\.|numpy\.)?\b(?:float\d*|int\d+|array|matrix|tensor|c)(?=\()"
    r"|\b(?:dtype|grad_fn|requires_grad|device)[=:] ?[^\s,)]+"
    r"|(?m:^ *\[\d+,?\](?= +[-\d]))|\x1b\[[\d;]*m"
)
SIZE = rf"(?:{FRACTION})"
LINE = rf"(?i)(?:\b(?:y|ŷ) *= *)?([-−]?{SIZE}) *[*·]? *x\b *([-+−]) *([-−]?{SIZE})"
LINE_FROM_INTERCEPT = rf"(?i)(?:\b(?:y|ŷ) *= *)?([-−]?{SIZE}) *([-+−]) *([-−]?{SIZE}) *[*·]? *x\b"


class Typed(NamedTuple):
    got: float
    unit: float  # the place value of its last digit
    text: str

    def claim(self, key: Key) -> Claim:
        return Claim(key, *self)


class Series(NamedTuple):
    """The numbers that stand in one place on lines that look alike."""

    label: str
    values: list[Typed]

    @property
    def words(self) -> list[str]:
        return re.findall(r"[^\W_]+", self.label.casefold())


Line = list[tuple[str, Typed]]


def read_typed(text: str) -> Typed:
    """
    >>> read_typed("263.089"), read_typed("61/30").unit
    (Typed(got=263.089, unit=0.001, text='263.089'), 0.0)
    """
    plain = text.replace("−", "-").replace(",", "")
    if plain.lstrip("+-")[:1].isalpha():
        return Typed(float(plain), 0.0, text)
    value = nearest_float(read_number(plain))
    place = 0 if "/" in plain else Fraction(10) ** int(Decimal(plain).as_tuple().exponent)
    return Typed(value, nearest_float(Fraction(place)), text)


def read_blocks(text: str, names: Sequence[str] = ()) -> list[list[Series]]:
    """Series of equal length, side by side. `names` are labels that may hold digits.

    >>> [[(s.label, len(s.values)) for s in block] for block in read_blocks("k,w\\n0,1\\n1,.6")]
    [[('k', 2), ('w', 2)]]
    """
    if len(text) > MAX_LENGTH:
        raise Error(f"the answers are longer than {MAX_LENGTH:,} characters")
    alike: defaultdict[tuple[str, ...], list[Line]] = defaultdict(list)
    count = 0
    for line in _Lines(names).read(_tidied(text)):
        alike[tuple(label for label, _ in line)].append(line)
        if (count := count + len(line)) > MAX_NUMBERS:
            raise Error(f"the answers hold more than {MAX_NUMBERS:,} numbers")
    if not alike:
        raise Error("there is no number in the answers")
    blocks: defaultdict[int, list[Series]] = defaultdict(list)
    for labels, lines in alike.items():
        series = (Series(label, [line[i][1] for line in lines]) for i, label in enumerate(labels))
        blocks[len(lines)] += series
    return list(blocks.values())


def _tidied(text: str) -> str:
    """Without the wrapping that languages print, and with a row of numbers on each line."""
    text = re.sub(WRAPPING, "", re.sub(COUNTER, r"\1", text))
    if not re.search(r"\d\.\d", text):  # decimal commas, as a spreadsheet saves them
        text = re.sub(r'"([-−]?\d+),(\d+(?:[eE][-+]?\d+)?)"', r"\1.\2", text)
        text = re.sub(r"(?<=\d),(?=\d)", ".", text) if re.search(r"\d *[;\t]", text) else text
    if re.search(r"[\d *·]x\b", text):
        text = re.sub(LINE, lambda m: f"slope={m[1]} intercept={_signed(m[2], m[3])}", text)
        text = re.sub(
            LINE_FROM_INTERCEPT, lambda m: f"intercept={m[1]} slope={_signed(m[2], m[3])}", text
        )
    text = re.sub(r"\[[^\[\]]*\]", lambda inner: " ".join(inner[0].split()), text)
    text = re.sub(r"\[\s*(?:\[ ?[^\[\]\s,]+ ?\][,\s]*)+\]", _as_one_row, text)
    return re.sub(r"(?<=[\])])[,\s]*(?=[\[(])|(?<=\}),\s*(?=\{)", "\n", text)


def _signed(sign: str, number: str) -> str:
    negative = (sign != "+") != (number[0] in "-−")
    return "-" * negative + number.lstrip("-−")


def _as_one_row(column: re.Match[str]) -> str:
    return "[" + " ".join(re.sub(r"[\[\],]", " ", column[0]).split()) + "]"


class _Lines:
    def __init__(self, names: Sequence[str]) -> None:
        odd = sorted((name for name in names if re.search(NUMBER, name)), key=len, reverse=True)
        skipped = [*map(re.escape, odd), r"(?<=\w)\[\d+\](?=\s*[=:,;])"]  # theta[0] is a label
        self.token = re.compile(rf"{'|'.join(skipped)}|(?P<number>[-−]?{GROUPED}|{NUMBER})")

    def read(self, text: str) -> Iterator[Line]:
        header: list[str] = []
        carried = ""  # the label of a list of rows, which stands before the first of them only
        for raw in text.splitlines():
            line = self._numbers(raw)
            if not line:
                header, carried = _cells(raw) if re.search(r"\w", raw) else header, ""
            elif any(label for label, _ in line):
                header, carried = [], line[0][0] if raw.count("[") > raw.count("]") else ""
                yield line
            elif len(line) - len(header) in (0, 1) and header:
                labels = [""] * (len(line) - len(header)) + header  # an index has no name
                yield [(label, typed) for label, (_, typed) in zip(labels, line, strict=True)]
            else:
                yield [(carried, typed) for _, typed in line]

    def _numbers(self, raw: str) -> Line:
        """Each number takes the words before it, or else the label of the number before."""
        line: Line = []
        end, label = 0, ""
        tabular = not re.search(r"[^\W\deE]|[=:]", raw)
        for match in self.token.finditer(raw.replace(",", ";") if tabular else raw):
            if match["number"]:
                before = raw[end : match.start()]
                words = re.sub(r"^[\W_]+|[^\w)\]²]+$", "", before)
                label = words if re.search(r"\w", words) else "" if ":" in before else label
                line.append((label, read_typed(match["number"])))
                end = match.end()
        return line


def _cells(header: str) -> list[str]:
    """The names in a header line, however they are separated."""
    header = header.strip(" |#")
    delimiter = next((sign for sign in "\t;|," if sign in header), None)
    try:
        cells = next(csv.reader([header], delimiter=delimiter)) if delimiter else header.split()
    except csv.Error:
        return []
    while cells and not cells[-1].strip():
        cells.pop()
    return [cell.strip() for cell in cells]
