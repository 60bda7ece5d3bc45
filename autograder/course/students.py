"""The course's students, as the gradebook has them."""

import difflib
import unicodedata
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

from autograder.course.course import Course
from autograder.course.gradebook.rows import RowChanges, connection, select
from autograder.course.intake import require_student_id
from autograder.course.stored import read_stored, write_stored
from autograder.errors import UserError

_COLUMNS = ("id", "first_name", "last_name", "email", "lms_user_id")
_SAME_PERSON = "same_person.json"


@dataclass(frozen=True)
class Enrolled:
    """Whatever is unknown is empty."""

    id: str
    first_name: str = ""
    last_name: str = ""
    email: str = ""
    lms_id: str = ""

    @property
    def name(self) -> str:
        return f"{self.first_name} {self.last_name}".strip()


def students(course: Course) -> list[Enrolled]:
    with connection(course) as db:
        rows = select(db, "SELECT * FROM student ORDER BY id")
    return [Enrolled(*(row[column] or "" for column in _COLUMNS)) for row in rows]


def add_students(course: Course, added: Iterable[Enrolled]) -> None:
    """Adds or updates them in one transaction. An empty field leaves what is known."""
    details: dict[str, dict[str, str]] = {}
    for student in added:
        require_student_id(student.id)
        given = list(zip(_COLUMNS, vars(student).values(), strict=True))[1:]
        details.setdefault(student.id, {}).update({k: _inert(v) for k, v in given if v})
    with course.lock():
        with connection(course) as db:
            known = {row["id"]: row for row in select(db, "SELECT * FROM student")}
        changes = RowChanges()
        for key, values in details.items():
            changes.put("student", known.get(key), dict.fromkeys(_COLUMNS) | {"id": key}, **values)
        changes.commit(course)


def same_people(course: Course) -> list[list[str]]:
    """The ids of each person who has several, the preferred one first."""
    return list(read_stored(course.state / _SAME_PERSON).get("people", ()))


def save_same_people(course: Course, people: Sequence[Sequence[str]]) -> None:
    write_stored(course.state / _SAME_PERSON, {"people": people})


def require_student(student: str, known: Collection[str], lacks: str) -> None:
    if student not in known:
        close = difflib.get_close_matches(student, known, n=1)
        advice = f"Did you mean {close[0]!r}?" if close else "Check the id."
        raise UserError(f"{student!r} {lacks}. {advice}")


def _inert(text: str) -> str:
    """The formgrader puts a name into its page unescaped, and students choose their names."""
    plain = "".join(" " if unicodedata.category(c) in ("Cc", "Cs") else c for c in text)
    return plain.replace("<", "‹").replace(">", "›")[:128]
