"""What a course remembers of its LMS: who is who, and whose download each submission came from."""

import re
import unicodedata
from dataclasses import dataclass, field
from typing import Any

from autograder.course.course import Course
from autograder.course.intake import valid_student_id
from autograder.course.stored import read_stored, write_stored
from autograder.course.students import (
    Enrolled,
    add_students,
    same_people,
    save_same_people,
    students,
)
from autograder.lms.filenames import Scheme
from autograder.lms.people import COURSE_ID, Identity, People, Person

_FILE = "lms.json"


@dataclass
class HandIn:
    """The version of one student's work that was last taken from a download."""

    scheme: Scheme
    number: str
    name: str  # as the download spells it
    attachment: int = 0
    late: bool | None = None
    downloaded: str = ""  # orders downloads; it is no submission time
    versions: list[str] = field(default_factory=list)  # digests, the newest last
    team: dict[str, str] = field(default_factory=dict)  # Moodle's names, by participant id


def kind_of(scheme: Scheme, assignment: str) -> str:
    """Only Canvas's user id holds from one assignment to the next."""
    return scheme if scheme == "canvas" else f"{scheme}:{assignment}"


class Register:
    """Hold the course's lock from making one until `save`."""

    def __init__(self, course: Course) -> None:
        self.course = course
        same_people(course)  # `save` rewrites it, so a newer format is refused here
        self.hand_ins = stored_hand_ins(course)  # by assignment and student
        self.people = People(Person(**person) for person in _stored(course)["people"])
        submitters = (s for a in course.assignments() for s in course.submitters(a))
        self._students = {s: Enrolled(s) for s in submitters if valid_student_id(s)}
        self._students |= {student.id: student for student in students(course)}
        self.people.learn([self._identity(student) for student in self._students.values()])
        self._taken = {s.casefold() for p in self.people for s in p.ids.get(COURSE_ID, ())}

    def owner(self, assignment: str, student: str) -> Person | None:
        """Whose work a folder holds. The LMS's id counts for more than the folder's name."""
        if hand_in := self.hand_ins.get(assignment, {}).get(student):
            return self.people.find(kind_of(hand_in.scheme, assignment), hand_in.number)
        return self.people.find(COURSE_ID, student)

    def give_id(self, person: Person, login: str, otherwise: str) -> str:
        """A new id in the course: the login if it can be one, or else made from `otherwise`."""
        student = login
        if not valid_student_id(login) or login.casefold() in self._taken:
            student = stem = _slug(otherwise)
            count = 1
            while student in self._taken or self.people.find("login", student):
                student = f"{stem}-{(count := count + 1)}"
        self._taken.add(student.casefold())
        self.people.add_id(person, COURSE_ID, student)
        return student

    def save(self) -> None:
        """Also brings the gradebook's names, and the course's list of double ids, up to date."""
        stored = {
            "people": [vars(person) for person in self.people if person.ids],
            "hand_ins": {
                assignment: {student: vars(hand_in) for student, hand_in in held.items()}
                for assignment, held in self.hand_ins.items()
            },
        }
        write_stored(self.course.state / _FILE, stored)
        everyone = dict.fromkeys(self.people.presumed().values())
        doubles = [ids for ids in map(self._ids_now_or_later, everyone) if len(ids) > 1]
        save_same_people(self.course, doubles)
        details = (
            Enrolled(student, p.first, p.last, p.one("email"), p.one("canvas"))
            for p in self.people
            for student in p.ids.get(COURSE_ID, ())
        )
        add_students(self.course, [s for s in details if s != self._students.get(s.id)])

    def _ids_now_or_later(self, person: Person) -> list[str]:
        """A login becomes an id as soon as its owner uses the exchange."""
        ids = course_ids(person)
        later = (login for login in person.ids.get("login", ()) if login not in self._students)
        return list(dict.fromkeys([*ids, *later])) if ids else []

    def _identity(self, student: Enrolled) -> Identity:
        ids = {COURSE_ID: student.id, "email": student.email}
        if student.lms_id.isdecimal():  # anything else there is another service's
            ids["canvas"] = student.lms_id
        known = self.people.find(COURSE_ID, student.id)
        if known is None:  # so the id is not of our making
            ids["login"] = student.id
        elif known.name:
            return Identity(ids)
        return Identity(ids, student.first_name, student.last_name)


def course_ids(person: Person) -> list[str]:
    """Those that are logins come first."""
    logins = {login.casefold() for login in person.ids.get("login", ())}
    return sorted(person.ids.get(COURSE_ID, ()), key=lambda s: s.casefold() not in logins)


def stored_hand_ins(course: Course) -> dict[str, dict[str, HandIn]]:
    return {
        assignment: {student: HandIn(**hand_in) for student, hand_in in held.items()}
        for assignment, held in _stored(course)["hand_ins"].items()
    }


def described(student: str, name: str) -> str:
    return f"{name} ({student})" if name and student else name or student


def _stored(course: Course) -> dict[str, Any]:
    return {"people": [], "hand_ins": {}} | read_stored(course.state / _FILE)


def _slug(text: str) -> str:
    """Safe in a path, a page and a command, and never a number that a spreadsheet could alter."""
    bare = "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))
    slug = "-".join(re.findall("[a-z0-9]+", bare.casefold()))[-60:].lstrip("-")
    return slug if slug[:1].isalpha() else f"student-{slug}".rstrip("-")
