"""`autograder grade`, in a course and on loose files."""

import json
import shutil
import subprocess
import sys
from contextlib import nullcontext

from autograder.judge.results import Result

WRONG = "def negate(x):\n    return x"


def test_every_kind_of_hand_in_gets_its_status_without_a_release(room):
    room.put("ada")
    room.put("blank", (room.root / "assignments/quiz/quiz.ipynb").read_bytes())
    room.put("O'Neill, Pat", b"def double(x):\n    return 2 * x\n", name="answers.py")
    room.put("web", b"<!DOCTYPE html><html></html>")
    (room.root / "submitted/empty/quiz").mkdir(parents=True)
    for made_by_release in ("source", "release", "assignments"):
        shutil.rmtree(room.root / made_by_release)
    for made_by_release in ("gradebook.db", ".autograder/records.db", ".autograder/last-fact"):
        (room.root / made_by_release).unlink()

    said = room.run("grade", "quiz", "--json", "results.json")

    found = json.loads((room.root / "results.json").read_text())["submissions"]
    assert {s["student"]: (s["status"], s["score"]) for s in found} == {
        "O'Neill, Pat": ("graded", 5),
        "ada": ("graded", 8),
        "blank": ("graded", 0),
        "empty": ("missing", None),
        "web": ("unreadable", None),
    }
    assert "Unreadable" in said and "Written answer not found" in said
    with room.course.gradebook() as book:
        waits = {s.student_id: s.needs_manual_grade for s in book.assignment_submissions("quiz")}
    assert waits == {"ada": True, "blank": False, "O'Neill, Pat": True, "empty": True, "web": True}


def test_only_what_changed_is_graded_again(room):
    for student in ("ada", "bob", "cy"):
        room.put(student)
    room.run("grade", "quiz")
    room.put("ada")  # the same bytes, written again
    assert "0 graded, 3 unchanged" in room.run("grade", "quiz")

    room.put("bob", negate=WRONG)
    room.put("cy", negate=WRONG)
    assert room.standing("bob").score is None
    said = room.run("grade", "quiz", "--student", "bob")
    assert "bob, quiz: 8 -> 5" in said and "cy" not in said
    assert "0 graded, 3 unchanged" in room.run("grade", "quiz")  # cy's files are bob's
    said = room.run("grade", "quiz", "--force")
    assert "3 graded" in said and "No score moved" in said
    assert room.totals() == {"ada": 8, "bob": 5, "cy": 5}
    assert "Did you mean 'bob'" in room.refusal("grade", "quiz", "--student", "bobb")

    script = (
        "import sys; from autograder.cli import main; main(['grade', 'quiz']); print(*sys.modules)"
    )
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout
    assert "3 unchanged" in loaded
    assert not {"nbgrader", "nbformat", "numpy", "torch"} & set(loaded.split())


def test_a_changed_check_keeps_both_kinds_of_mark_and_an_override(room):
    for student in ("ada", "bob", "cy"):
        room.put(student, negate=WRONG)
    room.run("grade", "quiz")
    room.mark("ada", "why", 2)
    room.mark_by_sheet("bob", 1.5, "Nearly.")
    room.run("override", "quiz", "negate", "--student", "cy", "--points", 1, "--reason", "Appeal")

    room.edit("solutions/quiz/checks.py", "points=4", "points=6")
    assert "checks have changed" in room.run("report", "quiz")
    assert "ada, quiz: 5 -> 7" in room.run("grade", "quiz")

    assert room.totals() == {"ada": 9, "bob": 8.5, "cy": 8}
    assert room.standing("bob").written[0].comment == "Nearly."
    with room.course.gradebook() as book:
        assert book.find_assignment("quiz").max_score == 12


def test_exercises_and_questions_come_and_go_after_grades_exist(room, quiz):
    room.put("ada")
    room.run("grade", "quiz")
    room.mark("ada", "why", 2)

    for file in ("notebook.py", "checks.py", "mistakes.py"):
        room.edit(f"solutions/quiz/{file}", "negate", "flip")
    room.edit("solutions/quiz/notebook.py", 'question="why"', 'question="how"')
    room.run("release", "quiz")
    assert room.totals() == {"ada": 10}
    room.run("grade", "quiz")
    assert room.totals() == {"ada": 5}
    with room.course.gradebook() as book:
        cells = book.find_notebook("quiz", "quiz").grade_cells
        assert {cell.name for cell in cells} == {"double", "flip", "growth", "how"}

    shutil.copytree(quiz, room.root / "solutions/quiz", dirs_exist_ok=True)
    room.run("grade", "quiz")
    assert room.totals() == {"ada": 10}


def test_an_unreadable_resubmission_loses_its_score_loudly_and_keeps_its_marks(room):
    room.put("ada")
    room.run("grade", "quiz")
    room.mark("ada", "why", 2)

    room.put("ada", b"")
    assert "ada, quiz: 8 -> unreadable" in room.run("grade", "quiz")
    assert room.standing("ada").score is None
    with room.course.gradebook() as book:
        assert book.find_submission("quiz", "ada").needs_manual_grade
        assert book.find_grade("double", "quiz", "quiz", "ada").auto_score is None

    room.put("ada", why="Another answer altogether.")
    assert "changed after it was marked" in room.run("grade", "quiz")
    assert room.totals() == {"ada": 10}
    assert room.standing("ada").written[0].changed_since_marked
    room.mark_by_sheet("ada", 2)
    assert "changed after" not in room.run("grade", "quiz")


