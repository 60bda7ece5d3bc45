"""Turns what was edited in the gradebook, by the formgrader or a script, into facts."""

from collections.abc import Iterator, Mapping
from datetime import timedelta
from typing import Any

import sqlalchemy as sql

from autograder.course.gradebook.rows import Listing, StudentRows, connection, select
from autograder.course.people import COURSE_ID, key
from autograder.course.record.facts import Extension, Fact, Mark, MarkPart
from autograder.course.standing.marks import Answer
from autograder.course.term import Term

Cells = dict[str, dict[str, Any]]  # by exercise or question, and then by part, without the empty
RECHECK = "recheck"  # the part that holds nbgrader's flag, where a score stands beside it
_UNKNOWN = "unknown"  # the hash of no answer, so that a mark tied to it has to be confirmed


def cells_in(sheet: StudentRows, answer_cells: Mapping[str, str]) -> Cells:
    cells: Cells = {}
    for item, row in sheet.grades.items():
        if parts := _parts(row):
            cells[item] = parts
    for cell, row in sheet.comments.items():
        if row["manual_comment"]:
            cells.setdefault(answer_cells.get(cell, cell), {})["comment"] = row["manual_comment"]
    return cells


def seconds(extension: timedelta | None) -> float | None:
    return extension.total_seconds() if extension else None


def differing(term: Term, name: str, listing: Listing, written: Mapping[str, Any]) -> set[str]:
    """The students whose rows are not as we left them."""
    joins = (
        "JOIN submitted_notebook n ON n.id = r.notebook_id "
        "JOIN submitted_assignment s ON s.id = n.assignment_id WHERE r.cell_id IN :cells"
    )
    with connection(term.course) as db:
        query = "SELECT student_id, extension FROM submitted_assignment WHERE assignment_id = :id"
        rows = select(db, query, {"extension": sql.Interval}, id=listing.id)
        sheets = {row["student_id"]: StudentRows(row, None) for row in rows}
        query = (
            "SELECT s.student_id, count(*) AS grades, coalesce(sum(auto_score), 0) AS scores, "
            f"coalesce(max(late_submission_penalty), 0) AS penalty FROM grade r {joins} "
            "GROUP BY s.student_id"
        )
        sums = {
            row["student_id"]: [row["grades"], round(row["scores"], 3), row["penalty"]]
            for row in select(db, query, cells=list(listing.grade_cells.values()))
        }
        for table, cells, filled in (
            ("grade", listing.grade_cells, "coalesce(manual_score, extra_credit) IS NOT NULL"),
            ("comment", listing.solution_cells, "manual_comment IS NOT NULL"),
        ):
            names = {cell_id: cell for cell, cell_id in cells.items()}
            query = f"SELECT s.student_id, r.* FROM {table} r {joins} AND {filled}"
            for row in select(db, query, cells=list(names)):
                sheet = sheets[row["student_id"]]
                (sheet.grades if table == "grade" else sheet.comments)[names[row["cell_id"]]] = row
    answer_cells = term.facts(name).outline.answer_cells
    nothing: dict[str, Any] = {"cells": {}, "extension": None}
    lost = {s for s, state in written.items() if state["sums"] != sums.get(s)}
    return lost | {
        student
        for student, sheet in sheets.items()
        if cells_in(sheet, answer_cells) != (state := written.get(student, nothing))["cells"]
        or seconds(sheet.submission["extension"]) != state["extension"]
    }


def edits(
    term: Term, name: str, student: str, sheet: StudentRows, state: Mapping[str, Any]
) -> Iterator[Fact]:
    """An edit is tied to the answer that the formgrader showed, whatever has been collected since.

    It is not taken if the record has heard something newer, as with a gradebook from a backup.
    """
    facts, who = term.facts(name), state.get("who") or key(COURSE_ID, student)
    owner = term.people.owner(who)
    own = term.student(name, owner).own if owner else ()
    newer = [fact for fact in own if fact.seq > state.get("upto", 0)]

    extension = seconds(sheet.submission["extension"])
    is_overtaken = any(isinstance(fact, Extension) for fact in newer)
    if facts.due and extension != state.get("extension") and not is_overtaken:
        yield Extension(who, facts.due + timedelta(seconds=extension) if extension else None)

    before, now = state.get("cells", {}), cells_in(sheet, facts.outline.answer_cells)
    for item in sorted((before.keys() | now.keys()) & sheet.grades.keys()):
        was, parts = before.get(item, {}), now.get(item, {})
        is_confirmed = RECHECK in was and (RECHECK not in parts or parts["score"] != was["score"])
        unseen = (_UNKNOWN, facts.outline.points.get(item, 0), None)
        answer = Answer(
            who, state.get("work", ""), item, *state.get("answers", {}).get(item, unseen)
        )
        part: MarkPart
        for part in ("score", "extra_credit", "comment"):
            value = parts.get(part)
            if value == was.get(part) and not (is_confirmed and value is not None):
                continue
            said = [f for f in newer if isinstance(f, Mark) and (f.item, f.part) == (item, part)]
            if not said:
                yield answer.mark(value, part)
            elif all(fact.value != value for fact in said):
                heading = f"{name}: not taken from the gradebook, as the record has a newer mark"
                term.notices.add(heading, f"{student}, {item}: {part.replace('_', ' ')} {value!r}")


def _parts(row: Mapping[str, Any]) -> dict[str, Any]:
    parts = {"score": row["manual_score"], "extra_credit": row["extra_credit"] or None}
    parts[RECHECK] = True if row["needs_manual_grade"] and parts["score"] is not None else None
    return {part: value for part, value in parts.items() if value is not None}
