"""Packs feedback pages into the archive that Canvas or Moodle takes back."""

import zipfile
from pathlib import Path

from autograder.console import counted
from autograder.course.course import Course
from autograder.lms.filenames import Label, upload_name
from autograder.lms.notices import Notices
from autograder.lms.register import stored_hand_ins
from autograder.writing import replacing


def feedback_archive(course: Course, assignment: str) -> Path | None:
    """None when no submission came from an LMS, or none of those has feedback yet."""
    pages, notices = {}, Notices()
    held = stored_hand_ins(course).get(assignment, {})
    for student, hand_in in held.items():
        page = course.feedback_file(student, assignment)
        if not page.is_file():
            notices.add("No feedback page yet", student)
            continue
        for number, name in (hand_in.team or {hand_in.number: hand_in.name}).items():
            file = f"{assignment}-feedback.html"
            label = Label(hand_in.scheme, number, name, file, hand_in.attachment, hand_in.late)
            if inside := upload_name(label):
                pages[inside] = page
            else:
                notices.add("Attach by hand, as Canvas has no file to match", str(page))
    if not pages:
        if held:
            notices.show("There is no feedback to pack for the LMS.")
        return None
    path = course.root / "uploads" / f"{assignment}-feedback.zip"
    # A page is mostly pictures, which are compressed already.
    with (
        replacing(path) as draft,
        zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
    ):
        for inside, page in pages.items():
            archive.writestr(inside, page.read_bytes())
    notices.show(f"Packed {counted(len(pages), 'page')} into {path}, to upload to the LMS.")
    return path
