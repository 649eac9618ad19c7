"""From what a working sensor would report to what a faulty one delivers, an event at a time."""

import math
from typing import NamedTuple

from dwellsim._base.clock import DAY
from dwellsim._base.compiled import Array, Record, kernel, record_type
from dwellsim._base.randomness import uniform
from dwellsim.engine.script import NONE
from dwellsim.sensors.events import FAULT, IS_ACTIVE, NUMBER

# The ground truth. `fault` counts through FAULT_NAMES.
FAULT_ROW = record_type(start="i8", end="i8", sensor="i2", fault="i1")
FAULT_NAMES = (
    *("missed", "false_trigger", "delay", "queued", "duplicate", "dropout", "chatter"),
    *("stuck", "dead", "outage", "drift", "pet", "reversed"),
)
_MISSED, _DELAY, _QUEUED, _DUPLICATE = map(
    FAULT_NAMES.index, ("missed", "delay", "queued", "duplicate")
)

# The values of marks, which go in among the events to say when a fault begins. The value after each
# ends it. A mark's `step` is its fault's number. RAISE makes an idle sensor active for a moment,
# and DROP makes an active one idle.
RAISE, DROP, STICK, MUTE = range(NUMBER + 1, NUMBER + 9, 2)

CHANNEL = record_type(
    missed_key="i8",
    delay_key="i8",
    duplicate_key="i8",
    missed="f8",
    delay="f8",
    duplicate="f8",
    usual_delay="f8",
    drift="f8",  # Milliseconds a day.
    active="i8",  # Its value for active, or NUMBER. The next value is idle.
    delivered="i8",  # The time of its latest event.
    mutes="i8",
    is_active="?",  # In truth.
    shows_active="?",
    is_false="?",  # What it shows began with a fault.
    is_raised="?",
    is_dropped="?",
    is_reversed="?",
    is_stuck="?",
)


class Delivery(NamedTuple):
    events: Array  # Room for four for each that goes in.
    log: Array  # And for five.
    counts: Array  # Of the rows written to each.


@kernel
def transmit(events: Array, channels: Array, out: Delivery) -> None:
    for event in events:
        channel = channels[event.sensor]
        if event.value > NUMBER:
            _follow_mark(event, channel, out)
        else:
            _follow_event(event, channel, out)


@kernel
def _follow_event(event: Record, channel: Record, out: Delivery) -> None:
    is_number = event.value == NUMBER
    channel.is_active = IS_ACTIVE[event.value]
    channel.is_dropped = False
    if channel.is_stuck:
        return
    if channel.is_raised:
        _show(event, channel, False, out)
    if not channel.is_active and not is_number:
        if channel.shows_active:
            _send(event, channel, event.value, channel.is_false, out)
        channel.shows_active = channel.is_false = False
    elif not channel.mutes and uniform(channel.missed_key, event.time) < channel.missed:
        _note(event, event.time, _MISSED, out)
    else:
        _send(event, channel, event.value, False, out)
        channel.shows_active = channel.is_active


@kernel
def _follow_mark(mark: Record, channel: Record, out: Delivery) -> None:
    is_idle = channel.active != NUMBER and not channel.shows_active
    if mark.value == RAISE:
        if is_idle and not channel.is_active and not channel.mutes:
            _note(mark, mark.time, mark.step, out)
            _show(mark, channel, True, out)
            channel.is_raised = True
    elif mark.value == RAISE + 1:
        if channel.is_raised:
            _show(mark, channel, False, out)
    elif mark.value == DROP:
        if channel.shows_active and channel.is_active and not (channel.mutes or channel.is_stuck):
            _note(mark, mark.time, mark.step, out)
            _show(mark, channel, False, out)
            channel.is_dropped = True
    elif mark.value == DROP + 1:
        if channel.is_dropped:
            _show(mark, channel, True, out)
            channel.is_false = False  # The activation itself is real, and so is its end.
    elif mark.value == STICK:
        if is_idle:
            _show(mark, channel, True, out)
        channel.is_stuck, channel.is_raised = True, False
    elif mark.value == STICK + 1:
        if channel.shows_active and not channel.is_active:
            _show(mark, channel, False, out)
        channel.is_stuck = False
    else:
        channel.mutes += 1 if mark.value == MUTE else -1


@kernel
def _show(event: Record, channel: Record, is_active: bool, out: Delivery) -> None:
    """Report a change that did not happen, or not then."""
    _send(event, channel, channel.active + (0 if is_active else 1), True, out)
    channel.shows_active = channel.is_false = is_active
    channel.is_raised = channel.is_dropped = False


@kernel
def _send(event: Record, channel: Record, value: int, is_false: bool, out: Delivery) -> None:
    if channel.mutes:
        return
    draw = 8 * event.time + value
    if channel.is_reversed:
        value ^= 1
    time = event.time + int(event.time * channel.drift / DAY)
    chance = uniform(channel.delay_key, draw)
    if chance < channel.delay:
        lag = 1 - int(channel.usual_delay * math.log(chance / channel.delay))
        time = max(time + lag, channel.delivered)
        _note(event, time, _DELAY, out)
    elif time < channel.delivered:
        time = channel.delivered
        _note(event, time, _QUEUED, out)
    channel.delivered = time
    _write(event, time, value, is_false, out)
    if uniform(channel.duplicate_key, draw) < channel.duplicate:
        _write(event, time, value, True, out)
        _note(event, time, _DUPLICATE, out)


@kernel
def _write(event: Record, time: int, value: int, is_false: bool, out: Delivery) -> None:
    row = out.events[out.counts[0]]
    out.counts[0] += 1
    row.time, row.sensor, row.value, row.reading = time, event.sensor, value, event.reading
    row.resident = FAULT if is_false else event.resident
    row.step = NONE if is_false else event.step
    row.activity = NONE if is_false else event.activity


@kernel
def _note(event: Record, end: int, fault: int, out: Delivery) -> None:
    row = out.log[out.counts[1]]
    out.counts[1] += 1
    row.start, row.end, row.sensor, row.fault = event.time, end, event.sensor, fault
