"""Run this to rewrite the tables of docs/scoreboard.md from the libraries installed."""

import re
import sys
from collections import defaultdict
from pathlib import Path

ROOT = Path(__file__).parent.parent
sys.path.insert(0, str(ROOT))

import refreg  # noqa: E402
from refreg.oracle.calling.adapters import ADAPTERS  # noqa: E402
from refreg.oracle.operations import LEVELS  # noqa: E402


def table(header, rows):
    lines = [header, ["---"] * len(header), *rows]
    return "".join(f"| {' | '.join(line)} |\n" for line in lines)


def score(report, level):
    statuses = [case.status for case in report.cases if case.level == level]
    return f"{statuses.count('passed')}/{len(statuses) - statuses.count('skipped')}"


def failures(report):
    names = defaultdict(lambda: defaultdict(list))
    for case in report.cases:
        if case.status == "failed":
            names[case.op][case.level].append(case.id.partition("/")[2])
    for op, levels in names.items():
        yield [report.implementation.split()[0], f"`{op}`", *(", ".join(levels[k]) for k in LEVELS)]


def main():
    reports = [refreg.verify(name) for name in ADAPTERS]
    totals = [
        [r.implementation, str(len(r.operations)), *(score(r, level) for level in LEVELS)]
        for r in reports
    ]
    tables = {
        "totals": table(["library", "operations", *LEVELS], totals),
        "failures": table(
            ["library", "operation", *LEVELS], [f for r in reports for f in failures(r)]
        ),
    }
    page = ROOT / "docs" / "scoreboard.md"
    marked = r"(<!-- generated: (\w+) -->\n).*?(?=<!-- end -->)"
    text = re.sub(marked, lambda m: m[1] + tables[m[2]], page.read_text("utf-8"), flags=re.S)
    page.write_text(text, "utf-8")


if __name__ == "__main__":
    main()
