"""Readings as tables and files."""

from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa
from pyarrow import csv, parquet
from tqdm import tqdm

from dwellsim._base.files import PathLike, replacing, without_formula, writing
from dwellsim.wearable.imu import CHANNELS, Readings

if TYPE_CHECKING:
    import pandas as pd


class ImuSignal:
    """What a worn sensor reads. It is computed when it is used, a few minutes at a time.

    Iterating over it gives those parts as Arrow tables, so a signal may be larger than memory.
    """

    def __init__(
        self, tables: Callable[[], Iterator[pa.Table]], samples: float, source: PathLike | None
    ) -> None:
        self._tables, self._samples, self._source = tables, samples, source

    def __iter__(self) -> Iterator[pa.Table]:
        with tqdm(total=self._samples, unit_scale=True, delay=2, disable=None) as bar:
            for part in self._tables():
                yield part
                bar.update(len(part))

    def to_pandas(self) -> "pd.DataFrame":
        """Return the whole signal as one table."""
        frame: pd.DataFrame = pa.concat_tables(self).to_pandas()
        return frame

    def save(self, out: PathLike, force: bool = False) -> int:
        """Write the signal to a file.

        Args:
            out: Parquet if the name ends in .parquet, and CSV otherwise.
            force: Replace a file that dwellsim did not write, or that was edited.

        Returns:
            The number of samples.
        """
        with writing(out, reads=[self._source], force=force):
            return write(self, Path(out))


def table(readings: Readings) -> pa.Table:
    """Five decimals are finer than any wearable sensor resolves."""
    values = readings.values.T.round(5).astype(np.float32, order="C")
    return pa.table([readings.time.round(6), *values], names=["time", *CHANNELS])


def write(tables: Iterable[pa.Table], path: Path) -> int:
    """Write Parquet if the name ends in .parquet and CSV otherwise, and count the rows."""
    is_parquet = path.suffix.lower() == ".parquet"
    tables = iter(tables) if is_parquet else map(_without_formulas, tables)
    first = next(tables)
    with replacing(path) as staged, staged.open("wb") as file:
        if is_parquet:
            labels = [name for name in first.column_names if name not in ("time", *CHANNELS)]
            writer = parquet.ParquetWriter(file, first.schema, use_dictionary=labels)
        else:
            file.write(",".join(first.column_names).encode() + b"\n")
            options = csv.WriteOptions(include_header=False)
            writer = csv.CSVWriter(file, first.schema, write_options=options)
        with writer:
            rows = 0
            for part in chain([first], tables):
                writer.write_table(part)
                rows += len(part)
    return rows


def _without_formulas(table: pa.Table) -> pa.Table:
    for index, field in enumerate(table.schema):
        if pa.types.is_dictionary(field.type):
            labels = table[index].combine_chunks()
            names = pa.array(map(without_formula, labels.dictionary.to_pylist()), pa.string())
            table = table.set_column(index, field.name, names.take(labels.indices))
    return table
