"""nbgrader's exchange steps, made safe and current for our assignments and left alone for others.

Where a course has a plug-in exchange, `c.Handover.<step>` names its class, which does the copying.
"""

import contextlib
import logging
import logging.handlers
from collections.abc import Iterator
from pathlib import Path
from typing import Any, ClassVar

from nbgrader.auth import Authenticator
from nbgrader.coursedir import CourseDirectory
from nbgrader.exchange import ExchangeError, ExchangeFactory, default
from traitlets import import_item

from autograder.console import one_line
from autograder.course.course import Course, course_at
from autograder.course.exchange.entries import Bounds
from autograder.course.exchange.inbox import Collected, Request, collect_inbox
from autograder.course.exchange.outbox import Returned, return_pages
from autograder.course.handover import run_command
from autograder.course.opening import catch_up, open_term
from autograder.course.record.kept_work import TIMESTAMP
from autograder.course.submitted import update_submitted
from autograder.course.term import Term
from autograder.errors import UserError


class _Step:
    """Runs `ours` for one of our assignments. Put before a class of nbgrader's, or a plug-in."""

    step: ClassVar[str]
    is_current = False  # our own command has just written what this step hands out
    term: Term | None = None  # if that command has the course open
    coursedir: Any
    log: Any

    def __new__(cls, *arguments: Any, **options: Any) -> Any:
        config = options.get("config") or getattr(options.get("parent"), "config", None)
        theirs = config and config.Handover.get(cls.step)
        if not theirs or not issubclass(cls, default.Exchange):
            return super().__new__(cls)
        return around(cls.step, import_item(theirs))(*arguments, **options)

    def start(self) -> None:
        course = course_at(Path(self.coursedir.root))
        if not (course and self.coursedir.assignment_id in course.assignments()):
            self.theirs()
            return
        try:
            self.ours(course, self.coursedir.assignment_id)
        except UserError as error:
            self.log.error("%s", error)
            raise ExchangeError(str(error)) from None

    def theirs(self) -> None:
        super().start()  # type: ignore[misc]

    def ours(self, course: Course, name: str) -> None:
        raise NotImplementedError

    @contextlib.contextmanager
    def opened(self, course: Course, name: str) -> Iterator[Term]:
        if self.term:
            yield self.term
            return
        with open_term(course, [name], f"{self.step} {name}", lambda n: n.log(self.log)) as term:
            yield term


class _Collecting(_Step):
    step = "collect"
    outcome: Collected | None = None

    def ours(self, course: Course, name: str) -> None:
        with self.opened(course, name) as term:  # which keeps whatever it is about to overwrite
            self.theirs()
            catch_up(term, name, term.event)


class _Releasing(_Step):
    step = "release_assignment"

    def ours(self, course: Course, name: str) -> None:
        if not self.is_current:
            run_command(course, ["release", name, "--draft"], self.log)
        self.theirs()


class _Returning(_Step):
    step = "release_feedback"
    outcome: Returned | None = None

    def ours(self, course: Course, name: str) -> None:
        if not self.is_current:
            run_command(course, ["feedback", name, "--draft"], self.log)
        self.hand_back(course, name)

    def hand_back(self, course: Course, name: str) -> None:
        """A plug-in finds a hand-in by its timestamp, which work from an LMS may lack."""
        asked, before = self.coursedir, self.coursedir.student_id_exclude
        folders = {
            s: course.folder("feedback", s, name) for s in course.students_in("feedback", name)
        }
        others = [s for s, folder in folders.items() if not (folder / TIMESTAMP).exists()]
        asked.student_id_exclude = ",".join(filter(None, [before, *others]))
        try:
            self.theirs()
        finally:
            asked.student_id_exclude = before


class Collect(_Collecting, default.ExchangeCollect):
    """Follows no link, and believes neither a student's timestamp nor their name."""

    def ours(self, course: Course, name: str) -> None:
        asked = self.coursedir
        inbox = Path(self.root, asked.course_id, "inbound")
        if not (asked.course_id and inbox.is_dir()):
            raise UserError(f"There is no exchange at {inbox}. Release the assignment first.")
        request = Request(
            inbox,
            name,
            Bounds(asked.ignore, asked.max_file_size * 1000, asked.max_dir_size * 2000),
            students=asked.student_id or "*",
            update=self.update,
            before_due=self.before_duedate,
            check_owner=self.check_owner,
        )
        with self.opened(course, name) as term:
            self.outcome = outcome = collect_inbox(term, request)
            update_submitted(term, name, bring_back=True)
        for student in outcome.collected:
            self.log.info("Collected submission: %s %s", student, name)
        for problem in outcome.problems:
            self.log.warning("%s", one_line(problem))
        if outcome.unchanged and not self.update:
            self.log.info("%d already collected: use --update", outcome.unchanged)


class ReleaseAssignment(_Releasing, default.ExchangeReleaseAssignment):
    """Builds the assignment first, so that what goes out is the source as it now stands."""


class ReleaseFeedback(_Returning, default.ExchangeReleaseFeedback):
    """Writes the pages first, and lets no one take another's place."""

    def hand_back(self, course: Course, name: str) -> None:
        asked = self.coursedir
        self.ensure_root()
        self.init_dest()
        with self.opened(course, name) as term:
            everyone = term.people.students.keys() - asked.student_id_exclude.split(",")
            one = asked.student_id not in ("", "*") and term.people.require(asked.student_id).id
            self.outcome = return_pages(
                term, name, Path(self.dest_path), {one} if one else everyone
            )
        for student in self.outcome.refused:
            self.log.warning("%s handed in another student's secret", student)
        self.log.info("Released feedback to %d students", self.outcome.released)


def around(step: str, theirs: type) -> Any:
    """The class that does our part of a step, and leaves the copying to `theirs`."""
    for ours in (Collect, ReleaseAssignment, ReleaseFeedback):
        mixin, stock = ours.__bases__
        if ours.step == step and not issubclass(theirs, _Step):
            return ours if theirs is stock else type(theirs.__name__, (mixin, theirs), {})
    return theirs


def run_step(
    course: Course,
    step: str,
    assignment: str,
    student: str = "*",
    term: Term | None = None,
    **options: Any,
) -> Any:
    """Runs a step of whichever exchange the course is configured with, and returns it."""
    log, errors = logging.Logger("exchange"), logging.handlers.BufferingHandler(10**9)
    errors.setLevel(logging.ERROR)
    log.addHandler(errors)
    shared = {"config": course.config, "log": log}
    exchange = around(step, getattr(ExchangeFactory(**shared), step))(
        coursedir=CourseDirectory(assignment_id=assignment, student_id=student, **shared),
        authenticator=Authenticator(**shared),
        **shared,
        **options,
    )
    exchange.is_current, exchange.term = True, term
    try:
        exchange.start()
        if errors.buffer:  # a plug-in may only log that its server refused
            raise ExchangeError(errors.buffer[0].getMessage())
    except ExchangeError as error:
        cause = one_line(str(error)).rstrip(".")
        advice = "" if ". " in cause else " Check the exchange's settings in nbgrader_config.py."
        raise UserError(f"{cause}.{advice}") from None
    return exchange
