"""The plots and pasted pictures in a student's notebook, as images that can run nothing."""

import contextlib
import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from autograder.course.record.kept_work import MOST_MB
from autograder.kit.submission import Unreadable
from autograder.kit.submission.listing import folder_entries, with_zips_opened
from autograder.kit.submission.zips import ArchiveLimits

MOST, LARGEST = 40, 20_000_000  # pictures, and characters in all
_KINDS = ("image/png", "image/jpeg", "image/gif", "image/webp")
_INLINE = re.compile(r"data:(image/\w+);base64,([\w+/=]+)")


class SavedPicture(NamedTuple):
    address: str  # a data: URI
    beside: str  # the text of its cell
    is_pasted: bool


def saved_pictures(folder: Path, file: str) -> list[SavedPicture]:
    found: list[SavedPicture] = []
    room, limits = LARGEST, ArchiveLimits(file_mb=MOST_MB)
    # The notebook may be malformed in any way, and is then shown without its pictures.
    faults = (
        Unreadable,
        OSError,
        ValueError,
        TypeError,
        LookupError,
        AttributeError,
        RecursionError,
    )
    with contextlib.ExitStack() as stack, contextlib.suppress(*faults):
        if (folder / file).is_file():
            data = (folder / file).read_bytes()
        else:
            entries = with_zips_opened(folder_entries(folder, limits), limits, stack)
            data = {entry.path: entry for entry in entries}[file].read(None)
        for cell in json.loads(data)["cells"] if b"image" in data else ():
            for picture in _in_cell(cell):
                if len(found) < MOST and len(picture.address) <= room:
                    found.append(picture)
                    room -= len(picture.address)
    return found


def _in_cell(cell: Any) -> Iterator[SavedPicture]:
    text, is_pasted = "".join(cell.get("source", "")), cell.get("cell_type") != "code"
    bundles = [
        *(output.get("data", {}) for output in cell.get("outputs", ())),
        *cell.get("attachments", {}).values(),
        *({kind: data} for kind, data in (_INLINE.findall(text) if is_pasted else ())),
    ]
    for bundle in bundles:
        if kind := next((kind for kind in _KINDS if kind in bundle), None):
            data = "".join("".join(bundle[kind]).split())
            if re.fullmatch(r"[A-Za-z0-9+/=]+", data):
                yield SavedPicture(f"data:{kind};base64,{data}", text, is_pasted)
