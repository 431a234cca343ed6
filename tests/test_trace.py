"""The worked examples of descent, as literals, and the trace command."""

import json
import pickle
import re
from fractions import Fraction as F

import pytest

import refreg
from refreg.descent.remedies import converging_losses

HOUSES = refreg.Moments.from_sums(
    21613,
    [44952873, 11672925011],
    [[111727918619, 29394407530248], [29394407530248, 9217325133550735]],
    ["sqft_living", "price"],
)
FIVE = {"x": [2, 3, 5, 6, 9], "y": [3, 8, 7, 14, 18]}


def houses(steps, **options):
    return refreg.trace(x=HOUSES, **{"rate": 1e-12, "start": [0.1, 1], "steps": steps} | options)


def digits_of(value, literal):
    """The value, to as many significant digits as the literal has."""
    count = len(re.sub(r"e.*|\D", "", literal).lstrip("0"))
    return F(value.rounded(count)) == F(literal)


def flat(text):
    return " ".join(text.split())


@pytest.mark.parametrize(
    ("start", "rate", "steps", "verdict", "overshoots"),
    [
        (10, 0.02, "6 3.6 2.16 1.296 0.7776", "converges", False),
        (10, 0.05, "0 0 0 0 0", "converges", False),
        (10, 0.08, "-6 3.6 -2.16 1.296 -0.7776", "converges", True),
        (10, 0.1, "-10 10 -10 10 -10", "cycles", True),
        (1, 0.13, "-1.6 2.56 -4.096 6.5536 -10.48576", "diverges", True),
    ],
)
def test_five_rates(start, rate, steps, verdict, overshoots):
    run = refreg.trace("10x^2+3", start=start, rate=rate, steps=5)
    assert [step.point["x"] for step in run] == [start, *map(F, steps.split())]
    assert (run.verdict, run.overshoots, run.critical_rate) == (verdict, overshoots, F(1, 10))


def test_ten_thousand_steps_are_exact_where_floats_are_stuck():
    run = refreg.trace("10x^2+3", start=11, rate=0.01, steps=10_000, replay=True)
    assert run[-1].point["x"] == 11 * F(4, 5) ** 10_000
    assert f"{run[-1].point['x']:.27e}" == "8.734993871046256356545769628e-969"
    assert (run[-1].float_point, run[-1].correct_digits) == ({"x": 1e-323}, 0)
    assert "stops moving after 3,343 updates" in flat(str(run))


@pytest.mark.parametrize(
    ("step", "intercept", "slope"),
    [
        (1, "0.1232559399534", "59.5653502326834"),
        (1000, "-0.101930572431103619305", "263.089229744995701275"),
        (10**6, "-306.0943035544190042356", "263.2123434383842039456"),
        (10**9, "-43543.05520866862536848", "280.6084043141768397691"),
        (10**12, "-43580.7403270851124811", "280.6235666336452074165"),
    ],
)
def test_house_steps(step, intercept, slope):
    point = houses(step)[-1].point
    assert digits_of(point["intercept"], intercept)
    assert digits_of(point["sqft_living"], slope)
    assert isinstance(point["intercept"], refreg.Rational if step <= 1000 else refreg.Real)


def test_the_house_run_has_not_converged_and_says_what_cures_it():
    run = houses(1000, predict=[11000])
    assert digits_of(run.critical_rate, "8.95031296099523846632e-12")
    assert digits_of(run.condition_number, "3.168e7")
    assert digits_of(run.optimum["intercept"], "-43580.7403270851124811")
    assert (round(run.predictions[0]), run.converged) == (2_893_981, False)
    text = flat(str(run))
    assert "has not converged, although its cost curve is flat" in text
    assert "about 6.5e8 more steps" in text
    rate = re.search(r"--standardize --rate (\S+) cures it", text)[1]
    cured = houses(20, rate=rate, standardize=True)
    assert cured.converged
    assert digits_of(cured[-1].point["sqft_living"], "280.623566633645")


def test_a_diverging_run_names_the_losses_that_would_converge():
    assert converging_losses(houses(3, rate=1e-7)) == ["mse", "half-mse"]
    assert converging_losses(houses(3, rate=1e-11)) == ["half-sse", "mse", "half-mse"]
    assert "would converge with --loss half-mse." in flat(str(houses(3, rate=3e-7)))


@pytest.mark.parametrize(
    ("loss", "factor"), [("half-mse", 1), ("mse", 2), ("half-sse", 5), ("sse", 10)]
)
def test_each_loss_scales_the_first_step(loss, factor):
    first = refreg.trace(**FIVE, loss=loss, rate=0.01)[1].point
    assert list(first.values()) == [F("0.1") * factor, F("0.622") * factor]


