"""Finds and reads the work in a hand-in, for the judge and for `pytest` alike."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any


class Unreadable(Exception):
    """No code could be read. The text names the cause and the next step."""


class Missing(Exception):
    """Nothing was handed in."""


@dataclass(frozen=True)
class Cell:
    kind: str  # "code", "markdown" or "raw"
    text: str
    metadata: Mapping[str, Any] = field(default_factory=dict)
    id: str = ""


@dataclass(frozen=True)
class Submission:
    """Holds no path, so that it can be sent to a machine that shares no folder."""

    file: str  # the file that was picked, relative to what was handed in
    cells: tuple[Cell, ...]  # without their outputs
    beside: Mapping[str, bytes] = field(default_factory=dict)  # own modules and data, by path
    notes: tuple[str, ...] = ()  # for the instructor, such as which of several files was picked

    @property
    def code(self) -> list[str]:
        return [cell.text for cell in self.cells if cell.kind == "code"]


def valid_text(text: str) -> str:
    """Code and file names can hold lone surrogates, which no file or database accepts."""
    return text.encode(errors="replace").decode()
