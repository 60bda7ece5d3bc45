"""Tells from their text alone which exercises files have written."""

import posixpath
import re
from collections.abc import Mapping, Sequence

_STRINGS_AND_COMMENTS = re.compile(r'#.*|"""(?s:.*?)(?:"""|\Z)|\'\'\'(?s:.*?)(?:\'\'\'|\Z)')
_BINDING = re.compile(
    r"""(?:^|\\n|,\ ['"])[ \t]*(?:
        def[ \t]+(?P<function>\w+)
      | (?P<assigned>\w+)[ \t]*=(?!=)
      | from[ \t]+(?P<module>[\w.]+)[ \t]+import[ \t]*(?P<names>\([\w\s,]*|.*)
      | %run[ \t]+(?:-\w[ \t]+)?(?P<script>\S+) )""",
    re.MULTILINE | re.VERBOSE,
)
_BODY_END = re.compile(r"^[^\s)]|def[ \t]", re.MULTILINE)
_LONGEST_STUB = 5000


def progress(
    code: Sequence[str], functions: Sequence[str], modules: Mapping[str, Mapping[str, bool]] = {}
) -> dict[str, bool]:
    """For each exercise that the code defines, whether its last definition is more than a stub.

    `modules` gives the same for the files that it might run or import everything from.
    """
    found: dict[str, bool] = {}
    for cell in code:
        if not ("*" in cell or "%run" in cell or any(name in cell for name in functions)):
            continue
        text = _STRINGS_AND_COMMENTS.sub("", cell)
        for match in _BINDING.finditer(text):
            if match["function"] in functions:
                found[match["function"]] = not _is_stub(text, match.end())
            elif match["assigned"] in functions:
                found[match["assigned"]] = True
            elif match["script"]:
                found |= modules.get(module_name(match["script"].strip("'\"")), {})
            elif match["module"] and "*" in match["names"]:
                found |= modules.get(match["module"].rpartition(".")[2], {})
            elif match["module"]:
                found |= {n: True for n in re.findall(r"\w+", match["names"]) if n in functions}
    return found


def progress_by_file(
    files: Mapping[str, Sequence[str]], functions: Sequence[str]
) -> dict[str, dict[str, bool]]:
    """A file has credit for what it takes from the others."""
    alone = {path: progress(code, functions) for path, code in files.items()}
    if len(alone) == 1:
        return alone
    modules = {module_name(path): found for path, found in alone.items() if any(found.values())}
    return {path: progress(code, functions, modules) for path, code in files.items()}


def module_name(path: str) -> str:
    return posixpath.splitext(posixpath.basename(path))[0]


def _is_stub(text: str, start: int) -> bool:
    end = _BODY_END.search(text, start, start + _LONGEST_STUB)
    body = text[start : end.start() if end else start + _LONGEST_STUB]
    return "NotImplementedError" in body and not re.search(r"\b(?:return|yield)\b", body)
