"""Residents' own ways: where they sit, what they do together, what goes before and after what."""

from bisect import bisect, bisect_left
from collections.abc import Mapping, Sequence
from random import Random
from typing import Annotated

from pydantic import Field

from dwellsim._base.clock import DAY, HOUR, MINUTE
from dwellsim.behaviour.builtin import BuiltinPlanner
from dwellsim.behaviour.persona import Persona
from dwellsim.behaviour.recipes import Recipe
from dwellsim.behaviour.schedule import Planned
from dwellsim.home.model import plain

_Chance = Annotated[float, Field(ge=0, le=1)]
_Weight = Annotated[float, Field(gt=0, le=1000)]
_WAY = "#"  # Between an activity's name and the number of a way to do it.
_NEVER_PLANNED = {"per_day": 0, "pastime": 0, "interrupts": 0}
_NOT_INTERRUPTED = ("sleep", "away", "leave_home", "enter_home", "shower", "bathe")
# People also do these at hours that no routine foresees.
_AT_ANY_HOUR = ("shower", "brush_teeth", "dress", "snack", "wash_lunch_dishes")
_BETWEEN_SURPRISES = 16 * HOUR


class Habit(Recipe):
    """With `seats` or any key of a recipe, it is one way in which the activity is done."""

    activity: str
    who: str | None = None
    weight: _Weight = 1
    seats: dict[str, _Weight] = Field({}, max_length=20)  # By the sensor on each, or its kind.
    joined: _Chance = 0  # By a housemate who is up and at home.
    before: dict[str, _Chance] = Field({})
    after: dict[str, _Chance] = Field({})

    def ways(self, usual: Recipe) -> list[tuple[Recipe, float]]:
        given = {key: getattr(self, key) for key in self.model_fields_set & {*Recipe.model_fields}}
        way = usual.model_copy(update=given | _NEVER_PLANNED)
        seated = [
            (way.model_copy(update={"needs": way.needs | {"seat": plain(seat)}}), self.weight * n)
            for seat, n in self.seats.items()
        ]
        return seated or [(way, self.weight)] * bool(given)


class Habits:
    """Edits the planner's schedules. Each household keeps its ways in slightly other shares."""

    def __init__(
        self,
        habits: Sequence[Habit],
        recipes: Mapping[str, Recipe],
        names: Sequence[str],
        random: Random,
    ) -> None:
        self.recipes, self._random = dict(recipes), random
        self._own = [[habit for habit in habits if habit.who in (None, name)] for name in names]
        self._ways: list[dict[str, dict[str, float]]] = [{} for _ in names]
        for habit in habits:
            for recipe, weight in habit.ways(recipes[habit.activity]):
                way = f"{habit.activity}{_WAY}{len(self.recipes)}"
                self.recipes[way] = recipe
                for name, ways in zip(names, self._ways, strict=True):
                    if habit.who in (None, name):
                        share = weight * random.lognormvariate(0, 0.4)
                        ways.setdefault(habit.activity, {})[way] = share

    def schedules(self, planner: BuiltinPlanner, days: int) -> list[list[Planned]]:
        schedules = planner.schedules(days)
        planned = [list(schedule) for schedule in schedules]
        for resident, habits in enumerate(self._own):
            for habit in habits:
                if habit.joined:
                    housemates = schedules[:resident] + schedules[resident + 1 :]
                    self._join(habit, planned[resident], housemates)
        for resident, habits in enumerate(self._own):
            self._surprise(planner.people[resident], schedules[resident], days)
            for habit in habits:
                if (habit.before or habit.after) and planner.can_do(resident, habit.activity):
                    self._attach(habit, schedules[resident])
        return [self._in_own_ways(planner, n, schedule) for n, schedule in enumerate(schedules)]

    def _join(self, habit: Habit, own: list[Planned], housemates: list[list[Planned]]) -> None:
        for item in own:
            if item[0] == habit.activity:
                for schedule in housemates:
                    if self._random.random() < habit.joined:
                        _interrupt(schedule, item)

    def _attach(self, habit: Habit, schedule: list[Planned]) -> None:
        for name, start, end, _ in list(schedule):
            if name in habit.before or name in habit.after:
                length = self._length(habit.activity)
                pause = self._random.expovariate(1 / (2 * MINUTE))
                for chances, begins in (
                    (habit.before, start - pause - length),
                    (habit.after, end + pause),
                ):
                    if self._random.random() < chances.get(name, 0):
                        _interrupt(schedule, (habit.activity, begins, begins + length, None))

    def _surprise(self, person: Persona, schedule: list[Planned], days: int) -> None:
        for _ in range(days * DAY // _BETWEEN_SURPRISES):
            name, start = self._random.choice(_AT_ANY_HOUR), self._random.uniform(0, days * DAY)
            if person.likes.get(name) != 0:
                _interrupt(schedule, (name, start, start + self._length(name), None))

    def _length(self, activity: str) -> float:
        recipe = self.recipes[activity]
        return recipe.minutes * MINUTE * self._random.lognormvariate(0, recipe.spread)

    def _in_own_ways(
        self, planner: BuiltinPlanner, resident: int, schedule: list[Planned]
    ) -> list[Planned]:
        possible = {
            name: {way: share for way, share in ways.items() if planner.can_do(resident, way)}
            for name, ways in self._ways[resident].items()
        }
        done = []
        for name, start, end, room in schedule:
            if ways := possible.get(name):
                name = self._random.choices(list(ways), list(ways.values()))[0]
            if planner.can_do(resident, name):
                done.append((name, start, end, room))
        return done


def activity_of(way: str) -> str:
    return way.partition(_WAY)[0]


def _interrupt(schedule: list[Planned], item: Planned) -> None:
    """Put an activity in place of what was planned for its time, unless that cannot give way."""
    _, start, end, _ = item
    first = bisect(schedule, start, key=lambda planned: planned[2])
    stop = bisect_left(schedule, end, key=lambda planned: planned[1])
    replaced = schedule[first:stop]
    if replaced and not any(name in _NOT_INTERRUPTED for name, *_ in replaced):
        head, tail = replaced[0], replaced[-1]
        parts = [(head[0], head[1], start, head[3]), item, (tail[0], end, tail[2], tail[3])]
        schedule[first:stop] = [p for p in parts if p is item or p[2] - p[1] > MINUTE / 2]
