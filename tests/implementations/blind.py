"""Faulty and sound implementations, written by a model from the table of operations alone.

FAULTY and SOUND map a name to (operation, function). The base functions are correct as they
stand; most variants replace one of their steps.
"""

import math
import struct
from functools import partial
from itertools import accumulate
from math import fsum, hypot, sqrt


def single(v):
    return struct.unpack("f", struct.pack("f", v))[0]


def dot(a, b):
    return fsum(u * v for u, v in zip(a, b, strict=False))


def average(x):
    return x[0] if min(x) == max(x) else fsum(x) / len(x)


def centred(x):
    m = average(x)
    d = [v - m for v in x]
    rest = average(d)
    return [v - rest for v in d]


def squares(x):
    d = centred(x)
    return dot(d, d)


def chunks(x, size):
    return [x[i : i + size] for i in range(0, len(x), size)]


def pairwise(x):
    half = len(x) // 2
    return pairwise(x[:half]) + pairwise(x[half:]) if half else sum(x)


def whole(x):
    return all(v == int(v) for v in x)


# Summaries


def spread(x, ddof=1, ss=squares):
    v = ss(x) / (len(x) - ddof)
    return {"variance": v, "stdev": sqrt(v)}


def merged_squares(x, size=256, weight=lambda a, b: a * b / (a + b)):
    n, m, total = 0, 0.0, 0.0
    for part in chunks([v - x[0] for v in x], size):
        k, delta = len(part), average(part) - m
        total += squares(part) + delta * delta * weight(n, k)
        n += k
        m += delta * k / n
    return total


def covariance(x, y):
    return {"covariance": dot(centred(x), centred(y)) / (len(x) - 1)}


def correlation(x, y, norm=lambda a, b: sqrt(a) * sqrt(b)):
    return {"correlation": dot(centred(x), centred(y)) / norm(squares(x), squares(y))}


def filtered(function, keep):
    """Apply a function of x and y to the pairs that keep(pairs) leaves."""
    return lambda x, y: function(
        *map(list, zip(*keep(list(zip(x, y, strict=False))), strict=False))
    )


def rolling(x, window, ss=squares):
    parts = [x[i : i + window] for i in range(len(x) - window + 1)]
    return {
        "mean": [average(p) for p in parts],
        "variance": [ss(p) / (window - 1) if window > 1 else math.nan for p in parts],
    }


def rolling_downdate(x, window):
    m, ss = average(x[:window]), squares(x[:window])
    variances = [ss / (window - 1)]
    for old, new in zip(x, x[window:], strict=False):
        before, m = m, m + (new - old) / window
        ss = max(0.0, ss + (new - old) * (new - m + old - before))
        variances.append(ss / (window - 1))
    return {"variance": variances}


def rolling_prefix(x, window):
    sums = [0.0, *accumulate(x)]
    return {"mean": [(b - a) / window for a, b in zip(sums, sums[window:], strict=False)]}


def rolling_blocks(x, window):
    parts = [rolling(block, window) for block in chunks(x, max(1024, window))]
    return {key: [v for part in parts for v in part[key]] for key in ("mean", "variance")}


def standardize(x, scale=lambda x: sqrt(squares(x) / len(x)), after=lambda z: z):
    s = scale(x)
    return {"z": [after(v / s) for v in centred(x)]}


def score(y, predicted, r2=lambda errors, y: 1 - dot(errors, errors) / squares(y), mse=average):
    errors = [a - b for a, b in zip(y, predicted, strict=False)]
    return {
        "sse": dot(errors, errors),
        "mse": mse([e * e for e in errors]),
        "r_squared": r2(errors, y) if squares(y) else math.nan,
    }


# Least squares


