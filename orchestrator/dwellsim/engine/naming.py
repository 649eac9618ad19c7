"""Which room or object a written step means, where a home has several of one name."""

from collections import defaultdict
from copy import copy
from typing import NamedTuple

from dwellsim._base.errors import InputError, unknown
from dwellsim.engine.script import NONE, USAGE, VERBS, WALKS, Step, Verb
from dwellsim.home.catalogue import catalogue
from dwellsim.home.graph import ROOM_KINDS
from dwellsim.home.model import OUTSIDE, Home, HomeObject, Room, plain


class Mention(NamedTuple):
    """`<cup> (2)` has a number, which is an id or counts cups. `<cup> (2.417)` has both."""

    name: str
    number: int | None = None
    id: int | None = None


# VirtualHome's other spellings.
_SYNONYMS = {
    "putback": Verb.PUT,
    "release": Verb.DROP,
    "turnto": Verb.LOOKAT,
    "pointat": Verb.LOOKAT,
    "lookatshort": Verb.LOOKAT,
    "lookatmedium": Verb.LOOKAT,
    "lookatlong": Verb.LOOKAT,
    "wait": Verb.STAY,
}
# What a step on the floor comes to in a home that has no such object.
_ON_THE_FLOOR = {
    **dict.fromkeys((*WALKS, Verb.STAY), Verb.STAY),
    **{verb: verb for verb in (Verb.LOOKAT, Verb.TOUCH, Verb.WASH, Verb.SCRUB, Verb.WIPE)},
}
_PUT_BACK_INSIDE = ("fridge", "dishwasher", "cabinet", "kitchencabinet", "bathroomcabinet")


def verb_named(word: str, objects: int) -> Verb:
    verb = VERBS.get(plain(word), _SYNONYMS.get(plain(word)))
    if verb is None:
        raise InputError(unknown("verb", word, VERBS))
    if objects not in (counts := USAGE[verb].objects):
        raise InputError(f"[{word}] takes {counts[-1]} object(s), not {objects}")
    return verb


