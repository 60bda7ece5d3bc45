"""The steps in docs/authoring.md work as they are printed."""

import re
import shlex

from autograder import PACKAGE
from autograder.assignment.source import Source
from autograder.authoring.audit import audit
from autograder.kit import checking

GUIDE = (PACKAGE.parent / "docs" / "authoring.md").read_text(encoding="utf-8")
STEPS, REFERENCE = GUIDE.split("## Step by step")[1].split("## The source format")
BLOCK = re.compile(r"(?P<prose>.*?)```(?P<language>\w+)\n(?P<code>.*?)```", re.DOTALL)


def add(path, prose, code):
    text = path.read_text(encoding="utf-8")
    place = text.rindex("# %%") if "above the last cell" in prose else len(text)
    path.write_text(f"{text[:place]}\n{code}\n{text[place:]}", encoding="utf-8")


def test_the_steps_lead_to_a_released_exercise_and_experiment(tmp_path, monkeypatch, run):
    course = tmp_path / "course"
    assert run("init", str(course))[0] == 0
    monkeypatch.chdir(course)
    printed = []
    for step in BLOCK.finditer(STEPS):
        if step["language"] == "python":
            (path,) = re.findall(r"`(solutions/\S+\.py)`", step["prose"])
            add(course / path, step["prose"], step["code"])
            continue
        for program, *words in map(shlex.split, step["code"].splitlines()):
            status, text = run(*words)
            assert (program, status) == ("autograder", 0), text
            printed.append(text)

    assert "passed (right answers: 4, mistakes: 5," in "".join(printed)
    released = (course / "release" / "smoothing" / "smoothing.ipynb").read_text(encoding="utf-8")
    assert "The moving median (4 points)" in released and "mlkit.experiment(spike)" in released
    assert "sliding_window_view" not in released

    source = Source(course / "solutions" / "smoothing")
    rule = [block["code"] for block in BLOCK.finditer(REFERENCE)][-1]
    add(source.checks, "", f"from mlkit.checking import Exercise, Matches, holds, parts\n{rule}")
    assert audit(source, only=["moving_median"], mutants=False).findings == []


def test_the_reference_names_everything_that_checks_are_written_with():
    names = [name for name, value in vars(checking).items() if callable(value)]
    assert "matches_reference" in names
    assert not [name for name in names if name.lower() not in REFERENCE.lower()]
