"""Turning one resident's timed activities into steps."""

from bisect import bisect
from collections.abc import Mapping, Sequence
from itertools import accumulate

import numpy as np

from dwellsim._base.clock import DAY, HOUR, SECOND
from dwellsim._base.compiled import Array, joined, spread
from dwellsim._base.errors import InputError, unknown
from dwellsim._base.randomness import key, stream
from dwellsim.behaviour.binding import DURING, MENU_SIZE, OWN, StepTable
from dwellsim.behaviour.recipes import Recipe
from dwellsim.behaviour.schedule import Planned
from dwellsim.behaviour.territory import Territory
from dwellsim.engine.script import NONE, STEP, Verb
from dwellsim.home.model import OUTSIDE

_DAYLIGHT = (7 * HOUR, 19 * HOUR)
_FAVOURITE = 0.8  # How often someone takes their usual seat.
# The share of its planned time that an activity keeps when its resident is running late.
_FIRM, _FLEXIBLE = 0.75, 0.1
_EXERTION_SPREAD = 0.6
_ASLEEP, _AT_REST = 0.01, 0.1  # An exertion below these.

# Where a resident is, whether they have the light on, and whether the next walk is part of this.
_State = tuple[str, bool, bool]


class Scriptwriter:
    """Remembers where its resident was left, so that calls follow on from each other."""

    def __init__(self, territory: Territory, recipes: Mapping[str, Recipe]) -> None:
        household, resident = territory.household, territory.resident
        person = household.people[resident]
        for name in (*person.likes, *person.places):
            if name not in recipes:
                cause = f"resident {person.name}: {unknown('activity', name, recipes)}"
                raise InputError(cause, key=("residents", resident))
        ways = {
            f"{name}#{number}": way
            for name, recipe in recipes.items()
            for number, way in enumerate(recipe.each_way())
        }
        recipes = {**recipes, **ways}
        self.labels = tuple(name.partition("#")[0] for name in recipes)
        self.rooms = {name: territory.rooms_for(name, recipe) for name, recipe in recipes.items()}
        self.territory, self._recipes = territory, recipes
        self._random = stream(household.seed, "script", resident)
        self._generator = np.random.default_rng(key(household.seed, "steps", resident))
        self._table = StepTable(territory, recipes, self._random)
        self._numbers = {name: number for number, name in enumerate(recipes)}
        self._on_the_doorstep = {n for n, r in recipes.items() if r.at_front_door and r.minutes}
        self._person = person
        self._ways: dict[str, dict[str, float]] = {}
        for name, way in ways.items():
            if way.who in (None, person.name) and self.rooms[name]:
                usual = name.partition("#")[0]
                shares = self._ways.setdefault(usual, {usual: recipes[usual].weight})
                shares[name] = way.weight * self._random.lognormvariate(0, 0.4)
        self._choices: dict[tuple[str, str], tuple[list[str], list[float]]] = {}
        self._steps = np.empty(0, STEP)
        self._menus = np.empty((0, MENU_SIZE), int)
        self._changes: dict[tuple[_State, str, str, bool], tuple[int, _State]] = {}
        self._state: _State = (territory.bed.room, False, False)

    def write(self, planned: Sequence[Planned], coming_from: str | None = None) -> Array:
        """STEP records, whose `begins` counts through `labels`."""
        if not planned:
            return np.empty(0, STEP)
        if coming_from:
            self._state = (coming_from, False, False)
        planned = [self._in_own_way(*entry) for entry in planned] if self._ways else planned
        parts, rooms = self._choose(planned)
        activities = np.array([self._numbers[name] for name, _, _, _ in planned])
        starts = np.array([start for _, start, _, _ in planned])
        lengths = np.array([end for _, _, end, _ in planned]) - starts
        owner, tasks, offsets, stays = self._lay_out_tasks(parts, activities, lengths)

        table = self._table
        new = np.array([tuple(step) for step in table.steps[len(self._steps) :]], STEP)
        self._steps = joined(self._steps, new)
        firsts, counts = np.array(table.tasks)[tasks].T
        task_of_step, rows = spread(firsts, counts)
        steps = self._steps.take(rows)
        steps["resident"] = self.territory.resident
        steps["start"] = (starts[owner] + offsets)[task_of_step]
        last_steps = counts.cumsum()[counts > 0] - 1
        durations = steps["duration"] * self._generator.uniform(0.6, 1.4, len(steps))
        durations[last_steps] = np.maximum(durations[last_steps], stays[counts > 0])
        steps["duration"] = durations

        vigour = self._generator.lognormal(-(_EXERTION_SPREAD**2) / 2, _EXERTION_SPREAD, len(tasks))
        exertion = steps["exertion"]
        person = self._person
        is_seated = (steps["verb"] == Verb.SIT) & (exertion < _AT_REST)
        stirring = np.where(is_seated, person.fidgeting, 1)
        liveliness = person.liveliness * np.where(exertion < _ASLEEP, person.restlessness, stirring)
        scaled = np.minimum(exertion * liveliness * vigour[task_of_step], 0.85)
        steps["exertion"] = np.where(exertion < 0, NONE, scaled)
        _mark_beginnings(steps, owner[task_of_step], activities, rooms)
        return steps

    def _in_own_way(self, name: str, start: float, end: float, room: str | None) -> Planned:
        if shares := self._ways.get(name):
            name = self._random.choices(list(shares), list(shares.values()))[0]
        return name, start, end, room

    def _choose(self, planned: Sequence[Planned]) -> tuple[Array, Array]:
        """For each activity, its room, and two parts: the way there, and the activity itself."""
        table, draw = self._table, self._random.random
        room_index = self.territory.household.home.room_index
        favourite = _FAVOURITE - 0.15 * self._person.typical
        dawn, dusk = _DAYLIGHT
        parts: list[int] = []
        rooms, state = [], self._state
        # This runs for every activity of every day, so all that can be is looked up.
        for name, start, _, room in planned:
            if room is None or room not in self.rooms[name]:
                options, totals = self._choices.get((name, state[0])) or self._weigh(name, state[0])
                room = options[bisect(totals, draw() * totals[-1])]
            change = (state, name, room, dawn < start % DAY < dusk)
            passage, state = self._changes.get(change) or self._change(*change)
            variant = 0 if draw() < favourite else 1 + (draw() < 0.4)
            parts += (passage, table.activity(name, room, variant))
            rooms.append(room_index[OUTSIDE if name in self._on_the_doorstep else room])
        self._state = state
        return np.array(parts), np.array(rooms)

    def _weigh(self, name: str, coming_from: str) -> tuple[list[str], list[float]]:
        routes, nearby = self.territory.household.routes[coming_from], self._recipes[name].nearby
        rooms = self.rooms[name]
        weights = (w / (0.2 + len(routes[room])) ** (3 * nearby) for room, w in rooms.items())
        self._choices[name, coming_from] = (list(rooms), list(accumulate(weights)))
        return self._choices[name, coming_from]

    def _change(self, state: _State, name: str, room: str, is_day: bool) -> tuple[int, _State]:
        """The passage from one activity to the next, and the state that it leaves."""
        recipe, (last_room, was_lit, walks_away) = self._recipes[name], state
        is_private = room in self.territory.household.private_rooms
        lit = (is_private or not is_day) and not recipe.dark
        behind_door = is_private if recipe.behind_door is None else recipe.behind_door
        shuts_door = behind_door and self._person.shuts_doors
        walk = NONE if walks_away else OWN if recipe.includes_walk else None
        passage = self._table.passage(last_room, room, was_lit, lit, shuts_door, walk)
        self._changes[state, name, room, is_day] = (passage, (room, lit, recipe.includes_walk_away))
        return self._changes[state, name, room, is_day]

    def _lay_out_tasks(
        self, parts: Array, activities: Array, lengths: Array
    ) -> tuple[Array, Array, Array, Array]:
        """For each task: whose it is, its number, how far in it starts and its shortest stay."""
        table, generator = self._table, self._generator
        new = [menu or [0] * MENU_SIZE for menu in table.menus[len(self._menus) :]]
        self._menus = np.concatenate([self._menus, np.array(new, int).reshape(-1, MENU_SIZE)])
        part_of_slot, slots = spread(*np.array(table.parts)[parts].T)
        task, chance, comes_last = np.array(table.slots)[slots].T
        owner = part_of_slot // 2
        every = np.array([recipe.every * SECOND for recipe in self._recipes.values()])
        turns = np.ceil(lengths / every[activities])
        times = np.where(task == DURING, turns[owner], generator.random(len(slots)) < chance)
        slot_of_task = np.repeat(np.arange(len(slots)), times.astype(int))

        owner, tasks = owner[slot_of_task], task[slot_of_task].astype(int)
        offsets, stays = lengths[owner] * comes_last[slot_of_task], np.zeros(len(tasks))
        during = np.flatnonzero(tasks == DURING)
        whose = owner[during]
        tasks[during] = self._menus[
            parts[2 * whose + 1], generator.integers(MENU_SIZE, size=len(during))
        ]
        shares = 0.2 + generator.standard_exponential(len(during))
        shares *= lengths[whose] / np.bincount(whose, shares, len(lengths))[whose]
        offsets[during] = shares.cumsum() - shares - (lengths.cumsum() - lengths)[whose]
        kept = np.array([_FLEXIBLE if r.flexible else _FIRM for r in self._recipes.values()])
        stays[during] = shares * kept[activities[whose]]
        return owner, tasks, offsets, stays


def _mark_beginnings(steps: Array, owner: Array, activities: Array, rooms: Array) -> None:
    """Keep an activity's number on its first step alone."""
    belongs_to = steps["begins"].copy()
    is_own = belongs_to == OWN
    continues = np.zeros(len(steps), bool)
    continues[1:] = (belongs_to[1:] == belongs_to[:-1]) & (owner[1:] == owner[:-1])
    steps["begins"] = np.where(continues, NONE, np.where(is_own, activities[owner], belongs_to))
    steps["activity_room"] = np.where(is_own, rooms[owner], steps["activity_room"])
