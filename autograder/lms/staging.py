"""Opens a download, and copies one student's files out of it into a folder of their own."""

import contextlib
import errno
import hashlib
import posixpath
import sys
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from autograder.errors import UserError
from autograder.kit.limits import MB
from autograder.kit.submission import HandedFile, Unreadable
from autograder.kit.submission.listing import file_entry
from autograder.kit.submission.walk import walk
from autograder.kit.submission.zips import ArchiveLimits, is_shadow, members
from autograder.lms.filenames import Label, without_resubmission_suffix
from autograder.writing import write_atomic

EACH = ArchiveLimits()  # for one student
# Sizes are limited student by student, so that nobody's files can have the download refused.
WHOLE = ArchiveLimits(files=1_000_000, total_mb=sys.maxsize)
_WEIGHT = {".ipynb": 2, ".zip": 2, ".py": 1}  # how likely a file is to be the work itself


@dataclass(frozen=True)
class Download:
    entries: list[HandedFile]
    made: str  # its newest file's date, good only for telling an older download from a newer


@dataclass
class Staged:
    read: list[HandedFile] = field(default_factory=list)
    superseded: list[HandedFile] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    is_whole: bool = True  # False when the work itself could not be read


@contextlib.contextmanager
def opened(path: Path) -> Iterator[Download]:
    """A zip, or the folder that a browser made of it."""
    if path.is_dir():
        yield _folder(path)
        return
    if not path.exists():
        raise UserError(f"There is no file {path}. Give the zip that the LMS downloaded.")
    with contextlib.ExitStack() as stack:
        try:
            found = stack.enter_context(members(path, WHOLE))
        except Unreadable as problem:
            cause = str(problem).rpartition(". ")[0]
            raise UserError(f"{cause}. Download the submissions again.") from None
        made = max(filter(None, (member.modified for member in found)), default=None)
        yield Download(found, made.isoformat() if made else "")


def stage(files: Sequence[tuple[Label, HandedFile]], folder: Path) -> Staged:
    staged, taken, room = Staged(), set[str](), EACH.total_mb * MB
    best_read = best_lost = -1
    folder.mkdir()
    # The work comes first when room runs out, and the latest upload has the first claim on a name.
    ordered = sorted(files, key=lambda f: (-_weight(f[0].file), -f[0].attachment, f[1].size))
    for count, (label, entry) in enumerate(ordered):
        names = _names(label)
        if names[0] in taken and _weight(label.file):
            staged.superseded.append(entry)
            continue
        try:
            if count >= EACH.files or entry.size > room:
                limits = f"{EACH.files:,} files and {EACH.total_mb} MB"
                raise Unreadable(f"{entry.path} is past one student's limit of {limits}.")
            # With the prefix gone, `ada_1_2_../x` would lead out of the folder.
            if any(part in ("", ".", "..") for name in names for part in name.split("/")):
                raise Unreadable(f"{entry.path} has a path that leads outside its folder.")
            data = entry.read(None)
            room -= entry.size
            written = [name for name in names if _write(folder / name, data)]
        except Unreadable as problem:
            staged.problems.append(str(problem))
            best_lost = max(best_lost, _weight(label.file))
            continue
        taken.update(written)
        if written:
            staged.read.append(entry)
            best_read = max(best_read, _weight(label.file))
        else:
            staged.superseded.append(entry)
    staged.is_whole = best_read >= max(best_lost, 0)
    return staged


def keep(entry: HandedFile, folder: Path) -> Path:
    """Copies a file that no submission takes. Raises Unreadable."""
    data = entry.read(None)
    name = posixpath.basename(entry.path).encode()[-150:].decode(errors="ignore")
    path = folder / f"{hashlib.sha256(data).hexdigest()[:8]}-{name}"
    if not path.exists():
        write_atomic(path, data)
    return path


def _names(label: Label) -> list[str]:
    """Code must get its own name back to be imported. A data file may be read by either."""
    plain = label.file if label.scheme == "moodle" else without_resubmission_suffix(label.file)
    return [plain] if _weight(plain) or plain == label.file else [plain, label.file]


def _weight(file: str) -> int:
    return _WEIGHT.get(posixpath.splitext(file)[1].lower(), 0)


def _write(path: Path, data: bytes) -> bool:
    """False when the name is taken or cannot be a file's."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("xb") as file:
            file.write(data)
    except OSError as error:
        if error.errno in (errno.EEXIST, errno.ENOTDIR, errno.EINVAL, errno.ENAMETOOLONG):
            return False
        raise
    return True


def _folder(root: Path) -> Download:
    entries, newest = [], 0.0
    try:
        for found in walk(str(root), most=WHOLE.files):
            shown = unicodedata.normalize("NFC", found.path)
            if not found.is_folder and not is_shadow(shown):
                entries.append(file_entry(found.place, shown, EACH.file_mb))
                newest = max(newest, found.status.st_mtime)
    except Unreadable:
        raise UserError(
            f"{root} holds over {WHOLE.files:,} files. Give the download alone."
        ) from None
    entries.sort(key=lambda entry: entry.path)
    return Download(entries, datetime.fromtimestamp(newest).isoformat(timespec="seconds"))
