"""Fitting which rooms a twin's residents go to, where they sit, and how long they stay."""

from collections import defaultdict

import pandas as pd

from dwellsim.behaviour.persona import Persona
from dwellsim.behaviour.territory import PRIVATE_ROOMS
from dwellsim.sensors.settings import SensorEntry
from dwellsim.twin.motion import SEATS, shares_spots
from dwellsim.twin.rooms import PASSAGES, Space
from dwellsim.twin.trial import Trial, bounded

_WELL_WATCHED = 100  # Firings a day, from which a room's sensors show how long people are in it.
_DESKS = "desks"  # Beside the rooms' names, for the desks of all rooms.
_AT_A_DESK = ("desk_work", "use_computer")
_FOR_PASTIMES = ("livingroom", "studio", "office")
_FONDNESS = (0.02, 8)
_FONDNESS_ELSEWHERE = (0.02, 1)  # Meals, and the view into the kitchen, make a table look busy.


def adjusted_haunts(
    person: Persona, entries: list[SensorEntry], spaces: list[Space], trial: Trial
) -> dict[str, object]:
    """Favour each room until it has its share of the visits, and each seat of the sitting."""
    rooms = _watched(spaces)
    real, made = (
        pd.Series({room.name: 3 + side.visits(room.name) for room in rooms}, dtype=float)
        for side in (trial.real, trial.made)
    )
    visited = trial.shortfalls(real, made)
    sat_in = _shortfall_of_sitting(entries, rooms, trial)
    # Visits to a bedroom are no sign that anyone spends the day on the bed.
    sat_in = {room.name: visited[room.name] for room in rooms if room.kind != "bedroom"} | sat_in
    if trial.real.has_times and (entrance := spaces[0]).motion_sensors:
        # Few stay in an entrance, and only some of those who come there do so by choice.
        arrivals = [side.arrivals(entrance.name) for side in (trial.real, trial.made)]
        visited[entrance.name] = trial.shortfall(arrivals[0], arrivals[1], 3) ** 2
    changes: dict[str, object] = {
        "haunts": {r: bounded(person.haunts.get(r, 1) * f, *_FONDNESS) for r, f in visited.items()},
        "seats": {
            room.name: bounded(
                person.seats.get(room.name, 1) * sat_in.get(room.name, 1),
                *(_FONDNESS if room.kind in _FOR_PASTIMES else _FONDNESS_ELSEWHERE),
            )
            for room in rooms
            if room.kind not in PRIVATE_ROOMS
        },
    }
    if _DESKS in sat_in:
        changes["likes"] = {
            name: bounded(person.likes.get(name, 1) * sat_in[_DESKS], 0.6, 20)
            for name in _AT_A_DESK
        }
    return changes


def adjusted_lingers(person: Persona, spaces: list[Space], trial: Trial) -> dict[str, float]:
    lingers = {}
    for room in (space.name for space in _watched(spaces)):
        if trial.real.firings_in(room) > _WELL_WATCHED * trial.real.days:
            real, made = (side.lulls(room) for side in (trial.real, trial.made))
            longer = person.lingers.get(room, 1) * trial.shortfall(real, made, 1)
            lingers[room] = bounded(longer, 0.4, 2.5)
    return lingers


def _watched(spaces: list[Space]) -> list[Space]:
    return [space for space in spaces if space.motion_sensors and space.kind not in PASSAGES]


def _shortfall_of_sitting(
    entries: list[SensorEntry], rooms: list[Space], trial: Trial
) -> dict[str, float]:
    """By the firings over each seat, or by silences where no sensor is known to watch one."""
    sides, over_seats = (trial.real, trial.made), _sensors_over_seats(entries)
    amounts: list[dict[str, float]]
    if over_seats or not trial.real.has_times:
        amounts = [
            {place: 20 + sum(side.stayed[n] for n in names) for place, names in over_seats.items()}
            for side in sides
        ]
    else:
        names = [room.name for room in rooms if room.kind not in PRIVATE_ROOMS]
        amounts = [{room: 1 + side.idle_minutes(room) for room in names} for side in sides]
    more = trial.shortfalls(*(pd.Series(own, dtype=float) for own in amounts))
    # The room that is most sat in keeps its weight, and with it those of which nothing is known.
    lounges = [room.name for room in rooms if room.kind in _FOR_PASTIMES and room.name in more]
    favourite = max(lounges, key=amounts[0].__getitem__, default="")
    return {place: factor / more.get(favourite, 1) for place, factor in more.items()}


def _sensors_over_seats(entries: list[SensorEntry]) -> dict[str, list[str]]:
    found = defaultdict(list)
    for entry in filter(shares_spots, entries):
        sees = {
            p: c for p, c in (entry.sees or {}).items() if p.split()[0] not in ("closet", "into")
        }
        best = max(sees, key=sees.__getitem__)
        if best.split()[0] in SEATS and sees[best] > 2 * sees["room"]:
            found[_DESKS if best == "desk" else entry.room or ""].append(entry.name)
    return found
