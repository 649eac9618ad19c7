"""The stage that works rare events into any planner's days."""

from collections.abc import Sequence
from random import Random

import numpy as np

from dwellsim._base.clock import DAY, HOUR, MINUTE
from dwellsim._base.compiled import Array, joined
from dwellsim._base.errors import InputError, unknown
from dwellsim._base.randomness import stream, weighted
from dwellsim.behaviour.persona import Persona
from dwellsim.behaviour.planner import Planner
from dwellsim.behaviour.population import invent_household
from dwellsim.behaviour.rare.incidents import LEFT_ON, Incident
from dwellsim.behaviour.rare.settings import (
    Fall,
    FrequentToilet,
    Gradual,
    Lasting,
    Occasion,
    RareEvents,
    Spell,
    Wandering,
)
from dwellsim.behaviour.rare.steps import leave_on
from dwellsim.behaviour.schedule import Day
from dwellsim.behaviour.visitors import VISITOR, Guest
from dwellsim.engine.script import NONE, Script

# A later edit can overwrite an earlier one, so spells and omissions come first.
_ORDER = (
    *("staying_indoors", "missed_meal", "missed_medicine", "frequent_toilet"),
    *("night_wandering", "fall", "visitor", *LEFT_ON),
)
_VISITING_HOURS = (10 * HOUR, 19 * HOUR)
_VISIT = ("visiting", "60%: potter")
_FOUND_WITHIN = 15 * MINUTE  # By a housemate, after a fall in the bathroom that they need too.
_FRAIL_PACE = 0.7  # At the end of a decline into frailty, as a share of the first.


def prepare_residents(rare: RareEvents, residents: Sequence[Persona]) -> list[Persona]:
    """The residents as these events need them, before a planner is given them."""
    residents = list(residents)
    if rare.missed_medicine:
        people = invent_household(0, residents)
        who = _resident("missed_medicine", rare.missed_medicine.resident, people)
        if "takes_medicine" in residents[who].model_fields_set and not people[who].takes_medicine:
            raise InputError(f"missed_medicine: {people[who].name} takes no medicine")
        residents[who] = residents[who].model_copy(update={"takes_medicine": True})
    is_dated = any(getattr(event, "on_days", ()) for _, event in rare)
    if is_dated or rare.staying_indoors or rare.decline:  # A holiday would get in their way.
        residents = [
            person
            if "nights_away" in person.model_fields_set
            else person.model_copy(update={"nights_away": 0})
            for person in residents
        ]
    return residents


