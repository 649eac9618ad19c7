"""The definitions of activities: activities.yaml, and a user's file on top of it."""

import re
from collections.abc import Collection
from functools import cache
from pathlib import Path
from random import Random
from typing import Annotated, Any, NamedTuple

from pydantic import Field, PlainValidator, RootModel, field_validator

from dwellsim._base.clock import HOUR, MINUTE, SECOND
from dwellsim._base.errors import unknown
from dwellsim._base.yamlfile import Section, YamlFile, given, plain_key
from dwellsim.behaviour.persona import Lifestyle, TimeOfDay
from dwellsim.behaviour.time_use import time_use
from dwellsim.engine.script import USAGE, VERBS
from dwellsim.home.catalogue import catalogue

MOST_ACTIVITIES = 1000
# Each stands for several steps on one object.
SHORTHANDS = ("use", "fetch", "return")
_WHEN = {"per_day", "pastime", "interrupts", "housework"}
# Whoever gives one of these says how an activity is done, so its built-in `ways` no longer apply.
_HOW = {"rooms", "needs", "begin", "during", "end", "exertion", "behind_door"}

_ACTION = re.compile(r"([a-z]+)((?: [a-z][\w|]*){0,2})(?: (\d{1,5})s)?(?: @(0?\.\d+|1\.0+|[01]))?")


class Action(NamedTuple):
    verb: str
    words: tuple[str, ...]
    duration: int
    exertion: float | None


class Task(NamedTuple):
    """Actions that are done together or, where the home lacks one of their objects, not at all."""

    chance: float
    actions: tuple[Action, ...]
    words: tuple[str, ...]  # Of all its actions.
    key: str  # The same for tasks with the same actions, and quick to look up.


def parse_task(text: Any) -> Task:
    """Read the likes of "70%: open fridge, stay 6s @0.4, close fridge"."""
    if not isinstance(text, str):
        raise ValueError("a task is text, such as 'open fridge'; quote one with a colon or comma")
    chance = re.match(r"(\d{1,3})%:", text)
    if chance and not 1 <= int(chance[1]) <= 100:
        raise ValueError(f"a task's chance is from 1% to 100%, not {chance[1]}%")
    actions = []
    for phrase in text[chance.end() if chance else 0 :].lower().split(","):
        match = _ACTION.fullmatch(" ".join(phrase.split()))
        if not match:
            raise ValueError(f"{phrase.strip()!r} is not of the form 'stay sink 20s @0.4'")
        verb, words = match[1], tuple(match[2].split())
        if verb not in VERBS and verb not in SHORTHANDS:
            raise ValueError(unknown("verb", verb, [*VERBS, *SHORTHANDS]))
        counts = USAGE[VERBS[verb]].objects if verb in VERBS else (1,)
        if len(words) not in counts:
            raise ValueError(f"{verb} takes {counts[-1]} object(s), not {len(words)}")
        exertion = float(match[4]) if match[4] else None
        actions.append(Action(verb, words, int(match[3] or 0) * SECOND, exertion))
    words = tuple(word for action in actions for word in action.words)
    return Task(int(chance[1]) / 100 if chance else 1.0, tuple(actions), words, str(actions))


_Task = Annotated[Task, PlainValidator(parse_task)]
Weight = Annotated[float, Field(gt=0, le=1000)]


