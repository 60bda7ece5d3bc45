"""Brings the gradebook's automatic scores, times and penalties into line with our records.

It writes only what differs, so the next run mends whatever a killed one left undone.
"""

from collections.abc import Mapping, Sequence

from autograder.course.course import Course
from autograder.course.gradebook.rows import (
    Listing,
    RowChanges,
    StudentRows,
    connection,
    naive,
    read_listing,
    read_sheets,
    select,
)
from autograder.course.policies import Rules, read_rules
from autograder.course.records import Graded, batches


def update_gradebook(
    course: Course, assignment: str, students: Sequence[str] | None = None
) -> None:
    """For these students, or all with a result. Each student's rows change together."""
    rules = read_rules(course, assignment)
    if rules.listing is None or rules.listing.notebook is None:
        return
    for batch in batches(
        list(course.records.entries(assignment)) if students is None else students
    ):
        sheets, changes = read_sheets(course, rules.listing, batch), RowChanges()
        with connection(course) as db:
            rows = select(db, "SELECT id FROM student WHERE id IN :ids", ids=list(batch))
        known = {row["id"] for row in rows}
        for student, graded in course.records.graded(assignment, batch).items():
            if student not in known and graded.result.status != "missing":
                changes.put("student", None, {"id": student})
            # nbgrader counts a submission without scores as 0, so work with none gets no rows.
            if graded.result.status == "graded" or student in sheets:
                _put_student(changes, rules, rules.listing, graded, sheets.get(student))
        changes.commit(course)
    _restore_marks(rules, rules.listing)


def flag_changed_answers(course: Course, assignment: str, new: Mapping[str, Graded]) -> None:
    """Asks for a second look at each mark whose answer `new` is about to replace.

    The flag is nbgrader's own, so the formgrader shows it and its Resolve button clears it.
    """
    changed = {
        student: questions
        for student, old in course.records.graded(assignment, list(new)).items()
        if (
            questions := [
                q for q, text in new[student].answers.items() if old.answers.get(q, text) != text
            ]
        )
    }
    if changed and (listing := read_listing(course, assignment)):
        changes, outdated = RowChanges(), []
        for student, sheet in read_sheets(course, listing, list(changed)).items():
            for question in changed[student]:
                if (grade := sheet.grades.get(question)) and grade["manual_score"] is not None:
                    outdated.append((student, question, grade["manual_score"]))
                    changes.put("grade", grade, {}, needs_manual_grade=True)
        course.records.note_outdated(assignment, outdated)
        changes.commit(course)


def set_marks_aside(rules: Rules, exercise: str, students: Sequence[str]) -> int:
    """Takes manual scores out of an override's way until it is undone. Returns how many."""
    count = 0
    for batch in batches(students):
        sheets = read_sheets(rules.course, rules.listing, batch) if rules.listing else {}
        marked = {
            student: grade
            for student, sheet in sheets.items()
            if (grade := sheet.grades.get(exercise)) and grade["manual_score"] is not None
        }
        rules.course.records.put_aside(
            rules.assignment,
            [(key, exercise, "manual_score", row["manual_score"]) for key, row in marked.items()],
        )
        changes = RowChanges()
        for grade in marked.values():
            changes.put("grade", grade, {}, manual_score=None)
        changes.commit(rules.course)
        count += len(marked)
    return count


def _put_student(
    changes: RowChanges, rules: Rules, listing: Listing, graded: Graded, sheet: StudentRows | None
) -> None:
    student = graded.result.student
    lateness, until = rules.lateness(student, sheet), rules.until(student, sheet)
    # With no due time to count from, an extension granted through nbgrader waits for one.
    extension = {"extension": until and until - listing.due} if listing.due else {}
    submission = changes.put(
        "submitted_assignment",
        sheet.submission if sheet else None,
        {"assignment_id": listing.id, "student_id": student, "extension": None},
        timestamp=naive(lateness.submitted),
        **extension,
    )
    notebook = changes.put(
        "submitted_notebook",
        sheet.notebook if sheet else None,
        {"assignment_id": submission["id"], "notebook_id": listing.notebook, "flagged": False},
        late_submission_penalty=lateness.penalty or None,
    )
    for name, cell in listing.grade_cells.items():
        row = sheet.grades.get(name) if sheet else None
        score = _automatic_score(rules, graded, name)
        waiting = score is None
        if row and row["manual_score"] is not None:
            waiting = rules.is_outdated(student, name, row)
        owner = {"notebook_id": notebook["id"], "cell_id": cell}
        changes.put("grade", row, owner, auto_score=score, needs_manual_grade=waiting)
    for name, cell in listing.solution_cells.items():
        row = sheet.comments.get(name) if sheet else None
        owner = {"notebook_id": notebook["id"], "cell_id": cell}
        changes.put("comment", row, owner, auto_comment=_comment(rules, graded, name))


def _automatic_score(rules: Rules, graded: Graded, name: str) -> float | None:
    result = graded.result
    if result.status != "graded":
        return None
    if name in result.exercises:
        return (rules.adjustment(result.student, name) or result.exercises[name]).score
    if name in rules.outline.questions and (set_ := rules.adjustment(result.student, name)):
        return set_.score
    return 0 if graded.answers.get(name) == "" else None


def _comment(rules: Rules, graded: Graded, cell: str) -> str | None:
    result, name = graded.result, rules.outline.answer_cells.get(cell, cell)
    if result.status != "graded":
        return f"Not graded: the hand-in is {result.status}. See `autograder explain`."
    if adjustment := rules.adjustment(result.student, name):
        return adjustment.reason
    return "No response." if graded.answers.get(name) == "" else None


def _restore_marks(rules: Rules, listing: Listing) -> None:
    """Puts back marks that were set aside, once their cell is back and not overridden."""
    course = rules.course
    waiting = [
        (student, cell, field, value)
        for student, cell, field, value in course.records.set_aside(rules.assignment)
        if cell in rules.outline.cells
        and not (field == "manual_score" and rules.adjustment(student, cell))
    ]
    for batch in batches(sorted({mark[0] for mark in waiting})):
        sheets, changes, restored = read_sheets(course, listing, batch), RowChanges(), []
        for mark in (mark for mark in waiting if mark[0] in sheets):
            student, cell, field, value = mark
            table, sheet = "comment" if field == "manual_comment" else "grade", sheets[student]
            row = (sheet.comments if table == "comment" else sheet.grades).get(cell)
            if row is None:
                continue
            if row[field] is None:
                settled = {"needs_manual_grade": False} if field == "manual_score" else {}
                changes.put(table, row, {}, **{field: value}, **settled)
            restored.append(mark)
        changes.commit(course)
        course.records.forget_aside(rules.assignment, restored)
