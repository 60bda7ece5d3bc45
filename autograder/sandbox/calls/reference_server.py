"""Answers a student's calls to the judge's stand-ins, where they cannot harm the judge.

The arguments are the student's choice, and a reference that is given absurd ones may take any
amount of time or memory. So it runs in a fork of the judge, which is limited and can be killed.
"""

import contextlib
import gc
import os
import signal
import socket
import sys
import threading
import time
import warnings
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from autograder.kit.limits import MB, Limits
from autograder.sandbox.calls.channel import Channel
from autograder.sandbox.calls.relay import Relay
from autograder.sandbox.confinement import confine
from autograder.sandbox.processes import usage

StandIns = Mapping[str, Callable[..., Any]]
_LARGEST_COUNT = 10**6


class ReferenceServer:
    def __init__(self, line: socket.socket, limits: Limits, fork: bool) -> None:
        self.pid: int | None = None
        self._line = line
        self._limits = limits
        self._fork = fork
        self._cpu_before = 0.0
        self._thread: threading.Thread | None = None
        self._relay = Relay(Channel(line, limits.reply_mb * MB), {})

    def start(self, stand_ins: StandIns) -> None:
        if not self._fork:
            if not self._relay.functions:
                self._cpu_before = time.process_time()
            self._relay.functions = {name: _modest(call) for name, call in stand_ins.items()}
            if self._thread is None:
                self._thread = threading.Thread(target=self._serve, daemon=True)
                self._thread.start()
        elif self.pid is None:
            judge = os.getpid()
            with warnings.catch_warnings():
                # Python warns of forking beside other threads; this fork uses none of their locks.
                warnings.simplefilter("ignore", DeprecationWarning)
                self.pid = os.fork()
            if self.pid == 0:
                try:
                    self._detach(judge)
                    self._relay.functions = stand_ins
                    self._serve()
                finally:
                    os._exit(0)

    def read(self) -> usage.Reading:
        """Its CPU time starts from zero again after each `stop`."""
        if self.pid:
            return usage.read(self.pid)
        if self._relay.functions:  # a thread: the rest of the judge only waits meanwhile
            return usage.Reading(cpu=time.process_time() - self._cpu_before)
        return usage.Reading()

    def stop(self) -> None:
        self._relay.functions = {}
        if self.pid:
            with contextlib.suppress(ProcessLookupError, ChildProcessError):
                os.kill(self.pid, signal.SIGKILL)
                os.waitpid(self.pid, 0)
        self.pid = None

    def close(self) -> None:
        self.stop()
        self._line.close()

    def _detach(self, judge: int) -> None:
        gc.freeze()  # the judge's garbage must not be finalised twice
        confine.die_with(judge)
        confine.close_descriptors([self._line.fileno()])
        confine.limit_resources(min(self._limits.memory_mb, 512) * MB, 0)
        sys.stdout = sys.stderr = open(os.devnull, "w")  # noqa: SIM115
        warnings.simplefilter("ignore")
        if torch := sys.modules.get("torch"):
            torch.set_num_threads(1)

    def _serve(self) -> None:
        with contextlib.suppress(Exception), np.errstate(all="ignore"):
            self._relay.serve()


def _modest(function: Callable[..., Any]) -> Callable[..., Any]:
    """A thread can be neither limited nor killed, so there huge counts are refused outright."""

    def call(*args: Any, **kwargs: Any) -> Any:
        if any(type(v) is int and abs(v) > _LARGEST_COUNT for v in (*args, *kwargs.values())):
            raise ValueError("the arguments of this call are far too large")
        return function(*args, **kwargs)

    return call