class Recipe(Section):
    # Where
    rooms: dict[str, Weight] = Field({"any": 1.0}, min_length=1)
    needs: dict[str, str] = Field({})
    nearby: bool = False
    steady: bool = False
    at_front_door: bool = False
    outside: bool = False
    # When
    per_day: float | None = Field(None, ge=0, le=50)  # By default time_use.yaml's, or never.
    pastime: float = Field(0, ge=0, le=1000)
    interrupts: float = Field(0, ge=0, le=1000)
    housework: float = Field(0, ge=0, le=1000)
    hours: tuple[TimeOfDay, TimeOfDay] = (7 * HOUR, 23 * HOUR)
    not_within: float = Field(0, ge=0, le=100_000)  # Minutes before day.yaml repeats it.
    repeats: int = Field(1, ge=1, le=20)
    share: float = Field(1, ge=0, le=1)
    suits: tuple[Lifestyle, ...] = ()
    ages: tuple[int, int] = (1, 110)
    variety: float = Field(0.5, ge=0, le=3)  # The spread of the logarithm of people's liking.
    # How
    minutes: float = Field(10, ge=0, le=720)
    spread: float = Field(0.45, ge=0, le=2)
    length_variety: float = Field(0.35, ge=0, le=2)  # Likewise, of each person's own median.
    flexible: bool = False
    exertion: float = Field(0.2, ge=0, le=1)
    dark: bool = False
    bright: bool = False  # The light is switched on by day too.
    behind_door: bool | None = None  # By default, in a bathroom.
    includes_walk: bool = False
    includes_walk_away: bool = False
    begin: tuple[_Task, ...] = ()
    during: dict[_Task, Weight] = Field({})
    every: float = Field(30, ge=5)
    end: tuple[_Task, ...] = ()
    # Other ways to do it, each with only the keys that differ. Each person has their own shares.
    ways: tuple["Recipe", ...] = Field((), max_length=1000)
    weight: float = Field(1, ge=0, le=1000)  # Of this way. With 0 it is only the last resort.
    mixing: float = Field(0.8, gt=0, le=1000)  # The less, the more each person keeps to one way.
    who: str | None = None  # The one resident who does it this way.

    @field_validator("rooms")
    @classmethod
    def _known_rooms(cls, rooms: dict[str, float]) -> dict[str, float]:
        known = [*catalogue().rooms, "spare_bedroom", "any"]
        checked = {}
        for name, weight in rooms.items():
            kind = name if name in known else catalogue().room_kind(name)
            if kind is None:
                raise ValueError(unknown("room type", name, known))
            checked[kind] = weight
        return checked

    @field_validator("needs")
    @classmethod
    def _spelt_as_in_tasks(cls, needs: dict[str, str]) -> dict[str, str]:
        return {
            role.lower(): "|".join(" ".join(kinds.split()) for kinds in need.lower().split("|"))
            for role, need in needs.items()
        }

    def changed_by(self, changes: "Recipe") -> "Recipe":
        """This recipe, with the keys that the other one gives."""
        keys = given(changes)
        return self.model_copy(update={"ways": ()} | keys if _HOW & keys.keys() else keys)

    def draw_length(self, random: Random) -> float:
        return self.minutes * MINUTE * random.lognormvariate(0, self.spread)

    def words(self) -> set[str]:
        """Every name of an object that it uses, other than those that `needs` defines."""
        tasks = (*self.begin, *self.during, *self.end)
        phrases = [word for task in tasks for word in task.words]
        phrases += self.needs.values()
        own = {word for p in phrases for word in re.split(r"\|| near | or ", p)} - set(self.needs)
        usual = self.model_copy(update={"ways": ()})
        return own.union(*(usual.changed_by(way).words() for way in self.ways))


class _Recipes(RootModel[dict[str, Recipe]]):
    root: dict[str, Recipe] = Field(max_length=MOST_ACTIVITIES)


@cache
def built_in_recipes() -> dict[str, Recipe]:
    recipes = YamlFile(Path(__file__).with_name("activities.yaml")).read(_Recipes).root
    measured = time_use().lengths.items()
    return recipes | {name: recipes[name].model_copy(update=dict(own)) for name, own in measured}


def load_recipes(
    path: Path | None = None,
    other_kinds: frozenset[str] = frozenset(),
    listed: Collection[str] = (),
) -> dict[str, Recipe]:
    """A user's activity with a built-in name changes only the keys that it gives.

    `other_kinds` are objects that the home has beyond those of our own catalogue. `listed` are
    the activities that the config names elsewhere, which need not say when they are done.
    """
    recipes = dict(built_in_recipes())
    if path is None:
        return recipes
    source = YamlFile(path)
    known = {*catalogue().kinds, *other_kinds}.union(*(r.words() for r in recipes.values()))
    for written, recipe in source.read(_Recipes).root.items():
        name = plain_key(written) if plain_key(written) in built_in_recipes() else written
        keys = recipe.model_fields_set
        if name not in (*recipes, *listed) and not _WHEN & keys:
            cause = "a new activity is never done without `per_day`, `pastime` or `interrupts`"
            raise source.error(f"{cause} ({unknown('activity', name, recipes)})", name)
        if name == "sleep" and "minutes" in keys:
            cause = "sleep.minutes: each resident's `bedtime` and `wakes` set this"
            raise source.error(cause, name, "minutes")
        recipes[name] = recipes.get(name, recipe).changed_by(recipe)
        for word in sorted(recipes[name].words() - known):
            raise source.error(f"{name}: {unknown('object', word, known)}", name)
    return recipes
