"""Least squares and its inference: exact properties, mpmath, statsmodels, degenerate data."""

import pickle
import random
from fractions import Fraction
from operator import mul

import mpmath
import pytest
from precise import agrees, real, tail

import refreg
from refreg import Error, Moments, Undefined
from refreg.exact.linear import Symmetric

X, Y = [2, 3, 5, 6, 9], [3, 8, 7, 14, 18]
HOUSES = Moments.from_sums(
    21613,
    [44952873, 11672925011],
    [[111727918619, 29394407530248], [29394407530248, 9217325133550735]],
)


def problem(seed, offset=0, noise=1):
    rng = random.Random(seed)
    size, n = rng.randint(1, 4), rng.randint(8, 20)
    rows = [[offset + rng.uniform(-9, 9) for _ in range(size)] for _ in range(n)]
    y = [sum(row) + noise * rng.uniform(-9, 9) for row in rows]
    weights = [rng.uniform(0.1, 5) for _ in y] if seed % 2 else None
    return rows, y, {"weights": weights, "intercept": seed % 3 > 0}


def exactly(rows, y, options):
    matrix = [[1] * options["intercept"] + [*map(Fraction, row)] for row in rows]
    return matrix, [*map(Fraction, y)], [*map(Fraction, options["weights"] or [1] * len(y))]


def test_worked_examples():
    fit = refreg.fit(X, Y)
    assert (fit.slope, fit.intercept) == (Fraction(61, 30), Fraction(-1, 6))
    houses = refreg.fit(HOUSES)
    assert f"{houses.intercept:.16f}" == "-43580.7403270851124811"
    assert f"{houses.slope:.19f}" == "280.6235666336452074165"
    assert round(houses.predict(11000)) == 3043278
    assert isinstance(houses.residuals, Undefined) and isinstance(houses.leverage, Undefined)


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.parametrize("ridge", [0, Fraction(7, 3)])
def test_residuals_are_at_right_angles_to_the_columns(seed, ridge):
    rows, y, options = problem(seed)
    fit = refreg.fit(rows, y, ridge=ridge, **options)
    matrix, y, w = exactly(rows, y, options)
    beta = list(fit.coefficients.values())
    assert fit.fitted == [sum(map(mul, row, beta)) for row in matrix]
    assert fit.residuals == [a - b for a, b in zip(y, fit.fitted, strict=True)]
    weighted = list(map(mul, w, fit.residuals))
    pull = [0 if term == "intercept" else ridge * b for term, b in fit.coefficients.items()]
    assert [sum(map(mul, column, weighted)) for column in zip(*matrix, strict=True)] == pull
    assert fit.sse == sum(map(mul, weighted, fit.residuals))
    nudged = refreg.fit(rows, [y[0] + 1, *y[1:]], ridge=ridge, **options)
    assert fit.leverage[0] == nudged.fitted[0] - fit.fitted[0]
    assert (sum(fit.leverage) == fit.rank) == (not ridge)


@pytest.mark.parametrize("seed", range(6))
def test_row_order_and_chunking_change_nothing(seed, monkeypatch):
    rows, y, _ = problem(seed)
    fit = refreg.fit(rows, y)
    table = [[*row, value] for row, value in zip(rows, y, strict=True)]
    random.Random(seed).shuffle(table)
    merged = refreg.fit(refreg.moments_of(table[3:]) + refreg.moments_of(table[:3]))
    assert (merged.beta, merged.sse) == (fit.beta, fit.sse)
    expected = fit.render("json"), fit.residuals, fit.leverage
    monkeypatch.setattr("refreg.rows.CHUNK_ROWS", 3)
    chunked = refreg.fit(rows, y)
    assert (chunked.render("json"), chunked.residuals, chunked.leverage) == expected


