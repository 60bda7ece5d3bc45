"""The `import-marks` command: marking sheets come back into the gradebook, all or none."""

import re
import sys
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from autograder.console import counted, one_line
from autograder.course.course import Course, current_course
from autograder.course.marks import Mark, record_marks
from autograder.course.standings import standings
from autograder.errors import UserError
from autograder.lms.marking_sheets import TITLES, RowKey, key_of, mark_digest, needs_mark
from autograder.lms.notices import Notices
from autograder.lms.sheets import as_typed, fold, number, points, read_sheet
from autograder.reports.standing import Written


@dataclass(frozen=True)
class _Returned:
    """A row with something in Mark or Comment, as text."""

    where: str
    student: str
    question: str
    mark: str
    comment: str | None  # None without the column
    key: str


@dataclass(frozen=True)
class _Answer:
    student: str
    written: Written
    is_graded: bool
    key: RowKey

    def __str__(self) -> str:
        return f"{self.student}'s {self.written.id}"


class _Answers:
    """The answers that the course holds now."""

    def __init__(self, course: Course, assignment: str) -> None:
        self.assignment = assignment
        self._by_key: dict[str, _Answer] = {}
        self._by_name: defaultdict[tuple[str, str], list[_Answer]] = defaultdict(list)
        for standing in standings(course, assignment):
            student, is_graded = standing.student, standing.result.status == "graded"
            for written in standing.written:
                answer = _Answer(student, written, is_graded, key_of(assignment, student, written))
                self._by_key[answer.key.row] = answer
                self._by_name[_loosely(student), fold(written.id)].append(answer)

    def holds(self, key: RowKey, mark: Mark) -> bool:
        return _is_held(mark, self._by_key[key.row].written)

    def waiting(self) -> list[RowKey]:
        return [a.key for a in self._by_key.values() if a.is_graded and needs_mark(a.written)]

    def find(self, row: _Returned) -> tuple[_Answer, RowKey | None]:
        """The row's answer, and the key that it went out with."""
        named = self._by_name.get((_loosely(row.student), fold(row.question)), [])
        if not row.key:
            exact = [answer for answer in named if answer.student == row.student]
            if len(exact or named) != 1:
                raise UserError(
                    f"{row.student!r} and {row.question!r} single out no answer of "
                    f"{self.assignment}. Copy the row's Key from a new marking sheet."
                )
            return (exact or named)[0], None
        parts = re.fullmatch(r"k(\w{14})-(\w{10})-(\w{8})\W*", row.key.lower())
        if not parts or parts[1] not in self._by_key:
            raise UserError(
                f"the key {row.key!r} is not that of an answer of {self.assignment}. "
                "Check that the sheet is for this assignment."
            )
        answer = self._by_key[parts[1]]
        if named and answer not in named:
            raise UserError(
                f"{row.student!r} and {row.question!r} stand beside the key of {answer}. "
                "Undo any sorting that left out some columns."
            )
        return answer, RowKey(*parts.groups())


def import_marks(assignment: str, sheets: Sequence[Path], overwrite: bool) -> None:
    course, notices = current_course(), Notices()
    course.source(assignment)
    rows = [row for path in sheets for row in _returned(path)]
    marks: dict[RowKey, tuple[str, Mark]] = {}
    faults = []
    with course.lock():
        answers = _Answers(course, assignment)
        for row in rows:
            try:
                answer, sent = answers.find(row)
                if mark := _mark(row, answer, sent, notices):
                    marks[answer.key] = _agreed(marks.get(answer.key), (row.where, mark), answer)
                    if not overwrite:
                        _check_unmarked_since(mark, answer, sent)
            except UserError as fault:
                faults.append(one_line(f"{row.where}: {fault}"))
        if faults:
            print("".join(f"{fault}\n" for fault in faults[1:]), end="", file=sys.stderr)
            others = f" {counted(len(faults) - 1, 'more fault')} above." if faults[1:] else ""
            raise UserError(f"{faults[0]}{others} No mark was recorded.")
        new = [mark for key, (_, mark) in marks.items() if not answers.holds(key, mark)]
        record_marks(course, assignment, new)
    waiting = sum(key not in marks for key in answers.waiting())
    notices.show(f"Recorded {counted(len(new), 'mark')}; {waiting} still to mark.")


