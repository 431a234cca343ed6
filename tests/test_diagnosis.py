"""verify names the mistake that is present, passes conventions, and fits any call shape."""

import math
import statistics
from functools import partial
from pathlib import Path

import pytest
from implementations.faulty import single
from student_loops import SCALES, SLIPS, UNCATALOGUED, descend

import refreg
from refreg import Error
from refreg.oracle.cases import golden_cases
from refreg.oracle.mistakes.descent import LOOPS
from refreg.oracle.mistakes.formulas import COLUMNS, FITS, SCORES

# The long runs add only time.
SHORT = [
    c.id for c in golden_cases() if c.op == "descent" and c.level == "basic" and c.size[0] < 150
]


def named(report):
    return {name for case in report.cases for name in case.mistakes}


def remarks(report):
    return " ".join(remark for group in report.failures for remark in group.remarks)


def told(slip):
    def descent(rows, y, loss, start, rate, steps):
        points, losses = descend(rows, y, start, rate, steps, loss, slip)
        return {"points": points, "losses": losses}

    return descent


def plain(rows, y, start, rate, steps, loss="half-mse", slip=None):
    points, losses = descend(rows, y, start, rate, steps, loss, slip)
    return points[-1], losses


@pytest.mark.parametrize("slip", [None, *SLIPS, *UNCATALOGUED])
def test_the_mistake_that_is_present_is_named_on_golden_and_random_cases(slip):
    report = refreg.verify(descent=told(slip), cases=SHORT, level="basic", random=3, seed=7)
    assert named(report) == {slip} & set(SLIPS)
    assert bool(report) == (slip is None)
    inexact = [case for case in report.cases if case.miss and case.miss.kind == "inexact"]
    assert all(case.mistake == slip for case in inexact) or slip in UNCATALOGUED


@pytest.mark.slow
@pytest.mark.parametrize("loss", SCALES)
@pytest.mark.parametrize("slip", SLIPS)
def test_it_is_named_under_any_loss_of_the_functions_own(slip, loss):
    report = refreg.verify(descent=partial(plain, loss=loss, slip=slip), cases=SHORT)
    # With no loss pinned, a doubled loss is the same thing as a halved gradient.
    halved = slip == "loss-on-another-scale" and loss.startswith("half")
    assert named(report) == {"factor-of-two" if halved else slip}


def test_a_fault_that_only_looks_like_a_mistake_on_some_cases_gets_no_name():
    def descent(rows, y, loss, start, rate, steps):
        return told("wrong-sign" if len(y) > 12 else None)(rows, y, loss, start, rate, steps)

    report = refreg.verify(descent=descent, cases=SHORT)
    assert report.failed > 3
    assert not named(report)


def sums(x, y):
    xbar, ybar = statistics.fmean(x), statistics.fmean(y)
    pairs = [(a - xbar, b - ybar) for a, b in zip(x, y, strict=True)]
    return xbar, ybar, *(math.fsum(p[i] * p[j] for p in pairs) for i, j in ((0, 0), (0, 1), (1, 1)))


def line(x, y, slip=None):
    xbar, ybar, sxx, sxy, _ = sums(*((y, x) if slip == "x-and-y-swapped" else (x, y)))
    n, slope = len(x), sxy / sxx
    if slip == "mixed-divisors":
        slope = (sxy / (n - 1)) / (sxx / n)
    if slip == "no-intercept":
        return 0.0, math.fsum(map(float.__mul__, x, y)) / math.fsum(a * a for a in x)
    if slip == "standardized-coefficients":
        return ybar, slope * math.sqrt(sxx / n)
    if slip == "prediction-without-mean":
        return -slope * xbar, slope
    values = {"intercept": ybar - slope * xbar, "slope": slope}
    sse = math.fsum((b - ybar - slope * (a - xbar)) ** 2 for a, b in zip(x, y, strict=True))
    if slip == "r-squared-swapped":
        values["r_squared"] = 1 - sse / (slope * sxy)
    if slip == "wrong-degrees-of-freedom":
        values["slope_std_error"] = math.sqrt(sse / (n - 1) / sxx)
    return values


def centred_r_squared(rows, y):
    (x,) = zip(*rows, strict=True) if len(rows[0]) == 1 else skip()
    slope = line(x, y, "no-intercept")[1]
    sse = math.fsum((b - slope * a) ** 2 for a, b in zip(x, y, strict=True))
    return {"r_squared": 1 - sse / sums(x, y)[4]}


def skip():
    raise NotImplementedError


def swapped_score(y, predicted):
    sse = math.fsum((a - b) ** 2 for a, b in zip(y, predicted, strict=True))
    return {"sse": sse, "r_squared": 1 - sse / sums(predicted, y)[2]}


