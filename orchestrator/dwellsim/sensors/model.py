"""What a kind of sensor is made of. docs/sensors.md shows how to write one."""

from collections.abc import Collection

import numpy as np

from dwellsim._base.compiled import Array, joined, kernel
from dwellsim._base.randomness import key, uniform
from dwellsim.engine.script import NONE
from dwellsim.engine.trace import CHANGE, State, Trace
from dwellsim.home.model import Home, HomeObject
from dwellsim.sensors.events import EVENT, NUMBER, OFF, ON, STIMULUS, caused_by

# Stands in as the cause of an event that no resident caused.
NOBODY = np.array([(-(1 << 60), NONE, NONE, NONE, NONE, NONE, State.OFF)], CHANGE)


class Model:
    """One installed sensor. It is pickled between chunks, with whatever it remembers."""

    def __init__(self, home: Home, number: int, seed: int) -> None:
        self.home, self.number, self.seed = home, number, seed
        self.sensor = home.sensors[number]
        self.key = key(seed, "sensor", self.sensor.name)
        self._reported = np.full(1, np.nan)

    def feed(self, trace: Trace) -> Array:
        """Return `self.active(...)` or `self.readings(...)`, with no time before `trace.start`.

        `trace` holds the spans and changes that start in the chunk, in order of time.
        """
        raise NotImplementedError

    def active(self, starts: Array, ends: Array, causes: Array) -> Array:
        """Be ON through these times, and for the sensor's `hold`. `causes` are spans or changes."""
        return caused_by(causes, STIMULUS, self.number, start=starts, end=ends)

    def readings(
        self, times: Array, levels: Array, step: float, causes: Array | None = None
    ) -> Array:
        """Report each level that is `step` or more from the last report, to the nearest `step`.

        A sensor with a `threshold` reports only ON and OFF, as those reports cross it.
        """
        threshold = self.sensor.threshold
        was_on = threshold is not None and self._reported[0] > threshold
        reports = np.empty(len(levels))
        _report_changes(np.asarray(levels, float), step, self._reported, reports)
        rows = np.flatnonzero(~np.isnan(reports))
        values = np.full(len(rows), NUMBER)
        if threshold is not None:
            is_on = reports[rows] > threshold
            crosses = is_on != np.append(was_on, is_on)[:-1]
            rows, values = rows[crosses], np.where(is_on[crosses], ON, OFF)
        causes = NOBODY.repeat(len(rows)) if causes is None else causes.take(rows)
        return caused_by(
            causes, EVENT, self.number, time=times[rows], value=values, reading=reports[rows]
        )

    def things(self, kinds: Collection[str], room: str | None = None) -> list[HomeObject]:
        among = self.home.objects if room is None else self.home.contents[room]
        return [thing for thing in among if thing.kind in kinds]


class Switches:
    """The sum of the weights of the objects that are on, followed from chunk to chunk."""

    def __init__(self, home: Home, weights: dict[HomeObject, int]) -> None:
        self._weights = np.zeros(len(home.objects), int)
        self._weights[[home.object_index[thing.id] for thing in weights]] = list(weights.values())
        self._totals = np.array([sum(w for thing, w in weights.items() if "ON" in thing.states)])
        self._causes = NOBODY

    def follow(self, trace: Trace) -> Array:
        """Move on to a chunk, and return its changes to these objects."""
        changes = trace.changes
        is_switch = (changes["state"] == State.ON) | (changes["state"] == State.OFF)
        changes = changes.compress(is_switch & (self._weights[changes["object"]] != 0))
        steps = self._weights[changes["object"]] * np.where(changes["state"] == State.ON, 1, -1)
        self._totals = np.append(self._totals[-1], steps).cumsum()
        self._causes = joined(self._causes[-1:], changes)
        return changes

    def at(self, times: Array) -> tuple[Array, Array]:
        """The sum at each time of the chunk, and the latest change."""
        latest = np.searchsorted(self._causes["time"], times, side="right") - 1
        return self._totals[latest], self._causes.take(latest)


def ticks(trace: Trace, interval: int) -> Array:
    """The multiples of `interval` within a chunk."""
    return np.arange(-(-trace.start // interval) * interval, trace.end, interval)


def draws(stream_key: int, numbers: Array) -> Array:
    """A uniform draw for each number, which is the same whenever it is asked for."""
    out = np.empty(len(numbers))
    _draw(stream_key, np.ascontiguousarray(numbers, np.int64), out)
    return out


@kernel
def _draw(stream_key: int, numbers: Array, out: Array) -> None:
    for index in range(len(numbers)):
        out[index] = uniform(stream_key, numbers[index])


@kernel
def _report_changes(levels: Array, step: float, last: Array, reports: Array) -> None:
    for index in range(len(levels)):
        reports[index] = np.nan
        if not abs(levels[index] - last[0]) < step * 0.999:
            last[0] = reports[index] = np.rint(levels[index] / step) * step
