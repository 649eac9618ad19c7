"""The built-in planner, which needs no LLM, key or network."""

from collections.abc import Mapping, Sequence
from datetime import date

from dwellsim._base.compiled import joined
from dwellsim._base.errors import InputError, at_key
from dwellsim._base.randomness import stream
from dwellsim.behaviour.day import is_free_day, plan_day
from dwellsim.behaviour.persona import Persona
from dwellsim.behaviour.recipes import Recipe
from dwellsim.behaviour.schedule import Diary, Planned, check_habits
from dwellsim.behaviour.scripting import Scriptwriter
from dwellsim.behaviour.territory import Household, Territory
from dwellsim.engine.script import Script
from dwellsim.home.model import Home


class BuiltinPlanner:
    """Plans a household's days in order. Everyone starts in bed at midnight."""

    def __init__(
        self,
        home: Home,
        people: Sequence[Persona],
        recipes: Mapping[str, Recipe],
        seed: int,
        first_day: date,
    ) -> None:
        household = Household(home, people, seed)
        self.people = household.people
        self.starts_at = [home.object_index[bed.id] for bed in household.beds]
        self._activities = tuple(recipes)
        self._random = stream(seed, "household")
        self._first_weekday, self._day = first_day.weekday(), 0
        self._writers, self._diaries = [], []
        for resident, person in enumerate(people):
            with at_key("residents", resident):
                check_habits(person, recipes)
            territory = Territory(household, resident)
            writer = Scriptwriter(territory, recipes)
            possible = {name: recipe for name, recipe in recipes.items() if writer.rooms[name]}
            for name in sorted({"sleep", "potter"} - possible.keys()):
                raise InputError(
                    f"every day has {name!r}, but no room has what it needs", key=("home",)
                )
            appeal = {name: territory.appeal(recipe) for name, recipe in possible.items()}
            for name in possible if person.lingers else ():
                minutes = recipes[name].minutes * territory.lingering(
                    recipes[name], writer.rooms[name]
                )
                possible[name] = recipes[name].model_copy(update={"minutes": minutes})
            diary = Diary(person, possible, appeal, seed, resident)
            diary.sleep_until_morning(0, is_free_day(person, self._first_weekday))
            self._writers.append(writer)
            self._diaries.append(diary)

    def plan(self, days: int) -> Script:
        """The next days. The last night's steps run on into the morning after them."""
        return self.script(self.schedules(days))

    def schedules(self, days: int) -> list[list[Planned]]:
        """The next days' activities, for each resident. They can be edited before `script`."""
        dining_rooms = self._writers[0].rooms["eat_dinner"]
        for day in range(self._day, self._day + days):
            plan_day(
                self._diaries, self._random, day, (self._first_weekday + day) % 7, dining_rooms
            )
        self._day += days
        schedules = [diary.planned for diary in self._diaries]
        for diary in self._diaries:
            diary.planned = []
        return schedules

    def can_do(self, resident: int, activity: str) -> bool:
        return bool(self._writers[resident].rooms[activity])

    def script(self, schedules: Sequence[Sequence[Planned]]) -> Script:
        parts = [writer.write(s) for writer, s in zip(self._writers, schedules, strict=True)]
        return Script(joined(*parts), self._activities, strict=False)
