"""Makes students' text safe to show."""

import re

# Control characters, those that reverse the direction of text, and halves of surrogate pairs.
_UNSAFE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """Spells out as escapes what a terminal would obey. Line feeds and tabs are kept."""
    return _UNSAFE.sub(lambda found: found[0].encode("unicode_escape").decode(), text)
