"""The whole loop, with students who use nbgrader's own commands."""

import json
import os
import shutil
import subprocess
import sys
import zipfile

import pytest


def test_work_goes_out_and_feedback_comes_back_through_nbgrader(room, tmp_path):
    home = tmp_path / "ada"
    home.mkdir()
    advice = [line[4:] for line in room.run("init", ".").splitlines() if line.startswith("    c")]
    (home / "nbgrader_config.py").write_text("\n".join(advice))
    as_ada = {"cwd": home, "JUPYTER_DATA_DIR": str(home / "data")}

    room.run("release", "quiz", "--due", "2099-01-01 12:00")
    room.nbgrader("fetch_assignment", "quiz", **as_ada)
    fetched = home / "quiz/quiz.ipynb"
    assert "reference_only" not in fetched.read_text()
    fetched.unlink()
    work = room.notebook(negate="def negate(x):\n    return abs(x)")
    (home / "quiz/quiz (1).ipynb").write_text(json.dumps(work))
    room.nbgrader("submit", "quiz", "--student", "ada", **as_ada)
    room.put("from_an_lms")

    assert "1 collected" in room.run("collect", "quiz")
    assert "2 graded" in room.run("grade", "quiz")
    assert "Released to 1 student" in room.run("feedback", "quiz")
    room.nbgrader("fetch_feedback", "quiz", "--student", "ada", **as_ada)

    (page,) = (home / "quiz/feedback").glob("*/*.html")
    assert page.read_bytes() == room.course.feedback_file("ada", "quiz").read_bytes()
    assert "Every result is positive" in page.read_text()
    assert "reference_only" not in page.read_text()
    assert room.totals() == {"ada": 5, "from_an_lms": 8}
    room.nbgrader("release_feedback", "quiz")  # nbgrader's own fails on anyone without a secret
    room.run("report", "quiz")
    assert "Every result is positive" in (room.root / "reports/quiz.html").read_text()


def test_release_leaves_a_zip_and_one_file_and_can_be_run_again(room):
    room.run("release", "quiz", "--due", "2027-03-01")
    room.edit("solutions/quiz/notebook.py", "A quiz for", "A better quiz for")
    room.run("release", "quiz")

    with zipfile.ZipFile(room.root / "handouts/quiz.zip") as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    assert {"quiz/quiz.ipynb", "quiz/mlkit/__init__.py", "quiz/requirements.txt"} <= files.keys()
    assert not any(b"reference_only" in data or b"Rubric:" in data for data in files.values())
    outbound = room.inbox.with_name("outbound") / "quiz/quiz.ipynb"
    for path in (room.root / "handouts/quiz.ipynb", outbound):
        assert "A better quiz" in path.read_text()
    assert "01 Mar 2027, 23:59 EST" in room.run("deadline", "quiz")


def test_feedback_writes_only_the_pages_that_changed(room):
    for number in range(30):  # enough to be drawn by several processes
        room.put(f"s{number}")
    room.run("grade", "quiz")
    assert "30 written" in room.run("feedback", "quiz", "--jobs", 2)
    assert "0 written, 30 unchanged" in room.run("feedback", "quiz")

    room.mark("s1", "why", 2)
    room.course.feedback_file("s2", "quiz").unlink()
    room.put("s3", why="Handed in again, and not graded yet.")
    said = room.run("feedback", "quiz")
    assert "2 written, 27 unchanged" in said
    assert "s3" in said and not room.course.feedback_file("s3", "quiz").exists()


def test_a_moved_course_works_from_a_subfolder_without_the_environment_on_path(room, tmp_path):
    room.put("ada")
    room.run("grade", "quiz")
    moved = shutil.move(room.root, tmp_path / "next year [1]")
    (moved / "gradebook.db").unlink()  # making a new one is what needs `alembic`

    done = subprocess.run(
        [sys.executable, "-m", "autograder", "grade", "quiz"],
        cwd=moved / "submitted/ada",
        env=os.environ | {"PATH": os.defpath},
        capture_output=True,
        text=True,
    )
    assert "0 graded, 1 unchanged" in done.stdout, done.stderr
    room.root = moved
    assert room.totals() == {"ada": 8}


@pytest.mark.parametrize("command", ["release", "collect", "grade", "feedback", "report"])
def test_a_wrong_name_or_folder_gets_one_line(room, command, tmp_path, monkeypatch):
    assert "Did you mean 'quiz'" in room.refusal(command, "qiuz")
    monkeypatch.chdir(tmp_path)
    assert "not in a course" in room.refusal(command, "quiz")


@pytest.mark.parametrize(
    ("file", "old", "new", "named"),
    [
        ("autograder.toml", "percent_per_day = 0", "percent_a_day = 5", "percent_a_day"),
        ("autograder.toml", "grace_minutes = 0", "grace_minutes = -1", "grace_minutes"),
        ("autograder.toml", "[late]", "[late", "autograder.toml"),
        ("autograder.toml", "America/New_York", "America/New York", "America/New_York"),
        ("nbgrader_config.py", "c = get_config()", "c = get_conf()", "NameError"),
    ],
)
def test_a_fault_in_the_settings_gets_one_line(room, file, old, new, named):
    room.edit(file, old, new)
    assert named in room.refusal("deadline")
