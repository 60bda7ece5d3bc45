"""Reads the gradebook's rows, and writes changes to them in one transaction.

nbgrader's own calls commit once a value, and its objects load a query at a time. This is
plain SQL on its tables, which also spares a command the wait for nbgrader to be imported.
"""

import uuid
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

import sqlalchemy as sql

from autograder.course.course import Course, database_errors
from autograder.course.times import UTC

TableRow = dict[str, Any]
# In the order in which rows depend on each other.
_TABLES = ("student", "submitted_assignment", "submitted_notebook", "grade", "comment")
# The columns whose values not every database can hold as they are.
_TYPES: TableRow = {
    "timestamp": sql.DateTime,
    "extension": sql.Interval,
    "flagged": sql.Boolean,
    "needs_manual_grade": sql.Boolean,
}


@dataclass(frozen=True)
class Listing:
    """An assignment as the gradebook has it. Cells map their names to their ids."""

    id: str
    due: datetime | None
    notebook: str | None
    grade_cells: dict[str, str]
    solution_cells: dict[str, str]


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
    lists: list[sql.BindParameter[Any]] = [
        sql.bindparam(key, expanding=True) for key, v in values.items() if isinstance(v, list)
    ]
    found = db.execute(sql.text(query).bindparams(*lists).columns(**types or {}), values)
    names = list(found.keys())
    return [dict(zip(names, row, strict=True)) for row in found]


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
        cells = select(db, "SELECT * FROM base_cell WHERE notebook_id = :id", id=notebook)
    grades, solutions = (
        {cell["name"]: cell["id"] for cell in cells if cell["type"] == kind}
        for kind in ("GradeCell", "SolutionCell")
    )
    return Listing(key, due and due.replace(tzinfo=UTC), notebook, grades, solutions)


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


class RowChanges:
    """Gathers new and altered rows, by the name of their table, until `commit`."""

    def __init__(self) -> None:
        self._new: dict[str, list[TableRow]] = defaultdict(list)
        self._altered: dict[tuple[str, ...], list[TableRow]] = defaultdict(list)

    def put(self, table: str, row: TableRow | None, owner: TableRow, **values: Any) -> TableRow:
        """Gives `row` these values. With no row, adds one that also has the keys in `owner`."""
        if row is None:
            row = {"id": uuid.uuid4().hex} | owner | values
            self._new[table].append(row)
        elif differing := {key: value for key, value in values.items() if row[key] != value}:
            self._altered[(table, *differing)].append({"row": row["id"]} | differing)
        return row

    def commit(self, course: Course) -> None:
        if not self._new and not self._altered:
            return
        with connection(course) as db:
            for name in _TABLES:
                if rows := self._new.get(name):
                    db.execute(_table(name, *rows[0]).insert(), rows)
            for (name, *columns), rows in self._altered.items():
                table = _table(name, "id", *columns)
                db.execute(table.update().where(table.c.id == sql.bindparam("row")), rows)


def _table(name: str, *columns: str) -> sql.TableClause:
    return sql.table(name, *(sql.column(column, _TYPES.get(column)) for column in columns))


def naive(moment: datetime | None) -> datetime | None:
    """The gradebook holds times in UTC, without saying so."""
    return moment and moment.astimezone(UTC).replace(tzinfo=None)
