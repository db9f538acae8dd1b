import os
import shutil
import signal
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from multiprocessing import get_context
from threading import Thread

import pytest

import certify
from certify.support.workers import Workers
from tests.samples import GALLERY


@pytest.fixture
def folder(tmp_path):
    shutil.copy(GALLERY / "sliver.locality.json", tmp_path / "a.json")
    text = (GALLERY / "late.locality.json").read_text()
    (tmp_path / "b.json").write_text(text.replace('["0", "1"]]', '["0", "2"]]'))
    (tmp_path / "c.json").write_text("{")
    (tmp_path / "more").mkdir()
    shutil.copy(GALLERY / "late.refutation.json", tmp_path / "more")
    (tmp_path / "notes.txt").write_text("not a certificate")
    return tmp_path


VERDICTS = ["verified", "rejected", "malformed", "verified"]


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_folder(cli, folder, jobs):
    outcome = cli("check", folder, "--jobs", jobs, "--json")
    assert (outcome.status, [record["verdict"] for record in outcome.records]) == (1, VERDICTS)


@pytest.mark.skipif(not os.path.isdir("/proc/self/fd"), reason="it finds the worker in /proc")
def test_a_worker_that_dies_leaves_its_file_undecided(cli, folder):
    """The worker that opens the pipe is killed while it waits to read."""
    pipe = folder / "a0.json"
    os.mkfifo(pipe)

    def kill_the_reader():
        with open(pipe, "wb"):
            while not (readers := [p.pid for p in _workers() if _has_open(p.pid, pipe)]):
                pass
            os.kill(readers[0], signal.SIGKILL)

    Thread(target=kill_the_reader, daemon=True).start()
    verdicts = [r["verdict"] for r in cli("check", folder, "--jobs", 2, "--json").records]
    assert verdicts == [VERDICTS[0], "undecided", *VERDICTS[1:]]


def _workers():
    return get_context("spawn").active_children()


def _has_open(pid, path):
    descriptors = f"/proc/{pid}/fd"
    return any(os.path.realpath(f"{descriptors}/{n}") == str(path) for n in os.listdir(descriptors))


def test_a_broken_executor_loses_items_but_raises_nothing():
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        results = Workers(executor=pool).map(os._exit, [1, 1], lambda item, failure: failure)
        assert ["worker died" in failure.reason for failure in results] == [True, True]


@pytest.mark.parametrize("threads", [False, True])
def test_a_job_s_own_errors(threads):
    def job(error):
        raise error

    with ThreadPoolExecutor() as pool:
        errors = [ValueError("odd"), MemoryError(), certify.InputError("yours")]
        workers = Workers(executor=pool if threads else None)
        results = workers.map(job, errors, lambda item, failure: failure)
        bug, memory = next(results), next(results)
        assert (bug.status, "ValueError: odd" in bug.reason) == (70, True)
        assert memory == ("out of memory", 3)
        with pytest.raises(certify.InputError, match="yours"):
            next(results)


def test_threads(folder):
    with ThreadPoolExecutor(4) as pool:
        verdicts = certify.check_all([folder] * 5, executor=pool)
        assert [verdict.verdict for verdict in verdicts] == VERDICTS * 5


@pytest.mark.dask
def test_a_dask_cluster(folder):
    distributed = pytest.importorskip("distributed", reason="Dask is not installed")
    options = {"host": "127.0.0.1", "dashboard_address": None, "threads_per_worker": 1}
    with (
        distributed.LocalCluster(n_workers=2, **options) as cluster,
        cluster.get_client() as client,
    ):
        verdicts = certify.check_all([folder], executor=client.get_executor())
        assert [verdict.verdict for verdict in verdicts] == VERDICTS
        models = (GALLERY / "late.mpl", GALLERY / "estar.mpl")
        screened = certify.screen(*models, executor=client.get_executor())
        assert [s.verdict for s in screened] == ["no weights can compute it", "not ruled out"]
