"""`autograder explain`: every verdict on one student's work, and a way to reach them again."""

import textwrap
from contextlib import ExitStack
from datetime import datetime

from autograder.console import counted, list_under, near, one_line, say
from autograder.course.course import Course, current_course
from autograder.course.grading import Options, note_old_checks, start_judging
from autograder.course.intake import own_folder
from autograder.course.records import EVERYONE
from autograder.course.standings import standings
from autograder.course.students import require_student, students
from autograder.course.times import shown
from autograder.errors import UserError
from autograder.judge.results import Result
from autograder.reports.standing import Standing


def explain(assignment: str, student: str, rerun: bool = False, unconfined: bool = False) -> None:
    course = current_course()
    course.source(assignment)
    known = {s.id for s in students(course)}.union(course.submitters(assignment))
    require_student(student, known, "is not in this course")
    (standing,) = standings(course, assignment, [student])
    result = standing.result
    say(one_line(f"{assignment}, {student}{f' ({standing.name})' * bool(standing.name)}"))
    if result.status == "graded":
        say(one_line(f"Graded {near(course.submitted(student, assignment) / result.file)}"))
        list_under("How the file was chosen", result.staff_notes)
        list_under("While the file loaded", result.notes)
        _show_marks(standing)
        _show_total(course, standing)
    else:
        say(one_line(f"No score ({result.status}): {result.message}", 1000))
    list_under("Overrides, oldest first", _history(course, assignment, student), most=100)
    note_old_checks(course, assignment)
    if rerun:
        _reproduce(course, assignment, result, unconfined)


def _show_marks(standing: Standing) -> None:
    say()
    for name, verdict in standing.result.exercises.items():
        say(verdict.text(name))
        if verdict.mistake:
            say(f"  Mistake: {verdict.mistake}")
        if set_ := standing.adjustments.get(name):
            say(f"  {'Waived' if set_.waived else 'Set'} to {set_.score:g}: {set_.reason}")
        if comment := standing.comments.get(name):
            say(f"  Comment: {comment}")
    for written in standing.written:
        score = "not marked" if written.score is None else f"{written.score:g}"
        changed = "   (changed since it was marked)" * written.changed_since_marked
        say(f"✎ {written.id}   {score} / {written.max_score:g}{changed}")
        answer = "(its cell was not found)" if written.answer is None else written.answer
        say(textwrap.indent(answer[:5000] or "(blank)", "  > ", lambda _: True))
        if written.comment:
            say(f"  Comment: {written.comment}")
    say()


def _show_total(course: Course, standing: Standing) -> None:
    late = standing.lateness
    if late.submitted:
        say(f"Handed in {shown(late.submitted, course.zone)}")
    if late.due:
        say(f"Due {shown(late.due, course.zone)}{', with an extension' * late.extended}")
    if late.late:
        by = "the LMS's marker" if late.days is None else counted(late.days, "day")
        say(f"Late by {by}: {late.penalty:g} points off")
    if standing.extra_credit:
        say(f"Extra credit: {standing.extra_credit:g}")
    say(f"Total: {standing.score:g} / {standing.max_score:g}{' so far' * standing.waiting}")


def _history(course: Course, assignment: str, student: str) -> list[str]:
    return [
        f"{shown(datetime.fromisoformat(o.made), course.zone)}: {o.exercise} "
        f"{'waived' if o.points is None else f'set to {o.points:g}'} for {o.student or 'everyone'}"
        f"{' (no longer)' * bool(o.ended)}: {o.reason}"
        for o in course.records.overrides(assignment)
        if o.student in (student, EVERYONE)
    ]


def _reproduce(course: Course, assignment: str, recorded: Result, unconfined: bool) -> None:
    student = recorded.student
    if not (folder := own_folder(course, assignment, student)):
        raise UserError(
            f"{student} has no folder in submitted/ to grade again. Put the work there."
        )
    with ExitStack() as stack:
        work, options = [(student, folder)], Options(jobs=1, unconfined=unconfined)
        ((again, _),) = start_judging(stack, course, course.source(assignment), work, options)
    if again.status == "error":
        raise UserError(one_line(f"The grader failed: {again.message}"))
    before, after = _outcomes(recorded), _outcomes(again)
    differing = [name for name in after | before if before.get(name) != after.get(name)]
    if again.status == recorded.status and not differing:
        say("\nGraded again: every verdict is the same.")
        return
    say(f"\nGraded again, the hand-in is {again.status}, and these differ. Nothing was recorded.")
    for name in differing:
        say(again.exercises[name].text(name) if name in after else f"{name} is no longer graded")


def _outcomes(result: Result) -> dict[str, tuple[object, ...]]:
    return {
        name: (v.status, v.score, v.max_score, v.mistake) for name, v in result.exercises.items()
    }
