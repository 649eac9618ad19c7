"""Each verb's preconditions and its effects on objects, for every engine.

They are those of VirtualHome's graph executor. Where that wants the resident close to an object,
here the object must be in the same room, and the resident steps up to it.
"""

from dwellsim._base.compiled import Record, kernel
from dwellsim.engine.script import NONE, Verb, usage_column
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
    Outcome.UNSUITABLE: "that cannot be done to the {target} (it takes one of: {needs})",
    Outcome.NOT_A_RECIPIENT: "nothing can be poured into the {onto} (it is not a RECIPIENT)",
    Outcome.NOT_WORN: "the {target} is not being worn",
    Outcome.NOT_RESTING: "it takes sitting or lying down first",
    Outcome.HANDS_EMPTY: "it takes something in hand to wipe with",
    Outcome.NO_KNIFE: "it takes a knife in hand",
    Outcome.UNPLUGGED: "the {target} is unplugged; plug it in first",
    Outcome.ALREADY_PLUGGED_IN: "the {target} is already plugged in",
    Outcome.ALREADY_PLUGGED_OUT: "the {target} is already unplugged",
}

_NEEDS_HELD, _NEEDS_FREE_HAND = usage_column("held"), usage_column("free_hand")
_EATS = 1 << Verb.EAT
_LEAVING = (Verb.STANDUP, Verb.WALK, Verb.RUN, Verb.WALKTOWARDS, Verb.WALKFORWARD, Verb.FALL)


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
def is_at_hand(thing: Record, resident: int) -> bool:
    """Whether a thing is wherever the resident is."""
    return bool(resident in (thing.held_by, thing.worn_by) or thing.body_part)


@kernel
def check(world: World, resident: int, step: Record) -> Outcome:
    """DONE if the step can be done now; else why it is not needed, or not possible.

    It fills in the place to which PUTOBJBACK returns its object.
    """
    person, tally, verb = world.people[resident], world.tally[0], step.verb
    if verb in (Verb.STANDUP, Verb.WAKEUP) and person.posture < Posture.SITTING:
        return Outcome.ALREADY_SO
    if verb == Verb.SLEEP and person.own_seat == NONE and person.posture < Posture.SITTING:
        return Outcome.NOT_RESTING
    if verb == Verb.WIPE and person.holding == 0:
        return Outcome.HANDS_EMPTY
    if step.target == NONE:
        return Outcome.DONE
    if verb == Verb.PUTOBJBACK:
        step.onto = world.things[step.target].taken_from
        if step.onto != NONE and carrier(world, step.onto) == step.target:
            step.onto = NONE
    outcome = _check_object(world, resident, step)
    if outcome >= Outcome.ALREADY_OPEN and not tally.strict:
        return Outcome.ALREADY_SO
    if outcome != Outcome.DONE:
        return outcome
    place = world.things[carrier(world, focus(step))]
    if is_at_hand(place, resident):
        return Outcome.DONE
    if place.held_by != NONE or place.worn_by != NONE:
        return Outcome.HELD_BY_ANOTHER
    goes_there = verb in (Verb.WALK, Verb.RUN, Verb.WALKTOWARDS, Verb.FIND, Verb.PUTOBJBACK)
    from_anywhere = goes_there or verb in (Verb.LOOKAT, Verb.GREET) or tally.any_room
    if tally.strict and not from_anywhere and person.room not in (place.room, place.other_room):
        return Outcome.ANOTHER_ROOM
    return Outcome.DONE


