"""`refreg verify`, `refreg.verify` and `refreg.testing`, as their users meet them."""

import json
import math
import shlex
import statistics
import subprocess
import sys
from collections import namedtuple
from decimal import Decimal
from pathlib import Path
from types import SimpleNamespace
from xml.etree import ElementTree

import pytest
from implementations.faulty import FAULTY
from implementations.sound import Library

import refreg
from refreg import testing
from refreg.errors import Error
from refreg.oracle.running.runner import PythonProgram

S = Library()
ONE_PASS = "def var(x):\n    return (sum(v * v for v in x) - sum(x) ** 2 / len(x)) / (len(x) - 1)\n"


@pytest.fixture
def mine(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("mine.py").write_text(ONE_PASS)
    return "variance=mine:var"


@pytest.mark.parametrize(
    ("op", "function", "graded"),
    [
        ("variance", lambda x: Decimal(S.variance(x)[0]), "variance"),
        ("variance", lambda x: {"stdev": S.variance(x)[1]}, "stdev"),
        ("variance", refreg.variance, "variance"),
        ("line", lambda x, y: list(S.line(x, y)[:2]), "intercept slope"),
        ("line", statistics.linear_regression, "intercept slope"),
        ("line", lambda x, y: SimpleNamespace(slope=S.line(x, y)[1], other=0), "slope"),
        ("line", lambda x, y: namedtuple("Line", "slope")(S.line(x, y)[1]), "slope"),
        ("fit", lambda rows, y: tuple(S.fit(rows, y)["coefficients"]), "coefficients"),
        ("fit", lambda rows, y: [[b] for b in S.fit(rows, y)["coefficients"]], "coefficients"),
        ("fit", lambda r, y: (S.fit(r, y)["coefficients"], S.fit(r, y)["sse"]), "coefficients sse"),
        ("fit", refreg.fit, "coefficients std_errors p_values sse r_squared rank"),
        ("standardize", lambda x: iter(S.standardize(x)), "z"),
        ("rolling", lambda x, window: list(S.rolling(x, window)), "mean variance"),
        ("minimize", lambda *inputs: S.minimize(*inputs)[-1], "final"),
        ("descent", lambda r, y, loss, *more: S.descent(r, y, loss, *more)[0], "points"),
        ("descent", lambda r, y, loss, *more: S.descent(r, y, loss, *more)[1], "final"),
        ("descent", lambda r, y, loss, *more: S.descent(r, y, loss, *more)[1:], "final losses"),
    ],
)
def test_what_a_function_may_return(op, function, graded):
    names = ["one-step", "half-sse" if op == "descent" else "parabola"]
    names = names if op in ("descent", "minimize") else ["decimals", "ties"]
    report = refreg.verify(**{op: function}, cases=[f"{op}/{name}" for name in names])
    assert report.ok, report
    assert report.operations[0].graded == graded.split()


@pytest.mark.parametrize(
    ("function", "cause"),
    [
        (lambda x: x[99], "crash"),
        (lambda x: sys.exit(), "crash"),
        (lambda x: 1 / 0, "refused"),
        (lambda x: None, "not finite"),
        (lambda x: "five", "garbage"),
        (lambda x: 5j, "garbage"),
        (lambda x: x, "garbage"),
    ],
)
def test_what_it_may_not(function, cause):
    assert refreg.verify(mean=function, cases="mean/five-points").cases[0].cause == cause


def test_changing_its_arguments_harms_no_case():
    def careless(rows, y):
        found = S.fit(rows, y)
        rows[0].clear(), y.clear()
        return found | {"sse": -1}

    [group] = refreg.verify(fit=careless, cases="fit/five-points").failures
    assert group.miss.value == "sse" and group.inputs["rows"][0] == [2] and group.inputs["y"]


def test_a_function_with_no_loss_is_graded_on_its_own():
    def plain(rows, y, start, rate, steps):
        return S.descent(rows, y, "mse", start, rate, steps)

    assert refreg.verify(descent=plain, loss="mse", level="basic").passed > 5
    assert refreg.verify(descent=plain, loss="sse", cases="descent/sse").failed
    assert refreg.verify(descent=plain).operations[0].conventions == ["The loss is mse."]


def test_a_refusal_passes_only_if_it_withholds_an_undefined_value():
    def refusing(count):
        return lambda x, y: S.line(x, y)[:count]  # which divides by n − 2

    assert refreg.verify(line=refusing(5), cases="line/two-points").ok
    assert refreg.verify(line=refusing(2), cases="line/two-points").cases[0].cause == "refused"


def test_a_p_value_that_divides_by_zero_on_a_perfect_fit_is_not_accused():
    def line(x, y):
        *values, error, _ = S.line(x, y)
        return *values, error, S.tail(values[1] / (error if error > 1e-12 else 0), len(x) - 2)

    assert refreg.verify(line=line, cases="line/perfect").cases[0].status == "skipped"


def test_coefficients_that_are_not_unique_are_graded_on_what_they_imply():
    def sharing(first, second):
        def fit(rows, y):
            intercept, slope, *others = S.fit([row[1:] for row in rows], y)["coefficients"]
            return [intercept, slope * first, slope * second, *others]

        return refreg.verify(fit=fit, cases="fit/twin-columns")

    assert sharing(1, 0) and sharing(0.5, 0.5) and sharing(1, math.nan)
    assert sharing(1, 1).cases[0].miss.value == "fitted[0]"
    assert not sharing(1e17, 1 - 1e17)


def test_the_report_and_its_command(cli, mine):
    status, out, _ = cli("verify", mine, "--level", "basic,hard")
    assert status == 1 and "right formula, loses digits" in out
    assert len(out.splitlines()) <= 24 and max(map(len, out.splitlines())) <= 100
    report = json.loads(cli("verify", mine, "--format", "json").out)
    assert sum(report[word] for word in ("passed", "failed", "skipped")) == len(report["cases"])
    assert {case["mistake"] for case in report["cases"]} == {None}
    group = report["failures"][0]
    again = json.loads(cli(*shlex.split(group["reproduce"])[1:], "--format", "json").out)
    assert [(case["id"], case["miss"]) for case in again["cases"]] == [(group["id"], group["miss"])]
    assert "| variance" in cli("verify", mine, "--format", "markdown").out


def test_junit(cli, mine):
    counts = json.loads(cli("verify", mine, "--format", "json").out)
    assert cli("verify", mine, "-o", "report.xml").status == 1
    root = ElementTree.parse("report.xml").getroot()
    assert int(root.get("failures")) == len(root.findall(".//failure")) == counts["failed"] > 0
    assert int(root.get("tests")) == len(counts["cases"])

    def rude(x):
        raise KeyError("<&\x00\ud800]]>")

    assert ElementTree.fromstring(refreg.verify(mean=rude).render("junit").encode()) is not None
    assert "<failure" in refreg.verify(mean=S.mean, only="line").render("junit")


def test_a_random_failure_shrinks_and_reproduces():
    def lossy(x):  # wrong whenever a value is negative
        return S.mean([abs(value) for value in x])

    report = refreg.verify(mean=lossy, level="basic", random=30, seed=4)
    [group] = report.failures
    assert group.shrunk and len(group.inputs["x"]) == 1 and group.inputs["x"][0] < 0
    assert refreg.verify(mean=lossy, cases=group.id).failures[0].inputs == group.inputs
    other = refreg.verify(mean=lossy, level="basic", random=30, seed=5)
    assert other.cases[-1].case.inputs != report.cases[-1].case.inputs


def test_a_run_shrinks_to_its_first_wrong_step():
    wrong = FAULTY["descent"]["gradient not reset"]
    [group] = refreg.verify(descent=wrong, cases="descent/thirty-steps@1.1").failures
    assert group.inputs["steps"] == 2 and len(group.inputs["y"]) == 1


def test_expected_failures(cli, mine):
    assert cli("verify", mine, "--save-failures", "known.txt").status == 1
    known = Path("known.txt").read_text()
    assert cli("verify", mine, "--expected-failures", "known.txt").status == 0
    assert cli("verify", mine, "--expected-failures", "known.txt", "--level", "basic").status == 0
    for text, status, words in [
        ("\ufeff" + known.replace("\n", "\r\n"), 0, "expected failures"),
        (known + "variance/decimals\n", 1, "unexpected pass"),
        (known.replace("variance/offset-1e9", "#"), 1, "variance/offset-1e9"),
        (known + "variance/decimal\n", 2, "did you mean"),
        (known.replace("format 1", "format 2"), 2, "upgrade"),
    ]:
        Path("known.txt").write_bytes(text.encode())
        outcome = cli("verify", mine, "--expected-failures", "known.txt")
        assert outcome.status == status and words in outcome.out + outcome.err


def test_grading_nothing_fails(cli, mine):
    assert "Nothing was graded" in cli("verify", mine, "--only", "line").out
    status, out, _ = cli("verify", mine, "--only", "variance,line", "--level", "basic")
    assert status == 1 and "line was asked for, but skipped" in out
    assert not refreg.verify(mean=lambda x: {})


def test_requests_out_and_answers_in(cli, mine):
    cli("verify", "--template", "python", "-o", "adapter.py")
    choice = ["--only", "mean,line", "--random", "6"]
    assert cli("verify", "--requests", "requests.jsonl", *choice).status == 0
    requests = Path("requests.jsonl").read_bytes()
    answers = subprocess.check_output([sys.executable, "adapter.py"], input=requests).splitlines(
        True
    )

    def outcome(lines, *options):
        Path("answers.jsonl").write_bytes(b"".join(lines))
        return cli("verify", "--answers", "answers.jsonl", *options)

    assert outcome(answers[::-1], *choice).status == outcome(answers).status == 0
    assert "no answer" in outcome(answers[:-1], *choice).out
    assert "answered twice" in outcome(answers * 2).err
    assert "line 1: this is a request" in outcome([requests]).err
    assert "upgrade" in outcome([b'{"format": 2, "kind": "answers"}\n']).err
    assert "as a number" in outcome([b'{"format": "1", "kind": "answers"}\n']).err
    assert outcome([]).status == 1


def test_saved_answers_grade_as_the_live_run_did(cli, mine):
    live = json.loads(cli("verify", mine, "--save-answers", "a.jsonl", "--format", "json").out)
    assert json.loads(Path("a.jsonl").read_text().splitlines()[0])["format"] == 1
    saved = cli("verify", "--answers", "a.jsonl", "--only", "variance", "--format", "json")
    assert json.loads(saved.out)["cases"] == live["cases"]


def test_saved_answers_to_random_cases_need_no_list_of_operations(cli, mine):
    choice = ["--level", "basic", "--random", "25"]
    assert cli("verify", mine, *choice, "--save-answers", "a.jsonl").status == 0
    assert cli("verify", "--answers", "a.jsonl", *choice).status == 0


def test_a_module_may_print_and_have_neighbours(mine):
    Path("work").mkdir()
    Path("json.py").write_text("raise SystemExit('not the real one')")
    Path("work/helper.py").write_text("from statistics import fmean")
    Path("work/my work.py").write_text(
        "import os, helper\nprint('{}'); os.write(1, b'junk')\n"
        "def mean(x):\n    print(x)\n    return helper.fmean(x)\n"
        "if __name__ == '__main__':\n    input()\n"
    )
    assert refreg.verify(mean="work/my work.py:mean", level="basic").ok
    assert not list(Path().rglob("__pycache__"))


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("input('name? ')", "waits for input"),
        ("import sys; sys.exit(0)", "SystemExit"),
        ("import os; os._exit(7)", "status 7"),
        ("def mean(x:", "SyntaxError"),
        ("def means(x): pass", "did you mean 'means'"),
        ("def mean(x, y): pass", r"called with \(x\), but mean takes \(x, y\)"),
        ("mean = 3", "needs a function"),
    ],
)
def test_a_module_that_will_not_load(mine, source, words):
    Path("bad.py").write_text(source)
    with pytest.raises(Error, match=words):
        refreg.verify(mean="bad.py:mean")


