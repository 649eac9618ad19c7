"""The embedded engine: in process, without graphics, one compiled loop over the steps."""

import math

import numpy as np

from dwellsim._base.clock import SECOND
from dwellsim._base.compiled import Array, Record, kernel
from dwellsim._base.randomness import uniform
from dwellsim.engine.rules import apply, carrier, check, focus, free_seat, is_at_hand
from dwellsim.engine.script import NONE, USAGE, Verb, usage_column
from dwellsim.engine.trace import Outcome, Posture, Report
from dwellsim.engine.tracing import face, logs_are_full
from dwellsim.engine.turns import begin_step, finish_step, next_turn
from dwellsim.engine.walking import act, rise, walk
from dwellsim.engine.world import World
from dwellsim.home.model import Home
from dwellsim.home.navigation import DOORSTEP, Navigation, is_clear, metres

_TURN = 30.0  # Degrees.
_ONE_STEP = 1.0  # Metres, for walkforward and walktowards.
_ARMS_LENGTH = 0.9
_AT_A_DOOR = 1.0
_CLOSE_ENOUGH = 0.3
_SCATTER = 0.2  # Nobody stands on quite the same spot twice.

SECONDS, LASTS, _EXERTIONS = map(usage_column, ("seconds", "lasts", "exertion"))
_SECONDS_TO_SIT = USAGE[Verb.SIT].seconds


class EmbeddedEngine:
    home: Home | None = None

    def begin(self, home: Home, world: World) -> None:
        pass

    def perform(self, world: World, navigation: Navigation, steps: Array, until: int) -> bool:
        return _perform(world, navigation, steps, until)

    def report(self, end: int) -> Report:
        return Report()

    def close(self) -> None:
        pass


@kernel
def _perform(world: World, navigation: Navigation, steps: Array, until: int) -> bool:
    while not logs_are_full(world):
        resident = next_turn(world, navigation, steps, until)
        if resident == NONE:
            return True
        step = steps[world.people[resident].next]
        if take_turn(world, navigation, resident, step) and world.tally[0].strict:
            return True
    return False


@kernel
def take_turn(world: World, navigation: Navigation, resident: int, step: Record) -> bool:
    """Do one part of a step: a leg of the walk to it, or the act itself. True if it is refused."""
    person = world.people[resident]
    is_new = not person.in_step
    if is_new:
        begin_step(world, resident, step)
    # Checked at every turn, since a housemate may have got there first.
    outcome = check(world, resident, step)
    if (
        outcome == Outcome.SEAT_TAKEN
        and not world.tally[0].strict
        and find_another_seat(world, resident, step)
    ):
        outcome, is_new = Outcome.DONE, True
    # Someone who will stay at a tap goes there, even if a housemate has already turned it on.
    if outcome == Outcome.DONE or (outcome <= Outcome.STILL_IN_USE and step.duration > 0):
        if is_new:
            person.walking = aim(world, navigation, resident, step)
        if person.walking:
            limit = _ONE_STEP if step.verb == Verb.WALKTOWARDS else np.inf
            person.walking = not walk(world, navigation, resident, step.verb == Verb.RUN, limit)
            if person.walking or SECONDS[step.verb] + LASTS[step.verb] > 0:
                return False
        if outcome == Outcome.DONE:
            _act_out(world, navigation, resident, step)
    finish_step(world, navigation, resident, step, outcome)
    return bool(outcome >= Outcome.NOT_GRABBABLE)


@kernel
def aim(world: World, navigation: Navigation, resident: int, step: Record) -> bool:
    """Set where the resident must be for a step. False if they are near enough already."""
    person, verb = world.people[resident], step.verb
    x, z, room = person.x, person.z, person.room
    is_walk = verb in (Verb.WALK, Verb.RUN, Verb.WALKTOWARDS, Verb.FIND)
    if verb == Verb.WALKFORWARD:
        rise(world, navigation, resident)
        x, z = person.x, person.z
        east, north = math.sin(math.radians(person.heading)), math.cos(math.radians(person.heading))
        for _ in range(round(_ONE_STEP / 0.1)):
            if is_clear(navigation, room, x + 0.1 * east, z + 0.1 * north):
                x, z = x + 0.1 * east, z + 0.1 * north
    elif step.room != NONE:
        room = step.room
        if room < len(world.room_spots):
            x, z = world.room_spots[room, 0], world.room_spots[room, 1]
        else:
            doorstep = navigation.nodes[_nearest_doorstep(navigation, person)]
            x, z = doorstep.x, doorstep.z
    elif step.target == NONE or verb in (Verb.LOOKAT, Verb.WATCH, Verb.GREET):
        return False
    else:
        thing = world.things[carrier(world, focus(step))]
        x, z, room = thing.stand_x, thing.stand_z, thing.room
        gap = metres(person.x, person.z, thing.x, thing.z) - thing.radius
        if verb in (Verb.SIT, Verb.LIE):
            thing = world.things[step.target]
            if thing.first_seat <= person.seat < thing.end_seat:
                return False
            seat = world.seats[free_seat(world, resident, step.target)]
            x, z, room = seat.stand_x, seat.stand_z, seat.room
        elif is_at_hand(thing, resident) and not (
            thing.body_part and verb in (Verb.WALK, Verb.RUN)
        ):
            return False  # A graph puts the hands at the sink, so that a program can walk to them.
        elif verb == Verb.FIND and person.own_seat != NONE and room == person.room:
            return False
        elif thing.other_room != NONE:
            beyond = _is_beyond(navigation, person, thing) != (verb == Verb.CROSS)
            reach = DOORSTEP if beyond else -DOORSTEP
            x, z = thing.x + reach * thing.through_x, thing.z + reach * thing.through_z
            room = int(thing.other_room if beyond else thing.room)
        elif (
            room == person.room
            and not is_walk
            and (
                gap < _ARMS_LENGTH
                if person.seat != NONE
                else metres(person.x, person.z, x, z) < _CLOSE_ENOUGH
            )
        ):
            return False
        else:
            east = _SCATTER * (2 * uniform(person.key, -2 * person.step - 2) - 1)
            north = _SCATTER * (2 * uniform(person.key, -2 * person.step - 3) - 1)
            if is_clear(navigation, room, x + east, z + north):
                x, z = x + east, z + north
    person.goal_x, person.goal_z, person.goal_room = x, z, room
    return True


