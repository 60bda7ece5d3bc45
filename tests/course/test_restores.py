"""A database that is lost or restored is noticed, and a course stays inside its folder."""

import csv
import os
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

RECORD, BOOK = Path(".autograder/records.db"), Path("gradebook.db")
EXPECTED = {"ada": 8, "bob": 8, "cy": 10, "di-14": 7}


@pytest.fixture
def old(room):
    """Copies of both databases, from before an appeal, an extension and a second answer."""
    room.run("deadline", "quiz", "--due", "2020-03-14 17:00", "--penalty", 10)
    room.put("ada", why="", negate="")
    room.put("bob", why="", at="2020-03-16 12:00:00 UTC")
    room.put("cy", why="No idea.")
    room.run("grade", "quiz")
    room.mark("cy", "why", 0)
    copies = {path: path.read_bytes() for path in (RECORD, BOOK)}
    room.run("waive", "quiz", "negate", "--student", "ada", "--reason", "Upheld")
    room.run("extend", "quiz", "bob", "--days", 3)
    room.put("cy", why="A right answer.")
    room.download({"di_LATE_14_901_quiz.ipynb": room.notebook(why="")})
    room.run("grade", "quiz")
    room.mark_by_sheet("cy", 2, "Good")
    assert room.exported() == EXPECTED
    return copies


def put_back(path, copies):
    path.write_bytes(copies[path]) if copies else path.unlink()


@pytest.mark.parametrize("is_lost", [True, False], ids=["lost", "restored"])
def test_the_gradebook_is_rebuilt_from_the_record(room, old, is_lost):
    put_back(BOOK, None if is_lost else old)
    assert room.exported() == EXPECTED and "brought up to date" in room.said
    assert room.totals() == EXPECTED
    with room.course.gradebook() as book:
        assert book.find_comment("why", "quiz", "quiz", "cy").manual_comment == "Good"


@pytest.mark.parametrize("is_lost", [True, False], ids=["lost", "restored"])
def test_a_record_that_is_behind_stops_every_command_until_it_is_recovered(room, old, is_lost):
    put_back(RECORD, None if is_lost else old)
    book = BOOK.read_bytes()
    for words in (["grade", "quiz"], ["export", "--out", "out.csv"], ["roster"]):
        assert "autograder recover" in room.refusal(*words)
    Path(".autograder/last-fact").unlink()
    assert "records.db is" in room.refusal("grade", "quiz") and BOOK.read_bytes() == book

    room.run("recover")
    room.run("grade", "quiz")
    assert room.exported() == room.totals() == EXPECTED


def test_both_restored_together_are_noticed_too(room, old):
    put_back(RECORD, old)
    put_back(BOOK, old)
    assert "is older" in room.refusal("grade", "quiz")


def test_a_damaged_or_newer_record_is_left_as_it_is(room):
    with closing(sqlite3.connect(RECORD, isolation_level=None)) as db:
        with pytest.raises(sqlite3.IntegrityError, match="only added"):
            db.execute("DELETE FROM facts")
        db.execute("PRAGMA user_version = 3")
    assert "records.db is in format 3" in room.refusal("grade", "quiz")
    RECORD.write_bytes(b"no database" * 100)
    assert "is damaged" in room.refusal("grade", "quiz")
    assert RECORD.read_bytes() == b"no database" * 100


def test_nbgraders_export_leaves_work_without_a_score_blank(room):
    room.put("ada", why="")
    room.put("bob", why="")
    room.run("grade", "quiz")
    room.put("bob", b"{")
    room.put("unmarked")
    room.run("roster", room.sheet("Login,Last name\nada,=Lovelace\nabsent,\n"))
    room.run("grade", "quiz")
    room.nbgrader("export")
    rows = list(csv.DictReader(Path("grades.csv").read_text().splitlines()))
    scores = {row["student_id"]: row["score"] for row in rows}
    assert scores == {"absent": "", "ada": "8.0", "bob": "", "unmarked": ""}
    assert rows[1]["last_name"] == "'=Lovelace"


@pytest.mark.parametrize("name", ["What is ML?", "100%25 #1 [a] {b} é"])
def test_any_folder_can_hold_a_course_and_nothing_is_written_outside(
    room, quiz, name, tmp_path, monkeypatch
):
    work, parent = room.notebook(), tmp_path / "teaching"
    room.run("init", parent / name)
    room.root = parent / name
    monkeypatch.chdir(room.root)
    shutil.copytree(quiz, "solutions/quiz")
    room.run("release", "quiz")
    room.put("ada", work)
    room.nbgrader("autograde", "quiz")
    room.mark("ada", "why", 2)
    room.nbgrader("db", "student", "list")
    room.run("feedback", "quiz")
    assert sorted(os.listdir(parent)) == [name, f"{name}-exchange"]
    room.root = room.root.rename(parent / "archive")
    assert room.exported() == room.totals() == {"ada": 10}


def test_a_spare_copy_of_the_settings_above_a_course_is_no_course(room):
    shutil.copy("autograder.toml", "..")
    room.put("ada", why="")
    room.run("grade", "quiz")
    assert room.exported() == {"ada": 8} and not Path("../gradebook.db").exists()


def test_scores_that_a_script_erased_are_written_again_and_a_lost_seed_is_named(room):
    room.put("ada", why="")
    room.run("grade", "quiz")
    with closing(sqlite3.connect(BOOK)) as db, db:
        db.execute("UPDATE grade SET auto_score = 0")
    Path(".autograder/seed").unlink()
    assert "seed was missing" in room.run("report", "quiz")
    assert room.totals() == {"ada": 8}
