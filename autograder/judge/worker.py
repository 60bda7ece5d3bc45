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
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any, Concatenate, ParamSpec, TypeVar

from autograder import PACKAGE
from autograder.assignment.source import Source
from autograder.errors import UserError
from autograder.judge.results import Result
from autograder.kit.submission import Submission
from autograder.sandbox.processes import interpreters
from autograder.sandbox.processes.interpreters import Preloader

if TYPE_CHECKING:
    from autograder.judge.judge import Judge

Judged = tuple[Result, Submission | None]
Arguments = ParamSpec("Arguments")
Reply = TypeVar("Reply")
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
    only: Sequence[str] | None = None  # the exercises whose cases will be needed


class WorkerLost(Exception):
    pass


class Worker:
    """Starts at once, as a copy of `preloader` if given. `ready` waits until it has its cases."""

    def __init__(self, setup: Setup, preloader: Preloader | None) -> None:
        (their_input, requests), (replies, their_output) = os.pipe(), os.pipe()
        self._requests, self._replies = os.fdopen(requests, "wb"), os.fdopen(replies, "rb")
        try:
            streams = their_input, their_output, 2
            self._process = interpreters.start(
                f"{__name__}:serve", PACKAGE, streams, preloader, True
            )
        finally:
            os.close(their_input)
            os.close(their_output)
        self._setup: Setup | None = setup
        self._closing = threading.Lock()
        self.max_score = 0.0

    def ready(self) -> None:
        if self._setup:
            # The working folder may hold students' files, which must never be imported by a judge.
            path = [Path(entry) for entry in sys.path if Path(entry).resolve() != Path.cwd()]
            self.max_score = self._ask((self._setup, Path.cwd(), path, dict(os.environ)))
            self._setup = None

    def run(
        self,
        task: "Callable[Concatenate[Judge, Arguments], Reply]",
        *args: Arguments.args,
        **kwargs: Arguments.kwargs,
    ) -> Reply:
        """What `task` returns when it is given the judge. It must be a module's own function."""
        self.ready()
        reply: Reply = self._ask((task, args, kwargs))
        return reply

    def grade(self, student: str, work: Path | Submission) -> Judged:
        return self.run(_grade, student, work)

    def stop(self) -> None:
        with contextlib.suppress(OSError):
            self._requests.close()

    def close(self) -> None:
        self.stop()
        with self._closing:
            with contextlib.suppress(subprocess.TimeoutExpired):
                self._process.wait(0 if self._setup else _PATIENCE)
            self._process.kill()
            self._process.wait()
            self._replies.close()

    def _ask(self, request: object) -> Any:
        try:
            _send(self._requests, request)
            reply = pickle.load(self._replies)
        except (OSError, EOFError, ValueError, pickle.UnpicklingError) as error:
            raise WorkerLost("a grading process ended unexpectedly") from error
        if isinstance(reply, Exception):
            raise reply
        return reply


def _grade(judge: "Judge", student: str, work: Path | Submission) -> Judged:
    if isinstance(work, Submission):
        return judge.grade_safely(student, work), None
    result, submission = judge.grade_path(student, work)
    return result, submission and replace(submission, beside={})


def serve() -> None:
    """Answers requests until its input closes, which also happens if the command is killed."""
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    requests: queue.SimpleQueue[Any] = queue.SimpleQueue()
    signal.signal(signal.SIGINT, signal.default_int_handler)
    with contextlib.suppress(KeyboardInterrupt, BrokenPipeError), contextlib.ExitStack() as stack:
        threading.Thread(target=_listen, args=(requests,), daemon=True).start()
        try:
            if first := requests.get():
                judge = _start(stack, *first)
                _send(replies, judge.assignment.max_score)
                for task, args, kwargs in iter(requests.get, None):
                    _send(replies, task(judge, *args, **kwargs))
        except (UserError, OSError) as error:
            _send(replies, error)
        signal.signal(signal.SIGINT, signal.SIG_IGN)
    os._exit(0)  # tearing the interpreter down takes longer than grading ten submissions


def _start(
    stack: contextlib.ExitStack,
    setup: Setup,
    folder: Path,
    path: list[Path],
    variables: dict[str, str],
) -> "Judge":
    """An assignment's own code finds the folder, modules and variables that the command has."""
    gc.disable()  # starting makes little garbage, and a great many objects to sift
    os.chdir(folder)
    sys.path[:] = map(str, path)
    os.environ.clear()
    os.environ.update(variables | interpreters.ONE_THREAD)
    tempfile.tempdir = None
    from autograder.judge.judge import Judge

    root = Path(stack.enter_context(tempfile.TemporaryDirectory())) if setup.files else Path()
    for name, data in setup.files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(data)
    judge = Judge(
        Source(root / setup.source),
        cache=root / setup.cache,
        seed=setup.seed,
        confined=setup.confined,
        hidden=setup.hidden,
        preloader=Preloader.inherited,
    )
    stack.enter_context(judge).cases.prepare(setup.only)
    gc.freeze()
    gc.enable()
    return judge


def _listen(requests: "queue.SimpleQueue[Any]") -> None:
    with contextlib.suppress(EOFError, pickle.UnpicklingError):
        while True:
            requests.put(pickle.load(sys.stdin.buffer))
    _thread.interrupt_main()
    requests.put(None)


class _Pickler(pickle.Pickler):
    def reducer_override(self, value: object) -> Any:
        """Paths go as bytes: a worker reads names as UTF-8, whatever the command's locale is."""
        return (_path, (os.fsencode(value),)) if isinstance(value, Path) else NotImplemented


def _path(name: bytes) -> Path:
    return Path(os.fsdecode(name))


def _send(stream: IO[bytes], message: object) -> None:
    _Pickler(stream).dump(message)
    stream.flush()
