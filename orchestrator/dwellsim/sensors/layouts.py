"""Ready-made ways to fit a home with sensors."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any, Literal

from dwellsim._base.errors import InputError
from dwellsim.home.catalogue import catalogue
from dwellsim.home.model import CEILING_HEIGHT, Home, HomeObject, Point, Room, Sensor, Zone, plain

Layout = Literal["dense", "corners", "consumer"]

CORNER_OFFSET = 0.3
SPOT_RANGE = 1.0
_SPOT_SPACING = 1.7
_HALL_SPACING = 2.4
_AREA_VIEW, _AREA_RANGE, _AREA_SENSITIVITY = 100.0, 7.0, 0.6
_ZONE_RANGES = {"bed": 0.95, "sofa": 1.0, "armchair": 0.45, "kitchentable": 1.1, "toilet": 0.45}
_WHOLE_ROOM = re.compile(r"(room|walking|standing|seated)(?: in (.+))?|(into) (.+)")
_PREFIXES = {
    "motion": "M",
    "door": "D",
    "device": "A",
    "pressure": "P",
    "light": "L",
    "item": "I",
    "temperature": "T",
    "illuminance": "LS",
    "humidity": "H",
    "water": "W",
    "power": "E",
    "presence": "R",
    "proximity": "N",
    "photocell": "C",
    "remote": "IR",
}

# Where people spend their time, most telling first.
_SPOTS = (
    "bed",
    "toilet",
    "stove",
    "sofa",
    "desk",
    "kitchentable",
    "sink",
    "armchair",
    "washingmachine",
)
_AREA_ROOMS = ("livingroom", "studio", "kitchen", "bedroom", "bathroom", "office", "diningroom")
# VirtualHome gives these CAN_OPEN or HAS_SWITCH, but nobody would fit them with a sensor.
_NO_CONTACT = {"curtains", "curtain", "desk", "toilet", "coffeemaker", "window", "garbagecan"}
_USED_IN_PLACE = ("kitchentable", "stall")
_NO_SWITCH = {"fridge"}
_HAVE_MATS = {"bed", "sofa", "armchair", "chair", "bench"}


def standard_sensors(home: Home, layout: Layout, kinds: Iterable[str]) -> list[Sensor]:
    """Unnamed sensors of the given kinds. `layout` places the motion sensors."""
    place, wanted = {"dense": _dense, "corners": corner_sensors}[layout], set(kinds)
    rooms = [room for room in home.rooms if not room.is_outdoor and "motion" in wanted]
    return [sensor for room in rooms for sensor in place(home, room)] + [
        fixed_to(thing, kind)
        for kind in ("door", "device", "pressure")
        if kind in wanted
        for thing in home.objects
        if _is_fitted(kind, thing)
    ]


def fixed_to(thing: HomeObject, kind: str) -> Sensor:
    return Sensor("", kind, thing.room, thing.centre, thing.id)


def install(home: Home, sensors: Iterable[Sensor]) -> Home:
    """Add sensors. Those without a name are numbered by kind: M001, M002, D001."""
    added = list(sensors)
    taken = {sensor.name for sensor in (*home.sensors, *added)}
    counts: Counter[str] = Counter()
    for index, sensor in enumerate(added):
        prefix, name = _PREFIXES.get(sensor.kind, sensor.kind), sensor.name
        while not name or (name in taken and not sensor.name):
            counts[prefix] += 1
            name = f"{prefix}{counts[prefix]:03}"
        added[index] = sensor.named(name)
    return replace(home, sensors=(*home.sensors, *added))


def corner_sensors(home: Home, room: Room) -> list[Sensor]:
    """AgentSense's rule: one up to 30 square metres, two up to 60, and three above that."""
    area = round(room.bounds.area, 6)
    x0, z0, x1, z1 = room.bounds.grown(-CORNER_OFFSET)
    corners = [(x0, z0), (x1, z1), (x0, z1)][: 1 + (area > 30) + (area > 60)]
    return [area_sensor(room, x, z) for x, z in corners]


def area_sensor(room: Room, x: float, z: float) -> Sensor:
    """A wide sensor, high on the wall and facing the middle of the room."""
    east, north = room.bounds.centre[0] - x, room.bounds.centre[1] - z
    return Sensor(
        "",
        "motion",
        room.name,
        above(room, x, z, CEILING_HEIGHT - CORNER_OFFSET),
        range=_AREA_RANGE,
        heading=round(math.degrees(math.atan2(east, north)) % 360, 1),
        field_of_view=_AREA_VIEW,
        sensitivity=_AREA_SENSITIVITY,
    )


def spot_sensor(room: Room, x: float, z: float, over: HomeObject | None = None) -> Sensor:
    """A narrow sensor in the ceiling that looks straight down."""
    position = above(room, x, z, CEILING_HEIGHT)
    return Sensor("", "motion", room.name, position, over.id if over else None, SPOT_RANGE)


