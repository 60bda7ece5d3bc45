"""The `roster` command."""

from pathlib import Path

from autograder.console import counted, one_line, say
from autograder.course.course import current_course
from autograder.course.opening import open_term
from autograder.course.people import COURSE_ID, Person, key
from autograder.course.term import Term
from autograder.errors import UserError
from autograder.lms.classlists import ClassList, read_class_list
from autograder.lms.matching import match, worksheet_assignment


def roster(sheet: Path | None) -> None:
    course = current_course()
    class_list = read_class_list(sheet) if sheet else None
    with open_term(course, course.assignments(), f"roster {sheet.name if sheet else ''}") as term:
        if class_list:
            _enrol(term, class_list)
            return
        for student, person in term.people.students.items():
            kinds = (COURSE_ID, "login", "sis", "email", "canvas")
            others = dict.fromkeys(
                v for kind in kinds for v in person.ids.get(kind, ()) if v != student
            )
            cells = (student, person.name, ", ".join(others))
            say(" ".join(f"{one_line(cell):<28}" for cell in cells).rstrip())
        say(f"{counted(len(term.people.students), 'student')}.")
        for person in (person for person in term.people.everyone if person.dropped):
            term.notices.add("Dropped", str(person))


def _enrol(term: Term, sheet: ClassList) -> None:
    if not sheet.students:
        raise UserError(f"{sheet.sheet.path} lists no students. Check the file.")
    before, added, known = term.people, set[Person](), set[Person]()
    for found in match(term, sheet, worksheet_assignment(term, sheet, None), enrols=True):
        person, listed = found.person, found.listed
        if listed.is_test_student:
            continue
        if not (person and person.id):
            term.notices.add("Left out, for want of an id or an address of their own", str(listed))
        elif person.dropped:
            advice = "`autograder drop ID --undo` brings a student back."
            term.notices.add("In the sheet, but dropped", str(listed), advice)
        else:
            own = key(COURSE_ID, person.id)
            (known if (was := before.owner(own)) and was.id else added).add(person)
            if term.people.is_guess(found.who, own):
                heading = "Taken for a known student by name or address"
                term.notices.add(heading, f"{listed} as {person.id}")
    say(f"Added {counted(len(added), 'student')}; {len(known)} already known.")
