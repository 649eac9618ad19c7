"""Sensing with faults, and the record of each."""

import math
from dataclasses import replace

import numpy as np

from dwellsim._base.clock import DAY, HOUR, SECOND
from dwellsim._base.compiled import Array, expand_ranges, joined, kernel, record_type
from dwellsim._base.randomness import key, uniform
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
from dwellsim.sensors.events import EVENT, FAULT, IS_ACTIVE, NUMBER, ON, PET, PET_BODY
from dwellsim.sensors.faults import Faults, Pet
from dwellsim.sensors.kinds import extra_pulses, find_kind, reports_numbers
from dwellsim.sensors.model import draws
from dwellsim.sensors.sensing import MotionModel, Sensing

_PULSE = 2 * SECOND  # The usual length of a false trigger.
_MARKS = {"false_trigger": RAISE, "dropout": DROP, "stuck": STICK, "dead": MUTE, "outage": MUTE}
# A sensor's chatter. It has one chance after going active and one after going idle.
_BURST = record_type(key="i8", chance="2f8", pulses="f8", gap="f8")
_ABOVE_TIMES = 48  # No time has a bit this high.
_MARK_OF_FAULT = np.array([_MARKS.get(name, NONE) for name in FAULT_NAMES])
# One sensor's periods of one fault: their usual gap and length, and when the next one starts.
_RECURRENCE = record_type(
    sensor="i8", fault="i8", key="i8", gap="f8", length="f8", next="f8", count="i8"
)
_PERIODS_AT_ONCE = 8192


class FaultySensing(Sensing):
    """After each `feed`, `fault_log` holds the FAULT_ROW records that the chunk adds."""

    def __init__(
        self,
        home: Home,
        motion: MotionModel,
        seed: int,
        faults: Faults,
        ends: int,
        pet_roams: tuple[float, ...],
    ) -> None:
        """`ends` is the end of the episode, at which the record of a lasting fault is cut.

        `pet_roams` is for a pet of the residents', which the fault `pet` overrules.
        """
        super().__init__(home, motion, seed)
        self._ends, self._channels = ends, _channels(home, faults, seed)
        self._is_logged, self._is_new = bool(faults), True
        self._recurrences = joined(*(_recurrences(name, home, faults, seed) for name in _MARKS))
        self._bursts = _bursts(home, faults, seed)
        self._pet: pet.Roaming | None = None
        self._sees_pet = np.zeros(len(home.sensors))
        if pet_roams := () if faults.pet else pet_roams:
            faults = faults.model_copy(update={"pet": Pet()})
        if len(rows := faults.affecting("pet", home, seed)):
            self._pet = pet.Roaming(home, pet_roams or (float(rows["per_day"][0]),), seed)
            is_motion = [home.sensors[number].kind == "motion" for number in rows["sensor"]]
            self._sees_pet[rows["sensor"]] = np.where(is_motion, rows["noticed"], 1)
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
        events["resident"][events["resident"] == PET_BODY] = PET

        periods = self._periods(trace)
        marks = joined(self._marks, _marks_of(periods), self._chatter(events))
        events, self._marks = self._split(joined(marks, events), trace.end)
        size = len(events)
        out = Delivery(np.empty(4 * size, EVENT), np.empty(5 * size, FAULT_ROW), np.zeros(2, int))
        transmit(events, self._channels, out)
        events, self._late = self._split(joined(self._late, out.events[: out.counts[0]]), trace.end)

        rows += self._clock_errors(trace)
        named = [(*row[:3], FAULT_NAMES.index(row[3])) for row in rows if row[0] < self._ends]
        # The other periods are logged only if they come to an event.
        lasting = periods.compress(_MARK_OF_FAULT[periods["fault"]] >= STICK)
        lasting["end"] = np.minimum(lasting["end"], self._ends)
        log = joined(np.array(named, FAULT_ROW), lasting, out.log[: out.counts[1]])
        self.fault_log = log.take(log["start"].argsort(kind="stable")) if self._is_logged else None
        return events

    def _noticed(self, stimuli: Array) -> Array:
        if not self._pet:
            return stimuli
        is_noticed = draws(self._pet_key, stimuli["start"]) < self._sees_pet[stimuli["sensor"]]
        return stimuli.compress(is_noticed | (stimuli["resident"] != PET_BODY))

    def _periods(self, trace: Trace) -> Array:
        """A FAULT_ROW record for each period of a fault that starts in the chunk."""
        parts: list[Array] = []
        while not parts or len(parts[-1]) == _PERIODS_AT_ONCE:
            out = np.empty(_PERIODS_AT_ONCE, FAULT_ROW)
            parts.append(out[: _recur(self._recurrences, trace.end, out)])
        periods = joined(*parts)
        periods["start"] = np.maximum(periods["start"], trace.start)
        return periods.compress(periods["end"] > periods["start"])

    def _chatter(self, events: Array) -> Array:
        """Marks for the bursts that follow some events. A burst flips the sensor back and forth."""
        events = events.compress(self._bursts["chance"].sum(axis=1).take(events["sensor"]) > 0)
        bursts, is_idle = self._bursts.take(events["sensor"]), events["value"] % 2
        numbers = bursts["key"] ^ events["time"]
        chances = bursts["chance"][np.arange(len(events)), is_idle]
        share = draws(0, numbers) / np.maximum(chances, 1e-12)  # Below 1 if there is a burst.
        pulses = np.where(share < 1, 1 + (2 * bursts["pulses"] - 1) * share, 0).astype(int)
        causes, flips = expand_ranges(np.zeros(len(events), int), 2 * pulses)
        steps = flips + 0.6 + 0.8 * draws(1, numbers[causes] ^ (flips << _ABOVE_TIMES))
        times = events["time"][causes] + (steps * bursts["gap"][causes]).astype(int)
        values = np.where(is_idle[causes], RAISE, DROP) + flips % 2
        return _marks(times, events["sensor"][causes], values, FAULT_NAMES.index("chatter"))

    def _clock_errors(self, trace: Trace) -> list[tuple[int, int, int, str]]:
        """Rows of the log: what each drifting clock shows at each noon."""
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
            state.name in home.object(sensor.object).states and IS_ACTIVE[value]
            for state, value in find_kind(sensor.kind).reports.items()
        )
        for sensor in home.sensors
    ]
    for name in ("missed", "duplicate", "delay"):
        rows = faults.affecting(name, home, seed)
        channels[name][rows["sensor"]] = rows["chance"]
        channels[f"{name}_key"][rows["sensor"]] = rows["key"]
        if name == "delay":
            channels["usual_delay"][rows["sensor"]] = rows["seconds"] * SECOND
    rows = faults.affecting("drift", home, seed)
    channels["drift"][rows["sensor"]] = 2 * draws(0, rows["key"]) * rows["seconds_a_day"] * SECOND
    rows = faults.affecting("reversed", home, seed)
    channels["is_reversed"][rows["sensor"]] = draws(0, rows["key"]) < rows["chance"]
    channels["is_reversed"] &= channels["active"] != NUMBER
    return channels


