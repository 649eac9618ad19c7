"""Each verb's preconditions and its effects on objects, for every engine.

They are VirtualHome's, with two more that its Unity build leaves to the caller: a switch must not
already be in the state asked for, and an object must be in the resident's room.
"""

from dwellsim._base.compiled import Record, kernel
from dwellsim.engine.script import NONE, Verb
from dwellsim.engine.trace import Outcome, Posture, State
from dwellsim.engine.tracing import record_change
from dwellsim.engine.world import World

HANDS = 2

REASONS = {
    Outcome.NOT_GRABBABLE: "the {target} cannot be picked up (it is not GRABBABLE)",
    Outcome.NOT_OPENABLE: "the {target} does not open (it has no CAN_OPEN)",
    Outcome.NO_SWITCH: "the {target} has no switch (no HAS_SWITCH)",
    Outcome.NOT_A_SEAT: "the {target} cannot be sat on (it is not SITTABLE)",
    Outcome.NOT_A_BED: "the {target} cannot be lain on (it is not LIEABLE)",
    Outcome.NOT_A_DRINK: "the {target} is not a drink or a cup (not DRINKABLE or a RECIPIENT)",
    Outcome.NOT_A_CONTAINER: "the {onto} is not a container",
    Outcome.NOT_A_DOORWAY: "the {target} is not a door or a door jamb",
    Outcome.HANDS_FULL: "it takes a free hand, and both are full",
    Outcome.NOT_HELD: "the {target} is not being held; grab it first",
    Outcome.ALREADY_HELD: "the {target} is already held",
    Outcome.HELD_BY_ANOTHER: "someone else is holding it",
    Outcome.SHUT_AWAY: "the {target} is inside the closed {holder}; open that first",
    Outcome.CONTAINER_SHUT: "the {onto} is closed; open it first",
    Outcome.ONTO_ITSELF: "the {target} cannot be put on or in itself",
    Outcome.SEAT_TAKEN: "the {target} has no free place",
    Outcome.ANOTHER_ROOM: "it is out of reach, in the {room}; walk there first",
    Outcome.ALREADY_OPEN: "the {target} is already open",
    Outcome.ALREADY_CLOSED: "the {target} is already closed",
    Outcome.ALREADY_ON: "the {target} is already on",
    Outcome.ALREADY_OFF: "the {target} is already off",
}


@kernel
def focus(step: Record) -> int:
    """The object that a step must be done at, if any."""
    return int(step.onto if step.onto != NONE else step.target)


@kernel
def carrier(world: World, index: int) -> int:
    """The thing whose position is this one's: itself, or the plate that it lies on."""
    things = world.things
    while things[index].holder != NONE and things[things[index].holder].grabbable:
        index = things[index].holder
    return index


@kernel
def free_seat(world: World, resident: int, index: int) -> int:
    """A place on an object that nobody else has. Each resident has a usual side."""
    thing = world.things[index]
    count = thing.end_seat - thing.first_seat
    for turn in range(count):
        seat = thing.first_seat + (resident + turn) % count
        is_free = True
        for other in range(len(world.people)):
            is_free &= other == resident or world.people[other].seat != seat
        if is_free:
            return int(seat)
    return NONE


@kernel
def check(world: World, resident: int, step: Record) -> Outcome:
    """DONE if the step can be done now; else why it is not needed, or not possible."""
    person, strict = world.people[resident], world.tally[0].strict
    if step.verb == Verb.STANDUP and person.seat == NONE and person.posture != Posture.FALLEN:
        return Outcome.ALREADY_SO
    if step.target == NONE:
        return Outcome.DONE
    outcome = _check_object(world, resident, step)
    if outcome >= Outcome.ALREADY_OPEN and not strict:
        return Outcome.ALREADY_SO
    if outcome != Outcome.DONE:
        return outcome
    place = world.things[carrier(world, focus(step))]
    if place.held_by != NONE:
        return Outcome.DONE if place.held_by == resident else Outcome.HELD_BY_ANOTHER
    is_walk = step.verb in (Verb.WALK, Verb.RUN, Verb.WALKTOWARDS)
    if strict and not is_walk and person.room != place.room and person.room != place.other_room:
        return Outcome.ANOTHER_ROOM
    return Outcome.DONE


