"""Faulty and sound implementations, written by a model from the table of operations alone.

FAULTY and SOUND map a name to (operation, function). Each base function is correct until its
first argument, `bug`, names a fault.
"""

import math
import struct
from functools import partial, reduce
from math import fsum, hypot, sqrt


def single(v):
    return struct.unpack("f", struct.pack("f", v))[0]


def dot(a, b):
    return fsum(u * v for u, v in zip(a, b, strict=False))


def average(x):
    return fsum(x) / len(x)


def centre(x):
    for _ in range(2):
        m = average(x)
        x = [v - m for v in x]
    return x


def squares(x):
    d = centre(x)
    return dot(d, d)


def clip(v, limit):
    return max(-limit, min(limit, v))


def t_tail(t, df):
    """Two-sided p-value, by the continued fraction of the incomplete beta function."""
    if t == 0 or math.isnan(t):
        return 1.0 if t == 0 else t
    a, b, x, rest = df / 2, 0.5, df / (df + t * t), t * t / (df + t * t)
    if x == 0:
        return 0.0
    flip = x > (a + 1) / (a + b + 2)
    if flip:
        a, b, x, rest = b, a, rest, x
    tail = 1.0
    for m in range(400, -1, -1):
        k = a + 2 * m
        even = (m + 1) * (b - m - 1) * x / ((k + 1) * (k + 2))
        tail = 1 - (a + m) * (a + b + m) * x / (k * (k + 1)) / (1 + even / tail)
    log_beta = math.lgamma(a) + math.lgamma(b) - math.lgamma(a + b)
    p = math.exp(a * math.log(x) + b * math.log(rest) - log_beta) / (a * tail)
    return 1 - p if flip else p


def t_test(estimate, error, df):
    return t_tail(estimate / error, df) if error else (0.0 if estimate else math.nan)


# Summaries


def mean(bug, x):
    if bug == "unweighted-page-means":
        x = [average(x[i : i + 1000]) for i in range(0, len(x), 1000)]
    if bug == "zeros-read-as-blank":
        x = list(filter(None, x))
    return {"mean": average(x)}


