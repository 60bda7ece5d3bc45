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
# These are completed with `format(limits)`.
SLOW_CALL = (
    "It was still running after {0.call_seconds:g} seconds. Look for a loop that never ends."
)
SLOW_EXERCISE = "It took more than {0.exercise_seconds:g} seconds over all its cases together."
MEMORY = "It needed more than {0.memory_mb} MB of memory."
OUTPUT = "It printed more than {0.output_mb} MB of text."
REPLY = "It returned more than {0.reply_mb} MB of data, far more than was asked for."
SCRATCH = "It wrote more than {0.scratch_mb} MB of files, or too many of them."
# And these with the name of a function.
BLOCKED = "It needs `{0}`, which did not finish."
STUCK = "It was stuck in `{0:.80}`, which had already failed to finish once."


def ended(code: int, limits: Limits) -> str:
    """`code` is the process's exit code: minus the number of a signal."""
    if code == OUT_OF_MEMORY:
        return MEMORY.format(limits)
    if code == -9:
        return "It stopped Python, or Python was ended for using too much memory."
    if code < 0:
        return f"It crashed Python ({signal.strsignal(-code)})."
    return "It made Python exit."
