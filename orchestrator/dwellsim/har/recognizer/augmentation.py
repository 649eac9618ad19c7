"""Data augmentation: the many ways in which makes of sensor report the same use.

A simulated sensor is tidy. Real mats flicker, contacts bounce or only pulse, and motion sensors
hold for a second or for minutes. Each sensor draws its own manner, so that a network learns to
rely on none. `random_habits` and `random_faults` ask the simulator for the rest of the variety.
The ranges are wide guesses, checked by eye against the three tuning homes.
"""

from collections.abc import Sequence
from pathlib import Path
from random import Random
from typing import Any

import numpy as np
from numpy.random import Generator

from dwellsim._base.clock import DAY_SECONDS
from dwellsim._base.compiled import Array
from dwellsim.har.periods import CONTACTS, SensorRow, union

_HOLDS = {0: 0.45, 3: 0.15, 10: 0.1, 30: 0.1, 60: 0.1, 120: 0.07, 240: 0.03}  # Seconds, and shares.
_WATCHERS = ("motion", "presence", "proximity", "remote")
_MOST_DRAWN = 6000  # Firings at a time, which bounds the cost of a very noisy sensor.
_WASHING = (
    "4%: bathe | 68%: shower",
    "45%: groom",
    "55%: brush_teeth",
    "93%: dress",
    "60%: potter",
)


def random_habits(random: Random) -> dict[str, Any]:
    """Keys of a config. Four households in five live as those with sensors are seen to."""
    monitored = {"activities": Path(__file__).with_name("monitored.yaml")}
    return monitored | {"day": {"washing": _WASHING}} if random.random() < 0.8 else {}


def random_faults(severity: float) -> dict[str, float]:
    """A config's `faults`, without those that never reach the network."""
    return {"random": severity} | dict.fromkeys(("outage", "duplicate", "drift"), 0)


def reported(
    sensors: Sequence[SensorRow],
    changes: Sequence[Array],
    start: float,
    end: float,
    random: Generator,
) -> list[Array]:
    """The changes as one home's makes of sensor might report them."""
    hold = random.choice(list(_HOLDS), p=list(_HOLDS.values()))
    is_on_only = random.random() < 0.04
    results = []
    for sensor, own in zip(sensors, changes, strict=True):
        firings = _Firings(
            _in_rarer_state(own, start, end) if sensor.kind in CONTACTS else own, random
        )
        is_watcher = sensor.kind in _WATCHERS
        if is_watcher:
            _watch(firings, sensor.kind, random)
        elif sensor.kind == "pressure":
            _press(firings, random)
        elif sensor.kind in CONTACTS:
            _swing(firings, sensor.place, random)
        elif sensor.kind == "device":
            _switch(firings, sensor.place, random)
        if not is_watcher and random.random() < 0.35:
            firings.bounce()
        if random.random() < (0.12 if is_watcher or sensor.kind == "pressure" else 0.04):
            _disturb(firings, start, end, random)
        if is_watcher:
            firings.ends = firings.ends + hold * random.lognormal(0, 0.2)
        if is_watcher and is_on_only:
            firings.pulse_at(firings.changes()[::2], 1)
        own = firings.changes().clip(start, end)
        results.append(_in_rarer_state(own, start, end) if sensor.kind in CONTACTS else own)
    return results


def _watch(firings: "_Firings", kind: str, random: Generator) -> None:
    if kind != "motion" and random.random() < 0.35:  # It notices movement, and not presence.
        firings.pulse_at(np.append(firings.starts, firings.within(random.lognormal(3, 0.7))), 1.5)


def _press(firings: "_Firings", random: Generator) -> None:
    late = firings.some(0.3) * random.random(len(firings.starts)) * firings.lengths.clip(max=900)
    firings.starts = firings.starts + late
    firings.ends = firings.ends + firings.some(0.1) * firings.seconds(200, 1.8)
    moves, manner = firings.within(random.lognormal(6.2, 1.2)), random.random()
    if manner < 0.15:  # It fires only when someone shifts their weight.
        firings.pulse_at(np.concatenate([firings.starts, firings.ends, moves]), 3)
    elif manner < 0.7:
        firings.drop_out(moves, random.lognormal(1.4, 1), 1.5)


def _swing(firings: "_Firings", place: str, random: Generator) -> None:
    is_room_door = place == "door"
    if is_room_door and random.random() < 0.5:  # People do not always leave it the same way.
        firings.stay_until_next(random.uniform(0, 0.7))
    if random.random() < (0.15 if is_room_door else 0.1):  # A tilt switch, or a door on a spring.
        firings.pulse_at(np.append(firings.starts, firings.ends) - 1, 3)
    elif not is_room_door:
        slower = np.where(firings.lengths < 100, firings.seconds(random.lognormal(0, 0.6), 0.5), 1)
        ajar = firings.some(0.03 if place == "front door" else 0.12) * firings.seconds(600, 2)
        firings.ends = firings.starts + firings.lengths * slower + ajar
    if place != "front door" and random.random() < 0.1:  # It does not always latch.
        firings.lose_changes(random.uniform(0, 0.3))
    if random.random() < 0.15:  # The magnet is only just in reach.
        loose = firings.some(1) & (firings.lengths < 3000)
        firings.drop_out(firings.within(random.lognormal(3.2, 1), loose), 2, 1)


