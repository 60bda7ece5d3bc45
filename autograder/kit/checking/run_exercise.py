"""Examines one function against its rules, and gives the verdict with its explanation."""

import hashlib
from collections.abc import Sequence

import numpy as np

from ..running.runner import Args, Runner
from ..running.wire import encode
from ..verdict import Status, Verdict
from . import generate
from .answer_key import Case, Key
from .complaints import Kind
from .diagnosis import diagnose
from .format_call import call_text, example
from .rules import Exercise, Holds, Matches
from .run_rule import Finding, Trial, try_rule

PARTIAL = 0.5  # for a right result on ordinary input that fails an edge or alters an argument
STATUS: dict[Kind, Status] = {
    Kind.UNWRITTEN: "missing",
    Kind.TIMEOUT: "timeout",
    Kind.DIED: "crashed",
    Kind.RAISED: "crashed",
}
BEHAVIOUR_CASES = 6


class Examination:
    """The score is settled on creation. Explaining takes further calls, and never changes it."""

    def __init__(self, runner: Runner, function: str, exercise: Exercise, key: Key) -> None:
        self._runner, self._function, self._exercise, self._key = runner, function, exercise, key
        self._trials: dict[int, Trial] = {}
        self.rule, self.finding = self._first_fault()

    @property
    def score(self) -> float:
        if self.finding is None:
            return self._exercise.points
        is_minor = (
            self._exercise.rules[self.rule].edge or self.finding.complaint.kind == Kind.CHANGED
        )
        return self._exercise.points * PARTIAL if is_minor else 0

    def verdict(self, explain: bool = True, shrink: bool = True) -> Verdict:
        points, finding = self._exercise.points, self.finding
        if finding is None:
            return Verdict("passed", points, points)
        status = STATUS.get(finding.complaint.kind, "failed")
        if status == "missing" and not self.score:
            return Verdict(status, 0, points, hint=finding.complaint.text)
        named = None
        if explain and not finding.fatal:
            named = self._diagnosis(finding)
            finding = self.smallest(finding) if shrink else finding
        name, hint = named or (finding.complaint.name, self._plain_hint(finding))
        rule = self._exercise.rules[self.rule]
        if finding.complaint.kind == Kind.CHANGED and finding.outcome:
            places = finding.outcome.changed
            names = [f"`{name}`" for i, name in enumerate(self._key.parameters) if i in places]
            hint = f"The result is right, but the call changed {' and '.join(names)}. {hint}"
            shown = example(self._function, finding.call, None)
        else:
            hint = (
                f"Right on ordinary input, but not with {rule.edge}. {hint}" if rule.edge else hint
            )
            expected = finding.case.expected if isinstance(rule, Matches) else None
            shown = example(self._function, finding.call, finding.outcome, expected)
        status = "failed" if status == "missing" else status
        return Verdict(status, self.score, points, name, hint, shown, self._behaviour())

    def smallest(self, finding: Finding) -> Finding:
        """The same complaint, about as small an input as can be found."""
        rule, key = self._exercise.rules[self.rule], self._key

        def repeated(cases: Sequence[Case]) -> list[Finding]:
            found = try_rule(self._runner, self._function, rule, cases).findings
            if any(other.fatal for other in found):
                raise generate.Enough
            wanted = finding.complaint.kind, finding.complaint.name
            return [f for f in found if (f.complaint.kind, f.complaint.name) == wanted]

        def failure(args: Args) -> Finding | None:
            case = key.case(self.rule, args) if needs_reference else Case(args)
            return next(iter(repeated([case] if case else [])), None)

        needs_reference = not isinstance(rule, Holds) or rule.expected is not None
        with np.errstate(all="ignore"):
            if key.has_reference or not needs_reference:
                known = key.searches.setdefault(self.rule, {})
                return generate.smallest(rule, failure, known) or finding
            try:
                return min([*repeated(key.small[self.rule]), finding], key=_size)
            except generate.Enough:
                return finding

    def _trial(self, index: int) -> Trial:
        if index not in self._trials:
            rule, cases = self._exercise.rules[index], self._key.cases[index]
            with np.errstate(all="ignore"):
                self._trials[index] = try_rule(self._runner, self._function, rule, cases)
        return self._trials[index]

    def _first_fault(self) -> tuple[int, Finding | None]:
        altered: tuple[int, Finding | None] = 0, None
        for index in range(len(self._exercise.rules)):
            if findings := self._trial(index).findings:
                finding = min(findings, key=lambda f: (f.complaint.kind, _size(f)))
                if finding.complaint.kind != Kind.CHANGED:
                    return index, finding
                altered = altered if altered[1] else (index, finding)
        return altered

    def _diagnosis(self, finding: Finding) -> tuple[str, str] | None:
        rules = self._exercise.rules
        if not isinstance(rules[self.rule], Matches) or finding.case.expected is None:
            return None
        observed = {}
        for index, rule in enumerate(rules):
            if isinstance(rule, Matches) and (rule.naming or index == self.rule):
                if any(other.fatal for other in self._trial(index).findings):
                    return None
                observed[index] = self._trial(index).outcomes
        with np.errstate(all="ignore"):
            return diagnose(self._runner, self._function, rules, self._key, observed, finding)

    def _plain_hint(self, finding: Finding) -> str:
        """A rule in plain Python names the mistake itself, and the catalogue adds its hint."""
        complaint, rule = finding.complaint, self._exercise.rules[self.rule]
        hints = dict(reversed(self._key.hints)) if isinstance(rule, Holds) else {}
        return f"{complaint.text} {hints.get(complaint.name or '', '')}".strip()

    def _behaviour(self) -> str:
        findings = self._trial(self.rule).findings[:BEHAVIOUR_CASES]
        outcomes = (f.outcome and f.outcome._replace(trace="") for f in findings)
        seen = [example("", None, outcome) for outcome in outcomes]
        seen += [finding.complaint.text for finding in findings]
        return hashlib.sha256(encode(seen)).hexdigest()[:12]


def _size(finding: Finding) -> int:
    return len(call_text("", finding.case.args))
