"""Where a twin's motion sensors hang, and what each of them sees."""

import math
from collections.abc import Iterator

import numpy as np
import pandas as pd

from dwellsim._base.compiled import Array
from dwellsim.home.model import Home, Room
from dwellsim.sensors.layouts import zones_in
from dwellsim.sensors.settings import SensorEntry
from dwellsim.twin.furniture import named_object, unaimed
from dwellsim.twin.rooms import PASSAGES, Space
from dwellsim.twin.signals import Signals
from dwellsim.twin.spots import Spots

SEATS = ("sofa", "armchair", "desk", "kitchentable")
USUAL_CHANCE = 0.8  # That a fitted sensor notices a movement at the spot that it sees best.

_ELSEWHERE = 0.12  # How well a sensor that watches spots sees the rest of its room.
_WALKING_RANGE = 0.95
_FITTED_PATCHINESS = 1.0
_SENSORS_A_MOVEMENT = 1.6  # That one movement sets off, in a room that has several.
_TOO_FAINT = 0.015


def motion_sensors(
    home: Home, space: Space, sensors: pd.DataFrame, spots: Spots, signals: Signals | None
) -> Iterator[SensorEntry]:
    """`sensors` are the motion sensors of this one room."""
    room, names = home.room(space.name), sensors["sensor"].tolist()
    named = {
        n: named_object(place, space) for n, place in zip(names, sensors["place"], strict=True)
    }
    general = unaimed(sensors, space)
    aimed = {name: str(kind) for name, kind in named.items() if name not in general}
    spots = spots if len(general) > 1 else {}
    positions = dict(zip(general, _positions(home, room, general, spots, signals), strict=True))
    for name in names:
        entry = {"kind": "motion", "name": name, "room": room.name}
        if name in aimed:
            sees = {aimed[name]: USUAL_CHANCE if signals else 1.0}
            if signals and signals.has_times and aimed[name] in SEATS:
                sees |= {"room": 0.05, "seated": 0.0}  # Silences will tell the two apart.
            yield SensorEntry.model_validate(
                entry | {"object": aimed[name], "range": 0.4, "sees": sees}
            )
        elif named[name] == "door":
            way_in = home.routes_from(home.front_door.rooms[0])[room.name][-1:] or [home.front_door]
            at = np.round(way_in[0].beside(room.name, 0.3), 2).tolist()
            yield SensorEntry.model_validate(
                entry | {"at": at, "range": 1.3, "sees": {"room": 0.05}}
            )
        else:
            optics = _optics(room, name, len(general), spots, signals is not None)
            yield SensorEntry.model_validate(entry | {"at": positions[name]} | optics)


def shares_spots(entry: SensorEntry) -> bool:
    """Whether it is one of several that tell spots apart. Only those see no seat but theirs."""
    return entry.object is None and (entry.sees or {}).get("seated") == 0


def sees_whole_room(entry: SensorEntry) -> bool:
    """Whether it is the only one in its room that is not aimed at something."""
    return bool((entry.sees or {}).get("seated"))


def _optics(
    room: Room, name: str, count: int, spots: Spots, has_recording: bool
) -> dict[str, object]:
    if count == 1:
        fitted = {"room": USUAL_CHANCE, "seated": USUAL_CHANCE}
        return {"range": 0.3, "sees": fitted if has_recording else {"room": 0.9}}
    if room.kind in PASSAGES and has_recording:
        return {"range": 1.1, "sees": {"room": round(0.3 / count, 3)}}
    if not spots:
        # Where it hangs is unknown, so it is good at other spots on other days. A model that is
        # trained on that learns the room, and no detail that may be false.
        sees = {"room": round(min(_SENSORS_A_MOVEMENT / count, 0.9), 3)}
        return {"range": 0.5, "sees": sees, "patchiness": min(count, 12)}
    chances = {spot: shares[name] / max(shares.values()) for spot, shares in spots.items()}
    if len(spots) > 1:
        # One that sees every spot is a wide one. And every seat that is in use has been found.
        everywhere = min(chances.values()) * (1 if len(spots) > 2 else 0.4)
        chances |= {"room": max(_ELSEWHERE * chances["room"], everywhere), "seated": 0.0}
    sees = {
        spot: round(USUAL_CHANCE * chance, 3)
        for spot, chance in chances.items()
        if chance > _TOO_FAINT or spot in ("room", "seated")
    }
    return {"range": _WALKING_RANGE, "sees": sees, "patchiness": _FITTED_PATCHINESS}


def _positions(
    home: Home, room: Room, names: list[str], spots: Spots, signals: Signals | None
) -> list[list[float]]:
    """Spread evenly, then drawn by springs to their neighbours, doorways and spots."""
    points = _grid(room, len(names))
    if signals is not None and len(names) > 1:
        links = signals.neighbours.loc[names, names].to_numpy(float)
        links = np.sqrt(links)
        weights = np.full(len(names), 0.5)
        pulls = points * weights[:, None]
        for target, strengths in _anchors(home, room, names, spots, signals, links.sum(axis=1)):
            weights += strengths
            pulls += strengths[:, None] * target
        points = np.linalg.solve(np.diag(weights + links.sum(axis=1)) - links, pulls)
    inner = room.bounds.grown(-0.1)
    return [[round(x, 2), round(z, 2)] for x, z in points.clip(inner[:2], inner[2:]).tolist()]


def _anchors(
    home: Home, room: Room, names: list[str], spots: Spots, signals: Signals, ties: Array
) -> Iterator[tuple[Array, Array]]:
    for doorway in home.doorways:
        if room.name in doorway.rooms:
            beyond = [n for n, r in signals.room_of.items() if r == doorway.beyond(room.name)]
            crossings = signals.crossings.loc[names, beyond].to_numpy(float).sum(axis=1)
            if doorway is home.front_door:
                crossings = (
                    signals.neighbours.loc[names, signals.doors_in(room.name)]
                    .sum(axis=1)
                    .to_numpy(float)
                )
            share = crossings / max(crossings.sum(), 1)
            yield np.array(doorway.beside(room.name, 0.4)), 6 * share**2 * (ties + 1)
    for spot, shares in spots.items():
        if spot != "room":
            zone = zones_in(home, room.name, {spot: 1.0})[0]
            share = np.array([shares[name] for name in names])
            yield np.array([zone.x, zone.z]), 6 * share**2 * (ties + 1)


def _grid(room: Room, count: int) -> Array:
    bounds = room.bounds
    across = max(round(math.sqrt(count * bounds.width / bounds.depth)), 1)
    across = min(across, max(count, 1))
    rows = math.ceil(count / across) or 1
    cells = [((n % across + 0.5) / across, (n // across + 0.5) / rows) for n in range(count)]
    return np.asarray(bounds[:2] + np.array(cells).reshape(-1, 2) * (bounds.width, bounds.depth))
