"""The rare event that is an edit to steps: something left on."""

from random import Random

import numpy as np

from dwellsim._base.clock import DAY
from dwellsim._base.compiled import Array
from dwellsim.engine.script import STEP, Step, Verb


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
