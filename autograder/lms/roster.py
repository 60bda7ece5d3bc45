"""The `roster` command."""

from collections import Counter
from pathlib import Path

from autograder.console import counted, one_line, say
from autograder.course.course import current_course
from autograder.errors import UserError
from autograder.lms.classlists import ClassList, read_class_list
from autograder.lms.matching import learn_from, worksheet_assignment
from autograder.lms.notices import Notices
from autograder.lms.people import COURSE_ID
from autograder.lms.register import Register, course_ids


def roster(sheet: Path | None) -> None:
    course = current_course()
    class_list = read_class_list(sheet) if sheet else None
    with course.lock():
        register = Register(course)
        if class_list:
            _enrol(register, class_list)
            return
    everyone = [p for p in dict.fromkeys(register.people.presumed().values()) if course_ids(p)]
    for person in sorted(everyone, key=course_ids):
        others = (v for kind in ("login", "sis", "email") for v in person.ids.get(kind, ()))
        ids = list(dict.fromkeys([*course_ids(person), *others]))
        cells = (ids[0], person.name, ", ".join(ids[1:]))
        say(" ".join(f"{one_line(cell):<28}" for cell in cells).rstrip())
    say(f"{counted(len(everyone), 'student')}.")


def _enrol(register: Register, sheet: ClassList) -> None:
    if not sheet.students:
        raise UserError(f"{sheet.sheet.path} lists no students. Check the file.")
    people = learn_from(register, sheet, worksheet_assignment(register, sheet, None))
    presumed, notices = register.people.presumed(), Notices()
    before = {person for person in people if COURSE_ID in person.ids}
    claims = Counter(presumed[person] for person in set(people))
    added = 0
    for listed, person in zip(sheet.students, people, strict=True):
        if listed.is_test_student or COURSE_ID in person.ids:
            continue
        if not person.ids:
            notices.add("Left out, for want of an id or an address of their own", str(listed))
        elif claims[presumed[person]] == 1 and (alike := course_ids(presumed[person])):
            notices.add("Taken for a known student by name or address", f"{listed} as {alike[0]}")
        else:
            login = person.one("login") or person.one("sis")
            address = person.one("email").partition("@")[0]
            register.give_id(person, login, f"{person.name} {address or person.one('canvas')}")
            added += 1
    register.save()
    notices.show(f"Added {counted(added, 'student')}; {len(before)} already known.")
