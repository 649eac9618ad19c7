"""The columns of `Windows.X`, which the docstring of `Windows` describes."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from dwellsim._base.clock import DAY, MINUTE, SECOND
from dwellsim._base.compiled import Array, kernel, record_type
from dwellsim.recording.model import Recording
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
# Only named sensors also get `on`. By type of room it teaches a model to rely on mats, which most
# real homes lack. That was seen on CASAS AL, Kasteren A and ARAS A.
_FEATURES = ("firings", "share", "recency", "last")
_SHARE_TIME = 10 * MINUTE  # In this time, a firing's weight in `share` falls to 1/e.
_RECENCY_TIME = 5 * MINUTE  # `recency` is a half this long after a channel's last event.
_LAST_TIME = 30 * SECOND  # `last` is a half if that event came this long before the home's last.
_LONG_AGO = -(2**60)
_CHANNEL = record_type(on="i8", weight="f8", latest="i8")


class Features:
    """Follows the state of a home's sensors through its events, from one window to the next."""

    def __init__(self, episode: Recording, names: Sequence[str] | None) -> None:
        table = episode.sensors
        if names is None:
            own = list(map(_channels_of, table["room"].tolist(), table["kind"].tolist()))
        else:
            place = {name: number for number, name in enumerate(names, start=1)}
            own = [(0, place.get(name, -1), -1) for name in table["sensor"]]
        self._channels_of = np.array(own, np.int64)
        channels = _CHANNELS if names is None else ("home", *names)
        self.columns = _columns(channels, _FEATURES if names is None else (*_FEATURES, "on"))
        self._channels = np.zeros(len(channels), _CHANNEL)
        self._channels["latest"] = _LONG_AGO
        self._is_on, self._has_times = np.zeros(len(table), np.int64), episode.has_times
        self.row, self._clock = 0, _LONG_AGO  # How far the state has come.

    def of(self, events: Array, firsts: Array, stops: Array, ends: Array) -> Array:
        """The rows of `X` for windows that each hold the events from `first` up to `stop`.

        `events` has the rows time, sensor and state.
        """
        X = np.zeros((len(ends), len(self.columns)), np.float32)
        times, sensor, state = (np.ascontiguousarray(row) for row in events[:3])
        if not self._has_times:
            times, ends = np.zeros_like(times), np.zeros_like(ends)
        followed = self._channels, self._channels_of, self._is_on, self.row, self._clock
        _fill(X, firsts, stops, ends, times, sensor, state, *followed)
        self.row, self._clock = int(stops[-1]), int(ends[-1])
        if not self._has_times:
            X[:, len(self._channels) : 4 * len(self._channels)] = X[:, -2:] = np.nan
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
        end = ends[window]
        decay, clock = np.exp((clock - end) / _SHARE_TIME), end
        for number in range(count):
            weight = channels[number].weight * decay
            channels[number].weight = weight if weight > 1e-9 else 0.0  # Subnormals are slow.
        for event in range(row, stops[window]):
            weight = np.exp((times[event] - end) / _SHARE_TIME) if state[event] else 0.0
            for level in range(channels_of.shape[1]):
                number = channels_of[sensor[event], level]
                if number >= 0:
                    channel = channels[number]
                    channel.on += state[event] - is_on[sensor[event]]
                    channel.weight += weight
                    channel.latest = times[event]
            is_on[sensor[event]] = state[event]
        row = stops[window]
        for event in range(firsts[window], row):
            for level in range(channels_of.shape[1]):
                number = channels_of[sensor[event], level]
                if number >= 0:
                    X[window, number] += state[event]
        scale = 1 / (channels[0].weight + 1)
        for number in range(count):
            if channels[number].latest > _LONG_AGO:
                idle = end - channels[number].latest
                X[window, number] = np.sqrt(X[window, number])
                X[window, count + number] = channels[number].weight * scale
                X[window, 2 * count + number] = _RECENCY_TIME / (_RECENCY_TIME + idle)
                behind = channels[0].latest - channels[number].latest
                X[window, 3 * count + number] = _LAST_TIME / (_LAST_TIME + behind)
                if X.shape[1] == 5 * count + 2:
                    X[window, 4 * count + number] = min(channels[number].on, 1)
        angle = 2 * np.pi * (end % DAY) / DAY
        X[window, -2], X[window, -1] = np.sin(angle), np.cos(angle)


@cache
def _channels_of(room: str, kind: str) -> tuple[int, int, int]:
    place = next((name for name, own in _ROOMS.items() if room_kind(room) in own), "other")
    sort = next((name for name, own in _KINDS.items() if kind in own), "device")
    return 0, _CHANNELS.index(place), _CHANNELS.index(f"{place}.{sort}")


@cache
def _columns(channels: tuple[str, ...], features: tuple[str, ...]) -> tuple[str, ...]:
    names = (f"{channel}.{feature}" for feature in features for channel in channels)
    return (*names, "time.sin", "time.cos")