@kernel
def _check_object(world: World, resident: int, step: Record) -> Outcome:
    person, thing, verb = world.people[resident], world.things[step.target], step.verb
    if not (thing.verbs >> verb & 1 or (verb == Verb.EAT and _has_food_on(world, step.target))):
        return _unsuitable(verb)
    if verb in (Verb.SIT, Verb.LIE):
        return _check_seat(world, resident, step)
    if _NEEDS_HELD[verb] and thing.held_by != resident:
        return Outcome.NOT_HELD
    if step.onto != NONE and verb != Verb.PUTOBJBACK:
        return _check_destination(world, step)
    outcome = _check_state(world, resident, step)
    if outcome != Outcome.DONE:
        return outcome
    if verb == Verb.CROSS and thing.other_room == NONE:
        return Outcome.NOT_A_DOORWAY
    if verb == Verb.PUTOFF and thing.worn_by != resident:
        return Outcome.NOT_WORN
    if verb == Verb.CUT and not _holds_knife(world, resident):
        return Outcome.NO_KNIFE
    if verb == Verb.GRAB and thing.held_by == resident:
        return Outcome.ALREADY_HELD
    picks_up = verb == Verb.GRAB or (verb == Verb.DRINK and thing.held_by != resident)
    if picks_up and not thing.grabbable:
        return Outcome.NOT_GRABBABLE
    if (picks_up or verb in (Verb.PUSH, Verb.PULL, Verb.MOVE)) and thing.inside:
        container = world.things[thing.holder]
        if container.openable and not container.is_open:
            return Outcome.SHUT_AWAY
    is_full = (picks_up or _NEEDS_FREE_HAND[verb]) and person.holding == HANDS
    return Outcome.HANDS_FULL if is_full else Outcome.DONE


@kernel
def _unsuitable(verb: int) -> Outcome:
    if verb in (Verb.OPEN, Verb.CLOSE):
        return Outcome.NOT_OPENABLE
    if verb in (Verb.SWITCHON, Verb.SWITCHOFF):
        return Outcome.NO_SWITCH
    if verb in (Verb.SIT, Verb.LIE):
        return Outcome.NOT_A_SEAT if verb == Verb.SIT else Outcome.NOT_A_BED
    if verb in (Verb.GRAB, Verb.DRINK):
        return Outcome.NOT_GRABBABLE if verb == Verb.GRAB else Outcome.NOT_A_DRINK
    return Outcome.UNSUITABLE


@kernel
def _check_seat(world: World, resident: int, step: Record) -> Outcome:
    person, thing = world.people[resident], world.things[step.target]
    if thing.first_seat <= person.seat < thing.end_seat:
        is_so = (person.posture == Posture.SITTING) == (step.verb == Verb.SIT)
        return Outcome.ALREADY_SO if is_so else Outcome.DONE
    return Outcome.SEAT_TAKEN if free_seat(world, resident, step.target) == NONE else Outcome.DONE


@kernel
def _check_destination(world: World, step: Record) -> Outcome:
    onto = world.things[step.onto]
    if step.verb == Verb.POUR and not onto.recipient:
        return Outcome.NOT_A_RECIPIENT
    if carrier(world, step.onto) == step.target and lets_go(world, step):
        return Outcome.ONTO_ITSELF
    if step.verb == Verb.PUTIN and not (onto.container or onto.openable):
        return Outcome.NOT_A_CONTAINER
    if step.verb == Verb.PUTIN and onto.openable and not onto.is_open:
        return Outcome.CONTAINER_SHUT
    return Outcome.DONE


@kernel
def _check_state(world: World, resident: int, step: Record) -> Outcome:
    """For a verb that opens, switches or plugs: whether the object is in the opposite state."""
    thing, verb = world.things[step.target], step.verb
    others = 0 if world.tally[0].strict else ~(1 << resident)
    if verb in (Verb.OPEN, Verb.CLOSE):
        if thing.is_open == (verb == Verb.OPEN):
            return Outcome.ALREADY_OPEN if thing.is_open else Outcome.ALREADY_CLOSED
        if thing.is_open and thing.opened_for & others:
            return Outcome.STILL_IN_USE
    if verb in (Verb.SWITCHON, Verb.SWITCHOFF):
        if thing.is_on == (verb == Verb.SWITCHON):
            return Outcome.ALREADY_ON if thing.is_on else Outcome.ALREADY_OFF
        if thing.is_on and thing.switched_for & others:
            return Outcome.STILL_IN_USE
        if thing.is_unplugged and not thing.is_on:
            return Outcome.UNPLUGGED
    if verb in (Verb.PLUGIN, Verb.PLUGOUT) and thing.is_unplugged == (verb == Verb.PLUGOUT):
        return Outcome.ALREADY_PLUGGED_OUT if thing.is_unplugged else Outcome.ALREADY_PLUGGED_IN
    return Outcome.DONE


