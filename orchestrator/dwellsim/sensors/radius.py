"""AgentSense's motion rule.

Positions are sampled every 0.2 s of the episode's clock. A sensor is on at a sample if a resident
is within 5 m of it, in three dimensions and whatever lies between, and has moved more than 0.1 m
since the sample before. Only the samples during and just after a move are looked at.
"""

import math

from dwellsim._base.compiled import Array, Record, kernel
from dwellsim.sensors.events import add_stimulus

RADIUS = 5.0
SAMPLE_INTERVAL = 200  # Milliseconds.
LEAST_MOVEMENT = 0.1


@kernel
def stimulate(
    spans: Array, sensors: Array, positions: Array, window: tuple[int, int], stimuli: Array
) -> int:
    """`spans` are ordered by resident, then time. `positions` has a row for each of `sensors`."""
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
            for row in range(len(sensors)):
                east, up, north = (
                    x - positions[row, 0],
                    y - positions[row, 1],
                    z - positions[row, 2],
                )
                if math.sqrt(east * east + up * up + north * north) <= RADIUS:
                    count = add_stimulus(
                        stimuli, count, sensors[row], time, time + SAMPLE_INTERVAL, now
                    )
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