class NameResolver:
    """Follows each resident through a script. A name means the object held, or the nearest."""

    def __init__(self, home: Home) -> None:
        self._home = home
        self._by_kind: dict[str, list[HomeObject]] = defaultdict(list)
        for thing in home.objects:
            self._by_kind[thing.kind].append(thing)
        entrance = home.room(home.character.room if home.character else home.front_door.rooms[0])
        self._start = (entrance.name, *entrance.bounds.centre)
        self._people: dict[int, tuple[str, float, float]] = {}
        self._moved: dict[int, tuple[str, float, float]] = {}
        self._held: dict[int, int] = {}  # By whom each object is held.
        self._is_open = {thing.id: "OPEN" in thing.states for thing in home.objects}
        self._last_used: dict[tuple[int, str], HomeObject] = {}
        self._instances: dict[tuple[str, int], HomeObject] = {}

    def copy(self) -> "NameResolver":
        """One that can follow a step which may yet be refused."""
        other = copy(self)
        vars(other).update((k, copy(v)) for k, v in vars(self).items() if isinstance(v, dict))
        return other

    def step(
        self, resident: int, word: str, mentions: list[Mention], room: str | None = None
    ) -> Step:
        """`room` is where the script says that the step happens."""
        verb = verb_named(word, len(mentions))
        if not all(mention.name.strip() for mention in mentions):
            raise InputError(f"[{word}] has no name between < and >")
        named = [(mention.name, self._number(mention)) for mention in mentions]
        last = plain(named[-1][0]) if named else None
        if last == "floor" and last not in self._by_kind and not self._room(last, None):
            if verb == Verb.PUT or verb in _ON_THE_FLOOR:
                verb, named = _ON_THE_FLOOR.get(verb, Verb.DROP), named[:-1]
        elif verb in WALKS and (goal := self._room(*named[0])):
            centre = (0.0, 0.0) if goal == OUTSIDE else self._home.room(goal).bounds.centre
            self._people[resident] = (goal, *centre)
            return Step(verb, room=self._home.room_index[goal], resident=resident)
        elif verb == Verb.LOOKAT and self._is_only_a_room(named[0][0]):
            named = []
        things = [
            self._object(resident, *mention, room, wants_held=verb != Verb.GRAB and not number)
            for number, mention in enumerate(named)
        ]
        if plain(word) == "putback" and verb == Verb.PUT and things[1].kind in _PUT_BACK_INSIDE:
            # Unity puts it inside. The executor, which runs a program's own graph, does not.
            verb = Verb.PUTIN if self._is_open[things[1].id] and not self._home.character else verb
        self._follow(resident, verb, things)
        target, onto = [*(self._home.object_index[thing.id] for thing in things), NONE, NONE][:2]
        return Step(verb, target, onto, resident=resident)

    def _number(self, mention: Mention) -> int | None:
        """A program's ids hold in its own graph. In any other home, its counters are used."""
        kind = plain(mention.name)
        alike = [*self._by_kind.get(kind, ()), *(r for r in self._home.rooms if self._is(r, kind))]
        return mention.id if any(node.id == mention.id for node in alike) else mention.number

    def _is(self, room: Room, name: str) -> bool:
        return plain(room.name).rstrip("0123456789") == name or room.kind == name

    def _is_only_a_room(self, name: str) -> bool:
        return plain(name) not in self._by_kind and self._room(name, None) is not None

    def _room(self, name: str, number: int | None) -> str | None:
        if plain(name) == OUTSIDE:
            return OUTSIDE
        if any(thing.id == number for thing in self._by_kind.get(plain(name), ())):
            return None  # The toilet itself, in a home that has a room of that name too.
        named = [room for room in self._home.rooms if plain(name) == plain(room.name)]
        if plain(name) not in self._by_kind:
            named += [r for r in self._home.rooms if r.kind == plain(name) and r not in named]
            kind = catalogue().room_kind(name) if plain(name) in ROOM_KINDS else None
            for wanted in (kind, ROOM_KINDS.get(plain(name))):
                named = named or [room for room in self._home.rooms if room.kind == wanted]
        if not named:
            return None
        for room in named:
            if room.id == number:
                return room.name
        if number is not None and not 1 <= number <= len(named):
            ids = ", ".join(str(room.id) for room in named)
            raise InputError(f"no <{name}> has the id {number}; the home has {ids}")
        return named[(number or 1) - 1].name

    def _object(
        self, resident: int, name: str, number: int | None, room: str | None, wants_held: bool
    ) -> HomeObject:
        kind = plain(name)
        if kind == "frontdoor":
            return self._home.object(self._home.front_door.object)
        kind = kind if kind in self._by_kind else catalogue().also.get(kind, kind)
        options = self._by_kind.get(kind)
        if not options:
            if self._room(name, None):
                raise InputError(f"<{name}> is a room, and only a walk can go to one")
            if kind in catalogue().kinds:
                raise InputError(f"unknown object {name[:60]!r}: this home has none")
            rooms = (room.name for room in self._home.rooms)
            raise InputError(unknown("object", name, [*self._by_kind, *rooms]))
        if number is not None:
            if exact := [thing for thing in options if thing.id == number]:
                return exact[0]
            # Otherwise it counts instances, as in VirtualHome's own programs.
            if not 1 <= number <= len(options):
                ids = ", ".join(str(thing.id) for thing in options)
                raise InputError(f"no <{name}> has the id {number}; the home has {ids}")
            if (kind, number) in self._instances:
                return self._instances[kind, number]
            options = [thing for thing in options if thing not in self._instances.values()]
        here, x, z = self._people.get(resident, self._start)
        wanted = room or here

        def remoteness(thing: HomeObject) -> tuple[bool, bool, bool, bool, float]:
            its_room, its_x, its_z = self._place(thing)
            is_held = self._held.get(thing.id) == resident
            rooms = next(
                (d.rooms for d in self._home.doorways if d.object == thing.id), (its_room,)
            )
            return (
                is_held != wants_held,
                wanted not in rooms,
                thing is not self._last_used.get((resident, kind)),
                thing.inside,
                abs(complex(its_x - x, its_z - z)),
            )

        chosen = min(options, key=remoteness)
        if number is not None:
            self._instances[kind, number] = chosen
        return chosen

    def _place(self, thing: HomeObject) -> tuple[str, float, float]:
        return self._moved.get(thing.id, (thing.room, *thing.centre[::2]))

    def _follow(self, resident: int, verb: Verb, things: list[HomeObject]) -> None:
        for thing in things:
            self._last_used[resident, thing.kind] = thing
        if not things:
            return
        first, last = things[0], things[-1]
        if last.id not in self._held and not last.kind.startswith("door"):
            self._people[resident] = self._place(last)
        if verb in (Verb.OPEN, Verb.CLOSE):
            self._is_open[first.id] = verb == Verb.OPEN
        elif verb in (Verb.GRAB, Verb.DRINK) and first.id not in self._held:
            self._held[first.id] = resident
        elif verb in (Verb.PUT, Verb.PUTIN, Verb.PUTOBJBACK, Verb.DROP, Verb.PUTOFF):
            self._held.pop(first.id, None)
            here = self._people.get(resident, self._start)
            self._moved[first.id] = here if verb in (Verb.DROP, Verb.PUTOFF) else self._place(last)
