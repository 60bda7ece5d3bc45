"""Reads a hand-in's files without following links, and tells when they have changed."""

import hashlib
import math
import os
import stat
from pathlib import Path

from autograder.kit.manifest import KIT_NAME
from autograder.kit.submission.walk import open_plain, walk

TIMESTAMP, SECRET, RECEIPT = "timestamp.txt", "submission_secret.txt", ".receipt.json"
PAPERWORK = (TIMESTAMP, SECRET, RECEIPT)  # about a submission, and no part of the work
_LARGEST_HASHED = 2**30


def small_file(path: Path) -> bytes | None:
    """The start of an ordinary file. None for a link, or for anything that cannot be read."""
    try:
        with open_plain(path) as file:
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
                with open_plain(folder / name) as file:
                    while block := file.read(2**20):
                        total.update(block)
            except OSError:
                total.update(b"unreadable")
    return total.hexdigest()[:32]


def digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="backslashreplace")).hexdigest()[:32]


def _work(folder: Path) -> list[tuple[str, os.stat_result]]:
    """Every file that could bear on a grade. The sandbox brings its own kit."""
    found = walk(
        str(folder),
        lambda path, is_folder: path == KIT_NAME if is_folder else path in PAPERWORK,
        most=math.inf,  # the reader tells the instructor of too many files, and of closed folders
    )
    return sorted((file.path, file.status) for file in found if not file.is_folder)
