"""Writing a part's Parquet files in a staging folder, from which the store moves them."""

import json
import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Self
from uuid import uuid4

import pyarrow as pa
import pyarrow.parquet as pq

from dwellsim.dataset.location import Location
from dwellsim.dataset.parts import EPISODES, RECORD, TABLES, count_rows, file_name
from dwellsim.dataset.tables import Tables

STAGING = ".dwellsim"

_NAME = re.compile(r"(\d+)-(\d+)-[0-9a-f]{32}")
_RISING = {"time", "start", "end", "step"}
# A column that may hold nulls takes a fifth longer to write, even if it holds none.
_NEVER_NULL = {
    "events": "episode time sensor kind room value cause",
    "positions": "episode time x y z room at_home heading posture exertion resident activity",
    "steps": "episode start end verb room outcome resident activity step",
}
# Short episodes share a row group, since each group has a fixed cost to write and to read.
_ROW_GROUP_BYTES = 1_000_000
# Arrow's own pool keeps asking for fresh huge pages, which costs 50 MB and a twentieth of a run.
_MEMORY = pa.system_memory_pool()


@dataclass(frozen=True)
class StagedPart:
    """Rows that begin at `day` of `episode`, in a folder with one file for each table."""

    folder: Location
    episode: int
    day: int

    @classmethod
    def new(cls, dataset: Location, episode: int, day: int = 0) -> Self:
        # The name is unique, so that a worker that was given up for dead spoils nothing.
        return cls(dataset / STAGING / f"{episode:08}-{day:05}-{uuid4().hex}", episode, day)

    @classmethod
    def at(cls, folder: Location) -> Self | None:
        name = _NAME.fullmatch(folder.name)
        return cls(folder, int(name[1]), int(name[2])) if name else None

    @property
    def checkpoint(self) -> Location:
        """The state from which an unfinished episode goes on."""
        return self.folder / "checkpoint"

    def tables(self) -> dict[str, Location]:
        files = [file for file in self.folder.children() if file.name.endswith(".parquet")]
        return {file.name.removesuffix(".parquet"): file for file in files}


class PartWriter:
    def __init__(self, part: StagedPart) -> None:
        self.part, self.events = part, 0
        self._writers: dict[str, pq.ParquetWriter] = {}
        self._waiting: dict[str, list[pa.Table]] = {}
        self._bytes: Counter[str] = Counter()
        part.folder.make_folder()

    def add(self, tables: Tables) -> None:
        for name, table in tables.items():
            if name not in TABLES:
                raise ValueError(f"add {name!r} to parts.TABLES, or readers will not see it")
            self._waiting.setdefault(name, []).append(table)
            self._bytes[name] += table.get_total_buffer_size()
            if self._bytes[name] >= _ROW_GROUP_BYTES:
                self._flush(name)
        self.events += len(tables.get("events", ()))

    def close(self, earlier: Sequence[StagedPart] = ()) -> None:
        """If this part ends an episode, list in it its files and those of the `earlier` parts."""
        for name in list(self._waiting):
            self._flush(name)
        for name, writer in self._writers.items():
            if name != EPISODES:
                writer.close()
        if last := self._writers.get(EPISODES):
            files = {
                file_name(name, part.episode, part.day): (count_rows(file), file.size())
                for part in (*earlier, self.part)
                for name, file in part.tables().items()
                if name != EPISODES
            }
            last.add_key_value_metadata({RECORD: json.dumps(files)})
            last.close()

    def discard(self) -> None:
        for writer in self._writers.values():
            with suppress(OSError):  # On a full disk, closing fails too.
                writer.close()
        self.part.folder.remove()

    def _flush(self, name: str) -> None:
        # Parquet gives up on a column's dictionary if it changes within a row group.
        rows = pa.concat_tables(self._waiting.pop(name))
        rows = rows.unify_dictionaries(_MEMORY).combine_chunks(_MEMORY)
        del self._bytes[name]
        required = _NEVER_NULL.get(name, "").split()
        schema = pa.schema([own.with_nullable(own.name not in required) for own in rows.schema])
        if name not in self._writers:
            self._writers[name] = _open_table(self.part.folder / f"{name}.parquet", schema)
        rows = pa.Table.from_arrays(rows.columns, schema=schema)
        self._writers[name].write_table(rows, row_group_size=max(len(rows), 1))


def _open_table(file: Location, schema: pa.Schema) -> pq.ParquetWriter:
    """Encodings are chosen by column, since trying a dictionary on each takes most of the time.

    A column that its encoding has packed is not compressed too, which would save little.
    """
    coded = [field.name for field in schema if pa.types.is_dictionary(field.type)]
    rising = [name for name in schema.names if name in _RISING]
    return pq.ParquetWriter(
        file.path,
        schema,
        filesystem=file.filesystem,
        use_dictionary=coded,
        column_encoding=dict.fromkeys(rising, "DELTA_BINARY_PACKED"),
        compression={name: "none" if name in coded + rising else "lz4" for name in schema.names},
        write_page_checksum=True,
        write_statistics=["episode"],
        store_schema=False,  # So that names read back as plain text in every library.
        write_batch_size=1 << 16,
        memory_pool=_MEMORY,
    )
