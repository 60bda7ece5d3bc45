"""Checks for the quiz: 8 automatic points."""

import numpy as np
from hypothesis import strategies as st

from mlkit.checking import arrays, experiment, matches_reference, require
from mlkit.plots import Panel, Series

double = matches_reference(st.tuples(arrays(3)), points=4)
negate = matches_reference(st.tuples(arrays(3)), points=3)


def ones(rng):
    return {"start": np.ones(1)}


def curve(values, data):
    return [Panel("Growth", "n", "value", [Series("", [1, 2, 3], values)])]


@experiment(points=1, data=ones, plot=curve)
def growth(values, data):
    """The values grow."""
    require(values[0] < values[2], "The values should grow.")
