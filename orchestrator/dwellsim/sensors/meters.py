"""Meters for water and electricity, and the receiver of a television's remote control."""

from typing import ClassVar, NamedTuple

import numpy as np

from dwellsim._base.clock import MINUTE, SECOND
from dwellsim._base.compiled import Array, joined, record_type
from dwellsim._base.randomness import stream
from dwellsim.engine.script import NONE
from dwellsim.engine.trace import State, Trace
from dwellsim.home.model import Home, HomeObject
from dwellsim.sensors.events import caused_by
from dwellsim.sensors.model import NOBODY, Model, Switches, draws, ticks

# A change in the load, in the meter's smallest steps.
_JUMP = record_type(time="i8", size="i8", step="i4", sensor="i2", activity="i2", resident="i1")
_COMPRESSOR_CYCLE = 45 * MINUTE


class Load(NamedTuple):
    level: float  # Typical. Each object's own is within 15% of it.
    runs: int = 0  # Once started it runs for this long, whatever its switch does.


class _Meter(Model):
    """It measures its object or, without one, the whole home."""

    LOADS: ClassVar[dict[str, Load]]
    STEP: ClassVar[float]

    def __init__(self, home: Home, number: int, seed: int) -> None:
        super().__init__(home, number, seed)
        fixed_to = self.sensor.object
        self._things = self.things(self.LOADS) if fixed_to is None else [home.object(fixed_to)]
        self._total = sum(self._size(o) for o in self._things if _starts_on(o, self.LOADS[o.kind]))
        self._later: Array | None = None

    def feed(self, trace: Trace) -> Array:
        if self._later is None:  # It begins by reporting where it stands.
            self._later = self._jumps(NOBODY, np.array([trace.start]), 0)
        parts = [part for thing in self._things for part in self._use(thing, trace)]
        jumps = joined(self._later, *parts)
        jumps = jumps.take(np.lexsort((jumps["step"], jumps["time"])))
        due = int(np.searchsorted(jumps["time"], trace.end))
        jumps, self._later = jumps[:due], joined(jumps[due:])
        totals = self._total + jumps["size"].cumsum()
        self._total += int(jumps["size"].sum())
        settled = np.flatnonzero(np.diff(jumps["time"], append=trace.end))
        jumps = jumps.take(settled)
        return self.readings(jumps["time"], totals[settled] * self.STEP, self.STEP, jumps)

    def _use(self, thing: HomeObject, trace: Trace) -> list[Array]:
        index, runs = self.home.object_index[thing.id], self.LOADS[thing.kind].runs
        size = self._size(thing)
        own = trace.changes.compress(trace.changes["object"] == index)
        if thing.kind == "fridge":
            times = ticks(trace, _COMPRESSOR_CYCLE)
            starts = NOBODY.repeat(len(times))
        else:
            starts = own.compress(own["state"] == State.ON)
            times = starts["time"]
        if runs:
            return [self._jumps(starts, times, size), self._jumps(starts, times + runs, -size)]
        stops = own.compress(own["state"] == State.OFF)
        return [self._jumps(starts, times, size), self._jumps(stops, stops["time"], -size)]

    def _size(self, thing: HomeObject) -> int:
        spread = stream(self.seed, "load", thing.id).uniform(0.85, 1.15)
        return round(self.LOADS[thing.kind].level * spread / self.STEP)

    def _jumps(self, causes: Array, times: Array, size: int) -> Array:
        if interval := round(self.sensor.interval * SECOND):  # A change waits for the next report.
            times = times + (self.key % interval - times) % interval
        return caused_by(causes, _JUMP, self.number, time=times, size=size)


def _starts_on(thing: HomeObject, load: Load) -> bool:
    return "ON" in thing.states and not load.runs


class Water(_Meter):
    """Litres a minute."""

    STEP = 0.1
    LOADS: ClassVar = {
        "faucet": Load(5),
        "shower": Load(9),
        "toilet": Load(8, runs=45 * SECOND),
        "washingmachine": Load(10, runs=4 * MINUTE),
        "dishwasher": Load(4, runs=3 * MINUTE),
    }


class Power(_Meter):
    """Watts."""

    STEP = 1.0
    LOADS: ClassVar = {
        "stove": Load(1800),
        "kettle": Load(2000),
        "microwave": Load(1100),
        "toaster": Load(900),
        "coffeemaker": Load(950),
        "fridge": Load(110, runs=15 * MINUTE),
        "washingmachine": Load(550, runs=80 * MINUTE),
        "dishwasher": Load(750, runs=90 * MINUTE),
        "tv": Load(90),
        "computer": Load(110),
        "radio": Load(12),
        "tablelamp": Load(9),
        "lightswitch": Load(25),
    }


class Remote(Model):
    """A pulse when its set is switched, and for a button every few minutes while the set is on."""

    _TICK, _BETWEEN_BUTTONS = 3 * SECOND, 4 * MINUTE

    def __init__(self, home: Home, number: int, seed: int) -> None:
        super().__init__(home, number, seed)
        assert self.sensor.object is not None
        self._set = Switches(home, {home.object(self.sensor.object): 1})

    def feed(self, trace: Trace) -> Array:
        switched, times = self._set.follow(trace), ticks(trace, self._TICK)
        times = times[draws(self.key, times) < self._TICK / self._BETWEEN_BUTTONS]
        is_on, causes = self._set.at(times)
        is_pressed = (is_on > 0) & (causes["resident"] != NONE)
        times = np.append(switched["time"], times[is_pressed])
        return self.active(times, times, joined(switched, causes.compress(is_pressed)))
