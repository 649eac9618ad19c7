"""Temperature, humidity and light, from the time of day, the weather and what is switched on.

Each room stands alone. The figures are plausible for a heated home; none is fitted to a recording.
"""

import math
from functools import lru_cache
from typing import ClassVar

import numpy as np

from dwellsim._base.clock import DAY, HOUR, MINUTE, SECOND
from dwellsim._base.compiled import Array, kernel
from dwellsim._base.randomness import key, stream
from dwellsim.engine.script import NONE
from dwellsim.engine.trace import Trace
from dwellsim.home.model import Home
from dwellsim.sensors.model import Model, Switches, draws, ticks

_SAMPLE = 30 * SECOND
_SUNRISE, _SUNSET = 6.5 * HOUR, 19.5 * HOUR
_NO_WINDOW = ("hall", "stairs", "toilet", "storage", "laundry")


class _Air(Model):
    """A daily swing, slow weather, and a rise towards a level while a source in the room is on."""

    USUAL: ClassVar[float]
    SWING: ClassVar[float]  # Above the usual at 16:00, and as far below at 04:00.
    WEATHER: ClassVar[float]
    SOURCES: ClassVar[dict[str, int]]  # The rise that each would bring in the end.
    MOST_RISE: ClassVar[float]
    RISE_TIME: ClassVar[float]
    FALL_TIME: ClassVar[float]
    STEP: ClassVar[float]

    def __init__(self, home: Home, number: int, seed: int) -> None:
        super().__init__(home, number, seed)
        room = self.sensor.room
        # Right over a source the rise is doubled.
        weights = {
            thing: self.SOURCES[thing.kind] * (1 + (thing.id == self.sensor.object))
            for thing in self.things(self.SOURCES, room)
        }
        self._sources, self._rise = Switches(home, weights), np.zeros(1)
        self._usual = self.USUAL + self.SWING * stream(seed, "air", room).uniform(-0.7, 0.7)

    def feed(self, trace: Trace) -> Array:
        self._sources.follow(trace)
        times = ticks(trace, _SAMPLE)
        totals, causes = self._sources.at(times)
        rise = np.minimum(totals, self.MOST_RISE).astype(float)
        rates = [1 - math.exp(-_SAMPLE / time) for time in (self.RISE_TIME, self.FALL_TIME)]
        _lag(rise, rates[0], rates[1], self._rise)
        daily, weather = _outdoors(key(self.seed, self.sensor.kind), trace.start, trace.end)
        levels = self._usual + self.SWING * daily + self.WEATHER * weather + rise
        _clear_cause(causes, totals == 0)
        return self.readings(times, levels, self.STEP, causes)


class Temperature(_Air):
    """Degrees Celsius."""

    USUAL, SWING, WEATHER, STEP, MOST_RISE = 20.5, 1.2, 1.0, 0.5, 14
    RISE_TIME, FALL_TIME = 14 * MINUTE, 25 * MINUTE
    SOURCES: ClassVar = {"stove": 5, "shower": 4, "kettle": 2, "toaster": 2}


class Humidity(_Air):
    """Relative humidity, in percent."""

    USUAL, SWING, WEATHER, STEP, MOST_RISE = 45, -3, 6, 2, 44
    RISE_TIME, FALL_TIME = 4 * MINUTE, 30 * MINUTE
    SOURCES: ClassVar = {"shower": 42, "stove": 12, "kettle": 20, "dishwasher": 5}


class Illuminance(Model):
    """Lux: daylight through cloud, and the room's own lamps, to which it responds at once."""

    _LAMPS: ClassVar = {"lightswitch": 180, "tablelamp": 60, "tv": 25}
    _STEP = 20

    def __init__(self, home: Home, number: int, seed: int) -> None:
        super().__init__(home, number, seed)
        room = home.room(self.sensor.room)
        lamps = self.things(self._LAMPS, room.name)
        self._lamps = Switches(home, {lamp: self._LAMPS[lamp.kind] for lamp in lamps})
        window = stream(seed, "window", room.name).uniform(250, 600)
        self._noon = window * (0.1 if room.kind in _NO_WINDOW else 1)

    def feed(self, trace: Trace) -> Array:
        times = np.union1d(ticks(trace, 2 * MINUTE), self._lamps.follow(trace)["time"])
        lamps, causes = self._lamps.at(times)
        sun = np.sin(np.pi * np.clip((times % DAY - _SUNRISE) / (_SUNSET - _SUNRISE), 0, 1))
        clear = 0.3 + 0.7 * _wander(key(self.seed, "cloud"), times, 3 * HOUR)
        _clear_cause(causes, causes["time"] != times)
        return self.readings(times, lamps + self._noon * sun * clear, self._STEP, causes)


@lru_cache(maxsize=2)
def _outdoors(stream_key: int, start: int, end: int) -> tuple[Array, Array]:
    """The daily swing and the weather at each sample, from -1 to 1. A home's sensors share them."""
    times = np.arange(start + -start % _SAMPLE, end, _SAMPLE)
    return np.cos(2 * np.pi * (times - 16 * HOUR) / DAY), 2 * _wander(stream_key, times, DAY) - 1


def _wander(stream_key: int, times: Array, period: int) -> Array:
    """Between 0 and 1: straight lines between a draw for each period."""
    knots = np.arange(times[0] // period, times[-1] // period + 2) if len(times) else np.arange(1)
    return np.asarray(np.interp(times, knots * period, draws(stream_key, knots)))


def _clear_cause(causes: Array, where: Array) -> None:
    for field in ("resident", "step", "activity"):
        causes[field][where] = NONE


@kernel
def _lag(levels: Array, rising: float, falling: float, now: Array) -> None:
    """Replace each level with that of something that follows it slowly."""
    for index in range(len(levels)):
        gap = levels[index] - now[0]
        now[0] += gap * (rising if gap > 0 else falling)
        levels[index] = now[0]
