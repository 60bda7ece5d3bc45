"""The same assignment as stock nbgrader and otter-grader would have it, at their quickest."""

import json
import os
from pathlib import Path

import nbformat
import numpy as np
from classroom import Notebook, timed

from autograder.assignment.assignment import Assignment
from autograder.authoring.fill_in import answer_id
from autograder.authoring.notebooks import source_notebook
from autograder.judge.case_cache import CaseCache
from autograder.judge.reference_key import LiveKey
from autograder.kit.checking.format_call import call_text
from autograder.kit.checking.rules import Exercise, Matches


def light_tests(assignment: Assignment) -> dict[str, str]:
    """One call a function, compared where it gives one array. Experiments only if they train."""
    cases, tests = CaseCache(assignment, 0), {}
    for name, exercise in assignment.exercises.items():
        key = cases[name]
        if isinstance(key, LiveKey) and isinstance(exercise, Exercise):
            rules = enumerate(exercise.rules)
            index = next((i for i, rule in rules if isinstance(rule, Matches)), 0)
            args, expected = key.cases[index][0]
            call = call_text(name, args[: len(key.parameters)])
            tests[name] = f"assert {call} is not None"
            if isinstance(exercise.rules[index], Matches) and isinstance(expected[0], np.ndarray):
                tests[name] = f"assert np.allclose({call}, {expected[0].tolist()})"
        elif not isinstance(key, LiveKey) and "torch" in assignment.lesson.packages:
            values = call_text("zip", (list(key.args[0]), list(key.args[0].values())))
            tests[name] = f"assert {name}(**dict({values}))"
    return tests


def bare_notebook(assignment: Assignment) -> nbformat.NotebookNode:
    """The given code, the functions and hidden light tests: no prose, plots or kit checks."""
    notebook, tests = source_notebook(assignment.source), light_tests(assignment)
    cells = {cell.id: cell for cell in notebook.cells}
    notebook.cells = [nbformat.v4.new_code_cell(assignment.lesson.given)]
    notebook.cells += [cells[answer_id(name)] for name in assignment.lesson.functions]
    for name, test in tests.items():
        cells[name].source = f"### BEGIN HIDDEN TESTS\n{test}\n### END HIDDEN TESTS"
        notebook.cells.append(cells[name])
    return notebook


def stock_course(root: Path, name: str, notebook: nbformat.NotebookNode, kit: Path) -> Notebook:
    """Returns the released notebook. The kit is on the path, so nbgrader need not copy it."""
    (root / "source" / name).mkdir(parents=True)
    (root / "nbgrader_config.py").write_text('get_config().CourseDirectory.course_id = "stock"\n')
    nbformat.write(notebook, root / "source" / name / f"{name}.ipynb")
    timed(["nbgrader", "generate_assignment", name], root, PYTHONPATH=str(kit))
    return dict(json.loads((root / "release" / name / f"{name}.ipynb").read_bytes()))


def otter_seconds(
    otter: str, root: Path, assignment: Assignment, files: list[Path], kit: Path
) -> float:
    """`otter run` on each file in turn, with the same light tests."""
    (root / "tests").mkdir(parents=True)
    for name, test in light_tests(assignment).items():
        code = ">>> " + test.replace("\n", "\n... ")
        suite = {"cases": [{"code": code}], "type": "doctest"}
        spec = {"name": name, "points": 1, "suites": [suite]}
        (root / "tests" / f"{name}.py").write_text(f"OK_FORMAT = True\ntest = {spec!r}\n")
    timed([otter, "generate", "--tests-dir", "tests", "--output-path", "autograder.zip"], root)
    path = f"{Path(otter).parent}:{os.environ['PATH']}"
    commands = ([otter, "run", "--no-logo", "-a", "autograder.zip", str(file)] for file in files)
    return sum(timed(command, root, PYTHONPATH=str(kit), PATH=path).seconds for command in commands)
