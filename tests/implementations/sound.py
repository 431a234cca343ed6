"""Sound implementations: each stable method, with each of several orders of summation."""

import math
import operator
from functools import partial, reduce


def forward(terms):
    return reduce(operator.add, terms, 0.0)


def backward(terms):
    return forward(reversed(list(terms)))


def pairwise(terms):
    terms = list(terms)
    half = len(terms) // 2
    return pairwise(terms[:half]) + pairwise(terms[half:]) if half > 1 else forward(terms)


def four_lanes(terms):
    terms = list(terms)
    return forward(forward(terms[lane::4]) for lane in range(4))


def largest_first(terms):
    return forward(sorted(terms, key=abs, reverse=True))


SUMS = [forward, backward, pairwise, four_lanes, largest_first, math.fsum]


def dot(total, a, b):
    return total(map(operator.mul, a, b))


def centred(total, x):
    centre = total(x) / len(x)
    return [value - centre for value in x]


def two_pass(total, x, y):
    return dot(total, centred(total, x), centred(total, y))


def corrected(total, x, y):
    dx, dy = centred(total, x), centred(total, y)
    return dot(total, dx, dy) - total(dx) * total(dy) / len(x)


def welford(total, x, y):
    xbar, ybar, terms = 0.0, 0.0, []
    for k, (a, b) in enumerate(zip(x, y, strict=True), 1):
        step = a - xbar
        xbar, ybar = xbar + step / k, ybar + (b - ybar) / k
        terms.append(step * (b - ybar))
    return total(terms)


def merged(total, x, y):
    """Chan, Golub and LeVeque's merging of halves."""
    if (n := len(x)) < 8:
        return two_pass(total, x, y)
    k = n // 2
    dx, dy = (total(v[:k]) / k - total(v[k:]) / (n - k) for v in (x, y))
    return merged(total, x[:k], y[:k]) + merged(total, x[k:], y[k:]) + dx * dy * k * (n - k) / n


def householder(total, columns):
    """The triangle of the QR factors, by columns. The last column is y."""
    columns = [list(column) for column in columns]
    for k in range(len(columns) - 1):
        v = columns[k][k:]
        v[0] += math.copysign(math.sqrt(dot(total, v, v)), v[0])
        for column in columns[k:]:
            share = 2 * dot(total, v, column[k:]) / dot(total, v, v)
            column[k:] = [a - share * b for a, b in zip(column[k:], v, strict=True)]
    return columns


def givens(total, columns):
    rows = [list(row) for row in zip(*columns, strict=True)]
    for k in range(len(columns) - 1):
        for i in range(k + 1, len(rows)):
            if length := math.hypot(rows[k][k], rows[i][k]):
                c, s = rows[k][k] / length, rows[i][k] / length
                pairs = list(zip(rows[k], rows[i], strict=True))
                rows[k], rows[i] = (
                    [c * a + s * b for a, b in pairs],
                    [c * b - s * a for a, b in pairs],
                )
    return [list(column) for column in zip(*rows, strict=True)]


def gram_schmidt(total, columns, modified=True):
    """The modified method, with y as one more column, is stable (Björck)."""
    basis, triangle = [], []
    for column in columns:
        left, shares = column, []
        for q in basis:
            shares.append(dot(total, q, left if modified else column))
            left = [a - shares[-1] * b for a, b in zip(left, q, strict=True)]
        triangle.append([*shares, length := math.sqrt(dot(total, left, left))])
        basis.append([a / length for a in left] if column is not columns[-1] else None)
    return triangle


def back_substitute(total, triangle, target):
    solution = [0.0] * len(triangle)
    for k in reversed(range(len(triangle))):
        known = total(triangle[j][k] * solution[j] for j in range(k + 1, len(triangle)))
        solution[k] = (target[k] - known) / triangle[k][k]
    return solution


