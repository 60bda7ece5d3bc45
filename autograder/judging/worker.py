"""A judge in a process of its own: the unit of work, on this machine or on a cluster.

The two ends exchange pickles. Both are ours; what student code sends reaches neither as one.
"""

import _thread
import contextlib
import gc
import os
import pickle
import queue
import signal
import subprocess
import sys
import tempfile
import threading
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import IO, Any

from autograder.errors import UserError
from autograder.judging.results import Result
from autograder.judging.source import PACKAGE, Source
from autograder.reading.submission import Submission

Graded = tuple[Result, Submission | None]
_START = "import sys; sys.path[:] = sys.argv[1:]; import autograder.judging.worker as w; w.serve()"
_ONE_THREAD = {f"{pool}_NUM_THREADS": "1" for pool in ("OMP", "OPENBLAS", "MKL")}
_PATIENCE = 3  # seconds for a worker to clean up before it is killed


@dataclass(frozen=True)
class Setup:
    """With `files`, the source and the cache are relative paths among them."""

    source: Path
    cache: Path
    seed: int
    confined: bool
    hidden: Sequence[Path] = ()
    files: Mapping[str, bytes] = field(default_factory=dict)


class WorkerLost(Exception):
    pass


class Worker:
    """Starts at once. `ready` waits until it has its cases."""

    def __init__(self, setup: Setup) -> None:
        # The working folder may hold students' files, which must never be imported by a judge.
        path = [folder for folder in sys.path if Path(folder).resolve() != Path.cwd()]
        self._process = subprocess.Popen(
            [sys.executable, "-c", _START, *path, str(PACKAGE.parent)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | _ONE_THREAD,
            start_new_session=True,  # Ctrl-C is for the command, which then closes its workers
        )
        self._setup: Setup | None = setup
        self.max_score = 0.0

    def ready(self) -> None:
        if self._setup:
            self.max_score, self._setup = self._ask(self._setup), None

    def grade(self, student: str, work: Path | Submission) -> Graded:
        self.ready()
        graded: Graded = self._ask((student, work))
        return graded

    def stop(self) -> None:
        assert self._process.stdin
        with contextlib.suppress(OSError):
            self._process.stdin.close()

    def close(self) -> None:
        self.stop()
        with contextlib.suppress(subprocess.TimeoutExpired):
            self._process.wait(_PATIENCE)
        self._process.kill()
        self._process.wait()

    def _ask(self, request: object) -> Any:
        assert self._process.stdin and self._process.stdout
        try:
            _send(self._process.stdin, request)
            reply = pickle.load(self._process.stdout)
        except (OSError, EOFError, ValueError, pickle.UnpicklingError) as error:
            raise WorkerLost("a grading process ended unexpectedly") from error
        if isinstance(reply, Exception):
            raise reply
        return reply


def serve() -> None:
    """Answers requests until its input closes, which also happens if the command is killed."""
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    requests: queue.SimpleQueue[Any] = queue.SimpleQueue()
    signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Thread(target=_listen, args=(requests,), daemon=True).start()
    with contextlib.suppress(KeyboardInterrupt, BrokenPipeError), contextlib.ExitStack() as stack:
        try:
            _judge(requests, replies, stack)
        except (UserError, OSError) as error:
            _send(replies, error)
        signal.signal(signal.SIGINT, signal.SIG_IGN)
    os._exit(0)  # tearing the interpreter down takes longer than grading ten submissions


def _judge(requests: "queue.SimpleQueue[Any]", replies: IO[bytes], stack: Any) -> None:
    gc.disable()  # starting makes little garbage, and a great many objects to sift
    from autograder.judging.judge import Judge

    if (setup := requests.get()) is None:
        return
    root = Path(stack.enter_context(tempfile.TemporaryDirectory())) if setup.files else Path()
    for name, data in setup.files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(data)
    options = {"seed": setup.seed, "confined": setup.confined, "hidden": setup.hidden}
    judge = Judge(Source(root / setup.source), cache=root / setup.cache, **options)
    stack.enter_context(judge)
    judge.prepare()
    gc.freeze()
    gc.enable()
    _send(replies, judge.assignment.max_score)
    for student, work in iter(requests.get, None):
        if isinstance(work, Path):
            result, submission = judge.grade_path(student, work)
            _send(replies, (result, submission and replace(submission, beside={})))
        else:
            _send(replies, (judge.grade_safely(student, work), None))


def _listen(requests: "queue.SimpleQueue[Any]") -> None:
    with contextlib.suppress(EOFError, pickle.UnpicklingError):
        while True:
            requests.put(pickle.load(sys.stdin.buffer))
    _thread.interrupt_main()
    requests.put(None)


def _send(stream: IO[bytes], message: object) -> None:
    stream.write(pickle.dumps(message))
    stream.flush()
