"""Run this to time refreg's own share of `verify`, against a program that replays right answers."""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).parent.parent
sys.path[:0] = [str(ROOT), str(ROOT / "tests")]

from implementations.sound import Library  # noqa: E402

import refreg  # noqa: E402
from refreg.oracle.operations import OPERATIONS  # noqa: E402
from refreg.oracle.running.stored import answers_text  # noqa: E402

REPLAY = """
import sys
answers = {line.split('"')[3]: line for line in open(sys.argv[1])}
for line in sys.stdin:
    print(answers[line.split('"', 4)[3]], end="", flush=True)
"""


def seconds(command):
    start = time.perf_counter()
    run = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert " passed, " in run.stdout, run.stderr
    return time.perf_counter() - start


def main():
    report = refreg.verify(random=1000, **{op: getattr(Library(), op) for op in OPERATIONS})
    with tempfile.TemporaryDirectory() as folder:
        answers = Path(folder, "answers.jsonl")
        answers.write_text(answers_text(report.cases))
        for options in ("", "--precision float32", "--random 1000"):
            verify = [sys.executable, "-m", "refreg", "verify", *options.split()]
            command = [*verify, "--", sys.executable, "-c", REPLAY, answers]
            print(f"{min(seconds(command) for _ in range(3)):5.2f} s  refreg verify {options}")


if __name__ == "__main__":
    main()
