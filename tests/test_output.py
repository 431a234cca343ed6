"""Where output goes: consoles, pipes and files, and what must survive a failure."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from refreg.cli.main import COMMANDS

ROOT = Path(__file__).parent.parent
posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX files and signals")


def started(*arguments, stdout=subprocess.PIPE, stdin=subprocess.DEVNULL, **environment):
    return subprocess.Popen(
        [sys.executable, "-m", "refreg", *map(str, arguments)],
        stdin=stdin,
        stdout=stdout,
        stderr=subprocess.PIPE,
        env=os.environ | {"PYTHONPATH": str(ROOT)} | environment,
    )


def finished(*arguments, **settings):
    process = started(*arguments, **settings)
    out, err = process.communicate(timeout=60)
    return process.returncode, out, err


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("in.csv").write_text("x,y\n1,2\n2,4\n3,7\n")
    return tmp_path


@pytest.mark.parametrize("encoding", ["ascii", "cp1252", "cp437"])
def test_a_console_without_unicode(encoding):
    status, out, err = finished("trace", PYTHONIOENCODING=encoding, NO_COLOR="1")
    assert (status, err) == (0, b"") and b"\x1b" not in out
    assert b"  x_2 = 6 - 0.02*20*6         = 3.6       f = 132.6" in out.splitlines()


def test_help_and_errors_on_such_a_console(monkeypatch, tmp_path, cli):
    with open(tmp_path / "console", "w", encoding="ascii") as console:
        monkeypatch.setattr(sys, "stdout", console)
        monkeypatch.setattr(sys, "stderr", console)
        for command in COMMANDS:
            with pytest.raises(SystemExit):
                cli(command, "--help")
        assert cli("trace", "x²+価)").status == 2
    shown = (tmp_path / "console").read_text()
    assert shown.count("usage:") == len(COMMANDS) and r"x^2+\u4fa1" in shown


def test_a_page_is_utf8_whatever_the_console():
    _, out, _ = finished("trace", "--format", "html", PYTHONIOENCODING="cp1252")
    assert "−" in out.decode("utf-8")


@posix
@pytest.mark.parametrize(("check", "status"), [([], 0), (["--check", "slope=9"], 1)])
def test_a_closed_pipe_is_silent_and_keeps_the_status(check, status):
    reading, writing = os.pipe()
    os.close(reading)
    got = finished("fit", "-x", "1,2,3", "-y", "2,4,7", *check, stdout=writing)
    os.close(writing)
    assert got == (status, None, b"")


@pytest.mark.parametrize(
    ("name", "opening"),
    [("a.md", "## "), ("a.TEX", "\\doc"), ("a.htm", "<!doc"), ("a.svg", "<svg"), ("a", "Min")],
)
def test_the_format_follows_the_extension(cli, folder, name, opening):
    assert cli("trace", "-o", name) == (0, "", f"Wrote {name}\n")
    assert Path(name).read_text(encoding="utf-8").startswith(opening)


def test_standard_output_by_name(cli):
    assert cli("trace", "-o", "/dev/stdout") == cli("trace", "-o", "-") == cli("trace")


@posix
def test_a_named_pipe_is_written_to_and_not_replaced(cli, folder):
    os.mkfifo("pipe")
    reader = os.open("pipe", os.O_RDONLY | os.O_NONBLOCK)
    assert cli("trace", "-o", "pipe").status == 0
    assert os.read(reader, 8) == b"Minimize" and Path("pipe").is_fifo()
    os.close(reader)


@posix
def test_an_old_file_keeps_its_permissions_and_its_link(cli, folder):
    Path("old.txt").write_text("old")
    Path("old.txt").chmod(0o600)
    Path("link.txt").symlink_to("old.txt")
    assert cli("trace", "-o", "link.txt").status == 0
    assert Path("link.txt").is_symlink() and Path("old.txt").stat().st_mode & 0o777 == 0o600
    assert Path("old.txt").read_bytes().startswith(b"Minimize")


@posix
@pytest.mark.parametrize("command", ["fit", "stats", "trace"])
@pytest.mark.parametrize("name", ["in.csv", "./in.csv", "soft.csv", "hard.csv"])
def test_an_input_is_never_replaced(cli, folder, command, name):
    os.symlink("in.csv", "soft.csv")
    os.link("in.csv", "hard.csv")
    status, _, err = cli(command, "in.csv", "-o", name)
    assert status == 2 and "is an input" in err
    assert Path(name).read_text().startswith("x,y\n")


def test_nor_is_one_that_came_through_standard_input(folder):
    with open("in.csv") as source:
        status, _, err = finished("fit", "-", "-o", "in.csv", stdin=source)
    assert status == 2 and b"is an input" in err and Path("in.csv").read_text().startswith("x,y")


@pytest.mark.parametrize(
    ("failure", "status"), [(OSError(28, "No space"), 2), (KeyboardInterrupt, 130)]
)
def test_a_failure_while_saving_leaves_the_old_file_and_no_other(
    cli, folder, monkeypatch, failure, status
):
    def fail(*_):
        raise failure

    Path("old.txt").write_text("old")
    monkeypatch.setattr(os, "replace", fail)
    assert cli("trace", "-o", "old.txt").status == status
    assert Path("old.txt").read_text() == "old" and sorted(os.listdir()) == ["in.csv", "old.txt"]


@pytest.mark.parametrize("mistake", [["x^"], ["--plot", "nothing"], ["--digits", "0"]])
def test_a_failed_run_leaves_the_old_file(cli, folder, mistake):
    Path("old.svg").write_text("old")
    assert cli("trace", *mistake, "-o", "old.svg").status == 2
    assert Path("old.svg").read_text() == "old"


@posix
def test_ctrl_c_leaves_no_traceback_and_no_file(folder):
    with started("fit", "-", "-o", "out.txt", stdin=subprocess.PIPE) as process:
        process.stdin.write(b"1,2\n" * 100_000)  # more than a pipe holds: so it has begun to read
        process.stdin.flush()
        process.send_signal(signal.SIGINT)
        assert process.communicate(timeout=60) == (b"", b"") and process.returncode == 130
    assert os.listdir() == ["in.csv"]
