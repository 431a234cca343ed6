"""The two tuned doors, each against a few lines of plain Fraction."""

import random
from decimal import Decimal
from fractions import Fraction as F
from functools import reduce
from itertools import islice
from math import inf, isqrt, nan, nextafter, prod
from operator import add, mul

import pytest

import refreg
from refreg.exact import residues
from refreg.exact.boxes import Box
from refreg.exact.intervals import Interval
from refreg.exact.lifting import PRIME, Lifting
from refreg.exact.linear import Symmetric, multiply, transpose
from refreg.exact.orbits import lowest_terms
from refreg.exact.sums import Column, sums_and_products, to_column

DRAWS = {
    "integers": lambda draw: draw.randint(-999, 999),
    "extremes": lambda draw: draw.choice([-(2**40), 2**40]),
    "floats": lambda draw: draw.gauss(0, 1),
    "zeros": lambda draw: draw.choice([0.0, -0.0, 0.1]),
    "any size": lambda draw: draw.choice([5e-324, 1e-300, -1.7e308, 3.5]),
    "long": lambda draw: draw.getrandbits(1100),
    "mixed": lambda draw: draw.choice([3, 0.1, True, F(1, 3), Decimal("0.7"), "1e-3"]),
    "ints and floats": lambda draw: draw.choice([2**70 + 1, 0.1]),
}


def dot(a, b):
    return sum(p * q for p, q in zip(a, b, strict=True))


def plain_solve(matrix, target):
    """Gauss-Jordan, passing over each column that depends on earlier ones."""
    rows = [[*map(F, row), F(value)] for row, value in zip(matrix, target, strict=True)]
    for k in range(len(rows)):
        if rows[k][k]:
            pivot = [entry / rows[k][k] for entry in rows[k]]
            rows = [[a - row[k] * b for a, b in zip(row, pivot, strict=True)] for row in rows]
            rows[k] = pivot
    return [row[-1] for row in rows]


@pytest.mark.parametrize("kind", DRAWS)
@pytest.mark.parametrize(("width", "length"), [(1, 9), (5, 0), (5, 16), (17, 1), (34, 3)])
def test_sums(kind, width, length):
    draw = random.Random(width)
    values = [[DRAWS[kind](draw) for _ in range(length)] for _ in range(width)]
    exact, columns = [list(map(F, column)) for column in values], list(map(to_column, values))
    assert [column.fractions() for column in columns] == exact
    products = [[dot(a, b) for b in exact] for a in exact]
    assert sums_and_products(columns, columns) == (list(map(sum, exact)), products)
    weights = Column([draw.randint(0, 2**30) for _ in range(length)], 7)
    scaled = [[v * w for v, w in zip(a, weights.fractions(), strict=True)] for a in exact]
    found = sums_and_products([column.times(weights) for column in columns], columns)
    assert found == (list(map(sum, scaled)), [[dot(a, b) for b in exact] for a in scaled])


def test_packed_sums_at_their_bound():
    for value in [
        2**k + step for k in (0, 14, 20, 29, 31, 52, 53, 60, 63, 150) for step in (-1, 0, 1)
    ]:
        signs = [1, -1, -1, 1, 1, -1]
        columns = [Column([sign * value] * 4) for sign in signs]
        expected = [[4 * a * b * value**2 for b in signs] for a in signs]
        assert sums_and_products(columns, columns) == ([4 * a * value for a in signs], expected)


def test_the_least_float_of_a_long_column_keeps_its_last_bit():
    for exponent in [*range(-155, -120), *range(-5, 5), *range(124, 131), -1000, 1000]:
        for least in (nextafter(2.0**exponent, 0), -nextafter(2.0**exponent, inf)):
            for values in ([least] + [8 * least] * 120, [0.0, least] * 60):
                assert to_column(values).fractions() == list(map(F, values))
    for bad in (nan, inf):
        with pytest.raises(refreg.Error, match=r"x\[120\]"):
            to_column([1.5] * 120 + [bad])


def test_floats_as_typed():
    assert to_column([0.1, 3, 1e-300], "decimal").fractions() == [F(1, 10), 3, F(1, 10**300)]


@pytest.mark.parametrize("floats", ["binary", "decimal"])
@pytest.mark.parametrize("bad", [float("nan"), float("inf"), None])
def test_a_bad_value_has_its_position(bad, floats):
    for values in ([1.0, 2.0, bad], [1, 2.0, bad]):
        with pytest.raises(refreg.Error, match=r"x\[2\]"):
            to_column(values, floats)


def test_numpy_scalars_lose_their_width():
    numpy = pytest.importorskip("numpy")
    for values in ([numpy.int64(2**62), 0.5], [numpy.float32(2**62), numpy.float64(0.5)]):
        assert to_column(values).power(2).fractions() == [2**124, F(1, 4)]


