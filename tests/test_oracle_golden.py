"""The golden cases: their form, their stability, and their values, worked out another way."""

import hashlib
import json
import math
from collections import Counter
from fractions import Fraction

import mpmath
import pytest
from implementations import sound

from refreg.errors import Error
from refreg.oracle import golden
from refreg.oracle.making.recipes import RECIPES
from refreg.oracle.operations import LEVELS, OPERATIONS
from refreg.oracle.running.protocol import request
from refreg.oracle.selection import Selection
from refreg.oracle.targets import leaves

RECORDS = golden.load("cases")
BY_ID = {record["id"]: record for record in RECORDS}


def test_the_suite_covers_everything_and_stays_small():
    assert len(BY_ID) == len(RECORDS) >= 400
    assert len(Counter((r["op"], r["level"]) for r in RECORDS)) >= 3 * len(OPERATIONS) - 1
    assert {record["level"] for record in RECORDS} == set(LEVELS)
    assert all(record["expected"] and record["shows"].endswith(".") for record in RECORDS)
    assert not BY_ID.keys() & {record["id"] for record in golden.load("examples")}
    assert sum(path.stat().st_size for path in golden.folder().rglob("*.json")) < 3_000_000
    assert sum(len(recipe.ops) for recipe in RECIPES) == len(RECORDS)


def test_suite_1_asks_what_it_always_asked():
    """Saved answers and lists of expected failures depend on it. Add cases to a new suite."""
    requests = "".join(sorted(map(request, Selection(suite=1).fixed())))
    assert hashlib.sha256(requests.encode()).hexdigest()[:16] == "5f8b9e11abbb4297"


def test_data_are_floats_and_counts_are_whole():
    for record in RECORDS:
        for name, value in record["inputs"].items():
            wanted = {"loss": str, "steps": int, "size": int, "window": int}.get(name, float)
            assert all(type(leaf) is wanted for leaf in leaves(value)), (record["id"], name)


def test_the_three_forms_of_a_value_agree():
    for record in RECORDS:
        for value in leaves(list(record["expected"].values())):
            if "undefined" not in value:
                decimal = Fraction(value["decimal"])
                exact, rounding = Fraction(value["exact"] or decimal), abs(decimal) / 10**29
                assert abs(exact - decimal) <= rounding
                assert value["float"] in (float(exact - rounding), float(exact + rounding)), value
                assert value["allowance"] >= math.ulp(value["float"]) or value["allowance"] == 0


def test_every_file_fits_the_schema():
    jsonschema = pytest.importorskip("jsonschema")
    schema = json.loads((golden.folder() / "schema.json").read_text())
    jsonschema.Draft202012Validator.check_schema(schema)
    validator = jsonschema.Draft202012Validator(schema)
    for path in golden.folder().glob("*/*.json"):
        content = json.loads(path.read_text(encoding="utf-8"))
        content["cases"] = [case for case in content["cases"] if len(str(case)) < 5000]
        validator.validate(content)
    good = BY_ID["line/timestamps"]
    for change in ({"op": "mean"}, {"level": "easy"}, {"expected": {"slope": {"float": 1.1}}}):
        assert not validator.is_valid(
            {"format": 1, "kind": "cases", "suite": 1, "cases": [good | change]}
        )


@pytest.mark.parametrize(
    ("case", "name", "value"),
    [
        ("line/timestamps", "slope", 1.1),
        ("line/nano-x", "slope_std_error", 5.19615e8),
        ("line/almost-straight", "slope_std_error", 2.51661e-8),
        ("line/five-points", "slope", 61 / 30),
        ("line/five-points", "r_squared", 0.87347),
        ("variance/hundred-million", "variance", 1),
        ("correlation/mirrored", "correlation", -1),
        ("origin_fit/level-y", "r_squared", 0.84736),
        ("minimize/parabola", "final", 0.7776),
    ],
)
def test_values_known_from_elsewhere(case, name, value):
    assert BY_ID[case]["expected"][name]["float"] == pytest.approx(value, rel=5e-6)


class Wide:
    """What the sound implementations need of `math`, in mpmath's numbers."""

    sqrt, ceil = staticmethod(mpmath.sqrt), staticmethod(math.ceil)
    copysign = staticmethod(lambda size, sign: size if sign >= 0 else -size)


def widened(value):
    if isinstance(value, list):
        return [widened(entry) for entry in value]
    return mpmath.mpf(value) if isinstance(value, float) else value


