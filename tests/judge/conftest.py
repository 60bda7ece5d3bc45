"""One judge of the losses lesson, and a short way to hand it code."""

import pytest

from autograder.assignment.source import find_source
from autograder.judge.judge import Judge
from autograder.kit.limits import Limits
from autograder.kit.submission import Cell, Submission
from autograder.sandbox.confinement.confine import why_unconfinable


@pytest.fixture(scope="session")
def losses():
    return find_source("losses")


@pytest.fixture(scope="session")
def confined():
    return why_unconfinable() is None


@pytest.fixture(scope="module")
def judge(losses, confined):
    with Judge(losses, confined=confined, limits=Limits(call_seconds=1)) as started:
        yield started


@pytest.fixture
def grade(judge):
    """Grades the reference, less any function `without`, followed by the given cells."""

    def run(*cells, without=None):
        lesson = judge.assignment.lesson
        kept = [code for name, code in lesson.solutions.items() if name != without]
        code = (lesson.given, *kept, *cells)
        return judge.grade("ada", Submission("a.py", tuple(Cell("code", text) for text in code)))

    return run


@pytest.fixture(scope="session")
def hand_ins(losses, tmp_path_factory):
    """Twelve files: right, wrong in several ways, and one that is no notebook."""
    folder = tmp_path_factory.mktemp("hand_ins")
    changes = [
        "",
        "def predict(X, w, b): return X @ w",
        "def squared_loss(y, y_hat): return np.sin(y) + np.random.rand(len(y))",
        "def log_loss(y, p): return 1 / 0",
    ]
    reference = losses.notebook.read_text(encoding="utf-8")
    for number in range(11):
        text = f"{reference}\n{changes[number % len(changes)]}\n"
        (folder / f"s{number}.py").write_text(text, encoding="utf-8")
    (folder / "page.ipynb").write_text("<!DOCTYPE html><html></html>")
    return [(path.stem, path) for path in sorted(folder.iterdir())]
