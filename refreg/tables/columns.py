"""Many cells at once, to integers over one denominator."""

import math
import re
from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import accumulate, count
from operator import add, mul
from typing import NamedTuple

from refreg.errors import Error
from refreg.exact.sums import Column, over_one_denominator
from refreg.tables.cells import Mark, read_cell
from refreg.tables.records import Piece

MAX_COMMON_BITS = 32_000  # just above the denominator of the longest decimal
MAX_BARE_DIGITS = 200  # the plain path knows the limit on digits
POINT = {".", "assumed"}

TO_ONES = bytes.maketrans(b"0123456789", b"1" * 10)
POINT_TO_LINE, SPACE_TO_ZERO = bytes.maketrans(b".", b"\n"), bytes.maketrans(b" ", b"0")
NOT_DIGITS = bytes(set(range(256)) - set(b"0123456789\n"))
# Here a digit decides more than a number's size: 1,123 has thousands, and 0,123 has not.
ZERO_GROUP = {
    mark: re.compile(rf"0(?<![0-9.,]0)[0-9]*+(?:[{other}'’]|\s[0-9])")
    for mark, other in [(".", ","), (",", ".")]
}


class Cells(NamedTuple):
    """A column that holds 0 where its cell is missing, and which cells are present if not all."""

    column: Column
    present: Sequence[bool] | None = None


def read_column(cells: Sequence[str], mark: Mark) -> Cells:
    quick = _bare_column(cells, mark) or by_shape(cells, mark)
    return quick or from_values([read_cell(cell, mark) for cell in cells])


def from_values(values: Sequence[Fraction | None]) -> Cells:
    denominators = accumulate({value.denominator for value in values if value}, math.lcm)
    if any(common.bit_length() > MAX_COMMON_BITS for common in denominators):
        raise Error("a column's fractions have too many different denominators: write decimals")
    present = [value is not None for value in values]
    column = over_one_denominator([value or 0 for value in values])
    return Cells(column, None if all(present) else present)


