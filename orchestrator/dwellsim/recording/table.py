"""Tables with a header, as people save them: any separator, title rows, rules and empty rows."""

import csv
import io
import re
from collections.abc import Callable, Collection, Iterable, Mapping
from itertools import islice
from pathlib import Path
from statistics import mode

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from dwellsim._base.errors import InputError
from dwellsim.recording.columns import normalized
from dwellsim.recording.names import words

HEADER_LINES = 100  # How far down the header may stand.

# For each column, the titles that it goes by, best first, as `words` spells them.
Titles = Mapping[str, tuple[str, ...]]

_ALIGNED = "aligned"  # In place of a separator: columns that any number of tabs or spaces line up.
_CODED = pa.dictionary(pa.int32(), pa.string())
_GAP = re.compile(r" *[\t,;][ \t,;]*|  +")
_FAILED_FORMULAS = ["#N/A", "#REF!", "#VALUE!", "#NAME?", "#DIV/0!", "#NUM!", "#NULL!", "#SPILL!"]
# An empty row, a rule, a comment, a code fence or a count of rows. A sensor may be called #3.
_NO_DATA = re.compile(
    r"[-:=+|,;\s]*$|#+ (?!\d+\s*\t)|(#(?![A-Z/0]+[!?A])|```)[^\t]*\t*$"
    r"|(\(\d+ rows?\)|Length: \d+)\t*$"
)


def read_table(
    text: str, path: Path, titles: Titles, required: Collection[str]
) -> pd.DataFrame | None:
    """The known columns as trimmed text, indexed by line; None where no header has `required`."""
    text = normalized(text)
    table = find_table(text, path, lambda header, _: {*required} <= {*match_titles(header, titles)})
    return None if table is None else pick(table, match_titles(table, titles), path).astype("str")


def find_table(
    text: str, path: Path, is_header: Callable[[list[str], list[str]], bool]
) -> pd.DataFrame | None:
    """Every column under its own title. `is_header` is given a line's cells and the next row's.

    A column whose cells repeat is categorical.
    """
    lines = [line[: csv.field_size_limit()] for line in text[:1_000_000].split("\n")[:300]]
    filled = [at for at, line in enumerate(lines) if not _NO_DATA.match(line)]
    for at, line in enumerate(lines[:HEADER_LINES]):
        below = [lines[later] for later in filled if later > at]
        headers = {separator: _split(line, separator) for separator in (*",;\t|", _ALIGNED)}
        if fitting := [s for s in headers if is_header(headers[s], _split("".join(below[:1]), s))]:
            # Best is the first that leaves most rows no wider than the header.
            fits = [sum(len(_split(row, s)) <= len(headers[s]) for row in below) for s in fitting]
            separator = fitting[np.argmax(2 * np.array(fits) > len(below))]
            return _parse(text, at + 2, separator, headers[separator], path)
    return None


def match_titles(header: Iterable[object], titles: Titles) -> dict[str, str]:
    """The header's title for each known column that it has."""
    spelled = {words(str(title)): str(title) for title in reversed(list(header))}
    return {
        name: spelled[found[0]]
        for name, known in titles.items()
        if (found := [title for title in known if title in spelled])
    }


def pick(table: pd.DataFrame, columns: Mapping[str, str], path: Path) -> pd.DataFrame:
    """The columns with these titles, under our names for them."""
    picked = pd.DataFrame({name: table[title] for name, title in columns.items()}, table.index)
    for name, cells in picked.items():
        for line, cell in cells[cells.isin(_FAILED_FORMULAS)].items():
            raise InputError(f"the {name} is missing: the cell says {cell}", path, int(str(line)))
        if cells.str.startswith("'").any():
            # Our exports put an apostrophe before text that a spreadsheet would run as a formula.
            picked[name] = cells.str.replace(r"^'([=+\-@])", r"\1", regex=True)
    return picked


def require_filled(table: pd.DataFrame, path: Path, *columns: object) -> None:
    for column in map(str, columns):
        for line in table.index[table[column] == ""]:
            raise InputError(f"the {column} is missing", path, line)


def _split(line: str, separator: str) -> list[str]:
    """The cells, up to the last one that is filled."""
    if separator == _ALIGNED:
        line, separator = _GAP.sub("\t", line.strip()), "\t"
    cells = list(
        map(str.strip, next(csv.reader([line], delimiter=separator, skipinitialspace=True)))
    )
    return cells[: max((at + 1 for at, cell in enumerate(cells) if cell), default=0)]


