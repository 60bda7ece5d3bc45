"""`autograder recover`: goes on from what is left, after the record was lost or restored."""

import contextlib
import json
from dataclasses import replace

from autograder.console import say
from autograder.course.course import current_course
from autograder.course.gradebook.mirror import ITSELF
from autograder.course.gradebook.rows import (
    RowChanges,
    add_own_table,
    read_listing,
    read_stamps,
    read_written,
)
from autograder.course.gradebook.students import sync_students
from autograder.course.opening import open_term, up_to_format
from autograder.course.people import COURSE_ID, key
from autograder.course.record.facts import Due, Fact, Judgement, Personal, decoded
from autograder.course.record.record import COURSE, Event, Record
from autograder.course.submitted import forget_what_was_seen, notice_submitted
from autograder.course.term import Term

_ANY_FACT = 2**53  # so that no fact counts as newer than an edit in the gradebook


def recover() -> None:
    """The gradebook holds a copy of every decision that was in force when it was last written."""
    course = current_course()
    with course.lock():
        add_own_table(course)
        with contextlib.closing(up_to_format(course, Record(course.state))) as record:
            term, changes = Term(course, record, Event("recover")), RowChanges()
            for student in read_written(course, COURSE):
                changes.remember(COURSE, student, None)
            changes.commit(course)
            sync_students(term)
            changes, names = RowChanges(), course.assignments()
            with record.transaction():
                count = sum(_salvage(term, name, changes) for name in names)
            for name in read_stamps(course).keys() - set(names):
                changes.remember(name, ITSELF, None)
            changes.commit(course)
            record.write_witness()
        with open_term(course, names, "recover"):
            say(f"Took {count:,} marks, overrides and times from the gradebook.")
            say(
                "What the record alone held is not back: who was dropped, earlier hand-ins, and "
                "marks that did not count. Run `collect` and `grade` again for each assignment."
            )


def _salvage(term: Term, name: str, changes: RowChanges) -> int:
    written, listing = read_written(term.course, name), read_listing(term.course, name)
    if listing and listing.due != term.facts(name).due:
        term.add(name, [Due(listing.due)])
    forget_what_was_seen(term, name)
    notice_submitted(term, name, Event("submitted/"))
    is_whole = term.record.includes(written.get(ITSELF, {}).get("stamp", [0]))
    facts: list[Fact] = []
    for student, state in sorted(written.items()):  # the assignment's own entry comes first
        for kind, body in state["facts"] if not (is_whole and term.facts(name).version) else ():
            fact = decoded(kind, json.loads(body))
            if student != ITSELF and isinstance(fact, Personal):
                fact = replace(fact, who=key(COURSE_ID, student))
            facts.append(replace(fact, since=0) if isinstance(fact, Judgement) else fact)
        new = (
            {"stamp": [0, ""]}
            if student == ITSELF
            else {"upto": _ANY_FACT, "who": "", "copy": None}
        )
        changes.remember(name, student, state | new)
    term.add(name, facts)
    term.record.note("gradebook", {name: None})
    return len(facts)
