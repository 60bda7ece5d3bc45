"""`autograder report`: one page on the whole class."""

from pathlib import Path

from autograder.course.console import near, say
from autograder.course.files import write_atomic
from autograder.course.grading import note_old_checks
from autograder.course.layout import current_course
from autograder.course.standings import standings
from autograder.errors import UserError
from autograder.reports.overview import report_page


def report(assignment: str, out: Path | None = None) -> None:
    course = current_course()
    course.source(assignment)
    if not course.records.entries(assignment):
        raise UserError(f"Nothing of {assignment} is graded. Run `autograder grade {assignment}`.")
    out = out or course.root / "reports" / f"{assignment}.html"
    page = report_page(assignment, standings(course, assignment), made_up=course.settings.made_up)
    write_atomic(out, page.encode(errors="replace"))
    say(f"Wrote {near(out)}")
    note_old_checks(course, assignment)
