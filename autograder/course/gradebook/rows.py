"""Reads the gradebook's rows, and writes changes to them in one transaction.

nbgrader's own calls commit once a value, and its objects load a query at a time. This is
plain SQL on its tables, which also spares a command the wait for nbgrader to be imported.
"""

import json
import uuid
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any

import sqlalchemy as sql

from autograder.course.course import Course, database_errors

TableRow = dict[str, Any]
# In the order in which rows depend on each other.
_TABLES = ("student", "submitted_assignment", "submitted_notebook", "grade", "comment")
# The columns whose values not every database can hold as they are.
_TYPES: TableRow = {
    "duedate": sql.DateTime,
    "timestamp": sql.DateTime,
    "extension": sql.Interval,
    "flagged": sql.Boolean,
    "needs_manual_grade": sql.Boolean,
}
# What we last put in the gradebook. Kept inside it, this is restored together with any old copy,
# so whatever differs from it is somebody's edit.
_WRITTEN = sql.table("autograder_written", *map(sql.column, ("assignment", "student", "state")))
_CREATE_WRITTEN = (
    "CREATE TABLE IF NOT EXISTS autograder_written (assignment VARCHAR(128), "
    "student VARCHAR(128), state TEXT, PRIMARY KEY (assignment, student))"
)


@dataclass(frozen=True)
class Listing:
    """An assignment as the gradebook has it. Cells map their names to their ids."""

    id: str
    due: datetime | None
    notebook: str | None
    grade_cells: dict[str, str]
    solution_cells: dict[str, str]
    points: dict[str, float]


@dataclass(frozen=True)
class StudentRows:
    """One student's rows. Grades and comments are by the name of their cell."""

    submission: TableRow
    notebook: TableRow | None  # None if the submission was entered before the assignment had cells
    grades: dict[str, TableRow] = field(default_factory=dict)
    comments: dict[str, TableRow] = field(default_factory=dict)


@contextmanager
def connection(course: Course) -> Iterator[sql.Connection]:
    engine = course.engine
    with database_errors(), engine.begin() as db:
        yield db


def select(
    db: sql.Connection, query: str, types: TableRow | None = None, **values: Any
) -> list[TableRow]:
    if [] in values.values():  # PostgreSQL cannot tell the type of an empty list
        return []
    lists: list[sql.BindParameter[Any]] = [
        sql.bindparam(key, expanding=True) for key, v in values.items() if isinstance(v, list)
    ]
    found = db.execute(sql.text(query).bindparams(*lists).columns(**types or {}), values)
    names = list(found.keys())
    return [dict(zip(names, row, strict=True)) for row in found.all()]


def read_listing(course: Course, assignment: str) -> Listing | None:
    with connection(course) as db:
        found = select(
            db,
            "SELECT a.id, a.duedate, n.id AS notebook FROM assignment a LEFT JOIN notebook n "
            "ON n.assignment_id = a.id AND n.name = a.name WHERE a.name = :name",
            {"duedate": sql.DateTime},
            name=assignment,
        )
        if not found:
            return None
        key, due, notebook = found[0].values()
        cells = select(
            db,
            "SELECT b.*, g.max_score FROM base_cell b LEFT JOIN grade_cells g ON g.id = b.id "
            "WHERE b.notebook_id = :id",
            id=notebook,
        )
    grades, solutions = (
        {cell["name"]: cell["id"] for cell in cells if cell["type"] == kind}
        for kind in ("GradeCell", "SolutionCell")
    )
    points = {cell["name"]: cell["max_score"] for cell in cells if cell["type"] == "GradeCell"}
    return Listing(key, due and due.replace(tzinfo=UTC), notebook, grades, solutions, points)


def read_sheets(
    course: Course, listing: Listing, students: Sequence[str]
) -> dict[str, StudentRows]:
    """Takes one batch of students."""
    with connection(course) as db:
        submissions = select(
            db,
            "SELECT id, student_id, timestamp, extension FROM submitted_assignment "
            "WHERE assignment_id = :id AND student_id IN :students",
            {name: _TYPES[name] for name in ("timestamp", "extension")},
            id=listing.id,
            students=list(students),
        )
        by_id = {row["id"]: row for row in submissions}
        notebooks = select(
            db,
            "SELECT * FROM submitted_notebook WHERE notebook_id = :id AND assignment_id IN :ids",
            id=listing.notebook,
            ids=list(by_id),
        )
        sheets = {row["id"]: StudentRows(by_id[row["assignment_id"]], row) for row in notebooks}
        for table, cells in (("grade", listing.grade_cells), ("comment", listing.solution_cells)):
            names = {key: name for name, key in cells.items()}
            # Naming the cells as well lets the query use nbgrader's only index on these tables.
            query = f"SELECT * FROM {table} WHERE cell_id IN :cells AND notebook_id IN :ids"
            for row in select(db, query, cells=list(names), ids=list(sheets)):
                sheet = sheets[row["notebook_id"]]
                (sheet.grades if table == "grade" else sheet.comments)[names[row["cell_id"]]] = row
    bare = (StudentRows(row, None) for row in submissions)
    return {sheet.submission["student_id"]: sheet for sheet in (*bare, *sheets.values())}


