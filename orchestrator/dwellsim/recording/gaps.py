"""Telling a hub that was down from residents who were away, asleep or keeping still."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from dwellsim.recording.switching import DAY, HOUR, MINUTE, SLOT, Array, Switch, all_times, periods

_SHORTEST, _LONGEST_REST = 2 * HOUR, 16 * HOUR
_NEAR_DOOR, _NEAR_HALL = 3 * MINUTE, 45  # How close to a trip's silence they are used.
_CHANCE = 0.01  # Of a needless gap in a recording, if the model of silences were exact.


class Gap(NamedTuple):
    start: float
    end: float
    certain: bool = True  # Whether a trip away is ruled out.


def find_gaps(switches: list[Switch], readings: Array) -> list[Gap]:
    """`readings` has the times of all the other events, which show that the hub was up."""
    times = np.sort(np.concatenate([readings, all_times(switches)]), kind="stable")
    quiet = np.flatnonzero(np.diff(times) > SLOT)
    starts, ends = times[quiet], times[quiet + 1]
    lengths = ends - starts
    if not (switches and (lengths > _SHORTEST).any()):
        return []
    is_trip, is_watched = _trips(switches, starts, ends)
    suspect = ~is_trip & (lengths > _SHORTEST)
    if _has_heartbeat(readings, times, lengths):
        is_gap = suspect | (lengths > 3 * _SHORTEST)
        return list(map(Gap, starts[is_gap], ends[is_gap]))
    lost, is_present = _lost_changes(switches, starts, ends, suspect)
    chance = _by_length(times, starts, ends, ~is_trip) * _by_rooms(switches, starts, ~is_trip)
    is_gap = suspect & ((chance * lost * len(starts) < _CHANCE) | (lengths > _LONGEST_REST))
    certain = is_watched | is_present | (lost < 1)
    return list(map(Gap, starts[is_gap], ends[is_gap], certain[is_gap].tolist()))


def _trips(switches: list[Switch], starts: Array, ends: Array) -> tuple[Array, Array]:
    """Which silences begin and end at the way out, and in which a trip would have been seen."""
    signs = _signs_of_life(switches)
    left = np.append(-np.inf, signs)[np.searchsorted(signs, starts, "right")]
    back = np.append(signs, np.inf)[np.searchsorted(signs, ends)]
    doors = all_times(switch for switch in switches if switch.is_way_out)
    halls = all_times(switch for switch in switches if switch.is_motion and switch.is_in_hall)
    unnamed = all_times(switch for switch in switches if switch.is_shut_door)
    has_door, has_hall = (_used(own, left, back, DAY).all(axis=0) for own in (doors, halls))
    by_door = _used(doors, left, back, _NEAR_DOOR)
    by_others = _used(halls, left, back, _NEAR_HALL) | _used(unnamed, left, back, _NEAR_HALL)
    # These stand in for a door that is silent for a day on either side, or that missed one use.
    may_stand_in = ~has_door | (by_door.any(axis=0) & (back - left < _LONGEST_REST))
    is_trip = (by_door | (by_others & may_stand_in)).all(axis=0)
    return np.asarray(is_trip), np.asarray(has_door | has_hall)


def _signs_of_life(switches: list[Switch]) -> Array:
    """The times of events, except those of a sensor that fires alone, as a faulty one may."""
    times = [s.times[s.on | (not s.is_motion)] for s in switches]  # Motion goes idle on a timer.
    order = np.argsort(np.concatenate(times), kind="stable")
    signs = np.concatenate(times)[order]
    sensor = np.repeat(np.arange(len(times)), list(map(len, times)))[order]
    burst = np.cumsum(np.diff(signs, prepend=-np.inf) > SLOT)
    is_door = np.array([switch.is_way_out or switch.is_shut_door for switch in switches])[sensor]
    has_company = (np.diff(sensor, prepend=0) != 0) & (np.diff(burst, prepend=0) == 0)
    return np.asarray(signs[np.bincount(burst, has_company | is_door)[burst] > 0])


def _has_heartbeat(readings: Array, times: Array, silences: Array) -> bool:
    """Whether thermometers and the like report day and night, whoever is in."""
    hours_read, hours = (len(pd.unique(periods(own, HOUR))) for own in (readings, times))
    is_seldom_silent = (silences > _SHORTEST).sum() < 1 + hours / 24 / 5
    return bool(hours_read > 0.9 * hours and is_seldom_silent)


def _by_length(times: Array, starts: Array, ends: Array, at_home: Array) -> Array:
    """The chance of so long a silence, counted in the use that those hours normally see."""
    slots = DAY // SLOT
    use = np.bincount(pd.unique(periods(times, SLOT)) % slots, minlength=slots)
    so_far = np.append(0, np.cumsum(use))
    first, last = (
        t // DAY * use.sum() + so_far[(t % DAY // SLOT).astype(int)] for t in (starts, ends)
    )
    missed = last - first
    usual = missed[at_home & (ends - starts < _LONGEST_REST)]
    return np.asarray(np.exp(-missed * 2 * usual.sum() / max((usual**2).sum(), 1)))


def _by_rooms(switches: list[Switch], starts: Array, at_home: Array) -> Array:
    """The chance that a silence ends in another room than it began in, where it does."""
    rooms = pd.factorize(pd.Series([switch.room for switch in switches]))[0]
    times = np.concatenate([switch.times for switch in switches])
    order = np.argsort(times, kind="stable")
    room = np.repeat(rooms, [len(switch.times) for switch in switches])[order]
    after = np.searchsorted(times[order], starts, "right").clip(max=len(room) - 1)
    moved = room[after] != room[after - 1]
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
