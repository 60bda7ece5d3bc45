"""Marking in nbgrader's formgrader, in a real browser."""

import base64
import csv
import io
import json
import os
import re
import shutil
import subprocess
import sys
import time
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

SCRIPT = '<img src=x onerror="window.ran=1"><script>window.ran=1</script>'
ANSWER = f"</pre>{SCRIPT}\n\n[link](javascript:window.ran=1) $\\href{{javascript:1}}{{x}}$"


@pytest.fixture
def formgrader(room, browser, tmp_path):
    """Gives a function that opens a page of the formgrader."""
    runtime = tmp_path / "runtime"
    options = ["--no-browser", "--allow-root", "--ip=127.0.0.1", "--ServerApp.port_retries=200"]
    server = subprocess.Popen(
        [sys.executable, "-m", "jupyter_server", *options],
        env=os.environ | {"JUPYTER_RUNTIME_DIR": str(runtime), "JUPYTER_CONFIG_DIR": str(runtime)},
    )
    page = browser.new_page()
    page.set_default_timeout(120_000)
    try:
        while not list(runtime.glob("jpserver-*-open.html")):
            assert server.poll() is None
            time.sleep(0.1)
        about = json.loads((runtime / f"jpserver-{server.pid}.json").read_text())
        page.set_extra_http_headers({"Authorization": f"token {about['token']}"})
        # The pages ask other hosts for MathJax and fonts.
        page.route(lambda url: not url.startswith(about["url"]), lambda route: route.abort())

        def visit(path):
            page.goto(f"{about['url']}formgrader/{path}")
            return page

        yield visit
    finally:
        page.close()
        server.terminate()
        server.wait()


def marking_page(room, student):
    with room.course.gradebook() as book:
        return f"submissions/{book.find_submission_notebook('quiz', 'quiz', student).id}/"


def test_a_marker_grades_marks_and_sees_students_work_only_as_text(room, formgrader):
    hostile = room.notebook(why=ANSWER, negate=f"def negate(x):\n    raise ValueError({SCRIPT!r})")
    output = {"output_type": "display_data", "metadata": {}, "data": {"text/html": SCRIPT}}
    for cell in hostile["cells"]:
        if cell["cell_type"] == "code":
            cell["outputs"] = [output]
    room.put("ada", hostile)
    room.run("roster", room.sheet(f"Login\tFirst name\tLast name\nada\tAda\t{SCRIPT}"))

    page = formgrader("manage_submissions/quiz")
    page.click("td.autograde a")
    page.wait_for_selector("text=Successfully autograded")
    assert room.totals() == {"ada": 5} and room.standing("ada").waiting

    with page.expect_response(lambda response: "/api/comments" in response.url):
        formgrader(marking_page(room, "ada"))
    page.wait_for_function("document.querySelector('#double').placeholder === '4'")
    assert f"</pre>{SCRIPT}" in page.inner_text("#notebook")
    for field, value, saved in (
        ("#why", "1.5", "/api/grade/"),
        ("#why-comment", "Hm.", "/api/comment/"),
    ):
        with page.expect_response(lambda response, saved=saved: saved in response.url):
            page.fill(field, value)
            page.locator(field).blur()
    assert page.evaluate("window.ran") is None
    assert page.locator("#notebook img, #notebook [href^=javascript]").count() == 0

    room.put(
        "bob", f"# My answer: {SCRIPT}\ndef double(x):\n    return 2 * x".encode(), name="q.py"
    )
    room.run("grade", "quiz", "--force")
    assert room.totals() == {"ada": 6.5, "bob": 5}
    assert room.standing("ada").written[0].comment == "Hm."
    shown = formgrader(marking_page(room, "bob")).inner_text("#notebook")
    assert f"My answer: {SCRIPT}" in shown.partition("as it was handed in")[2]
    assert page.evaluate("window.ran") is None and room.standing("bob").waiting


def press(page, button, row="quiz"):
    """Returns the log that the formgrader shows on success."""
    page.locator("tbody tr", has_text=row).locator(f"td.{button} a").click()
    page.wait_for_selector(".modal.in")
    assert page.locator("#error-modal").count() == 0, page.inner_text(".modal")
    return page.inner_text("#success-modal")


