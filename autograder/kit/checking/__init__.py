"""Everything that an assignment's checks, mistakes and answers are written with."""

from ..limits import Limits
from ..running.wire import Made
from .chance import follows_rng, in_other_states, repeatable, require_even, surprising
from .comparing import indices, parts
from .complaints import Complaint, Kind, require
from .rules import (
    Exercise,
    Experiment,
    Holds,
    Matches,
    answer_of,
    experiment,
    fixed,
    holds,
    matches_reference,
    mistake_of,
    some,
)
from .shuffles import (
    require_every_order,
    require_fair_parts,
    require_fair_shuffle,
    require_fresh_batches,
    require_shared_out,
    require_shuffled,
)
from .strategies import arrays, generators, is_round, labels, numbers, randomness, seeded_rng, sizes
from .student import Student
from .table_shapes import every_table_shape, tables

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
    "every_table_shape",
    "experiment",
    "fixed",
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
    "require_even",
    "require_every_order",
    "require_fair_parts",
    "require_fair_shuffle",
    "require_fresh_batches",
    "require_shared_out",
    "require_shuffled",
    "seeded_rng",
    "sizes",
    "some",
    "surprising",
    "tables",
]
