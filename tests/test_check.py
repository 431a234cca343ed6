"""--check: every mistake is named when it is present, and never otherwise."""

import json
import math
import random
import struct
from fractions import Fraction as F

import pytest
from student_loops import SCALES, SLIPS, UNCATALOGUED, descend, random_problem

import refreg
from refreg.oracle.mistakes.descent import LOOPS

X, Y = [2, 3, 5, 6, 9], [3, 8, 7, 14, 18]
DATA = ["-x", "2,3,5,6,9", "-y", "3,8,7,14,18"]
POINTS, LOSSES = descend([[x] for x in X], Y, [0.0, 0.0], 0.01, 10)
HISTORY = list(enumerate(zip(POINTS, LOSSES, strict=True)))


def run(**options):
    return refreg.trace(x=X, y=Y, **{"rate": 0.01, "steps": 10} | options)


def flat(result):
    return " ".join(str(result).split())


def single(value):
    return struct.unpack("f", struct.pack("f", value))[0]


@pytest.mark.parametrize(
    ("mistake", "first", "second", "wrong_step"),
    [
        (None, "0.1, 0.622", "0.1679, 1.0462", None),
        ("sequential-update", "0.1, 0.617", "0.16815, 1.0393", 1),
        ("wrong-sign", "−0.1, −0.622", "−0.2321, −1.4418", 1),
        ("factor-of-two", "0.2, 1.244", "0.2716, 1.6967", 1),
        ("gradient-not-reset", "0.1, 0.622", "0.2679, 1.6682", 2),
        ("stale-residuals", "0.1, 0.622", "0.2, 1.244", 2),
        ("broadcast-residuals", "0.1, 0.5", "0.174, 0.84", 1),
        ("x-missing", "0.1, 0.1", "0.194, 0.194", 1),
        ("squared-error-as-gradient", "−1.284, −9.094", "−40.959, −290.67", 1),
        ("intercept-updated-twice", "0.2, 0.622", "0.3338, 1.0412", 1),
        ("intercept-not-updated", "0.0, 0.622", "0.0, 1.0512", 1),
        ("integer-division", "0.0, 0.0", "0.0, 0.0", 1),
    ],
)
def test_the_published_table_of_mistakes(cli, tmp_path, mistake, first, second, wrong_step):
    (tmp_path / "mine.csv").write_text(f"step,intercept,x\n1,{first}\n2,{second}\n", "utf-8")
    options = ["--loss", "half-mse", "--rate", 0.01, "--format", "json"]
    status, out, _ = cli("trace", *DATA, *options, "--check", tmp_path / "mine.csv")
    result = json.loads(out)
    assert (result["mistakes"], result["first_wrong_step"]) == (
        [mistake] * bool(mistake),
        wrong_step,
    )
    assert (status, result["status"]) == ((1, "failed") if mistake else (0, "passed"))


def test_the_students_loops_cover_the_catalogue():
    assert {mistake.name for mistake in LOOPS.entries} == set(SLIPS)


def graded(seed, slip, **options):
    rows, y, start, rate = random_problem(seed)
    points, losses = descend(rows, y, start, rate, 6, slip=slip)
    table = [[k, *point, loss] for k, (point, loss) in enumerate(zip(points, losses, strict=True))]
    return refreg.check(refreg.trace(x=rows, y=y, start=start, rate=rate, **options), table)


@pytest.mark.parametrize("slip", [None, *SLIPS, *UNCATALOGUED])
@pytest.mark.parametrize("seed", range(4))
def test_on_random_data_exactly_the_mistake_that_is_present_is_named(slip, seed):
    report = graded(seed, slip, loss="half-mse")
    assert report.mistakes == [slip] * (slip in SLIPS)
    assert bool(report) == (slip is None)


@pytest.mark.parametrize("slip", ["sequential-update", "wrong-sign", "x-missing"])
def test_a_mistake_is_named_from_the_end_of_a_long_run_under_an_unknown_loss(slip):
    points, _ = descend([[x] for x in X], Y, [0.0, 0.0], 0.001, 900, "mse", slip)
    report = refreg.check(run(rate=0.001, steps=900), points[-1])
    assert (report.mistakes, report.conventions) == ([slip], ["The loss is mse."])


