"""Messages of plain data between two processes, each framed by its length."""

import socket
import struct
from collections.abc import Callable
from typing import Any

from autograder.kit.running import wire

_LENGTH = struct.Struct("!I")
_CHUNK = 1 << 16
# Decoded, a byte of brackets or commas takes far more memory and time than a byte of an array.
_COST_OF_AN_ITEM = 8


class SandboxError(Exception):
    """The sandbox itself failed. This is never the student's fault."""


class Closed(Exception):
    """The other process has gone."""


class Garbled(Exception):
    """The other process sent something that is not the message expected."""


class TooLarge(Exception):
    """A message is over the limit."""


def frame(*message: Any) -> bytes:
    body = wire.encode(list(message))
    return _LENGTH.pack(len(body)) + body


def weight(data: bytes, start: int = _LENGTH.size) -> int:
    """What a message counts for against a limit. Its body begins at `start`."""
    return len(data) + _COST_OF_AN_ITEM * wire.items_in(data, start)


class Channel:
    """`waiting` is called before each transfer; it may set a timeout, or raise to give up."""

    def __init__(
        self, end: socket.socket, limit: int = 2**32, waiting: Callable[[], None] = lambda: None
    ) -> None:
        self.socket = end
        self.limit = limit
        self.received = 0
        self._waiting = waiting
        self._buffer = bytearray()

    def send(self, *message: Any) -> None:
        self.write(frame(*message))

    def write(self, data: bytes) -> None:
        rest = memoryview(data)
        while rest:
            self._waiting()
            try:
                rest = rest[self.socket.send(rest) :]
            except TimeoutError:
                continue
            except OSError as error:
                raise Closed from error

    def receive(self) -> list[Any]:
        (length,) = _LENGTH.unpack(self._read(_LENGTH.size))
        if length > self.limit:
            raise Garbled
        body = self._read(length)
        size = weight(body, 0)
        if size > self.limit:
            raise TooLarge
        self.received += size
        try:
            message = wire.decode(body)
        except wire.WireError as error:
            raise Garbled from error
        if type(message) is not list or not message or type(message[0]) is not str:
            raise Garbled
        return message

    def _read(self, count: int) -> bytes:
        while len(self._buffer) < count:
            self._waiting()
            try:
                chunk = self.socket.recv(_CHUNK)
            except TimeoutError:
                continue
            except OSError as error:
                raise Closed from error
            if not chunk:
                raise Closed
            self._buffer += chunk
        data = bytes(self._buffer[:count])
        del self._buffer[:count]
        return data
