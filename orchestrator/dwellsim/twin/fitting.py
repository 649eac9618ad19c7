"""Adjusting a twin's numbers until what it simulates looks like the recording.

A round simulates the twin, takes the same statistics from both sides, and multiplies each parameter
by the ratio of its real statistic to the simulated one.
"""

import math

import numpy as np

from dwellsim._base.clock import DAY
from dwellsim.sensors.events import NUMBER
from dwellsim.simulation.episode import simulate_episode
from dwellsim.simulation.homefile import HomeFile, home_from
from dwellsim.twin.firings import Firings
from dwellsim.twin.floor_plan import Entry
from dwellsim.twin.parameters import Parameter, habit_parameters, sensor_parameters
from dwellsim.twin.rooms import PlannedRoom
from dwellsim.twin.sensors import USUAL_CHANCE, WITH_HOLDS
from dwellsim.twin.statistics import Name, Statistics, measure

# The share of each difference that a round corrects. The last ones average out each other's luck.
_STEPS = (0.9,) * 8 + (0.6, 0.5, 0.4, 0.3)
_HOUSEHOLDS = 2
_FIRINGS_A_ROUND = 40_000
_SLACK = 2  # Added to both counts, to steady a ratio of small ones.
_MOVEMENTS = {"liveliness": (0.4, 4), "fidgeting": (0.05, 20), "restlessness": (0.05, 20)}


def fit(twin: Entry, rooms: list[PlannedRoom], firings: Firings) -> dict[str, float]:
    """Change the numbers in the keys of a home file.

    Return, for each sensor, its real rate over the twin's in the last round.
    """
    real, outlines = measure(firings, rooms), twin["residents"]
    habits: Entry = dict.fromkeys(_MOVEMENTS, 1.0)
    parameters = [*habit_parameters(habits, rooms, real, firings.has_times)]
    for room in rooms:
        entries = [entry for entry in twin["sensors"] if entry["room"] == room.name]
        parameters += sensor_parameters(entries, room, real, firings.has_times)
    usual = USUAL_CHANCE * (WITH_HOLDS if any("holds" in e for e in twin["sensors"]) else 1)
    weeks = _FIRINGS_A_ROUND * firings.days / (7 * _HOUSEHOLDS * len(firings.sensor))
    days = 7 * min(max(round(weeks), 1), 4) if firings.has_times else 7
    for number, step in enumerate(_STEPS):
        twin["residents"] = [_with_habits(outline, habits) for outline in outlines]
        simulated = measure(_simulate(twin, firings, number, days), rooms)
        for parameter in (parameter for parameter in parameters if number in parameter.rounds):
            shortfall = min(max(_shortfall(real, simulated, parameter.statistic), 0.15), 6)
            parameter.scale(shortfall ** (step * parameter.power))
        _trade_with_movement(parameters, habits, real, usual)
    twin["residents"] = [_with_habits(outline, habits) for outline in outlines]
    for entry in twin["sensors"]:  # What makes no difference is left out of the file.
        if sees := entry.get("sees"):
            least = min(0.002, max(sees.values()) / 20)
            entry["sees"] = {place: chance for place, chance in sees.items() if chance > least}
        if abs(entry.get("sensitivity", 0) - 1) < 0.08:
            del entry["sensitivity"]
    return {s.name: _shortfall(real, simulated, ("firings", s.name)) for s in firings.sensors}


def _shortfall(real: Statistics, simulated: Statistics, name: Name) -> float:
    if not (name in real and name in simulated and real[name].per and simulated[name].per):
        return 1.0
    expected = simulated[name].amount * real[name].per / simulated[name].per
    return float((real[name].amount + _SLACK) / (expected + _SLACK))


def _with_habits(outline: Entry, habits: Entry) -> Entry:
    """Sensors cannot tell who set them off, so every resident gets the fitted habits."""
    return outline | habits | {"likes": habits.get("likes", {}) | outline.get("likes", {})}


def _simulate(twin: Entry, real: Firings, round_number: int, days: int) -> Firings:
    contents = HomeFile.model_validate(twin)
    home, parts = home_from(contents), []
    for number in range(_HOUSEHOLDS):
        seed = round_number * _HOUSEHOLDS + number
        events = simulate_episode(home, contents.residents or 1, days, seed).events
        parts.append(events[events["value"] < NUMBER])
        parts[-1]["time"] += number * days * DAY
    events = np.concatenate(parts)
    times = events["time"] / 1000 if real.has_times else None
    return Firings(real.sensors, events["sensor"].astype(int), events["value"] % 2 == 0, times)


def _trade_with_movement(
    parameters: list[Parameter], habits: Entry, real: Statistics, usual: float
) -> None:
    """Let the residents move more or less, until the busiest sensors have the usual chance."""
    more: dict[str, float] = {}
    for key, (least, most) in _MOVEMENTS.items():
        own = [parameter for parameter in parameters if parameter.movement == key]
        weights = [(1 + real[parameter.statistic].amount) ** 2 for parameter in own]
        wanted = (
            math.sqrt(np.average([p.value / usual for p in own], weights=weights)) if own else 1
        )
        carried = more.get("liveliness", 1)  # Liveliness scales the other two as well.
        before, habits[key] = habits[key], min(max(habits[key] * wanted / carried, least), most)
        more[key] = habits[key] / before * carried
        for parameter in own:
            parameter.scale(1 / more[key])
