"""Sensor events as windows of features, with the same columns for every home, real or simulated."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd

from dwellsim._base.clock import DAY, SECOND
from dwellsim._base.compiled import Array
from dwellsim._base.errors import InputError, unknown
from dwellsim.recording.columns import coded, recoded, sensor_states
from dwellsim.recording.labels import LabelSet, activity_like
from dwellsim.recording.model import OTHER, Recording
from dwellsim.recording.spans import LabelLookup
from dwellsim.recording.window_features import Features

_log = logging.getLogger(__name__)

_AT_ONCE = 2048  # Windows. Their features fit in the processor's cache.
_ARRAYS = ("X", "targets", "groups", "times")


@dataclass(frozen=True)
class Windows:
    """Windows of sensor events for a model to learn from. It unpacks as `X, y, groups`.

    `X` has four columns for each channel. The channels are the whole home, each type of room, and
    each kind of sensor in each type of room, so they are the same in every home.

    - `firings` is the square root of the number of activations in the window.
    - `share` is the channel's part of the home's activations in the last ten minutes or so.
    - `recency` falls from 1 to a half in the five minutes after the channel's last event.
    - `last` is 1 if the home's last event was in the channel, and a half if its own came 30
      seconds before that. Through a long silence it says where someone was last seen.

    With `sensors`, the channels are the home and each named sensor, and a fifth column, `on`, says
    whether it is active. Two last columns give the time of day. Nothing looks past the window's
    end. Readings that are numbers are left out. In a recording without times, the columns that need
    them are NaN.

    Attributes:
        X: A row of float32 features for each window.
        y: Each window's class name: at the middle of a time slot, or of a window's last event.
        groups: For cross-validation: a dataset's episode, or a recording's day from 0. A recording
            without times is cut into tenths.
        times: When each window ends.
        columns: The names of the columns of `X`, such as "kitchen.motion.firings".
        classes: The names that `y` may hold, with "Other" first. With a label set they are the
            same for every home.
        targets: `y` as positions in `classes`, which is what PyTorch's losses take.
    """

    X: Array
    targets: Array
    groups: Array
    times: Array
    columns: tuple[str, ...]
    classes: tuple[str, ...]

    @property
    def y(self) -> Array:
        names: Array = np.array(self.classes, object)[self.targets]
        return names

    def __iter__(self) -> Iterator[Array]:
        return iter((self.X, self.y, self.groups))


@dataclass(frozen=True)
class Windowing:
    """How to cut windows. `Dataset.windows` describes the settings."""

    names: Sequence[str]  # Of the classes.
    seconds: float | None = None
    events: int | None = None
    step: float | None = None
    resident: str | None = None
    sensors: Sequence[str] | None = None

    def __post_init__(self) -> None:
        if self.seconds is not None and self.events is not None:
            raise InputError("give either seconds or events, not both")
        for name in ("seconds", "events", "step"):
            if (value := getattr(self, name)) is None:
                continue
            if self.events is not None:
                _require_count(name, value)
            elif not 0.001 <= value <= 1e7:
                raise InputError(f"{name}: should be from 0.001 to 10,000,000, not {value}")

    @cached_property
    def classes(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys([OTHER, *self.names]))

    @property
    def size_and_step(self) -> tuple[int, int]:
        """In events, or in milliseconds."""
        size, unit = (self.events, 1) if self.events else (self.seconds or 60, SECOND)
        return round(size * unit), round((self.step or size) * unit)


def windows(
    episodes: Iterable[tuple[int | None, Iterable[Recording]]],
    windowing: Windowing,
    batch_size: int | None,
) -> Windows | Iterator[Windows]:
    """The windows of episodes, each a group's number and chunks of events. None groups by day."""
    if batch_size is not None:
        _require_count("batch_size", batch_size)
    parts = (part for group, chunks in episodes for part in _of_episode(chunks, group, windowing))
    if batch_size:
        return _in_batches(parts, batch_size)
    if found := list(parts):
        return _joined(found)
    raise InputError("there are too few on-off events for one window")


def in_classes(recording: Recording, labels: LabelSet | None) -> tuple[Recording, list[str]]:
    """A real recording with its labels in a set's classes, and the names of the classes."""
    events, spans = recording.events, recording.activities
    events = events if "label" in events else events.assign(label=OTHER)
    found = sorted({*events["label"].unique(), *spans["activity"].unique()})
    if labels is None:
        return recording, found
    renamed = {name: labels.class_of(name) for name in found}
    strange = [name for name, own in renamed.items() if own not in (OTHER, *labels.names)]
    renamed |= {name: _nearest_class(name, labels) for name in strange}
    if strange:
        listed = ", ".join(f"{name} as {renamed[name]}" for name in strange)
        _log.warning("These labels are not in the label set, and were taken so: %s", listed)
    events = events.assign(label=recoded(events["label"], renamed.__getitem__))
    spans = spans.assign(activity=spans["activity"].map(renamed))
    return replace(recording, events=events, activities=spans), labels.names


def _nearest_class(label: str, labels: LabelSet) -> str:
    like = [activity_like(label)]
    taking = (name for name, rules in labels.classes.items() if any(r.among(like) for r in rules))
    return labels.merged.get(next(taking, OTHER), OTHER)


