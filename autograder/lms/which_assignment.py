"""Tells from a sample of a download whether it is for the assignment that was named."""

import contextlib
import re
from collections import Counter
from collections.abc import Mapping, Sequence

from autograder.assignment.lesson import read_lesson
from autograder.course.course import Course
from autograder.course.record.kept_work import weight
from autograder.errors import UserError
from autograder.kit.manifest import KIT_NAME
from autograder.kit.submission import Unreadable
from autograder.kit.submission.listing import with_zips_opened
from autograder.lms.staging import EACH, Parcel, renamed

SAMPLE = 25  # students
_NAMED = re.compile(rb"""(?:def +|mlkit\.check\(\\?["'])(\w+)""")
_UNKNOWN = "something that is not in this course"


def other_assignment(course: Course, assignment: str, parcels: Sequence[Parcel]) -> str:
    """What most of the work seems to be for, if that is not `assignment`."""
    functions = {}
    for name in course.assignments():
        with contextlib.suppress(UserError):  # a draft may not parse yet
            functions[name] = {f.encode() for f in read_lesson(course.source(name)).functions}
    sample = parcels[:: max(1, len(parcels) // SAMPLE)]
    votes = Counter(_vote(parcel, assignment, functions) for parcel in sample)
    del votes[""]
    # One stray essay says little: it may be all that has come in so far.
    if votes[assignment] or len(sample) == 1:
        del votes[_UNKNOWN]
    best = max(votes, key=lambda name: (votes[name], name == assignment), default=assignment)
    return "" if best == assignment else best


def _vote(parcel: Parcel, assignment: str, functions: Mapping[str, set[bytes]]) -> str:
    """Empty where the files give nothing away."""
    defined, titles, is_other = set[bytes](), "", False
    with contextlib.ExitStack() as stack:
        for file in with_zips_opened(renamed(parcel)[0], EACH, stack):
            if f"/{KIT_NAME}/" not in f"/{file.path}":
                titles += f" {file.name.casefold()}"
                is_other |= file.suffix not in (".py", ".html", ".zip")
                with contextlib.suppress(Unreadable):
                    defined.update(_NAMED.findall(file.read(None)) if weight(file.path) else ())
    signs = {
        name: (len(defined & own) / len(own or [0]), name.casefold() in titles)
        for name, own in functions.items()
    }
    best = max(signs, key=lambda name: (signs[name], name == assignment), default=assignment)
    if any(signs.get(best, [True])):
        return best
    return _UNKNOWN if defined or is_other else ""
