"""Turning one person's timed activities into steps, with their own ways of doing things."""

from bisect import bisect
from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from dwellsim._base.clock import DAY, HOUR, MINUTE, SECOND
from dwellsim._base.compiled import Array, expand_ranges, joined, record_type
from dwellsim._base.randomness import key, stream
from dwellsim.behaviour.binding import DURING, MENU_SIZE, NOTHING, OWN, StepTable
from dwellsim.behaviour.recipes import Recipe
from dwellsim.behaviour.schedule import Planned
from dwellsim.behaviour.territory import Territory
from dwellsim.engine.script import NONE, STEP, Verb
from dwellsim.home.model import OUTSIDE

_DAYLIGHT = (7 * HOUR, 19 * HOUR)
# The share of its planned time that an activity keeps when its resident is running late.
_FIRM, _FLEXIBLE = 0.75, 0.1
_EXERTION_SPREAD = 0.6
_ASLEEP, _AT_REST = 0.01, 0.1  # An exertion below these.
# An activity this long that goes on after one this short was only paused: the television stays on.
_WORTH_RESUMING, _PAUSE = 4 * MINUTE, 20 * MINUTE
_CUPBOARDS = ("cabinet", "closet", "microwave", "dishwasher", "washingmachine", "stall")
_WALKS = (None, OWN, NONE)  # A walk is an activity of its own, part of the next, or of the last.
_PARTS = 4  # For each activity: a light off, the way there, a light on, and the activity itself.

# What the arrays need to know of one way of doing an activity in one room.
_OPTION = record_type(
    part="i8",
    activity="i2",
    room="i2",
    label_room="i2",
    every="f8",
    kept="f8",
    exertion="f4",
    lit_by_day="?",
    lit_by_night="?",
    shuts_door="?",
    includes_walk="?",
    includes_walk_away="?",
)


class _Option(NamedTuple):
    activity: str
    way: int
    recipe: Recipe
    room: str
    variant: int  # 0 takes the favourite seat and objects.


