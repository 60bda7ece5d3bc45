"""What student code may use while it is graded. An assignment sets `LIMITS` in its checks."""

from dataclasses import dataclass

MB = 1 << 20


@dataclass(frozen=True)
class Limits:
    """Seconds count time spent running or asleep, never time spent waiting for a busy machine."""

    call_seconds: float = 9  # one call of one function, or one experiment
    exercise_seconds: float = 60  # all the calls of one exercise
    statement_seconds: float = 5  # one top-level statement, while the file loads
    load_seconds: float = 10  # after this much loading, statements get a short time each
    memory_mb: int = 2048
    file_mb: int = 100  # any one file, handed in or written
    scratch_mb: int = 200
    output_mb: int = 100  # printed text, for one exercise
    reply_mb: int = 16  # the results of one call
