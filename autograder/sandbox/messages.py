"""What a student is told when the sandbox stops their code."""

import signal

from autograder.kit.limits import Limits

OUT_OF_MEMORY = 212  # the exit code of a child that has too little left to say so
STATEMENT_TOO_SLOW = "It ran for too long and was stopped."
NEVER_LOADED = (
    "Your file could not be loaded, because too many of its statements ran for too long or "
    "stopped Python."
)
GARBLED = "It interfered with the grader's connection to your code, so no result came back."
THREADS = "It started far too many threads."
OUT_OF_TIME = "The time allowed for grading the whole submission ran out before this finished."
STAND_IN = "It asked an earlier function for far more work than this exercise needs."


def slow_call(limits: Limits) -> str:
    return (
        f"It was still running after {limits.call_seconds:g} seconds. Look for a loop that never "
        "ends."
    )


def slow_exercise(limits: Limits) -> str:
    return f"It took more than {limits.exercise_seconds:g} seconds over all its cases together."


def blocked(function: str) -> str:
    return f"It needs `{function}`, which did not finish."


def stuck(function: str) -> str:
    return f"It was stuck in `{function[:80]}`, which had already failed to finish once."


def memory(limits: Limits) -> str:
    return f"It needed more than {limits.memory_mb} MB of memory."


def output(limits: Limits) -> str:
    return f"It printed more than {limits.output_mb} MB of text."


def reply(limits: Limits) -> str:
    return f"It returned more than {limits.reply_mb} MB of data, far more than was asked for."


def scratch(limits: Limits) -> str:
    return f"It wrote more than {limits.scratch_mb} MB of files, or too many of them."


def ended(code: int, limits: Limits) -> str:
    """`code` is the process's exit code: minus the number of a signal."""
    if code == OUT_OF_MEMORY:
        return memory(limits)
    if code == -9:
        return "It stopped Python, or Python was ended for using too much memory."
    if code < 0:
        return f"It crashed Python ({signal.strsignal(-code)})."
    return "It made Python exit."
