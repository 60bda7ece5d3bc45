"""What to install for some imports, within the versions that this package is tested on."""

from collections.abc import Collection
from importlib import metadata

from packaging.requirements import Requirement


def requirements(imports: Collection[str]) -> dict[str, list[str]]:
    """Lines for pip, by the name that is imported."""
    ours = [Requirement(line) for line in metadata.requires("ml-autograder") or ()]
    ours = [need for need in ours if "extra" not in str(need.marker)]
    if "torch" not in imports:  # NumPy is held back on some machines for torch's sake alone
        ours = [need for need in ours if not (need.name == "numpy" and need.marker)]
    return {
        name: [str(need) for need in ours if need.name == name.lower()]
        or metadata.packages_distributions().get(name, [name])[:1]
        for name in imports
    }
