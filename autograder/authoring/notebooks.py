"""Turns a source into the staff's notebook and, through nbgrader, into the student's."""

import hashlib
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

import nbformat
from jupytext.cell_metadata import text_to_metadata
from jupytext.magics import uncomment_magic
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell
from nbgrader.preprocessors import ClearSolutions, ComputeChecksums, LockCells

from autograder.assignment.assignment import Assignment
from autograder.assignment.questions import points_text
from autograder.assignment.roles import Part
from autograder.assignment.source import Source
from autograder.authoring.fill_in import answer_id
from autograder.authoring.release_checks import releasable_lesson

METADATA = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python"},
}
# A brace after a letter or a brace is LaTeX, as in \text{points}.
_POINTS = re.compile(r"(?<![\w}])\{points(?::([^{}\n]*))?\}")
# nbgrader allows a mark scheme only in a task cell, or where it is cleared with the solution.
_STAFF_ANSWER = """=== BEGIN SOLUTION ===

{0.model_answer}

=== BEGIN MARK SCHEME ===

{0.rubric}

=== END MARK SCHEME ===

=== END SOLUTION ==="""


def source_notebook(source: Source) -> NotebookNode:
    """The notebook with its answers and nbgrader's metadata, as nbgrader's source/ holds it."""
    parts = releasable_lesson(source).parts
    points = _points(source, parts)
    cells, seen = [], Counter[str]()
    for part in parts:
        if part.question:
            cell = new_markdown_cell(_STAFF_ANSWER.format(part.question))
        elif part.cell.kind == "markdown":
            cell = new_markdown_cell(_with_points(part, points))
        else:  # in the percent format, IPython's magics are comments
            cell = new_code_cell("\n".join(uncomment_magic(part.cell.text.split("\n"))))
        options = text_to_metadata(part.cell.options, allow_title=True)[1]
        tags = {"tags": options["tags"]} if "tags" in options else {}
        cell.metadata = nbformat.from_dict(tags | _grading(part, points))
        cells.append(cell)
        if part.role == "given":  # named by its text, so that an edit renames no other cell
            seen[cell.source] += 1
            cell.id = hashlib.sha256(f"{seen[cell.source]} {cell.source}".encode()).hexdigest()[:12]
        else:
            cell.id = cell.metadata.nbgrader.grade_id
    metadata = nbformat.from_dict(METADATA)
    return NotebookNode(nbformat=4, nbformat_minor=5, metadata=metadata, cells=cells)


def student_notebook(source: Source) -> NotebookNode:
    """What `nbgrader generate_assignment` makes of the source notebook.

    Its other steps concern outputs, headers and hidden tests, none of which a source can have.
    """
    notebook, resources = source_notebook(source), dict[str, Any]()
    for step in (LockCells, ClearSolutions, ComputeChecksums):
        notebook, resources = step().preprocess(notebook, resources)
    return notebook


def notebook_bytes(notebook: NotebookNode) -> bytes:
    return f"{nbformat.writes(notebook)}\n".encode()


def _points(source: Source, parts: Sequence[Part]) -> dict[str, float]:
    """By exercise and by question, with the total of the automatic points under ''."""
    exercises = Assignment(source).exercises
    points = {name: float(exercise.points) for name, exercise in exercises.items()}
    written = {part.name: part.question.points for part in parts if part.question}
    return points | written | {"": sum(points.values())}


def _with_points(part: Part, points: Mapping[str, float]) -> str:
    for number, line in part.cell.numbered():
        for name in _POINTS.findall(line):
            if name not in points:
                problem = f"no exercise or question is called {name!r}. Correct the name."
                raise part.cell.error(problem, number)
    return _POINTS.sub(
        lambda found: points_text(points[found[1]]) if found[1] else f"{points['']:g}",
        part.cell.text,
    )


def _grading(part: Part, points: Mapping[str, float]) -> dict[str, Any]:
    if part.role == "given":
        return {}
    graded, solution = part.role != "answer", part.role in ("answer", "question")
    metadata = {
        "schema_version": 3,
        "grade_id": part.name if graded else answer_id(part.name),
        "grade": graded,
        "solution": solution,
        "locked": not solution,
        "task": False,
    }
    return {"nbgrader": metadata | ({"points": points[part.name]} if graded else {})}
