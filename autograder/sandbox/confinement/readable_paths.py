"""Works out which files student code may read: Python, its libraries and the kit."""

import os
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from pathlib import Path

from autograder import PACKAGE

_SHARED_LIBRARIES = ("/lib", "/lib64", "/usr/lib", "/usr/lib64", "/usr/local/lib")
_SYSTEM_DATA = (
    "/dev/random",
    "/dev/urandom",
    "/dev/zero",
    "/etc/ld.so.cache",
    "/etc/localtime",
    "/etc/mime.types",
    "/proc/cpuinfo",
    "/sys/devices/system/cpu",
    "/sys/fs/cgroup/cpu.max",
    "/sys/fs/cgroup/cpu/cpu.cfs_period_us",
    "/sys/fs/cgroup/cpu/cpu.cfs_quota_us",
    "/usr/local/share/fonts",
    "/usr/share/fonts",
    "/usr/share/matplotlib",
    "/usr/share/zoneinfo",
)


def installation_folders() -> list[str]:
    """The entries of `sys.path` that packages were installed in, unlike a checkout or a course."""
    return [
        entry
        for entry in dict.fromkeys(sys.path)
        if os.path.isabs(entry)
        and os.path.isdir(entry)
        and (entry.endswith("-packages") or any(Path(entry).glob("*.dist-info")))
    ]


def readable(hidden: Iterable[str]) -> tuple[list[Path], list[Path]]:
    """What may be read with all that is beneath it, and the folders that may only be listed.

    Landlock can only grant, so a folder that holds something secret is granted entry by entry.
    A library that lies inside a hidden folder, as an environment may in a course, stays readable.
    """
    installed = _existing(installation_folders())
    standard = _existing(
        [os.path.dirname(os.__file__), sysconfig.get_config_var("DESTSHARED") or os.devnull]
        + [entry for entry in sys.path if entry.endswith("lib-dynload")]
    )
    shared = _existing(
        [*_SHARED_LIBRARIES, f"{sys.prefix}/lib", f"{sys.base_prefix}/lib"]
        + [entry for entry in os.environ.get("LD_LIBRARY_PATH", "").split(":") if "/lib" in entry]
    )
    # Another Python, or what pip left of an interrupted upgrade, may hold a copy of the answers.
    copies = [
        *(path for folder in installed for path in folder.glob("*utograder*")),
        *(path for folder in shared for path in folder.glob("python*") if path.is_dir()),
        *(path for folder in standard for path in folder.glob("*-packages")),
    ]
    private = _existing([*hidden, PACKAGE])
    secret = private | (_existing(copies) - installed - standard)
    # Some installers fill an environment with links into a store.
    linked = _existing(
        path
        for folder in installed
        for path in folder.iterdir()
        if path.is_symlink() and not secret.intersection(path.resolve().parents)
    )
    roots = installed | standard | shared | linked | _existing([*_SYSTEM_DATA, PACKAGE / "kit"])
    holders = {parent for path in secret for parent in path.parents}

    def carved(path: Path) -> Iterator[Path]:
        if path in holders and path not in secret:
            for entry in path.iterdir():
                if not entry.is_symlink():
                    yield from carved(entry)
        elif path not in secret:
            yield path

    whole = {path for root in roots for path in carved(root)}
    return sorted(whole), sorted((installed | standard) - secret)


def _existing(paths: Iterable[str | Path]) -> set[Path]:
    return {Path(os.path.realpath(path)) for path in paths if os.path.exists(path)}
