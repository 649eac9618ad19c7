"""Events in a CSV with a header: the segment table, Home Assistant's history, our own export."""

from pathlib import Path

import pandas as pd

from dwellsim._base.errors import InputError
from dwellsim.recording.cleaning import (
    clean_values,
    drop_repeated_blocks,
    in_time_order,
    label_speller,
)
from dwellsim.recording.columns import recoded
from dwellsim.recording.model import OTHER, Recording, Repairs, no_activities, run_numbers
from dwellsim.recording.names import FINE_KINDS
from dwellsim.recording.sensor_table import SENSOR_TITLES, describe_sensors
from dwellsim.recording.spans import spans_of_runs
from dwellsim.recording.table import read_table, require_filled
from dwellsim.recording.times import parse_times

_TITLES = {
    "sensor": SENSOR_TITLES,
    "value": ("value", "state", "message", "status", "reading"),
    "time": ("timestamp", "datetime", "date time", "last changed", "time", "last updated"),
    "date": ("date",),
    "label": ("label", "activity", "annotation"),
    "segment": ("segment", "segment id"),
    "episode": ("episode",),
    "resident": ("resident",),
    "kind": ("kind", "type", "device class"),
    "room": ("room", "area", "location"),
}


def read_plain(text: str, path: Path, repairs: Repairs, timezone: str | None) -> list[Recording]:
    """One recording for each episode in the file; none where it has no such header."""
    table = read_table(text, path, _TITLES, ["sensor", "value"])
    if table is None:
        return []
    if table.empty:
        raise InputError("holds no events", path)
    counters = [name for name in ("episode", "segment") if name in table]
    require_filled(table, path, "sensor", *counters)
    table["time"] = _times(table, path, timezone)
    for name in table.columns.difference(["time"]):
        table[name] = recoded(table[name], label_speller() if name == "label" else str)
    for name in counters:
        _require_alike(table[name], path)
    if "label" not in table:
        table["label"] = OTHER
    if "segment" in table:
        segments = run_numbers(table["segment"])
        if len(mixed := table.index[run_numbers(table["segment"], table["label"]) != segments]):
            raise InputError("the label changes inside a segment", path, int(mixed[0]))
    table = clean_values(table, path, repairs)
    if "episode" not in table or table["episode"].nunique() == 1:
        return [_episode(table, path, repairs)]
    episodes = table.groupby("episode", sort=False, observed=True)
    return [_episode(events, path, repairs) for _, events in episodes]


def _require_alike(column: pd.Series, path: Path) -> None:
    """One spoilt cell would otherwise be an episode or a segment of its own."""
    is_number = column.str.fullmatch(r"-?\d+(\.0*)?").astype(bool)
    if is_number.mean() > 0.5 and len(odd := column[~is_number]):
        cause = f"the {column.name} {odd.iloc[0][:60]!r} is not a whole number, as the others are"
        raise InputError(cause, path, int(odd.index[0]))


def _times(table: pd.DataFrame, path: Path, timezone: str | None) -> pd.Series:
    if "date" in table and "time" in table and table["time"].str.match(r"\d\d?:").any():
        return parse_times(table["date"] + " " + table["time"], path, timezone)
    if "time" in table or "date" in table:
        texts = table["time" if "time" in table else "date"]
        if texts.str.fullmatch(r"\d{4}-\d\d-\d\d").all():
            raise InputError(f"{texts.iloc[0]!r} has no time of day", path, int(texts.index[0]))
        return parse_times(texts, path, timezone)
    if "segment" not in table:
        raise InputError("needs a time column, or a segment column", path, 1)
    return pd.Series(pd.NaT, table.index, dtype="datetime64[us]")


def _episode(events: pd.DataFrame, path: Path, repairs: Repairs) -> Recording:
    sensors = describe_sensors(events[~events["sensor"].duplicated()], FINE_KINDS)
    if "kind" not in events:
        sensors["kind"] = ""
    if events["time"].isna().all():
        return Recording(events, sensors, no_activities())
    events = in_time_order(drop_repeated_blocks(events, path, repairs))
    if "resident" not in events or (events["resident"] == "").all():
        return Recording(events, sensors, spans_of_runs(events))
    people = events[events["resident"] != ""].groupby("resident", observed=True)
    spans = pd.concat(spans_of_runs(own).assign(resident=name) for name, own in people)
    return Recording(events, sensors, spans)
