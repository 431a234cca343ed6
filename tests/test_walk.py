"""--walk and --quiz, through a pseudo-terminal and without one."""

import io
import os
import select
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
FIVE = ["-x", "2,3,5,6,9", "-y", "3,8,7,14,18", "--loss", "half-mse", "--rate", "0.01"]


def converse(arguments, turns):
    """Wait for each prompt in turn and type the reply. Returns what came before each prompt."""
    pty = pytest.importorskip("pty")
    ours, theirs = pty.openpty()
    command, environment = [sys.executable, "-m", "refreg", "trace"], {"PYTHONUTF8": "1"}
    child = subprocess.Popen(
        command + arguments,
        stdin=theirs,
        stdout=theirs,
        stderr=theirs,
        cwd=ROOT,
        env=os.environ | environment,
    )
    screens = []
    try:
        for prompt, reply in turns:
            seen = b""
            while not seen.endswith(prompt.encode()):
                assert select.select([ours], [], [], 30)[0], seen.decode()
                seen += os.read(ours, 4096)
            screens.append(" ".join(seen.decode().split()))
            os.write(ours, reply.encode())
        assert child.wait(30) == 0
    finally:
        child.kill()
        os.close(ours)
        os.close(theirs)
    return screens


def test_walking_in_a_terminal():
    keys = [(0, "\n"), (1, "n\n"), (2, "b\n"), (1, "?\n"), (1, "5\n"), (5, "q\n")]
    screens = converse(["--walk"], [(f"step {k} of 5 > ", key) for k, key in keys])
    assert "x₁ = 10 − 0.02·20·10 = 6" in screens[1]
    assert "x₂ = 6 − 0.02·20·6 = 3.6" in screens[2]
    assert "x₁ = 10" in screens[3]
    assert "The steps go from 0 to 5" in screens[4]
    assert "= 0.7776" in screens[5]
    assert "Converges to x = 0" in screens[5]


def test_a_quiz_in_a_terminal_names_the_mistake():
    turns = [("\nintercept₁ = ", "1/10\n"), ("\nslope₁ = ", "0.617\n"), ("\nintercept₂ = ", "\x04")]
    screens = converse([*FIVE, "--quiz"], turns)
    assert "0.622" not in screens[0] + screens[1]
    assert "Right." in screens[1]
    assert "sequential-update" in screens[2]


@pytest.fixture
def piped(cli, monkeypatch):
    def run(text, *arguments):
        monkeypatch.setattr(sys, "stdin", io.StringIO(text))
        return cli("trace", *arguments)

    return run


def test_a_walk_with_no_input_shows_the_whole_run(piped):
    assert piped("", "--walk") == piped("")


def test_a_quiz_with_no_input_is_a_worksheet(piped):
    questions, answers = piped("", "--quiz").out.split("Answers")
    assert "x₂ = ?" in questions
    assert "3.6" in answers
    assert "3.6" not in questions


def test_a_quiz_wants_three_digits(piped):
    out = piped("6\n3\nabc\n2.16\n1.29\n\n", "--quiz").out
    assert "3 right, of 5 questions" in out
    assert "'abc' is not a number" in out


def test_a_quiz_with_momentum_on_standardized_data(piped):
    # The first gradient is (−10, −61/(5√6)), and that is the first velocity too.
    out = piped("-10\n-4.98\n-0.1\n", *FIVE, "--momentum", 0.9, "--standardize", "--quiz").out
    assert "2 right, of 3 questions" in out
    assert "wrong-sign" in out
