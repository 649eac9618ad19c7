"""Telling a hub that was down from residents who were away, asleep or keeping still."""

import re
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import pandas as pd

from dwellsim._base.clock import DAY, HOUR, MINUTE, SECOND
from dwellsim._base.compiled import Array
from dwellsim.recording.checking.switching import SLOT, Switch

_SHORTEST, _LONGEST_REST = 2 * HOUR, 16 * HOUR
_NEAR_DOOR, _NEAR_HALL = 3 * MINUTE, 45 * SECOND  # How close to a trip's silence they are used.
_HALL = re.compile("entr|hall|corridor|porch|foyer|vestibule")
_CHANCE = 0.01  # Of a needless gap in a recording, if the model of silences were exact.


class Gap(NamedTuple):
    start: int
    end: int
    certain: bool = True  # Whether a trip away is ruled out.


class _Stream:
    """The events of all switches, in time order."""

    def __init__(self, switches: list[Switch]) -> None:
        order = np.concatenate([switch.rows for switch in switches]).argsort(kind="stable")
        self.switches = switches
        self.times = np.concatenate([switch.times for switch in switches])[order]
        self.on = np.concatenate([switch.on for switch in switches])[order]
        self.sensor = np.arange(len(switches)).repeat([len(s.rows) for s in switches])[order]

    def where(self, holds: Callable[[Switch], object]) -> Array:
        """Which events come from a switch of which this holds."""
        return np.array([bool(holds(switch)) for switch in self.switches]).take(self.sensor)


def find_gaps(switches: list[Switch], readings: Array) -> list[Gap]:
    """`readings` has the times of all the other events, which show that the hub was up."""
    if not switches:
        return []
    stream = _Stream(switches)
    times = np.sort(np.concatenate([readings, stream.times]), kind="stable")
    quiet = np.flatnonzero(np.diff(times) > SLOT)
    starts, ends = times[quiet], times[quiet + 1]
    lengths = ends - starts
    if not (lengths > _SHORTEST).any():
        return []
    is_trip, is_watched = _trips(stream, starts, ends)
    suspect = ~is_trip & (lengths > _SHORTEST)
    if _has_heartbeat(readings, times, lengths):
        is_gap = suspect | (lengths > 3 * _SHORTEST)
        return list(map(Gap, starts[is_gap], ends[is_gap]))
    lost, is_present = _lost_changes(switches, starts, ends, suspect)
    chance = _by_length(times, starts, ends, ~is_trip) * _by_rooms(stream, starts, ~is_trip)
    is_gap = suspect & ((chance * lost * len(starts) < _CHANCE) | (lengths > _LONGEST_REST))
    certain = is_watched | is_present | (lost < 1)
    return list(map(Gap, starts[is_gap], ends[is_gap], certain[is_gap].tolist()))


def _trips(stream: _Stream, starts: Array, ends: Array) -> tuple[Array, Array]:
    """Which silences begin and end at the way out, and in which a trip would have been seen."""
    signs = _signs_of_life(stream)
    left = np.append(-np.inf, signs)[np.searchsorted(signs, starts, "right")]
    back = np.append(signs, np.inf)[np.searchsorted(signs, ends)]
    doors = stream.times[stream.where(lambda s: s.is_way_out)]
    stand_ins = stream.where(lambda s: s.is_shut_door)
    is_hall = stream.where(lambda s: s.is_motion and _HALL.search(s.room))
    halls, others = stream.times[is_hall], stream.times[is_hall | stand_ins]
    has_door, has_hall = (_used(own, left, back, DAY).all(axis=0) for own in (doors, halls))
    by_door = _used(doors, left, back, _NEAR_DOOR)
    by_others = _used(others, left, back, _NEAR_HALL)
    # These stand in for a door that is silent for a day on either side, or that missed one use.
    may_stand_in = ~has_door | (by_door.any(axis=0) & (back - left < _LONGEST_REST))
    is_trip = (by_door | (by_others & may_stand_in)).all(axis=0)
    return np.asarray(is_trip), np.asarray(has_door | has_hall)


def _signs_of_life(stream: _Stream) -> Array:
    """The times of events, except those of a sensor that fires alone, as a faulty one may."""
    is_sign = stream.on | ~stream.where(lambda s: s.is_motion)  # Motion goes idle on a timer.
    signs, sensor = stream.times[is_sign], stream.sensor[is_sign]
    burst = np.cumsum(np.diff(signs, prepend=-np.inf) > SLOT)
    is_door = stream.where(lambda s: s.is_way_out or s.is_shut_door)[is_sign]
    has_company = (np.diff(sensor, prepend=0) != 0) & (np.diff(burst, prepend=0) == 0)
    return np.asarray(signs[np.bincount(burst, has_company | is_door)[burst] > 0])


def _has_heartbeat(readings: Array, times: Array, silences: Array) -> bool:
    """Whether thermometers and the like report day and night, whoever is in."""
    hours_read, hours = (len(pd.unique(own // HOUR)) for own in (readings, times))
    is_seldom_silent = (silences > _SHORTEST).sum() < 1 + hours / 24 / 5
    return bool(hours_read > 0.9 * hours and is_seldom_silent)


def _by_length(times: Array, starts: Array, ends: Array, at_home: Array) -> Array:
    """The chance of so long a silence, counted in the use that those hours normally see."""
    slots = DAY // SLOT
    use = np.bincount(pd.unique(times // SLOT) % slots, minlength=slots)
    so_far = np.append(0, np.cumsum(use))
    first, last = (t // DAY * use.sum() + so_far[t % DAY // SLOT] for t in (starts, ends))
    missed = last - first
    usual = missed[at_home & (ends - starts < _LONGEST_REST)]
    return np.asarray(np.exp(-missed * 2 * usual.sum() / max((usual**2).sum(), 1)))


def _by_rooms(stream: _Stream, starts: Array, at_home: Array) -> Array:
    """The chance that a silence ends in another room than it began in, where it does."""
    rooms = np.array([switch.room for switch in stream.switches])
    after = np.searchsorted(stream.times, starts, "right").clip(max=len(stream.times) - 1)
    moved = rooms[stream.sensor[after]] != rooms[stream.sensor[after - 1]]
    return np.where(moved, (moved[at_home].sum() + 1) / (at_home.sum() + 1), 1)


def _lost_changes(
    switches: list[Switch], starts: Array, ends: Array, suspect: Array
) -> tuple[Array, Array]:
    """The chance of the changes that seem lost in each silence, and whether someone was in."""
    chance, is_present = np.ones(len(starts)), np.zeros(len(starts), bool)
    for switch in switches:
        before = np.searchsorted(switch.times, starts, "right") - 1
        was_on = switch.on[before] & (before >= 0)
        if switch.is_motion or switch.kind == "pressure":
            is_present |= was_on
        repeats = np.append(switch.on[1:] == switch.on[:-1], False)
        for event in np.unique(before[suspect & repeats[before] & (before >= 0)]):
            longest = np.argmax((ends - starts) * (suspect & (before == event)))
            chance[longest] *= (repeats.sum() + 1) / (len(repeats) + 1)
    return chance, is_present


def _used(times: Array, starts: Array, ends: Array, reach: float) -> Array:
    """Two rows: whether any of the times is shortly before each start, and after each end."""
    before = np.searchsorted(times, starts, "right") > np.searchsorted(times, starts - reach)
    return np.array([before, np.searchsorted(times, ends + reach) > np.searchsorted(times, ends)])
