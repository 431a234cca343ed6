"""Each sentence about a run is true of that run. The facts are worked by hand in the comments."""

import json
from fractions import Fraction as F

import mpmath
import pytest

import refreg
from refreg.descent.remedies import looks_flat

NEARLY_CRITICAL = F(19, 10) - F(1, 10**30)  # for x² with momentum 0.9


@pytest.mark.parametrize(
    ("command", "true", "false"),
    [
        # x shrinks by 0.8 a step while y swings between ±10.
        ("x^2+10y^2 --rate 0.1", "in the steepest direction it swings", "no nearer"),
        # z is steepest, but starts at its optimum.
        ("x^2+2y^2+9z^2 --start 1,1,0 --rate 1", "steepest direction that it moves in", None),
        ("x^2 --rate 2 --momentum 0.5", "Diverges: the swings grow", None),
        # x triples each step, so f rises although y drifts downhill.
        ("x^2+y --start 1,0 --rate 2", "in a direction in which the function falls", "follows"),
        # A rate of 0.1 would converge, to the saddle.
        ("x^2-y^2 --start 1,0 --rate 2", "no minimum for any rate", "No rate can help"),
        ("x^2-y^2 --start 1,0 --rate 1", "There is no minimum: the function", "That point"),
        ("x^2-y^2 --rate 0.1,0.2", "Side by side", "undefined"),
        ("(x+y)^2 --rate 2", "many points are equally good.", "nearest"),
        ("(x+y)^2 --rate 0.1", "the one shown is the nearest to the start", None),
        # With constant x, every line through (3, 11/3) is a least-squares line.
        ("-x 3,3,3 -y 2,4,5 --predict 7", "that least-squares solution predicts", None),
        ("-x 3,3,3 -y 2,4,5 --batch 2", "many points are equally good", None),
        # x₁ = 0, and x₂ = −9.
        ("x^2 --rate 0.5 --momentum 0.9 --steps 1", "momentum will carry it past", "hundredfold"),
        ("x^2 --rate 0.1 --momentum 0.9 --accuracy 0.001", "takes about", None),
        ("-x 100,200,300,400 -y 2,4,7,3 --degree 3", "--rate 0.02 helps", "cures"),
        ("--rate 1e-70", "each step removes only 2e-69 of the distance", None),
        ("--rate 0.1000000000001", "adding 2e-12 of the distance", None),
        ("--rate 0.1000000000001,0.0999999999999", "Rate 0.0999999999999", "Rate ≈"),
        # Newton's rate at x = 1: the digits double, and f is soon too small to tell from 0.
        ("(x^2-1)^2 --start 0.5 --rate 0.125 --steps 20", "f fell from 0.5625 to ≈0,", None),
        ("--rate 0.05 --float", "after 1 update: its gradient comes out as exactly 0", None),
        # No update of 1e-29 can move 10, however long the velocity takes to settle.
        ("--rate 1e-31 --momentum 0.5 --steps 99 --float", "after 0 updates", None),
        # From (10, 10) the only curvature that is felt is 100.
        ("100xy", "The rate is 0.005", "Diverges"),
        ("x^4 --accuracy 0.001", "that accuracy: this cannot be worked out beyond degree 2", None),
        ("--rate 1 --accuracy 0.001", "that accuracy: the run diverges", None),
        ("--steps 1e5", "the steps are enclosed: x[100,000]", None),
        ("--steps 1e12", "x[1,000,000,000,000] ≈", "₀₀₀₀"),
    ],
)
def test_what_is_said(cli, command, true, false):
    status, out, _ = cli("trace", *command.split())
    text = " ".join(out.split())
    assert status == 0
    assert true in text
    assert false is None or false not in text


def test_swinging_through_the_limit_is_not_converging():
    run = refreg.trace("x^2", rate=0.5, momentum=0.9, steps=1)
    assert (run[-1].point["x"], run.converged) == (0, False)
    assert refreg.trace("x^2", rate=0.5, momentum=0.9, steps=1000).converged


def test_a_wide_enclosure_is_not_taken_for_a_near_one():
    # The roots are −0.9 and a hair above −1, so the swing is 10·(1 + 0.9)/(1 − 0.9) for ages.
    run = refreg.trace("x^2", rate=NEARLY_CRITICAL, momentum=0.9, steps=10**18)
    assert (run.distance.rounded(6), run.converged) == (190, False)
    # That root lies 2e-29 above −1, so a hundredfold cut takes ln(100)/2e-29 steps.
    assert run.steps_needed == pytest.approx(2.302585093e29)


def test_a_settling_gradient_keeps_its_digits_while_they_can_be_had():
    run = refreg.trace("(x^2-1)^2", start=0.5, rate=0.1, steps=1000)
    with mpmath.workdps(800):
        x = mpmath.mpf("0.5")
        for _ in range(1000):
            x -= 4 * x * (x**2 - 1) / 10
        assert F(run[-1].gradient["x"].rounded(20)) == F(mpmath.nstr(4 * x * (x**2 - 1), 20))


def test_a_cost_curve_is_flat_only_once_it_has_levelled_off():
    runs = [refreg.trace("x^2+1000y^2", rate=0.0005, steps=steps) for steps in (1, 20)]
    assert [looks_flat(run) for run in runs] == [False, True]


def test_a_valley_that_takes_1e36_steps_can_be_drawn():
    data = {"x": [10**9, "999999999.9", 10**9], "y": [-0.5, 0.3, -1], "loss": "mse"}
    run = refreg.trace(**data, rate="1.8e-18", momentum=0.9)
    assert "past step 5" in run.render("svg", plot="directions")
    assert json.loads(run.render("json"))["verdict"] == "converges"
