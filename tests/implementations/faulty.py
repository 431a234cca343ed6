"""Faulty implementations. Each is a sound one with a single piece changed."""

import math
import random
import statistics
import struct

from implementations import sound
from implementations.sound import Library, centred, dot, forward, with_ones

S = Library()


def single(value):
    if isinstance(value, list):
        return [single(entry) for entry in value]
    return struct.unpack("f", struct.pack("f", value))[0]


def changed(**methods):
    return type("Changed", (Library,), methods)()


def raw_sums(total, x, y):
    return dot(total, x, y) - total(x) * total(y) / len(x)


def normal_equations(total, columns):
    """Cholesky's factor of XᵀX."""
    triangle = []
    for column in columns:
        shares = []
        for other, above in zip(columns, triangle, strict=False):
            shares.append((dot(total, other, column) - dot(total, above, shares)) / above[-1])
        rest = dot(total, column, column) - dot(total, shares, shares)
        triangle.append([*shares, math.sqrt(max(rest, 0))])
    return triangle


class Textbook(Library):
    """Every formula is right, and none is stable."""

    def __init__(self):
        super().__init__(scatter=raw_sums, factor=normal_equations)

    @staticmethod
    def tail(t, df):
        return 2 * (1 - (1 - sound.student(t, df) / 2))

    def line(self, x, y):
        slope, r = self.scatter(x, y) / self.scatter(x, x), self.correlation(x, y)
        error = math.sqrt((1 - r * r) * self.scatter(y, y) / self.scatter(x, x) / (len(x) - 2))
        p = self.tail(slope / error, len(x) - 2)
        return self.mean(y) - slope * self.mean(x), slope, r * r, error, p

    def weighted_fit(self, rows, y, weights):
        return super().weighted_fit(rows, y, weights, len(y) - len(rows[0]) - 1)

    def rolling(self, x, window):
        total, squares, means, variances = 0.0, 0.0, [], []
        for i, value in enumerate(x):
            left = x[i - window] if i >= window else 0.0
            total, squares = total + value - left, squares + value * value - left * left
            means.append(total / window)
            variances.append((squares - total * total / window) / (window - 1))
        return means[window - 1 :], variances[window - 1 :]

    def cost(self, rows, y, loss, point):
        fitted = [self.dot([1.0, *row], point) for row in rows]
        sse = self.dot(y, y) - 2 * self.dot(y, fitted) + self.dot(fitted, fitted)
        scale = (0.5 if loss.startswith("half") else 1) / (len(y) if "mse" in loss else 1)
        return scale * sse, super().cost(rows, y, loss, point)[1]


def blocks(x, size):
    return [x[i : i + size] for i in range(0, len(x), size)]


def line_with(change):
    names = ["intercept", "slope", "r_squared", "slope_std_error", "p_value"]
    return lambda x, y: change(dict(zip(names, S.line(x, y), strict=True)), x, y)


def slope_is(slope):
    return lambda x, y: (S.mean(y) - slope(x, y) * S.mean(x), slope(x, y))


def cut_off(tolerance):
    """Columns whose pivot is small beside the largest get a coefficient of 0."""

    def fit(rows, y):
        columns = with_ones(rows)
        pivots = [abs(column[k]) for k, column in enumerate(S.solve(columns, y)[2])]
        kept = [k for k, pivot in enumerate(pivots) if pivot > tolerance * max(pivots)]
        beta = dict(zip(kept, S.solve([columns[k] for k in kept], y)[0], strict=True))
        return [beta.get(k, 0.0) for k in range(len(columns))]

    return fit


def one_at_a_time(rows, y):
    slopes = [S.scatter(c, y) / S.scatter(c, c) for c in with_ones(rows)[1:]]
    return [S.mean(y) - S.dot(slopes, map(S.mean, with_ones(rows)[1:])), *slopes]


def standardized(rows):
    return [list(row) for row in zip(*map(S.standardize, with_ones(rows)[1:]), strict=True)]


def gradient_is(change):
    """Descent with `change(gradient, rows, y, point)` in place of the gradient."""

    def cost(self, rows, y, loss, point):
        value, gradient = S.cost(rows, y, loss, point)
        return value, change(gradient, rows, y, point)

    return changed(cost=cost)


def update_is(change):
    """Descent with some of the update's arguments replaced."""

    def update(self, *values):
        names = ["point", "velocity", "gradient", "rate", "mu", "ahead", "step"]
        arguments = dict(zip(names, values, strict=True))
        return S.update(**arguments | change(**arguments))

    return changed(update=update)


