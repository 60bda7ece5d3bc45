"""The notebook that the formgrader shows: our cells, with the student's work in them as text.

Nothing else of the student's notebook is copied, so no script, output or metadata of theirs
reaches the marker's browser. It holds no rubric, as `nbgrader generate_feedback` publishes it.
"""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from autograder.console import printable
from autograder.course.outline import CellNode, Outline
from autograder.course.record.graded import Graded
from autograder.course.record.kept_work import SECRET, TIMESTAMP
from autograder.course.submitted import is_linked, small_file
from autograder.kit.submission import Submission
from autograder.kit.verdict import Verdict
from autograder.writing import write_atomic

LONGEST = 200_000  # characters of one cell
_PAGES = "white-space: pre-wrap; word-break: normal; font-family: inherit"
_LOST = (
    "**This answer was not found in its cell.** "
    "Look for it in the whole notebook, at the foot of this page."
)


def marking_copy(outline: Outline, graded: Graded, submission: Submission) -> bytes:
    cells = list(_cells(outline, graded, submission))
    if None in graded.answers.values():
        cells.append(_markdown("## The whole notebook, as it was handed in"))
        whole = "\n\n".join(
            f"──── cell {place}, {cell.kind} ────\n{_clipped(cell.text)}"
            for place, cell in enumerate(submission.cells, 1)
        )
        cells.append(_markdown(_as_text(whole, "white-space: pre-wrap", 20 * LONGEST)))
    numbered = [cell | {"id": f"cell-{place}"} for place, cell in enumerate(cells)]
    return json.dumps(outline.notebook | {"cells": numbered}).encode()


def copy_paperwork(submitted: Path, into: Path) -> None:
    """nbgrader's own feedback commands look for these two files at each step."""
    for name in (TIMESTAMP, SECRET):
        data = None if is_linked(str(submitted)) else small_file(submitted / name)
        if data is None:
            (into / name).unlink(missing_ok=True)
        elif data != small_file(into / name):
            write_atomic(into / name, data)


def _cells(outline: Outline, graded: Graded, submission: Submission) -> Iterator[CellNode]:
    result = graded.result
    about = [f"Graded file: {result.file}", *result.staff_notes, *result.notes]
    yield _markdown(_as_text("\n".join(about), _PAGES))
    look_in = f"It may be in: {', '.join(graded.look_in[:20])}"
    for name, cell in outline.cells.items():
        if name in outline.questions:
            answer = graded.answers.get(name)
            yield _markdown(outline.questions[name])
            lost = _LOST + (f"\n\n{_as_text(look_in, _PAGES)}" if graded.look_in else "")
            yield cell | {"source": lost if answer is None else _as_text(answer, _PAGES)}
        elif name in outline.answer_cells:
            yield cell | {"source": _definition(outline.answer_cells[name], submission)}
        elif name in result.exercises:
            yield cell | {"outputs": _outputs(name, result.exercises[name]), "execution_count": 1}


def _definition(function: str, submission: Submission) -> str:
    defines = re.compile(rf"\bdef[ \t]+{function}\b|^{function}[ \t]*=", re.MULTILINE)
    found = next((text for text in reversed(submission.code) if defines.search(text)), None)
    return _clipped(found or f"# No cell of the graded file defines {function}.")


def _outputs(exercise: str, verdict: Verdict) -> list[dict[str, Any]]:
    # nbgrader reads a test cell's score from its first result.
    score = {"output_type": "execute_result", "execution_count": 1, "metadata": {}}
    return [
        score | {"data": {"text/plain": repr(float(verdict.score))}},
        {"output_type": "stream", "name": "stdout", "text": _clipped(verdict.text(exercise))},
    ]


def _markdown(text: str) -> CellNode:
    return {"cell_type": "markdown", "metadata": {}, "source": text}


def _as_text(text: str, style: str, longest: int = LONGEST) -> str:
    """One line of HTML in which neither Markdown nor MathJax finds anything to act on."""
    escaped = re.sub(r"[\n!-/:-@\[-`{-~]", lambda m: f"&#{ord(m[0])};", _clipped(text, longest))
    return f'<pre style="{style}">{escaped}</pre>'


def _clipped(text: str, longest: int = LONGEST) -> str:
    rest = "\n[The rest is too long to show. Open the file in submitted/.]" * (len(text) > longest)
    return printable(text[:longest].replace("\r\n", "\n")) + rest