def student(t, df):
    """Two tails of t, by the continued fraction for the incomplete beta function."""
    if math.isinf(t * t) or not t * t:
        return float(not t * t)
    a, b, x, rest = df / 2, 0.5, df / (df + t * t), t * t / (df + t * t)
    if flipped := x > (a + 1) / (a + b + 2):
        a, b, x, rest = b, a, rest, x
    fraction = 1.0
    for m in range(40 + int(3 * math.sqrt(df)), -1, -1):
        even = (m + 1) * (b - m - 1) * x / ((a + 2 * m + 1) * (a + 2 * m + 2))
        odd = -(a + m) * (a + b + m) * x / ((a + 2 * m) * (a + 2 * m + 1))
        fraction = 1 + odd / (1 + even / fraction)
    log_beta = math.lgamma(a) + math.lgamma(b) - math.lgamma(a + b)
    area = math.exp(a * math.log(x) + b * math.log(rest) - log_beta) / (a * fraction)
    return 1 - area if flipped else area


class Library:
    """Every operation, from an order of summation, a scatter Σ(x − x̄)(y − ȳ) and a QR."""

    tail = staticmethod(student)

    def __init__(self, total=forward, scatter=two_pass, factor=householder):
        self.total, self.dot = total, partial(dot, total)
        self.scatter, self.factor = partial(scatter, total), partial(factor, total)

    def mean(self, x):
        return self.total(x) / len(x)

    def variance(self, x, ddof=1):
        variance = max(self.scatter(x, x), 0) / (len(x) - ddof)
        return variance, math.sqrt(variance)

    def population_variance(self, x):
        return self.variance(x, 0)

    def covariance(self, x, y):
        return self.scatter(x, y) / (len(x) - 1)

    def correlation(self, x, y):
        return self.scatter(x, y) / math.sqrt(self.scatter(x, x) * self.scatter(y, y))

    def rolling(self, x, window):
        windows = [x[i : i + window] for i in range(len(x) - window + 1)]
        return [self.mean(w) for w in windows], [self.variance(w)[0] for w in windows]

    def standardize(self, x):
        spread = self.variance(x, 0)[1]
        return [value / spread for value in centred(self.total, x)]

    def score(self, y, predicted):
        sse = self.total((a - b) * (a - b) for a, b in zip(y, predicted, strict=True))
        return sse, sse / len(y), 1 - sse / self.scatter(y, y)

    def line(self, x, y):
        sxx = self.scatter(x, x)
        slope = self.scatter(x, y) / sxx
        dx, dy = centred(self.total, x), centred(self.total, y)
        sse = self.total((b - slope * a) ** 2 for a, b in zip(dx, dy, strict=True))
        error = math.sqrt(sse / (len(x) - 2) / sxx)
        p = self.tail(slope / error, len(x) - 2) if error else 0.0
        return self.mean(y) - slope * self.mean(x), slope, 1 - sse / self.scatter(y, y), error, p

    def solve(self, columns, y):
        """The coefficients, the SSE and the triangle."""
        *triangle, qty = self.factor([*columns, list(y)])
        rest = qty[len(triangle) :]
        return back_substitute(self.total, triangle, qty), self.dot(rest, rest), triangle

    def report(self, columns, y, sst, df=None):
        beta, sse, triangle = self.solve(columns, y)
        p = len(beta)
        df = df or len(y) - p
        units = [[float(i == j) for i in range(p)] for j in range(p)]
        inverse = zip(*(back_substitute(self.total, triangle, unit) for unit in units), strict=True)
        errors = [math.sqrt(sse / df * self.dot(row, row)) for row in inverse]
        tails = [self.tail(b / e, df) if e else 0.0 for b, e in zip(beta, errors, strict=True)]
        values = {"coefficients": beta, "std_errors": errors, "p_values": tails}
        return values | {"sse": sse, "r_squared": 1 - sse / sst, "rank": p}

    def fit(self, rows, y):
        return self.report(with_ones(rows), y, self.scatter(y, y))

    def origin_fit(self, rows, y):
        return self.report(with_ones(rows)[1:], y, self.dot(y, y))

    def weighted_fit(self, rows, y, weights, df=None):
        roots = [math.sqrt(w) for w in weights]
        *columns, scaled = ([*map(operator.mul, roots, c)] for c in [*with_ones(rows), y])
        df = df or sum(w > 0 for w in weights) - len(columns)
        return self.report(columns, scaled, self.solve(columns[:1], scaled)[1], df)

    def ridge(self, rows, y, penalty, spared=1):
        columns = with_ones(rows)
        extra = range(spared, len(columns))
        tall = [c + [math.sqrt(penalty) * (j == k) for k in extra] for j, c in enumerate(columns)]
        return self.solve(tall, y + [0.0] * len(extra))[0]

    def cost(self, rows, y, loss, point):
        errors = [self.dot([1.0, *row], point) - b for row, b in zip(rows, y, strict=True)]
        scale = (0.5 if loss.startswith("half") else 1) / (len(y) if "mse" in loss else 1)
        gradient = [2 * scale * self.dot(column, errors) for column in with_ones(rows)]
        return scale * self.dot(errors, errors), gradient

    def derivative(self, polynomial, x):
        return self.total(k * c * x ** (k - 1) for k, c in enumerate(polynomial) if k)

    def minimize(self, polynomial, start, rate, steps):
        points = [start]
        for _ in range(steps):
            points.append(points[-1] - rate * self.derivative(polynomial, points[-1]))
        return points

    def batch(self, rows, y, size, step):
        first = step % math.ceil(len(y) / size) * size
        return rows[first : first + size], y[first : first + size]

    def update(self, point, velocity, gradient, rate, mu, ahead, step):
        velocity = [mu * b + g for b, g in zip(velocity, gradient, strict=True)]
        moves = [g + mu * b if ahead else b for b, g in zip(velocity, gradient, strict=True)]
        return [w - rate * move for w, move in zip(point, moves, strict=True)], velocity

    def descent(self, rows, y, loss, start, rate, steps, mu=0, ahead=False, size=None):
        points, velocity = [start], [0.0] * len(start)
        for step in range(steps):
            _, gradient = self.cost(*self.batch(rows, y, size or len(y), step), loss, points[-1])
            point, velocity = self.update(points[-1], velocity, gradient, rate, mu, ahead, step)
            points.append(point)
        return points, points[-1], [self.cost(rows, y, loss, point)[0] for point in points]

    momentum = descent

    def nesterov(self, rows, y, loss, start, rate, steps, mu):
        return self.descent(rows, y, loss, start, rate, steps, mu, ahead=True)

    def minibatch(self, rows, y, loss, start, rate, steps, size):
        return self.descent(rows, y, loss, start, rate, steps, size=size)