def _recurrences(name: str, home: Home, faults: Faults, seed: int) -> Array:
    rows = faults.affecting(name, home, seed)
    rows = rows.compress(rows["per_day"] > 0)
    found = np.zeros(len(rows), _RECURRENCE)
    found["sensor"], found["key"] = rows["sensor"], rows["key"]
    found["fault"], found["gap"] = FAULT_NAMES.index(name), DAY / rows["per_day"]
    lengths = rows["hours"] * HOUR + rows["seconds"] * SECOND  # A fault has one or neither.
    found["length"] = np.where(lengths > 0, lengths, _PULSE)
    found["next"] = -found["gap"] * np.log(draws(0, rows["key"]))
    return found


@kernel
def _recur(recurrences: Array, until: int, periods: Array) -> int:
    """Write the periods that start before `until`, as far as they fit. Return how many."""
    count = 0
    for own in recurrences:
        while own.next < until and count < len(periods):
            end = own.next + own.length * (0.5 + uniform(own.key, 2 * own.count))
            row, count = periods[count], count + 1
            row.start, row.end, row.sensor, row.fault = own.next, end, own.sensor, own.fault
            own.next = end + 1 - own.gap * math.log(uniform(own.key, 2 * own.count + 1))
            own.count += 1
    return count


def _bursts(home: Home, faults: Faults, seed: int) -> Array:
    """From the fault `chatter`, or else from a `sensitivity` above 1."""
    bursts = np.zeros(len(home.sensors), _BURST)
    for number, sensor in enumerate(home.sensors):
        if extra := extra_pulses(sensor):
            own = key(seed, "chatter", sensor.name)
            bursts[number] = own, (0, min(extra, 1)), max(extra, 1), _PULSE
    for row in faults.affecting("chatter", home, seed):
        if not reports_numbers(home.sensors[row["sensor"]]):
            gap = row["seconds"] * SECOND
            bursts[row["sensor"]] = row["key"], row["chance"], row["pulses"], gap
    return bursts


def _marks_of(periods: Array) -> Array:
    sensors, faults = periods["sensor"], periods["fault"]
    values = _MARK_OF_FAULT[faults]
    starts = _marks(periods["start"], sensors, values, faults)
    return joined(starts, _marks(periods["end"], sensors, values + 1, faults))


def _marks(times: Array, sensors: Array, values: Array, faults: Array | int) -> Array:
    marks = np.zeros(len(times), EVENT)
    marks["time"], marks["sensor"], marks["value"], marks["step"] = times, sensors, values, faults
    marks["resident"] = FAULT
    return marks


def _active_value(sensor: Sensor) -> int:
    reports = find_kind(sensor.kind).reports
    return NUMBER if reports_numbers(sensor) else min(reports.values(), default=ON)
