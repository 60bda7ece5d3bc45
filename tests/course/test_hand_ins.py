"""Collecting only adds, by any route. Full marks are 10, of which right code earns 8."""

import re
import shutil
import subprocess
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

WRONG = "def negate(x):\n    return x"
ON_TIME, LATE = "2020-03-14 12:00:00 UTC", "2020-03-16 12:00:00 UTC"


@pytest.fixture
def due(room):
    room.run("deadline", "quiz", "--due", "2020-03-14 17:00 UTC", "--penalty", 10)
    return room


def due_now(room):
    room.run("deadline", "quiz", "--due", datetime.now(UTC).isoformat(), "--penalty", 10)


def graded(room):
    room.run("grade", "quiz")
    return room.exported()


def test_a_backup_of_the_exchange_changes_nothing_before_or_after_collecting(room, tmp_path):
    room.submit("ada", why="")
    room.run("collect", "quiz")
    room.submit("bob", why="")
    subprocess.run(["cp", "-al", room.inbox, tmp_path / "backup"], check=True)
    assert "1 collected, 1 unchanged" in room.run("collect", "quiz")
    due_now(room)
    shutil.rmtree(tmp_path / "backup")
    for notebook in room.inbox.glob("ada*/quiz.ipynb"):
        notebook.unlink()
    assert "0 collected" in room.run("collect", "quiz")
    assert graded(room) == {"ada": 8, "bob": 8}


def test_the_same_work_keeps_its_first_time_by_any_route(room):
    room.run("roster", room.sheet("Login,Canvas ID\nada,11\nbob,12\ncy,13\n"))
    for student in ("ada", "bob", "cy"):
        (room.submit(student, why="") / "requirements.txt").write_text("numpy")
    room.run("collect", "quiz")
    due_now(room)
    (room.submit("ada", why="") / "requirements.txt").write_text("numpy")
    room.run("collect", "quiz")
    saved_again = room.notebook(why="") | {"metadata": {"colab": {}}}
    room.download({"bob_LATE_12_900_quiz (1).ipynb": saved_again})
    room.put("cy", why="", at="2099-01-01 00:00:00 UTC")
    assert graded(room) == {"ada": 8, "bob": 8, "cy": 8}
    assert "Hand-in 2" not in room.run("explain", "quiz", "ada")


def test_collecting_again_leaves_staffs_corrections_alone(due):
    files = {
        "ada_LATE_11_901_quiz.ipynb": due.notebook(why="", negate=WRONG),
        "ada_LATE_11_902_final.ipynb": due.notebook(why=""),
        "bob_LATE_12_903_quiz.ipynb": due.notebook(why=""),
        "cy_13_904_quiz.ipynb": due.notebook(why=""),
        "di_LATE_14_905_quiz.ipynb": due.notebook(why="Hers."),
    }
    due.download(files)
    assert graded(due) == {"ada-11": 4, "bob-12": 7, "cy-13": 8, "di-14": "waiting"}
    due.mark_by_sheet("14", 2)
    Path("submitted/ada-11/quiz/quiz.ipynb").unlink()
    Path("submitted/bob-12/quiz/timestamp.txt").write_text(ON_TIME)
    shutil.rmtree("submitted/cy-13")
    Path("submitted/di-14").rename("submitted/dw")

    due.download(files | {"ed_15_906_quiz.ipynb": due.notebook(why="")}, day=21)

    gone = {"cy-13": "missing"}
    assert graded(due) == {"ada-11": 7, "bob-12": 8, "dw": 9, "ed-15": 8} | gone
    due.run("settle", "quiz", "--student", "cy-13", "--use", 1)
    assert due.exported()["cy-13"] == 8 and Path("submitted/cy-13/quiz/quiz.ipynb").exists()


def test_a_class_that_was_moved_away_keeps_its_grades_and_collect_brings_it_back(room):
    room.submit("ada", why="")
    room.run("collect", "quiz")
    before = graded(room)
    shutil.rmtree("submitted")
    assert graded(room) == before == {"ada": 8} and not Path("submitted").exists()
    room.run("collect", "quiz")
    assert Path("submitted/ada/quiz/mlkit/__init__.py").exists()


def test_a_mistaken_collect_is_undone_with_one_command(room):
    room.download({"ada_11_901_quiz.ipynb": room.notebook()})
    room.run("grade", "quiz")
    room.mark_by_sheet("ada-11", 2)
    other = room.notebook(why="Other.", negate=WRONG)
    room.download({"ada_11_950_quiz.ipynb": other, "zed_99_951_quiz.ipynb": other})
    room.run("grade", "quiz")
    room.mark_by_sheet("ada-11", 0)

    assert "ada-11, quiz: 5 -> 8" in room.run("collect", "quiz", "--undo")

    assert room.exported() == room.totals() == {"ada-11": 10}
    assert [path.name for path in Path("submitted").iterdir()] == ["ada-11"]
    assert "Two is positive." in Path("submitted/ada-11/quiz/quiz.ipynb").read_text()
    room.run("collect", "quiz", "--undo")
    assert "none can be undone" in room.refusal("collect", "quiz", "--undo")


def test_work_that_staff_filed_outlives_the_undoing_of_an_earlier_collect(room):
    room.download({"ada_11_901_quiz.ipynb": room.notebook(negate=WRONG)})
    room.put("ada-11", why="", at=ON_TIME)
    room.run("collect", "quiz", "--undo")
    assert graded(room) == {"ada-11": 8}