LINE_SLIPS = [mistake.name for mistake in FITS.entries if mistake.name != "centred-r-squared"]
FORMULAS = [
    *(("line", partial(line, slip=slip), slip) for slip in LINE_SLIPS),
    ("origin_fit", centred_r_squared, "centred-r-squared"),
    ("score", swapped_score, "r-squared-swapped"),
    ("variance", statistics.pvariance, "wrong-divisor"),
    ("population_variance", lambda x: {"stdev": statistics.stdev(x)}, "wrong-divisor"),
    ("covariance", lambda x, y: sums(x, y)[3] / len(x), "wrong-divisor"),
    ("correlation", lambda x, y: abs(statistics.correlation(x, y)), "correlation-without-sign"),
]


def test_the_formulas_cover_the_catalogue():
    listed = {mistake.name for each in (FITS, COLUMNS, SCORES) for mistake in each.entries}
    assert listed == {name for _, _, name in FORMULAS}


@pytest.mark.parametrize(("op", "function", "mistake"), FORMULAS)
def test_mistakes_in_formulas(op, function, mistake):
    report = refreg.verify(**{op: function}, level="basic", random=10)
    assert named(report) == {mistake}
    assert report.operations[0].verdict == mistake
    assert report.failures[0].mistakes[0].cure[:30] in " ".join(str(report).split())


@pytest.mark.parametrize(
    ("function", "level", "remark"),
    [
        (lambda x: 3 * statistics.variance(x), "basic", "is 3 times the right one"),
        (lambda x: round(statistics.variance(x), 2), "basic", "rounded to 2 places"),
        (lambda x: single(statistics.variance(x)), "basic", "single precision"),
        (
            lambda x: (math.fsum(v * v for v in x) - math.fsum(x) ** 2 / len(x)) / (len(x) - 1),
            "hard",
            "as the data move from zero",
        ),
        (lambda x: statistics.variance(x[1:] + x[-1:]), "basic", ""),
    ],
)
def test_what_is_known_where_no_mistake_fits(function, level, remark):
    report = refreg.verify(variance=function, level=level)
    assert (bool(report), named(report)) == (False, set())
    assert remark in remarks(report)
    assert bool(remark) == bool(remarks(report))


def test_a_dropped_column_is_seen():
    def fit(rows, y):
        return [*line([row[0] for row in rows], y).values(), 0.0]

    assert "It drops 'x2'" in remarks(refreg.verify(fit=fit, cases="fit/small-column"))


def turned(rows, y, start, rate, steps):
    """Slope first, in and out."""
    final, losses = plain(rows, y, [start[-1], *start[:-1]], rate, steps, "mse")
    return [*final[1:], final[0]], losses[1:]


def before_each_update(rows, y, start, rate, steps):
    points, losses = descend(rows, y, start, rate, steps, "sse")
    return {"points": points[1:], "losses": losses[:-1]}


@pytest.mark.parametrize(
    ("op", "function", "said"),
    [
        *(("descent", partial(plain, loss=loss), [f"The loss is {loss}."]) for loss in SCALES),
        ("descent", turned, ["is mse", "slope comes before", "losses starts at step 1"]),
        ("descent", before_each_update, ["is sse", "points starts at", "losses ends before"]),
        ("line", lambda x, y: [*line(x, y).values()][::-1], ["slope comes before"]),
        (
            "standardize",
            lambda x: (
                (m := statistics.fmean(x), s := statistics.stdev(x)) and [(v - m) / s for v in x]
            ),
            ["divides by n − 1"],
        ),
    ],
)
def test_conventions_are_detected_stated_and_passed(op, function, said):
    choice = {"cases": [*SHORT, "descent/converged"]} if op == "descent" else {"level": "basic"}
    report = refreg.verify(**{op: function}, **choice)
    (verdict,) = report.operations
    assert (report.failed, report.skipped, len(verdict.conventions)) == (0, 0, len(said))
    assert all(part in sentence for part, sentence in zip(said, verdict.conventions, strict=True))
    assert verdict.conventions[0] in " ".join(str(report).split())
    assert bool(refreg.verify(**{op: function}, **choice, strict=True)) == ("The loss" in said[-1])


def test_values_that_are_named_cannot_be_swapped():
    def swapped(x, y):
        return dict(zip(("slope", "intercept"), line(x, y).values(), strict=True))

    assert not refreg.verify(line=swapped, level="basic")


def test_a_pinned_loss():
    assert refreg.verify(descent=plain, loss="half-mse", cases=SHORT).passed == len(SHORT)
    assert named(refreg.verify(descent=plain, loss="mse", cases=SHORT)) == {"factor-of-two"}
    assert refreg.verify(descent=told(None), loss="sse", cases=SHORT)


