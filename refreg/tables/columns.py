"""Many cells at once, to integers over one denominator."""

import math
import re
from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import accumulate
from operator import add, mul
from typing import NamedTuple

from refreg.errors import Error
from refreg.exact.sums import Column, over_one_denominator
from refreg.tables.cells import Mark, read_cell
from refreg.tables.records import Piece

MAX_COMMON_BITS = 32_000  # just above the denominator of the longest decimal

TO_ONES = bytes.maketrans(b"0123456789", b"1" * 10)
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
    return by_shape(cells, mark) or from_values([read_cell(cell, mark) for cell in cells])


def from_values(values: Sequence[Fraction | None]) -> Cells:
    denominators = accumulate({value.denominator for value in values if value}, math.lcm)
    if any(common.bit_length() > MAX_COMMON_BITS for common in denominators):
        raise Error("a column's fractions have too many different denominators: write decimals")
    present = [value is not None for value in values]
    column = over_one_denominator([value or 0 for value in values])
    return Cells(column, None if all(present) else present)


def fixed_point(piece: Piece, marks: Sequence[Mark]) -> list[Cells] | None:
    """The wanted columns, if all rows are bare numbers with as many decimals as in the first.

    >>> fixed_point(Piece("1.50,2\\n-0.25,30\\n", 1, "", ",", 2, [0]), ["."])
    [Cells(column=Column(integers=[150, -25], denominator=100), present=None)]
    """
    first = piece.text[: piece.text.find("\n")].split(piece.delimiter)
    places = [len(cell.partition(".")[2]) for cell in first]
    if len(first) != piece.width or not {*marks} <= {".", "assumed"}:
        return None
    # The skeleton leaves digits and minus signs only, and int() refuses a misplaced sign.
    text, delimiter = piece.text.encode(), piece.delimiter.encode()
    skeleton = delimiter.join(b"." * bool(count) for count in places) + b"\n"
    bare = text.translate(None, b"0123456789-")
    if bare != skeleton * (len(bare) // len(skeleton)) or len(delimiter) > 1:
        return None
    text = text.replace(b"\n", delimiter)
    if not _has_places(text.translate(TO_ONES), delimiter, places, bare.count(b".")):
        return None
    cells = text.replace(b".", b"").split(delimiter)
    if delimiter == b" " and cells.count(b"") > 1:
        return None  # spaces in a row are one delimiter
    try:
        wanted = [(list(map(int, cells[j : -1 : piece.width])), places[j]) for j in piece.positions]
    except ValueError:
        return None
    return [Cells(Column(integers, 10**count)) for integers, count in wanted]


def _has_places(ones: bytes, delimiter: bytes, places: Sequence[int], points: int) -> bool:
    if b"1" * 200 in ones:
        return False  # the plain path knows the limit on digits
    endings = [b"." + b"1" * count + delimiter for count in places if count]
    if len(set(endings)) <= 1:
        return not endings or ones.count(endings[0]) == points
    row = b"".join(b"[^.]*+" + re.escape(ending) for ending in endings)
    return bool(re.fullmatch(b"(?:%s)*+[^.]*+" % row, ones))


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