class WideLibrary(sound.Library):
    @staticmethod
    def tail(t, df):
        return mpmath.betainc(df / 2, 0.5, 0, df / (df + t * t), regularized=True)

    def cost(self, rows, y, loss, point):
        cost, gradient = super().cost(rows, y, "half-sse" if "half" in loss else "sse", point)
        n = len(y) if "mse" in loss else 1
        return cost / n, [g / n for g in gradient]


@pytest.mark.parametrize("longest", [900, pytest.param(10**7, marks=pytest.mark.slow)])
def test_every_decimal_agrees_with_mpmath(longest, monkeypatch):
    """Row by row with Householder's QR at 120 digits: nothing in common with exact moments."""
    monkeypatch.setattr(sound, "math", Wide)
    monkeypatch.setattr(sound, "with_ones", lambda rows, f=sound.with_ones: widened(f(rows)))
    compared = 0
    with mpmath.workdps(120):
        for record in RECORDS:
            inputs, op = record["inputs"], OPERATIONS[record["op"]]
            if record["level"] == "edge" or len(str(inputs)) * inputs.get("steps", 1) > longest:
                continue
            got = getattr(WideLibrary(mpmath.fsum), op.name)(*widened(list(inputs.values())))
            if op.name == "minimize":
                got = got, got[-1]
            if not isinstance(got, dict):
                got = dict(zip(op.values, got if isinstance(got, tuple) else [got], strict=True))
            for name, stored in record["expected"].items():
                for value, wide in zip(leaves(stored), leaves(got[name]), strict=True):
                    error = abs(mpmath.mpf(value["decimal"]) - wide)
                    assert error <= abs(wide) * 1e-29 + value["allowance"] * 1e-40, record["id"]
                    compared += 1
    assert compared > 2000


def test_check_recomputes_every_byte_and_names_what_differs(cli, tmp_path):
    assert cli("golden", "export", tmp_path).status == 0
    changed = tmp_path / "cases" / "mean.json"
    changed.write_bytes(changed.read_bytes().replace(b"5.0", b"5.1", 1))
    (tmp_path / "cases" / "line.json").rename(tmp_path / "cases" / "other.json")
    status, out, _ = cli("golden", "check", tmp_path, "--format", "json")
    assert status == 1
    assert json.loads(out)["differences"] == {
        "cases/line.json": "missing",
        "cases/mean.json": "differs",
        "cases/other.json": "unknown",
    }
    refused = cli("golden", "export", tmp_path)
    assert refused.status == 2 and "exists and differs" in refused.err
    assert b"5.1" in changed.read_bytes() and not (tmp_path / "cases" / "line.json").exists()


@pytest.mark.slow
def test_rebuild_writes_the_shipped_files(cli, tmp_path):
    assert cli("golden", "rebuild", tmp_path).status == cli("golden", "check").status == 0
    for path in golden.folder().rglob("*.json"):
        assert (tmp_path / path.relative_to(golden.folder())).read_bytes() == path.read_bytes()


def test_list_and_show_cover_both_kinds(cli):
    listed = json.loads(cli("golden", "list", "--format", "json").out)["cases"]
    assert {entry["kind"] for entry in listed} == {"examples", "cases"}
    for entry in [*(e for e in listed if e["kind"] == "examples"), *listed[::40]]:
        assert entry["id"] in cli("golden", "show", entry["id"]).out
    shown = cli("golden", "show", "line/timestamps", "--format", "json").out
    assert json.loads(shown) == BY_ID["line/timestamps"]
    assert "did you mean 'line/timestamps'" in cli("golden", "show", "line/timestamp").err
    assert cli("golden", "show", "line/decimals@3.1").status == 0


@pytest.mark.parametrize("words", ["show", "export", "lst", "list nothing", "check no/folder"])
def test_bad_usage(cli, words):
    status, out, err = cli("golden", *words.split())
    assert (status, out, err.count("\n")) == (2, "", 1)


def test_missing_or_later_files_are_errors(tmp_path, monkeypatch):
    monkeypatch.setattr(golden, "folder", lambda: tmp_path)
    with pytest.raises(Error, match="no golden cases"):
        golden.load("cases")
    (tmp_path / "cases").mkdir()
    (tmp_path / "cases" / "a.json").write_text('{"format": 2, "kind": "cases", "cases": []}')
    with pytest.raises(Error, match="upgrade"):
        golden.load("cases")
