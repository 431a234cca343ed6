"""refreg beside its peers: `python tests/benchmark.py [ROW ...]` prints Markdown tables.

Every time is the least wall time of several runs. A peer's answer must agree with ours, and a
peer that is not installed is named and left out. The exit status is 1 if a target is missed.
"""

import argparse
import importlib.util
import json
import math
import os
import platform
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import chdir
from fractions import Fraction
from functools import partial
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(ROOT))

import refreg  # noqa: E402

REFREG = [sys.executable, "-m", "refreg"]
MAX_MB = 60
settings = argparse.Namespace(repeat=3, scale=1.0)

# A child's peak memory starts from its parent's, so a small process of its own launches it.
LAUNCHER = """
import os, sys, time
start = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawnp(sys.argv[1], sys.argv[1:], os.environ), 0)
megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
print(f"\\n{time.perf_counter() - start} {megabytes}")
sys.exit(bool(status))
"""


class Run(NamedTuple):
    seconds: float
    answer: object
    megabytes: float = 0


class Row(NamedTuple):
    work: str
    ours: Run
    peer: str
    theirs: Run | None
    target: float  # the least ratio of their time to ours

    @property
    def missed(self):
        slow = self.theirs and self.theirs.seconds < self.target * self.ours.seconds
        return bool(slow) or self.ours.megabytes > MAX_MB

    def cells(self):
        wish = f"within {1 / self.target:g}×" if self.target < 1 else f"{self.target:g}× faster"
        if not self.theirs:
            return self.work, shown(self.ours), self.peer, "not installed", "", ""
        ratio = self.theirs.seconds / self.ours.seconds
        found = f"{ratio:,.1f}× faster" if ratio >= 1 else f"{1 / ratio:.1f}× slower"
        verdict = f"{wish}: {'**missed**' if self.missed else 'met'}"
        return self.work, shown(self.ours), self.peer, shown(self.theirs), found, verdict


def shown(run):
    seconds = f"{run.seconds:.2f} s" if run.seconds >= 1 else f"{run.seconds * 1000:.0f} ms"
    return seconds + (f", {run.megabytes:.0f} MB" if run.megabytes else "")


def best(once):
    """A slow run is not repeated, and a quick one often, as noise is a larger share of it."""
    runs = [once()]
    wanted = settings.repeat * (4 if runs[0].seconds < 0.5 and settings.repeat > 1 else 1)
    while len(runs) < wanted and runs[0].seconds < 2:
        runs.append(once())
    return min(runs, key=lambda run: run.seconds)


def call(function, *arguments):
    def once():
        start = time.perf_counter()
        answer = function(*arguments)
        return Run(time.perf_counter() - start, answer)

    return best(once)


def process(*command):
    def once():
        launch = [sys.executable, "-S", "-c", LAUNCHER, *map(str, command)]
        done = subprocess.run(launch, capture_output=True, encoding="utf-8", env=environment)
        assert done.returncode == 0, f"{command} failed: {done.stderr}"
        output, _, figures = done.stdout.rstrip().rpartition("\n")
        seconds, megabytes = map(float, figures.split())
        return Run(seconds, output, megabytes)

    environment = os.environ | {"PYTHONPATH": str(ROOT), "PYTHONDONTWRITEBYTECODE": ""}
    return best(once)


def installed(*names):
    return all(shutil.which(name) or importlib.util.find_spec(name) for name in names)


def sized(rows):
    return max(round(rows * settings.scale), 100)


def agree(ours, theirs, peer, tolerance=0):
    for a, b in zip(ours, theirs, strict=True):
        assert a == b or (tolerance and math.isclose(a, b, rel_tol=tolerance)), (peer, a, b)


def noisy_rows(count, predictors):
    draw = random.Random(1)
    for _ in range(count):
        x = [draw.gauss(50, 15) for _ in range(predictors)]
        yield [*x, 7 + sum(k * value for k, value in enumerate(x, 1)) + draw.gauss(0, 9)]


def write_csv(count, predictors, line, names=""):
    with open("data.csv", "w", encoding="utf-8") as file:
        print(names or ",".join([*(f"x{j}" for j in range(predictors)), "y"]), file=file)
        for k, row in enumerate(noisy_rows(count, predictors)):
            print(line(k, row), file=file)


def coefficients_of_file():
    report = json.loads(process(*REFREG, "fit", "data.csv", "--format", "json").answer)
    return [value["float"] for value in report["coefficients"].values()]


