"""Every example in the README and in docs/ runs, and prints what the page says.

A `console` block holds `$ command` lines, each followed by its output, where `...` stands for
anything. `$ cat NAME` creates that file for the rest of the page. A `pycon` block is a doctest.
`<!-- needs: numpy node data -->` before a block names modules, programs or the public data.
"""

import doctest
import importlib.util
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
BLOCK = re.compile(r"(?:<!-- needs: ([^\n]*?) -->\n+)?^```(console|pycon)\n(.*?)^```$", re.S | re.M)
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


def is_available(need):
    if need == "data":
        return "REFREG_DATA" in os.environ
    return bool(shutil.which(need) or importlib.util.find_spec(need))


def run_console(block, folder):
    environment = os.environ | {"PYTHONPATH": str(ROOT), "PYTHONUTF8": "1"}
    prelude = f'python() {{ "{sys.executable}" "$@"; }}; refreg() {{ python -m refreg "$@"; }}\n'
    for example in re.split(r"^\$ ", block, flags=re.M)[1:]:
        command, expected = re.fullmatch(r"((?:[^\n]*\\\n)*[^\n]*)\n(.*)", example, re.S).groups()
        shown = re.fullmatch(r"cat ([\w./-]+)", command)
        if shown and not (folder / shown[1]).exists():
            (folder / shown[1]).parent.mkdir(parents=True, exist_ok=True)
            (folder / shown[1]).write_text(expected, encoding="utf-8")
            continue
        got = subprocess.run(
            ["bash", "-c", prelude + command],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            cwd=folder,
            env=environment,
            encoding="utf-8",
        ).stdout
        # check_output escapes non-ASCII text on both sides alike.
        assert doctest.OutputChecker().check_output(expected, got, FLAGS), f"$ {command}\n{got}"


@pytest.mark.parametrize(
    "page",
    [page for page in PAGES if BLOCK.search(page.read_text(encoding="utf-8"))],
    ids=lambda page: str(page.relative_to(ROOT)),
)
def test_examples(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    if is_available("data"):
        for file in Path(os.environ["REFREG_DATA"]).glob("*/*"):
            (tmp_path / file.name).symlink_to(file)
    names, lacking = {}, set()
    for needs, kind, block in BLOCK.findall(page.read_text(encoding="utf-8")):
        if missing := {need for need in needs.split() if not is_available(need)}:
            lacking |= missing
        elif kind == "console":
            run_console(block, tmp_path)
        else:
            test = doctest.DocTestParser().get_doctest(block, names, page.name, str(page), 0)
            assert not doctest.DocTestRunner(optionflags=FLAGS).run(test, clear_globs=False).failed
            names = test.globs
    if lacking:
        pytest.skip(f"the other examples passed; some need {', '.join(sorted(lacking))}")


def test_links_lead_somewhere():
    for page in PAGES:
        for target in re.findall(r"\]\(([\w./-]+)(?:#[\w-]*)?\)", page.read_text(encoding="utf-8")):
            assert (page.parent / target).exists(), f"{page.name} links to {target}"
