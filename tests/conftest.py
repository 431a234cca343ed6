import os
import signal
from pathlib import Path
from typing import NamedTuple

import pytest

from refreg.cli.main import main


def pytest_configure():
    # A background job ignores Ctrl-C, and its children would inherit that. Some tests send one.
    signal.signal(signal.SIGINT, signal.default_int_handler)


class Outcome(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def cli(capsys):
    """Run the command line in this process: cli("fit", "-x", "1,2", ...)."""

    def run(*arguments):
        return Outcome(main([str(argument) for argument in arguments]), *capsys.readouterr())

    return run


@pytest.fixture(scope="session")
def data():
    """The folder of public data sets, with nist/, houses/ and prices/ in it."""
    folder = os.environ.get("REFREG_DATA")
    if not folder:
        pytest.skip("set REFREG_DATA to the folder of public data sets (see docs/development.md)")
    assert Path(folder, "nist").is_dir(), f"REFREG_DATA has no nist folder: {folder}"
    return Path(folder)
