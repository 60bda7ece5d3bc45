"""Looks at and copies one folder of the exchange's inbox, which its owner may change at any time.

Everything is opened relative to a folder already open, and never through a link.
"""

import fnmatch
import hashlib
import os
import posixpath
import stat
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from autograder.kit.manifest import KIT_NAME
from autograder.kit.submission import Unreadable
from autograder.kit.submission.walk import READ_FLAGS, Found, open_plain, walk
from autograder.writing import write_atomic

_AHEAD = 1 << 18  # bytes of each file


@dataclass(frozen=True)
class Bounds:
    ignored: Sequence[str]  # patterns for names
    file_bytes: int
    folder_bytes: int


@dataclass(frozen=True)
class Copied:
    touched: int
    left_out: list[str]


def survey(entry: Path, bounds: Bounds) -> tuple[int, int]:
    """The folder's owner, and when it or anything in it last changed, in nanoseconds.

    That is the status-change time, which the kernel sets and no user can.
    """
    with _opened(entry) as top:
        status = os.fstat(top)
        inside = [found.status.st_ctime_ns for found in _walk(top, bounds)]
        return status.st_uid, max([status.st_ctime_ns, *inside])


def copy(entry: Path, owner: int, into: Path, kits: Path, bounds: Bounds) -> Copied:
    """A fault in `entry` raises Unreadable. One in writing, such as a full disk, is an OSError."""
    left_out, touched, room = [], 0, bounds.folder_bytes
    with _opened(entry) as top:
        if os.fstat(top).st_uid != owner:
            raise Unreadable("it was swapped for another while it was being collected")
        _read_ahead(top, bounds)
        for found in _walk(top, bounds):
            if found.is_folder:
                touched = max(touched, found.status.st_ctime_ns)
                continue
            path = Path(found.path)
            try:
                data, changed = _read(found, owner, bounds)
            except Unreadable as why:
                left_out.append(f"{path} ({why})")
                continue
            touched, room = max(touched, changed), room - len(data)
            if room < 0:
                raise Unreadable(f"it holds more than {bounds.folder_bytes // 10**6} MB")
            (into / path).parent.mkdir(parents=True, exist_ok=True)
            if not (path.parts[0] == KIT_NAME and _share(data, into / path, kits)):
                (into / path).write_bytes(data)
        return Copied(max(touched, os.fstat(top).st_ctime_ns), left_out)


def _read_ahead(top: int, bounds: Bounds) -> None:
    """A hand-in is dozens of small files, which a disk fetches far sooner if asked for at once."""
    if sys.platform == "linux":
        for found in _walk(top, bounds):
            if stat.S_ISREG(found.status.st_mode):
                with suppress(OSError), open_plain(found.place, found.folder) as file:
                    os.posix_fadvise(file.fileno(), 0, _AHEAD, os.POSIX_FADV_WILLNEED)


def _read(found: Found, owner: int, bounds: Bounds) -> tuple[bytes, int]:
    _require_own_file(found.status, owner, bounds)
    try:
        with open_plain(found.place, found.folder) as file:
            _require_own_file(status := os.fstat(file.fileno()), owner, bounds)
            # The time is taken after reading, so that a late edit shows.
            return file.read(status.st_size), os.fstat(file.fileno()).st_ctime_ns
    except OSError as error:
        raise Unreadable(f"it cannot be read: {error.strerror}") from None


def _require_own_file(status: os.stat_result, owner: int, bounds: Bounds) -> None:
    if not stat.S_ISREG(status.st_mode):
        raise Unreadable("a link" if stat.S_ISLNK(status.st_mode) else "not an ordinary file")
    if status.st_uid != owner:
        raise Unreadable("it belongs to someone else")
    if status.st_nlink > 1 and owner == os.getuid():  # it could be any file of the course's
        raise Unreadable("a hard link")
    if status.st_size > bounds.file_bytes:
        raise Unreadable(f"over {bounds.file_bytes // 10**6} MB")


def _share(data: bytes, target: Path, kits: Path) -> bool:
    """Every student hands the kit back, so each distinct file of it is stored once."""
    original = kits / hashlib.sha256(data).hexdigest()
    if not original.exists():
        write_atomic(original, data)
        original.chmod(0o444)
    with suppress(OSError):  # not every file system has hard links
        os.link(original, target)
        return True
    return False


def _walk(top: int, bounds: Bounds) -> Iterator[Found]:
    def is_ignored(path: str, is_folder: bool) -> bool:
        return any(fnmatch.fnmatchcase(posixpath.basename(path), p) for p in bounds.ignored)

    def refuse(folder: str, error: OSError) -> None:
        raise Unreadable(f"it cannot be read: {error.strerror}")

    return walk(top, is_ignored, refuse)


@contextmanager
def _opened(entry: Path) -> Iterator[int]:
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
