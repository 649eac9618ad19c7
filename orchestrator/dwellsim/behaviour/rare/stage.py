"""The stage that works rare events into any planner's days."""

from collections.abc import Mapping, Sequence
from random import Random

import numpy as np

from dwellsim._base.clock import DAY, HOUR, MINUTE
from dwellsim._base.compiled import Array, joined
from dwellsim._base.errors import InputError, unknown
from dwellsim._base.randomness import stream
from dwellsim.behaviour.persona import Persona, invent_household
from dwellsim.behaviour.planner import Planner
from dwellsim.behaviour.rare.incidents import LEFT_ON, Incident
from dwellsim.behaviour.rare.settings import (
    VISITOR,
    FrequentToilet,
    Lasting,
    Occasion,
    RareEvents,
    Spell,
    Wandering,
)
from dwellsim.behaviour.rare.steps import leave_on, reception_room, visit
from dwellsim.behaviour.recipes import Recipe
from dwellsim.behaviour.schedule import Day
from dwellsim.behaviour.territory import PRIVATE_ROOMS
from dwellsim.engine.script import NONE, Script, Step

# Spells first, and last what nothing may then displace.
_ORDER = (
    *("staying_indoors", "missed_meal", "missed_medicine", "frequent_toilet"),
    *("night_wandering", "fall", "visitor", *LEFT_ON),
)
_VISITING_HOURS = (10 * HOUR, 19 * HOUR)


def prepare_household(
    rare: RareEvents, residents: Sequence[Persona], recipes: Mapping[str, Recipe]
) -> tuple[Sequence[Persona], Mapping[str, Recipe]]:
    """The residents and recipes as these events need them, before a planner is given them."""
    residents = list(residents)
    if rare.missed_medicine:
        people = invent_household(0, residents)
        who = _resident("missed_medicine", rare.missed_medicine.resident, people)
        if "takes_medicine" in residents[who].model_fields_set and not people[who].takes_medicine:
            raise InputError(f"missed_medicine: {people[who].name} takes no medicine")
        residents[who] = residents[who].model_copy(update={"takes_medicine": True})
    if len(residents) > 1:  # A housemate would wait for the bathroom all that time.
        weights = {**recipes["fall"].rooms, **dict.fromkeys((*PRIVATE_ROOMS, "any"), 0.0)}
        recipes = {**recipes, "fall": recipes["fall"].model_copy(update={"rooms": weights})}
    return residents, recipes


