from dataclasses import replace

import pytest

from autograder.judge.written_answers import PICTURE, WrittenAnswers
from autograder.kit.submission import Cell, Submission


def prose(text):
    return Cell("markdown", text)


def code(text):
    return Cell("code", text)


EARLIER = prose("And what next?")
ASK, NEXT, END = prose("Why is it so?"), prose("And what then?"), Cell("code", "mlkit.finish()")
BLANK = Cell("markdown", "YOUR ANSWER HERE", {"nbgrader": {"grade_id": "why"}}, "why")
OTHER = Cell("markdown", "YOUR ANSWER HERE", {"nbgrader": {"grade_id": "then"}}, "then")
ANSWER = replace(BLANK, text="Because.")
REST = (NEXT, OTHER, END)

COMMENTED = """# This is what the lesson asks for
def f(X, y, w, b, lr, lam):
    # add the bias to each of the rows"""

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
    "lesson reworded since": ((ASK, BLANK, EARLIER, OTHER, END), ""),
    "typed into the middle of a question": ((ASK, BLANK, prose("And so what then?"), OTHER), None),
    "in comments elsewhere": (
        (ASK, BLANK, *REST, code("# It is so as the miss is squared.")),
        None,
    ),
    "in a string": ((ASK, BLANK, *REST, code('a = """It is so as the miss is squared."""')), None),
    "a link": ((ASK, BLANK, *REST, code("# https://example.edu/mine")), None),
    "in a docstring": ((ASK, BLANK, *REST, code("def question_1():\n    'Squares.'")), None),
    "in Chinese": ((ASK, BLANK, *REST, code("# 因为误差被平方了所以影响更大")), None),
    "labelled in a function": ((ASK, BLANK, *REST, code("def f():\n    # Q1: squares")), None),
    "comments on code": (
        (
            code(COMMENTED),
            ASK,
            BLANK,
            *REST,
        ),
        "",
    ),
    "a picture": ((ASK, prose("![](attachment:a)"), *REST), f"![](attachment:a)\n\n{PICTURE}"),
    "deleted": ((ASK, *REST), None),
    "a script": ((Cell("code", "# Because."),), None),
}


READER = WrittenAnswers((ASK, BLANK, *REST), ["why", "then"], [EARLIER])


@pytest.mark.parametrize("case", CASES)
def test_an_answer_is_found_or_left_to_a_person(case):
    cells, expected = CASES[case]
    assert READER.answers(Submission("hw.ipynb", cells))[0]["why"] == expected


def test_answering_one_question_leaves_the_other_blank():
    submission = Submission("hw.ipynb", (ASK, ANSWER, prose("Also."), *REST))
    assert READER.answers(submission)[0]["then"] == ""


@pytest.mark.parametrize(
    ("file", "is_blank"),
    [
        *((name, False) for name in ("a.pdf", "a.txt", "a.docx", "scan.JPG", "my.csv")),
        *((name, True) for name in ("data.csv", "slides.pdf")),
    ],
)
def test_a_blank_stands_only_if_no_other_file_could_hold_the_answer(file, is_blank):
    cells = (code("load('data.csv')"), ASK, BLANK, *REST)
    submission = Submission("hw.ipynb", cells, files={"hw.ipynb": "1", file: "2"})
    answers, places = READER.answers(submission, supplied={"slides.pdf"})
    assert (answers["why"], places) == (("", []) if is_blank else (None, [file]))


@pytest.mark.parametrize(
    ("file", "cells", "is_blank"),
    [
        ("untouched.ipynb", (ASK, BLANK, *REST), True),
        ("draft.ipynb", (ASK, ANSWER, *REST), False),
        ("answers.py", (code("# It is so as the miss is squared."),), False),
        ("helpers.py", (code("# These are the helpers for the exercises."),), True),
    ],
)
def test_other_code_counts_only_if_it_holds_prose_of_the_students(file, cells, is_blank):
    own = (code("import helpers"), ASK, BLANK, *REST)
    submission = Submission("hw.ipynb", own, files={file: "1"}, rivals={file: cells})
    assert READER.answers(submission)[0]["why"] == ("" if is_blank else None)
