"""Whatever bytes a child sends, the judge gets a message or one of the channel's own errors."""

import contextlib
import json
import socket

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra import numpy as hnp

from autograder.kit.running import wire
from autograder.sandbox.calls.channel import Channel, Closed, Garbled, TooLarge, frame, weight

QUICK = settings(max_examples=300, derandomize=True, database=None, deadline=None)
TAGS = st.sampled_from(["<f8", "tuple", "dict", "made", "opaque", "handle", "other"])
ATOMS = st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=4)
ARRAYS = st.dictionaries(
    st.sampled_from(["<f8", "<i8", "|b1", "|O", ""]),
    st.lists(st.integers(-1, 3) | st.just(2**63) | ATOMS, max_size=3),
    min_size=1,
    max_size=1,
)
KEYS = st.text(max_size=4) | st.integers(-9, 9) | st.sampled_from(["tuple", "<f8"])
PLAIN = st.recursive(
    st.none()
    | st.booleans()
    | st.integers(-(2**63), 2**63)
    | st.floats()
    | st.text()
    | st.builds(wire.Opaque, st.text())
    | st.builds(wire.Handle, st.integers(0, 9))
    | hnp.arrays(
        st.sampled_from(["?", "<i8", "<f4", "<f8"]),
        hnp.array_shapes(min_dims=0, min_side=0, max_side=3),
    ),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.lists(inner, max_size=3).map(tuple)
        | st.dictionaries(KEYS, inner, max_size=3)
        | st.builds(wire.Made, st.text(max_size=4), st.tuples(inner))
    ),
    max_leaves=8,
)
NEAR_MISSES = st.recursive(
    ATOMS | ARRAYS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(TAGS, inner, max_size=2),
    max_leaves=8,
)


def received(data):
    ours, theirs = socket.socketpair()
    with ours, theirs:
        theirs.sendall(data)
        theirs.shutdown(socket.SHUT_WR)
        with contextlib.suppress(Closed, Garbled, TooLarge):
            return Channel(ours, limit=10**6).receive()
    return None


def framed(body):
    return len(body).to_bytes(4, "big") + body


@QUICK
@given(NEAR_MISSES, st.sampled_from([0, 1, 8, 16, 24]))
def test_what_is_accepted_is_plain_data_that_can_be_sent_again(tree, size):
    message = received(framed(json.dumps(["outcome", tree]).encode() + b"\n" + bytes(size)))
    assert message is None or wire.encode(received(frame(*message))) == wire.encode(message)


@QUICK
@given(st.integers(0, 70), st.integers(0, 3), st.binary(max_size=4))
def test_a_damaged_message_is_refused_or_is_still_a_message(place, cut, inserted):
    data = frame("outcome", np.zeros(1), (1,))
    message = received(data[:place] + inserted + data[place + cut :])
    assert message is None or isinstance(message[0], str)


def test_deep_nesting_and_endless_digits_are_refused():
    def outcome(text):
        return received(framed(b'["outcome",' + text + b"]\n"))

    assert outcome(b"[[9]]") == ["outcome", [[9]]]
    assert outcome(b"[" * 50_000) is None
    assert outcome(b"[" * 100 + b"]" * 100) is None
    assert outcome(b'{"tuple":[' * 100 + b"]}" * 100) is None
    assert outcome(b"9" * 50_000) is outcome(b"9" * 30) is None
    assert outcome(b'{"<f8":[0,9999999999]}') is outcome(b'{"<f8":[9999999999]}') is None


@QUICK
@given(PLAIN)
def test_plain_data_arrives_as_it_was_sent(value):
    with np.printoptions(floatmode="unique"):
        assert repr(received(frame("outcome", value))) == repr(["outcome", value])


def test_an_array_in_any_layout_arrives_in_order_and_can_be_written_to():
    table = np.arange(12, dtype=">i2").reshape(3, 4)
    _, flags, found = received(frame("outcome", np.array([True]), table.T[::2]))
    found += 1
    assert (flags.tolist(), found.tolist()) == ([True], (table.T[::2] + 1).tolist())


def test_a_recording_that_is_cut_anywhere_is_refused():
    data = wire.encode([1, np.array([True, False]), np.arange(2.0), np.array([True])])
    for size in range(len(data)):
        with pytest.raises(wire.WireError):
            wire.decode(data[:size])


def test_the_bytes_of_an_array_are_not_weighed_as_items():
    commas = np.frombuffer(b",[" * 400_000, "<i8")
    assert weight(frame("outcome", commas)) < 801_000
    assert weight(frame("outcome", [0] * 100_000)) > 10**6