def test_shifting_and_scaling():
    a, b, c, d = Fraction(-7, 3), 10**30, Fraction(1, 10**20), 5
    x, y = [a * v + b for v in X], [c * v + d for v in Y]
    before, after = refreg.fit(X, Y), refreg.fit(x, y)
    assert after.slope == before.slope * c / a
    assert after.predict(a * 4 + b) == c * before.predict(4) + d
    assert (after.sse, after.r_squared) == (c**2 * before.sse, before.r_squared)
    assert (after.t_values["x"], after.leverage) == (-before.t_values["x"], before.leverage)
    assert after.p_values["x"] == before.p_values["x"] == before.f_p_value
    assert refreg.variance(x) == a**2 * Fraction(15, 2)
    assert refreg.covariance(x, y) == a * c * Fraction(61, 4)
    assert refreg.correlation(x, y) == -refreg.correlation(X, Y)
    assert refreg.standardize(y) == refreg.standardize(Y)


@pytest.mark.parametrize("loss", ["sse", "half-mse"])
def test_the_optimum_is_a_fixed_point_of_descent(loss):
    start = [Fraction(-1, 6), Fraction(61, 30)]
    run = refreg.trace(x=X, y=Y, loss=loss, rate=0.003, start=start, steps=3)
    assert dict(run[3].point) == refreg.fit(X, Y).coefficients


def test_a_whole_weight_repeats_a_row_and_zero_removes_it():
    repeated = refreg.fit([*X, 3, 3], [*Y, 8, 8])
    assert refreg.fit(X, Y, weights=[1, 3, 1, 1, 1]).beta == repeated.beta
    with_zero, without = refreg.fit([*X, 50], [*Y, 0], weights=[1] * 5 + [0]), refreg.fit(X, Y)
    assert (with_zero.n, with_zero.std_errors) == (5, without.std_errors)
    assert with_zero.bic.rounded(40) == without.bic.rounded(40)


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize(("offset", "noise"), [(0, 1), (1e9, 1), (0, 1e-13)])
@mpmath.workdps(150)
def test_mpmath_agrees_to_50_digits(seed, offset, noise):
    rows, y, options = problem(seed, offset, noise)
    fit = refreg.fit(rows, y, level="0.9", **options)
    x, y, w = (mpmath.matrix(part) for part in exactly(rows, y, options))
    n, p, weights = x.rows, x.cols, mpmath.diag(w)
    inverse = (x.T * weights * x) ** -1
    beta = inverse * x.T * weights * y
    centre = mpmath.fdot(w, y) / sum(w) * options["intercept"]
    sse, sst = ((r.T * weights * r)[0] for r in (y - x * beta, y - centre))
    variance, slopes = sse / (n - p), p - options["intercept"]
    critical = mpmath.findroot(lambda t: tail(t * t, 1, n - p) - real("0.1"), 2)

    def check(bounds, middle, spread):
        reach = critical * mpmath.sqrt(variance * spread)
        assert agrees(bounds.low, middle - reach) and agrees(bounds.high, middle + reach)

    for j, term in enumerate(fit.terms):
        error = mpmath.sqrt(variance * inverse[j, j])
        assert agrees(fit.coefficients[term], beta[j]) and agrees(fit.std_errors[term], error)
        assert agrees(fit.t_values[term], beta[j] / error)
        assert agrees(fit.p_values[term], tail((beta[j] / error) ** 2, 1, n - p))
        check(fit.confidence_intervals[term], beta[j], inverse[j, j])
    f = (sst - sse) / slopes / variance
    sigmas = (mpmath.sqrt(sse / n / weight) for weight in w)
    likelihood = sum(map(mpmath.log, map(mpmath.npdf, y, x * beta, sigmas)))
    assert agrees(fit.r_squared, 1 - sse / sst) and agrees(fit.residual_std, mpmath.sqrt(variance))
    assert agrees(fit.adjusted_r_squared, 1 - variance / sst * (n - options["intercept"]))
    assert agrees(fit.f_statistic, f) and agrees(fit.f_p_value, tail(f, slopes, n - p))
    assert agrees(fit.log_likelihood, likelihood) and agrees(fit.aic, 2 * (p + 1 - likelihood))
    assert agrees(fit.bic, mpmath.log(n) * (p + 1) - 2 * likelihood)
    spread, prediction = (x[0, :] * inverse * x[0, :].T)[0], fit.prediction(rows[0])
    assert agrees(fit.leverage[0], w[0] * spread)
    check(prediction.confidence_interval, (x * beta)[0], spread)
    check(prediction.prediction_interval, (x * beta)[0], 1 + spread)


