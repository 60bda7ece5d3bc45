"""Recognises a function that has hung before, so that one endless loop is waited for only once.

While a step runs, the judge asks the child where it is. A child that lies only stops itself sooner.
"""

import traceback
from collections.abc import Callable
from types import FrameType

LOOKS = 36  # in the time that one step is allowed
HUNG = 24  # looks at one and the same call, in a step that then ran out of time
AGAIN = 6  # looks at one later call of that function


class StackSampler:
    """The child's side."""

    def __init__(self, is_students: Callable[[FrameType], bool]) -> None:
        self._is_students = is_students
        self._looks: dict[FrameType, int] = {}

    def look(self, at: FrameType | None) -> tuple[str, int, int] | None:
        """The innermost call that has lasted: its function's name and line, and how many looks."""
        frames = (frame for frame, _ in traceback.walk_stack(at) if self._is_students(frame))
        self._looks = {frame: self._looks.get(frame, 0) + 1 for frame in frames}
        for frame, looks in self._looks.items():
            if looks >= AGAIN and frame.f_code.co_name.isidentifier():
                return frame.f_code.co_name, frame.f_code.co_firstlineno, looks
        return None

    def forget(self) -> None:
        self._looks = {}


class KnownHangs:
    """The judge's side, which outlives the children of one submission."""

    def __init__(self, seconds: float) -> None:
        self._interval = seconds / LOOKS
        self._known: set[tuple[str, int]] = set()
        self._suspect: tuple[str, int] | None = None
        self._looks = 0

    def next_step(self) -> None:
        self._suspect, self._looks = None, 0

    def look_is_due(self, elapsed: float) -> bool:
        due = elapsed > (self._looks + 1) * self._interval
        self._looks += due
        return due

    def is_repeat(self, function: str, line: int, looks: int) -> bool:
        self._suspect = (function, line) if looks >= HUNG else None
        return (function, line) in self._known

    def timed_out(self) -> None:
        if self._suspect:
            self._known.add(self._suspect)
