"""Puts a person's marks for written answers into the gradebook."""

from collections.abc import Iterable
from dataclasses import dataclass

from autograder.course.course import Course
from autograder.course.gradebook.rows import RowChanges, read_sheets
from autograder.course.gradebook.scores import update_gradebook
from autograder.course.policies import read_rules
from autograder.course.records import batches
from autograder.errors import UserError


@dataclass(frozen=True)
class Mark:
    student: str
    question: str
    score: float
    comment: str | None = None  # None leaves the comment as it is


def record_marks(course: Course, assignment: str, marks: Iterable[Mark]) -> None:
    """Records all of them or none. Each is flagged if its answer changes later."""
    latest = {(mark.student, mark.question): mark for mark in marks}
    marked = sorted({student for student, _ in latest})
    with course.lock():
        update_gradebook(course, assignment, marked)
        rules, changes = read_rules(course, assignment), RowChanges()
        sheets = {}
        for batch in batches(marked):
            sheets.update(read_sheets(course, rules.listing, batch) if rules.listing else {})
        for (student, question), mark in latest.items():
            if question not in rules.outline.questions:
                known = ", ".join(rules.outline.questions)
                raise UserError(f"{assignment} has no question {question!r}. It has: {known}.")
            if student not in sheets or question not in sheets[student].grades:
                raise UserError(
                    f"{student!r} has no graded work to mark. Run `autograder grade {assignment}`."
                )
            if not 0 <= mark.score <= (most := rules.outline.points[question]):
                raise UserError(
                    f"{student!r} cannot have {mark.score:g} for {question}. Give 0 to {most:g}."
                )
            grade, comment = sheets[student].grades[question], sheets[student].comments[question]
            changes.put("grade", grade, {}, manual_score=mark.score, needs_manual_grade=False)
            if mark.comment is not None:
                changes.put("comment", comment, {}, manual_comment=mark.comment or None)
        changes.commit(course)
