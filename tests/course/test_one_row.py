"""One person has one row, and any of their ids finds it."""

from pathlib import Path

import pytest

CANVAS = "Student,ID,SIS User ID,SIS Login ID,Section,quiz (7)\n"


@pytest.mark.parametrize("typed", ["ada", "ADA", "11", "S123", "s123", "LovelaceAda-11"])
@pytest.mark.parametrize("is_known", [True, False], ids=["known", "not known yet"])
def test_an_extension_under_any_id_reaches_the_work(room, typed, is_known):
    def learn():
        room.download({"lovelaceada_LATE_11_901_quiz.ipynb": room.notebook(why="")})
        room.run("roster", room.sheet(CANVAS + '"Lovelace, Ada",11,S123,ada,A,\n'))

    room.run("deadline", "quiz", "--due", "2020-03-14", "--penalty", 10)
    steps = [learn, lambda: room.run("extend", "quiz", typed, "--days", 3)]
    for step in steps if is_known else steps[::-1]:
        step()
    room.run("grade", "quiz", "--student", typed)
    assert room.exported() == {"lovelaceada-11": 8}


def test_an_id_that_two_people_have_is_refused(room):
    room.run("roster", room.sheet(CANVAS + "A A,11,12,ada,A,\nB B,12,13,bob,A,\n"))
    assert "A A (ada) and of B B (bob)" in room.refusal("explain", "quiz", "12")


def test_two_ids_become_one_row_with_the_marks_of_both(room):
    room.download({"lovelaceada_11_901_quiz.ipynb": room.notebook()})
    room.run("grade", "quiz")
    room.run("marking-sheet", "quiz", "--out", "marks.csv")
    room.run("feedback", "quiz")
    room.put("al1", name="losses.py").rename("submitted/al1/losses")
    room.run("roster", room.sheet(CANVAS + '"Lovelace, Ada",11,,al1,A,\n'))
    marked = Path("marks.csv").read_text().replace("positive.,,2", "positive.,1,2")
    room.run("import-marks", "quiz", room.sheet(marked))
    assert room.exported() == room.totals() == {"al1": 9}
    assert not list(Path().glob("*/lovelaceada-11"))


def test_a_corrected_roster_moves_work_and_marks_to_their_owners(room):
    room.run("roster", room.sheet(CANVAS + "A A,11,,bob,A,\nB B,12,,ada,A,\n"))
    room.download(
        {"aa_11_901_quiz.ipynb": room.notebook(), "bb_12_902_quiz.ipynb": room.notebook(why="")}
    )
    room.run("grade", "quiz")
    room.mark("bob", "why", 2)
    said = room.run("roster", room.sheet(CANVAS + "A A,11,,ada,A,\nB B,12,,bob,A,\n"))
    assert "ada, quiz: 8 -> 10" in said and "bob, quiz: 10 -> 8" in said
    assert room.exported() == room.totals() == {"ada": 10, "bob": 8}
    assert "Two is positive" in Path("submitted/ada/quiz/quiz.ipynb").read_text()
    assert "Two is positive" not in Path("autograded/bob/quiz/quiz.ipynb").read_text()


def test_a_dropped_student_is_nowhere_and_comes_back_whole(room):
    room.put("ada")
    room.put("bob", why="")
    room.run("grade", "quiz")
    room.mark("ada", "why", 1)
    room.run("drop", "Ada")
    room.run("roster", room.sheet("Login\nada\nbob\n"))
    room.run("grade", "quiz")
    assert room.exported() == room.totals() == {"bob": 8}
    assert "--undo" in room.refusal("explain", "quiz", "ada")
    room.run("drop", "ada", "--undo")
    assert room.exported() == room.totals() == {"ada": 9, "bob": 8}
