from pathlib import Path

import pytest

HEADER = "Student,ID,SIS User ID,SIS Login ID,Section,First (71),Quiz (72),Current Score\r\n"
POINTS = "    Points Possible,,,,,14.00,5.00,(read only)\r\n"


def canvas(*rows):
    return HEADER + POINTS + "".join(f"{row},3.00,60.00\r\n" for row in rows)


def test_the_plain_sheet_has_no_zero_for_work_without_a_grade(graded):
    graded.run("roster", graded.sheet("Login\nabsent"))
    graded.put("eve", graded.notebook(answer="Handed in after grading."))
    said = graded.run("export", "first", "--out", "out.csv")
    found = {row["student"]: (row["score"], row["status"]) for row in graded.rows("out.csv")}
    assert found == {
        "lovelaceada-11": ("5", "graded"),
        "smithjohn-12": ("0", "graded"),
        "smithjohn-13": ("", "waiting"),
        "007": ("", "waiting"),
        "turingalan-14": ("", "unreadable"),
        "absent": ("", "missing"),
        "eve": ("", "error"),
    }
    assert all((student in said) == (score == "") for student, (score, _) in found.items())


def test_partial_writes_the_points_so_far_for_every_assignment(graded):
    graded.run("export", "--partial", "--out", "out.csv")
    found = {row["student"]: (row["first"], row["second"]) for row in graded.rows("out.csv")}
    assert (found["smithjohn-13"], found["turingalan-14"]) == (("5", ""), ("", ""))


def test_rows_are_matched_by_id_and_scaled(graded):
    def sheet(ada, john, eve, bond):
        return canvas(
            f'"Byron, Augusta",11,0042,ab1,A,{ada}',
            f'"Smith, John",12,,js1,A,{john}',
            '"Lovelace, Ada",99,,al2,A,',
            f'"Evans, Eve",15,,EVE,A,{eve}',
            f'"Bond, James",16,007,,A,{bond}',
        )

    filled, said = graded.fill(sheet("", "", "", ""), "first", "--partial")
    assert filled == sheet(10, 0, 10, 10)
    assert "no submission matches the row (1):\n  row 5: Ada Lovelace" in said
    assert "in no row of the sheet (2):\n  smithjohn-13\n  turingalan-14" in said


def test_a_canvas_sheet_trimmed_to_three_columns_is_still_matched_by_canvas_id(graded):
    sheet = 'Student,ID,first (71)\n"Byron, Augusta",11,{}\n'
    assert graded.fill(sheet.format(""))[0] == sheet.format(5)


def test_a_name_matches_only_where_nobody_shares_it(graded):
    sheet = "Name,Email,first\nAda Lovelace,a@x.edu,{}\nJohn Smith,j@x.edu,\n"
    filled, said = graded.fill(sheet.format(""), "first", "--partial")
    assert filled == sheet.format(5)
    assert "by name or address alone" in said and "Not scaled" in said


def test_an_id_that_lost_its_zeros_or_gained_a_domain_still_matches(graded):
    sheet = "Login,first\n7,{0}\neve@x.edu,{0}\n"
    assert graded.fill(sheet.format(""), "first", "--partial")[0] == sheet.format(5)


def test_grades_in_the_sheet_survive_where_there_is_nothing_to_put_in_their_place(graded):
    sheet = canvas(
        '"Lovelace, Ada",11,,,A,EX',
        '"Smith, John",12,,,A,N/A',
        '"Smith, John",13,,,A,9.00',
        '"Turing, Alan",14,,,A,8.50',
        '"Student, Test",99,,3fa9,A,',
    )
    filled, said = graded.fill(sheet, "first")
    assert filled == sheet
    assert "keeps the sheet's 8.50" in said and "keeps the sheet's 9.00" in said
    assert "excused" in said and "Test" not in said


def test_the_dialect_is_kept_and_a_replaced_grade_is_listed(graded):
    sheet = '\ufeffML, spring\n"Student";"ID";"Section";" FIRST "\nPoints Possible;;;10,00\n\n'
    sheet += '"Zoë";"11";"A";"{}"'
    filled, said = graded.fill(sheet.format("1,00"))
    assert filled == sheet.format("7,14")
    assert "1,00 → 7.14" in said


def test_a_column_of_another_title_is_picked_with_column(graded):
    sheet = canvas("A,11,,,A,{}").replace("First (71)", "HW 1: first (71)")
    words = ["export", "first", "--into", graded.sheet(sheet.format("")), "--out", "out.csv"]
    assert "--column 'HW 1: first (71)'" in graded.refusal(*words)
    assert graded.fill(sheet.format(""), "first", "--column", "hw 1: FIRST")[0] == sheet.format(10)


@pytest.mark.parametrize(
    ("sheet", "words", "cause"),
    [
        (canvas("A,11,,,A,"), ["first", "--column", "Current Score"], "read only"),
        (canvas("A,11,,,A,"), ["--column", "Quiz"], "Give A"),
        (canvas("A,11,,,A,"), ["frist"], "Did you mean 'first'"),
        (canvas("A,11,,,A,").replace("Quiz", "first"), ["first"], "'First (71)' and 'first (72)'"),
        (canvas("A,11,,,A,").replace("First", "Essay"), [], "No column"),
        (canvas("A,11,,,A,").replace("14.00", "0.00"), ["first"], "row 2: 'First (71)' is out of"),
        (canvas("A,11,,,A,").replace("14.00", "1.000"), ["first"], "thousands or decimals"),
        (canvas(), ["first"], "lists no students"),
        ("Identifier,Grade,Scale\nParticipant 1,,Pass", ["first"], "scale"),
        ("Identifier,Grade\nParticipant 1,", ["first"], "Maximum Grade"),
    ],
)
def test_a_sheet_that_cannot_be_filled_leaves_the_output_alone(graded, sheet, words, cause):
    Path("out.csv").write_text("earlier")
    said = graded.refusal("export", *words, "--into", graded.sheet(sheet), "--out", "out.csv")
    assert cause in said
    assert Path("out.csv").read_text() == "earlier"


def test_work_filed_by_hand_under_a_canvas_id_is_matched_unless_another_row_claims_it(desk):
    desk.put("4001", desk.notebook())
    desk.put("4002", desk.notebook())
    desk.grade()

    def sheet(grade):
        rows = (f'"Byron, Ada",4001,1,ab,A,{grade}', '"Bell, Bo",4002,2,bb,A,')
        return canvas(*rows, f'"Cole, Cy",4003,4002,cc,A,{grade}')

    assert desk.fill(sheet(""), "first")[0] == sheet(10)
    assert desk.fill(sheet(""))[0] == sheet(10)


def test_the_output_is_written_through_a_link_and_never_over_a_folder(graded):
    Path("link.csv").symlink_to("real.csv")
    graded.run("export", "first", "--out", "link.csv")
    assert Path("link.csv").is_symlink() and len(graded.rows("real.csv")) == 6
    assert "is a folder" in graded.refusal("export", "first", "--out", ".")


def test_grades_reached_before_an_edit_to_the_checks_are_pointed_out(graded):
    assert "checks have changed" not in graded.run("export", "--out", "out.csv")
    with Path("solutions/first/checks.py").open("a") as checks:
        checks.write("\nLATER = 1\n")
    assert "Run `autograder grade first`" in graded.run("export", "--out", "out.csv")