def incomplete_beta(a, b, x, rest):
    """I_x(a, b) by Lentz's method; rest is 1 - x, computed without cancellation."""
    if x == 0:
        return 0.0
    if x > (a + 1) / (a + b + 2):
        return 1 - incomplete_beta(b, a, rest, x)
    c, d = 1.0, 1 / (1 - (a + b) * x / (a + 1))
    h = d
    for m in range(1, 1000):
        for term in (
            m * (b - m) * x / ((a + 2 * m - 1) * (a + 2 * m)),
            -(a + m) * (a + b + m) * x / ((a + 2 * m) * (a + 2 * m + 1)),
        ):
            d, c = 1 / (1 + term * d), 1 + term / c
            h *= c * d
        if abs(c * d - 1) < 3e-16:
            break
    log_beta = math.lgamma(a) + math.lgamma(b) - math.lgamma(a + b)
    return math.exp(a * math.log(x) + b * math.log(rest) - log_beta) * h / a


def student(t, df):
    return incomplete_beta(df / 2, 0.5, df / (df + t * t), t * t / (df + t * t))


def givens(matrix):
    """The triangular factor of a matrix, built one row at a time."""
    p = len(matrix[0])
    r = [[0.0] * p for _ in range(p)]
    for row in map(list, matrix):
        for j in range(p):
            if row[j]:
                h = hypot(r[j][j], row[j])
                c, s = r[j][j] / h, row[j] / h
                for k in range(j, p):
                    r[j][k], row[k] = c * r[j][k] + s * row[k], c * row[k] - s * r[j][k]
    return r


def gram_schmidt(matrix, modified=True):
    columns = [list(c) for c in zip(*matrix, strict=False)]
    r, basis = [[0.0] * len(columns) for _ in columns], []
    for k, original in enumerate(columns):
        v = original
        for j, q in enumerate(basis):
            r[j][k] = dot(q, v if modified else original)
            v = [a - r[j][k] * b for a, b in zip(v, q, strict=False)]
        r[k][k] = hypot(*v)
        basis.append([a / (r[k][k] or 1.0) for a in v])
    return r


def cholesky(matrix, jitter=0.0):
    columns = list(zip(*matrix, strict=False))
    p = len(columns)
    r = [[0.0] * p for _ in columns]
    for j in range(p):
        for k in range(j, p):
            v = dot(columns[j], columns[k]) - fsum(r[i][j] * r[i][k] for i in range(j))
            if k > j:
                r[j][k] = v / r[j][j]
            else:
                r[j][j] = sqrt(v + jitter if j < p - 1 else max(v, 0.0))
    return r


def back_substitute(r, b):
    x = [0.0] * len(b)
    for j in reversed(range(len(b))):
        x[j] = (b[j] - dot(r[j][j + 1 :], x[j + 1 :])) / r[j][j]
    return x


def truncated(r, b):
    floor = 1e-6 * max(r[j][j] for j in range(len(b)))
    return back_substitute(
        [
            [math.inf if j == k and v < floor else v for k, v in enumerate(row)]
            for j, row in enumerate(r)
        ],
        b,
    )


def fit(
    rows,
    y,
    weights=None,
    intercept=True,
    factor=givens,
    solve=back_substitute,
    count=lambda w: sum(v > 0 for v in w),
    tail=student,
    total=None,
):
    w = weights or [1.0] * len(y)
    matrix = [
        [sqrt(u) * v for v in [1.0] * intercept + [*row, target]]
        for row, target, u in zip(rows, y, w, strict=False)
    ]
    r, p = factor(matrix), len(matrix[0]) - 1
    beta = solve(r, [row[p] for row in r[:p]])
    sse, df = r[p][p] * r[p][p], count(w) - p
    if df < 0:
        raise ValueError("more coefficients than observations")
    d = centred(y) if intercept else y
    m = dot(w, d) / fsum(w) if intercept else 0.0
    sst = total(y, w) if total else dot(w, [(v - m) ** 2 for v in d])
    inverse = [back_substitute(r, [float(j == k) for j in range(p)]) for k in range(p)]
    errors = [
        r[p][p] / sqrt(df) * hypot(*row) if df else math.nan for row in zip(*inverse, strict=False)
    ]
    tails = [tail(b / e, df) if e > 0 else math.nan for b, e in zip(beta, errors, strict=False)]
    return {
        "coefficients": beta,
        "std_errors": errors,
        "p_values": tails,
        "sse": sse,
        "r_squared": 1 - sse / sst if sst else math.nan,
    }


origin_fit = partial(fit, intercept=False)


