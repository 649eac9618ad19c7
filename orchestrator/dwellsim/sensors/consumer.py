"""The `consumer` layout: the six to ten devices that a household or a care company would buy."""

from collections.abc import Iterator

from dwellsim._base.randomness import stream
from dwellsim.home.model import Home, HomeObject, Sensor
from dwellsim.sensors.devices import as_device, devices
from dwellsim.sensors.layouts import corner_sensors, fixed_to

FEWEST, MOST = 6, 10
# The first room of each of these gets a motion sensor, as does the room with the front door.
_MAIN_ROOMS = (("livingroom", "studio"), ("kitchen",), ("bedroom",), ("bathroom",), ("toilet",))
_EXTRAS = {"fridge": "door", "kettle": "power", "bed": "pressure", "tv": "power"}


def consumer_sensors(home: Home) -> list[Sensor]:
    """The number, the extras and the makes are drawn from the plan, so a home keeps its own."""
    random = stream("consumer", [room.bounds for room in home.rooms])
    rooms = [next((r for r in home.rooms if r.kind in kinds), None) for kinds in _MAIN_ROOMS]
    watched = dict.fromkeys([*filter(None, rooms), home.room(home.front_door.rooms[0])])
    core = [corner_sensors(home, room)[0] for room in watched]
    core.append(fixed_to(home.object(home.front_door.object), "door"))
    extras = [fixed_to(thing, kind) for thing, kind in _extras(home)]
    random.shuffle(extras)
    makes = {
        kind: random.choice([m for m, d in devices().items() if d.kind == kind and m != "casas"])
        for kind in ("motion", "door", "power", "pressure")
    }
    chosen = [*core, *extras][: max(random.randint(FEWEST, MOST), len(core))]
    return [as_device(sensor, makes[sensor.kind]) for sensor in chosen]


def _extras(home: Home) -> Iterator[tuple[HomeObject, str]]:
    yield from ((home.object(doorway.object), "door") for doorway in home.outer_doors[1:])
    for name, kind in _EXTRAS.items():
        yield from [(thing, kind) for thing in home.objects if thing.kind == name][:1]
