"""A course with two small assignments, `first` and `second`, copied afresh for each test."""

import csv
import io
import json
import shutil
import zipfile
from dataclasses import dataclass
from pathlib import Path

import pytest

from autograder.authoring.fill_in import filled
from autograder.cli import main
from autograder.course.course import Course
from autograder.course.opening import open_term

RIGHT = (
    "def moving_average(values, width):\n    return np.convolve(values, np.ones(width), 'valid')"
)


@dataclass
class Desk:
    """An instructor at work. Right code earns 5 points, and the written answer up to 2 more."""

    root: Path
    capture: object

    def run(self, *words, status=0):
        self.capture.readouterr()
        found = main([str(word) for word in words])
        said = "".join(self.capture.readouterr())
        assert found == status, said
        return said

    def refusal(self, *words):
        said = self.run(*words, status=1)
        assert said.count("\n") == 1, said
        return said

    def notebook(self, right=True, answer=""):
        released = json.loads((self.root / "assignments/first/first.ipynb").read_bytes())
        code = {"moving_average": f"{RIGHT} / width"} if right else {}
        return json.dumps(filled(released, code, {"why_not_wider": answer} if answer else {}))

    def zip(self, files, name="download.zip", day=1):
        with zipfile.ZipFile(name, "w") as archive:
            for inside, data in files.items():
                is_name = isinstance(inside, str)
                info = zipfile.ZipInfo(inside, (2027, 3, day, 12, 0, 0)) if is_name else inside
                archive.writestr(info, data, zipfile.ZIP_DEFLATED)
        return Path(name)

    def collect(self, files, *options, assignment="first", day=1):
        return self.run("collect", assignment, self.zip(files, day=day), *options)

    def grade(self, assignment="first"):
        return self.run("grade", assignment, "--jobs", 1)

    def put(self, student, notebook, assignment="first"):
        """As the exchange would."""
        folder = self.root / "submitted" / student / assignment
        folder.mkdir(parents=True, exist_ok=True)
        (folder / f"{assignment}.ipynb").write_text(notebook)

    def submitted(self, assignment="first"):
        """Each student's files and their text, without the course's own paperwork."""
        return {
            folder.parent.name: {
                path.relative_to(folder).as_posix(): path.read_text(errors="replace")
                for path in folder.rglob("*")
                if path.is_file() and path.name != "timestamp.txt"
            }
            for folder in self.root.glob(f"submitted/*/{assignment}")
        }

    def standings(self, assignment="first"):
        with open_term(Course(self.root), [assignment], "a test") as term:
            return {standing.student: standing for standing in term.standings(assignment)}

    def sheet(self, text, name="sheet.csv"):
        Path(name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return Path(name)

    def rows(self, name):
        return list(csv.DictReader(io.StringIO(Path(name).read_text("utf-8-sig"))))

    def fill(self, text, *words):
        """The sheet as `export --into` fills it, and what the command said."""
        said = self.run("export", *words, "--into", self.sheet(text), "--out", "out.csv")
        return Path("out.csv").read_bytes().decode(), said


@pytest.fixture(scope="session")
def prepared(tmp_path_factory):
    root = tmp_path_factory.mktemp("lms") / "course"
    assert main(["init", str(root), "--timezone", "America/New_York"]) == 0
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(root)
        for name in ("first", "second"):
            assert main(["new", name]) == 0
        for bundled in set((root / "solutions").glob("*/")):
            if bundled.name not in ("first", "second"):
                shutil.rmtree(bundled)
        assert main(["release", "first"]) == 0
    return root.parent


@pytest.fixture
def desk(prepared, tmp_path, monkeypatch, capsys):
    shutil.copytree(prepared, tmp_path / "school")
    monkeypatch.chdir(tmp_path / "school/course")
    return Desk(Path.cwd(), capsys)


@pytest.fixture(scope="session")
def graded_class(prepared, tmp_path_factory):
    """Canvas users 11 (right), 12 (blank), 13 (right, with an answer) and 14 (unreadable), and
    exchange users eve and 007 (both right, with an answer)."""
    school = shutil.copytree(prepared, tmp_path_factory.mktemp("graded") / "school")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(school / "course")
        desk = Desk(Path.cwd(), None)
        files = {
            "lovelaceada_11_901_first.ipynb": desk.notebook(),
            "smithjohn_12_902_first.ipynb": desk.notebook(right=False),
            "smithjohn_13_903_first.ipynb": desk.notebook(answer="=1+1, it blurs\nthe péaks"),
            "turingalan_14_904_first.ipynb": '{"cells": [',
        }
        desk.put("eve", desk.notebook(answer="Bias grows."))
        desk.put("007", desk.notebook(answer="It lags."))
        assert main(["collect", "first", str(desk.zip(files))]) == 0
        assert main(["grade", "first", "--jobs", "1"]) == 0
    return school


@pytest.fixture
def graded(graded_class, tmp_path, monkeypatch, capsys):
    shutil.copytree(graded_class, tmp_path / "school")
    monkeypatch.chdir(tmp_path / "school/course")
    return Desk(Path.cwd(), capsys)