def file_fit(count, predictors, cell="{:.3f}", kind=""):
    write_csv(sized(count), predictors, lambda k, row: ",".join(map(cell.format, row)))
    terms = " ".join(f"x{j}" for j in range(predictors))
    Path("fit.inp").write_text(
        f'set verbose off\nopen "{Path.cwd()}/data.csv" --quiet\nmpols y const {terms}\n'
        'printf "answer"\n'
        'loop i=1..$ncoeff --quiet\nprintf " %.17g", $coeff[i]\nendloop\nprintf " end\\n"\n'
    )
    in_r = (
        'm <- lm(y ~ ., read.csv("data.csv"{})); print(summary(m));'
        'cat("answer", sprintf("%.17g", coef(m)), "end")'
    ).format
    in_python = (
        "import pandas, statsmodels.api as sm; d = pandas.read_csv('data.csv'); y = d.pop('y');"
        "m = sm.OLS(y, sm.add_constant(d)).fit(); print(m.summary(), 'answer', *m.params, 'end')"
    )
    ours, exact = process(*REFREG, "fit", "data.csv"), coefficients_of_file()
    for peer, needs, command in [
        ("gretl `mpols`", ["gretlcli"], ["gretlcli", "-b", "fit.inp"]),
        ("R `lm`", ["Rscript"], ["Rscript", "-e", in_r("")]),
        (
            "R `lm`, column types given",
            ["Rscript"],
            ["Rscript", "-e", in_r(", colClasses='numeric'")],
        ),
        ("pandas + statsmodels", ["pandas", "statsmodels"], [sys.executable, "-c", in_python]),
    ]:
        theirs = process(*command) if installed(*needs) else None
        if theirs:
            words = theirs.answer.rpartition("answer ")[2].split()
            agree(exact, map(float, words[: words.index("end")]), peer, 1e-8)
        work = f"`refreg fit`, CSV of {sized(count):,} × {predictors}{kind}"
        yield Row(work, ours, peer, theirs, 2)


def with_flint(x, y):
    from flint import fmpq, fmpq_mat

    rows = fmpq_mat([[1, *(fmpq(*v.as_integer_ratio()) for v in row)] for row in x])
    response, turned = fmpq_mat([[fmpq(*v.as_integer_ratio())] for v in y]), rows.transpose()
    return (turned * rows).solve(turned * response).entries()


def with_sympy(x, y):
    from sympy import Matrix, Rational

    rows = Matrix([[1, *map(Rational, row)] for row in x])
    return list((rows.T * rows).LUsolve(rows.T * Matrix(list(map(Rational, y)))))


def with_mpmath(x, y):
    from mpmath import mp

    with mp.workdps(50):  # with more rows than columns, lu_solve forms the normal equations
        return list(mp.lu_solve(mp.matrix([[1, *row] for row in x]), mp.matrix(y)))


def float_fit(count, predictors, peers):
    draw = random.Random(1)
    x = [[draw.gauss(0, 1) for _ in range(predictors)] for _ in range(sized(count))]
    y = [sum(row) + draw.gauss(0, 1) for row in x]
    ours = call(lambda: list(refreg.fit(x, y).coefficients.values()))
    for peer, function, target in peers:
        theirs = call(function, x, y) if installed(peer.lower().removeprefix("python-")) else None
        if theirs and function is with_mpmath:
            agree(map(float, ours.answer), map(float, theirs.answer), peer, 1e-15)
        elif theirs:
            agree(ours.answer, [Fraction(int(v.p), int(v.q)) for v in theirs.answer], peer)
        yield Row(f"`refreg.fit`, floats, {len(x):,} × {predictors}", ours, peer, theirs, target)


def variance():
    draw = random.Random(1)
    x = [draw.gauss(0, 1) for _ in range(sized(1_000_000))]
    ours, theirs = call(lambda: float(refreg.variance(x))), call(statistics.variance, x)
    agree([ours.answer], [theirs.answer], "statistics")
    yield Row(f"`refreg.variance`, {len(x):,} floats", ours, "`statistics.variance`", theirs, 2)


def houses():
    """The King County sales where they are at hand, else as many made-up ones."""
    path = Path(os.environ.get("REFREG_DATA", "."), "houses", "home_data.csv")
    if path.exists():
        rows = [tuple(map(int, row)) for row in refreg.read(path).rows(["sqft_living", "price"])]
    else:
        rows = [(round(40 * x), round(9000 * y)) for x, y in noisy_rows(21_613, 1)]
    return [x for x, _ in rows], [y for _, y in rows]


def with_numpy(sizes, prices):
    import numpy

    x, y, intercept, slope = numpy.array(sizes, float), numpy.array(prices, float), 0.1, 1.0
    for _ in range(1000):
        error = intercept + slope * x - y
        intercept, slope = intercept - 2e-12 * error.sum(), slope - 2e-12 * (error * x).sum()
    return intercept, slope


def descent():
    def last_point(steps):
        run = refreg.trace(x=sizes, y=prices, loss="sse", rate=1e-12, start=[0.1, 1], steps=steps)
        return [float(value) for value in run[steps].point.values()]

    sizes, prices = houses()
    short, long = call(last_point, 1000), call(last_point, 10**12)
    agree(long.answer, map(float, refreg.fit(sizes, prices).coefficients.values()), "fit", 1e-12)
    peer, theirs = "NumPy, 1,000 steps", None
    if installed("numpy"):
        theirs = call(with_numpy, sizes, prices)
        agree(short.answer, theirs.answer, peer, 1e-8)
    yield Row("`refreg.trace`, 1,000 house steps", short, peer, theirs, 2)
    yield Row("`refreg.trace`, 10¹² house steps", long, peer, theirs, 1)


