"""Packs a release into one notebook, for Colab and anywhere else that opens a single file."""

import base64
import json
from pathlib import Path
from string import Template

from autograder.authoring.build import TEMPLATES, built_files
from autograder.kit.manifest import KIT_NAME
from autograder.writing import zipped

# Colab reads the first key and JupyterLab the second.
_COLLAPSED = {"cellView": "form", "jupyter": {"source_hidden": True}}


def one_file_notebook(folder: Path) -> bytes:
    """The notebook of a built folder, with the kit in a first cell that unpacks it."""
    names = built_files(folder)
    kit = {name: (folder / name).read_bytes() for name in names if name.startswith(f"{KIT_NAME}/")}
    template = Template((TEMPLATES / "unpack.py.txt").read_text(encoding="utf-8"))
    code = template.substitute(packed=base64.b64encode(zipped(kit)).decode("ascii"))
    cell = {
        "cell_type": "code",
        "execution_count": None,
        "id": "unpack-the-kit",
        "metadata": _COLLAPSED,
        "outputs": [],
        "source": code.strip().splitlines(keepends=True),
    }
    (path,) = (folder / name for name in names if name.endswith(".ipynb"))
    notebook = json.loads(path.read_bytes())
    notebook["cells"].insert(0, cell)
    return f"{json.dumps(notebook, indent=1, ensure_ascii=False)}\n".encode()
