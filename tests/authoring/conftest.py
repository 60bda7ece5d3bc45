"""A small project to work in, holding what `autograder new smoothing` makes."""

import shutil

import pytest

from autograder.assignment.source import Source
from autograder.cli import main


@pytest.fixture(scope="session")
def pristine(tmp_path_factory):
    """Already built, since recording takes a while. Tests change only their own copy."""
    root = tmp_path_factory.mktemp("pristine")
    (root / "solutions").mkdir()
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(root)
        assert main(["new", "smoothing"]) == 0
        assert main(["build"]) == 0
    return root


@pytest.fixture
def project(pristine, tmp_path, monkeypatch):
    root = shutil.copytree(pristine, tmp_path / "project")
    monkeypatch.chdir(root)
    return root


@pytest.fixture
def source(project):
    return Source(project / "solutions" / "smoothing")


@pytest.fixture
def edit():
    def replace(path, old, new):
        text = path.read_text(encoding="utf-8")
        assert text.count(old) == 1, old
        path.write_text(text.replace(old, new), encoding="utf-8")

    return replace


@pytest.fixture
def run(capsys):
    """Runs a command, and gives its exit status with all that it printed."""

    def command(*words):
        capsys.readouterr()
        status = main(list(words))
        return status, "".join(capsys.readouterr())

    return command
