"""Everything that an assignment's `checks.py`, `mistakes.py` and `answers.py` are written with."""

from ..limits import Limits
from ..running.wire import Made
from .chance import (
    follows_rng,
    in_other_states,
    indices,
    parts,
    repeatable,
    require_fair_shuffle,
    require_shared_out,
    require_shuffled,
    surprising,
)
from .complaints import Complaint, Kind, require
from .rules import (
    Exercise,
    Experiment,
    Holds,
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
    "Complaint",
    "Exercise",
    "Experiment",
    "Holds",
    "Kind",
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
    "in_other_states",
    "indices",
    "is_round",
    "labels",
    "matches_reference",
    "mistake_of",
    "numbers",
    "parts",
    "randomness",
    "repeatable",
    "require",
    "require_fair_shuffle",
    "require_shared_out",
    "require_shuffled",
    "seeded_rng",
    "sizes",
    "surprising",
]
