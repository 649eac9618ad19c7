"""Where annotators put the marks. They see sensor events, and not what the resident did."""

import numpy as np
import pandas as pd

from dwellsim._base.compiled import Array
from dwellsim.recording import ACTIVE_VALUES, OTHER, Recording
from dwellsim.recording.labels import LabelSet

_EARLY = np.timedelta64(3, "s")  # A sensor may see someone this long before an activity starts,
_LATE = np.timedelta64(10, "s")  # and this long after it ends.
_TICK = np.timedelta64(1, "ms")


def marked(spans: Array, episode: Recording, labels: LabelSet) -> Array:
    """The labelled spans, from classified records in order of resident and then time."""
    spans = spans.compress(spans["activity"] != OTHER)
    if not len(spans):
        return spans
    if labels.snap:
        _snap(spans, episode)
    spans = _joined(spans, labels.bridge)
    _leave_unfinished(spans, labels.unfinished)
    return spans


def _snap(spans: Array, episode: Recording) -> None:
    """From the first firing in the room to the last event there. With none, a span stays."""
    events, sensors = episode.events, episode.sensors
    times = events["time"].to_numpy("datetime64[ms]")
    active = events["value"].isin(ACTIVE_VALUES).to_numpy()
    codes, names = pd.factorize(events["sensor"])
    room_of = dict(zip(sensors["sensor"].tolist(), sensors["room"].tolist(), strict=True))
    rooms = np.array([room_of[name] for name in names.tolist()])
    groups = [
        (spans["room"] == room, np.flatnonzero((rooms == room)[codes])) for room in set(rooms)
    ]
    start, end = spans["start"], spans["end"]
    follows = np.append(False, spans["resident"][1:] == spans["resident"][:-1])
    earliest = np.where(follows, np.maximum(start - _EARLY, np.roll(end, 1)), start - _EARLY)
    for own, rows in groups:
        fired = np.append(times[rows[active[rows]]], end.max())
        first = fired[np.searchsorted(fired[:-1], earliest[own])]
        start[own] = np.where(first < end[own], first, start[own])
    latest = np.where(
        np.roll(follows, -1), np.minimum(end + _LATE, np.roll(start, -1)), end + _LATE
    )
    for own, rows in groups:
        seen = np.append(start.min() - _TICK, times[rows])
        last = seen[np.searchsorted(seen[1:], latest[own])]
        end[own] = np.where(last >= start[own], last + _TICK, end[own])


def _joined(spans: Array, bridge: float) -> Array:
    """Make one span of a resident's spans of one class that only a short pause parts."""
    before, after = spans[:-1], spans[1:]
    parted = (after["start"] - before["end"]) / np.timedelta64(1, "s") > bridge
    parted |= (after["resident"] != before["resident"]) | (after["activity"] != before["activity"])
    runs: Array = spans[np.append(True, parted)]
    runs["end"] = spans["end"][np.append(parted, True)]
    return runs


def _leave_unfinished(spans: Array, shares: dict[str, float]) -> None:
    # A hash of the start is the draw, so that an export needs no seed.
    draw = pd.util.hash_array(spans["start"].copy()) / 2.0**64
    for name, share in shares.items():
        cut = (spans["activity"] == name) & (draw < share)
        spans["end"][cut] = spans["start"][cut] + _TICK
