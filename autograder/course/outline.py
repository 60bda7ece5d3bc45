"""An assignment's exercises, questions and student notebook, stored so that no source need run."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from autograder.assignment.source import Source
from autograder.authoring.fill_in import answer_id
from autograder.kit.submission import Cell

CellNode = dict[str, Any]


@dataclass(frozen=True)
class Outline:
    notebook: dict[str, Any]  # the student version, which holds no answer and no rubric
    questions: dict[str, str]  # the text of each written question, by id

    @cached_property
    def cells(self) -> dict[str, CellNode]:
        """The cells that nbgrader knows, by their ids."""
        known = (cell for cell in self.notebook["cells"] if "grade_id" in marks(cell))
        return {marks(cell)["grade_id"]: cell for cell in known}

    @cached_property
    def points(self) -> dict[str, float]:
        """Of exercises and questions alike."""
        graded = ((name, marks(cell)) for name, cell in self.cells.items())
        return {name: about["points"] for name, about in graded if about.get("grade")}

    @cached_property
    def answer_cells(self) -> dict[str, str]:
        """The exercise or question that each of a student's cells answers, by the cell's id."""
        functions = {answer_id(name): name for name in self.points if answer_id(name) in self.cells}
        return functions | {name: name for name in self.questions}

    @cached_property
    def exercises(self) -> dict[str, float]:
        """The points of the functions and experiments."""
        return {name: points for name, points in self.points.items() if name not in self.questions}

    @cached_property
    def functions(self) -> list[str]:
        return [name for name in self.answer_cells.values() if name not in self.questions]

    @cached_property
    def released(self) -> list[Cell]:
        cells = self.notebook["cells"]
        return [Cell(c["cell_type"], c["source"], c["metadata"], c["id"]) for c in cells]

    def to_json(self) -> dict[str, Any]:
        return {"notebook": self.notebook, "questions": self.questions}


def marks(cell: CellNode) -> dict[str, Any]:
    about: dict[str, Any] = cell["metadata"].get("nbgrader", {})
    return about


def read_outline(source: Source) -> Outline:
    from autograder.assignment.lesson import read_lesson
    from autograder.authoring.notebooks import student_notebook

    return Outline(student_notebook(source), {q.id: q.text for q in read_lesson(source).questions})