@kernel
def _has_food_on(world: World, index: int) -> bool:
    found = False
    for thing in world.things:
        found |= thing.holder == index and not thing.inside and bool(thing.verbs & _EATS)
    return found


@kernel
def _holds_knife(world: World, resident: int) -> bool:
    found = False
    for thing in world.things:
        found |= thing.is_knife and thing.held_by == resident
    return found


@kernel
def lets_go(world: World, step: Record) -> bool:
    """Whether a step takes its object out of the hand. Only water is poured away whole."""
    if step.verb == Verb.POUR:
        return bool(world.things[step.target].is_water)
    return step.verb in (Verb.PUT, Verb.PUTIN, Verb.PUTOBJBACK, Verb.DROP, Verb.PUTON)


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
    elif verb in (Verb.PLUGIN, Verb.PLUGOUT):
        thing.is_unplugged = verb == Verb.PLUGOUT
        state = State.PLUGGED_OUT if thing.is_unplugged else State.PLUGGED_IN
        record_change(world, resident, target, state)
    elif verb in (Verb.WASH, Verb.RINSE, Verb.SCRUB, Verb.WIPE) and not thing.is_clean:
        thing.is_clean = True
        record_change(world, resident, target, State.CLEAN)
    elif verb in (Verb.GRAB, Verb.DRINK) and thing.held_by != resident:
        if thing.worn_by == NONE:
            record_change(world, resident, target, State.GRABBED)
        thing.taken_from, thing.was_inside = thing.holder, thing.inside
        thing.held_by, thing.worn_by, thing.holder, thing.inside = resident, NONE, NONE, False
        person.holding += 1
    elif verb == Verb.PUTON:
        thing.held_by, thing.worn_by = NONE, resident
        person.holding -= 1
    elif verb == Verb.PUTOFF or lets_go(world, step):
        _put_down(world, resident, step)


@kernel
def _put_down(world: World, resident: int, step: Record) -> None:
    """On or in the step's second object, or else at the resident's feet."""
    person, thing = world.people[resident], world.things[step.target]
    person.holding -= thing.held_by == resident
    thing.held_by, thing.worn_by, thing.holder, thing.inside = NONE, NONE, step.onto, False
    thing.room, thing.x, thing.z = person.room, person.x, person.z
    thing.stand_x, thing.stand_z = person.x, person.z
    if step.onto != NONE and not world.things[step.onto].body_part:
        onto = world.things[step.onto]
        thing.inside = step.verb in (Verb.PUTIN, Verb.POUR)
        if step.verb == Verb.PUTOBJBACK:  # On top of a container that has been shut since.
            thing.inside = thing.was_inside and (onto.is_open or not onto.openable)
        thing.x, thing.z = onto.x, onto.z
        if onto.room == person.room and onto.other_room == NONE:
            thing.stand_x, thing.stand_z = onto.stand_x, onto.stand_z
    record_change(world, resident, step.target, State.PUT_DOWN)


@kernel
def set_open(world: World, resident: int, index: int, is_open: bool) -> None:
    world.things[index].is_open = is_open
    record_change(world, resident, index, State.OPEN if is_open else State.CLOSED)


@kernel
def note_use(world: World, resident: int, step: Record) -> None:
    """Keep track of who wants a seat, or a thing on or open, even if the step changed nothing."""
    person = world.people[resident]
    if step.verb in (Verb.SIT, Verb.LIE):
        person.own_seat, person.own_posture = person.seat, person.posture
    elif step.verb in _LEAVING or (
        person.own_seat != NONE and world.seats[person.own_seat].room != person.room
    ):
        person.own_seat = NONE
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
