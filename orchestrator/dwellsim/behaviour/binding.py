"""A household's recipes, bound to the objects of its home as tables of steps."""

import math
from collections.abc import Collection, Sequence

import numpy as np

from dwellsim._base.compiled import Array, joined
from dwellsim._base.randomness import stream
from dwellsim.behaviour.recipes import Action, Recipe, Task
from dwellsim.behaviour.territory import Household, Roles
from dwellsim.engine.script import NONE, STEP, VERBS, Verb
from dwellsim.home.model import OUTSIDE, HomeObject

# In `begins`, besides an activity's number or NONE for a step that ends the activity before.
# In `exertion`, it stands for the activity's own.
OWN = -2
DURING = -1  # In place of a task's number: the activity's `during` tasks go here.
NOTHING = 0  # The number of the part that has no task.
MENU_SIZE = 64

_MOMENT = 10  # Milliseconds.
_MOST_OBJECTS = 6  # That one word in a `during` task stands for.
_NEEDED_PROPERTY = {
    "open": "CAN_OPEN",
    "close": "CAN_OPEN",
    "switchon": "HAS_SWITCH",
    "switchoff": "HAS_SWITCH",
    "sit": "SITTABLE",
    "lie": "LIEABLE",
    "grab": "GRABBABLE",
}

_Row = tuple[float, ...]  # A STEP record. Plain tuples are much quicker to make than `Step`s.
_Slot = tuple[int, float, bool]  # A task, its chance, and whether it comes at the activity's end.


