"""`autograder explain`: all that is known of one student's work, and a way to grade it again."""

import textwrap
from contextlib import ExitStack

from autograder.console import counted, list_under, near, one_line, say
from autograder.course.course import Course, current_course
from autograder.course.grading import Options, note_old_checks, start_judging
from autograder.course.opening import open_term, publish
from autograder.course.standing.work_out import Workings
from autograder.course.story import tell_story
from autograder.course.summary import add_concerns, show_concerns
from autograder.course.term import Term
from autograder.course.times import shown
from autograder.errors import UserError
from autograder.judge.results import Result
from autograder.reports.attention import WAITS
from autograder.reports.standing import Standing


def explain(assignment: str, student: str, rerun: bool = False, unconfined: bool = False) -> None:
    course = current_course()
    course.source(assignment)
    with open_term(course, [assignment], "explain") as term:
        publish(term)
        person = term.people.require(student)
        (workings,) = term.workings(assignment, [person.id])
        standing, result = workings.standing, workings.standing.result
        say(one_line(f"{assignment}, {person.id}{f' ({person.name})' * bool(person.name)}"))
        if result.status == "graded":
            say(one_line(f"Graded {near(term.folder_of(assignment, workings) / result.file)}"))
            list_under("How the file was chosen", result.staff_notes)
            list_under("While the file loaded", result.notes)
            _show_marks(standing)
            _show_total(course, standing)
            attention: dict[str, list[str]] = {}
            add_concerns(attention, standing)
            kinds = (*WAITS, *(remark.kind for remark in standing.remarks))
            show_concerns(assignment, {kind: attention.get(kind, ()) for kind in kinds})
        else:
            say(one_line(f"No score ({result.status}): {result.message}", 1000))
        tell_story(term, assignment, person, workings)
        note_old_checks(term, assignment)
        if rerun:
            _reproduce(term, assignment, workings, unconfined)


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
        answer = "(not found in its cell)" if written.answer is None else written.answer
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
        say(f"Late by {by}: {standing.late_cost:g} points off")
    if standing.extra_credit:
        say(f"Extra credit: {standing.extra_credit:g}")
    so_far = " so far" * (standing.status != "graded")
    say(f"Total: {standing.score:g} / {standing.max_score:g}{so_far}")


def _reproduce(term: Term, assignment: str, workings: Workings, unconfined: bool) -> None:
    course, recorded = term.course, workings.standing.result
    if not workings.hand_in:
        raise UserError(f"{recorded.student} has no work to grade again. Put it in submitted/.")
    with ExitStack() as stack:
        work = [(recorded.student, term.kept.folder(workings.hand_in.files.work))]
        options = Options(jobs=1, unconfined=unconfined)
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
