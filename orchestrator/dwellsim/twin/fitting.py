"""Adjusting a twin's numbers until what it simulates looks like the recording.

A round simulates the twin, and works out how each spot was used there and in the recording. Each
number is then multiplied by the ratio of the real to the simulated use that it answers for.
"""

import math
from collections.abc import Iterable
from itertools import compress

import numpy as np

from dwellsim._base.clock import SECOND
from dwellsim._base.compiled import Array
from dwellsim.home.model import OUTSIDE, Home
from dwellsim.sensors.events import IS_ACTIVE, NUMBER
from dwellsim.sensors.kinds import KINDS
from dwellsim.sensors.pir import LONGEST_DELAY
from dwellsim.sensors.settings import add_sensors
from dwellsim.simulation.episode import simulate_episode
from dwellsim.simulation.homefile import HomeFile
from dwellsim.twin.firings import Firings
from dwellsim.twin.floor_plan import Entry
from dwellsim.twin.ratios import LEEWAY, Limits, Ratios
from dwellsim.twin.sensors import USUAL_CHANCE, WITH_HOLDS
from dwellsim.twin.spots import SEATS, Spot, spots_of, true_spots
from dwellsim.twin.symbols import Symbols
from dwellsim.twin.whereabouts import Whereabouts

# The share of each difference that a round corrects. The last ones average out each other's luck.
_STEPS = (1, 0.9, 0.9, 0.9, 0.8, 0.7, 0.5, 0.4)
_LATE = 4  # From this round on, each sensor's total counts as well.
_FIRINGS_A_ROUND = 30_000
_UNTIMED_DAYS = 14  # That a round simulates, if the recording has no times.
_CHANCES = (0.0001, 1.5)  # Above 1, even the smallest movements are noticed.
_NEW_CHANCE = 0.05
_MINOR = 0.01  # Of a sensor's firings. A spot with fewer is left out of its `sees`.
_MOVEMENTS = {"liveliness": (0.4, 4), "fidgeting": (0.05, 20), "restlessness": (0.05, 20)}


def fit(twin: Entry, home: Home, real: Firings) -> list[float]:
    """Change the numbers in the keys of a home file. `home` is its plan, without the sensors.

    Return, for each sensor, its real rate over the twin's in the last round.
    """
    spots, outlines, entries = spots_of(home), twin["residents"], twin["sensors"]
    habits: Entry = dict.fromkeys(_MOVEMENTS, 1.0)
    habits |= {} if real.has_times else {"outings": 1.5, "outing_minutes": 100}
    in_reach = _in_reach(home, spots, real, len(outlines))
    whereabouts = Whereabouts(spots, real, in_reach)
    keys = [[spot.seen_from(entry["room"]) for spot in spots] for entry in entries]
    for number, step in enumerate(_STEPS):
        # Sensors cannot tell who set them off, so every resident gets the fitted habits.
        twin["residents"] = [_with_habits(outline, habits) for outline in outlines]
        simulated, symbols, truth = _simulate(twin, home, real, seed=number)
        real_use = whereabouts.learn(symbols, truth, iterations=3 if number else 20)
        # The model's mistakes cancel out if both sides are decoded, once they are enough alike.
        use = whereabouts.usage(symbols, truth if number < 2 else None)
        ratios = Ratios(spots, (real, simulated), (real_use, use))
        fired = [dict(zip(*own, strict=True)) for own in zip(keys, real_use.firings.T, strict=True)]
        for (*section, key), ratio, limits in ratios.of_habits(home) if number else ():
            holder = habits.setdefault(section[0], {}) if section else habits
            _scale(holder, key, ratio, step, limits)
        for sensor, entry in enumerate(entries):
            at_spots = dict(zip(keys[sensor], ratios.at_spots[:, sensor], strict=True))
            total, sees = ratios.of_firings([sensor]), entry.get("sees", {})
            # One that is named after an object sees more only if that cannot explain its rate.
            may_see_more = len(sees) > 1 or (max(sees.values(), default=0) > 1 and total > LEEWAY)
            if may_see_more and 0 < number < len(_STEPS) - 2:
                is_missed = in_reach[sensor] & (ratios.at_spots[:, sensor] > 2)
                _widen(sees, compress(keys[sensor], is_missed), fired[sensor])
            _adjust(entry, at_spots, total, step, is_late=number >= _LATE, has_times=real.has_times)
            if times := entry.get("recoveries"):
                factor = ratios.of_short_pauses(sensor) ** step
                times[1:] = [min(max(time * factor, times[0]), 20) for time in times[1:]]
        _trade_with_movement(habits, entries, fired)
    twin["residents"] = [_with_habits(outline, habits) for outline in outlines]
    for entry, counts in zip(entries, fired, strict=True):
        _leave_out_trifles(entry, counts)
    return [ratios.of_firings([sensor]) for sensor in range(len(entries))]


def _with_habits(outline: Entry, habits: Entry) -> Entry:
    return outline | habits | {"likes": habits.get("likes", {}) | outline.get("likes", {})}


