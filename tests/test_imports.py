"""Imports go one way, from the command line down to the kit, and a name has one meaning."""

import ast
from collections import Counter
from importlib.util import resolve_name

from autograder import PACKAGE

# A part may import only from the rows below its own.
LAYERS = [
    {"__main__"},
    {"cli"},
    {"lms"},
    {"course"},
    {"authoring", "reports"},
    {"judge"},
    {"assignment"},
    {"sandbox"},
    {"console", "parallel", "writing"},
    {"errors", "kit", "__init__", "__version__", "PACKAGE"},
]
DEPTH = {part: depth for depth, parts in enumerate(LAYERS) for part in parts}


def imports():
    """Each file's part of the package, an import statement in it, and a name that this imports."""
    for path in PACKAGE.rglob("*.py"):
        inside = path.relative_to(PACKAGE).with_suffix("").parts
        package = ".".join([PACKAGE.name, *inside[:-1]])
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.ImportFrom):
                module = resolve_name("." * node.level + (node.module or ""), package)
                names = [f"{module}.{alias.name}" for alias in node.names]
            else:
                names = [alias.name for alias in node.names] if isinstance(node, ast.Import) else []
            yield from ((inside[0], node, name.split(".")) for name in names)


def test_no_part_imports_one_above_or_beside_it():
    used = {(part, name[1]) for part, _, name in imports() if name[0] == "autograder" and name[1:]}
    assert ("course", "judge") in used
    assert not [(part, to) for part, to in used if part != to and DEPTH[to] <= DEPTH[part]]


def test_the_kit_imports_itself_relatively_as_it_ships_under_another_name():
    own = [node for part, node, name in imports() if part == "kit" and name[0] == "autograder"]
    assert own and all(getattr(node, "level", 0) for node in own)


def test_the_judge_knows_nothing_of_nbgrader():
    users = {part for part, _, name in imports() if name[0] == "nbgrader"}
    assert users and all(DEPTH[part] < DEPTH["judge"] for part in users)


def test_the_kit_imports_nothing_private_from_a_library():
    theirs = [name for part, _, name in imports() if part == "kit" and name[0] != "autograder"]
    assert ["hypothesis", "Phase"] in theirs
    private = [n for n in theirs if any(w == "internal" or w.startswith("_") for w in n[1:])]
    assert not private


def test_no_two_modules_and_no_two_classes_share_a_name():
    paths = list(PACKAGE.rglob("*.py"))
    names = Counter(path.name for path in paths if path.stem != "__init__")
    trees = (ast.parse(path.read_bytes()) for path in paths)
    names.update(n.name for tree in trees for n in tree.body if isinstance(n, ast.ClassDef))
    assert names["Judge"] == 1
    assert not [name for name, count in names.items() if count > 1]