class RareEventStage:
    """Most events are edits to a day. A thing left on is an edit to its steps."""

    def __init__(self, rare: RareEvents, planner: Planner, visitors: int) -> None:
        """`visitors` is how many other visitors the household has."""
        self._rare, self._planner, self._people = rare, planner, planner.people
        self._home, self._seed, self._day = planner.household.home, planner.household.seed, 0
        self.who = {n: _resident(n, event.resident, self._people) for n, event in rare if event}
        self.guest = Guest(planner, visitors, VISITOR, _VISIT) if rare.visitor else None
        self._planned: list[Incident] = []
        self._spells: dict[str, tuple[int, int]] = {}  # The last day of each, and its incident.
        # What is to be left on: its name, the time in which to do so, for how long, and its draws.
        self._left_on: list[tuple[str, tuple[float, float], float, Random]] = []
        self._owed: set[str] = set()  # Listed for a day that gave no occasion.

    def edit(self, number: int, days: Sequence[Day]) -> None:
        self._day = number
        for name in _ORDER:
            if event := getattr(self._rare, name):
                self._consider(name, event, days[self.who[name]])

    def edit_script(self, script: Script) -> Script:
        """Leave things on in the steps of the days that have been edited since the last call."""
        steps, pending, self._left_on = script.steps, self._left_on, []
        walking = script.activities.index("move_between_rooms")
        for name, window, length, random in pending:
            before, steps = len(steps), self._leave_on(steps, name, window, length, walking, random)
            if len(steps) == before and window[1] == np.inf:
                self._left_on.append((name, window, length, random))
        return Script(steps, script.activities, strict=False)

    def paces(self, day: int) -> list[float]:
        """Each resident's on a day, counted from 1."""
        paces = [person.pace for person in self._people]
        if gait := self._rare.slowing_gait:
            paces[self.who["slowing_gait"]] *= 1 - (1 - gait.to) * gait.progress(day)
        if (decline := self._rare.decline) and decline.kind == "frailty":
            paces[self.who["decline"]] *= 1 - (1 - _FRAIL_PACE) * decline.progress(day)
        return paces

    def incidents(self) -> list[Incident]:
        """Those that no trace can show, since they are omissions or last for days."""
        gradual = []
        for name, event in self._rare:
            if isinstance(event, Gradual):
                start = (event.from_day - 1) * DAY
                gradual.append(Incident(name, self.who[name], start, start + event.days * DAY))
        return self._planned + gradual

    def _consider(self, name: str, event: Occasion, day: Day) -> None:
        random = stream(self._seed, name, self._day)
        is_listed = self._day in event.on_days or name in self._owed
        starts = random.random() < event.per_day or is_listed
        self._owed.discard(name)
        if not day.planned:  # They are away.
            happened = False
        elif isinstance(event, Spell):
            happened = self._go_through_spell(name, event, starts, day, random)
        else:
            happened = starts and self._begin(name, event, is_listed, day, random)
        if is_listed and not happened:
            self._owed.add(name)

    def _begin(self, name: str, event: Occasion, is_listed: bool, day: Day, random: Random) -> bool:
        if isinstance(event, Wandering):
            rounds = round(event.minutes / 2.5)
            return day.break_sleep(
                random, [("wander", event.minutes * MINUTE / rounds, None)] * rounds
            )
        if isinstance(event, Fall):
            return self._fall(event, day, random)
        if not isinstance(event, Lasting):
            return self._miss(name, day, random)
        length = event.minutes * MINUTE
        if name in LEFT_ON:
            self._left_on.append(
                (name, (day.start, np.inf if is_listed else day.end), length, random)
            )
            return True
        time = day.free_time(random, length, _VISITING_HOURS)
        if time is not None and self.guest:
            day.splice(random, time, [("relax" if day.can_do("relax") else "potter", length, None)])
            self.guest.visit(time, length, day, self.who[name])
        return time is not None

    def _go_through_spell(
        self, name: str, event: Spell, starts: bool, day: Day, random: Random
    ) -> bool:
        last_day, row = self._spells.get(name, (0, 0))
        if self._day > last_day:
            if not starts:
                return False
            row = len(self._planned)
            self._spells[name] = (self._day + event.days - 1, row)
            self._planned.append(Incident(name, self.who[name], int(day.start), 0))
        self._planned[row] = self._planned[row]._replace(end=int(day.end))
        if not isinstance(event, FrequentToilet):
            day.leave_out(random, ("away", "step_out", "garden", "answer_door", "have_guest"))
        elif day.can_do("toilet"):
            for number in range(event.extra_visits):
                if number % 4 == 1:
                    day.break_sleep(random, [("bed_to_toilet", 2.5 * MINUTE, None)])
                else:
                    day.break_off(random, ("toilet", 2 * MINUTE, None))
        else:
            cause = (
                f"frequent_toilet needs a toilet in {self._home.name}, and a resident who uses it"
            )
            raise InputError(cause)
        return True

    def _fall(self, event: Fall, day: Day, random: Random) -> bool:
        territory = self._planner.writers[self.who["fall"]].territory
        rooms, is_night = territory.rooms_for("fall"), random.random() < event.at_night
        if is_night and territory.bed and day.can_do("toilet"):  # On a trip to the toilet.
            toilets = territory.rooms_for("toilet")
            rooms = {**toilets, territory.bed.room: sum(toilets.values())}
        room, length = weighted(random, rooms), event.minutes * MINUTE
        if len(self._people) > 1 and room in territory.household.private_rooms:
            length = min(length, _FOUND_WITHIN)
        if is_night and day.break_sleep(random, [("fall", length, room)], in_full=True):
            return True
        if (time := day.free_time(random, length)) is not None:
            day.splice(random, time, [("fall", length, room)])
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
                names += [f"cook_{meal}", f"serve_{meal}", f"wash_{meal}_dishes"]
            if span := day.leave_out(random, names):
                self._planned.append(Incident(name, self.who[name], int(span[0]), int(span[1])))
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
        is_own = steps["resident"] == self.who[name]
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