@pytest.mark.parametrize("start", [[1, 2], "1,2", "slope=2,intercept=1", {"x": 2, "intercept": 1}])
def test_ways_to_give_the_start(start):
    assert refreg.trace(**FIVE, start=start)[0].point == {"intercept": 1, "x": 2}


def test_floats_are_read_as_typed_unless_asked():
    assert refreg.trace(rate=0.02).rate == F(1, 50)
    assert refreg.trace(rate=0.02, floats="binary").rate == F(0.02) != F(1, 50)


def test_a_run_is_a_lazy_sequence():
    run = refreg.trace(steps=1e12)
    assert len(run) == 10**12 + 1
    assert [step.step for step in run[-2:]] == [10**12 - 1, 10**12]
    with pytest.raises(IndexError):
        run[10**12 + 1]


def test_the_bare_command(cli):
    status, out, err = cli("trace")
    assert (status, err) == (0, "")
    assert "x₁ = 10 − 0.02·20·10 = 6 f = 363" in flat(out)


@pytest.mark.parametrize("formula", ["10x^2+3", "10*x**2+3", "f(x) = 10x² + 3", "y = 3 + 10 x x"])
def test_formulas_as_typed(cli, formula):
    status, out, _ = cli("trace", formula, "--start", 10, "--rate", 0.02, "--format", "json")
    result = json.loads(out)
    assert result["steps"][2]["point"] == {"x": {"exact": "18/5", "decimal": "3.6", "float": 3.6}}
    assert (status, result["critical_rate"]["exact"]) == (0, "1/10")


def test_values_may_start_with_a_minus(cli):
    _, out, _ = cli("trace", "-x^2+x^4", "--start", "-1", "--rate", "0.1", "--format", "json")
    assert json.loads(out)["steps"][1]["point"]["x"]["exact"] == "-4/5"


def test_a_long_run_shows_a_spread_or_all(cli):
    def shown(*more):
        _, out, _ = cli("trace", "--steps", 120, "--format", "json", *more)
        return [step["step"] for step in json.loads(out)["steps"]]

    assert shown() == [0, 1, 2, 3, 4, 5, 10, 20, 50, 100, 120]
    assert shown("--all") == list(range(121))


def test_compared_rates(cli):
    _, out, _ = cli("trace", "--rate", "0.02,0.1,0.13", "--format", "json")
    assert [run["verdict"] for run in json.loads(out)["runs"]] == [
        "converges",
        "cycles",
        "diverges",
    ]


def test_a_chosen_rate_is_announced(cli):
    assert "The rate is 0.2: none was given" in flat(cli("trace", "x^2").out)


def test_a_name_that_is_both_a_formula_and_a_file(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "xy").write_text("1,2\n2,4\n3,7\n")
    assert "./xy" in cli("trace", "xy").err
    assert "3 rows" in cli("trace", "./xy").out


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["10x^^2"], "character 5"),
        (["sin(x)"], "polynomial"),
        (["7"], "no variable"),
        (["missing.csv"], "missing.csv"),
        (["--rate", "0"], "above 0"),
        (["--rate", "nan"], "finite"),
        (["--steps", "-1"], "whole number"),
        (["--steps", "1e19"], "whole number"),
        (["--steps", "1e6", "--all"], "100,000"),
        (["--momentum", "1"], "below 1"),
        (["--nesterov"], "momentum"),
        (["--loss", "mse"], "need data"),
        (["x^2+y^2", "--start", "x=1"], "'y'"),
        (["x^2+y^2", "--start", "1,2,3"], "2 values"),
        (["-x", "1,2", "-y", "1,2,3"], "unequal"),
        (["-x", "1,1", "-y", "1,2", "--standardize"], "constant"),
        (["--example", "huoses"], "'houses'"),
        (["--example", "houses", "--batch", "8"], "rows"),
    ],
)
def test_bad_input_gets_one_line(cli, arguments, cause):
    status, out, err = cli("trace", *arguments)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert cause in err


def test_the_house_example_needs_no_file(cli):
    out = cli("trace", "--example", "houses").out
    assert "263.0892297" in out
    assert "−0.1019305724" in out
    assert "280.6084043" in cli("trace", "--example", "houses", "--steps", "1e9").out


def test_the_house_file(cli, data):
    columns = [data / "houses/home_data.csv", "-x", "sqft_living", "-y", "price"]
    run = ["--rate", "1e-12", "--start", "intercept=0.1,sqft_living=1", "--steps", "1000"]
    assert cli("trace", *columns, *run, "--predict", 11000) == cli("trace", "--example", "houses")


@pytest.mark.parametrize("problem", [{}, {"formula": "x^4"}, FIVE | {"standardize": True}])
def test_a_run_can_be_sent_to_another_process(problem):
    run = refreg.trace(**problem, steps=30)
    text = str(run)
    assert str(pickle.loads(pickle.dumps(run))) == text
