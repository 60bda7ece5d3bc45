"""Everything that an assignment's `checks.py`, `mistakes.py` and `answers.py` are written with."""

from ..limits import Limits
from ..wire import Made
from .chance import follows_rng, indices, parts, require_fair_shuffle, surprising
from .complaints import require
from .rules import (
    Exercise,
    Experiment,
    Matches,
    answer_of,
    experiment,
    holds,
    matches_reference,
    mistake_of,
)
from .strategies import arrays, generators, is_round, labels, numbers, randomness, seeded_rng, sizes
from .student import Student

__all__ = [
    "Exercise",
    "Experiment",
    "Limits",
    "Made",
    "Matches",
    "Student",
    "answer_of",
    "arrays",
    "experiment",
    "follows_rng",
    "generators",
    "holds",
    "indices",
    "is_round",
    "labels",
    "matches_reference",
    "mistake_of",
    "numbers",
    "parts",
    "randomness",
    "require",
    "require_fair_shuffle",
    "seeded_rng",
    "sizes",
    "surprising",
]
