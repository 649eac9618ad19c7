"""What the order of a recording's firings shows, with or without times. No label comes in here."""

from functools import cached_property

import numpy as np
import pandas as pd

from dwellsim._base.compiled import Array
from dwellsim.recording import ACTIVE_VALUES

QUIET = 5  # Firings without a room, after which whoever was in it has left.
SAME_VISIT = 25  # Firings elsewhere, perhaps a housemate's, that do not end a visit.
REST_MINUTES = 2
_SMALL_HOURS = (0.5, 5.5)
_CALM = 12  # Firings before and after one, that show what else is going on.
_LULL_MINUTES = 14 / 60
_NEARBY = 4  # Of a room's firings, before and after one.
_COOKING = 1.2  # Times the firings of an average visit to the kitchen.


class Signals:
    def __init__(self, events: pd.DataFrame, sensors: pd.DataFrame) -> None:
        """`events` needs `sensor`, `value` and `time`; `sensors` needs `sensor`, `kind`, `room`."""
        self.names: list[str] = sensors["sensor"].tolist()
        self.rooms: list[str] = sensors["room"].unique().tolist()
        self.room_of: dict[str, str] = dict(zip(self.names, sensors["room"], strict=True))
        self._is_door = (sensors["kind"] == "door").to_numpy()
        self._room_number = pd.Index(self.rooms).get_indexer(pd.Index(sensors["room"]))
        self._is_motion = (sensors["kind"] == "motion").to_numpy()
        numbers = pd.Index(self.names).get_indexer(pd.Index(events["sensor"]))
        is_known = numbers >= 0
        numbers, is_active = numbers[is_known], events["value"].isin(ACTIVE_VALUES).to_numpy()
        times, is_active = events["time"].to_numpy("datetime64[ms]")[is_known], is_active[is_known]
        self._events = numbers, is_active, times
        # For each firing: the number of its sensor, that of its room, and its time.
        self.fired: Array = numbers[is_active]
        self._fired_in: Array = self._room_number[self.fired]
        self.times: Array = times[is_active]
        self.has_times = bool(len(self.times)) and not np.isnat(self.times).any()

    @cached_property
    def days(self) -> int:
        return len(np.unique(self.times.astype("datetime64[D]")))

    def is_in(self, *rooms: str) -> Array:
        """For each firing, whether it is in one of these rooms."""
        return np.asarray(np.isin(self.rooms, rooms)[self._fired_in])

    def is_near(self, *rooms: str) -> Array:
        """For each firing, whether one in these rooms comes shortly before or after it."""
        return np.convolve(self.is_in(*rooms), np.ones(2 * _CALM + 1))[_CALM:-_CALM] > 0

    def motion_sensors(self, room: str) -> Array:
        return np.flatnonzero((self._room_number == self.rooms.index(room)) & self._is_motion)

    def doors_in(self, room: str) -> list[str]:
        doors = np.flatnonzero(self._is_door)
        return [self.names[n] for n in doors if self.room_of[self.names[n]] == room]

    def firings_in(self, room: str) -> int:
        return sum(count for name, count in self.counts.items() if self.room_of[name] == room)

    @cached_property
    def is_staying(self) -> Array:
        """For each firing, whether it came from someone who stayed: a walk repeats no sensor."""
        # Room by room, so that a housemate's firings do not come between.
        order = self._fired_in.argsort(kind="stable")
        visit = visit_numbers(order + 2 * len(order) * self._fired_in[order], 2 * QUIET)
        sensor = visit * len(self.names) + self.fired[order]
        repeats = _alike_nearby(sensor, np.ones(len(order), bool), _NEARBY) >= 2
        staying = np.empty(len(order), bool)
        staying[order] = repeats | (_alike_nearby(visit, repeats, _NEARBY - 1) >= _NEARBY)
        return staying

    @cached_property
    def counts(self) -> dict[str, int]:
        return self._tally(self.fired)

    @cached_property
    def stayed(self) -> dict[str, int]:
        return self._tally(self.fired[self.is_staying])

    @cached_property
    def passed(self) -> dict[str, int]:
        return self._tally(self.fired[~self.is_staying])

    @cached_property
    def neighbours(self) -> pd.DataFrame:
        """How often each two sensors fire one after the other, in either order."""
        follows = _pairs(self.fired[:-1], self.fired[1:], len(self.names))
        return pd.DataFrame(follows, self.names, self.names)

    @cached_property
    def crossings(self) -> pd.DataFrame:
        """The same, but only where someone left one room for another.

        Two people in two rooms make them alternate, which is no sign of a door between them.
        """
        rooms = self._fired_in
        at = np.flatnonzero(rooms[1:] != rooms[:-1])
        at = at[(at >= QUIET) & (at < len(rooms) - QUIET)]
        offsets = np.arange(1, QUIET + 1)
        returns = (rooms[at[:, None] + offsets] == rooms[at, None]).any(axis=1)
        was_there = (rooms[at[:, None] + 1 - offsets] == rooms[at + 1, None]).any(axis=1)
        at = at[~returns & ~was_there]
        moves = _pairs(self.fired[at], self.fired[at + 1], len(self.names))
        return pd.DataFrame(moves, self.names, self.names)

    @cached_property
    def room_crossings(self) -> pd.DataFrame:
        member = np.eye(len(self.rooms))[self._room_number]
        return pd.DataFrame(member.T @ self.crossings.to_numpy() @ member, self.rooms, self.rooms)

    def entries(self, room: str) -> int:
        """How often someone came into a room."""
        return len(np.bincount(visit_numbers(np.flatnonzero(self.is_in(room)), 2 * QUIET)))

    def arrivals(self, room: str) -> int:
        """The same, counting every firing there that follows one elsewhere."""
        return int((np.diff(self.is_in(room).astype(int)) > 0).sum())

    def visits(self, room: str) -> int:
        """How often someone stayed in a room, rather than passed through."""
        return int((self._visit_lengths(room, 2 * QUIET) >= QUIET).sum())

    def long_visits(self, room: str) -> float:
        """The same, but short ones hardly count, and the sensors' keenness hardly matters."""
        lengths = self._visit_lengths(room, SAME_VISIT)
        return float(lengths.sum() ** 2 / max((lengths**2).sum(), 1))

    @cached_property
    def in_small_hours(self) -> Array:
        """For each firing. With no clock, none is known to be."""
        if not self.has_times:
            return np.zeros(len(self.fired), bool)
        hours = hour_of_day(self.times)
        return np.asarray((hours > _SMALL_HOURS[0]) & (hours < _SMALL_HOURS[1]))

    def at_night(self, day_rooms: list[str]) -> Array:
        """For each firing, whether it is in the small hours or, with no clock, in a long calm."""
        if self.has_times:
            return self.in_small_hours
        return np.asarray(self.is_staying & ~self.is_near(*day_rooms))

    def intrusions(self, name: str, room: str) -> float:
        """How often a sensor fires between two firings of another room, for each of that room's."""
        count = self._between[self.names.index(name), self.rooms.index(room)]
        return float(count / (self.firings_in(room) + 20))

    def share_in_two_rooms(self, are_apart: Array) -> float:
        """The share of firings that jump to a distant room and straight back."""
        rooms = self._fired_in[self._is_motion[self.fired]]
        jumps = (rooms[2:] == rooms[:-2]) & are_apart[rooms[1:-1], rooms[2:]]
        return float(jumps.mean()) if len(jumps) else 0.0

    @cached_property
    def pauses(self) -> Array:
        """The minutes from each firing to the next."""
        return np.asarray(np.diff(self.times, append=self.times[-1:]) / np.timedelta64(1, "m"))

    @cached_property
    def rests(self) -> dict[str, int]:
        """How often each sensor fires on both sides of a silence: someone sat or lay there."""
        is_rest = (self.pauses[:-1] > REST_MINUTES) & (self.fired[:-1] == self.fired[1:])
        return self._tally(self.fired[:-1][is_rest])

    def seconds_on_and_off(self, name: str) -> tuple[Array, Array]:
        """How long a sensor was on each time, and how long it was off in between."""
        numbers, is_active, times = self._events
        own = numbers == self.names.index(name)
        seconds, change = np.diff(times[own]) / np.timedelta64(1, "s"), np.diff(1 * is_active[own])
        return seconds[change < 0], seconds[change > 0]

    def lulls(self, room: str) -> int:
        """The brief pauses in a room, which are as many as the tasks there are long."""
        is_lull = (self.pauses > _LULL_MINUTES) & (self.pauses <= REST_MINUTES)
        return int((self.is_in(room) & is_lull).sum())

    def idle_minutes(self, room: str) -> float:
        """The time for which someone sat in a room by day, as far as silences there show it."""
        hours = hour_of_day(self.times)
        is_rest = self.is_in(room) & (hours > 9) & (hours < 20) & (self.pauses > REST_MINUTES)
        return float(self.pauses[is_rest].clip(max=60).sum())

    def room_after_cooking(self, kitchen: str) -> str | None:
        """Where people most often settle down after a long spell in the kitchen."""
        settles = np.flatnonzero(self.pauses > REST_MINUTES)
        in_kitchen = np.cumsum(self.is_in(kitchen))[settles]
        usual = self.firings_in(kitchen) / max(self.visits(kitchen), 1)
        has_cooked = np.diff(in_kitchen, prepend=0) >= _COOKING * max(usual, 4)
        found = np.bincount(self._fired_in[settles[has_cooked]], minlength=1)
        return self.rooms[found.argmax()] if found.max() >= max(5, 0.4 * found.sum()) else None

    def _tally(self, fired: Array) -> dict[str, int]:
        counts = np.bincount(fired, minlength=len(self.names))
        return dict(zip(self.names, counts.tolist(), strict=True))

    def _visit_lengths(self, room: str, gap: int) -> Array:
        return np.bincount(visit_numbers(np.flatnonzero(self.is_in(room) & self.is_staying), gap))

    @cached_property
    def _between(self) -> Array:
        rooms, size = self._fired_in, len(self.rooms)
        around = rooms[:-2] == rooms[2:]
        cells = self.fired[1:-1][around] * size + rooms[2:][around]
        return np.bincount(cells, minlength=len(self.names) * size).reshape(-1, size)


def visit_numbers(positions: Array, gap: int) -> Array:
    """Number the runs of a room's firings, from 0. More than `gap` others end a run."""
    return np.cumsum(np.diff(positions, prepend=positions[:1]) > gap)


def hour_of_day(times: Array) -> Array:
    return np.asarray((times - times.astype("datetime64[D]")) / np.timedelta64(1, "h"))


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