def spot_over(home: Home, thing: HomeObject) -> Sensor:
    """Over where someone is when they use the object: on it, at its chair, or in front of it."""
    room, (x, _, z) = home.room(thing.room), thing.centre
    if not {"SITTABLE", "LIEABLE"} & {*thing.properties} and thing.kind not in _USED_IN_PLACE:
        east, north = room.bounds.centre[0] - x, room.bounds.centre[1] - z
        turn = math.atan2(east, north) if thing.facing is None else math.radians(thing.facing)
        inner = room.bounds.grown(-0.1)
        x = min(max(x + 0.55 * math.sin(turn), inner.x0), inner.x1)
        z = min(max(z + 0.55 * math.cos(turn), inner.z0), inner.z1)
    return spot_sensor(room, x, z, thing)


def objects_named(home: Home, word: str, room: str | None) -> list[HomeObject]:
    """What a sensor's `object` can mean, in the order that its `number` counts."""
    name = plain(word)
    if name == "frontdoor":
        return [home.object(home.front_door.object)]
    if name in ("backdoor", "outerdoor"):
        doors = [
            home.object(doorway.object)
            for doorway in home.outer_doors[name == "backdoor" :]
            if room is None or home.room(room).name in doorway.rooms
        ]
        if not doors:
            where = f"the {room}" if room else "the home"
            raise InputError(f"{where} has no {word}; add one to `doors`, as [kitchen, outside]")
        return doors
    if name == "door" and room:
        room = home.room(room).name
        doorways = dict.fromkeys([*home.way_in(room), *home.doorways_of[room]])
        return [home.object(doorway.object) for doorway in doorways]
    is_known = any(thing.kind == name for thing in home.objects)
    return home.find(name if is_known else catalogue().also.get(name, word), room)


def zones_in(home: Home, room: str, sees: Mapping[str, float]) -> tuple[Zone, ...]:
    """From the likes of {"bed": 0.8, "armchair 2": 0.3, "room": 0.1, "into kitchen": 0.05}."""
    zones = []
    for name, sensitivity in sees.items():
        if whole := _WHOLE_ROOM.fullmatch(name):
            word, seen = whole[1] or whole[3], home.room(whole[2] or whole[4] or room)
            anyone = ("walking", "standing", *["seated"] * ("seated" not in sees))
            notices: Any = {"room": anyone, "into": ("standing",)}.get(word, (word,))
            reach = math.hypot(seen.bounds.width, seen.bounds.depth)
            is_a_way_out = any(seen.name in way.rooms for way in home.outer_doors)
            if word == "walking" and not (is_a_way_out or seen.kind in ("hall", "stairs")):
                reach *= 0.27  # Its middle: real rooms' sensors seldom overlap at a doorway.
            zones.append(Zone(seen.name, *seen.bounds.centre, reach, sensitivity, notices))
            continue
        what, _, elsewhere = name.partition(" in ")
        numbered, where = re.fullmatch(r"(.+) (\d{1,9})", what), elsewhere or room
        kind, number = numbered.groups() if numbered else (what, "")
        things = home.find(kind, where)
        if number and not 1 <= int(number) <= len(things):
            raise InputError(f"there is no {what} in the {where}, only {len(things)}")
        for thing in [things[int(number) - 1]] if number else things:
            x, _, z = spot_over(home, thing).position
            zones.append(Zone(thing.room, x, z, _ZONE_RANGES.get(thing.kind, 0.7), sensitivity))
    return tuple(zones)


def above(room: Room, x: float, z: float, height: float) -> Point:
    return round(x, 3), round(room.floor_height(x, z) + height, 3), round(z, 3)


def _dense(home: Home, room: Room) -> list[Sensor]:
    """As in the CASAS homes: ceiling sensors over spots, and an area sensor in each main room."""
    spots: list[Sensor] = []
    for spot in _candidate_spots(home, room):
        if all(math.dist(spot.position, other.position) >= _SPOT_SPACING for other in spots):
            spots.append(spot)
    return spots + corner_sensors(home, room)[: room.kind in _AREA_ROOMS]


def _candidate_spots(home: Home, room: Room) -> Iterator[Sensor]:
    if home.front_door.rooms[0] == room.name:
        yield spot_sensor(room, *home.front_door.beside(room.name, 0.6))
    things = [thing for thing in home.contents[room.name] if _usual_kind(thing) in _SPOTS]
    for thing in sorted(things, key=lambda thing: _SPOTS.index(_usual_kind(thing))):
        yield spot_over(home, thing)
    if room.kind not in _AREA_ROOMS:
        x0, z0, _, _ = bounds = room.bounds
        across, along = (
            max(round(side / _HALL_SPACING), 1) for side in (bounds.width, bounds.depth)
        )
        for i in range(across):
            for j in range(along):
                x, z = x0 + (i + 0.5) * bounds.width / across, z0 + (j + 0.5) * bounds.depth / along
                yield spot_sensor(room, x, z)


def _is_fitted(kind: str, thing: HomeObject) -> bool:
    if kind == "pressure":
        return _usual_kind(thing) in _HAVE_MATS and "SITTABLE" in thing.properties
    needed, excluded = ("CAN_OPEN", _NO_CONTACT) if kind == "door" else ("HAS_SWITCH", _NO_SWITCH)
    is_portable = "GRABBABLE" in thing.properties
    return needed in thing.properties and thing.kind not in excluded and not is_portable


def _usual_kind(thing: HomeObject) -> str:
    """VirtualHome's older graphs have other words, such as "couch" for a sofa."""
    return catalogue().also.get(thing.kind, thing.kind)
