"""The demo, as a newcomer runs it."""

import csv
import re
import subprocess
from pathlib import Path

from autograder.cli import main
from autograder.cli.made_up_class import CLASS


def test_the_demo_runs_every_step_and_nbgrader_shows_the_scores(tmp_path):
    root = tmp_path / "my demo"
    said = subprocess.check_output(["autograder", "demo", str(root)], text=True)
    to_open = re.findall(f"({re.escape(str(root))}/.*)", said.partition("Open these")[2])
    assert len(to_open) == 4
    assert all(Path(path).is_file() for path in to_open)
    subprocess.run(["nbgrader", "export", "--to", "theirs.csv"], cwd=root, check=True)
    rows = list(csv.DictReader((root / "theirs.csv").read_text().splitlines()))
    assert len(rows) == 4 * len(CLASS)
    for row in rows:
        student = next(student for student in CLASS if student.id == row["student_id"])
        if student.id == "bo":  # whose written answers wait for a mark
            assert row["score"] == "", row
            continue
        score, most = float(row["score"]), float(row["max_score"])
        if student.mistakes or student.finished < 1:
            assert (0 < score < most) if student.finished else score == 0, row
        else:
            assert score == most, row
    assert len(list(root.glob("made-up-students/*/*/feedback/*/*.html"))) == len(rows)


def test_the_demo_leaves_a_used_folder_alone(tmp_path, capsys):
    (tmp_path / "thesis.txt").write_text("mine")
    assert main(["demo", str(tmp_path)]) == 1
    assert "not an empty folder" in capsys.readouterr().err
    assert [path.name for path in tmp_path.iterdir()] == ["thesis.txt"]
