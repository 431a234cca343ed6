"""Programs behind the protocol, well behaved and not."""

import json
import os
import random
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

import refreg
from refreg.errors import Error
from refreg.oracle.cases import golden_cases
from refreg.oracle.judging.grading import grade
from refreg.oracle.running import runner
from refreg.oracle.running.protocol import read_reply, request
from refreg.oracle.running.templates import template

CASES = ["mean/five-points", "mean/decimals", "mean/negative"]
PROGRAM = """
import json, os, subprocess, sys, time
for line in sys.stdin:
    asked = json.loads(line)
    x = asked["inputs"].get("x") or [0]
    reply = json.dumps({{"id": asked["id"], "values": {{"mean": sum(x) / len(x)}}}})
    if asked["id"] == "mean/decimals":
        {trouble}
    print(reply, flush={flush})
"""
posix = pytest.mark.skipif(os.name != "posix", reason="needs process groups")


def program(trouble="pass", flush=True):
    return [sys.executable, "-S", "-E", "-c", PROGRAM.format(trouble=trouble, flush=flush)]


@pytest.fixture
def impatient(monkeypatch):
    """Programs get a second to start, in place of ten."""
    start = runner.Program.start
    monkeypatch.setattr(runner.Program, "start", lambda self: min(start(self), 1.0))


