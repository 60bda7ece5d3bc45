"""Takes from a process everything that student code does not need, and says where it cannot."""

import contextlib
import ctypes
import os
import platform
import signal
import struct
import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING

from autograder.errors import UserError
from autograder.sandbox.confinement import readable_paths, seccomp, switch_user
from autograder.sandbox.confinement.syscalls import KNOWN_MACHINE, NUMBERS

if TYPE_CHECKING:
    from landlockpy import Ruleset

_PR_SET_PDEATHSIG = 1
_CAPABILITY_VERSION = 0x20080522
_CAP_DAC_READ_SEARCH = 1 << 2
MAX_OPEN_FILES = 256
# Libraries and threads reserve far more addresses than they use, so this only bounds page tables.
_SPARE_ADDRESSES = 64 << 30


def why_unconfinable() -> str | None:
    """None when this machine can confine student code."""
    if platform.system() != "Linux":
        return f"confinement needs Linux, and this is {platform.system() or 'another system'}"
    if not KNOWN_MACHINE:
        return f"confinement needs 64-bit Python on x86_64 or aarch64, not {platform.machine()}"
    if not _has_landlock():
        return "this kernel does not offer Landlock (Linux 5.13 or later, with Landlock enabled)"
    if not seccomp.available():
        return "this kernel does not offer seccomp filters"
    return None


def require_confinement() -> None:
    if why := why_unconfinable():
        raise UserError(
            f"Student code cannot be confined here: {why}. Grade on a recent Linux (a virtual "
            "machine will do; see docs/security.md), or pass --unconfined to let it run with "
            "your own access to files and the network."
        )


class Confinement:
    """Prepared once in the fork server, and entered by each child.

    With `user`, a child becomes that user, and takes whatever else the kernel offers.
    """

    def __init__(self, required: bool, hidden: Sequence[str], user: int | None) -> None:
        optional = user is not None and KNOWN_MACHINE
        self._user = user
        self._landlock = required or (optional and _has_landlock())
        self._seccomp = required or (optional and seccomp.available())
        self._readable = readable_paths.readable(hidden) if self._landlock else ([], [])
        self._rules: dict[str, Ruleset] = {}
        if self._seccomp:
            seccomp.fixed_rules()

    def prepare(self, scratch: str) -> None:
        """Scratch folders are emptied and used again, so that their rules can be too."""
        if not self._landlock or scratch in self._rules:
            return
        from landlockpy import AccessFS, Ruleset, Scope

        read = AccessFS.READ_FILE | AccessFS.READ_DIR
        write = AccessFS.WRITE_FILE | AccessFS.TRUNCATE
        make = AccessFS.MAKE_REG | AccessFS.MAKE_DIR | AccessFS.REFER
        remove = AccessFS.REMOVE_FILE | AccessFS.REMOVE_DIR
        rules = Ruleset(scoped=Scope.SIGNAL | Scope.ABSTRACT_UNIX_SOCKET)
        whole, listed = self._readable
        for path in whole:
            with contextlib.suppress(FileNotFoundError, PermissionError):
                rules.allow_path(path, read if path.is_dir() else AccessFS.READ_FILE)
        for path in listed:
            rules.allow_path(path, AccessFS.READ_DIR)
        rules.allow_path(os.devnull, AccessFS.READ_FILE | write)
        rules.allow_path(scratch, read | write | make | remove)
        self._rules[scratch] = rules

    def enter(self, scratch: str, keep: list[int]) -> None:
        """Closes every descriptor but those in `keep`."""
        parent = os.getppid()
        if self._user is not None:
            # Without seccomp, only a count of processes stands in the way of a fork bomb.
            keep = keep + switch_user.become(self._user, processes=None if self._seccomp else 64)
        die_with(parent)  # after the change of user, which would cancel it
        if self._landlock:
            self._rules[scratch].restrict()
            _drop_capabilities()
        for rules in self._rules.values():
            rules.close()
        if sys.platform != "win32":
            close_descriptors(keep)
        if self._seccomp:
            seccomp.install()


def die_with(parent: int) -> None:
    if sys.platform == "linux":
        seccomp.prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
        if os.getppid() != parent:
            os._exit(1)


def limit_resources(memory: int, file_size: int) -> None:
    """`memory` is in bytes, on top of what the process already holds."""
    if sys.platform == "win32":
        return
    import resource

    wanted = {
        resource.RLIMIT_CORE: 0,
        resource.RLIMIT_FSIZE: file_size,
        resource.RLIMIT_NOFILE: MAX_OPEN_FILES,
    }
    if sys.platform == "linux":
        with open("/proc/self/statm", "rb") as file:
            sizes = [int(pages) * resource.getpagesize() for pages in file.read().split()]
        wanted[resource.RLIMIT_AS] = sizes[0] + memory + _SPARE_ADDRESSES
        wanted[resource.RLIMIT_DATA] = (sizes[5] or sizes[0]) + memory  # gVisor reports no data
        # Should the whole machine run out, the kernel picks this process and not the judge.
        with contextlib.suppress(OSError), open("/proc/self/oom_score_adj", "wb") as score:
            score.write(b"1000")
    for kind, value in wanted.items():
        ceiling = resource.getrlimit(kind)[1]
        value = value if ceiling == resource.RLIM_INFINITY else min(value, ceiling)
        resource.setrlimit(kind, (value, value))


def close_descriptors(keep: Sequence[int]) -> None:
    """Closes all but `keep`, and points the standard three at the null device."""
    null = os.open(os.devnull, os.O_RDWR)
    for standard in {0, 1, 2} - set(keep):
        os.dup2(null, standard)
    try:  # the limit may be a billion, and an old system closes them one by one
        start, end = 3, max(map(int, os.listdir("/proc/self/fd"))) + 1
    except OSError:
        start, end = 3, os.sysconf("SC_OPEN_MAX")
    for kept in (*sorted(number for number in keep if number > 2), end):
        os.closerange(start, kept)
        start = kept + 1


def _has_landlock() -> bool:
    import landlockpy

    try:
        return landlockpy.supported()
    except OSError:  # a container's own filter may refuse the question
        return False


def _drop_capabilities() -> None:
    """Root keeps the right to read libraries that another user owns. Landlock still applies."""
    header = ctypes.create_string_buffer(struct.pack("Ii", _CAPABILITY_VERSION, 0))
    call, number = seccomp.libc().syscall, ctypes.c_long(NUMBERS["capset"])
    keeping = struct.pack("6I", _CAP_DAC_READ_SEARCH, _CAP_DAC_READ_SEARCH, 0, 0, 0, 0)
    if call(number, header, keeping) < 0:  # this process never had it
        seccomp.checked(call(number, header, bytes(len(keeping))))
