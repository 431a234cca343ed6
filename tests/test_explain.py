"""Each equation that a worked solution prints is read back from the text, and found true."""

import re
import unicodedata
from fractions import Fraction
from itertools import pairwise
from math import isqrt

import pytest

import refreg
from refreg import Moments

X, Y = [2, 3, 5, 6, 9], [3, 8, 7, 14, 18]
SPELLINGS = str.maketrans({"−": "-", "·": "*", "²": "**2", "³": "**3"})
UNKNOWN = "α|β[₀-₉]?"
NUMBER = r"[0-9][0-9.]*(?:e-?[0-9]+)?"


def equations(text):
    """The indented lines with a relation: unfolded, and parted where they stand side by side."""
    text = re.sub(r"\n +(?=[=≈+−] )", " ", text)
    for line in re.findall(r"^  .* [=≈] .*", text, re.M):
        if not re.search("[⎡⎢⎣]", line):
            yield from (e for e in re.split("   +", re.sub(" +([=≈]) ", r" \1 ", line)) if e)


def root(square):
    """Exact wherever the root is rational."""
    return Fraction(
        isqrt(square.numerator * square.denominator * 10**60), square.denominator * 10**30
    )


def evaluate(side, unknowns):
    """The value of a side that holds only numbers and unknowns, or else None."""
    tokens = re.findall(rf"{NUMBER}|{UNKNOWN}|\*\*[23]|\S", side.translate(SPELLINGS))
    if not all(re.fullmatch(rf"{NUMBER}|{UNKNOWN}|\*\*.|[-+*/()√]", token) for token in tokens):
        return None
    code = ""
    for before, token in pairwise(["(", *tokens]):
        value = unknowns.get(token, token if token[0].isdigit() else None)
        code += "*" * (token in unknowns and before not in "(+-*/")
        code += token if value is None else f"(F('{value}'))"
    return eval(code.replace("√", "root"), {"F": Fraction, "root": root})


def checked(text, unknowns):
    """How many printed relations were true. = must hold exactly, and ≈ nearly but not by chance."""
    count = 0
    for equation in equations(text):
        first, *rest = re.split(" ([=≈]) ", equation)
        last, exact = evaluate(first, unknowns), True
        for sign, side in zip(rest[::2], rest[1::2], strict=True):
            value, exact = evaluate(side, unknowns), exact and sign == "="
            if None not in (last, value):
                assert value == (last if exact else pytest.approx(last, rel=1e-5)), equation
                count += 1
            if value is not None:
                last, exact = value, True
    return count


CASES = [
    (X, Y, {"predict": [4, -1.5]}),
    ([0.1, 0.25, -0.7, 1.5], [-1.2, 0.4, 3, -2.25], {"predict": 0.3}),
    ([1, 2, 3], [4, 4, 4], {}),
    ([1180, 2570, 770, 1960, 1680, 5420, 1715], [221, 538, 180, 604, 510, 1225, 257], {}),
    ([1, 2, 3, 4], [2, 4, 7, 12], {"degree": 2, "predict": -5}),
    ([[1, 0], [2, 1], [4, -1], [0, 3], [5, 5]], Y, {"predict": [[1, -2]]}),
    ([[1, 2, 0], [2, 4, 1], [4, 8, 1], [0, 0, 3], [5, 10, 5]], Y, {}),
    (X, Y, {"intercept": False, "predict": 2}),
    (X, Y, {"weights": [1, 2, 0, 0.5, 3]}),
    (X, Y, {"ridge": 0.5, "degree": 2}),
]


@pytest.mark.parametrize(("x", "y", "options"), CASES)
def test_every_line_of_a_fit_is_true(x, y, options):
    worked = refreg.explain(x, y, **options)
    names = "₀₁₂₃"[not options.get("intercept", True) :]
    unknowns = {"α": worked.beta[0], "β": worked.beta[-1]}
    unknowns |= {f"β{j}": beta for j, beta in zip(names, worked.beta, strict=False)}
    assert checked(str(worked), unknowns) >= 7


@pytest.mark.parametrize("x", [X, {"a": [0.1, -2, 7], "b": [1, 5, -3]}, [[1, 2], [1, 5]]])
def test_every_line_of_statistics_is_true(x):
    assert checked(str(refreg.explain(x)), {}) >= 5


def test_a_false_line_is_caught():
    text = str(refreg.explain(X, Y))
    for true, false in [("25·50/5", "25·50/4"), ("155β = 311", "155β = 312"), ("≈ 2.03", "= 2.03")]:
        with pytest.raises(AssertionError):
            checked(text.replace(true, false), {"α": Fraction(-1, 6), "β": Fraction(61, 30)})


def test_the_blackboard_of_the_worked_example(cli):
    text = cli("fit", "-x", "2,3,5,6,9", "-y", "3,8,7,14,18", "--explain").out
    assert text == str(refreg.explain(X, Y)) + "\n"
    for line in [
        "Σ 25 50 155 311 642",
        "= 642 − 100α − 622β + 5α² + 50αβ + 155β²",
        "5α + 25β = 50",
        "variance ÷ n = Sxx/n = 30/5 = 6",
        "β = covariance/variance = 15.25/7.5 = 61/30",
        "α = ȳ − βx̄ = 10 − (61/30)·5 = −1/6",
    ]:
        assert unicodedata.normalize("NFC", line) in " ".join(text.split())


def test_floats_are_read_as_typed():
    assert refreg.explain([0.1, 0.2], [0.3, 0.6]).slope == 3
    assert refreg.explain([0.1, 0.2], [0.3, 0.6], floats="binary").slope != 3


def test_large_data_shows_a_few_rows_and_the_totals():
    worked = refreg.explain(range(1, 101), range(1, 101))
    assert "⋮" in str(worked) and "338350" in str(worked) and "9801" not in str(worked)
    assert "9801" in worked.render(all=True)


def test_sums_alone_can_be_explained():
    sums = Moments.from_sums(5, [25, 50], [[155, 311], [311, 642]])
    assert "61/30" in str(refreg.explain(sums))
