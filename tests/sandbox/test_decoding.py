"""Whatever bytes a child sends, the judge gets a message or one of the channel's own errors."""

import contextlib
import json
import socket

from hypothesis import given, settings
from hypothesis import strategies as st

from autograder.kit import wire
from autograder.sandbox.channel import Channel, Closed, Garbled, TooLarge, frame

QUICK = settings(max_examples=300, derandomize=True, database=None, deadline=None)
TAGS = st.sampled_from(["array", "tuple", "dict", "made", "opaque", "handle", "other"])
ATOMS = st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=4)
ARRAYS = st.tuples(
    st.sampled_from(["<f8", "<i8", "|b1", "|O", ""]),
    st.lists(st.integers(-1, 3) | st.just(2**63) | ATOMS, max_size=3),
    st.sampled_from(["", "AAAAAAAAAAA=", "AQ==", "é", "A"]),
).map(lambda body: {"array": body})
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
@given(NEAR_MISSES)
def test_what_is_accepted_is_plain_data_that_can_be_sent_again(tree):
    message = received(framed(json.dumps(["outcome", tree]).encode()))
    assert message is None or wire.encode(received(frame(*message))) == wire.encode(message)


@QUICK
@given(st.integers(0, 70), st.integers(0, 3), st.binary(max_size=4))
def test_a_damaged_message_is_refused_or_is_still_a_message(place, cut, inserted):
    data = frame("outcome", wire.decode(b'{"array":["<f8",[1],"AAAAAAAAAAA="]}'), (1,))
    message = received(data[:place] + inserted + data[place + cut :])
    assert message is None or isinstance(message[0], str)


def test_deep_nesting_and_endless_digits_are_refused():
    assert received(framed(b"[" * 50_000)) is None
    assert received(framed(b'["outcome",' + b"[" * 100 + b"]" * 101)) is None
    assert received(framed(b'["outcome",' + b"9" * 50_000 + b"]")) is None
