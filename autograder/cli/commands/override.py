"""`autograder override` and `waive`: scores that staff set, which no regrade undoes."""

from collections.abc import Iterator

from autograder.console import counted, say
from autograder.course.course import current_course
from autograder.course.opening import open_term
from autograder.course.record.facts import EVERYONE, Mark, Override
from autograder.course.term import Term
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
    with open_term(
        course, [assignment], "waive" if points is None and not undo else "override"
    ) as term:
        term.adopt(source)
        outline = term.facts(assignment).outline
        if (most := outline.points.get(exercise)) is None:
            known = ", ".join(outline.points)
            raise UserError(f"{assignment} has no exercise {exercise!r}. Choose from: {known}.")
        if points is not None and not 0 <= points <= most:
            raise UserError(f"{exercise} is out of {most:g}. Give --points from 0 to {most:g}.")
        who = student and term.people.typed(student)
        name = student and term.people.require(student).id
        if undo:
            _undo(term, assignment, Override(who, item=exercise, out_of=most, undoes=True))
            return
        new = Override(who, item=exercise, out_of=most, points=points, reason=reason)
        covered = list(_in_force(term, assignment, exercise, [name] if name else None))
        if name:
            (workings,) = term.workings(assignment, [name])
            if workings.graded:
                answer = workings.answer(exercise)
                new = Override(answer.who, **answer.ties(), points=points, reason=reason)
            elif points is not None:
                raise UserError(f"{name!r} has no graded work in {assignment} to give points for.")
        term.add(assignment, [new])
        given = most if points is None else points
        say(f"{exercise}: {given:g} / {most:g} for {name or 'everyone'}.")
        own = [s for s, by in covered if isinstance(by, Override) and by.who != EVERYONE]
        if own and not name:
            say(f"These keep an override of their own: {', '.join(own)}.")
        if marks := sum(isinstance(by, Mark) for _, by in covered):
            say(f"This replaces {counted(marks, 'manual mark')}, which --undo brings back.")


def _in_force(
    term: Term, assignment: str, exercise: str, only: list[str] | None
) -> Iterator[tuple[str, Mark | Override | None]]:
    for workings in term.workings(assignment, only):
        if marked := workings.markings.get(exercise):
            yield workings.standing.student, marked.set_by


def _undo(term: Term, assignment: str, undoing: Override) -> None:
    person = term.people.owner(undoing.who)
    facts = (
        term.student(assignment, person).own if person else term.facts(assignment).class_overrides
    )
    given = [fact for fact in facts if isinstance(fact, Override) and fact.item == undoing.item]
    who = person.id if person else "everyone"
    if not given or given[-1].undoes:
        raise UserError(f"{undoing.item} is not overridden for {who}. See `autograder explain`.")
    term.add(assignment, [undoing])
    say(f"{undoing.item} is no longer overridden for {who}.")
