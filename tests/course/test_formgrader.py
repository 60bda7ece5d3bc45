"""Marking in nbgrader's formgrader, in a real browser."""

import json
import os
import subprocess
import sys
import time

import pytest

SCRIPT = '<img src=x onerror="window.ran=1"><script>window.ran=1</script>'
ANSWER = f"</pre>{SCRIPT}\n\n```\n[link](javascript:window.ran=1) $\\href{{javascript:1}}{{x}}$"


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
    assert ANSWER in page.inner_text("#notebook")
    for field, value, saved in (
        ("#why", "1.5", "/api/grade/"),
        ("#why-comment", "Hm.", "/api/comment/"),
    ):
        with page.expect_response(lambda response, saved=saved: saved in response.url):
            page.fill(field, value)
            page.locator(field).blur()
    assert page.evaluate("window.ran") is None
    assert page.locator("#notebook img, #notebook a[href^=javascript]").count() == 0

    room.put(
        "bob", f"# My answer: {SCRIPT}\ndef double(x):\n    return 2 * x".encode(), name="q.py"
    )
    room.run("grade", "quiz", "--force")
    assert room.totals() == {"ada": 6.5, "bob": 5}
    assert room.standing("ada").written[0].comment == "Hm."
    shown = formgrader(marking_page(room, "bob")).inner_text("#notebook")
    assert f"My answer: {SCRIPT}" in shown.partition("as it was handed in")[2]
    assert page.evaluate("window.ran") is None and room.standing("bob").waiting
