"""A mark or an override belongs to the answer that it judged, and to the points that it was of."""

import pytest

WRONG, OTHER = "def negate(x):\n    return x", "def negate(x):\n    return x + 1"
HELPED = "def flip(x):\n    return {}\ndef negate(x):\n    return flip(x)"


def hand_in(room, **answers):
    room.put("ada", **answers)
    said = room.run("grade", "quiz")
    return room.exported()["ada"], said + room.said


def override(room, points, *who):
    who = who or ("--student", "ada")
    room.run("override", "quiz", "negate", *who, "--points", points, "--reason", "On appeal")


def test_a_mark_that_a_waiver_hid_does_not_come_back_on_another_answer(room):
    hand_in(room, why="No idea.")
    room.mark("ada", "why", 0)
    room.run("waive", "quiz", "why", "--all", "--reason", "Misprint")
    assert hand_in(room, why="A right answer.")[0] == 10
    room.run("waive", "quiz", "why", "--all", "--undo")
    assert room.exported() == {"ada": "changed"}
    assert hand_in(room, why="No idea.")[0] == 8


@pytest.mark.parametrize(
    "give", [override, lambda room, points: room.mark("ada", "negate", points)]
)
def test_part_credit_stays_with_its_code_and_never_caps_a_right_answer(room, give):
    hand_in(room, why="", negate=HELPED.format("x"))
    give(room, 1)
    tidied = HELPED.format("x  \n    # the sign is lost") + "\nx = 3"
    assert hand_in(room, why="", negate=tidied, double="def double(x):\n    return 2 * x")[0] == 6
    assert hand_in(room, why="", negate=HELPED.format("x + 1"))[0] == "changed"
    score, said = hand_in(room, why="")
    assert score == 8 and "no longer applies" in said


@pytest.mark.parametrize(("how", "expected"), [("keep", 6), ("drop", 5)])
def test_an_override_on_changed_code_is_kept_or_dropped(room, how, expected):
    hand_in(room, why="", negate=WRONG)
    override(room, 2)
    room.run("override", "quiz", "negate", "--student", "ada", "--undo")
    override(room, 1)
    assert hand_in(room, why="", negate=OTHER)[0] == "changed"
    room.run("settle", "quiz", "--student", "ada", "--marks", how)
    assert room.exported() == room.totals() == {"ada": expected}


def test_a_deduction_is_not_escaped_by_handing_in_again(room):
    hand_in(room, why="")
    override(room, 0)
    assert hand_in(room, why="", negate="def negate(x):\n    return -1 * x")[0] == "changed"


def test_part_credit_does_not_cap_code_that_mended_checks_pass(room):
    room.edit("solutions/quiz/notebook.py", "return -x", "return -x + 1")
    hand_in(room, why="")
    override(room, 1)
    room.edit("solutions/quiz/notebook.py", "return -x + 1", "return -x")
    assert hand_in(room, why="")[0] == 8


@pytest.mark.parametrize(
    ("points", "how", "expected"),
    [(1, "scale", 0.75), (1, "keep", 1), (4, "scale", 3), (4, "keep", 1.5)],
)
def test_marks_wait_when_the_points_change(room, points, how, expected):
    hand_in(room)
    room.mark("ada", "why", 1.5)
    room.edit("solutions/quiz/notebook.py", "points=2", f"points={points}")
    score, said = hand_in(room)
    assert score == "changed" and f"1.5 out of 2, now out of {points}" in said
    assert room.exported("--partial")["ada"] <= 8 + points
    room.run("settle", "quiz", "--all", "--marks", how)
    assert room.exported() == room.totals() == {"ada": 8 + expected}


def test_an_override_for_all_is_scaled_once_and_later_marks_still_outrank_it(room):
    room.put("bob", why="", negate=WRONG)
    hand_in(room, why="", negate=OTHER)
    override(room, 1.5, "--all")
    room.mark("bob", "negate", 3)
    room.edit("solutions/quiz/checks.py", "points=3", "points=6")
    room.run("grade", "quiz")
    room.run("settle", "quiz", "--all", "--marks", "scale")
    room.put("cy", why="", negate="")
    room.run("grade", "quiz")
    assert room.exported() == {"ada": 8, "bob": 11, "cy": 8}


def test_a_sheet_that_went_out_before_the_points_changed_is_not_recorded(room):
    hand_in(room)
    room.edit("solutions/quiz/notebook.py", "points=2", "points=4")
    hand_in(room)
    sheet = room.sheet("Student,Question,Mark,Out of\nada,why,2,2\n")
    assert "points have changed" in room.run("import-marks", "quiz", sheet)
    assert room.exported() == {"ada": "waiting"}


def test_a_mark_typed_after_new_work_was_collected_is_for_the_answer_on_screen(room):
    hand_in(room, why="The old answer.")
    room.put("ada", why="The new answer.")
    assert room.exported() == {"ada": "error"}
    room.mark("ada", "why", 2)
    assert hand_in(room, why="The new answer.")[0] == "changed"
    room.mark("ada", "why", 2)  # as the formgrader's Resolve button does
    assert room.exported() == {"ada": 10}
