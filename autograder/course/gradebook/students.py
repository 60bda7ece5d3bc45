"""Keeps nbgrader's list of students and ours the same, whichever of them was changed."""

import unicodedata

from sqlalchemy import text

from autograder.course.gradebook.rows import (
    RowChanges,
    TableRow,
    connection,
    read_written,
    select,
)
from autograder.course.people import COURSE_ID, Person, account, key, valid_student_id
from autograder.course.record.facts import Identity, Sighting
from autograder.course.record.record import COURSE, Event
from autograder.course.term import Term

_COLUMNS = ("first_name", "last_name", "email", "lms_user_id")


def sync_students(term: Term) -> None:
    with connection(term.course) as db:
        rows = {row["id"]: row for row in select(db, "SELECT * FROM student")}
    written = read_written(term.course, COURSE)
    edited = [
        identity
        for student, row in rows.items()
        if _values(row) != written.get(student)
        and (identity := _news(term, row, written.get(student)))
    ]
    term.learn([Sighting(edited, enrols=True)] if edited else [], Event("the gradebook"))

    changes, students = RowChanges(), term.people.students
    for student in filter(None, students.keys() | rows.keys()):
        row, person = rows.get(student), students.get(student)
        values = _values(row) if row else [""] * len(_COLUMNS)
        if person:  # an empty field leaves what is there
            values = [ours or theirs for ours, theirs in zip(_own(person), values, strict=True)]
        if not row or values != _values(row):
            cells = {column: v or None for column, v in zip(_COLUMNS, values, strict=True)}
            changes.put("student", row, {"id": student}, **cells)
        if values != written.get(student):
            changes.remember(COURSE, student, values)
    changes.commit(term.course)
    term.are_people_changed = False


def remove_spare_students(term: Term) -> None:
    """Rows that are nobody's main id any more go, once no assignment has work under them."""
    unused = (
        "SELECT id FROM student WHERE id NOT IN (SELECT student_id FROM submitted_assignment) "
        "AND id IN (SELECT student FROM autograder_written WHERE assignment = '')"
    )
    with connection(term.course) as db:
        names = (row["id"] for row in select(db, unused))
        spare = [{"who": s} for s in names if s not in term.people.students and valid_student_id(s)]
        if spare:
            db.execute(text("DELETE FROM student WHERE id = :who"), spare)
            forget = "DELETE FROM autograder_written WHERE assignment = '' AND student = :who"
            db.execute(text(forget), spare)


def _values(row: TableRow) -> list[str]:
    return [row[column] or "" for column in _COLUMNS]


def _own(person: Person) -> list[str]:
    return [
        _inert(v) for v in (person.first, person.last, person.one("email"), person.one("canvas"))
    ]


def _news(term: Term, row: TableRow, written: list[str] | None) -> Identity | None:
    """What a new or edited row adds. One that we have no memory of only fills in gaps."""
    student, values = row["id"], _values(row)
    person = term.people.owner(key(COURSE_ID, student))
    is_known = person is not None and student in person.ids.get(COURSE_ID, ())
    if person and is_known:
        known = zip(values, written or values, _own(person), strict=True)
        is_new = [bool(v) and (v != was if written else not ours) for v, was, ours in known]
        is_new[:2] = [any(is_new[:2])] * 2
        values = [value if new else "" for value, new in zip(values, is_new, strict=True)]
        if not any(values):
            return None
    first, last, email, lms_id = values
    ids = [(COURSE_ID, student)] if is_known else list(account(student).ids)
    ids += [("email", email)] if email else []
    ids += [("canvas", lms_id)] if lms_id.isdecimal() else []  # anything else is another service's
    return Identity(ids, first, last)


def _inert(name: str) -> str:
    """The formgrader puts a name into its page unescaped, and students choose their names."""
    if not name.isprintable():
        name = "".join(" " if unicodedata.category(c) in ("Cc", "Cs") else c for c in name)
    return name.replace("<", "‹").replace(">", "›")[:128]
