"""nbgrader's own exchange steps, made safe for our assignments and left alone for any other."""

import logging
import shutil
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from nbgrader.auth import Authenticator
from nbgrader.coursedir import CourseDirectory
from nbgrader.exchange import ExchangeError, ExchangeFactory, default
from nbgrader.utils import notebook_hash

from autograder.console import Notices, one_line
from autograder.course.course import Course, course_at
from autograder.course.exchange.entries import Bounds
from autograder.course.exchange.inbox import Collected, Request, collect_inbox
from autograder.course.opening import open_record, open_term
from autograder.course.people import COURSE_ID, key
from autograder.course.record.kept_work import SECRET
from autograder.course.record.record import Event
from autograder.course.submitted import look_at, small_file, update_submitted
from autograder.course.term import Term
from autograder.course.times import from_stamp
from autograder.errors import UserError
from autograder.writing import replacing


class Collect(default.ExchangeCollect):
    """Follows no link, and believes neither a student's timestamp nor their name."""

    outcome: Collected | None = None
    notices: Notices | None = None

    def start(self) -> None:
        asked = self.coursedir
        if not (course := _ours(asked)):
            super().start()
            return
        inbox = Path(self.root, asked.course_id, "inbound")
        if not (asked.course_id and inbox.is_dir()):
            self.fail(f"There is no exchange at {inbox}. Release the assignment first.")
        request = Request(
            inbox,
            asked.assignment_id,
            Bounds(asked.ignore, asked.max_file_size * 1000, asked.max_dir_size * 2000),
            students=asked.student_id or "*",
            update=self.update,
            before_due=self.before_duedate,
            check_owner=self.check_owner,
        )
        name = asked.assignment_id
        try:
            with open_term(course, [name], f"collect {name}", lambda n: n.log(self.log)) as term:
                self.outcome, self.notices = collect_inbox(term, request), term.notices
                update_submitted(term, name, bring_back=True)
        except UserError as error:
            self.fail(str(error))
        assert self.outcome
        for student in self.outcome.collected:
            self.log.info("Collected submission: %s %s", student, asked.assignment_id)
        for problem in self.outcome.problems:
            self.log.warning("%s", one_line(problem))
        if self.outcome.unchanged and not self.update:
            self.log.info("%d already collected: use --update", self.outcome.unchanged)


class ReleaseFeedback(default.ExchangeReleaseFeedback):
    """Passes over those who came by an LMS, and lets no one take another's place."""

    released = 0
    refused: tuple[str, ...] = ()

    def copy_files(self) -> None:
        asked = self.coursedir
        if not (course := _ours(asked)):
            super().copy_files()
            return
        assignment, excluded = asked.assignment_id, asked.student_id_exclude.split(",")
        addresses = _addresses(course, assignment)
        try:
            self.refused = _claim(course, addresses)
        except UserError as error:
            self.fail(str(error))
        for student, names in addresses.items():
            page = course.feedback_file(student, assignment)
            wanted = asked.student_id in ("", "*", student) and student not in excluded
            if student in self.refused:
                self.log.warning("%s handed in another student's secret", student)
            elif wanted and page.is_file():
                for name in names:
                    _publish(page, Path(self.dest_path, f"{name}.html"))
                self.released += 1
        self.log.info("Released feedback to %d students", self.released)


def has_own_collect(course: Course) -> bool:
    kind = ExchangeFactory(config=course.config).collect
    return kind is not default.ExchangeCollect and not issubclass(kind, Collect)


def run_step(course: Course, step: str, assignment: str, student: str = "*", **options: Any) -> Any:
    """Runs a step of whichever exchange the course is configured with, and returns it."""
    quiet = logging.Logger("exchange")
    quiet.addHandler(logging.NullHandler())
    shared = {"config": course.config, "log": quiet}
    kind = getattr(ExchangeFactory(**shared), step)
    safe = {default.ExchangeCollect: Collect, default.ExchangeReleaseFeedback: ReleaseFeedback}
    exchange: Any = safe.get(kind, kind)(
        coursedir=CourseDirectory(assignment_id=assignment, student_id=student, **shared),
        authenticator=Authenticator(**shared),
        **shared,
        **options,
    )
    try:
        exchange.start()
    except ExchangeError as error:
        cause = one_line(str(error)).rstrip(".")
        advice = "" if ". " in cause else " Check Exchange.root in nbgrader_config.py."
        raise UserError(f"{cause}.{advice}") from None
    return exchange


def _ours(coursedir: Any) -> Course | None:
    course = course_at(Path(coursedir.root))
    return course if course and coursedir.assignment_id in course.assignments() else None


def _addresses(course: Course, assignment: str) -> dict[str, list[str]]:
    """The names under which each student will look for a page, earliest hand-in first.

    `nbgrader fetch_feedback` works them out from a secret and the student's own file names.
    """
    found = []
    for student in course.students_in("submitted", assignment):
        seen = look_at(str(folder := course.submitted(student, assignment)))
        secret = (small_file(folder / SECRET) or b"").decode(errors="replace")
        if seen.written and secret:
            stems = sorted(path.stem for path in folder.glob("*.ipynb") if path.stem.isprintable())
            stems = [assignment] if assignment in stems else [assignment, *stems[:10]]
            names = [notebook_hash(secret=secret, notebook_id=stem) for stem in stems]
            found.append((from_stamp(seen.stamp) or datetime.now(UTC), student, names))
    return {student: names for _, student, names in sorted(found)}


def _claim(course: Course, addresses: dict[str, list[str]]) -> tuple[str, ...]:
    """A page's name in the exchange stays with the first to claim it. Returns who lost one."""
    with course.lock(), closing(open_record(course)) as record:
        people = Term(course, record, Event("release_feedback")).people
        holders, new, refused = record.notes("addresses"), {}, set()
        for student, names in addresses.items():
            for name in names:
                if name not in holders:
                    holders[name] = new[name] = student
                both = {people.owner(key(COURSE_ID, s)) or s for s in (holders[name], student)}
                if len(both) > 1:
                    refused.add(student)
        record.note("addresses", new)
    return tuple(sorted(refused))


def _publish(page: Path, target: Path) -> None:
    ours = page.stat()
    if target.exists() and not target.is_symlink():
        theirs = target.stat()
        if (theirs.st_size, theirs.st_mtime_ns) == (ours.st_size, ours.st_mtime_ns):
            return
    with replacing(target) as draft:
        shutil.copy2(page, draft)
        draft.chmod(0o644)
