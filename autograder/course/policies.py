"""The deadline and the overrides of one assignment, applied to a student's result."""

import math
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from autograder.course.course import Course
from autograder.course.gradebook.rows import Listing, StudentRows, TableRow, read_listing
from autograder.course.intake import own_folder, read_receipt, submitted_at
from autograder.course.outline import Outline, graded_outline
from autograder.course.records import EVERYONE, Override
from autograder.course.settings import Policy
from autograder.course.times import UTC
from autograder.reports.standing import Adjustment, Lateness


@dataclass(frozen=True)
class Rules:
    """The gradebook and the standings are both worked out from here, so they agree."""

    course: Course
    assignment: str
    outline: Outline
    listing: Listing | None  # None until the assignment is in the gradebook
    extensions: Mapping[str, datetime | None]
    overrides: Mapping[tuple[str, str], Override]  # by student and exercise
    outdated_marks: Collection[tuple[str, str, float]]

    @property
    def due(self) -> datetime | None:
        return self.listing.due if self.listing else None

    def adjustment(self, student: str, exercise: str) -> Adjustment | None:
        found = self.overrides.get((student, exercise)) or self.overrides.get((EVERYONE, exercise))
        if found is None or exercise not in self.outline.points:
            return None
        most = self.outline.points[exercise]
        if found.points is None:
            return Adjustment(most, found.reason, waived=True)
        return Adjustment(min(found.points, most), found.reason)

    def is_outdated(self, student: str, question: str, grade: TableRow) -> bool:
        """Whether this mark was given for an earlier answer, and nobody has looked again.

        nbgrader's flag alone does not say so: a script that sets a score leaves it raised.
        """
        mark = (student, question, grade.get("manual_score"))
        return mark in self.outdated_marks and bool(grade["needs_manual_grade"])

    def until(self, student: str, sheet: StudentRows | None) -> datetime | None:
        """The end of the student's extension. One granted through nbgrader counts too."""
        if student in self.extensions:
            until = self.extensions[student]
        elif self.due and sheet and sheet.submission["extension"]:
            until = self.due + sheet.submission["extension"]
        else:
            return None
        return None if until and self.due and until <= self.due else until

    def lateness(self, student: str, sheet: StudentRows | None) -> Lateness:
        folder = own_folder(self.course, self.assignment, student)
        until = self.until(student, sheet)
        return lateness(
            submitted=submitted_at(folder) if folder else None,
            marked_late=bool(folder and read_receipt(folder).late),
            due=until or self.due,
            extended=until is not None,
            policy=self.course.settings.policy(self.assignment),
            max_score=sum(self.outline.points.values()),
            zone=self.course.zone,
        )


def read_rules(course: Course, assignment: str) -> Rules:
    overrides = course.records.overrides(assignment)
    return Rules(
        course,
        assignment,
        graded_outline(course, assignment),
        read_listing(course, assignment),
        course.records.extensions(assignment),
        {(o.student, o.exercise): o for o in overrides if not o.ended},
        course.records.outdated_marks(assignment),
    )


def lateness(
    *,
    submitted: datetime | None,
    marked_late: bool,
    due: datetime | None,
    extended: bool,
    policy: Policy,
    max_score: float,
    zone: ZoneInfo,
) -> Lateness:
    """The penalty is a share of the points on offer, so a later mark never changes it."""
    days: int | None = 0
    if submitted and due:
        # Within one zone Python subtracts clock faces, which is an hour out across a change.
        overdue = submitted.astimezone(UTC) - due.astimezone(UTC)
        if overdue > timedelta(minutes=policy.grace_minutes):
            days = math.ceil(overdue / timedelta(days=1))
    elif marked_late and not extended:
        days = None  # charged as one day, the least that it can be
    percent = min(100, policy.percent_per_day * (1 if days is None else days))
    return Lateness(
        submitted=submitted and submitted.astimezone(zone),
        due=due and due.astimezone(zone),
        extended=extended,
        grace_minutes=policy.grace_minutes,
        late=days != 0,
        days=days,
        percent_per_day=policy.percent_per_day,
        penalty=round(max_score * percent / 100, 4),
    )
