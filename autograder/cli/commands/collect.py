"""`autograder collect`: from the exchange or an LMS's download into submitted/."""

from pathlib import Path

from autograder.console import list_under, say
from autograder.course.course import Course, current_course
from autograder.errors import UserError


def collect(assignment: str, archive: Path | None = None, sheet: Path | None = None) -> None:
    course = current_course()
    course.source(assignment)
    if archive:
        from autograder.lms.downloads import collect_download

        collect_download(course, assignment, archive, sheet)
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
    step = run_step(course, "collect", assignment, update=True)
    if outcome := getattr(step, "outcome", None):
        say(f"{assignment}: {len(outcome.collected):,} collected, {outcome.unchanged:,} unchanged.")
        list_under("Needs attention", outcome.problems, most=500)
    else:
        say(f"{assignment}: collected through the course's own exchange.")