def add_own_table(course: Course) -> None:
    with connection(course) as db:
        db.execute(sql.text(_CREATE_WRITTEN))


def read_written(
    course: Course, assignment: str, students: Sequence[str] | None = None
) -> dict[str, Any]:
    """By student. The assignment's own entry has an empty name, as the class list does."""
    query = "SELECT student, state FROM autograder_written WHERE assignment = :name"
    with connection(course) as db:
        if students is None:
            rows = select(db, query, name=assignment)
        else:
            rows = select(db, f"{query} AND student IN :ids", name=assignment, ids=list(students))
    states = json.loads(f"[{','.join(row['state'] for row in rows)}]")
    return {row["student"]: state for row, state in zip(rows, states, strict=True)}


def read_stamps(course: Course) -> dict[str, Any]:
    """How far the record had got when each assignment was last written here."""
    with connection(course) as db:
        rows = select(db, "SELECT assignment, state FROM autograder_written WHERE student = ''")
    return {row["assignment"]: json.loads(row["state"])["stamp"] for row in rows}


def remove_submissions(course: Course, listing: Listing, students: Sequence[str]) -> None:
    theirs = "SELECT id FROM submitted_assignment WHERE assignment_id = :id AND student_id = :who"
    notebooks = f"SELECT id FROM submitted_notebook WHERE assignment_id IN ({theirs})"
    with connection(course) as db:
        for statement in (
            f"DELETE FROM grade WHERE notebook_id IN ({notebooks})",
            f"DELETE FROM comment WHERE notebook_id IN ({notebooks})",
            f"DELETE FROM submitted_notebook WHERE assignment_id IN ({theirs})",
            "DELETE FROM submitted_assignment WHERE assignment_id = :id AND student_id = :who",
        ):
            db.execute(sql.text(statement), [{"id": listing.id, "who": who} for who in students])


class RowChanges:
    """Gathers new and altered rows, by the name of their table, until `commit`."""

    def __init__(self) -> None:
        self._new: dict[str, list[TableRow]] = defaultdict(list)
        self._altered: dict[tuple[str, ...], list[TableRow]] = defaultdict(list)
        self._written: dict[tuple[str, str], Any] = {}

    def put(self, table: str, row: TableRow | None, owner: TableRow, **values: Any) -> TableRow:
        """Gives `row` these values. With no row, adds one that also has the keys in `owner`."""
        if row is None:
            row = {"id": uuid.uuid4().hex} | owner | values
            self._new[table].append(row)
        elif differing := {key: value for key, value in values.items() if row[key] != value}:
            self._altered[(table, *differing)].append({"row": row["id"]} | differing)
        return row

    def remember(self, assignment: str, student: str, state: Any) -> None:
        """For `read_written`. None forgets."""
        self._written[assignment, student] = state

    def commit(self, course: Course) -> None:
        if not (self._new or self._altered or self._written):
            return
        with connection(course) as db:
            for name in _TABLES:
                if rows := self._new.get(name):
                    db.execute(_table(name, *rows[0]).insert(), rows)
            for (name, *columns), rows in self._altered.items():
                table = _table(name, "id", *columns)
                db.execute(table.update().where(table.c.id == sql.bindparam("row")), rows)
            states = [
                {"assignment": assignment, "student": student, "state": json.dumps(state)}
                for (assignment, student), state in self._written.items()
            ]
            forget = _WRITTEN.delete().where(
                *(c == sql.bindparam(c.name) for c in _WRITTEN.c[0, 1])
            )
            if states:
                db.execute(forget, states)
            if kept := [row for row in states if row["state"] != "null"]:
                db.execute(_WRITTEN.insert(), kept)


def _table(name: str, *columns: str) -> sql.TableClause:
    return sql.table(name, *(sql.column(column, _TYPES.get(column)) for column in columns))


def naive(moment: datetime | None) -> datetime | None:
    """The gradebook holds times in UTC, without saying so."""
    return moment and moment.astimezone(UTC).replace(tzinfo=None)
