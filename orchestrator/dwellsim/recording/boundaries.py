"""Where annotators start and end a label. They see sensor events, and not what the resident did.

Spans here are records in order of resident and then time, with times in milliseconds.
"""

from collections.abc import Callable, Iterable, Iterator

import numpy as np

from dwellsim._base.clock import SECOND
from dwellsim._base.compiled import Array

_EARLY = 3 * SECOND  # A sensor may see someone this long before an activity starts,
_LATE = 10 * SECOND  # and this long after it ends.
_NEVER = np.iinfo(np.int64).max

# Gives chunks of events: their times, their rooms, and whether each activates its sensor.
Events = Callable[[], Iterable[tuple[Array, Array, Array]]]


def snap(spans: Array, events: Events) -> None:
    """Move each span to run from the first firing in its room to the last event there, if any."""
    start, end, room = spans["start"], spans["end"], spans["room"]
    follows = np.append(False, np.diff(spans["resident"]) == 0)
    earliest = np.where(follows, np.maximum(start - _EARLY, np.roll(end, 1)), start - _EARLY)
    first = np.full(len(spans), _NEVER)
    for own, times, is_active in _by_room(room, earliest, end, events):
        fired = np.append(times[is_active], _NEVER)
        first[own] = np.minimum(first[own], fired[np.searchsorted(fired, earliest[own])])
    start[first < end] = first[first < end]

    latest = np.minimum(end + _LATE, np.where(np.roll(follows, -1), np.roll(start, -1), _NEVER))
    last = np.full(len(spans), -_NEVER)
    for own, times, _ in _by_room(room, start, latest, events):
        seen = np.append(-_NEVER, times)[np.searchsorted(times, latest[own])]
        last[own] = np.maximum(last[own], seen)
    end[last >= start] = last[last >= start] + 1


def _by_room(
    room: Array, start: Array, end: Array, events: Events
) -> Iterator[tuple[Array, Array, Array]]:
    """For each chunk of events and each room: the spans that it reaches, and its events there."""
    for times, rooms, is_active in events():
        reached = np.flatnonzero((start <= times[-1]) & (end > times[0]))
        for code in np.unique(room[reached]).tolist():
            rows = np.flatnonzero(rooms == code)
            yield reached[room[reached] == code], times[rows], is_active[rows]


def bridged(spans: Array, bridge: float) -> Array:
    """Make one span of a resident's spans of one class that are at most `bridge` seconds apart."""
    if not len(spans):
        return spans
    before, after = spans[:-1], spans[1:]
    parted = after["start"] - before["end"] > bridge * SECOND
    parted |= (after["resident"] != before["resident"]) | (after["activity"] != before["activity"])
    runs: Array = spans.compress(np.append(True, parted))
    runs["end"] = spans["end"][np.append(parted, True)]
    return runs
