"""The calls that a lesson makes. While a submission is being loaded they return at once."""

import sys
from collections.abc import Callable
from typing import Any

silent = False


def start() -> None:
    """Say whether this environment has everything that the assignment needs."""
    if not silent:
        from ..manifest import report

        report()


def check(exercise: str) -> None:
    """Check one of your functions, by name, and show the verdict."""
    if not silent:
        from . import self_check

        self_check.check(exercise, sys._getframe(1).f_globals)


def experiment(function: Callable[..., Any]) -> None:
    """Run an experiment on your functions, draw what happens, and show the verdict."""
    if not silent:
        from . import self_check

        self_check.check(function.__name__, sys._getframe(1).f_globals)


def show(function: Callable[[], Any]) -> None:
    """Run an ungraded illustration and draw the panels it returns, or say what it waits for."""
    if not silent:
        from . import self_check

        self_check.show(function)


def finish() -> None:
    """Check everything, add up the points, and say what to hand in."""
    if not silent:
        from . import self_check

        self_check.finish(sys._getframe(1).f_globals)
