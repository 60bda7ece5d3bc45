"""Finds a student's written answers, by their cells' marks or by the questions above them."""

from collections.abc import Sequence

from autograder.reading.submission import Cell, Submission


def written_answers(
    submission: Submission, released: Sequence[Cell], questions: Sequence[str]
) -> dict[str, str | None]:
    """By question id: the answer, "" when it is untouched, or None when a person must look."""
    cells = submission.cells
    texts = [_squeezed(cell.text) for cell in cells]
    lesson = {_squeezed(cell.text) for cell in released}
    answers: dict[str, str | None] = dict.fromkeys(questions)
    for place, blank in enumerate(released):
        question = _grade_id(blank)
        if question not in answers:
            continue
        asked = _squeezed(released[place - 1].text) if place else ""
        others = [c for c in released if c is not blank]
        other_ids = {c.id for c in others if c.id}
        # Editors renumber ids, so one counts only where it is the sole sign of the cell.
        marked = [i for i, cell in enumerate(cells) if _grade_id(cell) == question]
        under = [i + 1 for i, text in enumerate(texts) if asked and text == asked]
        by_id = [i for i, cell in enumerate(cells) if blank.id and cell.id == blank.id]
        starts = [*marked, *under] or by_id
        found: set[int] = set()
        for start in starts:
            # An answer goes on through the cells added under it, up to the lesson's next one.
            for at in range(start, len(cells)):
                cell = cells[at]
                if at in found or _grade_id(cell) not in ("", question):
                    break
                if at not in marked and texts[at] != _squeezed(blank.text):
                    is_lessons = texts[at] and (texts[at] in lesson or cell.id in other_ids)
                    if is_lessons or (cell.kind == "code" and not _is_comment(cell.text)):
                        break
                found.add(at)
        parts = (_without(blank.text, cells[at].text) for at in sorted(found))
        answer = "\n\n".join(dict.fromkeys(part for part in parts if part))
        if answer or (found and not _may_be_elsewhere(cells, texts, lesson, asked)):
            answers[question] = answer
    return answers


def _may_be_elsewhere(
    cells: Sequence[Cell], texts: list[str], lesson: set[str], asked: str
) -> bool:
    """Whether a blank cell may not be the whole story: the answer was typed into the question."""
    return any(
        cell.kind != "code" and text not in lesson and asked and text.startswith(asked[:60])
        for cell, text in zip(cells, texts, strict=True)
    )


def _grade_id(cell: Cell) -> str:
    return str(cell.metadata.get("nbgrader", {}).get("grade_id", ""))


def _is_comment(code: str) -> bool:
    return all(line.lstrip()[:1] in ("", "#") for line in code.splitlines())


def _without(placeholder: str, text: str) -> str:
    return (
        "" if _squeezed(text) == _squeezed(placeholder) else text.replace(placeholder, "").strip()
    )


def _squeezed(text: str) -> str:
    return " ".join(text.split())
