import stat
import unicodedata
import zipfile
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

WORKSHEET = "Identifier,Full name,Email address,Grade,Maximum Grade,Last modified (submission)\n"


def moodle(name, number, file="first.py"):
    return f"{name}_{number}_assignsubmission_file/{file}"


def kept():
    return {path.read_text() for path in Path(".autograder/hand-ins").rglob("*.py")}


def test_a_canvas_download_needs_no_roster_and_namesakes_stay_apart(desk):
    said = desk.collect(
        {
            "smithjohn_12_902_first.py": "one",
            "smithjohn_LATE_13_903_my work.py": "two",
            "smithjohn_LATE_13_904_helpers-1.py": "module",
            "smithjohn_LATE_13_905_data-2.csv": "data",
            "__MACOSX/._smithjohn_12_902_first.py": "shadow",
            "notes.txt": "whose?",
        }
    )
    assert desk.submitted() == {
        "smithjohn-12": {"first.py": "one"},
        "smithjohn-13": {
            **{"my work.py": "two", "helpers.py": "module"},
            **{"data.csv": "data", "data-2.csv": "data"},
        },
    }
    (kept,) = Path("unplaced/first").iterdir()
    assert kept.read_text() == "whose?"
    assert "notes.txt" in said and "MACOSX" not in said
    lateness = {student: s.lateness for student, s in desk.standings().items()}
    assert [(v.late, v.submitted) for v in lateness.values()] == [(False, None), (True, None)]


def test_collecting_again_changes_nothing(desk):
    def files():
        paths = [*Path("submitted").rglob("*.*"), *Path("unplaced").rglob("*.*")]
        return {path: path.stat().st_mtime_ns for path in paths}

    download = {"ada_LATE_11_901_first.py": "one", "notes.txt": "whose?"}
    desk.collect(download)
    before = files()
    assert "1 unchanged" in desk.collect(download)
    assert files() == before


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("ada_11_901_first.py", "adalovelace_11_950_first-1.py"),
        (moodle("Ada", 11), moodle("Ada Lovelace", 11)),
    ],
)
def test_a_resubmission_replaces_the_work_and_an_older_download_does_not(desk, old, new):
    desk.collect({old: "old"})
    desk.collect({new: "new"}, day=2)
    assert kept() == {"old", "new"}
    assert "1 unchanged" in desk.collect({old: "old"})
    assert desk.submitted() == {"ada-11": {"first.py": "new"}}


def test_an_older_download_that_was_never_collected_is_kept_and_does_not_count(desk):
    desk.collect({moodle("Ada", 11): "new"}, day=2)
    assert "Kept, but older" in desk.collect({moodle("Ada", 11): "old"})
    assert desk.submitted() == {"ada-11": {"first.py": "new"}}
    assert kept() == {"old", "new"}


def test_a_student_may_go_back_to_an_earlier_version(desk):
    for day, text in enumerate(["one", "two", "one"], 1):
        desk.collect({moodle("Ada", 11): text}, day=day)
    assert desk.submitted() == {"ada-11": {"first.py": "one"}}


def test_of_two_uploads_in_one_download_the_later_counts(desk):
    desk.collect({"ada_11_950_first-1.py": "new", "ada_11_901_first.py": "old"})
    assert desk.submitted() == {"ada-11": {"first.py": "new"}}
    assert [path.read_text() for path in Path("unplaced/first").iterdir()] == ["old"]


def test_a_bad_entry_costs_nobody_else_and_its_owner_is_listed(desk):
    link = zipfile.ZipInfo("link_21_921_first.ipynb")
    link.external_attr = (stat.S_IFLNK | 0o777) << 16
    path = desk.zip(
        {
            "ada_11_901_first.ipynb": desk.notebook(),
            link: "../../solutions/first/notebook.py",
            "dots_22_922_../../../first.ipynb": "escaped",
            "huge_23_923_first.ipynb": bytes(101 * 2**20),
            "huge_23_924_helpers.py": "x = 1",
            "locked_24_925_first.ipynb": "secret",
            "corrupt_25_926_first.ipynb": "damaged " * 9,
        },
        "bad.zip",
    )
    data = bytearray(path.read_bytes())
    data[data.rindex(b"locked_24") - 46 + 8] |= 1  # the flags in the zip's directory
    data[data.index(b"corrupt_25") + len("corrupt_25_926_first.ipynb") + 3] ^= 0xFF
    path.write_bytes(data)

    said = desk.run("collect", "first", path)
    desk.grade()
    found = {student: s.result.status for student, s in desk.standings().items()}
    assert found.pop("ada-11") == "graded"
    assert list(found) == ["corrupt-25", "dots-22", "huge-23", "link-21", "locked-24"]
    assert set(found.values()) == {"unreadable"}
    assert all(student in said for student in found)
    assert not [p for p in desk.root.parent.rglob("first.ipynb") if p.read_text() == "escaped"]

    desk.collect({"corrupt_25_926_first.py": "sound"})
    assert desk.submitted()["corrupt-25"] == {"first.py": "sound"}
    assert "6 unchanged" in desk.run("collect", "first", path)
    assert desk.submitted()["corrupt-25"] == {"first.py": "sound"}


