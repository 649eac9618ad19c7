"""Simulated households to pretrain on, each fitted with every sensor that anyone might choose."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from random import Random
from typing import NamedTuple

import numpy as np

from dwellsim._base.clock import DAY_SECONDS, SECOND, WEEKDAYS
from dwellsim._base.compiled import Array
from dwellsim._base.randomness import key, stream
from dwellsim.har.description import sensor_row
from dwellsim.har.periods import SensorRow, changes_of
from dwellsim.har.recognizer.augmentation import random_faults, random_habits
from dwellsim.home.generator import generate_home
from dwellsim.home.model import OUTSIDE, Home, Sensor
from dwellsim.sensors.events import IS_ACTIVE
from dwellsim.sensors.layouts import corner_sensors, install, spot_over, spot_sensor
from dwellsim.sensors.settings import SensorSettings
from dwellsim.simulation.episode import simulate_episode

_RESIDENTS = {1: 0.62, 2: 0.31, 3: 0.05, 4: 0.02}  # And the shares of households.
_DAYS = (3, 4, 6, 8)
_KINDS = ("motion", "door", "device", "pressure", "light", "remote")
_SHARED_ROOMS = ("hall", "entrance", "stairs", "livingroom", "studio", "diningroom")


class Household(NamedTuple):
    sensors: list[SensorRow]  # Rooms go by their kind.
    changes: list[Array]
    seconds: int
    activities: list[Array]  # For each resident, rows of start, end and activity.
    activity_names: Sequence[str]


def simulate_household(seed: int, number: int) -> Household:
    seed = key(seed, "pretraining", number) % 2**63
    random = stream(seed, "household")
    residents, days = (
        random.choices(*zip(*_RESIDENTS.items(), strict=True))[0],
        random.choice(_DAYS),
    )
    home = SensorSettings(sensor_kinds=_KINDS).fit(_plan(seed, residents, random))
    home = _with_own_sensitivities(install(home, _unusual_sensors(home, random)), random)
    faults = random_faults(min(random.lognormvariate(-0.25, 0.8), 5))
    faults |= {"pet": 0} if random.random() < 0.65 else {}
    visitors = [_visitor(random)] if random.random() < 0.1 else []
    _, trace, events, _ = simulate_episode(
        home, residents, days, seed, faults=faults, visitors=visitors, **random_habits(random)
    )
    events = events.take(events["sensor"].argsort(kind="stable"))
    cuts = events["sensor"].searchsorted(np.arange(1, len(home.sensors)))
    times, are_on = (
        np.split(events["time"] / SECOND, cuts),
        np.split(IS_ACTIVE[events["value"]], cuts),
    )
    changes = [
        changes_of(own, is_on, sensor.kind, days * DAY_SECONDS).astype(np.float32)
        for own, is_on, sensor in zip(times, are_on, home.sensors, strict=True)
    ]
    rows = trace.activities
    spans = np.column_stack([rows["start"] / SECOND, rows["end"] / SECOND, rows["activity"]])
    return Household(
        [_row(home, sensor) for sensor in home.sensors],
        changes,
        days * DAY_SECONDS,
        [spans[rows["resident"] == resident].astype(np.float32) for resident in range(residents)],
        trace.activity_names,
    )


def _plan(seed: int, residents: int, random: Random) -> Home:
    """Bathrooms without a toilet are common in Europe and Japan, and rare among generated plans."""
    for attempt in range(12 if random.random() < 0.3 else 1):
        home = generate_home(key(seed, "plan", attempt), None, residents)
        if not any(home.room(toilet.room).kind == "bathroom" for toilet in home.find("toilet")):
            break
    return home


def _visitor(random: Random) -> dict[str, object]:
    return {
        "role": random.choice(["carer", "cleaner", "family"]),
        "at": f"{random.randint(8, 19)}:00",
        "days": random.sample(WEEKDAYS, random.choice([1, 2, 7])),
        "minutes": random.uniform(20, 150),
    }


def _unusual_sensors(home: Home, random: Random) -> Iterator[Sensor]:
    """Those that the standard layouts lack."""
    for thing in home.objects:
        if thing.kind in ("toilet", "stall", "bathtub", "stove", "sink"):
            reach, hold = random.uniform(0.45, 0.9), random.uniform(0.5, 5)
            yield replace(spot_over(home, thing), kind="proximity", range=reach, hold=hold)
        if thing.kind in ("stall", "bathtub"):
            yield spot_over(home, thing)
        if thing.kind == "toilet":
            yield Sensor("", "pressure", thing.room, thing.centre, thing.id)
    for doorway in home.doorways:
        if (room := random.choice(doorway.rooms)) != OUTSIDE and random.random() < 0.6:
            above = spot_sensor(home.room(room), *doorway.beside(room, 0.3))
            yield replace(above, object=doorway.object, range=0.7)
    for own in home.rooms:
        if own.kind in ("hall", "entrance", "toilet"):
            yield corner_sensors(home, own)[0]


def _with_own_sensitivities(home: Home, random: Random) -> Home:
    usual = random.lognormvariate(-0.3, 0.6)
    sensors = (
        replace(
            sensor,
            sensitivity=sensor.sensitivity * usual * random.lognormvariate(0, 0.6),
            walking_sensitivity=sensor.sensitivity * random.lognormvariate(0, 0.4),
        )
        if sensor.kind == "motion"
        else sensor
        for sensor in home.sensors
    )
    return replace(home, sensors=tuple(sensors))


def _row(home: Home, sensor: Sensor) -> SensorRow:
    """People name a door after the more private of its rooms."""
    row = sensor_row(home, sensor)
    sides = next((d.rooms for d in home.doorways if d.object == sensor.object), [sensor.room])
    kinds = [home.room(room).kind for room in sides if room != OUTSIDE]
    if row.place in ("door", "doorjamb") and sensor.kind == "door":
        order = [*_SHARED_ROOMS, "kitchen", "bedroom"]
        return row._replace(room=max(kinds, key=lambda kind: [*order, kind].index(kind)))
    return row._replace(room=home.room(sensor.room).kind)