def test_a_small_error_after_convergence_is_not_blamed_on_a_mistake_that_converges_too():
    report = refreg.check(run(loss="half-mse", rate=0.05, steps=50_000), [-1 / 6 + 1e-7, 61 / 30])
    assert (report.status, report.mistake) == ("failed", None)


@pytest.mark.parametrize("loss", SCALES)
def test_the_loss_is_a_convention_unless_it_is_pinned(loss):
    points, _ = descend([[x] for x in X], Y, [0.0, 0.0], 0.001, 10, loss)
    assert refreg.check(run(rate=0.001), points).conventions == [f"The loss is {loss}."]
    pinned = refreg.check(run(rate=0.001, loss="mse"), points)
    expected = {
        "half-mse": "factor-of-two",
        "sse": "sum-for-mean",
        "half-sse": "divides-by-columns",
    }
    assert (bool(pinned), pinned.mistake) == (loss == "mse", expected.get(loss))


PRINTED = {
    "named": "slope={1},intercept={0}".format(*POINTS[-1]),
    "in order": POINTS[-1],
    "slope first": POINTS[-1][::-1],
    "mapping": {"intercept": POINTS[-1][0], "x": POINTS[-1][1], "loss": LOSSES[-1]},
    "numpy": "[{:.8f} {:.8f}]".format(*POINTS[-1]),
    "numpy column": "Theta found by gradient descent:\n[[{:.8f}]\n [{:.8f}]]".format(*POINTS[-1]),
    "numpy scalars": "(np.float64({}), np.float64({}))".format(*POINTS[-1]),
    "torch": "tensor([{:.4f}, {:.4f}], grad_fn=<SubBackward0>)".format(*POINTS[-1]),
    "R": "[1] {:.7f} {:.7f}".format(*POINTS[-1]),
    "one a line": "{}\n{}\n".format(*POINTS[-1]),
    "indexed": "theta[0] = {}, theta[1] = {}".format(*POINTS[-1]),
    "a line": "y = {1:.5f}x + {0:.5f}".format(*POINTS[-1]),
    "prose": "After 10 iterations b = {}, m = {}, error = {}".format(*POINTS[-1], LOSSES[-1]),
    "json": json.dumps({"final": POINTS[-1], "losses": LOSSES}, indent=1),
    "json records": json.dumps([{"step": k, "b": w[0], "w": w[1]} for k, (w, _) in HISTORY]),
    "rows": POINTS,
    "rows from step 1": POINTS[1:],
    "a list of rows": f"points = {POINTS}",
    "losses": LOSSES,
    "losses from step 1": "\n".join(map(str, LOSSES[1:])),
    "losses before each update": f"J_history = {LOSSES[:-1]}",
    "every other loss": LOSSES[::2],
    "log": "\n".join(f"Epoch [{k}/10], Loss: {loss:.4e}" for k, (_, loss) in HISTORY),
    "loss at step": "\n".join(f"Loss at step {k}: {loss:.4f}" for k, (_, loss) in HISTORY),
    "log with a lag": "learning rate: 0.01\n"
    + "\n".join(
        f"Iteration {k - 1:4}: Cost {LOSSES[k - 1]:0.2e} dj_dw: 1.0, w: {w[1]:.3e}, b:{w[0]:.5e}"
        for k, (w, _) in HISTORY[1:]
    ),
    "log and result": "\n".join(f"iter {k} cost {loss}" for k, (_, loss) in HISTORY[::5])
    + "\nslope: {1}\nintercept: {0}".format(*POINTS[-1]),
    "bare table": "\n".join(f"{k} {w[0]} {w[1]} {loss}" for k, (w, loss) in HISTORY),
    "step and values": "\n".join(f"step {k} {w[0]} {w[1]}" for k, (w, _) in HISTORY),
    "pandas": ",m,c\n" + "\n".join(f"{k},{w[1]},{w[0]}" for k, (w, _) in HISTORY),
    "spreadsheet": "My run\r\n\r\nStep;Intercept;Slope\r\n"
    + "\r\n".join(f"{k};{w[0]:.6f};{w[1]:.6f}".replace(".", ",") for k, (w, _) in HISTORY),
    "logger": "\n".join(
        f"2024-03-01 12:00:{k:02},123 - INFO - epoch {k} loss {loss:.6f}"
        for k, (_, loss) in HISTORY
    ),
    "keras": "\n".join(
        f"Epoch {k + 1}/10\n1/1 [==========] - 0s 5ms/step - loss: {loss:.4f}"
        for k, (_, loss) in HISTORY[:-1]
    ),
    "held-out loss": "\n".join(f"[{k}/10] loss={v:.4f} val_loss=9.9" for k, (_, v) in HISTORY),
    "count before its word": "\n".join(
        f"Cost after {k} iterations is {v}" for k, (_, v) in HISTORY
    ),
    "the slope alone": "\n".join(f"epoch {k}: w = {w[1]:.4f}" for k, (w, _) in HISTORY),
    "settings and the start": "lr = 0.01\nX shape: (5, 2)\nStarting at b = 0, m = 0, error = 64.2"
    + "\nb = {}, m = {}\nR^2: 0.87\nsklearn: w=2.03, b=-0.17".format(*POINTS[-1]),
    "the data too": f"x = {X}\ny = {Y}\nθ = {POINTS[-1]}",
    "a warning": f"gd.py:12: RuntimeWarning: overflow\n  cost = (1/2*m)*e**2\n{POINTS[-1]}",
    "spaced index": "Theta 0: {}\nTheta 1: {}".format(*POINTS[-1]),
    "a capital line": "Best fit: Y = {1:.4f} * X + {0:.4f}".format(*POINTS[-1]),
    "a final MSE": "w={1} b={0}\nMSE: {2}".format(*POINTS[-1], 2 * LOSSES[-1]),
    "a pair of lists": str((POINTS[-1], LOSSES[1:])),
    "lists by name": str(
        {"loss": LOSSES, "w": [w for _, w in POINTS], "b": [b for b, _ in POINTS]}
    ),
    "lines of different steps": f"Iteration 0: cost = {LOSSES[0]}\n"
    + "After 10 iterations w = {1}, b = {0}".format(*POINTS[-1]),
    "one loss, then the end": f"Epoch 1: loss = {LOSSES[1]}\nw = {POINTS[-1][1]}",
    "a table, then the end": "k,loss\n"
    + "".join(f"{k},{loss}\n" for k, (_, loss) in HISTORY)
    + f"theta: {POINTS[-1]}",
    "a title": "Gradient descent\n" + "\n".join(f"{b} {w}" for b, w in POINTS),
    "the last losses": LOSSES[-4:],
    "every third loss": LOSSES[:10:3],
    "numpy's gap": "[{} {} {} ... {} {}\n {}]".format(*LOSSES[:3], *LOSSES[-3:]),
    "pandas's gap": "0  {}\n1  {}\n  ...\n10  {}\nName: cost, Length: 11".format(
        *LOSSES[:2], LOSSES[-1]
    ),
    "node's gap": "[\n  {}, {},\n  {},\n  ... 8 more items\n]".format(*LOSSES),
    "R's wrapping": " [1] {} {} {}\n [4] {} {}".format(*LOSSES),
    "markdown": "| k | a | b |\n|---|---|---|\n"
    + "\n".join(f"| {k} | {w[0]:.5f} | {w[1]:.5f} |" for k, (w, _) in HISTORY),
}


