"""Collects the submissions in a Canvas or Moodle bulk download."""

import re
import shutil
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from autograder.console import counted
from autograder.course.course import Course
from autograder.course.gradebook.scores import update_gradebook
from autograder.course.intake import hand_in, submitted_at
from autograder.course.submitted_files import content_digest
from autograder.errors import UserError
from autograder.kit.limits import MB
from autograder.kit.submission import HandedFile, Unreadable
from autograder.lms.classlists import Listed, read_class_list, submission_time
from autograder.lms.filenames import Label, labels
from autograder.lms.notices import Notices
from autograder.lms.placing import place
from autograder.lms.register import HandIn, Register
from autograder.lms.staging import EACH, keep, opened, stage

UNPLACED = "unplaced"
EXCUSE = "could-not-be-collected.log"
Files = list[tuple[Label, HandedFile]]


def collect_download(
    course: Course, assignment: str, archive: Path, sheet: Path | None = None
) -> None:
    course.source(assignment)
    class_list = read_class_list(sheet) if sheet else None
    with course.lock(), opened(archive) as download:
        register = Register(course)
        parcels, strays = _parcels(register, download.entries)
        if not parcels:
            raise UserError(
                f"No file in {archive} is named as Canvas or Moodle name submissions. Give the "
                f"download as it came, or put each student's work in submitted/ID/{assignment}/."
            )
        collection = _Collection(course, assignment, download.made)
        newest = [_newest(files) for files in parcels]
        students, matches = place(register, assignment, newest, class_list, collection.notices)
        rows = {student: found.listed for found in matches for student in found.students}
        held = register.hand_ins[assignment]
        register.save()  # so that a run that is killed gives the same ids the next time

        shutil.rmtree(scratch := course.state / "lms-staging", ignore_errors=True)
        scratch.mkdir()
        try:
            for student, files in zip(students, parcels, strict=True):
                folder = Path(tempfile.mkdtemp(dir=scratch)) / "work"
                collection.take(student, held[student], files, rows.get(student), folder)
                shutil.rmtree(folder.parent)
            collection.set_aside("Named for no student", strays)
        finally:
            register.save()
            shutil.rmtree(scratch, ignore_errors=True)
        if class_list:
            for student in sorted(set(students) - rows.keys()):
                collection.notices.add("Not in the sheet", student)
            for found in matches:
                if not found.students and re.search(r"\d", found.listed.submitted):
                    heading = "Handed in, says the sheet, but not in the download"
                    collection.notices.add(heading, str(found.listed))
        update_gradebook(course, assignment)
    collection.show()


@dataclass
class _Collection:
    """One run's progress through a download."""

    course: Course
    assignment: str
    made: str
    outcomes: Counter[str] = field(default_factory=Counter)
    notices: Notices = field(default_factory=Notices)
    room: int = EACH.total_mb * MB  # for files that nobody can be charged with

    def take(
        self, student: str, held: HandIn, files: Files, row: Listed | None, folder: Path
    ) -> None:
        target, label = self.course.submitted(student, self.assignment), _newest(files)
        staged = stage(files, folder)
        for problem in staged.problems[:10]:
            self.notices.add("Could not be read, and left in the download", f"{student}: {problem}")
        if not staged.is_whole:
            self.outcomes["unreadable"] += 1
            self.set_aside("Came with work that could not be read", staged.read)
            if target.exists() and not (target / EXCUSE).exists():
                self.notices.add("The version collected earlier still counts", student)
                return
            # Grading then calls the work unreadable, where no folder would mean that none came.
            shutil.rmtree(folder)
            folder.mkdir()
            (folder / EXCUSE).write_bytes("\n".join(staged.problems).encode())
            hand_in(self.course, self.assignment, student, folder, submitted=None, late=label.late)
            held.attachment = label.attachment
            return
        self.set_aside("Superseded by a later file of the same name", staged.superseded)

        version, submitted = content_digest(folder), self._time(row)
        if target.exists() and self._is_older(held, label, version, submitted, target):
            self.outcomes["older than the one held"] += 1
            self.notices.add("Left as it was, since this download's version is older", student)
            if version not in held.versions:
                self.set_aside("Older versions", (entry for _, entry in files))
            return
        is_new = not target.exists()
        late = row.late if row and label.late is None else label.late
        if version in held.versions[-1:] and not is_new and label.attachment <= held.attachment:
            # The same files again: a later time is not theirs, and an older marker is out of date.
            submitted = min(filter(None, [submitted, submitted_at(target)]), default=None)
            late = None if self.made < held.downloaded else late
        changed = hand_in(
            self.course, self.assignment, student, folder, submitted=submitted, late=late
        )
        self.outcomes["new" if is_new else "replaced" if changed else "unchanged"] += 1
        held.attachment, held.late = label.attachment, label.late
        held.downloaded = max(held.downloaded, self.made)
        held.versions = [*(v for v in held.versions if v != version), version]
        if late:
            self.notices.add("Marked late by the LMS", student)
        if all(re.fullmatch(r"(onlinetext|text|link)\.html", f.file) for f, _ in files):
            self.notices.add("Typed text or a link, and no file", student)

    def set_aside(self, why: str, entries: Iterable[HandedFile]) -> None:
        folder = self.course.root / UNPLACED / self.assignment
        for entry in entries:
            try:
                if entry.size > self.room:
                    raise Unreadable(f"{entry.path} is past the limit for files set aside.")
                line = f"{entry.path} → {keep(entry, folder).relative_to(self.course.root)}"
                self.room -= entry.size
            except Unreadable as problem:
                line = f"{problem} It is left in the download."
            self.notices.add(why, line)

    def show(self) -> None:
        counts = ", ".join(f"{count} {outcome}" for outcome, count in self.outcomes.items())
        total = counted(self.outcomes.total(), "submission")
        self.notices.show(f"Collected {total} of {self.assignment}: {counts}.")

    def _time(self, row: Listed | None) -> datetime | None:
        try:
            return submission_time(row, self.course.zone) if row else None
        except UserError as problem:
            self.notices.add("The sheet's submission time was not used", f"{row}: {problem}")
            return None

    def _is_older(
        self, held: HandIn, label: Label, version: str, submitted: datetime | None, target: Path
    ) -> bool:
        """By the best evidence that there is: file ids, then true times, then the downloads."""
        if label.attachment and held.attachment and label.attachment != held.attachment:
            return label.attachment < held.attachment
        if version in held.versions[-1:]:
            return False
        known = submitted_at(target)
        if submitted and known and submitted != known:
            return submitted < known
        if version in held.versions:  # an old download again, unless the student went back to it
            return self.made <= held.downloaded
        return self.made < held.downloaded


def _parcels(
    register: Register, entries: Sequence[HandedFile]
) -> tuple[list[Files], list[HandedFile]]:
    """Each student's files, by the LMS's id for them, and the files that are nobody's."""
    parcels: defaultdict[tuple[str, str], Files] = defaultdict(list)
    strays = []
    known = {number for person in register.people for number in person.ids.get("canvas", ())}
    for label, entry in zip(labels([e.path for e in entries], known), entries, strict=True):
        if label:
            parcels[label.scheme, label.number].append((label, entry))
        else:
            strays.append(entry)
    return list(parcels.values()), strays


def _newest(files: Files) -> Label:
    return max((label for label, _ in files), key=lambda label: label.attachment)
