from dataclasses import replace

import pytest

from autograder.judge.written_answers import PICTURE, written_answers
from autograder.kit.submission import Cell, Submission


def prose(text):
    return Cell("markdown", text)


ASK, NEXT, END = prose("Why is it so?"), prose("And what then?"), Cell("code", "mlkit.finish()")
BLANK = Cell("markdown", "YOUR ANSWER HERE", {"nbgrader": {"grade_id": "why"}}, "why")
OTHER = Cell("markdown", "YOUR ANSWER HERE", {"nbgrader": {"grade_id": "then"}}, "then")
ANSWER = replace(BLANK, text="Because.")
REST = (NEXT, OTHER, END)

CASES = {
    "answered": ((ASK, ANSWER, *REST), "Because."),
    "untouched": ((ASK, BLANK, *REST), ""),
    "emptied": ((ASK, replace(BLANK, text=""), *REST), ""),
    "prompt kept": ((ASK, replace(BLANK, text="YOUR ANSWER HERE\nBecause."), *REST), "Because."),
    "moved": ((ASK, *REST, ANSWER), "Because."),
    "metadata stripped": ((ASK, prose("Because."), NEXT, prose("Later."), END), "Because."),
    "only its id left": ((Cell("markdown", "Because.", id="why"), *REST), "Because."),
    "in a new cell under it": ((ASK, BLANK, prose("Because."), *REST), "Because."),
    "in a new cell above it": ((ASK, prose("Because."), BLANK, *REST), "Because."),
    "in a code cell": ((ASK, BLANK, Cell("code", "# Because."), *REST), "# Because."),
    "after scratch": ((ASK, BLANK, Cell("code", "f(1)"), prose("So."), *REST), "f(1)\n\nSo."),
    "copied": ((ASK, BLANK, *REST, ANSWER), "Because."),
    "split": ((ASK, ANSWER, prose("Also."), *REST), "Because.\n\nAlso."),
    "typed into the question": ((prose("Why is it so? Because."), BLANK, *REST), None),
    "typed somewhere else": ((ASK, BLANK, *REST, prose("1. Because.")), None),
    "lesson reworded since": ((ASK, BLANK, prose("And what next?"), OTHER, END), ""),
    "a picture": ((ASK, prose("![](attachment:a)"), *REST), f"![](attachment:a)\n\n{PICTURE}"),
    "deleted": ((ASK, *REST), None),
    "a script": ((Cell("code", "# Because."),), None),
}


@pytest.mark.parametrize("case", CASES)
def test_an_answer_is_found_or_left_to_a_person(case):
    cells, expected = CASES[case]
    found = written_answers(Submission("hw.ipynb", cells), (ASK, BLANK, *REST), ["why", "then"])
    assert found["why"] == expected


def test_answering_one_question_leaves_the_other_blank():
    submission = Submission("hw.ipynb", (ASK, ANSWER, prose("Also."), *REST))
    assert written_answers(submission, (ASK, BLANK, *REST), ["why", "then"])["then"] == ""
