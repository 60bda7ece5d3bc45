"""The `marking-sheet` command: written answers go out to the people who mark them."""

from dataclasses import dataclass
from pathlib import Path

from autograder.assignment.lesson import read_lesson
from autograder.console import counted, near, say
from autograder.course.course import current_course
from autograder.course.opening import open_term
from autograder.course.record.kept_work import digest
from autograder.course.standing.work_out import Workings
from autograder.course.term import Term
from autograder.errors import UserError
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


def key_of(assignment: str, workings: Workings, written: Written) -> RowKey:
    answer = workings.graded.hashes[written.id] if workings.graded else ""
    row = row_digest(assignment, workings.standing.student, written.id)
    return RowKey(row, answer, mark_digest(written))


def row_digest(assignment: str, student: str, question: str) -> str:
    return digest(repr((assignment, student, question)))[:14]


def mark_digest(written: Written) -> str:
    score = "" if written.score is None else points(written.score, 4)
    return digest(repr((score, written.comment.split())))[:8]


def needs_mark(written: Written) -> bool:
    return written.score is None or written.changed_since_marked


def marking_sheet(assignment: str, out: Path, split: int, everything: bool) -> None:
    course = current_course()
    course.source(assignment)
    if split < 1:
        raise UserError(f"--split {split} makes no sheets. Give the number of people who mark.")
    with open_term(course, [assignment], "marking-sheet") as term:
        if rows := _sheet_rows(term, assignment, everything):
            _write(assignment, rows, out, split)
        else:
            say(f"No written answer of {assignment} waits for a mark, so there is no sheet.")


def _sheet_rows(term: Term, assignment: str, everything: bool) -> list[list[str]]:
    asked = {q.id: q for q in read_lesson(term.course.source(assignment)).questions}
    rows = []
    for workings in term.workings(assignment):
        standing, student = workings.standing, workings.standing.student
        if not workings.graded:
            if standing.result.status != "missing":
                heading = "Left out, for want of a grade"
                term.notices.add(heading, f"{student}: {standing.result.message}")
            continue
        for written in standing.written:
            if (question := asked.get(written.id)) and (everything or needs_mark(written)):
                mark = "" if needs_mark(written) else points(written.score or 0, 4)
                answer = (written.answer or "")[:_LONGEST_CELL]
                rows.append(
                    [
                        *(student, written.id, answer, mark, points(written.max_score)),
                        *(written.comment, _note(term, assignment, workings, written)),
                        *(question.text, question.model_answer, question.rubric),
                        str(key_of(assignment, workings, written)),
                    ]
                )
    # One person marks one question as far as the shares allow, which keeps the marking even.
    order = list(asked)
    return sorted(rows, key=lambda row: order.index(row[1]))


def _write(assignment: str, rows: list[list[str]], out: Path, split: int) -> None:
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
    say(
        f"Wrote {counted(len(rows), 'answer')} to {', '.join(map(str, paths))}. Fill in Mark and "
        f"Comment, save as CSV, and run `autograder import-marks {assignment} FILE`."
    )


def _note(term: Term, assignment: str, workings: Workings, written: Written) -> str:
    notes, marked = [], workings.markings.get(written.id)
    if marked and marked.doubt:
        notes.append(f"Before: {marked.doubt.detail.partition(': ')[2]}.")
    if written.answer is None or len(written.answer) > _LONGEST_CELL:
        file = near(term.folder_of(assignment, workings) / workings.standing.result.file)
        if written.answer is None:
            places = f" Try {', '.join(written.look_in[:20])}." * bool(written.look_in)
            notes.append(f"The answer is not in its cell. Look in and beside {file}.{places}")
        else:
            notes.append(f"The answer is cut short here. The rest is in {file}.")
    return " ".join(notes)
