"""Writing readings to disk as they are made."""

from collections.abc import Iterable
from itertools import chain
from pathlib import Path

import numpy as np
import pyarrow as pa
from pyarrow import csv, parquet

from dwellsim._base.files import replacing, without_formula
from dwellsim.wearable.imu import CHANNELS, Readings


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
