"""What real sensors get wrong.

Each simulated household has its own amount of each fault in each sensor, so the network cannot come
to rely on any sensor being as tidy as a simulated one.
"""

import math
from collections.abc import Sequence

import numpy as np
from numpy.random import Generator

from dwellsim._base.compiled import Array
from dwellsim.har.recognize.features import Intervals
from dwellsim.har.recognize.stretches import DAY_SECONDS
from dwellsim.home.model import Sensor

_HOUR = 3600
_SPRAWL = 2.2  # Metres.
_WATCHERS = ("motion", "presence", "proximity", "remote")  # They fire often, and for a moment.


def with_quirks(
    signals: Sequence[Intervals], sensors: Sequence[Sensor], length: int, random: Generator
) -> list[Intervals]:
    """`length` is that of the simulation, in seconds."""
    faulty = []
    for signal, sensor in zip(signals, sensors, strict=True):
        for overheard, other in zip(signals, sensors, strict=True):
            if _are_side_by_side(sensor, other):
                taken = random.random(len(overheard.starts)) < random.uniform(0, 0.2)
                taken &= overheard.ends - overheard.starts < _HOUR
                signal = _either(signal, Intervals(*(times[taken] for times in overheard)))
        faulty.append(_faulty(signal, sensor.kind, length, random))
    return faulty


def _are_side_by_side(first: Sensor, second: Sensor) -> bool:
    """One person can press two mats."""
    are_mats = first is not second and first.kind == second.kind == "pressure"
    is_near = first.room == second.room and math.dist(first.position, second.position) < _SPRAWL
    return are_mats and is_near


def _faulty(sensor: Intervals, kind: str, length: int, random: Generator) -> Intervals:
    is_watcher = kind in _WATCHERS
    starts, ends = sensor.joined(0)

    def some(most: float) -> Array:
        return random.random(len(starts)) < random.uniform(0, most)

    is_missed = some(0.6 if is_watcher else 0.1) & (ends - starts < 2 * _HOUR)
    if not is_watcher:
        # It notices late, or a door is left ajar, or a mat sticks.
        starts = starts + some(0.3) * random.random(len(starts)) * (ends - starts).clip(max=900)
        ends = ends + some(0.15) * _seconds(random, 40, len(ends))
        ends = ends + some(0.03) * _seconds(random, 900, len(ends))
    false_alarms = _bouts(random, length, (4.5 if is_watcher else 0.6) / DAY_SECONDS, 2)
    dropouts = _bouts(random, length, 3.7 / _HOUR, 12)
    noticed = Intervals(starts[~is_missed], ends[~is_missed])
    return _without(_either(noticed, false_alarms), dropouts)


def _either(first: Intervals, second: Intervals) -> Intervals:
    starts, ends = np.append(first.starts, second.starts), np.append(first.ends, second.ends)
    order = starts.argsort()
    return Intervals(starts[order], ends[order]).joined(0)


def _bouts(random: Generator, length: int, usual_rate: float, usual_seconds: float) -> Intervals:
    count = round(length * usual_rate * random.lognormal(0, 1.2))
    starts = np.sort(random.uniform(0, length, count))
    return Intervals(starts, starts + _seconds(random, usual_seconds, count)).joined(0)


def _seconds(random: Generator, median: float, count: int) -> Array:
    return median * random.lognormal(0, 1.2, count)


def _without(active: Intervals, holes: Intervals) -> Intervals:
    times = np.concatenate([*active, *holes])
    counts = [len(active.starts)] * 2 + [len(holes.starts)] * 2
    order = times.argsort(kind="stable")
    is_on = np.flatnonzero(np.repeat([1, -1, -1, 1], counts)[order].cumsum() == 1)
    return Intervals(times[order][is_on], times[order][is_on + 1])
