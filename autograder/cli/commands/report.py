"""`autograder report`: one page on the whole class."""

from pathlib import Path

from autograder.console import near, say
from autograder.course.course import current_course
from autograder.course.grading import note_old_checks, require_graded
from autograder.course.opening import open_term
from autograder.reports.overview import report_page
from autograder.writing import write_output


def report(assignment: str, out: Path | None = None) -> None:
    course = current_course()
    course.source(assignment)
    out = out or course.root / "reports" / f"{assignment}.html"
    with open_term(course, [assignment], "report") as term:
        require_graded(term, assignment)
        page = report_page(assignment, term.standings(assignment), made_up=course.settings.made_up)
        write_output(out, page.encode(errors="replace"))
        say(f"Wrote {near(out)}")
        note_old_checks(term, assignment)
