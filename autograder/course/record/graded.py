"""What grading found in one hand-in: verdicts, written answers, and a hash of each answer."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from autograder.course.outline import Outline
from autograder.course.record.kept_work import digest
from autograder.judge.results import Result
from autograder.judge.written_answers import PICTURE, WrittenAnswers, documents
from autograder.kit.submission import Submission
from autograder.kit.submission.find_answers import module_name

_STATEMENT = re.compile(r"^(?=[^\s#)\]}])(?!(?:else|elif|except|finally)\b)", re.MULTILINE)
_DEFINED = re.compile(r"(?:async +)?(?:def|class) +(\w+)|(\w+) *(?::[^=\n]*)?=(?!=)")
_ARGUMENTS = re.compile(r"def +\w+ *\(([^()]*)")
_NAME = re.compile(r"[^\W\d]\w*")
_POINTS_AWAY = re.compile(r"\b(?:pdf|docx?|txt|attach\w*|file|photo|scan)\b", re.IGNORECASE)


@dataclass(frozen=True)
class Graded:
    result: Result  # each verdict's `figure` is a key, for `Record.figure`
    answers: Mapping[str, str | None] = field(default_factory=dict)  # written, by question
    hashes: Mapping[str, str] = field(default_factory=dict)  # by exercise or question
    look_in: Sequence[str] = ()  # for written answers that were not found
    elsewhere: Mapping[str, str] = field(default_factory=dict)  # signs of unwritten exercises

    def fits(self, outline: Outline) -> bool:
        """Whether it has this version's questions, exercises and points."""
        points = {name: verdict.max_score for name, verdict in self.result.exercises.items()}
        return points == outline.exercises and self.answers.keys() == outline.questions.keys()

    def to_json(self) -> dict[str, Any]:
        return vars(self) | {"result": self.result.to_json()}

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "Graded":
        return cls(Result.from_json(stored.pop("result")), **stored)


class AnswerReader:
    """Reads the answers in each submission of one version of an assignment."""

    def __init__(
        self, outline: Outline, earlier: Iterable[Outline] = (), supplied: Collection[str] = ()
    ) -> None:
        cells = [cell for other in earlier for cell in other.released]
        self._written = WrittenAnswers(outline.released, list(outline.questions), cells)
        self._outline, self._supplied = outline, supplied

    def read(self, result: Result, submission: Submission) -> tuple[Graded, str]:
        """With it comes a hash of all that was read, without saved output or the file's name."""
        answers, look_in = self._written.answers(submission, self._supplied)
        has_picture = any(PICTURE in answer for answer in answers.values() if answer)
        others = [
            h for path, h in submission.files.items() if path != submission.file or has_picture
        ]
        texts = [(cell.kind, cell.text) for cell in submission.cells if cell.text.strip()]
        reading = digest("\0".join([*(part for pair in texts for part in pair), *sorted(others)]))
        papers = list(documents(submission, self._supplied))
        hashes = _code_hashes(submission, self._outline)
        for question, answer in answers.items():
            # Where the answer is not all in its cell, a mark on it is a mark on the whole hand-in.
            is_beyond = (
                answer is None or PICTURE in answer or (papers and _POINTS_AWAY.search(answer))
            )
            hashes[question] = reading[:10] if is_beyond else prose_hash(answer)
        elsewhere = dict(submission.elsewhere)
        verdicts = (v for name, v in result.exercises.items() if name in self._outline.functions)
        is_untouched = all(verdict.status == "missing" for verdict in verdicts)
        if papers and is_untouched and None not in answers.values():  # so no marker will see them
            sign = f"no function is written, and {papers[0]} was not read"
            elsewhere = dict.fromkeys(self._outline.functions, sign) | elsewhere
        return Graded(result, answers, hashes, look_in, elsewhere), reading


def prose_hash(answer: str | None) -> str:
    return digest(repr(answer))[:10]


def without_figures(result: Result) -> tuple[Result, dict[str, str]]:
    """Most of a class draws the same figures, so each is replaced by a key and stored once."""
    keys = {name: digest(v.figure) for name, v in result.exercises.items() if v.figure}
    bare = {name: replace(result.exercises[name], figure=key) for name, key in keys.items()}
    figures = {key: result.exercises[name].figure for name, key in keys.items()}
    return replace(result, exercises={**result.exercises, **bare}), figures


def _code_hashes(submission: Submission, outline: Outline) -> dict[str, str]:
    """Of each function with the helpers that it names. This goes by the text, and runs nothing."""
    defined: defaultdict[str, list[str]] = defaultdict(list)
    imported: set[str] = set()
    for code in submission.code:
        for statement in _STATEMENT.split(code):
            if found := _DEFINED.match(statement):
                defined[found[1] or found[2]].append(statement)
            elif statement.startswith(("import ", "from ", "%run ")):
                imported.update(_NAME.findall(statement))
    others = sorted(pair for pair in submission.files.items() if pair[0] != submission.file)
    modules = [hashed for path, hashed in others if module_name(path) in imported]
    hashes = {}
    for function in outline.functions:
        names, seen, texts = [function], {function}, []
        for name in names:
            lines = "".join(defined.get(name, ())).split("\n")
            text = "\n".join(ln.rstrip() for ln in lines if ln.strip()[:1] not in ("", "#"))
            # Its arguments are its own, though scratch work may use the same names.
            header = _ARGUMENTS.match(text)
            own = set(re.findall(r"(?:^|,)[\s*]*(\w+)", header[1]) if header else ())
            used = sorted(n for n in set(_NAME.findall(text)) - own - seen if n in defined)
            names += used
            seen.update(used)
            texts.append(text)
        hashes[function] = digest("\0".join([*texts, *modules]))[:10]
    everything = digest("".join(hashes.values()))[:10]  # an experiment runs any of them
    return dict.fromkeys(outline.exercises, everything) | hashes
