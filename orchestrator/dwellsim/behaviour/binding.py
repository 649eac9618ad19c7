"""One resident's activities, bound to the objects of their home as tables of steps."""

import math
from collections.abc import Mapping
from itertools import accumulate
from random import Random

from dwellsim.behaviour.recipes import Action, Recipe, Task
from dwellsim.behaviour.territory import Territory
from dwellsim.engine.script import NONE, VERBS, Step, Verb
from dwellsim.home.model import OUTSIDE, HomeObject

# In `begins`, besides an activity's number or NONE for a step that ends the activity before.
OWN = -2
# In place of a task's number: the activity's `during` tasks go here.
DURING = -1
MENU_SIZE = 64

_MOST_OBJECTS = 6  # That one word in a `during` task stands for.


class StepTable:
    """Numbers each run of steps (a task) and each list of tasks (a part) on first use."""

    def __init__(self, territory: Territory, recipes: Mapping[str, Recipe], random: Random) -> None:
        self.steps: list[Step] = []
        self.tasks: list[tuple[int, int]] = []  # The first step of each, and how many.
        self.slots: list[tuple[int, float, bool]] = []  # A task, its chance, and if it comes last.
        self.parts: list[tuple[int, int]] = []  # The first slot of each, and how many.
        self.menus: list[list[int]] = []  # For each part, `during` tasks in their proportions.
        self._territory, self._recipes, self._random = territory, recipes, random
        self._household, self._home = territory.household, territory.household.home
        self._numbers = {name: number for number, name in enumerate(recipes)}
        self._known: dict[tuple[object, ...], int] = {}

    def activity(self, name: str, room: str, variant: int) -> int:
        key = (name, room, variant)
        if key not in self._known:
            self._known[key] = self._bind(self._recipes[name], room, variant)
        return self._known[key]

    def passage(
        self, start: str, end: str, was_lit: bool, lit: bool, shuts_door: bool, walk: int | None
    ) -> int:
        """Getting from one activity's room to the next one's.

        `walk` is OWN to count the walk as the next activity, and NONE as the one before.
        """
        key = (start, end, was_lit, lit, shuts_door, walk)
        if key not in self._known:
            steps = self._passage(start, end, was_lit, lit, shuts_door, walk)
            self._known[key] = self._part([(self._task(steps), 1.0, False)], [])
        return self._known[key]

    def _passage(
        self, start: str, end: str, was_lit: bool, lit: bool, shuts_door: bool, walk: int | None
    ) -> list[Step]:
        steps = (
            self._light(start, Verb.SWITCHOFF, NONE)
            if was_lit and (start != end or not lit)
            else []
        )
        if start != end and OUTSIDE not in (start, end):
            route = self._household.routes[start][end]
            doors = [self._home.object_index[doorway.object] for doorway in route]
            walking = self._numbers["move_between_rooms"] if walk is None else walk
            if self._claim(start) != NONE and (len(route) > 1 or self._claim(end) == NONE):
                steps.append(Step(Verb.CROSS, doors[0], claims=self._claim(start)))
            room = start
            for number, doorway in enumerate(route[:-1]):
                room, rise = doorway.beyond(room), route[number + 1].storey - doorway.storey
                if rise and walk is None:
                    climbing = self._numbers["go_upstairs" if rise > 0 else "go_downstairs"]
                    stairs = self._home.room_index[room]
                    steps.append(Step(Verb.WALK, doors[number], begins=walking))
                    steps.append(
                        Step(Verb.WALK, doors[number + 1], begins=climbing, activity_room=stairs)
                    )
            if not steps or steps[-1].target != doors[-1]:
                steps.append(Step(Verb.WALK, doors[-1], begins=walking))
            if (claim := self._claim(end)) != NONE or shuts_door:
                steps.append(Step(Verb.CROSS, doors[-1], begins=OWN, claims=claim))
        if shuts_door and (start != end or self._claim(end) == NONE):
            came_from = self._home.front_door.rooms[0] if start == end else start
            for doorway in self._household.routes[came_from][end][-1:]:
                if "CAN_OPEN" in (door := self._home.object(doorway.object)).properties:
                    steps.append(
                        Step(Verb.CLOSE, self._index(door), begins=OWN, claims=self._claim(end))
                    )
        if lit and (start != end or not was_lit):
            steps += self._light(end, Verb.SWITCHON, OWN)
        return steps

    def _light(self, room: str, verb: Verb, begins: int) -> list[Step]:
        return [
            Step(verb, self._index(switch), begins=begins, claims=self._claim(room))
            for switch in self._household.matching(room, "lightswitch")[:1]
        ]

    def _bind(self, recipe: Recipe, room: str, variant: int) -> int:
        roles = self._territory.objects_for(recipe, room, variant) or {}
        tasks = (*recipe.begin, *recipe.end)
        for word in (word for task in tasks for word in task.words):
            if word not in roles and (options := self._household.matching(room, word)):
                roles[word] = options[(self._territory.resident + variant) % len(options)]

        def slots(tasks: tuple[Task, ...], last: bool) -> list[tuple[int, float, bool]]:
            bound = [(self._bound(task, recipe, room, roles), task.chance) for task in tasks]
            return [(number, chance, last) for number, chance in bound if number != NONE]

        opening = slots(recipe.begin, last=False)
        if not opening and room != OUTSIDE and not recipe.during and not recipe.needs:
            opening = [(self._task([self._go_into(room, recipe)]), 1.0, False)]
        menu = self._menu(recipe, room, roles)
        return self._part([*opening, (DURING, 1.0, False), *slots(recipe.end, last=True)], menu)

    def _menu(self, recipe: Recipe, room: str, roles: dict[str, HomeObject]) -> list[int]:
        tasks, weights = [], []
        for task, weight in recipe.during.items():
            free = [
                word for word in task.words if word not in roles and word not in ("room", OUTSIDE)
            ]
            choices = [roles]
            if free:
                choice = roles | {w: o for w in free for o in self._household.matching(room, w)[:1]}
                options = self._household.matching(room, free[0])
                options = self._random.sample(options, min(len(options), _MOST_OBJECTS))
                choices = [choice | {free[0]: option} for option in options]
            for choice in choices:
                if (number := self._bound(task, recipe, room, choice)) != NONE:
                    tasks.append(number)
                    weights.append(weight * task.chance / len(choices))
        if not tasks:
            staying = Step(
                Verb.STAY, exertion=recipe.exertion, begins=OWN, claims=self._claim(room)
            )
            going = [self._go_into(room, recipe)] if recipe.during and room != OUTSIDE else []
            tasks, weights = [self._task([*going, staying])], [1.0]
        totals = list(accumulate(weights))
        menu: list[int] = []
        for number, total in zip(tasks, totals, strict=True):
            menu += [number] * (math.ceil(total / totals[-1] * MENU_SIZE - 0.5) - len(menu))
        return menu

    def _bound(self, task: Task, recipe: Recipe, room: str, roles: dict[str, HomeObject]) -> int:
        """The number of a task done with these objects, or NONE if it cannot be."""
        key = (
            task,
            recipe.exertion,
            room,
            *[roles[w].id if w in roles else NONE for w in task.words],
        )
        if key not in self._known:
            steps = self._steps(task, recipe, room, roles)
            self._known[key] = self._task(steps) if steps else NONE
        return self._known[key]

    def _go_into(self, room: str, recipe: Recipe) -> Step:
        number, claim = self._home.room_index[room], self._claim(room)
        return Step(Verb.WALK, room=number, exertion=recipe.exertion, begins=OWN, claims=claim)

    def _steps(
        self, task: Task, recipe: Recipe, room: str, roles: dict[str, HomeObject]
    ) -> list[Step]:
        """Empty if the room lacks something that the task needs."""
        steps, claim = [], self._claim(room)
        for action in task.actions:
            exertion = recipe.exertion if action.exertion is None else action.exertion
            if action.verb in ("walk", "run") and action.words[0] in ("room", OUTSIDE):
                goal = self._home.room_index[room if action.words[0] == "room" else OUTSIDE]
                moves = [(VERBS[action.verb], NONE, NONE, goal, action.duration)]
            elif all(word in roles for word in action.words):
                moves = self._moves(action, [roles[word] for word in action.words])
            else:
                moves = []
            if not moves:
                return []
            steps += [
                Step(
                    verb,
                    target,
                    onto,
                    goal,
                    duration=time,
                    exertion=exertion,
                    begins=OWN,
                    claims=claim,
                )
                for verb, target, onto, goal, time in moves
            ]
        return steps

    def _moves(
        self, action: Action, things: list[HomeObject]
    ) -> list[tuple[Verb, int, int, int, int]]:
        target, onto = [*map(self._index, things), NONE, NONE][:2]
        if action.verb == "use":
            on, off = (Verb.SWITCHON, target, NONE, NONE), (Verb.SWITCHOFF, target, NONE, NONE)
            return (
                [(*on, action.duration), (*off, 0)] if "HAS_SWITCH" in things[0].properties else []
            )
        if action.verb not in ("fetch", "return"):
            needed = _NEEDED_PROPERTY.get(action.verb)
            is_possible = needed is None or needed in things[0].properties
            return [(VERBS[action.verb], target, onto, NONE, action.duration)] * is_possible
        item = things[0]
        if item.holder is None or "GRABBABLE" not in item.properties:
            return [(Verb.TOUCH, target, NONE, NONE, 0)]
        holder = self._home.object_index[item.holder]
        move = (Verb.GRAB, target, NONE, NONE, 0)
        if action.verb == "return":
            move = (Verb.PUTIN if item.inside else Verb.PUT, target, holder, NONE, 0)
        if item.inside and "CAN_OPEN" in self._home.objects[holder].properties:
            return [(Verb.OPEN, holder, NONE, NONE, 0), move, (Verb.CLOSE, holder, NONE, NONE, 0)]
        return [move]

    def _task(self, steps: list[Step]) -> int:
        self.tasks.append((len(self.steps), len(steps)))
        self.steps += steps
        return len(self.tasks) - 1

    def _part(self, slots: list[tuple[int, float, bool]], menu: list[int]) -> int:
        self.parts.append((len(self.slots), len(slots)))
        self.slots += slots
        self.menus.append(menu)
        return len(self.parts) - 1

    def _claim(self, room: str) -> int:
        return self._household.private_rooms.get(room, NONE)

    def _index(self, thing: HomeObject) -> int:
        return self._home.object_index[thing.id]


_NEEDED_PROPERTY = {
    "open": "CAN_OPEN",
    "close": "CAN_OPEN",
    "switchon": "HAS_SWITCH",
    "switchoff": "HAS_SWITCH",
    "sit": "SITTABLE",
    "lie": "LIEABLE",
    "grab": "GRABBABLE",
}