def loop(step):
    """Descent from `step(points, gradient, rate)`, which gives the next point."""

    def descent(rows, y, loss, start, rate, steps):
        points = [start]
        for _ in range(steps):
            points.append(step(points, lambda point: S.cost(rows, y, loss, point)[1], rate))
        return points

    return descent


def moved(point, gradient, rate):
    return [w - rate * g for w, g in zip(point, gradient, strict=True)]


def sequential(points, gradient, rate):
    point = list(points[-1])
    for j in range(len(point)):
        point[j] -= rate * gradient(point)[j]
    return point


def steps_are(change):
    return lambda rows, y, loss, start, rate, steps: {
        "final": S.descent(rows, y, loss, start, rate, change(steps))[1]
    }


def batch_is(choose):
    def batch(self, rows, y, size, step):
        chosen = choose(len(y), size, step)
        return [rows[i] for i in chosen], [y[i] for i in chosen]

    return changed(batch=batch).minibatch


def broadcast(gradient, rows, y, point):
    right = S.cost(rows, y, "sse", point)[1]
    wrong = S.cost(rows, [S.mean(y)] * len(y), "sse", point)[1]
    return [g * b / a if a else g for g, a, b in zip(gradient, right, wrong, strict=True)]


def needs(count, function):
    def guarded(x, *more):
        if len(x) < count:
            raise ValueError("too few rows")
        return function(x, *more)

    return guarded


T = Textbook()

