"""Millions of lines of text from columns that have few distinct values.

Each distinct value is spelled once, and Arrow copies those texts into place. That is ten times as
quick as pandas' `to_csv`.
"""

import re
from collections.abc import Callable, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from dwellsim._base.clock import DAY, SECOND
from dwellsim._base.compiled import Array
from dwellsim._base.files import without_formula
from dwellsim.recording.columns import coded, milliseconds


class Field(NamedTuple):
    """A part of every line: line n has `texts[codes[n]]`, which ends with any separator."""

    codes: Array
    texts: pa.Array


class Lines:
    def __init__(self, fields: Sequence[Field]) -> None:
        self._texts = pa.concat_arrays([field.texts for field in fields])
        self._codes, first = np.empty((len(fields[0].codes), len(fields)), np.int32), 0
        for column, field in enumerate(fields):
            np.add(field.codes, np.int32(first), out=self._codes[:, column], casting="unsafe")
            first += len(field.texts)

    def text(self, start: int = 0, stop: int | None = None) -> pa.Buffer:
        return text_buffer(self._texts.take(self._codes[start:stop].ravel()))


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
    days, clock = np.divmod(milliseconds(times), DAY)
    seconds, fractions = np.divmod(clock.astype(np.int32), SECOND)
    codes, days = pd.factorize(days)
    dates = pa.array([f"{day}{between}" for day in days.view("datetime64[D]")], pa.string())
    return [Field(codes, dates), Field(seconds, _seconds()), Field(fractions, _fractions(end))]


def csv_bytes(table: pd.DataFrame, *, header: bool) -> bytes:
    titles = ",".join(table.columns) + "\n" if header else ""
    return titles.encode() + bytes(csv_lines(table).text())


def csv_lines(table: pd.DataFrame) -> Lines:
    ends = [","] * (len(table.columns) - 1) + ["\n"]
    cells = map(_csv_fields, (table[name] for name in table), ends)
    return Lines([field for fields in cells for field in fields])


def _csv_fields(column: pd.Series, end: str) -> list[Field]:
    if column.dtype.kind == "M":
        return time_fields(column, " ", end)
    if column.dtype.kind in "iuf":
        codes, numbers = pd.factorize(column, use_na_sentinel=False)
        texts = pa.array(numbers, from_pandas=True).cast(pa.string()).fill_null("")
        return [Field(codes, pc.binary_join_element_wise(texts, end, ""))]
    if column.name == "value":  # It may be a negative number.
        return [text_field(column, end, _quoted)]
    return [text_field(column, end, lambda text: _quoted(without_formula(text)))]


def _quoted(text: str) -> str:
    return '"' + text.replace('"', '""') + '"' if re.search(r'[",\r\n]', text) else text


@cache
def _seconds() -> pa.Array:
    return pa.array(np.arange(DAY // SECOND, dtype=np.int32)).cast(pa.time32("s")).cast(pa.string())


@cache
def _fractions(end: str) -> pa.Array:
    return pa.array([f".{number:03}{end}" for number in range(SECOND)])
