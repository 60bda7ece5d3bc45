"""Where something is in doubt the grade waits, and the listed command settles it."""

import json
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

WRONG = "def negate(x):\n    return x"
MOODLE = "Identifier,Full name,Status,Grade,Maximum Grade,Due date,Last modified (submission)\n"
ADA = "Ada L_11_assignsubmission_file/quiz.ipynb"


@pytest.fixture
def due(room):
    room.run("deadline", "--timezone", "UTC")
    room.run("deadline", "quiz", "--due", "2020-03-14 17:00", "--penalty", 10)
    return room


def graded(room):
    room.run("grade", "quiz")
    return room.exported()


def worksheet(room, submitted, status="Submitted for grading", own_due=""):
    return room.sheet(f'{MOODLE}Participant 11,Ada L,"{status}",,10,"{own_due}","{submitted}"\n')


def filled(room, *row, **options):
    said = room.run("export", "quiz", "--into", worksheet(room, *row, **options), "--out", "f.csv")
    return Path("f.csv").read_text().splitlines()[1].split(",10,")[0].rpartition(",")[2], said


@pytest.mark.parametrize(("answer", "expected"), [("earlier", 8), ("later", 7)])
def test_a_touched_exchange_makes_the_grade_wait_only_where_it_matters(room, answer, expected):
    now = datetime.now(UTC)
    room.submit("ada", f"{now - timedelta(hours=2):%F %T.%f} UTC", why="")
    room.run("collect", "quiz")
    room.run("deadline", "quiz", "--due", (now - timedelta(hours=1)).isoformat())
    assert graded(room) == {"ada": 8} and "May be late" in room.said

    room.run("deadline", "--penalty", 10)
    assert room.exported("--partial") == {"ada": "unsettled"}
    assert "stamped" in room.said and "autograder settle quiz --student ID --time" in room.said
    room.run("feedback", "quiz")
    assert "not final" in room.course.feedback_file("ada", "quiz").read_text()

    room.run("settle", "quiz", "--all", "--time", answer)
    assert room.exported() == {"ada": expected}
    assert "No grade of quiz waits" in room.run("settle", "quiz")


@pytest.mark.parametrize("stamp", ["yesterday", "03/04/2020 10:00", "2020-03-14 16:00 XYZ"])
def test_a_timestamp_that_cannot_be_read_is_not_taken_for_on_time(due, stamp):
    due.put("ada", why="", at=stamp)
    assert graded(due) == {"ada": "unsettled"} and stamp in due.said
    due.run("settle", "quiz", "--student", "ada", "--time", "2020-03-16 12:00")
    assert due.exported() == {"ada": 6}


def test_a_later_sheet_replaces_an_earlier_one_and_the_move_is_listed(due):
    due.download({ADA: due.notebook(why="")})
    assert graded(due) == {"ada-l-11": "unsettled"} and "--sheet" in due.said
    assert filled(due, "14 March 2020, 5:30 PM")[0] == "7"
    grade, said = filled(due, "14 March 2020, 4:30 PM")
    assert grade == "8" and "ada-l-11, quiz: 7 -> 8" in said
    assert filled(due, "15 March 2020, 6:30 PM")[0] == "6"
    assert filled(due, "03/04/2020 18:30")[0] == "6"


def test_work_that_changed_in_the_lms_waits_for_its_download(due):
    work = {ADA: due.notebook(why="", negate=WRONG)}
    due.download(work, "--sheet", worksheet(due, "14 March 2020, 4:00 PM"), day=15)
    due.run("grade", "quiz")
    grade, said = filled(due, "16 March 2020, 4:00 PM")
    assert grade == "" and "changed in the LMS since" in said
    due.download(work, "--sheet", "sheet.csv", day=17)  # the same files again
    assert filled(due, "16 March 2020, 4:00 PM")[0] == "5"

    due.download({ADA: due.notebook(why="")}, "--sheet", worksheet(due, "18 March 2020, 4:00 PM"))
    assert graded(due) == {"ada-l-11": 4}
    grade, said = filled(due, "14 March 2020, 4:00 PM")
    assert grade == "4" and "older than the work" in said


def test_the_lmss_extensions_and_personal_due_dates_count_until_a_sheet_withdraws_them(due):
    handed_in, friday = "18 March 2020, 4:02 PM", "Friday, 20 March 2020, 5:00 PM"
    status = f"Submitted for grading - Extension granted until: {friday}"
    due.download({ADA: due.notebook(why="")}, "--sheet", worksheet(due, handed_in, status))
    assert graded(due) == {"ada-l-11": 8}
    assert filled(due, handed_in)[0] == "4"
    assert filled(due, handed_in, own_due="03/04/2020 17:00")[0] == ""
    assert filled(due, handed_in, own_due=friday)[0] == "8"
    assert "(from the LMS)" in due.run("deadline", "quiz")


