"""Tables with a header, as people save them: any separator, title rows, rules and empty rows."""

import csv
import io
import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping
from pathlib import Path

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
    return None if table is None else pick(table, match_titles(table, titles), path)


def find_table(
    text: str, path: Path, is_header: Callable[[list[str], list[str]], bool]
) -> pd.DataFrame | None:
    """Every column under its own title. `is_header` is given a line's cells and the next row's."""
    lines = [line[: csv.field_size_limit()] for line in text[:1_000_000].split("\n")[:300]]
    filled = [at for at, line in enumerate(lines) if not _NO_DATA.match(line)]
    for at, line in enumerate(lines[:HEADER_LINES]):
        below = [lines[later] for later in filled if later > at]
        headers = {separator: _split(line, separator) for separator in (*",;\t|", _ALIGNED)}
        fits = {
            separator: sum(len(_split(row, separator)) <= len(header) for row in below)
            * 2
            // (len(below) + 1)
            for separator, header in headers.items()
            if is_header(header, _split("".join(below[:1]), separator))
        }
        if fits:
            separator = max(fits, key=fits.__getitem__)
            body = "".join(text.split("\n", at + 1)[at + 1 :])
            return _parse(body, separator, headers[separator], at + 2, path)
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
    cells = [
        cell.strip()
        for cell in next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    ]
    return cells[: max((at + 1 for at, cell in enumerate(cells) if cell), default=0)]


def _parse(body: str, separator: str, header: list[str], first: int, path: Path) -> pd.DataFrame:
    if separator == _ALIGNED:
        body, separator = _GAP.sub("\t", re.sub(r"(?m)^[ \t]+", "", body)), "\t"
    # Arrow reads the rows of the usual width, and hands over the others.
    sample = csv.reader(io.StringIO(body[:100_000]), delimiter=separator)
    width = max(Counter(map(len, filter(None, sample))).most_common(1) or [(1, 0)])[0]
    odd: dict[int, list[str]] = {}

    def set_aside(row: pa.csv.InvalidRow) -> str:
        odd[first + row.number - 1] = _split(row.text.replace("\n", " ")[:100_000], separator)
        return "skip"

    names = list(map(str, range(width)))
    try:
        cells = pa.csv.read_csv(
            pa.py_buffer(body.encode() or b"\n"),
            pa.csv.ReadOptions(use_threads=False, column_names=names, block_size=1 << 24),
            pa.csv.ParseOptions(
                delimiter=separator,
                newlines_in_values=True,
                ignore_empty_lines=False,
                invalid_row_handler=set_aside,
            ),
            pa.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.large_string())),
        )
    except pa.ArrowInvalid as error:
        raise InputError(f"is not a valid table: {str(error)[:80]}", path) from None
    lines = np.arange(first, first + len(cells) + len(odd))
    if len(lines) <= body.count("\n", 0, -1):
        _require_closed_quotes(body, separator, first, path)
    texts = cells.columns
    if f'{separator} "' in body[:100_000]:  # Arrow sees a quote only right after the separator.
        texts = [pc.replace_substring_regex(own, r'^ +"(.*)" *$', r"\1") for own in texts]
    table: pd.DataFrame = pa.table(list(map(pc.ascii_trim_whitespace, texts)), names).to_pandas()
    table.index = pd.Index(np.delete(lines, np.array(list(odd), int) - first))
    if odd:
        rest = pd.DataFrame([dict(enumerate(cells)) for cells in odd.values()], list(odd))
        rest = rest.astype("str").rename(columns=str)
        table = pd.concat([table, rest]).sort_index()
    table = table.reindex(columns=list(map(str, range(max(len(header), table.shape[1], 2)))))
    table = _data_rows(table.astype("str").fillna(""), header)
    for line in table.index[(table.iloc[:, len(header) :] != "").any(axis="columns")]:
        count = np.flatnonzero(table.loc[line] != "")[-1] + 1
        raise InputError(f"has {count} fields, but the header has {len(header)}", path, line)
    titles = [
        title if title not in header[:at] else f"{title} {at + 1}"
        for at, title in enumerate(header)
    ]
    return table.iloc[:, : len(header)].set_axis(titles, axis="columns")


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
    doubtful = table[~first.str[:1].str.isalnum() | (first == header[0]) | (table["1"] == "")]
    rows = doubtful["0"].str.cat(doubtful.iloc[:, 1:], sep="\t").astype(object)
    is_junk = rows.str.match(_NO_DATA).astype(bool) | (rows.str.rstrip("\t") == "\t".join(header))
    return table.drop(rows.index[is_junk]) if is_junk.any() else table
