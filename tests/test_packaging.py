"""However it is installed, refreg runs outside the checkout and finds its golden files."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent


def run(*command, cwd):
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    done = subprocess.run(command, cwd=cwd, env=environment, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def wheel_from_the_sdist(folder):
    pytest.importorskip("build")
    run(sys.executable, "-m", "build", "--outdir", folder / "dist", ROOT, cwd=folder)
    return list((folder / "dist").glob("*.whl"))


def git_url(folder):
    if not shutil.which("git") or not (ROOT / ".git").exists():
        pytest.skip("this is not a git checkout")
    return [f"git+{ROOT.as_uri()}"]


@pytest.mark.slow
@pytest.mark.parametrize("source", [wheel_from_the_sdist, lambda _: ["-e", ROOT], git_url])
def test_installed(source, tmp_path):
    scripts = tmp_path / "venv" / ("Scripts" if os.name == "nt" else "bin")
    run(sys.executable, "-m", "venv", tmp_path / "venv", cwd=tmp_path)
    run(scripts / "python", "-m", "pip", "install", "-q", *source(tmp_path), cwd=tmp_path)
    refreg = scripts / "refreg"
    assert "10 − 0.02·20·10" in run(refreg, "trace", cwd=tmp_path)
    assert "263.0892297" in run(refreg, "trace", "--example", "houses", cwd=tmp_path)
    assert "<math" in run(refreg, "trace", "--format", "html", cwd=tmp_path)
    assert "stdin" in run(refreg, "verify", "--template", "javascript", cwd=tmp_path)
    run(refreg, "golden", "check", cwd=tmp_path)
