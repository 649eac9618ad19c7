"""AgentSense's motion rule.

Positions are sampled every 0.2 s of the episode's clock. A sensor is on at a sample if a resident
is within 5 m of it, in three dimensions and whatever lies between, and has moved more than 0.1 m
since the sample before. Only the samples during and just after a move are looked at.
"""

import math
from collections.abc import Mapping

import numpy as np

from dwellsim._base.compiled import Array, Record, kernel, record_type
from dwellsim.home.model import Point
from dwellsim.sensors.events import PET_BODY, add_stimulus

RADIUS = 5.0
SAMPLE_INTERVAL = 200  # Milliseconds.
LEAST_MOVEMENT = 0.1

# A motion sensor, and its latest stimulus: its row, when it ends and whose it is.
_WATCHER = record_type(sensor="i8", x="f8", y="f8", z="f8", row="i8", end="i8", resident="i8")


def new_watchers(positions: Mapping[int, Point]) -> Array:
    """From the position of each motion sensor, by its number."""
    return np.array([(number, *at, 0, 0, 0) for number, at in positions.items()], _WATCHER)


@kernel
def stimulate(spans: Array, watchers: Array, window: tuple[int, int], stimuli: Array) -> int:
    """`spans` are ordered by resident, then time."""
    for watcher in watchers:
        watcher.end = -1
    count, sampled_to = 0, -1
    for index in range(len(spans)):
        span = spans[index]
        if index == 0 or spans[index - 1].resident != span.resident:
            sampled_to = span.start  # The first sample has none before it.
        if span.x0 == span.x1 and span.y0 == span.y1 and span.z0 == span.z1:
            continue
        first = max(span.start, sampled_to, window[0] - 1) // SAMPLE_INTERVAL + 1
        for time in range(
            first * SAMPLE_INTERVAL, min(span.end + SAMPLE_INTERVAL, window[1]), SAMPLE_INTERVAL
        ):
            sampled_to = time
            now = _span_at(spans, index, time)
            x, y, z = _position(now, time)
            x0, y0, z0 = _position(
                _span_at(spans, index, time - SAMPLE_INTERVAL), time - SAMPLE_INTERVAL
            )
            if math.sqrt((x - x0) ** 2 + (y - y0) ** 2 + (z - z0) ** 2) <= LEAST_MOVEMENT:
                continue
            for watcher in watchers:
                east, up, north = x - watcher.x, y - watcher.y, z - watcher.z
                if math.sqrt(east * east + up * up + north * north) <= RADIUS:
                    count = _sight(watcher, time, now, stimuli, count)
    return count


@kernel
def _sight(watcher: Record, time: int, span: Record, stimuli: Array, count: int) -> int:
    """A run of samples is one stimulus, but for a pet, which a sensor may miss at each of them."""
    goes_on = watcher.end == time and watcher.resident == span.resident != PET_BODY
    watcher.end, watcher.resident = time + SAMPLE_INTERVAL, span.resident
    if not goes_on:
        watcher.row = count
        return add_stimulus(stimuli, count, watcher.sensor, time, watcher.end, span)
    if watcher.row < len(stimuli):
        stimuli[watcher.row].end = watcher.end
    return count


@kernel
def _span_at(spans: Array, index: int, time: int) -> Record:
    """The span of the same resident that holds `time`, or else their nearest."""
    resident = spans[index].resident
    while time < spans[index].start and index > 0 and spans[index - 1].resident == resident:
        index -= 1
    while (
        time >= spans[index].end
        and index + 1 < len(spans)
        and spans[index + 1].resident == resident
    ):
        index += 1
    return spans[index]


@kernel
def _position(span: Record, time: int) -> tuple[float, float, float]:
    share = min(max((time - span.start) / max(span.end - span.start, 1), 0.0), 1.0)
    return (
        span.x0 * (1 - share) + span.x1 * share,
        span.y0 * (1 - share) + span.y1 * share,
        span.z0 * (1 - share) + span.z1 * share,
    )