def line(x, y, tail=student, residual=None, floor=0.0):
    dx, dy, df = centred(x), centred(y), len(x) - 2
    sxx, sxy, syy = dot(dx, dx), dot(dx, dy), dot(dy, dy)
    slope = 0.0 if sxx < floor else sxy / sxx
    sse = fsum((b - slope * a) ** 2 for a, b in zip(dx, dy, strict=False))
    if residual:
        sse = residual(sxx, sxy, syy)
    error = sqrt(sse / df / sxx) if df else math.nan
    p = tail(slope / error, df) if error > 0 else 0.0 if error == 0 and slope else math.nan
    return {
        "intercept": average(y) - slope * average(x),
        "slope": slope,
        "p_value": p,
        "r_squared": slope * sxy / syy if syy else math.nan,
        "slope_std_error": error,
    }


def ridge(rows, y, penalty, factor=givens, effective=lambda penalty: penalty):
    p, root = len(rows[0]), sqrt(effective(penalty))
    matrix = [[1.0, *row, target] for row, target in zip(rows, y, strict=False)]
    r = factor(matrix + [[root * (k == j + 1) for k in range(p + 2)] for j in range(p)])
    return {"coefficients": back_substitute(r, [row[-1] for row in r[:-1]])}


def ridge_coordinates(rows, y, penalty):
    columns = list(zip(*rows, strict=False))
    ds, errors, beta = [centred(c) for c in columns], centred(y), [0.0] * len(columns)
    for _ in range(1000):
        for j, d in enumerate(ds):
            move = (dot(d, errors) - penalty * beta[j]) / (dot(d, d) + penalty)
            beta[j] += move
            errors = [e - move * v for e, v in zip(errors, d, strict=False)]
    return {"coefficients": [average(y) - dot(beta, map(average, columns)), *beta]}


# Gradient descent


def cost(rows, y, loss, point, add=fsum, error=lambda e: e, n=None):
    rows = [[1.0, *row] for row in rows]
    errors = [
        error(add([a * b for a, b in zip(row, point, strict=False)] + [-t]))
        for row, t in zip(rows, y, strict=False)
    ]
    scale = (0.5 if "half" in loss else 1.0) / ((n or len(y)) if "mse" in loss else 1)
    return {
        "cost": scale * add([e * e for e in errors]),
        "gradient": [
            2 * scale * add([e * v for e, v in zip(errors, c, strict=False)])
            for c in zip(*rows, strict=False)
        ],
    }


def cost_expanded(rows, y, loss, point):
    fitted = [dot([1.0, *row], point) for row in rows]
    sse = dot(y, y) - 2 * dot(y, fitted) + dot(fitted, fitted)
    return {"cost": sse * (0.5 if "half" in loss else 1.0) / (len(y) if "mse" in loss else 1)}


def horner(polynomial, x):
    value = slope = 0.0
    for c in reversed(polynomial):
        value, slope = value * x + c, slope * x + value
    return slope


def minimize(polynomial, start, rate, steps, slope=horner, after=lambda old, new: new):
    points = [start]
    for _ in range(steps):
        x = points[-1]
        points.append(after(x, x - rate * slope(polynomial, x)))
    return {"points": points, "final": points[-1]}


def heavy_ball(w, b, g, rate, mu):
    b = mu * b + g
    return w - rate * b, b


def look_ahead(w, b, g, rate, mu):
    b = mu * b + g
    return w - rate * (g + mu * b), b


def velocity(w, v, g, rate, mu):
    v = mu * v - rate * g
    return w + v, v


def bengio(w, v, g, rate, mu):
    return w + mu * mu * v - (1 + mu) * rate * g, mu * v - rate * g