@pytest.mark.parametrize("form", PRINTED)
def test_numbers_in_the_form_that_people_have_them(form):
    report = refreg.check(run(), PRINTED[form])
    assert (report.status, report.conventions[0]) == ("passed", "The loss is half-mse.")
    assert not refreg.check(run(rate=0.011), PRINTED[form])


@pytest.mark.parametrize(
    "printed",
    [
        "Coefficients: \n [2.03333333]\nIntercept: -0.1667\nCoefficient of determination: 0.87",
        "LinregressResult(slope=2.0333, intercept=-0.1667, rvalue=0.93, stderr=0.4468)",
        "The slope is 2.033 and the intercept is -0.167.",
        "Slope (m): 2.033 ± 0.447\nY-intercept (b): -0.167",
        "Coefficients: B0=-0.167, B1=2.033",
        "Regression line: y = 2.03x + -0.17\nR2 = 87.3%, p<0.05, RMSE 1.9",
        "  Estimate Std. Error t value\n(Intercept) -0.1667 2.488 -0.067\nx 2.033 0.4468 4.55",
    ],
)
def test_a_line_as_programs_print_it(printed):
    assert refreg.check(refreg.fit(X, Y), printed)
    assert not refreg.check(refreg.fit(X, [*Y[:-1], 19]), printed)


