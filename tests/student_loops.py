"""Descent as learners write it, in floats and apart from the package, with one slip at a time."""

import random

SCALES = {
    "sse": lambda n: 2,
    "half-sse": lambda n: 1,
    "mse": lambda n: 2 / n,
    "half-mse": lambda n: 1 / n,
}
SLIPS = [
    "sequential-update",
    "wrong-sign",
    "factor-of-two",
    "sum-for-mean",
    "extra-mean",
    "divides-by-columns",
    "gradient-not-reset",
    "stale-residuals",
    "broadcast-residuals",
    "x-missing",
    "squared-error-as-gradient",
    "intercept-updated-twice",
    "intercept-not-updated",
    "integer-division",
    "error-adds",
    "loss-on-another-scale",
]
UNCATALOGUED = ["last-row-skipped", "clipped", "decaying-rate", "absolute-error", "weight-decay"]


def descend(rows, y, start, rate, steps, loss="half-mse", slip=None):
    """The points and the losses, each from step 0."""
    rows, n, w = [[1.0, *row] for row in rows], len(y), list(start)
    scale = SCALES[loss](n) * {
        "factor-of-two": 2,
        "sum-for-mean": n,
        "extra-mean": 1 / n,
        "divides-by-columns": n / len(w),
        "integer-division": 1 // n,
        "wrong-sign": -1,
    }.get(slip, 1)

    def residuals(w):
        predicted = [sum(a * b for a, b in zip(w, row, strict=True)) for row in rows]
        if slip == "broadcast-residuals":
            return [sum(p - t for t in y) / n for p in predicted]
        sign = 1 if slip == "error-adds" else -1
        return [p + sign * t for p, t in zip(predicted, y, strict=True)]

    def cost(w):
        errors = residuals(w)
        if slip == "broadcast-residuals":
            errors = [(e + sum(y) / n - t) / n**0.5 for e in errors for t in y]
        twice = 2 if slip == "loss-on-another-scale" else 1
        return twice * SCALES[loss](n) / 2 * sum(e * e for e in errors)

    def slope(errors, j):
        if slip == "squared-error-as-gradient":
            errors = [e * e for e in errors]
        if slip == "absolute-error":
            errors = [(e > 0) - (e < 0) for e in errors]
        used = rows[:-1] if slip == "last-row-skipped" else rows
        column = 0 if slip == "x-missing" else j
        total = scale * sum(e * row[column] for e, row in zip(errors, used, strict=False))
        return max(-1.0, min(total, 1.0)) if slip == "clipped" else total

    points, losses, gradient, first = [list(w)], [cost(w)], [0.0] * len(w), residuals(w)
    for k in range(steps):
        errors = first if slip == "stale-residuals" else residuals(w)
        for j in range(len(w)):
            if slip == "sequential-update":
                errors = residuals(w)
            gradient[j] = slope(errors, j) + (gradient[j] if slip == "gradient-not-reset" else 0)
            gradient[j] += 0.05 * w[j] if slip == "weight-decay" else 0
            times = {"intercept-updated-twice": 2, "intercept-not-updated": 0}.get(slip, 1)
            pace = rate / (1 + k) if slip == "decaying-rate" else rate
            w[j] -= (times if j == 0 else 1) * pace * gradient[j]
        points.append(list(w))
        losses.append(cost(w))
    return points, losses


def random_problem(seed):
    """Uncentred data, a start off the origin, and a rate that suits the half-mse."""
    rng = random.Random(seed)
    n, p = rng.choice([5, 7, 11, 23]), rng.choice([1, 1, 2, 3])
    rows = [[round(rng.uniform(0.5, 6), 2) for _ in range(p)] for _ in range(n)]
    y = [round(3 + sum(row) * rng.uniform(1, 3), 2) for row in rows]
    return rows, y, [round(rng.uniform(-1, 1), 1) for _ in range(p + 1)], 0.004
