"""Grades many submissions at once, in worker processes or on a Dask cluster."""

import contextlib
import itertools
import os
import queue
import tempfile
import threading
import time
from collections import deque
from collections.abc import Iterator, Sequence
from pathlib import Path

from autograder.assignment.lesson import read_lesson
from autograder.assignment.source import LOOSE_SEED, Source
from autograder.errors import UserError
from autograder.judge.results import own_fault
from autograder.judge.worker import Judged, Setup, Worker, WorkerLost
from autograder.sandbox.processes.interpreters import Preloader, start_preloader

Job = tuple[str, Path]
WAITING_RESULTS = 500
STUCK_SECONDS = 2  # a submission is stuck after this long, and ten times the quickest right one
TICK = 0.2
SPARES, SPARES_WITH_TORCH = 6, 3  # a worker takes about 40 MB, or 80 MB with torch


@contextlib.contextmanager
def grade_all(
    source: Source,
    jobs: Sequence[Job],
    *,
    workers: int | None = None,
    seed: int = LOOSE_SEED,
    confined: bool = True,
    hidden: Sequence[Path] = (),
    cache: Path | None = None,
    scheduler: str | None = None,
) -> Iterator[Iterator[Judged]]:
    """Starts at once, in the background. Results come in the order that they finish."""
    with contextlib.ExitStack() as stack:
        cache = cache or Path(stack.enter_context(tempfile.TemporaryDirectory()))
        setup = Setup(source.folder.resolve(), cache.resolve(), seed, confined, hidden)
        if scheduler:
            from autograder.judge.cluster import grade_on_cluster

            yield stack.enter_context(grade_on_cluster(scheduler, setup, jobs))
        else:
            packages = read_lesson(source).packages
            preloader = stack.enter_context(start_preloader(packages))
            spares = SPARES_WITH_TORCH if "torch" in packages else SPARES
            pool = _Pool(setup, preloader, jobs, min(workers or cores(), len(jobs)), spares)
            stack.callback(pool.close)
            yield pool.results()


def cores() -> int:
    usable = getattr(os, "sched_getaffinity", None)
    return len(usable(0)) if usable else os.cpu_count() or 1


class _Pool:
    """One thread drives each worker. While one is stuck on a submission, a spare takes its turn."""

    def __init__(
        self, setup: Setup, preloader: Preloader | None, jobs: Sequence[Job], size: int, spares: int
    ) -> None:
        self._setup, self._origin, self._size, self._count = setup, preloader, size, len(jobs)
        self._most, self._numbers = size + spares, itertools.count()
        self._jobs = deque(jobs)
        self._finished: queue.Queue[Judged | BaseException] = queue.Queue(WAITING_RESULTS)
        self._workers: list[Worker] = []
        self._busy_since: dict[int, float | None] = {}  # by thread; None between submissions
        self._quickest = 0.0
        self._closed = False
        self._turn = threading.Lock()
        for _ in range(size):
            self._add_thread()

    def results(self) -> Iterator[Judged]:
        left = self._count
        while left:
            if self._jobs and self._free() < self._size and len(self._busy_since) < self._most:
                self._add_thread()
            with contextlib.suppress(queue.Empty):
                item = self._finished.get(timeout=TICK)
                if isinstance(item, BaseException):
                    raise item
                left -= 1
                yield item

    def close(self) -> None:
        with self._turn:
            self._closed = True
            self._jobs.clear()
        for worker in self._workers:
            worker.stop()
        for worker in self._workers:
            worker.close()

    def _free(self) -> int:
        long_ago = time.monotonic() - max(STUCK_SECONDS, 10 * self._quickest)
        return sum(since is None or since > long_ago for since in list(self._busy_since.values()))

    def _add_thread(self) -> None:
        number = next(self._numbers)
        self._busy_since[number] = None
        threading.Thread(target=self._drive, args=(number,), daemon=True).start()

    def _new_worker(self) -> Worker:
        with self._turn:
            if self._closed:
                raise WorkerLost
            self._workers.append(worker := Worker(self._setup, self._origin))
        try:
            worker.ready()
        except WorkerLost as error:
            raise UserError(f"While starting, {error}. Free some memory, and run again.") from error
        return worker

    def _drive(self, number: int) -> None:
        try:
            worker = self._new_worker()
            while job := self._next_job(number):
                self._busy_since[number] = started = time.monotonic()
                worker, graded = self._grade(worker, job)
                self._busy_since[number] = None
                if graded[0].score == graded[0].max_score:
                    taken = time.monotonic() - started
                    self._quickest = min(self._quickest or taken, taken)
                self._finished.put(graded)
            worker.stop()
        except BaseException as error:
            self._finished.put(error)

    def _next_job(self, number: int) -> Job | None:
        """None retires the thread, as happens to one when a stuck worker is free again."""
        with self._turn:
            if self._jobs and self._free() <= self._size:
                return self._jobs.popleft()
            del self._busy_since[number]
            return None

    def _grade(self, worker: Worker, job: Job, retries: int = 1) -> tuple[Worker, Judged]:
        try:
            return worker, worker.grade(*job)
        except WorkerLost as error:
            worker.close()
            fresh = self._new_worker()
            if retries:
                return self._grade(fresh, job, retries - 1)
            return fresh, (own_fault(job[0], fresh.max_score, str(error)), None)
