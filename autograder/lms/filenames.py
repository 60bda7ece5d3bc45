"""How Canvas and Moodle name the files of a bulk download, and those that they take back."""

import itertools
import posixpath
import re
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from autograder.course.record.facts import Arrival

Scheme = Literal["canvas", "anonymous", "moodle"]  # the second is Canvas's too

_MOODLE = re.compile(
    r"(?:^|/)(?P<name>[^/]*?)_(?P<number>[0-9]+)_assignsubmission_[a-z0-9]+(?:_?/|_)(?P<file>.+)",
    re.DOTALL,
)
_BLACKBOARD = re.compile(r"_attempt_\d{4}(-\d\d){5}[_.]")
_UUID = "[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}"
_LONGEST_NAME = 255
_ID = "[1-9][0-9]{0,18}"
# A text entry or a link is no attachment, and has no id of its own.
_REST = rf"_(?:(?P<attachment>{_ID})_(?P<file>.+)|(?P<entry>(?:text|link)\.html))"
_CANVAS = re.compile(rf"(?P<late>_late)?_(?P<number>{_ID}){_REST}", re.I | re.DOTALL)
_ANONYMOUS = re.compile(rf"(?P<late>late_)?anon_(?P<number>[a-z0-9]{{5}}){_REST}", re.I | re.DOTALL)


@dataclass(frozen=True)
class Label:
    """What its name says about a file in a download."""

    scheme: Scheme
    number: str  # Canvas's user id or anonymous id, or Moodle's participant id
    name: str  # from Canvas, the last and first names run together
    file: str  # as the student named it
    attachment: int = 0  # Canvas's file id, which grows with every upload
    late: bool | None = None  # Moodle's names do not say


def labels(paths: Sequence[str], canvas_ids: Collection[str] = ()) -> list[Label | None]:
    """One for each path of a download; None where the path names nobody."""
    moodle = [_moodle(path) for path in paths]
    wrapper = posixpath.commonprefix([path[: path.rfind("/") + 1] for path in paths])
    readings = [_canvas(path[wrapper.rfind("/") + 1 :]) for path in paths]
    # By a vote, so that one oddly named file cannot change how all the others are read.
    if sum(map(bool, moodle)) >= sum(map(bool, readings)):
        return moodle
    # Canvas itself takes the first two numbers for the ids. Only a known id overrules that.
    return [
        next((label for label in found if label.number in canvas_ids), found[0]) if found else None
        for found in readings
    ]


def other_service(paths: Sequence[str], found: Sequence[Label | None]) -> str:
    """Why these names, though they can be read as Canvas's, come from somewhere else."""
    if sum(bool(_BLACKBOARD.search(path)) for path in paths) * 2 > len(paths):
        return "is named as Blackboard names submissions"
    uploads = [label for label in found if label and label.attachment]
    # Canvas would have renamed the second, so the number that seems a student's is not.
    repeated = Counter((label.number, label.file) for label in uploads)
    if sum(count for count in repeated.values() if count > 1) * 2 > len(uploads):
        [((_, file), _)] = repeated.most_common(1)
        return f"is not Canvas's, or one student would have several files called {file!r}"
    return ""


def without_resubmission_suffix(file: str) -> str:
    """Canvas renames a second `a.py` to `a-1.py`, and from the eighth adds a UUID."""
    return re.sub(rf"(?<=[^/])(-{_UUID}|-[0-9]{{1,2}})+(?=(\.\w+)+$)", "", file)


def kind_of(scheme: Scheme, assignment: str) -> str:
    """The kind of id in a name. Only Canvas's user id holds from one assignment to the next."""
    return scheme if scheme == "canvas" else f"{scheme}:{assignment}"


def label_of(arrival: Arrival, file: str) -> Label:
    kind, _, number = arrival.who.partition("/")
    scheme: Any = kind.partition(":")[0]
    return Label(scheme, number, arrival.name, file, arrival.attachment, arrival.late)


def upload_name(label: Label) -> str | None:
    """The path by which the service knows whose feedback a file is. None if it has no way."""
    # Both services split the name at underscores and count or search the parts.
    name = " ".join(re.sub(r"[^\w .'-]|_", " ", label.name).strip(" .").split())
    if label.scheme == "moodle":
        return f"{name or 'Participant'}_{label.number}_assignsubmission_file_/{label.file}"
    if not label.attachment:
        return None
    parts = ["anon" if label.scheme == "anonymous" else name.replace(" ", "")]
    if not parts[0] or parts[0].isdigit():
        parts[0] = f"student{parts[0]}"
    if label.late:
        parts.insert(0 if label.scheme == "anonymous" else 1, "LATE")
    return "_".join([*parts, label.number, str(label.attachment), label.file])


def _moodle(path: str) -> Label | None:
    found = _MOODLE.search(path)
    return Label("moodle", found["number"], found["name"], found["file"]) if found else None


def _canvas(path: str) -> list[Label]:
    """Every way to read the name: digits in a student's or a file's name can pass for ids."""
    starts = [0, *(slash.end() for slash in re.finditer("/", path))]
    for start, end in itertools.pairwise([*starts, len(path)]):
        if found := _ANONYMOUS.fullmatch(path, start):
            return [_label("anonymous", "", found)]
        readings: dict[int, Label] = {}
        for at in range(start, min(end, start + _LONGEST_NAME)):
            if path[at] == "_" and (found := _CANVAS.fullmatch(path, at)):
                readings.setdefault(found.start("number"), _label("canvas", path[start:at], found))
        if readings:
            first = min(readings)
            # Further along lies the student's own file name, which may say anything.
            run = re.compile("[0-9_]*").match(path, first)
            return [label for at, label in readings.items() if run and at < run.end()]
    return []


def _label(scheme: Scheme, name: str, found: re.Match[str]) -> Label:
    file, attachment = found["file"] or found["entry"], int(found["attachment"] or 0)
    return Label(scheme, found["number"], name, file, attachment, bool(found["late"]))
