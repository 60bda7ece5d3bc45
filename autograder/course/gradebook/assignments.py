"""Enters an assignment's cells in the gradebook, even after grades exist, as nbgrader will not."""

import json
from datetime import datetime
from typing import Any

from sqlalchemy import text

from autograder.assignment.source import Source
from autograder.course.course import Course
from autograder.course.gradebook.rows import Listing, connection, naive, read_listing, select
from autograder.course.outline import Outline, current_outline, marks
from autograder.errors import UserError

# nbgrader sums scores through these keys and indexes none of them, so without these its own
# export and formgrader take time that grows with the square of the class.
_INDEXES = (
    ("grade", "notebook_id"),
    ("comment", "notebook_id"),
    ("submitted_notebook", "assignment_id"),
    ("submitted_assignment", "student_id"),
)


def enter_assignment(course: Course, source: Source) -> Outline:
    """Makes the gradebook follow the source as it now stands."""
    name, fingerprint = source.name, source.fingerprint()
    outline, listing = current_outline(course, source), read_listing(course, name)
    stored = course.records.outline(name)
    if stored and stored[0] == fingerprint and listing and _matches(listing, outline):
        return outline
    with course.gradebook() as book:
        assignment = book.update_or_create_assignment(name)
        names = {cell.name for held in assignment.notebooks for cell in held.grade_cells}
        if names and not stored and names.isdisjoint(outline.points):
            raise UserError(
                f"The gradebook has another assignment called {name!r}. "
                f"Give solutions/{name} a different name."
            )
        kernel = json.dumps(outline.notebook["metadata"].get("kernelspec", {}))
        notebook = book.update_or_create_notebook(name, name, kernelspec=kernel)
        _remove_cells(course, book, notebook, outline)
        _put_cells(book, notebook, outline)
        book.db.commit()
    if course.engine.dialect.name == "sqlite":
        with connection(course) as db:
            for table, key in _INDEXES:
                db.execute(text(f"CREATE INDEX IF NOT EXISTS {table}_by_{key} ON {table} ({key})"))
    course.records.save_outline(
        name, fingerprint, {"notebook": outline.notebook, "questions": outline.questions}
    )
    return outline


def ensure_entered(course: Course, source: Source) -> None:
    """Once there are results only `grade` changes the cells, so that points and scores agree."""
    listing = read_listing(course, source.name)
    if not (listing and listing.notebook and course.records.entries(source.name)):
        enter_assignment(course, source)


def set_due(course: Course, assignment: str, due: datetime | None) -> None:
    with course.gradebook() as book:
        book.update_or_create_assignment(assignment, duedate=naive(due))


def _matches(listing: Listing, outline: Outline) -> bool:
    return (
        listing.grade_cells.keys() == outline.points.keys()
        and listing.solution_cells.keys() == outline.answer_cells.keys()
    )


def _remove_cells(course: Course, book: Any, notebook: Any, outline: Outline) -> None:
    """Manual marks on a removed cell are set aside, in case it comes back."""
    from nbgrader.api import Comment, Grade

    for cells, kept, model, fields in (
        (notebook.grade_cells, outline.points, Grade, ("manual_score", "extra_credit")),
        (notebook.solution_cells, outline.answer_cells, Comment, ("manual_comment",)),
    ):
        for cell in (cell for cell in cells if cell.name not in kept):
            rows = select(
                book.db.connection(),
                f"SELECT s.student_id, r.* FROM {model.__tablename__} r "
                "JOIN submitted_notebook n ON n.id = r.notebook_id "
                "JOIN submitted_assignment s ON s.id = n.assignment_id WHERE r.cell_id = :id",
                id=cell.id,
            )
            held = [(row["student_id"], cell.name, f, row[f]) for row in rows for f in fields]
            course.records.put_aside(notebook.name, [m for m in held if m[-1] is not None])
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
