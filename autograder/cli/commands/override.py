"""`autograder override` and `waive`: scores that staff set, which no regrade undoes."""

from datetime import datetime

from autograder.cli.commands.deadline import moving_totals
from autograder.console import counted, say
from autograder.course.course import current_course
from autograder.course.gradebook.assignments import ensure_entered
from autograder.course.gradebook.scores import set_marks_aside
from autograder.course.policies import read_rules
from autograder.course.records import EVERYONE, Override
from autograder.course.students import require_student
from autograder.course.times import UTC
from autograder.errors import UserError


def override(
    assignment: str,
    exercise: str,
    student: str | None = None,
    everyone: bool = False,
    points: float | None = None,
    reason: str | None = None,
    undo: bool = False,
) -> None:
    if points is None and not undo:
        raise UserError("An override needs a score. Add --points, or use `autograder waive`.")
    _set(assignment, exercise, EVERYONE if everyone else student or None, points, reason, undo)


def waive(
    assignment: str,
    exercise: str,
    student: str | None = None,
    everyone: bool = False,
    reason: str | None = None,
    undo: bool = False,
) -> None:
    _set(assignment, exercise, EVERYONE if everyone else student or None, None, reason, undo)


def _set(
    assignment: str,
    exercise: str,
    student: str | None,
    points: float | None,
    reason: str | None,
    undo: bool,
) -> None:
    course = current_course()
    source = course.source(assignment)
    reason = (reason or "").strip()
    if student is None:
        raise UserError("Say whose score this is, with --student or --all.")
    if not (reason or undo):
        raise UserError("The reason is kept, and the student sees it. Add --reason.")
    with moving_totals(course, [assignment], student):
        ensure_entered(course, source)
        rules, graded = read_rules(course, assignment), course.records.entries(assignment)
        who, now = student or "everyone", datetime.now(UTC).isoformat(timespec="seconds")
        if undo:
            if (student, exercise) not in rules.overrides:
                raise UserError(
                    f"{exercise} is not overridden for {who}. See `autograder explain`."
                )
            course.records.set_override(assignment, exercise, student, None, now)
            say(f"{exercise} is no longer overridden for {who}.")
            return
        if (most := rules.outline.points.get(exercise)) is None:
            known = ", ".join(rules.outline.points)
            raise UserError(f"{assignment} has no exercise {exercise!r}. Choose from: {known}.")
        if points is not None and not 0 <= points <= most:
            raise UserError(f"{exercise} is out of {most:g}. Give --points from 0 to {most:g}.")
        if student != EVERYONE:
            require_student(student, graded, f"has no result for {assignment}")
        new = Override(exercise, student, points, reason, now)
        course.records.set_override(assignment, exercise, student, new, now)
        say(f"{exercise}: {most if points is None else points:g} / {most:g} for {who}.")
        own = sorted(key for key, name in rules.overrides if name == exercise and key != EVERYONE)
        if own and student == EVERYONE:
            say(f"These keep an override of their own: {', '.join(own)}.")
        covered = [student] if student else sorted(graded.keys() - own)
        if aside := set_marks_aside(rules, exercise, covered):
            say(f"This replaces {counted(aside, 'manual mark')}, which --undo brings back.")
