"""Walks a hand-in's folder and opens its files, never through a link."""

import errno
import os
import stat
from collections.abc import Callable, Iterator
from typing import BinaryIO, NamedTuple

from . import Unreadable

MOST_FILES, DEEPEST, LONGEST_PATH = 5000, 50, 1000
# Windows has only the last. Without the second, opening a named pipe would never return.
READ_FLAGS = sum(getattr(os, flag, 0) for flag in ("O_NOFOLLOW", "O_NONBLOCK", "O_BINARY"))


class Found(NamedTuple):
    path: str  # from the top, with forward slashes
    status: os.stat_result
    place: str  # what to open: a name in `folder`, or without one a whole path
    folder: int | None  # a descriptor that stays open until the walk moves on

    @property
    def is_folder(self) -> bool:
        return stat.S_ISDIR(self.status.st_mode)


def walk(
    top: str | int,
    skip: Callable[[str, bool], bool] = lambda path, is_folder: False,
    on_error: Callable[[str, OSError], None] = lambda folder, error: None,
    most: float = MOST_FILES,
) -> Iterator[Found]:
    """Every file and folder under `top`. Raises Unreadable on meeting more than `most`.

    If `top` is a descriptor, each folder is opened from the one above it, so that an owner who
    swaps it for a link during the walk gains nothing.
    """
    met = 0

    def listed(folder: str | int, inside: str) -> Iterator[Found]:
        nonlocal met
        if inside.count("/") > DEEPEST or len(os.fsencode(inside)) > LONGEST_PATH:
            raise OSError(errno.ENAMETOOLONG, "its folders are nested too deeply")
        with os.scandir(folder) as entries:
            for entry in entries:
                if (met := met + 1) > most:
                    raise Unreadable(f"It holds over {most:,} files. Hand in only the work.")
                path, is_folder = inside + entry.name, entry.is_dir(follow_symlinks=False)
                if not skip(path, is_folder):
                    opened = folder if isinstance(folder, int) else None
                    yield Found(path, entry.stat(follow_symlinks=False), entry.path, opened)
                    yield from entered(entry.path, opened, f"{path}/") if is_folder else ()

    def entered(place: str | int, above: int | None, inside: str) -> Iterator[Found]:
        try:
            if above is None:
                yield from listed(place, inside)
                return
            descriptor = os.open(str(place), READ_FLAGS | os.O_DIRECTORY, dir_fd=above)
            try:
                yield from listed(descriptor, inside)
            finally:
                os.close(descriptor)
        except OSError as error:
            on_error(inside, error)

    return entered(top, None, "")


def open_plain(place: str | os.PathLike[str], folder: int | None = None) -> BinaryIO:
    """An ordinary file, even if it was swapped for a link or a pipe after it was listed."""
    descriptor = os.open(place, READ_FLAGS, dir_fd=folder)
    if not stat.S_ISREG(os.fstat(descriptor).st_mode):
        os.close(descriptor)
        raise OSError(errno.EINVAL, "not an ordinary file", place)
    return open(descriptor, "rb")