@pytest.mark.parametrize("size", [1, 3, 7, 16, 19])
@pytest.mark.parametrize("twist", ["none", "aliased", "perfect", "zero", "scales"])
def test_solving(size, twist):
    draw = random.Random(size)
    x = [[F(draw.randint(-99, 99), 10) for _ in range(size + 3)] for _ in range(size + 1)]
    if twist == "aliased":
        x[size // 2] = [3 * value for value in x[0]]
    if twist == "scales":
        x = [[value / draw.choice([1, 3, 2**20]) for value in column] for column in x]
    y = {"perfect": x[0], "zero": [0] * (size + 3)}.get(twist, x.pop())
    matrix, target = [[dot(a, b) for b in x] for a in x], [dot(a, y) for a in x]
    system = Symmetric(matrix)
    assert system.solve(target) == plain_solve(matrix, target)
    assert len(system.independent) == size - (twist == "aliased" and size > 1)
    last = plain_solve(matrix, [i == size - 1 for i in range(size)])
    assert system.inverse[-1] == last
    assert system.inverse_diagonal == [row[i] for i, row in enumerate(system.inverse)]


def test_lifting_is_right_or_gives_up():
    draw, solved = random.Random(1), 0
    for _ in range(400):
        size, top = draw.randint(1, 4), 2 ** draw.choice([1, 4, 70])
        x = [[draw.randint(-top, top) for _ in range(size + 1)] for _ in range(size)]
        matrix = [[dot(a, b) for b in x] for a in x]
        if draw.random() < 0.2:
            matrix[0][0] = 1  # no longer semidefinite, so the bounds do not hold
        target = [draw.randint(-top, top) for _ in range(size)]
        if (lifting := Lifting.of(matrix)) and (solution := lifting.solve(target)):
            assert [dot(row, solution.fractions()) for row in matrix] == target
            solved += 1
    assert solved > 300


def test_a_matrix_that_the_prime_divides_is_still_solved():
    matrix = [[PRIME * (i == j) for j in range(16)] for i in range(16)]
    assert Symmetric(matrix).solve([1] * 16) == [F(1, PRIME)] * 16
    assert not Symmetric([[-(i == j) for j in range(16)] for i in range(16)]).definite


def gram(draw, size, bits, rank=None):
    x = [[draw.randint(-(2**bits), 2**bits) for _ in range(rank or size + 2)] for _ in range(size)]
    return [[dot(a, b) for b in x] for a in x]


@pytest.mark.parametrize(("size", "bits"), [(1, 1), (2, 200), (5, 3), (9, 40)])
def test_the_inverse_diagonal_from_remainders(size, bits):
    matrix = gram(random.Random(size), size, bits)
    expected = [plain_solve(matrix, [i == j for i in range(size)])[j] for j in range(size)]
    assert residues.inverse_diagonal(matrix).fractions() == expected


def test_a_prime_that_divides_a_pivot_is_passed_over():
    primes = list(islice(residues._primes_below(isqrt(2**64 // 6)), 3))
    assert all(p % d for p in primes for d in range(2, isqrt(p) + 1))
    a = prod(primes)
    found = residues.inverse_diagonal([[a, 1], [1, 2]]).fractions()
    assert found == [F(2, 2 * a - 1), F(a, 2 * a - 1)]


def test_a_large_inverse_diagonal_passes_over_aliased_columns():
    draw = random.Random(2)
    x = [[F(draw.randint(-3, 3), scale) for _ in range(40)] for scale in [1, 10, 3] * 12]
    x[7] = [a - b for a, b in zip(x[1], x[2], strict=True)]
    matrix = [[dot(a, b) for b in x] for a in x]
    found = Symmetric(matrix).inverse_diagonal
    assert found[7] == 0
    assert found[35] == plain_solve(matrix, [i == 35 for i in range(36)])[35]


@pytest.mark.parametrize("bits", [140, 600])
@pytest.mark.parametrize("nudge", [-(2**250), -1, 0, 1, 2**250])
def test_definiteness_at_its_edge(bits, nudge):
    """The last column depends on the others, so its pivot is just what is added to the corner."""
    matrix = gram(random.Random(bits), 16, bits, rank=15)
    matrix[-1][-1] += nudge
    system = Symmetric(matrix)
    assert (system.definite, system.semidefinite) == (nudge > 0, nudge >= 0)


@pytest.mark.parametrize("kind", ["integers", "floats", "mixed"])
def test_matrix_products_keep_their_value_and_type(kind):
    draw = random.Random(3)
    exact = F if kind == "mixed" else lambda value: value
    a, b = ([[exact(DRAWS[kind](draw)) for _ in range(7)] for _ in range(7)] for _ in "ab")
    expected = [[reduce(add, map(mul, row, column)) for column in b] for row in a]
    assert repr(multiply(a, transpose(b))) == repr(expected)


@pytest.mark.parametrize("spread", [0, 30, 900])
def test_a_product_of_boxes_holds_every_corner_and_little_more(spread):
    def interval():
        middle = F(draw.randint(-99, 99), 7) * F(10) ** draw.randint(-spread, spread)
        radius = abs(middle) * draw.choice([0, 0, F(1, 1000), 3])
        low, high = (Interval.around(middle + r, 8) for r in (-radius, radius))
        return Interval(low.low, high.high, 8)

    draw = random.Random(spread)
    for _ in range(100):
        a, b = (Box(interval() for _ in range(7)) for _ in "ab")
        corners = [
            [F(p) * F(q) for p in (x.low, x.high) for q in (y.low, y.high)]
            for x, y in zip(a, b, strict=True)
        ]
        low, high, found = sum(map(min, corners)), sum(map(max, corners)), a.dot(b)
        assert F(found.low) <= low and high <= F(found.high)
        rounding = sum(max(map(abs, each)) for each in corners) / 10**5
        assert F(found.width) <= (high - low) * F(3, 2) + rounding


def test_lowest_terms():
    draw = random.Random(4)
    for _ in range(500):
        above, below = (prod(p ** draw.randint(0, 40) for p in (2, 3, 7)) for _ in "ab")
        above *= draw.randint(-9, 9)
        found = lowest_terms(above, below, 84)
        assert found.as_integer_ratio() == F(above, below).as_integer_ratio()


def test_moments_subtract():
    whole, first, rest = (refreg.moments_of({"x": x}) for x in ([1, 2.5, 6], [1], [2.5, 6]))
    assert whole - first == rest and (whole - whole).n == 0
    with pytest.raises(refreg.Error, match="cannot take 3 rows from 1"):
        first - whole
