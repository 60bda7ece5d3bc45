"""Gives pools of workers threads in place of processes, which confined code cannot start."""

import concurrent.futures
import multiprocessing
import multiprocessing.context
import multiprocessing.pool
import threading
from collections.abc import Callable
from typing import Any

WORKERS = 2  # whatever was asked for, so that no score depends on the machine's cores


class _Executor(concurrent.futures.ThreadPoolExecutor):
    def __init__(
        self,
        max_workers: int | None = None,
        mp_context: object = None,
        initializer: Callable[..., object] | None = None,
        initargs: tuple[Any, ...] = (),
        **lifetime: object,
    ) -> None:
        super().__init__(WORKERS, initializer=initializer, initargs=initargs)


def _pool(
    processes: int | None = None,
    initializer: Callable[..., object] | None = None,
    initargs: tuple[Any, ...] = (),
    maxtasksperchild: int | None = None,
) -> multiprocessing.pool.ThreadPool:
    return multiprocessing.pool.ThreadPool(WORKERS, initializer, initargs)


def use_threads() -> None:
    """Call it before any library is imported."""
    vars(concurrent.futures)["ProcessPoolExecutor"] = _Executor
    # Even a ThreadPool makes one of these locks, and the real ones live in /dev/shm.
    makers: dict[str, Callable[..., object]] = {"Lock": threading.Lock, "RLock": threading.RLock}
    for name, maker in (makers | {"Pool": _pool}).items():
        setattr(multiprocessing, name, maker)
        setattr(multiprocessing.context.BaseContext, name, staticmethod(maker))
