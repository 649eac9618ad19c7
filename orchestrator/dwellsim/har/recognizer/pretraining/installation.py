"""Domain randomisation: which sensors are installed, and how they are described."""

import numpy as np
from numpy.random import Generator

from dwellsim._base.clock import DAY_SECONDS
from dwellsim._base.compiled import Array
from dwellsim.har.periods import SensorRow
from dwellsim.har.recognizer.augmentation import reported
from dwellsim.har.recognizer.pretraining.households import Household

_FEWEST = 5
# How readily each sort of sensor is fitted, in the styles of installation that are usual. `area`
# is a motion sensor that watches a whole room.
_SORTS = ("area", "motion", "door", "device", "pressure", "proximity", "remote", "light")
_STYLES = {  # The share of homes, and how much homes of that style differ.
    (3.0, 2.50, 0.10, 0.01, 0.01, 0.01, 0.01, 0.30): (0.23, 0.6),  # Ceiling sensors everywhere.
    (3.0, 0.10, 0.15, 0.15, 0.15, 0.01, 0.01, 0.01): (0.15, 0.6),  # One in each room.
    (0.12, 0.01, 1.0, 0.30, 0.25, 0.10, 0.01, 0.01): (0.24, 0.6),  # Mostly contacts.
    (0.25, 0.15, 0.4, 0.40, 1.00, 0.70, 0.50, 0.01): (0.23, 0.6),  # On what people use.
    (0.25,) * 8: (0.15, 1.3),
}
_FAVOURITES = {
    **dict.fromkeys(("fridge", "bed", "toilet"), 3.0),
    **dict.fromkeys(("sofa", "tv", "door"), 2.5),
    **dict.fromkeys(("stove", "microwave", "stall", "shower"), 1.5),
    **dict.fromkeys(("computer", "chair", "faucet", "tablelamp", "coffeemaker", "cabinet"), 0.5),
    **dict.fromkeys(("nightstand", "garbagecan", "radio"), 0.2),
    "front door": 4.0,
}
# Other names that people give a room, and how often.
_ALSO_CALLED = {
    "toilet": ("bathroom", 0.4),
    "diningroom": ("livingroom", 0.5),
    "office": ("livingroom", 0.3),
    "entrance": ("hall", 0.5),
    "hall": ("entrance", 0.2),
    "studio": ("livingroom", 0.8),
    "laundry": ("kitchen", 0.3),
}


def installed(household: Household, random: Generator) -> tuple[list[SensorRow], list[Array]]:
    """A table of some of the household's sensors, and their changes."""
    chosen = _chosen(household, random)
    sensors = [household.sensors[number] for number in chosen]
    changes = [household.changes[number].astype(float) for number in chosen]
    changes = reported(sensors, changes, 0, household.seconds, random)
    are_dead = random.random(len(sensors)) < [
        0.09 if s.place == "front door" else 0.02 for s in sensors
    ]
    changes = [own[:0] if is_dead else own for own, is_dead in zip(changes, are_dead, strict=True)]
    rooms = {
        room: name for room, (name, chance) in _ALSO_CALLED.items() if random.random() < chance
    }
    vagueness = random.choice([0, 0.15, 0.6, 1], p=[0.4, 0.3, 0.15, 0.15])
    return [_described(sensor, rooms, vagueness, random) for sensor in sensors], changes


def _chosen(household: Household, random: Generator) -> Array:
    style = list(_STYLES)[random.choice(len(_STYLES), p=[share for share, _ in _STYLES.values()])]
    rates = dict(
        zip(_SORTS, style * random.lognormal(0, _STYLES[style][1], len(style)), strict=True)
    )

    # Nobody fits a sensor that is hardly ever set off.
    budget, fewest_changes = random.lognormal(-0.45, 0.75), 1.5 * household.seconds / DAY_SECONDS

    def rate(sensor: SensorRow, changes: Array) -> float:
        if sensor.place == "front door" and sensor.kind == "door":
            return 2.3
        sort = "area" if sensor.kind == "motion" and not sensor.place else sensor.kind
        usual = budget * rates[sort] * _FAVOURITES.get(sensor.place, 1)
        usual *= 1 if len(changes) > fewest_changes else 0.2
        return float(usual * (2 if sensor.room in ("bathroom", "toilet") else 1))

    weights = np.array(list(map(rate, household.sensors, household.changes)))
    chosen = np.flatnonzero(random.exponential(size=len(weights)) < weights)
    if len(chosen) >= _FEWEST:
        return chosen
    return np.union1d(chosen, random.choice(len(weights), _FEWEST, False, weights / weights.sum()))


def _described(
    sensor: SensorRow, rooms: dict[str, str], vagueness: float, random: Generator
) -> SensorRow:
    """As an installer might have noted it: vaguely, and now and then wrongly."""
    name, kind, room, place = sensor
    draws = random.random(6)
    if draws[0] < (vagueness if kind == "motion" else 0.04):
        place = ""
    if (
        place in ("bed", "sofa")
        and room in ("studio", "livingroom")
        and draws[1] < (0.5 if place == "bed" else 0.03)
    ):
        place = "sofa bed"
    if place.endswith(" door") and draws[1] < 0.12:
        place = "door"
    if draws[2] < (0.35 if place in ("faucet", "shower", "toilet", "stall") else 0.03):
        kind = str(random.choice(["motion", "door", "device", "other"], p=[0.32, 0.32, 0.32, 0.04]))
    if place in ("microwave", "dishwasher", "washingmachine", "stove") and draws[3] < 0.25:
        kind = "device"
    room = rooms.get(room, room)
    if room in ("bathroom", "toilet") and place == "door" and draws[4] < 0.2:
        room = "toilet" if room == "bathroom" else "bathroom"
    if draws[5] < 0.03:
        room = str(random.choice(["", "", "", "hall", "livingroom", "kitchen", "bedroom"]))
    return SensorRow(name, kind, room, place)
