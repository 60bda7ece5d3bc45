"""A source that could leak or misgrade is refused, in one line that says where."""

import re
import shutil

import jupytext
import pytest

from autograder.assignment.assignment import Assignment
from autograder.assignment.lesson import read_lesson
from autograder.assignment.source import BUNDLED, sources_in
from autograder.authoring.notebooks import source_notebook, student_notebook

BEGIN, END = "    ### BEGIN SOLUTION\n", "    ### END SOLUTION\n"
STARTS = "    starts = range(len(values) - width + 1)\n"
RETURN = "    return np.array([values[start : start + width].mean() for start in starts])\n"
BODY = BEGIN + STARTS + RETURN + END
CHECK = 'mlkit.check("moving_average")'
HEADER = '# %% [markdown] question="why_not_wider" points=2'
ASKED = "# %% [markdown]\n# ## Question"
FINISH = "# %%\nmlkit.finish()"

# The text to replace, its replacement, the line to blame, and part of the message.
FAULTS = {
    "misspelt begin": (BEGIN, "    ### BEGIN SOLUTON\n", "SOLUTON", "misspelt"),
    "lower case": (BODY, BODY.lower(), "begin solution", "misspelt"),
    "joined words": (END, "    ### ENDSOLUTION\n", "ENDSOLUTION", "misspelt"),
    "start for begin": (BEGIN, "    # START SOLUTION\n", "START", "Write BEGIN SOLUTION"),
    "no end": (END, "", BEGIN, "never closed"),
    "no begin": (BEGIN, "", END, "closes nothing"),
    "nested": (STARTS, "    # BEGIN SOLUTION\n" + STARTS, "    # BEGIN", "still open"),
    "no markers": (BODY, STARTS + RETURN, CHECK, "no answer called 'moving_average'"),
    "empty markers": (BODY, BEGIN + END + STARTS + RETURN, BEGIN, "no whole answer"),
    "marker after code": (BEGIN, "    pass  ### BEGIN SOLUTION\n", "pass", "shares its line"),
    "marker not indented": (BEGIN, "### BEGIN SOLUTION\n", "### BEGIN", "Indent"),
    "markers round the def": (
        "# %%\nimport numpy as np\n",
        "# %%\n### BEGIN SOLUTION\ndef f():\n    return 1\n### END SOLUTION\n",
        "### BEGIN",
        "outside any function",
    ),
    "docstring hidden": (
        FINISH,
        f'# %%\ndef f():\n    # BEGIN SOLUTION\n    "Doc."\n    return 1\n{END}{FINISH}',
        "    # BEGIN",
        "docstring",
    ),
    "two answers in a cell": (END, f"{END}def g():\n{BEGIN}    return 1\n{END}", "def g", "one"),
    "hidden tests": (CHECK, f"# BEGIN HIDDEN TESTS\n{CHECK}", "HIDDEN", "checks.py"),
    "no check": (CHECK, "pass", "# %%\ndef moving_average", "has no check"),
    "two checks": (FINISH, f"# %% again\n{CHECK}\n{FINISH}", "%% again", "already has a cell"),
    "check not last": (CHECK, f"{CHECK}\nprint()", CHECK, "must end its cell"),
    "check beside answer": (f"# %%\n{CHECK}", CHECK, CHECK, "shares an answer's cell"),
    "check without quotes": (CHECK, "mlkit.check(moving_average)", "mlkit.check", "quotes"),
    "experiment elsewhere": ("(best_width)", "(other)", "mlkit.experiment", "same cell"),
    "defined twice": (FINISH, f"{FINISH}\ndef moving_average(v): ...", "(v)", "twice"),
    "answer copied": (FINISH, f"{FINISH}\ndef g():\n {STARTS} {RETURN}", f" {STARTS}", "repeats"),
    "question without id": (HEADER, "# %% [markdown]", "# BEGIN SOLUTION\n# The", "no question"),
    "question without points": (" points=2", "", "question=", "id and points"),
    "negative points": ("points=2", "points=-2", "question=", "above 0"),
    "bad id": ('"why_not_wider"', '"why not"', "question=", "cannot be an id"),
    "taken id": ('"why_not_wider"', '"best_width"', "question=", "already has a cell"),
    "nothing asked": (ASKED, "# %%\n# ## Question", "question=", "nothing asks"),
    "misspelt rubric": ("BEGIN MARK SCHEME", "BEGIN MARKSCHEME", "MARKSCHEME", "misspelt"),
    "loose model answer": (HEADER, f"{HEADER}\n# Bias.", "# Bias.", "outside the markers"),
    "unknown points": ("{points:best_width}", "{points:best}", "{points:best}", "'best'"),
    "syntax": (STARTS, "    starts = = 1\n", "= = 1", "valid Python"),
    "code in markdown": (ASKED, f"{ASKED}\nx = 1\n#", "x = 1", "only comments"),
    "cell inside a def": (RETURN, f"    # %% here\n{RETURN}", "%% here", "inside a statement"),
    "stub called": (FINISH, f"{FINISH}\nx = [best_width(1, 2, 3)]", "x = [", "mlkit.show"),
    "no start": ("mlkit.start()", "", "# %%\nimport mlkit", "mlkit.start()"),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_faulty_source_is_refused_by_file_and_line(fault, project, source, edit, run):
    old, new, blamed, advice = FAULTS[fault]
    released = project / "assignments" / "smoothing" / "smoothing.ipynb"
    before = released.read_bytes()
    edit(source.notebook, old, new)
    text = source.notebook.read_text()
    line = text.count("\n", 0, text.index(blamed)) + 1

    status, printed = run("build")

    assert status == 1 and printed.count("\n") == 1
    assert f"notebook.py:{line}: " in printed
    assert advice in printed
    assert released.read_bytes() == before


def test_an_answer_pasted_into_the_checks_is_refused(source, run):
    lines = source.checks.read_text().count("\n")
    with source.checks.open("a") as checks:
        checks.write(f"def expected(values, width):\n{STARTS}{RETURN}")
    status, printed = run("build")
    assert status == 1 and f"checks.py:{lines + 2}: this repeats the answer" in printed


def test_a_source_in_another_encoding_is_refused(source, run):
    source.notebook.write_bytes(b"# %%\n# caf\xe9\n")
    status, printed = run("build")
    assert status == 1 and "notebook.py:2: this is not UTF-8" in printed


@pytest.mark.parametrize(
    ("old", "new", "name"),
    [("moving_average = ", "average = ", "average"), ("def best_width", "def best", "best")],
)
def test_checks_and_notebook_must_name_the_same_exercises(old, new, name, source, edit, run):
    edit(source.checks, old, new)
    status, printed = run("build")
    assert status == 1 and printed.count("\n") == 1
    assert name in printed and re.search(r"\.py:\d+: ", printed)


@pytest.mark.parametrize(
    ("name", "setting"),
    [("K", "K = 1"), ("k", "k = 1"), ("K", "one = int('1')\nK = one"), ("k", "if np: k = 1")],
)
def test_the_reference_has_whatever_it_uses_from_the_notebook(name, setting, source, edit, run):
    edit(
        source.notebook, "import numpy as np\n", f"import numpy as np\n\n{setting}\nX = np.eye(9)\n"
    )
    edit(source.notebook, "width + 1)\n    return", f"width + {name})\n    return")
    assert run("audit", "smoothing", "--no-mutants")[0] == 0
    assert "eye" not in read_lesson(source).reference


def test_decorated_markers_hide_the_answer_from_the_release_and_the_sandbox(source, edit):
    before = student_notebook(source)
    edit(source.notebook, BEGIN, "    # --- BEGIN SOLUTION ---\n")
    edit(source.notebook, END, "    # --- END SOLUTION ---\n")
    lesson = read_lesson(source)
    assert lesson.functions == ("moving_average",) and "starts" not in lesson.given
    assert student_notebook(source) == before


def test_cells_read_as_jupytext_reads_them(source, edit):
    cell = '# %% A title tags=["setup"]\n# %matplotlib inline\n# a remark\nimport numpy as np\n'
    edit(source.notebook, "# %%\nimport numpy as np\n", cell)
    theirs = jupytext.read(source.notebook, fmt="py:percent").cells
    ours = source_notebook(source).cells
    assert [c.cell_type for c in ours] == [c.cell_type for c in theirs]
    assert (
        ours[2].source == theirs[2].source == "%matplotlib inline\n# a remark\nimport numpy as np"
    )
    assert ours[2].metadata.tags == ["setup"]


def test_a_catalogue_may_be_one_file_a_folder_or_absent(source, run):
    hints = {mistake.name: mistake.hint for mistake in Assignment(source).mistakes}
    one_file, folder = source.folder / "mistakes.py", source.folder / "mistakes"
    folder.mkdir()
    (folder / "helpers.py").write_text(
        "import numpy as np\n\ndef ones(n):\n    return np.ones(n)\n"
    )
    text = one_file.read_text().replace("np.ones(", "ones(")
    (folder / "average.py").write_text(
        text.replace("from mlkit", "from .helpers import ones\nfrom mlkit")
    )
    one_file.unlink()
    assert {mistake.name: mistake.hint for mistake in Assignment(source).mistakes} == hints
    status, printed = run("audit", "smoothing", "--no-mutants")
    assert status == 0 and "mistakes: 4," in printed

    before = source.fingerprint()
    (folder / "helpers.py").write_text("\nimport nothing\n")
    assert source.fingerprint() != before
    assert "mistakes/helpers.py:2: ModuleNotFoundError" in run("build")[1]

    shutil.rmtree(folder)
    assert run("build")[0] == run("audit", "smoothing", "--no-mutants")[0] == 0


def test_sources_come_in_the_order_of_teaching(project, run):
    assert list(sources_in(BUNDLED)) == ["losses", "regularisation", "cross_validation", "sgd"]
    for name in ("trees", "boosting", "apriori"):
        run("new", name)
    (project / "solutions/order.txt").write_text(
        "# apriori\r\nTrees, gone\r\n\r\nsmoothing", "utf-8-sig"
    )
    assert list(sources_in(project / "solutions")) == ["trees", "smoothing", "apriori", "boosting"]
