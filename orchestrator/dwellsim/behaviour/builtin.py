"""The built-in planner, which needs no LLM, key or network."""

from collections.abc import Mapping, Sequence
from datetime import date

from dwellsim._base.errors import InputError
from dwellsim._base.randomness import stream
from dwellsim.behaviour.day import is_free_day, plan_day
from dwellsim.behaviour.diary import Diary
from dwellsim.behaviour.persona import Persona
from dwellsim.behaviour.planner import Planner
from dwellsim.behaviour.recipes import Recipe
from dwellsim.behaviour.schedule import Schedule
from dwellsim.home.model import Home


class BuiltinPlanner(Planner):
    """Plans a household's days in order. Everyone starts in bed at midnight."""

    def __init__(
        self,
        home: Home,
        people: Sequence[Persona],
        recipes: Mapping[str, Recipe],
        seed: int,
        first_day: date,
    ) -> None:
        super().__init__(home, people, recipes, seed)
        self._random = stream(seed, "household")
        self._first_weekday, self._day = first_day.weekday(), 0
        self._diaries = []
        for resident, (person, writer) in enumerate(zip(people, self.writers, strict=True)):
            territory = writer.territory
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
            self._diaries.append(diary)

    def schedules(self, days: int) -> list[Schedule]:
        dining_rooms = self.writers[0].rooms["eat_dinner"]
        for day in range(self._day, self._day + days):
            plan_day(
                self._diaries, self._random, day, (self._first_weekday + day) % 7, dining_rooms
            )
        self._day += days
        return [diary.take() for diary in self._diaries]
