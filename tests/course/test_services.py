"""Real set-ups: a PostgreSQL gradebook, ngshare as the exchange, and separate Unix accounts."""

import glob
import json
import os
import pwd
import shutil
import socket
import subprocess
import sys
import sysconfig
import tempfile
import time
import urllib.parse
import urllib.request
from pathlib import Path

import pytest

from autograder import PACKAGE

IS_ROOT = os.getuid() == 0
# ngshare's own server, with each token standing for the user of that name in place of JupyterHub.
NGSHARE = """
import os, sys, types
auth = types.ModuleType("auth")
auth.HubOAuthenticated, auth.HubOAuthCallbackHandler = type("A", (), {}), type("B", (), {})
for name in ("jupyterhub", "jupyterhub.services", "jupyterhub.services.auth"):
    sys.modules[name] = auth
for name in ("API_URL", "API_TOKEN", "CLIENT_ID", "SERVICE_PREFIX"):
    os.environ[f"JUPYTERHUB_{name}"] = "/api/"
from ngshare import ngshare
from sqlalchemy.orm import object_session
ngshare.MyRequestHandler.user_for_token = lambda self, token: {"name": token}

def saved_with_its_parent(init):  # as SQLAlchemy 1, which it was written for, did unasked
    def made(self, first, parent):
        init(self, first, parent)
        object_session(parent).add(self)
    return made

for table in (ngshare.Assignment, ngshare.Submission):
    table.__init__ = saved_with_its_parent(table.__init__)
ngshare.main()
"""


def require(condition, what):
    if not condition:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"This needs {what}.")


@pytest.fixture
def shared():
    """A folder that other accounts can reach, as pytest's own is not."""
    with tempfile.TemporaryDirectory() as folder:
        os.chmod(folder, 0o755)
        yield Path(folder)


@pytest.fixture
def postgres(shared):
    found = glob.glob("/usr/lib/postgresql/*/bin/initdb") or [shutil.which("initdb")]
    require(found[-1], "PostgreSQL's server")
    programs, account = Path(found[-1]).parent, {"user": "nobody"} if IS_ROOT else {}
    shutil.chown(shared, **account) if account else None
    run = {"check": True, "cwd": shared, "stdout": subprocess.DEVNULL, **account}
    subprocess.run(
        [programs / "initdb", "data", "--no-sync", "-Ustaff", "-Atrust", "-EUTF8"], **run
    )
    control = [programs / "pg_ctl", "-D", "data", "-l", "log", "-o", f"-k {shared} -h '' -F"]
    subprocess.run([*control, "start"], **run)
    yield f"postgresql+psycopg2://staff@/postgres?host={shared}"
    subprocess.run([*control, "stop", "-m", "immediate"], **run)


def test_the_gradebook_can_be_postgresql(room, postgres):
    with open("nbgrader_config.py", "a") as config:
        config.write(f"c.CourseDirectory.db_url = {postgres!r}\n")
    room.run("deadline", "quiz", "--due", "2020-03-14 17:00", "--penalty", 10)
    room.put("ada", at="2020-03-16 12:00:00 UTC")
    room.put("bob", b"{")
    room.put("cy", why="")
    room.run("grade", "quiz")
    room.mark("ada", "why", 1.5)
    room.run("extend", "quiz", "ada", "--days", 1)
    room.run("drop", "cy")
    for words in (["feedback", "quiz"], ["report", "quiz"], ["export", "--out", "all.csv"]):
        room.run(*words)
    assert room.exported() == {"ada": 8.5, "bob": "unreadable"}
    assert room.totals() == {"ada": 8.5, "bob": None}


