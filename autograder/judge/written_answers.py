"""Finds a student's written answers, by their cells' marks or by the questions above them."""

import posixpath
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from difflib import SequenceMatcher

from autograder.kit.submission import Cell, Submission
from autograder.kit.submission.find_answers import module_name

ALIKE = 0.6  # the share of their words that two wordings of one cell have in common
PICTURE = "[This answer has a picture, which can be seen in the notebook that was handed in.]"
_PICTURE = re.compile(r"!\[[^\[\]]*\]\(|<img\b")
_NO_PROSE = ("__init__.py", ".npy", ".npz", ".pkl", ".pt", ".pth", ".pyc")
_DATA = (".csv", ".tsv", ".json")
# Six words in a row that are no list of names, ten letters of a script without spaces, or a link.
_WORD = r"[^\W\d_]{1,30}"
_SENTENCE = re.compile(
    rf"\b(?=(?:{_WORD}[,.;:'’]? ){{0,3}}(?:{_WORD} ){{3}})(?:{_WORD}[,.;:'’]? ){{5}}\w"
    r"|[\u0e00-\u0eff\u3040-\u9fff]{10}|https?://"
)
_ABOVE_CODE = re.compile(r"(?<![^\n])(?:#[^\n]*\n){1,3}(?=def |class |import |from )")
_LABELLED = re.compile(
    r"""[#"'][ \t]*(?:question|answer|written|[qa] ?\d)|def (?:question|answer|q\d)""", re.I
)


class WrittenAnswers:
    """Reads the written answers of one assignment. `earlier` holds cells of its other versions."""

    def __init__(
        self, released: Sequence[Cell], questions: Sequence[str], earlier: Iterable[Cell] = ()
    ) -> None:
        self._released, self._questions = released, questions
        self._lesson = {_squeezed(cell.text) for cell in released}
        ever = [*released, *earlier]
        self._prose = {_squeezed(cell.text) for cell in ever}
        self._code = {line.strip() for c in ever if c.kind == "code" for line in c.text.split("\n")}

    def answers(
        self, submission: Submission, supplied: Collection[str] = ()
    ) -> tuple[dict[str, str | None], list[str]]:
        """By question id: the answer, "" when it is surely blank, or None when a person must look.

        With it come the places to look in. `supplied` names the files that came with the release.
        """
        cells, released = submission.cells, self._released
        texts = _in_current_words(cells, released, self._lesson)
        answers: dict[str, str | None] = dict.fromkeys(self._questions)
        claimed: set[int] = set()
        for place, blank in enumerate(released):
            if _grade_id(blank) in answers and (
                found := _places(cells, texts, released, place, self._lesson)
            ):
                parts = (_without(blank.text, cells[at].text) for at in sorted(found))
                text = "\n\n".join(dict.fromkeys(filter(None, parts)))
                has_picture = _PICTURE.search(text)
                answers[_grade_id(blank)] = f"{text}\n\n{PICTURE}" if has_picture else text
                claimed |= found
        if all(answers.values()):
            return answers, []
        # A blank earns 0 unseen, so it stands only if nothing else could be the answer.
        others = (
            f"cell {at + 1}"
            for at, cell in enumerate(cells)
            if at not in claimed and self._has_own_prose(cell)
        )
        rivals = (
            path
            for path, theirs in submission.rivals.items()
            if not _is_imported(path, submission) and any(map(self._has_own_prose, theirs))
        )
        if places := [*documents(submission, supplied), *rivals, *others]:
            return {question: text or None for question, text in answers.items()}, places
        return answers, []

    def _has_own_prose(self, cell: Cell) -> bool:
        if not cell.text.strip() or _squeezed(cell.text) in self._prose:
            return False
        if cell.kind != "code":
            return True
        # What is indented, or just above a function, explains the code, unless it says otherwise.
        loose = (ln for ln in _ABOVE_CODE.sub("", cell.text).split("\n") if not ln[:1].isspace())
        return any(
            sign.search(line)
            for sign, lines in ((_LABELLED, cell.text.split("\n")), (_SENTENCE, loose))
            for line in lines
            if line.strip() not in self._code
        )


def documents(submission: Submission, supplied: Collection[str] = ()) -> Iterator[str]:
    """The student's other files that were not read, and that a person could find an answer in."""
    for path in submission.files:
        is_read = path == submission.file or path in submission.rivals
        name = posixpath.basename(path)
        is_data = name.lower().endswith(_DATA) and any(name in code for code in submission.code)
        if not (is_read or is_data or name in supplied or name.lower().endswith(_NO_PROSE)):
            yield path


def _is_imported(path: str, submission: Submission) -> bool:
    imports = rf"(?:import|from|%run) +{re.escape(module_name(path))}\b"
    return any(re.search(imports, code) for code in submission.code)


def _in_current_words(
    cells: Sequence[Cell], released: Sequence[Cell], lesson: set[str]
) -> list[str]:
    """Each cell's text, with the lesson's own prose as it reads today."""
    texts = [_squeezed(cell.text) for cell in cells]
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
    """Whether this is the lesson's cell in other words, so that an answer can be found under it.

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
