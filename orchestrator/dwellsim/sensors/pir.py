"""The passive infrared model: what a real motion sensor notices of people who walk, work or sleep.

Someone who stays in one place moves in bursts, at a rate set by their exertion. The bursts belong
to the person, so sensors that see the same spot tend to fire together. Whether a sensor notices
one belongs to the sensor. Both are pure functions of a span and a key, so the result does not
depend on how the episode is cut up or on which other sensors there are.
"""

import math
from typing import NamedTuple

from dwellsim._base.clock import DAY, HOUR, SECOND
from dwellsim._base.compiled import Array, Record, by_reference, kernel
from dwellsim._base.randomness import subkey, uniform
from dwellsim.engine.script import NONE
from dwellsim.engine.trace import Posture
from dwellsim.sensors.events import MOST_BODIES, add_stimulus
from dwellsim.sensors.views import Views, crossing, distance_in_view

LONGEST_DELAY = 650  # Milliseconds before a sensor reports.

_CONTINUOUS = 0.9  # From this exertion up, a span is one long movement.
_BURSTS_A_SECOND = 0.5  # At an exertion of 1.
_FOLLOWED = 0.65  # The chance that a burst is soon followed by another.
_PAUSE_SECONDS = (1.6, 1.0)  # Before that one: at least, and on average more.
_BURST_SECONDS = 1.9
_TWITCH = 0.85  # A burst shorter than this sets a sensor off for no more than its hold time.
_SPELL = 18 * SECOND  # On average, for which a burst keeps a sensor with `holds` firing.
_REACH_STANDING, _REACH_SEATED = 0.5, 0.25  # How far from the body's middle a burst can be.
_WALKING_SIZE = 2.2  # How noticeable a walk is, where the largest burst is 1.
_PATCH = 1.5  # Metres over which a patchy sensor's sensitivity is the same.
_SAME_STOREY = 1.5


class Doors(NamedTuple):
    """For each object, whether it starts open and the times at which that changes."""

    starts_open: Array
    first_change: Array
    times: Array


@by_reference
class Scene(NamedTuple):
    views: Views
    circuits: Array
    doors: Doors
    movements: int  # The key of the bursts.
    window: tuple[int, int]
    stimuli: Array


class _Movement(NamedTuple):
    start: int
    length: int
    size: float
    x: float
    z: float


@kernel
def stimulate(spans: Array, scene: Scene) -> int:
    """Write the stimuli that start within the scene's `window`, and return how many."""
    count = 0
    for span in spans:
        if span.end > span.start and span.exertion >= _CONTINUOUS:
            count = _sense_move(scene, span, count)
        elif span.end > span.start and span.exertion > 0:
            body = subkey(subkey(scene.movements, span.resident), span.start)
            count = _sense_bursts(scene, span, body, count)
    return count


@kernel
def _sense_move(scene: Scene, span: Record, count: int) -> int:
    views, first_of_room = scene.views
    is_walk = span.posture in (Posture.WALKING, Posture.RUNNING)
    # Only part of reaching for a handle or sitting down is brisk.
    size, brisk = (_WALKING_SIZE, 0.8) if is_walk else (1.0, 0.3)
    for index in range(first_of_room[span.room], first_of_room[span.room + 1]):
        view = views[index]
        if not _suits(view, span):
            continue
        enters, leaves = crossing(views, index, span.x0, span.z0, span.x1, span.z1)
        middle = (enters + leaves) / 2
        height = span.y0 + middle * (span.y1 - span.y0)
        if enters < leaves and abs(height - view.floor) < _SAME_STOREY:
            x, z = span.x0 + middle * (span.x1 - span.x0), span.z0 + middle * (span.z1 - span.z0)
            length = span.end - span.start
            start, seen = span.start + int(enters * length), int((leaves - enters) * length * brisk)
            count = _notice(scene, span, index, _Movement(start, seen, size, x, z), count)
    return count


