"""A recording or a simulation as one sequence of firings and silences, for `whereabouts.py`."""

from typing import NamedTuple

import numpy as np

from dwellsim._base.clock import DAY_SECONDS
from dwellsim._base.compiled import Array
from dwellsim.twin.firings import Firings

PAUSE, SILENCE = 12, 150  # Seconds without a firing that make one symbol, and each further one.
PERIODS = 8  # Of the day.
_BUSY_DAY_ROOMS = (0.1, 0.3, 0.6)  # With no clock, these shares part the periods.
_MOST_SILENCES = 400  # In one gap.
_BLOCK, _MOST_BLOCKS = 2000, 30  # Of a longer sequence, blocks from all over it are used.


class Symbols(NamedTuple):
    """The arrays have a value for each symbol."""

    sensor: Array  # Getting up from a mat counts on from the last sensor. A silence has -1.
    rhythm: Array  # 0 for a firing, 1 for a pause and 2 for a silence, plus 3 times the one before.
    period: Array
    visit: Array  # As `Firings.visit_lengths`.
    repeats: Array  # As `Firings.repeats`.
    times: Array
    seconds: Array  # Until the next.
    event: Array  # The number of the event that it is, or that it follows.
    days: float

    @classmethod
    def of(cls, firings: Firings) -> "Symbols":
        sensor, is_active, times = firings.events
        is_mat = np.array([listed.kind == "pressure" for listed in firings.sensors])
        event = np.flatnonzero(is_active | is_mat[sensor])
        gaps = np.diff(times[event], append=times[event[-1:]])
        silences = np.ceil((gaps - PAUSE) / SILENCE).clip(0, _MOST_SILENCES).astype(int)
        event = event.repeat(1 + silences)
        nth = np.arange(len(event)) - event.searchsorted(event)
        times = times[event] + np.where(nth, PAUSE + (nth - 1) * SILENCE, 0)
        seconds = np.diff(times, append=times[-1:]).clip(0, SILENCE)
        firing = is_active.cumsum()[event] - 1
        if firings.has_times:
            period = (times % DAY_SECONDS * PERIODS // DAY_SECONDS).astype(int)
        else:
            period = np.digitize(firings.daytime[firing], _BUSY_DAY_ROOMS)
        sensor = np.where(nth, -1, sensor[event] + len(is_mat) * ~is_active[event])
        rhythm = nth.clip(max=2) + 3 * np.roll(nth.clip(max=2), 1)
        visit, repeats = firings.visit_lengths[firing], firings.repeats[firing]
        columns = sensor, rhythm, period, visit, repeats, times, seconds, event

        block = np.arange(len(event)) // _BLOCK
        used = np.isin(block, np.linspace(0, block.max(initial=0), _MOST_BLOCKS).round())
        share = seconds[used].sum() / seconds.sum() if seconds.any() else 1
        return cls._make([*(column[used] for column in columns), firings.days * share])
