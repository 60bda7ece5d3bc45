"""From the download to the filled sheet and the feedback archive."""

import csv
import zipfile
from pathlib import Path

from autograder.course.course import Course

WORKSHEET = (
    '\ufeffIdentifier,"Full name","Email address",Status,Grade,"Maximum Grade",'
    '"Grade can be changed","Last modified (submission)","Last modified (grade)",'
    '"Feedback comments"\n'
)


def row(number, name, day, grade="", changeable="Yes"):
    time = f'"{day} March 2027, 11:00 PM"' if day else "-"
    status = "Submitted for grading" if day else "No submission"
    return (
        f'"Participant {number}","{name}",p{number}@x.edu,"{status}",{grade},70.00,{changeable},'
        f"{time},-,\n"
    )


def pages():
    with zipfile.ZipFile("uploads/first-feedback.zip") as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def page(student):
    return Path(f"feedback/{student}/first/first.html").read_bytes()


def test_canvas(desk):
    desk.run("deadline", "first", "--due", "2027-03-01 23:59", "--penalty", 10)
    inner = desk.zip({"work/first.ipynb": desk.notebook()}, "inner.zip").read_bytes()
    desk.collect(
        {
            "lovelaceada_11_901_first-1.ipynb": desk.notebook(answer="It flattens the peaks."),
            "müllerzoë_LATE_12_902_work.zip": inner,
            "turingalan_13_text.html": "<html><body>My dog ate it.</body></html>",
        }
    )
    desk.grade()
    desk.run("marking-sheet", "first", "--out", "marks.csv")
    (answer,) = desk.rows("marks.csv")
    with open("marks.csv", "w", newline="") as file:
        csv.writer(file).writerows([answer, (answer | {"Mark": "1.5"}).values()])
    desk.run("import-marks", "first", "marks.csv")

    sheet = (
        "Student,ID,SIS User ID,SIS Login ID,Section,First (71),Second (72),Final Score\n"
        ",,,,,Manual Posting,,\n"
        "    Points Possible,,,,,70.00,10.00,(read only)\n"
        '"Lovelace, Ada",11,0011,ada,ML 101,{},,0.00\n'
        '"Müller, Zoë",12,0012,zoe,ML 101,{},4.00,40.00\n'
        '"Turing, Alan",13,0013,alan,ML 101,,,0.00\n'
        '"Hopper, Grace",14,0014,grace,ML 101,,,0.00\n'
    )
    filled, said = desk.fill(sheet.format("", ""))
    assert filled == sheet.format(65, 43)
    assert (
        "Unreadable, so no score (1):\n  row 6: Alan Turing" in said
        and "row 7: Grace Hopper" in said
    )

    assert "Attach by hand" in desk.run("feedback", "first", "--jobs", 1)
    assert pages() == {
        "lovelaceada_11_901_first-feedback.html": page("lovelaceada-11"),
        "müllerzoë_LATE_12_902_first-feedback.html": page("mullerzoe-12"),
    }


def test_moodle(desk):
    desk.run("deadline", "first", "--due", "2027-03-01 23:59", "--penalty", 10)
    desk.collect(
        {
            "Jo Li_41_assignsubmission_file_/first.ipynb": desk.notebook(),
            "Jo Li_42_assignsubmission_file/first.ipynb": desk.notebook(right=False),
            "Zoë Müller_43_assignsubmission_file_first (1).ipynb": desk.notebook(),
            "Al Bo_44_assignsubmission_file_first.ipynb": desk.notebook(),
            "Cy Do_45_assignsubmission_file_first.ipynb": desk.notebook(),
        },
        day=20,
    )
    desk.grade()
    with Course(desk.root).gradebook() as book:
        book.find_grade("best_width", "first", "first", "cy-do-45").extra_credit = 3
        book.db.commit()

    def sheet(*grades):
        rows = [(41, "Jo Li", 1), (42, "Jo Li", 1), (43, "Zoë Müller", 3), (45, "Cy Do", 1)]
        graded = "".join(row(*who, grade) for who, grade in zip(rows, grades, strict=True))
        return WORKSHEET + graded + row(44, "Al Bo", 1, "", "No") + row(46, "Di Ek", None)

    filled, said = desk.fill(sheet("", "", "", ""))
    assert filled == sheet(50, 0, 36, 70)
    assert "locked (1):\n  row 6: Al Bo" in said and "cut to the maximum" in said
    with Course(desk.root).gradebook() as book:
        assert book.find_submission("first", "zoe-muller-43").late_submission_penalty == 1.4

    desk.run("feedback", "first", "--jobs", 1)
    found = pages()
    assert len(found) == 5
    assert found["Jo Li_42_assignsubmission_file_/first-feedback.html"] == page("jo-li-42")

    desk.collect({"Jo Li_51_assignsubmission_file/second.py": ""}, assignment="second")
    said = desk.refusal("export", "second", "--into", "sheet.csv", "--out", "out.csv")
    assert "those of first, not of second" in said


def test_an_unclear_time_withholds_a_grade_only_where_lateness_costs(desk):
    desk.collect({"Jo Li_41_assignsubmission_file/first.ipynb": desk.notebook()})
    desk.grade()
    sheet = WORKSHEET + row(41, "Jo Li", 1, "{}").replace("1 March 2027,", "02/03/2027")
    assert desk.fill(sheet.format(""))[0] == sheet.format(50)
    desk.run("deadline", "first", "--due", "2027-03-01 23:59", "--penalty", 10)
    filled, said = desk.fill(sheet.format(""))
    assert filled == sheet.format("") and "either way round" in said


def test_a_moodle_teams_grade_goes_to_each_member_and_its_page_to_the_group(desk):
    desk.collect({"Team 1_7_assignsubmission_file/first.ipynb": desk.notebook()})
    desk.grade()
    sheet = "ID;Vollständiger Name;Gruppe;Bewertung;Bestwertung\n"
    sheet += "Teilnehmer/in5;A B;Team 1;{0};10,00\nTeilnehmer/in6;C D;Team 1;{0};10,00\n"
    sheet += "Teilnehmer/in7;E F;Team 2;;10,00\n"
    assert desk.fill(sheet.format(""), "first")[0] == sheet.format("7,14")
    desk.run("feedback", "first", "--jobs", 1)
    assert [name.split("_")[:2] for name in pages()] == [["Team 1", "7"]]
