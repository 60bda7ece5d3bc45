"""A child as the judge sees it: a process to talk to, held to its limits from outside."""

import contextlib
import os
import select
import signal
import socket
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Literal

from autograder.kit.limits import MB, Limits
from autograder.sandbox import messages
from autograder.sandbox.calls.channel import Channel, Closed, Garbled, SandboxError, TooLarge
from autograder.sandbox.calls.reference_server import ReferenceServer
from autograder.sandbox.confinement import scratch
from autograder.sandbox.processes import usage
from autograder.sandbox.processes.interpreters import can_fork
from autograder.sandbox.processes.launchers import Launcher

TICK = 0.025
MAX_THREADS = 256
BACKSTOP = 30  # times its allowance that code may take by the wall clock, whatever the load
_TICKS_BETWEEN_MAPS = 10  # a list of mappings is slow to read


class ChildLost(Exception):
    """The child is of no more use. The text is a sentence for the student."""

    def __init__(self, status: Literal["timeout", "died"], sentence: str) -> None:
        super().__init__(sentence)
        self.status = status


class OverQuota(ChildLost):
    """Found by looking now and then, so what is running may not be what caused it."""


class Clock:
    """Seconds of running or sleeping. Time in stand-ins is kept apart."""

    def __init__(self) -> None:
        self.own = self.stand_ins = self.wall = 0.0

    def add(self, own: float, stand_ins: float, wall: float) -> None:
        self.own += own
        self.stand_ins += stand_ins
        self.wall += wall

    def over(self, seconds: float) -> bool:
        return self.own > seconds or self.wall > BACKSTOP * max(seconds, 1)


class Monitor:
    """`on_tick` is called while the judge waits, after the clocks have moved; it may raise."""

    def __init__(
        self, launcher: Launcher, folder: Path, libraries: list[str], limits: Limits
    ) -> None:
        self.step = Clock()  # since the last `lap`
        self.total = Clock()
        self.on_tick: Callable[[], None] = lambda: None
        self.cpu_seconds = 0.0  # known once it has ended
        self.threads = 1  # at the last check
        self._launcher, self._folder, self._limits = launcher, folder, limits
        self._code: int | None = None
        self._room = scratch.size(folder) + limits.scratch_mb * MB
        (main, their_main), (line, their_line) = socket.socketpair(), socket.socketpair()
        self.channel = Channel(main, limits.reply_mb * MB)
        self.reference_server = ReferenceServer(line, limits, can_fork())
        try:
            with their_main, their_line:
                self.pid = launcher.launch(folder, libraries, (their_main, their_line))
        except BaseException:
            main.close()
            line.close()
            raise
        self._await_ready()
        self.channel = Channel(main, limits.reply_mb * MB, self._waiting)
        main.settimeout(TICK)
        self._last = [self.read(), usage.Reading()]
        self._memory = self._last[0].memory + limits.memory_mb * MB
        self._ticks = 0
        self._ticked = time.monotonic()
        self._lapped = True

    def read(self) -> usage.Reading:
        return usage.read(self.pid)

    def lap(self) -> None:
        self.step, self._lapped = Clock(), True

    @contextlib.contextmanager
    def talking(self, on_tick: Callable[[], None]) -> Iterator[None]:
        """Turns every way in which a conversation can fail into a ChildLost."""
        self.on_tick, self._ticked = on_tick, time.monotonic()
        self.lap()
        try:
            yield
        except Garbled:
            raise ChildLost("died", messages.GARBLED) from None
        except TooLarge:
            raise ChildLost("died", messages.REPLY.format(self._limits)) from None
        except Closed:
            raise ChildLost("died", messages.ended(self.end(), self._limits)) from None

    def interrupt(self) -> None:
        self._signal("SIGUSR1")

    def ask_where(self) -> None:
        self._signal("SIGURG")  # ignored by default, so it never ends a child

    def check_quotas(self, reading: usage.Reading | None = None, mapped: bool = False) -> None:
        """Raises OverQuota if the child has too much memory, too many threads or too many files."""
        reading = reading or usage.read(self.pid, timing=False)
        if reading.memory > self._memory:
            raise OverQuota("died", messages.MEMORY.format(self._limits))
        if reading.threads > MAX_THREADS:
            raise OverQuota("died", messages.THREADS)
        self.threads = reading.threads
        used = scratch.size(self._folder, self._room)
        if sys.platform == "linux":
            largest = self._limits.file_mb * MB
            used += scratch.deleted_size(self.pid, self._folder, largest, mapped)
        if used > self._room:
            raise OverQuota("died", messages.SCRATCH.format(self._limits))

    def stop_reference_server(self) -> None:
        self.reference_server.stop()
        self._last[1] = usage.Reading()

    def end(self) -> int:
        """Returns the exit code."""
        if self._code is None:
            self._code = -9
            try:
                self.reference_server.stop()
                self._code, self.cpu_seconds = self._launcher.reap(self.pid)
            finally:
                self.reference_server.close()
                self.channel.socket.close()
        return self._code

    def _signal(self, name: str) -> None:
        if sys.platform != "win32":
            with contextlib.suppress(ProcessLookupError):
                os.kill(self.pid, signal.Signals[name])

    def _await_ready(self) -> None:
        """No student code has run yet, so any failure is the sandbox's own."""
        try:
            message = self.channel.receive()
        except Closed:
            message = ["failed", "its process ended at once"]
        except BaseException:
            self.end()
            raise
        if message[0] != "ready":
            self.end()
            raise SandboxError(f"The sandbox could not start: {message[1]}")

    def _waiting(self) -> None:
        now = time.monotonic()
        if now - self._ticked < TICK:
            return
        # A long gap means that the judge itself was held up, or suspended with Ctrl-Z.
        interval, self._ticked = min(now - self._ticked, 4 * TICK), now
        self._ticks += 1
        before = self._last
        after = self._last = [self.read(), self.reference_server.read()]
        # With a reply on its way, the child may be asleep only because it waits for the judge.
        replied = _readable(self.channel.socket)
        if after[0].ended and not replied:
            raise Closed
        if after[1].ended:
            raise ChildLost("died", messages.STAND_IN)
        ran, stood_in = (max(b.cpu - a.cpu, 0) for a, b in zip(before, after, strict=True))
        own = ran + (0 if replied else usage.slept(before, after, interval))
        self.total.add(own, stood_in, interval)
        if self._lapped or replied:  # part of this time belongs to another step
            own = stood_in = 0
        self.step.add(own, stood_in, interval)
        self._lapped = False
        self.check_quotas(after[0], mapped=self._ticks % _TICKS_BETWEEN_MAPS == 0)
        self.on_tick()


def _readable(end: socket.socket) -> bool:
    if sys.platform == "win32":
        return bool(select.select([end], [], [], 0)[0])
    poller = select.poll()  # `select` refuses descriptors past 1023
    poller.register(end, select.POLLIN)
    return bool(poller.poll(0))
