"""A released course with a small assignment, copied afresh for each test."""

import csv
import json
import os
import secrets
import shutil
import subprocess
import zipfile
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

import pytest

from autograder.authoring.fill_in import filled
from autograder.cli import main
from autograder.course.course import Course
from autograder.course.opening import open_term

RIGHT = {"double": "def double(x):\n    return x + x", "negate": "def negate(x):\n    return 0 - x"}


@dataclass
class Room:
    """An instructor at work in a course. Right work earns 8 automatic points, and `why` 2 more."""

    root: Path
    capture: object
    said: str = ""  # by the last `exported`

    @property
    def course(self):
        return Course(self.root)

    @property
    def inbox(self):
        return self.root.with_name("course-exchange") / "course" / "inbound"

    def run(self, *arguments, status=0):
        self.capture.readouterr()
        found = main([str(argument) for argument in arguments])
        out, err = self.capture.readouterr()
        assert found == status, out + err
        return out + err

    def refusal(self, *arguments):
        said = self.run(*arguments, status=1)
        assert said.count("\n") == 1, said
        return said

    def nbgrader(self, *arguments, cwd=None, status=0, **environment):
        done = subprocess.run(
            ["nbgrader", *arguments],
            cwd=cwd or self.root,
            env=os.environ | environment,
            capture_output=True,
            text=True,
        )
        assert done.returncode == status, done.stderr
        return done.stderr

    def notebook(self, why="Two is positive.", **code):
        released = json.loads((self.root / "assignments/quiz/quiz.ipynb").read_bytes())
        return filled(released, RIGHT | code, {"why": why} if why else {})

    def put(self, student, notebook=None, *, at=None, name="quiz.ipynb", **answers):
        """Places work straight in submitted/."""
        folder = self.course.submitted(student, "quiz")
        folder.mkdir(parents=True, exist_ok=True)
        notebook = self.notebook(**answers) if notebook is None else notebook
        data = notebook if isinstance(notebook, bytes) else json.dumps(notebook).encode()
        (folder / name).write_bytes(data)
        if at:
            (folder / "timestamp.txt").write_text(at)
        return folder

    def edit(self, file, old, new):
        path = self.root / file
        assert old in path.read_text()
        path.write_text(path.read_text().replace(old, new))

    def standings(self):
        with open_term(self.course, ["quiz"], "a test") as term:
            return {standing.student: standing for standing in term.standings("quiz")}

    def standing(self, student):
        return self.standings()[student]

    def totals(self):
        """Our points so far, once nbgrader has been seen to add up the same from the gradebook."""
        from nbgrader.plugins import CsvExportPlugin

        ours = {student: standing.score for student, standing in self.standings().items()}
        sheet = self.root.parent / "nbgrader.csv"
        with self.course.gradebook() as book:
            CsvExportPlugin(to=str(sheet), assignment=["quiz"]).export(book)
        rows = csv.DictReader(sheet.read_text().splitlines())
        theirs = {row["student_id"]: float(row["score"]) for row in rows}
        assert theirs.keys() == ours.keys()
        for student, score in ours.items():
            assert score is None or theirs[student] == pytest.approx(score), student
        return ours

    def exported(self, *options):
        """Each student's score, or the status that stands in its place."""
        self.said = self.run("export", "quiz", "--out", "out.csv", *options)
        rows = csv.DictReader(Path("out.csv").read_text("utf-8-sig").splitlines())
        return {r["student"]: float(r["score"]) if r["score"] else r["status"] for r in rows}

    def submit(self, student, stamp=None, secret=None, **answers):
        """Leaves in the exchange what `nbgrader submit` leaves."""
        stamp = stamp or f"{datetime.now(UTC):%Y-%m-%d %H:%M:%S.%f} UTC"
        entry = self.inbox / f"{student}+quiz+{stamp}+{secrets.token_urlsafe(9)}"
        (entry / "mlkit").mkdir(parents=True)
        (entry / "mlkit/__init__.py").write_text("# the kit")
        (entry / "quiz.ipynb").write_text(json.dumps(self.notebook(**answers)))
        (entry / "timestamp.txt").write_text(stamp)
        (entry / "submission_secret.txt").write_text(secret or secrets.token_hex(64))
        return entry

    def download(self, files, *options, day=20, status=0):
        """Collects a zip that an LMS made on that day of March 2020."""
        with zipfile.ZipFile("download.zip", "w") as archive:
            for name, work in files.items():
                text = work if isinstance(work, str | bytes) else json.dumps(work)
                archive.writestr(zipfile.ZipInfo(name, (2020, 3, day, 12, 0, 0)), text)
        return self.run("collect", "quiz", "download.zip", *options, status=status)

    def sheet(self, text):
        Path("sheet.csv").write_text(text)
        return "sheet.csv"

    def mark_by_sheet(self, student, score, comment=""):
        text = f"Student,Question,Mark,Comment\n{student},why,{score},{comment}\n"
        return self.run("import-marks", "quiz", self.sheet(text), "--overwrite")

    def mark(self, student, cell, score):
        """As the formgrader saves a mark."""
        with self.course.gradebook() as book:
            grade = book.find_grade(cell, "quiz", "quiz", student)
            grade.manual_score, grade.needs_manual_grade = score, False
            book.db.commit()


@pytest.fixture(scope="session")
def quiz():
    return Path(__file__).parent / "quiz"


@pytest.fixture(scope="session")
def released(tmp_path_factory, quiz):
    root = tmp_path_factory.mktemp("released") / "course"
    assert main(["init", str(root), "--timezone", "America/New_York"]) == 0
    shutil.copytree(quiz, root / "solutions/quiz")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(root)
        assert main(["release", "quiz"]) == 0
        assert main(["grade", "quiz", "assignments/quiz/quiz.ipynb"]) == 0  # draws the cases
    return root.parent


@pytest.fixture
def room(released, tmp_path, monkeypatch, capsys):
    shutil.copytree(released, tmp_path / "school")
    monkeypatch.chdir(tmp_path / "school/course")
    return Room(Path.cwd(), capsys)
