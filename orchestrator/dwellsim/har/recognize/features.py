"""What the network sees of a moment: each sensor's past and future at several scales."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from dwellsim._base.compiled import Array, kernel
from dwellsim.har.recognize.stretches import DAY_SECONDS

# The edges of the windows, in seconds from the moment. Each gives the share of it that was active.
_EDGES = np.array([-3600, -900, -240, -60, -10, 10, 60, 240, 900, 3600])
_PER_SENSOR = len(_EDGES) + 3
_FLICKER, _PAUSE = 8, 90  # Gaps that do not end an activation, and that do not end a visit.
_SHORTEST = 4  # Real sensors differ in how long they stay on after a touch.
_HORIZON = 4 * 3600
_HARMONICS = (1, 2, 3)


class Intervals(NamedTuple):
    """When one sensor was active, in order of start."""

    starts: Array
    ends: Array

    def joined(self, gap: float) -> "Intervals":
        """Without overlaps, and with shorter gaps closed."""
        reach = np.maximum.accumulate(self.ends)
        is_first = self.starts > np.append(-np.inf, reach[:-1] + gap)
        return Intervals(self.starts[is_first], reach[np.roll(is_first, -1)])


def by_sensor(activations: pd.DataFrame, sensors: Sequence[str]) -> list[Intervals]:
    rows = activations.groupby("sensor", observed=True).indices
    starts, ends = (activations[edge].to_numpy(float) for edge in ("start", "end"))
    return [Intervals(starts[rows.get(name, [])], ends[rows.get(name, [])]) for name in sensors]


def width(sensors: int) -> int:
    return sensors * _PER_SENSOR + 2 * len(_HARMONICS)


class Features:
    def __init__(self, sensors: Sequence[Intervals]) -> None:
        self._sensors = []
        for starts, ends in sensors:
            # With one long ago and one far ahead, every moment lies between two activations.
            padded = Intervals(
                np.concatenate([[-1e12], starts, [1e12]]),
                np.concatenate([[-1e12], np.maximum(ends, starts + _SHORTEST), [1e12]]),
            )
            active = padded.joined(_FLICKER)
            totals = np.cumsum(active.ends - active.starts)
            self._sensors.append((active, totals, padded.joined(_PAUSE)))

    def at(self, times: Array) -> Array:
        """A row for each of the times, which are in order. Values are from -1 to 1."""
        columns = np.empty((width(len(self._sensors)), len(times)), np.float32)
        times = times.astype(float)
        for number, (active, totals, visits) in enumerate(self._sensors):
            own = columns[number * _PER_SENSOR :][:_PER_SENSOR]
            _shares(active.starts, active.ends, totals, times, _EDGES, own)
            _distances(visits.starts, visits.ends, times, own[-4:])
            own[-4:] = np.log1p(own[-4:].clip(max=_HORIZON) / 30) / np.log1p(_HORIZON / 30)
            own[-4:-2] = 1 - own[-4:-2]
        angles = np.outer(_HARMONICS, 2 * np.pi * (times % DAY_SECONDS) / DAY_SECONDS)
        columns[-2 * len(_HARMONICS) :] = [*np.sin(angles), *np.cos(angles)]
        return columns.T


@kernel
def _shares(
    starts: Array, ends: Array, totals: Array, times: Array, edges: Array, out: Array
) -> None:
    for window in range(len(edges) - 1):
        first = last = 0
        for column in range(len(times)):
            opens, closes = times[column] + edges[window], times[column] + edges[window + 1]
            while starts[first + 1] <= opens:
                first += 1
            while starts[last + 1] <= closes:
                last += 1
            before = totals[first] - max(ends[first] - opens, 0)
            upto = totals[last] - max(ends[last] - closes, 0)
            # The root makes a brief touch count, in a long window too.
            out[window, column] = np.sqrt(max(upto - before, 0) / (closes - opens))


@kernel
def _distances(starts: Array, ends: Array, times: Array, out: Array) -> None:
    """Seconds since the last visit and until the next; within one, to its start and its end."""
    visit = 0
    for column in range(len(times)):
        time = times[column]
        while starts[visit + 1] <= time:
            visit += 1
        is_within = time < ends[visit]
        out[0, column] = 0 if is_within else time - ends[visit]
        out[1, column] = 0 if is_within else starts[visit + 1] - time
        out[2, column] = time - starts[visit] if is_within else 0
        out[3, column] = ends[visit] - time if is_within else 0
