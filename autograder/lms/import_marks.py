"""The `import-marks` command: marking sheets come back into the record, all or none."""

import re
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from autograder.console import Notices, counted, one_line, say
from autograder.course.course import current_course
from autograder.course.gradebook.mirror import mirror
from autograder.course.opening import open_term
from autograder.course.people import COURSE_ID, fold
from autograder.course.record.facts import Mark
from autograder.course.standing.marks import Answer
from autograder.course.term import Term
from autograder.errors import UserError
from autograder.lms.marking_sheets import (
    TITLES,
    RowKey,
    key_of,
    mark_digest,
    needs_mark,
    row_digest,
)
from autograder.lms.sheets import as_typed, number, points, read_sheet
from autograder.reports.standing import Written


@dataclass(frozen=True)
class _Given:
    score: float
    comment: str | None  # None leaves the comment as it is


@dataclass(frozen=True)
class _Returned:
    """A row with something in Mark or Comment, as text."""

    where: str
    student: str
    question: str
    mark: str
    comment: str | None  # None without the column
    key: str
    out_of: str


@dataclass(frozen=True)
class _Answer:
    student: str
    written: Written
    graded: Answer | None
    key: RowKey

    def __str__(self) -> str:
        return f"{self.student}'s {self.written.id}"


class _Answers:
    """The answers that the course holds now."""

    def __init__(self, term: Term, assignment: str) -> None:
        self.assignment, self._people = assignment, term.people
        self._by_key: dict[str, _Answer] = {}
        self._by_name: dict[tuple[str, str], _Answer] = {}
        for workings in term.workings(assignment):
            student = workings.standing.student
            for written in workings.standing.written:
                graded = workings.answer(written.id) if workings.graded else None
                answer = _Answer(student, written, graded, key_of(assignment, workings, written))
                self._by_name[student, fold(written.id)] = answer
                # The sheet may have gone out under another of their ids.
                for known_as in term.people.students[student].ids[COURSE_ID]:
                    self._by_key[row_digest(assignment, known_as, written.id)] = answer

    def waiting(self) -> list[RowKey]:
        return [a.key for a in self._by_name.values() if a.graded and needs_mark(a.written)]

    def find(self, row: _Returned) -> tuple[_Answer, RowKey | None]:
        """The row's answer, and the key that it went out with."""
        if not row.key:
            owner = self._people.owner(self._people.typed(row.student))
            if not (owner and (named := self._by_name.get((owner.id, fold(row.question))))):
                raise UserError(
                    f"{row.student!r} and {row.question!r} single out no answer of "
                    f"{self.assignment}. Copy the row's Key from a new marking sheet."
                )
            return named, None
        parts = re.fullmatch(r"k(\w{14})-(\w{10})-(\w{8})\W*", row.key.lower())
        if not parts or parts[1] not in self._by_key:
            raise UserError(
                f"the key {row.key!r} is not that of an answer of {self.assignment}. "
                "Check that the sheet is for this assignment, and that the student was not dropped."
            )
        answer = self._by_key[parts[1]]
        named = self._by_name.get((row.student, fold(row.question)), answer)
        # A spreadsheet may have made 7 of the id 007, which is no sign of rows out of step.
        is_renumbered = row.student != answer.student and row.student == answer.student.lstrip("0")
        if named is not answer and not is_renumbered:
            raise UserError(
                f"{row.student!r} and {row.question!r} stand beside the key of {answer}. "
                "Undo any sorting that left out some columns."
            )
        return answer, RowKey(*parts.groups())


