"""Collecting from an exchange in which students can write what they like."""

import json
import os
import pwd
import re
from datetime import datetime, timedelta, timezone

import pytest
from nbgrader.utils import notebook_hash

from autograder.course.times import from_stamp

LONG_AGO = "2020-01-01 00:00:00.000000 UTC"


def submitted_at(folder):
    return from_stamp((folder / "timestamp.txt").read_text())


def held(room, student, name="quiz.ipynb"):
    return room.course.submitted(student, "quiz") / name


def test_the_latest_hand_in_is_taken_and_the_one_it_replaces_is_kept(room):
    room.submit("ada", why="First.")
    room.submit("bob")
    room.run("collect", "quiz")
    latest = room.submit("ada", why="Second.")

    assert "1 collected, 1 unchanged" in room.run("collect", "quiz")

    for name in ("quiz.ipynb", "timestamp.txt", "submission_secret.txt", "mlkit/__init__.py"):
        assert held(room, "ada", name).read_bytes() == (latest / name).read_bytes()
    first = re.search(r"Hand-in 1: (.*)", room.run("explain", "quiz", "ada"))[1]
    assert "First." in (room.root / first / "quiz.ipynb").read_text()
    assert held(room, "ada", "mlkit/__init__.py").samefile(held(room, "bob", "mlkit/__init__.py"))


@pytest.mark.parametrize("plain", [False, True], ids=["autograder", "nbgrader"])
def test_links_lead_nowhere_and_a_bad_entry_stops_nobody(room, plain):
    answers = room.root / "source/quiz"
    entry = room.submit("eve")
    (entry / "copy.ipynb").symlink_to(answers / "quiz.ipynb")
    (entry / "folder").symlink_to(answers)
    os.link(answers / "quiz.ipynb", entry / "hard.ipynb")
    os.mkfifo(entry / "pipe")
    with open(entry / "huge.bin", "wb") as sparse:
        sparse.truncate(2**40)
    (room.inbox / f"link+quiz+{LONG_AGO}+x").symlink_to(answers)
    (room.inbox / f"file+quiz+{LONG_AGO}+x").write_text("")
    (room.inbox / f"..+quiz+{LONG_AGO}+x").mkdir()
    (room.inbox / "\x1b[2J+quiz+never").mkdir()
    room.submit("deep").joinpath(*"a" * 60).mkdir(parents=True)
    room.submit("undated", "no time at all")
    room.submit("zoe")

    said = room.nbgrader("collect", "quiz") if plain else room.run("collect", "quiz")

    assert list(room.standings()) == ["deep", "eve", "undated", "zoe"]
    assert room.standing("deep").status == "unreadable" and "nested too deeply" in said
    kept = [path for path in (room.root / "submitted").rglob("*") if not path.is_dir()]
    assert not any(path.is_symlink() or b"reference_only" in path.read_bytes() for path in kept)
    assert "copy.ipynb (a link)" in said and "huge.bin (over 100 MB)" in said
    assert "\x1b[2J" not in said


def test_a_hand_in_cannot_be_backdated(room):
    start = datetime.now(timezone.utc) - timedelta(seconds=1)
    room.submit("eve", why="On time, and poor.")
    forged = room.submit("eve", LONG_AGO, why="Improved later.")
    for path in (*forged.iterdir(), forged):
        os.utime(path, (0, 0))
    (room.submit("sly") / "timestamp.txt").write_text(LONG_AGO)
    (room.submit("seer", "2099-01-01 00:00:00.000000 UTC") / ".receipt.json").mkdir()

    assert "eve: stamped Tue 31 Dec 2019" in room.run("collect", "quiz")

    room.run("grade", "quiz")
    assert room.exported("--partial") == {"eve": "unsettled", "seer": 8, "sly": 8}
    room.run("settle", "quiz", "--student", "eve", "--use", 1)
    assert "Improved later." in held(room, "eve").read_text()
    for student in ("eve", "sly", "seer"):
        assert start < submitted_at(held(room, student).parent) <= datetime.now(timezone.utc)


def test_touching_the_exchange_makes_no_one_late_but_editing_in_it_does(room, monkeypatch):
    entries = {student: room.submit(student) for student in ("ada", "eve")}
    room.run("collect", "quiz")
    before = {student: submitted_at(held(room, student).parent) for student in entries}
    monkeypatch.setattr("autograder.course.exchange.inbox.COPYING", timedelta())  # time passes

    for path in room.inbox.rglob("*"):
        path.chmod(0o755)
    (entries["eve"] / "quiz.ipynb").write_text(json.dumps(room.notebook(why="Edited in place.")))
    room.run("collect", "quiz")

    assert submitted_at(held(room, "ada").parent) == before["ada"]
    assert submitted_at(held(room, "eve").parent) > before["eve"]


@pytest.mark.skipif(os.getuid() != 0, reason="only root can give files away")
def test_no_one_hands_in_under_another_name(room):
    def owned(entry, uid):
        for path in (entry, *entry.rglob("*")):
            os.chown(path, uid, -1)
        return entry

    nobody = pwd.getpwnam("nobody").pw_uid
    room.submit("ada", why="Her own.")
    owned(room.submit("ada", why="Forged."), nobody)
    owned(room.submit("ada", why="Forged."), 54321)
    (owned(room.submit("nobody"), nobody) / "planted.py").write_text("")

    said = room.run("collect", "quiz")

    assert "belongs to nobody" in said and "belongs to user 54321" in said
    assert "Her own." in held(room, "ada").read_text()
    assert held(room, "nobody").exists() and not held(room, "nobody", "planted.py").exists()


def test_a_secret_cannot_steer_feedback(room):
    room.submit("zoe", secret="f" * 128, why="Zoe wrote this.")
    room.submit("eve", secret="f" * 128)
    room.submit("paths", secret="../../../escaped")
    room.run("collect", "quiz")
    room.run("grade", "quiz")

    assert "another student's secret (1):\n  eve" in room.run("feedback", "quiz")

    outbox = room.inbox.with_name("feedback")
    name = notebook_hash(secret="f" * 128, notebook_id="quiz")
    assert "Zoe wrote this." in (outbox / f"{name}.html").read_text()
    assert len(list(outbox.iterdir())) == 2
    assert not list(room.root.parent.parent.rglob("escaped*"))


def test_nbgrader_can_collect_the_last_hand_in_that_was_on_time(room):
    room.submit("ada", why="On time.")
    room.run("deadline", "quiz", "--due", datetime.now(timezone.utc).isoformat())
    room.submit("ada", why="Late.")
    room.run("collect", "quiz")
    room.nbgrader("collect", "quiz", "--before-duedate")
    assert "On time." in held(room, "ada").read_text()
