"""One student's feedback, as a single HTML file that needs nothing beside it."""

from autograder.reports.pages import render
from autograder.reports.pictures import pictures
from autograder.reports.standing import Standing


def feedback_page(assignment: str, standing: Standing) -> str:
    exercises = standing.result.exercises
    return render(
        "feedback.html",
        assignment=assignment,
        standing=standing,
        automatic=sum(map(standing.points, exercises)),
        marked=sum(written.score or 0 for written in standing.written),
        pictures={name: pictures(verdict.figure) for name, verdict in exercises.items()},
    )
