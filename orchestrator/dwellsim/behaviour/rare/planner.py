"""The built-in planner's days, with rare events worked in."""

from collections.abc import Mapping, Sequence
from datetime import date
from functools import cache, partial
from pathlib import Path
from random import Random

import numpy as np
from pydantic import RootModel

from dwellsim._base.clock import DAY, HOUR, MINUTE
from dwellsim._base.compiled import Array, joined
from dwellsim._base.errors import InputError, unknown
from dwellsim._base.randomness import stream
from dwellsim._base.yamlfile import YamlFile
from dwellsim.behaviour.builtin import BuiltinPlanner
from dwellsim.behaviour.persona import Persona, invent_household
from dwellsim.behaviour.rare.days import Day
from dwellsim.behaviour.rare.settings import (
    VISITOR,
    FrequentToilet,
    Incident,
    Lasting,
    Occasion,
    RareEvents,
    Spell,
    Wandering,
)
from dwellsim.behaviour.rare.steps import leave_on, parlour, visit
from dwellsim.behaviour.recipes import Recipe
from dwellsim.behaviour.schedule import Planned
from dwellsim.behaviour.territory import PRIVATE_ROOMS
from dwellsim.engine.script import Script, Step
from dwellsim.home.model import Home

# The object that each leaves on. Its first and last steps have -1 or -2 as their line.
LEFT_ON = {"stove_left_on": "stove", "tap_left_on": "faucet"}

# Spells first, and last what nothing may then displace.
_ORDER = (
    *("staying_indoors", "missed_meal", "missed_medicine", "frequent_toilet"),
    *("night_wandering", "fall", "visitor", *LEFT_ON),
)
_VISITING_HOURS = (10 * HOUR, 19 * HOUR)


@cache
def _rare_recipes() -> dict[str, Recipe]:
    source = YamlFile(Path(__file__).with_name("activities.yaml"))
    return source.read(RootModel[dict[str, Recipe]]).root


class RarePlanner:
    """`planned` gathers the incidents that no trace can show, since they are absences or spells."""

    def __init__(
        self,
        rare: RareEvents,
        home: Home,
        residents: Sequence[Persona],
        recipes: Mapping[str, Recipe],
        seed: int,
        first_day: date,
    ) -> None:
        self._rare, self._home, self._seed, self._day = rare, home, seed, 0
        self.people = invent_household(seed, residents)
        self._who = {name: self._resident(name, event.resident) for name, event in rare if event}
        if rare.missed_medicine:
            self._prescribe(self._who["missed_medicine"], residents)
        recipes = {**recipes, **{n: r for n, r in _rare_recipes().items() if n not in recipes}}
        if len(self.people) > 1:  # A housemate would wait for the bathroom all that time.
            weights = {**recipes["fall"].rooms, **dict.fromkeys(PRIVATE_ROOMS, 0.0)}
            weights["any"] = 0.0
            recipes["fall"] = recipes["fall"].model_copy(update={"rooms": weights})
        self._planner = BuiltinPlanner(home, self.people, recipes, seed, first_day)
        self._activities = (*recipes, "visiting")
        self.starts_at, self.has_visitor = self._planner.starts_at, rare.visitor is not None
        self.planned: list[Incident] = []
        self._spells: dict[str, tuple[int, int]] = {}  # The last day of each, and its incident.
        self._visits: list[Step] = []
        # What is to be left on: its name, the time in which to do so, for how long, and its draws.
        self._left_on: list[tuple[str, tuple[float, float], float, Random]] = []
        self._owed: set[str] = set()  # Listed for a day that gave no occasion.

    def plan(self, days: int) -> Script:
        schedules: list[list[Planned]] = [[] for _ in self.people]
        for _ in range(days):
            self._day += 1
            today = [
                Day(planned, partial(self._planner.can_do, resident))
                for resident, planned in enumerate(self._planner.schedules(1))
            ]
            for name in _ORDER:
                if event := getattr(self._rare, name):
                    self._consider(name, event, today[self._who[name]])
            for schedule, day in zip(schedules, today, strict=True):
                schedule += day.planned
        steps = self._planner.script(schedules).steps
        pending, self._left_on = self._left_on, []
        for name, (start, end), length, random in pending:
            before, steps = len(steps), self._leave_on(steps, name, (start, end), length, random)
            if len(steps) == before and end == np.inf:
                self._left_on.append((name, (start, end), length, random))
        steps, self._visits = joined(steps, Script.of(self._visits).steps), []
        return Script(steps, self._activities, strict=False)

    def paces(self, day: int) -> list[float]:
        """Each resident's on a day, counted from 1."""
        paces = [person.pace for person in self.people]
        if gait := self._rare.slowing_gait:
            progress = min(max((day - gait.from_day + 1) / gait.days, 0), 1)
            paces[self._who["slowing_gait"]] *= 1 - (1 - gait.to) * progress
        return paces

    def slowing(self) -> list[Incident]:
        if not (gait := self._rare.slowing_gait):
            return []
        start = (gait.from_day - 1) * DAY
        return [Incident("slowing_gait", self._who["slowing_gait"], start, start + gait.days * DAY)]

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
            row = len(self.planned)
            self._spells[name] = (self._day + event.days - 1, row)
            self.planned.append(Incident(name, self._who[name], int(day.start), 0))
        self.planned[row] = self.planned[row]._replace(end=int(day.end))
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
        talk = ("conversation" if can_talk else "potter", length, parlour(self._home).name)
        if (time := day.interrupt(random, talk, _VISITING_HOURS)) is not None:
            who, visiting = len(self.people), self._activities.index("visiting")
            self._visits += visit(self._home, who, (time, time + length), visiting, random)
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
                self.planned.append(Incident(name, self._who[name], int(span[0]), int(span[1])))
        return bool(options)

    def _leave_on(
        self, steps: Array, name: str, window: tuple[float, float], length: float, random: Random
    ) -> Array:
        is_own = steps["resident"] == self._who[name]
        own = steps.compress(is_own)
        targets = [n for n, thing in enumerate(self._home.objects) if thing.kind == LEFT_ON[name]]
        sets_off = own["begins"] == self._activities.index("move_between_rooms")
        mark = -1 - list(LEFT_ON).index(name)
        chances = (own["start"] >= window[0]) & (own["start"] < window[1])
        chances &= np.isin(own["target"], targets)
        own = leave_on(own, chances, length, sets_off, mark, random)
        return joined(steps.compress(~is_own), own)

    def _resident(self, event: str, name: str | None) -> int:
        names = [person.name for person in self.people]
        if event == "visitor" and VISITOR in names:
            raise InputError(f"a resident of a home that has visitors cannot be named {VISITOR!r}")
        if name is not None and name not in names:
            raise InputError(f"{event}: {unknown('resident', name, names)}")
        return 0 if name is None else names.index(name)

    def _prescribe(self, resident: int, outlines: Sequence[Persona]) -> None:
        person = self.people[resident]
        if "takes_medicine" in outlines[resident].model_fields_set and not person.takes_medicine:
            raise InputError(f"missed_medicine: {person.name} takes no medicine")
        patient = person.model_copy(update={"takes_medicine": True})
        self.people = (*self.people[:resident], patient, *self.people[resident + 1 :])
