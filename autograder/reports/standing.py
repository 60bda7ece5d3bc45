"""Where one student stands on one assignment: all that a page or a grade sheet needs to know."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime

from autograder.judge.results import Result


@dataclass(frozen=True)
class Written:
    """A written question, the student's answer and its mark."""

    id: str
    question: str  # Markdown
    max_score: float
    answer: str | None  # empty when left blank; None when its cell could not be found
    score: float | None  # None while it waits for a person
    comment: str = ""
    changed_since_marked: bool = False  # the answer, or the points that it is out of
    look_in: tuple[str, ...] = ()  # where an answer that was not found may be


@dataclass(frozen=True)
class Adjustment:
    """A score that staff set in place of the automatic one."""

    score: float
    reason: str
    waived: bool = False


@dataclass(frozen=True)
class Lateness:
    """Times carry the course's time zone."""

    submitted: datetime | None = None  # None when the download held no true time
    due: datetime | None = None  # with this student's extension
    extended: bool = False
    grace_minutes: float = 0
    late: bool = False  # by the clock, or by the LMS's own marker
    days: int | None = 0  # started days late; None when late by an unknown time
    percent_per_day: float = 0
    penalty: float = 0  # points
    is_sure: bool = True  # False while it may have come later than this says


@dataclass(frozen=True)
class Concern:
    """Something that staff should know of one student. `attention.HEADINGS` has the kinds."""

    kind: str
    detail: str = ""
    items: tuple[str, ...] = ()  # the exercises and questions whose points it leaves open


@dataclass(frozen=True)
class Standing:
    student: str
    name: str  # empty when unknown
    result: Result
    written: tuple[Written, ...] = ()
    adjustments: Mapping[str, Adjustment] = field(default_factory=dict)  # by exercise
    comments: Mapping[str, str] = field(default_factory=dict)  # from the formgrader, by exercise
    extra_credit: float = 0
    lateness: Lateness = Lateness()
    doubts: tuple[Concern, ...] = ()  # the grade waits for these
    remarks: tuple[Concern, ...] = ()  # and not for these
    hand_in: tuple[int, int] = (1, 1)  # which one counts, and of how many

    @property
    def max_score(self) -> float:
        return self.result.max_score + sum(written.max_score for written in self.written)

    @property
    def waiting(self) -> bool:
        """Whether a written answer still needs a mark."""
        return self.result.status == "graded" and any(w.score is None for w in self.written)

    def points(self, exercise: str) -> float:
        return (self.adjustments.get(exercise) or self.result.exercises[exercise]).score

    @property
    def score(self) -> float | None:
        """The points so far, after any late penalty. None unless the submission was graded."""
        if self.result.status != "graded":
            return None
        return round(self._earned - self.late_cost, 6)

    @property
    def late_cost(self) -> float:
        """What the penalty really takes, since no total falls below 0."""
        if not self.lateness.penalty or self.result.status != "graded":
            return 0
        return min(self.lateness.penalty, self._earned)

    @property
    def _earned(self) -> float:
        automatic = sum(self.points(exercise) for exercise in self.result.exercises)
        marked = sum(written.score or 0 for written in self.written)
        return max(0.0, automatic + marked + self.extra_credit)

    @property
    def status(self) -> str:
        """A result's status, or why a graded hand-in has no final score yet."""
        if self.result.status != "graded":
            return self.result.status
        kinds = {doubt.kind for doubt in self.doubts}
        if kinds - {"changed", "rescaled", "elsewhere"}:
            return "unsettled"
        return (
            "waiting" if self.waiting or "elsewhere" in kinds else "changed" if kinds else "graded"
        )

    @property
    def undecided(self) -> set[str]:
        return {item for doubt in self.doubts for item in doubt.items}

    def exported(self, partial: bool = False) -> float | None:
        """The number for a grade sheet. With `partial`, marks may still be to come."""
        accepted = ("graded", "waiting", "changed") if partial else ("graded",)
        return self.score if self.status in accepted else None
