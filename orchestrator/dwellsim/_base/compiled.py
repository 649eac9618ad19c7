"""Kernels: functions that numba compiles on first use and caches on disk. And their records."""

import hashlib
from collections.abc import Callable, Iterator
from functools import cache, wraps
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any, TypeAlias, TypeVar, cast

import numpy as np

Array: TypeAlias = np.ndarray[Any, Any]
Record: TypeAlias = Any  # One row of a structured array. Kernels read its fields as attributes.

_Function = TypeVar("_Function", bound=Callable[..., Any])
_Tuple = TypeVar("_Tuple", bound=type)
_OPTIONS: Any = {
    "error_model": "numpy",
    "forceinline": True,  # Sensing takes half as long again without it.
    # No counting of references to arrays. The option is private to numba, and we use it because
    # the engine takes six times as long without it, and sensing three times.
    "_nrt": False,
    # These two leave out work that no kernel needs, and shorten the first run.
    "no_cfunc_wrapper": True,
    "no_rewrites": True,
}
_functions: dict[Callable[..., Any], FunctionType] = {}  # The source of each kernel.
_by_reference: list[type] = []


def kernel(function: _Function) -> _Function:
    """Compile `function` when it is first called. It works in arrays that its caller allocates."""

    @wraps(function)
    def call(*arguments: Any, **keywords: Any) -> Any:
        return _compiled(call)(*arguments, **keywords)

    _functions[call] = cast(FunctionType, function)
    return cast(_Function, call)


def by_reference(kind: _Tuple) -> _Tuple:
    """For a named tuple of many arrays, which Python makes and kernels hand on to each other."""
    _by_reference.append(kind)
    return kind


def is_cached(entry: Callable[..., Any]) -> bool:
    """Whether this version of a kernel has been compiled on this machine."""
    dispatcher = _compiled(entry)
    return any(Path(dispatcher.stats.cache_path).glob(f"*{dispatcher.__qualname__}*.nbi"))


def record_type(**fields: str) -> np.dtype[np.void]:
    return np.dtype(list(fields.items()), align=True)


def joined(*parts: Array) -> Array:
    """Concatenate records of one type. As raw bytes, since numpy would copy field by field."""
    raw = np.dtype((np.void, parts[0].dtype.itemsize))
    return np.concatenate([part.view(raw) for part in parts]).view(parts[0].dtype)


def stable_order(ranks: Array) -> Array:
    """`argsort(kind="stable")` of whole numbers. With its index in each, `sort` is much quicker."""
    bits = len(ranks).bit_length()
    if not bits or int(ranks.max()) - (least := int(ranks.min())) >= 1 << (63 - bits):
        return ranks.argsort(kind="stable")
    packed = ranks - least
    packed <<= bits
    packed |= np.arange(len(ranks))
    packed.sort()
    packed &= (1 << bits) - 1
    return packed


def expand_ranges(firsts: Array, counts: Array) -> tuple[Array, Array]:
    """Lay ranges end to end. For each member: which range it is in, and its value."""
    which = np.repeat(np.arange(len(counts)), counts)
    return which, np.arange(len(which)) + (firsts - counts.cumsum() + counts)[which]


@cache
def _compiled(entry: Callable[..., Any]) -> Any:
    """A kernel as Python calls it.

    Numba notices a change to a kernel's own file only, and would run stale code after a change to
    anything that it uses. So the kernel is cached under a name that holds a digest of all that.
    """
    import numba  # Slow to import, and reading a dataset needs none of it.

    from dwellsim._base.compiler import EntryCompiler, pass_by_reference

    while _by_reference:
        pass_by_reference(_by_reference.pop())
    function, used = _functions[entry], {entry}
    digest = hashlib.sha256(repr([_OPTIONS, *_ingredients(function, used)]).encode())
    for other in used:
        _declare(other)
    named = FunctionType(function.__code__, function.__globals__, argdefs=function.__defaults__)
    named.__qualname__ = f"{function.__name__}_{digest.hexdigest()[:12]}"
    return numba.njit(cache=True, pipeline_class=EntryCompiler, **_OPTIONS)(named)


@cache
def _declare(entry: Callable[..., Any]) -> None:
    """Let kernels call this one. Unlike `njit`, this compiles no wrapper for calls from Python."""
    from numba.extending import overload

    from dwellsim._base.compiler import CalleeCompiler

    options = _OPTIONS | {"pipeline_class": CalleeCompiler}
    overload(entry, jit_options=options, strict=False)(lambda *args, **kwargs: _functions[entry])


def _ingredients(function: FunctionType, used: set[Callable[..., Any]]) -> Iterator[object]:
    """The code and constants that are compiled into a kernel. Its callees are added to `used`."""
    code = function.__code__
    constants = [c.co_code if isinstance(c, CodeType) else c for c in code.co_consts]
    yield code.co_code, code.co_names, constants, function.__defaults__
    values = [function.__globals__[name] for name in code.co_names if name in function.__globals__]
    for value in values:
        if isinstance(value, ModuleType):
            if value.__name__.startswith("dwellsim"):
                values += [vars(value)[name] for name in code.co_names if name in vars(value)]
        elif isinstance(value, FunctionType):
            if value in _functions and value not in used:
                used.add(value)
                yield from _ingredients(_functions[value], used)
        elif isinstance(value, np.ndarray):
            yield value.dtype, value.shape, value.tobytes()
        else:
            yield value, getattr(value, "__members__", ()), getattr(value, "_fields", ())
