"""Writing a dataset, so that what can be seen in it is always whole.

Any process may stage a part, but only the holder of the lock accepts it and moves its files into
the tables. If that process is killed half way, the next run moves the rest of an accepted part.
"""

import json
import logging
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from types import TracebackType
from typing import Any, Self

from dwellsim._base.errors import InputError
from dwellsim._base.files import PathLike, require_apart, require_creatable
from dwellsim.dataset.location import Location
from dwellsim.dataset.lock import FolderLock, Lease
from dwellsim.dataset.manifest import MANIFEST, Manifest, is_resumable, new_manifest, read_manifest
from dwellsim.dataset.parts import EPISODES, FileGroup, file_name, survey
from dwellsim.dataset.staging import STAGING, PartWriter, StagedPart
from dwellsim.dataset.tables import Tables

_log = logging.getLogger(__name__)
_ACCEPTED = "accepted"
_EVENTS_IN_A_PART = 5_000_000


class Store:
    """The one writer of a dataset, until it is closed."""

    def __init__(self, dataset: Location) -> None:
        self.dataset, self._staging = dataset, dataset / STAGING
        self._staging.make_folder()
        self._lock = (Lease if dataset.is_s3 else FolderLock)(dataset, self._staging / "lock")

    def write_manifest(self, manifest: Manifest, complete: bool) -> None:
        self._lock.check()
        staged = self._staging / MANIFEST
        staged.write(f"{json.dumps({**manifest, 'complete': complete}, indent=2)}\n".encode())
        staged.flush()
        staged.move(self.dataset / MANIFEST)

    def accept(self, part: StagedPart) -> None:
        self._lock.check()
        for file in part.folder.children():
            file.flush()
        (part.folder / _ACCEPTED).write(b"")

    def publish(self, parts: Sequence[StagedPart]) -> None:
        """Move accepted parts into the tables. The last of them ends an episode."""
        for part in parts:
            tables = part.tables()
            for name in sorted(tables, key=EPISODES.__eq__):
                (self.dataset / name).make_folder()
                tables[name].move(self.dataset / file_name(name, part.episode, part.day))
        for part in parts:
            part.folder.remove()

    def recover(self) -> tuple[set[int], dict[int, list[StagedPart]]]:
        """Clear up after a stop or damage. Return the whole episodes, and the parts of others."""
        begun = self._sweep()
        for parts in begun.values():
            if EPISODES in parts[-1].tables():
                self.publish(parts)
        whole: set[int] = set()
        for group in survey(self.dataset):
            if group.damage:
                _log.warning("Making a part of the dataset again: %s", group.damage)
                self._remove(group)
            else:
                whole.update(group.episodes)
        for episode in whole & begun.keys():
            for part in begun.pop(episode):
                part.folder.remove()
        return whole, begun

    def clear(self) -> None:
        """Remove every part, and then the manifest."""
        for part in (part for parts in self._sweep().values() for part in parts):
            part.folder.remove()
        for group in survey(self.dataset):
            self._remove(group)
        for entry in self.dataset.children():
            if not entry.is_file() and not entry.children() and entry != self._staging:
                entry.remove()
        (self.dataset / MANIFEST).remove()

    def close(self, failed: bool = False) -> None:
        """If a run has `failed` and made nothing, the folder is left free for another."""
        self._lock.stop_renewing()
        try:
            with suppress(OSError):  # What is left is removed next time.
                self._lock.check()
                if not self._sweep():
                    if failed and _contents(self.dataset) == [MANIFEST]:
                        (self.dataset / MANIFEST).remove()
                    # Before the release: filelock notices a lock file that was deleted under it.
                    self._staging.remove()
        finally:
            with suppress(OSError):  # A lease lapses by itself.
                self._lock.release()

    def _remove(self, group: FileGroup) -> None:
        for name in sorted(group.sizes, key=lambda name: not name.startswith(EPISODES)):
            (self.dataset / name).remove()

    def _sweep(self) -> dict[int, list[StagedPart]]:
        """Remove the staged parts that were never accepted, and return the rest by episode."""
        accepted: dict[int, list[StagedPart]] = {}
        for part in filter(None, map(StagedPart.at, self._staging.children())):
            if (part.folder / _ACCEPTED).exists():
                accepted.setdefault(part.episode, []).append(part)
            else:
                with suppress(OSError):  # A dying worker may still be adding files.
                    part.folder.remove()
        return accepted


class DatasetWriter:
    """Writes a new dataset from one process, whole or not at all. Give it the episodes in order."""

    def __init__(self, folder: PathLike, config: dict[str, Any], seed: int) -> None:
        dataset = Location.of(folder)
        require_free(dataset)
        self._store, self._manifest = Store(dataset), new_manifest(config, seed)
        self._writer: PartWriter | None = None
        self._episodes = 0
        try:
            self._clear_unfinished()
            require_empty(dataset)  # Another run may have come and gone since the first look.
            self._store.write_manifest(self._manifest, complete=False)
        except BaseException:
            self._store.close()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: object, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        try:
            if error is None:
                self._commit()
                manifest = self._manifest | {"episodes": self._episodes}
                self._store.write_manifest(manifest, complete=True)
        finally:
            with suppress(OSError):  # The next writer tries again.
                if self._writer:
                    self._writer.discard()
                self._clear_unfinished()
            self._store.close()

    def add(self, tables: Tables) -> None:
        """Add rows to any tables. An episode ends with its row of `episodes`."""
        if self._writer is None:
            self._writer = PartWriter(StagedPart.new(self._store.dataset, self._episodes))
        self._writer.add(tables)
        self._episodes += len(tables.get(EPISODES, ()))
        if EPISODES in tables and self._writer.events >= _EVENTS_IN_A_PART:
            self._commit()

    def _clear_unfinished(self) -> None:
        if _is_abandoned(self._store.dataset):
            self._store.clear()

    def _commit(self) -> None:
        if self._writer:
            self._writer.close()
            part, self._writer = self._writer.part, None
            self._store.accept(part)
            self._store.publish([part])


def require_empty(dataset: Location) -> None:
    if not dataset.is_s3:
        require_creatable(Path(dataset.path))
        require_apart(Path(dataset.path))
    if dataset.is_file() or _contents(dataset):
        raise InputError("already exists and is not empty; choose another --out", str(dataset))


def require_free(dataset: Location) -> None:
    """Refuse a folder that holds anything but what a killed `DatasetWriter` left."""
    if _is_abandoned(dataset):
        require_apart(Path(dataset.path))
    else:
        require_empty(dataset)


def _is_abandoned(dataset: Location) -> bool:
    manifest = read_manifest(dataset) or {}
    return manifest.get("complete") is False and not is_resumable(manifest)


def _contents(dataset: Location) -> list[str]:
    return [entry.name for entry in dataset.children() if entry.name != STAGING]
