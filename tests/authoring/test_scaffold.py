"""`autograder new` makes a tidy source, and harms nothing that is there."""

import subprocess

import pytest

from autograder import PACKAGE


def test_the_scaffold_lands_in_the_nearest_solutions_folder(project, source, monkeypatch, run):
    monkeypatch.chdir(source.folder)
    status, printed = run("new", "decision_trees")
    made = project / "solutions" / "decision_trees"
    assert status == 0 and "autograder audit decision_trees" in printed
    assert sorted(path.name for path in made.parent.iterdir()) == ["decision_trees", "smoothing"]
    assert "# # Decision trees\n" in (made / "notebook.py").read_text()


def test_the_scaffold_passes_the_projects_own_lint(project):
    (project / "pyproject.toml").write_bytes((PACKAGE.parent / "pyproject.toml").read_bytes())
    subprocess.run(["ruff", "check", "--no-cache", "solutions"], check=True)


@pytest.mark.parametrize(
    "name", ["", "two words", "../up", "a/b", ".hidden", "1st", "a+b", "x" * 51, "a\n", "é"]
)
def test_a_bad_name_is_refused(name, project, run):
    before = set(project.rglob("*"))
    status, printed = run("new", name)
    assert status == 1 and printed.count("\n") == 1 and "cannot name" in printed
    assert set(project.rglob("*")) == before


@pytest.mark.parametrize("name", ["smoothing", "Smoothing", "ps1"])
def test_a_taken_name_is_refused(name, project, source, run):
    (project / "source" / "ps1").mkdir(parents=True)
    source.checks.write_text("# mine")
    status, printed = run("new", name)
    assert status == 1 and "already exists" in printed
    assert source.checks.read_text() == "# mine"


def test_outside_a_course_nothing_is_made(tmp_path, monkeypatch, run):
    monkeypatch.chdir(tmp_path)
    status, printed = run("new", "trees")
    assert status == 1 and "no solutions folder" in printed
    assert not list(tmp_path.iterdir())
