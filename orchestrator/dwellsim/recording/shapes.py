"""Events from a table with a header: a row an event, a row an interval, or a column a sensor."""

import re
from collections.abc import Mapping
from pathlib import Path

import numpy as np
import pandas as pd

from dwellsim._base.errors import InputError, unknown
from dwellsim.recording import home_assistant
from dwellsim.recording.cleaning import OPPOSITE, STATES, is_value, spelled
from dwellsim.recording.columns import recoded
from dwellsim.recording.model import ACTIVE_VALUES, Repairs
from dwellsim.recording.names import words
from dwellsim.recording.table import find_table, match_titles, pick, require_filled
from dwellsim.recording.times import LOOKS_LIKE_TIME, parse_spans, parse_times, with_dates

_SENSOR = (
    "sensor",
    "sensor id",
    "entity id",
    "entity",
    "sensor name",
    "item name",
    "device",
    "device id",
    "device name",
    "name",
    "id",
    "object",
)
_TITLES = {
    "time": ("timestamp", "datetime", "date time", "time", "time stamp", "ts"),
    "date": ("date",),
    "start": ("start", "start time", "begin"),
    "end": ("end", "end time", "stop"),
    "sensor": _SENSOR,
    "value": ("value", "state", "message", "status", "reading", "val"),
    "label": ("label", "activity", "annotation"),
    "segment": ("segment", "segment id"),
    "episode": ("episode",),
    "resident": ("resident", "habitant", "inhabitant"),
    "kind": ("kind", "type", "sensor type", "device class", "attribute"),
    "room": ("room", "area", "location"),
    "place": ("place",),
    "note": ("note", "notes", "remark", "remarks", "comment", "comments"),  # Not used.
}
_ID_WORDS = {"id", "unit", "node", "channel", "code", "address"}
# In Ordonez's homes, the location is the object and the place is the room.
_ORDONEZ = {"sensor": ("location",), "kind": ("type",), "room": ("place",), "place": ("location",)}


def read_events(
    text: str, path: Path, named: Mapping[str, str], timezone: str | None, repairs: Repairs
) -> pd.DataFrame | None:
    """The events as written, with their times parsed; None where there is no header.

    `named` has the titles that the user gave for any of the columns.
    """
    if (table := find_table(text, path, _is_header)) is None:
        return None
    if table.empty:
        raise InputError("holds no events", path)
    if not named and home_assistant.is_history(table):
        return home_assistant.from_table(table, path, timezone, repairs)
    table, columns = _choose_columns(table, named, path)
    events = pick(table, columns, path)
    require_filled(events, path, *events.filter(["sensor", "episode", "segment"]))
    if "title" not in events and "sensor" in events and (names := legend(text)):
        events["title"] = events["sensor"].map(names).fillna("")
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
    if "sensor" in events:
        return events
    return _from_columns(events, table.drop(columns=list(columns.values())))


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


def _is_header(cells: list[str], below: list[str]) -> bool:
    is_data = (LOOKS_LIKE_TIME.search(cell) or cell in ("ON", "OFF") for cell in cells)
    if len(cells) < 2 or any(is_data):
        return False
    known = match_titles(cells, _TITLES).keys()
    if {"sensor", "value"} <= known or {"start", "end"} <= known:
        return len(below) != 1  # Or else single spaces part the rows, as in a CASAS log.
    is_as_wide = len(below) == len(cells) or (
        1 < len(below) < len(cells) and bool({"time", "date"} & known)
    )
    return is_as_wide and any(map(LOOKS_LIKE_TIME.search, below))


