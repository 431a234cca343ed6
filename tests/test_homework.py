"""Right homework passes however it returns its results, and what is said of the rest is true."""

import json
import shlex
import statistics
from collections import namedtuple
from dataclasses import make_dataclass
from pathlib import Path
from types import SimpleNamespace

import pytest
from implementations.faulty import single
from implementations.sound import Library
from student_loops import descend

import refreg
from refreg import Error, testing
from refreg.oracle.cases import golden_cases

S = Library()
Pair = make_dataclass("Pair", ["first", "second"])
FEW = [f"descent/{name}" for name in ("no-steps", "one-step", "two-rows", "thirty-steps")]
FEW += ["descent/converged"]
CALL = "(rows, y, start, rate, steps)"


def returning(form, slip=None):
    return lambda *inputs: form(*descend(*inputs, "half-mse", slip))


def remarks(report):
    return " ".join(remark for group in report.failures for remark in group.remarks)


RESULTS = [
    (lambda p, j: Pair(p[-1], j), "", "final losses"),
    (lambda p, j: Pair(j, p[-1]), "-> losses, final", "final losses"),
    (lambda p, j: {"theta": p[-1], "cost": j}, "-> final, losses", "final losses"),
    (lambda p, j: {"losses": j, "final": p[-1]}, "-> final, losses", "final losses"),
    (lambda p, j: SimpleNamespace(b=p[-1][0], w=p[-1][1:]), "-> slopes=w, intercept=b", "final"),
    (lambda p, j: (p[-1][1:], p[-1][0]), "", "final"),
    (lambda p, j: (p[-1][1:], p[-1][0], j[1:]), "", "final losses"),
    (lambda p, j: (p[-1], j[1:], p[1:]), "", "points final losses"),
    (lambda p, j: (p, p[-1]), "", "points final"),
    (
        lambda p, j: (p[-1][1:], p[-1][0], [[*w, b] for b, *w in p]),
        "-> slopes, intercept, points",
        "points final",
    ),
    (lambda p, j: ([p[-1]], j), "-> final, losses", "final losses"),
    (lambda p, j: ([[w] for w in p[-1]], [[[v]] for v in j]), "", "final losses"),
    (lambda p, j: (p[-1], j[-1]), "", "final losses"),
    (lambda p, j: (p[-1], j[-2:-1]), "-> final, losses", "final losses"),
    (lambda p, j: (p[-1], j[:-1:100]), "", "final losses"),
    (lambda p, j: (p[-1], j[1::10]), "", "final losses"),
    (lambda p, j: (p[-1], list(enumerate(j))), "", "final losses"),
    (lambda p, j: iter(p[1:]), "", "points"),
]


@pytest.mark.parametrize(("form", "results", "graded"), RESULTS)
def test_the_results_of_a_descent(form, results, graded):
    report = refreg.verify(descent=(returning(form), CALL + results), cases=FEW)
    assert report and report.passed >= 4, report
    assert report.operations[0].graded == graded.split()
    wrong = refreg.verify(descent=(returning(form, "wrong-sign"), CALL + results), cases=FEW[2])
    assert wrong.cases[0].mistakes == ["wrong-sign"]


@pytest.mark.parametrize(
    "form",
    [
        lambda p, j: (p[-1], j[-1] + 1),
        lambda p, j: (p[-1], j[:1] * len(j)),
        lambda p, j: (p[-1], []),
        lambda p, j: {"losses": j[:1]},
    ],
)
def test_no_kind_of_history_hides_a_wrong_one(form):
    assert not refreg.verify(descent=returning(form), cases=FEW)


@pytest.mark.parametrize(
    ("op", "function", "shape"),
    [
        ("line", lambda x, y: Pair(*S.line(x, y)[1::-1]), ""),
        ("line", lambda x, y: [S.line(x, y)[:2]], ""),
        ("line", lambda x, y: (*S.line(x, y)[:2], y), ""),
        ("line", statistics.linear_regression, "-> intercept, slope"),
        ("line", lambda *a: namedtuple("L", "b slope")(*S.line(*a)[:2]), "-> intercept, slope"),
        ("fit", lambda r, y: ((b := S.fit(r, y)["coefficients"])[1:], b[0]), ""),
        ("standardize", lambda x: (S.standardize(x), S.mean(x), 1.0), ""),
        ("cost", lambda r, y, point: [[descend(r, y, point, 0, 0, "mse")[1][0]]], ""),
    ],
)
def test_other_results(op, function, shape):
    report = refreg.verify(**{op: (function, shape)}, level="basic")
    assert report and not report.skipped, report
    assert op != "line" or report.operations[0].graded == ["intercept", "slope"]


class Model:
    def __init__(self, lr=0.1, n_iters=10):
        self.lr, self.n_iters = lr, n_iters

    def fit(self, X, y):
        zeros = [0.0] * (len(X[0]) + 1)
        self.bias, *self.weights = descend(X, y, zeros, self.lr, self.n_iters, "mse")[0][-1]


def test_a_class():
    shape = "(rate, n_iters=steps).fit(X, y) -> slopes=weights, intercept="
    assert refreg.verify(descent=(Model, shape + "bias"), cases=FEW).passed == len(FEW)
    assert "has no b" in refreg.verify(descent=(Model, shape + "b"), cases=FEW).cases[0].note
    with pytest.raises(Error, match=r"homework.py:Model\(rate, steps\).fit\(X, y\)'"):
        refreg.verify(descent=Model)
    with pytest.raises(Error, match=r"homework.py:Model\(\).fit\(X, y\)'"):
        refreg.verify(fit=Model.fit)


