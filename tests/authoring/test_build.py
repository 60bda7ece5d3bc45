"""`autograder build` gives the same folder every time, and touches only its own files."""

import json
import shutil
import subprocess
import sys

import nbformat
import pytest

from autograder.assignment.lesson import read_lesson
from autograder.authoring.build import LISTING
from autograder.authoring.fill_in import filled
from autograder.authoring.notebooks import source_notebook, student_notebook


def contents(folder):
    paths = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder): path.read_bytes() for path in paths}


@pytest.fixture
def release(project):
    return project / "assignments" / "smoothing"


def test_another_process_builds_the_same_bytes_beside_another_source(pristine, release, run):
    shutil.rmtree(release)
    run("new", "other")
    subprocess.run(["autograder", "build"], cwd=release.parents[1] / "solutions", check=True)
    assert contents(release) == contents(pristine / "assignments" / "smoothing")


def test_an_up_to_date_folder_is_not_written_to(release, run):
    before = {path: path.stat().st_mtime_ns for path in release.rglob("*")}
    assert run("build") == run("build", "--check") == (0, "assignments/smoothing: up to date\n")
    assert {path: path.stat().st_mtime_ns for path in release.rglob("*")} == before


def test_windows_line_ends_and_short_markers_change_nothing(source):
    before = student_notebook(source)
    text = source.notebook.read_text().replace("### ", "# ").replace("\n", "\r\n")
    source.notebook.write_bytes(text.encode("utf-8-sig"))
    assert student_notebook(source) == before


def test_check_names_what_is_stale_and_writes_nothing(release, source, edit, run):
    edit(source.checks, "points=4", "points=6")
    (release / "requirements.txt").unlink()
    before = contents(release)

    status, printed = run("build", "--check")

    assert status == 1 and contents(release) == before
    assert "stale: assignments/smoothing/smoothing.ipynb" in printed
    assert "stale: assignments/smoothing/requirements.txt" in printed
    assert "test_smoothing.py" not in printed
    assert run("build")[0] == run("build", "--check")[0] == 0
    assert "The moving average (6 points)" in (release / "smoothing.ipynb").read_text()


@pytest.mark.parametrize(
    "name", ["smoothing.ipynb", "mlkit/plots.py", "mlkit/assignment/checks.py"]
)
def test_a_generated_file_that_was_edited_is_put_back(name, release, run):
    before = contents(release)
    with (release / name).open("a") as file:
        file.write("\n")
    assert run("build", "--check")[0] == 1
    assert run("build")[0] == 0 and contents(release) == before


def test_a_clone_without_the_kit_is_fresh_and_a_build_supplies_it(release, run):
    before = contents(release)
    for path in (release / "mlkit").rglob("*.py"):
        path.unlink()
    assert run("build", "--check")[0] == 0
    assert run("build")[0] == 0 and contents(release) == before
    (release / "mlkit/plots.py").unlink()
    assert "stale: assignments/smoothing/mlkit/plots.py" in run("build", "--check")[1]


def test_our_stale_files_go_and_other_peoples_stay(project, release, run):
    theirs = [release / "notes.txt", release / "mlkit" / "mine.py", project / "outside.txt"]
    ours = release / "mlkit" / "retired" / "module.py"
    ours.parent.mkdir()
    for path in [*theirs, ours]:
        path.write_text("text")
    with (release / LISTING).open("a") as listing:
        listing.write("mlkit/retired/module.py\n../../outside.txt\n")

    assert run("build")[0] == 0
    assert not ours.parent.exists() and all(path.read_text() == "text" for path in theirs)


def test_a_renamed_source_leaves_no_release_behind(release, source, run):
    (release / "notes.txt").write_text("mine")
    source.folder.rename(source.folder.with_name("windows"))
    assert run("build")[0] == 0
    assert [path.name for path in release.iterdir()] == ["notes.txt"]
    assert (release.with_name("windows") / "windows.ipynb").is_file()