@pytest.mark.parametrize("seed", range(6))
def test_statsmodels_agrees(seed):
    models = pytest.importorskip("statsmodels.regression.linear_model")
    rows, y, options = problem(seed)
    fit, matrix = refreg.fit(rows, y, **options), [[1.0] * options["intercept"] + r for r in rows]
    peer = models.WLS(y, matrix, options["weights"] or 1.0).fit()
    at, prediction = peer.get_prediction(matrix[:1], weights=1.0), fit.prediction(rows[0])
    # Its criteria leave σ out of the count unless they are told.
    criteria = [peer.info_criteria(name, dk_params=1) for name in ("aic", "bic")]
    for ours, theirs in [
        (fit.coefficients.values(), peer.params),
        (fit.std_errors.values(), peer.bse),
        (fit.t_values.values(), peer.tvalues),
        (fit.p_values.values(), peer.pvalues),
        (sum(fit.confidence_intervals.values(), ()), peer.conf_int().ravel()),
        ([fit.r_squared, fit.adjusted_r_squared], [peer.rsquared, peer.rsquared_adj]),
        ([fit.f_statistic, fit.f_p_value], [peer.fvalue, peer.f_pvalue]),
        ([fit.log_likelihood, fit.aic, fit.bic], [peer.llf, *criteria]),
        (fit.residuals, peer.resid),
        (prediction.confidence_interval, at.conf_int()[0]),
        (prediction.prediction_interval, at.conf_int(obs=True)[0]),
    ]:
        assert list(map(float, ours)) == pytest.approx(list(theirs), rel=1e-9, abs=0)


def reasons(*values):
    return " ".join(value.reason for value in values)


def test_a_perfect_fit_and_constant_y():
    fit = refreg.fit([1, 2, 3], [5, 7, 9])
    assert (fit.sse, fit.r_squared, fit.adjusted_r_squared, fit.std_errors["x"]) == (0, 1, 1, 0)
    assert fit.confidence_intervals["x"] == (2, 2)
    undefined = fit.t_values["x"], fit.p_values["x"], fit.f_statistic, fit.f_p_value, fit.aic
    assert reasons(*undefined).count("perfect") == 5
    flat = refreg.fit([1, 2, 3], [4, 4, 4])
    assert (flat.slope, flat.intercept) == (0, 4)
    assert reasons(flat.r_squared, flat.adjusted_r_squared).count("y is constant") == 2


def test_as_many_terms_as_points():
    fit = refreg.fit([0, 1, 2], [1, 2, 5], degree=2)
    assert (fit.coefficients, fit.leverage) == ({"intercept": 1, "x": 0, "x^2": 1}, [1, 1, 1])
    undefined = fit.std_errors["x"], fit.p_values["x"], fit.adjusted_r_squared, fit.f_p_value
    assert reasons(*undefined, *fit.prediction(3).prediction_interval).count("freedom") == 6


def test_an_aliased_column_changes_nothing_else():
    other = [1, 0, 0, 1, 4]
    fit = refreg.fit({"a": X, "b": [2 * x + 1 for x in X], "c": other}, Y)
    plain = refreg.fit({"a": X, "c": other}, Y)
    assert (fit.aliased, fit.rank, fit.leverage) == (["b"], 3, plain.leverage)
    assert reasons(fit.coefficients["b"], *fit.confidence_intervals["b"]).count("aliased") == 3
    assert (fit.std_errors["c"], fit.f_statistic) == (plain.std_errors["c"], plain.f_statistic)
    assert fit.prediction([4, 9, 2]).std_error == plain.prediction([4, 2]).std_error
    assert "breaks the relation" in reasons(fit.prediction([4, 0, 2]).std_error)


