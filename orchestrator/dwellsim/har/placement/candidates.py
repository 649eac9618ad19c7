"""The sensors that `place` chooses from, as entries of a home file."""

from collections.abc import Iterator, Sequence
from typing import Any

from dwellsim._base.errors import InputError
from dwellsim.home.model import OUTSIDE, Home, HomeObject, Room, is_obstacle
from dwellsim.sensors.kinds import find_kind
from dwellsim.sensors.layouts import CORNER_OFFSET, area_sensor, objects_named
from dwellsim.sensors.settings import SensorEntry, SensorSettings

_TURNS = (-40, 0, 40)  # Degrees from facing the middle of the room.


def candidates(home: Home, kinds: Sequence[str]) -> list[SensorEntry]:
    """`home` has no sensors. Each kind is the same hardware as in the ready-made layouts."""
    options: list[dict[str, Any]] = []
    for name in dict.fromkeys(kinds):
        kind = find_kind(name)
        if kind.measures:
            raise InputError(f"place chooses among on-off sensors, and {name} reports numbers")
        if kind.watches and not kind.usual_on:
            options += [
                {"kind": name, **keys} for room in home.rooms for keys in _views(home, room)
            ]
            continue
        for sensor in SensorSettings(layout="corners", sensor_kinds=(name,)).fit(home).sensors:
            keys = {} if sensor.object is None else _naming(home, home.object(sensor.object))
            if keys or sensor.object is None:
                options.append({"kind": name, **(keys or {"room": sensor.room})})
    return [SensorEntry(**keys) for keys in options]


def _views(home: Home, room: Room) -> Iterator[dict[str, Any]]:
    """Wide ones from corners and walls, and narrow ones over furniture and doorways."""
    x0, z0, x1, z1 = room.bounds.grown(-CORNER_OFFSET)
    x, z = room.bounds.centre
    for at in ((x0, z0), (x1, z0), (x0, z1), (x1, z1)):
        yield _wide(room, *at)
    for at in ((x, z0), (x, z1), (x0, z), (x1, z)):
        yield from (_wide(room, *at, turn) for turn in _TURNS)
    for thing in home.contents[room.name]:
        if is_obstacle(thing, room) and (keys := _naming(home, thing)):
            yield keys
    for doorway in home.doorways:
        if room.name in doorway.rooms and room.bounds.contains(*doorway.beside(room.name, 0.4)):
            at = doorway.beside(room.name, 0.4)
            yield {"room": room.name, "at": _rounded(*at)}
            # From here a wide sensor sees both rooms, if the door is open.
            through = doorway.heading + 180 * (room.name == doorway.rooms[1])
            back = doorway.beside(room.name, min(room.bounds.width, room.bounds.depth) - 0.35)
            if room.bounds.contains(*back):
                yield _wide(room, *back) | {"heading": round(through % 360)}


def _wide(room: Room, x: float, z: float, turn: float = 0) -> dict[str, Any]:
    sensor = area_sensor(room, x, z)
    return {
        "room": room.name,
        "at": _rounded(x, z),
        "heading": round(sensor.heading + turn) % 360,
        "field_of_view": sensor.field_of_view,
    }


def _rounded(x: float, z: float) -> tuple[float, float]:
    return round(x, 2), round(z, 2)


def _naming(home: Home, thing: HomeObject) -> dict[str, Any]:
    """The keys that pick out an object. Empty for one that a file cannot name."""
    if thing.id == home.front_door.object:
        return {"object": "front door"}
    same = objects_named(home, thing.kind, thing.room) if thing.room != OUTSIDE else []
    if thing not in same:
        return {}
    number = same.index(thing) + 1
    return {"object": thing.kind, "room": thing.room} | ({"number": number} if number > 1 else {})
