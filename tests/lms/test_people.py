"""One person keeps one row, and two people never share one."""

WORKSHEET = "Identifier,Full name,Email address,Grade,Maximum Grade\n"
CANVAS = "Student,ID,SIS User ID,SIS Login ID,Section\n"


def moodle(*students):
    return {f"{name}_{n}_assignsubmission_file/work.py": str(n) for name, n in students}


def exported(desk):
    desk.run("export", "--out", "out.csv")
    return {row["student"]: row for row in desk.rows("out.csv")}


def test_a_roster_given_first_supplies_the_ids(desk):
    roster = CANVAS + '"Smith, John",12,001,js1,A\n"Smith, John",13,01,js2,A\n'
    assert "Added 2 students" in desk.run(
        "roster", desk.sheet(roster + '"Student, Test",9,,f0e1,A')
    )
    assert "Added 0 students; 2 already" in desk.run("roster", desk.sheet(roster))
    desk.collect({"smithjohn_13_903_first.py": "work"})
    assert list(desk.submitted()) == ["js2"]
    assert [row["sis_id"] for row in exported(desk).values()] == ["001", "01"]


def test_a_later_roster_links_a_download_to_the_exchange(desk):
    desk.collect({"lovelaceada_11_901_first.py": "work"})
    desk.put("al1", "work", "second")
    assert len(exported(desk)) == 2
    desk.run("roster", desk.sheet(CANVAS + '"Lovelace, Ada",11,001,al1,A'))
    assert [(s, row["name"]) for s, row in exported(desk).items()] == [("al1", "Ada Lovelace")]
    assert list(desk.standings()) == list(desk.standings("second")) == ["al1"]
    assert desk.submitted() == {"al1": {"first.py": "work"}}


def test_a_moodle_student_keeps_one_id_while_participant_ids_change(desk):
    desk.collect(moodle(("Ada Lovelace", 1), ("Bob Bell", 2)))
    desk.collect(moodle(("Ada Lovelace", 2), ("Bob Bell", 1)), assignment="second")
    assert desk.submitted("second") == {
        "ada-lovelace-1": {"work.py": "2"},
        "bob-bell-2": {"work.py": "1"},
    }


def test_moodle_namesakes_are_linked_by_address_and_never_by_name(desk):
    def worksheet(one, two):
        rows = f"Participant {one},Jo Li,a@x.edu,,10\nParticipant {two},Jo Li,b@x.edu,,10\n"
        return WORKSHEET + rows

    desk.collect(moodle(("Jo Li", 1), ("Jo Li", 2)), "--sheet", desk.sheet(worksheet(1, 2)))
    desk.collect(moodle(("Jo Li", 7)), assignment="second")
    assert list(desk.submitted("second")) == ["jo-li-7"]
    desk.collect(moodle(("Jo Li", 8)), "--sheet", desk.sheet(worksheet(8, 7)), assignment="second")
    assert sorted(desk.submitted("second")) == ["jo-li-1", "jo-li-2"]
    assert [row["email"] for row in exported(desk).values()] == ["a@x.edu", "b@x.edu"]


def test_a_sheet_undoes_a_link_made_by_name(desk):
    desk.collect(moodle(("Jo Li", 1)))
    assert "by name" in desk.collect(moodle(("Jo Li", 8)), assignment="second")
    desk.run("roster", desk.sheet(WORKSHEET + "Participant 1,Jo Li,a@x.edu,,10"))
    rows = "Participant 7,Jo Li,a@x.edu,,10\nParticipant 8,Jo Li,b@x.edu,,10"
    desk.collect(moodle(("Jo Li", 7)), "--sheet", desk.sheet(WORKSHEET + rows), assignment="second")
    assert sorted(files["work.py"] for files in desk.submitted("second").values()) == ["7", "8"]
    desk.run("export", "second", "--out", "out.csv")
    assert {row["email"] for row in desk.rows("out.csv")} == {"a@x.edu", "b@x.edu"}


def test_a_name_alone_never_replaces_work_from_the_exchange(desk):
    desk.run("roster", desk.sheet("id,first_name,last_name\njl,Jo,Li"))
    desk.put("jl", "from the exchange")
    desk.collect(moodle(("Jo Li", 1)))
    assert desk.submitted()["jl"] == {"first.ipynb": "from the exchange"}
    assert list(exported(desk)) == ["jl", "jo-li-1"]


def test_a_shared_address_or_a_rounded_number_links_nobody(desk):
    roster = "Login,Name,Email,Student ID\na,A A,office@x.edu,1.2E+11\nb,B B,office@x.edu,1.2E+11\n"
    said = desk.run("roster", desk.sheet(roster + ",C C,office@x.edu,\n../x,D D,,\n"))
    assert "row 4: C C" in said and "turned it into a number" in said
    assert list(desk.standings()) == ["a", "b", "d-d-x"]


def test_logins_that_differ_only_in_zeros_are_two_students(desk):
    desk.put("007", "work")
    desk.run("roster", desk.sheet("Login\n007\n7\n"))
    assert list(exported(desk)) == list(desk.standings()) == ["007", "7"]


def test_an_address_like_a_login_links_nobody_of_another_name(desk):
    desk.run("roster", desk.sheet("Login,Name\njohn,John Doe\n"))
    said = desk.run("roster", desk.sheet("Email,Name\njohn@x.edu,John Smith\n"))
    assert "Added 1 student" in said and len(desk.standings()) == 2
