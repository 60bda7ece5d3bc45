"""Many submissions at once: in worker processes, and on a real Dask cluster."""

import contextlib
import importlib
import os
import shutil
import signal
import sys

import psutil
import pytest

from autograder.assignment.source import Source
from autograder.errors import UserError
from autograder.judge.dispatch import dispatch
from autograder.judge.grade_all import grade_all
from autograder.judge.worker import Setup


def graded(source, jobs, after_first=lambda: None, *, confined, **options):
    with grade_all(Setup(source.folder, confined=confined), jobs, **options) as results:
        found = [next(results)[0]]
        after_first()
        found += [result for result, _ in results]
    assert len(found) == len(jobs)
    return {result.student: result for result in found}


def _works_here(process):
    with contextlib.suppress(psutil.Error):  # a student's process may have just ended
        return process.cwd() == os.getcwd()


@pytest.fixture(scope="module")
def alone(losses, hand_ins, confined):
    return graded(losses, hand_ins, workers=1, confined=confined)


def test_each_file_gets_its_own_result(alone):
    scores = [alone[student].score for student in ("s0", "s1", "s3", "page")]
    assert scores == [20, 18, 17, None]
    assert alone["page"].status == "unreadable"


def test_results_depend_on_neither_order_nor_workers(losses, hand_ins, confined, alone):
    assert graded(losses, hand_ins[::-1], workers=3, confined=confined) == alone


def test_a_killed_worker_costs_nobody_anything(losses, hand_ins, confined, alone):
    before = set(psutil.Process().children(recursive=True))

    def kill():
        ours = set(psutil.Process().children(recursive=True)) - before
        min(filter(_works_here, ours), key=psutil.Process.create_time).kill()

    assert graded(losses, hand_ins, kill, workers=1, confined=confined) == alone


def test_the_judge_imports_nothing_from_the_working_folder(
    losses, hand_ins, confined, tmp_path, monkeypatch
):
    (tmp_path / "hypothesis.py").write_text("raise SystemExit")
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    assert graded(losses, hand_ins[1:2], confined=confined)["s0"].score == 20


def test_a_faulty_source_stops_the_run_and_names_its_line(losses, hand_ins, tmp_path):
    source = Source(shutil.copytree(losses.folder, tmp_path / "losses"))
    source.checks.write_text("import numpy\n\nnumpy.nothing\n")
    with pytest.raises(UserError, match=r"checks\.py:3: AttributeError"):
        graded(source, hand_ins, confined=False)


def test_a_cluster_gives_the_same_results_though_a_worker_is_killed(
    losses, hand_ins, confined, alone, tmp_path
):
    from distributed import Client, LocalCluster

    options = {"threads_per_worker": 1, "dashboard_address": None, "host": "127.0.0.1"}
    with (
        LocalCluster(n_workers=2, local_directory=tmp_path, **options) as cluster,
        Client(cluster) as client,
    ):
        victim = min(client.run(os.getpid).values())

        def kill():
            os.kill(victim, signal.SIGKILL)

        # The unreadable file goes last, so that the first result comes from the cluster.
        address = cluster.scheduler_address
        found = graded(losses, hand_ins[::-1], kill, confined=confined, scheduler=address)
        assert victim not in client.run(os.getpid, on_error="ignore").values()
    assert found == alone


def test_the_rest_are_graded_while_every_worker_waits_on_a_sleeper(
    losses, hand_ins, confined, tmp_path
):
    gate = "import time\ndef log_loss(y, p): time.sleep(600)"
    (sleeper := tmp_path / "sleeper.py").write_text(gate)
    jobs = [("sleeper", sleeper), *hand_ins[1:3]]
    source = Source(shutil.copytree(losses.folder, tmp_path / "losses"))
    with source.checks.open("a") as checks:
        checks.write("from mlkit.checking import Limits\nLIMITS = Limits(call_seconds=600)\n")
    with grade_all(Setup(source.folder, confined=confined), jobs, workers=1) as results:
        assert [next(results)[0].student for _ in range(2)] == ["s0", "s1"]


@pytest.fixture
def tasks(tmp_path, monkeypatch):
    """A module that workers can import."""
    (tmp_path / "worker_tasks.py").write_text("import os\ndef run(judge, code): return eval(code)")
    monkeypatch.syspath_prepend(tmp_path)
    yield importlib.import_module("worker_tasks")
    del sys.modules["worker_tasks"]


@pytest.mark.parametrize(("job", "cause"), [("bytes(2**60)", "MemoryError"), ("1 / 0", "ZeroDiv")])
def test_memory_is_blamed_only_when_it_ran_out(losses, confined, tasks, job, cause):
    setup = Setup(losses.folder, confined=confined, only=["predict"])
    started = dispatch(setup, tasks.run, [job], if_lost=print)
    with pytest.raises(UserError, match=cause) as raised, started as replies:
        list(replies)
    assert ("Free some memory" in str(raised.value)) == (cause == "MemoryError")


def test_a_job_that_kills_every_worker_costs_no_other_job(losses, confined, tasks):
    setup = Setup(losses.folder, confined=confined, only=["predict"])
    jobs = ["1", "os._exit(1)", "2"]
    with dispatch(setup, tasks.run, jobs, if_lost=lambda job, _: job, workers=1) as replies:
        assert list(replies) == [1, "os._exit(1)", 2]
