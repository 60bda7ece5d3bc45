"""`autograder collect`: adds hand-ins from the exchange or an LMS's download to the record."""

from datetime import datetime
from pathlib import Path

from autograder.console import counted, list_under, say
from autograder.course.course import Course, current_course
from autograder.course.opening import open_term
from autograder.course.record.facts import Arrival, Sighting, Undo
from autograder.course.submitted import update_submitted
from autograder.course.term import Term
from autograder.course.times import shown
from autograder.errors import UserError


def collect(
    assignment: str,
    archive: Path | None = None,
    sheet: Path | None = None,
    force: bool = False,
    undo: bool = False,
) -> None:
    course = current_course()
    course.source(assignment)
    if undo and (archive or sheet):
        raise UserError("--undo takes back the last collect, whatever it read. Name no file.")
    if undo:
        with open_term(course, [assignment], "collect --undo") as term:
            _undo(term, assignment)
    elif archive:
        from autograder.lms.downloads import collect_download

        with open_term(course, [assignment], f"collect {assignment} {archive.name}") as term:
            collect_download(term, assignment, archive, sheet, force)
            update_submitted(term, assignment, bring_back=True)
    elif sheet:
        raise UserError("--sheet goes with an LMS's download. Name the ARCHIVE as well.")
    else:
        _from_exchange(course, assignment)


def _from_exchange(course: Course, assignment: str) -> None:
    from autograder.course.exchange.plugins import run_step

    if not course.id:
        raise UserError(
            "This course has no exchange. Name an LMS's download, or set "
            "CourseDirectory.course_id in nbgrader_config.py."
        )
    with open_term(course, [assignment], f"collect {assignment}") as term:
        if outcome := run_step(course, "collect", assignment, term=term, update=True).outcome:
            counts = f"{len(outcome.collected):,} collected, {outcome.unchanged:,} unchanged"
            say(f"{assignment}: {counts}.")
            list_under("Needs attention", outcome.problems, most=500)
        else:
            say(f"{assignment}: collected through the course's own exchange.")


def _arrivals(term: Term, assignment: str) -> list[Arrival]:
    return [fact for fact in term.facts(assignment).personal if isinstance(fact, Arrival)]


def _undo(term: Term, assignment: str) -> None:
    if not (event := term.record.last_event(f"collect {assignment}")):
        raise UserError(f"No collect of {assignment} has added anything, so none can be undone.")
    before, people = _arrivals(term, assignment), term.people
    with term.record.transaction():
        term.learn([Undo(event.first)])
        term.forget(assignment)
        after = _arrivals(term, assignment)
        # Someone whom only that collect had named may have had work filed by staff since.
        stay = {people.owner(a.who) for a in after if not term.people.owner(a.who)}
        rows = [person.identity() for person in stay if person]
        term.learn([Sighting(rows, handed_in=assignment)] if rows else [])
    when = shown(datetime.fromisoformat(event.made), term.course.zone)
    say(f"Undid `{event.by}` of {when}, with its {counted(len(before) - len(after), 'hand-in')}.")
