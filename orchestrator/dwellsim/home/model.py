"""A home: rooms, doorways, objects and installed sensors.

Lengths are metres. As in VirtualHome, y is up, the plan lies in x (east) and z (north), and a
heading is degrees clockwise from north.
"""

import math
import re
import unicodedata
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Literal, NamedTuple

from dwellsim._base.display import Drawable
from dwellsim._base.errors import InputError, unknown

OUTSIDE = "outside"
STOREY_HEIGHT = 2.8
CEILING_HEIGHT = 2.5
PRIVATE_ROOMS = ("bathroom", "toilet")  # Kinds that are used by one person at a time.
STAIR_LANDING = 0.9  # The level part at each end of a flight.
_OUTDOOR = re.compile("balcon|terrace|patio|deck|garden|yard|veranda", re.IGNORECASE)
_WALKED_THROUGH = {"door", "doorjamb", "stall", "rug", "curtains", "window"}

Point = tuple[float, float, float]
Compass = Literal["north", "east", "south", "west"]
HEADINGS: dict[Compass, float] = {"north": 0.0, "east": 90.0, "south": 180.0, "west": 270.0}


@lru_cache(maxsize=4096)
def plain(name: str) -> str:
    """A name without case, spaces or punctuation: "Washing_machine" is "washingmachine"."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", name).lower())


@lru_cache(maxsize=1024)
def direction(heading: float) -> tuple[float, float]:
    return round(math.sin(math.radians(heading)), 9), round(math.cos(math.radians(heading)), 9)


class Rect(NamedTuple):
    x0: float
    z0: float
    x1: float
    z1: float

    @classmethod
    def around(cls, x: float, z: float, width: float, depth: float) -> "Rect":
        return cls(x - width / 2, z - depth / 2, x + width / 2, z + depth / 2)

    @property
    def width(self) -> float:
        return self.x1 - self.x0

    @property
    def depth(self) -> float:
        return self.z1 - self.z0

    @property
    def area(self) -> float:
        return self.width * self.depth

    @property
    def centre(self) -> tuple[float, float]:
        return (self.x0 + self.x1) / 2, (self.z0 + self.z1) / 2

    def grown(self, margin: float) -> "Rect":
        return Rect(self.x0 - margin, self.z0 - margin, self.x1 + margin, self.z1 + margin)

    def contains(self, x: float, z: float) -> bool:
        return self.x0 <= x <= self.x1 and self.z0 <= z <= self.z1

    def overlaps(self, other: "Rect") -> bool:
        """Whether they share an area, not only an edge."""
        across = min(self.x1, other.x1) - max(self.x0, other.x0)
        along = min(self.z1, other.z1) - max(self.z0, other.z0)
        return min(across, along) > 1e-6


@dataclass(frozen=True)
class Room:
    """A rectangle. An L-shaped space is two rooms joined by a wide doorway."""

    id: int
    name: str
    kind: str  # A key of `rooms` in furniture.yaml.
    bounds: Rect
    storey: int = 0
    up: Compass | None = None  # For stairs: the way that they climb to the next storey.

    @property
    def storeys(self) -> tuple[int, ...]:
        return (self.storey, self.storey + 1) if self.up else (self.storey,)

    @property
    def is_outdoor(self) -> bool:
        """Whether it is a balcony, a garden or the like."""
        return self.kind == "other" and bool(_OUTDOOR.search(self.name))

    def floor_height(self, x: float, z: float) -> float:
        if not self.up:
            return self.storey * STOREY_HEIGHT
        (east, north), (mid_x, mid_z) = direction(HEADINGS[self.up]), self.bounds.centre
        flight = (self.bounds.width if east else self.bounds.depth) - 2 * STAIR_LANDING
        climbed = 0.5 + ((x - mid_x) * east + (z - mid_z) * north) / flight
        return (self.storey + min(max(climbed, 0.0), 1.0)) * STOREY_HEIGHT


@dataclass(frozen=True)
class Doorway:
    """A gap in a wall. For a front door the second room is OUTSIDE."""

    rooms: tuple[str, str]
    x: float
    z: float
    width: float
    heading: float  # Of someone who walks through from the first room to the second.
    storey: int
    object: int  # The id of its `door`, or of its `doorjamb` where nothing can be shut.

    def beside(self, room: str, distance: float) -> tuple[float, float]:
        """The point that lies `distance` into `room`."""
        east, north = direction(self.heading)
        signed = distance if room == self.rooms[1] else -distance
        return self.x + east * signed, self.z + north * signed

    def beyond(self, room: str) -> str:
        return self.rooms[room == self.rooms[0]]


@dataclass(frozen=True)
class HomeObject:
    id: int
    kind: str  # VirtualHome's class name, such as "kitchencounter".
    room: str
    centre: Point
    size: Point  # The full extent of its axis-aligned box.
    properties: tuple[str, ...] = ()  # VirtualHome's, such as CAN_OPEN.
    states: tuple[str, ...] = ()  # At the start. Shut and off unless OPEN or ON is here.
    facing: float | None = None  # The heading of its front.
    holder: int | None = None  # The id of the object that it stands on or in.
    inside: bool = False

    @property
    def footprint(self) -> Rect:
        return Rect.around(self.centre[0], self.centre[2], self.size[0], self.size[2])


def is_obstacle(thing: HomeObject, room: Room) -> bool:
    if thing.holder is not None or thing.kind in _WALKED_THROUGH:
        return False
    bottom = thing.centre[1] - thing.size[1] / 2 - room.floor_height(*thing.centre[::2])
    return bottom < 0.9 and thing.size[1] > 0.15 and min(thing.size[0], thing.size[2]) > 0.15


@dataclass(frozen=True)
class Zone:
    """A part of a room in which a motion sensor notices people, and how well."""

    room: str
    x: float
    z: float
    range: float
    sensitivity: float
    notices: tuple[Literal["walking", "standing", "seated"], ...] = ("standing", "seated")


@dataclass(frozen=True)
class Sensor:
    """An installed sensor. The `sensors` package says what each kind reports."""

    name: str
    kind: str
    room: str
    position: Point
    object: int | None = None  # The id of what it is fixed to or hangs over.
    range: float = 5.0  # Along the floor.
    heading: float = 0.0
    field_of_view: float = 360.0  # Degrees: up to 180, or all round.
    hold: float = 1.1  # Seconds that it stays on after the last movement.
    holds: tuple[float, ...] = ()  # In place of that: each firing lasts a time drawn among these.
    recoveries: tuple[float, ...] = (0.55,)  # Likewise, for how long a PIR sensor is then blind.
    sensitivity: float = 1.0  # Scales its chance of noticing a movement.
    walking_sensitivity: float | None = None  # In place of that, for someone who walks.
    # With zones, `range` is for people who walk by, and the zones are for people who stay.
    zones: tuple[Zone, ...] = ()
    patchiness: float = 0.0  # How much its sensitivity differs between spots and between days.
    blind: float = 0.0  # Seconds after each detection for which a PIR sensor ignores movement.
    interval: float = 0.0  # Seconds between a meter's reports. At 0 it reports at once.
    resolution: float = 0.0  # Seconds to which its events' times are rounded up.
    model: str = ""  # The device that it is, from devices.yaml.
    threshold: float | None = None  # One that measures then reports only ON above this, and OFF.

    def named(self, name: str) -> "Sensor":
        """A copy under another name, made in a fifth of the time that `replace` takes."""
        copy: Sensor = object.__new__(Sensor)
        vars(copy).update(vars(self), name=name)
        return copy


@dataclass(frozen=True)
class Character:
    """How a program finds its character. The numbers are the ids of objects."""

    room: str
    seat: int | None = None
    lies: bool = False
    wears: tuple[int, ...] = ()
    holds: tuple[int, ...] = ()


@dataclass(frozen=True)
class Home(Drawable):
    name: str
    rooms: tuple[Room, ...]
    doorways: tuple[Doorway, ...]
    objects: tuple[HomeObject, ...]
    sensors: tuple[Sensor, ...] = ()
    character: Character | None = None  # Without one, residents start by the front door.

    @cached_property
    def room_index(self) -> dict[str, int]:
        """Arrays refer to rooms by these numbers. OUTSIDE comes last."""
        names = [*(room.name for room in self.rooms), OUTSIDE]
        return {name: index for index, name in enumerate(names)}

    @cached_property
    def object_index(self) -> dict[int, int]:
        """Arrays refer to objects by their position in `objects`, not by id."""
        return {thing.id: index for index, thing in enumerate(self.objects)}

    @cached_property
    def contents(self) -> dict[str, list[HomeObject]]:
        """The objects that start in each room."""
        by_room: dict[str, list[HomeObject]] = {name: [] for name in self.room_index}
        for thing in self.objects:
            by_room[thing.room].append(thing)
        return by_room

    @cached_property
    def furniture(self) -> dict[str, list[HomeObject]]:
        """Of each room's objects, those that people walk around."""
        return {r.name: [o for o in self.contents[r.name] if is_obstacle(o, r)] for r in self.rooms}

    @cached_property
    def doorways_of(self) -> dict[str, list[Doorway]]:
        return {room: [d for d in self.doorways if room in d.rooms] for room in self.room_index}

    @cached_property
    def front_door(self) -> Doorway:
        return next(doorway for doorway in self.doorways if OUTSIDE in doorway.rooms)

    @cached_property
    def outer_doors(self) -> list[Doorway]:
        """The front door, any other way out of the home, and then those to a balcony or garden."""
        outdoor = {room.name for room in self.rooms if room.is_outdoor}
        exits = [doorway for doorway in self.doorways if OUTSIDE in doorway.rooms]
        return exits + [
            doorway
            for doorway in self.doorways
            if len(outdoor.intersection(doorway.rooms)) == 1 and doorway not in exits
        ]

    def room(self, name: str) -> Room:
        if name in self.room_index and name != OUTSIDE:
            return self.rooms[self.room_index[name]]
        for room in self.rooms:
            if plain(room.name) == plain(name):
                return room
        raise InputError(unknown("room", name, (room.name for room in self.rooms)))

    def object(self, id: int) -> HomeObject:
        return self.objects[self.object_index[id]]

    def find(self, kind: str, room: str | None = None) -> list[HomeObject]:
        """Every object of a kind, in one room or in all. There is at least one."""
        among = self.objects if room is None else self.contents[self.room(room).name]
        wanted = plain(kind)
        if found := [thing for thing in among if thing.kind == wanted]:
            return found
        what = "object" if room is None else f"object in the {room}:"
        raise InputError(unknown(what, kind, (thing.kind for thing in among)))

    def routes_from(self, start: str) -> dict[str, tuple[Doorway, ...]]:
        """For each room that can be reached indoors, the fewest doorways that lead to it."""
        routes: dict[str, tuple[Doorway, ...]] = {start: ()}
        frontier = [start]
        for room in frontier:
            for doorway in self.doorways_of[room]:
                if (beyond := doorway.beyond(room)) not in routes:
                    routes[beyond] = (*routes[room], doorway)
                    if beyond != OUTSIDE:
                        frontier.append(beyond)
        return routes

    def way_in(self, room: str) -> tuple[Doorway, ...]:
        """A room's own doorway: the last on the way from the front door. The hall has none."""
        return self._from_front_door[room][-1:]

    def unreachable_rooms(self) -> list[str]:
        return [room.name for room in self.rooms if room.name not in self._from_front_door]

    @cached_property
    def _from_front_door(self) -> dict[str, tuple[Doorway, ...]]:
        return self.routes_from(self.front_door.rooms[0])
