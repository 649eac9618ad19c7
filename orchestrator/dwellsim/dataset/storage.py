"""A dataset's table, in Parquet files or in memory, from which rows come a batch at a time."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from dwellsim._base.errors import InputError
from dwellsim.dataset.location import Location

# Small row groups are read together, up to either limit, since each read has a fixed cost.
_BATCH_ROWS = 100_000
_BATCH_BYTES = 4_000_000
_NEVER_REPEATED = ("home", "personas")  # Other text is read as a dictionary.


class _Batch(NamedTuple):
    """Consecutive rows, from episode `first` to episode `last`. There is at least one."""

    first: int
    last: int
    rows: int
    read: Callable[[list[str]], pa.Table]  # Takes the names of columns.


class StoredTable:
    def __init__(self) -> None:
        self.parts: list[Location | pa.Table] = []  # In order of episode.
        # The next episode is likely to be in the batch that was read last.
        self._latest: tuple[_Batch, pa.Table] | None = None

    @cached_property
    def schema(self) -> pa.Schema:
        if not isinstance(first := self.parts[0], Location):
            return first.schema
        with _opened(first) as parquet:
            texts = _repeated_texts(parquet)
        with _opened(first, texts) as parquet:  # So that an empty batch has the others' types.
            return parquet.schema_arrow

    @cached_property
    def rows(self) -> int:
        return sum(batch.rows for batch in self._batches)

    def read(self, episodes: range, columns: list[str]) -> Iterator[pa.Table]:
        first = bisect_left(self._batches, episodes.start, key=lambda batch: batch.last)
        stop = bisect_right(self._batches, episodes.stop - 1, key=lambda batch: batch.first)
        for batch in self._batches[first:stop]:
            rows = self._read(batch, columns)
            if batch.first not in episodes or batch.last not in episodes:
                edges = np.array([episodes.start, episodes.stop], "int32")
                rows = rows[slice(*np.searchsorted(rows["episode"].to_numpy(), edges))]
            yield rows.select(columns)
        if first >= stop:
            yield self.schema.empty_table().select(columns)

    @cached_property
    def _batches(self) -> list[_Batch]:
        return [batch for part in self.parts for batch in _batches_in(part)]

    def _read(self, batch: _Batch, columns: list[str]) -> pa.Table:
        held = self._latest[1].column_names if self._latest and self._latest[0] is batch else []
        if self._latest is None or not {*columns} <= {*held}:
            rows = batch.read(list(dict.fromkeys(["episode", *held, *columns])))
            if batch.first < batch.last:  # Episodes are cut from it, which wants one array.
                rows = rows.unify_dictionaries().combine_chunks()
            self._latest = batch, rows
        return self._latest[1]


def _batches_in(part: Location | pa.Table) -> Iterator[_Batch]:
    if not isinstance(part, Location):
        if len(episodes := part["episode"]):
            yield _Batch(episodes[0].as_py(), episodes[-1].as_py(), len(part), part.select)
        return
    with _opened(part) as parquet:
        footer, texts = parquet.metadata, _repeated_texts(parquet)
    groups = {n: footer.row_group(n) for n in range(footer.num_row_groups)}
    filled = [number for number, group in groups.items() if group.num_rows]
    numbers, rows, size = [], 0, 0
    for number in filled:
        numbers.append(number)
        rows, size = rows + groups[number].num_rows, size + groups[number].total_byte_size
        if rows >= _BATCH_ROWS or size >= _BATCH_BYTES or number == filled[-1]:
            # The first column is `episode`.
            first, last = (groups[n].column(0).statistics for n in (numbers[0], number))
            yield _Batch(first.min, last.max, rows, partial(_read, part, numbers, texts))
            numbers, rows, size = [], 0, 0


def _repeated_texts(parquet: pq.ParquetFile) -> list[str]:
    texts = (field.name for field in parquet.schema_arrow if field.type == pa.string())
    return [name for name in texts if name not in _NEVER_REPEATED]


def _read(file: Location, groups: list[int], texts: list[str], columns: list[str]) -> pa.Table:
    with _opened(file, texts) as parquet:
        return parquet.read_row_groups(groups, columns, use_threads=False)


@contextmanager
def _opened(file: Location, dictionaries: list[str] | None = None) -> Iterator[pq.ParquetFile]:
    try:
        with pq.ParquetFile(
            file.path,
            filesystem=file.filesystem,
            read_dictionary=dictionaries,
            pre_buffer=file.is_s3,  # Few large requests, and not one for each column.
            page_checksum_verification=True,
        ) as parquet:
            yield parquet
    except (pa.ArrowInvalid, OSError) as error:
        mend = "If it is damaged, delete it and run the same `dwellsim generate` again"
        raise InputError(f"cannot be read: {str(error).strip()}. {mend}", str(file)) from None