def test_a_download_for_something_else_is_refused(room):
    losses = "def predict(X, w, b):\n    return X @ w + b"
    for files, cause in (
        ({"ada_11_901_work.py": losses}, "to be for losses"),
        ({"a_11_901_essay.pdf": "%PDF", "b_12_902_essay.docx": "PK"}, "not in this course"),
        ({f"Lab_1_{n}_attempt_2020-03-14-16-0{n}-11_quiz.py": "" for n in (7, 8)}, "Blackboard"),
        ({"hw_1_2045_quiz.py": "a", "hw_1_2046_quiz.py": "b"}, "is not Canvas's"),
    ):
        assert cause in room.download(files, status=1)
    assert not room.standings()
    assert "1 new" in room.download({"ada_11_901_work.py": losses}, "--force")


def test_one_students_wrong_file_is_collected_and_is_no_zero(room):
    losses = "def predict(X, w, b):\n    return X @ w + b"
    room.download({"a_11_901_work.py": losses, "b_12_902_quiz.ipynb": room.notebook(why="")})
    assert graded(room) == {"a-11": "waiting", "b-12": 8}
    assert "belong to another assignment" in room.said


def test_canvas_gives_a_module_its_name_back_after_many_uploads(room):
    uuid = "1b4e28ba-2fa1-41d2-883f-0016d3cca427"
    work = room.notebook(why="", negate="from helpers import negate")
    helpers = "def negate(x):\n    return -x"
    room.download({f"a_11_901_quiz-{uuid}.ipynb": work, f"a_11_902_helpers-{uuid}.py": helpers})
    assert graded(room) == {"a-11": 8}


def test_a_login_with_a_windows_domain_is_collected(room):
    room.submit("CAMPUS\\bob", why="")
    room.run("collect", "quiz")
    assert graded(room) == {"campus-bob": 8}
    assert "Total: 8" in room.run("explain", "quiz", "campus\\BOB")


@pytest.mark.parametrize(("counts", "expected"), [("latest", 3), ("best", 8), ("Last-On-Time", 5)])
def test_counts_chooses_the_hand_in(due, counts, expected):
    for day, code in ((12, {}), (13, {"negate": WRONG}), (16, {"negate": ""})):
        due.put("ada", why="", at=f"2020-03-{day} 12:00:00 UTC", **code)
        due.run("grade", "quiz")
    due.edit("autograder.toml", 'counts = "latest"', f'counts = "{counts}"')
    assert due.exported() == due.totals() == {"ada": expected}
    assert "Use one of" in due.refusal("deadline", "--counts", "first")


def test_the_best_is_found_by_marking_whichever_could_still_be(room):
    room.run("deadline", "quiz", "--counts", "best")
    for answer in ("First.", "Second."):
        room.put("ada", why=answer)
        room.run("grade", "quiz")
    room.mark("ada", "why", 1)
    assert room.exported() == {"ada": "changed"}
    assert "First" in Path("autograded/ada/quiz/quiz.ipynb").read_text()
    room.mark("ada", "why", 0.5)
    assert room.exported() == {"ada": 9}


def test_explain_shows_every_hand_in_verdict_and_mark_with_its_version(room):
    start = datetime.now(UTC) - timedelta(seconds=1)
    room.submit("ada", f"{start:%F %T.%f} UTC", negate="def negate(x):\n    return abs(x)")
    room.submit("ada", why="Better.")
    room.run("collect", "quiz")
    room.run("grade", "quiz")
    room.mark("ada", "why", 1.5)
    room.edit("solutions/quiz/checks.py", "points=4", "points=6")
    room.run("grade", "quiz")

    said = room.run("explain", "quiz", "ADA")

    first, second = re.split("Hand-in 2, which counts", said.partition("Hand-in 1")[2])
    assert "by the exchange" in first and "version 1: 5 / 8; negate 0/3 (made_positive)" in first
    assert "version 1: 8 / 8" in second and "version 2: 10 / 10" in second
    assert "the gradebook: why: mark 1.5 of 2 (hand-in 2, version 1)" in second


def test_export_gives_a_column_for_each_exercise(room):
    room.put("ada", negate=WRONG)
    room.run("grade", "quiz")
    room.run("override", "quiz", "negate", "--student", "ada", "--points", 1, "--reason", "Close")
    room.exported("--by-exercise")
    header, row = Path("out.csv").read_text().splitlines()
    assert header.endswith("status,double,negate,growth,why,extra_credit")
    assert row.endswith("waiting,4,1,1,,")


def test_an_older_copy_of_submitted_does_not_replace_later_work_in_silence(room):
    room.download({"ada_11_901_quiz.ipynb": room.notebook(why="", negate=WRONG)})
    shutil.copytree("submitted", "../backup")
    room.download({"ada_11_950_quiz.ipynb": room.notebook(why="")})
    shutil.copytree("../backup", "submitted", dirs_exist_ok=True)
    assert graded(room) == {"ada-11": "unsettled"} and "put back" in room.said
    room.run("settle", "quiz", "--all", "--use", "latest")
    assert room.exported() == {"ada-11": 8}


def test_a_correction_comes_back_with_its_hand_in(room):
    download = {"ada_11_901_quiz.ipynb": room.notebook(why="", negate=WRONG)}
    room.download(download)
    room.put("ada-11", why="")
    room.run("collect", "quiz", "--undo")
    room.download(download)
    assert graded(room) == {"ada-11": 8}


def test_a_renamed_folder_keeps_getting_that_students_work(room):
    room.download({"ada_11_901_quiz.ipynb": room.notebook(why="", negate=WRONG)})
    Path("submitted/ada-11").rename("submitted/al1")
    room.download({"ada_11_950_quiz.ipynb": room.notebook(why="")})
    assert graded(room) == {"al1": 8}
