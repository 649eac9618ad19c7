"""Timelines: who did what, and when.

A dataset's true activities, a recording's labels and a recogniser's output are all timelines. A
timeline is a table with a row for each span of time, which holds its start and not its end:

    episode     numbers each unbroken recording; most real homes have only episode 0
    resident    R1, R2 and so on, or a name
    activity    a class, or `no_data` where the sensors cannot tell
    start, end  local wall-clock times
    reason      why a recogniser said so, or ""
    confidence  from 0 to 1, or NaN
"""

from os import PathLike
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from dwellsim._base.errors import InputError
from dwellsim._base.files import read_text, write_file
from dwellsim.recording.lines import csv_bytes
from dwellsim.recording.table import Titles, read_table, require_filled
from dwellsim.recording.times import TIME_TITLES, parse_spans

Timeline: TypeAlias = pd.DataFrame

NO_DATA = "no_data"
MAX_MEGABYTES = 200
TIMELINE_COLUMNS = ["episode", "resident", "activity", "start", "end", "reason", "confidence"]
TITLES: Titles = {
    "episode": ("episode",),
    "resident": ("resident", "person", "subject", "habitant"),
    "activity": ("activity", "prediction", "predicted", "class", "label"),
    "start": (*TIME_TITLES["start"], "time", *TIME_TITLES["time"]),
    "end": TIME_TITLES["end"],
    "date": TIME_TITLES["date"],
    "reason": ("reason",),
    "confidence": ("confidence",),
}
_DEFAULTS: dict[str, Any] = {"episode": 0, "resident": "R1", "reason": "", "confidence": np.nan}
_TYPES = {"episode": "int64", "start": "M8[us]", "end": "M8[us]", "confidence": "float64"}


def as_timeline(spans: pd.DataFrame) -> Timeline:
    """A table with at least `activity`, `start` and `end`, in a timeline's columns and types."""
    if missing := {"activity", "start", "end"} - set(spans):
        raise InputError(f"a timeline needs the column {min(missing)}")
    spans = spans.assign(**{name: _DEFAULTS[name] for name in _DEFAULTS.keys() - set(spans)})
    return spans[TIMELINE_COLUMNS].astype(dict.fromkeys(TIMELINE_COLUMNS, "str") | _TYPES)


def read_timeline(
    path: str | PathLike[str] | Timeline, timezone: str | None = None, episode: int = 0
) -> Timeline:
    """Read a table of activities, such as the one that `recognize` writes.

    Args:
        path: A CSV file with the columns `activity`, `start` and `end`, and any of a timeline's
            others. Without `end`, each row holds until the resident's next. A DataFrame is only
            given the columns that it lacks.
        timezone: The home's, such as "Europe/Berlin". It is needed where times carry a zone.
        episode: The number for the rows of a table that has no `episode` column.

    Returns:
        A table of `episode`, `resident`, `activity`, `start`, `end`, `reason` and `confidence`.

    Example:
        >>> dwellsim.write_timeline(dwellsim.Dataset("homes").table("activities"), "truth.csv")
        >>> dwellsim.read_timeline("truth.csv")["activity"].iloc[0]
        'sleep'
    """
    if isinstance(path, pd.DataFrame):
        return as_timeline(path if "episode" in path else path.assign(episode=episode))
    file = Path(path)
    table = read_table(read_text(file, MAX_MEGABYTES), file, TITLES, ["activity", "start"])
    if table is None:
        raise InputError("needs a header with the columns activity, start and end", file, 1)
    if table.empty:
        raise InputError("lists no activities", file)
    rows = parse_rows(table, file, timezone)
    return with_ends(rows if "episode" in rows else rows.assign(episode=episode), file)


def parse_rows(table: pd.DataFrame, path: Path, timezone: str | None) -> pd.DataFrame:
    """Turn the texts that were read under `TITLES` into numbers and times."""
    require_filled(table, path, *table.filter(["episode", "resident", "activity", "start", "end"]))
    rows = table.assign(**parse_spans(table, path, timezone))
    for name in table.filter(["episode", "confidence"]):
        rows[name] = numbers = pd.to_numeric(table[name].str.replace(",", "."), errors="coerce")
        is_right = numbers % 1 == 0 if name == "episode" else numbers.between(0, 1)
        is_right |= table[name].str.lower().isin(["", "nan", "n/a", "na"]) & (name != "episode")
        for line, text in table[name][~is_right].items():
            wanted = "a whole number" if name == "episode" else "a number from 0 to 1"
            raise InputError(f"the {name} {text[:20]!r} is not {wanted}", path, int(str(line)))
    return rows


def with_ends(rows: pd.DataFrame, path: Path | None, last: pd.Series | None = None) -> Timeline:
    """Rows without an `end` hold until the resident's next, and the last ones until `last`."""
    if "end" not in rows:
        owners = list(rows.filter(["episode", "resident"]))
        ends = rows.sort_values("start", kind="stable").groupby(owners)["start"].shift(-1)
        rows = rows.assign(end=ends.fillna(rows["start"] if last is None else last))
    for line in rows.index[rows["end"] < rows["start"]]:
        raise InputError("the activity ends before it starts", path, line)
    return as_timeline(rows)


def write_timeline(timeline: Timeline, path: str | PathLike[str], force: bool = False) -> None:
    """Write a timeline as a CSV file, in time order.

    Args:
        timeline: A table with `activity`, `start` and `end`, and any of a timeline's other columns.
        path: The file to write.
        force: Replace a file that dwellsim did not write.

    Example:
        >>> dwellsim.write_timeline(dwellsim.read_recording("recording.csv").activities, "day.csv")
    """
    table = as_timeline(timeline).sort_values(["episode", "start", "resident"], ignore_index=True)
    table["confidence"] = table["confidence"].round(3).astype("str").fillna("")
    edges = table[["start", "end"]].to_numpy("M8[ms]")
    edges = edges if (edges != edges.astype("M8[s]")).any() else edges.astype("M8[s]")
    for name, times in zip(("start", "end"), edges.T, strict=True):
        table[name] = pd.Series(times.astype(str), dtype="str").str.replace("T", " ")
    write_file(path, csv_bytes(table, header=True), force)


def covering(spans: pd.DataFrame, times: NDArray[Any]) -> NDArray[np.intp]:
    """For each of the sorted times, the position of the span that holds it, or -1.

    Where spans overlap, the later one interrupts the earlier, which then goes on. Times are
    dates or numbers, like the spans' own.
    """
    starts, ends = (spans[edge].to_numpy(times.dtype) for edge in ("start", "end"))
    firsts, stops = np.searchsorted(times, starts), np.searchsorted(times, ends)
    found = np.full(len(times), -1)
    for row in np.lexsort((-ends.astype(np.int64), starts)):
        found[firsts[row] : stops[row]] = row
    return found


def runs(values: NDArray[Any], edges: NDArray[Any]) -> tuple[NDArray[Any], ...]:
    """The value, start and end of each run, where value n holds from edge n to edge n + 1."""
    firsts = np.flatnonzero(np.append(True, values[1:] != values[:-1])[: len(values)])
    return values[firsts], edges[firsts], edges[np.append(firsts, len(values))[1:]]


def without_overlaps(spans: pd.DataFrame) -> pd.DataFrame:
    """One resident's spans, cut where they are interrupted."""
    edges = np.unique(spans[["start", "end"]].to_numpy())
    rows, starts, ends = runs(covering(spans, edges[:-1]), edges)
    kept = rows >= 0
    return spans.iloc[rows[kept]].assign(start=starts[kept], end=ends[kept])
