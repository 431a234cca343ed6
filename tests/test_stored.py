"""What users stored with any release still opens whole. The samples are never rewritten."""

from pathlib import Path

import pytest

import refreg
from refreg.oracle import golden
from refreg.oracle.cases import Case

FOLDERS = sorted((Path(__file__).parent / "stored").iterdir())


def test_every_format_has_samples():
    assert [folder.name for folder in FOLDERS] == [f"format-{n + 1}" for n in range(golden.FORMAT)]


@pytest.mark.parametrize("folder", FOLDERS, ids=lambda folder: folder.name)
def test_answers_and_expected_failures(folder):
    options = {
        "answers": folder / "answers.jsonl",
        "cases": "variance/five-points,population_variance/five-points",
    }
    assert [case.status for case in refreg.verify(**options).cases] == ["failed", "passed"]
    excused = refreg.verify(**options, expected_failures=folder / "failures.txt")
    assert (bool(excused), excused.expected_failures) == (True, 1)


@pytest.mark.parametrize("folder", FOLDERS, ids=lambda folder: folder.name)
def test_exported_golden_files(folder):
    cases = {r["id"]: Case.from_record(r) for r in golden.read(folder / "cases.json", "cases")}
    assert cases["line/five-points"].expected["slope"].nearest == 61 / 30
    assert isinstance(cases["mean/empty"].expected["mean"], refreg.Undefined)
    lines = golden.read(folder / "examples.json", "examples")[0]["expected"]["lines"]
    assert [line["sse"]["exact"] for line in lines] == ["15/2", "0", "15/2"]
