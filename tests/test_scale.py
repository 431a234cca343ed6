"""However the rows are shared out, the sums are the same."""

import multiprocessing
import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import suppress
from fractions import Fraction
from itertools import pairwise
from pathlib import Path

import pytest

import refreg
from refreg.cli import cores

ROOT = Path(refreg.__file__).parent.parent
N = 130_000
LINES = [f"{k}.5,{'NA' if k % 1000 == 7 else k % 997}\n" for k in range(N)]
KEPT = [k for k in range(N) if k % 1000 != 7]
SXY = Fraction(sum((2 * k + 1) * (k % 997) for k in KEPT), 2)

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="looks into /proc")


@pytest.fixture(scope="module")
def large(tmp_path_factory):
    path = tmp_path_factory.mktemp("scale") / "large.csv"
    path.write_text("x,y\n" + "".join(LINES))
    assert path.stat().st_size > 1_500_000
    return path


def is_right(model):
    return (model.n, model.dropped, model.moments.products[0][1]) == (len(KEPT), 130, SXY)


def parts_of(folder, cuts):
    for k, (a, b) in enumerate(pairwise([0, *cuts, N])):
        (folder / f"{k}.csv").write_text("x,y\n" + "".join(LINES[a:b]))
        yield folder / f"{k}.csv"


def test_the_library_starts_no_process(large):
    code = "import refreg, sys; refreg.fit(data=sys.argv[1]);"
    code += "assert 'multiprocessing' not in sys.modules"
    subprocess.run([sys.executable, "-c", code, large], cwd=ROOT, check=True)


@pytest.mark.parametrize("method", ["threads", "spawn", "forkserver"])
def test_any_executor(method, large, tmp_path):
    context = method != "threads" and multiprocessing.get_context(method)
    with ProcessPoolExecutor(2, context) if context else ThreadPoolExecutor(2) as pool:
        parts = parts_of(tmp_path, [0, 8, 70_000, 70_000])
        assert is_right(refreg.fit(data=refreg.read(*parts, executor=pool)))
        assert refreg.stats(data=refreg.read(large, executor=pool)).columns["x"].n == N
        (tmp_path / "bad.csv").write_text("x,y\n" + "".join(LINES) + "1,oops\n")
        with pytest.raises(refreg.Error, match=f"line {N + 2}, column 'y'"):
            refreg.fit(data=refreg.read(tmp_path / "bad.csv", executor=pool))


def job(piece):
    time.sleep(0.02 * (piece in (1, 70)))  # so that later pieces finish first
    if piece in (70, 71):
        raise refreg.Error(f"piece {piece}")
    return os._exit(1) if piece == 99 else bytes([piece]) * 100_000


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")  # other tests leave threads here
@pytest.mark.parametrize("share", [cores._forked, cores._pooled][not hasattr(os, "fork") :])
def test_workers_keep_the_order_of_results_and_of_errors(share):
    assert [result[0] for result in share(3, job, range(1, 50))] == list(range(1, 50))
    assert list(share(2, job, [])) == []
    with pytest.raises(refreg.Error, match="piece 70"):
        list(share(3, job, range(60, 80)))
    with pytest.raises(refreg.Error, match="a worker process ended"):
        list(share(2, job, [1, 99, 2]))


def test_with_no_processes_to_be_had_the_work_is_done_here(monkeypatch):
    def refuse():
        raise BlockingIOError

    monkeypatch.setattr(os, "fork", refuse, raising=False)
    assert list(cores._forked(2, abs, [-1, -2])) == [1, 2]


def test_the_command_line_draws_what_one_process_draws(large):
    command = [sys.executable, "-Werror", "-m", "refreg", "fit", large, "--format", "svg"]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", cwd=ROOT, check=True)
    assert done.stderr == "Dropped 130 rows for a missing value\n"
    assert done.stdout == refreg.fit(data=large).render("svg")


def test_progress_rises_to_one(large):
    shares = []
    assert is_right(refreg.fit(data=refreg.read(large, progress=shares.append)))
    assert shares == sorted(shares) and len(shares) > 3 and shares[-1] == 1


@on_linux
def test_progress_shows_on_a_terminal_only(large):
    command, (screen, terminal) = [sys.executable, "-m", "refreg", "fit", large], os.openpty()
    quiet = subprocess.run(command, capture_output=True, cwd=ROOT, check=True)
    shown = subprocess.run(command, stdout=subprocess.PIPE, stderr=terminal, cwd=ROOT, check=True)
    assert b"Reading" in os.read(screen, 4096) and b"Reading" not in quiet.stderr
    assert shown.stdout == quiet.stdout and b"129,870" in quiet.stdout
    os.close(screen), os.close(terminal)


@on_linux
@pytest.mark.parametrize("interrupt", [True, False], ids=["ctrl-c", "kill"])
def test_stopping_leaves_no_traceback_worker_or_file(interrupt, large, tmp_path):
    if len(os.sched_getaffinity(0)) < 2:
        pytest.skip("one core needs no workers")
    command = [sys.executable, "-m", "refreg", "fit", *[large] * 60, "-o", tmp_path / "out.json"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, cwd=ROOT, start_new_session=True) as run:
        try:
            while not Path(f"/proc/{run.pid}/task/{run.pid}/children").read_text():
                assert run.poll() is None, "it ended with no worker"
                time.sleep(0.001)
            os.killpg(run.pid, signal.SIGINT) if interrupt else run.kill()
            # Workers hold the other end of this pipe, so it closes only when all have ended.
            assert b"Traceback" not in run.communicate(timeout=60)[1]
            assert run.returncode == (130 if interrupt else -signal.SIGKILL)
        finally:
            with suppress(ProcessLookupError):
                os.killpg(run.pid, signal.SIGKILL)
    assert not list(tmp_path.iterdir())


def test_dask_gives_one_result_for_any_partitioning(large, tmp_path):
    distributed, pandas = pytest.importorskip("distributed"), pytest.importorskip("pandas")
    frame = pandas.DataFrame({"t": "a", "x": [k / 7 for k in range(50)], "y": range(0, 150, 3)})
    cluster = distributed.LocalCluster(n_workers=2, threads_per_worker=1, dashboard_address=None)
    with cluster, distributed.Client(cluster) as client:
        for cuts in [[], [0, 1, 1, 99_999, N]]:
            paths = list(parts_of(tmp_path, cuts))
            assert is_right(refreg.fit(data=refreg.read(*paths, executor=client.get_executor())))
            sums = [client.submit(refreg.moments_of, ["x", "y"], data=p, pure=False) for p in paths]
            assert sum(client.gather(sums)) == refreg.moments_of(data=large)
        for cuts in [[], [0, 20, 20, 49, 50]]:
            parts = [frame[a:b] for a, b in pairwise([0, *cuts, 50])]
            moments = sum(client.gather(client.map(refreg.moments_of, parts)))
            assert refreg.fit(moments).coefficients == refreg.fit(data=frame).coefficients


@pytest.mark.slow
def test_the_benchmark_runs_and_its_peers_agree():
    command = [sys.executable, ROOT / "tests" / "benchmark.py", "--repeat", "1", "--scale", "0.002"]
    done = subprocess.run(command, capture_output=True, encoding="utf-8")
    assert not done.stderr and "| `refreg.variance`" in done.stdout and "| growth |" in done.stdout
