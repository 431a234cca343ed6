"""Whatever a reader is fed, only refreg.Error comes out, and short cuts agree with plain code."""

import csv
import io
import random
import subprocess
import sys
from fractions import Fraction
from itertools import product
from pathlib import Path

import pytest
from plain_rows import plain_rows

import refreg
from refreg.exact.formulas import read_formula
from refreg.exact.reading import read_number
from refreg.tables import source
from refreg.tables.cells import read_cell
from refreg.tables.columns import bare_rows, by_shape, read_column
from refreg.tables.jobs import Reading
from refreg.tables.records import Piece, records, whole_records

SEEDS = [0, *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(1, 20))]
NUMBER = [*"00112579", "00", "123", "045", *"..,,--+eE/ _", "−", "٣", "inf", "\n"]
CELL = [*NUMBER, "123", ",123", ".123", *"$€%K()'\u202f", "NA", "e3", "E-2"]
FILE = [*'0127,,,;;\t  ""..-#|\n\n\n\n\r', "x", "m", "NA", "1,2\n", "Ticker", "Price", "Total", "é"]


def text_of(draw, parts, most):
    return "".join(draw.choices(parts, k=draw.randint(0, most)))


def outcome(function, *arguments):
    try:
        return function(*arguments)
    except refreg.Error as error:
        assert "\n" not in str(error)
        return refreg.Error


def values_of(cells):
    present = cells.present or [True] * len(cells.column.integers)
    return [
        v if there else None for v, there in zip(cells.column.fractions(), present, strict=True)
    ]


@pytest.mark.parametrize("seed", SEEDS)
def test_numbers(seed):
    draw, read = random.Random(seed), 0
    for _ in range(10_000):
        text = text_of(draw, NUMBER, 6)
        if (value := outcome(read_number, text)) is not refreg.Error:
            above, _, below = text.replace("−", "-").partition("/")
            assert value == Fraction(above) / Fraction(below or 1), text
            assert "/" in text or read_cell(text, ".") == value, text
            read += 1
    assert read > 1000


@pytest.mark.parametrize("seed", SEEDS)
def test_formulas(seed):
    draw, read = random.Random(seed), 0
    parts = [*"xxyy2231+-*/^()() .e²·=", "**", "0", "99", "sin", "1e999", "\0"]
    for _ in range(5000):
        read += outcome(read_formula, text_of(draw, parts, 9)) is not refreg.Error
    assert read > 200


@pytest.mark.parametrize("seed", SEEDS)
def test_cells_by_shape(seed):
    draw, quick = random.Random(seed), 0
    for _ in range(12_000):
        cells = [text_of(draw, CELL, 4) for _ in range(draw.choice([1, 1, 2, 3]))]
        mark = draw.choice([".", ",", "assumed", "doubted"])
        if found := by_shape(cells, mark):
            assert values_of(found) == [outcome(read_cell, cell, mark) for cell in cells], cells
            quick += 1
    assert quick > 1500


def test_every_short_column_of_bare_signs():
    cells = ["".join(signs) for k in range(4) for signs in product("-.05", repeat=k)]
    for pair in product(cells, [*cells, "12.375"]):
        for column in (pair, pair[::-1]):
            plain = outcome(list, (read_cell(cell, ".") for cell in column))
            found = outcome(read_column, column, ".")
            assert (found if found is refreg.Error else values_of(found)) == plain, column