def test_one_convention_holds_throughout():
    def fickle(rows, y, start, rate, steps):
        return plain(rows, y, start, rate, steps, "mse" if len(y) > 20 else "half-mse")

    def cost(rows, y, point):
        return descend(rows, y, point, 0, 0, "mse")[1][0]

    assert not refreg.verify(descent=fickle, cases=SHORT)
    report = refreg.verify(cost=cost, descent=plain, cases=[*SHORT, "cost/sse"])
    assert [verdict.verdict for verdict in report.operations] == ["passes", "factor-of-two"]


def test_saved_answers_keep_their_verdict(cli, tmp_path):
    (tmp_path / "a.py").write_text(
        "import statistics as s\ndef f(x, y): return tuple(s.linear_regression(x, y))"
    )
    live = ["verify", f"line={tmp_path}/a.py:f", "--level", "basic"]
    assert cli(*live, "--save-answers", tmp_path / "a.jsonl").status == 0
    assert cli("verify", "--answers", tmp_path / "a.jsonl", "--level", "basic").status == 0


def apart(x, y, w, b, alpha, num_iters, verbose=True):
    assert not verbose
    final, losses = plain([[v] for v in x], y, [b, w], alpha, num_iters)
    return final[1], final[0], losses[1:], "parameters"


def in_place(X, y, theta, alpha, iterations):
    theta[:], losses = plain([row[1:] for row in X], y, theta, alpha, iterations)
    X.clear()
    y.reverse()
    return theta, losses


def from_zeros(points, lr, epochs):
    x, y = zip(*points, strict=True)
    return plain([[v] for v in x], y, [0.0, 0.0], lr, epochs, "mse")[0][::-1]


@pytest.mark.parametrize(
    ("function", "shape"),
    [
        (in_place, "(X1, y, start, rate, steps) -> final, losses"),
        (in_place, "(X1, y, start, iterations=steps, alpha=rate)"),
        (apart, "(x, y, slope, intercept, rate, steps, False) -> slope, intercept, losses, _"),
        (from_zeros, "(pairs, rate, steps) -> slope, intercept"),
    ],
)
def test_call_shapes(function, shape):
    report = refreg.verify(descent=(function, shape), cases=SHORT)
    assert report
    assert report.passed >= 8
    assert report.skipped == 0 or "X1" not in shape


def test_homework_in_numpy(cli, tmp_path):
    pytest.importorskip("numpy")
    (tmp_path / "hw.py").write_text(
        "import numpy as np\n"
        "def gradientDescent(X, y, theta, alpha, iters):\n"
        "    J = np.zeros(iters)\n"
        "    for i in range(iters):\n"
        "        theta -= alpha / len(y) * X.T @ (X @ theta - y)\n"
        "        J[i] = np.sum((X @ theta - y) ** 2) / (2 * len(y))\n"
        "    return theta, J\n"
    )

    def run(shape):
        return cli("verify", f"descent={tmp_path}/hw.py:gradientDescent{shape}", "--level", "basic")

    assert run("(X1, y, start, rate, steps) -> final, losses").status == 0
    assert run("(X1, y_column, start_column, rate, steps) -> final, losses").status == 0
    assert "give its call shape" in " ".join(run("").out.split())


@pytest.mark.parametrize(
    ("function", "suggestion"),
    [
        (apart, "apart(x, y, slope, intercept, rate, steps)"),
        (from_zeros, "from_zeros(pairs, rate, steps)"),
        (lambda X, y, alpha, num_iters, theta: 0, "(X1, y, rate, steps, start)"),
    ],
)
def test_a_signature_that_does_not_fit_gets_a_suggestion(function, suggestion):
    with pytest.raises(Error) as error:
        refreg.verify(descent=function)
    assert suggestion in str(error.value)


@pytest.mark.parametrize(
    ("shape", "cause"),
    [
        ("(X2, y, start, rate, steps)", "'X2'"),
        ("(X1, y, start, rate, steps) -> finale", "'final'"),
        ("(X1, y, start, 0.1, steps)", "must pass rate"),
        ("(X1, y, start, rate, __import__('os').getpid())", "no call shape"),
        ("(X1, y", "no call shape"),
        ("(X1, y, rate, steps)", "takes"),
    ],
)
def test_shapes_that_cannot_be_used(shape, cause):
    with pytest.raises(Error, match=cause):
        refreg.verify(descent=(in_place, shape))


def test_the_docs_list_the_catalogue():
    page = (Path(__file__).parent.parent / "docs/check.md").read_text(encoding="utf-8")
    for catalogue in (LOOPS, FITS, COLUMNS, SCORES):
        assert all(f"| `{name}` | {cause} |" in page for name, cause, _ in catalogue.entries)
