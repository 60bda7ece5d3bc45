"""Reads a hand-in's files without following links, and tells when they have changed."""

import hashlib
import os
import stat
from pathlib import Path
from typing import BinaryIO

from autograder.kit.manifest import KIT_NAME

# Windows has neither flag. Without the second, opening a named pipe would never return.
READ_FLAGS = os.O_RDONLY | getattr(os, "O_NOFOLLOW", 0) | getattr(os, "O_NONBLOCK", 0)

TIMESTAMP, SECRET, RECEIPT = "timestamp.txt", "submission_secret.txt", ".receipt.json"
PAPERWORK = (TIMESTAMP, SECRET, RECEIPT)  # about a submission, and no part of the work
_LARGEST_HASHED = 2**30


def small_file(path: Path) -> bytes | None:
    """The start of an ordinary file. None for a link, or for anything that cannot be read."""
    try:
        with _open_plain(path) as file:
            return file.read(4096)
    except OSError:
        return None


def signature(folder: Path) -> str:
    """Changes when any of the work is touched, and costs no reading."""
    marks = [(name, s.st_size, s.st_mtime_ns, s.st_ctime_ns, s.st_ino) for name, s in _work(folder)]
    return digest(repr(marks))


def content_digest(folder: Path) -> str:
    """Changes only when the work does: not when it is copied, moved or handed in again."""
    total = hashlib.sha256()
    for name, status in _work(folder):
        total.update(repr((name, stat.S_IFMT(status.st_mode), status.st_size)).encode())
        if stat.S_ISREG(status.st_mode) and status.st_size < _LARGEST_HASHED:
            try:
                with _open_plain(folder / name) as file:
                    while block := file.read(2**20):
                        total.update(block)
            except OSError:
                total.update(b"unreadable")
    return total.hexdigest()[:32]


def digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="backslashreplace")).hexdigest()[:32]


def _open_plain(path: Path) -> BinaryIO:
    descriptor = os.open(path, READ_FLAGS | getattr(os, "O_BINARY", 0))
    if not stat.S_ISREG(os.fstat(descriptor).st_mode):
        os.close(descriptor)
        raise OSError(f"{path} is not an ordinary file")
    return open(descriptor, "rb")


def _work(folder: Path) -> list[tuple[str, os.stat_result]]:
    """Every file that could bear on a grade. The sandbox brings its own kit."""
    found, pending = [], [""]
    while pending:
        inside = pending.pop()
        try:
            with os.scandir(os.path.join(folder, inside)) as entries:
                for entry in entries:
                    name = inside + entry.name
                    if entry.is_dir(follow_symlinks=False):
                        pending += [name + "/"] * (name != KIT_NAME)
                    elif name not in PAPERWORK:
                        found.append((name, entry.stat(follow_symlinks=False)))
        except OSError:
            continue  # the reader tells the instructor about it
    return sorted(found)
