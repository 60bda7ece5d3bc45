"""Our own JSON files in a course. Each says which format it is in."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from autograder.errors import UserError
from autograder.writing import write_atomic

FORMAT = 1  # of all that a course stores, the records' database too


def require_known_format(path: Path, version: object) -> None:
    """Reading a newer format as this one, and writing it back, could lose what it holds."""
    if isinstance(version, int) and version > FORMAT:
        raise UserError(
            f"{path} is in format {version}, from a newer autograder than this one, which reads "
            f"format {FORMAT}. Upgrade it."
        )


def read_stored(path: Path) -> dict[str, Any]:
    """Empty if the file has not been written yet."""
    if not path.exists():
        return {}
    try:
        stored = dict(json.loads(path.read_bytes()))
    except (ValueError, TypeError):
        raise UserError(f"{path} is damaged. Restore it from a backup of the course.") from None
    require_known_format(path, stored.get("format"))
    return stored


def write_stored(path: Path, values: Mapping[str, Any]) -> None:
    write_atomic(path, json.dumps({"format": FORMAT, **values}).encode())
