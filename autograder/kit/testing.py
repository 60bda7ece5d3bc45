"""The notebook's checks as pytest tests: `from mlkit.testing import notebook, test_exercise`."""

import _thread
import contextlib
import shutil
import signal
import threading
from collections.abc import Iterator
from pathlib import Path

import pytest

from .limits import Limits
from .manifest import KIT_NAME, manifest
from .notebook import lesson_calls, self_check
from .notebook.loader import Loaded, Stopped, load
from .notebook.magics import code_cells
from .running.quiet import quietly
from .submission.find_answers import progress_by_file, rank

_NOT_COPIED = shutil.ignore_patterns(".*", KIT_NAME, "__pycache__", "*venv", "site-packages")


@pytest.fixture(scope="module")
def notebook(
    request: pytest.FixtureRequest, tmp_path_factory: pytest.TempPathFactory
) -> Iterator[Loaded]:
    """The saved notebook beside the test file, picked and loaded as the grader would."""
    cells = _answer(request.path)
    # A copy, because loading runs the notebook, which may write files.
    folder = tmp_path_factory.mktemp("notebook") / "copy"
    with contextlib.suppress(shutil.Error):  # raised last, for files that could not be copied
        shutil.copytree(request.path.parent, folder, symlinks=True, ignore=_NOT_COPIED)
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        patch.syspath_prepend(folder)
        patch.setenv("MPLBACKEND", "Agg")
        patch.setattr(lesson_calls, "silent", True)
        with quietly():
            seconds = Limits().statement_seconds
            loaded = load(cells, lambda _: _stopped_after(seconds), manifest()["functions"])
        yield loaded


@pytest.mark.parametrize("exercise", manifest()["exercises"])
def test_exercise(notebook: Loaded, exercise: str) -> None:
    try:
        with _stopped_after(Limits().exercise_seconds):
            verdict = self_check.verdict(exercise, notebook.namespace)
        problem = "" if verdict.status == "passed" else verdict.text(exercise)
    except Stopped as why:
        problem = f"✗ {exercise}\n  {why}"
    if problem:
        pytest.fail("\n".join([problem, *notebook.notes]), pytrace=False)


def _answer(test_file: Path) -> list[str]:
    name = manifest()["name"]
    files, damaged = {}, []
    for path in sorted(test_file.parent.iterdir()):
        if path.suffix.lower() in (".ipynb", ".py") and path != test_file and path.name[0] != ".":
            try:
                files[path.name] = code_cells(path)
            except (OSError, ValueError, SyntaxError, LookupError, TypeError, AttributeError):
                damaged.append(path.name)
    found = progress_by_file(files, manifest()["functions"])
    if damaged and not any(any(written.values()) for written in found.values()):
        pytest.fail(f"{damaged[0]} cannot be read. Open it and save it again.", pytrace=False)
    if not files:
        pytest.fail(f"There is no notebook here. Save {name}.ipynb in this folder.", pytrace=False)
    best = max(files, key=lambda f: rank(f, f.lower().endswith(".ipynb"), found[f], name))
    print(f"Checking {best} as it was last saved.")
    return files[best]


@contextlib.contextmanager
def _stopped_after(seconds: float) -> Iterator[None]:
    """Interrupts as Ctrl-C does, which is the one way that works on every system."""
    expired = threading.Event()

    def interrupt() -> None:
        expired.set()
        if hasattr(signal, "pthread_kill"):  # this also ends a sleep
            signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGINT)
        else:
            _thread.interrupt_main()

    # A shell starts background jobs with this signal ignored.
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    timer = threading.Timer(seconds, interrupt)
    timer.start()
    try:
        yield
    except KeyboardInterrupt:
        if expired.is_set():
            raise Stopped(f"It was still running after {seconds:g} seconds.") from None
        raise
    finally:
        timer.cancel()
        signal.signal(signal.SIGINT, previous)
