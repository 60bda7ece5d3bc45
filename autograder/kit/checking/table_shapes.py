"""Tables of features, in the shapes on which array code goes wrong."""

from collections.abc import Callable

import numpy as np
from hypothesis import strategies as st

from ..running.runner import Args
from .rules import Cases, some
from .strategies import arrays, sizes

Table = st.SearchStrategy[np.ndarray]
Size = st.SearchStrategy[int]
ONE = st.just(1)
ROWS, COLUMNS = sizes(2, 12, smallest=1), sizes(2, 6, smallest=1)
_SIDE = st.shared(sizes(2, 5), key="square")


@st.composite
def tables(draw: st.DrawFn, rows: Size = ROWS, columns: Size = COLUMNS) -> np.ndarray:
    """A table `X` of shape (n, d)."""
    return draw(arrays((draw(rows), draw(columns))))


def every_table_shape(arguments: Callable[[Table], st.SearchStrategy[Args]]) -> Cases:
    """`arguments(table)` draws the arguments of one call around a table that it draws first."""
    return [
        arguments(tables()),
        some(arguments(tables(_SIDE, _SIDE)), 2),  # here a stray transpose raises no error
        some(arguments(tables(rows=ONE)), 4, edge="a single row"),
        some(arguments(tables(columns=ONE)), 4, edge="a single feature"),
    ]
