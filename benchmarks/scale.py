"""Times every command, by class size where that applies, with the process tree's peak memory."""

import argparse
import json
import os
import shutil
import tempfile
from datetime import datetime, timezone
from pathlib import Path

import classroom
from classroom import Timing, heading, row, timed

from autograder.assignment.assignment import Assignment
from autograder.assignment.source import find_source
from autograder.console import counted

LOOPS = 4


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sizes", nargs="*", type=int, default=[1, 400, 4000])
    parser.add_argument("--assignment", default="losses")
    parser.add_argument("--skip", nargs="*", default=[], choices=["nbgrader", "fixed", "loops"])
    options = parser.parse_args()
    classroom.describe_machine()
    assignment = Assignment(find_source(options.assignment))
    with tempfile.TemporaryDirectory() as scratch:
        columns = [_by_size(Path(scratch), assignment, n, options.skip) for n in options.sizes]
        heading("Command", *(counted(size, "student") for size in options.sizes))
        for command in columns[0]:
            row(f"`{command}`", *(_shown(column[command]) for column in columns))
        heading("Command", "Time and memory")
        if "loops" not in options.skip:
            _with_loops(Path(scratch), assignment)
        if "fixed" not in options.skip:
            _fixed(Path(scratch), assignment)


def _by_size(
    scratch: Path, assignment: Assignment, size: int, skip: list[str]
) -> dict[str, Timing]:
    """Everyone hands in the whole released folder through the exchange, as `submit` does."""
    (place := scratch / str(size)).mkdir()
    name = assignment.name
    root = classroom.new_course(place / "course", [name])
    released = classroom.released_notebook(root, name)
    works = list(classroom.made_up_class(assignment, size))
    for work in works:
        stamp = f"{datetime.now(timezone.utc):%Y-%m-%d %H:%M:%S.%f} UTC"
        folder = place / "course-exchange/bench/inbound" / f"{work.student}+{name}+{stamp}+x"
        shutil.copytree(root / "release" / name, folder)
        notebook = classroom.completed(released, assignment, work)
        (folder / f"{name}.ipynb").write_text(json.dumps(notebook), encoding="utf-8")
        (folder / "timestamp.txt").write_text(stamp)
        (folder / "submission_secret.txt").write_text(work.student)
    _forget(place / "course-exchange")
    commands = {
        "collect": ["collect", name],
        "grade": ["grade", name, "--jobs", "2"],
        "grade (again)": ["grade", name],
        "feedback": ["feedback", name, "--jobs", "2"],
        "report": ["report", name],
        "export": ["export", name, "--partial", "--out", "grades.csv"],
    }
    times = {
        key: timed(["autograder", *words], root, memory=True) for key, words in commands.items()
    }
    classroom.students_seconds(root, name, works)
    if "nbgrader" not in skip:
        times["nbgrader autograde"] = timed(["nbgrader", "autograde", name, "--force"], root, True)
    shutil.rmtree(place)
    return times


def _forget(folder: Path) -> None:
    """Drops these files from the page cache, where a small class would stay and a large one not."""
    os.sync()
    for path in filter(Path.is_file, folder.rglob("*")):
        with path.open("rb") as file:
            os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)


def _with_loops(scratch: Path, assignment: Assignment) -> None:
    name, function = assignment.name, assignment.lesson.functions[0]
    root = classroom.new_course(scratch / "loops", [name])
    released = classroom.released_notebook(root, name)
    for number, work in enumerate(classroom.made_up_class(assignment, 400)):
        if number < LOOPS:
            body = "time.sleep(1)" if number % 2 else "pass"
            work.code[function] = f"import time\ndef {function}(*args):\n    while True: {body}"
        classroom.hand_in(root, work.student, name, classroom.completed(released, assignment, work))
    timing = timed(["autograder", "grade", name, "--jobs", "2"], root, memory=True)
    row(f"`grade`, 400 students, of whom the first {LOOPS} never return", _shown(timing))


def _fixed(scratch: Path, assignment: Assignment) -> None:
    root, name = scratch / "fixed", assignment.name
    row("`init`", _shown(timed(["autograder", "init", str(root)], scratch, True)))
    for label, words in {
        "`build`, all four, from nothing": ["build"],
        "`build`, nothing changed": ["build"],
        "`release`": ["release", name],
        "`audit`, all four": ["audit"],
        "`demo`": ["demo", str(scratch / "demo")],
    }.items():
        row(label, _shown(timed(["autograder", *words], root, memory=True)))
    folder = root / "assignments" / name
    work = next(classroom.made_up_class(assignment, 1))
    notebook = classroom.completed(classroom.released_notebook(root, name), assignment, work)
    (folder / f"{name}.ipynb").write_text(json.dumps(notebook), encoding="utf-8")
    row("`pytest` in a release", _shown(timed(["pytest", "-q"], folder, memory=True)))


def _shown(timing: Timing) -> str:
    is_sampled = timing.seconds > 1  # memory is read twice a second
    return f"{timing.seconds:.1f} s" + (f", {timing.megabytes:.0f} MB" if is_sampled else "")


if __name__ == "__main__":
    main()