def _simulate(twin: Entry, home: Home, real: Firings, seed: int) -> tuple[Firings, Symbols, Array]:
    """The twin's firings and symbols, and the true spot of each symbol."""
    weeks = _FIRINGS_A_ROUND * real.days / (7 * len(real.sensor))
    days = 7 * min(max(round(weeks), 2), 6) if real.has_times else _UNTIMED_DAYS
    # What differs between days averages out, so here it would only be noise.
    even = [entry | {"patchiness": None} for entry in twin["sensors"]]
    first, *others = twin["residents"]
    first = first | {"pet_roams": [np.mean(first.get("pet_roams") or 0)]}
    contents = HomeFile.model_validate(twin | {"sensors": even, "residents": [first, *others]})
    home = add_sensors(home, contents.sensors)
    _, trace, events, _ = simulate_episode(home, contents.residents or 1, days, seed)
    events = events[events["value"] < NUMBER]
    times = events["time"] / SECOND if real.has_times else None
    firings = Firings(real.sensors, events["sensor"].astype(int), IS_ACTIVE[events["value"]], times)
    symbols = Symbols.of(firings)
    moments = symbols.times * SECOND if real.has_times else events["time"][symbols.event]
    residents = events["resident"][symbols.event].clip(0)
    return firings, symbols, true_spots(home, trace.spans, residents, moments - LONGEST_DELAY / 2)


def _in_reach(home: Home, spots: list[Spot], real: Firings, residents: int) -> Array:
    """For each sensor, which spots it may see. In a room with no sensor, it may see only walks."""
    is_seen = [
        room in real.rooms or (place == "walking" and room != OUTSIDE) for room, place in spots
    ]
    next_door = ({r for way in home.doorways_of[s.room] for r in way.rooms} for s in real.sensors)
    is_near = np.array([[spot.room in rooms for spot in spots] for rooms in next_door])
    # The plan may lack a door, so walks further off count too. But with housemates, far rooms take
    # turns without any sensor seeing from one into the other.
    is_lone_walk = [residents == 1 and spot.place == "walking" for spot in spots]
    return np.asarray((is_near | is_lone_walk) & is_seen)


def _widen(sees: Entry, keys: Iterable[str], fired: dict[str, float]) -> None:
    """Add those of the spots at which the real sensor plainly fires."""
    least = 20 + 2 * _MINOR * sum(fired.values())
    sees |= {key: _NEW_CHANCE for key in keys if key not in sees and fired[key] > least}


def _adjust(
    entry: Entry, at_spots: Entry, total: float, step: float, *, is_late: bool, has_times: bool
) -> None:
    """`at_spots` and `total` are the ratios of the sensor's firings."""
    if sees := entry.get("sees"):
        excess = total / min(max(total, 1 / LEEWAY), LEEWAY) if is_late and has_times else 1
        for key in sees:
            ratio = at_spots[key] * excess if len(sees) > 1 and key in at_spots else total
            _scale(sees, key, ratio, step, _CHANCES)
    # A mat's rate follows from habits, so those are settled first.
    elif not KINDS[entry["kind"]].measures and (is_late or entry["kind"] != "pressure"):
        _scale(entry, "sensitivity", total, step, (0.001, 50))


def _scale(holder: Entry, key: str, ratio: float, step: float, limits: Limits) -> None:
    value = holder.get(key, 1.0) * min(max(ratio, 0.1), 6) ** step
    holder[key] = float(min(max(value, limits[0]), limits[1]))


def _trade_with_movement(habits: Entry, entries: list[Entry], fired: list[Entry]) -> None:
    """Let the residents move more or less, until the busiest sensors have the usual chance."""
    usual = USUAL_CHANCE * (WITH_HOLDS if any("holds" in entry for entry in entries) else 1)
    more: dict[str, float] = {}
    for movement, (least, most) in _MOVEMENTS.items():
        views = [
            (entry["sees"], key, counts.get(key, sum(counts.values())))
            for entry, counts in zip(entries, fired, strict=True)
            for key in entry.get("sees", ())
            if _movement(key.split()[0]) == movement
        ]
        chances = [sees[key] / usual for sees, key, _ in views]
        weights = [(1 + count) ** 2 for *_, count in views]
        wanted = math.sqrt(np.average(chances, weights=weights)) if views else 1
        carried = more.get("liveliness", 1)  # Liveliness scales the other two as well.
        before = habits[movement]
        habits[movement] = min(max(before * wanted / carried, least), most)
        more[movement] = habits[movement] / before * carried
        for sees, key, _ in views:
            sees[key] = min(max(sees[key] / more[movement], _CHANCES[0]), _CHANCES[1])


def _movement(place: str) -> str | None:
    """The residents' key that scales how much they move there."""
    special = {"walking": None, "bed": "restlessness"} | dict.fromkeys(SEATS, "fidgeting")
    return special.get(place, "liveliness")


def _leave_out_trifles(entry: Entry, fired: dict[str, float]) -> None:
    if sees := entry.get("sees"):
        least = _MINOR * sum(fired.values())
        matters = (key for key in sees if fired.get(key, least) >= least)
        entry["sees"] = {key: sees[key] for key in matters if sees[key] > 2 * _CHANCES[0]} or sees
    if abs(entry.get("sensitivity", 0) - 1) < 0.08:
        del entry["sensitivity"]
