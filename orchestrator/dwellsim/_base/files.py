"""Reading users' text files up to a size limit, and writing ours without losing any of theirs.

Every output follows one rule. It never goes over or into what was read, or into a dataset's tables.
It replaces another file only if that is our own output, unchanged, or if the user forces it.
Outputs are plain files, so the proof that one is ours is a digest kept in the user's cache.
"""

import bz2
import gzip
import hashlib
import io
import lzma
import os
import shutil
import tempfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from dwellsim._base.errors import InputError

MEGABYTE = 1_000_000
_OPENERS: dict[str, Callable[..., Any]] = {".xz": lzma.open, ".gz": gzip.open, ".bz2": bz2.open}
_PARTIAL = ".dwellsim-partial-"

PathLike = str | os.PathLike[str]


@dataclass(frozen=True)
class _Scope:
    inputs: set[Path]
    force: bool


_scope: ContextVar[_Scope | None] = ContextVar("scope", default=None)


def read_text(path: Path, max_megabytes: int) -> str:
    """Read UTF-8 text with any line ends. The limit applies after decompression."""
    note_read(path)
    limit = max_megabytes * MEGABYTE
    too_large = InputError(f"is larger than the limit of {max_megabytes} MB", path)
    try:
        with _OPENERS.get(path.suffix.lower(), open)(path, "rb") as file:
            if path.is_file():  # Seeking measures even a compressed file without keeping it.
                file.seek(limit)
                if file.read(1):
                    raise too_large
                file.seek(0)
            data = file.read(-1 if path.is_file() else limit + 1)
    except (OSError, ValueError, EOFError, lzma.LZMAError, zlib.error) as error:
        reason = getattr(error, "strerror", None) or error
        raise InputError(f"cannot be read: {reason}", path) from None
    if len(data) > limit:
        raise too_large
    return decoded(data, path)


def decoded(data: bytes, path: Path) -> str:
    try:
        return io.TextIOWrapper(io.BytesIO(data), "utf-8-sig").read()
    except UnicodeDecodeError:
        raise InputError("is not UTF-8 text; save it as UTF-8", path) from None


@contextmanager
def writing(
    *outputs: PathLike | None, reads: Iterable[object] = (), force: bool = False
) -> Iterator[None]:
    """Put this around a job that writes files, so that a refusal comes before the work does.

    The paths among `reads`, and all that is read inside the block, count as the job's inputs.
    `force` holds for every write inside the block.
    """
    outer = _scope.get() or _Scope(set(), False)
    token = _scope.set(_Scope(outer.inputs, force or outer.force))
    try:
        for source in reads:
            if isinstance(source, str | os.PathLike):
                note_read(source)
        for output in filter(None, outputs):
            _require_replaceable(Path(output), force or outer.force)
        yield
    finally:
        _scope.reset(token)


def note_read(path: PathLike) -> None:
    """Keep the current job's outputs off this file, or out of this folder."""
    if scope := _scope.get():
        with suppress(OSError, ValueError, RuntimeError):  # Its reader will say what is wrong.
            if Path(path).is_file() or Path(path).is_dir():
                scope.inputs.add(Path(path).resolve())


def write_file(path: PathLike, content: str | bytes, force: bool = False) -> None:
    """Write one of the user's outputs, whole or not at all. Text is written as UTF-8."""
    with replacing(Path(path), force) as staged:
        staged.write_bytes(content.encode() if isinstance(content, str) else content)


@contextmanager
def replacing(path: Path, force: bool = False) -> Iterator[Path]:
    """Give a place for an output, a file or folder, and move it to `path` if all goes well."""
    with writing(path, force=force):
        if path.exists() and not (path.is_file() or path.is_dir()):  # A pipe, such as /dev/stdout.
            yield path
            return
        _remove_abandoned(path.resolve().parent)
        with atomic(path) as staged:
            yield staged
            with writing(path):  # The block may have read more, or taken hours.
                digest = _digest(staged)
    with suppress(OSError):  # Without the receipt, a rerun asks for --force.
        _receipt(path).parent.mkdir(parents=True, exist_ok=True)
        _receipt(path).write_text(digest)