@pytest.mark.parametrize("seed", SEEDS)
def test_pieces(seed):
    """Tidy rows with a few characters spoilt: each short cut is right, or is not taken."""
    draw, quick = random.Random(seed), 0
    for _ in range(6000):
        delimiter, places = draw.choice(",; \t"), draw.choices([0, 1, 2], k=draw.randint(1, 3))
        tidy = draw.choice([str, str, lambda cell: cell.rstrip("0"), lambda cell: cell.strip("0.")])
        rows = [[tidy(f"{draw.gauss(0, 9):.{k}f}") for k in places] for _ in range(3)]
        text = list("\n".join(map(delimiter.join, rows)))
        for _ in range(draw.randint(0, 2)):
            at = draw.randrange(len(text))
            text[at : at + draw.randint(0, 2)] = draw.choice([*'-.0\n _+"e\x0b', delimiter, ""])
        wanted = draw.sample(range(len(places)), draw.randint(1, len(places)))
        piece = Piece("".join(text) + "\n", 1, "", delimiter, len(places), wanted)
        if outcome(list, whole_records([piece.text], delimiter, "", 1)) is refreg.Error:
            continue  # an open quote never reaches a piece
        reading = Reading(list(map(str, wanted)), ["assumed"] * len(wanted))
        plain = outcome(list, (tuple(reading.values(piece, row)) for row in piece.records()))
        found = outcome(reading.cells, piece)
        if found is not refreg.Error:
            found = list(zip(*map(values_of, found), strict=True))
        assert found == plain, piece
        quick += bool(bare_rows(piece, reading.marks))
    assert quick > 1000


@pytest.mark.parametrize("seed", SEEDS)
def test_cuts_fall_between_records(seed):
    def in_parts(lines):
        parts = whole_records(lines, delimiter, "", 1)
        return [row for part, line in parts for row in records(part, delimiter, "", line)]

    draw = random.Random(seed)
    for _ in range(5000):
        text, delimiter = text_of(draw, 'a1,, """\n\n\t', 24) + "\n", draw.choice(", \t")
        whole = outcome(list, records(text, delimiter, ""))
        pairs = text.replace("\n", "\n\0").split("\0")
        pairs = ["".join(pairs[k : k + 2]) for k in range(0, len(pairs), 2)]
        assert outcome(in_parts, text.splitlines(True)) == outcome(in_parts, pairs) == whole, text


def test_quoted_line_breaks_at_every_edge(tmp_path, monkeypatch):
    draw, text = random.Random(1), io.StringIO()
    notes = [f"note{text_of(draw, ['7,7,7', chr(10), chr(34), ','], 6)}" for _ in range(300)]
    csv.writer(text).writerows([("x", "note", "y"), *((k, n, k * k) for k, n in enumerate(notes))])
    (tmp_path / "notes.csv").write_bytes(text.getvalue().encode())
    expected = refreg.moments_of({"x": range(300), "y": [k * k for k in range(300)]})
    for size in range(40, 70):
        monkeypatch.setattr(source, "BLOCK", size)
        assert refreg.moments_of(data=tmp_path / "notes.csv") == expected


@pytest.mark.parametrize("seed", SEEDS)
def test_files(seed, tmp_path):
    def summary():
        table = refreg.read(tmp_path / "any.csv", **draw.choice(options))
        rows = table.rows(table.numeric)
        plain = plain_rows(table, table.numeric)
        assert list(rows) == [tuple(values) for values in plain if None not in values]
        return rows.pairs()

    draw, read = random.Random(seed), 0
    ends = ["", "\n1,2\n3,4", "\n1;2,5\n", "\n1 2\n", "\n5\n"]
    options = [{}, {}, {}, {"header": True}, {"header": False}, {"skip": 1}, {"delimiter": "|"}]
    for _ in range(1000):
        (tmp_path / "any.csv").write_bytes((text_of(draw, FILE, 12) + draw.choice(ends)).encode())
        read += outcome(summary) is not refreg.Error
    assert read > 100