def bare_rows(piece: Piece, marks: Sequence[Mark]) -> list[Cells] | None:
    """The wanted columns, if all rows are bare numbers with points where the first has them.

    >>> bare_rows(Piece("1.50,2\\n-0.25,30\\n", 1, "", ",", 2, [0]), ["."])
    [Cells(column=Column(integers=[150, -25], denominator=100), present=None)]
    """
    first = piece.text[: piece.text.find("\n")].split(piece.delimiter)
    places = [len(cell.partition(".")[2]) for cell in first]
    text, delimiter = piece.text.encode(), piece.delimiter.encode()
    if len(first) != piece.width or len(delimiter) > 1 or not {*marks} <= POINT:
        return None
    # The skeleton leaves digits and minus signs only, and int() refuses a misplaced sign.
    skeleton = delimiter.join(b"." * ("." in cell) for cell in first) + b"\n"
    bare = text.translate(None, b"0123456789-")
    if bare != skeleton * (rows := len(bare) // len(skeleton)):
        return None
    ends = bytes.maketrans(delimiter + b"\n", b",,")
    ones = text.translate(ends.translate(TO_ONES))
    if b"1" * MAX_BARE_DIGITS in ones:
        return None
    if _has_places(ones, places, rows * skeleton.count(b".")):
        cells = text.translate(ends, b".").split(b",")
    elif skeleton.count(b".") == piece.width and (most := _most_places(ones)):
        cells, places = _padded(text.translate(ends), most + 1), [most + 1] * piece.width
    else:
        return None
    if delimiter == b" " and cells.count(b"") > 1:
        return None  # spaces in a row are one delimiter
    try:
        wanted = [(list(map(int, cells[j : -1 : piece.width])), places[j]) for j in piece.positions]
    except ValueError:
        return None
    return [Cells(Column(integers, 10**k)) for integers, k in wanted]


def _bare_column(cells: Sequence[str], mark: Mark) -> Cells | None:
    """One column as rows of its own. A spreadsheet drops the point of 5.0: put it back."""
    text = "\n".join(cells)
    if text.encode().translate(None, b"0123456789-.") != b"\n" * (len(cells) - 1) or not all(cells):
        return None
    if 0 < text.count(".") < len(cells):
        text = "\n".join([cell if "." in cell else cell + "." for cell in cells])
    found = bare_rows(Piece(text + "\n", 1, "", ",", 1, [0]), [mark])
    return found[0] if found else None


def _has_places(ones: bytes, places: Sequence[int], points: int) -> bool:
    """Whether every row has as many decimals in each column."""
    endings = [b"." + b"1" * k + b"," for k in places if k]
    if len(set(endings)) <= 1:
        return (ones.count(endings[0]) if endings else 0) == points
    row = b"".join(b"[^.]*+" + re.escape(ending) for ending in endings)
    whole = re.fullmatch(b"(?:%s)*+[^.]*+" % row, ones)
    return bool(whole) and points == ones.count(b",") // len(places) * len(endings)


def _most_places(ones: bytes) -> int | None:
    """None if padding would make a number of what is none, such as a point alone."""
    if b".-" in ones or (b".," in ones and ones.count(b".,") != ones.count(b"1.,")):
        return None
    return next(places for places in count() if b"." + b"1" * (places + 1) not in ones)


def _padded(text: bytes, places: int) -> list[bytes]:
    """The cells' digits with so many decimals: each point starts a line, and a tab fills it up.

    >>> _padded(b"1.5,-20.25,", 3)
    [b'1500', b'-20250', b'']
    """
    filled = text.translate(POINT_TO_LINE).replace(b",", b"\t,").expandtabs(places)
    return filled.translate(SPACE_TO_ZERO, b"\n").split(b",")


def by_shape(cells: Sequence[str], mark: Mark) -> Cells | None:
    """The cells' numbers, or None unless this short cut is sure of them all.

    A cell's shape is its text with every digit made 1, save in the exponent. Cells of one shape
    are their digits times one factor: -$1.11 gives −1/100. So `read_cell` sees each shape once.

    >>> by_shape(["$1.25", "NA", "-3e1"], ".")
    Cells(column=Column(integers=[125, 0, -3000], denominator=100), present=[True, False, True])
    """
    text = "\n".join(cells).encode()
    if text.count(b"\n") != len(cells) - 1:
        return None
    text, shapes = _mantissas_and_shapes(text)
    try:
        factors = {shape: _factor(shape, mark) for shape in set(shapes)}
        digits = b"0" + text.translate(None, NOT_DIGITS).replace(b"\n", b"\n0")
        integers = list(map(int, digits.split(b"\n")))
    except ValueError:
        return None
    if any(_is_grouped(shape, mark) for shape in factors) and _zero_leads_a_group(cells, mark):
        return None
    (whole, denominator), complete = from_values(list(factors.values()))
    if set(whole) != {1}:
        scale = dict(zip(factors, whole, strict=True))
        integers = list(map(mul, integers, map(scale.__getitem__, shapes)))
    present = complete and [factors[shape] is not None for shape in shapes]
    return Cells(Column(integers, denominator), present)


def _mantissas_and_shapes(text: bytes) -> tuple[bytes, list[bytes]]:
    if b"e" not in text and b"E" not in text:
        return text, text.translate(TO_ONES).split(b"\n")
    parts = [cell.partition(b"e") for cell in text.replace(b"E", b"e").split(b"\n")]
    text = b"\n".join([mantissa for mantissa, _, _ in parts])
    exponents = [e + exponent for _, e, exponent in parts]
    return text, list(map(add, text.translate(TO_ONES).split(b"\n"), exponents))


@lru_cache(maxsize=4096)
def _factor(shape: bytes, mark: Mark) -> Fraction | None:
    value = read_cell(shape.decode(), mark)
    if value is None:
        return None
    if b"/" in shape:
        raise Error("a ratio is not its digits times a factor")
    return value / int(shape.partition(b"e")[0].translate(None, NOT_DIGITS))


def _is_grouped(shape: bytes, mark: Mark) -> bool:
    return bool(re.search(rb"1[^1,]+1" if mark == "," else rb"1[^1.e]+1", shape.partition(b"e")[0]))


def _zero_leads_a_group(cells: Sequence[str], mark: Mark) -> bool:
    return bool(ZERO_GROUP["," if mark == "," else "."].search("|".join(cells)))
