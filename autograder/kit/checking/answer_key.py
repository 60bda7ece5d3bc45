"""What one function is marked against: its cases, and what known answers do on them."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar, NamedTuple

from ..running.runner import Args, Outcome
from ..running.wire import decode, encode

# By which cases have passed or failed so far: the smallest failing one, and the next one to try.
Searches = dict[str, tuple[bytes, Args | None]]


class Case(NamedTuple):
    """For a `Matches` rule `expected` lists the right results; otherwise it is the rule's own."""

    args: Args
    expected: Any = None


@dataclass
class AnswerKey:
    """A key as recorded in a release. The judge's key extends it with the code behind it.

    `cases`, `small` and each mistake's outcomes have one list for each rule of the exercise.
    A mistake's `Outcome.value` lists all the results that it can give.
    """

    parameters: list[str]
    cases: list[list[Case]]
    influential: list[int]  # the arguments that the reference's result was seen to depend on
    hints: list[tuple[str, str]]  # each known mistake's name and hint
    small: list[list[Case]] = field(default_factory=list)  # to show, where nothing can be shrunk
    mistakes: list[list[list[Outcome]]] = field(default_factory=list)
    searches: dict[int, Searches] = field(default_factory=dict)  # by rule; never recorded
    has_reference: ClassVar[bool] = False

    def mistake_outcome(self, mistake: int, rule: int, case: int) -> Outcome:
        return self.mistakes[mistake][rule][case]

    def case(self, rule: int, args: Args) -> Case | None:
        """A case for arguments that were not drawn beforehand, which takes the reference."""
        return None

    def to_bytes(self) -> bytes:
        return encode(
            (self.parameters, self.cases, self.influential, self.hints, self.small, self.mistakes)
        )

    @staticmethod
    def from_bytes(data: bytes) -> "AnswerKey":
        parameters, cases, influential, hints, small, mistakes = decode(data)
        outcomes = [[[Outcome(*o) for o in rule] for rule in mistake] for mistake in mistakes]
        return AnswerKey(parameters, _cases(cases), influential, hints, _cases(small), outcomes)


def _cases(rules: Sequence[Sequence[Any]]) -> list[list[Case]]:
    return [[Case(*case) for case in rule] for rule in rules]