def recording_windows(
    recording: Recording, windowing: Windowing, batch_size: int | None
) -> Windows | Iterator[Windows]:
    if not recording.has_times and (windowing.resident or not windowing.events):
        raise InputError("this recording has no times, so give events=N, and no resident")
    known = recording.sensors["sensor"].tolist()
    if windowing.sensors and not {*windowing.sensors} & {*known}:
        raise InputError(unknown("sensor", windowing.sensors[0], known))
    spans = recording.activities
    episodes = [
        (None, [replace(recording, events=events, activities=spans[spans["episode"] == number])])
        for number, events in recording.events.groupby("episode")
    ]
    return windows(episodes, windowing, batch_size)


def _of_episode(
    chunks: Iterable[Recording], group: int | None, windowing: Windowing
) -> Iterator[Windows]:
    first = next(chunks := iter(chunks))
    features, labels = Features(first, windowing.sensors), _labels(first, windowing)
    names, classes = first.sensors["sensor"].tolist(), windowing.classes
    switches = (_switches(chunk.events, names, classes) for chunk in chain([first], chunks))
    first_day = None
    for events, firsts, stops, ends in _cuts(switches, windowing, features):
        first_day = events[0, 0] // DAY if first_day is None else first_day
        moments = ends if windowing.events else ends - windowing.size_and_step[0] // 2
        targets = labels.codes(moments) if labels else events[3, stops - 1]
        if group is not None:
            groups = np.full(len(ends), group)
        elif first.has_times:
            groups = (moments // DAY - first_day).clip(0)
        else:
            groups = 10 * firsts // events.shape[1]
        X, times = features.of(events, firsts, stops, ends), ends.view("datetime64[ms]")
        yield Windows(X, targets.astype(np.int64), groups, times, features.columns, classes)


def _cuts(
    chunks: Iterable[Array], windowing: Windowing, features: Features
) -> Iterator[tuple[Array, Array, Array, Array]]:
    """Events, and for some windows in them the first row, the row after the last, and the end.

    Only the events that a later window or `features` needs are held from one chunk to the next.
    """
    (size, step), by_time = windowing.size_and_step, not windowing.events
    held = np.zeros((4, 0), np.int64)
    start = None if by_time else 0  # The next window's first time, or else its first row.
    for chunk in chain(chunks, [None]):
        held = held if chunk is None else np.concatenate([held, chunk], axis=1)
        if not len(times := held[0]):
            continue
        start = times[0] // step * step if start is None else start
        # A time slot is whole once a later event has come, or the episode has ended.
        limit = times[-1] + (step if chunk is None else 0) if by_time else len(times)
        while start + size <= limit:
            starts = np.arange(start, min(limit - size + 1, start + _AT_ONCE * step), step)
            if by_time:
                ends = starts + size
                yield held, times.searchsorted(starts), times.searchsorted(ends), ends
            else:
                yield held, starts, starts + size, times[starts + size - 1]
            start = starts[-1] + step
        done = min(features.row, times.searchsorted(start) if by_time else start, len(times) - 1)
        held, features.row = held[:, done:], features.row - done
        start -= 0 if by_time else done


def _switches(events: pd.DataFrame, sensors: list[str], classes: Sequence[str]) -> Array:
    """The times, sensors, states and labels of the events that turn a sensor on or off."""
    times, sensor, state = sensor_states(events, sensors)
    label = np.zeros(len(times), np.int64)
    if "label" in events:
        codes, names = coded(events["label"])
        label = np.array([classes.index(name) if name in classes else 0 for name in names])[codes]
    return np.stack([times, sensor, state, label]).compress((state >= 0) & (sensor >= 0), axis=1)


def _labels(episode: Recording, windowing: Windowing) -> LabelLookup | None:
    """None where the events' own labels serve."""
    spans, resident = episode.activities, windowing.resident
    if resident is None:
        return None if windowing.events else LabelLookup.of(spans, windowing.classes)
    if len(spans) and not (spans["resident"] == resident).any():
        raise InputError(unknown("resident", resident, spans["resident"].unique()))
    return LabelLookup.of(spans[spans["resident"] == resident], windowing.classes)


def _require_count(name: str, value: object) -> None:
    if not isinstance(value, Integral) or int(value) < 1:
        raise InputError(f"{name}: should be a whole number from 1, not {value}")


def _joined(parts: list[Windows]) -> Windows:
    if len(parts) == 1:
        return parts[0]
    arrays: dict[str, Any] = {n: np.concatenate([getattr(p, n) for p in parts]) for n in _ARRAYS}
    return replace(parts[0], **arrays)


def _in_batches(parts: Iterable[Windows], size: int) -> Iterator[Windows]:
    waiting, rows = [], 0
    for part in parts:
        first = 0
        while first < len(part.X):
            stop = min(first + size - rows, len(part.X))
            waiting.append(replace(part, **{n: getattr(part, n)[first:stop] for n in _ARRAYS}))
            rows, first = rows + stop - first, stop
            if rows == size:
                yield _joined(waiting)
                waiting, rows = [], 0
    if waiting:
        yield _joined(waiting)
