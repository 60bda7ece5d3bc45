"""Runs jobs on a Dask cluster. Its workers need this package, but no shared folder."""

import contextlib
import pickle
import threading
import uuid
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from autograder.assignment.assignment import Assignment
from autograder.assignment.source import Source, judge_digest
from autograder.errors import UserError
from autograder.judge.case_cache import CASES, SOLUTIONS, portable_files
from autograder.judge.pool import WorkerPool
from autograder.judge.worker import Job, Reply, Setup, Task, WorkerLost

try:
    import distributed
except ImportError:
    advice = "Install the `dask` extra, as in: pip install '.[dask]'"
    raise UserError(f"--scheduler needs Dask. {advice}") from None

CONNECT_SECONDS, WORKER_SECONDS = 10, 60
AHEAD = 2  # jobs sent for each thread of the cluster

_pools: dict[str, WorkerPool] = {}  # on a Dask worker, by run
_turn = threading.Lock()


@contextlib.contextmanager
def cluster(
    address: str, setup: Setup, packages: Sequence[str]
) -> Iterator[tuple[Callable[..., Any], int]]:
    """Gives what stands for `WorkerPool.run` there, and how many jobs to have under way at once."""
    name, there = uuid.uuid4().hex, Path(SOLUTIONS, setup.source.name)
    try:
        client = distributed.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise UserError(f"No Dask scheduler answers at {address}. Check the address.") from error

    def run(task: Task[Job, Reply], job: Job) -> Any:
        # As bytes, because Dask looks inside tuples, dataclasses and text for the names of tasks.
        request = name, judge_digest(), shared, pickle.dumps((task, job))
        try:
            return client.submit(_run, *request, pure=False, retries=1).result()
        except (distributed.KilledWorker, distributed.CancelledError) as error:
            raise WorkerLost(type(error).__name__) from error

    with client:
        try:
            client.wait_for_workers(1, timeout=WORKER_SECONDS)
        except (TimeoutError, distributed.TimeoutError) as error:
            raise UserError(f"The scheduler at {address} has no workers. Start some.") from error
        files = portable_files(Assignment(Source(setup.source)), setup.seed, setup.cache)
        setup = replace(setup, source=there, cache=Path(CASES), files=files)
        # A task, not scattered data: if its worker dies, the scheduler can make it again.
        shared = client.submit(bytes, pickle.dumps((setup, packages)), pure=False)
        try:
            yield run, AHEAD * sum(client.nthreads().values())
        finally:
            with contextlib.suppress(OSError):
                client.run(_release, name, on_error="ignore")


def _run(run: str, digest: str, setup: bytes, request: bytes) -> Any:
    if digest != judge_digest():
        raise UserError("A Dask worker has another version of autograder. Install this one there.")
    with _turn:
        if run not in _pools:
            _pools[run] = WorkerPool(*pickle.loads(setup))
    return _pools[run].run(*pickle.loads(request))


def _release(run: str) -> None:
    if pool := _pools.pop(run, None):
        pool.close()
