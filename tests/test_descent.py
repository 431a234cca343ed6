"""Descent against loops written apart from the package, in fractions and in mpmath."""

import random
from fractions import Fraction as F
from itertools import islice

import mpmath
import pytest

import refreg
from refreg.descent import marching
from refreg.exact import orbits
from refreg.views.presenters.steps import updates

TINY = F(1, 10**30)
METHODS = [(0, False), (F(1, 2), False), (F(9, 10), False), (F(9, 10), True), (F(1, 4), True)]


def loop(gradient, start, rate, mu=0, nesterov=False):
    w, b, k = list(start), [0] * len(start), 0
    while True:
        yield w
        g = gradient(w, k)
        b = [mu * v + d for v, d in zip(b, g, strict=True)]
        step = [d + mu * v for v, d in zip(b, g, strict=True)] if nesterov else b
        w, k = [a - rate * d for a, d in zip(w, step, strict=True)], k + 1


def row_gradient(rows, y, size=None):
    """Of the mean squared error, over the rows or over the batch whose turn it is."""
    size = size or len(y)

    def gradient(w, k):
        first = k % -(-len(y) // size) * size
        batch = [([1, *r], t) for r, t in zip(rows, y, strict=True)][first : first + size]
        errors = [(sum(a * b for a, b in zip(w, r, strict=True)) - t, r) for r, t in batch]
        return [2 * sum(e * r[j] for e, r in errors) / len(batch) for j in range(len(w))]

    return gradient


def random_data(seed):
    rng = random.Random(seed)
    n, p = rng.randint(4, 9), rng.randint(1, 3)
    rows = [[F(rng.randint(-20, 40), 10) for _ in range(p)] for _ in range(n)]
    if seed % 3 == 0:
        rows = [[*row, 2 * row[0] - 1] for row in rows]  # a singular Hessian
    start = [F(rng.randint(-9, 9), 4) for _ in range(len(rows[0]) + 1)]
    return rows, [F(rng.randint(-50, 50), 10) for _ in range(n)], start


def holds(value, truth):
    low, high = value.enclosure(25)
    return low <= truth <= high


@pytest.fixture
def enclosed_early(monkeypatch):
    monkeypatch.setattr(orbits, "EXACT_BITS", 0)
    monkeypatch.setattr(marching, "EXACT_WORK", 0)


@pytest.mark.parametrize("seed", range(15))
@pytest.mark.parametrize("batch", [None, 3])
def test_steps_on_data_equal_the_loop_over_rows(seed, batch):
    (rows, y, start), (mu, nesterov) = random_data(seed), METHODS[seed % 5]
    options = {"momentum": mu, "nesterov": nesterov, "batch": batch}
    run = refreg.trace(x=rows, y=y, loss="mse", start=start, rate="0.03", steps=9, **options)
    gradient = row_gradient(rows, y, batch)
    for step, w in zip(run, loop(gradient, start, F("0.03"), mu, nesterov), strict=False):
        assert list(step.point.values()) == w
        assert list(step.gradient.values()) == gradient(w, step.step)
        fitted = [w[0] + sum(a * b for a, b in zip(w[1:], row, strict=True)) for row in rows]
        assert step.loss == sum((a - b) ** 2 for a, b in zip(fitted, y, strict=True)) / len(y)


@pytest.mark.parametrize("seed", range(10))
@pytest.mark.parametrize("batch", [None, 2])
def test_enclosures_hold_the_exact_value(seed, batch, enclosed_early):
    (rows, y, start), (mu, nesterov) = random_data(seed), METHODS[seed % 5]
    options = {"momentum": mu, "nesterov": nesterov, "batch": batch}
    run = refreg.trace(x=rows, y=y, loss="mse", start=start, rate="1/70", steps=130, **options)
    gradient = row_gradient(rows, y, batch)
    w = next(islice(loop(gradient, start, F(1, 70), mu, nesterov), 130, None))
    assert isinstance(run[-1].point["intercept"], refreg.Real)
    assert all(map(holds, run[-1].point.values(), w))
    assert all(map(holds, run[-1].gradient.values(), gradient(w, 130)))


@pytest.mark.parametrize(
    ("formula", "gradient", "start", "rate", "mu", "steps"),
    [
        ("x^4-2x^2", lambda w, _: [4 * w[0] ** 3 - 4 * w[0]], ["0.3"], "0.48", "0", 600),  # chaos
        ("x^4-3x^2+x", lambda w, _: [4 * w[0] ** 3 - 6 * w[0] + 1], ["1"], "0.01", "0.9", 400),
        (
            "(1-x)^2+100(y-x^2)^2",
            lambda w, _: [2 * w[0] - 2 - 400 * w[0] * (w[1] - w[0] ** 2), 200 * (w[1] - w[0] ** 2)],
            ["-1", "1"],
            "0.001",
            "0",
            2000,
        ),
    ],
)
def test_beyond_degree_two_agrees_with_mpmath(formula, gradient, start, rate, mu, steps):
    run = refreg.trace(formula, start=start, rate=rate, momentum=mu, steps=steps)
    assert (run.verdict, run.stopped) == ("unknown", None)
    with mpmath.workdps(600):
        states = loop(gradient, map_mp(start), mpmath.mpf(rate), mpmath.mpf(mu))
        truth = next(islice(states, steps, None))
        for value, w in zip(run[-1].point.values(), truth, strict=True):
            assert F(value.rounded(80)) == F(mpmath.nstr(w, 80))


def map_mp(values):
    return [mpmath.mpf(F(v).numerator) / F(v).denominator for v in values]


@pytest.mark.parametrize(("mu", "nesterov"), METHODS)
@pytest.mark.parametrize(
    ("formula", "steepest"), [("10x^2+3", 20), ("x^2+xy+y^2-3x", 3), ("(x+2y-1)^2", 10)]
)
def test_verdicts_on_each_side_of_the_boundary_and_on_it(formula, steepest, mu, nesterov):
    critical = F(2 * (1 + mu)) / steepest / (1 + 2 * mu if nesterov else 1)
    options = {"momentum": mu, "nesterov": nesterov, "steps": 10**6}
    runs = [refreg.trace(formula, rate=critical * (1 + d), **options) for d in (-TINY, 0, TINY)]
    assert [run.verdict for run in runs] == ["converges", "cycles", "diverges"]
    assert runs[0].critical_rate == critical
    # The steps themselves bear each verdict out.
    changes = [(run.distance_at(-1) - run.distance_at(-1001)).rounded(1) for run in runs[::2]]
    assert changes[0] < 0 < changes[1]


def test_an_irrational_boundary():
    # The curvatures are 4 ± √5, and 2/(4 + √5) = 0.320714913181856418834695696594...
    below, above = "0.320714913181856418834695696594", "0.320714913181856418834695696595"
    with mpmath.workdps(50):
        assert mpmath.mpf(below) < 2 / (4 + mpmath.sqrt(5)) < mpmath.mpf(above)
    verdicts = [refreg.trace("x^2+3y^2-xy", rate=rate).verdict for rate in (below, above)]
    assert verdicts == ["converges", "diverges"]


@pytest.mark.parametrize(
    ("mu", "nesterov", "damped"),
    [(0, False, 1), (F(1, 4), False, F(1, 4)), (F(1, 2), True, F(1, 9))],
)
def test_overshooting_on_each_side_of_its_boundary(mu, nesterov, damped):
    def run(factor):
        rate = F(damped) / 2 * factor
        return refreg.trace("x^2", start=1, rate=rate, momentum=mu, nesterov=nesterov, steps=200)

    assert [run(1 + d).overshoots for d in (-TINY, 0, TINY)] == [False, False, True]
    assert all(step.point["x"] >= 0 for step in run(1))
    assert any(step.point["x"] < 0 for step in run(F(101, 100)))


def test_overshooting_at_an_irrational_boundary():
    # (1 − √½)² = 0.08578643762690495119831127579...
    rates = ["0.08578643762690495119831127579", "0.08578643762690495119831127580"]
    runs = [refreg.trace("x^2/2", rate=rate, momentum=0.5) for rate in rates]
    assert [run.overshoots for run in runs] == [False, True]


def test_a_direction_that_is_never_stirred_does_not_count():
    run = refreg.trace("x^2+xy+y^2-3x", start=[3, -2], rate=0.8, steps=10**12, replay=True)
    assert (run.verdict, run.critical_rate, run.limit) == ("converges", F(2, 3), {"x": 2, "y": -1})
    assert run[-1].gradient["x"].rounded(3).adjusted() == -698970004337  # 0.2^(10¹²)
    assert abs(run[1000].float_point["x"]) > 1e100
    assert "floats may blow up" in " ".join(str(run).split())


@pytest.mark.parametrize(
    ("formula", "start", "verdict", "bounded_below"),
    [
        ("x^2-y^2", [1, 0], "converges", False),
        ("x^2-y^2", [1, TINY], "diverges", False),
        ("x^2+y", [1, 1], "diverges", False),
        ("3x", [1], "diverges", False),
        ("-x^2", [0], "converges", False),
        ("x-x+4", [1], "converges", True),
        ("x^4", [0], "converges", None),
        ("5x^4", [1], "cycles", None),
    ],
)
def test_degenerate_functions(formula, start, verdict, bounded_below):
    run = refreg.trace(formula, start=start, rate=0.1, steps=10**12)
    assert run.verdict == verdict
    assert isinstance(run.optimum, refreg.Undefined) == (not bounded_below)
    assert verdict.capitalize() in str(run) or "Stays" in str(run)


def test_a_small_coordinate_keeps_its_digits_beside_a_large_one():
    with mpmath.workdps(40):
        expected = mpmath.nstr(10 * mpmath.mpf("0.8") ** 10**12, 15)
        for formula in ("x^2+y", "x^2+20y^2"):
            assert f"{refreg.trace(formula, rate=0.1, steps=1e12)[-1].point['x']:.15g}" == expected
    # y does not see the one growing direction, (1, 0, −1).
    run = refreg.trace("2x^2+2y^2+2z^2-3xz-xy-yz", start=[1, 2, 5], rate=0.3, steps=10**9)
    assert (
        run[-1].point["x"].rounded(1).adjusted()
        > 10**7
        > -(10**7)
        > run[-1].point["y"].rounded(1).adjusted()
    )


@pytest.mark.parametrize("seed", range(1, 12))
def test_rates_and_condition_number_agree_with_mpmath(seed):
    rows, y, start = random_data(seed)
    run = refreg.trace(x=rows, y=y, start=start, loss="half-sse")
    assert run.verdict == "converges"
    with mpmath.workdps(80):
        x = mpmath.matrix([map_mp([1, *row]) for row in rows])
        values = [value for value in mpmath.eigsy(x.T * x)[0] if value > 1e-60]
        low, high = min(values), max(values)
        assert F(run.critical_rate.rounded(50)) == F(mpmath.nstr(2 / high, 50))
        assert F(run.best_rate.rounded(50)) == F(mpmath.nstr(2 / (low + high), 50))
        if len(values) == len(start):
            assert F(run.condition_number.rounded(50)) == F(mpmath.nstr(high / low, 50))
        else:
            assert "singular" in run.condition_number.reason


@pytest.mark.parametrize(("mu", "nesterov"), [(0, False), (0.1, False), (0.1, True), (0.5, True)])
def test_the_best_rate_beats_its_neighbours(mu, nesterov):
    def distance(rate):
        options = {"momentum": mu, "nesterov": nesterov, "steps": 10**6}
        return refreg.trace("x^2+30y^2-xy", rate=rate, **options).distance.rounded(5)

    best = F(refreg.trace("x^2+30y^2-xy", momentum=mu, nesterov=nesterov).best_rate.rounded(20))
    assert distance(best * F("0.999")) > distance(best) < distance(best * F("1.001"))


@pytest.mark.parametrize("seed", range(9))
def test_the_optimum_is_a_fixed_point(seed):
    rows, y, start = random_data(seed)
    optimum = refreg.trace(x=rows, y=y, start=start).optimum
    assert row_gradient(rows, y)(list(optimum.values()), 0) == [0] * len(start)
    assert refreg.trace(x=rows, y=y, start=optimum, rate=7, steps=10**9)[-1].point == optimum


@pytest.mark.parametrize("accuracy", ["7", "6", "5.9", "1e-3", "1e-30"])
def test_steps_needed(accuracy):
    first = next(k for k in range(999) if 10 * F("0.6") ** k <= F(accuracy))
    assert refreg.trace(accuracy=accuracy).steps_needed == first


def test_steps_needed_is_not_fooled_by_momentum_passing_through():
    run = refreg.trace("x^2", start=1, rate=0.5, momentum=0.9, steps=400)
    assert run[1].point["x"] == 0
    settled = max(step.step for step in run if abs(step.point["x"]) > F(1, 1000)) + 1
    assert abs(run.steps_to("0.001") - settled) <= 5


@pytest.mark.parametrize("ddof", [0, 1])
@pytest.mark.parametrize("batch", [None, 2])
def test_standardizing_agrees_with_a_loop_over_z(ddof, batch):
    x, y = [[2, 10], [3, 70], [5, 20], [6, 90], [9, 35]], [3, 8, 7, 14, 18]
    options = {"standardize": True, "ddof": ddof, "momentum": 0.5, "batch": batch, "replay": True}
    run = refreg.trace(x=x, y=y, loss="mse", rate=0.1, steps=12, **options)
    with mpmath.workdps(60):
        columns = list(zip(*x, strict=True))
        means = [mpmath.mpf(sum(c)) / 5 for c in columns]
        pairs = zip(columns, means, strict=True)
        spreads = [mpmath.sqrt(sum((v - m) ** 2 for v in c) / (5 - ddof)) for c, m in pairs]
        z = [[(v - m) / s for v, m, s in zip(row, means, spreads, strict=True)] for row in x]
        states = loop(row_gradient(z, y, batch), map_mp([0, 0, 0]), mpmath.mpf("0.1"), 0.5)
        w = next(islice(states, 12, None))
        slopes = [t / s for t, s in zip(w[1:], spreads, strict=True)]
        original = [w[0] - sum(b * m for b, m in zip(slopes, means, strict=True)), *slopes]
        got = [*run[-1].standardized.point.values(), *run[-1].point.values()]
        assert [F(v.rounded(40)) for v in got] == [F(mpmath.nstr(v, 40)) for v in w + original]
    assert run[-1].correct_digits >= 14


def test_the_replay_is_the_plain_loop():
    x, y, a, b = [2.1, 3.0, 5.3, 6.0, 9.7], [3.0, 8.2, 7.0, 14.9, 18.0], 0.0, 0.0
    for _ in range(50):
        da = db = 0.0
        for xi, yi in zip(x, y, strict=True):
            da, db = da + (a + b * xi - yi), db + (a + b * xi - yi) * xi
        a, b = a - 0.001 * (2 * da), b - 0.001 * (2 * db)
    run = refreg.trace(x=x, y=y, rate=0.001, steps=50, replay=True)
    assert run[-1].float_point == {"intercept": a, "x": b}


def test_a_run_that_blows_up_or_cannot_be_followed_ends_with_a_sentence(monkeypatch):
    run = refreg.trace("x^4", start=1, rate=1, steps=10**12)
    assert (len(run), "blows up" in run.stopped) == (15, True)
    monkeypatch.setattr(marching, "MAX_DIGITS", 256)
    run = refreg.trace("x^4-2x^2", start=0.3, rate=0.48, steps=10**12)
    assert 100 < len(run) < 2000
    assert "uses up digits" in " ".join(str(run).split())


@pytest.mark.parametrize("formula", ["x^4-3x^2+x", "x^6+y^4-xy", "100x^8+x"])
def test_a_rate_chosen_beyond_degree_two_goes_downhill(formula):
    losses = [step.loss.rounded(40) for step in refreg.trace(formula, steps=40)]
    assert losses == sorted(losses, reverse=True) != losses[:1] * 41


@pytest.mark.parametrize(("mu", "nesterov"), METHODS)
@pytest.mark.parametrize(
    "problem",
    [
        {"formula": "x^2+3y^2-xy-4x", "start": [-1, "1/3"]},
        {"formula": "x^4-2x^2y+y^2", "start": [1, -2]},
        *({"x": [2, -3, 5], "y": [3, 8, -7], "loss": loss} for loss in ("sse", "half-sse", "mse")),
        {"x": [2, 3, 5], "y": [3, 8, 7], "loss": "half-mse", "intercept": False},
        {"x": [2, 3, 5], "y": [3, 8, 7], "standardize": True},
        {"x": [2, 3, 5], "y": [3, 8, 7], "batch": 2},
    ],
)
def test_the_arithmetic_of_each_line_is_true(problem, mu, nesterov):
    run = refreg.trace(**problem, rate=0.1, momentum=mu, nesterov=nesterov, steps=4)
    for k in range(1, 5):
        for update in updates(run, k):
            assert update.worked.evaluate() == update.value
