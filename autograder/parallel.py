"""Spreads slow work of our own over the cores. Student code has its own pool, in `judging`."""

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


@contextlib.contextmanager
def processes(count: int, *, warm: bool = False) -> Iterator[ProcessPoolExecutor]:
    """Fresh interpreters, or with `warm` copies of this one where forking is safe."""
    start = multiprocessing.get_context("fork" if warm and sys.platform == "linux" else "spawn")
    pool = ProcessPoolExecutor(count, start, _follow_parent)
    try:
        yield pool
    except BrokenProcessPool:
        raise UserError("A worker process was killed. Free some memory and run again.") from None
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