@kernel
def _check_object(world: World, resident: int, step: Record) -> Outcome:
    person, thing, verb = world.people[resident], world.things[step.target], step.verb
    hand = Outcome.DONE if person.holding < HANDS else Outcome.HANDS_FULL
    others = 0 if world.tally[0].strict else ~(1 << resident)
    if verb in (Verb.OPEN, Verb.CLOSE):
        if not thing.openable:
            return Outcome.NOT_OPENABLE
        if thing.is_open == (verb == Verb.OPEN):
            return Outcome.ALREADY_OPEN if thing.is_open else Outcome.ALREADY_CLOSED
        return Outcome.STILL_IN_USE if thing.is_open and thing.opened_for & others else hand
    if verb in (Verb.SWITCHON, Verb.SWITCHOFF):
        if not thing.has_switch:
            return Outcome.NO_SWITCH
        if thing.is_on == (verb == Verb.SWITCHON):
            return Outcome.ALREADY_ON if thing.is_on else Outcome.ALREADY_OFF
        return Outcome.STILL_IN_USE if thing.is_on and thing.switched_for & others else hand
    if verb in (Verb.SIT, Verb.LIE):
        if not (thing.sittable if verb == Verb.SIT else thing.lieable):
            return Outcome.NOT_A_SEAT if verb == Verb.SIT else Outcome.NOT_A_BED
        if thing.first_seat <= person.seat < thing.end_seat:
            is_so = (person.posture == Posture.SITTING) == (verb == Verb.SIT)
            return Outcome.ALREADY_SO if is_so else Outcome.DONE
        if thing.held_by != NONE:
            return Outcome.ALREADY_HELD
        is_taken = free_seat(world, resident, step.target) == NONE
        return Outcome.SEAT_TAKEN if is_taken else Outcome.DONE
    if verb == Verb.DRINK and not thing.drinkable:
        return Outcome.NOT_A_DRINK
    if verb == Verb.GRAB or (verb == Verb.DRINK and thing.held_by != resident):
        if not thing.grabbable:
            return Outcome.NOT_GRABBABLE
        if thing.held_by == resident:
            return Outcome.ALREADY_HELD
        return Outcome.SHUT_AWAY if shut_holder(world, step.target) != NONE else hand
    if verb in (Verb.PUT, Verb.PUTIN):
        onto = world.things[step.onto]
        if thing.held_by != resident:
            return Outcome.NOT_HELD
        if carrier(world, step.onto) == step.target:
            return Outcome.ONTO_ITSELF
        if verb == Verb.PUTIN and not onto.container:
            return Outcome.NOT_A_CONTAINER
        if verb == Verb.PUTIN and onto.openable and not onto.is_open:
            return Outcome.CONTAINER_SHUT
    if verb == Verb.CROSS and thing.other_room == NONE:
        return Outcome.NOT_A_DOORWAY
    return Outcome.DONE


@kernel
def shut_holder(world: World, index: int) -> int:
    """The closed container that a thing is in, however deep, if any."""
    thing = world.things[index]
    while thing.holder != NONE:
        container = world.things[thing.holder]
        if thing.inside and container.openable and not container.is_open:
            return int(thing.holder)
        thing = container
    return NONE


@kernel
def apply(world: World, resident: int, step: Record) -> None:
    """Change the objects as a step that passed `check` does, at the resident's present time."""
    if step.target == NONE:
        return
    person, thing, verb = world.people[resident], world.things[step.target], step.verb
    target = step.target
    if verb in (Verb.OPEN, Verb.CLOSE):
        set_open(world, resident, target, verb == Verb.OPEN)
    elif verb in (Verb.SWITCHON, Verb.SWITCHOFF):
        thing.is_on = verb == Verb.SWITCHON
        record_change(world, resident, target, State.ON if thing.is_on else State.OFF)
    elif verb in (Verb.GRAB, Verb.DRINK) and thing.held_by != resident:
        thing.held_by, thing.holder, thing.inside = resident, NONE, False
        person.holding += 1
        record_change(world, resident, target, State.GRABBED)
    elif verb in (Verb.PUT, Verb.PUTIN):
        onto = world.things[step.onto]
        thing.held_by, thing.holder, thing.inside = NONE, step.onto, verb == Verb.PUTIN
        thing.room, thing.x, thing.z = person.room, onto.x, onto.z
        thing.stand_x, thing.stand_z = onto.stand_x, onto.stand_z
        if onto.room != person.room or onto.other_room != NONE:
            thing.stand_x, thing.stand_z = person.x, person.z
        person.holding -= 1
        record_change(world, resident, target, State.PUT_DOWN)


@kernel
def set_open(world: World, resident: int, index: int, is_open: bool) -> None:
    world.things[index].is_open = is_open
    record_change(world, resident, index, State.OPEN if is_open else State.CLOSED)


@kernel
def note_use(world: World, resident: int, step: Record) -> None:
    """Keep track of who wants a thing on or open, whether or not their step changed it."""
    if step.target == NONE:
        return
    thing, bit = world.things[step.target], 1 << resident
    if step.verb == Verb.SWITCHON:
        thing.switched_for |= bit
    elif step.verb == Verb.SWITCHOFF:
        thing.switched_for &= ~bit
    elif step.verb == Verb.OPEN and thing.other_room == NONE:
        thing.opened_for |= bit
    elif step.verb == Verb.CLOSE:
        thing.opened_for &= ~bit