def test_a_notebook_that_no_build_wrote_is_never_overwritten(release, run):
    shutil.rmtree(release / "mlkit")
    (release / "smoothing.ipynb").write_text("my own work")
    status, printed = run("build")
    assert status == 1 and "smoothing.ipynb is in the way" in printed
    assert (release / "smoothing.ipynb").read_text() == "my own work"


def test_a_wrong_name_or_place_gets_one_line(project, tmp_path, monkeypatch, run):
    status, printed = run("build", "smothing")
    assert status == 1 and printed.endswith("Did you mean 'smoothing'?\n")
    monkeypatch.chdir(tmp_path)
    status, printed = run("build")
    assert status == 1 and printed.count("\n") == 1 and "no solutions folder" in printed


def test_the_student_notebook_is_what_nbgrader_generates(source, tmp_path):
    folder = tmp_path / "course" / "source" / "smoothing"
    folder.mkdir(parents=True)
    nbformat.write(source_notebook(source), folder / "smoothing.ipynb")
    command = ["nbgrader", "generate_assignment", "smoothing", "--no-db"]
    subprocess.run(command, cwd=tmp_path / "course", check=True)
    generated = nbformat.read(tmp_path / "course/release/smoothing/smoothing.ipynb", 4)
    assert generated == student_notebook(source)


def test_a_stub_keeps_its_signature_and_docstring(source):
    cells = {cell.id: cell for cell in student_notebook(source).cells}
    stub = cells["moving_average-answer"].source
    assert stub.startswith("def moving_average(values: np.ndarray, width: int) -> np.ndarray:")
    assert stub.endswith(
        'as it was.\n    """\n    # YOUR CODE HERE\n    raise NotImplementedError()'
    )
    assert cells["why_not_wider"].source == "YOUR ANSWER HERE"


def test_points_come_from_the_checks_and_latex_is_left_alone(source, edit):
    edit(source.notebook, "Measurements are noisy.", r"$\text{points}$")
    cells = student_notebook(source).cells
    text = "\n".join(cell.source for cell in cells)
    for phrase in ("5 automatic points", "(4 points)", "(1 point)", r"\text{points}"):
        assert phrase in text
    marks = [cell.metadata.get("nbgrader", {}) for cell in cells]
    points = {mark["grade_id"]: mark["points"] for mark in marks if mark.get("grade")}
    assert points == {"moving_average": 4, "best_width": 1, "why_not_wider": 2}


def test_a_new_cell_renames_no_other(source, edit):
    before = [cell.id for cell in student_notebook(source).cells]
    edit(source.notebook, "import numpy as np\n", "import numpy as np\n# %%\nimport numpy as np\n")
    after = [cell.id for cell in student_notebook(source).cells]
    assert len(set(after)) == len(before) + 1 and set(before) < set(after)


def test_questions_come_with_their_staff_text(source):
    (question,) = read_lesson(source).questions
    assert (question.id, question.points) == ("why_not_wider", 2)
    assert question.text.startswith("## Question (2 points)\n\nA wider window")
    assert question.model_answer.startswith("The signal itself")
    assert question.rubric.splitlines()[-1] == "- 1 point: the best width balances the two errors."


def test_reading_questions_imports_nothing_slow():
    code = "import sys, autograder.assignment.lesson; print(*sys.modules)"
    imported = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"jupytext", "nbformat", "nbgrader", "numpy"} & set(imported)


def test_filling_replaces_the_stub_in_a_copy(release):
    released = json.loads((release / "smoothing.ipynb").read_bytes())
    code = "def moving_average(values, width):\n    return values"
    notebook = filled(released, {"moving_average": code}, {"why_not_wider": "Bias."})
    pairs = zip(released["cells"], notebook["cells"], strict=True)
    assert [new["source"] for old, new in pairs if old != new] == [code, "Bias."]