def import_marks(assignment: str, sheets: Sequence[Path], overwrite: bool) -> None:
    course = current_course()
    course.source(assignment)
    rows = [row for path in sheets for row in _returned(path)]
    marks: dict[RowKey, tuple[str, _Given]] = {}
    found, faults = {}, []
    with open_term(
        course, [assignment], f"import-marks {' '.join(s.name for s in sheets)}"
    ) as term:
        answers = _Answers(term, assignment)
        for row in rows:
            try:
                answer, sent = answers.find(row)
                if mark := _mark(row, answer, sent, term.notices):
                    marks[answer.key] = _agreed(marks.get(answer.key), (row.where, mark), answer)
                    found[answer.key] = answer
                    if not overwrite:
                        _check_unmarked_since(mark, answer, sent)
            except UserError as fault:
                faults.append(one_line(f"{row.where}: {fault}"))
        if faults:
            print("".join(f"{fault}\n" for fault in faults[1:]), end="", file=sys.stderr)
            others = f" {counted(len(faults) - 1, 'more fault')} above." if faults[1:] else ""
            raise UserError(f"{faults[0]}{others} No mark was recorded.")
        given = ((found[key], mark) for key, (_, mark) in marks.items())
        new = [(answer, mark) for answer, mark in given if not _is_held(mark, answer.written)]
        term.add(assignment, [fact for answer, mark in new for fact in _facts(answer, mark)])
        mirror(term, assignment, {answer.student for answer, _ in new}, quietly=True)
        waiting = sum(key not in marks for key in answers.waiting())
        say(f"Recorded {counted(len(new), 'mark')}; {waiting} still to mark.")


def _facts(answer: _Answer, mark: _Given) -> Iterator[Mark]:
    assert answer.graded
    yield answer.graded.mark(mark.score)
    if mark.comment is not None and (mark.comment or answer.written.comment):
        yield answer.graded.mark(mark.comment or None, "comment")


def _returned(path: Path) -> Iterator[_Returned]:
    sheet = read_sheet(path, TITLES, "a sheet from `autograder marking-sheet`")
    at = {title: sheet.column(title) for title in ("Student", "Question", "Comment", "Key")}
    out_of = sheet.column("Out of")
    mark = sheet.column("Mark", "Marks", "Score", "Points")
    if mark is None or (at["Key"] is None and None in (at["Student"], at["Question"])):
        lacking = "Mark" if mark is None else "Key"
        raise UserError(f"{path} has no column titled {lacking}. Put it back as it went out.")
    for row in sheet.rows:
        student, question, comment, key = (row[column] for column in at.values())
        # A row with neither a key nor a question is the marker's own, such as a total.
        if (row[mark] or comment) and (key or question):
            said = None if at["Comment"] is None else as_typed(comment).replace("\r\n", "\n")
            yield _Returned(sheet.at(row), student, question, row[mark], said, key, row[out_of])


def _mark(row: _Returned, answer: _Answer, sent: RowKey | None, notices: Notices) -> _Given | None:
    """None where there is nothing to record."""
    written, score = answer.written, number(row.mark)
    if not row.mark:
        if row.comment != written.comment.strip():
            notices.add("Not recorded, as a comment needs a mark", f"{row.where}: {answer}")
        return None
    if number(row.out_of) not in (None, round(written.max_score, 2)):
        heading = "Not recorded, as the question's points have changed; write a new sheet"
        notices.add(heading, f"{row.where}: {answer}, given {row.mark} out of {row.out_of}")
        return None
    if score is None or not 0 <= score <= written.max_score:
        most = points(written.max_score)
        raise UserError(f"{row.mark!r} is no mark for {answer}. Give a number from 0 to {most}.")
    if re.fullmatch(r"#[A-Z/0]+[?!]|Err:\d+", row.comment or ""):
        raise UserError(
            f"the comment became {row.comment!r}, as the spreadsheet took it for a formula. "
            "Type it again, starting with a letter."
        )
    if not answer.graded:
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
    return _Given(score, row.comment if saw_it else row.comment or None)


def _agreed(
    earlier: tuple[str, _Given] | None, later: tuple[str, _Given], answer: _Answer
) -> tuple[str, _Given]:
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


def _check_unmarked_since(mark: _Given, answer: _Answer, sent: RowKey | None) -> None:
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


def _is_held(mark: _Given, written: Written) -> bool:
    same = mark.score == written.score and mark.comment in (None, written.comment.strip())
    return same and not written.changed_since_marked