def is_alive(pid):
    """A zombie has ended. A small container has no `ps`, so ask the kernel."""
    if not Path("/proc/self/stat").exists():
        pytest.skip("there is no /proc to find processes in")
    try:
        return Path("/proc", pid.strip(), "stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except (FileNotFoundError, ProcessLookupError):
        return False


@pytest.mark.parametrize(
    ("trouble", "cause", "words"),
    [
        ("1 / 0", "crash", "status 1, after writing: ZeroDivisionError"),
        ("sys.exit()", "crash", "status 0"),
        ("os.close(1); time.sleep(60)", "crash", "closed its output"),
        ("time.sleep(60)", "hang", "within 1 s"),
        ("while True: print(flush=True)", "hang", "within 1 s"),
        ("print('loading...')", "garbage", "'loading...'"),
        ("os.write(1, b'\\xff\\x1b[2J\\n')", "garbage", "not a JSON object"),
        ("reply = reply.replace('decimals', 'other')", "garbage", "the id 'mean/other'"),
        ("while True: print('again')", "garbage", "'again'"),
        ("while True: os.write(1, b'x' * 65536)", "flood", "8 MB"),
    ],
)
def test_trouble_fails_its_own_case_and_the_run_goes_on(trouble, cause, words):
    report = refreg.verify(program(trouble), cases=CASES, timeout=1)
    assert [case.status for case in report.cases] == ["passed", "failed", "passed"]
    assert report.cases[1].cause == cause and words in report.cases[1].note
    assert "\x1b" not in str(report)


def test_standard_error_is_kept_short_and_fails_nothing():
    report = refreg.verify(program("sys.stderr.write('x' * 5000000 + 'end')"), cases=CASES)
    assert report.ok and report.stderr.endswith("xend") and len(report.stderr) <= 2000


def test_a_crash_is_no_refusal():
    report = refreg.verify([sys.executable, "-c", "pass"], cases="mean/empty")
    assert report.cases[0].cause == "crash"


def test_an_unflushed_reply_is_named_and_not_waited_for_600_times(impatient):
    report = refreg.verify(program(flush=False), only="mean", timeout=0.5)
    assert [case.cause for case in report.cases[:4]] == ["unflushed"] * 3 + ["not asked"]
    assert report.failed == len(report.cases) and "Flush" in str(report)


def test_a_program_that_never_reads_cannot_block_a_long_request(impatient):
    sleeper = [sys.executable, "-c", "import time; time.sleep(60)"]
    report = refreg.verify(sleeper, cases="line/five-thousand-rows", timeout=0.1)
    assert report.cases[0].cause == "hang"


def test_starting_may_take_longer_than_a_case():
    *python, source = program()
    assert refreg.verify([*python, f"import time; time.sleep(1){source}"], cases=CASES, timeout=0.5)


@posix
@pytest.mark.parametrize("ending", ["pass", "time.sleep(60)", "os._exit(3)"])
def test_no_process_is_left_behind(ending):
    trouble = f"print(subprocess.Popen(['sleep', '60']).pid, file=sys.stderr, flush=True); {ending}"
    report = refreg.verify(program(trouble), cases=CASES[:2], timeout=1)
    assert not is_alive(str(int(report.stderr)))
    assert report.cases[1].cause == {"pass": None, "os._exit(3)": "crash"}.get(ending, "hang")


@posix
def test_a_cancelled_run_ends_its_child(tmp_path):
    note = tmp_path / "pid"
    trouble = f"open({str(note)!r}, 'w').write(str(os.getpid())); time.sleep(60)"
    command = [sys.executable, "-m", "refreg", "verify", "--only", "mean", "--", *program(trouble)]
    with subprocess.Popen(command, cwd=Path(refreg.__file__).parent.parent) as run:
        while run.poll() is None and not (note.exists() and note.read_text()):
            time.sleep(0.05)
        run.send_signal(signal.SIGTERM)
    assert run.returncode == 143 and not is_alive(note.read_text())


@posix
@pytest.mark.parametrize("number", ["SIGTERM", "SIGKILL"])
def test_a_class_that_is_cut_short_leaves_no_loop_running(tmp_path, number):
    note = tmp_path / "pid"
    source = f"import os\nopen({str(note)!r}, 'w').write(str(os.getpid()))\nwhile True: pass"
    (tmp_path / "hw.py").write_text(source)
    command = [sys.executable, "-m", "refreg", "verify", f"mean={tmp_path}/*.py:mean"]
    with subprocess.Popen(command, cwd=Path(refreg.__file__).parent.parent) as run:
        while run.poll() is None and not (note.exists() and note.read_text()):
            time.sleep(0.05)
        run.send_signal(getattr(signal, number))
    assert any(time.sleep(0.1) or not is_alive(note.read_text()) for _ in range(300))


def test_a_missing_program_and_an_unknown_value_are_errors():
    with pytest.raises(Error, match="cannot run 'no-such-program'"):
        refreg.verify(["no-such-program"])
    with pytest.raises(Error, match="did you mean 'mean'"):
        refreg.verify(program("reply = reply.replace('\"mean\"', '\"means\"')"), cases=CASES)


@pytest.mark.parametrize("text", ["null", "NaN", '"nan"', '"NA"', "Infinity", '"-inf"', "1e999"])
def test_every_spelling_of_no_number(text):
    cases = {case.id: case for case in golden_cases() if case.op == "mean"}
    for name, status in [("mean/empty", "passed"), ("mean/one-row", "failed")]:
        line = f'{{"id": "{name}", "values": {{"mean": {text}}}}}\r\n'.encode()
        result = grade(cases[name], read_reply(line, cases[name]))
        assert (result.reply.kind, result.status) == ("values", status)


def test_the_reader_survives_any_line():
    draw, kinds = random.Random(5), set()
    cases = [case for case in golden_cases() if len(request(case)) < 500]
    atoms = [None, True, 0, -1.5, 1e308, float("nan"), "", "inf", "x", "\ud800", 10**400, {}, []]

    def junk(depth):
        if depth and draw.random() < 0.6:
            return [junk(depth - 1) for _ in range(draw.randrange(5))]
        return draw.choice(atoms) if draw.random() < 0.3 else draw.uniform(-1, 1) * 1e308

    for _ in range(6000):
        case = draw.choice(cases)
        names = list(refreg.oracle.operations.OPERATIONS[case.op].values)
        values = {draw.choice(names): junk(3) for _ in range(2)}
        key = draw.choice(["values"] * 6 + ["skip", "refused", "error", "other"])
        content = values if draw.random() < 0.9 else junk(2)
        line = bytearray(json.dumps({"id": case.id, key: content}).encode())
        if draw.random() < 0.3:
            at = draw.randrange(len(line))
            line[at : at + draw.randrange(3)] = draw.choice(
                [draw.randbytes(2), b"[" * 5000, b"9" * 5000]
            )
        try:
            reply = read_reply(bytes(line), case)
        except Error as error:
            assert str(error).startswith("unknown value") and len(str(error)) < 300
            continue
        kinds.add((reply.kind, grade(case, reply).status))
        assert len(reply.note) <= 400 and json.loads(reply.line(case.id))
    assert kinds >= {("values", "failed"), ("garbage", "failed"), ("skip", "skipped")}
    assert ("garbage", "passed") not in kinds


@pytest.mark.parametrize(
    ("language", "command"),
    [
        ("python", [sys.executable, "adapter.py"]),
        ("javascript", ["node", "adapter.js"]),
        ("r", ["Rscript", "adapter.R"]),
        ("go", ["go", "run", "adapter.go"]),
    ],
)
def test_each_template_passes(language, command, tmp_path, monkeypatch):
    if not shutil.which(command[0]):
        pytest.skip(f"needs {command[0]}")
    monkeypatch.chdir(tmp_path)
    Path(command[-1]).write_text(template(language))
    report = refreg.verify(command, only="mean,variance,line,descent", timeout=60)
    if "jsonlite" in report.stderr:
        pytest.skip("needs R's jsonlite")
    assert report.ok and report.passed > 150, report


def test_a_live_process_is_seen():
    assert is_alive(str(os.getpid()))