@kernel
def _nearest_doorstep(navigation: Navigation, person: Record) -> int:
    """That of the outer door at which they stand, or else the front door's."""
    outside = navigation.areas[len(navigation.areas) - 1]
    best, nearest = outside.first_node, _AT_A_DOOR
    for index in range(outside.first_node, outside.end_node):
        node = navigation.nodes[index]
        distance = metres(person.x, person.z, node.x, node.z)
        if distance < nearest and person.room in (node.room, navigation.nodes[node.across].room):
            best, nearest = index, distance
    return int(best)


@kernel
def _is_beyond(navigation: Navigation, person: Record, door: Record) -> bool:
    """Whether the resident would come to a doorway from its second room."""
    if person.room in (door.room, door.other_room):
        return bool(person.room == door.other_room)
    start = navigation.areas[person.room].first_node
    best, is_beyond = np.inf, False
    for room in (door.room, door.other_room):
        for index in range(navigation.areas[room].first_node, navigation.areas[room].end_node):
            node = navigation.nodes[index]
            joins = (
                node.across != NONE
                and navigation.nodes[node.across].room + room == door.room + door.other_room
            )
            if joins and navigation.distance[start, index] < best:
                best, is_beyond = navigation.distance[start, index], room == door.other_room
    return is_beyond


@kernel
def find_another_seat(world: World, resident: int, step: Record) -> bool:
    """Change a step to the nearest seat of the same room that has a free place."""
    taken, nearest = world.things[step.target], np.inf
    for seat in world.seats:
        thing = world.things[seat.object]
        distance = metres(taken.x, taken.z, seat.x, seat.z)
        suits = thing.sittable if step.verb == Verb.SIT else thing.lieable
        is_better = suits and seat.room == taken.room and distance < nearest
        if is_better and free_seat(world, resident, seat.object) != NONE:
            nearest, step.target = distance, seat.object
    return bool(nearest < np.inf)


@kernel
def _act_out(world: World, navigation: Navigation, resident: int, step: Record) -> None:
    person, verb = world.people[resident], step.verb
    if verb in (Verb.SLEEP, Verb.WATCH, Verb.READ):
        _return_to_seat(world, navigation, resident)
    x, z = person.x, person.z
    if verb == Verb.STANDUP:
        rise(world, navigation, resident)
    elif verb == Verb.FALL:
        rise(world, navigation, resident)
        x, z, person.posture = person.x, person.z, Posture.FALLEN.value
    elif verb in (Verb.TURNLEFT, Verb.TURNRIGHT):
        person.heading = (person.heading + (_TURN if verb == Verb.TURNRIGHT else -_TURN)) % 360
    elif verb in (Verb.SIT, Verb.LIE):
        thing = world.things[step.target]
        if not thing.first_seat <= person.seat < thing.end_seat:
            person.seat = free_seat(world, resident, step.target)
        seat = world.seats[person.seat]
        person.posture = (Posture.SITTING if verb == Verb.SIT else Posture.LYING).value
        x, z, person.heading = seat.x, seat.z, seat.heading
    elif step.target != NONE and person.seat == NONE and verb != Verb.CROSS:
        thing = world.things[carrier(world, focus(step))]
        if not is_at_hand(thing, resident):
            face(world, resident, thing.x, thing.z)
    apply(world, resident, step)
    if SECONDS[verb] > 0:
        act(world, navigation, resident, x, z, SECONDS[verb])
    keep_at_it(world, resident, step)


@kernel
def keep_at_it(world: World, resident: int, step: Record) -> None:
    """Give a verb that goes on its usual length and exertion, where the step has none."""
    person = world.people[resident]
    if LASTS[step.verb] > 0 and step.duration == 0:
        scale = 0.7 + 0.6 * uniform(person.key, person.time)
        step.duration = int(LASTS[step.verb] * scale * SECOND)
    if person.exertion < 0:
        person.exertion = _EXERTIONS[step.verb]


@kernel
def _return_to_seat(world: World, navigation: Navigation, resident: int) -> None:
    """In a program nobody leaves the sofa to switch the television on, but here they had to."""
    person = world.people[resident]
    if person.own_seat == NONE or person.seat != NONE:
        return
    seat = world.seats[person.own_seat]
    place = free_seat(world, resident, seat.object)
    if place != NONE and seat.room == person.room:
        seat = world.seats[place]
        person.goal_x, person.goal_z, person.goal_room = seat.stand_x, seat.stand_z, seat.room
        while not walk(world, navigation, resident, False, np.inf):
            pass
        person.seat, person.posture, person.heading = place, person.own_posture, seat.heading
        act(world, navigation, resident, seat.x, seat.z, _SECONDS_TO_SIT)
