"""Where a person stands to use each object, and the places on each seat and bed."""

from typing import NamedTuple

import numpy as np

from dwellsim._base.compiled import Array, record_type
from dwellsim.home.floor import Floor
from dwellsim.home.model import Home, HomeObject, Room, direction

SEAT = record_type(object="i8", room="i8", x="f8", z="f8", heading="f8", stand_x="f8", stand_z="f8")

_SEAT_WIDTH = 0.62
_MOST_SEATS = 3
_TOWARDS_FRONT = 0.25


class Places(NamedTuple):
    objects: Array  # An (x, z) for each object.
    rooms: Array  # An (x, z) near the middle of each room.
    seats: Array  # SEAT records. Those of one object follow each other.


def find_places(home: Home) -> Places:
    by_object, by_room = np.zeros((len(home.objects), 2)), np.zeros((len(home.rooms), 2))
    seats = []
    for number, room in enumerate(home.rooms):
        things = home.contents[room.name]
        floor = Floor(room.bounds, [e for o in home.furniture[room.name] for e in o.footprint])
        room_seats = [(thing, *seat) for thing in things for seat in seats_of(thing, room)]
        wanted = [room.bounds.centre]
        wanted += [_in_front(thing, *thing.centre[::2]) for thing in things]
        wanted += [_in_front(thing, x, z) for thing, x, z, _ in room_seats]
        found = floor.nearest(np.array(wanted, float))
        by_room[number] = found[0]
        by_object[[home.object_index[thing.id] for thing in things]] = found[1 : 1 + len(things)]
        for (thing, *seat), stand in zip(room_seats, found[1 + len(things) :], strict=True):
            seats.append((home.object_index[thing.id], number, *seat, *stand))
    return Places(by_object, by_room, np.array(seats, SEAT))


def seats_of(thing: HomeObject, room: Room) -> list[tuple[float, float, float]]:
    """The x, z and heading of each person who can sit or lie on it."""
    if "SITTABLE" not in thing.properties and "LIEABLE" not in thing.properties:
        return []
    heading = thing.facing if thing.facing is not None else _likely_facing(thing, room)
    east, north = direction(heading)
    width = thing.size[2] if east else thing.size[0]
    most = {"bed": 2, "sofa": _MOST_SEATS, "bench": _MOST_SEATS}.get(thing.kind, 1)
    count = max(min(int(width / _SEAT_WIDTH), most), 1)
    inner = room.bounds.grown(-0.1)
    return [
        (
            min(max(thing.centre[0] + along * north, inner.x0), inner.x1),
            min(max(thing.centre[2] - along * east, inner.z0), inner.z1),
            heading,
        )
        for along in ((number + 0.5 - count / 2) * width / count for number in range(count))
    ]


def _likely_facing(thing: HomeObject, room: Room) -> float:
    """A bed is deeper than it is wide and a seat wider than deep. Both face into the room."""
    along_x = (thing.size[0] > thing.size[2]) == (thing.kind == "bed")
    x, z = room.bounds.centre
    if along_x:
        return 90.0 if thing.centre[0] < x else 270.0
    return 0.0 if thing.centre[2] < z else 180.0


def _in_front(thing: HomeObject, x: float, z: float) -> tuple[float, float]:
    if thing.facing is None or thing.kind in ("bed", "stall", "shower", "chair"):
        return x, z
    east, north = direction(thing.facing)
    return x + east * _TOWARDS_FRONT, z + north * _TOWARDS_FRONT
