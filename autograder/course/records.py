"""What the gradebook has no place for: verdicts, answers, overrides and extensions."""

import json
import sqlite3
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path
from typing import Any

from autograder.course.stored import FORMAT, require_known_format
from autograder.course.submitted_files import digest
from autograder.errors import UserError
from autograder.judge.results import Result

EVERYONE = ""  # in place of a student, for an override of the whole class
BATCH = 400  # students held in memory at once

_SCHEMA = f"""
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS outlines (assignment TEXT PRIMARY KEY, fingerprint TEXT, outline TEXT);
CREATE TABLE IF NOT EXISTS results (
    assignment TEXT, student TEXT, signature TEXT, content TEXT, judge TEXT, status TEXT,
    score REAL, result TEXT, answers TEXT, PRIMARY KEY (assignment, student));
CREATE TABLE IF NOT EXISTS figures (digest TEXT PRIMARY KEY, figure TEXT);
CREATE TABLE IF NOT EXISTS overrides (
    assignment TEXT, exercise TEXT, student TEXT, points REAL, reason TEXT, made TEXT, ended TEXT);
CREATE TABLE IF NOT EXISTS extensions (
    assignment TEXT, student TEXT, until TEXT, PRIMARY KEY (assignment, student));
CREATE TABLE IF NOT EXISTS set_aside (
    assignment TEXT, student TEXT, cell TEXT, field TEXT, value,
    PRIMARY KEY (assignment, student, cell, field));
CREATE TABLE IF NOT EXISTS outdated_marks (
    assignment TEXT, student TEXT, question TEXT, score REAL,
    PRIMARY KEY (assignment, student, question));
CREATE TABLE IF NOT EXISTS pages (
    assignment TEXT, student TEXT, digest TEXT, PRIMARY KEY (assignment, student));
CREATE TABLE IF NOT EXISTS addresses (address TEXT PRIMARY KEY, student TEXT);
PRAGMA user_version = {FORMAT};
COMMIT;
"""


@dataclass(frozen=True)
class Basis:
    """What a result was reached from. While these hold, grading again would change nothing."""

    signature: str
    content: str
    judge: str


@dataclass(frozen=True)
class StoredResult:
    """A stored result in brief."""

    basis: Basis
    status: str
    score: float | None


@dataclass(frozen=True)
class Graded:
    result: Result
    answers: Mapping[str, str | None]  # written, by question; the last that could be read


@dataclass(frozen=True)
class Override:
    exercise: str
    student: str
    points: float | None  # None waives the exercise
    reason: str
    made: str
    ended: str | None = None  # when it was undone or replaced


