"""The command line itself."""

import json
import subprocess
import sys

import pytest

from autograder.assignment.source import find_source
from autograder.cli import main


def test_options_may_stand_between_the_other_arguments(tmp_path):
    results, reference = tmp_path / "results.json", find_source("losses").notebook
    assert main(["grade", "losses", "--json", str(results), "--unconfined", str(reference)]) == 0
    assert json.loads(results.read_bytes())["submissions"][0]["score"] == 20


@pytest.mark.parametrize("words", [[], ["grde"], ["grade"], ["grade", "losses", "--jobs", "0"]])
def test_a_mistyped_command_gets_one_line(words, capsys):
    with pytest.raises(SystemExit, match="2"):
        main(words)
    (line,) = capsys.readouterr().err.splitlines()
    assert "--help" in line


def test_help_imports_no_heavy_library():
    code = "import sys; from autograder.cli import parsers; parsers(); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "argparse" in loaded
    assert not {"numpy", "nbgrader", "rich"}.intersection(loaded)
