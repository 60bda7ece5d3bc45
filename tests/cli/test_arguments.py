"""The command line itself."""

import inspect
import json
import pkgutil
import subprocess
import sys
from importlib import metadata

import pytest

from autograder.assignment.source import find_source
from autograder.cli import main
from autograder.cli.arguments import parsers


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
    code = (
        "import sys; from autograder.cli.arguments import parsers; parsers(); print(*sys.modules)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "argparse" in loaded
    assert not {"numpy", "nbgrader", "rich"}.intersection(loaded)


def test_the_version_is_the_installed_packages():
    said = subprocess.check_output(["autograder", "--version"], text=True)
    assert said == f"autograder {metadata.version('ml-autograder')}\n"


def test_every_command_names_a_function_that_takes_its_arguments():
    for command in parsers()[1].values():
        takes = inspect.signature(pkgutil.resolve_name(command.get_default("run"))).parameters
        assert {action.dest for action in command._actions} - {"help"} <= set(takes), command.prog