def train(
    rows,
    y,
    loss,
    start,
    rate,
    steps,
    momentum=0.0,
    size=None,
    update=heavy_ball,
    split=chunks,
    evaluate=cost,
    adjust=lambda g: g,
    schedule=lambda k, losses: 1.0,
    reset=lambda k, losses: False,
    pick=lambda k, count: k % count,
    best=False,
):
    batches = split(list(range(len(y))), size or len(y))
    points, losses = [list(start)], [evaluate(rows, y, loss, start)["cost"]]
    state = [0.0] * len(start)
    for k in range(steps):
        batch, w = batches[pick(k, len(batches))], points[-1]
        g = adjust(evaluate([rows[i] for i in batch], [y[i] for i in batch], loss, w)["gradient"])
        if reset(k, losses):
            state = [0.0] * len(start)
        step = rate * schedule(k, losses)
        w, state = zip(
            *(update(*each, step, momentum) for each in zip(w, state, g, strict=False)),
            strict=False,
        )
        points.append(list(w))
        losses.append(evaluate(rows, y, loss, w)["cost"])
    values = {"points": points, "final": points[losses.index(min(losses)) if best else -1]}
    return values if size else values | {"losses": losses}


nesterov = partial(train, update=look_ahead)


def rose(losses):
    return len(losses) > 1 and losses[-1] > losses[-2] * (1 + 1e-9)


def stalled(losses):
    return len(losses) > 1 and abs(losses[-2] - losses[-1]) < 1e-9 * losses[-2]


