"""An assignment's exercises, questions and student notebook, stored so that no source need run."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from autograder.assignment.source import Source
from autograder.authoring.fill_in import answer_id
from autograder.course.course import Course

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
    def automatic_points(self) -> float:
        return sum(points for name, points in self.points.items() if name not in self.questions)


def marks(cell: CellNode) -> dict[str, Any]:
    about: dict[str, Any] = cell["metadata"].get("nbgrader", {})
    return about


def current_outline(course: Course, source: Source) -> Outline:
    """As the source stands now."""
    stored = course.records.outline(source.name)
    if stored and stored[0] == source.fingerprint():
        return Outline(**stored[1])
    from autograder.assignment.lesson import read_lesson
    from autograder.authoring.notebooks import student_notebook

    return Outline(student_notebook(source), {q.id: q.text for q in read_lesson(source).questions})


def graded_outline(course: Course, assignment: str) -> Outline:
    """As the assignment was last graded or released, which is what the gradebook follows."""
    source = course.source(assignment)
    stored = course.records.outline(assignment)
    return Outline(**stored[1]) if stored else current_outline(course, source)
