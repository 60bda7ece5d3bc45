"""Sends the unit of work to a Dask cluster. Workers need the package, but no shared folder."""

import contextlib
import itertools
import threading
import uuid
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from autograder.assignment.assignment import Assignment
from autograder.assignment.source import Source, judge_digest
from autograder.errors import UserError
from autograder.judge.case_cache import CaseCache
from autograder.judge.judge import read
from autograder.judge.results import Result, own_fault
from autograder.judge.worker import Judged, Setup, Worker, WorkerLost
from autograder.kit.running.wire import SUFFIX
from autograder.kit.submission import Submission
from autograder.sandbox.processes.interpreters import start_preloader

CONNECT_SECONDS = 10
WORKER_SECONDS = 60
AHEAD = 3  # submissions sent for each thread of the cluster

# On a Dask worker: the judges of each run.
_crews: dict[str, "_Crew"] = {}
_turn = threading.Lock()


@contextlib.contextmanager
def grade_on_cluster(
    address: str, setup: Setup, jobs: Sequence[tuple[str, Path]]
) -> Iterator[Iterator[Judged]]:
    try:
        import distributed
    except ImportError as error:
        advice = "Install the `dask` extra, as in: pip install '.[dask]'"
        raise UserError(f"--scheduler needs Dask. {advice}") from error
    assignment, run = Assignment(Source(setup.source)), uuid.uuid4().hex
    try:
        client = distributed.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise UserError(f"No Dask scheduler answers at {address}. Check the address.") from error
    with client:
        try:
            client.wait_for_workers(1, timeout=WORKER_SECONDS)
        except (TimeoutError, distributed.TimeoutError) as error:
            raise UserError(f"The scheduler at {address} has no workers. Start some.") from error
        try:
            yield _results(client, run, _portable(assignment, setup), assignment, jobs)
        finally:
            with contextlib.suppress(OSError):
                client.run(_release, run, on_error="ignore")


def _portable(assignment: Assignment, setup: Setup) -> Setup:
    """The source and the cases as drawn here, so that every machine replays the same ones."""
    cases, source = CaseCache(assignment, setup.seed, setup.cache), assignment.source
    assert cases.folder
    cases.prepare()
    own = (path for path in (source.notebook, source.checks, source.mistakes) if path.is_file())
    files = {f"solutions/{source.name}/{path.name}": path.read_bytes() for path in own}
    for path in cases.folder.glob(f"*{SUFFIX}"):
        files[f"cases/{cases.folder.name}/{path.name}"] = path.read_bytes()
    return replace(setup, source=Path("solutions", source.name), cache=Path("cases"), files=files)


def _results(
    client: Any, run: str, setup: Setup, assignment: Assignment, jobs: Sequence[tuple[str, Path]]
) -> Iterator[Judged]:
    import distributed

    # A task, not scattered data: if its worker dies, the scheduler can make it again.
    shared = client.submit(_identity, setup, pure=False)
    running = distributed.as_completed(loop=client.loop)
    sent: dict[Any, tuple[str, Submission]] = {}
    packages = list(assignment.lesson.packages)
    room, waiting = AHEAD * sum(client.nthreads().values()), iter(jobs)
    while True:
        for student, path in itertools.islice(waiting, max(room, 1) - len(sent)):
            found = read(student, path, assignment, assignment.limits)
            if isinstance(found, Result):
                yield found, None
                break
            arguments = run, judge_digest(), packages, shared, _Sealed(student, found)
            future = client.submit(_grade, *arguments, pure=False, retries=2)
            sent[future] = student, replace(found, beside={})
            running.add(future)
        else:
            if not sent:
                return
            student, submission = sent.pop(future := next(running))
            try:
                yield future.result(), submission
            except (distributed.KilledWorker, distributed.CancelledError, WorkerLost) as error:
                yield own_fault(student, assignment.max_score, type(error).__name__), submission


class _Sealed:
    """Dask looks inside tuples, dataclasses and text for task names. It leaves this alone."""

    def __init__(self, student: str, submission: Submission) -> None:
        self.student, self.submission = student, submission


def _identity(setup: Setup) -> Setup:
    return setup


class _Crew(contextlib.ExitStack):
    """One judge for each thread of a Dask worker, all copied from one preloader."""

    def __init__(self, packages: Sequence[str]) -> None:
        super().__init__()
        self._origin = self.enter_context(start_preloader(packages))
        self._judges: dict[int, Worker] = {}

    def grade(self, setup: Setup, work: _Sealed) -> Result:
        thread = threading.get_ident()
        if thread not in self._judges:
            self._judges[thread] = Worker(setup, self._origin)
            self.callback(self._judges[thread].close)
        try:
            return self._judges[thread].grade(work.student, work.submission)[0]
        except BaseException:
            self._judges.pop(thread).close()
            raise


def _grade(run: str, digest: str, packages: list[str], setup: Setup, work: _Sealed) -> Result:
    if digest != judge_digest():
        raise UserError("A Dask worker has another version of autograder. Install this one there.")
    with _turn:
        if run not in _crews:
            _crews[run] = _Crew(packages)
    return _crews[run].grade(setup, work)


def _release(run: str) -> None:
    if crew := _crews.pop(run, None):
        crew.close()
