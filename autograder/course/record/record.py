"""The one SQLite file of facts, with what is too large to load with them, and some caches."""

import json
import sqlite3
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, TypeVar

from autograder.course.record.facts import Fact, decoded, encoded
from autograder.errors import UserError
from autograder.writing import write_atomic

FORMAT = 2
FILE, WITNESS, UNDER_WAY = "records.db", "last-fact", "migrating"
COURSE = ""  # in place of an assignment, for facts about people
BATCH = 400  # students held in memory at once
SCHEMA = (
    "CREATE TABLE facts (seq INTEGER PRIMARY KEY, event INTEGER, made TEXT, by TEXT, "
    "assignment TEXT, kind TEXT, body TEXT)",
    "CREATE INDEX facts_by_assignment ON facts (assignment, kind)",
    *(
        f"CREATE TRIGGER no_{verb} BEFORE {verb} ON facts "
        "BEGIN SELECT RAISE(ABORT, 'facts are only added'); END"
        for verb in ("update", "delete")
    ),
    "CREATE TABLE details (seq INTEGER PRIMARY KEY, detail TEXT)",
    "CREATE TABLE notes (topic TEXT, key TEXT, value TEXT, PRIMARY KEY (topic, key))",
    "CREATE TABLE IF NOT EXISTS figures (digest TEXT PRIMARY KEY, figure TEXT)",
    f"PRAGMA user_version = {FORMAT}",
)
_HOLDS = "event NOT IN (SELECT json_extract(body, '$.event') FROM facts WHERE kind = 'Undo' \
AND assignment = '')"
Stamp = tuple[int, str]  # a fact's number and time, by which a record is known to include it
_Item = TypeVar("_Item")
_Fact = TypeVar("_Fact", bound=Fact)


@dataclass
class Event:
    """One command, or one place where changes were noticed. Its facts are undone together."""

    by: str
    made: str = field(default_factory=lambda: datetime.now(UTC).isoformat(timespec="microseconds"))
    first: int = 0


