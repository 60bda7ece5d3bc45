"""Seeing a student's verdicts again, and setting scores by hand."""

import pytest


@pytest.fixture
def graded(room):
    room.put("ada", negate="def negate(x):\n    return abs(x)")
    room.put("bob", negate="def negate(x):\n    return x")
    room.run("grade", "quiz")
    return room


def test_every_verdict_is_shown_and_can_be_reached_again(graded):
    said = graded.run("explain", "quiz", "ada", "--rerun")
    for part in ("double   4 / 4", "negate   0 / 3", "made_positive", "> Two is positive."):
        assert part in said
    assert "every verdict is the same" in said

    graded.edit("solutions/quiz/checks.py", "points=4", "points=5")
    assert "double   5 / 5" in graded.run("explain", "quiz", "ada", "--rerun")
    assert graded.totals()["ada"] == 5


def test_overrides_and_waivers_hold_until_undone_and_keep_their_reasons(graded):
    graded.mark("ada", "why", 0.5)
    graded.run("override", "quiz", "negate", "--student", "ada", "--points", 1, "--reason", "Close")
    said = graded.run("waive", "quiz", "negate", "--all", "--reason", "The text was unclear")
    assert "override of their own: ada" in said
    assert "1 manual mark" in graded.run("waive", "quiz", "why", "--all", "--reason", "Not taught")
    graded.put("cy", negate="")
    graded.run("grade", "quiz", "--force")
    assert graded.totals() == {"ada": 8, "bob": 10, "cy": 10}
    assert not graded.standing("cy").waiting
    graded.run("feedback", "quiz")
    assert "The text was unclear" in graded.course.feedback_file("bob", "quiz").read_text()

    graded.run("override", "quiz", "negate", "--student", "ada", "--undo")
    assert graded.totals()["ada"] == 10
    graded.run("waive", "quiz", "negate", "--all", "--undo")
    graded.run("waive", "quiz", "why", "--all", "--undo")
    assert graded.totals() == {"ada": 5.5, "bob": 5, "cy": 5}
    said = graded.run("explain", "quiz", "ada")
    assert "negate set to 1 of 3 (hand-in 1, version 1, no longer): Close" in said

    graded.mark("bob", "negate", 2)
    assert graded.totals()["bob"] == 7
    for arguments, named in (
        (["negat", "--all", "--points", 1, "--reason", "x"], "Choose from"),
        (["negate", "--all", "--points", 4, "--reason", "x"], "out of 3"),
        (["negate", "--all", "--points", "nan", "--reason", "x"], "out of 3"),
        (["negate", "--all", "--points", 1], "--reason"),
        (["negate", "--student", "", "--points", 1, "--reason", "x"], "--student"),
        (["negate", "--student", "adda", "--points", 1, "--reason", "x"], "'ada'"),
        (["double", "--all", "--undo"], "not overridden"),
    ):
        assert named in graded.refusal("override", "quiz", *arguments)
