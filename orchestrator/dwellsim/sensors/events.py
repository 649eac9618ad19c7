"""Events, and the step that every on-off sensor shares: from stimuli to ON and OFF."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from dwellsim._base.clock import NEVER, SECOND
from dwellsim._base.compiled import Array, Record, kernel, record_type
from dwellsim._base.randomness import key, subkey, uniform
from dwellsim.engine.trace import SIGHTING
from dwellsim.home.model import Sensor

VALUES = ("ON", "OFF", "OPEN", "CLOSE", "ABSENT", "PRESENT")  # In pairs: active, then idle.
ON, OFF, OPEN, CLOSE, ABSENT, PRESENT, NUMBER = range(7)
IS_ACTIVE = np.isin(range(NUMBER + 1), (ON, OPEN, ABSENT))  # By value.
# In `resident`, for what no resident caused. NONE stands for the weather, a fridge or the like.
FAULT, PET = -2, -3
_LINGER = 1000  # Milliseconds for which a sensor still senses a movement that has stopped.
MOST_BODIES = 64  # Residents, visitors and a pet. Each number in `resident` is below this.
PET_BODY = MOST_BODIES - 1  # Its number in spans.
DRAWS = 128  # The length of a table of times to draw from.

# `reading` has a meaning only where `value` is NUMBER.
EVENT = record_type(
    time="i8", step="i4", reading="f4", sensor="i2", activity="i2", resident="i1", value="i1"
)
# A time during which someone gives a sensor cause to be on.
STIMULUS = SIGHTING
# A sensor's settings and its memory. Times are in milliseconds.
CIRCUIT = record_type(
    key="i8",
    sensitivity="f8",
    walking_sensitivity="f8",
    hold="i8",
    holds=f"{DRAWS}i8",  # Zero, or the times from which each firing's length is drawn.
    recoveries=f"{DRAWS}i8",  # After going off, it cannot come on for this long.
    blind="i8",
    detected_at="i8",
    off_at="i8",
    fires_until="i8",  # When a mat with `holds` would go off if nobody got up.
    is_mat="?",
    is_on="?",
    step="i4",
    activity="i2",
    resident="i1",
)


def new_circuits(sensors: Sequence[Sensor], is_pir: bool, seed: int) -> Array:
    """A CIRCUIT for each sensor. Under the radius model, motion sensors have no timers."""
    circuits = np.zeros(len(sensors), CIRCUIT)
    circuits["off_at"] = circuits["detected_at"] = circuits["fires_until"] = -NEVER
    circuits["key"] = [key(seed, "sensor", sensor.name) for sensor in sensors]
    circuits["sensitivity"] = [sensor.sensitivity for sensor in sensors]
    circuits["walking_sensitivity"] = [
        s.sensitivity if s.walking_sensitivity is None else s.walking_sensitivity for s in sensors
    ]
    circuits["is_mat"] = [sensor.kind == "pressure" for sensor in sensors]
    hold, blind, holds, recoveries = (circuits[n] for n in ("hold", "blind", "holds", "recoveries"))
    for number, sensor in enumerate(sensors):
        if sensor.kind not in ("motion", "pressure"):
            hold[number] = round(sensor.hold * SECOND)
        elif is_pir if sensor.kind == "motion" else sensor.holds:
            hold[number], blind[number] = round(sensor.hold * SECOND), round(sensor.blind * SECOND)
            recoveries[number] = _quantiles(sensor.recoveries)
            if sensor.holds:
                holds[number] = _quantiles(sensor.holds)
    return circuits


@lru_cache
def _quantiles(seconds: tuple[float, ...]) -> Array:
    """Milliseconds, from the least to the most, with the gaps between those given filled in."""
    logs: Array = np.quantile(np.log(seconds), np.linspace(0, 1, DRAWS))
    return np.asarray(np.rint(SECOND * np.exp(logs)), np.int64)


def caused_by(
    causes: Array, kind: np.dtype[np.void], sensor: int | Array, **fields: int | Array
) -> Array:
    """A record for each of `causes`, which names the same resident, step and activity."""
    rows = np.zeros(len(causes), kind)
    cause = {field: causes[field] for field in ("resident", "step", "activity")}
    for field, values in (cause | fields | {"sensor": sensor}).items():
        rows[field] = values
    return rows


@kernel
def add_stimulus(
    stimuli: Array, count: int, sensor: int, start: int, end: int, span: Record
) -> int:
    """Return the new count. Past the array's end it only counts, for the caller to try again."""
    if count < len(stimuli):
        row = stimuli[count]
        row.start, row.end, row.sensor = start, end, sensor
        row.resident, row.step, row.activity = span.resident, span.step, span.activity
    return count + 1


