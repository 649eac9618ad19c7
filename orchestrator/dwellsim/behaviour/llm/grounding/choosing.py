"""From an intent to a step on particular objects, as the home now stands."""

from dataclasses import replace

from dwellsim.behaviour.llm.grounding.dryrun import DryRun
from dwellsim.behaviour.llm.grounding.intents import Intent, Named, NotGroundedError
from dwellsim.engine.script import NONE, TOGGLES, USAGE, WALKS, Step, Verb
from dwellsim.engine.trace import Outcome
from dwellsim.home.graph import STRUCTURE
from dwellsim.home.model import HomeObject

# What is done instead where the object, or the state of the home, does not allow one of the
# executor's verbs. By default it is STAY. None of these has the opposite effect.
_INSTEAD = {
    Verb.PLUGOUT: Verb.SWITCHOFF,
    Verb.PLUGIN: Verb.TOUCH,
    Verb.PULL: Verb.TOUCH,
    Verb.MOVE: Verb.WALK,
    Verb.GREET: Verb.LOOKAT,
    Verb.PUTOBJBACK: Verb.WALK,  # As in "return to the sofa".
    Verb.DROP: Verb.PUT,
    Verb.SLEEP: Verb.LIE,
}
_IN_HAND = (Verb.READ, Verb.EAT, Verb.POUR, Verb.PUTON)
_PAST_REPAIR = (Outcome.NOT_WORN, Outcome.HANDS_EMPTY, Outcome.NO_KNIFE)
# People open a tap and close a laptop.
_ALSO_SAID = {Verb.OPEN: Verb.SWITCHON, Verb.CLOSE: Verb.SWITCHOFF}
_NO_PLACE_FOR_THINGS = ("stove", "mousemat", *STRUCTURE)


def choose(intent: Intent, dry_run: DryRun) -> tuple[Step, bool]:
    """A step whose objects can do what its verb asks, and whether to pick its object up first."""
    if intent.verb > Verb.FALL:
        if step := _as_written(intent, dry_run):
            return step, intent.verb == Verb.EAT
        verb, in_hand = _INSTEAD.get(intent.verb, Verb.STAY), intent.verb in _IN_HAND
        things = intent.things[:1]
        intent = replace(intent, verb=verb if things else Verb.STAY, things=things, in_hand=in_hand)
    return _basic_step(intent, dry_run), intent.in_hand or intent.verb == Verb.DRINK


def _as_written(intent: Intent, dry_run: DryRun) -> Step | None:
    """The step with one of the executor's verbs, if inserted steps can make it possible."""
    verb, things = intent.verb, dry_run.things
    if verb in (Verb.SLEEP, Verb.WAKEUP):
        return Step(verb) if verb == Verb.WAKEUP or dry_run.seat != NONE else None
    target = find(intent.things[0], intent.room, dry_run, verb)
    if target == NONE:
        return None
    if verb == Verb.PUTOBJBACK:
        if target not in dry_run.held:
            raise NotGroundedError("it is not in hand")
        origin, inside = int(things[target]["taken_from"]), things[target]["was_inside"]
        if origin == NONE:
            return Step(Verb.DROP, target)
        return Step(
            Verb.PUTIN if inside and things[origin]["openable"] else Verb.PUT, target, origin
        )
    if verb == Verb.POUR:
        onto = find(intent.things[1], intent.room, dry_run)
        is_possible = onto not in (NONE, target) and things[onto]["recipient"]
        return Step(verb, target, onto) if is_possible else None
    outcome = dry_run.outcome(Step(verb, target))
    would_lose_knife = verb == Verb.CUT and outcome == Outcome.HANDS_FULL
    return None if outcome in _PAST_REPAIR or would_lose_knife else Step(verb, target)


