"""Finding a floor plan that holds a twin's rooms and furniture."""

from itertools import product

import pandas as pd

from dwellsim._base.errors import InputError
from dwellsim._base.randomness import stream
from dwellsim.home.model import Room
from dwellsim.home.plan import FurnitureEntry, RoomEntry
from dwellsim.sensors.kinds import KINDS
from dwellsim.simulation.homefile import HomeFile, home_from
from dwellsim.twin.arrange import Affinity, arrange
from dwellsim.twin.fixtures import can_carry
from dwellsim.twin.rooms import DAY_ROOMS, PASSAGES, Space
from dwellsim.twin.signals import Signals

# What a room gets when a sensor in it needs an object with a property that none there has.
_FOR_WANT_OF = {
    "CAN_OPEN": "kitchencabinet",
    "HAS_SWITCH": "radio",
    "SITTABLE": "chair",
    "GRABBABLE": "mug",
}


def floor_plan(
    spaces: list[Space],
    sensors: pd.DataFrame,
    furniture: dict[str, list[str]],
    signals: Signals | None,
) -> HomeFile:
    """The first plan that holds all the furniture, with the rooms a little larger at each try."""
    affinity, random = _affinity(spaces, signals), stream("twin")
    for slack, _ in product(range(16), range(6)):
        if arranged := arrange(spaces, affinity, slack, random):
            rooms, doors = arranged
            west, south = (min(room.bounds[axis] for room in rooms) for axis in (0, 1))
            entries = {
                room.name: _room_entry(room, west, south, furniture[room.name]) for room in rooms
            }
            twin = HomeFile(rooms=entries, doors=doors)
            try:
                home = home_from(twin)
            except InputError:
                continue
            lacking = {
                (room, _FOR_WANT_OF[needs])
                for room, kind in sensors[["room", "kind"]].to_numpy()
                if (needs := KINDS[kind].needs)
                and not KINDS[kind].only_on
                and not any(can_carry(thing, kind) for thing in home.contents[room])
            }
            if not lacking:
                return twin
            for room, group in sorted(lacking):
                furniture[room].append(group)
    raise InputError("found no floor plan that holds these rooms; write the home file by hand")


def _room_entry(room: Room, west: float, south: float, furniture: list[str]) -> RoomEntry:
    bounds = room.bounds
    return RoomEntry.model_validate(
        {
            "type": room.kind,
            "at": (round(bounds.x0 - west, 2), round(bounds.z0 - south, 2)),
            "size": (round(bounds.width, 2), round(bounds.depth, 2)),
            **({"storey": room.storey} if room.storey else {}),
            "up": room.up,
            "furniture": [FurnitureEntry(kind=kind) for kind in furniture],
        }
    )


def _affinity(spaces: list[Space], signals: Signals | None) -> Affinity:
    """Only living rooms and passages get a second door, so that nobody cuts through a bedroom."""
    kinds = {space.name: space.kind for space in spaces}
    wanted: dict[tuple[str, str], float] = {}
    for first, second in product(kinds, kinds):
        if first == second or not {kinds[first], kinds[second]} <= {*DAY_ROOMS, *PASSAGES}:
            continue
        if signals and first in signals.rooms and second in signals.rooms:
            crossings = signals.room_crossings
            fewer = min(crossings[first].sum(), crossings[second].sum())
            share = float(crossings[first][second] / (fewer + 5))
            wanted[first, second] = min(3 * share, 1) if share > 0.1 else 0.0
        elif "kitchen" in (kinds[first], kinds[second]):
            wanted[first, second] = 0.5
    return lambda first, second: wanted.get((first, second), 0.0)
