"""Writing a dataset, so that what can be seen in it is always whole.

Rows are written to a stage: a folder under `.dwellsim` with one file for each table. Any process
may fill a stage, but only the holder of the lock accepts it and moves its files into the tables.
An accepted stage is a promise, which the next run keeps if this one is killed half way.
"""

import json
import logging
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from types import TracebackType
from typing import Any, Self
from uuid import uuid4

import pyarrow as pa
import pyarrow.parquet as pq

from dwellsim._base.errors import InputError
from dwellsim._base.files import require_apart
from dwellsim._base.version import __version__
from dwellsim.dataset.location import Location
from dwellsim.dataset.lock import FolderLock, Lease
from dwellsim.dataset.parts import EPISODES, RECORD, TABLES, count_rows, file_name, survey
from dwellsim.dataset.tables import Tables

FORMAT_VERSION = 1
MANIFEST = "manifest.json"
STAGING = ".dwellsim"

_log = logging.getLogger(__name__)
_STAGE_NAME = re.compile(r"(\d+)-(\d+)-[0-9a-f]{32}")
_ACCEPTED = "accepted"
_EVENTS_IN_A_PART = 5_000_000
_RISING = {"episode", "time", "start", "end", "step"}


@dataclass(frozen=True)
class Stage:
    """Rows that begin at `day` of `episode`. Files named so sort in the order of their rows."""

    folder: Location
    episode: int
    day: int

    @classmethod
    def new(cls, dataset: Location, episode: int, day: int = 0) -> "Stage":
        # The name is unique, so that a worker that was given up for dead spoils nothing.
        return cls(dataset / STAGING / f"{episode:08}-{day:05}-{uuid4().hex}", episode, day)

    @property
    def checkpoint(self) -> Location:
        """The state from which an unfinished episode goes on."""
        return self.folder / "checkpoint"

    def tables(self) -> dict[str, Location]:
        files = [file for file in self.folder.children() if file.name.endswith(".parquet")]
        return {file.name.removesuffix(".parquet"): file for file in files}


class StageWriter:
    def __init__(self, stage: Stage) -> None:
        self.stage, self.events = stage, 0
        self._writers: dict[str, pq.ParquetWriter] = {}
        stage.folder.make_folder()

    def add(self, tables: Tables) -> None:
        for name, table in tables.items():
            if name not in TABLES:
                raise ValueError(f"add {name!r} to parts.TABLES, or readers will not see it")
            if name not in self._writers:
                file = self.stage.folder / f"{name}.parquet"
                self._writers[name] = _open_table(file, table.schema)
            self._writers[name].write_table(table)
        self.events += len(tables.get("events", ()))

    def close(self, earlier: Sequence[Stage] = ()) -> None:
        """If this stage ends an episode, list in it its files and those of `earlier` stages."""
        for name, writer in self._writers.items():
            if name != EPISODES:
                writer.close()
        if last := self._writers.get(EPISODES):
            files = {
                file_name(name, stage.episode, stage.day): (count_rows(file), file.size())
                for stage in (*earlier, self.stage)
                for name, file in stage.tables().items()
                if name != EPISODES
            }
            last.add_key_value_metadata({RECORD: json.dumps(files)})
            last.close()

    def discard(self) -> None:
        for writer in self._writers.values():
            with suppress(OSError):  # On a full disk, closing fails too.
                writer.close()
        self.stage.folder.remove()


class Store:
    """The one writer of a dataset, until it is closed."""

    def __init__(self, dataset: Location) -> None:
        self.dataset, self._staging = dataset, dataset / STAGING
        self._staging.make_folder()
        self._lock = (Lease if dataset.is_s3 else FolderLock)(dataset, self._staging / "lock")

    def write_manifest(self, manifest: dict[str, Any], complete: bool) -> None:
        self._lock.check()
        staged = self._staging / MANIFEST
        staged.write(f"{json.dumps({**manifest, 'complete': complete}, indent=2)}\n".encode())
        staged.flush()
        staged.move(self.dataset / MANIFEST)

    def accept(self, stage: Stage) -> None:
        self._lock.check()
        for file in stage.folder.children():
            file.flush()
        (stage.folder / _ACCEPTED).write(b"")

    def publish(self, stages: Sequence[Stage]) -> None:
        """Move accepted stages into the tables. The last of them ends an episode."""
        for stage in stages:
            tables = stage.tables()
            for name in sorted(tables, key=lambda name: name == EPISODES):
                (self.dataset / name).make_folder()
                tables[name].move(self.dataset / file_name(name, stage.episode, stage.day))
        for stage in stages:
            stage.folder.remove()

    def recover(self) -> tuple[set[int], dict[int, list[Stage]]]:
        """Clear up after a run that stopped. Gives the whole episodes, and the stages of others."""
        begun = self._sweep()
        for stages in begun.values():
            if EPISODES in stages[-1].tables():
                self.publish(stages)
        whole: set[int] = set()
        for part in survey(self.dataset):
            if not part.damage:
                whole.update(part.episodes)
                continue
            _log.warning("Making a part of the dataset again: %s", part.damage)
            for name in sorted(part.sizes, key=lambda name: not name.startswith(EPISODES)):
                (self.dataset / name).remove()
        for episode in whole & begun.keys():
            for stage in begun.pop(episode):
                stage.folder.remove()
        return whole, begun

    def clear(self) -> None:
        """Remove every part, and then the manifest."""
        for stages in self._sweep().values():
            for stage in stages:
                stage.folder.remove()
        for part in survey(self.dataset):
            for name in part.sizes:
                (self.dataset / name).remove()
        for entry in self.dataset.children():
            if not entry.is_file() and not entry.children() and entry != self._staging:
                entry.remove()
        (self.dataset / MANIFEST).remove()

    def close(self, failed: bool = False) -> None:
        """If a run has `failed` and made nothing, the folder is left free for another."""
        self._lock.stop_renewing()
        try:
            with suppress(OSError):  # What is left is swept up next time.
                self._lock.check()
                if not self._sweep():
                    if failed and _contents(self.dataset) == [MANIFEST]:
                        (self.dataset / MANIFEST).remove()
                    # Before the release: filelock notices a lock file that was deleted under it.
                    self._staging.remove()
        finally:
            with suppress(OSError):  # A lease lapses by itself.
                self._lock.release()

    def _sweep(self) -> dict[int, list[Stage]]:
        """Remove what was never accepted, and give the rest by episode."""
        accepted: dict[int, list[Stage]] = {}
        for entry in self._staging.children():
            if not (name := _STAGE_NAME.fullmatch(entry.name)):
                continue
            if (entry / _ACCEPTED).exists():
                episode, day = map(int, name.groups())
                accepted.setdefault(episode, []).append(Stage(entry, episode, day))
            else:
                with suppress(OSError):  # A dying worker may still be adding files.
                    entry.remove()
        return accepted


