"""From the events as a file has them to episodes that are in time order and labelled."""

import re
from pathlib import Path

import numpy as np
import pandas as pd

from dwellsim._base.errors import InputError
from dwellsim.recording.cleaning import label_speller, oldest_first
from dwellsim.recording.columns import recoded, spread
from dwellsim.recording.formats.annotations import read_annotations
from dwellsim.recording.model import OTHER, Log, Repairs, no_activities, run_numbers
from dwellsim.recording.spans import spans_of_runs

_LABEL_ROW = re.compile(r"(?i)(START|STOP) *: *(.+)")


def as_episodes(events: pd.DataFrame, path: Path, repairs: Repairs) -> list[Log]:
    """`events` has `time`, `sensor` and `value`, and whichever other columns its format has."""
    for name in events.filter(["sensor", "value", "label", "episode", "segment", "resident"]):
        events[name] = recoded(events[name], label_speller() if name == "label" else str)
    for name in events.filter(["episode", "segment"]):
        _require_alike(events[name], path)
    if "segment" in events and "label" in events:
        segments = run_numbers(events["segment"])
        for line in events.index[run_numbers(events["segment"], events["label"]) != segments]:
            raise InputError("the label changes inside a segment", path, line)
    if "episode" not in events or events["episode"].nunique() == 1:
        return [_episode(events, path, repairs)]
    return [_episode(own, path, repairs) for _, own in events.groupby("episode", sort=False)]


def _require_alike(column: pd.Series, path: Path) -> None:
    """One spoilt cell would otherwise be an episode or a segment of its own."""
    is_number = column.str.fullmatch(r"-?\d+(\.0*)?").astype(bool)
    if is_number.mean() > 0.5 and len(odd := column[~is_number]):
        cause = f"the {column.name} {odd.iloc[0][:60]!r} is not a whole number, as the others are"
        raise InputError(cause, path, int(odd.index[0]))


def _episode(events: pd.DataFrame, path: Path, repairs: Repairs) -> Log:
    has_times = events["time"].notna().any()
    events = oldest_first(events, path, repairs) if has_times else events
    if "annotation" in events:  # Marks pair up in the order of the lines.
        goes_back = events["time"].diff() < pd.Timedelta(0)
        repairs.add_lines("lines out of time order", path, events.index[goes_back])
    else:
        events = _with_marks(_in_time_order(events))
    spans = no_activities()
    if "annotation" in events:
        labels, spans = read_annotations(events["annotation"], events["time"], path, repairs)
        is_label = events["value"].str.match(_LABEL_ROW).astype(bool)
        events = _in_time_order(events.assign(label=labels.array)[~is_label])
    elif "label" not in events:
        events = events.assign(label=spread([OTHER], np.zeros(len(events), np.intp), events.index))
    elif has_times:
        spans = _spans_by_resident(events)
    return Log(path, events, spans)


def _in_time_order(events: pd.DataFrame) -> pd.DataFrame:
    """Sorting copies every column, so it is done only where it is needed."""
    is_sorted = not (np.diff(events["time"]) < np.timedelta64(0)).any()
    return events if is_sorted else events.sort_values("time", kind="stable")


def _with_marks(events: pd.DataFrame) -> pd.DataFrame:
    """Labels given by START and STOP rows, as in Orange4Home, or by marks in the label column."""
    if any(map(_mark, events["value"].cat.categories)):
        return events.assign(annotation=recoded(events["value"], _mark))
    labels: list[str] = list(events["label"].cat.categories) if "label" in events else []
    if any(re.search(r'(?i)[ ="]begin"?$', label) for label in labels):
        return events.assign(annotation=recoded(events["label"], lambda t: t.replace('"', "")))
    return events


def _mark(value: str) -> str:
    row = _LABEL_ROW.fullmatch(value)
    return f"{row[2]} {'begin' if row[1].upper() == 'START' else 'end'}" if row else ""


def _spans_by_resident(events: pd.DataFrame) -> pd.DataFrame:
    # A late OFF may carry the label of what set the sensor off, and so starts no run.
    is_own = (events.get("resident", "") != "") & (events["value"] != "OFF")
    if not is_own.any():
        return spans_of_runs(events)
    people = events.loc[is_own, ["time", "label", "resident"]].groupby("resident")
    return pd.concat(spans_of_runs(own).assign(resident=name) for name, own in people)