def most_events(stimuli: Array, circuits: Array) -> int:
    """How long an array `switch` may need."""
    firings = len(stimuli)
    if (keeps_time := circuits["holds"][:, 0] > 0).any():
        own = stimuli.compress(keeps_time[stimuli["sensor"]])
        cycles = (circuits["holds"][:, 0] + circuits["recoveries"][:, 0])[own["sensor"]]
        firings += int(((own["end"] - own["start"]) // cycles + 1).sum())
    return 2 * firings + len(circuits)


@kernel
def switch(stimuli: Array, order: Array, circuits: Array, until: int, events: Array) -> int:
    """Write the events that stimuli cause, taken in `order` of their starts. Return how many.

    `stimuli` holds all that start before `until`. A sensor still on then waits for the next call.
    """
    count = 0
    for index in order:
        stimulus = stimuli[index]
        circuit = circuits[stimulus.sensor]
        if circuit.holds[0]:
            count = _fire_repeatedly(events, count, stimulus, circuit)
        else:
            count = _fire_and_hold(events, count, stimulus, circuit)
    for sensor in range(len(circuits)):
        circuit = circuits[sensor]
        if circuit.is_on and circuit.off_at < until:
            count = _report(events, count, sensor, circuit, circuit.off_at, OFF)
    return count


@kernel
def _fire_and_hold(events: Array, count: int, stimulus: Record, circuit: Record) -> int:
    """Stay on until `hold` after the last detection."""
    first, last = stimulus.start, stimulus.end
    if circuit.blind:  # It detects a lasting movement anew each time that it wakes.
        first = max(first, circuit.detected_at + circuit.blind)
        if first > last:
            return count
        last = circuit.detected_at = last - (last - first) % circuit.blind
    if circuit.is_on and first <= circuit.off_at:
        circuit.off_at = max(circuit.off_at, last + circuit.hold)
    elif last + _LINGER >= _recovered(circuit):
        count, start = _fire(events, count, stimulus, circuit)
        circuit.off_at = max(start, last) + circuit.hold
    return count


@kernel
def _fire_repeatedly(events: Array, count: int, stimulus: Record, circuit: Record) -> int:
    """Stay on for a time drawn from `holds`, and fire again while the stimulus goes on."""
    latest = stimulus.end if circuit.is_mat else NEVER
    if circuit.is_on and stimulus.start <= circuit.off_at:
        circuit.off_at = max(circuit.off_at, min(circuit.fires_until, latest))
    while stimulus.end >= _recovered(circuit) + circuit.is_mat:
        count, start = _fire(events, count, stimulus, circuit)
        circuit.fires_until = start + _drawn(circuit.holds, circuit.key, start)
        circuit.off_at = min(circuit.fires_until, latest)
    return count


@kernel
def _fire(events: Array, count: int, stimulus: Record, circuit: Record) -> tuple[int, int]:
    """Go off if need be, and come on as soon as possible. Return the new count, and that time."""
    if circuit.is_on:
        count = _report(events, count, stimulus.sensor, circuit, circuit.off_at, OFF)
    start = max(stimulus.start, _recovered(circuit))
    circuit.resident, circuit.step = stimulus.resident, stimulus.step
    circuit.activity = stimulus.activity
    return _report(events, count, stimulus.sensor, circuit, start, ON), start


@kernel
def _recovered(circuit: Record) -> int:
    return int(circuit.off_at + _drawn(circuit.recoveries, circuit.key, circuit.off_at))


@kernel
def _drawn(times: Array, sensor: int, time: int) -> int:
    if times[0] == times[DRAWS - 1]:
        return int(times[0])
    return int(times[int(DRAWS * uniform(subkey(sensor, 0), time))])


@kernel
def _report(events: Array, count: int, sensor: int, circuit: Record, time: int, value: int) -> int:
    event = events[count]
    event.time, event.sensor, event.value = time, sensor, value
    event.resident, event.step, event.activity = circuit.resident, circuit.step, circuit.activity
    circuit.is_on = value == ON
    return count + 1
