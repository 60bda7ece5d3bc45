"""Times a submission's top-level statements as a child loads them, and remembers the bad ones."""

from collections import Counter
from collections.abc import Sequence

from autograder.kit.limits import Limits
from autograder.sandbox import sentences
from autograder.sandbox.channel import Garbled
from autograder.sandbox.watched import Breach, Watched

GRACE = 0.15  # seconds for a statement to stop when it is asked to
SHORT = 0.25  # seconds for each statement, once `load_seconds` are spent
IMPORT_SECONDS = 30  # on top, for all imports of libraries together
MAX_RESTARTS = 200
_GIVE_UP = 6  # times `load_seconds`
_MAX_NOTES, _MAX_NOTE = 20, 1000


class Startup:
    """Outlives the children of one submission."""

    def __init__(self, cells: Sequence[str], limits: Limits) -> None:
        self.notes: list[str] = []
        self._cells = list(cells)
        self._limits = limits
        self._skipped: dict[int, str] = {}
        self._finished: set[int] = set()
        self._spent = 0.0  # by children that did not get to the end
        self._restarts = 0
        self._imports = 0.0
        self._current: int | None = None
        self._allowed = 0.0
        self._asked_at: float | None = None

    def load(self, child: Watched) -> bool:
        """False if the child is lost. The next one skips the statement that was to blame."""
        self._current, self._asked_at = None, None
        self._allowed = self._limits.statement_seconds
        try:
            with child.talking(lambda: self._tick(child)):
                child.channel.send("load", self._cells, self._skipped)
                self._follow(child)
                child.check_scratch()
        except Breach as breach:
            self._spent += child.total.own
            self._restarts += 1
            if self._current is None or self._restarts > MAX_RESTARTS or self._hopeless(0):
                self.notes = [sentences.NEVER_LOADED]
                raise
            self._skipped[self._current] = str(breach)
            return False
        return True

    def _follow(self, child: Watched) -> None:
        entered: Counter[int] = Counter()
        while True:
            match child.channel.receive():
                case ["statement", int(number)] if number not in self._skipped:
                    entered[number] += 1
                    if entered[number] > 100 or len(entered) > 10**6:
                        raise Garbled
                    self._next(child, number)
                case ["importing"] if self._asked_at is not None:
                    if self._imports < IMPORT_SECONDS:
                        self._imports += SHORT
                        self._allowed, self._asked_at = child.step.own + SHORT, None
                case ["exhausted"]:
                    raise Breach("died", sentences.memory(self._limits))
                case ["loaded", list(notes)] if all(type(note) is str for note in notes):
                    last = self._current
                    self._next(child, None)
                    self._current = last
                    if child.channel.receive() != ["done"]:
                        raise Garbled
                    self.notes = [note[:_MAX_NOTE] for note in notes[:_MAX_NOTES]]
                    return
                case _:
                    raise Garbled

    def _next(self, child: Watched, number: int | None) -> None:
        if self._current is not None:
            if self._asked_at is None:
                self._finished.add(self._current)
            else:
                self._skipped[self._current] = sentences.STATEMENT_TOO_SLOW
        spent = self._spent + child.total.own - self._imports
        has_time = number in self._finished or spent < self._limits.load_seconds
        full = self._limits.statement_seconds
        self._allowed = full if has_time else min(full, SHORT)
        self._current, self._asked_at = number, None
        child.lap()

    def _tick(self, child: Watched) -> None:
        if self._hopeless(child.total.own):
            raise Breach("timeout", sentences.NEVER_LOADED)
        if self._asked_at is None:
            if child.step.over(self._allowed):
                self._asked_at = child.step.own
                child.interrupt()
        elif child.step.over(self._asked_at + GRACE):
            raise Breach("timeout", sentences.STATEMENT_TOO_SLOW)

    def _hopeless(self, running: float) -> bool:
        limit = _GIVE_UP * max(self._limits.load_seconds, self._limits.statement_seconds, 5)
        return self._spent + running - self._imports > limit