def test_ridge():
    fit = refreg.fit(X, Y, ridge=31)
    assert (fit.slope, fit.intercept) == (1, 5)  # Sxy/(Sxx + λ) = 61/61, through the means
    assert reasons(fit.std_errors["x"], fit.f_p_value, fit.bic).count("ridge") == 3
    twins = refreg.fit({"a": X, "b": X}, Y, ridge=1)
    assert (twins.coefficients["a"], twins.coefficients["b"], twins.rank) == (1, 1, 2)
    assert refreg.fit([3, 3], [1, 2], ridge=1).slope == 0


def test_coefficients_alone_never_invert(monkeypatch):
    monkeypatch.delattr(Symmetric, "inverse")
    monkeypatch.delattr(Symmetric, "inverse_diagonal")
    fit = refreg.fit(X, Y)
    assert (fit.coefficients["x"], fit.predict(5)) == (Fraction(61, 30), 10)


@pytest.mark.parametrize(
    ("predict", "count"),
    [([1, 2], 1), ([[1, 2], (1, 2)], 2), ({"b": 2, "a": 1}, 1), ("b=2,a=1", 1), (["1,2"], 1)],
)
def test_ways_to_give_points(predict, count):
    fit = refreg.fit({"a": [0, 1, 0], "b": [0, 0, 1]}, [0, 10, 1], predict=predict)
    assert fit.predictions == [12] * count


def test_a_fit_survives_pickling_and_later_changes_to_its_data():
    y = list(Y)
    fit = refreg.fit(X, y, predict=4)
    report, y[0] = str(fit), 99
    assert str(pickle.loads(pickle.dumps(fit))) == report
    assert fit.residuals[0] == Fraction(-9, 10)


def test_nan_is_refused_with_its_position():
    with pytest.raises(Error, match=r"y\[1\]"):
        refreg.fit([1, 2, 3], [1, float("nan"), 3])


def test_figures_can_be_pickled_and_equal_their_copies():
    first, second = (refreg.fit(X[::s], Y[::s], weights=[2] * 5, predict=4) for s in (1, -1))
    names = ["p_values", "confidence_intervals", "prediction_intervals"]
    assert all(getattr(first, name) == getattr(second, name) for name in names)
    plain = refreg.fit(X, Y)
    for value in (plain.aic, plain.bic, plain.p_values, plain.confidence_intervals):
        assert pickle.loads(pickle.dumps(value)) == value
    assert str(pickle.loads(pickle.dumps(first.aic))) == str(first.aic)
    assert plain.aic != plain.bic
    assert plain.aic != refreg.fit(X, [*Y[:-1], 20]).aic


def test_odd_arguments_are_read_or_refused():
    assert refreg.compare_lines(X, Y, iter(["x", "2t"])).best == ["2t"]
    with pytest.raises(Error, match="True or False"):
        refreg.fit(X, Y, intercept="no")
    with open(__file__) as file, pytest.raises(Error, match="open file"):
        refreg.fit(data=file)
    with pytest.raises(Error, match="there are no data"):
        refreg.fit(data={})
    with pytest.raises(Error, match="data="):
        refreg.fit("homes.csv")


def test_the_labels_of_frames_and_arrays_count():
    frame = pytest.importorskip("pandas").DataFrame({"a": X, "b": Y, "town": list("abcde")})
    model = refreg.fit("a", "b", data=frame.to_records(index=False), predict=frame)
    assert model.predictions == [Fraction(61 * x - 5, 30) for x in X]
    for call in (refreg.fit, refreg.correlation, lambda a, b: refreg.stats({"a": a, "b": b})):
        with pytest.raises(Error, match="different orders"):
            call(frame.a, frame.b.sort_values())
    assert refreg.fit(frame.a[:-1], frame.a[1:]).n == 4  # a lag pairs by position