def test_statistics_as_programs_print_them():
    for printed in (
        "Sample variance (n-1): 7.5\nvariance (ddof=0): 6.0",
        "count 5.0\nmean 5.0\nstd 2.738613\nmin 2.0\n25% 3.0\nmax 9.0",
    ):
        assert refreg.check(refreg.stats(X), printed)
        assert not refreg.check(refreg.stats(Y), printed)


def test_a_polynomial_from_its_highest_power():
    model = refreg.fit([0, 1, 2, 3], [1, 6, 17, 34], degree=2)
    assert refreg.check(model, "[3.00 2.00 1.00]")
    assert refreg.check(model, "y = 3.00x^2 + 2.00x + 1.00")
    assert not refreg.check(model, "[2.00 1.00 3.00]")


def test_a_log_says_where_its_run_ends():
    log = "".join(f"iter {k} cost {LOSSES[k]}\n" for k in range(0, 10, 2))
    assert refreg.check(run(steps=5), log + str(POINTS[-1]))
    assert not refreg.check(run(steps=10), log + str(POINTS[-2]))


def test_labels_that_say_which_is_which_are_believed():
    assert not refreg.check(run(), "weight={} bias={}".format(*POINTS[-1]))
    assert refreg.check(run(), f"alpha = 0.01\n{POINTS[-1]}").ignored == ["alpha"]
    bowl = refreg.trace("x^2+3y^2-xy", start=[1, 2], rate=0.1, steps=2)
    assert refreg.check(bowl, "(x, y) = (0.89, 0.46)")


def test_a_loss_that_would_diverge_explains_nothing():
    points, _ = descend([[x] for x in X], Y, [0.0, 0.0], 0.01, 100, slip="sequential-update")
    assert refreg.check(run(steps=100), points[-1]).mistakes == ["sequential-update"]
    assert refreg.check(run(steps=100), [1.234, 5.678]).mistakes == []
    points, _ = descend([[x] for x in X], Y, [0.0, 0.0], 0.01, 1500, slip="wrong-sign")
    assert refreg.check(run(steps=1500), points[-1]).mistakes == ["wrong-sign"]


def test_a_tiny_error_is_not_blamed_on_the_scale_of_another_loss():
    report = refreg.check(run(), [w * (1 + 1e-10) for w in POINTS[-1]])
    assert (report.status, report.mistakes) == ("failed", [])


def test_one_digit_names_no_mistake():
    report = refreg.check(run(steps=5), "1")
    assert (report.status, report.mistakes) == ("failed", [])


def test_a_mistake_made_in_single_precision_is_named():
    _, losses = descend([[x] for x in X], Y, [0.0, 0.0], 0.01, 10, slip="gradient-not-reset")
    assert refreg.check(run(), list(map(single, losses))).mistakes == ["gradient-not-reset"]


@pytest.mark.parametrize(
    ("answers", "options", "cause"),
    [
        ("Mine: w=1.9 b=0.3\nHers: w=2.0 b=0.1", {}, "name each once"),
        ("step,b,w\n0,,0\n1,0.1,0.622", {}, "'' under 'b'"),
        ("step,b,w\n0,n/a,0\n1,0.1,0.622", {}, "'n/a' under 'b'"),
        ("cost: 1,483", {}, "decimal point"),
        ("step 1000000000 w=2.0 b=1.0", {"batch": 2}, "fewer steps"),
        ("step 1 loss 36.5\nstep 2 loss 88.8", {"batch": 2}, "batch"),
    ],
)
def test_what_would_be_misread_is_refused(answers, options, cause):
    with pytest.raises(refreg.Error, match=cause):
        refreg.check(run(**options), answers)


