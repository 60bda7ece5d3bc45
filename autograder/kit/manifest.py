"""Which assignment this copy of the kit came with, and whether its packages are installed."""

import functools
import importlib.util
import json
import re
import sys
from pathlib import Path
from typing import Any

KIT_NAME = "mlkit"  # what this package is called in a release
RECORDING = Path(__file__).resolve().parent / "assignment"


@functools.cache
def manifest() -> dict[str, Any]:
    """The assignment's `name`, `requirements`, `packages`, `exercises` and `functions`."""
    found: dict[str, Any] = json.loads((RECORDING / "manifest.json").read_bytes())
    return found


def report() -> None:
    packages = manifest()["packages"]
    missing = [name for name in packages if importlib.util.find_spec(name) is None]
    if not missing:
        print(f"Ready for {manifest()['name']}: found {', '.join(packages)}.")
        return
    wanted = [packages[name] for name in missing]
    names = ", ".join(re.split("[<>=]", requirement)[0] for requirement in wanted)
    quoted = " ".join(f'"{requirement}"' for requirement in wanted)
    print(f"Missing from this environment ({sys.executable}): {names}.")
    print(f"Run this in a new cell, then restart the kernel:\n\n    %pip install {quoted}")
