"""The worker processes of one run on one machine."""

import contextlib
import threading
from collections.abc import Iterator, Sequence

from autograder.errors import UserError
from autograder.judge.worker import Job, Reply, Setup, Task, Worker, WorkerLost
from autograder.parallel import advice_on_lost_process
from autograder.sandbox.processes.interpreters import start_preloader


class WorkerPool(contextlib.ExitStack):
    """Each thread that uses it has a worker of its own. All are copies of one preloader."""

    def __init__(self, setup: Setup, packages: Sequence[str]) -> None:
        super().__init__()
        self._setup, self._preloader = setup, self.enter_context(start_preloader(packages))
        self._workers: dict[int, Worker] = {}
        self._turn, self._closed = threading.Lock(), False
        self.callback(self._close_workers)

    @contextlib.contextmanager
    def ready(self) -> Iterator[None]:
        """Starts this thread's worker ahead of its first job, and ends it after its last."""
        self._worker()
        yield
        self._end_worker()

    def run(self, task: Task[Job, Reply], job: Job) -> Reply:
        """A job whose worker dies gets one more try, on a new one."""
        with contextlib.suppress(WorkerLost):
            return self._try(task, job)
        return self._try(task, job)

    def _try(self, task: Task[Job, Reply], job: Job) -> Reply:
        try:
            return self._worker().run(task, job)
        except BaseException:
            self._end_worker()
            raise

    def _worker(self) -> Worker:
        with self._turn:
            if self._closed:
                raise WorkerLost
            if (thread := threading.get_ident()) not in self._workers:
                self._workers[thread] = Worker(self._setup, self._preloader)
            worker = self._workers[thread]
        try:
            worker.ready()
        except WorkerLost as error:
            raise UserError(f"While starting, {error}. {advice_on_lost_process()}") from error
        return worker

    def _end_worker(self) -> None:
        if worker := self._workers.get(thread := threading.get_ident()):
            worker.close()
            del self._workers[thread]

    def _close_workers(self) -> None:
        with self._turn:
            self._closed, workers = True, list(self._workers.values())
        for worker in workers:
            worker.stop()
        for worker in workers:
            worker.close()
