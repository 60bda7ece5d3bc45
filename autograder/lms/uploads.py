"""Packs feedback pages into the archive that Canvas or Moodle takes back."""

import zipfile

from autograder.console import counted, say
from autograder.course.term import Term
from autograder.lms.filenames import label_of, upload_name
from autograder.writing import replacing


def feedback_archive(term: Term, assignment: str) -> None:
    """Writes none when no submission came from an LMS, or none of those has feedback yet."""
    course, notices, pages = term.course, term.notices, {}
    for person, student in term.with_facts(assignment).items():
        last = next((a for a in reversed(student.history.timeline) if a.route == "lms"), None)
        if last is None or person.dropped:
            continue
        if not (page := course.feedback_file(person.id, assignment)).is_file():
            notices.add("No feedback page to pack for the LMS yet", person.id)
            continue
        # Moodle looks a group's feedback up by the group's id, and gives it to every member.
        if inside := upload_name(label_of(last, f"{assignment}-feedback.html")):
            pages[inside] = page
        else:
            notices.add("Attach by hand, as Canvas has no file to match", str(page))
    if not pages:
        return
    path = course.root / "uploads" / f"{assignment}-feedback.zip"
    # A page is mostly pictures, which are compressed already.
    with (
        replacing(path) as draft,
        zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
    ):
        for inside, page in pages.items():
            archive.writestr(inside, page.read_bytes())
    say(f"Packed {counted(len(pages), 'page')} into {path}, to upload to the LMS.")
