"""Looks at and copies one folder of the exchange's inbox, which its owner may change at any time.

Everything is opened relative to a folder already open, and never through a link.
"""

import fnmatch
import hashlib
import os
import stat
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from autograder.course.submitted_files import READ_FLAGS
from autograder.kit.manifest import KIT_NAME
from autograder.writing import write_atomic

MOST_FILES, DEEPEST = 5000, 20
_AHEAD = 1 << 18  # bytes of each file


class Refused(Exception):
    """This folder cannot be collected. The text says why."""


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
    with _opened(entry, None, os.O_DIRECTORY) as top:
        status = os.fstat(top)
        inside = [found.st_ctime_ns for _, _, found in _limited(_walk(top, Path(), bounds))]
        return status.st_uid, max([status.st_ctime_ns, *inside])


def copy(entry: Path, owner: int, into: Path, kits: Path, bounds: Bounds) -> Copied:
    """A fault in `entry` raises Refused. A fault in writing, such as a full disk, is an OSError."""
    left_out, touched, room = [], 0, bounds.folder_bytes
    with _opened(entry, None, os.O_DIRECTORY) as top:
        if os.fstat(top).st_uid != owner:
            raise Refused("it was swapped for another while it was being collected")
        _read_ahead(top, bounds)
        for folder, path, status in _limited(_walk(top, Path(), bounds)):
            if stat.S_ISDIR(status.st_mode):
                touched = max(touched, status.st_ctime_ns)
                continue
            try:
                data, changed = _read(folder, path.name, status, owner, bounds)
            except Refused as why:
                left_out.append(f"{path} ({why})")
                continue
            touched, room = max(touched, changed), room - len(data)
            if room < 0:
                raise Refused(f"it holds more than {bounds.folder_bytes // 10**6} MB")
            (into / path).parent.mkdir(parents=True, exist_ok=True)
            if not (path.parts[0] == KIT_NAME and _share(data, into / path, kits)):
                (into / path).write_bytes(data)
        return Copied(max(touched, os.fstat(top).st_ctime_ns), left_out)


def _read_ahead(top: int, bounds: Bounds) -> None:
    """A hand-in is dozens of small files, which a disk fetches far sooner if asked for at once."""
    if sys.platform == "linux":
        for folder, path, status in _limited(_walk(top, Path(), bounds)):
            if stat.S_ISREG(status.st_mode):
                with suppress(Refused, OSError), _opened(path.name, folder) as descriptor:
                    os.posix_fadvise(descriptor, 0, _AHEAD, os.POSIX_FADV_WILLNEED)


def _read(
    folder: int, name: str, seen: os.stat_result, owner: int, bounds: Bounds
) -> tuple[bytes, int]:
    _require_own_file(seen, owner, bounds)
    with _opened(name, folder) as descriptor:
        _require_own_file(status := os.fstat(descriptor), owner, bounds)
        with open(descriptor, "rb", closefd=False) as file:
            data = file.read(status.st_size)
        return data, os.fstat(descriptor).st_ctime_ns  # after reading, so a late edit shows


def _require_own_file(status: os.stat_result, owner: int, bounds: Bounds) -> None:
    if not stat.S_ISREG(status.st_mode):
        raise Refused("a link" if stat.S_ISLNK(status.st_mode) else "not an ordinary file")
    if status.st_uid != owner:
        raise Refused("it belongs to someone else")
    if status.st_nlink > 1 and owner == os.getuid():  # it could be any file of the course's
        raise Refused("a hard link")
    if status.st_size > bounds.file_bytes:
        raise Refused(f"over {bounds.file_bytes // 10**6} MB")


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


_Found = Iterator[tuple[int, Path, os.stat_result]]


def _walk(folder: int, inside: Path, bounds: Bounds) -> _Found:
    if len(inside.parts) > DEEPEST or len(os.fsencode(inside)) > 1000:
        raise Refused("its folders are nested too deeply")
    try:
        with os.scandir(folder) as listing:
            for found in listing:
                if any(fnmatch.fnmatchcase(found.name, pattern) for pattern in bounds.ignored):
                    continue
                yield folder, inside / found.name, found.stat(follow_symlinks=False)
                if found.is_dir(follow_symlinks=False):
                    with _opened(found.name, folder, os.O_DIRECTORY) as child:
                        yield from _walk(child, inside / found.name, bounds)
    except OSError as error:
        raise Refused(f"it cannot be read: {error.strerror}") from None


def _limited(found: _Found) -> _Found:
    for count, item in enumerate(found):
        if count >= MOST_FILES:
            raise Refused(f"it holds more than {MOST_FILES} files")
        yield item


@contextmanager
def _opened(name: str | Path, folder: int | None, flags: int = 0) -> Iterator[int]:
    try:
        descriptor = os.open(name, READ_FLAGS | flags, dir_fd=folder)
    except NotADirectoryError:
        raise Refused("it is a link or a file, not a folder") from None
    except OSError as error:
        raise Refused(f"it cannot be read: {error.strerror}") from None
    try:
        yield descriptor
    finally:
        os.close(descriptor)