def test_the_buttons_run_the_whole_loop_and_every_screen_shows_one_score(
    room, formgrader, tmp_path
):
    for made_by_release in ("source", "release", "assignments", room.inbox.with_name("outbound")):
        shutil.rmtree(made_by_release)
    home = tmp_path / "ada"
    home.mkdir()
    advice = [line[4:] for line in room.run("init", ".").splitlines() if line.startswith("    c")]
    (home / "nbgrader_config.py").write_text("\n".join(advice))
    room.edit("solutions/quiz/notebook.py", "A quiz for", "A better quiz for")
    room.run("deadline", "--penalty", 10)

    def as_ada(step):
        who = ["--student", "ada"] * (step != "fetch_assignment")
        room.nbgrader(step, "quiz", *who, cwd=home, JUPYTER_DATA_DIR=str(home / "data"))

    def hand_in(**answers):
        (home / "quiz/quiz.ipynb").write_text(json.dumps(room.notebook(**answers)))
        as_ada("submit")
        press(formgrader("manage_assignments"), "collect")

    page = formgrader("manage_assignments")
    page.wait_for_selector("td.status")
    assert page.locator("td.status").all_inner_texts() == ["draft"] * 5
    press(page, "assign")
    assert "A better quiz" in Path("release/quiz/quiz.ipynb").read_text()
    room.edit("solutions/quiz/notebook.py", "A better", "The best")
    assert formgrader("manage_assignments").wait_for_selector("td.preview a")
    press(page, "release")
    as_ada("fetch_assignment")
    assert "The best quiz" in (home / "quiz/quiz.ipynb").read_text()

    (home / "quiz/scratch.ipynb").write_text(json.dumps({"cells": [], "nbformat": 4}))
    hand_in(negate="")
    press(formgrader("manage_submissions/quiz"), "autograde", "ada")
    room.mark("ada", "why", 2)
    press(formgrader("manage_assignments"), "generate-feedback")
    assert "negate" in room.course.feedback_file("ada", "quiz").read_text()

    hand_in()
    assert "No page until" in press(formgrader("manage_assignments"), "release-feedback")
    assert not list(room.inbox.with_name("feedback").iterdir())
    press(formgrader("manage_submissions/quiz"), "autograde", "ada")
    press(formgrader("manage_assignments"), "generate-feedback")

    formgrader("manage_assignments").locator("tr", has_text="quiz").locator("td.edit a").click()
    page.fill(".modal-duedate", f"{datetime.now(UTC) - timedelta(hours=30):%FT%H:%M}")
    with page.expect_response(lambda response: response.request.method == "PUT"):
        page.click("button.save")
    said = press(formgrader("manage_assignments"), "release-feedback")
    assert re.search("quiz is due .* E[SD]T", said)
    as_ada("fetch_feedback")

    fetched = sorted(home.glob("quiz/feedback/*/*.html"))
    assert [path.name for path in fetched] == ["quiz.html", "scratch.html"]
    page.set_content(fetched[0].read_text())
    room.nbgrader("export")
    (theirs,) = csv.DictReader(Path("grades.csv").read_text().splitlines())
    assert page.inner_text(".total") == "8 / 10"
    assert room.exported() == {"ada": float(theirs["score"])} == {"ada": 8}


def picture(colour):
    from matplotlib.image import imsave

    imsave(data := io.BytesIO(), [[colour] * 40] * 30, format="png")
    return {"image/png": base64.b64encode(data.getvalue()).decode()}


def test_a_marker_sees_helpers_plots_pasted_pictures_and_typeset_maths(room, formgrader):
    answer = "Since $\\frac{2a}{2b} = \\frac{a}{b}$, **order** is kept:\n\n![](attachment:a.png)"
    work = room.notebook(why=answer, negate="def negate(x):\n    return flip(x)")
    next(cell for cell in work["cells"] if cell["id"] == "why")["attachments"] = {
        "a.png": picture((1.0, 0, 0))
    }
    plot = {"output_type": "display_data", "metadata": {}, "data": picture((0, 0, 1.0))}
    helper = {"cell_type": "code", "metadata": {}, "source": "def flip(x):\n    return -x"}
    work["cells"].insert(1, helper | {"outputs": [plot]})
    room.put("ada", work)
    room.put("bob", b'{"cells": [')
    room.run("grade", "quiz")

    page = formgrader(marking_page(room, "ada"))

    assert "def flip(x)" in page.inner_text("#notebook")
    assert page.locator("#notebook strong").all_inner_texts() == ["order"]
    widths = "[...document.querySelectorAll('#notebook img')].map(image => image.naturalWidth)"
    assert page.evaluate(widths) == [40, 40]
    above, below = (
        part.bounding_box() for part in page.locator("mfrac").first.locator("> *").all()
    )
    assert above["y"] + above["height"] <= below["y"] and abs(above["x"] - below["x"]) < 3
    assert "is cut off" in formgrader(marking_page(room, "bob")).inner_text("#notebook")
