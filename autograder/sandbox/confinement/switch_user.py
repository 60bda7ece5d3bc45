"""Turns a child of root into an ordinary user, whom file permissions keep from the answers."""

import os
import sys

from autograder import PACKAGE
from autograder.sandbox.confinement.readable_paths import installation_folders


def become(user: int, processes: int | None) -> list[int]:
    """Returns descriptors that must stay open.

    Python or the kit may lie beneath a folder that only root may enter. Imports then reach them
    through a descriptor that was opened beforehand, which leads to nothing else in that folder.
    """
    import resource

    standard = [entry for entry in sys.path if entry.startswith(os.path.dirname(os.__file__))]
    folders = {*standard, *installation_folders(), str(PACKAGE / "kit")}
    opened = {folder: os.open(folder, os.O_PATH) for folder in folders if os.path.isdir(folder)}
    os.setgroups([])
    os.setgid(user)
    os.setuid(user)
    if processes:
        resource.setrlimit(resource.RLIMIT_NPROC, (processes, processes))
    for folder in [folder for folder in opened if os.access(folder, os.R_OK)]:
        os.close(opened.pop(folder))

    def reachable(path: str) -> str:
        for folder in sorted(opened, key=len, reverse=True):
            if f"{path}/".startswith(f"{folder}/"):
                return f"/proc/self/fd/{opened[folder]}{path.removeprefix(folder)}"
        return path

    for module in list(sys.modules.values()):
        search = getattr(module, "__dict__", {}).get("__path__")
        if type(search) is list:
            search[:] = map(reachable, search)
    sys.path[:] = map(reachable, sys.path)
    return list(opened.values())
