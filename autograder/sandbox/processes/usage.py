"""Measures a process from outside, in a way that the load on the machine does not change."""

import contextlib
import mmap
import os
import sys
from typing import NamedTuple

_MOST_THREADS_READ = 300


class Reading(NamedTuple):
    cpu: float = 0  # seconds, all threads together
    queued: float = 0  # seconds spent ready to run, waiting for a processor
    asleep: bool = True  # by its own choice: not running, queued or waiting for the disk
    ended: bool = False
    memory: int = 0  # resident bytes
    threads: int = 0


def read(pid: int, timing: bool = True) -> Reading:
    """Without `timing` it is quicker, but `queued` and `asleep` mean nothing."""
    return _from_proc(pid, timing) if sys.platform == "linux" else _from_psutil(pid)


def slept(before: list[Reading], after: list[Reading], interval: float) -> float:
    """How much of the interval these processes, which take turns, all spent asleep."""
    if not all(reading.asleep for reading in after):
        return 0
    busy = sum(b.cpu + b.queued - a.cpu - a.queued for a, b in zip(before, after, strict=True))
    return min(max(interval - busy, 0), interval)


def _from_proc(pid: int, timing: bool) -> Reading:
    fields = _fields(f"/proc/{pid}/stat")
    if not fields:
        return Reading(ended=True)
    threads, states, queued = int(fields[17]), set(), 0
    tasks = [str(pid)] if timing else []
    if timing and threads > 1:
        with contextlib.suppress(FileNotFoundError):
            tasks = os.listdir(f"/proc/{pid}/task")[:_MOST_THREADS_READ]
        for task in tasks:
            states.update(_fields(f"/proc/{pid}/task/{task}/stat")[:1])
    for task in tasks:
        queued += sum(map(int, _fields(f"/proc/{pid}/task/{task}/schedstat")[1:2]))
    return Reading(
        cpu=(int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK"),
        queued=queued / 1e9,
        asleep=not {fields[0], *states} & {b"R", b"D"},
        ended=fields[0] == b"Z",
        memory=int(fields[21]) * mmap.PAGESIZE,
        threads=threads,
    )


def _fields(path: str) -> list[bytes]:
    """The fields after the process's name, which may itself hold spaces and brackets."""
    try:
        descriptor = os.open(path, os.O_RDONLY)
        try:
            return os.read(descriptor, 4096).rpartition(b")")[2].split()
        finally:
            os.close(descriptor)
    except (FileNotFoundError, ProcessLookupError):
        return []


def _from_psutil(pid: int) -> Reading:
    """Other systems do not tell sleep from waiting, so there it all counts."""
    import psutil

    try:
        process = psutil.Process(pid)
        with process.oneshot():
            cpu, memory = sum(process.cpu_times()[:2]), process.memory_info().rss
            return Reading(cpu=cpu, memory=memory, threads=process.num_threads())
    except psutil.Error:
        return Reading(ended=True)