class Record:
    """Hold the course's lock while one is open."""

    def __init__(self, folder: Path) -> None:
        self.path, self._witness = folder / FILE, folder / WITNESS
        with self._errors():
            self.db = sqlite3.connect(self.path, timeout=60, isolation_level=None)
            (self.format,) = self.db.execute("PRAGMA user_version").fetchone()
        if self.format > FORMAT:
            raise UserError(
                f"{self.path} is in format {self.format}, from a newer autograder than this one, "
                f"which reads format {FORMAT}. Upgrade it."
            )

    def close(self) -> None:
        self.db.close()

    def create(self) -> None:
        with self.transaction():
            for statement in SCHEMA:
                self.db.execute(statement)
        self.format = FORMAT

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """All that is written inside lands together or not at all. It can be nested."""
        if self.db.in_transaction:
            yield
            return
        before = self.stamp()
        with self._errors(), self.db:
            self.db.execute("BEGIN IMMEDIATE")
            yield
        if self.stamp() != before:
            self.write_witness()

    def stamp(self) -> Stamp:
        query = "SELECT seq, made FROM facts ORDER BY seq DESC LIMIT 1"
        rows = self._read(query) if self.format == FORMAT else []
        return rows[0] if rows else (0, "")

    def includes(self, stamp: Sequence[Any]) -> bool:
        query = "SELECT 1 FROM facts WHERE seq = ? AND made = ?"
        return not stamp[0] or (self.format == FORMAT and bool(self._read(query, *stamp)))

    def write_witness(self) -> None:
        """Kept outside the file, so that an older copy put in its place is noticed."""
        write_atomic(self._witness, json.dumps(self.stamp()).encode())

    def is_behind_witness(self) -> bool:
        try:
            return not self.includes(json.loads(self._witness.read_bytes()))
        except (FileNotFoundError, ValueError):  # the gradebook is a second witness
            return False

    def add(
        self, assignment: str, facts: Sequence[_Fact], event: Event, details: Sequence[Any] = ()
    ) -> list[_Fact]:
        """Returns the facts with their numbers. `details` has one entry for each, or none."""
        if not facts:
            return []
        with self.transaction():
            first = self.stamp()[0] + 1
            event.first = event.first or first
            added = [
                replace(fact, seq=seq, made=event.made, by=event.by)
                for seq, fact in enumerate(facts, first)
            ]
            self.db.executemany(
                "INSERT INTO facts VALUES (?, ?, ?, ?, ?, ?, ?)",
                ((f.seq, event.first, f.made, f.by, assignment, *encoded(f)) for f in added),
            )
            rows = enumerate(map(json.dumps, details), first)
            self.db.executemany("INSERT INTO details VALUES (?, ?)", rows)
        return added

    def facts(self, assignment: str, *, undone: bool = False) -> list[Fact]:
        """Those that hold, or else those that were undone, oldest first."""
        rows = self._read(
            "SELECT kind, body, seq, made, by FROM facts "
            f"WHERE assignment = ? AND {'NOT' * undone} {_HOLDS} ORDER BY seq",
            assignment,
        )
        bodies = json.loads(f"[{','.join(row[1] for row in rows)}]")
        return [decoded(row[0], body, *row[2:]) for row, body in zip(rows, bodies, strict=True)]

    def last(self, *assignments: str) -> int:
        """The number of the newest fact about any of these."""
        query = "SELECT max(seq) FROM facts WHERE assignment = ?"
        return max(self._read(query, name)[0][0] or 0 for name in assignments)

    def assignments(self) -> list[str]:
        """Those that have been released or graded."""
        if self.format < FORMAT:  # it is asked before any command has migrated the course
            return [row[0] for row in self._read("SELECT * FROM outlines")] if self.format else []
        query = "SELECT DISTINCT assignment FROM facts WHERE kind = 'Version'"
        return [name for (name,) in self._read(query)]

    def last_event(self, command: str) -> Event | None:
        """The newest run of this command that added facts, and has not been undone."""
        rows = self._read(
            "SELECT by, made, event FROM facts WHERE substr(by || ' ', 1, ?) = ? "
            f"AND kind != 'Undo' AND {_HOLDS} ORDER BY seq DESC LIMIT 1",
            len(command) + 1,
            f"{command} ",
        )
        return Event(*rows[0]) if rows else None

    def details(self, numbers: Iterable[int]) -> dict[int, Any]:
        query = "SELECT seq, detail FROM details WHERE seq IN (SELECT value FROM json_each(?))"
        return {seq: json.loads(text) for seq, text in self._read(query, json.dumps([*numbers]))}

    def figure(self, key: str) -> str:
        return str(self._read("SELECT figure FROM figures WHERE digest = ?", key)[0][0])

    def keep_figures(self, figures: Mapping[str, str]) -> None:
        with self.transaction():
            self.db.executemany("INSERT OR IGNORE INTO figures VALUES (?, ?)", figures.items())

    def notes(self, topic: str) -> dict[str, Any]:
        """Notes are no facts: they say what was last seen or written, and are overwritten."""
        rows = self._read("SELECT key, value FROM notes WHERE topic = ?", topic)
        values = json.loads(f"[{','.join(value for _, value in rows)}]")
        return {key: value for (key, _), value in zip(rows, values, strict=True)}

    def note(self, topic: str, values: Mapping[str, Any]) -> None:
        """None removes a note."""
        if values:
            kept = [(topic, key, json.dumps(v)) for key, v in values.items() if v is not None]
            gone = [(topic, key) for key, value in values.items() if value is None]
            with self.transaction():
                self.db.executemany("REPLACE INTO notes VALUES (?, ?, ?)", kept)
                self.db.executemany("DELETE FROM notes WHERE topic = ? AND key = ?", gone)

    def _read(self, query: str, *values: object) -> list[Any]:
        with self._errors():
            return self.db.execute(query, values).fetchall()

    @contextmanager
    def _errors(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.OperationalError as error:
            raise UserError(f"{self.path}: {error}. Put that right and run again.") from None
        except sqlite3.DatabaseError as error:
            raise UserError(
                f"{self.path} is damaged: {error}. Restore it from your newest backup. With none, "
                "move it away and run `autograder recover`."
            ) from None


def batches(items: Sequence[_Item]) -> Iterator[Sequence[_Item]]:
    return (items[start : start + BATCH] for start in range(0, len(items), BATCH))
