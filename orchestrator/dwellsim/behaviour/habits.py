"""Residents' own habits: where they sit, what they do together, what goes before and after what."""

from collections.abc import Collection, Iterable, Mapping, Sequence

from pydantic import Field

from dwellsim._base.clock import MINUTE
from dwellsim._base.errors import InputError, at_key, unknown
from dwellsim._base.randomness import stream
from dwellsim._base.yamlfile import Section, Share
from dwellsim.behaviour.recipes import MOST_ACTIVITIES, Recipe, Weight, built_in_recipes
from dwellsim.behaviour.schedule import Day
from dwellsim.home.catalogue import catalogue
from dwellsim.home.model import Home, plain

_MIXING = 30  # Each household keeps nearly to the weights that a habit gives.
_PAUSE = 2 * MINUTE  # On average, between an activity and one that is tied to it.


class Habit(Recipe):
    """With `seats` or any key of a recipe, it is one way in which the activity is done."""

    activity: str
    seats: dict[str, Weight] = Field({}, max_length=20)  # By the sensor on each, or its kind.
    joined: Share = 0  # By a housemate who is up and at home.
    before: dict[str, Share] = Field({})
    after: dict[str, Share] = Field({})

    def as_ways(self, usual: Recipe) -> list[Recipe]:
        given = {key: getattr(self, key) for key in self.model_fields_set & {*Recipe.model_fields}}
        needs = given.get("needs", usual.needs)
        seated = [
            given | {"needs": needs | {"seat": plain(seat)}, "weight": self.weight * weight}
            for seat, weight in self.seats.items()
        ]
        unseated = [given] if given.keys() - {"who", "weight"} else []
        return [Recipe.model_construct(**keys) for keys in seated or unseated]


class Habits(Section):
    """The keys of a home file's `recognize` section that describe its residents."""

    activities: dict[str, Recipe] = Field(default={}, max_length=MOST_ACTIVITIES)
    habits: tuple[Habit, ...] = Field(default=(), max_length=200)

    def applied_to(self, recipes: Mapping[str, Recipe]) -> dict[str, Recipe]:
        """The recipes with these changes. A habit's ways take the place of the usual way."""
        recipes = dict(recipes)
        for name, changes in self.activities.items():
            recipes[name] = recipes.get(name, changes).changed_by(changes)
        ways: dict[str, list[Recipe]] = {}
        for habit in self.habits:
            ways.setdefault(habit.activity, []).extend(habit.as_ways(recipes[habit.activity]))
        return recipes | {
            name: recipes[name].model_copy(
                update={"ways": tuple(own), "weight": 0, "mixing": _MIXING}
            )
            for name, own in ways.items()
            if own
        }

    def check(self, home: Home, residents: Collection[str]) -> None:
        """Refuse a name that stands for nothing, which would silently change nothing."""
        fitted = {
            plain(s.name): home.object(s.object) for s in home.sensors if s.object is not None
        }
        objects = {*catalogue().kinds, *fitted}
        objects.update(
            *((*recipe.words(), *recipe.needs) for recipe in built_in_recipes().values())
        )
        activities = {*built_in_recipes(), *self.activities}
        for name, recipe in self.activities.items():
            with at_key("activities", name):
                _check("object", sorted(recipe.words()), objects)
        for number, habit in enumerate(self.habits):
            with at_key("habits", number):
                _check("activity", [habit.activity, *habit.before, *habit.after], activities)
                _check("resident", filter(None, [habit.who]), residents)
                _check("object", [*sorted(habit.words()), *map(plain, habit.seats)], objects)
                for seat in filter(None, map(fitted.get, map(plain, habit.seats))):
                    if "SITTABLE" not in seat.properties:
                        raise InputError(f"the {seat.kind} cannot be sat on")


class HabitStage:
    """Adds what residents do together, and what they do before or after something else."""

    def __init__(
        self,
        habits: Sequence[Habit],
        recipes: Mapping[str, Recipe],
        names: Sequence[str],
        seed: int,
    ) -> None:
        self._recipes, self._random = recipes, stream(seed, "habits")
        self._own = [[habit for habit in habits if habit.who in (None, name)] for name in names]

    def edit(self, number: int, days: Sequence[Day]) -> None:
        planned = [list(day.planned) for day in days]  # Nobody joins someone who has joined them.
        for resident, (habits, day) in enumerate(zip(self._own, days, strict=True)):
            for habit in habits:
                for entry in planned[resident] if habit.joined else ():
                    for other in days if entry[0] == habit.activity else ():
                        if other is not day and self._random.random() < habit.joined:
                            other.put(entry)
                if habit.before or habit.after:
                    self._attach(habit, day)

    def _attach(self, habit: Habit, day: Day) -> None:
        recipe, random = self._recipes[habit.activity], self._random
        for name, start, end, _ in list(day.planned):
            if name in habit.before or name in habit.after:
                length = recipe.draw_length(random)
                pause = random.expovariate(1 / _PAUSE)
                for chances, begins in (
                    (habit.before, start - pause - length),
                    (habit.after, end + pause),
                ):
                    if random.random() < chances.get(name, 0):
                        day.put((habit.activity, begins, begins + length, None))


def _check(what: str, given: Iterable[str], known: Collection[str]) -> None:
    for name in given:
        if name not in known:
            raise InputError(unknown(what, name, known))
