"""Measures and empties the one folder that student code may write to."""

import contextlib
import os
import shutil
import subprocess
import sys
from pathlib import Path

_SMALLEST = 16384  # what any entry counts for, so that the limit also bounds how many there are


def hand_over(folder: Path, owner: int) -> None:
    for path in (folder, *folder.rglob("*")):
        os.chown(path, owner, owner, follow_symlinks=False)


def size(folder: Path, enough: float = float("inf")) -> float:
    """Stops counting past `enough`. What cannot be looked into counts as too much."""
    total, waiting = 0, [str(folder)]
    while waiting:
        try:
            with os.scandir(waiting.pop()) as entries:
                for entry in entries:
                    with contextlib.suppress(FileNotFoundError):
                        total += max(entry.stat(follow_symlinks=False).st_size, _SMALLEST)
                    if total > enough:
                        return total
                    if entry.is_dir(follow_symlinks=False):
                        waiting.append(entry.path)
        except (FileNotFoundError, NotADirectoryError):
            continue
        except OSError:
            return float("inf")
    return total


def deleted_size(pid: int, folder: Path, largest: int, mapped: bool) -> int:
    """The space in files that have no name any more, but that the process keeps alive."""
    held: dict[int, int] = {}
    with contextlib.suppress(OSError):
        if mapped:  # only the inode of such a file can be learnt, so assume the worst
            for line in Path(f"/proc/{pid}/maps").read_bytes().splitlines():
                if line.endswith(b"(deleted)") and bytes(folder) in line:
                    held[int(line.split()[4])] = largest
        listing = os.open(f"/proc/{pid}/fd", os.O_RDONLY)
        try:
            for number in os.listdir(listing):
                with contextlib.suppress(FileNotFoundError):
                    if (status := os.stat(number, dir_fd=listing)).st_nlink == 0:
                        held[status.st_ino] = status.st_size
        finally:
            os.close(listing)
    return sum(held.values())


def empty(folder: Path) -> bool:
    """Says whether nothing is left."""
    try:
        for path in folder.iterdir():
            remove(path)
        return not any(folder.iterdir())
    except OSError:
        return False


def remove(path: Path) -> None:
    try:
        if path.is_dir() and not path.is_symlink():
            shutil.rmtree(path)
        else:
            path.unlink(missing_ok=True)
    except (OSError, RecursionError):
        # These two cope with any depth, and with folders that were made unreadable.
        if sys.platform != "win32":
            for command in (["chmod", "-R", "u+rwx"], ["rm", "-rf"]):
                subprocess.run([*command, path], capture_output=True, env={"PATH": os.defpath})