def saved_somehow(draw):
    """A small table in a random mixture of styles, its rows, and whether a cell was spoilt."""
    delimiter, mark = draw.choice([",.", ",.", ";.", ";,", "\t.", "\t,", " .", " ,", "|."])
    places = draw.choices([0, 0, 1, 2, 3], k=draw.randint(1, 4))
    top, named = draw.choice([9, 99, 5000]), draw.random() < 0.8
    named |= mark == "," or len(places) == 1  # or else no reader could tell
    cells = [
        [f"{draw.uniform(-top / 9, top):.{k}f}" for k in places] for _ in range(draw.randint(3, 7))
    ]
    rows = [tuple(map(Fraction, row)) for row in cells]
    cells = [[cell.replace(".", mark) for cell in row] for row in cells]
    fault = draw.choice([None, None, None, "NA", "", "oops", "1O", "#REF!"])
    if fault is not None and (fault or delimiter != " "):
        at = draw.randrange(len(rows))
        cells[at][draw.randrange(len(places))] = fault
        del rows[at]
    names = draw.sample(
        ["x", "y", "Sale price", "m", "größe", "x2", "a, b"[: 1 if mark == "," else 4]], len(places)
    )
    if draw.random() < 0.5:
        at, texts = (
            draw.randint(0, len(places)),
            ["Ely", "New York", "a; b", "12 High St", "2020-01-02"],
        )
        cells = [[*row[:at], draw.choice(texts), *row[at:]] for row in cells]
        names.insert(at, "note")
    if named and draw.random() < 0.2:
        names, cells = ["", *names], [[k, *row] for k, row in enumerate(cells)]
    text = io.StringIO()
    text.write(draw.choice(["", "", "Report\n", "Sales in 2024\n\n", "# by me, today\n"]) * named)
    quoting = draw.choice([csv.QUOTE_MINIMAL] * 3 + [csv.QUOTE_ALL])
    csv.writer(text, delimiter=delimiter, quoting=quoting).writerows([names] * named + cells)
    return text.getvalue(), rows, fault not in (None, "NA", "")


@pytest.mark.parametrize("seed", SEEDS)
def test_no_mixture_of_styles_is_misread(seed, tmp_path):
    def found():
        table = refreg.read(tmp_path / "any.csv")
        return list(table.rows(table.numeric))

    draw, read = random.Random(seed), 0
    for _ in range(600):
        text, rows, spoilt = saved_somehow(draw)
        (tmp_path / "any.csv").write_bytes(text.encode())
        result = outcome(found)
        assert result is refreg.Error or (result == rows and not spoilt), text
        read += result == rows
    assert read > 300


CAPPED = """
import resource, sys
resource.setrlimit(resource.RLIMIT_AS, (400 << 20, 400 << 20))
resource.setrlimit(resource.RLIMIT_CPU, (20, 20))
from refreg.cli.main import main
sys.exit(main())
"""
PAST_A_LIMIT = {
    "exponent beyond": lambda: "x,y\n1,1e999999999\n2,3\n",
    "more than 4,000 digits": lambda: "x,y\n1,2\n2," + "7" * 100_000,
    "a line of over": lambda: "1," * 3_000_000,
    "at most 10,000 columns": lambda: "1," * 400_000 + "1\n",
    "at most 201 columns": lambda: ("1," * 5000 + "1\n") * 3,
    "never closed": lambda: 'x,y\n1,2\n3,"4\n' + "5,6\n" * 500_000,
    "different denominators": lambda: "x\n" + "".join(f"1/{10**9 + k}\n" for k in range(20_000)),
}


def refusal(*arguments, text=""):
    pytest.importorskip("resource")
    command, root = [sys.executable, "-c", CAPPED, *arguments], Path(refreg.__file__).parent.parent
    done = subprocess.run(command, input=text, capture_output=True, encoding="utf-8", cwd=root)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1), done.stderr
    return done.stderr


@pytest.mark.parametrize("limit", PAST_A_LIMIT)
def test_a_file_past_a_limit_is_refused_in_little_memory_and_time(limit):
    assert limit in refusal("stats", "-", text=PAST_A_LIMIT[limit]())


@pytest.mark.parametrize(
    "formula",
    ["1e999999999x", "x^9^9^9", "(x+y+z)^500", "(" * 5000 + "x", "9^9^9^9x", "x+" * 50_000],
    ids=lambda text: text[:12],
)
def test_a_formula_past_a_limit_is_refused_in_little_memory_and_time(formula):
    assert refusal("trace", formula, "--start", "1", "--rate", "0.1").startswith("refreg: ")