def _choose_columns(
    table: pd.DataFrame, named: Mapping[str, str], path: Path
) -> tuple[pd.DataFrame, dict[str, str]]:
    """The table without row numbers and empty columns, and the title of each column that we use."""
    titles = ", ".join(filter(None, map(str, table)))

    def ambiguous(cause: str, flag: str) -> InputError:
        return InputError(
            f"{cause}. Its columns are {titles}; name them as in --columns {flag}", path
        )

    given = {}
    for name, joined in named.items():
        if name not in _TITLES:
            raise InputError(f"--columns: {unknown('column', name, _TITLES)}")
        parts = []
        for title in [joined] if joined in table else joined.split("+"):
            if not (found := match_titles(table, {name: (words(title),)})):
                raise InputError(f"--columns: {unknown('title', title, map(str, table))}", path)
            parts.append(table[found[name]])
        given[name] = (
            parts[0].str.cat(parts[1:], sep="_" if name == "sensor" else " ")
            if parts[1:]
            else parts[0]
        )
    used = {words(title) for joined in named.values() for title in (joined, *joined.split("+"))}
    table = table[
        [t for t in table if words(str(t)) not in used and not _is_padding(table, str(t))]
    ]
    columns = match_titles(table, _TITLES)
    if "sensor" not in columns and len(ordonez := match_titles(table, _ORDONEZ)) == len(_ORDONEZ):
        columns |= ordonez
    table = table.assign(**{f"({name})": cells for name, cells in given.items()})
    columns |= {name: f"({name})" for name in given}
    if "end" not in columns or "start" not in columns:
        columns.pop("end", None)
        rest = [str(title) for title in table if title not in columns.values()]
        timed = [title for title in rest if LOOKS_LIKE_TIME.search(table[title].iloc[0])]
        timed = (
            [columns[name] for name in ("time", "start") if name in columns][:1]
            or timed
            or [columns[name] for name in ("date",) if name in columns]
        )
        if len(timed) > 1:
            raise ambiguous("several columns hold times", f"time={timed[0]}")
        columns.pop("start", None)
        columns |= dict(zip(["time"], timed, strict=False))
    rest = [str(title) for title in table if title not in columns.values()]
    if "sensor" not in columns:
        if "end" in columns and "label" in columns and not rest:
            raise InputError("has only activities; name the _Sensors file, or its folder", path)
        if not rest or "time" not in columns or columns.keys() & {"value", "end", "kind", "room"}:
            raise ambiguous("cannot tell which column names the sensor", "sensor=A+B,value=C")
        for title in rest:
            if _ID_WORDS & set(words(title).split()) or not _holds_values(table[title]):
                cause = f"cannot tell whether {title!r} names the sensor or is one itself"
                raise ambiguous(cause, f"sensor={title},value=C (or note={title} to skip it)")
        return table, columns
    for other in (title for title in rest if words(title) in _SENSOR and "sensor" not in given):
        if (table.groupby(columns["sensor"])[other].nunique() > 1).any():
            raise ambiguous(
                "two columns seem to name the sensor", f"sensor={other}+{columns['sensor']}"
            )
        if "name" in words(other):
            columns["title"] = other
    rivals = [
        title for title in rest if words(title) in ("state", "reading") and "value" not in given
    ]
    if "value" not in columns and len(rest) == 1 and _holds_values(table[rest[0]]):
        columns["value"] = rest[0]
    elif rivals or not columns.keys() & {"value", "end"}:
        raise ambiguous(
            "cannot tell which column holds the value", f"value={[*rivals, *rest, 'C'][0]}"
        )
    return table, columns


def _is_padding(table: pd.DataFrame, title: str) -> bool:
    """An empty column, or one that numbers the rows."""
    if words(title) in ("", "id", "index", "row", "no", "unnamed 0"):
        others = match_titles(table.columns.drop(title), _TITLES).keys()
        is_spare = words(title) != "id" or "sensor" in others or not others & {"value", "end"}
        if is_spare and table[title].is_unique and table[title].str.isdigit().all():
            return True
    return words(title) not in _SENSOR and bool((table[title] == "").all())


def _holds_values(cells: pd.Series) -> bool:
    counts = cells[:10_000].value_counts()
    return bool(
        counts[[is_value(text) or not spelled(text) for text in counts.index]].sum()
        >= 0.9 * counts.sum()
    )


def _from_intervals(table: pd.DataFrame) -> pd.DataFrame:
    """Each interval's two events stay in order even where it has no length."""
    bits = {"1": "ON", "0": "OFF"}
    opening = recoded(
        table.get("value", pd.Series("1", table.index)), lambda text: bits.get(text, spelled(text))
    ).astype("str")
    closing = opening.map({value: OPPOSITE[value] for value in ACTIVE_VALUES})
    events = pd.concat(
        [
            table.assign(time=table["start"], value=opening),
            table.assign(time=table["end"], value=closing),
        ]
    )
    events = events.iloc[np.argsort(np.tile(np.arange(len(table)), 2), kind="stable")]
    return events.dropna(subset="value").sort_values("time", kind="stable")


def _from_columns(rows: pd.DataFrame, cells: pd.DataFrame) -> pd.DataFrame:
    """An event for each change. The first row gives one only for what is active or a reading."""
    if rows["time"].is_monotonic_decreasing and not rows["time"].is_monotonic_increasing:
        rows, cells = rows[::-1], cells[::-1]
    parts = []
    for name, own in cells.items():
        own = own[own != ""]
        changes = own[own != own.shift()]
        states = [
            {"0": "OFF", "1": "ON"}.get(text.removesuffix(".0"), spelled(text))
            for text in changes.unique()
        ]
        if len(states) > 1 and set(states) <= set(STATES) and states[0] not in ACTIVE_VALUES:
            changes = changes.iloc[1:]
        parts.append(rows.loc[changes.index].assign(sensor=str(name), value=changes))
    return pd.concat(parts).sort_values("time", kind="stable")
