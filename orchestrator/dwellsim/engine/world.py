"""The state of a home and its residents during an episode, as arrays that kernels can change."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from dwellsim._base.compiled import Array, by_reference, record_type
from dwellsim._base.randomness import key
from dwellsim.engine.script import NONE, Verb, suitable_verbs
from dwellsim.engine.trace import LOGS, Posture
from dwellsim.home.model import Character, Home
from dwellsim.home.places import find_places

_SUITED_TO = {
    "grabbable": Verb.GRAB,
    "openable": Verb.OPEN,
    "has_switch": Verb.SWITCHON,
    "sittable": Verb.SIT,
    "lieable": Verb.LIE,
}
# Each is true of an object that has one of these properties or states, or is of one of these kinds.
_FLAGS = {
    "container": {"CONTAINERS", "RECIPIENT"},
    "recipient": {"RECIPIENT", "handsboth", "face", "sponge", "washingsponge"},
    "body_part": {"BODY_PART"},
    "is_water": {"water"},
    "is_open": {"OPEN"},
    "is_on": {"ON"},
    "is_unplugged": {"PLUGGED_OUT"},
    "is_clean": {"CLEAN"},
}
THING = record_type(
    **dict.fromkeys([*_SUITED_TO, *_FLAGS], "?"),
    verbs="i8",  # A bit for each verb that can be done to it.
    is_knife="?",
    inside="?",
    holder="i8",
    taken_from="i8",  # Its holder when it was last picked up, and whether it was inside that.
    was_inside="?",
    held_by="i8",
    worn_by="i8",
    opened_for="i8",  # A bit for each resident who is using it.
    switched_for="i8",
    room="i8",
    x="f8",
    z="f8",
    radius="f8",
    stand_x="f8",
    stand_z="f8",
    first_seat="i8",
    end_seat="i8",
    other_room="i8",  # For a doorway: the room beyond `room`, and the direction into that.
    through_x="f8",
    through_z="f8",
)
PERSON = record_type(
    key="i8",
    pace="f8",
    x="f8",
    z="f8",
    room="i8",
    heading="f8",
    posture="i8",
    seat="i8",  # An index into `World.seats`.
    # The seat and posture that they chose last. Getting up to reach something does not change it.
    own_seat="i8",
    own_posture="i8",
    exertion="f8",
    holding="i8",  # How many things.
    time="i8",  # Up to which their trace is written.
    claims="i8",
    next="i8",  # Their steps are `next` up to `stop`.
    stop="i8",
    step="i8",  # The number of their latest step, and whether it is still going on.
    in_step="?",
    step_start="i8",
    walking="?",
    goal_x="f8",
    goal_z="f8",
    goal_room="i8",
    activity="i8",
    activity_start="i8",
    activity_room="i8",
    paused="i8",  # While they wait: the activity that they will go back to, and its room.
    paused_room="i8",
)
# The clock, and how many rows each log holds.
TALLY = record_type(
    now="i8",
    strict="?",
    any_room="?",  # A simulator's character walks to an object by itself, in whatever room.
    started="i8",
    spans="i8",
    changes="i8",
    steps="i8",
    activities="i8",
)

_LOG_ROWS = 1 << 13
SPARE_ROWS = 1 << 12  # More than one turn can add to a log.


@by_reference
class World(NamedTuple):
    things: Array
    people: Array
    seats: Array
    room_spots: Array
    tally: Array
    spans: Array
    changes: Array
    steps: Array
    activities: Array


def new_world(home: Home, paces: Sequence[float], starts_at: Sequence[int], seed: int) -> World:
    """Each resident stands at the object in `starts_at`, or for NONE in the front door's room."""
    places = find_places(home)
    blanks = bytearray().join(_thing(o.kind, o.properties, o.states) for o in home.objects)
    things = np.frombuffer(blanks, THING)
    things["inside"] = [o.inside for o in home.objects]
    things["holder"] = [
        NONE if o.holder is None else home.object_index[o.holder] for o in home.objects
    ]
    things["room"] = [home.room_index[o.room] for o in home.objects]
    things["x"], _, things["z"] = np.array([o.centre for o in home.objects]).T
    things["radius"] = [max(o.size[::2]) / 2 for o in home.objects]
    things["stand_x"], things["stand_z"] = places.objects.T
    for number, seat in enumerate(places.seats["object"].tolist()):
        thing = things[seat]
        if not thing["end_seat"]:
            thing["first_seat"] = number
        thing["end_seat"] = number + 1
    for doorway in home.doorways:
        door = things[home.object_index[doorway.object]]
        door["room"], door["other_room"] = (home.room_index[room] for room in doorway.rooms)
        door["x"], door["z"] = doorway.x, doorway.z
        x, z = doorway.beside(doorway.rooms[1], 1.0)
        door["through_x"], door["through_z"] = x - doorway.x, z - doorway.z

    people = np.zeros(len(paces), PERSON)
    people["key"] = [key(seed, "body", resident) for resident in range(len(paces))]
    people["pace"] = paces
    people["seat"] = people["claims"] = people["step"] = people["activity_room"] = NONE
    people["exertion"] = people["own_seat"] = NONE
    for person, at in zip(people, starts_at, strict=True):
        room = home.room_index[home.front_door.rooms[0] if at < 0 else home.objects[at].room]
        person["room"] = room
        person["x"], person["z"] = places.rooms[room] if at < 0 else places.objects[at]
    logs = [np.zeros(_LOG_ROWS, kind) for kind in LOGS.values()]
    world = World(things, people, places.seats, places.rooms, np.zeros(1, TALLY), *logs)
    if home.character and starts_at[0] == NONE:
        _start_as(home.character, home, world)
    return world


@lru_cache(maxsize=4096)
def _thing(kind: str, properties: tuple[str, ...], states: tuple[str, ...]) -> bytes:
    """A THING record, with the fields that do not depend on where the object is."""
    thing, words = np.zeros(1, THING), {kind, *properties, *states}
    thing["verbs"] = verbs = suitable_verbs(kind, properties)
    for field, verb in _SUITED_TO.items():
        thing[field] = verbs >> verb & 1
    for field, wanted in _FLAGS.items():
        thing[field] = not wanted.isdisjoint(words)
    thing["is_unplugged"] &= bool(verbs >> Verb.PLUGIN & 1)
    thing["is_knife"] = "knife" in kind
    thing["held_by"] = thing["worn_by"] = thing["taken_from"] = thing["other_room"] = NONE
    return thing.tobytes()


def _start_as(character: Character, home: Home, world: World) -> None:
    """Give the first resident the place, posture and clothes of a graph's character."""
    person = world.people[0]
    person["room"] = home.room_index[character.room]
    person["x"], person["z"] = world.room_spots[person["room"]]
    if character.seat is not None:
        number = world.things[home.object_index[character.seat]]["first_seat"]
        person["seat"] = person["own_seat"] = number
        person["posture"] = Posture.LYING if character.lies else Posture.SITTING
        person["own_posture"] = person["posture"]
        for field in ("room", "x", "z", "heading"):
            person[field] = world.seats[number][field]
    world.things["worn_by"][[home.object_index[id] for id in character.wears]] = 0
    world.things["held_by"][[home.object_index[id] for id in character.holds]] = 0
    person["holding"] = len(character.holds)
