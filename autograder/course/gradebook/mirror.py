"""Makes the gradebook, and the notebooks that the formgrader shows, say what the record does.

It writes only what differs, so the next run mends whatever a killed one left undone.
"""

import contextlib
import os
import shutil
from collections.abc import Collection, Mapping
from dataclasses import replace
from datetime import timedelta
from pathlib import Path
from typing import Any

from autograder.course.gradebook.assignments import enter_assignment, has_cells_of
from autograder.course.gradebook.edits import RECHECK, Cells, differing, edits, seconds
from autograder.course.gradebook.rows import (
    Listing,
    RowChanges,
    StudentRows,
    connection,
    naive,
    read_listing,
    read_sheets,
    read_written,
    remove_submissions,
    select,
)
from autograder.course.marking_copy import WORK_PAGE, StaffView, copy_paperwork
from autograder.course.people import COURSE_ID, key, valid_student_id
from autograder.course.record.facts import Due, Extension, Fact, Mark, Override, StaffTime, encoded
from autograder.course.record.graded import Graded
from autograder.course.record.kept_work import digest
from autograder.course.record.record import COURSE, Event, batches
from autograder.course.saved_pictures import saved_pictures
from autograder.course.standing.assignment_facts import AssignmentFacts
from autograder.course.standing.work_out import Workings
from autograder.course.term import Term
from autograder.course.times import shown
from autograder.kit.submission import Submission
from autograder.reports.standing import Standing
from autograder.writing import write_atomic

REBUILT = "The gradebook was missing or older than the record, and was brought up to date"
ITSELF = ""  # in place of a student, for what was written about the assignment


def notice_gradebook(term: Term, name: str) -> None:
    """Takes in its edits, and sees whether it is behind the record."""
    course, facts = term.course, term.facts(name)
    listing, written = read_listing(course, name), read_written(course, name)
    own = written.pop(ITSELF, {})
    reached = own.get("stamp", [0])[0]
    if listing and _is_due_edited(facts, listing, own):
        term.add(name, [Due(listing.due)], Event("the gradebook"))
        now = f"due {shown(listing.due, course.zone)}" if listing.due else "never due"
        term.notices.add(f"After an edit in the gradebook, {name} is {now}.")
        _entered(term, name)
    if not facts.version:
        return
    is_old = reached < term.record.notes("gradebook").get(name, 0)
    if is_old:
        term.notices.add(REBUILT, name)
    is_whole = listing and has_cells_of(listing, facts.outline) and listing.due == facts.due
    if not is_whole or reached < term.record.last(name, COURSE):
        term.touch(name)
    students = sorted(differing(term, name, listing, written)) if listing else []
    for batch in batches(students):
        assert listing
        _take_edits(term, name, read_sheets(course, listing, batch), written)
    if students or is_old:
        # At once, or a second edit of the same mark would be taken for an older one.
        mirror(term, name, term.people.students if is_old else students, quietly=True)


def mirror(
    term: Term,
    name: str,
    students: Collection[str],
    *,
    submissions: Mapping[str, Submission] = {},
    quietly: bool = False,
) -> None:
    """`submissions`, by work, spares reading them again. `quietly` lists no grade that moved."""
    course, listing = term.course, _entered(term, name)
    for batch in batches(sorted(s for s in students if s in term.people.students)):
        sheets, written = read_sheets(course, listing, batch), read_written(course, name, batch)
        _take_edits(term, name, sheets, written)
        changes = RowChanges()
        for workings in term.workings(name, batch):
            student = workings.standing.student
            was, sheet = written.get(student, {}), sheets.get(student)
            if not (workings.history.hand_ins or sheet or was):
                continue
            state = _state(term, name, workings, was, has_rows=_is_shown(workings) or bool(sheet))
            if state["has_rows"]:
                _put_student(changes, term, name, listing, workings, state, sheet)
            _put_notebook(term, name, workings, was, state, submissions)
            if state != was:
                changes.remember(name, student, state)
                if not quietly:
                    _list_move(term, name, student, was, state)
        changes.commit(course)
        term.behind.setdefault(name, set()).difference_update(batch)


def seal(term: Term, name: str) -> None:
    """Says that the gradebook now holds all that the record does of this assignment."""
    _remove_others(term, name, _entered(term, name))
    stamp = term.record.stamp()
    _remember_itself(term, name, stamp=stamp)
    term.record.note("gradebook", {name: stamp[0]})


def _is_due_edited(facts: AssignmentFacts, listing: Listing, own: Mapping[str, Any]) -> bool:
    """It is not if the gradebook comes from before the record's last word on the due time."""
    is_current = own.get("due", 0) == (facts.dues[-1].seq if facts.dues else 0)
    return is_current and listing.due != facts.due