class Rearranged(Library):
    """The same answers by other stable routes."""

    def mean(self, x):
        return reduce(lambda m, pair: m + (pair[1] - m) / pair[0], enumerate(x, 1), 0.0)

    def correlation(self, x, y):
        return self.dot(self.standardize(x), self.standardize(y)) / len(x)

    def line(self, x, y):
        found = self.fit([[value] for value in x], y)
        errors, tails = found["std_errors"], found["p_values"]
        return *found["coefficients"], found["r_squared"], errors[1], tails[1]

    def derivative(self, polynomial, x):
        terms = [k * c for k, c in enumerate(polynomial)][:0:-1]
        return reduce(lambda value, term: value * x + term, terms, 0.0)

    def cost(self, rows, y, loss, point):
        """The gradient as XᵀXw − Xᵀy."""
        scale = (1 if loss.startswith("half") else 2) / (len(y) if "mse" in loss else 1)
        columns = with_ones(rows)
        pulls = [self.dot([self.dot(a, b) for b in columns], point) for a in columns]
        gradient = [scale * (p - self.dot(a, y)) for p, a in zip(pulls, columns, strict=True)]
        return super().cost(rows, y, loss, point)[0], gradient

    def update(self, point, velocity, gradient, rate, mu, ahead, step):
        """The rate inside the velocity, as Keras has it."""
        velocity = [mu * v - rate * g for v, g in zip(velocity, gradient, strict=True)]
        moves = [mu * v - rate * g if ahead else v for v, g in zip(velocity, gradient, strict=True)]
        return [w + move for w, move in zip(point, moves, strict=True)], velocity


def with_ones(rows):
    return [[1.0] * len(rows), *map(list, zip(*rows, strict=True))]


SCATTERS, FACTORS = [two_pass, corrected, welford, merged], [householder, givens, gram_schmidt]
SOUND = {
    f"{total.__name__}-{scatter.__name__}-{factor.__name__}": kind(total, scatter, factor)
    for i, total in enumerate(SUMS)
    for j, scatter in enumerate(SCATTERS)
    for factor, kind in [(FACTORS[(i + j) % 3], [Library, Rearranged][(i // 3 + j) % 2])]
}
