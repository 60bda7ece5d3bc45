"""`autograder report`: one page on the whole class."""

import json
import os
from pathlib import Path
from urllib.parse import quote

from autograder.console import near, say
from autograder.course.course import Course, current_course
from autograder.course.grading import note_old_checks, require_graded
from autograder.course.marking_copy import WORK_PAGE, link
from autograder.course.opening import open_term, publish
from autograder.reports.overview import Links, report_figures, report_page, tally_of
from autograder.writing import write_output

_ANYONE = "ANY-STUDENT-AT-ALL"


def report(assignment: str, out: Path | None = None, json_file: Path | None = None) -> None:
    course = current_course()
    course.source(assignment)
    out = out or course.root / "reports" / f"{assignment}.html"
    with open_term(course, [assignment], "report") as term:
        require_graded(term, assignment)
        publish(term)
        tally = tally_of(term.standings(assignment), term.facts(assignment).outline.functions)
        links = _links(course, assignment, out.absolute().parent)
        page = report_page(assignment, tally, links=links, made_up=course.settings.made_up)
        if json_file:
            write_output(
                json_file, json.dumps(report_figures(assignment, tally), indent=1).encode()
            )
        write_output(out, page.encode(errors="replace"))
        say(f"Wrote {near(out)}")
        note_old_checks(term, assignment)


def _links(course: Course, assignment: str, here: Path) -> dict[str, Links]:
    work = link(course.folder("autograded", _ANYONE, assignment) / WORK_PAGE, here)
    feedback = link(course.feedback_file(_ANYONE, assignment), here)
    page, links = str(course.feedback_file(_ANYONE, assignment)), {}
    for student in course.students_in("autograded", assignment):
        is_written, name = (
            os.path.exists(page.replace(_ANYONE, student)),
            quote(student, errors="replace"),
        )
        links[student] = Links(
            work.replace(_ANYONE, name), feedback.replace(_ANYONE, name) * is_written
        )
    return links