class RareEventStage:
    """Most events are edits to a day. A visitor and a thing left on are also edits to its steps."""

    def __init__(self, rare: RareEvents, planner: Planner) -> None:
        self._rare, self._planner, self._people = rare, planner, planner.people
        self._home, self._seed, self._day = planner.household.home, planner.household.seed, 0
        self._who = {n: _resident(n, event.resident, self._people) for n, event in rare if event}
        self.has_visitor = rare.visitor is not None
        self._planned: list[Incident] = []
        self._spells: dict[str, tuple[int, int]] = {}  # The last day of each, and its incident.
        self._visits: list[Step] = []
        # What is to be left on: its name, the time in which to do so, for how long, and its draws.
        self._left_on: list[tuple[str, tuple[float, float], float, Random]] = []
        self._owed: set[str] = set()  # Listed for a day that gave no occasion.

    def edit(self, number: int, days: Sequence[Day]) -> None:
        self._day = number
        for name in _ORDER:
            if event := getattr(self._rare, name):
                self._consider(name, event, days[self._who[name]])

    def edit_script(self, script: Script) -> Script:
        """Add the steps of the days that have been edited since the last call."""
        steps, pending, self._left_on = script.steps, self._left_on, []
        walking = script.activities.index("move_between_rooms")
        for name, window, length, random in pending:
            before, steps = len(steps), self._leave_on(steps, name, window, length, walking, random)
            if len(steps) == before and window[1] == np.inf:
                self._left_on.append((name, window, length, random))
        visits, self._visits = Script.of(self._visits).steps, []
        visits["begins"][visits["begins"] != NONE] = len(script.activities)
        return Script(joined(steps, visits), (*script.activities, "visiting"), strict=False)

    def paces(self, day: int) -> list[float]:
        """Each resident's on a day, counted from 1."""
        paces = [person.pace for person in self._people]
        if gait := self._rare.slowing_gait:
            progress = min(max((day - gait.from_day + 1) / gait.days, 0), 1)
            paces[self._who["slowing_gait"]] *= 1 - (1 - gait.to) * progress
        return paces

    def incidents(self) -> list[Incident]:
        """Those that no trace can show, since they are omissions or last for days."""
        if not (gait := self._rare.slowing_gait):
            return self._planned
        start, who = (gait.from_day - 1) * DAY, self._who["slowing_gait"]
        return [*self._planned, Incident("slowing_gait", who, start, start + gait.days * DAY)]

    def _consider(self, name: str, event: Occasion, day: Day) -> None:
        random = stream(self._seed, name, self._day)
        is_listed = self._day in event.on_days or name in self._owed
        starts = random.random() < event.per_day or is_listed
        self._owed.discard(name)
        if isinstance(event, Spell):
            self._go_through_spell(name, event, starts, day, random)
        elif not starts:
            return
        elif isinstance(event, Wandering):
            rounds = round(event.minutes / 2.5)
            wander = ("wander", event.minutes * MINUTE / rounds, None)
            day.get_up_at_night(random, [wander] * rounds)
        elif isinstance(event, Lasting) and name in LEFT_ON:
            window = (day.start, np.inf if is_listed else day.end)
            self._left_on.append((name, window, event.minutes * MINUTE, random))
        elif isinstance(event, Lasting):
            if not self._begin(name, event.minutes * MINUTE, day, random) and is_listed:
                self._owed.add(name)
        elif not self._miss(name, day, random) and is_listed:
            self._owed.add(name)

    def _go_through_spell(
        self, name: str, event: Spell, starts: bool, day: Day, random: Random
    ) -> None:
        last_day, row = self._spells.get(name, (0, 0))
        if self._day > last_day:
            if not starts:
                return
            row = len(self._planned)
            self._spells[name] = (self._day + event.days - 1, row)
            self._planned.append(Incident(name, self._who[name], int(day.start), 0))
        self._planned[row] = self._planned[row]._replace(end=int(day.end))
        if not isinstance(event, FrequentToilet):
            day.stay_indoors(random)
        elif self._planner.can_do(self._who[name], "toilet"):
            for number in range(event.extra_visits):
                if number % 4 == 1:
                    day.get_up_at_night(random, [("bed_to_toilet", 2.5 * MINUTE, None)])
                else:
                    day.break_off(random, ("toilet", 2 * MINUTE, None))
        else:
            raise InputError(f"frequent_toilet needs a toilet, and {self._home.name} has none")

    def _begin(self, name: str, length: float, day: Day, random: Random) -> bool:
        if name == "fall":
            return day.interrupt(random, ("fall", length, None)) is not None
        can_talk = self._planner.can_do(self._who[name], "conversation")
        talk = ("conversation" if can_talk else "potter", length, reception_room(self._home).name)
        if (time := day.interrupt(random, talk, _VISITING_HOURS)) is not None:
            self._visits += visit(self._home, len(self._people), (time, time + length), random)
        return time is not None

    def _miss(self, name: str, day: Day, random: Random) -> bool:
        is_meal = name == "missed_meal"
        options = [
            (activity, room)
            for activity, _, _, room in day.planned
            if activity.startswith("eat_" if is_meal else ("morning_medicine", "evening_medicine"))
        ]
        if options:
            activity, room = random.choice(options)
            meal, names = activity.removeprefix("eat_"), [activity]
            if is_meal and room is None:  # Otherwise it is shared, and the others still eat.
                names += [f"cook_{meal}", f"wash_{meal}_dishes"]
            if span := day.leave_out(random, names):
                self._planned.append(Incident(name, self._who[name], int(span[0]), int(span[1])))
        return bool(options)

    def _leave_on(
        self,
        steps: Array,
        name: str,
        window: tuple[float, float],
        length: float,
        walking: int,
        random: Random,
    ) -> Array:
        is_own = steps["resident"] == self._who[name]
        own = steps.compress(is_own)
        targets = [n for n, thing in enumerate(self._home.objects) if thing.kind == LEFT_ON[name]]
        sets_off = own["begins"] == walking
        if not sets_off.any():  # An LLM's steps do not tell walks from activities.
            sets_off = own["begins"] != NONE
        mark = -1 - list(LEFT_ON).index(name)
        chances = (own["start"] >= window[0]) & (own["start"] < window[1])
        chances &= np.isin(own["target"], targets)
        own = leave_on(own, chances, length, sets_off, mark, random)
        return joined(steps.compress(~is_own), own)


def _resident(event: str, name: str | None, people: Sequence[Persona]) -> int:
    names = [person.name for person in people]
    if event == "visitor" and VISITOR in names:
        raise InputError(f"a resident of a home that has visitors cannot be named {VISITOR!r}")
    if name is not None and name not in names:
        raise InputError(f"{event}: {unknown('resident', name, names)}")
    return 0 if name is None else names.index(name)
