"""What the order of a recording's firings shows, with or without times. No label comes in here."""

from collections.abc import Iterable, Sequence
from functools import cached_property

import numpy as np
import pandas as pd

from dwellsim._base.compiled import Array
from dwellsim.recording import ACTIVE_VALUES, Check
from dwellsim.twin.table import ListedSensor

SAME_STAY = 25  # Firings elsewhere, perhaps a housemate's, that do not end a stay.
_SAME_VISIT = 10
_LEFT = 5  # Firings without a room, after which whoever was in it has left.
_NEARBY = 4  # Of a room's firings, before and after one.
_DAY = 86_400


class Firings:
    """The on/off events of a recording or a simulation. A firing is an event that activates."""

    def __init__(
        self, sensors: Sequence[ListedSensor], sensor: Array, is_active: Array, times: Array | None
    ) -> None:
        """For each event: its sensor's number, whether it activates, and its time in seconds."""
        self.sensors, self.has_times = sensors, times is not None
        self.rooms = sorted({sensor.room for sensor in sensors})
        self._room_of = np.array([self.rooms.index(sensor.room) for sensor in sensors])
        times = np.zeros(len(sensor)) if times is None else times
        self._events = sensor, is_active, times
        self.uptime: dict[str, float] = {}  # The share of the time in which a faulty one worked.
        # For each firing.
        self.sensor: Array = sensor[is_active]
        self.room: Array = self._room_of[self.sensor]
        self.times: Array = times[is_active]
        self.hours: Array = self.times % _DAY / 3600
        self.in_small_hours: Array = (self.hours > 0.5) & (self.hours < 5.5)
        # A silence counts for a day at most, since the recording may have stopped.
        self.days = max(float(np.diff(self.times).clip(0, _DAY).sum()) / _DAY, 0.5)

    @classmethod
    def of(cls, checked: Check, sensors: Sequence[ListedSensor]) -> "Firings":
        events = checked.mended.switching().events
        numbers = pd.Index([s.name for s in sensors]).get_indexer(pd.Index(events["sensor"]))
        events, numbers = events[numbers >= 0], numbers[numbers >= 0]
        times = events["time"].to_numpy("datetime64[ms]")
        seconds = None if np.isnat(times).any() else times.astype(np.int64) / 1000
        firings = cls(sensors, numbers, events["value"].isin(ACTIVE_VALUES).to_numpy(), seconds)
        gaps = checked.gaps[checked.gaps["certain"]]
        unrecorded = np.minimum(
            (gaps["end"] - gaps["start"]).to_numpy("m8[s]").astype(float) / _DAY, 1
        ).sum()
        firings.days = max(firings.days - unrecorded, 0.5)
        for name, own in checked.downtime.groupby("sensor"):
            days_down = (own["end"] - own["start"]).sum() / pd.Timedelta(days=1)
            firings.uptime[str(name)] = max(1 - days_down / firings.days, 0.1)
        return firings

    def is_in(self, rooms: Iterable[str]) -> Array:
        """For each firing, whether it is in one of these rooms."""
        return np.asarray(np.isin(self.rooms, list(rooms))[self.room])

    def is_of(self, sensors: Iterable[ListedSensor]) -> Array:
        """For each firing, whether it is of one of these sensors."""
        return np.isin(self.sensor, [self.sensors.index(sensor) for sensor in sensors])

    def tally(self, chosen: Array | slice = slice(None)) -> Array:
        """For each sensor, how many of the chosen firings are its own."""
        return np.bincount(self.sensor[chosen], minlength=len(self.sensors))

    @cached_property
    def is_staying(self) -> Array:
        """For each firing, whether it came from someone who stayed: a walk repeats no sensor."""
        visits = visit_numbers(self.room, self.times)
        order = visits.argsort(kind="stable")
        visit = visits[order]
        sensor = visit * len(self.sensors) + self.sensor[order]
        repeats = _alike_nearby(sensor, np.ones(len(order), bool), _NEARBY) >= 2
        staying = np.empty(len(order), bool)
        staying[order] = repeats | (_alike_nearby(visit, repeats, _NEARBY - 1) >= _NEARBY)
        return staying

    @cached_property
    def neighbours(self) -> Array:
        """How often each two sensors fire one after the other, in either order."""
        return _pairs(self.sensor[:-1], self.sensor[1:], len(self.sensors))

    @cached_property
    def crossings(self) -> Array:
        """The same, but only where someone left one room for another.

        Two people in two rooms make them alternate, which is no sign of a door between them.
        """
        rooms, offsets = self.room, np.arange(1, _LEFT + 1)
        at = np.flatnonzero(rooms[1:] != rooms[:-1])
        at = at[(at >= _LEFT) & (at < len(rooms) - _LEFT)]
        returns = (rooms[at[:, None] + offsets] == rooms[at, None]).any(axis=1)
        was_there = (rooms[at[:, None] + 1 - offsets] == rooms[at + 1, None]).any(axis=1)
        at = at[~returns & ~was_there]
        return _pairs(self.sensor[at], self.sensor[at + 1], len(self.sensors))

    @cached_property
    def room_crossings(self) -> pd.DataFrame:
        member = np.eye(len(self.rooms))[self._room_of]
        return pd.DataFrame(member.T @ self.crossings @ member, self.rooms, self.rooms)

    def seconds_on_and_off(self, number: int) -> tuple[Array, Array]:
        """How long a sensor was on each time, and how long it was off in between."""
        sensor, is_active, times = self._events
        seconds, change = np.diff(times[sensor == number]), np.diff(1 * is_active[sensor == number])
        return seconds[(change < 0) & (seconds > 0)], seconds[(change > 0) & (seconds > 0)]


def visit_numbers(rooms: Array, times: Array) -> Array:
    """For each firing, a number that it shares with the others of one visit to its room."""
    order = rooms.argsort(kind="stable")
    is_new = np.diff(order + 2 * len(order) * rooms[order], prepend=-_DAY) > _SAME_VISIT
    was_elsewhere = np.diff(order, prepend=0) > 1
    is_new |= was_elsewhere & (np.diff(times[order], prepend=0) > 60)
    visits = np.empty(len(order), int)
    visits[order] = is_new.cumsum()
    return visits


def run_numbers(positions: Array, gap: int) -> Array:
    """Number the runs of these positions, from 0. A step of more than `gap` ends a run."""
    return np.cumsum(np.diff(positions, prepend=positions[:1]) > gap)


def running_sum(values: Array, reach: int) -> Array:
    """For each row, the sum of those within `reach` of it, itself included."""
    totals = np.concatenate([np.zeros_like(values[:1], float), values.cumsum(axis=0)])
    rows = np.arange(len(values))
    return np.asarray(
        totals[np.minimum(rows + reach + 1, len(rows))] - totals[(rows - reach).clip(0)]
    )


def _alike_nearby(codes: Array, counted: Array, reach: int) -> Array:
    """For each place, how many counted others within reach have the same code."""
    found = np.zeros(len(codes), int)
    for step in range(1, reach + 1):
        same = codes[step:] == codes[:-step]
        found[step:] += same & counted[:-step]
        found[:-step] += same & counted[step:]
    return found


def _pairs(first: Array, second: Array, size: int) -> Array:
    counts = np.bincount(first * size + second, minlength=size * size).reshape(size, size)
    return np.asarray((counts + counts.T) * (1 - np.eye(size)))
