"""Spreads slow work of our own over the cores. Student code has its own pool, in `judge`."""

import contextlib
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool

from autograder.errors import UserError

FREE_MEMORY = "Free some memory or lower --jobs, and run again."


def cores() -> int:
    usable = getattr(os, "sched_getaffinity", None)
    return len(usable(0)) if usable else os.cpu_count() or 1


def _kills_for_memory() -> list[str]:
    """Linux counts the processes that it has ended for want of memory."""
    with contextlib.suppress(OSError), open("/proc/vmstat", encoding="ascii") as counts:
        return [line for line in counts if line.startswith("oom_kill")]
    return []


_KILLS_AT_START = _kills_for_memory()


def advice_on_lost_process() -> str:
    return "Run again." if _kills_for_memory() == _KILLS_AT_START else FREE_MEMORY


@contextlib.contextmanager
def processes(count: int, *, warm: bool = False) -> Iterator[ProcessPoolExecutor]:
    """Fresh interpreters, or with `warm` copies of this one where forking is safe."""
    start = multiprocessing.get_context("fork" if warm and sys.platform == "linux" else "spawn")
    pool = ProcessPoolExecutor(count, start, _follow_parent)
    try:
        yield pool
    except BrokenProcessPool:
        raise UserError(f"A worker process was killed. {advice_on_lost_process()}") from None
    finally:
        pool.shutdown(cancel_futures=True)


def _follow_parent() -> None:
    """Ctrl-C reaches every process, and the command alone speaks. If it is killed, none lingers."""
    signal.signal(signal.SIGINT, lambda *_: sys.exit(130))

    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
