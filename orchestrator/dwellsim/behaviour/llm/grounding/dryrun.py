"""A dry run of a script while it is being written, so that each step is known to execute."""

import math
from collections.abc import Callable, Iterator

import numpy as np

from dwellsim._base.clock import SECOND
from dwellsim.behaviour.llm.grounding.intents import Named
from dwellsim.behaviour.llm.grounding.vocabulary import vocabulary
from dwellsim.engine import rules
from dwellsim.engine.driver import Driver
from dwellsim.engine.script import NONE, STEP, Script, Step, Verb, step_text
from dwellsim.engine.trace import Outcome
from dwellsim.home.model import Home

_REACH = 0.9  # Metres to an object's edge.
_ON_THE_SPOT = 0.5


class DryRun:
    """One resident alone in a home, on the embedded engine."""

    def __init__(self, home: Home, pace: float) -> None:
        self.home = home
        self.steps: list[Step] = []
        self._driver = Driver(home, [pace])
        self._world = self._driver.world
        self._world.tally["strict"] = True
        self.things, self._person = self._world.things, self._world.people[0]
        self._by_kind: dict[str, list[int]] = {}
        for index, thing in enumerate(home.objects):
            self._by_kind.setdefault(thing.kind, []).append(index)
        self._last_use: dict[int, int] = {}

    @property
    def now(self) -> int:
        return math.ceil(int(self._person["time"]) / SECOND) * SECOND

    @property
    def room(self) -> int:
        return int(self._person["room"])

    @property
    def seat(self) -> int:
        """What the resident sits or lies on, or NONE."""
        seat = self._person["seat"]
        return NONE if seat == NONE else int(self._world.seats[seat]["object"])

    @property
    def held(self) -> list[int]:
        """What is in their hands, with the thing that they used longest ago first."""
        held = np.flatnonzero(self.things["held_by"] == 0).tolist()
        return sorted(held, key=lambda index: self._last_use.get(index, 0))

    def kind(self, index: int) -> str:
        return self.home.objects[index].kind

    def describe(self, step: Step) -> str:
        names = [self.kind(index) for index in (step.target, step.onto) if index != NONE]
        names += [list(self.home.room_index)[step.room]] if step.room != NONE else []
        return step_text(step.verb, names)

    def outcome(self, step: Step) -> Outcome:
        """What our rules say, made stricter where Unity or a real home would refuse."""
        outcome = Outcome(rules.check(self._world, 0, np.array([tuple(step)], STEP)[0]))
        if outcome not in (Outcome.DONE, Outcome.ANOTHER_ROOM):
            return outcome
        if step.verb == Verb.GRAB and self.shut_holder(step.target) != NONE:
            return Outcome.SHUT_AWAY
        needs_a_hand = step.verb in (Verb.CLOSE, Verb.SWITCHON, Verb.SWITCHOFF)
        return Outcome.HANDS_FULL if needs_a_hand and len(self.held) == rules.HANDS else outcome

    def do(self, step: Step) -> None:
        """The step keeps the time at which it really starts."""
        step = step._replace(start=max(step.start // SECOND * SECOND, self.now))
        self._driver.run(Script.of([step._replace(begins=NONE)]))
        self.steps.append(step)
        self._last_use[step.target] = self._last_use[step.onto] = len(self.steps)

    def shut_holder(self, index: int) -> int:
        return rules.shut_holder(self._world, index)

    def is_carried(self, index: int) -> bool:
        return rules.is_at_hand(self._place(index), 0)

    def is_in(self, index: int, room: int) -> bool:
        place = self._place(index)
        return bool(self.is_carried(index) or room in (place["room"], place["other_room"]))

    def is_within_reach(self, index: int) -> bool:
        place, person = self._place(index), self._person
        from_spot = math.hypot(place["stand_x"] - person["x"], place["stand_z"] - person["z"])
        is_near = self.distance(index) < _REACH or (self.seat == NONE and from_spot < _ON_THE_SPOT)
        is_doorway = place["other_room"] != NONE  # Nobody opens a door from a seat.
        return self.is_in(index, self.room) and is_near and not (is_doorway and self.seat != NONE)

    def distance(self, index: int, to: int = NONE) -> float:
        """From an object's edge to the resident, or to another object."""
        place, other = self._place(index), self._person if to == NONE else self._place(to)
        if self.is_carried(index):
            return 0.0
        return float(math.hypot(place["x"] - other["x"], place["z"] - other["z"]) - place["radius"])

    def nearest(self, room: int, suits: Callable[[int], bool], to: int = NONE) -> int:
        here = np.flatnonzero(self.things["room"] == room).tolist()
        return int(min(filter(suits, here), key=lambda i: self.distance(i, to), default=NONE))

    def candidates(self, named: Named, room: int) -> Iterator[list[int]]:
        """The objects that a name may mean in a room, in groups, best first.

        A small thing is fetched from another room before something else stands in for it.
        Furniture is the other way round: a bench here is better than a chair next door.
        """
        if named.index != NONE:
            yield [named.index]
            return
        room = self.room if room == NONE else room
        meant, others = (
            [self._by_kind.get(kind, []) for kind in kinds]
            for kinds in (named.kinds, named.substitutes)
        )
        local = vocabulary().local

        def here(index: int) -> bool:
            return self.is_in(index, room)

        def portable(index: int) -> bool:
            return bool(self.things[index]["grabbable"]) and anywhere(index)

        def anywhere(index: int) -> bool:
            return self.kind(index) not in local

        order = [(meant, here), (meant, portable), (others, here), (meant + others, anywhere)]
        for groups, suits in order:
            yield from filter(None, (list(filter(suits, group)) for group in groups))

    def preference(self, index: int) -> tuple[bool, bool, int, float]:
        """Sorts alike objects: the one in hand or sat on, in the open, last used, nearest."""
        in_use = self.is_carried(index) or index == self.seat
        hidden = self.shut_holder(index) != NONE
        return not in_use, hidden, -self._last_use.get(index, 0), self.distance(index)

    def _place(self, index: int) -> np.void:
        place: np.void = self.things[rules.carrier(self._world, index)]
        return place
