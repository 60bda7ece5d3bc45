"""A run of `grade` that is killed, stopped, short of disk or not alone loses nothing."""

import os
import resource
import signal
import sqlite3
import subprocess
import sys
import time
from contextlib import closing, suppress

import psutil
import pytest

EXPECTED = {f"s{number}": 8 if number % 2 else 5 for number in range(8)}
GRADE = [sys.executable, "-m", "autograder", "grade", "quiz"]

# Saves in threes, and kills itself just before its nth statement that writes to either database.
KILLED_AT = """
import itertools, os, sqlite3.dbapi2, sys
from autograder.cli import main
from autograder.course import grading

grading.BATCH, count, connect = 3, itertools.count(1), sqlite3.connect

def trace(statement):
    if statement.startswith(sys.argv[1]) and next(count) == int(sys.argv[2]):
        os.kill(os.getpid(), 9)

def traced(*arguments, **options):
    db = connect(*arguments, **options)
    db.set_trace_callback(trace)
    return db

sqlite3.connect = sqlite3.dbapi2.connect = traced
main(["grade", "quiz"])
"""


@pytest.fixture
def handed_in(room):
    for student, score in EXPECTED.items():
        room.put(student, why=student, **({} if score == 8 else {"negate": ""}))
    return room


def whole_students(room):
    """How many are in the gradebook, each with all of their scores."""
    with closing(sqlite3.connect(room.root / "gradebook.db")) as db:
        assert db.execute("PRAGMA integrity_check").fetchone() == ("ok",)
    with room.course.gradebook() as book:
        submissions = book.assignment_submissions("quiz")
        for submission in submissions:
            assert submission.score == EXPECTED[submission.student_id]
            assert len(submission.notebooks[0].grades) == 4
        return len(submissions)


def test_killed_in_the_middle_of_any_write_a_rerun_ends_at_the_same_scores(handed_in):
    for statement, nth in (
        ("INSERT INTO facts", 3),
        ("INSERT INTO details", 2),
        ("INSERT INTO grade", 6),
        ("COMMIT", 3),
    ):
        killed = subprocess.run([sys.executable, "-c", KILLED_AT, statement, str(nth)])
        assert killed.returncode == -signal.SIGKILL
        assert whole_students(handed_in) < len(EXPECTED)
    handed_in.run("grade", "quiz")
    assert handed_in.totals() == EXPECTED


def test_a_disk_with_no_room_gets_one_line_and_a_rerun_finishes(handed_in):
    """No file may outgrow the gradebook's present size, so writes fail as on a full disk."""
    for number in range(8, 40):
        handed_in.put(f"s{number}", why=f"Answer {number}. " * 1000)
    most = (handed_in.root / "gradebook.db").stat().st_size

    def no_room():
        resource.setrlimit(resource.RLIMIT_FSIZE, (most, resource.RLIM_INFINITY))

    done = subprocess.run(GRADE, preexec_fn=no_room, capture_output=True, text=True)

    assert done.returncode == 1 and done.stderr.count("\n") == 1, done.stderr
    handed_in.run("grade", "quiz")
    assert handed_in.totals() == {f"s{number}": 8 for number in range(40)} | EXPECTED


def test_two_runs_at_once_take_turns(handed_in):
    runs = [subprocess.Popen(GRADE, stdout=subprocess.PIPE, text=True) for _ in range(2)]
    said = sorted(run.communicate()[0].splitlines()[0] for run in runs)
    assert said == ["quiz: 0 graded, 8 unchanged.", "quiz: 8 graded, 0 unchanged."]
    assert whole_students(handed_in) == len(EXPECTED)


def test_ctrl_c_stops_the_run_and_all_its_processes(handed_in):
    handed_in.put("zzz", negate="def negate(x):\n    import time\n    time.sleep(1000)")
    run = subprocess.Popen(
        GRADE,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
        # A shell starts background jobs with this signal ignored, and children inherit that.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    while len(psutil.Process(run.pid).children(recursive=True)) < 4:
        assert run.poll() is None
        time.sleep(0.05)
    family = psutil.Process(run.pid).children(recursive=True)

    os.killpg(run.pid, signal.SIGINT)

    assert run.communicate()[1].count("\n") == 1 and run.returncode == 130
    assert handed_in.standing("zzz").score is None
    for process in psutil.wait_procs(family, timeout=5)[1]:
        with suppress(psutil.NoSuchProcess):
            assert process.status() == psutil.STATUS_ZOMBIE
    whole_students(handed_in)
