"""nbgrader's own commands on our assignments, and our assignments in a course of nbgrader's."""

import codecs
import csv
import json
import os
import shutil
import stat

import nbformat

from autograder.course.course import Course


def test_plain_autograde_gives_our_scores_and_never_a_silent_zero(room):
    stripped = room.notebook()
    for cell in stripped["cells"]:
        cell["metadata"] = {}
    peek = f"def negate(x):\n    open({str(room.root / 'autograder.toml')!r}).read()\n    return -x"
    room.put("late", at="2027-03-02 12:00:00 UTC")
    room.put("renamed", name="quiz (1).ipynb")
    room.put("bom", codecs.BOM_UTF8 + json.dumps(room.notebook()).encode())
    room.put("stripped", stripped)
    room.put("blank", (room.root / "release/quiz/quiz.ipynb").read_bytes())
    room.put("cut_off", b'{"cells": [')
    (room.put("nosy", negate=peek) / "notes.txt").symlink_to(
        room.root / "solutions/quiz/notebook.py"
    )
    room.run("deadline", "quiz", "--due", "2027-03-01", "--penalty", 10)

    assert "cut_off" in room.nbgrader("autograde", "quiz")

    expected = {"late": 7, "renamed": 8, "bom": 8, "stripped": 8, "blank": 0, "nosy": 5}
    assert room.totals() == expected | {"cut_off": None}
    with room.course.gradebook() as book:
        assert {s.student_id for s in book.assignment_submissions("quiz")} == {*expected, "cut_off"}

    room.mark("late", "why", 2)
    room.run("waive", "quiz", "negate", "--student", "late", "--reason", "Ill")
    room.put("late", negate="")
    room.put("bom", double="")
    room.nbgrader("autograde", "quiz", "--student", "late", "--force")
    assert (room.totals()["late"], room.totals()["bom"]) == (9, None)

    assert not (room.root / "autograded/bom/quiz").exists()  # it was of the earlier hand-in
    room.run("grade", "quiz")
    room.nbgrader("generate_feedback", "quiz")
    assert len(list(room.root.glob("feedback/*/quiz/quiz.html"))) == 7
    for path in (*room.root.glob("autograded/*/*/*"), *room.root.glob("feedback/*/*/*")):
        assert not any(s in path.read_text() for s in ("reference_only", "Rubric", "Model answer"))
    assert "0 written, 7 unchanged" in room.run("feedback", "quiz")


def test_plain_autograde_finds_work_when_nobody_has_a_notebook_at_the_top(room):
    folder = room.put("nested")
    (folder / "work").mkdir()
    (folder / "quiz.ipynb").rename(folder / "work/quiz.ipynb")
    room.put("web_page", b"<html></html>", name="quiz.html")

    said = room.nbgrader("autograde", "quiz")

    assert "web_page" in said and "No notebooks" not in said
    assert room.totals() == {"nested": 8, "web_page": None}


def test_plain_autograde_refuses_where_it_cannot_confine(room, tmp_path):
    (tmp_path / "sitecustomize.py").write_text(
        "import platform; platform.system = lambda: 'Darwin'"
    )
    on_a_mac = os.pathsep.join([str(tmp_path), *filter(None, [os.environ.get("PYTHONPATH")])])
    room.put("ada")

    said = room.nbgrader("autograde", "quiz", status=1, PYTHONPATH=on_a_mac)
    assert "c.Handover.unconfined" in said and room.standing("ada").score is None

    room.edit("nbgrader_config.py", "unconfined = False", "unconfined = True")
    room.nbgrader("autograde", "quiz", PYTHONPATH=on_a_mac)
    assert room.totals() == {"ada": 8}


def test_nbgrader_can_generate_the_same_assignment_from_our_source(room):
    room.put("ada")
    room.run("grade", "quiz")
    ours = nbformat.read(room.root / "release/quiz/quiz.ipynb", 4)
    room.nbgrader("generate_assignment", "quiz", "--force")
    assert nbformat.read(room.root / "release/quiz/quiz.ipynb", 4).cells == ours.cells
    assert room.totals() == {"ada": 8}


