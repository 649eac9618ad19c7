"""Keeping the management of memory from taking a sixth of a run's time."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

import numpy as np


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
    np.empty(30_000_000, np.uint8)
