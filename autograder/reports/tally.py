"""Counts what a class did, one standing at a time, keeping only what the report shows."""

from collections import Counter, defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field
from typing import NamedTuple

from autograder.kit.verdict import Verdict
from autograder.reports.attention import concerns
from autograder.reports.standing import Standing


class ReportRow(NamedTuple):
    student: str
    name: str
    status: str
    score: float | None
    waiting: bool


@dataclass(frozen=True)
class Group:
    """Students who failed one exercise in the same way. The texts are the first student's."""

    exercise: str
    mistake: str | None
    hint: str
    example: str
    students: list[ReportRow] = field(default_factory=list)


class Tally:
    def __init__(self, functions: Collection[str] | None = None) -> None:
        self._functions = functions  # by default, every exercise
        self.rows: list[ReportRow] = []
        self.max_score = 0.0
        self.statuses: dict[str, Counter[str]] = defaultdict(Counter)  # by exercise
        self.points: dict[str, float] = defaultdict(float)
        self.worth: dict[str, float] = {}
        self.marks: dict[str, list[float]] = defaultdict(list)  # by written question
        self.named: dict[tuple[str, str], Group] = {}
        self.unnamed: dict[tuple[str, str], Group] = {}
        # Kind of trouble -> what happened -> who it happened to.
        self.attention: dict[str, dict[str, list[ReportRow]]] = defaultdict(
            lambda: defaultdict(list)
        )

    def add(self, standing: Standing) -> None:
        result = standing.result
        is_open = result.status == "graded" != standing.status
        row = ReportRow(standing.student, standing.name, result.status, standing.score, is_open)
        self.rows.append(row)
        self.max_score = max(self.max_score, standing.max_score)
        for concern in concerns(standing):
            self.attention[concern.kind][concern.detail].append(row)
        if result.status != "graded":
            return
        functions = self._functions or result.exercises
        has_fault = any(result.exercises[name].status != "passed" for name in functions)
        for exercise, verdict in result.exercises.items():
            self.statuses[exercise][verdict.status] += 1
            self.points[exercise] += standing.points(exercise)
            self.worth[exercise] = verdict.max_score
            # An experiment that fails through a faulty function is that function's mistake.
            is_own_fault = exercise in functions or not has_fault
            if is_own_fault and verdict.status not in ("passed", "missing"):
                self._group(exercise, verdict).students.append(row)
        for written in standing.written:
            self.worth[written.id] = written.max_score
            self.marks[written.id] += [] if written.score is None else [written.score]

    def _group(self, exercise: str, verdict: Verdict) -> Group:
        groups = self.named if verdict.mistake else self.unnamed
        key = exercise, verdict.mistake or verdict.behaviour or verdict.message
        if key not in groups:
            groups[key] = Group(exercise, verdict.mistake, verdict.hint, verdict.example)
        return groups[key]
