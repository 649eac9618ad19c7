"""What the order of a recording's firings shows, with or without times. No label comes in here."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from dwellsim._base.clock import DAY_SECONDS
from dwellsim._base.compiled import Array
from dwellsim.recording import ACTIVE_VALUES, Check
from dwellsim.twin.names import DAY_ROOMS, PASSAGES, room_kinds
from dwellsim.twin.table import ListedSensor

_SAME_VISIT = 10
_LEFT = 5  # Firings without a room, after which whoever was in it has left.
_NEARBY = 4  # Of a room's firings, before and after one.
_A_STAY = 6  # Firings of someone who stays.
_AROUND = 2  # Stays on either side, which show the time of day.


class Firings:
    """The on/off events of a recording or a simulation. A firing is an event that activates."""

    def __init__(
        self, sensors: Sequence[ListedSensor], sensor: Array, is_active: Array, times: Array | None
    ) -> None:
        """For each event: its sensor's number, whether it activates, and its time in seconds."""
        self.sensors, self.has_times = sensors, times is not None
        self.rooms = sorted({sensor.room for sensor in sensors})
        room_of = np.array([self.rooms.index(sensor.room) for sensor in sensors])
        times = np.zeros(len(sensor)) if times is None else times
        self.events = sensor, is_active, times
        self.uptime = np.ones(len(sensors))  # The share of the time in which each one worked.
        # For each firing.
        self.sensor: Array = sensor[is_active]
        self.room: Array = room_of[self.sensor]
        self.times: Array = times[is_active]
        # A silence counts for a day at most, since the recording may have stopped.
        self.days = max(float(np.diff(self.times).clip(0, DAY_SECONDS).sum()) / DAY_SECONDS, 0.5)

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
            (gaps["end"] - gaps["start"]).to_numpy("m8[s]").astype(float) / DAY_SECONDS, 1
        ).sum()
        firings.days = max(firings.days - unrecorded, 0.5)
        downtime = checked.downtime
        for number, sensor in enumerate(sensors):
            if len(own := downtime[downtime["sensor"] == sensor.name]):
                days_down = (own["end"] - own["start"]).sum() / pd.Timedelta(days=1)
                firings.uptime[number] = max(1 - days_down / firings.days, 0.1)
        return firings

    def is_in(self, rooms: Iterable[str]) -> Array:
        """For each firing, whether it is in one of these rooms."""
        return np.asarray(np.isin(self.rooms, list(rooms))[self.room])

    def tally(self) -> Array:
        """How many firings each sensor has."""
        return np.bincount(self.sensor, minlength=len(self.sensors))

    @cached_property
    def daytime(self) -> Array:
        """For each firing: whether it is by day or, with no clock, how busy the day rooms are."""
        if self.has_times:
            return np.asarray(1.0 * (abs(self.times % DAY_SECONDS / 3600 - 3) > 2.5))
        kinds = np.array([room_kinds(room, [])[0] for room in self.rooms])[self.room]
        visits = self._visits
        # Whole stays are counted, since a pet or a keen sensor would outweigh the rest in firings.
        is_a_stay = np.bincount(visits, self.is_staying & ~np.isin(kinds, PASSAGES)) >= _A_STAY
        firsts = np.sort(np.unique(visits, return_index=True)[1][is_a_stay[1:]])
        is_by_day = 1.0 * np.isin(kinds[firsts], DAY_ROOMS)
        shares = np.append(1, (running_sum(is_by_day, _AROUND) - is_by_day) / (2 * _AROUND))
        return shares[firsts.searchsorted(np.arange(len(visits)), "right")]

    @cached_property
    def visit_lengths(self) -> Array:
        """For each firing: 0, 1 or 2 for a short, middling or long visit, as that room's go."""
        lengths = np.bincount(self._visits)[self._visits]
        ranks = pd.Series(lengths).groupby(self.room).rank(pct=True)
        return np.digitize(ranks, (1 / 3, 2 / 3))

    @cached_property
    def repeats(self) -> Array:
        """For each firing, how many of the eight around it in its visit are of the same sensor."""
        codes = self._visits * len(self.sensors) + self.sensor
        return self._alike_nearby(codes, np.ones(len(codes), bool), _NEARBY)

    @cached_property
    def is_staying(self) -> Array:
        """For each firing, whether it came from someone who stayed: a walk repeats no sensor."""
        is_repeated = self.repeats >= 2
        is_among_repeats = self._alike_nearby(self._visits, is_repeated, _NEARBY - 1) >= _NEARBY
        return np.asarray(is_repeated | is_among_repeats)

    @cached_property
    def crossings(self) -> pd.DataFrame:
        """How often someone left one room for another, in either direction.

        Two people in two rooms make them alternate, which is no sign of a door between them.
        """
        rooms, offsets, size = self.room, np.arange(1, _LEFT + 1), len(self.rooms)
        at = np.flatnonzero(rooms[1:] != rooms[:-1])
        at = at[(at >= _LEFT) & (at < len(rooms) - _LEFT)]
        returns = (rooms[at[:, None] + offsets] == rooms[at, None]).any(axis=1)
        was_there = (rooms[at[:, None] + 1 - offsets] == rooms[at + 1, None]).any(axis=1)
        at = at[~returns & ~was_there]
        counts = np.bincount(rooms[at] * size + rooms[at + 1], minlength=size**2).reshape(size, -1)
        return pd.DataFrame(counts + counts.T, self.rooms, self.rooms, float)

    def seconds_on_and_off(self, number: int) -> tuple[Array, Array]:
        """How long a sensor was on each time, and how long it was off in between."""
        _, is_active, times = self.events
        own = self._events_of.get(number, [])
        seconds, change = np.diff(times[own]), np.diff(1 * is_active[own])
        return seconds[(change < 0) & (seconds > 0)], seconds[(change > 0) & (seconds > 0)]

    @cached_property
    def _events_of(self) -> dict[Any, Any]:
        return pd.Series(self.events[0]).groupby(self.events[0]).indices

    @cached_property
    def _by_room(self) -> Array:
        """The order of the firings by room, and so also by visit."""
        return self.room.argsort(kind="stable")

    @cached_property
    def _visits(self) -> Array:
        """For each firing, a number that it shares with the others of one visit to its room."""
        order = self._by_room
        is_new = np.diff(order + 2 * len(order) * self.room[order], prepend=-np.inf) > _SAME_VISIT
        was_elsewhere = np.diff(order, prepend=0) > 1
        is_new |= was_elsewhere & (np.diff(self.times[order], prepend=0) > 60)
        visits = np.empty(len(order), int)
        visits[order] = is_new.cumsum()
        return visits

    def _alike_nearby(self, codes: Array, counted: Array, reach: int) -> Array:
        """For each firing, how many counted others within reach in its room have the same code."""
        order, found = self._by_room, np.zeros(len(codes), int)
        for step in range(1, reach + 1):
            later, earlier = order[step:], order[:-step]
            is_same = codes[later] == codes[earlier]
            found[later] += is_same & counted[earlier]
            found[earlier] += is_same & counted[later]
        return found


def running_sum(values: Array, reach: int) -> Array:
    """For each row, the sum of those within `reach` of it, itself included."""
    totals = np.concatenate([np.zeros_like(values[:1], float), values.cumsum(axis=0)])
    rows = np.arange(len(values))
    return np.asarray(
        totals[np.minimum(rows + reach + 1, len(rows))] - totals[(rows - reach).clip(0)]
    )
