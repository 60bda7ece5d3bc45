"""Enters an assignment's cells in the gradebook, even after grades exist, as nbgrader will not."""

import json
from typing import Any

from sqlalchemy import text

from autograder.course.course import Course
from autograder.course.gradebook.rows import Listing, connection
from autograder.course.outline import Outline, marks
from autograder.errors import UserError

# nbgrader sums scores through these keys and indexes none of them, so without these its own
# export and formgrader take time that grows with the square of the class.
_INDEXES = (
    ("grade", "notebook_id"),
    ("comment", "notebook_id"),
    ("submitted_notebook", "assignment_id"),
    ("submitted_assignment", "student_id"),
)


def enter_assignment(course: Course, name: str, outline: Outline, *, is_known: bool) -> None:
    """`is_known` says that an assignment of this name in the gradebook is surely ours."""
    with course.gradebook() as book:
        assignment = book.update_or_create_assignment(name)
        names = {cell.name for held in assignment.notebooks for cell in held.grade_cells}
        if names and not is_known and names.isdisjoint(outline.points):
            raise UserError(
                f"The gradebook has another assignment called {name!r}. "
                f"Give solutions/{name} a different name."
            )
        kernel = json.dumps(outline.notebook["metadata"].get("kernelspec", {}))
        notebook = book.update_or_create_notebook(name, name, kernelspec=kernel)
        _remove_cells(book, notebook, outline)
        _put_cells(book, notebook, outline)
        book.db.commit()
    if course.engine.dialect.name == "sqlite":
        with connection(course) as db:
            for table, key in _INDEXES:
                db.execute(text(f"CREATE INDEX IF NOT EXISTS {table}_by_{key} ON {table} ({key})"))


def has_cells_of(listing: Listing, outline: Outline) -> bool:
    same_answers = listing.solution_cells.keys() == outline.answer_cells.keys()
    return listing.points == outline.points and same_answers


def _remove_cells(book: Any, notebook: Any, outline: Outline) -> None:
    from nbgrader.api import Comment, Grade

    for cells, kept, model in (
        (notebook.grade_cells, outline.points, Grade),
        (notebook.solution_cells, outline.answer_cells, Comment),
    ):
        for cell in (cell for cell in cells if cell.name not in kept):
            book.db.query(model).filter(model.cell_id == cell.id).delete()
            book.db.delete(cell)
    for cell in notebook.source_cells:
        if cell.name not in outline.cells:
            book.db.delete(cell)


def _put_cells(book: Any, notebook: Any, outline: Outline) -> None:
    from nbformat import from_dict
    from nbgrader.api import GradeCell, SolutionCell, SourceCell
    from nbgrader.utils import is_locked

    cells = (*notebook.grade_cells, *notebook.solution_cells, *notebook.source_cells)
    held = {(type(cell), cell.name): cell for cell in cells}

    def put(model: type, name: str, **values: Any) -> None:
        if (model, name) not in held:
            book.db.add(model(name=name, notebook_id=notebook.id, **values))
            return
        for key, value in values.items():
            setattr(held[model, name], key, value)

    for name, cell in outline.cells.items():
        kind, checksum = cell["cell_type"], marks(cell).get("checksum")
        locked = is_locked(from_dict(cell))
        put(
            SourceCell,
            name,
            cell_type=kind,
            source=cell["source"],
            locked=locked,
            checksum=checksum,
        )
        if name in outline.points:
            put(GradeCell, name, cell_type=kind, max_score=outline.points[name])
        if name in outline.answer_cells:
            put(SolutionCell, name)
