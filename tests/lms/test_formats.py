"""What a newer autograder has stored in a course is refused, and left as it is."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest


@pytest.mark.parametrize(
    "name",
    [".autograder/lms.json", ".autograder/same_person.json", "submitted/*/first/.receipt.json"],
)
def test_a_file_in_a_newer_format(graded, name):
    path = next(Path().glob(name))
    stored = json.loads(path.read_bytes())
    assert stored["format"] == 1
    path.write_text(newer := json.dumps(stored | {"format": 2}))
    said = graded.refusal("export", "first", "--out", "out.csv")
    assert f"{path} is in format 2, from a newer autograder" in said
    assert path.read_text() == newer


def test_records_in_a_newer_format(graded):
    with closing(sqlite3.connect(".autograder/records.db")) as db:
        db.execute("PRAGMA user_version = 2")
    assert "records.db is in format 2" in graded.refusal("grade", "first")
