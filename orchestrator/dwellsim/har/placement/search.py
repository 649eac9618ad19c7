"""Choosing the few sensors that best tell a home's activities apart."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path

import numpy as np

from dwellsim._base.compiled import Array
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

_log = logging.getLogger(__name__)
_SEARCHED, _HELD_OUT, _DAYS = 24, 8, 5  # Households, and the days of each.
# The effort of a whole search. Scoring n sensors costs about n, and estimating one more costs 1.
_WORK = 4000
_FIRST_WORK = 800  # More for the first few sensors, which the estimate judges worst.
_ROUNDS, _SWAP_WORK = 2, 130  # Each sensor is tried for a swap twice, or in a large set only a few.

_Score = Callable[[Sequence[int]], float]
_Estimate = Callable[[Sequence[int], Sequence[int]], Array]  # The score with each of some more.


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
    if not activities:
        _warn_of_unwatched(placement.home)
    return placement


def _warn_of_unwatched(home: Home) -> None:
    """The search scores only its own classifier, which may do as well without these."""
    watched = [home.object(sensor.object) for sensor in home.sensors if sensor.object is not None]
    wanted = {
        "the front door": any(thing.id == home.front_door.object for thing in watched),
        "a bed": any(thing.kind == "bed" for thing in watched),
    }
    if missing := " or ".join(name for name, is_watched in wanted.items() if not is_watched):
        _log.warning(
            "No sensor is on %s, which `check` and `recognize` lean on. To have one there, "
            "list it under the home's `sensors` and give --keep.",
            missing,
        )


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

    is_searched, is_even = samples.household < _SEARCHED, samples.household % 2 == 0
    even, odd, searched, held_out = map(
        samples.where, (is_searched & is_even, is_searched & ~is_even, is_searched, ~is_searched)
    )
    if any((part.label == len(classes)).all() for part in (even, odd, held_out)):
        raise InputError(f"{', '.join(classes)}: too rare in this home to place sensors for")
    kept_ones = list(range(len(trial), len(equipped.sensors)))
    folds = [NaiveBayes(even, odd, len(classes)), NaiveBayes(odd, even, len(classes))]

    def score(chosen: Sequence[int]) -> float:
        return float(np.nanmean([fold.f1([*kept_ones, *chosen]) for fold in folds]))

    def estimate(chosen: Sequence[int], additions: Sequence[int]) -> Array:
        by_fold = [fold.f1_with_each([*kept_ones, *chosen], additions) for fold in folds]
        return np.asarray(np.nanmean(by_fold, axis=(0, 2)))

    chosen = _search(score, estimate, len(options), budget, len(known))
    final = NaiveBayes(searched, held_out, len(classes))
    curve = [final.f1([*kept_ones, *chosen[:n]]) for n in range(budget + 1)]
    entries = []
    for number in chosen:
        home = add_sensors(home, [options[number]])
        entries.append(options[number].model_copy(update={"name": home.sensors[-1].name}))
    by_class = {name: float(f1) for name, f1 in zip(classes, curve[-1], strict=True) if f1 >= 0}
    return Placement(home, entries, [float(np.nanmean(f1)) for f1 in curve], by_class)


def _search(score: _Score, estimate: _Estimate, options: int, budget: int, kept: int) -> list[int]:
    """Add the best sensor in turn, then swap each of the first for any better one.

    Each choice estimates the most promising options quickly, and scores the best of those in full.
    """
    chosen: list[int] = []
    gains = np.full(options, np.inf)  # As last estimated. They seldom grow as sensors are added.
    swaps = min(_ROUNDS * budget, _SWAP_WORK // (kept + budget))
    share = _WORK // (budget + swaps) // 2

    def best_to_add(others: list[int], also: Sequence[int] = ()) -> int:
        size = kept + len(others) + 1
        work = share if also else max(share, _FIRST_WORK // size)
        free = [n for n in np.argsort(-gains, kind="stable").tolist() if n not in others]
        tried = free if np.isinf(gains).any() else free[:work]
        estimates = estimate(others, tried)
        gains[tried] = estimates - estimates.min()
        tried.sort(key=lambda number: -gains[number])
        shortlist = dict.fromkeys([*also, *tried[: max(work // size, 2)]])
        return max(shortlist, key=lambda number: score([*others, number]))

    for _ in range(budget):
        chosen.append(best_to_add(chosen))
    for turn in range(swaps):
        slot = turn % budget
        chosen[slot] = best_to_add([*chosen[:slot], *chosen[slot + 1 :]], also=[chosen[slot]])
    ordered: list[int] = []
    swapped = chosen[:swaps]  # The rest are still in the order of their use.
    while swapped:
        ordered.append(max(swapped, key=lambda number: score([*ordered, number])))
        swapped.remove(ordered[-1])
    return ordered + chosen[swaps:]
