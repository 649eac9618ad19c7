"""Adding to the trace. Each function works at the resident's own present time."""

import math

from dwellsim._base.compiled import kernel
from dwellsim.engine.script import NONE
from dwellsim.engine.trace import Posture, State
from dwellsim.engine.world import SPARE_ROWS, World
from dwellsim.home.navigation import Navigation, floor_height

MOVING = 1.0  # The exertion of walking, sitting down, or working a handle.


@kernel
def record_move(
    world: World,
    navigation: Navigation,
    resident: int,
    x: float,
    z: float,
    duration: int,
    exertion: float,
) -> None:
    """Go straight to a point of the same room, in the resident's present posture."""
    person, tally = world.people[resident], world.tally[0]
    span, room = world.spans[tally.spans], person.room
    tally.spans += 1
    span.start, span.end = person.time, person.time + duration
    span.x0, span.z0, span.x1, span.z1 = person.x, person.z, x, z
    span.y0 = floor_height(navigation, room, person.x, person.z)
    span.y1 = floor_height(navigation, room, x, z)
    span.heading, span.exertion, span.posture = person.heading, exertion, person.posture
    span.seat = NONE if person.seat == NONE else world.seats[person.seat].object
    span.step, span.activity = person.step, person.activity
    span.room, span.resident = room, resident
    person.time, person.x, person.z = span.end, x, z


@kernel
def record_stay(world: World, navigation: Navigation, resident: int, until: int) -> None:
    """Stay in place, as busy as the last step left the resident."""
    person = world.people[resident]
    if until > person.time:
        exertion = person.exertion
        if exertion < 0:
            is_lying = person.posture >= Posture.LYING
            exertion = 0.005 if is_lying else 0.03 if person.posture == Posture.SITTING else 0.2
        x, z = person.x, person.z
        record_move(world, navigation, resident, x, z, until - person.time, exertion)


@kernel
def face(world: World, resident: int, x: float, z: float) -> None:
    person = world.people[resident]
    if abs(x - person.x) + abs(z - person.z) > 0.01:
        # Whole degrees are enough, and take far less space on disk.
        person.heading = round(math.degrees(math.atan2(x - person.x, z - person.z))) % 360


@kernel
def record_change(world: World, resident: int, index: int, state: State) -> None:
    person, tally = world.people[resident], world.tally[0]
    change = world.changes[tally.changes]
    tally.changes += 1
    change.time, change.object, change.state = person.time, index, state.value
    change.resident, change.step, change.activity = resident, person.step, person.activity
    change.room = world.things[index].room


@kernel
def record_activity(world: World, resident: int, end: int) -> None:
    """Close the resident's present activity."""
    person, tally = world.people[resident], world.tally[0]
    if end > person.activity_start:
        row = world.activities[tally.activities]
        tally.activities += 1
        row.start, row.end, row.activity = person.activity_start, end, person.activity
        row.room = person.room if person.activity_room == NONE else person.activity_room
        row.resident = resident
    person.activity_start = end


@kernel
def logs_are_full(world: World) -> bool:
    tally = world.tally[0]
    return bool(max(tally.spans, tally.changes, tally.steps) > len(world.spans) - SPARE_ROWS)
