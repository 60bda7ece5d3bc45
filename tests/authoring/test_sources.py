"""A source that could leak or misgrade is refused, in one line that says where."""

import re

import pytest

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
    "other cell marker": (FINISH, f"# %% last\n# In[3]:\n{FINISH[5:]}", "%% last", "jupytext"),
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
