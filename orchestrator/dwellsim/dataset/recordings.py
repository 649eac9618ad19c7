"""A dataset's episodes as labelled recordings, like those of real homes."""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa

from dwellsim._base.errors import InputError
from dwellsim.dataset.reader import Dataset
from dwellsim.dataset.tables import Tables, with_plain_text
from dwellsim.recording import OTHER, Recording
from dwellsim.recording.labelling import labelled
from dwellsim.recording.labels import LabelSet
from dwellsim.recording.model import SENSOR_COLUMNS, run_numbers
from dwellsim.recording.spans import shared_labels

_COLUMNS = {
    "events": ["episode", "time", "sensor", "value"],
    "activities": ["episode", "resident", "activity", "start", "end", "room"],
    "sensors": ["episode", "sensor", "kind", "room", "object"],
    "episodes": ["episode", "personas"],
}


def episode_recordings(
    dataset: Dataset, labels: LabelSet | None, *, by_cause: bool = False
) -> Iterator[Recording]:
    """Each episode that has events, one at a time.

    With `by_cause`, an event has the `resident` who caused it, and that resident's own label.
    """
    wanted = _COLUMNS | {"events": _COLUMNS["events"] + ["resident", "activity"] * by_cause}
    for number in dataset.episodes:
        tables = {name: dataset.table(name, number, columns) for name, columns in wanted.items()}
        if len(tables["events"]):
            yield _recording(tables, labels)


def chunks_recording(chunks: Sequence[Tables], labels: LabelSet | None) -> Recording:
    """An episode straight from the simulator, without a folder in between."""
    tables = {}
    for name, columns in _COLUMNS.items():
        parts = [chunk[name].select(columns) for chunk in chunks if name in chunk]
        tables[name] = with_plain_text(pa.concat_tables(parts)).to_pandas()
    return _recording(tables, labels)


def _recording(tables: dict[str, pd.DataFrame], labels: LabelSet | None) -> Recording:
    people = json.loads(tables["episodes"]["personas"].iloc[0])
    residents = {person["name"]: f"R{number}" for number, person in enumerate(people, start=1)}
    spans = tables["activities"].fillna({"room": ""})
    spans["resident"] = spans["resident"].map(residents)
    sensors = tables["sensors"].rename(columns={"object": "place"})[SENSOR_COLUMNS].fillna("")
    recording = labelled(Recording(tables["events"], sensors, spans), labels)
    return _by_cause(recording, spans, residents) if "resident" in recording.events else recording


def _by_cause(recording: Recording, truth: pd.DataFrame, residents: dict[str, str]) -> Recording:
    """Events that nobody caused keep the home's shared label."""
    events = recording.events.fillna({"resident": ""})
    label = events["label"].where(events["resident"] == "", OTHER).to_numpy(object)
    times = events["time"].to_numpy("datetime64[ms]", copy=True)
    for name, number in residents.items():
        own = (events["resident"] == name).to_numpy()
        # A sensor's OFF can come after the end of the activity that caused it.
        for activity, spans in truth[truth["resident"] == number].groupby("activity"):
            rows = np.flatnonzero(
                own & (events["activity"] == activity).to_numpy(bool, False, False)
            )
            start, end = (spans[edge].to_numpy(times.dtype) for edge in ("start", "end"))
            cause = (np.searchsorted(start, times[rows], "right") - 1).clip(0)
            times[rows] = times[rows].clip(start[cause], end[cause] - np.timedelta64(1, "ms"))
        spans = recording.activities[recording.activities["resident"] == number]
        label[own] = shared_labels(times[own], spans)
    events = events.drop(columns="activity").assign(label=pd.array(label, "str"))
    return replace(recording, events=events.assign(segment=run_numbers(events["label"])))


def joined_recording(episodes: Iterable[Recording], max_events: int) -> Recording:
    """The first episodes as one. Where homes differ, each one's sensors get names of their own."""
    parts, events = [], 0
    for episode in episodes:
        parts.append(episode)
        if (events := events + len(episode.events)) >= max_events:
            break
    if not parts:
        raise InputError("the dataset holds no events")
    sensors = pd.concat(part.sensors for part in parts).drop_duplicates(ignore_index=True)
    if sensors["sensor"].duplicated().any():
        parts = [_prefixed(part, f"{number}:") for number, part in enumerate(parts)]
        sensors = pd.concat((part.sensors for part in parts), ignore_index=True)
    table = pd.concat((part.events for part in parts), ignore_index=True)
    table["segment"] = run_numbers(table["episode"], table["segment"])
    return Recording(table, sensors, pd.concat((p.activities for p in parts), ignore_index=True))


def _prefixed(part: Recording, prefix: str) -> Recording:
    events, sensors = (t.assign(sensor=prefix + t["sensor"]) for t in (part.events, part.sensors))
    return replace(part, events=events, sensors=sensors)