def _remember_itself(term: Term, name: str, changes: RowChanges | None = None, **new: Any) -> None:
    facts, changes = term.facts(name), changes or RowChanges()
    orders: list[Fact] = [*facts.class_overrides]  # for `recover`
    for fact in (fact for fact in facts.personal if isinstance(fact, Extension)):
        owner = term.people.owner(fact.who)
        orders.append(replace(fact, who=key(COURSE_ID, owner.id)) if owner and owner.id else fact)
    state = {"stamp": [0, ""]} | read_written(term.course, name, [ITSELF]).get(ITSELF, {}) | new
    changes.remember(name, ITSELF, state | {"facts": list(map(encoded, orders))})
    changes.commit(term.course)


def _entered(term: Term, name: str) -> Listing:
    course, facts = term.course, term.facts(name)
    if not facts.version:
        term.adopt(course.source(name))
    listing, own = read_listing(course, name), read_written(course, name, [ITSELF]).get(ITSELF, {})
    # Text that was reworded goes in too, but not after every upgrade of the grader.
    lesson = digest(repr(facts.outline.cells))
    if not (listing and has_cells_of(listing, facts.outline) and own.get("lesson") == lesson):
        enter_assignment(course, name, facts.outline, is_known=bool(own or facts.verdicts))
        listing = read_listing(course, name)
    assert listing
    due = facts.dues[-1].seq if facts.dues else 0
    if own.get("lesson") != lesson or own.get("due") != due or listing.due != facts.due:
        changes, row = RowChanges(), {"id": listing.id, "duedate": naive(listing.due)}
        changes.put("assignment", row, {}, duedate=naive(facts.due))
        _remember_itself(term, name, changes, lesson=lesson, due=due)
    return listing


def _take_edits(
    term: Term, name: str, sheets: Mapping[str, StudentRows], written: Mapping[str, Any]
) -> None:
    found = [
        f for s, sheet in sheets.items() for f in edits(term, name, s, sheet, written.get(s, {}))
    ]
    term.add(name, found, Event("the gradebook"))


def _is_shown(workings: Workings) -> bool:
    """Whether the formgrader has a page for it. Work that is not graded yet has none."""
    return bool(workings.hand_in) and workings.standing.result.status != "error"


def _state(
    term: Term, name: str, workings: Workings, was: Mapping[str, Any], has_rows: bool
) -> dict[str, Any]:
    """What is about to be written, and what a marker will have before them."""
    standing, facts = workings.standing, term.facts(name)
    student = term.student(name, term.people.students[standing.student])
    until = student.deadline.due if student.deadline.is_extended else None
    cells: Cells = {}
    in_force = []  # for `recover`, with what timestamp.txt cannot say
    if (hand_in := workings.hand_in) and (workings.days.by_marker or workings.days.cause):
        days = workings.days
        said = StaffTime("", work=hand_in.files.work, late=days.by_marker, unclear=days.cause)
        in_force.append(encoded(said))
    for item, marked in workings.markings.items():
        marks = [m for m in (marked.set_by, marked.extra, marked.comment) if m]
        in_force += [encoded(mark) for mark in marks if mark.who]
        parts: dict[str, Any] = {m.part: m.value for m in marks if isinstance(m, Mark)}
        # Whatever waits to be confirmed shows as a flagged mark, which Resolve confirms.
        score = _automatic(workings)[item][0] if marked.score is None else marked.score
        if score is not None and ("score" in parts or marked.doubt):
            parts |= {"score": score} | ({RECHECK: True} if marked.doubt else {})
        if parts:
            cells[item] = parts
    state = dict(was) | {
        "upto": student.own[-1].seq if student.own else 0,
        "has_rows": has_rows,
        "cells": cells,
        "facts": [list(pair) for pair in in_force],
        "extension": seconds(until - facts.due) if until and facts.due else None,
        "copy": hand_in and digest(f"{hand_in.files.work} {standing.result.message}"),
        "sums": _sums(workings) if has_rows else None,
    }
    if standing.result.status != "error":  # a score is compared with the last that there was
        score = standing.result.score
        state |= {
            "total": _total(standing),
            "automatic": standing.status if score is None else f"{score:g}",
        }
    if (graded := workings.graded) and hand_in:
        scores = {item: verdict.score for item, verdict in graded.result.exercises.items()}
        verdicts = facts.newest_verdicts(hand_in.files.work)
        state |= {
            "who": hand_in.files.who,
            "work": hand_in.work,
            "answers": {
                i: [graded.hashes[i], most, scores.get(i)] for i, most in workings.points.items()
            },
            "copy": verdicts and verdicts.seq,
        }
    return state


def _sums(workings: Workings) -> list[float]:
    """By which `differing` sees that rows which only we should write were changed."""
    scores = sum(score or 0 for score, _ in _automatic(workings).values())
    return [len(workings.points), round(scores, 3), workings.standing.lateness.penalty]


def _total(standing: Standing) -> str:
    score = standing.exported(partial=True)
    if score is None:
        return standing.status
    return f"{score:g}" if standing.status == "graded" else f"{score:g} so far"


def _list_move(
    term: Term, name: str, student: str, was: Mapping[str, Any], now: Mapping[str, Any]
) -> None:
    for field, heading in (("automatic", "Automatic scores"), ("total", "Totals")):
        if field in was and was[field] != now[field]:
            term.notices.add(
                f"{heading} that moved", f"{student}, {name}: {was[field]} -> {now[field]}"
            )
            return


