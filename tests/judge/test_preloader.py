"""Judges and fork servers are copies of one process, and share nothing but its libraries."""

import contextlib
import os
import shutil
import subprocess
import sys
import tempfile
from dataclasses import replace

import psutil
import pytest

from autograder.assignment.source import Source
from autograder.judge import grade_all
from autograder.judge.worker import Setup, Worker
from autograder.kit.submission import Cell, Submission
from autograder.sandbox.processes.interpreters import can_fork, start_preloader

pytestmark = pytest.mark.skipif(not can_fork(), reason="there is no preloader without fork")
LOOK_AROUND = """
import gc, os, stat, sys
def predict(*args):
    open_now = [n for n in range(256) if os.path.exists(f"/proc/self/fd/{n}")]
    kinds = "".join(stat.filemode(os.fstat(n).st_mode)[0] for n in open_now)
    staff = [m for m in sys.modules if m.startswith(("hypothesis", "autograder.judg", "losses_"))]
    raise ValueError(f"{kinds} {staff} {'CANVAS_TOKEN' in os.environ}")
"""


@pytest.fixture
def setup(losses, confined, tmp_path):
    return Setup(losses.folder, tmp_path / "cases", 1, confined)


def worker(setup, preloader):
    return contextlib.closing(Worker(setup, preloader))


def grade_in(worker, work):
    return worker.run(grade_all._grade, ("ada", work))[0]


def family():
    return set(psutil.Process().children(recursive=True))


def test_a_child_inherits_nothing_from_a_judge_that_was_copied_earlier(setup, monkeypatch):
    monkeypatch.setenv("CANVAS_TOKEN", "hunter2")
    work = Submission("a.py", (Cell("code", LOOK_AROUND),))
    with start_preloader(["numpy"]) as preloader, worker(setup, preloader) as first:
        first.ready()
        with worker(setup, preloader) as second:
            result = grade_in(second, work)
    assert "ValueError: cccss [] False" in result.exercises["predict"].message


def test_a_source_finds_the_commands_folder_variables_and_modules(setup, tmp_path, monkeypatch):
    source = Source(shutil.copytree(setup.source, tmp_path / "losses"))
    (tmp_path / "lib").mkdir()
    (tmp_path / "lib/course_tools.py").write_text("BONUS = 100")
    (tmp_path / "bonus.txt").write_text("10")
    with source.checks.open("a") as checks:
        checks.write(
            "import os, course_tools\nfrom mlkit.checking import Exercise\n"
            "points = course_tools.BONUS + int(open('bonus.txt').read()) + int(os.environ['B'])\n"
            "predict = Exercise(*predict.rules, points=predict.points + points)\n"
        )
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path / "lib")
    monkeypatch.setenv("B", "1")
    changed = replace(setup, source=source.folder)
    with start_preloader(["numpy"]) as preloader, worker(changed, preloader) as judge:
        assert grade_in(judge, tmp_path / "nothing").max_score == 20 + 111


def test_grading_goes_on_when_the_preloader_and_a_fork_server_are_killed(setup, hand_ins):
    before, right = family(), dict(hand_ins)["s0"]
    with start_preloader(["numpy"]) as preloader, worker(setup, preloader) as first:
        assert grade_in(first, right).score == 20
        [process] = set(psutil.Process().children()) - before
        _, parent = sorted(process.children(), key=lambda copy: copy.cwd() != os.getcwd())
        process.kill()
        process.wait()
        parent.kill()
        while parent.is_running() and parent.status() != psutil.STATUS_ZOMBIE:
            pass
        with worker(setup, preloader) as second:
            assert [grade_in(w, right).score for w in (first, second)] == [20, 20]


@pytest.mark.parametrize("started", [False, True])
def test_closing_leaves_no_process_and_no_folder(setup, tmp_path, monkeypatch, started):
    (scratch := tmp_path / "tmp").mkdir()
    monkeypatch.setenv("TMPDIR", str(scratch))
    monkeypatch.setattr(tempfile, "tempdir", None)
    before = family()
    with start_preloader(["numpy"]) as preloader, worker(setup, preloader) as judge:
        if started:
            judge.ready()
        ours = family() - before
        assert ours and os.listdir(scratch)
    assert not [p for p in ours if p.is_running() and p.status() != psutil.STATUS_ZOMBIE]
    assert os.listdir(scratch) == []


@pytest.mark.skipif(not shutil.which("localedef"), reason="needs a locale that is not UTF-8")
def test_a_file_with_an_accent_is_found_in_a_latin_1_locale(hand_ins, tmp_path):
    made = subprocess.run(["localedef", "-i", "POSIX", "-f", "ISO-8859-1", tmp_path / "latin"])
    if not (tmp_path / "latin/LC_CTYPE").exists():
        pytest.skip(f"localedef has no character maps here (exit code {made.returncode})")
    shutil.copy(dict(hand_ins)["s0"], bytes(tmp_path) + b"/jos\xe9.py")
    command = [sys.executable, "-m", "autograder", "grade", "losses", tmp_path, "--unconfined"]
    variables = os.environ | {"LOCPATH": str(tmp_path), "LC_ALL": "latin"}
    said = subprocess.run(command, env=variables, capture_output=True, check=True).stdout
    assert b"jos\xe9" in said and b"20" in said


def test_a_library_that_a_student_imports_is_loaded_once_for_all(setup, hand_ins):
    right = dict(hand_ins)["s0"].read_text(encoding="utf-8")
    asking = "import sys\ndef predict(*args): raise ValueError('matplotlib' in sys.modules)"
    with start_preloader(["numpy"]) as preloader, worker(setup, preloader) as first:

        def grade(judge, code):
            return grade_in(judge, Submission("a.py", (Cell("code", code),)))

        assert "ValueError: False" in grade(first, asking).exercises["predict"].message
        assert grade(first, f"import matplotlib.pyplot\n{right}").score == 20
        with worker(setup, preloader) as second:
            assert "ValueError: True" in grade(second, asking).exercises["predict"].message
