"""Events from a table with a header: a row an event, a row an interval, or a column a sensor."""

import re
from pathlib import Path

import numpy as np
import pandas as pd

from dwellsim._base.errors import InputError
from dwellsim.recording.cleaning import OPPOSITE, STATES, spelled
from dwellsim.recording.columns import recoded
from dwellsim.recording.formats.header import Header
from dwellsim.recording.model import ACTIVE_VALUES, Repairs
from dwellsim.recording.table import pick, require_filled
from dwellsim.recording.times import parse_spans, parse_times, with_dates

_BITS = {"0": "OFF", "1": "ON"}


def table_events(
    header: Header, names: dict[str, str], path: Path, timezone: str | None, repairs: Repairs
) -> pd.DataFrame:
    """The events as written, with their times parsed. `names` is the file's `legend`."""
    events = pick(header.table, header.titles, path)
    require_filled(events, path, *events.filter(["sensor", "episode", "segment"]))
    if "title" not in events and "sensor" in events and names:
        events["title"] = recoded(events["sensor"], lambda name: names.get(name, ""))
    if "end" in events:
        return _from_intervals(read_intervals(events, path, timezone, repairs))
    if "time" in events:
        texts = with_dates(events, "time")
        if texts[:100].str.fullmatch(r"\d{4}-\d\d-\d\d").all():
            raise InputError(f"{texts.iloc[0]!r} has no time of day", path, texts.index[0])
        events["time"] = parse_times(texts, path, timezone, repairs)
    elif "segment" in events:
        events["time"] = pd.Series(pd.NaT, events.index, "M8[us]")
    else:
        raise InputError("needs a time column, or a segment column", path, 1)
    return events if "sensor" in events else _from_columns(events, header.table[header.rest])


def read_intervals(
    table: pd.DataFrame, path: Path, timezone: str | None, repairs: Repairs
) -> pd.DataFrame:
    table = table.assign(**parse_spans(table, path, timezone))
    backward = table["end"] < table["start"]
    repairs.add_lines("intervals that end before they start dropped", path, table.index[backward])
    return table[~backward].sort_values("start", kind="stable")


def legend(text: str) -> dict[str, str]:
    """What the ids stand for, where lines above the header say so, as in van Kasteren's files."""
    return dict(re.findall(r"(?m)^[ \t]*\[? *(\d+)[\]:][ \t]+'(.+)'", text[:20_000]))


def _state(text: str) -> str:
    return _BITS.get(text.removesuffix(".0"), spelled(text))


def _from_intervals(table: pd.DataFrame) -> pd.DataFrame:
    """Each interval's two events stay in order even where it has no length."""
    opening = recoded(table.get("value", pd.Series("1", table.index)), _state).astype("str")
    closing = opening.map({value: OPPOSITE[value] for value in ACTIVE_VALUES})
    starts = table.assign(time=table["start"], value=opening)
    events = pd.concat([starts, table.assign(time=table["end"], value=closing)])
    events = events.iloc[np.argsort(np.tile(np.arange(len(table)), 2), kind="stable")]
    return events.dropna(subset="value").sort_values("time", kind="stable")


def _from_columns(rows: pd.DataFrame, cells: pd.DataFrame) -> pd.DataFrame:
    """An event for each change. The first row gives one only for what is active or a reading."""
    if rows["time"].is_monotonic_decreasing and not rows["time"].is_monotonic_increasing:
        rows, cells = rows[::-1], cells[::-1]
    parts = []
    for name, own in cells.items():
        own = own[own != ""]
        changes = own[own != own.shift()].astype("str")
        states = list(map(_state, changes.unique()))
        if len(states) > 1 and set(states) <= set(STATES) and states[0] not in ACTIVE_VALUES:
            changes = changes.iloc[1:]
        parts.append(rows.loc[changes.index].assign(sensor=str(name), value=changes))
    return pd.concat(parts).sort_values("time", kind="stable")
