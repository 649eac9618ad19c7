"""Compiling kernels with numba, cached on disk."""

import hashlib
import re
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeAlias, TypeVar, cast

import numba
import numpy as np
from numba.extending import is_jitted

Array: TypeAlias = np.ndarray[Any, Any]
Record: TypeAlias = Any  # One row of a structured array. Kernels read its fields as attributes.

_Function = TypeVar("_Function", bound=Callable[..., Any])
_PACKAGE = Path(__file__).parents[1]
# Kernels hand each other many arrays. Inlining avoids copying their descriptions at each call, and
# `_nrt` turns off the counting of references to them.
_OPTIONS: dict[str, Any] = {
    "cache": True,
    "error_model": "numpy",
    "forceinline": True,
    "_nrt": False,
}
_caches: set[Path] = set()  # The folders of the kernels that have been defined.


def kernel(function: _Function) -> _Function:
    """Compile `function` on first use. It works in arrays that its caller allocates.

    Numba notices a change to a kernel's own file only, and would run stale code after a change to
    a file that it imports. So each version of those files gets its own cache folder.
    """
    config: Any = numba.config
    chosen = config.CACHE_DIR
    root = Path(chosen) if chosen else _PACKAGE / "__pycache__"
    config.CACHE_DIR = str(root / f"kernels-{_fingerprint(function.__module__)}")
    try:
        dispatcher: Any = numba.njit(**_OPTIONS)(function)
    finally:
        config.CACHE_DIR = chosen
    if is_jitted(dispatcher):  # Not under NUMBA_DISABLE_JIT.
        _caches.add(Path(str(dispatcher.stats.cache_path)))
    return cast(_Function, dispatcher)


def is_first_run() -> bool:
    """Whether the kernels have all yet to be compiled on this machine."""
    return bool(_caches) and not any(any(folder.glob("*.nbi")) for folder in _caches)


def record_type(**fields: str) -> np.dtype[np.void]:
    return np.dtype(list(fields.items()), align=True)


def joined(*parts: Array) -> Array:
    """Concatenate records of one type. As raw bytes, since numpy would copy field by field."""
    raw = np.dtype((np.void, parts[0].dtype.itemsize))
    return np.concatenate([part.view(raw) for part in parts]).view(parts[0].dtype)


def spread(firsts: Array, counts: Array) -> tuple[Array, Array]:
    """Lay ranges end to end. For each member: which range it is in, and its value."""
    which = np.repeat(np.arange(len(counts)), counts)
    return which, np.arange(len(which)) + (firsts - counts.cumsum() + counts)[which]


@cache
def _fingerprint(module: str) -> str:
    found, pending = set(), [module]
    while pending:
        if (name := pending.pop()) not in found:
            found.add(name)
            pending += re.findall(r"^from (dwellsim\.[\w.]+) import", _source(name), re.MULTILINE)
    return hashlib.sha256("".join(map(_source, sorted(found))).encode()).hexdigest()[:12]


@cache
def _source(module: str) -> str:
    path = _PACKAGE.joinpath(*module.split(".")[1:])
    return (path / "__init__.py" if path.is_dir() else path.with_suffix(".py")).read_text("utf-8")
