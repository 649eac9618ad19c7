"""Where annotators start and end a label. They see sensor events, and not what the resident did.

Spans here are records in order of resident and then time, with times in milliseconds.
"""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

import numpy as np

from dwellsim._base.clock import SECOND
from dwellsim._base.compiled import Array

_EARLY = 3 * SECOND  # A sensor may see someone this long before an activity starts,
_LATE = 10 * SECOND  # and this long after it ends, unless one elsewhere sees them first.
_CONTACTS = -2  # In place of a room.
_NEVER = np.iinfo(np.int64).max


class Chunk(NamedTuple):
    """Some consecutive events."""

    times: Array
    rooms: Array
    is_active: Array
    is_contact: Array


Events = Callable[[], Iterable[Chunk]]


def snap(spans: Array, is_crossing: Array, events: Events) -> None:
    """Move each span to run from the first firing in its room to the last event there, if any.

    A crossing of the doorstep runs from the door's opening to its closing.
    """
    start, end = spans["start"], spans["end"]
    views = np.where(is_crossing, _CONTACTS, spans["room"])
    follows = np.append(False, np.diff(spans["resident"]) == 0)
    earliest = np.where(follows, np.maximum(start - _EARLY, np.roll(end, 1)), start - _EARLY)
    first, latest = np.full(len(spans), _NEVER), end + _LATE
    for own, chunk, is_seen in _by_view(views, earliest, latest, events):
        here, elsewhere = (
            np.append(chunk.times[chunk.is_active & is_chosen], _NEVER)
            for is_chosen in (is_seen, ~is_seen)
        )
        first[own] = np.minimum(first[own], here[here.searchsorted(earliest[own])])
        latest[own] = np.minimum(latest[own], elsewhere[elsewhere.searchsorted(end[own])])
    start[first < end] = first[first < end]

    latest = np.minimum(latest, np.where(np.roll(follows, -1), np.roll(start, -1), _NEVER))
    last = np.full(len(spans), -_NEVER)
    for own, chunk, is_seen in _by_view(views, start, latest, events):
        times = np.append(-_NEVER, chunk.times[is_seen])
        last[own] = np.maximum(last[own], times[times.searchsorted(latest[own]) - 1])
    end[last >= start] = last[last >= start] + 1


def events_within(spans: Array, events: Events) -> Array:
    """How many events each span has in its own room."""
    start, end, counts = spans["start"], spans["end"], np.zeros(len(spans), int)
    for own, chunk, is_seen in _by_view(spans["room"], start, end, events):
        times = chunk.times[is_seen]
        counts[own] += times.searchsorted(end[own]) - times.searchsorted(start[own])
    return counts


def _by_view(
    views: Array, start: Array, end: Array, events: Events
) -> Iterator[tuple[Array, Chunk, Array]]:
    """For each chunk and each room, or all contacts: the spans in reach, and their events."""
    for chunk in events():
        reached = np.flatnonzero((start <= chunk.times[-1]) & (end > chunk.times[0]))
        for view in np.unique(views[reached]).tolist():
            is_seen = chunk.is_contact if view == _CONTACTS else chunk.rooms == view
            yield reached[views[reached] == view], chunk, is_seen


def continues_run(spans: Array, bridge: float) -> Array:
    """Whether each follows a span of its class and resident after at most `bridge` seconds."""
    before = np.roll(spans, 1)
    continues: Array = spans["start"] - before["end"] <= bridge * SECOND
    continues &= (spans["resident"] == before["resident"]) & (np.arange(len(spans)) > 0)
    continues &= spans["activity"] == before["activity"]
    return continues


def joined_runs(spans: Array, continues: Array) -> Array:
    """One span for each run."""
    runs: Array = spans.compress(~continues)
    runs["end"] = spans["end"][~np.roll(continues, -1)]
    return runs
