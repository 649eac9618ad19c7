"""Assembling a home from rooms and the doors between them."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import count
from random import Random

from dwellsim._base.errors import InputError
from dwellsim.home.catalogue import catalogue
from dwellsim.home.furnish import Furnisher
from dwellsim.home.model import (
    OUTSIDE,
    STAIR_LANDING,
    STOREY_HEIGHT,
    Compass,
    Doorway,
    Home,
    HomeObject,
    Rect,
    Room,
)
from dwellsim.home.walls import TOUCHING, Wall, outer_walls, shared_wall

DOOR_WIDTH = 0.85
NARROWEST_DOOR = 0.6
FIRST_ID = 11  # VirtualHome keeps the lower ones for characters.

_ENTERED_FIRST = ("entrance", "hall", "livingroom", "studio", "kitchen", "diningroom")
# Where an essential goes in a home with no room of its own for it.
_ESSENTIALS = {
    "kitchentable": ("diningroom", "kitchen", "livingroom"),
    "washingmachine": ("laundry", "bathroom", "kitchen", "storage"),
    "desk": ("office", "bedroom", "livingroom"),
}


class HomeBuilder:
    """Add the rooms, then the doors, then any furniture that is given; `build` does the rest."""

    def __init__(self, name: str, random: Random) -> None:
        self.rooms: dict[str, Room] = {}
        self._name, self._random = name, random
        self._ids = count(FIRST_ID)
        self._doorways: list[Doorway] = []
        self._doors: list[HomeObject] = []
        self._given: dict[str, Furnisher] = {}
        self.gets: dict[str, Sequence[str]] = {}  # For some rooms, in place of their kind's.

    def add_room(
        self, name: str, kind: str, bounds: Rect, storey: int = 0, up: Compass | None = None
    ) -> None:
        bounds = Rect(*(round(edge, 3) for edge in bounds))
        room = Room(next(self._ids), name, kind, bounds, storey, up)
        run = bounds.width if up in ("east", "west") else bounds.depth
        if up and run < 2 * STAIR_LANDING + 0.6:
            raise InputError(f"{name!r} must be at least {2 * STAIR_LANDING + 0.6} m long to climb")
        for other in self.rooms.values():
            if {*room.storeys} & {*other.storeys} and bounds.grown(-TOUCHING).overlaps(
                other.bounds
            ):
                raise InputError(f"{name!r} overlaps {other.name!r}")
        self.rooms[name] = room

    def add_door(
        self,
        first: str,
        second: str,
        width: float | None = None,
        open_plan: bool = False,
        at: float | None = None,
    ) -> None:
        """Join two rooms. An open-plan doorway has no door, and by default takes the whole wall."""
        first, second = sorted((first, second), key=lambda name: name == OUTSIDE)
        wall = self._wall(first, second)
        open_plan |= any(room.up for name, room in self.rooms.items() if name in (first, second))
        width = min(width or (wall.length if open_plan else DOOR_WIDTH), wall.length)
        lowest, highest = wall.low + width / 2, wall.high - width / 2
        if at is None:
            # Near a corner, as builders put them, which leaves the wall free for furniture.
            inset = min(0.12, (highest - lowest) / 2)
            at = self._random.choice([lowest + inset, highest - inset])
            at = (lowest + highest) / 2 if open_plan or second == OUTSIDE else at
        elif not lowest - TOUCHING <= at <= highest + TOUCHING:
            raise InputError(f"this door's `at` must be between {lowest:.2f} and {highest:.2f}")
        has_leaf = second == OUTSIDE or not open_plan
        doorway, door = make_doorway((first, second), wall, at, width, next(self._ids), has_leaf)
        if second != OUTSIDE and self.rooms[first].is_outdoor != self.rooms[second].is_outdoor:
            door = replace(door, states=())  # Like any outer door, it starts shut.
        self._doorways.append(doorway)
        self._doors.append(door)

    def ensure_front_door(self) -> None:
        if not any(OUTSIDE in doorway.rooms for doorway in self._doorways):
            self.add_door(entrance_room(list(self.rooms.values())).name, OUTSIDE)

    def furnisher(self, room: str) -> Furnisher:
        """Furnish a room by hand. It then gets nothing else but a light switch."""
        self._given[room] = Furnisher(self.rooms[room], self._doorways, self._ids, self._random)
        return self._given[room]

    def shell(self) -> Home:
        """The home so far, without furniture."""
        rooms = tuple(self.rooms.values())
        return Home(self._name, rooms, tuple(self._doorways), tuple(self._doors))

    def build(self) -> Home:
        filled = [
            Furnisher(room, self._doorways, self._ids, self._random)
            for room in self.rooms.values()
            if room.name not in self._given
        ]
        for furnisher in filled:
            room = furnisher.room
            furnisher.fill(self.gets.get(room.name, catalogue().rooms[room.kind].gets))
        everywhere = [*filled, *self._given.values()]
        for group, kinds in _ESSENTIALS.items():
            if not any(furnisher.has(group) for furnisher in everywhere):
                any(f.add(group) for kind in kinds for f in filled if f.room.kind == kind)
        for furnisher in everywhere:
            if not furnisher.has("lightswitch"):
                furnisher.add_light_switch()
        objects = [*self._doors, *(thing for f in everywhere for thing in f.objects)]
        return Home(self._name, tuple(self.rooms.values()), tuple(self._doorways), tuple(objects))

    def _wall(self, first: str, second: str) -> Wall:
        room = self.rooms[first]
        if second == OUTSIDE:
            wall = front_wall(room, list(self.rooms.values()))
            if wall is None:
                raise InputError(f"{first!r} has no outer wall for a front door")
            return wall
        wall = shared_wall(room, self.rooms[second])
        if wall is None or wall.length < NARROWEST_DOOR - TOUCHING:
            hint = " (stairs open only at their ends: check `up`)"
            raise InputError(
                f"{first!r} and {second!r} share no wall of {NARROWEST_DOOR} m or more"
                + (hint if room.up or self.rooms[second].up else "")
            )
        return wall


def front_wall(room: Room, rooms: Sequence[Room]) -> Wall | None:
    """The shortest outer wall that can take a door: the end of a hall, not its side."""
    walls = [wall for wall in outer_walls(room, rooms) if wall.length >= DOOR_WIDTH]
    return min(walls, key=lambda wall: round(wall.length, 2), default=None)


def entrance_room(rooms: Sequence[Room]) -> Room:
    order = {kind: rank for rank, kind in enumerate(_ENTERED_FIRST)}
    return min(
        rooms,
        key=lambda room: (
            front_wall(room, rooms) is None,
            abs(room.storey),
            order.get(room.kind, len(order)),
        ),
    )


def make_doorway(
    rooms: tuple[str, str], wall: Wall, at: float, width: float, id: int, has_leaf: bool
) -> tuple[Doorway, HomeObject]:
    x, z = (round(value, 3) for value in wall.point(at))
    width = round(width, 3)
    door = HomeObject(
        id,
        "door" if has_leaf else "doorjamb",
        rooms[0],
        (x, wall.storey * STOREY_HEIGHT + 1.0, z),
        (0.1, 2.0, width) if wall.heading % 180 else (width, 2.0, 0.1),
        ("CAN_OPEN",) if has_leaf else (),
        ("OPEN",) if has_leaf and OUTSIDE not in rooms else (),
    )
    return Doorway(rooms, x, z, width, wall.heading, wall.storey, id), door
