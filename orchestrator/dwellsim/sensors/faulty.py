"""Sensing with faults, and the record of each."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from dwellsim._base.clock import DAY, HOUR, SECOND
from dwellsim._base.compiled import Array, joined, record_type, spread
from dwellsim._base.randomness import key, stream
from dwellsim.engine.script import NONE
from dwellsim.engine.trace import Report, Trace
from dwellsim.home.model import Home, Sensor
from dwellsim.sensors import pet
from dwellsim.sensors.channel import (
    CHANNEL,
    DROP,
    FAULT_NAMES,
    FAULT_ROW,
    MUTE,
    RAISE,
    STICK,
    Delivery,
    transmit,
)
from dwellsim.sensors.events import EVENT, FAULT, NUMBER, ON, PET
from dwellsim.sensors.faults import SHARED, Dropouts, Faults, Spells, Triggers
from dwellsim.sensors.kinds import extra_pulses, find_kind, reports_numbers
from dwellsim.sensors.model import draws
from dwellsim.sensors.sensing import MotionModel, Sensing

_PULSE = 2 * SECOND  # The usual length of a false trigger.
_MARKS = {"false_trigger": RAISE, "dropout": DROP, "stuck": STICK, "dead": MUTE, "outage": MUTE}
# A sensor's chatter. It has one chance after going active and one after going idle.
_BURST = record_type(key="i8", chance="2f8", pulses="f8", gap="f8")
_ABOVE_TIMES = 48  # No time has a bit this high.
_Row = tuple[int, int, int, str]  # Of the log: start, end, sensor and fault.


class _Periods:
    """The periods for which one fault affects a group of sensors, all at once."""

    def __init__(self, name: str, fault: Triggers, sensors: list[int], seed: int) -> None:
        self.name, self.sensors, self._random = name, sensors, stream(seed)
        self._rate, self._length = fault.per_day / DAY, float(_PULSE)
        if isinstance(fault, Spells | Dropouts):
            self._length = (
                fault.hours * HOUR if isinstance(fault, Spells) else fault.seconds * SECOND
            )
        self._next = self._random.expovariate(self._rate)

    def until(self, time: int) -> Iterator[tuple[int, int]]:
        while self._next < time:
            start, end = self._next, self._next + self._length * self._random.uniform(0.5, 1.5)
            self._next = end + 1 + self._random.expovariate(self._rate)
            yield int(start), int(end)


class FaultySensing(Sensing):
    """After each `feed`, `fault_log` holds the FAULT_ROW records that the chunk adds."""

    def __init__(
        self, home: Home, motion: MotionModel, seed: int, faults: Faults, ends: int
    ) -> None:
        """`ends` is the end of the episode, at which the record of a lasting fault is cut."""
        super().__init__(home, motion, seed)
        self._ends, self._channels = ends, _channels(home, faults, seed)
        self._is_logged, self._is_new = bool(faults), True
        self._periods = [
            _Periods(
                name,
                fault,
                group,
                key(seed, name, "" if name in SHARED else home.sensors[group[0]].name),
            )
            for name in _MARKS
            for fault, group in faults.affecting(name, home, seed)
            if fault.per_day
        ]
        self._bursts = _bursts(home, faults, seed)
        self._pet: pet.Roaming | None = None
        self._sees_pet = np.zeros(len(home.sensors))
        for fault, group in faults.affecting("pet", home, seed):
            self._pet = pet.Roaming(home, fault.per_day, seed)
            for number in group:
                self._sees_pet[number] = (
                    fault.noticed if home.sensors[number].kind == "motion" else 1
                )
        self._pet_key = key(seed, "pet noticed")
        self._marks, self._late = np.empty(0, EVENT), np.empty(0, EVENT)

    def feed(self, trace: Trace) -> Array:
        reversed_ones = np.flatnonzero(self._channels["is_reversed"] & self._is_new).tolist()
        rows = [(trace.start, self._ends, sensor, "reversed") for sensor in reversed_ones]
        self._is_new = False
        if self._pet:
            spans, roams = self._pet.until(trace.end)
            rows += [(start, end, NONE, "pet") for start, end in roams if end > trace.start]
            # A simulator's own sensors know nothing of the pet, so the trace stands in for them.
            trace = replace(trace, spans=joined(trace.spans, spans), report=Report())
        events = super().feed(trace)
        events["resident"][events["resident"] == pet.BODY] = PET

        marks = joined(self._marks, self._new_marks(trace, rows), self._chatter(events))
        events, self._marks = self._split(joined(marks, events), trace.end)
        size = len(events)
        out = Delivery(np.empty(4 * size, EVENT), np.empty(5 * size, FAULT_ROW), np.zeros(2, int))
        transmit(events, self._channels, out)
        events, self._late = self._split(joined(self._late, out.events[: out.counts[0]]), trace.end)

        rows += self._clock_errors(trace)
        named = [(*row[:3], FAULT_NAMES.index(row[3])) for row in rows if row[0] < self._ends]
        log = joined(np.array(named, FAULT_ROW), out.log[: out.counts[1]])
        self.fault_log = log.take(log["start"].argsort(kind="stable")) if self._is_logged else None
        return events

    def _noticed(self, stimuli: Array) -> Array:
        if not self._pet:
            return stimuli
        is_noticed = draws(self._pet_key, stimuli["start"]) < self._sees_pet[stimuli["sensor"]]
        return stimuli.compress(is_noticed | (stimuli["resident"] != pet.BODY))

    def _new_marks(self, trace: Trace, rows: list[_Row]) -> Array:
        marks = []
        for periods in self._periods:
            value, fault = _MARKS[periods.name], FAULT_NAMES.index(periods.name)
            for start, end in periods.until(trace.end):
                start = max(start, trace.start)
                for sensor in periods.sensors if end > start else ():
                    marks += [(start, sensor, value, fault), (end, sensor, value + 1, fault)]
                    if value >= STICK:  # The others are logged only if they come to an event.
                        rows.append((start, min(end, self._ends), sensor, periods.name))
        return _marks(*np.array(marks, int).reshape(-1, 4).T)

    def _chatter(self, events: Array) -> Array:
        """Marks for the bursts that follow some events. A burst flips the sensor back and forth."""
        events = events.compress(self._bursts["chance"].sum(axis=1).take(events["sensor"]) > 0)
        bursts, is_idle = self._bursts[events["sensor"]], events["value"] % 2
        numbers = bursts["key"] ^ events["time"]
        chances = bursts["chance"][np.arange(len(events)), is_idle]
        share = draws(0, numbers) / np.maximum(chances, 1e-12)  # Below 1 if there is a burst.
        pulses = np.where(share < 1, 1 + (2 * bursts["pulses"] - 1) * share, 0).astype(int)
        causes, flips = spread(np.zeros(len(events), int), 2 * pulses)
        steps = flips + 0.6 + 0.8 * draws(1, numbers[causes] ^ (flips << _ABOVE_TIMES))
        times = events["time"][causes] + (steps * bursts["gap"][causes]).astype(int)
        values = np.where(is_idle[causes], RAISE, DROP) + flips % 2
        return _marks(times, events["sensor"][causes], values, FAULT_NAMES.index("chatter"))

    def _clock_errors(self, trace: Trace) -> list[_Row]:
        """What each drifting clock shows at each noon."""
        noons = range(trace.start + (12 * HOUR - trace.start) % DAY, trace.end, DAY)
        return [
            (noon, noon + int(noon * drift / DAY), sensor, "drift")
            for sensor, drift in enumerate(self._channels["drift"].tolist())
            if drift
            for noon in noons
        ]


def _channels(home: Home, faults: Faults, seed: int) -> Array:
    channels = np.zeros(len(home.sensors), CHANNEL)
    channels["active"] = [_active_value(sensor) for sensor in home.sensors]
    channels["is_active"] = channels["shows_active"] = [
        sensor.object is not None
        and any(
            state.name in home.object(sensor.object).states and value % 2 == 0
            for state, value in find_kind(sensor.kind).reports.items()
        )
        for sensor in home.sensors
    ]
    for name in ("missed", "delay", "duplicate"):
        for fault, (number,) in faults.affecting(name, home, seed):
            channels[name][number] = fault.chance
            channels[f"{name}_key"][number] = key(seed, name, home.sensors[number].name)
            if name == "delay":
                channels["usual_delay"][number] = fault.seconds * SECOND
    for fault, (number,) in faults.affecting("drift", home, seed):
        factor = stream(seed, "drift", home.sensors[number].name).uniform(0, 2)
        channels["drift"][number] = factor * fault.seconds_a_day * SECOND
    for fault, (number,) in faults.affecting("reversed", home, seed):
        is_chosen = stream(seed, "reversed", home.sensors[number].name).random() < fault.chance
        channels["is_reversed"][number] = is_chosen and channels["active"][number] != NUMBER
    return channels


def _bursts(home: Home, faults: Faults, seed: int) -> Array:
    """From the fault `chatter`, or else from a `sensitivity` above 1."""
    bursts = np.zeros(len(home.sensors), _BURST)
    keys = [key(seed, "chatter", sensor.name) for sensor in home.sensors]
    for number, sensor in enumerate(home.sensors):
        if extra := extra_pulses(sensor):
            bursts[number] = keys[number], (0, min(extra, 1)), max(extra, 1), _PULSE
    for fault, (number,) in faults.affecting("chatter", home, seed):
        if not reports_numbers(home.sensors[number]):
            bursts[number] = keys[number], fault.chance, fault.pulses, fault.seconds * SECOND
    return bursts


def _marks(times: Array, sensors: Array, values: Array, faults: Array | int) -> Array:
    marks = np.zeros(len(times), EVENT)
    marks["time"], marks["sensor"], marks["value"], marks["step"] = times, sensors, values, faults
    marks["resident"] = FAULT
    return marks


def _active_value(sensor: Sensor) -> int:
    reports = find_kind(sensor.kind).reports
    return NUMBER if reports_numbers(sensor) else min(reports.values(), default=ON)