# fmt: off
FAULTY = {
    "mean": {
        "over n - 1": lambda x: sum(x) / (len(x) - 1),
        "integer division": lambda x: sum(x) // len(x),
        "integer division of whole numbers": lambda x: (
            sum(x) // len(x) if all(v.is_integer() for v in x) else S.mean(x)),
        "single-precision total": lambda x: single(sum(x)) / len(x),
        "zeros skipped": lambda x: S.mean([v for v in x if v] or x),
        "repeats dropped": lambda x: S.mean(list(set(x))),
        "mean of block means": lambda x: S.mean([S.mean(b) for b in blocks(x, 4096)]),
        "twelve places": lambda x: round(S.mean(x), 12),
        "remainder of a long loop": lambda x: (
            forward(x[: len(x) // 8 * 8] if len(x) > 128 else x) / len(x)),
    },
    "variance": {
        "over n": S.population_variance,
        "over n when long": lambda x: S.variance(x, len(x) <= 30),
        "raw sums": T.variance,
        "single-precision inputs": lambda x: S.variance(single(x)),
        "the standard deviation": lambda x: S.variance(x)[1],
        "an epsilon": lambda x: S.variance(x)[0] + 1e-30,
        "a floor at zero": lambda x: v if (v := S.variance(x)[0]) > 1e-14 else 0,
        "blocks merged without their means": lambda x: (
            sum(S.scatter(b, b) for b in blocks(x, 1024)) / (len(x) - 1)),
        "a sample of the rows": lambda x: S.variance(x[:2000]),
        "outliers trimmed": lambda x: S.variance(
            [v for v in x if abs(v - S.mean(x)) <= 3 * S.variance(x)[1]]),
        "refuses two rows": needs(3, S.variance),
    },
    "population_variance": {"over n - 1": S.variance, "raw sums": T.population_variance},
    "covariance": {
        "over n": lambda x, y: S.scatter(x, y) / len(x),
        "raw sums": T.covariance,
        "only x centred": lambda x, y: S.dot(centred(forward, x), y) / (len(x) - 1),
        "absolute": lambda x, y: abs(S.covariance(x, y)),
        "x sorted alone": lambda x, y: S.covariance(sorted(x), y),
    },
    "correlation": {
        "root of r squared": lambda x, y: abs(S.correlation(x, y)),
        "raw sums": T.correlation,
        "mixed divisors": lambda x, y: S.correlation(x, y) * (len(x) - 1) / len(x),
        "uncentred": lambda x, y: S.dot(x, y) / math.hypot(*x) / math.hypot(*y),
        "snapped to one": lambda x, y: (
            round(r) if abs(r := S.correlation(x, y)) > 0.99 else r),
        "an epsilon": lambda x, y: (
            S.scatter(x, y) / (math.sqrt(S.scatter(x, x) * S.scatter(y, y)) + 1e-30)),
    },
    "rolling": {
        "a running total": T.rolling,
        "last window lost": lambda x, window: S.rolling(x, window)[0][:-1],
        "partial windows": lambda x, window: [
            S.mean(x[max(i - window, 0) : i]) for i in range(1, len(x) + 1)],
        "over n": lambda x, window: {
            "variance": [v * (window - 1) / window for v in S.rolling(x, window)[1]]},
        "odd windows only": lambda x, window: S.rolling(x, window | 1),
    },
    "standardize": {
        "over the variance": lambda x: [z / S.variance(x, 0)[1] for z in S.standardize(x)],
        "raw sums": T.standardize,
        "clipped": lambda x: [max(-3, min(z, 3)) for z in S.standardize(x)],
        "an epsilon": lambda x: [
            d / (s + 1e-8) for s in [S.variance(x, 0)[1]] for d in centred(forward, x)],
    },
    "score": {
        "arguments swapped": lambda y, predicted: S.score(predicted, y),
        "r squared as a correlation": lambda y, p: {"r_squared": S.correlation(y, p) ** 2},
        "r squared clipped": lambda y, p: {"r_squared": max(S.score(y, p)[2], 0)},
        "explained variance": lambda y, p: {"r_squared": 1 - S.variance(
            [a - b for a, b in zip(y, p, strict=True)])[0] / S.variance(y)[0]},
        "expanded": lambda y, p: S.dot(y, y) - 2 * S.dot(y, p) + S.dot(p, p),
    },
    "line": {
        "raw sums": slope_is(lambda x, y: T.scatter(x, y) / T.scatter(x, x)),
        "mixed divisors": slope_is(lambda x, y: S.covariance(x, y) / S.variance(x, 0)[0]),
        "x and y swapped": lambda x, y: S.line(y, x),
        "no intercept": lambda x, y: (0, S.dot(x, y) / S.dot(x, x)),
        "two places": slope_is(lambda x, y: round(S.scatter(x, y), 2) / round(S.scatter(x, x), 2)),
        "wrong degrees of freedom": line_with(lambda v, x, y: {
            "slope_std_error": v["slope_std_error"] * math.sqrt((len(x) - 2) / (len(x) - 1))}),
        "standard error from r": lambda x, y: {"slope_std_error": math.sqrt(
            abs(1 - S.correlation(x, y) ** 2) * S.scatter(y, y) / S.scatter(x, x) / (len(x) - 2))},
        "one tail": line_with(lambda v, x, y: {"p_value": v["p_value"] / 2}),
        "p from 1 - cdf": line_with(lambda v, x, y: {"p_value": 1 - (1 - v["p_value"])}),
        "a floor under p": line_with(lambda v, x, y: {"p_value": max(v["p_value"], 1e-30)}),
        "normal past 30 rows": line_with(lambda v, x, y: v if len(x) <= 30 else {
            "p_value": 2 * statistics.NormalDist().cdf(-abs(v["slope"] / v["slope_std_error"]))}),
        "r for r squared": line_with(lambda v, x, y: {"r_squared": math.sqrt(v["r_squared"])}),
        "x as keys": lambda x, y: S.line(
            *map(list, zip(*dict(zip(x, y, strict=True)).items(), strict=True)) if x else (x, y)),
    },
    "fit": {
        "normal equations": T.fit,
        "plain Gram-Schmidt": lambda rows, y: Library(factor=lambda total, columns: (
            sound.gram_schmidt(total, columns, False))).solve(with_ones(rows), y)[0],
        "cut-off at 1e-6": cut_off(1e-6),
        "cut-off at 1e-15": cut_off(1e-15),
        "a little ridge": lambda rows, y: S.ridge(rows, y, 1e-15),
        "one column at a time": one_at_a_time,
        "left on the standardized scale": lambda rows, y: S.fit(standardized(rows), y),
        "ten columns at most": lambda rows, y: (
            S.fit([r[:10] for r in rows], y)["coefficients"] + [0] * (len(rows[0]) - 10)),
        "always n - 2 degrees": lambda rows, y: (
            S.report(with_ones(rows), y, S.scatter(y, y), len(y) - 2)),
        "uncentred r squared": lambda rows, y: S.report(with_ones(rows), y, S.dot(y, y)),
        "rank without the intercept": lambda rows, y: {"rank": len(rows[0])},
    },
    "origin_fit": {
        "centred r squared": lambda rows, y: S.report(with_ones(rows)[1:], y, S.scatter(y, y)),
        "slopes of a fit with one": lambda rows, y: S.fit(rows, y)["coefficients"][1:],
    },
    "weighted_fit": {
        "weights squared": lambda rows, y, w: S.weighted_fit(rows, y, [v * v for v in w]),
        "weights ignored": lambda rows, y, w: S.fit(rows, y),
        "weights normalized": lambda rows, y, w: S.weighted_fit(rows, y, [v / sum(w) for v in w]),
        "weights as counts": lambda rows, y, w: (
            S.weighted_fit(rows, y, w, sum(w) - len(rows[0]) - 1)),
        "a floor under weights": lambda rows, y, w: (
            S.weighted_fit(rows, y, [max(v, 1e-5) for v in w])),
    },
    "ridge": {
        "intercept penalized": lambda rows, y, penalty: S.ridge(rows, y, penalty, spared=0),
        "penalty times n": lambda rows, y, penalty: S.ridge(rows, y, penalty * len(y)),
        "penalty squared": lambda rows, y, penalty: S.ridge(rows, y, penalty**2),
        "zero means the default": lambda rows, y, penalty: S.ridge(rows, y, penalty or 1),
    },
    "cost": {
        "expanded": T.cost,
        "gradient halved": gradient_is(lambda g, *_: [v / 2 for v in g]).cost,
        "always halved": lambda rows, y, loss, w: S.cost(rows, y, "half-" + loss, w),
    },
    "minimize": {
        "wrong sign": lambda p, start, rate, steps: S.minimize(p, start, -rate, steps),
        "finite difference": changed(derivative=lambda self, p, x: sum(
            c * ((x + 1e-6) ** k - (x - 1e-6) ** k) for k, c in enumerate(p)) / 2e-6).minimize,
        "quadratics only": lambda p, *more: S.minimize(p[:3], *more),
        "highest term first": lambda p, *more: S.minimize(p[::-1], *more),
        "a step short": lambda p, start, rate, steps: S.minimize(p, start, rate, steps - 1)[-1],
    },
    "descent": {
        "sequential updates": loop(sequential),
        "wrong sign": update_is(lambda rate, **_: {"rate": -rate}).descent,
        "gradient not reset": update_is(lambda **_: {"mu": 1}).descent,
        "residuals computed once": loop(lambda ps, g, rate: moved(ps[-1], g(ps[0]), rate)),
        "broadcast": gradient_is(broadcast).descent,
        "x missing": gradient_is(lambda g, *_: [g[0]] * len(g)).descent,
        "intercept updated twice": gradient_is(lambda g, *_: [2 * g[0], *g[1:]]).descent,
        "intercept never updated": gradient_is(lambda g, *_: [0, *g[1:]]).descent,
        "1/n in integers": gradient_is(lambda g, *_: [0] * len(g)).descent,
        "clipped": gradient_is(lambda g, *_: [max(-1e6, min(v, 1e6)) for v in g]).descent,
        "stops when flat": gradient_is(lambda g, *_: [v * (abs(v) > 1e-12) for v in g]).descent,
        "single precision": gradient_is(lambda g, *_: single(g)).descent,
        "rate decays late": update_is(
            lambda rate, step, **_: {"rate": rate / (1 + (step >= 100))}).descent,
        "at most 1,000 steps": steps_are(lambda steps: min(steps, 1000)),
        "a step too many": steps_are(lambda steps: steps + 1),
        "start ignored": lambda rows, y, loss, start, *more: (
            S.descent(rows, y, loss, [0.0] * len(start), *more)),
    },
    "momentum": {
        "damped": update_is(
            lambda gradient, mu, **_: {"gradient": [(1 - mu) * g for g in gradient]}).momentum,
        "capped": update_is(lambda mu, **_: {"mu": min(mu, 0.95)}).momentum,
        "zero means the default": update_is(lambda mu, **_: {"mu": mu or 0.9}).momentum,
        "is Nesterov": S.nesterov,
    },
    "nesterov": {
        "is plain momentum": S.momentum,
        "restarted": update_is(lambda velocity, step, **_: {
            "velocity": [b * (step % 100 > 0) for b in velocity]}).nesterov,
    },
    "minibatch": {
        "short batch dropped": batch_is(lambda n, size, k: (
            blocks(range(n), size)[k % max(n // size, 1)])),
        "wraps around": batch_is(lambda n, size, k: [(k * size + i) % n for i in range(size)]),
        "first batch only": batch_is(lambda n, size, k: range(min(n, size))),
        "shuffled": batch_is(lambda n, size, k: random.Random(k).sample(range(n), min(n, size))),
    },
}

# These are right wherever the problem is ordinary.
FAULTY_AT_THE_EDGE = {
    "correlation/scale-1e100": S.correlation,
    "line/constant-0.1-x": slope_is(lambda x, y: S.scatter(x, y) / S.scatter(x, x)),
    "line/two-points": lambda x, y: S.line(x, y) if len(x) != 2 else {"slope_std_error": 0},
    "mean/empty": lambda x: S.mean(x) if x else 0,
    "variance/one-row": lambda x: S.variance(x) if len(x) > 1 else 0,
    "fit/sum-of-columns": S.fit,
    "weighted_fit/zero-weight": Textbook().weighted_fit,
    "descent/no-steps": steps_are(lambda steps: max(steps, 1)),
}
# fmt: on
