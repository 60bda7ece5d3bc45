"""Spreads slow work over the cores, in the same way on every system."""

import contextlib
import multiprocessing
import signal
import sys
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool

from autograder.errors import UserError


@contextlib.contextmanager
def processes(count: int) -> Iterator[ProcessPoolExecutor]:
    """Fresh interpreters, each started only when there is work for it."""
    pool = ProcessPoolExecutor(count, multiprocessing.get_context("spawn"), _stop_quietly)
    try:
        yield pool
    except BrokenProcessPool:
        raise UserError("A worker process was killed. Free some memory and run again.") from None
    finally:
        pool.shutdown(cancel_futures=True)


def _stop_quietly() -> None:
    """Ctrl-C reaches every process, and the command itself says what happened."""
    signal.signal(signal.SIGINT, lambda *_: sys.exit(130))
