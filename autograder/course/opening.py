"""Opens a course for a command: checks the record, takes in edits, and then shows the result."""

import contextlib
import copy
from collections.abc import Callable, Iterable, Iterator

from autograder.console import Notices
from autograder.course.course import Course
from autograder.course.gradebook.mirror import mirror, notice_gradebook, seal
from autograder.course.gradebook.rows import add_own_table, read_stamps
from autograder.course.gradebook.students import remove_spare_students, sync_students
from autograder.course.record.record import FILE, FORMAT, UNDER_WAY, Event, Record
from autograder.course.submitted import notice_submitted, update_submitted
from autograder.course.term import Term
from autograder.errors import UserError


@contextlib.contextmanager
def open_term(
    course: Course,
    names: Iterable[str],
    by: str,
    tell: Callable[[Notices], None] = Notices.show,
) -> Iterator[Term]:
    """`names` are the assignments that the command works on, and `by` is what its facts came by."""
    with course.lock(), contextlib.closing(open_record(course)) as record:
        term = Term(course, record, Event(by))
        if not (seed := course.state / "seed").exists() and record.assignments():
            term.notices.add(f"{seed} was missing, so grading will now draw other cases.")
            course.seed  # noqa: B018 (drawn now, so that this is said once)
        course.show_drafts()
        sync_students(term)
        for name in names:
            catch_up(term, name)
        noticed = copy.deepcopy(term.notices)
        try:
            yield term
        except UserError:
            tell(noticed)  # what was taken in stands, though the command was refused
            raise
        publish(term)
        tell(term.notices)


def open_record(course: Course) -> Record:
    """Stops if the record is missing, or older than anything else in the course knows it to be."""
    path = course.state / FILE
    is_there = path.exists() and path.stat().st_size > 0
    record = Record(course.state)
    if record.format == 1 and not record.is_behind_witness():
        from autograder.course.migration import move_gradebook_in

        move_gradebook_in(course)
    add_own_table(course)
    is_behind = record.is_behind_witness() or not all(
        map(record.includes, read_stamps(course).values())
    )
    was_graded = not record.format and any(
        course.students_in("autograded", name) for name in course.assignments()
    )
    if is_behind or was_graded:
        record.close()
        if not is_there:
            path.unlink()
        raise UserError(
            f"{path} is {'older than the rest of the course' if is_there else 'missing'}, so "
            "marks and overrides would be lost. Restore it from your newest backup. With none, "
            "`autograder recover` saves what the gradebook and submitted/ still hold."
        )
    return up_to_format(course, record)


def up_to_format(course: Course, record: Record) -> Record:
    if not record.format:
        record.create()
    elif record.format < FORMAT or (course.state / UNDER_WAY).exists():
        from autograder.course.migration import migrate

        migrate(course, record)
    return record


def catch_up(term: Term, name: str, event: Event | None = None) -> None:
    """Takes in what was done by hand: in the settings, submitted/ and the gradebook."""
    term.caught_up.add(name)
    if (policy := term.course.settings.policy(name)) != term.facts(name).policy:
        term.add(name, [policy], Event("autograder.toml"))
    notice_submitted(term, name, event or Event("submitted/"))
    if term.are_people_changed:
        sync_students(term)
    if name in term.behind:
        update_submitted(term, name)
    notice_gradebook(term, name)


def publish(term: Term) -> None:
    """Brings submitted/ and the gradebook up to date with the record."""
    if term.is_regrouped:
        for name in set(term.record.assignments()).intersection(term.course.assignments()):
            if name not in term.caught_up:
                catch_up(term, name)
            term.touch(name)
    if term.are_people_changed:
        sync_students(term)
    term.is_regrouped = False
    for name in [name for name in term.behind if name in term.caught_up]:
        facts = term.facts(name)
        if facts.version or facts.personal or facts.dues:
            if not facts.version:
                term.adopt(term.course.source(name))
            update_submitted(term, name)
            mirror(term, name, set(term.behind[name]))
            seal(term, name)
        del term.behind[name]
    remove_spare_students(term)