def _switch(firings: "_Firings", place: str, random: Generator) -> None:
    manner = random.random()
    if place == "toilet":  # A float, which is up until the cistern has filled.
        firings.pulse_at(firings.starts, random.lognormal(1.1, 1.3))
    elif manner < 0.15:  # On the appliance's door or knob.
        moments = [firings.starts, firings.ends, firings.within(random.lognormal(5.3, 1))]
        firings.pulse_at(np.concatenate(moments), 2)
    elif manner < 0.4:  # It senses heat, or the appliance is left on.
        firings.ends = firings.ends + firings.some(0.3) * firings.seconds(900, 1.2)


def _disturb(firings: "_Firings", start: float, end: float, random: Generator) -> None:
    """Sunshine, a draught or a loose wire sets it off for spells."""
    spells = _Firings(np.array([start, end]), random)
    spells.pulse_at(
        spells.within(DAY_SECONDS / random.uniform(0.2, 1.5)), random.lognormal(7.7, 1.1)
    )
    firings.add(spells.within(random.lognormal(3.5, 1.2)), 2)


def _in_rarer_state(changes: Array, start: float, end: float) -> Array:
    if np.diff(changes)[::2].sum() <= (end - start) / 2:
        return changes
    return np.concatenate([[start], changes, [end]])


class _Firings:
    """The spans in which one sensor is on. They may overlap until `changes` joins them."""

    def __init__(self, changes: Array, random: Generator) -> None:
        self.starts, self.ends, self._random = changes[::2], changes[1::2], random

    @property
    def lengths(self) -> Array:
        return np.asarray(self.ends - self.starts)

    def changes(self) -> Array:
        return union(self.starts, self.ends)

    def some(self, most: float) -> Array:
        """A random share of the firings, which is usually small and at most `most`."""
        return self._random.random(len(self.starts)) < most * self._random.random() ** 2

    def seconds(self, median: float, spread: float) -> Array:
        """A time for each firing."""
        return median * self._random.lognormal(0, spread, len(self.starts))

    def within(self, every: float, among: Array | bool = True) -> Array:
        """Random moments while the sensor is on, that many seconds apart on average."""
        totals = np.cumsum(self.lengths * among)
        total = totals.max(initial=0)
        count = min(self._random.poisson(total / every), _MOST_DRAWN)
        moments = self._random.uniform(0, total, count)
        which = totals.searchsorted(moments)
        return np.asarray(self.ends[which] - (totals[which] - moments))

    def stay_until_next(self, share: float) -> None:
        """Come on again just after that share of the firings, until just before the next."""
        starts = self.ends + self.seconds(5, 0.6)
        ends = np.roll(self.starts - self.seconds(5, 0.6), -1)
        stays = (self._random.random(len(starts)) < share) & (starts < ends)
        self.starts = np.append(self.starts, starts[stays])
        self.ends = np.append(self.ends, ends[stays])

    def lose_changes(self, share: float) -> None:
        changes = self.changes()
        changes = changes[self._random.random(len(changes)) > share]
        self.starts, self.ends = changes[:-1:2], changes[1::2]

    def pulse_at(self, moments: Array, seconds: float) -> None:
        self.starts = moments
        self.ends = moments + self.seconds(seconds, 0.6)

    def add(self, moments: Array, seconds: float) -> None:
        self.starts = np.append(self.starts, moments)
        self.ends = np.append(
            self.ends, moments + seconds * self._random.lognormal(0, 1, len(moments))
        )

    def bounce(self) -> None:
        """Flip for a moment soon after some of the changes."""
        changes = self.changes()
        moments = changes[self._random.random(len(changes)) < self._random.random()]
        delays, lengths = self._random.lognormal([[1.1], [0.4]], [[1.0], [0.6]], (2, len(moments)))
        changes = np.sort(np.concatenate([changes, moments + delays, moments + delays + lengths]))
        self.starts, self.ends = changes[::2], changes[1::2]

    def drop_out(self, moments: Array, seconds: float, spread: float) -> None:
        own = self.changes()
        holes = union(moments, moments + seconds * self._random.lognormal(0, spread, len(moments)))
        times = np.concatenate([own, holes])
        order = times.argsort(kind="stable")
        steps = np.append(np.tile([1, -1], len(own) // 2), np.tile([-1, 1], len(holes) // 2))
        on = np.flatnonzero(steps[order].cumsum() == 1)
        self.starts, self.ends = times[order[on]], times[order[on + 1]]
