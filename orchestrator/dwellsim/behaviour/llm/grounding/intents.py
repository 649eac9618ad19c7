"""Understanding a written step in one home, whatever state the home is in."""

from dataclasses import dataclass

from dwellsim.behaviour.llm.grounding.draft import DraftStep
from dwellsim.behaviour.llm.grounding.lexicon import BODY, Lexicon
from dwellsim.behaviour.llm.grounding.matching import split
from dwellsim.behaviour.llm.grounding.vocabulary import vocabulary
from dwellsim.engine.script import NONE, USAGE, VERBS, WALKS, Verb
from dwellsim.home.catalogue import catalogue
from dwellsim.home.model import Home, plain

# What a verb is done to where the writer does not say.
_IMPLIED = {Verb.SIT: "chair", Verb.LIE: "bed", Verb.DRINK: "waterglass"}
# A partial walk ends elsewhere on each engine, which could break later steps, so it becomes whole.
_SIMPLER = {Verb.WALKTOWARDS: Verb.WALK, Verb.CROSS: Verb.WALK, Verb.FIND: Verb.WALK}
_SIMPLER[Verb.WATCH] = Verb.LOOKAT
# With a place to put the thing, each of these is a plain put.
_PUTS = (Verb.PUTON, Verb.PUTOBJBACK, Verb.DROP)
_ALSO_WALKS = (Verb.MOVE, Verb.PUTOBJBACK)  # As in "move" or "return" to the kitchen.
# Verbs that have an opposite, and the words that show which of the two is meant.
_REVERSIBLE = {
    "switchon": {"on"},
    "switchoff": {"off", "out"},
    "plugin": {"in"},
    "plugout": {"out"},
    "puton": {"on"},
    "putoff": {"off"},
    "open": {"open"},
    "close": {"close", "closed", "shut"},
}
_WASHING = ("wash", "rinse", "scrub", "brush")
_GOING_ON = [verb for verb, usage in USAGE.items() if usage.lasts]
_IN_PLACE = (Verb.STAY, Verb.TOUCH, Verb.LOOKAT, Verb.SQUEEZE, *_GOING_ON)
# Where a home lacks a kind of room, what goes on there moves to the next of these.
_OTHER_ROOMS = {
    "bedroom": ("studio",),
    "livingroom": ("studio",),
    "toilet": ("bathroom",),
    "bathroom": ("toilet",),
    "diningroom": ("kitchen",),
    "office": ("livingroom", "studio"),
    "laundry": ("bathroom",),
}


class NotGroundedError(ValueError):
    """Says why a step cannot be acted out."""


@dataclass(frozen=True)
class Named:
    """What a name can refer to."""

    text: str
    kinds: tuple[str, ...]
    substitutes: tuple[str, ...] = ()
    index: int = NONE  # Where the writer gave an id.

    def may_be(self, kind: str) -> bool:
        return kind in self.kinds or kind in self.substitutes


@dataclass(frozen=True)
class Intent:
    written: DraftStep
    verb: Verb
    things: tuple[Named, ...]
    room: int  # Where it is done, or NONE. A walk without an object goes there.
    in_hand: bool = False  # For STAY: the object is picked up first, as a book is to read it.


