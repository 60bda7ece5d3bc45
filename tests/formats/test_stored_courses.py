"""A course that an earlier release made opens, and regrades to the totals that it had."""

import csv
import shutil
from pathlib import Path

import pytest

from autograder.cli import main
from autograder.sandbox.confinement.confine import why_unconfinable

LESSONS = ("losses", "regularisation", "cross_validation", "sgd")


def grades(path):
    return sorted(csv.DictReader(path.read_text("utf-8-sig").splitlines()), key=repr)


@pytest.mark.parametrize("number", [1])
def test_a_stored_course_keeps_its_totals(number, tmp_path, monkeypatch, capsys):
    shutil.unpack_archive(Path(__file__).with_name(f"format_{number}.tar.xz"), tmp_path)
    monkeypatch.chdir(tmp_path / "course")
    (tmp_path / "course-exchange").mkdir()
    before, after = grades(tmp_path / "grades.csv"), tmp_path / "after.csv"
    assert len(before) >= 14

    assert main(["export", "--partial", "--out", str(after)]) == 0
    assert grades(after) == before

    for name in LESSONS:
        capsys.readouterr()
        assert main(["grade", name, *["--unconfined"] * bool(why_unconfinable())]) == 0
        said = capsys.readouterr().out
        assert " graded, 0 unchanged." in said and "No score moved." in said, said
    assert main(["export", "--partial", "--out", str(after)]) == 0
    assert grades(after) == before

    # The course's own copy of a lesson, with its single mistakes.py, can be handed out again.
    assert main(["release", "losses"]) == main(["feedback", "losses"]) == 0
    assert not Path("release/losses/mlkit/screen.py").exists()
    assert "Agreed on appeal" in Path("feedback/max/losses/losses.html").read_text("utf-8")
