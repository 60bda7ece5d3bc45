"""Hands jobs to judges, here or on a Dask cluster. Both `grade` and `audit` go through this."""

import contextlib
import queue
import tempfile
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from statistics import median
from typing import Generic

from autograder.assignment.lesson import read_lesson
from autograder.assignment.source import Source
from autograder.judge.pool import WorkerPool
from autograder.judge.worker import Job, Reply, Setup, Task, WorkerLost
from autograder.parallel import cores

WAITING = 500  # replies that may wait to be taken
STUCK_SECONDS = 2  # a job is stuck after this long, and after ten times as long as is usual
TICK = 0.2
SPARES, SPARES_WITH_TORCH = 6, 3  # a worker takes about 40 MB, or 80 MB with torch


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
    with contextlib.ExitStack() as stack:
        cache = setup.cache or Path(stack.enter_context(tempfile.TemporaryDirectory()))
        setup = replace(setup, source=setup.source.resolve(), cache=cache.resolve())
        if scheduler:
            from autograder.judge.cluster import cluster

            send, size = stack.enter_context(cluster(scheduler, setup, packages))
            threads = _Threads(lambda job: send(task, portable(job)), jobs, size)
        else:
            pool = stack.enter_context(WorkerPool(setup, packages))
            size, extra = workers or cores(), SPARES_WITH_TORCH if "torch" in packages else SPARES
            threads = _Threads(partial(pool.run, task), jobs, size, extra * spares, pool.ready)
        stack.callback(threads.jobs.clear)
        yield threads.replies(if_lost)


class _Threads(Generic[Job, Reply]):
    """`size` threads take jobs in turn. While one is stuck on a job, a spare takes its place."""

    def __init__(
        self,
        run: Callable[[Job], Reply],
        jobs: Sequence[Job],
        size: int,
        spares: int = 0,
        around: Callable[[], contextlib.AbstractContextManager[None]] = contextlib.nullcontext,
    ) -> None:
        self._run, self._around = run, around
        self.jobs, self._left, self._size, self._most = deque(jobs), len(jobs), size, size + spares
        self._finished = queue.Queue[tuple[Job, Reply | WorkerLost] | BaseException](WAITING)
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
        long_ago = time.monotonic() - max(STUCK_SECONDS, 10 * median(self._recent.copy()))
        return sum(since > long_ago for since in self._busy_since.copy().values())

    def _add_thread(self) -> None:
        thread = threading.Thread(target=self._work, daemon=True)
        self._busy_since[thread] = float("inf")
        thread.start()

    def _work(self) -> None:
        try:
            with self._around():
                while self._take_turn(threading.current_thread()):
                    pass
        except BaseException as error:
            self._finished.put(error)

    def _take_turn(self, thread: threading.Thread) -> bool:
        """False retires the thread, as happens to one when a stuck one is free again."""
        with self._turn:
            if not self.jobs or self._free() > self._size:
                del self._busy_since[thread]
                return False
            job = self.jobs.popleft()
        self._busy_since[thread] = started = time.monotonic()
        try:
            reply: Reply | WorkerLost = self._run(job)
        except WorkerLost as error:
            reply = error
        self._busy_since[thread] = float("inf")
        self._recent.append(time.monotonic() - started)
        self._finished.put((job, reply))
        return True
