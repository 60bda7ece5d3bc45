"""A long list of numbers takes a short cut, to the same plain data as item by item."""

import numpy as np
import pytest

from autograder.kit.running.plain_data import MAX_ITEMS, MAX_NESTING, plain
from autograder.kit.running.wire import Opaque


@pytest.mark.parametrize("kind", [list, tuple])
@pytest.mark.parametrize(
    "last", [7, np.int64(7), np.int32(7), 2**63, -(2**63), True, 0.5, np.float32(0.5), None, "7"]
)
@pytest.mark.parametrize("first", [1, np.int64(1), 1.5, np.float64(1.5)])
def test_long_lists_are_converted_as_their_items_are(kind, first, last):
    items = kind([first] * 9 + [last])
    assert repr(plain(items)) == repr(kind(map(plain, items)))


def test_long_lists_count_against_the_limits():
    half, nested = [0] * (MAX_ITEMS // 2 - 2), [0.0] * 9
    for _ in range(MAX_NESTING - 1):
        nested = [nested]
    assert (plain([half, half]), plain(nested)) == ([half, half], nested)
    assert type(plain([half, half, [0] * 9])) is type(plain([nested])) is Opaque
