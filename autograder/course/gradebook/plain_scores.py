"""The scores of assignments that nbgrader grades by itself, added up as it does."""

from collections import defaultdict

from autograder.course.course import Course
from autograder.course.gradebook.rows import connection, select

_BY_NOTEBOOK = """
SELECT a.name, s.student_id, coalesce(n.late_submission_penalty, 0) AS penalty,
    sum(coalesce(g.manual_score, g.auto_score, 0) + coalesce(g.extra_credit, 0)) AS score,
    sum(CASE WHEN g.needs_manual_grade THEN 1 ELSE 0 END) AS unmarked
FROM assignment a JOIN submitted_assignment s ON s.assignment_id = a.id
    JOIN submitted_notebook n ON n.assignment_id = s.id JOIN grade g ON g.notebook_id = n.id
WHERE a.name IN :names GROUP BY a.name, s.student_id, n.id, n.late_submission_penalty
"""
# A gradebook can be shared with other courses.
_NAMES = "SELECT name FROM assignment WHERE course_id IN (:id, '', 'default_course') ORDER BY name"
Scores = dict[str, tuple[float, bool]]  # by student, with whether a mark is still to come


def plain_scores(course: Course) -> dict[str, Scores]:
    with connection(course) as db:
        known = select(db, _NAMES, id=course.id or "default_course")
        ours = course.assignments()
        names = [row["name"] for row in known if row["name"] not in ours]
        found: dict[str, Scores] = {name: defaultdict(lambda: (0, False)) for name in names}
        for row in select(db, _BY_NOTEBOOK, names=names):
            score, waits = found[row["name"]][row["student_id"]]
            score += row["score"] - row["penalty"]
            found[row["name"]][row["student_id"]] = score, waits or bool(row["unmarked"])
    return found