def _returned(path: Path) -> Iterator[_Returned]:
    sheet = read_sheet(path, TITLES, "a sheet from `autograder marking-sheet`")
    at = {title: sheet.column(title) for title in ("Student", "Question", "Comment", "Key")}
    mark = sheet.column("Mark", "Marks", "Score", "Points")
    if mark is None or (at["Key"] is None and None in (at["Student"], at["Question"])):
        lacking = "Mark" if mark is None else "Key"
        raise UserError(f"{path} has no column titled {lacking}. Put it back as it went out.")
    for row in sheet.rows:
        student, question, comment, key = (row[column] for column in at.values())
        # A row with neither a key nor a question is the marker's own, such as a total.
        if (row[mark] or comment) and (key or question):
            said = None if at["Comment"] is None else as_typed(comment).replace("\r\n", "\n")
            yield _Returned(sheet.at(row), student, question, row[mark], said, key)


def _mark(row: _Returned, answer: _Answer, sent: RowKey | None, notices: Notices) -> Mark | None:
    """None where there is nothing to record."""
    written, score = answer.written, number(row.mark)
    if not row.mark:
        if row.comment != written.comment.strip():
            notices.add("Not recorded, as a comment needs a mark", f"{row.where}: {answer}")
        return None
    if score is None or not 0 <= score <= written.max_score:
        most = points(written.max_score)
        raise UserError(f"{row.mark!r} is no mark for {answer}. Give a number from 0 to {most}.")
    if re.fullmatch(r"#[A-Z/0]+[?!]|Err:\d+", row.comment or ""):
        raise UserError(
            f"the comment became {row.comment!r}, as the spreadsheet took it for a formula. "
            "Type it again, starting with a letter."
        )
    if not answer.is_graded:
        notices.add("Not recorded until the latest hand-in is graded", f"{row.where}: {answer}")
        return None
    if sent and sent.answer != answer.key.answer:
        heading = "Not recorded, as the answer has changed; the next sheet will hold the new one"
        notices.add(heading, f"{row.where}: {answer}, given {row.mark}")
        return None
    # A row that comes back as it went out says nothing, least of all against a newer mark.
    as_marked = replace(written, score=score, comment=row.comment or "")
    if sent and not written.changed_since_marked and mark_digest(as_marked) == sent.mark:
        return None
    # An empty comment wipes only one that the marker saw, and so removed.
    saw_it = sent is not None and sent.mark == answer.key.mark
    return Mark(answer.student, written.id, score, row.comment if saw_it else row.comment or None)


def _agreed(
    earlier: tuple[str, Mark] | None, later: tuple[str, Mark], answer: _Answer
) -> tuple[str, Mark]:
    """Two people may mark one answer if they give the same mark. Both comments are kept."""
    if earlier is None:
        return later
    (where, first), (_, second) = earlier, later
    if first.score != second.score:
        raise UserError(
            f"{answer} is given {second.score:g} here and {first.score:g} in {where}. "
            "Agree on one mark."
        )
    comments = dict.fromkeys(filter(None, [first.comment, second.comment]))
    return where, replace(first, comment="\n\n".join(comments) or first.comment)


def _check_unmarked_since(mark: Mark, answer: _Answer, sent: RowKey | None) -> None:
    written = answer.written
    if (sent and sent.mark == answer.key.mark) or _is_held(mark, written):
        return
    if written.score is not None and written.score != mark.score:
        clash = f"is given {mark.score:g} here, but has been given {written.score:g}"
    elif written.comment and mark.comment not in (None, written.comment.strip()):
        clash = f"has been given the comment {written.comment[:40]!r}"
    else:
        return
    raise UserError(
        f"{answer} {clash} since the sheet went out. "
        "Clear the row's mark to keep that, or use --overwrite."
    )


def _is_held(mark: Mark, written: Written) -> bool:
    same = mark.score == written.score and mark.comment in (None, written.comment.strip())
    return same and not written.changed_since_marked


def _loosely(student: str) -> str:
    """What is left of an id after a spreadsheet has taken it for a number."""
    return re.sub(r"^['0]+|[.,]0+$", "", student.casefold())
