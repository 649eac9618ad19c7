"""From an intent to a step on particular objects, as the home now stands."""

from dwellsim.behaviour.llm.grounding.dryrun import DryRun
from dwellsim.behaviour.llm.grounding.intents import Intent, Named, NotGroundedError
from dwellsim.engine.script import NONE, WALKS, Step, Verb
from dwellsim.engine.trace import Outcome
from dwellsim.home.model import HomeObject

# What an object must be for each verb.
_NEEDS = {
    Verb.GRAB: "grabbable",
    Verb.PUT: "grabbable",
    Verb.PUTIN: "grabbable",
    Verb.OPEN: "openable",
    Verb.CLOSE: "openable",
    Verb.SWITCHON: "has_switch",
    Verb.SWITCHOFF: "has_switch",
    Verb.SIT: "sittable",
    Verb.LIE: "lieable",
    Verb.DRINK: "drinkable",
}
# People open a tap and close a laptop.
_ALSO_SAID = {Verb.OPEN: Verb.SWITCHON, Verb.CLOSE: Verb.SWITCHOFF}
_NO_PLACE_FOR_THINGS = ("stove", "mousemat")


def choose(intent: Intent, dry_run: DryRun) -> Step:
    """A step whose objects can do what its verb asks. One that they cannot becomes a touch."""
    verb, things = intent.verb, dry_run.things
    if not intent.things:
        return Step(verb, room=intent.goal)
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
    if target == NONE:
        if "floor" in named.kinds or (verb in WALKS and "door" in named.kinds):
            return Step(Verb.STAY)
        raise NotGroundedError(f"the {list(dry_run.home.room_index)[room]} has no {named.text}")
    if verb in (Verb.SIT, Verb.LIE):  # To sit at a table is to sit on the seat beside it.

        def is_seat(index: int) -> bool:
            return bool(things[index]["sittable"]) and dry_run.kind(index) not in (
                "rug",
                "toilet",
            )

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
    needs = [_NEEDS[verb]] if verb in _NEEDS else []
    needs += ["grabbable"] if verb == Verb.DRINK else []
    toggles = verb in (Verb.OPEN, Verb.CLOSE, Verb.SWITCHON, Verb.SWITCHOFF)

    def order(index: int) -> tuple[object, ...]:
        # Of two lamps, the one to switch on is the one that is off.
        is_so = toggles and dry_run.outcome(Step(verb, index)) >= Outcome.ALREADY_OPEN
        return is_so, *dry_run.preference(index)

    for group in dry_run.candidates(named, room):
        if "grabbable" in needs and dry_run.kind(group[0]) == "rug" and "rug" not in named.kinds:
            continue  # A rug can be sat on in place of a yoga mat, but not be carried about as one.
        if able := [index for index in group if all(dry_run.things[index][n] for n in needs)]:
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
