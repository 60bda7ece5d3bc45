"""Tries a function against one rule on some cases, and reports what was found."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from ..running.runner import Args, Outcome, Runner
from .answer_key import Case
from .comparing import close, conformed, finite, leaves, rebuilt
from .complaints import Complaint, Kind, require_returned
from .rules import Holds, Matches, Rule
from .student import Student


@dataclass(frozen=True)
class Finding:
    complaint: Complaint
    case: Case
    call: Args | None  # what to show: a plain-Python rule may call with other arguments
    outcome: Outcome | None

    @property
    def fatal(self) -> bool:
        """Whether further calls would be pointless or slow."""
        return self.complaint.kind <= Kind.DIED


@dataclass(frozen=True)
class Trial:
    findings: list[Finding]
    outcomes: list[Outcome]  # one for each case of a `Matches` rule


def try_rule(runner: Runner, function: str, rule: Rule, cases: Sequence[Case]) -> Trial:
    if isinstance(rule, Holds):
        return Trial(_try_property(runner, function, rule, cases), [])
    assert isinstance(rule, Matches)
    outcomes = runner.call(function, [case.args for case in cases]) if cases else []
    findings = []
    for case, outcome in zip(cases, outcomes, strict=False):
        try:
            require_returned(function, outcome)
            if case.expected is not None:
                _compare(rule, case, outcome.value)
        except Complaint as complaint:
            findings.append(Finding(complaint, case, case.args, outcome))
        else:
            if outcome.changed:
                findings.append(Finding(_CHANGED, case, case.args, outcome))
    return Trial(findings, outcomes)


_CHANGED = Complaint(
    Kind.CHANGED,
    "changes_argument",
    "Operators such as `-=`, and assignments to `a[i]`, write into the caller's own array. "
    "Make a new one.",
)


def _compare(rule: Matches, case: Case, value: Any) -> None:
    like = case.expected[0]
    got = conformed(value, like)
    if rule.agrees:
        if finite(got) and rule.agrees(rebuilt(got, like), like, *case.args):
            return
    elif any(close(got, leaves(right, like), rule.tolerance) for right in case.expected):
        return
    if not finite(got):
        text = "Your result holds `nan` or `inf`. Look for 0/0, log(0) or a value that overflows."
        raise Complaint(Kind.NOT_FINITE, "not_finite", text)
    raise Complaint(Kind.VALUES, None, "Your result is not the expected one.")


def _try_property(
    runner: Runner, function: str, rule: Holds, cases: Sequence[Case]
) -> list[Finding]:
    findings = []
    made = runner.call(function, [case.args for case in cases]) if rule.direct and cases else []
    for case, outcome in itertools.zip_longest(cases, made):
        student = Student(runner, function, case, outcome)
        try:
            rule.check(student, *case.args)
        except Complaint as complaint:
            findings.append(Finding(complaint, case, *(student.last or (None, None))))
            if findings[-1].fatal:
                break
        else:
            if student.altering:
                findings.append(Finding(_CHANGED, case, *student.altering))
    return findings
