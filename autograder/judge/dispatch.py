"""Hands jobs to judges, here or on a Dask cluster. Both `grade` and `audit` go through this."""

import contextlib
import queue
import statistics
import tempfile
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Generic, Protocol

from autograder.assignment.lesson import read_lesson
from autograder.assignment.source import Source
from autograder.judge.pool import WorkerPool
from autograder.judge.worker import Job, Reply, Setup, Task, WorkerLost
from autograder.parallel import cores

WAITING_REPLIES = 500
STUCK_SECONDS = 2  # a job is stuck after this long, and after ten times as long as is usual
TICK = 0.2
SPARES, SPARES_WITH_TORCH = 6, 3  # a worker takes about 40 MB, or 80 MB with torch


class Pool(Protocol):
    """Where judges run. A thread joins, runs jobs one at a time, and leaves."""

    def join(self) -> object: ...
    def run(self, task: Task[Job, Reply], job: Job) -> Reply: ...
    def leave(self) -> None: ...


@contextlib.contextmanager
def dispatch(
    setup: Setup,
    task: Task[Job, Reply],
    jobs: Sequence[Job],
    *,
    if_lost: Callable[[Job, WorkerLost], Reply],
    workers: int | None = None,
    spares: bool = True,
    scheduler: str | None = None,
    portable: Callable[[Job], Job] = lambda job: job,
) -> Iterator[Iterator[Reply]]:
    """Starts `task(judge, job)` for each job at once. Replies come in the order that they finish.

    `if_lost` answers for a job whose workers keep dying. `portable` gives a job in a form that
    needs none of this machine's files.
    """
    packages = read_lesson(Source(setup.source)).packages

    def run(job: Job) -> Reply:
        return pool.run(task, portable(job) if scheduler else job)

    with contextlib.ExitStack() as stack:
        cache = setup.cache or Path(stack.enter_context(tempfile.TemporaryDirectory()))
        setup = replace(setup, source=setup.source.resolve(), cache=cache.resolve())
        if scheduler:
            from autograder.judge.cluster import ClusterPool

            cluster = stack.enter_context(ClusterPool(scheduler, setup, packages))
            pool: Pool = cluster
            size, extra = cluster.connect(), 0
        else:
            pool = stack.enter_context(WorkerPool(setup, packages))
            size, extra = workers or cores(), SPARES_WITH_TORCH if "torch" in packages else SPARES
        threads = _Threads(pool, run, jobs, size, extra * spares)
        stack.callback(threads.jobs.clear)
        yield threads.replies(if_lost)


class _Threads(Generic[Job, Reply]):
    """`size` threads take jobs in turn. While one is stuck on a job, a spare takes its place."""

    def __init__(
        self, pool: Pool, run: Callable[[Job], Reply], jobs: Sequence[Job], size: int, spares: int
    ) -> None:
        self._pool, self._run = pool, run
        self.jobs, self._left, self._size, self._most = deque(jobs), len(jobs), size, size + spares
        self._finished = queue.Queue[tuple[Job, Reply | WorkerLost] | BaseException](
            WAITING_REPLIES
        )
        self._busy_since: dict[threading.Thread, float] = {}  # infinite between jobs
        self._recent = deque([0.0], maxlen=25)  # seconds that jobs took
        self._turn = threading.Lock()
        for _ in range(min(size, len(jobs))):
            self._add_thread()

    def replies(self, if_lost: Callable[[Job, WorkerLost], Reply]) -> Iterator[Reply]:
        while self._left:
            if self.jobs and self._free() < self._size and len(self._busy_since) < self._most:
                self._add_thread()
            try:
                done = self._finished.get(timeout=TICK)
            except queue.Empty:
                continue
            if isinstance(done, BaseException):
                raise done
            job, reply = done
            self._left -= 1
            yield if_lost(job, reply) if isinstance(reply, WorkerLost) else reply

    def _free(self) -> int:
        patience = max(STUCK_SECONDS, 10 * statistics.median(self._recent.copy()))
        return sum(
            time.monotonic() - since < patience for since in self._busy_since.copy().values()
        )

    def _add_thread(self) -> None:
        thread = threading.Thread(target=self._work, daemon=True)
        self._busy_since[thread] = float("inf")
        thread.start()

    def _work(self) -> None:
        thread = threading.current_thread()
        try:
            self._pool.join()
            while True:
                with self._turn:  # one thread retires when a stuck one is free again
                    if not self.jobs or self._free() > self._size:
                        del self._busy_since[thread]
                        break
                    job, started = self.jobs.popleft(), time.monotonic()
                self._busy_since[thread] = started
                try:
                    reply: Reply | WorkerLost = self._run(job)
                except WorkerLost as error:
                    reply = error
                self._busy_since[thread] = float("inf")
                self._recent.append(time.monotonic() - started)
                self._finished.put((job, reply))
            self._pool.leave()
        except BaseException as error:
            self._finished.put(error)
