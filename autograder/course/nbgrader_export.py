"""Makes plain `nbgrader export` leave work without a final score blank, where it would write 0."""

import csv
from collections.abc import Iterator
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from nbgrader.plugins import CsvExportPlugin

from autograder.course.configuration import absolute_url
from autograder.course.course import course_at
from autograder.course.opening import open_term, publish
from autograder.course.term import Term
from autograder.errors import UserError
from autograder.reports.standing import Lateness
from autograder.writing import inert_cell

_HEADER = (
    "assignment,duedate,timestamp,student_id,last_name,first_name,email,"
    "raw_score,late_submission_penalty,score,max_score"
)


class Export(CsvExportPlugin):
    """The same file. nbgrader itself writes the rows of any assignment that is not ours."""

    assignment: Any

    def export(self, gradebook: Any) -> None:
        asked = getattr(self.parent, "coursedir", None)
        course = asked and course_at(Path(asked.root))
        if not (asked and course and absolute_url(course.root, asked.db_url) == course.db_url):
            super().export(gradebook)
            return
        wanted = [str(name) for name in self.assignment]
        ours = [name for name in course.assignments() if name in (wanted or [name])]
        try:
            with open_term(
                course, ours, "nbgrader export", lambda told: told.log(self.log)
            ) as term:
                publish(term)
                ours = [name for name in ours if term.facts(name).version]
                rows = [row for name in ours for row in self._rows(term, name)]
        except UserError as error:
            raise SystemExit(f"autograder: {error}") from None
        gradebook.db.rollback()  # to see what has just been written
        names = (assignment.name for assignment in gradebook.assignments)
        self.assignment = [n for n in names if n in (wanted or [n]) and n not in ours]
        if self.assignment:
            super().export(gradebook)
        else:
            Path(self.to or "grades.csv").write_text(f"{_HEADER}\n")
        with open(self.to or "grades.csv", "a", newline="", errors="replace") as file:
            csv.writer(file, lineterminator="\n").writerows(map(inert_cell, row) for row in rows)

    def _rows(self, term: Term, name: str) -> Iterator[list[str]]:
        people, due = term.people, term.facts(name).due
        owners = (people.owner(people.typed(str(student))) for student in self.student)
        only = {person.id for person in owners if person} if self.student else None
        for standing in term.standings(name, only):
            person, lateness = people.students[standing.student], standing.lateness
            raw = replace(standing, lateness=Lateness()).exported()
            numbers = (raw, None if raw is None else lateness.penalty, standing.exported())
            yield [
                *(name, _time(due), _time(lateness.submitted)),
                *(person.id, person.last, person.first, person.one("email")),
                *("" if n is None else str(float(n)) for n in (*numbers, standing.max_score)),
            ]


def _time(moment: datetime | None) -> str:
    return str(moment.astimezone(UTC).replace(tzinfo=None)) if moment else ""
