"""Writes files whole or not at all, and zips that are the same every time."""

import io
import os
import re
import stat
import zipfile
from collections.abc import Collection, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path

from autograder.errors import UserError

FORMULA = r"\s*[=+\-@＝＋－＠]|[\t\r]"  # how one starts, in a spreadsheet


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Gives a file to write, which takes the place of `path` only if the block ends well."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{os.getpid()}.part")
    try:
        yield draft
        os.replace(draft, path)
    except OSError as error:
        if error.filename in (None, str(draft)):
            error.filename = str(path)
        raise
    finally:
        draft.unlink(missing_ok=True)


def write_atomic(path: Path, data: bytes) -> None:
    with replacing(path) as draft:
        draft.write_bytes(data)


def output(path: Path) -> AbstractContextManager[Path]:
    """As `replacing`, for a path that the user named: a link, pipe or device is written through."""
    if path.is_dir():
        raise UserError(f"{path} is a folder. Name a file to write.")
    is_special = path.is_symlink() or (path.exists() and not path.is_file())
    return nullcontext(path) if is_special else replacing(path)


def write_output(path: Path, data: bytes) -> None:
    with output(path) as target:
        target.write_bytes(data)


def inert_cell(cell: str) -> str:
    """So that a spreadsheet does not take it for a formula."""
    cell = cell.replace("\0", "")
    return "'" + cell if re.match(FORMULA, cell) else cell


def zipped(files: Mapping[str, bytes], executable: Collection[str] = ()) -> bytes:
    """The same bytes for the same files, on any system and on any day."""
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name in sorted(files):
            entry = zipfile.ZipInfo(name)
            entry.create_system = 3  # Unix, so that the modes count
            entry.external_attr = (stat.S_IFREG | (0o755 if name in executable else 0o644)) << 16
            archive.writestr(entry, files[name], zipfile.ZIP_DEFLATED)
    return data.getvalue()
