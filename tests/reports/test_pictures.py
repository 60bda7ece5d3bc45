"""One set of axes draws every student's plots, and keeps nothing from one to the next."""

from hypothesis import given, settings
from hypothesis import strategies as st

from autograder.kit.plots import Panel, Series, to_text
from autograder.reports import pictures

NUMBERS = st.sampled_from([0, 1, 2, 0.5, -3, 1e-7, 4e9, 1000.001, float("nan")])
STYLES = st.sampled_from(["line", "dashed", "points", "joined", "bars", "rule"])


@st.composite
def series(draw):
    points = draw(st.lists(st.tuples(NUMBERS, NUMBERS), max_size=4))
    x, y = ([point[axis] for point in points] for axis in (0, 1))
    return Series(draw(st.sampled_from(["", "a", "b"])), x, y, draw(STYLES))


PANELS = st.builds(
    Panel,
    *[st.sampled_from(["", "loss"])] * 3,
    st.lists(series(), max_size=3),
    st.booleans(),
    st.booleans(),
    st.none() | st.just((0.5, 7)),
)


def drawn(panel):
    return pictures._picture.__wrapped__(to_text([panel]))


@settings(max_examples=40, derandomize=True, database=None, deadline=None)
@given(PANELS, PANELS)
def test_a_picture_does_not_depend_on_the_one_before(before, panel):
    pictures._canvas.cache_clear()
    alone = drawn(panel)
    drawn(before)
    assert drawn(panel) == alone
