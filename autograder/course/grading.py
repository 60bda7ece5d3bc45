"""Grades whatever has changed in submitted/, and records it a batch at a time."""

import shutil
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import Path

from autograder.assignment.source import Source
from autograder.console import counted, progress, say
from autograder.course.course import Course
from autograder.course.gradebook.assignments import enter_assignment
from autograder.course.gradebook.scores import flag_changed_answers, update_gradebook
from autograder.course.intake import own_folder
from autograder.course.marking_copy import copy_paperwork, marking_copy
from autograder.course.outline import Outline
from autograder.course.records import BATCH, Basis, Graded, StoredResult
from autograder.course.submitted_files import content_digest, digest, signature
from autograder.errors import UserError
from autograder.judge.results import Judged, Result
from autograder.kit.submission import Cell
from autograder.writing import write_atomic

SAVE_SECONDS = 2  # the most work that a killed run has to do again
_GONE, _NOT_A_FOLDER = "gone", "not a folder"  # in place of a signature


@dataclass(frozen=True)
class Options:
    jobs: int | None = None
    unconfined: bool = False
    scheduler: str | None = None


def judge_key(course: Course, source: Source) -> str:
    return digest(f"{source.fingerprint()} {course.seed}")


def require_graded(course: Course, assignment: str) -> int:
    """Returns how many submissions have a result."""
    if not (count := len(course.records.entries(assignment))):
        raise UserError(f"Nothing of {assignment} is graded. Run `autograder grade {assignment}`.")
    return count


def note_old_checks(course: Course, assignment: str) -> None:
    """Says so when results on show were reached before the source or the grader last changed."""
    judge = judge_key(course, course.source(assignment))
    if old := sum(e.basis.judge != judge for e in course.records.entries(assignment).values()):
        say(
            f"The checks have changed since the grading of {counted(old, 'submission')}. "
            f"Run `autograder grade {assignment}` to apply them."
        )


def grade_course(
    course: Course, source: Source, students: Sequence[str], options: Options, force: bool
) -> list[str]:
    """Returns who was graded afresh. The caller holds the course's lock."""
    name = source.name
    due = _changed(course, source, students, force)
    folders = {
        student: course.submitted(student, name)
        for student, basis in due.items()
        if basis.signature not in (_GONE, _NOT_A_FOLDER)
    }
    with ExitStack() as stack:
        judged = start_judging(stack, course, source, list(folders.items()), options)
        # The workers are starting by now, which hides the time that this can take.
        outline = enter_assignment(course, source)
        absent = [
            (_without_folder(student, basis, outline), None)
            for student, basis in due.items()
            if student not in folders
        ]
        _record(course, name, outline, due, absent)
        _record(course, name, outline, due, judged)
    update_gradebook(course, name)
    for student in students:
        copy = course.folder("autograded", student, name)
        if (folder := own_folder(course, name, student)) and copy.is_dir():
            copy_paperwork(folder, copy)
    return list(due)


def start_judging(
    stack: ExitStack,
    course: Course | None,
    source: Source,
    work: Sequence[tuple[str, Path]],
    options: Options,
) -> Iterator[Judged]:
    """Sets the judge going until `stack` closes. A course lends its seed and its drawn cases."""
    if not work:
        return iter(())
    from autograder.judge.grade_all import grade_all
    from autograder.judge.worker import Setup
    from autograder.sandbox.confinement.confine import require_confinement

    if not (options.unconfined or options.scheduler):
        require_confinement()
    setup = Setup(source.folder, confined=not options.unconfined)
    if course:
        setup = replace(setup, cache=course.state / "cases", seed=course.seed, hidden=course.hidden)
    started = grade_all(setup, work, workers=options.jobs, scheduler=options.scheduler)
    results = stack.enter_context(started)
    advance = stack.enter_context(progress(f"Grading {source.name}", len(work)))

    def counting() -> Iterator[Judged]:
        for judged in results:
            advance()
            yield judged

    return counting()


def _changed(
    course: Course, source: Source, students: Sequence[str], force: bool
) -> dict[str, Basis]:
    """Files are read only where their sizes or times differ, and graded only if they do too."""
    name, judge = source.name, judge_key(course, source)
    entries = course.records.entries(name)
    due, touched = {}, {}
    for student in students:
        entry = entries.get(student)
        basis = _basis(course, name, student, judge, entry)
        if (
            force
            or entry is None
            or entry.status == "error"
            or (entry.basis.content, entry.basis.judge) != (basis.content, judge)
            or (entry.status == "graded" and not _copy_file(course, name, student).exists())
        ):
            due[student] = basis
        elif entry.basis != basis:
            touched[student] = basis.signature
    course.records.save_signatures(name, touched)
    return due


def _basis(
    course: Course, name: str, student: str, judge: str, entry: StoredResult | None
) -> Basis:
    folder = own_folder(course, name, student)
    if folder is None:
        path = course.submitted(student, name)
        state = _NOT_A_FOLDER if path.is_symlink() or path.exists() else _GONE
        return Basis(state, state, judge)
    now = signature(folder)
    known = entry and entry.basis.signature == now
    return Basis(now, entry.basis.content if entry and known else content_digest(folder), judge)


def _without_folder(student: str, basis: Basis, outline: Outline) -> Result:
    most = outline.automatic_points
    if basis.signature == _GONE:
        return Result(student, "missing", most, message="The folder in submitted/ is gone.")
    message = "This is a link or a file, and no link is followed. Put the work in a real folder."
    return Result(student, "unreadable", most, message=message)


def _record(
    course: Course, name: str, outline: Outline, due: Mapping[str, Basis], judged: Iterable[Judged]
) -> None:
    """Each step can be done again, and a student counts as graded once the record is saved."""
    released = [
        Cell(cell["cell_type"], cell["source"], cell["metadata"], cell["id"])
        for cell in outline.notebook["cells"]
    ]
    batch: dict[str, Graded] = {}
    saved = time.monotonic()
    for result, submission in judged:
        copy = _copy_file(course, name, result.student)
        if result.status == "graded" and submission:
            from autograder.judge.written_answers import written_answers

            graded = Graded(result, written_answers(submission, released, list(outline.questions)))
            write_atomic(copy, marking_copy(outline, graded, submission))
        else:
            # The answers that were marked are kept, to compare with the next readable hand-in.
            old = course.records.graded(name, [result.student]).get(result.student)
            graded = replace(old, result=result) if old else Graded(result, {})
            shutil.rmtree(copy.parent, ignore_errors=True)
        batch[result.student] = graded
        if len(batch) >= BATCH or time.monotonic() - saved > SAVE_SECONDS:
            _save(course, name, due, batch)
            batch, saved = {}, time.monotonic()
    if batch:
        _save(course, name, due, batch)


def _save(course: Course, name: str, due: Mapping[str, Basis], batch: Mapping[str, Graded]) -> None:
    flag_changed_answers(course, name, batch)
    course.records.save_graded(name, [(due[student], graded) for student, graded in batch.items()])
    update_gradebook(course, name, list(batch))


def _copy_file(course: Course, name: str, student: str) -> Path:
    return course.folder("autograded", student, name) / f"{name}.ipynb"