def test_a_new_course_is_private_and_its_exchange_lies_outside(released):
    course = Course(released / "course")
    assert stat.S_IMODE(course.root.stat().st_mode) == 0o700
    assert course.config.Exchange.root == str(released / "course-exchange")
    assert "losses" in course.assignments()


THEIR_CONFIG = """
import own
c = get_config()
c.CourseDirectory.course_id = "stats101"
c.CourseDirectory.source_directory = "masters"
c.CourseDirectory.submitted_directory = "inbox"
c.CourseDirectory.db_url = "sqlite:///marks.db"
c.Exchange.root = "../their-exchange"
c.AssignLatePenalties.plugin_class = own.HalfOff
c.Autograde.exporter_class = own.Stamping"""

THEIR_PLUGINS = """
from nbconvert import NotebookExporter
from nbgrader.plugins import BasePlugin

class HalfOff(BasePlugin):
    def late_submission_penalty(self, student_id, score, total_seconds_late):
        return score / 2

class Stamping(NotebookExporter):
    def from_notebook_node(self, nb, resources=None, **kw):
        nb.metadata["stamped"] = True
        return super().from_notebook_node(nb, resources, **kw)
"""


def test_an_existing_course_keeps_its_own_assignments_settings_and_grades(
    room, tmp_path, monkeypatch, quiz
):
    work = room.notebook()
    root = room.root = tmp_path / "stats"
    (root / "masters/losses").mkdir(parents=True)
    monkeypatch.chdir(root)
    (root / "nbgrader_config.py").write_text(THEIR_CONFIG)
    (root / "own.py").write_text(THEIR_PLUGINS)
    about = {"grade": True, "solution": False, "locked": True, "points": 4, "schema_version": 3}
    cell = nbformat.v4.new_code_cell(
        "assert True", metadata={"nbgrader": about | {"grade_id": "t"}}
    )
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python", "language": "python"}}
    theirs = nbformat.v4.new_notebook(cells=[cell], metadata=kernel)
    nbformat.write(theirs, root / "masters/losses/p1.ipynb")
    room.nbgrader("generate_assignment", "losses")
    shutil.copytree(root / "release/losses", root / "inbox/ada/losses")
    (root / "inbox/ada/losses/timestamp.txt").write_text("2027-01-02 00:00:00 UTC")
    with room.course.gradebook() as book:
        book.update_or_create_assignment("losses", duedate="2027-01-01")
    gradebook = (root / "marks.db").read_bytes()

    assert "same name (1):\n  losses" in room.run("init", root)
    config = (root / "nbgrader_config.py").read_text()
    room.run("init", root)

    assert config.startswith(THEIR_CONFIG) and (root / "nbgrader_config.py").read_text() == config
    assert (root / "marks.db").read_bytes() == gradebook
    assert "own nbgrader assignments" in room.refusal("release", "losses")

    shutil.copytree(quiz, root / "solutions/quiz")
    room.run("release", "quiz")
    assert (tmp_path / "their-exchange/stats101/outbound/quiz/quiz.ipynb").exists()
    assert room.put("ada", work) == root / "inbox/ada/quiz"
    room.nbgrader("autograde", "*")
    assert room.totals() == {"ada": 8}
    with room.course.gradebook() as book:
        own = book.find_submission("losses", "ada")
        assert (own.score, own.late_submission_penalty) == (4, 2)
    assert nbformat.read(root / "autograded/ada/losses/p1.ipynb", 4).metadata["stamped"]
    assert not (root / "gradebook.db").exists()
    room.nbgrader("generate_feedback", "losses")
    assert (root / "feedback/ada/losses/p1.html").exists()
    room.run("export", "--partial", "--out", "all.csv")
    (row,) = csv.DictReader((root / "all.csv").read_text().splitlines())
    assert (row["quiz"], row["losses"]) == ("8", "2")