class Records:
    """One SQLite file. Each method that writes is one transaction."""

    def __init__(self, path: Path) -> None:
        self._path = path
        with self._errors():
            self._db = sqlite3.connect(path, timeout=60)
            (version,) = self._db.execute("PRAGMA user_version").fetchone()
            if version == 0:
                self._db.executescript(_SCHEMA)
        require_known_format(path, version)

    def outline(self, assignment: str) -> tuple[str, Any] | None:
        rows = self._read("fingerprint, outline", "outlines", assignment)
        return (rows[0][0], json.loads(rows[0][1])) if rows else None

    def save_outline(self, assignment: str, fingerprint: str, outline: Any) -> None:
        self._write(
            "REPLACE INTO outlines VALUES (?, ?, ?)",
            [(assignment, fingerprint, json.dumps(outline))],
        )

    def entries(self, assignment: str) -> dict[str, StoredResult]:
        rows = self._read(
            "student, status, score, signature, content, judge", "results", assignment
        )
        return {row[0]: StoredResult(Basis(*row[3:]), row[1], row[2]) for row in rows}

    def graded(self, assignment: str, students: Sequence[str]) -> dict[str, Graded]:
        """In these results, each verdict's `figure` is a key for `with_figures`."""
        return {
            student: Graded(Result.from_json(json.loads(result)), json.loads(answers))
            for batch in batches(students)
            for student, result, answers in self._read(
                "student, result, answers", "results", assignment, batch
            )
        }

    def with_figures(self, result: Result) -> Result:
        query = "SELECT figure FROM figures WHERE digest = ?"
        with self._errors():
            figures = {
                name: replace(v, figure=self._db.execute(query, (v.figure,)).fetchone()[0])
                for name, v in result.exercises.items()
                if v.figure
            }
        return replace(result, exercises={**result.exercises, **figures})

    def save_graded(self, assignment: str, batch: Iterable[tuple[Basis, Graded]]) -> None:
        # Most of a class draws the same figures, so each is stored once.
        with self._errors(), self._db:
            for basis, graded in batch:
                result, stored = graded.result, graded.result.to_json()
                for name, verdict in result.exercises.items():
                    if verdict.figure:
                        key = digest(verdict.figure)
                        stored["exercises"][name] = vars(verdict) | {"figure": key}
                        self._db.execute(
                            "INSERT OR IGNORE INTO figures VALUES (?, ?)", (key, verdict.figure)
                        )
                about = (assignment, result.student, *vars(basis).values())
                found = (result.status, result.score, *map(json.dumps, (stored, graded.answers)))
                self._db.execute(
                    "REPLACE INTO results VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", about + found
                )

    def save_signatures(self, assignment: str, signatures: Mapping[str, str]) -> None:
        self._write(
            "UPDATE results SET signature = ? WHERE assignment = ? AND student = ?",
            [(signature, assignment, student) for student, signature in signatures.items()],
        )

    def overrides(self, assignment: str) -> list[Override]:
        """Oldest first, with those that no longer hold."""
        rows = self._read("exercise, student, points, reason, made, ended", "overrides", assignment)
        return [Override(*row) for row in rows]

    def set_override(
        self, assignment: str, exercise: str, student: str, new: Override | None, now: str
    ) -> None:
        with self._errors(), self._db:
            self._db.execute(
                "UPDATE overrides SET ended = ? "
                "WHERE assignment = ? AND exercise = ? AND student = ? AND ended IS NULL",
                (now, assignment, exercise, student),
            )
            if new:
                self._db.execute(
                    "INSERT INTO overrides VALUES (?, ?, ?, ?, ?, ?, ?)",
                    (assignment, *vars(new).values()),
                )

    def extensions(self, assignment: str) -> dict[str, datetime | None]:
        """None for an extension that was withdrawn."""
        rows = self._read("student, until", "extensions", assignment)
        return {student: until and datetime.fromisoformat(until) for student, until in rows}

    def set_extension(self, assignment: str, student: str, until: datetime | None) -> None:
        row = (assignment, student, until and until.isoformat())
        self._write("REPLACE INTO extensions VALUES (?, ?, ?)", [row])

    def set_aside(self, assignment: str) -> list[tuple[str, str, str, Any]]:
        """Manual marks out of the gradebook for now, as (student, cell, field, value)."""
        return self._read("student, cell, field, value", "set_aside", assignment)

    def put_aside(self, assignment: str, marks: Iterable[tuple[str, str, str, Any]]) -> None:
        self._write(
            "REPLACE INTO set_aside VALUES (?, ?, ?, ?, ?)", [(assignment, *m) for m in marks]
        )

    def forget_aside(self, assignment: str, marks: Iterable[tuple[str, str, str, Any]]) -> None:
        self._write(
            "DELETE FROM set_aside WHERE assignment = ? AND student = ? AND cell = ? AND field = ?",
            [(assignment, *mark[:3]) for mark in marks],
        )

    def outdated_marks(self, assignment: str) -> set[tuple[str, str, float]]:
        """The marks that stood when their answers changed, as (student, question, score)."""
        return set(self._read("student, question, score", "outdated_marks", assignment))

    def note_outdated(self, assignment: str, marks: Iterable[tuple[str, str, float]]) -> None:
        self._write(
            "REPLACE INTO outdated_marks VALUES (?, ?, ?, ?)", [(assignment, *m) for m in marks]
        )

    def pages(self, assignment: str) -> dict[str, str]:
        return dict(self._read("student, digest", "pages", assignment))

    def save_pages(self, assignment: str, digests: Mapping[str, str]) -> None:
        rows = [(assignment, *page) for page in digests.items()]
        self._write("REPLACE INTO pages VALUES (?, ?, ?)", rows)

    def claim_addresses(self, claims: Mapping[str, Sequence[str]]) -> set[str]:
        """A page's name in the exchange stays with the first to claim it. Returns who lost one."""
        rows = [(address, student) for student, names in claims.items() for address in names]
        self._write("INSERT OR IGNORE INTO addresses VALUES (?, ?)", rows)
        query = "SELECT 1 FROM addresses WHERE address = ? AND student = ?"
        with self._errors():
            return {row[1] for row in rows if not self._db.execute(query, row).fetchone()}

    def _read(
        self, columns: str, table: str, assignment: str, students: Sequence[str] = ()
    ) -> list[Any]:
        among = f"AND student IN ({', '.join('?' * len(students))})" if students else ""
        order = "" if students else "ORDER BY rowid"
        query = f"SELECT {columns} FROM {table} WHERE assignment = ? {among} {order}"
        with self._errors():
            return self._db.execute(query, (assignment, *students)).fetchall()

    def _write(self, statement: str, rows: Sequence[tuple[Any, ...]]) -> None:
        if rows:
            with self._errors(), self._db:
                self._db.executemany(statement, rows)

    @contextmanager
    def _errors(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.DatabaseError as error:
            raise UserError(f"{self._path}: {error}. Put that right and run again.") from None


def batches(students: Sequence[str]) -> Iterator[Sequence[str]]:
    return (students[start : start + BATCH] for start in range(0, len(students), BATCH))
