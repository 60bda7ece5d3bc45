import csv
import io
from datetime import datetime
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from autograder.errors import UserError
from autograder.lms.classlists import read_class_list, read_time
from autograder.lms.sheets import as_csv, number, read_sheet

ROSTER = "Login,Name,Student ID\nzoe,Zoë Müller,00123\nbob,Bob O'Neil,123\n"
ZONE = ZoneInfo("Europe/Berlin")


@pytest.fixture
def saved(tmp_path):
    def save(data):
        path = tmp_path / "sheet.csv"
        path.write_bytes(data if isinstance(data, bytes) else data.encode())
        return path

    return save


@pytest.mark.parametrize(
    "data",
    [
        ROSTER,
        ROSTER.replace(",", ";").replace("\n", "\r\n").encode("cp1252"),
        ROSTER.replace(",", "\t").encode("utf-16"),
        ROSTER.encode("utf-8-sig"),
        ROSTER.replace("\n", "\r"),
        ROSTER + "---\nTotal\nExported by the registry on Monday\n",
        "sep=;\n" + ROSTER.replace(",", ";"),
        "Machine learning, spring\n\nName,ML 101\n,,\n" + ROSTER,
        ROSTER.replace("\n", "\n,,\n\n") + ",Total,\n",
        ROSTER.replace(",", " , ").replace("Login", " LOGIN").replace("Student ID", "student_id"),
        ROSTER.replace("\n", ",\n").replace("ë", "e\u0308"),
        ROSTER.replace("00123", '="00123"').replace(",123", ",'123"),
        "Surname,First name,Student number,Username\nMüller,Zoë,00123,zoe\nO'Neil,Bob,123,bob",
    ],
)
def test_a_roster_reads_the_same_however_it_was_saved(saved, data):
    assert [(s.ids, s.first, s.last) for s in read_class_list(saved(data)).students] == [
        ({"login": "zoe", "sis": "00123"}, "Zoë", "Müller"),
        ({"login": "bob", "sis": "123"}, "Bob", "O'Neil"),
    ]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "is empty"),
        (b"PK\x03\x04", "workbook"),
        (b"Login\n\0\1\2", "not text"),
        ("a,b\n1,2\n", "none of the expected column titles"),
        ("Name\nAda\n", "no column that identifies"),
        ("Login,Email,email\na,b,c\n", "two columns titled 'Email'"),
        ('Login,Name\nada,"Ada\nbob,Bob\n', "row 2: a quotation mark is never closed"),
        ("Login,Name\nada,Lovelace, Ada\n", "row 2: 'Ada' lies beyond the last column"),
    ],
)
def test_a_sheet_that_cannot_be_read_is_refused_with_the_cause(saved, data, cause):
    with pytest.raises(UserError, match=cause):
        read_class_list(saved(data))


def time_in(saved, text):
    (listed,) = read_class_list(saved(f'Login,Submitted at\nada,"{text}"')).students
    return read_time(listed.submitted, ZONE)


@pytest.mark.parametrize(
    "text",
    [
        "Tuesday, 2 March 2027, 11:05 PM",
        "Tuesday, March 2, 2027, 11:05\u202fPM",
        "Dienstag, 2. März 2027, 23:05",
        "mardi 2 mars 2027, 23:05",
        "martes, 2 de marzo de 2027, 23:05",
        "Mar 2 2027 23:05",
        "2027-03-02 23:05",
        "2027-03-02T22:05:00Z",
    ],
)
def test_submission_times_are_read_in_their_usual_spellings(saved, text):
    assert time_in(saved, text) == datetime(2027, 3, 2, 23, 5, tzinfo=ZONE)


@pytest.mark.parametrize(
    ("text", "cause"),
    [("02/03/2027 23:05", "either way"), ("2027-03-02", "no time of day"), ("46448.9", "no time")],
)
def test_a_time_is_never_guessed(saved, text, cause):
    with pytest.raises(UserError, match=cause):
        time_in(saved, text)


@pytest.mark.parametrize("date", ["14.03.2027", "3/14/27", "14/3/2027"])
def test_a_numeric_date_is_read_where_it_can_mean_one_day_only(saved, date):
    assert time_in(saved, f"{date} 23:05") == datetime(2027, 3, 14, 23, 5, tzinfo=ZONE)


@pytest.mark.parametrize("cell", ["123.0", "1,234", "1 234", "1.2E+11"])
def test_an_id_that_became_a_number_is_not_mended(saved, cell):
    (listed,) = read_class_list(saved(f'Login,Student ID\nada,"{cell}"')).students
    assert (listed.ids, listed.mangled) == ({"login": "ada"}, [cell])


@pytest.mark.parametrize(
    "status",
    [
        "Submitted for grading - Extension granted until: Friday, 19 March 2027, 5:00 PM",
        "Submitted - 2 days late - Graded - Extension granted until: 19 March 2027, 17:00",
        "Enviado para calificar - Plazo ampliado hasta: viernes, 19 de marzo de 2027, 17:00",
        "Assignment is overdue by: 2 days\nExtension granted until: 19 March 2027, 17:00\n",
    ],
)
def test_an_extension_is_found_in_moodles_status(saved, status):
    (listed,) = read_class_list(saved(f'Identifier,Status\nParticipant 1,"{status}"')).students
    assert read_time(listed.deadlines[0], ZONE) == datetime(2027, 3, 19, 17, tzinfo=ZONE)


def test_numbers_take_either_decimal_mark():
    assert [number(t) for t in ("1,5", ".5", "1,000.50", "1.000,50", "1\xa0000,5")] == [
        *(1.5, 0.5),
        *[1000.5] * 3,
    ]
    assert {number(t) for t in ("", "nan", "inf", "1/2", "1,2,3", "01.Mai", "50%")} == {None}


def test_no_cell_that_we_write_starts_a_formula():
    cells = ["=1+1", "+1", "-1", "@SUM(A1)", " =1", "\t=1", "\r=1", "a=1", "2"]
    (row,) = csv.reader(io.StringIO(as_csv([cells]).decode(), newline=""))
    assert row == ["'" + cell for cell in cells[:-2]] + cells[-2:]


@settings(derandomize=True, database=None, max_examples=100, deadline=None)
@given(
    cells=st.lists(st.text('a,;"\n é', max_size=6), min_size=3, max_size=3),
    column=st.integers(0, 2),
    separator=st.sampled_from(",;\t"),
    quoting=st.sampled_from([csv.QUOTE_ALL, csv.QUOTE_MINIMAL]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
)
def test_changing_a_cell_changes_no_other_byte(
    tmp_path_factory, cells, column, separator, quoting, encoding
):
    def written(value):
        out = io.StringIO()
        rows = [["ID", "Name", "Grade"], [*cells[:column], value, *cells[column + 1 :]], cells]
        csv.writer(out, delimiter=separator, quoting=quoting).writerows(rows)
        return out.getvalue().encode(encoding)

    path = tmp_path_factory.getbasetemp() / "spliced.csv"
    path.write_bytes(written("0"))
    sheet = read_sheet(path, ["ID", "Name"], "a sheet")
    assert sheet.with_cells({2: {column: "1,5"}}) == written("1,5")
