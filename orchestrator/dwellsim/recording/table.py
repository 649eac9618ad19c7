"""CSV files with a header, as people save them: any separator, title rows, empty rows."""

import csv
import io
import re
from collections.abc import Collection, Iterator, Mapping
from itertools import chain, islice
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from dwellsim._base.errors import InputError
from dwellsim.recording.columns import blocks
from dwellsim.recording.names import words

HEADER_LINES = 20  # How far down the header may stand.

# For each column, the titles that it goes by, best first, as `words` spells them.
Titles = Mapping[str, tuple[str, ...]]

_ROWS_AT_ONCE = 50_000
_FAILED_FORMULAS = ["#N/A", "#REF!", "#VALUE!", "#NAME?", "#DIV/0!", "#NUM!", "#NULL!", "#SPILL!"]
_RULE = re.compile(r"[-:=\s]*")  # Such as the line under the header of a Markdown table.


def read_table(
    text: str, path: Path, titles: Titles, required: Collection[str]
) -> pd.DataFrame | None:
    """The known columns as trimmed text, indexed by line; None where no header has `required`."""
    lines = chain.from_iterable(map(io.StringIO, blocks(text)))
    for header_line, line in enumerate(islice(lines, HEADER_LINES), start=1):
        for separator in ",;\t|":
            start = line[: csv.field_size_limit()]
            header = next(csv.reader([start], delimiter=separator, skipinitialspace=True))
            columns = _known_columns(header, titles)
            if set(required) <= set(columns):
                rows = _rows(lines, path, separator, header_line, header)
                return pd.concat(_part(*some, len(header), columns, path) for some in rows)
    return None


def require_filled(table: pd.DataFrame, path: Path, *columns: str) -> None:
    for column in columns:
        if len(empty := table.index[table[column] == ""]):
            raise InputError(f"the {column} is missing", path, int(empty[0]))


def _known_columns(header: list[str], titles: Titles) -> dict[str, int]:
    spelled = [words(cell) for cell in header]
    return {
        name: spelled.index(found[0])
        for name, known in titles.items()
        if (found := [title for title in known if title in spelled])
    }


def _rows(
    lines: Iterator[str], path: Path, separator: str, header_line: int, header: list[str]
) -> Iterator[tuple[list[int], list[str]]]:
    """Some rows at a time: their lines, and all their cells in one list."""
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    width = len(header)
    numbers: list[int] = []
    cells: list[str] = []
    try:
        for row in reader:
            if row == header or (not (row and row[0][:1].isalnum()) and _says_nothing(row)):
                continue
            numbers.append(header_line + reader.line_num)
            if len(row) != width:
                if "".join(row[width:]).strip():
                    cause = f"has {len(row)} fields, but the header has {width}"
                    raise InputError(cause, path, numbers[-1])
                row = row[:width] + [""] * (width - len(row))
            cells += row
            if len(numbers) == _ROWS_AT_ONCE:
                yield numbers, cells
                numbers, cells = [], []
    except csv.Error as error:
        raise InputError(f"not valid CSV: {error}", path, header_line + reader.line_num) from None
    yield numbers, cells


def _says_nothing(row: list[str]) -> bool:
    """An empty row, a rule, a comment or a code fence. A sensor may be called #3."""
    if _RULE.fullmatch("".join(row)):
        return True
    if "".join(row[1:]).strip():
        return bool(re.match(r"#+ (?!\d+\s*$)", row[0]))
    return row[0].startswith(("#", "```")) and row[0].strip() not in _FAILED_FORMULAS


def _part(
    numbers: list[int], cells: list[str], width: int, columns: dict[str, int], path: Path
) -> pd.DataFrame:
    texts = {name: _tidy(pa.array(cells[at::width], pa.string())) for name, at in columns.items()}
    part: pd.DataFrame = pa.table(texts).to_pandas().set_axis(np.array(numbers, int))
    for name in part:
        if len(failed := part[name][part[name].isin(_FAILED_FORMULAS)]):
            cause = f"the {name} is missing: the cell says {failed.iloc[0]}"
            raise InputError(cause, path, int(failed.index[0]))
    return part


def _tidy(cells: pa.Array) -> pa.Array:
    cells = pc.utf8_trim_whitespace(cells)
    if pc.any(pc.starts_with(cells, "'")).as_py():
        # Our exports put an apostrophe before text that a spreadsheet would run as a formula.
        cells = pc.replace_substring_regex(cells, r"^'([=+\-@])", r"\1")
    return cells
