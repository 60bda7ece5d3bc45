"""The written questions of a source, with their model answers and rubrics."""

import re
import shlex
from collections.abc import Sequence
from dataclasses import dataclass

from autograder.assignment.cells import SourceCell
from autograder.assignment.markers import MARK_SCHEME, SOLUTION, regions

_EXAMPLE = '`# %% [markdown] question="some_id" points=2`'


@dataclass(frozen=True)
class Question:
    id: str
    text: str
    points: float
    model_answer: str
    rubric: str


def questions_by_line(cells: Sequence[SourceCell]) -> dict[int, Question]:
    """Each question, by the line on which the cell for its answer starts."""
    found: dict[int, Question] = {}
    for place, cell in enumerate(cells):
        if cell.kind != "markdown" or not re.search(r"question|points", cell.options):
            continue
        name, points = _header(cell)
        asked = cells[place - 1]
        if place == 0 or asked.kind != "markdown" or asked.line in found or not asked.text:
            raise cell.error(f"nothing asks {name!r}. Ask it in a markdown cell just above.")
        text = asked.text.replace(f"{{points:{name}}}", points_text(points))
        found[cell.line] = Question(name, text, points, *_staff_text(cell))
    return found


def points_text(points: float) -> str:
    return f"{points:g} point{'' if points == 1 else 's'}"


def _header(cell: SourceCell) -> tuple[str, float]:
    try:
        options = dict(word.split("=") for word in shlex.split(cell.options))
        name, points = options["question"], float(options["points"])
    except (ValueError, KeyError):
        raise cell.error(f"a question needs an id and points. Write {_EXAMPLE}.") from None
    if not 0 < points < float("inf"):
        raise cell.error(f"a question's points must be above 0. Write {_EXAMPLE}.")
    return name, points


def _staff_text(cell: SourceCell) -> tuple[str, str]:
    """The model answer and the rubric. Students get none of the cell, so it may hold no more."""
    found = regions(cell)
    texts = []
    for name, what in ((SOLUTION, "model answer"), (MARK_SCHEME, "rubric")):
        texts.append("\n\n".join(region.text for region in found if region.name == name))
        if not texts[-1].strip():
            raise cell.error(f"there is no {what}. Put one between BEGIN {name} and END {name}.")
    for number, line in cell.numbered():
        if line.strip() and not any(region.begin <= number <= region.end for region in found):
            problem = "this line is outside the markers. Move it inside, or to the cell above."
            raise cell.error(problem, number)
    return texts[0], texts[1]
