"""The `marking-sheet` command: written answers go out to the people who mark them."""

from dataclasses import dataclass
from pathlib import Path

from autograder.assignment.lesson import read_lesson
from autograder.console import counted
from autograder.course.course import current_course
from autograder.course.standings import standings
from autograder.course.submitted_files import digest
from autograder.errors import UserError
from autograder.lms.notices import Notices
from autograder.lms.sheets import as_csv, points
from autograder.reports.standing import Written
from autograder.writing import write_output

TITLES = (
    *("Student", "Question", "Answer", "Mark", "Out of", "Comment", "Note"),
    *("Question text", "Model answer", "Rubric", "Key"),
)
_LONGEST_CELL = 30_000  # Excel breaks the row at 32,767 characters


@dataclass(frozen=True)
class RowKey:
    """Says which row this is, whatever a spreadsheet does to ids, and what it held on going out."""

    row: str
    answer: str
    mark: str

    def __str__(self) -> str:
        return f"k{self.row}-{self.answer}-{self.mark}"  # the letter keeps it from being a number


def key_of(assignment: str, student: str, written: Written) -> RowKey:
    return RowKey(
        digest(repr((assignment, student, written.id)))[:14],
        digest(repr(written.answer))[:10],
        mark_digest(written),
    )


def mark_digest(written: Written) -> str:
    score = "" if written.score is None else points(written.score, 4)
    return digest(repr((score, written.comment.split())))[:8]


def needs_mark(written: Written) -> bool:
    return written.score is None or written.changed_since_marked


def marking_sheet(assignment: str, out: Path, split: int, everything: bool) -> None:
    course = current_course()
    asked = {question.id: question for question in read_lesson(course.source(assignment)).questions}
    if split < 1:
        raise UserError(f"--split {split} makes no sheets. Give the number of people who mark.")
    rows, notices = [], Notices()
    for standing in standings(course, assignment):
        student, status = standing.student, standing.result.status
        if status != "graded":
            if status != "missing":
                notices.add(
                    "Left out, for want of a grade", f"{student}: {standing.result.message}"
                )
            continue
        file = course.submitted(student, assignment).relative_to(course.root) / standing.result.file
        for written in standing.written:
            if (question := asked.get(written.id)) and (everything or needs_mark(written)):
                mark = "" if needs_mark(written) else points(written.score or 0, 4)
                answer = (written.answer or "")[:_LONGEST_CELL]
                rows.append(
                    [
                        *(student, written.id, answer, mark, points(written.max_score)),
                        *(written.comment, _note(written, file), question.text),
                        *(question.model_answer, question.rubric),
                        str(key_of(assignment, student, written)),
                    ]
                )
    if not rows:
        notices.show(f"No written answer of {assignment} waits for a mark, so there is no sheet.")
        return
    # One person marks one question as far as the shares allow, which keeps the marking even.
    order = list(asked)
    rows.sort(key=lambda row: order.index(row[1]))
    split = min(split, len(rows))
    paths = [out.with_stem(f"{out.stem}-{n + 1}") for n in range(split)] if split > 1 else [out]
    sheets = {
        path: as_csv([TITLES, *rows[n * len(rows) // split : (n + 1) * len(rows) // split]])
        for n, path in enumerate(paths)
    }
    for path, data in sheets.items():
        if path.exists() and path.read_bytes() != data:
            raise UserError(f"{path} exists, and may hold marks. Remove it, or pick another --out.")
    for path, data in sheets.items():
        write_output(path, data)
    notices.show(
        f"Wrote {counted(len(rows), 'answer')} to {', '.join(map(str, paths))}. Fill in Mark and "
        f"Comment, save as CSV, and run `autograder import-marks {assignment} FILE`."
    )


def _note(written: Written, file: Path) -> str:
    notes = []
    if written.changed_since_marked:
        notes.append(f"An earlier answer was given {points(written.score or 0, 4)}.")
    if written.answer is None:
        notes.append(f"The answer's cell was not found. Look for it in {file}.")
    elif len(written.answer) > _LONGEST_CELL:
        notes.append(f"The answer is cut short here. The rest is in {file}.")
    return " ".join(notes)