def test_its_own_csv_and_frames_pass():
    assert refreg.check(run(rate=0.001), run(rate=0.001).render("csv"))
    pandas = pytest.importorskip("pandas")
    frame = pandas.DataFrame(POINTS, columns=["intercept", "slope"])
    assert all(refreg.check(run(), each) for each in (frame, frame.to_numpy(), frame.iloc[-1]))
    assert refreg.check(run(), str(frame))


@pytest.mark.parametrize(
    ("typed", "passes"),
    [("2.033", True), ("2.03", True), ("2", True), ("61/30", True), ("2.0333333333333337", True)]
    + [(wrong, False) for wrong in ("2.034", "2.032", "2.0333333334", "61/31", "2.03333333333e1")],
)
def test_typed_precision(typed, passes):
    assert bool(refreg.check(refreg.fit(X, Y), f"slope={typed}")) == passes


def test_rounded_or_cut_short():
    model = refreg.fit(X, Y)
    verdicts = [
        bool(refreg.check(model, {"intercept": v})) for v in (-0.165, -0.166, -0.167, -0.168)
    ]
    assert verdicts == [False, True, True, False]


def test_it_says_how_many_more_digits_would_rule_a_mistake_out():
    report = refreg.check(run(steps=1, loss="half-mse"), "intercept=0.1,slope=0.6")
    assert report
    assert "sequential-update" in report.doubt.mistakes
    assert report.doubt.more_digits == 2  # 0.622 against 0.617
    assert refreg.check(run(), POINTS).doubt is None


def test_right_code_at_too_large_a_rate():
    for steps, remark in ((5, "The code is right, but"), (3000, "Right code overflows here too:")):
        points, _ = descend([[x] for x in X], Y, [0.0, 0.0], 0.1, steps)
        report = refreg.check(run(rate=0.1, steps=steps, loss="half-mse"), points[-1])
        assert report.remarks[0].startswith(f"{remark} the rate is too large.")
    assert not refreg.check(run(loss="half-mse"), [math.nan, math.nan])


def test_the_house_loop_passes_from_its_printed_output(cli, data, tmp_path):
    lines = (data / "houses/home_data.csv").read_text().splitlines()[1:]
    x, y = ([float(line.split(",")[j]) for line in lines] for j in (5, 2))
    a, b, printed = 0.1, 1.0, []
    for k in range(1000):
        errors = [a + b * xi - yi for xi, yi in zip(x, y, strict=True)]
        cost = sum(e * e for e in errors) if k % 100 == 0 else None
        a, b = a - 2e-12 * sum(errors), b - 2e-12 * sum(map(float.__mul__, errors, x))
        printed += [f"iteration {k}: cost = {cost}"] * bool(cost)
    (tmp_path / "out.txt").write_text("\n".join([*printed, f"y = {b}x + {a}"]))
    columns = [data / "houses/home_data.csv", "-x", "sqft_living", "-y", "price"]
    options = ["--rate", "1e-12", "--start", "0.1,1", "--steps", 1000]
    status, out, _ = cli("trace", *columns, *options, "--check", tmp_path / "out.txt")
    assert (status, "all 12 values are right" in out) == (0, True)
    assert "The code is right, but the run has not converged." in out


@pytest.mark.parametrize("ddof", [0, 1])
@pytest.mark.parametrize("slip", [None, "wrong-sign"])
@pytest.mark.parametrize("start", [[0.0, 0.0], [1.0, 2.0]])
def test_standardized_runs_on_either_scale(ddof, slip, start):
    s = math.sqrt(30 / (5 - ddof))
    points, _ = descend([[(x - 5) / s] for x in X], Y, start, 0.1, 10, slip=slip)
    for answers in (points, [[a - b * 5 / s, b / s] for a, b in points]):
        report = refreg.check(run(rate=0.1, standardize=True, start=start), answers)
        assert (bool(report), report.mistake) == (not slip, slip)
        assert f"Standardizing divides by {'n − 1' if ddof else 'n'}." in report.conventions
    assert not refreg.check(run(rate=0.1, standardize=True, start=start, ddof=1 - ddof), points)