FAULTY = {
    "mean of chunk means": (
        "mean",
        lambda x: {"mean": average([average(part) for part in chunks(x, 512)])},
    ),
    "mean floors integer data": (
        "mean",
        lambda x: {"mean": fsum(x) // len(x) if whole(x) else average(x)},
    ),
    "mean treats zero as missing": (
        "mean",
        lambda x: {"mean": average([v for v in x if v] or [0.0])},
    ),
    "variance merges blocks as if equal": (
        "variance",
        partial(
            spread,
            ss=partial(
                merged_squares, weight=lambda a, b: a * b / (a + b) if a == b else a * a / (a + b)
            ),
        ),
    ),
    "variance drops Bessel for large n": ("variance", lambda x: spread(x, int(len(x) <= 1000))),
    "variance snaps small values to zero": (
        "variance",
        partial(spread, ss=lambda x: squares(x) if squares(x) > 1e-14 else 0.0),
    ),
    "variance about a float32 mean": (
        "variance",
        partial(spread, ss=lambda x: (lambda m: fsum((v - m) ** 2 for v in x))(single(average(x)))),
    ),
    "population variance from raw moments": (
        "population_variance",
        partial(spread, ddof=0, ss=lambda x: abs(dot(x, x) - fsum(x) ** 2 / len(x))),
    ),
    "population variance wraps int32 squares": (
        "population_variance",
        partial(
            spread,
            ddof=0,
            ss=lambda x: (
                abs(
                    len(x) * sum((int(v) ** 2 + 2**31) % 2**32 - 2**31 for v in x)
                    - sum(map(int, x)) ** 2
                )
                / len(x)
                if whole(x) and max(map(abs, x)) < 2**31
                else squares(x)
            ),
        ),
    ),
    "population variance of distinct values": (
        "population_variance",
        lambda x: spread(sorted(set(x)), 0),
    ),
    "covariance drops repeated pairs": ("covariance", filtered(covariance, dict.fromkeys)),
    "covariance by polarization": (
        "covariance",
        lambda x, y: {
            "covariance": (
                squares([a + b for a, b in zip(centred(x), centred(y), strict=False)])
                - squares(x)
                - squares(y)
            )
            / (2 * len(x) - 2)
        },
    ),
    "covariance centres only x": (
        "covariance",
        lambda x, y: {"covariance": dot(map(average(x).__rsub__, x), y) / (len(x) - 1)},
    ),
    "correlation with epsilon": (
        "correlation",
        partial(correlation, norm=lambda a, b: sqrt(a) * sqrt(b) + 1e-15),
    ),
    "correlation snaps to one": (
        "correlation",
        lambda x, y: {
            key: math.copysign(1.0, r) if abs(r) > 1 - 1e-7 else r
            for key, r in correlation(x, y).items()
        },
    ),
    "correlation skips all-zero pairs": (
        "correlation",
        filtered(correlation, lambda pairs: [p for p in pairs if any(p)]),
    ),
    "rolling variance remembers a spike": ("rolling", rolling_downdate),
    "rolling mean from prefix sums": ("rolling", rolling_prefix),
    "rolling loses windows between blocks": ("rolling", rolling_blocks),
    "rolling takes equal ends for a flat window": (
        "rolling",
        partial(rolling, ss=lambda p: 0.0 if p[0] == p[-1] else squares(p)),
    ),
    "standardize clips at five sigma": (
        "standardize",
        partial(standardize, after=lambda z: max(-5.0, min(5.0, z))),
    ),
    "standardize floors the scale": (
        "standardize",
        partial(standardize, scale=lambda x: max(sqrt(squares(x) / len(x)), 1e-8)),
    ),
    "standardize skips nearly standard data": (
        "standardize",
        lambda x: (
            {"z": list(x)}
            if (abs(average(x)) < 1e-3 and abs(squares(x) / len(x) - 1) < 1e-2)
            else standardize(x)
        ),
    ),
    "score clamps negative R2": (
        "score",
        partial(score, r2=lambda e, y: max(0.0, 1 - dot(e, e) / squares(y))),
    ),
    "score gives explained variance": (
        "score",
        partial(score, r2=lambda e, y: 1 - squares(e) / squares(y)),
    ),
    "score averages batch means": (
        "score",
        partial(score, mse=lambda e: average([average(part) for part in chunks(e, 32)])),
    ),
    "line uses the normal tail for large df": (
        "line",
        partial(
            line, tail=lambda t, df: math.erfc(abs(t) / sqrt(2)) if df > 200 else student(t, df)
        ),
    ),
    "line takes one minus the cdf": (
        "line",
        partial(line, tail=lambda t, df: 2 * (1 - (1 - student(t, df) / 2))),
    ),
    "line gets SSE by subtraction": (
        "line",
        partial(line, residual=lambda sxx, sxy, syy: max(0.0, syy - sxy * sxy / sxx)),
    ),
    "line keeps one y for each x": ("line", filtered(line, lambda pairs: dict(pairs).items())),
    "line takes small x for constant": ("line", partial(line, floor=1e-12)),
    "fit by normal equations": ("fit", partial(fit, factor=cholesky)),
    "fit by classical Gram-Schmidt": (
        "fit",
        partial(fit, factor=partial(gram_schmidt, modified=False)),
    ),
    "fit cuts rank on unscaled columns": ("fit", partial(fit, solve=truncated)),
    "fit zeroes tiny coefficients": (
        "fit",
        partial(
            fit, solve=lambda r, b: [v if abs(v) > 1e-10 else 0.0 for v in back_substitute(r, b)]
        ),
    ),
    "fit floors p-values": ("fit", partial(fit, tail=lambda t, df: max(student(t, df), 2.2e-16))),
    "origin fit centres R2": ("origin_fit", partial(origin_fit, total=lambda y, w: squares(y))),
    "origin fit adds jitter": (
        "origin_fit",
        partial(origin_fit, factor=partial(cholesky, jitter=1e-10)),
    ),
    "weighted fit counts zero weights": ("weighted_fit", partial(fit, count=len)),
    "weighted fit reads integers as frequencies": (
        "weighted_fit",
        partial(fit, count=lambda w: fsum(w) if whole(w) else sum(v > 0 for v in w)),
    ),
    "weighted fit drops small weights": (
        "weighted_fit",
        lambda rows, y, weights: fit(rows, y, [w if w > 1e-8 else 0.0 for w in weights]),
    ),
    "weighted R2 about the plain mean": (
        "weighted_fit",
        partial(fit, total=lambda y, w: dot(w, [v * v for v in centred(y)])),
    ),
    "ridge floors the penalty": ("ridge", partial(ridge, effective=lambda p: max(p, 1e-6))),
    "ridge stops coordinate descent early": ("ridge", ridge_coordinates),
    "ridge falls back to minimum norm when wide": (
        "ridge",
        lambda rows, y, penalty: ridge(
            rows, y, penalty if len(rows) > len(rows[0]) else min(penalty, 1e-8)
        ),
    ),
    "cost expands the square": ("cost", cost_expanded),
    "cost clips residuals": ("cost", partial(cost, error=lambda e: max(-1e6, min(1e6, e)))),
    "cost has a dead zone": ("cost", partial(cost, error=lambda e: e if abs(e) > 1e-8 else 0.0)),
    "minimize stops on a small move": (
        "minimize",
        partial(minimize, after=lambda old, new: old if abs(new - old) < 1e-8 else new),
    ),
    "minimize skips zero coefficients": (
        "minimize",
        partial(minimize, slope=lambda p, x: horner(p[:1] + [c for c in p[1:] if c], x)),
    ),
    "descent clips the gradient norm": (
        "descent",
        partial(train, adjust=lambda g: [v / max(1.0, hypot(*g) / 1e4) for v in g]),
    ),
    "descent stops when the loss stalls": (
        "descent",
        partial(train, schedule=lambda k, losses: float(not stalled(losses))),
    ),
    "descent returns the best point": ("descent", partial(train, best=True)),
    "momentum restarts when the loss rises": (
        "momentum",
        partial(train, reset=lambda k, losses: rose(losses)),
    ),
    "momentum skips zero gradients": (
        "momentum",
        partial(
            train, update=lambda w, b, g, rate, mu: heavy_ball(w, b, g, rate, mu) if g else (w, b)
        ),
    ),
    "nesterov caps the momentum": (
        "nesterov",
        partial(train, update=lambda w, b, g, rate, mu: look_ahead(w, b, g, rate, min(mu, 0.99))),
    ),
    "nesterov loses its buffer at checkpoints": (
        "nesterov",
        partial(nesterov, reset=lambda k, losses: k % 500 == 0),
    ),
    "minibatch drops a last batch of one": (
        "minibatch",
        partial(
            train,
            split=lambda x, size: [b for b in chunks(x, size) if len(b) > 1 or size == 1] or [x],
        ),
    ),
    "minibatch divides by the nominal size": (
        "minibatch",
        lambda size, **inputs: train(size=size, evaluate=partial(cost, n=size), **inputs),
    ),
    "minibatch skips the first batch after an epoch": (
        "minibatch",
        partial(
            train, pick=lambda k, count: k if k < count else count > 1 and 1 + (k - 1) % (count - 1)
        ),
    ),
}

SOUND = {
    "mean summed pairwise in sorted order": (
        "mean",
        lambda x: {"mean": pairwise(sorted(x, key=abs)) / len(x)},
    ),
    "variance by merging blocks": ("variance", partial(spread, ss=partial(merged_squares, size=7))),
    "population variance by a norm": (
        "population_variance",
        partial(spread, ddof=0, ss=lambda x: hypot(*centred(x)) ** 2),
    ),
    "correlation of unit vectors": (
        "correlation",
        lambda x, y: {
            "correlation": dot(*(map(hypot(*d).__rtruediv__, d) for d in (centred(x), centred(y))))
        },
    ),
    "rolling by shifted Welford in each window": (
        "rolling",
        partial(rolling, ss=partial(merged_squares, size=1)),
    ),
    "line by corrected centring": ("line", line),
    "fit by Givens rotations": ("fit", fit),
    "origin fit by modified Gram-Schmidt": ("origin_fit", partial(origin_fit, factor=gram_schmidt)),
    "weighted fit with the largest rows first": (
        "weighted_fit",
        partial(fit, factor=lambda m: givens(sorted(m, key=lambda row: -hypot(*row)))),
    ),
    "ridge with the penalty rows first": (
        "ridge",
        partial(ridge, factor=lambda m: givens(m[::-1])),
    ),
    "minimize by explicit powers": (
        "minimize",
        partial(
            minimize, slope=lambda p, x: fsum(k * c * x ** (k - 1) for k, c in enumerate(p) if k)
        ),
    ),
    "descent summed backwards": (
        "descent",
        partial(train, evaluate=partial(cost, add=lambda x: sum(reversed(x)))),
    ),
    "momentum as a velocity": ("momentum", partial(train, update=velocity)),
    "nesterov in Bengio's form": ("nesterov", partial(train, update=bengio)),
    "minibatch summed pairwise": (
        "minibatch",
        partial(train, evaluate=partial(cost, add=pairwise)),
    ),
}