class StepTable:
    """Numbers each run of steps (a task) and each list of tasks (a part) on first use."""

    def __init__(self, household: Household) -> None:
        self._household, self._home = household, household.home
        self._random = stream(household.seed, "objects")
        self._known: dict[tuple[object, ...], int] = {}
        self._alternatives: dict[tuple[object, ...], list[int]] = {}
        self._steps, self._new_steps = np.empty(0, STEP), list[_Row]()
        self._tasks: list[tuple[int, int]] = []  # The first step of each, and how many.
        self._slots: list[_Slot] = []
        self._parts = [(0, 0, 0)]  # The first slot of each, how many, and its menu.
        self._menus, self._new_menus = np.zeros((1, MENU_SIZE), int), list[list[int]]()

    def arrays(self) -> tuple[Array, Array, Array, Array, Array]:
        """The steps, tasks, slots, parts and menus so far. A menu repeats tasks by weight."""
        self._steps = joined(self._steps, np.array(self._new_steps, STEP))
        new_menus = np.array(self._new_menus, int).reshape(-1, MENU_SIZE)
        self._menus = np.concatenate([self._menus, new_menus])
        self._new_steps, self._new_menus = [], []
        tables = (np.array(self._tasks), np.array(self._slots), np.array(self._parts))
        return self._steps, *tables, self._menus

    def activity(
        self, way: tuple[object, ...], recipe: Recipe, room: str, needed: Roles, turn: int
    ) -> int:
        """The part for a recipe, which `way` identifies. `turn` picks among objects of a kind."""
        roles = dict(needed)
        for task in (*recipe.begin, *recipe.end):
            for word in task.words:
                if word not in roles and (options := self._household.matching(room, word)):
                    roles[word] = options[turn % len(options)]
        key = (*way, room, *[thing.id for thing in roles.values()])
        if key not in self._known:
            self._known[key] = self._bind(recipe, room, roles)
        return self._known[key]

    def _bind(self, recipe: Recipe, room: str, roles: Roles) -> int:
        opening, closing = (
            [(n, task.chance, last) for task in tasks if (n := self._bound(task, room, roles)) >= 0]
            for tasks, last in ((recipe.begin, False), (recipe.end, True))
        )
        is_led_in = recipe.during or recipe.needs or any(chance == 1 for _, chance, _ in opening)
        if room != OUTSIDE and not is_led_in:
            opening.insert(0, (self._task([self._go_into(room)]), 1.0, False))
        return self._part(
            [*opening, (DURING, 1.0, False), *closing], self._menu(recipe, room, roles)
        )

    def light(self, room: str, is_on: bool) -> int:
        """The part that switches a room's light. Switching off belongs to the activity before."""
        key = ("light", room, is_on)
        if key not in self._known:
            verb, begins = (Verb.SWITCHON, OWN) if is_on else (Verb.SWITCHOFF, NONE)
            switches = self._household.matching(room, "lightswitch")[:1]
            steps = [_row(verb, self._index(o), begins, self._claim(room)) for o in switches]
            self._known[key] = self._single(steps)
        return self._known[key]

    def passage(
        self, start: str, end: str, shuts_door: bool, kept_shut: Collection[int], walk: int | None
    ) -> int:
        """The part for getting from one activity's room to the next one's.

        `kept_shut` has the ids of the doors that are shut after every passage. `walk` is OWN to
        count the walk as the next activity, and NONE as the one before.
        """
        if OUTSIDE in (start, end):
            return NOTHING
        if start == end:
            doors = [self._home.object(d.object) for d in self._home.way_in(end) * shuts_door]
            shut = [self._index(door) for door in doors if "CAN_OPEN" in door.properties]
            return self._single([_row(Verb.CLOSE, door, OWN, self._claim(end)) for door in shut])
        route, steps, room = self._household.routes[start][end], list[_Row](), start
        numbers = self._household.activity_index
        walking = numbers["move_between_rooms"] if walk is None else walk
        for number, doorway in enumerate(route):
            door, room = self._home.object(doorway.object), doorway.beyond(room)
            index, is_last = self._index(door), room == end
            closes = door.id in kept_shut or (is_last and shuts_door)
            verbs = [Verb.CROSS, Verb.CLOSE][: 1 + (closes and "CAN_OPEN" in door.properties)]
            claim = self._claim(end) if is_last else NONE
            if number == 0 and self._claim(start) != NONE and claim == NONE:
                # The bathroom is free once they are out of it.
                steps += [_row(verb, index, NONE, self._claim(start)) for verb in verbs]
            elif is_last:
                if not steps or steps[-1][1] != index:
                    steps.append(_row(Verb.WALK, index, walking))
                if claim != NONE or len(verbs) > 1:
                    steps += [_row(verb, index, OWN, claim) for verb in verbs]
            elif len(verbs) > 1:
                steps += [_row(verb, index, walking) for verb in verbs]
            rise = 0 if is_last else route[number + 1].storey - doorway.storey
            if rise and walk is None:
                climbing = numbers["go_upstairs" if rise > 0 else "go_downstairs"]
                top = self._home.object_index[route[number + 1].object]
                if not steps or steps[-1][1] != index:
                    steps.append(_row(Verb.WALK, index, walking))
                steps.append(_row(Verb.WALK, top, climbing, stairs=self._home.room_index[room]))
        return self._single(steps)

    def _menu(self, recipe: Recipe, room: str, roles: Roles) -> list[int]:
        offered = [
            (numbers, weight * task.chance)
            for task, weight in recipe.during.items()
            if (numbers := self._each_object(task, room, roles))
        ]
        if not offered:
            going = [self._go_into(room)] if recipe.during and room != OUTSIDE else []
            key = ("stay", room, len(going))
            if key not in self._known:
                staying = _row(Verb.STAY, NONE, OWN, self._claim(room), exertion=OWN)
                self._known[key] = self._task([*going, staying])
            return [self._known[key]] * MENU_SIZE
        menu: list[int] = []
        filled, scale = -0.5, MENU_SIZE / sum([weight for _, weight in offered])
        for numbers, weight in offered:
            filled += weight * scale
            count = math.ceil(filled) - len(menu)
            menu += (numbers * (count // len(numbers) + 1))[:count]
        return menu

    def _each_object(self, task: Task, room: str, roles: Roles) -> list[int]:
        """A `during` task, once for each of a few objects that its first unbound word can mean."""
        key = (task.key, room, *[roles[word].id if word in roles else NONE for word in task.words])
        if key not in self._alternatives:
            matching, choices = self._household.matching, [roles]
            if free := [w for w in task.words if w not in roles and w not in ("room", OUTSIDE)]:
                first = roles | {word: o for word in free for o in matching(room, word)[:1]}
                options = matching(room, free[0])
                options = self._random.sample(options, min(len(options), _MOST_OBJECTS))
                choices = [first | {free[0]: option} for option in options]
            numbers = [self._bound(task, room, choice) for choice in choices]
            self._alternatives[key] = [number for number in numbers if number != NONE]
        return self._alternatives[key]

    def _bound(self, task: Task, room: str, roles: Roles) -> int:
        """The number of a task done with these objects, or NONE if it cannot be."""
        key = (task.key, room, *[roles[word].id if word in roles else NONE for word in task.words])
        if key not in self._known:
            steps = self._steps_of(task, room, roles)
            self._known[key] = self._task(steps) if steps else NONE
        return self._known[key]

    def _go_into(self, room: str) -> _Row:
        goal = self._home.room_index[room]
        return _row(Verb.WALK, NONE, OWN, self._claim(room), room=goal, exertion=OWN)

    def _steps_of(self, task: Task, room: str, roles: Roles) -> list[_Row]:
        """Empty if the room lacks something that the task needs."""
        steps, claim = [], self._claim(room)
        for action in task.actions:
            exertion, goal = OWN if action.exertion is None else action.exertion, NONE
            if action.verb in ("walk", "run") and action.words[0] in ("room", OUTSIDE):
                goal = self._home.room_index[room if action.words[0] == "room" else OUTSIDE]
                moves = [(VERBS[action.verb], NONE, NONE, action.duration)]
            elif all(word in roles for word in action.words):
                moves = self._moves(action, [roles[word] for word in action.words])
            else:
                moves = []
            if not moves:
                return []
            for verb, target, onto, time in moves:
                # With a stay, the engine takes someone even to a cupboard that is open already.
                stay = max(time, _MOMENT) if verb == Verb.OPEN else time
                steps.append(_row(verb, target, OWN, claim, onto, goal, stay, exertion))
        return steps

    def _moves(self, action: Action, things: list[HomeObject]) -> list[tuple[Verb, int, int, int]]:
        """The verb, the two objects and the duration of each step of an action."""
        target, onto = [*map(self._index, things), NONE, NONE][:2]
        if action.verb == "use":
            on, off = (
                (Verb.SWITCHON, target, NONE, action.duration),
                (Verb.SWITCHOFF, target, NONE, 0),
            )
            return [on, off] if "HAS_SWITCH" in things[0].properties else []
        if action.verb not in ("fetch", "return"):
            needed = _NEEDED_PROPERTY.get(action.verb)
            is_possible = needed is None or needed in things[0].properties
            return [(VERBS[action.verb], target, onto, action.duration)] * is_possible
        item = things[0]
        if item.holder is None or "GRABBABLE" not in item.properties:
            return [(Verb.TOUCH, target, NONE, 0)]
        holder = self._home.object_index[item.holder]
        move = (Verb.GRAB, target, NONE, 0)
        if action.verb == "return":
            move = (Verb.PUTIN if item.inside else Verb.PUT, target, holder, 0)
        if item.inside and "CAN_OPEN" in self._home.objects[holder].properties:
            return [(Verb.OPEN, holder, NONE, 0), move, (Verb.CLOSE, holder, NONE, 0)]
        return [move]

    def _task(self, steps: list[_Row]) -> int:
        self._tasks.append((len(self._steps) + len(self._new_steps), len(steps)))
        self._new_steps += steps
        return len(self._tasks) - 1

    def _single(self, steps: list[_Row]) -> int:
        return self._part([(self._task(steps), 1.0, False)], None) if steps else NOTHING

    def _part(self, slots: Sequence[_Slot], menu: list[int] | None) -> int:
        self._new_menus += [menu] if menu else []
        number = len(self._menus) + len(self._new_menus) - 1 if menu else 0
        self._parts.append((len(self._slots), len(slots), number))
        self._slots += slots
        return len(self._parts) - 1

    def _claim(self, room: str) -> int:
        return self._household.private_rooms.get(room, NONE)

    def _index(self, thing: HomeObject) -> int:
        return self._home.object_index[thing.id]


def _row(
    verb: Verb,
    target: int,
    begins: int,
    claims: int = NONE,
    onto: int = NONE,
    room: int = NONE,
    duration: int = 0,
    exertion: float = NONE,
    stairs: int = NONE,
) -> _Row:
    return (int(verb), target, onto, room, 0, 0, duration, exertion, begins, stairs, claims, 0)
