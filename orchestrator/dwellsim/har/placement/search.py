"""Choosing the few sensors that best tell a home's activities apart."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path

import numpy as np

from dwellsim._base.errors import InputError
from dwellsim._base.files import writing
from dwellsim._base.yamlfile import split_names
from dwellsim.behaviour.persona import Persona
from dwellsim.har.placement.candidates import candidates
from dwellsim.har.placement.naive_bayes import NaiveBayes
from dwellsim.har.placement.output import write_home
from dwellsim.har.placement.samples import Classes, classes_of, draw_samples
from dwellsim.home.model import Home
from dwellsim.sensors.kinds import reports_numbers
from dwellsim.sensors.settings import STANDARD_KINDS, SensorEntry, add_sensors, sensor_for
from dwellsim.simulation.config import load_config
from dwellsim.simulation.homefile import load_home
from dwellsim.simulation.scenario import Scenario

MOST_SENSORS = 40  # Chosen and kept together.

_SEARCHED, _HELD_OUT, _DAYS = 24, 8, 5  # Households, and the days of each.
_WORK = 900  # Sensors scored in choosing one: a trial of n sensors costs about n.
_ROUNDS = 2

_Score = Callable[[Sequence[int]], float]


@dataclass(frozen=True)
class Placement:
    home: Home  # With the sensors installed.
    sensors: list[SensorEntry]  # The new ones, most useful first.
    # In per cent, on households that the search never saw: with none, then as each is added.
    macro_f1: list[float]
    by_class: dict[str, float]


def place(
    home: Home | str | PathLike[str],
    budget: int,
    activities: str | Sequence[str] = (),
    kinds: str | Sequence[str] = STANDARD_KINDS,
    residents: int | Sequence[Persona] | None = None,
    seed: int = 0,
    *,
    keep: bool = True,
    out: str | PathLike[str] | None = None,
) -> Placement:
    """Choose the sensors that best tell a home's activities apart.

    Args:
        home: A `Home` or its file.
        budget: How many sensors to add. A home may have 40 in all.
        activities: Those that matter: names, patterns such as "cook_*", or groups such as
            "sleeping". By default eight groups.
        kinds: The on-off kinds of sensor to choose from.
        residents: How many, or who they are. By default those of the file, or one.
        seed: For the households that are simulated to judge the sensors.
        keep: Whether the sensors that the home has stay. Otherwise they are replaced.
        out: A YAML file to write: the home's own file, with the new sensors in it.

    Returns:
        The chosen `sensors`, most useful first, the `home` with them installed, `macro_f1` before
        any and as each is added, and the final F1 `by_class`.

    Example:
        >>> placement = dwellsim.place("configs/homes/flat.yaml", 3)  # doctest: +SKIP
        >>> dataset = dwellsim.simulate(home=placement.home)  # doctest: +SKIP
    """
    if out and (isinstance(home, Home) or Path(out).suffix.lower() not in (".yaml", ".yml")):
        raise InputError("--out must end in .yaml, and needs a home that is given as a file", out)
    with writing(out, reads=[home]):
        people = Scenario(load_config(home=home, residents=residents, seed=seed)).residents
        start = load_home(home) if keep else replace(load_home(home), sensors=())
        kinds = [kind.lower() for kind in split_names(kinds)]
        placement = _choose(start, budget, classes_of(split_names(activities)), kinds, people, seed)
        if out and not isinstance(home, Home):
            write_home(Path(home), Path(out), placement.sensors, keep, people if residents else ())
    return placement


def _choose(
    home: Home,
    budget: int,
    classes: Classes,
    kinds: Sequence[str],
    residents: Sequence[Persona],
    seed: int,
) -> Placement:
    if not 1 <= budget <= MOST_SENSORS - len(home.sensors):
        kept = f", less the {len(home.sensors)} kept" if home.sensors else ""
        raise InputError(f"the budget is from 1 to {MOST_SENSORS} sensors{kept}, not {budget}")
    options = candidates(replace(home, sensors=()), kinds)
    if budget > len(options):
        raise InputError(f"this home has only {len(options)} place(s) for {', '.join(kinds)}")
    trial = [replace(sensor_for(home, entry), name=f"?{n}") for n, entry in enumerate(options)]
    known = [sensor for sensor in home.sensors if not reports_numbers(sensor)]
    equipped = replace(home, sensors=(*trial, *known))
    samples = draw_samples(equipped, residents, classes, _SEARCHED + _HELD_OUT, _DAYS, seed)

    is_searched = samples.household < _SEARCHED
    searched, held_out = np.flatnonzero(is_searched), np.flatnonzero(~is_searched)
    even, odd = [searched[samples.household[searched] % 2 == half] for half in (0, 1)]
    if any((samples.label[rows] == len(classes)).all() for rows in (even, odd, held_out)):
        raise InputError(f"{', '.join(classes)}: too rare in this home to place sensors for")
    classifier, kept_ones = (
        NaiveBayes(samples, len(classes)),
        list(range(len(trial), len(equipped.sensors))),
    )

    def score(chosen: Sequence[int]) -> float:
        return float(np.nanmean(classifier.f1([*kept_ones, *chosen], (even, odd), (odd, even))))

    chosen = _search(score, len(options), budget, len(known))
    curve = [
        classifier.f1([*kept_ones, *chosen[:n]], (searched, held_out))[0] for n in range(budget + 1)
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
    gains = np.full(options, np.inf)  # As last scored. They seldom grow as sensors are added.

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