class Interpreter:
    def __init__(self, home: Home, lexicon: Lexicon, bedroom: str | None = None) -> None:
        self.home, self.lexicon, self._bedroom = home, lexicon, bedroom
        self._kinds = {thing.kind for thing in home.objects}

    def room(self, name: str | None) -> int:
        """The room of that name, or else of that kind. NONE if the home has nothing like it."""
        rooms = self.home.rooms
        named = [n for room, n in self.home.room_index.items() if plain(room) == plain(name or "")]
        kind = catalogue().room_kind(name or "")
        for wanted in (kind, *_OTHER_ROOMS.get(kind or "", ())):
            alike = [number for number, room in enumerate(rooms) if room.kind == wanted]
            named += sorted(alike, key=lambda number: rooms[number].name != self._bedroom)
        return named[0] if named else NONE

    def understand(self, step: DraftStep) -> Intent:
        verb, in_hand = self._verb(step.verb)
        if verb in _PUTS and len(step.names) > 1:
            verb = Verb.PUT
        elif verb == Verb.POUR and len(step.names) < 2:
            verb, in_hand = Verb.STAY, True
        elif verb == Verb.SLEEP and step.names:
            verb = Verb.LIE
        elif verb in _ALSO_WALKS and (not step.names or self._goal(step.names[0]) != NONE):
            verb = Verb.WALK
        room, counts = self.room(step.room), USAGE[verb].objects
        names = step.names[: max(counts)]
        if not names and verb in _IMPLIED:
            names = (_IMPLIED[verb],)
        if not names:
            if verb in WALKS:
                return Intent(step, Verb.WALKFORWARD, (), room)
            if 0 not in counts and verb not in _IN_PLACE:
                raise NotGroundedError("it names no object")
            if verb == Verb.SLEEP and "bed" in self._kinds:  # In case they are not lying yet.
                return Intent(step, verb, (self._named("bed", None),), room)
            return Intent(step, verb if 0 in counts else Verb.STAY, (), room)
        if (verb in WALKS or verb in _IN_PLACE) and (goal := self._goal(names[0])) != NONE:
            return (
                Intent(step, verb, (), goal) if verb in WALKS else Intent(step, Verb.STAY, (), room)
            )
        ids = (*step.ids, None, None)
        things = tuple(self._named(name, id) for name, id in zip(names, ids, strict=False))
        if any(BODY in named.kinds for named in things):
            if plain(step.verb) in _WASHING and {"sink", "faucet"} & self._kinds:
                return Intent(step, Verb.STAY, (self._named("sink", None),), room)
            return Intent(step, Verb.STAY, (), room)
        return Intent(step, verb, things, room, in_hand=in_hand)

    def _verb(self, text: str) -> tuple[Verb, bool]:
        if plain(text) in VERBS:
            return _SIMPLER.get(VERBS[plain(text)], VERBS[plain(text)]), False
        if (match := self.lexicon.verbs.match(text)) is None:
            raise NotGroundedError(f"no action is like [{text}]")
        meaning = match.meanings[0]
        # By embedding, "cut the power" is as like switching on as off. Only a particle can tell.
        if match.score < 1 and meaning in _REVERSIBLE and not _REVERSIBLE[meaning] & {*split(text)}:
            raise NotGroundedError(f"[{text}] is like [{meaning}], but may mean the opposite")
        return (Verb.STAY, True) if meaning == "handle" else self._verb(meaning)

    def _goal(self, name: str) -> int:
        """The room that a name stands for. A "bed" or a "toilet" is the object."""
        if plain(name) in self._kinds:
            return NONE
        is_room = plain(name) in map(plain, self.home.room_index)
        match = None if is_room else self.lexicon.things.match(name)
        is_object = match and not plain(name).endswith("room") and match.meanings != (BODY,)
        return NONE if is_object else self.room(name)

    def _named(self, name: str, id: int | None) -> Named:
        index = self.home.object_index.get(NONE if id is None else id, NONE)
        if index != NONE and self.home.objects[index].kind == plain(name):
            return Named(name, (plain(name),), index=index)
        match = self.lexicon.things.match(name)
        kinds = match.meanings if match else ()
        if plain(name) in self._kinds:
            kinds = tuple(dict.fromkeys((plain(name), *kinds)))
        if not kinds:
            raise NotGroundedError(f"no object is like <{name}>")
        substitutes = [other for kind in kinds for other in vocabulary().substitutes.get(kind, ())]
        if not self._kinds.intersection([*kinds, *substitutes]) and not {BODY, "floor"} & {*kinds}:
            raise NotGroundedError(f"this home has no {name}")
        return Named(name, kinds, tuple(substitutes))
