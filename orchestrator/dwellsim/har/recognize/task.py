"""A recording and a description, made ready for either method and for the scorer."""

import sys
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd

from dwellsim._base.errors import InputError
from dwellsim.dataset.reader import Dataset
from dwellsim.dataset.recordings import joined_recording
from dwellsim.har.recognize.description import Description
from dwellsim.har.recognize.scoring import true_spans
from dwellsim.har.recognize.stretches import DAY_SECONDS, Stretch, stretches_of
from dwellsim.recording import OTHER, Recording
from dwellsim.recording.labels import LabelSet

MOST_SENSORS = 300


@dataclass(frozen=True)
class Task:
    description: Description
    sensors: list[str]  # Those of the home that report, in its order.
    stretches: list[Stretch]  # They hold no label.
    truth: pd.DataFrame  # Empty if the recording has no label of the description's classes.
    causes: pd.Series | None  # Of a dataset's events: the resident's number, or NOBODY.
    remarks: list[str]  # On what the recording has and the description lacks.


def dataset_recording(dataset: Dataset, labels: LabelSet) -> Recording:
    """A simulated recording, whose events also have the `resident` who caused them."""
    recording = joined_recording(dataset.recordings(labels), sys.maxsize)
    causes = []
    for episode in recording.events["episode"].unique():
        names = pd.Index([person.name for person in dataset.episode(episode).people])
        causes.append(
            names.get_indexer(pd.Index(dataset.table("events", episode, ["resident"])["resident"]))
        )
    return replace(recording, events=recording.events.assign(resident=np.concatenate(causes)))


def prepare(
    recording: Recording, path: Path, description: Description, days: range | None = None
) -> Task:
    """`days` counts from 1, the day of the recording's first event."""
    if not recording.has_times:
        raise InputError("has no times, so it cannot have a timeline", path)
    events = recording.unlabelled().switching().events
    spelling = {sensor.name.lower(): sensor.name for sensor in description.home.sensors}
    exact = {name: name for name in spelling.values()}
    names = {n: exact.get(n) or spelling.get(n.lower()) for n in events["sensor"].unique()}
    sensors = [s.name for s in description.home.sensors if s.name in names.values()]
    if not sensors:
        example = f", such as {next(iter(names))!r}," if names else ""
        raise InputError(
            f"none of its on-off sensors{example} is in the home file; "
            "`dwellsim twin` writes one that fits a recording",
            path,
        )
    if len(sensors) > MOST_SENSORS:
        raise InputError(f"has {len(sensors)} on-off sensors; the limit is {MOST_SENSORS}", path)
    events = events.assign(sensor=events["sensor"].map(names)).dropna(subset="sensor")
    stretches = stretches_of(events, description.facts.separate_days)
    if days:
        stretches = _on_days(stretches, days, path)
    known = {*description.classes, *description.labels.classes}
    strays = {
        "sensors that the home lacks, ignored": {name for name in names if not names[name]},
        "labels of no known class, ignored": set(recording.activities["activity"]) - known,
    }
    remarks = [f"{what}: {', '.join(sorted(own)[:20])}" for what, own in strays.items() if own]
    truth = true_spans(recording, description)
    truth = truth[truth["activity"] != OTHER]
    return Task(description, sensors, stretches, truth, events.get("resident"), remarks)


def _on_days(stretches: list[Stretch], days: range, path: Path) -> list[Stretch]:
    day_zero = min(stretch.start for stretch in stretches) // DAY_SECONDS - 1
    start, end = (day_zero + days.start) * DAY_SECONDS, (day_zero + days.stop) * DAY_SECONDS
    kept = [s.cut(start, end) for s in stretches if s.start < end and s.end > start]
    if not kept:
        last = (max(stretch.end for stretch in stretches) - 1) // DAY_SECONDS - day_zero
        raise InputError(f"has nothing on those days; its last is day {last}", path)
    return kept
