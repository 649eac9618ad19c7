"""How a resident of the embedded engine gets about."""

import math

import numpy as np

from dwellsim._base.clock import SECOND
from dwellsim._base.compiled import kernel
from dwellsim._base.randomness import uniform
from dwellsim.engine.rules import set_open
from dwellsim.engine.script import NONE
from dwellsim.engine.trace import Posture
from dwellsim.engine.tracing import MOVING, face, record_move
from dwellsim.engine.world import World
from dwellsim.home.navigation import Navigation, find_route, floor_height, metres

_RUNNING = 2.0  # Times the walking pace.
_CLIMBING = 0.55
_SECONDS_TO_RISE = 2.2
_SECONDS_TO_OPEN = 1.5


@kernel
def act(
    world: World, navigation: Navigation, resident: int, x: float, z: float, seconds: float
) -> None:
    """Make a movement that ends at a point, and takes a slower person longer."""
    person = world.people[resident]
    scale = (0.8 + 0.4 * uniform(person.key, person.time)) / math.sqrt(person.pace)
    record_move(world, navigation, resident, x, z, int(seconds * scale * SECOND), MOVING)


@kernel
def rise(world: World, navigation: Navigation, resident: int) -> None:
    person = world.people[resident]
    if person.posture >= Posture.SITTING:
        x, z = person.x, person.z
        if person.seat != NONE:
            seat = world.seats[person.seat]
            x, z = seat.stand_x, seat.stand_z
        person.posture, person.seat = Posture.STANDING.value, NONE
        act(world, navigation, resident, x, z, _SECONDS_TO_RISE)


@kernel
def walk(world: World, navigation: Navigation, resident: int, runs: bool, limit: float) -> bool:
    """Walk at most `limit` metres towards the resident's goal. False while there is more to do.

    A walk pauses before a door, since a housemate may open or shut it before the walker is there.
    """
    person, nodes = world.people[resident], navigation.nodes
    began = person.time
    rise(world, navigation, resident)
    goal_x, goal_z = person.goal_x, person.goal_z
    count = find_route(
        navigation, person.room, person.x, person.z, person.goal_room, goal_x, goal_z
    )
    speed = person.pace * (0.88 + 0.24 * uniform(person.key, began)) * (_RUNNING if runs else 1.0)
    if count == 0:  # A few steps never reach full speed.
        speed *= min(0.6 + metres(person.x, person.z, goal_x, goal_z) / 6, 1.0)
    gait = Posture.RUNNING if runs else Posture.WALKING
    for leg in range(count):
        node = nodes[navigation.route[leg]]
        x, z = node.x, node.z
        if node.room != person.room:
            door = world.things[node.door]
            if door.openable and (len(world.people) > 1 or not door.is_open):
                if person.time > began:
                    return False
                if not door.is_open:
                    set_open(world, resident, node.door, True)
                    act(world, navigation, resident, person.x, person.z, _SECONDS_TO_OPEN)
            # The trace changes room in the doorway itself.
            middle_x, middle_z = (person.x + x) / 2, (person.z + z) / 2
            _stride(world, navigation, resident, middle_x, middle_z, speed, gait, np.inf)
            person.room = node.room
            limit -= _stride(world, navigation, resident, x, z, speed, gait, np.inf)
        else:
            limit -= _stride(world, navigation, resident, x, z, speed, gait, limit)
        if limit <= 0:
            return True
    _stride(world, navigation, resident, goal_x, goal_z, speed, gait, limit)
    return True


@kernel
def _stride(
    world: World,
    navigation: Navigation,
    resident: int,
    x: float,
    z: float,
    speed: float,
    gait: Posture,
    limit: float,
) -> float:
    """Walk straight towards a point, and return the distance."""
    person = world.people[resident]
    distance = metres(person.x, person.z, x, z)
    if distance < 0.001:
        return 0.0
    if distance > limit:
        x = person.x + (x - person.x) * limit / distance
        z = person.z + (z - person.z) * limit / distance
        distance = limit
    here = floor_height(navigation, person.room, person.x, person.z)
    climb = abs(floor_height(navigation, person.room, x, z) - here)
    seconds = math.hypot(distance, climb) / (speed * _CLIMBING) if climb > 0.1 else distance / speed
    face(world, resident, x, z)
    person.posture = gait.value
    record_move(world, navigation, resident, x, z, int(seconds * SECOND) + 1, MOVING)
    person.posture = Posture.STANDING.value
    return distance
