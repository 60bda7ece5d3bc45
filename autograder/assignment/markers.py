"""Finds the regions that students must not see, and refuses markers that would let one out."""

import re
from dataclasses import dataclass
from difflib import SequenceMatcher

from autograder.assignment.cells import SourceCell

SOLUTION = "SOLUTION"
MARK_SCHEME = "MARK SCHEME"
_NAMES = (SOLUTION, MARK_SCHEME, "HIDDEN TESTS")
_MARKER = re.compile(rf"(BEGIN|END) ({'|'.join(_NAMES)})")


@dataclass(frozen=True)
class Region:
    name: str
    begin: int  # the line numbers of its two markers
    end: int
    lines: tuple[str, ...]  # what lies between them

    @property
    def text(self) -> str:
        return "\n".join(self.lines).strip()


def regions(cell: SourceCell) -> list[Region]:
    found = []
    name, begin = "", 0
    for number, line in cell.numbered():
        marker = _marker(cell, number, line)
        if marker is None:
            continue
        if marker[1] == "BEGIN" and not name:
            name, begin = marker[2], number
        elif marker[0] == f"END {name}":
            between = cell.lines[begin - cell.line : number - cell.line - 1]
            found.append(Region(name, begin, number, between))
            name = ""
        elif name:
            problem = f"the BEGIN {name} on line {begin} is still open. Put END {name} first."
            raise cell.error(problem, number)
        else:
            raise cell.error(f"{marker[0]} closes nothing. Add BEGIN {marker[2]} above.", number)
    if name:
        raise cell.error(f"BEGIN {name} is never closed. Add END {name} in this cell.", begin)
    return found


def _marker(cell: SourceCell, number: int, line: str) -> re.Match[str] | None:
    is_remark = cell.kind == "markdown" or line.lstrip().startswith("#")
    if marker := _MARKER.search(line):
        # nbgrader takes any line that mentions a marker for one, and drops the rest of it.
        if not is_remark or re.search(r"\w", line.replace(marker[0], "", 1)):
            raise cell.error(f"{marker[0]} shares its line. Give it a line of its own.", number)
        if marker[2] not in (SOLUTION, MARK_SCHEME):
            raise cell.error("a notebook holds no tests. Move them to checks.py.", number)
    elif is_remark and (meant := _misspelt(line)):
        raise cell.error(f"this looks like a misspelt marker. Write {meant}.", number)
    return marker


def _misspelt(line: str) -> str | None:
    words = re.findall(r"[A-Z]+", line.upper())
    if not 1 <= len(words) <= 3:
        return None
    first = {"START": "BEGIN", "STOP": "END"}.get(words[0], words[0])
    for edge in ("BEGIN", "END"):
        for name in _NAMES:
            by_word = min(_likeness(first, edge), _likeness(" ".join(words[1:]), name))
            if by_word >= 0.75 or _likeness(" ".join(words), f"{edge} {name}") >= 0.95:
                return f"{edge} {name}"
    return None


def _likeness(one: str, other: str) -> float:
    return SequenceMatcher(None, one, other).ratio()
