"""Where a dataset's rows are kept: in Parquet files or in memory. Both give them in batches."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from typing import NamedTuple, Protocol

import pyarrow as pa
import pyarrow.parquet as pq

from dwellsim._base.errors import InputError
from dwellsim.dataset.location import Location
from dwellsim.dataset.tables import Tables

# Small row groups are read together, up to either limit, since each read has a fixed cost.
_BATCH_ROWS = 100_000
_BATCH_BYTES = 4_000_000
_NEVER_REPEATED = ("home", "personas")  # Other text is read as a dictionary.


class Batch(NamedTuple):
    """Consecutive rows of one table, from episode `first` to episode `last`."""

    first: int
    last: int
    rows: int
    read: Callable[[list[str]], pa.Table]  # Takes the names of columns.


class Storage(Protocol):
    @property
    def names(self) -> list[str]: ...

    def schema(self, name: str) -> pa.Schema: ...

    def batches(self, name: str) -> list[Batch]:
        """A table's rows in order. No batch is empty."""


class MemoryStorage:
    def __init__(self, chunks: Iterable[Tables]) -> None:
        self._tables: dict[str, list[pa.Table]] = {}
        for chunk in chunks:
            for name, table in chunk.items():
                self._tables.setdefault(name, []).append(table)
        self.names = sorted(self._tables)

    def schema(self, name: str) -> pa.Schema:
        return self._tables[name][0].schema

    def batches(self, name: str) -> list[Batch]:
        return [
            Batch(rows["episode"][0].as_py(), rows["episode"][-1].as_py(), len(rows), rows.select)
            for rows in self._tables[name]
            if len(rows)
        ]


class ParquetStorage:
    def __init__(self, files: Mapping[str, Sequence[Location]]) -> None:
        self._files, self.names = files, sorted(files)

    def schema(self, name: str) -> pa.Schema:
        with _opened(self._files[name][0]) as parquet:
            return parquet.schema_arrow

    def batches(self, name: str) -> list[Batch]:
        return [batch for file in self._files[name] for batch in self._batches_in(file)]

    def _batches_in(self, file: Location) -> Iterator[Batch]:
        with _opened(file) as parquet:
            footer = parquet.metadata
            texts = [field.name for field in parquet.schema_arrow if field.type == pa.string()]
        texts = [name for name in texts if name not in _NEVER_REPEATED]
        groups = {n: footer.row_group(n) for n in range(footer.num_row_groups)}
        filled = [number for number, group in groups.items() if group.num_rows]
        numbers, rows, size = [], 0, 0
        for number in filled:
            numbers.append(number)
            rows, size = rows + groups[number].num_rows, size + groups[number].total_byte_size
            if rows >= _BATCH_ROWS or size >= _BATCH_BYTES or number == filled[-1]:
                # The first column is `episode`.
                first, last = (groups[n].column(0).statistics for n in (numbers[0], number))
                yield Batch(first.min, last.max, rows, partial(_read, file, numbers, texts))
                numbers, rows, size = [], 0, 0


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
