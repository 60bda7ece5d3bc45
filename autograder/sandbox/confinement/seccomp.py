"""A seccomp filter that refuses every system call which Landlock cannot make safe.

It lists what is allowed, so a call that a later kernel adds is refused too.
"""

import ctypes
import errno
import functools
import os
import struct
from collections.abc import Iterable

from autograder.sandbox.confinement.syscalls import ARCHITECTURE, HARMLESS, NUMBERS

_LOAD, _AND, _IF_EQUAL, _IF_ABOVE, _RETURN = 0x20, 0x54, 0x15, 0x25, 0x06
_NUMBER_AT, _ARCHITECTURE_AT, _ARGUMENTS_AT = 0, 4, 16
_ALLOW, _FAIL_WITH = 0x7FFF0000, 0x00050000
_REFUSE = _FAIL_WITH | errno.EPERM
_PR_SET_SECCOMP, _PR_SET_NO_NEW_PRIVS, _MODE_FILTER = 22, 38, 2

_THREAD = 0x10000 | 0x400  # CLONE_THREAD, and CLONE_FILES so that the judge sees every open file
_SHARED, _ANONYMOUS = 0x01, 0x20
_ACCESS_MODE, _TRUNCATE = 0o3, 0o1000
_STREAM = 1
# TCGETS, TIOCGWINSZ, FIONREAD, FIONBIO, FIONCLEX and FIOCLEX.
_IOCTLS = (0x5401, 0x5413, 0x541B, 0x5421, 0x5450, 0x5451)
# Duplicates, flags and locks. Not F_SETOWN, which aims signals, nor leases.
_FCNTLS = (*range(8), 1030)


def prctl(option: int, *values: int) -> None:
    arguments = (ctypes.c_ulong(value) for value in (*values, 0, 0, 0, 0)[:4])
    checked(libc().prctl(option, *arguments))


@functools.cache
def libc() -> ctypes.CDLL:
    return ctypes.CDLL(None, use_errno=True)


def checked(result: int) -> None:
    if result < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))


def available() -> bool:
    """A kernel with filters complains of the null address, and one without of the request."""
    try:
        prctl(_PR_SET_SECCOMP, _MODE_FILTER, 0)
    except OSError as error:
        return error.errno == errno.EFAULT
    return False


def install() -> None:
    """Filters the calling thread, and the threads that it starts, for good."""
    program = b"".join(
        (
            _step(_LOAD, _ARCHITECTURE_AT),
            _step(_IF_EQUAL, ARCHITECTURE, then=1),
            _step(_RETURN, _REFUSE),
            _step(_LOAD, _NUMBER_AT),
            _rule("kill", 0, [os.getpid()]),
            _rule("tgkill", 0, [os.getpid()]),
            fixed_rules(),
            _step(_RETURN, _REFUSE),
        )
    )
    steps = ctypes.create_string_buffer(program)
    header = ctypes.create_string_buffer(
        struct.pack("HP", len(program) // 8, ctypes.addressof(steps))
    )
    prctl(_PR_SET_NO_NEW_PRIVS, 1)
    prctl(_PR_SET_SECCOMP, _MODE_FILTER, ctypes.addressof(header))


@functools.cache
def fixed_rules() -> bytes:
    # Landlock does not see an open for neither reading nor writing, nor, before its third version,
    # the truncation of a file that is opened for reading.
    writing = [os.O_WRONLY, os.O_RDWR]
    modes = [os.O_RDONLY, *writing, *(mode | _TRUNCATE for mode in writing)]
    missing = _step(_RETURN, _FAIL_WITH | errno.ENOSYS)
    rules = [
        _rule("open", 1, modes, mask=_ACCESS_MODE | _TRUNCATE),
        _rule("openat", 2, modes, mask=_ACCESS_MODE | _TRUNCATE),
        # Shared anonymous memory counts against no limit.
        _rule("mmap", 3, [0, _SHARED, _ANONYMOUS], mask=_SHARED | _ANONYMOUS),
        _rule("clone", 0, [_THREAD], mask=_THREAD),
        # A filter cannot read these calls' flags. The C library falls back on the two above.
        _when("clone3", missing),
        _when("openat2", missing),
        # It also falls back from a recent call only when told that there is no such thing.
        _step(_IF_ABOVE, max(NUMBERS.values()), otherwise=1) + missing,
        _rule("ioctl", 1, _IOCTLS),
        _rule("fcntl", 1, _FCNTLS),
        # asyncio needs a pair. A stream, unlike a datagram socket, can reach only its twin.
        _rule("socketpair", 1, [_STREAM], mask=0xF),
        # Limits may be read and never set, so the pointer to new ones must be null.
        _when("prlimit64", _unless_zero(_ARGUMENTS_AT + 20) + _one_of(2, [0])),
    ]
    count = len(HARMLESS)
    rules += [
        _step(_IF_EQUAL, number, then=count - place)
        for place, number in enumerate(HARMLESS.values())
    ]
    return b"".join(rules) + _step(_RETURN, _REFUSE) + _step(_RETURN, _ALLOW)


def _step(code: int, value: int, then: int = 0, otherwise: int = 0) -> bytes:
    return struct.pack("HBBI", code, then, otherwise, value)


def _when(name: str, body: bytes) -> bytes:
    if name not in NUMBERS:
        return b""
    return _step(_IF_EQUAL, NUMBERS[name], otherwise=len(body) // 8) + body


def _rule(name: str, argument: int, values: Iterable[int], mask: int = 0xFFFFFFFF) -> bytes:
    return _when(name, _one_of(argument, values, mask))


def _one_of(argument: int, values: Iterable[int], mask: int = 0xFFFFFFFF) -> bytes:
    """Allows the call if the low half of that argument, masked, is among the values."""
    steps = [_step(_LOAD, _ARGUMENTS_AT + 8 * argument), _step(_AND, mask)]
    steps += [_step(_IF_EQUAL, value, otherwise=1) + _step(_RETURN, _ALLOW) for value in values]
    return b"".join(steps) + _step(_RETURN, _REFUSE)


def _unless_zero(offset: int) -> bytes:
    return _step(_LOAD, offset) + _step(_IF_EQUAL, 0, then=1) + _step(_RETURN, _REFUSE)
