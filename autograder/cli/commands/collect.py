"""`autograder collect` without an archive: from the exchange into submitted/."""

from autograder.console import list_under, say
from autograder.course.course import Course
from autograder.course.exchange.plugins import run_step
from autograder.errors import UserError


def collect_exchange(course: Course, assignment: str) -> None:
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
