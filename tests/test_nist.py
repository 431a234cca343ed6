"""Every certified value of NIST's linear and univariate sets, to all of its 15 digits."""

import json
import re
from decimal import Context, Decimal

import pytest

import refreg

FIFTEEN = Context(15)  # two of the F statistics are certified to 16 digits
DEGREES = {"Norris": 1, "Pontius": 2, "NoInt1": 1, "NoInt2": 1, "Filip": 10, "Longley": 1}
DEGREES |= {f"Wampler{k}": 5 for k in range(1, 6)}
UNIVARIATE = ["PiDigits", "Lottery", "Lew", "Mavro", "Michelso", *(f"NumAcc{k}" for k in "1234")]


def load(data, name):
    """The certified figures that follow a label, and the columns as text."""
    lines = (data / "nist" / f"{name}.dat").read_text().splitlines()

    def certified(label):
        found = re.findall(rf"{label} +([-0-9I].*)", "\n".join(lines[:60]))
        figures = (line.replace("(exact)", "").split() for line in found)
        return [list(map(FIFTEEN.create_decimal, each)) for each in figures]

    return certified, list(zip(*filter(None, map(str.split, lines[60:])), strict=True))


def rounded(*values):
    """NIST certifies the F of a perfect fit as infinite."""
    return [Decimal("inf") if isinstance(v, refreg.Undefined) else v.rounded(15) for v in values]


@pytest.mark.parametrize("name", DEGREES)
def test_regression(data, name):
    certified, (y, *xs) = load(data, name)
    rows = list(zip(*xs, strict=True))
    fit = refreg.fit(rows, y, degree=DEGREES[name], intercept=not name.startswith("NoInt"))
    found = [rounded(fit.coefficients[term], fit.std_errors[term]) for term in fit.terms]
    assert found == certified(r" B[0-9]+")
    assert [rounded(fit.residual_std)] == certified("Standard Deviation")
    assert [rounded(fit.r_squared)] == certified("R-Squared")
    (df, *explained), (left, *residual), _ = fit.anova
    assert [[df, *rounded(*explained, fit.f_statistic)]] == certified("\nRegression")
    assert [[left, *rounded(*residual)]] == certified("\nResidual")


@pytest.mark.parametrize("name", UNIVARIATE)
def test_mean_and_stdev(data, name, cli):
    certified, (x,) = load(data, name)
    expected = certified("ybar:")[0] + certified(" s:")[0]
    assert rounded(refreg.mean(x), refreg.stdev(x)) == expected
    shown = json.loads(cli("stats", "-x", ",".join(x), "--format", "json", "--digits", 15).out)
    assert [Decimal(shown["columns"]["x"][key]["decimal"]) for key in ("mean", "stdev")] == expected
