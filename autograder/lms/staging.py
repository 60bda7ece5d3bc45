"""Opens a download, and gives each student's files their own names back."""

import contextlib
import hashlib
import posixpath
import sys
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path

from autograder.course.record.kept_work import weight
from autograder.errors import UserError
from autograder.kit.submission import HandedFile, Unreadable
from autograder.kit.submission.listing import file_entry
from autograder.kit.submission.walk import walk
from autograder.kit.submission.zips import ArchiveLimits, is_shadow, members
from autograder.lms.filenames import Label, without_resubmission_suffix
from autograder.writing import write_atomic

EACH = ArchiveLimits()  # for one student
# Sizes are limited student by student, so that nobody's files can have the download refused.
WHOLE = ArchiveLimits(files=1_000_000, total_mb=sys.maxsize)
Parcel = Sequence[tuple[Label, HandedFile]]  # one student's files


@dataclass(frozen=True)
class Download:
    entries: list[HandedFile]
    made: str  # its newest file's date, good only for telling an older download from a newer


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


def renamed(parcel: Parcel) -> tuple[list[HandedFile], list[HandedFile]]:
    """The files under the student's own names, and those that a later upload supersedes."""
    named: dict[str, HandedFile] = {}
    superseded = []
    # The work comes first when room runs out, and the latest upload has the first claim on a name.
    for label, entry in sorted(
        parcel, key=lambda f: (-weight(f[0].file), -f[0].attachment, f[1].size)
    ):
        names = [name for name in _names(label) if name not in named]
        # With the prefix gone, `ada_1_2_../x` would lead out of the folder.
        if any(part in ("", ".", "..") for name in names for part in name.split("/")):
            why = f"{entry.path} has a path that leads outside its folder."
            named[label.file] = HandedFile.refused(label.file, why)
        elif names:
            named |= {name: replace(entry, path=name) for name in names}
        else:
            superseded.append(entry)
    return list(named.values()), superseded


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
    return [plain] if weight(plain) or plain == label.file else [plain, label.file]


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