def _basic_step(intent: Intent, dry_run: DryRun) -> Step:
    """One that its objects cannot do becomes a touch."""
    verb, things = intent.verb, dry_run.things
    if not intent.things:
        return Step(verb, room=intent.room if verb in WALKS else NONE)
    named = intent.things[0]
    if (target := find(named, intent.room, dry_run, verb)) != NONE:
        if verb in (Verb.PUT, Verb.PUTIN):
            return putting(target, _destination(intent, dry_run, target), dry_run, verb)
        return Step(verb, target)

    if (
        verb in _ALSO_SAID
        and (target := find(named, intent.room, dry_run, _ALSO_SAID[verb])) != NONE
    ):
        return Step(_ALSO_SAID[verb], target)
    if verb == Verb.DRINK and (target := find(named, intent.room, dry_run, Verb.GRAB)) != NONE:
        return Step(Verb.STAY, target)  # VirtualHome cannot eat, so models have people drink plums.

    target = find(named, intent.room, dry_run)
    room = dry_run.room if intent.room == NONE else intent.room
    if target == NONE or (dry_run.kind(target) == "floor" and verb in (Verb.SIT, Verb.LIE)):
        if "floor" in named.kinds or (verb in WALKS and "door" in named.kinds):
            return Step(Verb.STAY)
        raise NotGroundedError(f"the {list(dry_run.home.room_index)[room]} has no {named.text}")
    if verb in (Verb.SIT, Verb.LIE):  # To sit at a table is to sit on the seat beside it.

        def is_seat(index: int) -> bool:
            return bool(things[index]["sittable"]) and dry_run.kind(index) not in ("rug", "toilet")

        is_table = "SURFACES" in dry_run.home.objects[target].properties
        seat = dry_run.nearest(int(things[target]["room"]), is_seat, to=target)
        if things[target]["sittable"] or (is_table and seat != NONE):
            return Step(Verb.SIT, target if things[target]["sittable"] else seat)
        raise NotGroundedError(f"nobody can {verb.name.lower()} on the {dry_run.kind(target)}")
    if verb in (Verb.PUT, Verb.PUTIN):
        target = _destination(intent, dry_run, target)
    return Step(Verb.TOUCH, target)


def find(named: Named, room: int, dry_run: DryRun, verb: Verb = Verb.TOUCH) -> int:
    """The best object that a name can mean and that the verb can be done to, or NONE."""
    is_handled = USAGE[verb].held or verb in (Verb.GRAB, Verb.DRINK)
    needs = 1 << verb | is_handled << Verb.GRAB

    def order(index: int) -> tuple[object, ...]:
        # Of two lamps, the one to switch on is the one that is off.
        is_so = verb in TOGGLES and dry_run.outcome(Step(verb, index)) >= Outcome.ALREADY_OPEN
        return is_so, *dry_run.preference(index)

    for group in dry_run.candidates(named, room):
        if is_handled and dry_run.kind(group[0]) == "rug" and "rug" not in named.kinds:
            continue  # A rug can be sat on in place of a yoga mat, but not be carried about as one.
        if able := [index for index in group if dry_run.things[index]["verbs"] & needs == needs]:
            return min(able, key=order)
    return NONE


def putting(item: int, place: int, dry_run: DryRun, verb: Verb = Verb.PUT) -> Step:
    """Writers say "put" for both on and in."""
    thing, properties = dry_run.things[place], dry_run.home.objects[place].properties
    is_cupboard = thing["openable"] and not thing["grabbable"]
    goes_in = is_cupboard and (
        thing["is_open"] or "SURFACES" not in properties or "cabinet" in dry_run.kind(place)
    )
    goes_in = thing["container"] and (goes_in or verb == Verb.PUTIN)
    return Step(Verb.PUTIN if goes_in else Verb.PUT, item, place)


def surface(dry_run: DryRun) -> int:
    """The nearest place to put something down."""
    objects = dry_run.home.objects
    for suits in (_is_table, _is_fixed):
        found = dry_run.nearest(dry_run.room, lambda index: suits(objects[index]))  # noqa: B023
        if found != NONE:
            return found
    return dry_run.home.object_index[dry_run.home.front_door.object]


def _is_fixed(thing: HomeObject) -> bool:
    return "GRABBABLE" not in thing.properties


def _is_table(thing: HomeObject) -> bool:
    is_flat = "SURFACES" in thing.properties and "SITTABLE" not in thing.properties
    return is_flat and _is_fixed(thing) and thing.kind not in _NO_PLACE_FOR_THINGS


def _destination(intent: Intent, dry_run: DryRun, item: int) -> int:
    if len(intent.things) == 1:
        return surface(dry_run)
    named = intent.things[1]
    for group in dry_run.candidates(named, intent.room):
        if others := [index for index in group if index != item]:
            return min(others, key=dry_run.preference)
    if "floor" in named.kinds:
        return surface(dry_run)
    raise NotGroundedError(f"there is no {named.text} here to put it on")
