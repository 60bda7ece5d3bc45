"""Files that go to and from Canvas, Moodle and spreadsheets."""