def test_a_score_that_a_script_sets_counts_though_nbgrader_s_flag_is_left_raised(room):
    def set_score(score):
        with room.course.gradebook() as book:
            book.find_grade("why", "quiz", "quiz", "ada").manual_score = score
            book.db.commit()

    def exported():
        room.run("export", "quiz", "--out", "out.csv")
        return (room.root / "out.csv").read_text()

    room.put("ada")
    room.run("grade", "quiz")
    set_score(1.5)
    assert ",9.5,10,,graded" in exported()
    assert "changed after" not in room.run("grade", "quiz")

    room.put("ada", why="Another answer altogether.")
    assert "changed after" in room.run("grade", "quiz")
    assert ",,10,,changed" in exported()
    set_score(2)
    assert ",10,10,,graded" in exported()


def test_a_failure_of_the_grader_is_no_zero_and_is_tried_again(room, monkeypatch):
    room.put("ada")

    def failed(setup, work, **options):
        return nullcontext(
            [(Result(key, "error", 8, message="Out of memory."), None) for key, _ in work]
        )

    with monkeypatch.context() as patch:
        patch.setattr("autograder.judge.grade_all.grade_all", failed)
        assert "ada: Out of memory." in room.run("grade", "quiz", status=1)
    with room.course.gradebook() as book:
        assert not book.assignment_submissions("quiz")
    assert "1 graded" in room.run("grade", "quiz") and room.totals() == {"ada": 8}


def test_a_hand_in_cannot_pose_as_the_course(room, monkeypatch):
    folder = room.put("eve")
    (folder / "autograder.toml").write_text("")
    (folder / "nbgrader_config.py").write_text("raise SystemExit('run with all rights')")
    monkeypatch.chdir(folder)
    assert "1 graded" in room.run("grade", "quiz")


def test_links_in_submitted_are_not_followed(room):
    honest = room.put("ada", at="2020-01-01 00:00:00 UTC")
    (room.root / "submitted/whole").symlink_to(honest.parent)
    (room.root / "submitted/folder").mkdir()
    (room.root / "submitted/folder/quiz").symlink_to(honest)
    (room.root / "submitted/file/quiz").mkdir(parents=True)
    (room.root / "submitted/file/quiz/quiz.ipynb").symlink_to(room.root / "source/quiz/quiz.ipynb")
    (room.put("stamp") / "timestamp.txt").symlink_to(honest / "timestamp.txt")

    room.run("grade", "quiz")

    assert room.totals() == {"ada": 8, "file": None, "folder": None, "stamp": 8, "whole": None}
    assert room.standing("stamp").lateness.submitted is None


def test_students_text_cannot_drive_the_terminal(room):
    raises = "def negate(x):\n    raise ValueError('\\x1b[2J[bold]gotcha')"
    room.put("[red]ada", negate=raises, why="\x1b]0;title\x07", name="a\x1b[31m.ipynb")
    room.put("\x1b[2Jbob")

    said = room.run("grade", "quiz") + room.run("explain", "quiz", "[red]ada")

    assert "\x1b" not in said and "\x07" not in said
    assert "[red]ada   5 / 8" in said and "[bold]gotcha" in said
    assert "rename the folder" in said


def test_loose_files_need_no_course(room, tmp_path, monkeypatch, quiz):
    shutil.copytree(quiz, tmp_path / "desk/solutions/quiz")
    monkeypatch.chdir(tmp_path / "desk")
    (tmp_path / "desk/ada.ipynb").write_text(json.dumps(room.notebook()))
    (tmp_path / "desk/ada.py").write_text("")
    (tmp_path / "desk/bob.py").write_text("def negate(x):\n    return -x\n")

    room.run("grade", "quiz", "bob.py", "ada.ipynb", "--json", "out/results.json", "--jobs", 1)

    found = json.loads((tmp_path / "desk/out/results.json").read_text())["submissions"]
    assert [(s["student"], s["score"]) for s in found] == [("bob", 3), ("ada", 8)]
    assert "both be student 'ada'" in room.refusal("grade", "quiz", "ada.ipynb", "ada.py")
    assert "no file cy.py" in room.refusal("grade", "quiz", "cy.py")
    assert "written over" in room.refusal("grade", "quiz", "ada.ipynb", "--json", "bob.py")


def test_grading_is_refused_where_it_cannot_be_confined(room, monkeypatch):
    monkeypatch.setattr("platform.system", lambda: "Darwin")
    room.put("ada")
    assert "cannot confine" in room.run("init", ".")
    assert "--unconfined" in room.refusal("grade", "quiz")
    room.run("grade", "quiz", "--unconfined")
    assert room.totals() == {"ada": 8}