@pytest.mark.parametrize("seed", range(12))
def test_sound_float_loops_are_never_accused(seed):
    rng = random.Random(seed)
    offset, spread = 10.0 ** rng.randint(0, 4), 10.0 ** rng.randint(-2, 2)
    rows = [[offset + spread * rng.random()] for _ in range(rng.choice([3, 30, 100]))]
    y = [rng.choice([0, 1e-9, 1]) * rng.random() + 3 * x for (x,) in rows]
    rate, steps = rng.choice([0.1, 1.9]) / (1 + max(rows)[0] ** 2), rng.choice([1, 40, 700])
    points, losses = descend(rows, y, [0.0, 0.0], rate, steps)
    exact = refreg.trace(x=rows, y=y, rate=rate, steps=steps)
    assert refreg.check(exact, points[-1])
    assert refreg.check(exact, {"points": points[:200], "losses": losses[:200]})


def test_formulas_momentum_and_very_long_runs():
    x, b, printed = 1.0, 0.0, []
    for _ in range(300):
        b = 0.9 * b + 4 * x**3 - 6 * x + 1
        x -= 0.01 * b
        printed.append(f"x = {x}, f(x) = {x**4 - 3 * x * x + x}")
    quartic = refreg.trace("x^4-3x^2+x", start=1, rate=0.01, momentum=0.9, steps=300)
    assert refreg.check(quartic, "\n".join(printed))
    assert refreg.check(refreg.trace(start=11, rate=0.01, steps=10_000), "1e-323")
    assert refreg.check(refreg.trace(), [10, 14, 19.6]).mistake == "wrong-sign"
    assert not refreg.check(refreg.trace(steps=100), 10 * 0.5**100)
    assert not refreg.check(run(), "step 1e18 loss 3.21")
    assert refreg.check(run(rate=1e-3, steps=10**9), [-1 / 6, 61 / 30])


@pytest.mark.parametrize(
    ("answers", "remark"),
    [
        (POINTS[-2], "right numbers for one step fewer"),
        ([list(map(single, point)) for point in POINTS], "single precision"),
        ([[3 * w for w in point] for point in POINTS], "Every wrong value is 3 times"),
        (descend([[x] for x in X], Y, [0.0, 0.0], 0.013, 10)[0], "first step is 1.3 times"),
    ],
)
def test_what_is_known_where_no_mistake_fits(answers, remark):
    report = refreg.check(run(loss="half-mse"), answers)
    assert (report.status, report.mistake) == ("failed", None)
    assert remark in flat(report)


def test_single_precision_can_be_graded_as_such():
    assert refreg.check(run(), [list(map(single, point)) for point in POINTS], precision="float32")


@pytest.mark.parametrize(
    ("answers", "mistake"),
    [
        ({"slope": F(61, 30), "intercept": F(-1, 6), "r2": 0.87347, "prediction": 20.1667}, None),
        ("se(slope)=0.4468, slope p value=0.0199, sse=17.97, adjusted R²=0.831, t=4.55", None),
        ({"slope": 61 / 24}, "mixed-divisors"),
        ({"slope": 61 / 142}, "x-and-y-swapped"),
        ({"slope": 311 / 155, "intercept": 0.0, "sse": 17.9935}, "no-intercept"),
        ({"r_squared": 0.85515}, "r-squared-swapped"),
        ([10.0, 61 / 30 * math.sqrt(6)], "standardized-coefficients"),
        ({"slope": 2.0333, "prediction": 61 / 30 * 5}, "prediction-without-mean"),
        ({"slope_std_error": math.sqrt(539 / 30 / 4 / 30)}, "wrong-degrees-of-freedom"),
    ],
)
def test_mistakes_in_a_line(answers, mistake):
    report = refreg.check(refreg.fit(X, Y, predict=10), answers)
    assert (bool(report), report.mistakes) == (not mistake, [mistake] * bool(mistake))


