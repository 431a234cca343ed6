"""Many cells at once, to integers over one denominator."""

import re
from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache
from operator import add, mul
from typing import NamedTuple

from refreg.errors import Error
from refreg.exact.sums import Column, over_one_denominator
from refreg.tables.cells import Mark, read_cell

TO_ONES = bytes.maketrans(b"0123456789", b"1" * 10)
NOT_DIGITS = bytes(set(range(256)) - set(b"0123456789\n"))
# The only cells whose digits decide more than their size: 0,123 has no thousands, 01/02 is a date.
ZERO_GROUP = {
    mark: re.compile(rf"0(?<![0-9.,]0)[0-9]*+(?:[{other}'’]|\s[0-9])")
    for mark, other in [(".", ","), (",", ".")]
}


class Cells(NamedTuple):
    """A column that holds 0 where its cell is missing, and which cells are present if not all."""

    column: Column
    present: Sequence[bool] | None = None


def from_values(values: Sequence[Fraction | None]) -> Cells:
    present = [value is not None for value in values]
    column = over_one_denominator([value or 0 for value in values])
    return Cells(column, None if all(present) else present)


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
    if b"e" in text or b"E" in text:
        parts = [cell.partition(b"e") for cell in text.replace(b"E", b"e").split(b"\n")]
        text = b"\n".join([mantissa for mantissa, _, _ in parts])
        exponents = [e + exponent for _, e, exponent in parts]
        shapes = list(map(add, text.translate(TO_ONES).split(b"\n"), exponents))
    else:
        shapes = text.translate(TO_ONES).split(b"\n")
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
