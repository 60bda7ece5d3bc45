"""The student's function, as a rule written in plain Python sees it."""

from collections.abc import Sequence
from typing import Any

from ..running.runner import Args, Outcome, Runner
from .answer_key import Case
from .complaints import require_returned


class Student:
    """Call it as you would the function. A call that returns nothing fails the rule for you."""

    def __init__(self, runner: Runner, function: str, case: Case, made: Outcome | None) -> None:
        """`made` is the outcome of a call with the case's own arguments, if one has been made."""
        self.expected = case.expected
        self.last: tuple[Args, Outcome | None] | None = None  # the call to show with a complaint
        self.altering: tuple[Args, Outcome] | None = None  # the first call to change an argument
        self._runner, self._function = runner, function
        self._args, self._made = case.args, made

    def __call__(self, *args: Any) -> Any:
        return self.outcomes([args])[0].value

    def many(self, cases: Sequence[Args]) -> list[Any]:
        """The result for each case, in one trip to the sandbox."""
        return [outcome.value for outcome in self.outcomes(cases)]

    def outcomes(self, cases: Sequence[Args]) -> list[Outcome]:
        """Like `many`, but each has a `value` and the `state` of a model that was passed in."""
        made, self._made = self._made, None
        if made and [list(map(id, args)) for args in cases] == [list(map(id, self._args))]:
            outcomes = [made]
        else:
            outcomes = self._runner.call(self._function, cases)
        for args, outcome in zip(cases, outcomes, strict=False):
            self.last = args, outcome
            require_returned(self._function, outcome)
            if outcome.changed and not self.altering:
                self.altering = args, outcome
        if len(cases) > 1:  # a fact about many results is not shown by any one of them
            self.last = cases[0], None
        return outcomes