def _parse(text: str, first: int, separator: str, header: list[str], path: Path) -> pd.DataFrame:
    """The rows from line `first` on."""
    if separator == _ALIGNED:
        text, separator = _GAP.sub("\t", re.sub(r"(?m)^[ \t]+", "", text)), "\t"
    start = sum(map(len, islice(io.StringIO(text[:1_000_000]), first - 1)))
    odd: dict[int, list[str]] = {}  # Arrow reads the rows of the usual width, and hands these over.

    def set_aside(row: pa.csv.InvalidRow) -> str:
        odd[first + row.number - 1] = _split(row.text.replace("\n", " ")[:100_000], separator)
        return "skip"

    types = _column_types(sample := text[start : start + 100_000], separator)
    try:
        cells = pa.csv.read_csv(
            pa.py_buffer(text.encode())[len(text[:start].encode()) :] or pa.py_buffer(b"\n"),
            pa.csv.ReadOptions(use_threads=False, column_names=list(types), block_size=1 << 24),
            pa.csv.ParseOptions(
                delimiter=separator,
                newlines_in_values=True,
                ignore_empty_lines=False,
                invalid_row_handler=set_aside,
            ),
            pa.csv.ConvertOptions(column_types=types),
        )
    except pa.ArrowInvalid as error:
        raise InputError(f"is not a valid table: {str(error)[:80]}", path) from None
    lines = pd.RangeIndex(first, first + len(cells) + len(odd))
    if len(lines) <= text.count("\n", start, -1):
        _require_closed_quotes(text[start:], separator, first, path)
    columns = [_trimmed(column, f'{separator} "' in sample) for column in cells.columns]
    table: pd.DataFrame = pa.table(columns, list(types)).to_pandas().set_axis(lines.drop(list(odd)))
    if odd := {line: row for line, row in odd.items() if not _NO_DATA.match("\t".join(row))}:
        rest = pd.DataFrame([dict(enumerate(row)) for row in odd.values()], list(odd), dtype="str")
        table = pd.concat([table.astype("str"), rest.rename(columns=str)]).sort_index().fillna("")
    table = table.assign(**{str(at): "" for at in range(table.shape[1], max(len(header), 2))})
    table = _data_rows(table, header)
    for line in table.index[(table.iloc[:, len(header) :] != "").any(axis="columns")]:
        count = np.flatnonzero(table.loc[line] != "")[-1] + 1
        raise InputError(f"has {count} fields, but the header has {len(header)}", path, line)
    titles = [f"{t} {at + 1}" if t in header[:at] else t for at, t in enumerate(header)]
    return table.iloc[:, : len(header)].set_axis(titles, axis="columns")


def _column_types(sample: str, separator: str) -> dict[str, pa.DataType]:
    """For the usual width of row. Cells that repeat take far less time and memory as codes."""
    rows = list(filter(None, csv.reader(io.StringIO(sample), delimiter=separator))) or [[""]]
    width = mode(map(len, rows))
    columns = zip(*(row for row in rows if len(row) == width), strict=True)
    types = [_CODED if 2 * len(set(own)) < len(own) else pa.large_string() for own in columns]
    return {str(number): kind for number, kind in enumerate(types)}


def _trimmed(cells: pa.ChunkedArray, unquote: bool) -> pa.ChunkedArray:
    if cells.type == _CODED:
        coded = cells.combine_chunks()
        return _trimmed(coded.dictionary, unquote).dictionary_encode().take(coded.indices)
    if unquote:  # Arrow sees a quote only right after the separator.
        cells = pc.replace_substring_regex(cells, r'^ +"(.*)" *$', r"\1")
    return pc.ascii_trim_whitespace(cells)


def _require_closed_quotes(body: str, separator: str, first: int, path: Path) -> None:
    """A cell may span lines, but a stray quote would swallow the rows after it."""
    reader, done = csv.reader(io.StringIO(body), delimiter=separator, strict=True), 0
    try:
        for _ in reader:
            done = reader.line_num
    except csv.Error:
        raise InputError("a quote is not closed", path, first + done) from None


def _data_rows(table: pd.DataFrame, header: list[str]) -> pd.DataFrame:
    first = table["0"]
    doubtful = table[first.str.match(r"[-:=+|,;#`(]|$") | (first == header[0]) | (table["1"] == "")]
    rows = pd.Series(map("\t".join, doubtful.to_numpy(object)), doubtful.index, object)
    is_junk = rows.str.match(_NO_DATA).astype(bool) | (rows.str.rstrip("\t") == "\t".join(header))
    return table.drop(rows.index[is_junk]) if is_junk.any() else table
