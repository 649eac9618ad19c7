"""Sensor events as windows of features, with the same columns for every home, real or simulated."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from itertools import chain
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd

from dwellsim._base.clock import DAY, MINUTE, SECOND
from dwellsim._base.compiled import Array, kernel, record_type
from dwellsim._base.errors import InputError, unknown
from dwellsim.recording.columns import coded, milliseconds, sensor_states
from dwellsim.recording.labelling import LabelLookup
from dwellsim.recording.model import OTHER, Recording
from dwellsim.recording.rules import room_kind

# Homes differ in their rooms and sensors, so columns are for these groups of them.
_ROOMS = {
    "bedroom": ("bedroom",),
    "bathroom": ("bathroom", "toilet"),
    "kitchen": ("kitchen",),
    "diningroom": ("diningroom",),
    "livingroom": ("livingroom", "studio"),
    "office": ("office",),
    "hall": ("hall", "entrance", "stairs"),
    "other": (),
}
_KINDS = {
    "motion": ("motion", "presence", "proximity"),
    "contact": ("door", "photocell", "item"),
    "pressure": ("pressure",),
    "device": (),  # Any other kind that switches.
}
_CHANNELS = ("home", *_ROOMS, *(f"{room}.{kind}" for room in _ROOMS for kind in _KINDS))
_FEATURES = ("firings", "on", "share", "recency")
_SHARE_TIME = 10 * MINUTE  # In this time, a firing's weight in `share` falls to 1/e.
_RECENCY_TIME = 5 * MINUTE  # `recency` is a half this long after a channel's last event.
_LONG_AGO = -(2**60)
_AT_ONCE = 16_384

_CHANNEL = record_type(on="i8", weight="f8", latest="i8")


@dataclass(frozen=True)
class Windows:
    """Windows of sensor events for a model to learn from. It unpacks as `X, y, groups`.

    `X` has four columns for each channel. The channels are the whole home, each type of room, and
    each kind of sensor in each type of room, so they are the same in every home. `firings` is the
    square root of the activations in the window. At the window's end, `on` says whether a sensor
    is active, `share` is the channel's part of the last ten minutes' activations or so, and
    `recency` falls from 1 to a half in the five minutes after its last event. Two last columns
    give the time of day. Nothing looks past the window's end. Readings that are numbers are left
    out. In a recording without times, the columns that need them are NaN.

    Attributes:
        X: A row of float32 features for each window.
        y: Each window's class name: at the middle of a time slot, or of a window's last event.
        groups: For cross-validation: a dataset's episode, or a recording's day from 0.
        times: When each window ends.
        columns: The names of the columns of `X`, such as "kitchen.motion.firings".
        classes: The names that `y` may hold, with "Other" first.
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
    """Only the events that a later window needs are kept from one chunk to the next."""
    chunks = iter(chunks)
    first = next(chunks)
    names, (size, step) = first.sensors["sensor"].tolist(), windowing.size_and_step
    features, labels = _Features(first, windowing.sensors), _labels(first, windowing)
    held = np.zeros((4, 0), np.int64)
    start = first_day = None  # The next window's first time, or its first row in `held`.
    for chunk in chain([first], chunks, [None]):
        if chunk is not None:
            held = np.concatenate([held, _switches(chunk.events, names, windowing.classes)], axis=1)
        times, sensor, state, label = held
        if not len(times):
            continue
        if start is None:
            start, first_day = 0 if windowing.events else times[0] // step * step, times[0] // DAY
        # A time slot is whole once a later event has come, or the episode has ended.
        stop = len(times) if windowing.events else times[-1] + (step if chunk is None else 0)
        while start + size <= stop:
            starts = np.arange(start, min(stop - size + 1, start + _AT_ONCE * step), step)
            if windowing.events:
                firsts, stops, ends = starts, starts + size, times[starts + size - 1]
            else:
                ends = starts + size
                firsts, stops = np.searchsorted(times, starts), np.searchsorted(times, ends)
            if labels is None:
                targets = label[stops - 1]
            else:
                targets = labels.codes(ends if windowing.events else ends - size // 2, windowing.classes)
            days = (ends - (not windowing.events)) // DAY - first_day
            yield Windows(
                features.of(firsts, stops, ends, times, sensor, state),
                targets.astype(np.int64),
                days if group is None else np.full(len(ends), group),
                ends.view("datetime64[ms]"),
                features.columns,
                windowing.classes,
            )
            start = starts[-1] + step
        done = min(features.row, start if windowing.events else np.searchsorted(times, start))
        done = min(done, len(times) - 1)
        held, features.row = held[:, done:], features.row - done
        start -= done if windowing.events else 0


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
        return None if windowing.events else LabelLookup.of(spans)
    if len(spans) and not (spans["resident"] == resident).any():
        raise InputError(unknown("resident", resident, spans["resident"].unique()))
    return LabelLookup.of(spans[spans["resident"] == resident])


class _Features:
    """Follows the state of a home's sensors through its events."""

    def __init__(self, episode: Recording, names: Sequence[str] | None) -> None:
        table = episode.sensors
        if names is None:
            own = map(_channels_of, table["room"].tolist(), table["kind"].tolist())
        else:
            place = {name: number for number, name in enumerate(names, start=1)}
            own = map(lambda name: (0, place.get(name, -1), -1), table["sensor"].tolist())
        self._channels_of = np.array(list(own), np.int64).reshape(-1, 3)
        channels = _CHANNELS if names is None else ("home", *names)
        self.columns = _columns(channels)
        self._channels = np.zeros(len(channels), _CHANNEL)
        self._channels["latest"] = _LONG_AGO
        self._is_on, self._has_times = np.zeros(len(table), np.int64), episode.has_times
        self.row, self._clock = 0, _LONG_AGO  # How far the state has come.

    def of(self, firsts: Array, stops: Array, ends: Array, *events: Array) -> Array:
        X = np.zeros((len(ends), len(self.columns)), np.float32)
        times, sensor, state = (np.ascontiguousarray(column) for column in events)
        if not self._has_times:
            times, ends = np.zeros_like(times), np.zeros_like(ends)
        followed = self._channels, self._channels_of, self._is_on, self.row, self._clock
        _fill(X, firsts, stops, ends, times, sensor, state, *followed)
        self.row, self._clock = int(stops[-1]), int(ends[-1])
        if not self._has_times:
            X[:, 2 * len(self._channels) :] = np.nan
        return X


@kernel
def _fill(
    X: Array,
    firsts: Array,
    stops: Array,
    ends: Array,
    times: Array,
    sensor: Array,
    state: Array,
    channels: Array,
    channels_of: Array,
    is_on: Array,
    row: int,
    clock: int,
) -> None:
    count = len(channels)
    for window in range(len(ends)):
        end, x = ends[window], X[window]
        decay, clock = np.exp((clock - end) / _SHARE_TIME), end
        for number in range(count):
            weight = channels[number].weight * decay
            channels[number].weight = weight if weight > 1e-9 else 0  # Subnormal numbers are slow.
        while row < stops[window]:
            change, is_on[sensor[row]] = state[row] - is_on[sensor[row]], state[row]
            weight = np.exp((times[row] - end) / _SHARE_TIME) if state[row] else 0
            for number in channels_of[sensor[row]]:
                if number >= 0:
                    channels[number].on += change
                    channels[number].weight += weight
                    channels[number].latest = times[row]
            row += 1
        for event in range(firsts[window], stops[window]):
            for number in channels_of[sensor[event]]:
                if number >= 0:
                    x[number] += state[event]
        scale = 1 / (channels[0].weight + 1)
        for number in range(count):
            if (channel := channels[number]).latest > _LONG_AGO:
                x[number] = np.sqrt(x[number])
                x[count + number] = channel.on > 0
                x[2 * count + number] = channel.weight * scale
                x[3 * count + number] = _RECENCY_TIME / (_RECENCY_TIME + end - channel.latest)
        angle = 2 * np.pi * (end % DAY) / DAY
        x[4 * count], x[4 * count + 1] = np.sin(angle), np.cos(angle)


@cache
def _channels_of(room: Any, kind: str) -> tuple[int, int, int]:
    kind_of_room = room_kind(room) if isinstance(room, str) else ""
    place = next((name for name, own in _ROOMS.items() if kind_of_room in own), "other")
    sort = next((name for name, own in _KINDS.items() if kind in own), "device")
    return 0, _CHANNELS.index(place), _CHANNELS.index(f"{place}.{sort}")


@cache
def _columns(channels: tuple[str, ...]) -> tuple[str, ...]:
    names = (f"{channel}.{feature}" for feature in _FEATURES for channel in channels)
    return (*names, "time.sin", "time.cos")


def _require_count(name: str, value: object) -> None:
    if not isinstance(value, Integral) or int(value) < 1:
        raise InputError(f"{name}: should be a whole number from 1, not {value}")


_ARRAYS = ("X", "targets", "groups", "times")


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
