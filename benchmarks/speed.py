"""Times the same made-up classes under `autograder` and stock nbgrader. See docs/performance.md."""

import argparse
import json
import shutil
import statistics
import sys
import tempfile
from pathlib import Path

import classroom
import peers
from classroom import heading, row, timed

from autograder.assignment.assignment import Assignment
from autograder.assignment.source import find_source
from autograder.authoring.notebooks import source_notebook

CLASSES = {"losses": 200, "regularisation": 200, "cross_validation": 200, "sgd": 60}
REGRADED = 400
CHECK_TIMES = """
import json, sys, time
from mlkit.notebook import self_check
from mlkit.manifest import manifest
names = {}
exec(open(sys.argv[1]).read(), names)
times = {}
for name in manifest()["functions"]:
    started = time.perf_counter()
    assert self_check.verdict(name, names).status == "passed"
    times[name] = time.perf_counter() - started
json.dump(times, open(sys.argv[2], "w"))
"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", default=list(CLASSES), metavar="A")
    parser.add_argument("--peer", type=int, help="time nbgrader on this many students, and scale")
    parser.add_argument("--sample", type=int, default=10, help="students for the slowest peers")
    parser.add_argument("--otter", default=shutil.which("otter"), help="the otter program")
    parser.add_argument("--seed", type=int, default=0, help="for another class")
    options = parser.parse_args()
    classroom.describe_machine()
    with tempfile.TemporaryDirectory() as scratch:
        course = classroom.new_course(Path(scratch) / "course", options.names)
        assignments = [Assignment(find_source(n, course / "solutions")) for n in options.names]
        heading(
            *("`grade`", "Students", "Ours, full", "Ours, bare", "Floor", "nbgrader, bare"),
            *("Ratio", "nbgrader, full", "`otter run`, bare"),
        )
        feedback = [_compare(course, assignment, options) for assignment in assignments]
        heading(
            *("`feedback`", "Students", "Ours", "Ours, no two plots alike"),
            *("`generate_feedback`, bare", "Ratios"),
        )
        for cells in feedback:
            row(*cells)
        heading("What", "Time")
        _others(course, assignments)


def _compare(course: Path, assignment: Assignment, options: argparse.Namespace) -> list[object]:
    name, size = assignment.name, CLASSES[assignment.name]
    scratch, kit = course.parent / name, course / "release" / name
    works = list(classroom.made_up_class(assignment, size, options.seed))
    peer, sample = min(options.peer or size, size), options.sample
    bare = peers.stock_course(scratch / "stock-bare", name, peers.bare_notebook(assignment), kit)
    peers.stock_course(scratch / "stock-full", name, source_notebook(assignment.source), kit)
    full = classroom.released_notebook(course, name)

    def fill(root: Path, notebook: classroom.Notebook, count: int) -> list[Path]:
        return [
            classroom.hand_in(root, w.student, name, classroom.completed(notebook, assignment, w))
            for w in works[:count]
        ]

    def stock(step: str, kind: str, count: int) -> float:
        command = ["nbgrader", step, name]
        return timed(command, scratch / f"stock-{kind}", PYTHONPATH=str(kit)).seconds * size / count

    def shown(seconds: float, count: int) -> str:
        return f"{seconds:.1f} s" if count == size else f"{seconds:.0f} s (from {count})"

    ours = {}
    for kind, notebook in (("full", full), ("bare", bare)):
        fill(root := classroom.copy_of(course, scratch / kind), notebook, size)
        ours[kind] = timed(["autograder", "grade", name], root).seconds
    classroom.students_seconds(scratch / "bare", name, works)
    floor = classroom.students_seconds(scratch / "full", name, works)
    files = fill(scratch / "stock-bare", bare, peer)
    fill(scratch / "stock-full", full, sample)
    theirs = stock("autograde", "bare", peer)
    _require_full_marks(scratch / "stock-bare", name, works[0].student)
    otter = "not installed"
    if options.otter:
        taken = peers.otter_seconds(
            options.otter, scratch / "otter", assignment, files[:sample], kit
        )
        otter = shown(taken * size / len(files[:sample]), len(files[:sample]))
    row(
        *(f"`{name}`", size, shown(ours["full"], size), shown(ours["bare"], size)),
        *(shown(floor, size), shown(theirs, peer), f"{theirs / ours['full']:.1f}×"),
        *(shown(stock("autograde", "full", sample), sample), otter),
    )
    classroom.unshare_plots(scratch / "bare", name)
    pages = [timed(["autograder", "feedback", name], scratch / kind).seconds for kind in ours]
    stock_pages = stock("generate_feedback", "bare", peer)
    ratios = ", ".join(f"{stock_pages / seconds:.1f}×" for seconds in pages)
    return [f"`{name}`", size, *(shown(s, size) for s in pages), shown(stock_pages, peer), ratios]


def _require_full_marks(root: Path, name: str, student: str) -> None:
    """A peer whose tests crash at once would be quick for the wrong reason."""
    notebook = json.loads((root / "autograded" / student / name / f"{name}.ipynb").read_bytes())
    outputs = [output for cell in notebook["cells"] for output in cell.get("outputs", ())]
    if errors := [output for output in outputs if output["output_type"] == "error"]:
        sys.exit(f"nbgrader failed a right answer to {name}: {errors[0]['evalue']}")


def _others(course: Path, assignments: list[Assignment]) -> None:
    first = assignments[0]
    released = classroom.released_notebook(course, first.name)
    for work in classroom.made_up_class(first, REGRADED):
        notebook = classroom.completed(released, first, work)
        classroom.hand_in(course, work.student, first.name, notebook)
    times = [timed(["autograder", "grade", first.name], course).seconds for _ in range(4)]
    row(f"`grade` again, nothing changed, {REGRADED} students", f"{max(times[1:]):.2f} s")
    code, results, checks = course.parent / "code.py", course.parent / "times.json", {}
    for assignment in assignments:
        code.write_text(assignment.lesson.reference, encoding="utf-8")
        command = [sys.executable, "-c", CHECK_TIMES, str(code), str(results)]
        timed(command, course / "release" / assignment.name)
        checks |= json.loads(results.read_bytes())
    row("one check in the notebook, median", f"{statistics.median(checks.values()):.2f} s")
    for name in sorted(checks, key=checks.get, reverse=True)[:3]:
        row(f"the check of `{name}`", f"{checks[name]:.2f} s")
    helps = [timed(["autograder", "--help"], course).seconds for _ in range(9)]
    row("`autograder --help`", f"{statistics.median(helps):.2f} s")


if __name__ == "__main__":
    main()