def test_a_module_that_loops_on_import(mine):
    Path("bad.py").write_text("while True: print('again')")
    program = PythonProgram({"functions": {"mean": ["bad", "f", ""]}, "arrays": False}, 0.5)
    program.start_up = 0
    with pytest.raises(Error, match="still loading"):
        program.start()


def test_arrays(cli, mine):
    pytest.importorskip("numpy")
    Path("mine.py").write_text("def mean(x):\n    return x.mean()")
    assert cli("verify", "mean=mine:mean", "--numpy", "--level", "basic").status == 0
    assert "given NumPy arrays" in cli("verify", "mean=mine:mean", "--level", "basic").out
    Path("mine.py").write_text("def mean(x):\n    return sum(x + x) / len(x + x)")  # lists join
    assert cli("verify", "mean=mine:mean", "--level", "basic").status == 0
    assert cli("verify", "mean=mine:mean", "--numpy", "--level", "basic").status == 1


@pytest.mark.parametrize(
    "words",
    [
        *["", "statistic", "node adapter.js", "mine.py", "varience=mine:var", "variance=mine"],
        *["statistics variance=mine:var", "statistics --numpy", "--template cobol"],
        *["statistics --template go", "--answers missing", "variance=mine:var -o mine.py"],
        *["variance=mine:var --save-answers mine.py", "statistics --only mean --case line/ties"],
        *(f"statistics --{o}" for o in ["only=", "only=lines", "level=easy", "suite=2", "seed=x"]),
        *(f"statistics --{o}" for o in ["random=1e9", "timeout=0", "precision=16", "case=none"]),
        "statistics --case mean/no@1.1",
    ],
)
def test_bad_usage_is_one_line(cli, mine, words):
    status, out, err = cli("verify", *words.split())
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert Path("mine.py").read_text() == ONE_PASS


def test_the_assertion_carries_the_report():
    with pytest.raises(AssertionError, match="right formula, loses digits"):
        testing.assert_verified(variance=FAULTY["variance"]["raw sums"])
    [case] = [p.values[0] for p in testing.cases("variance") if p.id == "variance/five-points"]
    with pytest.raises(AssertionError, match=r"variance = 6, expected 7\.5"):
        testing.assert_case(case, statistics.pvariance)


@pytest.mark.parametrize("case", testing.cases("mean", expected_failures=["mean/near-overflow"]))
def test_a_library_adopts_the_suite(case):
    testing.assert_case(case, S.mean)
