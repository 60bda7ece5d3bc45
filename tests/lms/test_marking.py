import csv
from pathlib import Path

import pytest

from autograder.course.course import Course

JOHN = "smithjohn-13"


def sent(desk, *options, name="marks.csv"):
    desk.run("marking-sheet", "first", "--out", name, *options)
    return {row["Student"]: row for row in desk.rows(name)}


def returned(rows, name="back.csv", separator=","):
    with open(name, "w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, rows[0], delimiter=separator)
        writer.writeheader()
        writer.writerows(rows)
    return name


def marks(desk):
    standings = desk.standings()
    return {student: standings[student].written[0].score for student in ("007", "eve", JOHN)}


def mark_in_formgrader(desk, student, score):
    with Course(desk.root).gradebook() as book:
        grade = book.find_grade("why_not_wider", "first", "first", student)
        grade.manual_score, grade.needs_manual_grade = score, False
        book.db.commit()


def test_the_sheet_holds_what_a_marker_needs_and_no_formula(graded):
    rows = sent(graded)
    assert list(rows) == ["007", "eve", JOHN]
    assert rows[JOHN]["Answer"] == "'=1+1, it blurs\nthe péaks"
    assert "does the error rise" in rows[JOHN]["Question text"]
    assert "flattens its peaks" in rows[JOHN]["Model answer"]
    assert "1 point" in rows[JOHN]["Rubric"] and rows[JOHN]["Out of"] == "2"


def test_several_markers_sheets_come_back_and_survive_a_regrade(graded):
    graded.run("marking-sheet", "first", "--out", "marks.csv", "--split", 2)
    (bond,), (eve, john) = graded.rows("marks-1.csv"), graded.rows("marks-2.csv")
    one = returned([bond | {"Student": "7", "Mark": "1,5", "Comment": "- Déjà vu"}], "a.csv", ";")
    two = returned([john | {"Mark": "0"}, eve], "b.csv")
    assert "Recorded 2 marks; 1 still" in graded.run("import-marks", "first", one, two)
    assert "Recorded 0 marks" in graded.run("import-marks", "first", one, two)

    checks = Path("solutions/first/checks.py")
    checks.write_text(checks.read_text().replace("points=4", "points=6"))
    graded.grade()
    assert marks(graded) == {"007": 1.5, "eve": None, JOHN: 0}
    standing = graded.standings()["007"]
    assert (standing.score, standing.written[0].comment) == (8.5, "- Déjà vu")
    assert list(sent(graded, name="rest.csv")) == ["eve"]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"Mark": "2.5"}, "'2.5' is no mark for eve's why_not_wider. Give a number from 0 to 2"),
        ({"Mark": "-1"}, "'-1' is no mark"),
        ({"Mark": "nan"}, "'nan' is no mark"),
        ({"Mark": "01.Mai"}, "'01.Mai' is no mark"),
        ({"Comment": "#NAME?"}, "the comment became '#NAME?'"),
        ({"Key": "k0"}, "the key 'k0'"),
        ({"Student": JOHN}, f"'{JOHN}' and 'why_not_wider' stand beside the key of eve's"),
        ({"Key": "", "Student": "nobody"}, "'nobody' and 'why_not_wider' single out no answer"),
    ],
)
def test_one_fault_stops_every_mark_and_is_named(graded, change, cause):
    rows = sent(graded)
    back = returned([rows["007"] | {"Mark": "1"}, rows["eve"] | {"Mark": "1"} | change])
    assert f"back.csv, row 3: {cause}" in graded.refusal("import-marks", "first", back)
    assert set(marks(graded).values()) == {None}


def test_two_sheets_must_agree(graded):
    eve = sent(graded)["eve"]
    one = returned([eve | {"Mark": "1", "Comment": "Thin."}], "a.csv")
    said = graded.refusal("import-marks", "first", one, returned([eve | {"Mark": "2"}]))
    assert "given 2 here and 1 in a.csv, row 2" in said
    graded.run("import-marks", "first", one, returned([eve | {"Mark": "1.0", "Comment": "Fair."}]))
    assert graded.standings()["eve"].written[0].comment == "Thin.\n\nFair."


def test_a_newer_mark_is_replaced_only_on_request(graded):
    back = returned([sent(graded)["eve"] | {"Mark": "1"}])
    mark_in_formgrader(graded, "eve", 2)
    assert "has been given 2 since" in graded.refusal("import-marks", "first", back)
    assert marks(graded)["eve"] == 2
    graded.run("import-marks", "first", back, "--overwrite")
    assert marks(graded)["eve"] == 1


def test_marks_can_go_out_for_review_and_only_changes_come_back(graded):
    for student in ("eve", JOHN):
        mark_in_formgrader(graded, student, 1)
    rows = sent(graded, "--all")
    mark_in_formgrader(graded, JOHN, 0)
    graded.run("import-marks", "first", returned([rows["eve"] | {"Mark": "2"}, rows[JOHN]]))
    assert marks(graded) == {"007": None, "eve": 2, JOHN: 0}


def test_a_changed_answer_goes_out_again_whether_or_not_its_mark_was_back(graded):
    rows = sent(graded)
    graded.run("import-marks", "first", returned([rows["007"] | {"Mark": "2"}]))
    for student in ("007", "eve"):
        graded.put(student, graded.notebook(answer="Second thoughts."))
    back = returned([rows["eve"] | {"Mark": "2"}, rows[JOHN] | {"Mark": "1"}])
    assert "until the latest hand-in is graded" in graded.run("import-marks", "first", back)
    graded.grade()
    assert "the answer has changed" in graded.run("import-marks", "first", back)
    assert marks(graded) == {"007": 2, "eve": None, JOHN: 1}
    assert "changed after it was marked" in graded.run("export", "first", "--out", "out.csv")

    again = sent(graded, name="again.csv")
    assert [row["Note"] for row in again.values()] == [
        "Before: mark of 2 for an earlier answer.",
        "",
    ]
    graded.run("import-marks", "first", returned([again["007"] | {"Mark": "2"}]))
    graded.run("export", "first", "--out", "out.csv")
    assert graded.rows("out.csv")[0]["score"] == "7"


def test_a_sheet_typed_by_hand_needs_no_keys(graded):
    sheet = graded.sheet("student,question,mark\n007,why_not_wider,2\nEve,Why not wider,1\n,,3\n")
    graded.run("import-marks", "first", sheet)
    assert marks(graded) == {"007": 2, "eve": 1, JOHN: None}


def test_a_sheet_that_may_hold_marks_is_not_overwritten(graded):
    returned([sent(graded)["eve"] | {"Mark": "1"}], "marks.csv")
    assert "may hold marks" in graded.refusal("marking-sheet", "first", "--out", "marks.csv")
    assert graded.rows("marks.csv")[0]["Mark"] == "1"
