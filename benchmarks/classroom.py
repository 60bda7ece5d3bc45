"""What the benchmarks share: a made-up class, a course to put it in, and a stopwatch."""

import contextlib
import json
import os
import platform
import random
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import psutil

from autograder.assignment.assignment import Assignment
from autograder.authoring.fill_in import filled
from autograder.course.course import Course
from autograder.course.opening import open_term
from autograder.course.record.graded import without_figures
from autograder.parallel import cores

os.environ["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
MISTAKEN_IN_TEN = 3
Notebook = dict[str, Any]


@dataclass(frozen=True)
class Work:
    student: str
    code: dict[str, str]
    mistaken: str | None  # the function that is wrong


@dataclass(frozen=True)
class Timing:
    seconds: float
    megabytes: float = 0  # the whole process tree at its peak, shared pages counted once


def made_up_class(assignment: Assignment, size: int, seed: int = 0) -> Iterator[Work]:
    """No two files are alike, and three in ten hold one mistake, drawn from the whole catalogue."""
    rng = random.Random(f"{assignment.name} {seed}")
    for number in range(size):
        code, mistaken = dict(assignment.lesson.solutions), None
        if number % 10 >= 10 - MISTAKEN_IN_TEN:
            mistaken = rng.choice(assignment.lesson.functions)
            code[mistaken] = rng.choice(
                [m for m in assignment.mistakes if m.exercise == mistaken]
            ).code
        own = {name: f"{text}\n\ndraft = {rng.getrandbits(40)}" for name, text in code.items()}
        yield Work(f"s{number:05}", own, mistaken)


def completed(released: Notebook, assignment: Assignment, work: Work) -> Notebook:
    ids = {cell["id"] for cell in released["cells"]}
    asked = [question.id for question in assignment.lesson.questions if question.id in ids]
    return filled(released, work.code, dict.fromkeys(asked, f"The answer of {work.student}."))


def hand_in(root: Path, student: str, name: str, notebook: Notebook) -> Path:
    path = root / "submitted" / student / name / f"{name}.ipynb"
    path.parent.mkdir(parents=True)
    path.write_text(json.dumps(notebook, indent=1), encoding="utf-8")
    return path


def new_course(root: Path, names: Sequence[str]) -> Path:
    timed(["autograder", "init", str(root), "--course-id", "bench"], root.parent)
    for name in names:
        timed(["autograder", "release", name], root)
    return root


def copy_of(course: Path, root: Path) -> Path:
    """The same course and exchange, with a new seed and so with no case drawn yet."""
    shutil.copytree(course, root)
    (root / ".autograder" / "seed").unlink()
    shutil.rmtree(root / ".autograder" / "cases", ignore_errors=True)
    return root


def released_notebook(root: Path, name: str) -> Notebook:
    return dict(json.loads((root / "release" / name / f"{name}.ipynb").read_bytes()))


def students_seconds(root: Path, name: str, works: Sequence[Work]) -> float:
    """The CPU time of the students' processes, once each grade is seen to be the right one."""
    with open_term(Course(root), [name], "a benchmark") as term:
        results = {standing.student: standing.result for standing in term.standings(name)}
    total = 0.0
    for work in works:
        result = results[work.student]
        verdicts = [result.exercises[function].status for function in work.code]
        wrong = [f for f, status in zip(work.code, verdicts, strict=True) if status != "passed"]
        is_right = wrong == [work.mistaken] if work.mistaken else result.score == result.max_score
        if not is_right:
            sys.exit(f"{work.student} in {name}: {work.mistaken} is wrong, but {wrong} failed.")
        total += result.cpu_seconds
    return total / cores()


def unshare_plots(root: Path, name: str) -> None:
    """Puts each student's id in the titles of their plots, so that every one must be drawn."""
    with open_term(Course(root), [name], "a benchmark") as term:
        for workings in list(term.workings(name)):
            result = term.with_figures(workings.standing).result
            own = {
                key: replace(v, figure=v.figure.replace('"title":"', f'"title":"{result.student} '))
                for key, v in result.exercises.items()
            }
            bare, figures = without_figures(replace(result, exercises=own))
            term.record.keep_figures(figures)
            verdicts = term.facts(name).newest_verdicts(workings.hand_in.files.work)
            term.add(name, [verdicts], details=[replace(workings.graded, result=bare).to_json()])
        term.touch(name)


def timed(command: Sequence[str], folder: Path, memory: bool = False, **variables: str) -> Timing:
    with tempfile.TemporaryFile() as log:
        started, peak = time.perf_counter(), 0
        environment = os.environ | variables
        process = subprocess.Popen(command, cwd=folder, env=environment, stdout=log, stderr=log)
        while memory and process.poll() is None:
            peak = max(peak, _memory(process.pid))
            with contextlib.suppress(subprocess.TimeoutExpired):
                process.wait(0.5)
        code = process.wait()
        seconds = time.perf_counter() - started
        if code:
            log.seek(0)
            sys.exit(f"{' '.join(command)} failed:\n{log.read().decode()[-3000:]}")
    return Timing(seconds, peak / 1e6)


def _memory(pid: int) -> int:
    total = 0
    with contextlib.suppress(psutil.Error):
        process = psutil.Process(pid)
        for member in (process, *process.children(recursive=True)):
            with contextlib.suppress(psutil.Error):
                total += member.memory_full_info().pss
    return total


def row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def heading(*cells: str) -> None:
    print()
    row(*cells)
    row(*["---"] * len(cells))


def describe_machine() -> None:
    memory, python = psutil.virtual_memory().total / 2**30, platform.python_version()
    print(f"{cores()} cores, {memory:.0f} GB, {platform.machine()}, Python {python}")
