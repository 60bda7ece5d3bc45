"""Starts and ends children: forked from a fork server, or spawned where there is no safe fork."""

import contextlib
import json
import os
import socket
import subprocess
import sys
import threading
from pathlib import Path
from typing import Any

from autograder.sandbox.calls.channel import Channel, Closed, SandboxError
from autograder.sandbox.processes import interpreters, usage
from autograder.sandbox.processes.interpreters import Preloader

_FORK_SERVER = "autograder.sandbox.processes.fork_server"
_LOG = "errors.txt"  # the fork server's, and no child's
Ends = tuple[socket.socket, socket.socket]


class Forker:
    def __init__(self, root: Path, settings: dict[str, Any], preloader: Preloader | None) -> None:
        self._root = root
        ours, theirs = socket.socketpair()
        with theirs, open(os.devnull, "wb") as null, open(root / _LOG, "ab") as log:
            streams = theirs.fileno(), null.fileno(), log.fileno()
            self._process = interpreters.start(f"{_FORK_SERVER}:forking", root, streams, preloader)
        self._control = Channel(ours)
        self._turn = threading.Lock()
        self._warm = False
        with contextlib.suppress(Closed):  # the first request will say so
            self._control.send("settings", settings)

    def launch(self, folder: Path, libraries: list[str], ends: Ends) -> int:
        """Starts a child that holds `ends`, and returns its process id."""
        (pid,) = self._ask([end.fileno() for end in ends], "fork", str(folder), libraries)
        return int(pid)

    def reap(self, pid: int) -> tuple[int, float]:
        """Ends a child. Returns its exit code and its seconds of CPU."""
        code, cpu = self._ask([], "reap", pid)
        return code, cpu

    def alive(self) -> bool:
        return self._process.poll() is None

    def close(self) -> None:
        """Children die with the fork server."""
        self._process.kill()
        self._control.socket.close()
        self._process.wait()

    def _ask(self, descriptors: list[int], *request: Any) -> list[Any]:
        with self._turn:
            try:
                if not self._warm:
                    self._reply()
                    self._warm = True
                socket.send_fds(self._control.socket, [b"?"], descriptors)
                self._control.send(*request)
                return self._reply()
            except BaseException as error:
                cause = _last_words(self._root)
                self.close()  # half a conversation cannot be resumed
                if isinstance(error, Closed | OSError):
                    raise SandboxError(f"The sandbox's fork server has ended. {cause}") from error
                raise

    def _reply(self) -> list[Any]:
        kind, *rest = self._control.receive()
        if kind == "failed":
            raise SandboxError(f"The sandbox could not start: {rest[0]}")
        return rest


class Spawner:
    def __init__(self, root: Path, settings: dict[str, Any]) -> None:
        self._root = root
        self._settings = settings | {"judge": os.getpid()}
        self._children: dict[int, subprocess.Popen[bytes]] = {}

    def launch(self, folder: Path, libraries: list[str], ends: Ends) -> int:
        numbers = [] if sys.platform == "win32" else [end.fileno() for end in ends]
        with open(self._root / _LOG, "ab") as log:
            streams = subprocess.PIPE, subprocess.DEVNULL, log.fileno()
            process = interpreters.fresh(f"{_FORK_SERVER}:spawned", self._root, streams, numbers)
        self._children[process.pid] = process
        lines = [str(number) for number in numbers]
        if sys.platform == "win32":
            lines = [end.share(process.pid).hex() for end in ends]
        lines.append(json.dumps([self._settings, str(folder), libraries]))
        assert process.stdin
        with process.stdin:
            process.stdin.write("".join(f"{line}\n" for line in lines).encode())
        return process.pid

    def reap(self, pid: int) -> tuple[int, float]:
        process = self._children.pop(pid)
        cpu = usage.read(pid).cpu
        if sys.platform != "win32":
            with contextlib.suppress(ProcessLookupError, PermissionError):
                os.killpg(pid, 9)
        process.kill()
        return process.wait(), cpu

    def alive(self) -> bool:
        return True

    def close(self) -> None:
        for pid in list(self._children):
            self.reap(pid)


Launcher = Forker | Spawner


def _last_words(root: Path) -> str:
    try:
        return (root / _LOG).read_text(errors="replace").strip().rpartition("\n")[2]
    except OSError:
        return ""
