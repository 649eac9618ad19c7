"""From the events as a file has them to episodes with clean values, labels and sensors."""

import re
from pathlib import Path

import numpy as np
import pandas as pd

from dwellsim._base.errors import InputError
from dwellsim.recording.annotations import read_annotations
from dwellsim.recording.cleaning import clean_values, in_time_order, label_speller, oldest_first
from dwellsim.recording.columns import readings, recoded, spread
from dwellsim.recording.home_assistant import changes_only
from dwellsim.recording.model import OTHER, Recording, Repairs, no_activities, run_numbers
from dwellsim.recording.names import FINE_KINDS, kind_of_type
from dwellsim.recording.spans import spans_of_runs

_ABOUT = ["kind", "room", "place", "title"]
_TEXTS = ["sensor", "value", "label", "episode", "segment", "resident", *_ABOUT]
_LABEL_ROW = re.compile(r"(?i)(START|STOP) *: *(.+)")
_KIND_OF_VALUE = {"motion": "motion", "movement": "motion", "pressure": "pressure"}


def as_episodes(events: pd.DataFrame, path: Path, repairs: Repairs) -> list[Recording]:
    """`events` has `time`, `sensor` and `value`, and whichever other columns its format has."""
    for name in events.filter(_TEXTS):
        events[name] = recoded(events[name], label_speller() if name == "label" else str)
    for name in events.filter(["episode", "segment"]):
        _require_alike(events[name], path)
    if "kind" in events:
        events["kind"] = recoded(events["kind"], lambda text: kind_of_type(text, FINE_KINDS))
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


def _episode(events: pd.DataFrame, path: Path, repairs: Repairs) -> Recording:
    has_times = events["time"].notna().any()
    events = oldest_first(events, path, repairs) if has_times else events
    if "annotation" in events:  # Marks pair up in the order of the lines.
        goes_back = events["time"].diff() < pd.Timedelta(0)
        repairs.add_lines("lines out of time order", path, events.index[goes_back])
    else:
        events = _with_marks(in_time_order(events))
    spans = no_activities()
    if "annotation" in events:
        labels, spans = read_annotations(events["annotation"], events["time"], path, repairs)
        is_label = events["value"].str.match(_LABEL_ROW).astype(bool)
        events = events.assign(label=labels.array)[~is_label]
    elif "label" not in events:
        events = events.assign(label=spread([OTHER], np.zeros(len(events), np.intp), events.index))
    elif has_times:
        spans = _spans_by_resident(events)
    events = _told_apart(events)
    sensors, events = _stated_sensors(events), clean_values(events, path, repairs)
    events = changes_only(events, path, repairs) if "is_snapshot" in events else events
    return Recording(events, sensors, spans)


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


def _told_apart(events: pd.DataFrame) -> pd.DataFrame:
    """A name may stand for several sensors: a motion and a light sensor, or one in each room."""
    for column in events.filter(["kind", "room"]):
        codes, pairs = readings(events, str(column))
        table = pd.DataFrame(pairs, columns=["sensor", "word"]).assign(events=np.bincount(codes))
        table = table[table["word"] != ""].sort_values("events", ascending=False, kind="stable")
        # The busiest kind keeps the bare name. A name with a number is an id, wherever it is.
        is_shared = table["sensor"].duplicated(keep="first" if column == "kind" else False)
        if column == "room":
            is_shared &= ~table["sensor"].str.contains(r"\d")
        if shared := set(table.index[is_shared]):
            names = ["_".join(pair) if at in shared else pair[0] for at, pair in enumerate(pairs)]
            events = events.assign(sensor=spread(names, codes, events.index))
    return events


def _stated_sensors(events: pd.DataFrame) -> pd.DataFrame:
    """What the file says of each sensor, with "" for the rest. A value may say the kind."""
    about: dict[str, dict[str, str]] = {name: {} for name in sorted(events["sensor"].unique())}
    for column in events.filter([*_ABOUT, "value"]):
        for sensor, text in readings(events, str(column))[1]:
            if column == "value":
                text = _KIND_OF_VALUE.get(text.lower().removeprefix("no "), "")
            if text:
                about[sensor].setdefault("kind" if column == "value" else str(column), text)
    return pd.DataFrame(about.values(), list(about), _ABOUT).reset_index(names="sensor")