def merged_squares(x):
    if len(x) <= 128:
        return squares(x)
    left, right = x[: len(x) // 2], x[len(x) // 2 :]
    between = (average(left) - average(right)) ** 2 * len(x) / 4
    return merged_squares(left) + merged_squares(right) + between


def variance(bug, x, ddof=1):
    ss = squares(x)
    if bug == "merge-assumes-equal-halves":
        ss = merged_squares(x)
    if bug == "noise-floor-relative-to-mean" and ss < 2.0**-52 * dot(x, x):
        ss = 0.0
    if bug == "mean-held-in-real4":
        m = single(average(x))
        ss = fsum((v - m) ** 2 for v in x)
    if bug == "constant-check-max-starts-at-zero":
        ss = ss if max(0.0, *x) != max(0.0, min(x)) else 0.0
    v = ss / (len(x) - ddof)
    return {"variance": v, "stdev": sqrt(v)}


def population_variance(bug, x):
    return variance(bug, x, ddof=0)


def covariance(bug, x, y):
    if bug == "union-drops-duplicate-pairs":
        x, y = zip(*dict.fromkeys(zip(x, y, strict=False)), strict=False)
    n, dx, dy = len(x), centre(x), centre(y)
    if bug == "int32-divisor-overflows":
        divisor = (n * n * (n - 1) + 2**31) % 2**32 - 2**31
        return {"covariance": dot([n * v for v in dx], [n * v for v in dy]) / divisor}
    return {"covariance": dot(dx, dy) / (n - 1)}


def correlation(bug, x, y):
    dx, dy = centre(x), centre(y)
    r = dot(dx, dy) / (hypot(*dx) * hypot(*dy))
    if bug == "sign-from-extreme-points":
        r = math.copysign(r, y[x.index(max(x))] - y[x.index(min(x))])
    if bug == "snaps-to-one" and 1 - abs(r) < 1e-7:
        r = math.copysign(1.0, r)
    return {"correlation": r}


def rolling(bug, x, window):
    if not 1 <= window <= len(x):
        raise ValueError("no full window")
    means, sums = [], []
    for i in range(len(x) - window + 1):
        part = x[i : i + window]
        m, ss = average(part), squares(part)
        if i and bug == "downdate-remembers-spike":
            old, new = x[i - 1], part[-1]
            ss = max(0.0, sums[-1] + (new - old) * (new - m + old - means[-1]))
        if bug == "flat-run-counter-off-by-one" and window > 2 and len(set(part[1:])) == 1:
            m, ss = part[-1], 0.0
        means.append(m)
        sums.append(ss)
    return {"mean": means, "variance": [s / (window - 1) if window > 1 else math.nan for s in sums]}


def standardize(bug, x):
    if bug == "leaves-indicators-alone" and set(x) == {0.0, 1.0}:
        return {"z": list(x)}
    d = centre(x)
    sd = hypot(*d) / sqrt(len(x))
    return {"z": [clip(v / sd, 10.0 if bug == "clips-at-ten-sigma" else math.inf) for v in d]}


def score(bug, y, predicted):
    if bug == "floors-predictions-of-counts" and all(v >= 0 and v == int(v) for v in y):
        predicted = [max(0.0, v) for v in predicted]
    sse, total = fsum((a - b) ** 2 for a, b in zip(y, predicted, strict=False)), squares(y)
    r2 = 1 - sse / total if total else math.nan
    if bug == "r-squared-kept-within-one":
        r2 = clip(r2, 1.0)
    return {"sse": sse, "mse": sse / len(y), "r_squared": r2}


# Least squares


def householder(rows, y, pivot=False):
    """The triangle with the rotated y as its last column, the SSE and the column order."""
    cols = [list(c) for c in zip(*rows, strict=False)] + [list(y)]
    p = len(cols) - 1
    order = list(range(p))
    for k in range(p):
        if pivot:
            j = max(range(k, p), key=lambda j: hypot(*cols[j][k:]))
            cols[k], cols[j], order[k], order[j] = cols[j], cols[k], order[j], order[k]
        v = cols[k][k:]
        v[0] += math.copysign(hypot(*v), v[0])
        length = hypot(*v)
        v = [e / length for e in v]
        for c in cols[k:]:
            s = 2 * dot(v, c[k:])
            c[k:] = [e - s * u for e, u in zip(c[k:], v, strict=False)]
    return [[c[i] for c in cols] for i in range(p)], dot(cols[p][p:], cols[p][p:]), order


def givens(rows, y):
    p = len(rows[0])
    top, sse = [[0.0] * (p + 1) for _ in range(p)], 0.0
    for row, target in zip(rows, y, strict=False):
        row = [*row, target]
        for k in range(p):
            if row[k]:
                h = hypot(top[k][k], row[k])
                c, s, pairs = top[k][k] / h, row[k] / h, list(zip(top[k], row, strict=False))
                top[k], row = [c * a + s * b for a, b in pairs], [c * b - s * a for a, b in pairs]
        sse += row[p] ** 2
    return top, sse, list(range(p))


def gram_schmidt(rows, y):
    """The modified form, with y carried along as one more column."""
    cols = [list(c) for c in zip(*rows, strict=False)] + [list(y)]
    p, top = len(cols) - 1, []
    for k in range(p):
        length = hypot(*cols[k])
        q = [v / length for v in cols[k]]
        top.append([0.0] * k + [length] + [dot(q, c) for c in cols[k + 1 :]])
        for j in range(k + 1, p + 1):
            cols[j] = [v - top[k][j] * u for v, u in zip(cols[j], q, strict=False)]
    return top, dot(cols[p], cols[p]), list(range(p))


def back(top, right):
    p = len(top)
    b = [0.0] * p
    for i in reversed(range(p)):
        b[i] = (right[i] - dot(top[i][i + 1 : p], b[i + 1 :])) / top[i][i]
    return b


def fit(bug, rows, y, weights=None, intercept=True, factor=householder):
    w = [1.0] * len(y) if weights is None else weights
    if bug == "tiny-weights-dropped":
        least = 1e-8 * max(w)
        w = [v if v > least else 0.0 for v in w]
    kept = [i for i, v in enumerate(w) if v]
    if bug == "sparse-form-loses-zero-rows":
        kept = [i for i in kept if any(rows[i])]
    if bug == "stops-at-first-zero-weight" and 0.0 in w:
        kept = kept[: w.index(0.0)]
    rows, y, w = ([v[i] for i in kept] for v in (rows, y, w))
    design = [
        [sqrt(u) * v for v in [1.0] * intercept + list(r)] for r, u in zip(rows, w, strict=False)
    ]
    if not design or len(design) < len(design[0]):
        raise ValueError("too few rows")
    if bug == "square-matrix-transposed" and len(design) == len(design[0]):
        design = list(zip(*design, strict=False))
    top, sse, order = factor(design, [sqrt(u) * v for u, v in zip(w, y, strict=False)])
    p, b = len(top), back(top, [r[-1] for r in top])
    df = len(y) - p
    if bug == "whole-weights-taken-as-counts" and all(v == int(v) for v in w):
        df = int(sum(w)) - p
    if bug == "df-from-distinct-rows":
        df = len(set(map(tuple, rows))) - p
    inverse = [back(top, [float(i == j) for i in range(p)]) for j in range(p)]
    errors = [
        hypot(*r) * sqrt(sse / df) if df > 0 else math.nan for r in zip(*inverse, strict=False)
    ]
    b, errors = ([v[order.index(j)] for j in range(p)] for v in (b, errors))
    if bug == "zapsmall-coefficients":
        b = [v if abs(v) > 1e-7 * max(map(abs, b)) else 0.0 for v in b]
    if bug == "columns-sorted-as-text":
        names = sorted(range(p), key=lambda j: f"x{j}")
        b, errors = [b[j] for j in names], [errors[j] for j in names]
    for _ in range(2 * intercept):
        m = dot(w, y) / fsum(w)
        y = [v - m for v in y]
    total = dot(w, [v * v for v in y])
    return {
        "coefficients": b,
        "std_errors": errors,
        "sse": sse,
        "p_values": [t_test(v, e, df) for v, e in zip(b, errors, strict=False)],
        "r_squared": 1 - sse / total if total else math.nan,
    }


def origin_fit(bug, rows, y, factor=householder):
    return fit(bug, rows, y, intercept=False, factor=factor)


def line(bug, x, y):
    dx, dy, df = centre(x), centre(y), len(x) - 2
    sxx, syy = dot(dx, dx), dot(dy, dy)
    slope = dot(dx, dy) / sxx
    if bug == "even-spacing-judged-from-ends" and df > 1:
        step = (x[-1] - x[0]) / (len(x) - 1)
        if x[1] - x[0] == step == x[-1] - x[-2]:
            index = centre(range(len(x)))
            slope = dot(index, dy) / dot(index, index) / step
    sse = fsum((b - slope * a) ** 2 for a, b in zip(dx, dy, strict=False))
    error = sqrt(sse / df / sxx) if df else math.nan
    p = t_test(slope, error, min(df, 1000) if bug == "df-capped-at-table-end" else df)
    if bug == "p-floored-at-epsilon":
        p = max(p, 2.0**-52)
    return {
        "intercept": average(y) - slope * average(x),
        "slope": slope,
        "p_value": p,
        "slope_std_error": error,
        "r_squared": 1 - sse / syy if syy else math.nan,
    }


def ridge(bug, rows, y, penalty, factor=householder):
    p = len(rows[0])
    if bug == "wide-path-penalizes-intercept" and p >= len(y):
        extra = [[sqrt(penalty) * (i == j) for j in range(p + 1)] for i in range(p + 1)]
        top = factor([[1.0, *r] for r in rows] + extra, [*y] + [0.0] * (p + 1))[0]
    else:
        if bug == "penalty-floored-for-safety":
            penalty = max(penalty, 1e-6)
        extra = [[0.0] + [sqrt(penalty) * (i == j) for j in range(p)] for i in range(p)]
        top = factor([[1.0, *r] for r in rows] + extra, [*y] + [0.0] * p)[0]
    return {"coefficients": back(top, [r[-1] for r in top])}


# Descent


def cost(bug, rows, y, loss, point, count=None):
    if bug == "unrolled-dot-drops-remainder" and len(point) > 8:
        used = point[: len(point) // 4 * 4]
    else:
        used = point
    design = [[1.0, *r] for r in rows]
    r = [
        fsum([*(a * b for a, b in zip(row, used, strict=False)), -v])
        for row, v in zip(design, y, strict=False)
    ]
    if bug == "zero-targets-masked-as-padding":
        r = [e if v else 0.0 for e, v in zip(r, y, strict=False)]
    scale = (0.5 if "half" in loss else 1.0) / ((count or len(y)) if "mse" in loss else 1)
    sse = dot(r, r)
    if bug == "expanded-square":
        fitted = [dot(row, point) for row in design]
        sse = max(0.0, dot(y, y) - 2 * dot(y, fitted) + dot(fitted, fitted))
    gradient = [2 * scale * dot(c, r) for c in zip(*design, strict=False)]
    if bug == "constant-columns-frozen":
        gradient[1:] = [
            g if len(set(c)) > 1 else 0.0
            for g, c in zip(gradient[1:], zip(*rows, strict=False), strict=False)
        ]
    return {"cost": scale * sse, "gradient": gradient}


def horner(coefficients, x):
    return reduce(lambda total, c: total * x + c, reversed(coefficients), 0.0)


def minimize(bug, polynomial, start, rate, steps):
    slope = [k * c for k, c in enumerate(polynomial)][1:]
    if bug == "tiny-leading-terms-trimmed":
        while slope and abs(slope[-1]) < 1e-8 * max(map(abs, slope)):
            slope.pop()
    points = [start]
    for _ in range(steps):
        x = points[-1]
        g = horner(slope, x)
        if bug == "power-by-exp-log-skips-zero" and x == 0:
            g = 0.0
        new = x - rate * g
        if bug == "two-cycle-broken-by-midpoint" and points[-2:-1] == [new]:
            new = (x + new) / 2
        if bug == "stops-when-value-stalls" and math.isclose(
            horner(polynomial, new), horner(polynomial, x), rel_tol=1e-12
        ):
            new = x
        if bug == "step-limited-to-trust-radius":
            new = x - clip(rate * g, 100 * max(1.0, abs(x)))
        points.append(new)
    return {"points": points, "final": points[-1]}


def batch(bug, n, size, step):
    """The row numbers of one step."""
    if bug == "oversize-batch-wraps" and size > n:
        return [i % n for i in range(size)]
    count = -(-n // size)
    if bug == "lone-last-row-joins-previous" and n % size == 1 and count > 1:
        k = step % (count - 1)
        return range(k * size, n if k == count - 2 else (k + 1) * size)
    if bug == "batch-counter-is-one-byte":
        step %= 256
    if bug == "empty-batch-when-size-divides":
        count = n // size + 1
    k = step % count
    if bug == "later-epochs-skip-first-batch" and step >= 2 * count > 2:
        k = 1 + (step - 2 * count) % (count - 1)
    return range(k * size, min(n, (k + 1) * size))


def descend(bug, rows, y, loss, start, rate, steps, momentum=0.0, size=None, nesterov=False):
    n, w, b, mu = len(y), list(start), [0.0] * len(start), momentum
    if bug == "thread-chunks-drop-remainder" and n >= 512:
        n -= n % 4
    if bug == "momentum-capped":
        mu = min(mu, 0.99)
    if bug == "zero-momentum-means-default":
        mu = mu or 0.9
    if bug == "rate-capped-at-one":
        rate = min(rate, 1.0)
    if bug == "steps-capped-at-default-limit":
        steps = min(steps, 1000)
    points, losses = [w], [cost(bug, rows, y, loss, w)["cost"]]
    for step in range(steps):
        picked = batch(bug, n, size, step) if size else range(n)
        if bug == "batch-keyed-by-features":
            picked = list({tuple(rows[i]): i for i in picked}.values())
        g = [0.0] * len(w)
        if picked:
            count = size if bug == "only-batch-divided-by-nominal-size" and size > n else None
            part = [rows[i] for i in picked], [y[i] for i in picked]
            g = cost(bug, *part, loss, w, count)["gradient"]
        if bug == "gradient-norm-clipped" and hypot(*g) > 1e6:
            g = [v * 1e6 / hypot(*g) for v in g]
        if bug == "small-gradients-flushed":
            g = [v if abs(v) > 1e-12 else 0.0 for v in g]
        if bug == "buffer-reset-each-hundred-steps" and step % 100 == 0:
            b = [0.0] * len(w)
        if (
            bug == "restart-after-ten-rises"
            and step >= 10
            and all(u < v for u, v in zip(losses[-11:], losses[-10:], strict=False))
        ):
            b = [0.0] * len(w)
        b = [mu * u + v for u, v in zip(b, g, strict=False)]
        move = [v + mu * u for u, v in zip(b, g, strict=False)] if nesterov else b
        if bug == "sparse-update-skips-zero-gradient":
            move = [u if v else 0.0 for u, v in zip(move, g, strict=False)]
        new = [u - rate * v for u, v in zip(w, move, strict=False)]
        if bug == "tiny-weights-pruned":
            new = [v if abs(v) > 1e-10 * max(map(abs, new)) else 0.0 for v in new]
        if bug == "stops-when-loss-is-small" and losses[-1] < 1e-10:
            new = w
        value = cost(bug, rows, y, loss, new)["cost"]
        if bug == "rate-halved-on-blow-up" and value > 1000 * losses[0]:
            rate /= 2
        w = new
        points.append(w)
        losses.append(value)
    if bug == "final-is-best-so-far":
        w = points[min(range(len(points)), key=lambda i: (losses[i], -i))]
    return {"points": points, "final": w, "losses": losses}


BASES = {
    "mean": mean,
    "variance": variance,
    "population_variance": population_variance,
    "covariance": covariance,
    "correlation": correlation,
    "rolling": rolling,
    "standardize": standardize,
    "score": score,
    "line": line,
    "fit": fit,
    "origin_fit": origin_fit,
    "weighted_fit": fit,
    "ridge": ridge,
    "cost": cost,
    "minimize": minimize,
    "descent": descend,
    "momentum": descend,
    "nesterov": partial(descend, nesterov=True),
    "minibatch": descend,
}

BUGS = {
    "mean": "unweighted-page-means zeros-read-as-blank",
    "variance": "merge-assumes-equal-halves noise-floor-relative-to-mean",
    "population_variance": "mean-held-in-real4 constant-check-max-starts-at-zero",
    "covariance": "union-drops-duplicate-pairs int32-divisor-overflows",
    "correlation": "sign-from-extreme-points snaps-to-one",
    "rolling": "downdate-remembers-spike flat-run-counter-off-by-one",
    "standardize": "leaves-indicators-alone clips-at-ten-sigma",
    "score": "floors-predictions-of-counts r-squared-kept-within-one",
    "line": "even-spacing-judged-from-ends df-capped-at-table-end p-floored-at-epsilon",
    "fit": "df-from-distinct-rows zapsmall-coefficients columns-sorted-as-text",
    "origin_fit": "sparse-form-loses-zero-rows square-matrix-transposed",
    "weighted_fit": "tiny-weights-dropped stops-at-first-zero-weight whole-weights-taken-as-counts",
    "ridge": "wide-path-penalizes-intercept penalty-floored-for-safety",
    "cost": "expanded-square zero-targets-masked-as-padding",
    "minimize": """tiny-leading-terms-trimmed power-by-exp-log-skips-zero stops-when-value-stalls
        two-cycle-broken-by-midpoint step-limited-to-trust-radius""",
    "descent": """unrolled-dot-drops-remainder constant-columns-frozen thread-chunks-drop-remainder
        rate-capped-at-one steps-capped-at-default-limit stops-when-loss-is-small
        rate-halved-on-blow-up""",
    "momentum": """momentum-capped buffer-reset-each-hundred-steps restart-after-ten-rises
        sparse-update-skips-zero-gradient final-is-best-so-far""",
    "nesterov": """zero-momentum-means-default gradient-norm-clipped small-gradients-flushed
        tiny-weights-pruned expanded-square""",
    "minibatch": """oversize-batch-wraps lone-last-row-joins-previous batch-counter-is-one-byte
        empty-batch-when-size-divides later-epochs-skip-first-batch batch-keyed-by-features
        only-batch-divided-by-nominal-size""",
}

FAULTY = {f"{op}/{bug}": (op, partial(BASES[op], bug)) for op in BUGS for bug in BUGS[op].split()}


# Sound implementations


def mean_by_two_sum(x):
    high = low = 0.0
    for v in sorted(x, key=abs):
        total = high + v
        part = total - high
        high, low = total, low + ((high - (total - part)) + (v - part))
    return {"mean": (high + low) / len(x)}


def variance_by_helmert(x):
    total, contrasts = 0.0, []
    for k, v in enumerate(centre(x)):
        if k:
            contrasts.append((total - k * v) / sqrt(k * (k + 1)))
        total += v
    sd = hypot(*contrasts) / sqrt(len(x) - 1)
    return {"variance": sd * sd, "stdev": sd}


def variance_by_sorted_gaps(x):
    """The sum of all squared differences, built from non-negative terms only."""
    if not x:
        raise ValueError("no data")
    x, first, second, sums = sorted(x), 0.0, 0.0, []
    for k in range(1, len(x)):
        gap = x[k] - x[k - 1]
        first, second = first + k * gap, second + gap * (2 * first + k * gap)
        sums.append(second)
    v = fsum(sums) / len(x) ** 2
    return {"variance": v, "stdev": sqrt(v)}


def covariance_about_medians(x, y):
    if len(x) < 2:
        raise ValueError("too few rows")
    n = len(x)
    mx, my = sorted(x)[n // 2], sorted(y)[n // 2]
    dx, dy = [v - mx for v in x], [v - my for v in y]
    return {"covariance": (dot(dx, dy) - fsum(dx) * fsum(dy) / n) / (n - 1)}


def correlation_of_unit_vectors(x, y):
    dx, dy = centre(x), centre(y)
    nx, ny = hypot(*dx), hypot(*dy)
    return {"correlation": dot([v / nx for v in dx], [v / ny for v in dy])}


def minimize_in_complex(polynomial, start, rate, steps):
    """The real part carries the value and the imaginary part the derivative."""
    points = [start]
    for _ in range(steps):
        x, z = points[-1], 0j
        for c in reversed(polynomial):
            z = complex(z.real * x + c, z.imag * x + z.real)
        points.append(x - rate * z.imag)
    return {"points": points, "final": points[-1]}


def by_velocity(rows, y, loss, start, rate, steps, momentum=0.0, size=None, nesterov=False):
    """The rate is folded into a velocity, and the batches wait in a rotating queue."""
    size = size or len(y)
    queue = [(rows[i : i + size][::-1], y[i : i + size][::-1]) for i in range(0, len(y), size)]
    points, velocity = [list(start)], [0.0] * len(start)
    for _ in range(steps):
        push = [-rate * g for g in cost(None, *queue[0], loss, points[-1])["gradient"]]
        queue.append(queue.pop(0))
        velocity = [momentum * v + u for v, u in zip(velocity, push, strict=False)]
        move = (
            [momentum * v + u for v, u in zip(velocity, push, strict=False)]
            if nesterov
            else velocity
        )
        points.append([w + v for w, v in zip(points[-1], move, strict=False)])
    losses = [cost(None, rows, y, loss, w)["cost"] for w in points]
    return {"points": points, "final": points[-1], "losses": losses}


SOUND = {
    f"{op}/{style}": (op, function)
    for op, style, function in [
        ("mean", "sorted-two-sum", mean_by_two_sum),
        ("variance", "helmert-contrasts", variance_by_helmert),
        ("population_variance", "sorted-gaps", variance_by_sorted_gaps),
        ("covariance", "about-medians", covariance_about_medians),
        ("correlation", "unit-vectors", correlation_of_unit_vectors),
        ("rolling", "each-window-centred-twice", partial(rolling, None)),
        ("line", "centred-twice", partial(line, None)),
        ("fit", "streaming-givens", partial(fit, None, factor=givens)),
        ("origin_fit", "augmented-gram-schmidt", partial(origin_fit, None, factor=gram_schmidt)),
        (
            "weighted_fit",
            "pivoted-householder",
            partial(fit, None, factor=partial(householder, pivot=True)),
        ),
        ("ridge", "givens-on-extra-rows", partial(ridge, None, factor=givens)),
        ("minimize", "dual-numbers", minimize_in_complex),
        ("momentum", "velocity", by_velocity),
        ("nesterov", "velocity", partial(by_velocity, nesterov=True)),
        ("minibatch", "rotating-queue", by_velocity),
    ]
}