def test_canvass_late_marker_is_doubted_once_the_due_time_is_put_back(due):
    due.download({"ada_LATE_11_901_quiz.ipynb": due.notebook(why="")})
    assert graded(due) == {"ada-11": 7}
    due.run("deadline", "quiz", "--due", "2020-03-21 17:00")
    assert due.exported() == {"ada-11": "unsettled"}
    due.download({"ada_11_901_quiz.ipynb": due.notebook(why="")}, day=22)
    due.download({"ada_LATE_11_901_quiz.ipynb": due.notebook(why="")})
    assert due.exported() == {"ada-11": 8}


def test_two_routes_with_nothing_to_order_them_wait_for_a_choice(room):
    room.run("roster", room.sheet("Login,Canvas ID\nada,11\n"))
    room.submit("ada", why="")
    room.run("collect", "quiz")
    room.download({"ada_11_901_quiz.ipynb": room.notebook(why="", negate=WRONG)})
    assert graded(room) == {"ada": "unsettled"}
    room.run("settle", "quiz", "--student", "11", "--use", 1)
    assert room.exported() == {"ada": 8}

    room.submit("ada", why="", double="")
    room.run("collect", "quiz")
    assert graded(room) == {"ada": "unsettled"} and "hand-in 1 was picked" in room.said
    room.run("settle", "quiz", "--all", "--use", "latest")
    assert room.exported() == {"ada": 3}


def test_answers_that_may_be_elsewhere_reach_a_marker(room):
    blank = room.notebook(why="")
    (room.put("pdf", blank) / "written.pdf").write_text("%PDF-1.4")
    (room.put("txt", blank) / "answers.txt").write_text("Two is positive.")
    room.put(
        "comment", why="", negate="def negate(x):\n    return -x\n# Question 1: two is positive"
    )
    inside = json.loads(json.dumps(blank).replace("doubling keep", "doubling (as 2 > 0) keep"))
    for cell in inside["cells"]:
        del cell["id"]
    room.put("inside", inside | {"nbformat_minor": 0})
    room.put("blank", blank)

    doubted = ["comment", "inside", "pdf", "txt"]
    assert graded(room) == dict.fromkeys(doubted, "waiting") | {"blank": 8}
    room.run("marking-sheet", "quiz", "--out", "marks.csv")
    assert all(word in Path("marks.csv").read_text() for word in (*doubted, "Try written.pdf"))

    room.mark_by_sheet("pdf", 2)
    room.run("settle", "quiz", "--all", "--as-read")
    assert room.exported() == dict.fromkeys([*doubted, "blank"], 8) | {"pdf": 10}
    Path("submitted/pdf/quiz/written.pdf").write_text("%PDF-1.4 and more")
    assert graded(room)["pdf"] == "changed"


def test_code_that_may_be_elsewhere_is_no_final_zero(room):
    stub, right = "def negate(x):\n    raise NotImplementedError()", "def negate(x):\n    return -x"
    in_prose = room.notebook(negate=stub, why="")
    in_prose["cells"].insert(0, {"cell_type": "raw", "metadata": {}, "source": right})
    room.put("prose", in_prose)
    room.put("comments", why="", negate=f"{stub}\n# def negate(x):\n#     return -x")
    (room.put("script", why="", negate=stub) / "rest.py").write_text(right)
    room.put("unwritten", why="", negate=stub)

    assert graded(room) == dict.fromkeys(["prose", "comments", "script"], "waiting") | {
        "unwritten": 5
    }
    assert all(
        f"negate is written in {at}" in room.said for at in ("a text", "comments", "rest.py")
    )
    room.run("override", "quiz", "negate", "--student", "comments", "--points", 3, "--reason", "Ok")
    room.run("settle", "quiz", "--student", "prose", "--as-read")
    assert room.exported() == {"comments": 8, "prose": 5, "script": "waiting", "unwritten": 5}


def test_a_question_reworded_after_its_release_leaves_a_blank_a_blank(room):
    room.put("ada", why="")
    room.edit("solutions/quiz/notebook.py", "Why does doubling", "Why, then, does doubling")
    assert graded(room) == {"ada": 8}


def test_an_old_sheet_gives_no_time_to_new_work_and_overrules_nothing(due):
    first, row = {ADA: due.notebook(why="", negate=WRONG)}, "16 March 2020, 4:00 PM"
    due.download(first, "--sheet", worksheet(due, row), day=17)
    due.run("grade", "quiz")
    assert filled(due, row, own_due="17 March 2020, 5:00 PM")[0] == "5"
    assert "collected before" in due.download(first, "--sheet", worksheet(due, row), day=17)
    assert due.exported() == {"ada-l-11": 5}

    due.download({ADA: due.notebook(why="")}, "--sheet", worksheet(due, row, "Draft"), day=25)
    assert graded(due) == {"ada-l-11": "unsettled"} and "older than the download" in due.said
    assert "calls a draft" in filled(due, row, "Draft (not submitted)")[1]
