"""Choosing the few sensors that best tell a home's activities apart."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from os import PathLike

import numpy as np

from dwellsim._base.errors import InputError
from dwellsim._base.yamlfile import split_names
from dwellsim.behaviour.persona import Persona
from dwellsim.har.placement.candidates import candidates
from dwellsim.har.placement.judge import Judge
from dwellsim.har.placement.moments import classes_of, sample
from dwellsim.home.model import Home
from dwellsim.sensors.kinds import reports_numbers
from dwellsim.sensors.settings import STANDARD_KINDS, SensorEntry, add_sensors, sensor_for
from dwellsim.simulation.homefile import load_home

MOST_SENSORS = 40  # Chosen and kept together.

_SEARCHED, _HELD_OUT, _DAYS = 24, 8, 5  # Households, and the days of each.
_WORK = 900  # Sensors judged in choosing one: a trial of n sensors costs about n.
_ROUNDS = 2

_Score = Callable[[Sequence[int]], float]


@dataclass(frozen=True)
class Placement:
    home: Home  # With the sensors installed.
    sensors: list[SensorEntry]  # The new ones, most useful first.
    # Macro-F1 on households that the search never saw: without any of them, then as each is added.
    macro_f1: list[float]
    by_class: dict[str, float]


def place(
    home: Home | str | PathLike[str],
    budget: int,
    activities: str | Sequence[str] = (),
    kinds: str | Sequence[str] = STANDARD_KINDS,
    residents: int | Sequence[Persona] = 1,
    seed: int = 0,
) -> Placement:
    """Add `budget` sensors to any that the home has. `activities` are by default all GROUPS."""
    home, kinds = load_home(home), [kind.lower() for kind in split_names(kinds)]
    if not 1 <= budget <= MOST_SENSORS - len(home.sensors):
        kept = f", less the {len(home.sensors)} kept" if home.sensors else ""
        raise InputError(f"the budget is from 1 to {MOST_SENSORS} sensors{kept}, not {budget}")
    classes = classes_of(split_names(activities))
    options = candidates(replace(home, sensors=()), kinds)
    if budget > len(options):
        raise InputError(f"this home has only {len(options)} place(s) for {', '.join(kinds)}")
    trial = [replace(sensor_for(home, entry), name=f"?{n}") for n, entry in enumerate(options)]
    known = [sensor for sensor in home.sensors if not reports_numbers(sensor)]
    crowded = replace(home, sensors=(*trial, *known))
    moments = sample(crowded, residents, classes, _SEARCHED + _HELD_OUT, _DAYS, seed)

    is_searched = moments.household < _SEARCHED
    searched, held_out = np.flatnonzero(is_searched), np.flatnonzero(~is_searched)
    even, odd = [searched[moments.household[searched] % 2 == half] for half in (0, 1)]
    if any((moments.label[rows] == len(classes)).all() for rows in (even, odd, held_out)):
        raise InputError(f"{', '.join(classes)}: too rare in this home to place sensors for")
    judge, kept_ones = Judge(moments, len(classes)), list(range(len(trial), len(crowded.sensors)))

    def score(chosen: Sequence[int]) -> float:
        return float(np.nanmean(judge.f1([*kept_ones, *chosen], (even, odd), (odd, even))))

    chosen = _search(score, len(options), budget, len(known))
    curve = [
        judge.f1([*kept_ones, *chosen[:n]], (searched, held_out))[0] for n in range(budget + 1)
    ]
    entries = []
    for number in chosen:
        home = add_sensors(home, [options[number]])
        entries.append(options[number].model_copy(update={"name": home.sensors[-1].name}))
    by_class = {name: float(f1) for name, f1 in zip(classes, curve[-1], strict=True) if f1 >= 0}
    return Placement(home, entries, [float(np.nanmean(f1)) for f1 in curve], by_class)


def _search(score: _Score, options: int, budget: int, kept: int) -> list[int]:
    """Add the best sensor in turn, then swap each for any better one, then order them."""
    chosen: list[int] = []
    gains = np.full(options, np.inf)  # As last judged. They seldom grow as sensors are added.

    def best_to_add(others: list[int], also: Sequence[int] = ()) -> int:
        free = [n for n in np.argsort(-gains, kind="stable").tolist() if n not in others]
        count = len(free) if np.isinf(gains).any() else max(_WORK // (kept + len(others) + 1), 8)
        tried, before = list(dict.fromkeys([*also, *free[:count]])), score(others)
        gains[tried] = [score([*others, number]) - before for number in tried]
        return max(tried, key=gains.__getitem__)

    for _ in range(budget):
        chosen.append(best_to_add(chosen))
    for turn in range(min(_ROUNDS * budget, _WORK // 40)):
        slot = turn % budget
        chosen[slot] = best_to_add([*chosen[:slot], *chosen[slot + 1 :]], also=[chosen[slot]])
    ordered: list[int] = []
    while chosen:
        ordered.append(max(chosen, key=lambda number: score([*ordered, number])))
        chosen.remove(ordered[-1])
    return ordered