def test_an_unzipped_download_is_collected_without_following_links(desk):
    name = unicodedata.normalize("NFD", "Zoë Müller")
    file = Path("unzipped", moodle(name, 41))
    file.parent.mkdir(parents=True)
    file.write_text("work")
    (file.parent / "solutions").symlink_to(desk.root / "solutions")
    assert "solutions is a link" in desk.run("collect", "first", "unzipped")
    assert desk.submitted() == {"zoe-muller-41": {"first.py": "work"}}
    assert desk.standings()["zoe-muller-41"].name == "Zoë Müller"


def test_accents_survive_a_zip_that_does_not_declare_utf8(desk):
    path = desk.zip({moodle("Zo@@ Li", 41): "one", moodle("李 明", 42): "two"})
    path.write_bytes(path.read_bytes().replace(b"@@", "ë".encode()))
    desk.run("collect", "first", path)
    names = {student: s.name for student, s in desk.standings().items()}
    assert names == {"zoe-li-41": "Zoë Li", "student-42": "李 明"}


def test_a_name_stays_text(desk):
    said = desk.collect({moodle("=cmd()\x1b[2J <b>", 41, "\x1b[2J.py"): "", "\x1b[2J": ""})
    desk.run("export", "first", "--out", "out.csv")
    (row,) = desk.rows("out.csv")
    assert row["student"] == "cmd-2j-b-41" and row["name"].startswith("'=cmd")
    assert "\x1b" not in said + desk.run("roster")


def test_anonymous_work_finds_its_owner_once_canvas_shows_names(desk):
    desk.collect({"anon_aB3x9_901_first.py": "one", "LATE_anon_Zq81k_902_first.py": "two"})
    said = desk.collect({"ada_11_901_first.py": "one", "bob_LATE_12_902_first.py": "two"})
    assert "2 unchanged" in said
    desk.run("export", "first", "--out", "out.csv")
    assert {row["student"]: row["lms_id"] for row in desk.rows("out.csv")} == {
        "anonymous-ab3x9": "11",
        "anonymous-zq81k": "12",
    }


def test_the_sheet_gives_times_and_what_it_cannot_give_is_listed(desk):
    sheet = desk.sheet(
        WORKSHEET
        + 'Participant 1,Ada L,ada@x.edu,,10,"Tuesday, 2 March 2027, 11:05 PM"\n'
        + "Participant 2,Bob B,bob@x.edu,,10,02/03/2027 23:05\n"
        + 'Participant 3,Cy C,cy@x.edu,,10,"Tuesday, 2 March 2027, 11:06 PM"\n'
    )
    files = {moodle("Ada L", 1): "", moodle("Bob B", 2): "", moodle("Di D", 4): ""}
    said = desk.collect(files, "--sheet", sheet)
    times = {student: str(s.lateness.submitted) for student, s in desk.standings().items()}
    assert times == {"ada-l-1": "2027-03-02 23:05:00-05:00", "bob-b-2": "None", "di-d-4": "None"}
    assert "row 3: Bob B" in said and "either way round" in said
    assert "not in the download (1):\n  row 4: Cy C" in said
    assert "Not in the sheet (1):\n  di-d-4" in said


def test_what_is_no_download_is_refused(desk):
    assert "no file absent.zip" in desk.refusal("collect", "first", "absent.zip")
    assert "not a zip" in desk.refusal("collect", "first", desk.sheet("a,b"))
    assert "is named as Canvas" in desk.refusal("collect", "first", desk.zip({"a.py": ""}))
    assert desk.submitted() == {}


PIECES = [
    "_",
    "/",
    "\\",
    "..",
    ".",
    "7",
    "x",
    "é",
    "\n",
    "-1",
    ".py",
    "LATE",
    "anon_abcde",
    "y" * 300,
]
ODD_NAMES = st.builds(
    lambda start, pieces: start + "".join(pieces),
    st.sampled_from(["", "bob_12_902_", "bob_12_903_", "Bob_12_assignsubmission_file"]),
    st.lists(st.sampled_from(PIECES), min_size=1, max_size=6),
)


@settings(
    derandomize=True,
    database=None,
    max_examples=40,
    deadline=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture],  # one course takes them all
)
@given(names=st.lists(ODD_NAMES, max_size=2))
def test_no_name_in_a_download_costs_another_student_or_leads_outside(desk, names):
    sound = {f"ada_{n}_90{n}_first.py": "work" for n in (21, 22, 23)}
    desk.collect(sound | dict.fromkeys(names, "odd"))
    assert all(desk.submitted()[f"ada-{n}"] == {"first.py": "work"} for n in (21, 22, 23))
    for path in desk.root.parent.rglob("*"):
        if path.is_file() and path.read_bytes() == b"odd":
            assert path.relative_to(desk.root).parts[0] in ("submitted", "unplaced", ".autograder")
