"""For each firing, what its sensor most likely saw.

These guesses need not be right, since the same are made of the recording and of the twin.
"""

from typing import NamedTuple

import numpy as np

from dwellsim._base.compiled import Array
from dwellsim.twin.firings import Firings
from dwellsim.twin.rooms import PlannedRoom
from dwellsim.twin.spots import nearest_spots

STILL = 45  # Seconds without a firing, which only someone at rest goes for.
_STIR = 30  # Seconds. Movement that lasts no longer, between two rests, is a stir in place.


class Causes(NamedTuple):
    what: Array  # A key of `sees`, or "resting".
    room: Array  # Where the person was.
    is_passing: Array  # On the way from one other room to a third.
    passes: int


def find_causes(firings: Firings, rooms: list[PlannedRoom]) -> Causes:
    what = np.array(["walking", "standing"], object)[1 * firings.is_staying]
    is_stir = _stirs(firings)
    what[is_stir] = "resting"
    # From here on, a run is the firings of one room in a row.
    starts = np.flatnonzero(np.diff(firings.room, prepend=-1))
    lengths, where = np.diff(starts, append=len(what)), firings.room[starts]
    before, after = np.roll(where, 1), np.roll(where, -1)
    seconds = firings.times[np.roll(starts, -1)] - firings.times[starts - 1]
    is_passing = (before != after) & (abs(seconds) < STILL) & (firings.has_times | (lengths <= 2))
    is_amid_a_stay = (lengths <= 2) & (np.roll(lengths, 1) + np.roll(lengths, -1) > 3)
    for room in (room for room in rooms if room.unaimed):
        is_own = firings.room[starts] == firings.rooms.index(room.name)
        if room.spots:
            chosen = firings.is_of(room.unaimed) & (what != "walking")
            what[chosen] = nearest_spots(room, firings.sensor[chosen])
        is_brief = is_amid_a_stay if len(room.unaimed) > 1 else lengths <= 6
        for other in room.sees_into:  # A few firings amid those next door were seen from there.
            is_seen = is_own & is_brief & (before == after) & (after == firings.rooms.index(other))
            where[is_seen] = after[is_seen]
            chosen = is_seen.repeat(lengths)
            what[chosen] = np.where(is_stir[chosen], f"seated in {other}", f"into {other}")
        if room.unwatched_hall:
            behind = [firings.rooms.index(r.name) for r in rooms if r.parent is room and r.sensors]
            is_past = is_own & is_passing & ~np.isin(before, behind) & ~np.isin(after, behind)
            what[is_past.repeat(lengths)] = f"walking in {room.unwatched_hall}"
    return Causes(what, where.repeat(lengths), is_passing.repeat(lengths), int(is_passing.sum()))


def _stirs(firings: Firings) -> Array:
    firsts = np.flatnonzero(np.diff(firings.times, prepend=-np.inf) > STILL)
    lasts = np.append(firsts[1:], len(firings.times))[: len(firsts)] - 1
    is_stir = (firings.times[lasts] - firings.times[firsts] < _STIR) & firings.has_times
    is_stir &= firings.room[lasts] == firings.room[firsts - 1]
    return np.asarray(is_stir.repeat(lasts - firsts + 1))
