"""`autograder drop`: a student leaves every list and export, and nothing of theirs is deleted."""

from autograder.console import say
from autograder.course.course import current_course
from autograder.course.opening import open_term
from autograder.course.record.facts import Enrolment
from autograder.errors import UserError


def drop(student: str, undo: bool = False) -> None:
    course = current_course()
    with open_term(course, course.assignments(), "drop") as term:
        who = term.people.typed(student)
        person = term.people.owner(who)
        if not (undo and person and person.dropped):
            person = term.people.require(student)
            if undo:
                raise UserError(f"{person} was not dropped. `autograder roster` lists who was.")
        term.learn([Enrolment(who, dropped=not undo)])
        if undo:
            say(f"{person} is back, with all their work and marks.")
        else:
            say(f"Dropped {person}. `autograder drop {person.id} --undo` restores everything.")
