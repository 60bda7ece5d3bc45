"""Bounded Hypothesis strategies that come in two styles.

Grading wants varied numbers with no coincidences, which hide mistakes. A message wants a few round
numbers. Each strategy here gives the first by default, and the second inside `drawing_as(round)`.
"""

import contextlib
import math
from collections.abc import Iterator
from contextvars import ContextVar

import numpy as np
from hypothesis import strategies as st

from ..running.wire import Made

ROUND = (0, 1, 2, 3, -1, -2, 0.5, -0.5, 0.1, 0.25, 0.9, 5, 10, -10, 0.01, 100, -100, 1000, -1000)
_style: ContextVar[tuple[bool, int]] = ContextVar("style", default=(False, 0))


@contextlib.contextmanager
def drawing_as(in_round_numbers: bool, seed: int) -> Iterator[None]:
    token = _style.set((in_round_numbers, seed))
    try:
        yield
    finally:
        _style.reset(token)


def is_round() -> bool:
    """Whether the case now being drawn should be small and made of round numbers."""
    return _style.get()[0]


def _salted(entropy: bytes) -> np.random.Generator:
    # Hypothesis always tries zeros first, which alone would be the same case in every course.
    return np.random.default_rng([_style.get()[1], *entropy])


_RANDOMNESS = st.shared(st.binary(min_size=6, max_size=6).map(_salted), key="mlkit.randomness")


def randomness() -> st.SearchStrategy[np.random.Generator]:
    """A generator to make the case's data with. To hand one to the function, see `generators`."""
    return _RANDOMNESS


@st.composite
def sizes(draw: st.DrawFn, low: int, high: int, smallest: int | None = None) -> int:
    """A whole number from `low` to `high`. In round numbers it may go down to `smallest`."""
    if is_round():
        return draw(st.integers(low if smallest is None else smallest, min(high, low + 2)))
    return int(draw(_RANDOMNESS).integers(low, high + 1))


@st.composite
def arrays(
    draw: st.DrawFn, shape: int | tuple[int, ...], low: float = -4, high: float = 6
) -> np.ndarray:
    """Floats from `low` to `high`, short enough to print. By default they are not centred."""
    if is_round():
        choices = st.sampled_from([x for x in ROUND if low <= x <= high] or [low, high])
        count = shape if isinstance(shape, int) else math.prod(shape)
        return np.array([draw(choices) for _ in range(count)], dtype=float).reshape(shape)
    decimals = 4 - math.floor(math.log10(high - low))
    values = draw(_RANDOMNESS).uniform(low, high, shape)
    return np.asarray(values.round(decimals).clip(low, high))


def numbers(low: float = -4, high: float = 6) -> st.SearchStrategy[float]:
    return arrays((), low, high).map(float)


@st.composite
def labels(draw: st.DrawFn, n: int, classes: int) -> np.ndarray:
    """`n` whole numbers from 0 to `classes - 1`."""
    if is_round():
        return np.array([draw(st.integers(0, classes - 1)) for _ in range(n)], dtype=np.int64)
    return draw(_RANDOMNESS).integers(0, classes, n)


def seeded_rng(seed: int) -> Made:
    """The argument `np.random.default_rng(seed)`."""
    return Made("np.random.default_rng", (seed,))


@st.composite
def generators(draw: st.DrawFn) -> Made:
    """An `rng` argument."""
    seed = draw(st.integers(0, 9)) if is_round() else draw(_RANDOMNESS).integers(10**6)
    return seeded_rng(int(seed))
