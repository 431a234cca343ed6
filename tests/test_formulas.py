"""Formulas as people type them, each against the same formula in Python."""

import random
from fractions import Fraction

import pytest

from refreg import Error
from refreg.exact.formulas import read_formula

X, Y = Fraction(7, 3), Fraction(-5, 11)


@pytest.mark.parametrize(
    ("text", "value"),
    [
        *[(text, 10 * X**2 + 3) for text in ("10x^2+3", "10*x**2+3", "f(x) = 10x² + 3")],
        *[(text, 10 * X**2 + 3) for text in ("y=10·x^{2}+3", " 10 × x x + 3\n", "1e1x^2+3")],
        *[(text, X**2 / 2) for text in ("½x²", "1/2x^2", "x^2/2", ".5x^2", "x²÷2", "2⁻¹x²")],
        ("１０ｘ＾２＋３", 10 * X**2 + 3),
        ("-x^2", -(X**2)),
        ("−x − −2", -X + 2),
        ("2^3^2", 512),
        ("x^2y", X**2 * Y),
        ("xy^2", X * Y**2),
        ("x/2/3", X / 6),
        ("(x+1)(y-2)", (X + 1) * (Y - 2)),
        ("x(x-1)^2", X * (X - 1) ** 2),
        ("0.1x + 0.2x", 3 * X / 10),
        ("[x-y]^3", (X - Y) ** 3),
        ("x - x", 0),
        ("x¹²", X**12),
    ],
)
def test_value(text, value):
    assert read_formula(text).polynomial({"x": X, "y": Y}) == value


@pytest.mark.parametrize(
    ("text", "variables"),
    [
        ("x10 + x2 + x₁", ("x1", "x2", "x10")),
        ("f(w, b) = b + w", ("w", "b")),
        ("f(age) = age^2", ("age",)),
        ("theta^2 + mu + θ", ("mu", "theta", "θ")),
        ("sqft_living^2", ("sqft_living",)),
        ("3", ()),
    ],
)
def test_variables(text, variables):
    assert read_formula(text).variables == variables


def test_random_formulas_and_their_derivatives():
    def formula(depth):
        if not depth:
            return rng.choice(["x", "y", "x", str(rng.randint(0, 9))])
        a, b = formula(depth - 1), formula(depth - 1)
        return rng.choice([f"{a}+{b}", f"{a}-{b}", f"{a}*{b}", f"-({a})**2", f"({a})*-({b})"])

    rng, h = random.Random(1), Fraction(1, 10**60)
    for _ in range(200):
        text = formula(3)
        polynomial = read_formula(text).polynomial
        here, near = (eval(text, {"x": x, "y": Y}) for x in (X, X + h))
        assert polynomial({"x": X, "y": Y}) == here, text
        assert abs(polynomial.derivative("x")({"x": X, "y": Y}) - (near - here) / h) < 1e-40, text


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "expected a number or a variable at the end"),
        ("10x^", "at the end"),
        ("(x+1", r"expected '\)'"),
        ("x+1)", "character 4"),
        ("2 3", "expected an operator"),
        ("2½x", "expected an operator"),
        ("1,5x", "expected an operator"),
        ("①x", "not part of a polynomial"),
        ("sin(x)", "not part of a polynomial"),
        ("2πx", "not part of a polynomial"),
        ("print(x)", "not part of a polynomial"),
        ("1/x", "divide by a variable"),
        ("x^-1", "divide by a variable"),
        ("x/(2-2)", "divides by zero"),
        ("x^0.5", "whole number"),
        ("2^x", "whole number"),
        ("f(x) = x + y", "'y' is not among"),
        ("f(x, x) = x", "distinct names"),
        ("x^101", "degree"),
        ("9^9^9", "too large"),
        ("1e99999x", "exponent"),
        ("(a+b+c+d+e)^50", "too many terms|more than 1,000 terms"),
        ("(" * 60 + "x" + ")" * 60, "nested"),
        ("x+" * 6000 + "x", "longer than"),
    ],
    ids=lambda value: value[:20],
)
def test_refusals(text, cause):
    with pytest.raises(Error, match=cause) as caught:
        read_formula(text)
    assert "\n" not in str(caught.value)