class Scriptwriter:
    """Remembers where its person was left, so that calls follow on from each other."""

    def __init__(self, territory: Territory, table: StepTable) -> None:
        household, self._person = territory.household, territory.person
        self.territory, self._table, self._home = territory, table, household.home
        self._numbers = household.activity_index
        self._nearby = {name for name, recipe in household.recipes.items() if recipe.nearby}
        self._generator = np.random.default_rng(key(household.seed, "steps", territory.resident))
        self._choices: dict[tuple[str, str | None, str | None], tuple[list[int], list[float]]] = {}
        self._options: list[_Option] = []
        self._option_numbers: dict[tuple[str, int, str, int], int] = {}
        self._records = np.zeros(0, _OPTION)
        self._passages: dict[int, int] = {}
        self._draw_habits()
        self._door_room = self._home.front_door.rooms[0]  # That of the door by which they went out.
        self._leave_in(territory.bed.room if territory.bed else OUTSIDE)

    def _draw_habits(self) -> None:
        person, household, home = self._person, self.territory.household, self._home
        random = stream(household.seed, "lights and cupboards")
        self._dim_rooms = {  # Their light is needed by day too.
            room.name
            for room in home.rooms
            if (is_private := room.name in household.private_rooms) & person.typical
            or (random.random() < (0.65 if is_private else 0.08) and not person.typical)
        }
        self._kept_shut = {
            doorway.object
            for room in home.rooms
            if room.kind in person.keeps_shut or household.matching(room.name, "balcony_door")
            for doorway in home.way_in(room.name)
        }
        share = person.leaves_open
        chances = [
            (0.6 if random.random() < share else share / 20) if o.kind.endswith(_CUPBOARDS) else 0
            for o in home.objects
        ]
        self._left_open = np.array([*chances, 0.0])  # For each object, and for NONE.
        favourite = 0.65 if person.typical else self._generator.uniform(0.5, 0.98)
        self._variants = (favourite, 0.6 * (1 - favourite), 0.4 * (1 - favourite))

    def _leave_in(self, room: str) -> None:
        self._room, self._was_lit, self._last = room, False, np.zeros(1, _OPTION)
        self._last["room"] = self._home.room_index[room]

    def write(self, planned: Sequence[Planned], coming_from: str | None = None) -> Array:
        """STEP records, whose `begins` counts through the household's recipes."""
        if not planned:
            return np.empty(0, STEP)
        if coming_from:
            self._leave_in(coming_from)
        names, begins, ends, rooms = zip(*planned, strict=True)
        starts = np.array(begins)
        lengths = np.array(ends) - starts
        activities = np.array([self._numbers[name] for name in names])
        is_paused = np.zeros(len(names), bool)
        is_paused[:-2] = (activities[:-2] == activities[2:]) & (lengths[1:-1] < _PAUSE)
        is_paused[:-1] &= (activities[:-1] != activities[1:]) & (lengths[:-1] > _WORTH_RESUMING)
        options = self._choose(names, rooms, is_paused)
        is_paused[:-2] &= options["part"][:-2] == options["part"][2:]
        parts = self._parts(options, starts)

        all_steps, all_tasks, *tables = self._table.arrays()
        owner, tasks, offsets, stays, comes_last = self._lay_out(parts, options, lengths, *tables)
        firsts, counts = all_tasks[tasks].T
        task_of_step, rows = expand_ranges(firsts, counts)
        steps, whose = all_steps.take(rows), owner[task_of_step]
        steps["resident"] = self.territory.resident
        steps["start"] = (starts[owner] + offsets)[task_of_step]
        last_steps = counts.cumsum() - 1
        durations = steps["duration"] * self._generator.uniform(0.6, 1.4, len(steps))
        durations[last_steps] = np.maximum(durations[last_steps], stays)
        steps["duration"] = durations
        vigour = self._generator.lognormal(-(_EXERTION_SPREAD**2) / 2, _EXERTION_SPREAD, len(tasks))
        self._set_exertion(steps, options["exertion"][whose], vigour[task_of_step])

        # Only a switching off that is a task of its own can wait: a flush or a tap cannot.
        stays_on = (is_paused[owner] & comes_last & (counts == 1))[task_of_step]
        stays_on &= steps["verb"] == Verb.SWITCHOFF
        stays_on &= steps["claims"] == NONE
        stays_open = self._generator.random(len(steps)) < self._left_open[steps["target"]]
        steps["verb"][stays_on | (stays_open & (steps["verb"] == Verb.CLOSE))] = Verb.STAY
        steps["target"][stays_on] = NONE
        _mark_beginnings(steps, whose, options)
        return steps

    def _choose(self, names: Sequence[str], rooms: Sequence[str | None], is_paused: Array) -> Array:
        """An _OPTION record for each activity."""
        draws = self._generator.random(len(names)).tolist()
        for index in np.flatnonzero(is_paused).tolist():
            draws[index + 2] = draws[index]  # They go back to the same seat.
        chosen, here, door_room = [], self._room, self._door_room
        choices, nearby, options = self._choices, self._nearby, self._options
        # This runs for every activity of every day, so all that can be is looked up.
        for name, room, draw in zip(names, rooms, draws, strict=True):
            wish = (name, door_room if here == OUTSIDE else room, here if name in nearby else None)
            numbers, totals = choices.get(wish) or self._offer(*wish)
            chosen.append(numbers[bisect(totals, draw * totals[-1])])
            if here != OUTSIDE:
                door_room = here
            here = options[chosen[-1]].room
        self._room, self._door_room = here, door_room
        self._records = joined(self._records, np.zeros(len(options) - len(self._records), _OPTION))
        parts = self._records["part"].tolist()
        new = sorted(number for number in set(chosen) if parts[number] == NOTHING)
        self._records[new] = [self._record(options[number]) for number in new]
        return self._records.take(chosen)

    def _offer(
        self, name: str, room: str | None, here: str | None
    ) -> tuple[list[int], list[float]]:
        """The options for an activity, with the running total of their weights.

        `room` is where the schedule wants it, and `here` where someone is who prefers a near room.
        """
        territory = self.territory
        usual = territory.household.recipes[name]
        offered = [
            (number, recipe, place, weight)
            for number, (recipe, places) in enumerate(territory.ways(name))
            for place, weight in places.items()
        ]
        is_indoors = room not in (None, OUTSIDE) and not (usual.outside or usual.at_front_door)
        if room and is_indoors and usual.weight and territory.objects_for(usual, room) is not None:
            # Housemates eat together at the table, whatever each would do alone.
            offered = [(NONE, usual, room, 1.0)]
        offered = [option for option in offered if option[2] == room] or offered
        numbers, weights = [], []
        for number, recipe, place, weight in offered:
            if here is not None:
                weight /= (0.2 + len(territory.household.routes[here][place])) ** 3
            # Someone comes in by the door by which they went out.
            is_fixed = recipe.outside or (recipe.at_front_door and not recipe.minutes)
            for variant, share in enumerate((1.0,) if is_fixed else self._variants):
                option = (name, number, place, variant)
                if option not in self._option_numbers:
                    self._option_numbers[option] = len(self._options)
                    self._options.append(_Option(name, number, recipe, place, variant))
                numbers.append(self._option_numbers[option])
                weights.append(weight * share)
        self._choices[name, room, here] = (numbers, list(accumulate(weights)))
        return self._choices[name, room, here]

    def _record(self, option: _Option) -> tuple[float, ...]:
        (name, way, recipe, room, variant), territory = option, self.territory
        roles = territory.objects_for(recipe, room, variant) or {}
        turn = territory.resident + variant
        part = self._table.activity((name, way, territory.resident), recipe, room, roles, turn)
        is_private, shuts = room in territory.household.private_rooms, self._person.shuts_doors
        behind_door = is_private if recipe.behind_door is None else recipe.behind_door
        is_on_doorstep = recipe.at_front_door and recipe.minutes
        is_lit = not recipe.dark and self._person.age >= 4  # Younger ones cannot reach the switch.
        return (
            part,
            self._numbers[name],
            self._home.room_index[room],
            self._home.room_index[OUTSIDE if is_on_doorstep else room],
            recipe.every * SECOND,
            _FLEXIBLE if recipe.flexible else _FIRM,
            recipe.exertion,
            is_lit and (recipe.bright or room in self._dim_rooms),
            is_lit,
            behind_door and (shuts is True or (is_private and shuts == "bathroom")),
            recipe.includes_walk,
            recipe.includes_walk_away,
        )

    def _parts(self, options: Array, starts: Array) -> Array:
        """The numbers of each activity's parts, in one row."""
        names, table = list(self._home.room_index), self._table
        previous = joined(self._last, options[:-1])
        is_day = (starts % DAY > _DAYLIGHT[0]) & (starts % DAY < _DAYLIGHT[1])
        here, there = previous["room"].astype(int), options["room"].astype(int)
        lit = np.where(is_day, options["lit_by_day"], options["lit_by_night"])
        was_lit, moves = np.append(self._was_lit, lit[:-1]), here != there
        self._last, self._was_lit = options[-1:], bool(lit[-1])
        shuts = options["shuts_door"] & (moves | ~previous["shuts_door"])
        walk = np.where(previous["includes_walk_away"], 2, options["includes_walk"])
        shape = (len(names), len(names), 2, len(_WALKS))
        codes, which = np.unique(
            np.ravel_multi_index((here, there, shuts, walk * moves), shape), return_inverse=True
        )
        for code, start, end, shut, kind in np.transpose(
            [codes, *np.unravel_index(codes, shape)]
        ).tolist():
            if code not in self._passages:
                route = (names[start], names[end], bool(shut), self._kept_shut, _WALKS[kind])
                self._passages[code] = table.passage(*route)
        passages = np.array([self._passages[code] for code in codes.tolist()])
        off, on = np.array(
            [[table.light(room, is_on) for room in names] for is_on in (False, True)]
        )
        parts = (
            np.where(was_lit & (moves | ~lit), off[here], NOTHING),
            passages[which],
            np.where(lit & (moves | ~was_lit), on[there], NOTHING),
            options["part"],
        )
        return np.column_stack(parts).ravel()

    def _lay_out(
        self, parts: Array, options: Array, lengths: Array, slots: Array, table: Array, menus: Array
    ) -> tuple[Array, Array, Array, Array, Array]:
        """For each task: its activity, number, offset and shortest stay, and if it comes last."""
        generator = self._generator
        firsts, counts, menu = table[parts].T
        part_of_slot, rows = expand_ranges(firsts, counts)
        task, chance, comes_last = slots[rows].T
        owner = part_of_slot // _PARTS
        turns = np.ceil(lengths / options["every"])
        times = np.where(task == DURING, turns[owner], generator.random(len(rows)) < chance)
        slot_of_task = np.repeat(np.arange(len(rows)), times.astype(int))

        owner, tasks = owner[slot_of_task], task[slot_of_task].astype(int)
        comes_last = comes_last[slot_of_task] > 0
        offsets, stays = lengths[owner] * comes_last, np.zeros(len(tasks))
        during = np.flatnonzero(tasks == DURING)
        whose = owner[during]
        own_menus = menu[_PARTS - 1 :: _PARTS][whose]
        tasks[during] = menus[own_menus, generator.integers(MENU_SIZE, size=len(during))]
        shares = 0.2 + generator.standard_exponential(len(during))
        shares *= lengths[whose] / np.bincount(whose, shares, len(lengths))[whose]
        offsets[during] = shares.cumsum() - shares - (lengths.cumsum() - lengths)[whose]
        stays[during] = shares * options["kept"][whose]
        return owner, tasks, offsets, stays, comes_last

    def _set_exertion(self, steps: Array, usual: Array, vigour: Array) -> None:
        person, verb = self._person, steps["verb"]
        exertion = np.where(steps["exertion"] == OWN, usual, steps["exertion"])
        is_seated = ((verb == Verb.SIT) | (verb == Verb.LIE)) & (exertion < _AT_REST)
        stirring = np.where(is_seated, person.fidgeting, 1)
        stirring[(exertion < _ASLEEP) & (steps["claims"] == NONE)] = person.restlessness
        scaled = np.minimum(exertion * person.liveliness * stirring * vigour, 0.85)
        steps["exertion"] = np.where(exertion < 0, NONE, scaled)


def _mark_beginnings(steps: Array, owner: Array, options: Array) -> None:
    """Keep an activity's number on its first step alone."""
    belongs_to = steps["begins"].copy()
    is_own = belongs_to == OWN
    continues = np.zeros(len(steps), bool)
    continues[1:] = (belongs_to[1:] == belongs_to[:-1]) & (owner[1:] == owner[:-1])
    own = np.where(is_own, options["activity"][owner], belongs_to)
    steps["begins"] = np.where(continues, NONE, own)
    steps["activity_room"] = np.where(is_own, options["label_room"][owner], steps["activity_room"])