@pytest.fixture
def ngshare(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    options = [
        f"--port={port}",
        f"--database=sqlite:///{tmp_path}/ng.db",
        f"--storage={tmp_path}/ng",
    ]
    server = subprocess.Popen(
        [sys.executable, "-c", NGSHARE, "--vngshare", "--admins=staff", *options]
    )
    try:
        while server.poll() is None:
            with socket.socket() as knock:
                if knock.connect_ex(("127.0.0.1", port)) == 0:
                    break
            time.sleep(0.1)
        address = f"http://127.0.0.1:{port}/api"
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        for path, fields in (
            ("course/ml", {"instructors": '["staff"]'}),
            ("student/ml/ada", {"first_name": "", "last_name": "", "email": ""}),
        ):
            data, token = urllib.parse.urlencode(fields).encode(), {"Authorization": "token staff"}
            direct.open(urllib.request.Request(f"{address}/{path}", data, token)).close()
        yield address
    finally:
        server.kill()
        server.wait()


def test_a_site_wide_ngshare_is_the_exchange(room, quiz, ngshare, tmp_path, monkeypatch):
    site, home, work = tmp_path / "site", tmp_path / "ada", room.notebook(why="")
    for folder in (site, home):
        folder.mkdir()
    (site / "nbgrader_config.py").write_text(
        "import ngshare_exchange\nc = get_config()\nc.CourseDirectory.course_id = 'ml'\n"
        f"ngshare_exchange.configureExchange(c, {ngshare!r})\n"
    )
    for name, value in {"JUPYTER_CONFIG_DIR": site, "no_proxy": "127.0.0.1"}.items():
        monkeypatch.setenv(name, str(value))
    for name in ("JUPYTERHUB_USER", "JUPYTERHUB_API_TOKEN"):
        monkeypatch.setenv(name, "staff")
    as_ada = {
        "JUPYTERHUB_USER": "ada",
        "JUPYTERHUB_API_TOKEN": "ada",
        "JUPYTER_DATA_DIR": str(home),
    }
    room.root = tmp_path / "ml"
    room.run("init", room.root)
    monkeypatch.chdir(room.root)
    shutil.copytree(quiz, "solutions/quiz")

    room.run("release", "quiz")
    room.nbgrader("fetch_assignment", "quiz", cwd=home, **as_ada)
    (home / "quiz/quiz.ipynb").write_text(json.dumps(work))
    room.nbgrader("submit", "quiz", cwd=home, **as_ada)
    room.run("collect", "quiz")
    room.download({"bob_12_902_quiz.ipynb": work})
    room.run("grade", "quiz")
    room.run("feedback", "quiz")
    room.mark("ada", "why", 1)
    room.nbgrader("release_feedback", "quiz")
    room.nbgrader("fetch_feedback", "quiz", cwd=home, **as_ada)

    (page,) = home.glob("quiz/feedback/*/quiz.html")
    assert '"total">9 ' in page.read_text() and room.exported() == {"ada": 9, "bob-12": 8}
    assert not (tmp_path / "ml-exchange").exists()


@pytest.mark.skipif(not IS_ROOT, reason="only root can act as other accounts")
def test_staff_and_two_students_on_accounts_of_their_own(room, quiz, shared):
    staff, *students = (pwd.getpwnam(name) for name in ("games", "man", "lp"))
    shutil.copytree(PACKAGE, shared / "code/autograder")
    libraries = f"{shared / 'code'}{os.pathsep}{sysconfig.get_path('platlib')}"

    def run(account, python, *words):
        home = shared / account.pw_name
        variables = {"HOME": str(home), "USER": account.pw_name, "PYTHONPATH": libraries}
        return subprocess.run(
            [python, *map(str, words)],
            **{"user": account.pw_uid, "group": account.pw_gid, "extra_groups": []},
            cwd=home,
            env=variables | {"PATH": os.defpath},
            capture_output=True,
            text=True,
        )

    room.run("init", shared / staff.pw_name, "--exchange", shared / "exchange")
    shutil.copytree(quiz, shared / staff.pw_name / "solutions/quiz")
    for account in (staff, *students):
        (home := shared / account.pw_name).mkdir(mode=0o700, exist_ok=True)
        if account is not staff:
            exchange = f"c.Exchange.root = {str(shared / 'exchange')!r}"
            course = f"c.CourseDirectory.course_id = {staff.pw_name!r}"
            (home / "nbgrader_config.py").write_text(f"c = get_config()\n{exchange}\n{course}\n")
        for path in (home, *home.rglob("*")):
            os.chown(path, account.pw_uid, account.pw_gid)
    # This interpreter may lie in root's home, which is closed to them.
    system = f"/usr/bin/python3.{sys.version_info.minor}"
    pythons = (
        p
        for p in (sys.executable, system)
        if subprocess.run(["test", "-x", p], user=staff.pw_uid).returncode == 0
    )
    python = next((p for p in pythons if not run(staff, p, "-c", "import numpy").returncode), None)
    if python is None:
        pytest.skip("other accounts cannot run this environment")

    def step(account, program, *words):
        done = run(account, python, "-m", program, *words)
        assert done.returncode == 0, done.stderr
        return done.stdout

    step(staff, "autograder", "release", "quiz")
    for account, code in zip(students, ({}, {"negate": ""}), strict=True):
        step(account, "nbgrader", "fetch_assignment", "quiz")
        work = json.dumps(room.notebook(why="", **code))
        (shared / account.pw_name / "quiz/quiz.ipynb").write_text(work)
        step(account, "nbgrader", "submit", "quiz")
    step(students[1], "nbgrader", "submit", "quiz", "--student", students[0].pw_name)
    assert f"it belongs to {students[1].pw_name}" in step(staff, "autograder", "collect", "quiz")
    step(staff, "autograder", "grade", "quiz")
    step(staff, "autograder", "feedback", "quiz")

    for account, total in zip(students, (8, 5), strict=True):
        step(account, "nbgrader", "fetch_feedback", "quiz")
        (page,) = (shared / account.pw_name).glob("quiz/feedback/*/quiz.html")
        assert f'"total">{total} ' in page.read_text()
        for closed in (staff.pw_name, f"exchange/{staff.pw_name}/feedback"):
            peek = run(account, python, "-c", f"import os; os.listdir({str(shared / closed)!r})")
            assert "PermissionError" in peek.stderr
