"""Puts a hand-in into submitted/, and says when it came."""

import json
import shutil
import unicodedata
from dataclasses import dataclass, fields, replace
from datetime import datetime
from pathlib import Path

from autograder.course.course import Course
from autograder.course.stored import require_known_format, write_stored
from autograder.course.submitted_files import (
    PAPERWORK,
    RECEIPT,
    SECRET,
    TIMESTAMP,
    content_digest,
    small_file,
)
from autograder.course.times import UTC, from_stamp, to_stamp
from autograder.errors import UserError
from autograder.writing import write_atomic


@dataclass(frozen=True)
class Receipt:
    """How a hand-in arrived. It lies in the submission's folder, so the two move as one."""

    late: bool | None = None  # the LMS's own marker
    entry: str = ""  # the last folder taken from the exchange
    touched: int = 0  # that folder's latest change, in nanoseconds
    content: str = ""  # its digest


def valid_student_id(text: str) -> bool:
    """An id names a folder, and nbgrader puts it into pages and spreadsheets as it stands."""
    return (
        text == text.strip()
        and not any(unicodedata.category(c).startswith("C") or c in '/\\<>"`*?' for c in text)
        and 0 < len(text.encode()) <= 128
        and text[0] not in ".=+-@"
    )


def require_student_id(text: str) -> None:
    if not valid_student_id(text):
        raise UserError(f"{text!r} cannot be a student's id. Use letters and digits.")


def hand_in(
    course: Course,
    assignment: str,
    student: str,
    folder: Path,
    *,
    submitted: datetime | None,
    late: bool | None = None,
    origin: Receipt | None = None,
) -> bool:
    """Moves a safe, staged folder into submitted/, and keeps the version that it replaces.

    Returns whether the work changed. `origin` is given for a folder from the exchange.
    """
    require_student_id(student)
    target = course.submitted(student, assignment)
    if target.parent.is_symlink():
        raise UserError(f"{target.parent} is a link. Remove it and run again.")
    for name in PAPERWORK:
        if not (origin and name == SECRET):  # any other copy is the student's own claim
            _remove(folder / name)
    held = target.is_dir() and not target.is_symlink()
    same = held and content_digest(target) == content_digest(folder)
    receipt = origin or (read_receipt(target) if held else Receipt())
    if same:
        if secret := small_file(folder / SECRET):
            write_atomic(target / SECRET, secret)
        late = read_receipt(target).late if late is None else late
        write_paperwork(target, submitted, replace(receipt, late=late))
        shutil.rmtree(folder)
        return False
    write_paperwork(folder, submitted, replace(receipt, late=late))
    if target.exists() or target.is_symlink():
        earlier = course.state / "earlier" / student / assignment
        earlier.mkdir(parents=True, exist_ok=True)
        shutil.move(target, earlier / f"replaced-{datetime.now(UTC):%Y%m%dT%H%M%S.%fZ}")
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.move(folder, target)
    return True


def note_time(
    course: Course,
    assignment: str,
    student: str,
    *,
    submitted: datetime | None,
    late: bool | None = None,
) -> None:
    """Adds what was learnt later about a hand-in. None leaves what is known as it is."""
    if valid_student_id(student) and (folder := own_folder(course, assignment, student)):
        receipt = read_receipt(folder)
        write_paperwork(folder, submitted, receipt if late is None else replace(receipt, late=late))


def own_folder(course: Course, assignment: str, student: str) -> Path | None:
    """The student's folder in submitted/, unless it is absent or reached through a link."""
    folder = course.submitted(student, assignment)
    linked = folder.is_symlink() or folder.parent.is_symlink()
    return folder if not linked and folder.is_dir() else None


def submitted_at(folder: Path) -> datetime | None:
    """In submitted/ the timestamp is ours or the instructor's, never the student's."""
    return from_stamp((small_file(folder / TIMESTAMP) or b"").decode("utf-8-sig", "replace"))


def read_receipt(folder: Path) -> Receipt:
    try:
        stored = json.loads(small_file(folder / RECEIPT) or b"")
        require_known_format(folder / RECEIPT, stored["format"])
        return Receipt(*(stored[field.name] for field in fields(Receipt)))
    except (ValueError, KeyError, TypeError, RecursionError):
        return Receipt()


def write_paperwork(folder: Path, submitted: datetime | None, receipt: Receipt) -> None:
    if submitted and submitted != submitted_at(folder):
        write_atomic(folder / TIMESTAMP, to_stamp(submitted).encode())
    if receipt != read_receipt(folder):
        write_stored(folder / RECEIPT, vars(receipt))


def _remove(path: Path) -> None:
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)
