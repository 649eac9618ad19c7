"""Which of VirtualHome's animations plays a step, given what its Unity build would refuse."""

import math

from dwellsim._base.compiled import Record
from dwellsim.engine.rules import HANDS, carrier, focus, is_at_hand, lets_go, shut_holder
from dwellsim.engine.script import NONE, TOGGLES, Verb
from dwellsim.engine.trace import Posture
from dwellsim.engine.world import World
from dwellsim.home.model import Home

_LOOKS = (Verb.LOOKAT, Verb.WATCH, Verb.GREET)
_TOUCHES = (
    *(Verb.TOUCH, Verb.PUSH, Verb.PULL, Verb.MOVE, Verb.SQUEEZE, Verb.PLUGIN, Verb.PLUGOUT),
    *(Verb.WASH, Verb.RINSE, Verb.SCRUB, Verb.WIPE, Verb.CUT, Verb.TYPE, Verb.POUR, Verb.EAT),
)
_SIGHT = 2.8  # Metres. Unity's limit is 3, from the object's pivot and not its centre.
_HIGHEST_TOUCH = 2.0


def animation(home: Home, world: World, resident: int, step: Record) -> Verb | None:
    """None if the embedded engine has to act the step out."""
    verb, person = Verb(step["verb"]), world.people[resident]
    if step["target"] == NONE:
        return None
    index = focus(step)
    thing, place = world.things[index], world.things[carrier(world, index)]
    is_held, has_free_hand = thing["held_by"] == resident, person["holding"] < HANDS
    if lets_go(world, step):
        goes_in = verb == Verb.PUTIN or (verb == Verb.PUTOBJBACK and thing["is_open"])
        return Verb.PUTIN if goes_in and step["onto"] != NONE else Verb.PUT
    if verb in (Verb.GRAB, Verb.DRINK):
        return verb
    if verb == Verb.SIT:
        return None if thing["first_seat"] <= person["seat"] < thing["end_seat"] else verb
    if verb == Verb.EAT and is_held:
        return Verb.DRINK
    if verb in TOGGLES:
        return verb if has_free_hand and not is_held else None
    if verb in _TOUCHES:
        bottom = home.objects[index].centre[1] - home.objects[index].size[1] / 2
        in_reach = is_held or (bottom < _HIGHEST_TOUCH and not is_at_hand(place, resident))
        return Verb.TOUCH if has_free_hand and in_reach else None
    if verb in _LOOKS:
        # A seated character cannot turn, and sees only what is straight ahead.
        can_turn = person["posture"] < Posture.SITTING and person["own_seat"] == NONE
        is_near = math.hypot(thing["x"] - person["x"], thing["z"] - person["z"]) < _SIGHT
        is_hidden = is_at_hand(place, resident) or shut_holder(world, index) != NONE
        is_seen = is_near and thing["room"] == person["room"] and not is_hidden
        return Verb.LOOKAT if can_turn and is_seen else None
    return None


def place_to_leave(home: Home, world: World, resident: int, step: Record) -> int:
    """Where the character puts a thing that leaves the resident's hand.

    What is dropped or put on goes on the nearest floor tile, or else the nearest fixed object.
    """
    if step["onto"] != NONE and not world.things[step["onto"]]["body_part"]:
        return int(step["onto"])
    person = world.people[resident]

    def remoteness(index: int) -> tuple[bool, bool, bool, float]:
        thing = world.things[index]
        is_fixed = not thing["grabbable"] and thing["other_room"] == NONE
        gap = math.hypot(thing["x"] - person["x"], thing["z"] - person["z"])
        return (
            not is_fixed,
            thing["room"] != person["room"],
            home.objects[index].kind != "floor",
            gap,
        )

    return min(range(len(home.objects)), key=remoteness)
