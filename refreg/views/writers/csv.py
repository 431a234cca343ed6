"""A document's one table, for a spreadsheet or a program."""

import csv
import io
import re

from refreg.errors import Error
from refreg.exact.values import Rational, Real, Undefined
from refreg.views.document import Document, Inline, Options, Table
from refreg.views.equations import Constant
from refreg.views.figures import figure
from refreg.views.writers.text import TextNotation, one_line

DIGITS = 17  # enough to tell any two floats apart
FORMULA_SIGNS = ("=", "+", "-", "@", "＝", "＋", "－", "＠")


def write(document: Document, options: Options) -> str:
    tables = (block for block in document.blocks if isinstance(block, Table))
    table = document.sheet or next(tables, None)
    if table is None:
        raise Error("this result has no table to write as CSV: choose another format")
    notation = TextNotation(options.digits)
    file = io.StringIO()
    rows = [table.header, *table.rows] if table.header else table.rows
    csv.writer(file, lineterminator="\n").writerows([_cell(c, notation) for c in r] for r in rows)
    return file.getvalue()


def _cell(cell: Inline, notation: TextNotation) -> str:
    match cell:
        case int():
            return str(cell)
        case Undefined():
            return ""
        case Rational() | Real():
            return figure(cell, notation.digits, DIGITS).text
        case Constant():
            return _cell(cell.value, notation)
    return _inert(one_line(notation.inline(cell)))


def _inert(text: str) -> str:
    """Text that no spreadsheet runs, not even one that cuts cells at semicolons.

    >>> _inert("=1+1"), _inert("a;@b"), _inert("a-b")
    ("'=1+1", "a;'@b", 'a-b')
    """
    if re.fullmatch(r"-([0-9.]+(e[-+]?[0-9]+)?|inf)", text):
        return text  # a float, as a program prints it
    pieces = text.split(";")
    return ";".join("'" * p.lstrip(' "').startswith(FORMULA_SIGNS) + p for p in pieces)
