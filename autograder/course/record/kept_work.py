"""A copy of every hand-in, in a folder named by the hash of its files."""

import errno
import filecmp
import hashlib
import os
import posixpath
import shutil
import stat
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from autograder.course.record.facts import Files
from autograder.kit.limits import MB, Limits
from autograder.kit.manifest import KIT_NAME
from autograder.kit.submission import HandedFile, Missing, Submission, Unreadable, valid_text
from autograder.kit.submission.walk import MOST_FILES, walk

TIMESTAMP, SECRET = "timestamp.txt", "submission_secret.txt"
PAPERWORK = (TIMESTAMP, SECRET, ".receipt.json")  # about a hand-in, and no part of the work
MOST_MB = 500
_MOST_LISTED = 10
_WEIGHT = {".ipynb": 2, ".zip": 2, ".py": 1}
_BAD_NAME = (errno.EEXIST, errno.EISDIR, errno.ENOTDIR, errno.EINVAL, errno.ENAMETOOLONG)


def weight(path: str) -> int:
    """How likely a file is to be the work itself."""
    return _WEIGHT.get(posixpath.splitext(path)[1].lower(), 0)


def digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="backslashreplace")).hexdigest()[:32]


class KeptWork:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._listings: dict[str, list[tuple[str, bool]]] = {}
        self._last_kit: tuple[dict[str, bytes], str] = ({}, "")

    def folder(self, work: str) -> Path:
        return self._folder / work

    def keep(self, who: str, files: Iterable[HandedFile], most_mb: int = MOST_MB) -> Files:
        """Everyone hands the kit back, so it is kept apart from the work, and once."""
        work: dict[str, bytes] = {}
        kit: dict[str, bytes] = {}
        left_out, room, best_read, best_lost = [], most_mb * MB, -1, -1
        try:
            for file in files:
                if file.path in PAPERWORK:
                    continue
                is_kit = file.path.startswith(f"{KIT_NAME}/")
                try:
                    if len(work) + len(kit) >= MOST_FILES or file.size > room:
                        limits = f"{MOST_FILES:,} files and {most_mb} MB"
                        raise Unreadable(f"{file.path} is past one student's limit of {limits}.")
                    (kit if is_kit else work)[file.path] = file.read(None)
                    room -= file.size
                    best_read = max(best_read, -1 if is_kit else weight(file.path))
                except Unreadable as why:
                    left_out.append(valid_text(str(why)))
                    best_lost = max(best_lost, -1 if is_kit else weight(file.path))
        except Unreadable as why:  # the folder itself
            left_out, best_lost = [valid_text(str(why)), *left_out], len(_WEIGHT)
        is_whole = best_read >= best_lost
        if kit and kit != self._last_kit[0]:
            self._last_kit = kit, self._put(kit)
        name = self._put(work, "" if is_whole else left_out[0])
        return Files(who, name, self._last_kit[1] if kit else "", left_out[:_MOST_LISTED], is_whole)

    def read(self, work: str, assignment: str, functions: Sequence[str]) -> Submission:
        """Work that has been graded, as the judge read it. It has no cells if it cannot be."""
        from autograder.kit.submission.reader import read_submission

        try:
            return read_submission(
                self.folder(work), assignment, functions, Limits(file_mb=MOST_MB)
            )
        except (Unreadable, Missing):
            return Submission("", ())

    def is_part_of(self, work: str, other: str) -> bool:
        """Whether all of one's files are in the other, unchanged."""
        ours, theirs = self.folder(work), self.folder(other)
        if not (ours.is_dir() and theirs.is_dir()):
            return False
        paths = [path for path, is_folder in self._listing(work, False) if not is_folder]
        return filecmp.cmpfiles(ours, theirs, paths, shallow=False)[0] == paths

    def copy_out(self, files: Files, into: Path) -> None:
        """Fills a new folder. The kit's files are read-only links to the one copy."""
        into.mkdir()
        for name, is_shared in ((files.work, False), (files.kit, True)):
            source = self.folder(name)
            for path, is_folder in self._listing(name, remember=is_shared) if name else ():
                if is_folder:
                    os.mkdir(f"{into}/{path}")
                elif not (is_shared and _linked(f"{source}/{path}", f"{into}/{path}")):
                    shutil.copyfile(f"{source}/{path}", f"{into}/{path}")

    def _listing(self, name: str, remember: bool) -> list[tuple[str, bool]]:
        if name in self._listings:
            return self._listings[name]
        found = walk(str(self.folder(name)), most=float("inf"))
        listing = [(entry.path, entry.is_folder) for entry in found]
        return self._listings.setdefault(name, listing) if remember else listing

    def _put(self, files: Mapping[str, bytes], salt: str = "") -> str:
        total = hashlib.sha256(salt.encode())
        for path in sorted(files):
            total.update(repr((path, stat.S_IFREG, len(files[path]))).encode())
            total.update(files[path])
        target = self.folder(name := total.hexdigest()[:32])
        if not target.exists():
            draft = self.folder("draft")
            shutil.rmtree(draft, ignore_errors=True)
            draft.mkdir(parents=True)
            for path, data in files.items():
                _write(draft, path, data)
            draft.rename(target)
        return name


def _write(folder: Path, path: str, data: bytes) -> None:
    """An archive can hold names that no folder can, such as a file and a folder of one name."""
    try:
        if "/" in path:
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
        with open(folder / path, "xb", opener=lambda p, flags: os.open(p, flags, 0o444)) as file:
            file.write(data)
    except OSError as error:
        if error.errno not in _BAD_NAME:
            raise
        stem = hashlib.sha256(os.fsencode(path)).hexdigest()[:8]
        _write(folder, stem + posixpath.splitext(path)[1][:10], data)


def _linked(original: str, link: str) -> bool:
    try:
        os.link(original, link)
    except OSError:  # not every file system has hard links, and none has them without limit
        return False
    return True
