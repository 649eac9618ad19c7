"""Sensing with faults, and the record of each."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from dwellsim._base.clock import DAY, HOUR, SECOND
from dwellsim._base.compiled import Array, joined
from dwellsim._base.randomness import key, stream
from dwellsim.engine.script import NONE
from dwellsim.engine.trace import Report, Trace
from dwellsim.home.model import Home, Sensor
from dwellsim.sensors import pet
from dwellsim.sensors.channel import (
    CHANNEL,
    FAULT_NAMES,
    FAULT_ROW,
    GLITCH,
    MUTE,
    STICK,
    Delivery,
    transmit,
)
from dwellsim.sensors.events import EVENT, FAULT, NUMBER, ON, PET
from dwellsim.sensors.faults import Faults, Spells, Triggers
from dwellsim.sensors.kinds import find_kind, reports_numbers
from dwellsim.sensors.model import draws
from dwellsim.sensors.sensing import MotionModel, Sensing

_GLITCH_LENGTH = 2 * SECOND
_MARKS = {"false_trigger": GLITCH, "stuck": STICK, "dead": MUTE, "outage": MUTE}


class _Spells:
    """The periods for which one fault affects a group of sensors, all at once."""

    def __init__(self, name: str, fault: Triggers, sensors: list[int], seed: int) -> None:
        self.name, self.sensors, self._random = name, sensors, stream(seed)
        self._rate = fault.per_day / DAY
        self._length = fault.hours * HOUR if isinstance(fault, Spells) else _GLITCH_LENGTH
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
        self._spells = []
        for name in _MARKS:
            if (fault := getattr(faults, name)) and fault.per_day:
                sensors = fault.among(home)
                groups = {home.sensors[number].name: [number] for number in sensors}
                for label, group in ({"": sensors} if name == "outage" else groups).items():
                    self._spells.append(_Spells(name, fault, group, key(seed, name, label)))
        self._pet = faults.pet and pet.Roaming(home, faults.pet.per_day, seed)
        self._sees_pet = np.zeros(len(home.sensors))
        if faults.pet:
            for number in faults.pet.among(home):
                is_motion = home.sensors[number].kind == "motion"
                self._sees_pet[number] = faults.pet.noticed if is_motion else 1
        self._pet_key = key(seed, "pet noticed")
        self._marks, self._late = np.empty(0, EVENT), np.empty(0, EVENT)

    def feed(self, trace: Trace) -> Array:
        rows: list[tuple[int, int, int, str]] = []
        if self._pet:
            spans, roams = self._pet.until(trace.end)
            rows += [(start, end, NONE, "pet") for start, end in roams if end > trace.start]
            # A simulator's own sensors know nothing of the pet, so the trace stands in for them.
            trace = replace(trace, spans=joined(trace.spans, spans), report=Report())
        events = super().feed(trace)
        events["resident"][events["resident"] == pet.BODY] = PET

        marks = joined(self._marks, self._new_marks(trace, rows))
        events, self._marks = self._split(joined(marks, events), trace.end)
        size = len(events)
        out = Delivery(np.empty(4 * size, EVENT), np.empty(5 * size, FAULT_ROW), np.zeros(2, int))
        transmit(events, self._channels, out)
        events, self._late = self._split(joined(self._late, out.events[: out.counts[0]]), trace.end)

        rows += self._clock_errors(trace)
        named = [(*row[:3], FAULT_NAMES.index(row[3])) for row in rows if row[0] < self._ends]
        log = joined(np.array(named, FAULT_ROW), out.log[: out.counts[1]])
        self.fault_log = log.take(log["start"].argsort(kind="stable"))
        return events

    def _noticed(self, stimuli: Array) -> Array:
        if not self._pet:
            return stimuli
        is_noticed = draws(self._pet_key, stimuli["start"]) < self._sees_pet[stimuli["sensor"]]
        return stimuli.compress(is_noticed | (stimuli["resident"] != pet.BODY))

    def _new_marks(self, trace: Trace, rows: list[tuple[int, int, int, str]]) -> Array:
        marks = []
        for spells in self._spells:
            value = _MARKS[spells.name]
            for start, end in spells.until(trace.end):
                start = max(start, trace.start)
                for sensor in spells.sensors if end > start else ():
                    marks += [(start, sensor, value), (end, sensor, value + 1)]
                    if value != GLITCH:  # That is recorded only if it comes to an event.
                        rows.append((start, min(end, self._ends), sensor, spells.name))
        events = np.zeros(len(marks), EVENT)
        events["time"], events["sensor"], events["value"] = np.array(marks, int).reshape(-1, 3).T
        events["resident"] = FAULT
        return events

    def _clock_errors(self, trace: Trace) -> list[tuple[int, int, int, str]]:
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
        if fault := getattr(faults, name):
            channels[name][fault.among(home)] = fault.chance
            channels[f"{name}_key"] = [key(seed, name, sensor.name) for sensor in home.sensors]
    if faults.delay:
        channels["usual_delay"] = faults.delay.seconds * SECOND
    if faults.drift:
        for number in faults.drift.among(home):
            spread = stream(seed, "drift", home.sensors[number].name).uniform(0, 2)
            channels["drift"][number] = spread * faults.drift.seconds_a_day * SECOND
    return channels


def _active_value(sensor: Sensor) -> int:
    reports = find_kind(sensor.kind).reports
    return NUMBER if reports_numbers(sensor) else min(reports.values(), default=ON)