def test_mistakes_in_libraries():
    origin = refreg.fit([1, 2, 3, 4], [10, 11, 10, 11], intercept=False)
    assert refreg.check(origin, "r2=0.84736")
    assert refreg.check(origin, "r2=-66.4667").mistake == "centred-r-squared"
    falling = refreg.stats({"x": [1, 2, 3, 4], "y": [4, 3, 2, 1]})
    assert refreg.check(falling, "r=1.0").mistake == "correlation-without-sign"
    assert (
        refreg.check(falling, {"covariance": -1.25, "mean": [2.5, 2.5]}).mistake == "wrong-divisor"
    )
    assert refreg.check(falling, {"x": {"mean": 2.5}, "sd": {"y": 1.291}, "pvar(x)": 1.25})
    assert not refreg.check(refreg.fit([1, 3], [2, 7]), {"slope_std_error": 0.0})
    assert refreg.check(refreg.fit([1, 3], [2, 7]), {"slope_std_error": math.nan})


def test_a_dropped_column_and_digits_lost_to_an_offset():
    model = refreg.fit([[1e6 * i, 1 - i % 2] for i in range(1, 6)], [1, 12, 3, 14, 5])
    assert "It drops 'x2', as a cut-off" in flat(refreg.check(model, [4.0, 1e-6, 1.1e-19]))
    x = [1e7 + v for v in (0.1, 0.2, 0.4, 0.7)]
    naive = (math.fsum(v * v for v in x) - math.fsum(x) ** 2 / 4) / 3
    assert "subtract the mean first" in flat(refreg.check(refreg.stats(x), {"variance": naive}))


def test_a_line_from_an_unfinished_descent(cli):
    status, out, _ = cli("fit", "--example", "houses", "--check", "slope=263.089,intercept=-0.101")
    assert status == 1
    assert "0.45% above the least" in flat(out)
    assert "has not converged" in flat(out)


@pytest.mark.parametrize(
    ("command", "answers", "cause"),
    [
        ("fit", "slop=2", "'slope'"),
        ("fit", "aic=12,bic=14", "unknown value"),
        ("fit", "1,2,3,4", "4 numbers"),
        ("fit", "prediction=3", "--predict"),
        ("fit", "", "no number"),
        ("fit", "missing.csv", "cannot read"),
        ("fit", "slope=1e999999999", "exponent"),
        ("stats", "mean=1", "1 number where 2"),
        ("trace", "0.1,0.6", "rate"),
    ],
)
def test_answers_that_cannot_be_read(cli, command, answers, cause):
    status, out, err = cli(command, *DATA, "--check", answers)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert cause in err


def test_any_text_gives_a_verdict_or_an_error():
    rng = random.Random(1)
    pieces = [
        "1",
        "0.5",
        "-3",
        "1e400",
        "nan",
        "1/0",
        "2/3",
        ",",
        ";",
        " ",
        "\n",
        "[",
        "]",
        "=",
        ":",
    ]
    pieces += [
        "step",
        "loss",
        "slope",
        "x",
        "w",
        '"',
        "\t",
        "|",
        "(",
        ")",
        "9" * 30,
        "0",
        "+",
        "\0",
    ]
    subjects, verdicts = [refreg.fit(X, Y), refreg.stats(X), run(steps=2), refreg.trace()], 0
    for i in range(400):
        try:
            text = "".join(rng.choices(pieces, k=rng.randint(1, 12)))
            report = refreg.check(subjects[i % 4], text)
            verdicts += bool(str(report) and json.loads(report.render("json")))
        except refreg.Error:
            continue
    assert verdicts > 20


def test_nan_alone_does_not_pass_under_a_loss_that_was_only_guessed():
    with pytest.raises(refreg.Error, match="give --loss"):
        refreg.check(run(steps=5000), [math.nan, math.nan])
