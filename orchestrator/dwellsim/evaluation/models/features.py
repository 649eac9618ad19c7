"""A row of numbers for each segment. No feature reads a label."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from dwellsim.evaluation.folds import Indices
from dwellsim.recording import IDLE_VALUES, Recording

Matrix = NDArray[np.float32]

_EDGE_EVENTS = 4
_OPENING_EVENTS = 10
_CONTEXT_EVENTS = (6, 40)


def segment_labels(recording: Recording) -> NDArray[np.str_]:
    return recording.events.groupby("segment")["label"].first().to_numpy(str)


@dataclass(frozen=True)
class Layout:
    """The columns that one home's features have. Events of other sensors count only as events."""

    sensors: tuple[str, ...]
    rooms: tuple[str, ...]  # Of each sensor.
    timed: bool

    @classmethod
    def of(cls, recording: Recording) -> "Layout":
        sensors = recording.sensors
        return cls(tuple(sensors["sensor"]), tuple(sensors["room"]), recording.has_times)


class _Stream:
    """The events as arrays of codes, with where each segment and its episode start and stop."""

    def __init__(self, recording: Recording, layout: Layout) -> None:
        events = recording.events
        self.sensor = pd.Index(layout.sensors).get_indexer(pd.Index(events["sensor"])) + 1
        rooms = np.append(0, pd.factorize(np.array(layout.rooms))[0] + 1)
        self.room = rooms[self.sensor]
        self.sensors, self.rooms = len(rooms), int(rooms.max()) + 1
        self.active = ~events["value"].isin(IDLE_VALUES).to_numpy()
        self.segment = events["segment"].to_numpy()
        self.start = np.flatnonzero(np.diff(self.segment, prepend=-1))
        self.stop = np.append(self.start[1:], len(events))
        self.length = self.stop - self.start
        episode = events["episode"].to_numpy()
        episode_start = np.flatnonzero(np.diff(episode, prepend=-1))
        within = np.searchsorted(episode_start, self.start, side="right") - 1
        self.earliest = episode_start[within]
        self.latest = np.append(episode_start[1:], len(events))[within]
        self.seconds = events["time"].to_numpy("datetime64[ms]").astype(np.int64) / 1e3

    def totals(
        self, codes: Indices, width: int, weights: NDArray[np.floating] | None = None
    ) -> Matrix:
        cells = np.bincount(self.segment * width + codes, weights, len(self.start) * width)
        return cells.reshape(-1, width).astype(np.float32)

    def shares(
        self, codes: Indices, width: int, weights: NDArray[np.floating] | None = None
    ) -> Matrix:
        return _normalised(self.totals(codes, width, weights))

    def window(self, codes: Indices, width: int, first: Indices, stop: Indices) -> Matrix:
        """Each code's share of the events from `first` to `stop`, a short way from each segment."""
        first, stop = np.maximum(first, self.earliest), np.minimum(stop, self.latest)
        counts = np.zeros((len(first), width), dtype=np.float32)
        for step in range(int((stop - first).max())):
            rows = np.flatnonzero(first + step < stop)
            counts[rows, codes[first[rows] + step]] += 1
        return _normalised(counts)


def _normalised(counts: Matrix) -> Matrix:
    shares: Matrix = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1e-9)
    return shares


def casas_features(recording: Recording, layout: Layout) -> Matrix:
    """The control's features: each sensor's share, the length, and the time and duration."""
    stream = _Stream(recording, layout)
    parts = [stream.shares(stream.sensor, stream.sensors), np.log(stream.length)]
    if layout.timed:
        first, last = stream.seconds[stream.start], stream.seconds[stream.stop - 1]
        parts += [first % 86_400 / 3600, np.log1p(last - first)]
    return np.column_stack(parts).astype(np.float32)


@dataclass(frozen=True)
class Features:
    rows: Matrix
    portable: int  # The first columns, which mean much the same in simulated and real data.
    weights: Matrix  # For distances, so that a wide group of columns does not drown a narrow one.


def default_features(recording: Recording, layout: Layout) -> Features:
    stream = _Stream(recording, layout)
    portable = _portable_groups(stream) + (_time_groups(stream) if layout.timed else [])
    groups = portable + _annotation_groups(stream)
    widths = np.array([group.shape[1] for group in groups])
    weights = np.repeat(widths**-0.25, widths).astype(np.float32)
    return Features(
        np.hstack(groups, dtype=np.float32), int(widths[: len(portable)].sum()), weights
    )


def _portable_groups(s: _Stream) -> list[Matrix]:
    """Which sensors and rooms are active, the rooms around it, and the shares of ON and OFF."""
    counts = [s.totals(s.sensor, s.sensors), s.totals(s.room, s.rooms)]
    firing = s.shares(s.active.astype(np.int64), 2)
    context = [
        np.hstack(
            [
                s.window(s.room, s.rooms, s.start - reach, s.start),
                s.window(s.room, s.rooms, s.stop, s.stop + reach),
            ]
        )
        for reach in _CONTEXT_EVENTS
    ]
    return [*(np.sqrt(_normalised(c)) for c in counts), *map(np.log1p, counts), *context, firing]


def _annotation_groups(s: _Stream) -> list[Matrix]:
    """A segment's length, variety, edges and neighbours, which depend on who did the labelling."""
    by_sensor, by_room = s.shares(s.sensor, s.sensors), s.shares(s.room, s.rooms)
    moved = [np.diff(codes, prepend=-1) != 0 for codes in (s.sensor, s.room)]
    variety = [
        np.log(s.length),
        (by_sensor > 0).sum(axis=1),
        (by_room > 0).sum(axis=1),
        by_sensor.max(axis=1),
        by_room.max(axis=1),
        -(by_sensor * np.log(by_sensor + 1e-9)).sum(axis=1),
        *(np.add.reduceat(flags, s.start) / s.length for flags in moved),
        s.active[s.start],
        s.active[s.stop - 1],
    ]
    edges = [
        s.window(s.room, s.rooms, s.start, np.minimum(s.start + _EDGE_EVENTS, s.stop)),
        s.window(s.room, s.rooms, np.maximum(s.stop - _EDGE_EVENTS, s.start), s.stop),
    ]
    opening = s.window(s.sensor, s.sensors, s.start, np.minimum(s.start + _OPENING_EVENTS, s.stop))
    return [
        np.column_stack(variety),
        np.hstack(edges),
        np.sqrt(opening),
        np.sqrt(s.window(s.sensor, s.sensors, s.start - _CONTEXT_EVENTS[-1], s.start)),
        np.log(np.column_stack([np.roll(s.length, 1), np.roll(s.length, -1)])),
        np.sqrt(np.hstack([np.roll(by_room, 1, axis=0), np.roll(by_room, -1, axis=0)])),
    ]


def _time_groups(s: _Stream) -> list[Matrix]:
    first, last = s.seconds[s.start], s.seconds[s.stop - 1]
    pause = np.diff(s.seconds, append=s.seconds[-1]).clip(min=0)  # After each event.
    pause[s.latest - 1] = 0
    inner = pause.copy()
    inner[s.stop - 1] = 0
    angles = [2 * np.pi * moment / 86_400 for moment in (first, last)]
    durations = [
        last - first,
        np.maximum.reduceat(inner, s.start),
        (last - first) / s.length,
        pause[s.start - 1],
        pause[s.stop - 1],
    ]
    clock = [first % 86_400 / 3600, *(turn(a) for a in angles for turn in (np.sin, np.cos))]
    dwell = np.sqrt(s.shares(s.sensor, s.sensors, inner))
    return [np.column_stack(clock), np.log1p(np.column_stack(durations)), dwell]
