"""Starts a new assignment as a copy of a small one that works."""

import os
import re
import tempfile
from pathlib import Path

from autograder.assignment.source import nearest_solutions
from autograder.authoring.build import TEMPLATES
from autograder.errors import UserError

_NAME = re.compile(r"[A-Za-z][A-Za-z0-9_-]{0,49}")
# Where a folder of the same name would be ours, or one of nbgrader's own assignments.
_NEIGHBOURS = ("solutions", "assignments", "source", "release")


def new(name: str) -> None:
    if not _NAME.fullmatch(name):
        raise UserError(
            f"{name!r} cannot name an assignment. Use a letter, then up to 49 letters, digits, "
            "underscores or hyphens."
        )
    solutions = nearest_solutions() or Path.cwd() / "solutions"
    if not solutions.is_dir():
        raise UserError("There is no solutions folder here. Run this in a course or a checkout.")
    for neighbour in _NEIGHBOURS:
        for path in solutions.parent.glob(f"{neighbour}/*"):
            if path.name.casefold() == name.casefold():  # some file systems ignore case
                raise UserError(f"{os.path.relpath(path)} already exists. Choose another name.")
    title = re.sub("[_-]", " ", name[0].upper() + name[1:])
    with tempfile.TemporaryDirectory(dir=solutions, prefix=".new-") as scratch:
        draft = Path(scratch, name)
        draft.mkdir()
        for template in (TEMPLATES / "new").glob("*.txt"):
            text = template.read_text(encoding="utf-8").replace("{{title}}", title)
            (draft / template.stem).write_bytes(text.encode())
        draft.rename(solutions / name)
    print(f"Made {os.path.relpath(solutions / name)}. Edit its four files, then run:")
    print(f"  autograder audit {name}\n  autograder build {name}")
