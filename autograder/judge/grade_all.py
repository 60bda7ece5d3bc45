"""Grades many hand-ins at once."""

import contextlib
import functools
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from autograder.assignment.source import Source
from autograder.judge.dispatch import dispatch
from autograder.judge.results import Judged, Work, own_fault
from autograder.judge.worker import Setup, WorkerLost

if TYPE_CHECKING:
    from autograder.assignment.assignment import Assignment
    from autograder.judge.judge import Judge

_HandIn = tuple[str, Work]


def grade_all(
    setup: Setup,
    hand_ins: Sequence[tuple[str, Path]],
    *,
    workers: int | None = None,
    scheduler: str | None = None,
) -> contextlib.AbstractContextManager[Iterator[Judged]]:
    """Starts at once, in the background. Results come in the order that they finish."""

    @functools.cache
    def assignment() -> "Assignment":  # slow to load, and an ordinary run needs it in workers alone
        from autograder.assignment.assignment import Assignment

        return Assignment(Source(setup.source))

    def read_here(job: _HandIn) -> _HandIn:
        from autograder.judge.judge import read

        return job[0], read(*job, assignment(), assignment().limits)

    def lost(job: _HandIn, error: WorkerLost) -> Judged:
        return own_fault(job[0], assignment().max_score, str(error)), None

    if scheduler:
        assignment()  # now, as threads that parse Python at the same time can break each other
    jobs: Sequence[_HandIn] = hand_ins
    return dispatch(
        setup, _grade, jobs, if_lost=lost, workers=workers, scheduler=scheduler, portable=read_here
    )


def _grade(judge: "Judge", job: _HandIn) -> Judged:
    return judge.grade_work(*job)
