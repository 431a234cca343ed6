"""Grading a class: every row is right, whatever the other files do."""

import csv
import json
import os
import random
from pathlib import Path

import pytest

import refreg

TEMPLATE = """\
{top}
def fit_line(x, y):
    {first}
    n = len(x)
    xbar, ybar = sum(x) / n, sum(y) / n
    sxx = sum((a - xbar) ** 2 for a in x)
    sxy = sum((a - xbar) * (b - ybar) for a, b in zip(x, y))
    slope = {slope}
    intercept = {intercept}
    return {result}
{bottom}
"""
USUAL = {
    "top": "",
    "first": "",
    "slope": "sxy / sxx",
    "intercept": "ybar - slope * xbar",
    "result": "intercept, slope",
    "bottom": "",
}
# Each kind of work: how it differs from the usual, then its status and its mistake.
WORK = [
    ({}, "passed", ""),
    ({"slope": "(sxy / (n - 1)) / (sxx / (n - 1))"}, "passed", ""),
    ({"first": "x.reverse(); y.reverse()"}, "passed", ""),
    ({"slope": "(sxy / (n - 1)) / (sxx / n)"}, "failed", "mixed-divisors"),
    ({"first": "x, y = y, x"}, "failed", "x-and-y-swapped"),
    (
        {"slope": "sum(a * b for a, b in zip(x, y)) / sum(a * a for a in x)", "intercept": "0.0"},
        "failed",
        "no-intercept",
    ),
    (
        {"slope": "sxy / (sxx * n) ** 0.5", "intercept": "ybar"},
        "failed",
        "standardized-coefficients",
    ),
    ({"intercept": "-slope * xbar"}, "failed", "prediction-without-mean"),
    ({"intercept": "ybar + slope * xbar"}, "failed", ""),
    ({"slope": "round(sxy / sxx, 2)"}, "failed", ""),
]
# Habits that change no row.
HABITS = [
    {},
    {"result": "slope, intercept"},
    {"result": "{'slope': slope, 'intercept': intercept}"},
    {"top": "print('{\"id\": 1}')", "result": "print(slope) or [intercept, slope]"},
    {"bottom": "if __name__ == '__main__':\n    input()"},
    {"top": "import os\nassert os.environ['MPLBACKEND'] == 'Agg'"},
    {"top": "import random, statistics\nassert random.random and statistics.mean"},
]
TROUBLE = [
    ({"top": "name = input('Your name? ')"}, "not loaded", "waits for input"),
    ({"bottom": "raise SystemExit(0)"}, "not loaded", "SystemExit"),
    ({"top": "import os; os._exit(3)"}, "not loaded", "status 3"),
    ({"top": "import no_such_plotting"}, "not loaded", "no_such_plotting"),
    ({"first": "if n = 0: pass"}, "not loaded", "SyntaxError"),
    ({"bottom": "fitLine = fit_line; del fit_line"}, "not loaded", "did you mean 'fitLine'"),
    ({"bottom": "def fit_line(points): pass"}, "not loaded", "fit_line(pairs)"),
    ({"first": "while True: pass"}, "failed", "hang"),
    ({"first": "input()"}, "failed", "EOFError"),
    ({"first": "import os; os._exit(0)"}, "failed", "crash"),
]


def hand_in(folder, name, changes):
    (folder / name).write_text(TEMPLATE.format(**USUAL | changes), encoding="utf-8")
    return f"{folder.name}/{name}"


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "submissions").mkdir()
    return tmp_path / "submissions"


def test_eighty_submissions(cli, folder):
    files = [
        (work | habit, status, mistake, "") for work, status, mistake in WORK for habit in HABITS
    ]
    files += [(changes, status, "", note) for changes, status, note in TROUBLE]
    random.Random(0).shuffle(files)
    names = ["random.py", "=1+1.py", "hw (2).py", "a[1].py", *(f"s{i}.py" for i in range(76))]
    expected = {
        hand_in(folder, name, changes): row
        for name, (changes, *row) in zip(names, files, strict=True)
    }
    spec = "line=submissions/*.py:fit_line"
    status, _, err = cli("verify", spec, "--level", "basic", "--timeout", 3, "-o", "grades.csv")
    with open("grades.csv", encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert (status, len(rows)) == (1, 80)
    assert "80 feedback pages in grades-feedback" in err
    for row in rows:
        status, mistake, note = expected[row["file"].replace(os.sep, "/")]
        assert (row["status"], row["mistake"]) == (status, mistake), row
        assert note in row["note"], row
        assert (int(row["failed"]) > 0) == (status == "failed")
        page = Path("grades-feedback", Path(row["file"]).stem + ".html").read_text("utf-8")
        assert (
            mistake or {"passed": "passed", "failed": "FAILED"}.get(status, "not graded")
        ) in page


@pytest.mark.slow
def test_a_file_that_loops_as_it_loads_costs_only_its_own_row(folder):
    hand_in(folder, "a.py", {"top": "while True: print('again')"})
    hand_in(folder, "b.py", {})
    book = refreg.grade_class(line="submissions/*.py:fit_line", level="basic", timeout=1)
    assert [file.status for file in book.files] == ["not loaded", "passed"]
    assert "still loading" in book.files[0].note


def test_a_folder_for_each_student(cli, folder):
    for name in ("one", "two"):
        (folder / name).mkdir()
        hand_in(folder / name, "hw.py", {})
    spec = "line=submissions/*/hw.py:fit_line(x, y) -> intercept, slope"
    status, out, _ = cli("verify", spec, "--level", "basic", "--format", "json", "--feedback", "f")
    assert (status, json.loads(out)["passed"]) == (0, 2)
    assert sorted(path.parts for path in Path("f").rglob("*.html")) == [
        ("f", "one", "hw.html"),
        ("f", "two", "hw.html"),
    ]


def test_a_function_left_as_a_stub_fails_and_half_an_answer_shows(folder):
    stub = "def mean(x): raise NotImplementedError"
    hand_in(folder, "a.py", {"bottom": stub, "result": "slope"})
    files = "submissions/*.py"
    [row] = refreg.grade_class(line=f"{files}:fit_line", mean=f"{files}:mean", level="basic").files
    assert (row.status, row.note) == ("failed", "mean was asked for, but skipped.")
    assert row.graded == ["slope"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["line=nobody/*.py:fit_line"], "no Python file"),
        (["line=submissions/*.py:fit_line(x, z)"], "'z'"),
        (["line=submissions/*.py:fit_line", "mean=other/*.py:mean"], "same pattern"),
        (["line=submissions/*.py:fit_line", "-o", "a.xml"], "one implementation"),
        (["line=submissions/*.py:fit_line", "--format", "text", "-o", "submissions/a.py"], "input"),
        (["line=submissions/*.py:fit_line", "-o", "none/grades.csv"], "folder does not exist"),
        (["line=submissions/a.py:fit_line", "--feedback", "f"], "for a class"),
    ],
)
def test_a_teachers_slip_is_not_a_students(cli, folder, arguments, cause):
    hand_in(folder, "a.py", {})
    status, out, err = cli("verify", *arguments, "--level", "basic")
    assert (status, out, cause in err) == (2, "", True)