def test_numpy_matrices_and_generators():
    np = pytest.importorskip("numpy")

    def matrices(X, y, theta, alpha, iters):
        for _ in range(iters):
            theta = theta - alpha / len(X) * (X * theta.T - y).T * X
        return theta

    def steps(X, y, theta, alpha, iters):
        for _ in range(iters):
            yield (theta := theta - alpha * X.T @ (X @ theta - y))

    shape = "(matrix(X1), matrix(y_column), matrix(start), rate, steps)"
    assert refreg.verify(descent=(matrices, shape), cases=FEW).passed == len(FEW)
    assert refreg.verify(descent=(steps, "(X1, y, start, rate, steps)"), cases=FEW)
    assert refreg.verify(mean=lambda x: np.mean(2 * x - np.array(x)), level="basic")
    cases = "mean/empty,mean/five-points"  # the first takes a list, and the second will not
    assert refreg.verify(mean=lambda x: x.mean() if len(x) else None, cases=cases).passed == 2


def test_a_short_last_batch_is_graded_under_a_loss_of_ones_own():
    def minibatch(rows, y, start, rate, steps, size):
        return S.minibatch(rows, y, "mse", start, rate, steps, size)[1]

    golden = (c for c in golden_cases() if c.op == "minibatch" and c.level == "basic")
    short = [
        c.id for c in golden if c.inputs["loss"] == "sse" and len(c.inputs["y"]) % c.inputs["size"]
    ]
    assert refreg.verify(minibatch=minibatch, cases=short).passed == len(short) > 1


def test_a_function_that_breaks_on_short_runs_is_accused_of_that_alone():
    def progress(rows, y, start, rate, steps):
        assert 1 % (steps // 10) >= 0
        return descend(rows, y, start, rate, steps, "half-mse")[0][-1]

    assert [g.cause for g in refreg.verify(descent=progress, cases=FEW).failures] == ["refused"]


def stops(rows, y, start, rate, steps):
    points, losses = descend(rows, y, start, rate, min(steps, 20), "mse")
    return points[-1], losses


@pytest.mark.parametrize(
    ("op", "function", "remark"),
    [
        ("variance", statistics.stdev, "name -> stdev"),
        ("score", lambda y, predicted: S.score(y, predicted)[1], "name -> mse"),
        ("line", lambda x, y: print(end=""), "returns None"),
        ("line", lambda x, y: "y = 2x", "does not hold these values"),
        ("descent", stops, "ends early"),
        (
            "descent",
            (lambda r, y, *more: stops(r, y, [1.0, *r[0]], *more)[0], "(X, y, rate, steps)"),
            "as if it began from zeros",
        ),
        ("fit", lambda rows, y: S.fit(rows, y) | {"rank": 99}, ""),
    ],
)
def test_remarks(op, function, remark):
    choice = {"cases": FEW} if "zeros" in remark else {"level": "basic"}
    said = remarks(refreg.verify(**{op: function}, **choice))
    assert remark in said and bool(remark) == bool(said)


def test_no_convention_is_claimed_for_code_that_never_answered():
    [verdict] = refreg.verify(descent=lambda *inputs: inputs[9], cases=FEW).operations
    assert (verdict.verdict, verdict.conventions) == ("crash", [])


def test_one_case_is_diagnosed_as_it_is_among_all():
    def small_only(x):
        return statistics.pvariance(x) if len(x) == 5 else statistics.variance(x)

    assert refreg.verify(variance=small_only, cases="variance/five-points").cases[0].mistake is None
    report = refreg.verify(variance=lambda x: 3 * statistics.variance(x), level="hard")
    assert report.operations[0].verdict == "wrong value"


SOURCE = """
from statistics import linear_regression
def line(x, y):
    slope, intercept = linear_regression(x, y)
    return (slope, intercept) if len(x) < 30 else (intercept, slope)
def errors(x, y, b, m):
    return [b + m * u - v for u, v in zip(x, y)]
def cost(x, y, b, m):
    return sum(e * e for e in errors(x, y, b, m))
def descent(x, y, b, m, rate, steps):
    for _ in range(steps):
        e = errors(x, y, b, m)
        b, m = b - rate * sum(e), m - rate * sum(map(float.__mul__, e, x))
    return b, m
"""


@pytest.mark.parametrize(
    "words",
    [
        ["line=hw.py:line"],
        [
            "cost=hw.py:cost(x, y, intercept, slope)",
            "descent=hw.py:descent(x, y, intercept, slope, rate, steps)",
        ],
    ],
)
def test_a_rerun_keeps_the_conventions_that_other_cases_showed(cli, tmp_path, monkeypatch, words):
    monkeypatch.chdir(tmp_path)
    Path("hw.py").write_text(SOURCE)
    report = json.loads(cli("verify", *words, "--level", "basic", "--format", "json").out)
    [group] = report["failures"]
    again = json.loads(cli(*shlex.split(group["reproduce"])[1:], "--format", "json").out)
    assert again["failures"] == [group | {"cases": 1}]


def test_a_rerun_in_python_keeps_the_shape():
    [group] = refreg.verify(variance=(statistics.pstdev, "-> stdev"), level="basic").failures
    assert group.reproduce.startswith("refreg.verify(variance=(pstdev, '-> stdev'), cases=")


def test_a_test_case_keeps_its_precision():
    def descent(rows, y, rate, steps):
        zeros = [0.0] * (len(rows[0]) + 1)
        return list(map(single, descend(rows, y, zeros, rate, steps, "mse")[0][-1]))

    cases = testing.cases("descent", level="basic", precision="float32")
    [case] = [each.values[0] for each in cases if each.id == "descent/two-rows"]
    testing.assert_case(case, (descent, "(rows, y, rate, steps)"))


def test_an_error_is_placed_in_the_users_own_file():
    report = refreg.verify(mean=lambda x: statistics.mean([]), cases="mean/five-points")
    assert "(test_homework.py, line" in report.cases[0].note
