"""The rare events that are written as steps: something left on, and a visitor."""

from random import Random

import numpy as np

from dwellsim._base.clock import DAY, MINUTE, SECOND
from dwellsim._base.compiled import Array
from dwellsim.engine.script import NONE, STEP, Step, Verb
from dwellsim.home.model import OUTSIDE, Home, Room

_TALKING = 0.06  # Exertion.


def leave_on(
    steps: Array, chances: Array, length: float, before: Array, mark: int, random: Random
) -> Array:
    """Skip one switching off, and have the resident see to it no sooner than `length` later.

    `steps` are one resident's. `chances` marks those that might be skipped, and `before` those
    ahead of which the resident might notice. Both ends get `mark` as their line.
    """
    is_switch = (steps["verb"] == Verb.SWITCHON) | (steps["verb"] == Verb.SWITCHOFF)
    options = np.flatnonzero(chances & (steps["verb"] == Verb.SWITCHOFF)).tolist()
    random.shuffle(options)
    options.sort(key=lambda index: steps["start"][index] // DAY)  # The first day that has any.
    for first in options:
        target, time = steps["target"][first], steps["start"][first]
        own = np.flatnonzero(is_switch & (steps["target"] == target))
        earlier, marked = own[own < first], steps["line"][first:] < 0
        is_left_already = (steps["target"][first:][marked] == target).any()
        if not len(earlier) or steps["verb"][earlier[-1]] != Verb.SWITCHON or is_left_already:
            continue
        later = np.flatnonzero(before & (steps["start"] >= time + length))
        last = later[0] if len(later) else len(steps)
        skipped = own[(own >= first) & (own < last) & (steps["verb"][own] == Verb.SWITCHOFF)]
        steps["verb"][skipped], steps["line"][first] = Verb.STAY, mark
        start = steps["start"][min(last, len(steps) - 1)]
        off = Step(Verb.SWITCHOFF, target, resident=steps["resident"][0], start=start, line=mark)
        return np.insert(steps, last, np.array([tuple(off)], STEP))
    return steps


def reception_room(home: Home) -> Room:
    """Where a visitor is received."""
    best = ("livingroom", "studio", "diningroom", "kitchen")
    return min(home.rooms, key=lambda r: best.index(r.kind) if r.kind in best else len(best))


def visit(home: Home, visitor: int, span: tuple[float, float], random: Random) -> list[Step]:
    """They let themselves in, sit, get up now and then, and go."""
    door, room = home.object_index[home.front_door.object], reception_room(home)
    things = [o for o in home.contents[room.name] if "SITTABLE" in o.properties]
    rooms = [home.room_index[r.name] for r in home.rooms if r.kind in ("kitchen", room.kind)]
    settle = Step(Verb.WALK, room=home.room_index[room.name], exertion=_TALKING)
    if things:
        settle = Step(Verb.SIT, home.object_index[random.choice(things).id], exertion=_TALKING)
    time, end = span
    steps = [
        Step(Verb.OPEN, door, start=int(time), duration=8 * SECOND, begins=0),
        Step(Verb.CROSS, door, duration=3 * SECOND),
        Step(Verb.CLOSE, door),
        settle,
    ]
    while (time := time + random.uniform(10, 40) * MINUTE) < end - 2 * MINUTE:
        stroll = Step(Verb.WALK, room=random.choice(rooms), start=int(time), duration=MINUTE)
        steps += [stroll, settle]
    steps += [
        Step(Verb.OPEN, door, start=int(end), duration=8 * SECOND),
        Step(Verb.WALK, NONE, room=home.room_index[OUTSIDE]),
        Step(Verb.CLOSE, door),
    ]
    return [step._replace(resident=visitor) for step in steps]