@contextmanager
def atomic(path: Path) -> Iterator[Path]:
    """Like `replacing`, but with no questions asked: for caches and other files that we manage."""
    from filelock import FileLock  # Slow to import.

    require_creatable(path)
    target = path.resolve()
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        staging = tempfile.TemporaryDirectory(prefix=_PARTIAL, dir=target.parent)
    except OSError as error:
        raise InputError(f"cannot be written: {error.strerror}", path) from None
    with staging, FileLock(Path(staging.name, "lock")):
        staged = Path(staging.name, f"new{path.suffix}")
        yield staged
        if target.exists():
            if target.is_dir() != staged.is_dir():
                kinds = ("folder", "file") if target.is_dir() else ("file", "folder")
                raise InputError("is a {}; name a {}".format(*kinds), path)
            shutil.copymode(target, staged)
            if target.is_dir():
                target.replace(staged.with_name("old"))
        staged.replace(target)


def write_atomic(path: Path, content: str | bytes) -> None:
    with atomic(path) as staged:
        staged.write_bytes(content.encode() if isinstance(content, str) else content)


def require_apart(path: Path) -> None:
    """Refuse an output that is, holds or lies in an input, or that would damage any dataset."""
    target, scope = path.resolve(), _scope.get()
    for source in scope.inputs if scope else ():
        if target.exists() and source.exists() and target.samefile(source):
            raise InputError("is one of the inputs; choose another output", path)
        if source in target.parents:
            raise InputError(f"is inside the input {source}; choose an output outside it", path)
        if target in source.parents:
            raise InputError(f"is a folder that holds the input {source.name}", path)
    # One stray file in a table's folder breaks pandas.
    for inside in (target, *target.parents):
        if any((inside.parent / "episodes").glob("part-*.parquet")) and (
            inside.name == "manifest.json" or any(inside.glob("part-*.parquet"))
        ):
            raise InputError("would damage a dataset; choose an output outside it", path)


def _require_replaceable(path: Path, force: bool) -> None:
    require_creatable(path)
    require_apart(path)
    if not (any(path.iterdir()) if path.is_dir() else path.is_file() and path.stat().st_size):
        return
    receipt = _receipt(path).read_text() if _receipt(path).is_file() else None
    if path.is_dir() and not receipt:  # Not even by force, since it may be a home folder.
        raise InputError("is a folder that is not empty; choose another output", path)
    if not force and not (receipt and receipt == _digest(path)):
        cause = "has changed since dwellsim wrote it" if receipt else "already exists"
        raise InputError(f"{cause}; choose another output, or replace it with --force", path)


def _receipt(path: Path) -> Path:
    return user_cache("outputs") / hashlib.sha256(os.fsencode(path.resolve())).hexdigest()


def _digest(path: Path) -> str:
    digest = hashlib.sha256()
    for entry in sorted(path.rglob("*")) if path.is_dir() else [path]:
        digest.update(os.fsencode(entry.relative_to(path)))
        if entry.is_file():
            # Hashing a large export would take as long as writing it did.
            is_large = (stat := entry.stat()).st_size > MEGABYTE // 10
            stamp = f"{stat.st_size} {stat.st_mtime_ns}".encode()
            digest.update(stamp if is_large else entry.read_bytes())
    return digest.hexdigest()


def _remove_abandoned(folder: Path) -> None:
    """Remove what killed runs left half written. A run that lives holds its lock."""
    from filelock import FileLock

    for staged in list(folder.glob(f"{_PARTIAL}*/new*")):
        with suppress(OSError):
            FileLock(staged.with_name("lock")).acquire(blocking=False).lock.release()
            shutil.rmtree(staged.parent)


def require_creatable(path: Path) -> None:
    """Refuse a path that does not exist and cannot be made."""
    try:
        nearest = next(part for part in (path, *path.absolute().parents) if part.exists())
    except OSError as error:
        raise InputError(f"cannot be written: {error.strerror}", path) from None
    if nearest != path and not nearest.is_dir():
        raise InputError(f"cannot be written: {nearest.name} is a file, not a folder", path)
    if nearest != path and not os.access(nearest, os.W_OK):
        raise InputError(f"cannot be written: no permission for {nearest}", path)


def user_cache(name: str) -> Path:
    """The usual folder for something that is slow or dear to get again."""
    return Path(os.environ.get("XDG_CACHE_HOME") or "~/.cache", "dwellsim", name).expanduser()


def without_formula(cell: str) -> str:
    """Put an apostrophe before text that a spreadsheet would run."""
    return f"'{cell}" if cell.startswith(("=", "+", "-", "@")) else cell
