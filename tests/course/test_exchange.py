"""Collecting from an exchange in which students can write what they like."""

import json
import os
import pwd
import secrets
from datetime import datetime, timedelta, timezone

import pytest
from nbgrader.utils import notebook_hash

from autograder.course.intake import submitted_at

LONG_AGO = "2020-01-01 00:00:00.000000 UTC"


def submit(room, student, stamp=None, secret=None, **answers):
    """Leaves what `nbgrader submit` leaves."""
    stamp = stamp or f"{datetime.now(timezone.utc):%Y-%m-%d %H:%M:%S.%f} UTC"
    entry = room.inbox / f"{student}+quiz+{stamp}+{secrets.token_urlsafe(9)}"
    (entry / "mlkit").mkdir(parents=True)
    (entry / "mlkit/__init__.py").write_text("# the kit")
    (entry / "quiz.ipynb").write_text(json.dumps(room.notebook(**answers)))
    (entry / "timestamp.txt").write_text(stamp)
    (entry / "submission_secret.txt").write_text(secret or secrets.token_hex(64))
    return entry


def held(room, student, name="quiz.ipynb"):
    return room.course.submitted(student, "quiz") / name


def test_the_latest_hand_in_is_taken_and_the_one_it_replaces_is_kept(room):
    submit(room, "ada", why="First.")
    submit(room, "bob")
    room.run("collect", "quiz")
    latest = submit(room, "ada", why="Second.")

    assert "1 collected, 1 unchanged" in room.run("collect", "quiz")

    for name in ("quiz.ipynb", "timestamp.txt", "submission_secret.txt", "mlkit/__init__.py"):
        assert held(room, "ada", name).read_bytes() == (latest / name).read_bytes()
    (earlier,) = room.course.state.glob("earlier/ada/quiz/*/quiz.ipynb")
    assert "First." in earlier.read_text()
    assert held(room, "ada", "mlkit/__init__.py").samefile(held(room, "bob", "mlkit/__init__.py"))


@pytest.mark.parametrize("plain", [False, True], ids=["autograder", "nbgrader"])
def test_links_lead_nowhere_and_a_bad_entry_stops_nobody(room, plain):
    answers = room.root / "source/quiz"
    entry = submit(room, "eve")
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
    submit(room, "deep").joinpath(*"a" * 60).mkdir(parents=True)
    submit(room, "undated", "no time at all")
    submit(room, "zoe")

    said = room.nbgrader("collect", "quiz") if plain else room.run("collect", "quiz")

    assert room.course.submitters("quiz") == ["eve", "undated", "zoe"]
    kept = [path for path in (room.root / "submitted").rglob("*") if not path.is_dir()]
    assert not any(path.is_symlink() or b"reference_only" in path.read_bytes() for path in kept)
    assert "copy.ipynb (a link)" in said and "huge.bin (over 100 MB)" in said
    assert "\x1b[2J" not in said


def test_a_hand_in_cannot_be_backdated(room):
    start = datetime.now(timezone.utc) - timedelta(seconds=1)
    submit(room, "eve", why="On time, and poor.")
    forged = submit(room, "eve", LONG_AGO, why="Improved later.")
    for path in (*forged.iterdir(), forged):
        os.utime(path, (0, 0))
    (submit(room, "sly") / "timestamp.txt").write_text(LONG_AGO)
    (submit(room, "seer", "2099-01-01 00:00:00.000000 UTC") / ".receipt.json").mkdir()

    assert "eve: stamped Tue 31 Dec 2019" in room.run("collect", "quiz")

    assert "Improved later." in held(room, "eve").read_text()
    for student in ("eve", "sly", "seer"):
        assert start < submitted_at(held(room, student).parent) <= datetime.now(timezone.utc)


def test_touching_the_exchange_makes_no_one_late_but_editing_in_it_does(room, monkeypatch):
    entries = {student: submit(room, student) for student in ("ada", "eve")}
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
    submit(room, "ada", why="Her own.")
    owned(submit(room, "ada", why="Forged."), nobody)
    owned(submit(room, "ada", why="Forged."), 54321)
    (owned(submit(room, "nobody"), nobody) / "planted.py").write_text("")

    said = room.run("collect", "quiz")

    assert "belongs to nobody" in said and "belongs to user 54321" in said
    assert "Her own." in held(room, "ada").read_text()
    assert held(room, "nobody").exists() and not held(room, "nobody", "planted.py").exists()


def test_a_secret_cannot_steer_feedback(room):
    submit(room, "zoe", secret="f" * 128, why="Zoe wrote this.")
    submit(room, "eve", secret="f" * 128)
    submit(room, "paths", secret="../../../escaped")
    room.run("collect", "quiz")
    room.run("grade", "quiz")

    assert "another student's secret (1):\n  eve" in room.run("feedback", "quiz")

    outbox = room.inbox.with_name("feedback")
    name = notebook_hash(secret="f" * 128, notebook_id="quiz")
    assert "Zoe wrote this." in (outbox / f"{name}.html").read_text()
    assert len(list(outbox.iterdir())) == 2
    assert not list(room.root.parent.parent.rglob("escaped*"))


def test_nbgrader_can_collect_the_last_hand_in_that_was_on_time(room):
    submit(room, "ada", why="On time.")
    room.run("deadline", "quiz", "--due", datetime.now(timezone.utc).isoformat())
    submit(room, "ada", why="Late.")
    room.run("collect", "quiz")
    room.nbgrader("collect", "quiz", "--before-duedate")
    assert "On time." in held(room, "ada").read_text()
