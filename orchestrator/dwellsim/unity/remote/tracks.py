"""From a simulator's position samples to the trace's spans, and back."""

import math

import numpy as np

from dwellsim._base.compiled import Array, kernel
from dwellsim.engine.trace import Posture
from dwellsim.engine.tracing import MOVING, face, record_move
from dwellsim.engine.world import World
from dwellsim.home.navigation import Navigation
from dwellsim.unity.protocol import SAMPLE_MS, wire

# Metres between two samples.
_WALKING, _RUNNING = 0.06, 0.5


def next_sample(time: int) -> int:
    return -(-time // SAMPLE_MS) * SAMPLE_MS


def samples_of(track: wire.Track) -> Array:
    return np.array(track.xyz, np.float32).reshape(-1, 3)


def sampled(spans: Array, start: int, end: int) -> wire.Track:
    """One resident's spans at each sample from `start` until `end` is reached."""
    times = np.arange(start, next_sample(end) + 1, SAMPLE_MS)
    knots = np.append(spans["start"], spans["end"][-1])
    axes = [np.interp(times, knots, np.append(spans[f"{a}0"], spans[f"{a}1"][-1])) for a in "xyz"]
    xyz = np.column_stack(axes).ravel().tolist()
    return wire.Track(character=int(spans["resident"][0]), start_ms=start, xyz=xyz)


@kernel
def room_at(navigation: Navigation, x: float, z: float) -> int:
    """The room that a point is deepest in, or else nearest to."""
    best, deepest = 0, -np.inf
    for room in range(len(navigation.areas) - 1):
        area = navigation.areas[room]
        depth = min(x - area.x0, area.x1 - x, z - area.z0, area.z1 - z)
        if depth > deepest:
            best, deepest = room, depth
    return best


@kernel
def follow(world: World, navigation: Navigation, resident: int, samples: Array) -> None:
    """Take a standing resident through the samples. The first is where they are."""
    person, reached = world.people[resident], 0
    for index in range(1, len(samples)):
        x, z = np.float64(samples[index, 0]), np.float64(samples[index, 2])
        stride = math.hypot(x - person.x, z - person.z)
        stays = (
            index + 1 < len(samples) and samples[index + 1, 0] == x and samples[index + 1, 2] == z
        )
        if stride == 0 and stays:
            continue
        if stride > _WALKING:
            face(world, resident, x, z)
            person.posture = (Posture.RUNNING if stride > _RUNNING else Posture.WALKING).value
        person.room = room_at(navigation, (x + person.x) / 2, (z + person.z) / 2)
        record_move(world, navigation, resident, x, z, (index - reached) * SAMPLE_MS, MOVING)
        person.posture, person.room, reached = (
            Posture.STANDING.value,
            room_at(navigation, x, z),
            index,
        )
