import pytest

from autograder.lms.filenames import Label, labels, upload_name

OTHERS = ["hoppergrace_4102_90511_first.ipynb", "turingalan_3977_90488_first.ipynb"]


@pytest.mark.parametrize(
    ("path", "number", "attachment", "file", "late"),
    [
        ("lovelaceada_4001_90500_first.ipynb", "4001", 90500, "first.ipynb", False),
        ("lovelaceada_LATE_4001_90500_first-1.ipynb", "4001", 90500, "first-1.ipynb", True),
        ("lovelace_ada_late_4001_90500_a_b.py", "4001", 90500, "a_b.py", True),
        ("latejohn_4001_90500_late_1_2_x.py", "4001", 90500, "late_1_2_x.py", False),
        (
            "a_4001_90500_7_assignsubmission_file_x",
            "4001",
            90500,
            "7_assignsubmission_file_x",
            False,
        ),
        ("late_4001_90500_x.py", "4001", 90500, "x.py", False),
        ("ada_4001_90500_2027_03_first.py", "4001", 90500, "2027_03_first.py", False),
        ("ada_4001_90500_1_first.py", "4001", 90500, "1_first.py", False),
        ("team_2_LATE_4001_90500_first.py", "4001", 90500, "first.py", True),
        ("r2d2_4001_90500_first.py", "4001", 90500, "first.py", False),
        ("20271234_4001_90500_first.py", "4001", 90500, "first.py", False),
        ("_4001_90500_first.py", "4001", 90500, "first.py", False),
        ("ada_4001_90500_work/first.py", "4001", 90500, "work/first.py", False),
        ("ada_LATE_4001_text.html", "4001", 0, "text.html", True),
        ("ada_4001_link.html", "4001", 0, "link.html", False),
        ("ada_4001_90500_text.html", "4001", 90500, "text.html", False),
        ("anon_aB3x9_90500_first.py", "aB3x9", 90500, "first.py", False),
        ("LATE_anon_aB3x9_90500_first.py", "aB3x9", 90500, "first.py", True),
    ],
)
def test_canvas_names_give_the_ids_and_the_file(path, number, attachment, file, late):
    label = labels([path, *OTHERS])[0]
    assert (label.number, label.attachment, label.file, label.late) == (
        number,
        attachment,
        file,
        late,
    )


@pytest.mark.parametrize(
    ("path", "name", "file"),
    [
        ("Ada Lovelace_41_assignsubmission_file_/first.ipynb", "Ada Lovelace", "first.ipynb"),
        (
            "Ada Lovelace_41_assignsubmission_file/sub/__init__.py",
            "Ada Lovelace",
            "sub/__init__.py",
        ),
        ("Ada Lovelace_41_assignsubmission_file__a_1_2_b.py", "Ada Lovelace", "_a_1_2_b.py"),
        ("ML-first-7/Ada_2_L_41_assignsubmission_file/x.py", "Ada_2_L", "x.py"),
        ("Team A-Ada L_41_assignsubmission_onlinetext_/a.html", "Team A-Ada L", "a.html"),
        (
            "A_41_assignsubmission_file_B_42_assignsubmission_file_x.py",
            "A",
            "B_42_assignsubmission_file_x.py",
        ),
    ],
)
def test_moodle_names_give_the_participant_and_the_file(path, name, file):
    assert labels([path]) == [Label("moodle", "41", name, file)]


def test_a_known_id_tells_a_number_in_the_name_from_the_ids():
    assert labels(["team_2_4001_90500_first.py"], {"4001"})[0].number == "4001"


def test_a_folder_around_the_download_is_not_taken_for_a_student():
    found = labels([f"ml_2027_1_first/{path}" for path in OTHERS])
    assert [label.number for label in found] == ["4102", "3977"]


@pytest.mark.parametrize("path", ["notes.txt", "ada_41_first.py", "IMG_2027_0314_a.jpg", "1_2"])
def test_other_names_are_nobodys(path):
    assert labels([path, *OTHERS])[0] is None


@pytest.mark.parametrize("name", ["lovelaceada", "team_2", "20271234", "", "../../x"])
def test_feedback_is_named_as_each_service_reads_it(name):
    canvas = upload_name(Label("canvas", "41", name, "first-feedback.html", 905, True))
    assert [part for part in canvas.split("_") if part.isdigit()] == ["41", "905"]
    assert "/" not in canvas
    folder, file = upload_name(Label("moodle", "41", name, "first-feedback.html")).split("/")
    assert folder.split("_")[1:] == ["41", "assignsubmission", "file", ""]
    assert file == "first-feedback.html"
