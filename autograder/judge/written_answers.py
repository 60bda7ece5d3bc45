"""Finds a student's written answers, by their cells' marks or by the questions above them."""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher

from autograder.kit.submission import Cell, Submission

ALIKE = 0.6  # the share of their words that two wordings of one cell have in common
PICTURE = "[This answer has a picture, which can be seen in the notebook that was handed in.]"
_PICTURE = re.compile(r"!\[[^\[\]]*\]\(|<img\b")


def written_answers(
    submission: Submission, released: Sequence[Cell], questions: Sequence[str]
) -> dict[str, str | None]:
    """By question id: the answer, "" when it is untouched, or None when a person must look."""
    cells = submission.cells
    texts = _in_current_words(cells, released)
    lesson = {_squeezed(cell.text) for cell in released}
    answers: dict[str, str | None] = dict.fromkeys(questions)
    claimed: set[int] = set()
    for place, blank in enumerate(released):
        if _grade_id(blank) in answers and (
            found := _places(cells, texts, released, place, lesson)
        ):
            parts = (_without(blank.text, cells[at].text) for at in sorted(found))
            text = "\n\n".join(dict.fromkeys(filter(None, parts)))
            answers[_grade_id(blank)] = f"{text}\n\n{PICTURE}" if _PICTURE.search(text) else text
            claimed |= found
    # A blank earns 0 unseen, so it stands only if there is no stray prose that could be the answer.
    stray = any(
        cell.kind != "code" and texts[at] and texts[at] not in lesson and at not in claimed
        for at, cell in enumerate(cells)
    )
    return {question: text or None for question, text in answers.items()} if stray else answers


def _in_current_words(cells: Sequence[Cell], released: Sequence[Cell]) -> list[str]:
    """Each cell's text, with the lesson's own prose as it reads today."""
    texts = [_squeezed(cell.text) for cell in cells]
    lesson = {_squeezed(cell.text) for cell in released}
    for current in released:
        if current.kind == "code" or _grade_id(current) or _squeezed(current.text) in texts:
            continue
        for at, cell in enumerate(cells):
            unknown = cell.kind != "code" and not _grade_id(cell) and texts[at] not in lesson
            if unknown and _is_earlier_wording(cell, current):
                texts[at] = _squeezed(current.text)
                break
    return texts


def _is_earlier_wording(cell: Cell, current: Cell) -> bool:
    """Whether staff reworded this cell after it went out, and it is not the student's addition.

    A released cell's id comes from its text, so one with the current id went out as it is now.
    """
    old, new = _squeezed(cell.text), _squeezed(current.text)
    if (cell.id and cell.id == current.id) or new in old or len(old) > 2 * len(new):
        return False
    return SequenceMatcher(None, old.split(), new.split(), autojunk=False).ratio() >= ALIKE


def _places(
    cells: Sequence[Cell], texts: list[str], released: Sequence[Cell], place: int, lesson: set[str]
) -> set[int]:
    """The cells that answer `released[place]`: its own, and any added before the lesson goes on."""
    blank = released[place]
    question, prompt = _grade_id(blank), _squeezed(blank.text)
    asked = _squeezed(released[place - 1].text) if place else ""
    other_ids = {cell.id for cell in released if cell.id and cell is not blank}
    marked = {at for at, cell in enumerate(cells) if _grade_id(cell) == question}
    under = {at + 1 for at, text in enumerate(texts) if asked and text == asked}
    by_id = {at for at, cell in enumerate(cells) if blank.id and cell.id == blank.id}
    found: set[int] = set()
    for start in sorted(marked | under | by_id):
        for at in range(start, len(cells)):
            is_lessons = texts[at] not in ("", prompt) and texts[at] in lesson
            is_anothers = _grade_id(cells[at]) not in ("", question) or cells[at].id in other_ids
            if at in found or (at not in marked and (is_lessons or is_anothers)):
                break
            found.add(at)
    return found


def _grade_id(cell: Cell) -> str:
    return str(cell.metadata.get("nbgrader", {}).get("grade_id", ""))


def _without(prompt: str, text: str) -> str:
    return text.replace(prompt.strip(), "").strip()


def _squeezed(text: str) -> str:
    return " ".join(text.split())
