"""Fills grades into the sheet that an LMS exported, and changes nothing else in it."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from autograder.course.course import Course
from autograder.course.gradebook.scores import update_gradebook
from autograder.course.intake import note_time, read_receipt, submitted_at
from autograder.course.standings import standings
from autograder.errors import UserError
from autograder.lms.classlists import ClassList, Listed, read_class_list, submission_time
from autograder.lms.columns import Column, column_for, titled
from autograder.lms.grades import Grade, counting, grade_of
from autograder.lms.matching import Match, learn_from, match, worksheet_assignment
from autograder.lms.notices import Notices
from autograder.lms.people import Person
from autograder.lms.register import Register, described
from autograder.lms.sheets import fold, number, points

_NOT_OURS_TO_SET = {"ex": "excused", "na": "not assigned, or hidden"}  # Canvas's marks


def fill(
    course: Course,
    assignment: str | None,
    path: Path,
    title: str | None,
    partial: bool,
    notices: Notices,
) -> tuple[bytes, int]:
    """The filled file, and the number of grades in it."""
    sheet, register = read_class_list(path), Register(course)
    if not sheet.students:
        raise UserError(f"{path} lists no students. Download the sheet again.")
    assignment = worksheet_assignment(register, sheet, assignment)
    columns = _columns(course, sheet, assignment, title)
    people = learn_from(register, sheet, assignment)
    changes: defaultdict[int, dict[int, str]] = defaultdict(dict)
    for name, column in columns.items():
        if not assignment and not course.submitters(name):
            notices.add("Left as it was, as nothing has been handed in", column.title)
            continue
        # A sheet's submission times belong to one assignment.
        dated = bool(assignment) and sheet.column("submitted") is not None
        cells = _grades(register, name, column, people, notices, partial=partial, dated=dated)
        for listed, text in cells:
            changes[listed.row.number][column.index] = text
    register.save()
    return sheet.sheet.with_cells(changes), sum(map(len, changes.values()))


def _columns(
    course: Course, sheet: ClassList, assignment: str | None, title: str | None
) -> dict[str, Column]:
    path = sheet.sheet.path
    if assignment:
        return {assignment: column_for(sheet, assignment, title)}
    if sheet.service == "moodle":
        raise UserError(f"{path} is the worksheet of one assignment. Name it after `export`.")
    found = {name: column for name in course.assignments() if (column := titled(sheet, name))}
    if not found:
        raise UserError(
            f"No column of {path} is titled with one of {', '.join(course.assignments())}. "
            "Name an assignment after `export`, and give its --column."
        )
    return found


def _grades(
    register: Register,
    assignment: str,
    column: Column,
    people: Sequence[Person],
    notices: Notices,
    *,
    partial: bool,
    dated: bool,
) -> Iterator[tuple[Listed, str]]:
    course, sheet = register.course, column.sheet
    submitters = {*course.submitters(assignment), *course.records.entries(assignment)}
    matches = match(register, sheet, people, assignment, sorted(submitters))
    doubts = _take_times(course, assignment, matches, notices) if dated else set()
    grades = {s.student: grade_of(s, partial) for s in standings(course, assignment)}
    presumed = register.people.presumed()
    for found in matches:
        listed, there = found.listed, found.listed.row[column.index]
        theirs = [grades[student] for student in found.students if student in grades]
        if not theirs and listed.is_test_student:
            continue
        grade = counting(theirs, register, assignment, notices) if theirs else None
        who = f"{listed}, who keeps the sheet's {there}" if fold(there) else str(listed)
        if grade is None:
            notices.add(f"{assignment}: no grade written, as no submission matches the row", who)
        elif grade.score is None:
            grade.tell(notices, assignment, who)
        elif grade.student in doubts and grade.is_charged_by_the_day:
            notices.add(f"{assignment}: no grade written, as the late penalty is unknown", who)
        elif why := _why_fixed(column, listed):
            notices.add(f"{assignment}: left as it was, as the LMS has it {why}", str(listed))
        else:
            grade.tell(notices, assignment, str(listed))
            if found.presumed:
                heading = f"{assignment}: matched by name or address alone"
                notices.add(heading, f"{listed} to {grade.student}")
            yield listed, _cell(assignment, grade, column, listed, notices)

    placed = {student for found in matches for student in found.students}
    for student, grade in grades.items():
        if grade.handed_in and student not in placed:
            owner = register.owner(assignment, student)
            who = described(student, presumed[owner].name if owner else "")
            notices.add(f"{assignment}: handed in, but in no row of the sheet", who)
    if column.points_cell(sheet.students[0].row) is None:
        notices.add("Not scaled, as the sheet does not give the points possible", column.title)


def _cell(assignment: str, grade: Grade, column: Column, listed: Listed, notices: Notices) -> str:
    assert grade.score is not None
    most, there = column.points(listed.row), listed.row[column.index]
    score = grade.score * most / grade.most if most and grade.most else grade.score
    if most and round(score, 2) > most and column.sheet.service == "moodle":
        heading = f"{assignment}: cut to the maximum, as Moodle skips a higher grade"
        notices.add(heading, f"{listed}, who has {points(score)}")
        score = most
    text, old = points(score), number(there)
    if old == float(text):
        return there
    if old is not None or fold(there):
        notices.add(f"{assignment}: replaced a grade in the sheet", f"{listed}: {there} → {text}")
    example = column.points_cell(listed.row)
    return text.replace(".", ",") if example and re.search(r",\d+$", example[1]) else text


def _why_fixed(column: Column, listed: Listed) -> str:
    sheet, there = column.sheet, fold(listed.row[column.index])
    if sheet.service == "moodle":
        return (
            "locked"
            if fold(listed.row[sheet.column("changeable")]) in ("no", "nein", "non")
            else ""
        )
    return _NOT_OURS_TO_SET.get(there, "") if sheet.service == "canvas" else ""


def _take_times(
    course: Course, assignment: str, matches: Sequence[Match], notices: Notices
) -> set[str]:
    """Gives submissions without a time the sheet's. Returns the students whose time is unclear."""
    doubts, timed = set(), []
    for listed, student in ((found.listed, s) for found in matches for s in found.students):
        folder = course.submitted(student, assignment)
        known, submitted = submitted_at(folder), None
        try:
            submitted = submission_time(listed, course.zone)
        except UserError as problem:
            if not known:
                notices.add("The sheet's submission time was not used", f"{listed}: {problem}")
                doubts.add(student)
        if known and submitted and submitted > known:
            notices.add(f"{assignment}: changed in the LMS since it was collected", str(listed))
        elif not known and (submitted or (listed.late and not read_receipt(folder).late)):
            note_time(course, assignment, student, submitted=submitted, late=listed.late)
            timed.append(student)
    if timed:
        update_gradebook(course, assignment, timed)
        heading = "Submission times were taken from the sheet; `feedback` will now show them"
        notices.add(heading, f"{assignment}: {len(timed)} of them")
    return doubts
