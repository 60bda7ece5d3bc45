"""Starts a Python that inherits no memory, variable or open file from this one.

It is either fresh, or a copy of a preloader: a fresh one that has loaded a lesson's libraries, so
that every judge and fork server of a run shares them, and the time that they take to load.
"""

import contextlib
import json
import os
import signal
import socket
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Protocol

from autograder import PACKAGE
from autograder.sandbox.confinement import readable_paths, scratch

# Only the package is taken from where the judge found it: that folder may be a whole checkout.
_BOOTSTRAP = """
import json, pkgutil, sys
entry, home, folders = json.loads(sys.argv.pop())
sys.path[0] = home
import autograder
del sys.path[0]
sys.path += [folder for folder in folders if folder not in sys.path]
pkgutil.resolve_name(entry)()
"""
_NEEDED_TO_START = ("LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH", "PYTHONHOME", "SYSTEMROOT")
_THREAD_POOLS = ("OMP_NUM", "OPENBLAS_NUM", "MKL_NUM", "NUMEXPR_NUM", "VECLIB_MAXIMUM")
ONE_THREAD = {f"{pool}_THREADS": "1" for pool in _THREAD_POOLS}
HOME_VARIABLES = ("HOME", "USERPROFILE", "TMPDIR", "TEMP")
Streams = tuple[int, int, int]  # the descriptors of standard input, output and error


class Process(Protocol):
    def poll(self) -> int | None: ...

    def wait(self, timeout: float | None = None) -> int: ...

    def kill(self) -> None: ...


class Preloader:
    """A line to the preloader, which any number of threads and processes may use at once.

    A request holds nothing secret, since every later copy inherits what is left of it.
    """

    inherited: "Preloader | None" = None  # in a copy that may ask for more copies

    def __init__(self, line: socket.socket) -> None:
        self.line = line

    def load(self, libraries: Sequence[str]) -> None:
        """Later copies will have these too."""
        with contextlib.suppress(OSError):  # it has ended, and there will be no more copies
            self.line.send(" ".join(["load", *libraries]).encode())

    def copy(self, entry: str, home: Path, streams: Streams, may_copy: bool) -> Process:
        ours, theirs = socket.socketpair()
        descriptors = [*streams, theirs.fileno(), *([self.line.fileno()] if may_copy else [])]
        with theirs, contextlib.ExitStack() as on_failure:
            on_failure.callback(ours.close)
            socket.send_fds(self.line, [f"copy {entry} ".encode() + bytes(home)], descriptors)
            on_failure.pop_all()
        return _Copy(ours)


class _Copy:
    """It is another process's child. It writes its number to `life`, which closes when it ends."""

    def __init__(self, life: socket.socket) -> None:
        self._life, self._number = life, b""

    def poll(self) -> int | None:
        with contextlib.suppress(subprocess.TimeoutExpired):
            return self.wait(0)
        return None

    def wait(self, timeout: float | None = None) -> int:
        if self._life.fileno() >= 0:
            self._life.settimeout(timeout)
            try:
                while data := self._life.recv(32):
                    self._number += data
            except (TimeoutError, BlockingIOError):
                raise subprocess.TimeoutExpired("python", timeout or 0) from None
            self._life.close()
        return 0

    def kill(self) -> None:
        if self.poll() is None and self._number:
            with contextlib.suppress(ProcessLookupError):
                os.kill(int(self._number), signal.SIGKILL)
        else:  # if it has yet to be born, it ends when it cannot write its number
            self._life.close()


def can_fork() -> bool:
    """macOS has the call, but its system libraries do not survive it."""
    return sys.platform == "linux" and hasattr(os, "fork")


@contextlib.contextmanager
def start_preloader(packages: Sequence[str]) -> Iterator[Preloader | None]:
    """Returns at once, while the preloader loads. None where there is no safe fork."""
    if not can_fork():
        yield None
        return
    home = Path(tempfile.mkdtemp(prefix="autograder-"))
    ours, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
    with contextlib.ExitStack() as stack:
        stack.callback(scratch.remove, home)
        stack.enter_context(ours)
        with theirs:
            ours.send(json.dumps([list(packages), font_cache()]).encode())
            streams = theirs.fileno(), subprocess.DEVNULL, subprocess.DEVNULL
            process = fresh("autograder.sandbox.processes.preloader:serve", home, streams)
        stack.callback(process.wait)
        stack.callback(process.kill)
        yield Preloader(ours)


def start(
    entry: str, home: Path, streams: Streams, preloader: Preloader | None, may_copy: bool = False
) -> Process:
    """Calls `entry`, given as `module:function`, in a process whose home is the folder `home`."""
    if preloader:
        with contextlib.suppress(OSError):  # as when the kernel ended it for want of memory
            return preloader.copy(entry, home, streams, may_copy)
    return fresh(entry, home, streams)


def fresh(
    entry: str, home: Path, streams: Streams, pass_fds: Sequence[int] = ()
) -> "subprocess.Popen[bytes]":
    environment = {name: os.environ[name] for name in _NEEDED_TO_START if name in os.environ}
    environment |= ONE_THREAD | dict.fromkeys(HOME_VARIABLES, str(home))
    environment |= {
        "CUDA_VISIBLE_DEVICES": "",
        "JOBLIB_MULTIPROCESSING": "0",  # scikit-learn's `n_jobs`
        "MALLOC_ARENA_MAX": "1",
        # Where glibc's own tuning ends up. Until then, each array's pages are fetched anew.
        "MALLOC_MMAP_THRESHOLD_": str(32 << 20),
        "MALLOC_TRIM_THRESHOLD_": str(64 << 20),
        "MPLBACKEND": "Agg",
        "PATH": os.defpath,
        "PYTHONHASHSEED": "0",
        "PYTHONUTF8": "1",
        "USER": "student",
        "USERNAME": "student",
    }
    program = sys.executable
    if sys.platform == "win32":
        # An environment's python.exe starts another process, which could not use our sockets.
        environment["__PYVENV_LAUNCHER__"], program = program, sys._base_executable
    places = json.dumps([entry, str(PACKAGE.parent), readable_paths.installation_folders()])
    return subprocess.Popen(
        [program, "-c", _BOOTSTRAP, places],
        pass_fds=pass_fds,
        stdin=streams[0],
        stdout=streams[1],
        stderr=streams[2],
        cwd=home,
        env=environment,
        start_new_session=True,  # no terminal to read, write or take Ctrl-C from
    )


def move_home(folder: str) -> None:
    os.chdir(folder)
    os.environ.update(dict.fromkeys(HOME_VARIABLES, folder))
    tempfile.tempdir = folder


def font_cache() -> str:
    """Kept between runs, since matplotlib takes seconds to list the fonts."""
    variable = "LOCALAPPDATA" if sys.platform == "win32" else "XDG_CACHE_HOME"
    base = os.environ.get(variable) or os.path.expanduser("~/.cache")
    return os.path.join(base, "ml-autograder", "matplotlib")
