"""Millions of lines of text from columns that have few distinct values.

Each distinct value is spelled once, and Arrow copies those texts into place. That is ten times as
quick as pandas' `to_csv`.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from dwellsim._base.clock import DAY, SECOND
from dwellsim._base.compiled import Array
from dwellsim._base.files import without_formula
from dwellsim.recording.columns import coded, milliseconds

_LINES_AT_ONCE = 10_000  # Their text fits in the processor's cache.


class Field(NamedTuple):
    """A part of every line: line n has `texts[codes[n]]`, which ends with any separator."""

    codes: Array
    texts: pa.Array


def joined_lines(fields: Sequence[Field], cuts: Iterable[int]) -> Iterator[pa.Buffer]:
    """The text of the lines from each cut to the next."""
    merged = [fields[0]]
    for field in fields[1:]:
        # Copying a text costs the same whatever its length, so small neighbours become one field.
        (codes, texts), count = merged[-1], len(field.texts)
        if 20 * len(texts) * count < len(codes):
            first, second = np.divmod(np.arange(len(texts) * count), count)
            pairs = pc.binary_join_element_wise(texts.take(first), field.texts.take(second), "")
            merged[-1] = Field(codes.astype(np.int32) * count + field.codes, pairs)
        else:
            merged.append(field)
    texts = pa.concat_arrays([field.texts for field in merged])
    firsts = np.cumsum([0, *(len(field.texts) for field in merged[:-1])], dtype=np.int32)
    for start, stop in pairwise(cuts):
        columns = [f.codes[start:stop] + first for f, first in zip(merged, firsts, strict=True)]
        codes = np.stack(columns, axis=1, dtype=np.int32, casting="unsafe")
        yield text_buffer(pc.take(texts, codes.ravel(), boundscheck=False))


def text_buffer(texts: pa.Array) -> pa.Buffer:
    """The texts end to end, which is how Arrow holds them already."""
    _, offsets, data = texts.buffers()
    first, stop = np.frombuffer(offsets, np.int32)[[texts.offset, texts.offset + len(texts)]]
    return data[first:stop]


def text_field(column: pd.Series, end: str, spell: Callable[[str], str] = str) -> Field:
    codes, values = coded(column)
    return Field(codes, pa.array([spell(str(value)) + end for value in values], pa.string()))


def time_fields(times: pd.Series, between: str, end: str) -> list[Field]:
    """A date, `between`, the time of day to the millisecond, and `end`."""
    days = (clock := milliseconds(times)) // DAY  # `divmod` is several times as slow.
    clock = (clock - days * DAY).astype(np.int32)
    seconds, (codes, days) = clock // SECOND, _distinct(days)
    dates = pa.array([f"{day}{between}" for day in days.view("datetime64[D]")], pa.string())
    fractions = Field(clock - seconds * SECOND, _fractions(end))
    return [Field(codes, dates), Field(seconds, _seconds()), fractions]


def csv_bytes(table: pd.DataFrame, *, header: bool) -> bytes:
    return b"".join(csv_pieces(table, header=header))


def csv_pieces(table: pd.DataFrame, *, header: bool) -> Iterator[bytes | pa.Buffer]:
    yield (",".join(table.columns) + "\n").encode() * header
    ends = [","] * (len(table.columns) - 1) + ["\n"]
    cells = map(_csv_fields, (table[name] for name in table), ends)
    cuts = [*range(0, len(table), _LINES_AT_ONCE), len(table)]
    yield from joined_lines([field for fields in cells for field in fields], cuts)


def _csv_fields(column: pd.Series, end: str) -> list[Field]:
    if column.dtype.kind == "M":
        return time_fields(column, " ", end)
    if column.dtype.kind in "iuf":
        codes, numbers = _distinct(column.to_numpy())
        texts = pa.array(numbers, from_pandas=True).cast(pa.string()).fill_null("")
        return [Field(codes, pc.binary_join_element_wise(texts, end, ""))]
    if column.name == "value":  # It may be a negative number.
        return [text_field(column, end, _quoted)]
    return [text_field(column, end, lambda text: _quoted(without_formula(text)))]


def _distinct(numbers: Array) -> tuple[Array, Array]:
    """Each number's position in a table of them. Days and episodes are dense, and need no hash."""
    if numbers.dtype.kind == "i" and len(numbers) and np.ptp(numbers) < len(numbers):
        return numbers - numbers.min(), np.arange(numbers.min(), numbers.max() + 1)
    return pd.factorize(numbers, use_na_sentinel=False)


def _quoted(text: str) -> str:
    return '"' + text.replace('"', '""') + '"' if re.search(r'[",\r\n]', text) else text


@cache
def _seconds() -> pa.Array:
    return pa.array(np.arange(DAY // SECOND, dtype=np.int32)).cast(pa.time32("s")).cast(pa.string())


@cache
def _fractions(end: str) -> pa.Array:
    return pa.array([f".{number:03}{end}" for number in range(SECOND)])
