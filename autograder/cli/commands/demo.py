"""`autograder demo`: the real commands, one after another, on a made-up class."""

import json
import os
import shlex
import shutil
import sys
from datetime import datetime, timedelta
from pathlib import Path

from autograder.assignment.assignment import Assignment
from autograder.assignment.lesson import read_lesson
from autograder.authoring.fill_in import filled
from autograder.cli import run
from autograder.cli.commands.init import init
from autograder.cli.made_up_class import CLASS, WEAK_ANSWER, MadeUpStudent, code_of, writing_of
from autograder.console import say
from autograder.course.course import Course
from autograder.course.exchange.plugins import run_step
from autograder.course.gradebook.mirror import mirror
from autograder.course.opening import open_term
from autograder.course.people import account
from autograder.course.record.facts import Sighting
from autograder.errors import UserError
from autograder.sandbox.confinement.confine import why_unconfinable

HAS_EXCHANGE = sys.platform != "win32"
SHOWN, UNMARKED = "gus", "bo"  # whose feedback to open, and whose answers are left for the visitor


def demo(folder: Path) -> None:
    root = folder.resolve()
    if root.exists() and (not root.is_dir() or any(root.iterdir())):
        raise UserError(f"{folder} is not an empty folder. Name a new one for the demo.")
    if (exchange := root.with_name(f"{root.name}-exchange")).exists():
        raise UserError(f"The demo needs {exchange}, which exists. Remove it, or pick another DIR.")

    say(f"A course for {len(CLASS)} made-up students.\n\n$ autograder init {folder}")
    init(root, exchange, course_id="demo", made_up=True)
    course, start = Course(root), Path.cwd()
    os.chdir(root)
    try:
        with open_term(course, [], "the demo") as term:
            rows = [account(p.id)._replace(first=p.first_name, last=p.last_name) for p in CLASS]
            term.learn([Sighting(rows, is_sheet=True, enrols=True)])
        for name in course.assignments():
            _teach(course, name)
        _run("export", "--partial", "--out", "class-grades.csv")
    finally:
        os.chdir(start)
    first = course.assignments()[0]
    say("\nDone. The class and its marks are made up. Open these:\n")
    say(f"  one student's feedback  {course.feedback_file(SHOWN, first)}")
    say(f"  the class report        {root / 'reports' / first}.html")
    say(f"  the grades              {root / 'class-grades.csv'}")
    say(f"  a student's notebook    {root / 'assignments' / first / first}.ipynb")
    say(f"\nThe written answers of {UNMARKED} wait for a mark: run `jupyter lab` in {root},")
    say("and choose Nbgrader, then Formgrader.")


def _run(*words: str) -> None:
    say(f"\n$ autograder {shlex.join(words)}")
    run(words)


def _teach(course: Course, name: str) -> None:
    due = datetime.now(course.zone) + timedelta(days=7)
    _run("release", name, "--due", f"{due:%Y-%m-%d} 23:59")
    source = course.source(name)
    assignment, asked = Assignment(source), read_lesson(source).questions
    say(f"\nEach student fetches {name}, works on it and hands it in.")
    for student in CLASS:
        notebook = _fetch(course, student, name) / f"{name}.ipynb"
        written = writing_of(student, asked)
        work = filled(json.loads(notebook.read_bytes()), code_of(student, assignment), written)
        notebook.write_text(json.dumps(work, indent=1), encoding="utf-8")
        _as_student(course, student, "submit", name)
    if HAS_EXCHANGE:
        _run("collect", name)
    # This code is the project's own, so it is safe to run where it cannot be confined.
    _run("grade", name, *(["--unconfined"] if why_unconfinable() else []))
    _mark(course, name)
    _run("feedback", name)
    for student in CLASS:
        _as_student(course, student, "fetch_feedback", name)
    _run("report", name)


def _mark(course: Course, name: str) -> None:
    with open_term(course, [name], "the demo") as term:
        marks = []
        for workings in term.workings(name, term.people.students.keys() - {UNMARKED}):
            for written in (written for written in workings.standing.written if written.answer):
                answer, is_weak = workings.answer(written.id), written.answer == WEAK_ANSWER
                comment = "Made-up mark." + " Say why, and not only what." * is_weak
                marks += [
                    answer.mark(answer.out_of / (1 + is_weak)),
                    answer.mark(comment, "comment"),
                ]
        term.add(name, marks)
        mirror(term, name, term.people.students, quietly=True)


def _fetch(course: Course, student: MadeUpStudent, name: str) -> Path:
    if not HAS_EXCHANGE:
        return shutil.copytree(
            course.folder("release", ".", name), course.submitted(student.id, name)
        )
    _home(course, student).mkdir(parents=True, exist_ok=True)
    _as_student(course, student, "fetch_assignment", name)
    return _home(course, student) / name


def _as_student(course: Course, student: MadeUpStudent, step: str, name: str) -> None:
    if HAS_EXCHANGE:
        home = _home(course, student)
        run_step(
            course, step, name, student.id, assignment_dir=str(home), cache=str(home / ".cache")
        )


def _home(course: Course, student: MadeUpStudent) -> Path:
    return course.root / "made-up-students" / student.id