def _put_student(
    changes: RowChanges,
    term: Term,
    name: str,
    listing: Listing,
    workings: Workings,
    state: Mapping[str, Any],
    sheet: StudentRows | None,
) -> None:
    standing, facts = workings.standing, term.facts(name)
    # With no due time to count from, an extension granted through nbgrader waits for one.
    longer = state["extension"] and timedelta(seconds=state["extension"])
    submission = changes.put(
        "submitted_assignment",
        sheet.submission if sheet else None,
        {"assignment_id": listing.id, "student_id": standing.student, "extension": None},
        timestamp=naive(standing.lateness.submitted),
        **({"extension": longer} if facts.due else {}),
    )
    notebook = changes.put(
        "submitted_notebook",
        sheet.notebook if sheet else None,
        {"assignment_id": submission["id"], "notebook_id": listing.notebook, "flagged": False},
        late_submission_penalty=standing.lateness.penalty or None,
    )
    automatic, undecided = _automatic(workings), standing.undecided
    for item, cell in listing.grade_cells.items():
        parts, (score, _) = state["cells"].get(item, {}), automatic.get(item, (None, None))
        is_open = score is None or item in undecided
        changes.put(
            "grade",
            sheet.grades.get(item) if sheet else None,
            {"notebook_id": notebook["id"], "cell_id": cell},
            auto_score=score,
            manual_score=parts.get("score"),
            extra_credit=parts.get("extra_credit"),
            needs_manual_grade=RECHECK in parts if "score" in parts else is_open,
        )
    unscored = f"Not graded: the hand-in is {standing.result.status}. See `autograder explain`."
    for cell_name, cell in listing.solution_cells.items():
        item = facts.outline.answer_cells[cell_name]
        changes.put(
            "comment",
            sheet.comments.get(cell_name) if sheet else None,
            {"notebook_id": notebook["id"], "cell_id": cell},
            auto_comment=automatic.get(item, (None, unscored))[1],
            manual_comment=state["cells"].get(item, {}).get("comment"),
        )


def _automatic(workings: Workings) -> dict[str, tuple[float | None, str | None]]:
    """The score and comment that stand where nobody has typed one into the formgrader."""
    if not workings.graded:
        return {}
    standing = workings.standing
    found: dict[str, tuple[float | None, str | None]] = {
        item: (verdict.score, None) for item, verdict in standing.result.exercises.items()
    }
    found |= {
        w.id: (0, "No response.") if w.answer == "" else (None, None) for w in standing.written
    }
    for item, marked in workings.markings.items():
        if isinstance(marked.set_by, Override):
            found[item] = marked.score, marked.set_by.reason
    return found


def _put_notebook(
    term: Term,
    name: str,
    workings: Workings,
    was: Mapping[str, Any],
    state: Mapping[str, Any],
    submissions: Mapping[str, Submission],
) -> None:
    student, outline = workings.standing.student, term.facts(name).outline
    folder = term.course.folders("autograded", name).replace("\0", student)
    if not (workings.hand_in and _is_shown(workings)):
        shutil.rmtree(folder, ignore_errors=True)
        return
    is_there = os.path.exists(path := f"{folder}/{name}.ipynb")
    if not is_there or was.get("copy") != state["copy"]:
        work, graded = workings.hand_in.files.work, workings.graded
        view = StaffView(outline, Graded(workings.standing.result), Submission("", ()))
        if graded:
            read = submissions.get(work) or term.kept.read(work, name, outline.functions)
            view = StaffView(
                outline, graded, read, saved_pictures(term.kept.folder(work), read.file)
            )
        page = view.page(name, student, Path(folder), term.course.feedback_file(student, name))
        write_atomic(Path(folder, WORK_PAGE), page)
        write_atomic(Path(path), view.notebook())
    if not is_there or was.get("upto") != state["upto"]:
        copy_paperwork(term.course.submitted(student, name), Path(folder))


def _remove_others(term: Term, name: str, listing: Listing) -> None:
    """Those who were dropped, turned out to be somebody else, or were collected by mistake."""
    course, known = term.course, term.people.students
    with connection(course) as db:
        ours = "SELECT student FROM autograder_written WHERE assignment = :name"
        theirs = "SELECT student_id FROM submitted_assignment WHERE assignment_id = :id"
        rows = select(db, f"{ours} UNION {theirs}", name=name, id=listing.id)
    if not (
        others := [
            row["student"]
            for row in rows
            if row["student"] != ITSELF and row["student"] not in known
        ]
    ):
        return
    changes = RowChanges()
    for student in others:
        changes.remember(name, student, None)
        for step in ("autograded", "feedback") if valid_student_id(student) else ():
            shutil.rmtree(folder := course.folder(step, student, name), ignore_errors=True)
            with contextlib.suppress(OSError):
                folder.parent.rmdir()
    remove_submissions(course, listing, others)
    changes.commit(course)
