"""The two commands that go by the exchange or by an LMS, which the course knows nothing of."""

from pathlib import Path

from autograder.course.course import current_course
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
        from autograder.cli.commands.collect import collect_exchange

        collect_exchange(course, assignment)


def feedback(assignment: str, jobs: int | None = None) -> None:
    from autograder.cli.commands.feedback import return_feedback
    from autograder.lms.uploads import feedback_archive

    course = current_course()
    course.source(assignment)
    with course.lock():
        return_feedback(course, assignment, jobs)
        feedback_archive(course, assignment)