class DatasetWriter:
    """Writes a new dataset from one process. Give it the episodes in order."""

    def __init__(self, folder: str | PathLike[str], config: dict[str, Any], seed: int) -> None:
        dataset = Location.of(folder)
        require_free(dataset)
        self._store, self._manifest = Store(dataset), new_manifest(config, seed)
        self._writer: StageWriter | None = None
        try:
            self._clear()
            require_empty(dataset)  # Another run may have come and gone since the first look.
            self._store.write_manifest(self._manifest, complete=False)
        except BaseException:
            self._store.close()
            raise
        self._episodes = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: object, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        try:
            if error is None:
                self._commit()
                self._store.write_manifest(self._manifest | {EPISODES: self._episodes}, True)
        finally:
            if self._writer:
                self._writer.discard()
            try:
                self._clear()
            finally:
                self._store.close()

    def add(self, tables: Tables) -> None:
        """Add rows to any tables. An episode ends with its row of `episodes`."""
        self._writer = self._writer or StageWriter(Stage.new(self._store.dataset, self._episodes))
        self._writer.add(tables)
        self._episodes += len(tables.get(EPISODES, ()))
        if EPISODES in tables and self._writer.events >= _EVENTS_IN_A_PART:
            self._commit()

    def _clear(self) -> None:
        """Remove an unfinished dataset of ours, which nothing could finish."""
        if _is_abandoned(self._store.dataset):
            self._store.clear()

    def _commit(self) -> None:
        if self._writer:
            self._writer.close()
            stage, self._writer = self._writer.stage, None
            self._store.accept(stage)
            self._store.publish([stage])


def new_manifest(config: dict[str, Any], seed: int) -> dict[str, Any]:
    return {
        "format_version": FORMAT_VERSION,
        "package_version": __version__,
        "seed": seed,
        "config": config,
    }


def read_manifest(dataset: Location) -> dict[str, Any] | None:
    if dataset.is_file() or not (file := dataset / MANIFEST).is_file():
        return None
    with suppress(ValueError, RecursionError):
        if isinstance(manifest := json.loads(file.read()), dict) and "format_version" in manifest:
            return manifest
    raise InputError("is not a dwellsim manifest; choose another --out", str(file))


def require_empty(dataset: Location) -> None:
    if not dataset.is_s3:
        require_apart(Path(dataset.path))
    if dataset.is_file() or _contents(dataset):
        raise InputError("already exists and is not empty; choose another --out", str(dataset))


def require_free(dataset: Location) -> None:
    """Refuse a folder that holds anything but what a killed `DatasetWriter` left."""
    require_apart(Path(dataset.path))
    if not _is_abandoned(dataset):
        require_empty(dataset)


def _is_abandoned(dataset: Location) -> bool:
    manifest = read_manifest(dataset) or {}
    # A run of `generate`, which names its generator, can be finished.
    return manifest.get("complete") is False and "generator" not in manifest


def _contents(dataset: Location) -> list[str]:
    return [entry.name for entry in dataset.children() if entry.name != STAGING]


def _open_table(file: Location, schema: pa.Schema) -> pq.ParquetWriter:
    """Encodings are chosen by column, since trying a dictionary on each takes most of the time."""
    return pq.ParquetWriter(
        file.path,
        schema,
        filesystem=file.filesystem,
        use_dictionary=[field.name for field in schema if pa.types.is_dictionary(field.type)],
        column_encoding={name: "DELTA_BINARY_PACKED" for name in schema.names if name in _RISING},
        compression="lz4",
        write_page_checksum=True,
        write_statistics=["episode"],
        store_schema=False,  # So that names read back as plain text in every library.
        write_batch_size=1 << 16,
    )