def start():
    ours, theirs = process(*REFREG, "trace"), process(sys.executable, "-c", "pass")
    assert "0.7776" in ours.answer  # 10 · 0.6⁵
    yield Row("`python -m refreg trace`", ours, "`python -c pass`", theirs, 1 / 5)


SHAPES = {
    "three decimals": lambda k, row: "{:.3f},{:.3f}".format(*row),
    "varying decimals": lambda k, row: "{:g},{:g}".format(*row),
    "17-digit floats": lambda k, row: "{!r},{!r}".format(*row),
    "exponents": lambda k, row: "{:.18e},{:.6E}".format(*row),
    "quoted cells": lambda k, row: '"{:.3f}","{:.3f}"'.format(*row),
    "currency and thousands": lambda k, row: f'{row[0]:.1f}%,"${row[1] * 1000:,.2f}"',
    "a text column": lambda k, row: f"{row[0]:.3f},town {k % 97},{row[1]:.3f}",
    "quoted line breaks": lambda k, row: f'{row[0]:.3f},"a, ""b""\nc",{row[1]:.3f}',
    "missing cells": lambda k, row: f"{row[0]:.3f},{'NA' if k % 9 == 5 else f'{row[1]:.3f}'}",
    "empty lines": lambda k, row: "{:.3f},{:.3f}\n".format(*row),
    "one 1e-300": lambda k, row: f"{1e-300 if k == 77 else round(row[0], 3)},{row[1]:.3f}",
}
COMMANDS = [
    "stats",
    "sse --line x+7",
    "trace -x 1 -y 2 --rate 1e-10 --steps 1000",
    "fit --degree 5",
    "fit --format svg",
    "fit --format html",
    "fit --explain",
]


def growth():
    """No cliff: ten times the rows may cost about ten times the time, and no more memory."""
    jobs = [(f"`fit`, {name}", line, ["fit"]) for name, line in SHAPES.items()]
    jobs += [(f"`{command}`", SHAPES["three decimals"], command.split()) for command in COMMANDS]
    counts, table = (sized(100_000), sized(1_000_000)), []
    for name, line, (command, *options) in jobs:
        runs = []
        for count in counts:
            write_csv(count, 1, line, "x,note,y" if "text" in name or "breaks" in name else "x,y")
            runs.append(process(*REFREG, command, "data.csv", *options))
        table.append([name, *map(shown, runs), f"{runs[1].seconds / runs[0].seconds:.1f}×"])
    print_table(["work", *(f"{count:,} rows" for count in counts), "growth"], table)


def terms():
    """Exact numbers lengthen with the terms, so here the cost does not grow in proportion."""
    table = []
    for command, counts in [("fit", (20, 100, 200)), ("trace --steps 1000 -y y", (20, 60))]:
        for count in (max(round(count * settings.scale), 2) for count in counts):
            write_csv(2000, count, lambda k, row: ",".join(map("{:.3f}".format, row)))
            table.append(
                [f"`{command}`", str(count), shown(process(*REFREG, *command.split(), "data.csv"))]
            )
    print_table(["work, on 2,000 rows", "predictors", "time"], table)


FLINT = "python-flint", with_flint
ROWS = {
    "csv-long": partial(file_fit, 1_000_000, 1),
    "csv-wide": partial(file_fit, 100_000, 10),
    "csv-digits": partial(file_fit, 100_000, 10, "{!r}", ", 17 digits"),
    "floats-10": partial(
        float_fit, 10_000, 10, [(*FLINT, 2), ("SymPy", with_sympy, 50), ("mpmath", with_mpmath, 50)]
    ),
    "floats-60": partial(float_fit, 1000, 60, [(*FLINT, 1 / 2)]),
    "variance": variance,
    "descent": descent,
    "start": start,
}
TABLES = {"growth": growth, "terms": terms}


def print_table(names, rows):
    for cells in [names, ["---"] * len(names), *rows]:
        print("| " + " | ".join(cells) + " |")
    print()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", nargs="*", metavar="ROW", help=", ".join(ROWS | TABLES))
    parser.add_argument("--repeat", type=int, help="runs of each (default: 3)")
    parser.add_argument("--scale", type=float, help="a share of the rows, for a quick look")
    chosen = parser.parse_args(namespace=settings).rows or [*ROWS, *TABLES]
    if odd := set(chosen) - {*ROWS, *TABLES}:
        parser.error(f"no row is called {min(odd)}")
    print(f"Python {platform.python_version()}, {platform.machine()}, {os.cpu_count()} cores\n")
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        rows = [row for name in chosen if name in ROWS for row in ROWS[name]()]
        if rows:
            print_table(
                ["work", "refreg", "peer", "its time", "ratio", "target"], map(Row.cells, rows)
            )
        for name in chosen:
            if name in TABLES:
                TABLES[name]()
    return any(row.missed for row in rows)


if __name__ == "__main__":
    sys.exit(main())
