"""Spending less time on managing memory."""

import atexit
import gc
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache


@contextmanager
def garbage_uncollected() -> Iterator[None]:
    """For work of a few seconds that makes very many objects, and few cycles among them."""
    was_collecting = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_collecting:
            gc.enable()


@cache
def keep_freed_memory() -> None:
    """Have the C library reuse one chunk's arrays for the next, and not ask the system again.

    The GNU one keeps up to twice the largest block that has been freed, if that is under 32 MB.
    """
    bytes(30_000_000)


def collect_garbage_seldom() -> None:
    """For a process of our own. Looking for garbage while importing and at exit takes 0.2 s."""
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
