"""The number that goes into a grade sheet for a student, or the reason why none does."""

from collections.abc import Sequence
from dataclasses import dataclass

from autograder.lms.notices import Notices
from autograder.lms.register import Register
from autograder.reports.standing import Standing

_REASONS = {
    "missing": "nothing was handed in",
    "unreadable": "the submission is unreadable",
    "error": "the submission has no grade yet",
    "waiting": "a written answer waits for its mark; --partial writes the points so far",
    "changed": "a written answer changed after it was marked; mark it again, or use --partial",
}


@dataclass(frozen=True)
class Grade:
    student: str
    status: str  # a result's, or "waiting" or "changed"
    score: float | None
    most: float
    penalty: float
    is_charged_by_the_day: bool  # whether a submission time could alter the score

    @property
    def handed_in(self) -> bool:
        return self.status != "missing"

    def tell(self, notices: Notices, assignment: str, who: str) -> None:
        if self.score is None:
            notices.add(f"{assignment}: no grade written, as {_REASONS[self.status]}", who)
        elif self.status != "graded":
            notices.add(f"{assignment}: points so far, with a written answer still to mark", who)


def grade_of(standing: Standing, partial: bool) -> Grade:
    status: str = standing.result.status
    if standing.waiting:
        status = "waiting"
    elif status == "graded" and any(w.changed_since_marked for w in standing.written):
        status = "changed"
    lateness = standing.lateness
    return Grade(
        standing.student,
        status,
        standing.score if partial or status == "graded" else None,
        standing.max_score,
        lateness.penalty if standing.score is not None else 0,
        lateness.percent_per_day > 0 and lateness.submitted is None,
    )


def counting(
    grades: Sequence[Grade], register: Register, assignment: str, notices: Notices
) -> Grade:
    """Someone with two ids can have handed in twice. What went to the LMS counts."""
    from_lms = register.hand_ins.get(assignment, {})
    first, *rest = sorted(grades, key=lambda g: (not g.handed_in, g.student not in from_lms))
    for other in rest:
        if other.handed_in:
            heading = f"{assignment}: handed in under two ids"
            notices.add(heading, f"{first.student} counts, and {other.student} does not")
    return first