@kernel
def _sense_bursts(scene: Scene, span: Record, body: int, count: int) -> int:
    views, first_of_room = scene.views
    first, end = first_of_room[span.room], first_of_room[span.room + 1]
    if first == end:
        return count
    reach = _REACH_SEATED if span.posture >= Posture.SITTING else _REACH_STANDING
    usual_gap = SECOND / (span.exertion * _BURSTS_A_SECOND * (1 - _FOLLOWED))
    cluster = time = span.start - usual_gap * math.log(uniform(body, 0))
    bursts = 0
    while cluster < span.end:
        bursts += 1
        burst = subkey(body, bursts)
        size = uniform(burst, 0)
        length = max(-_BURST_SECONDS * math.log(1 - size) - _TWITCH, 0.0) * SECOND
        x = span.x0 + reach * (2 * uniform(burst, 1) - 1)
        z = span.z0 + reach * (2 * uniform(burst, 2) - 1)
        movement = _Movement(int(time), int(length), 0.55 + 0.45 * size, x, z)
        for index in range(first, end):
            if _suits(views[index], span) and abs(span.y0 - views[index].floor) < _SAME_STOREY:
                count = _notice(scene, span, index, movement, count)
        is_followed = uniform(burst, 4) <= _FOLLOWED
        if is_followed:
            wait = -math.log(uniform(burst, 3))
            time += length + SECOND * (_PAUSE_SECONDS[0] + _PAUSE_SECONDS[1] * wait)
        if not is_followed or time >= span.end:
            cluster -= usual_gap * math.log(uniform(burst, 5))
            time = cluster
    return count


@kernel
def _suits(view: Record, span: Record) -> bool:
    if span.posture >= Posture.SITTING:
        return bool(view.sees_seated)
    return bool(view.sees_standing if span.posture == Posture.STANDING else view.sees_walking)


@kernel
def _notice(scene: Scene, span: Record, index: int, movement: _Movement, count: int) -> int:
    """Add a stimulus if the sensor notices a movement. Small and distant ones are often missed."""
    view = scene.views.views[index]
    distance = distance_in_view(scene.views.views, index, movement.x, movement.z)
    if distance > 1:
        return count
    circuit = scene.circuits[view.sensor]
    is_walk = span.posture in (Posture.WALKING, Posture.RUNNING)
    sensitivity = circuit.walking_sensitivity if is_walk else circuit.sensitivity
    chance = sensitivity * view.sensitivity * movement.size * (1 - view.falloff * distance)
    if view.patchiness > 0 and not is_walk:
        chance *= _patch_gain(circuit.key, span, view.patchiness)
    draw = uniform(circuit.key, MOST_BODIES * movement.start + span.resident)
    if draw >= chance:
        return count
    delay = int(LONGEST_DELAY * draw / min(chance, 1.0))
    start = movement.start + delay
    if not scene.window[0] <= start < scene.window[1]:
        return count
    if _is_shut(scene.doors, view.first_door, start) or _is_shut(
        scene.doors, view.second_door, start
    ):
        return count
    end = start + max(movement.length - LONGEST_DELAY // 2, 0)
    if circuit.holds[0] and span.exertion < _CONTINUOUS:
        # Such a sensor also reports each of the small movements that come with a larger one.
        spell = -_SPELL * math.log(uniform(subkey(circuit.key, 1), start))
        end = max(end, min(end + int(spell), span.end))
    return add_stimulus(scene.stimuli, count, view.sensor, start, end, span)


@kernel
def _patch_gain(sensor: int, span: Record, patchiness: float) -> float:
    """A factor that averages 1. The patchier the sensor, the more often it is nearly blind."""
    day = (span.start + 8 * HOUR) // DAY  # It changes in the afternoon, not while people sleep.
    patch = 4096 * math.floor(span.x1 / _PATCH) + math.floor(span.z1 / _PATCH)
    return float((1 + patchiness) * uniform(subkey(sensor, -1 - day), patch) ** patchiness)


@kernel
def _is_shut(doors: Doors, door: int, time: int) -> bool:
    if door == NONE:
        return False
    low, high = doors.first_change[door], doors.first_change[door + 1]
    while low < high:
        middle = (low + high) // 2
        if doors.times[middle] <= time:
            low = middle + 1
        else:
            high = middle
    return bool(doors.starts_open[door] == ((low - doors.first_change[door]) % 2 == 1))
