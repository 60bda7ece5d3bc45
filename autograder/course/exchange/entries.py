"""Looks at and reads one folder of the exchange's inbox, which its owner may change at any time.

Everything is opened relative to a folder already open, and never through a link.
"""

import fnmatch
import functools
import os
import re
import stat
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import cached_property

from autograder.course.record.kept_work import SECRET
from autograder.kit.submission import HandedFile, Unreadable
from autograder.kit.submission.walk import READ_FLAGS, Found, open_plain, walk

_AHEAD = 1 << 18  # bytes of each file


@dataclass(frozen=True)
class Bounds:
    ignored: Sequence[str]  # patterns for names
    file_bytes: int
    folder_bytes: int

    @cached_property
    def is_ignored(self) -> Callable[[str], object]:
        return re.compile("|".join(map(fnmatch.translate, self.ignored)) or "(?!)").match


def last_change(entry: str, bounds: Bounds) -> int:
    """When the folder or anything in it last changed, in nanoseconds.

    That is the status-change time, which the kernel sets and no user can.
    """
    with _opened(entry) as top:
        inside = [found.status.st_ctime_ns for found in _walk(top, bounds)]
        return max([os.fstat(top).st_ctime_ns, *inside])


@dataclass
class EntryReader:
    """Gives one folder's files, and afterwards knows when it last changed."""

    entry: str
    owner: int
    bounds: Bounds
    is_the_courses: Callable[[os.stat_result], bool]
    changed: int = 0
    secret: bytes = field(default=b"", repr=False)

    def files(self) -> Iterator[HandedFile]:
        """Each must be read before the next is asked for."""
        with _opened(self.entry) as top:
            if os.fstat(top).st_uid != self.owner:
                raise Unreadable("it was swapped for another while it was being collected")
            _read_ahead(top, self.bounds)
            for found in _walk(top, self.bounds):
                self.changed = max(self.changed, found.status.st_ctime_ns)
                if found.path == SECRET:
                    with suppress(Unreadable):
                        self.secret = self._read(found, 4096)
                elif not found.is_folder:
                    size = min(found.status.st_size, self.bounds.file_bytes)
                    yield HandedFile(found.path, size, functools.partial(self._read, found))
            self.changed = max(self.changed, os.fstat(top).st_ctime_ns)

    def _read(self, found: Found, most: int | None) -> bytes:
        try:
            self._require_own_file(found.status)
            with open_plain(found.place, found.folder) as file:
                self._require_own_file(status := os.fstat(file.fileno()))
                data = file.read(min(most or status.st_size, found.status.st_size))
                # The time is taken after reading, so that a late edit shows.
                self.changed = max(self.changed, os.fstat(file.fileno()).st_ctime_ns)
                return data
        except OSError as error:
            raise Unreadable(f"{found.path} (it cannot be read: {error.strerror})") from None
        except Unreadable as why:
            raise Unreadable(f"{found.path} ({why})") from None

    def _require_own_file(self, status: os.stat_result) -> None:
        if not stat.S_ISREG(status.st_mode):
            raise Unreadable("a link" if stat.S_ISLNK(status.st_mode) else "not an ordinary file")
        if status.st_uid != self.owner:
            raise Unreadable("it belongs to someone else")
        # A backup makes hard links too, and those are harmless.
        if status.st_nlink > 1 and self.owner == os.getuid() and self.is_the_courses(status):
            raise Unreadable("a hard link to a file of the course")
        if status.st_size > self.bounds.file_bytes:
            raise Unreadable(f"over {self.bounds.file_bytes // 10**6} MB")


def _read_ahead(top: int, bounds: Bounds) -> None:
    """A hand-in is dozens of small files, which a disk fetches far sooner if asked for at once."""
    if sys.platform == "linux":
        for found in _walk(top, bounds):
            if stat.S_ISREG(found.status.st_mode):
                with suppress(OSError):
                    descriptor = os.open(found.place, READ_FLAGS, dir_fd=found.folder)
                    try:
                        os.posix_fadvise(descriptor, 0, _AHEAD, os.POSIX_FADV_WILLNEED)
                    finally:
                        os.close(descriptor)


def _walk(top: int, bounds: Bounds) -> Iterator[Found]:
    def refuse(folder: str, error: OSError) -> None:
        raise Unreadable(f"it cannot be read: {error.strerror}")

    return walk(top, lambda path, _: bool(bounds.is_ignored(path.rpartition("/")[2])), refuse)


@contextmanager
def _opened(entry: str) -> Iterator[int]:
    try:
        descriptor = os.open(entry, READ_FLAGS | os.O_DIRECTORY)
    except NotADirectoryError:
        raise Unreadable("it is a link or a file, not a folder") from None
    except OSError as error:
        raise Unreadable(f"it cannot be read: {error.strerror}") from None
    try:
        yield descriptor
    finally:
        os.close(descriptor)
