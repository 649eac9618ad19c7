"""Events, and the step that every on-off sensor shares: from stimuli to ON and OFF."""

import numpy as np

from dwellsim._base.compiled import Array, Record, kernel, record_type
from dwellsim._base.randomness import subkey, uniform

VALUES = ("ON", "OFF", "OPEN", "CLOSE", "ABSENT", "PRESENT")  # In pairs: active, then idle.
ON, OFF, OPEN, CLOSE, ABSENT, PRESENT, NUMBER = range(7)
# In `resident`, for what no resident caused.
ENVIRONMENT, FAULT, PET = -1, -2, -3
DRAWS = 128  # The length of a table of times to draw from.

# `reading` has a meaning only where `value` is NUMBER.
EVENT = record_type(
    time="i8", step="i4", reading="f4", sensor="i2", activity="i2", resident="i1", value="i1"
)
# A time during which someone gives a sensor cause to be on.
STIMULUS = record_type(start="i8", end="i8", step="i4", sensor="i2", activity="i2", resident="i1")
# A sensor's settings and its memory. Times are in milliseconds.
CIRCUIT = record_type(
    key="i8",
    sensitivity="f8",
    walking_sensitivity="f8",
    hold="i8",
    holds=f"{DRAWS}i8",  # Zero, or the times from which each firing's length is drawn.
    recoveries=f"{DRAWS}i8",  # After going off, it cannot come on for this long.
    off_at="i8",
    is_on="?",
    step="i4",
    activity="i2",
    resident="i1",
)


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
        if circuit.holds[0]:  # It keeps its own time, and fires again if the movement goes on.
            while stimulus.end >= _recovered(circuit):
                count, start = _fire(events, count, stimulus, circuit)
                circuit.off_at = start + _drawn(circuit.holds, circuit.key, start)
        elif circuit.is_on and stimulus.start <= circuit.off_at:
            circuit.off_at = max(circuit.off_at, stimulus.end + circuit.hold)
        else:
            count, start = _fire(events, count, stimulus, circuit)
            circuit.off_at = max(start, stimulus.end) + circuit.hold
    for sensor in range(len(circuits)):
        circuit = circuits[sensor]
        if circuit.is_on and circuit.off_at < until:
            count = _report(events, count, sensor, circuit, circuit.off_at, OFF)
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
    return int(times[int(DRAWS * uniform(subkey(sensor, 0), time))])


@kernel
def _report(events: Array, count: int, sensor: int, circuit: Record, time: int, value: int) -> int:
    event = events[count]
    event.time, event.sensor, event.value = time, sensor, value
    event.resident, event.step, event.activity = circuit.resident, circuit.step, circuit.activity
    circuit.is_on = value == ON
    return count + 1
