"""Where each student stands: our verdicts, the gradebook's manual marks and the rules, joined."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from autograder.course.course import Course
from autograder.course.gradebook.rows import StudentRows, read_sheets
from autograder.course.intake import own_folder, valid_student_id
from autograder.course.policies import Rules, read_rules
from autograder.course.records import Basis, Graded, batches
from autograder.course.students import same_people, students
from autograder.course.submitted_files import content_digest, signature
from autograder.judge.results import Result
from autograder.reports.standing import Adjustment, Standing, Written

NOTHING = "Nothing was handed in."


def standings(
    course: Course, assignment: str, only: Sequence[str] | None = None, *, figures: bool = False
) -> Iterator[Standing]:
    """Everyone known, or `only` these, in order of id. Plots are left out unless asked for.

    Work that has changed since it was graded has the status `error`, and so no score.
    """
    rules = read_rules(course, assignment)
    names = {student.id: student.name for student in students(course)}
    entries = course.records.entries(assignment)
    submitters = set(filter(valid_student_id, course.submitters(assignment)))
    everyone = submitters.union(names, entries) - _other_ids(course, submitters)
    for batch in batches(sorted(everyone if only is None else only)):
        found = course.records.graded(assignment, batch)
        sheets = read_sheets(course, rules.listing, batch) if rules.listing else {}
        for student in batch:
            graded = found.get(student)
            if graded is None and student not in submitters:
                graded = Graded(
                    Result(student, "missing", rules.outline.automatic_points, message=NOTHING), {}
                )
            elif (
                not graded
                or student not in entries
                or _replaced(rules, student, entries[student].basis)
            ):
                message = f"This hand-in is not graded yet. Run `autograder grade {assignment}`."
                graded = Graded(
                    Result(student, "error", rules.outline.automatic_points, message=message), {}
                )
            shown = course.records.with_figures if figures else without_figures
            graded = replace(graded, result=shown(graded.result))
            yield _standing(rules, names.get(student, ""), graded, sheets.get(student))


def without_figures(result: Result) -> Result:
    bare = {name: replace(v, figure="") for name, v in result.exercises.items() if v.figure}
    return replace(result, exercises={**result.exercises, **bare}) if bare else result


def _other_ids(course: Course, submitters: set[str]) -> set[str]:
    """An LMS can give one person a second id, which must not count as someone missing."""
    people = same_people(course)
    return {key for ids in people for key in set(ids) - (submitters.intersection(ids) or {ids[0]})}


def _replaced(rules: Rules, student: str, basis: Basis) -> bool:
    folder = own_folder(rules.course, rules.assignment, student)
    if folder is None or signature(folder) == basis.signature:
        return False
    return content_digest(folder) != basis.content


def _standing(rules: Rules, name: str, graded: Graded, sheet: StudentRows | None) -> Standing:
    result, outline = graded.result, rules.outline
    student = result.student
    grades = sheet.grades if sheet else {}
    comments = {
        outline.answer_cells.get(cell, cell): row["manual_comment"]
        for cell, row in (sheet.comments if sheet else {}).items()
        if row["manual_comment"]
    }
    # A removed exercise leaves the gradebook at once, even for those not yet graded again.
    if result.exercises.keys() - outline.points.keys():
        kept = {key: v for key, v in result.exercises.items() if key in outline.points}
        result = replace(result, exercises=kept, max_score=outline.automatic_points)
    adjustments = {}
    for exercise in result.exercises:
        if (manual := grades.get(exercise, {}).get("manual_score")) is not None:
            adjustments[exercise] = Adjustment(manual, "Marked by hand.")
        elif adjustment := rules.adjustment(student, exercise):
            adjustments[exercise] = adjustment
    written = []
    for question, text in outline.questions.items():
        answer, grade = graded.answers.get(question), grades.get(question, {})
        score, comment = grade.get("manual_score"), comments.pop(question, "")
        changed = rules.is_outdated(student, question, grade)
        if score is None and (adjustment := rules.adjustment(student, question)):
            score, comment = adjustment.score, f"{adjustment.reason}\n\n{comment}".strip()
        elif score is None and answer == "" and result.status == "graded":
            score = 0
        points = outline.points[question]
        written.append(Written(question, text, points, answer, score, comment, changed))
    return Standing(
        student,
        name,
        result,
        tuple(written),
        adjustments,
        comments,
        extra_credit=sum(row["extra_credit"] or 0 for row in grades.values()),
        lateness=rules.lateness(student, sheet),
    )
